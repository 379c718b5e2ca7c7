"""One teacher's heavy work: how long it takes, and how long it holds up another's class."""

import asyncio
import http.client
import time
import zipfile
from contextlib import closing
from io import BytesIO
from statistics import median

from tests.bench import large, sites
from tests.bench.classroom import RUNS, Classroom
from tests.bench.measures.importing import MANY, card_file
from tests.bench.report import Row

PHONES, TEAMS, LONG_LIST = 30, 10, 5000
LARGE = f"{large.LESSONS} lessons, {large.PUPILS} pupils, {large.RESULTS:,} results"


async def beside():
    async with large.started() as site:
        room = await Classroom(site).open(PHONES, TEAMS)
        for _ in range(3):  # The first round of each mode compiles its templates.
            await room.hurry()
        worst = {name: await _worst_wait(room, job) for name, job in _jobs(site).items()}
    figures = ", ".join(f"{name} {taken:.0f}" for name, taken in worst.items())
    name = "Worst save or press in a class, beside another teacher's heavy work"
    longest = max(worst.values())
    return [Row(name, "under 250 ms, none refused", f"{longest:.0f} ms, none refused: {figures}", longest < 250)]


def _jobs(site):
    owner = site.owner

    async def import_cards():
        preview = await _upload(owner)
        await owner.get(preview)
        await owner.post(f"{preview}/confirm", title="Many")

    async def export():
        for path in ("/courses/1/answers.csv", "/courses/1/answers.xlsx", "/packs/1/export.xlsx"):
            await _download(owner, path)

    async def add_and_undo_list():
        await owner.post("/courses/1/pupils", names="\n".join(f"Newcomer {one}x" for one in range(LONG_LIST)))
        [(added,)] = site.read("SELECT id FROM pending_lists")
        await owner.post("/courses/1/pupils/list/undo", added=added)

    async def delete(kind):
        await owner.post(f"/{kind}/1/delete")
        while site.read(f"SELECT id FROM {kind} WHERE id = 1"):
            await asyncio.sleep(0.1)

    return {
        "sample course": lambda: owner.post("/courses/demo"),
        "import": import_cards,
        "exports": export,
        "rematch": lambda: owner.post("/courses/1/rematch"),
        "copying the pack": lambda: owner.post("/packs/1/copy"),
        "deleting it": lambda: delete("packs"),
        "backup": lambda: _download(owner, "/account/backup"),
        "class list": add_and_undo_list,
        "copying the course": lambda: owner.post("/courses/1/copy", title="Next year"),
        "deleting the course": lambda: delete("courses"),
    }


async def _worst_wait(room, job):
    """The class plays without a pause for as long as the job takes. A refusal ends the benchmark."""
    working, waits = asyncio.ensure_future(job()), []
    while not working.done():
        burst = await room.prepare(seconds=0.2)
        waits += [*(burst.milliseconds if burst else ()), await room.press()]
        await asyncio.sleep(0.05)
    await working
    return max(waits)


async def exports():
    rows = []
    for kind, most in (("csv", 15), ("xlsx", 90)):
        async with large.started() as site:
            idle = peak = site.megabytes
            started = time.perf_counter()
            loading = asyncio.ensure_future(_download(site.owner, f"/courses/1/answers.{kind}"))
            while not (await asyncio.wait([loading], timeout=0.05))[0]:
                peak = max(peak, site.megabytes)
            taken = time.perf_counter() - started
        assert _count_rows(loading.result(), kind) == large.RESULTS + 1
        name = f"Exporting every answer as {kind.upper()}: {LARGE}"
        measured = f"{taken:.1f} s, {peak - idle:.0f} MB more"
        rows.append(Row(name, f"under {most} s, and 60 MB more than idle", measured, taken < most and peak - idle < 60))
    return rows


def _count_rows(data, kind):
    if kind == "csv":
        return data.count(b"\r\n")
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return archive.read("xl/worksheets/sheet1.xml").count(b"</row>")


async def insights():
    async with large.started() as site:
        times = [await _timed(_download(site.owner, "/courses/1/review/cards")) for _ in range(RUNS)]
    measured = f"{median(times):.0f} ms; the server's first {times[0]:.0f} ms"
    return [Row(f"The insights of a course: {LARGE}", "under 500 ms", measured, median(times) < 500)]


async def editing():
    async with sites.started() as site:
        teacher = site.teacher
        preview = await _upload(teacher)
        await teacher.get(preview)
        mends = [await _mend(teacher, preview, row) for row in range(10, MANY, MANY // RUNS)]
        await teacher.post(f"{preview}/confirm", title="Many")
        deals = [await _deal_after_edit(site, f"Mended {run}") for run in range(RUNS)]
    return [
        Row(f"{name}, with {MANY:,} cards", "under 200 ms", f"{median(times):.0f} ms", median(times) < 200)
        for name, times in (("Mending a row in the preview", mends), ("The first deal after editing a card", deals))
    ]


async def _mend(teacher, preview, row):
    cells = (f"Series {row // 8}", "Mended", "1234", "science", "What happened.")
    return await _timed(teacher.post(f"{preview}/row", row=row, **{f"cell-{at}": one for at, one in enumerate(cells)}))


async def _deal_after_edit(site, title):
    url = (await site.teacher.post("/packs/1/play", together="y")).header("hx-redirect")
    await site.teacher.post("/cards/1", title=title, date="1234", level=1)
    [(revision,)] = site.read("SELECT revision FROM lessons ORDER BY id DESC LIMIT 1")
    taken = await _timed(site.teacher.post(f"{url}/move", revision=revision, kind="next"))
    assert title in site.read("SELECT dealt FROM rounds ORDER BY id DESC LIMIT 1")[0][0]
    return taken


async def _upload(teacher):
    return (await teacher.post_file("/imports", "cards.csv", card_file(MANY).decode())).header("hx-redirect")


async def _timed(request):
    started = time.perf_counter()
    await request
    return (time.perf_counter() - started) * 1000


async def _download(browser, path):
    """On a thread, so that the phones' times do not include reading it."""

    def read():
        with closing(http.client.HTTPConnection("127.0.0.1", browser.port, timeout=120)) as connection:
            connection.request("GET", path, headers={"Cookie": "; ".join(browser.cookies.values())})
            reply = connection.getresponse()
            assert reply.status == 200, f"{path}: {reply.status}"
            return reply.read()

    return await asyncio.to_thread(read)
