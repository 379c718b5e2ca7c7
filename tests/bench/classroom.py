"""One lesson on a real server: its teacher's two screens, and phones that join, listen and answer."""

import asyncio
import re
import time
from dataclasses import asdict, dataclass, field
from html import unescape
from itertools import count, cycle, islice
from random import Random

from anno.models.lessons import ROUND
from anno.rules.dating.dates import add_years
from anno.services.game.serializing import load_answer, read_game
from anno.services.game.simulation import believed_answer
from tests.bench.browser import PATIENCE_SECONDS, Browser
from tests.bench.screens import Crowd, EventStream

MODES = ("easy", "normal", "hard")  # Those in which every team answers at once.
RUNS = 5
CONNECTING_AT_ONCE = 100
OWED = "SELECT round_id FROM owed_results UNION SELECT round_id FROM owed_members"
CHOOSING_SECONDS = 0.2  # Choosing a mode redraws the screens too, and no teacher presses in the same instant.


@dataclass
class Phone:
    browser: Browser
    screen: EventStream
    serials: count = field(default_factory=lambda: count(1))

    @property
    def place(self):
        """Where the sheet on its screen saves to."""
        found = re.findall(r'data-(round|slot|seat|version)="([^"]+)"', self.screen.view.decode())
        return {name: value if name == "slot" else int(value) for name, value in found}


def ticket_in(page):
    return unescape(re.search(r'data-ticket="([^"]+)"', page.text)[1])


@dataclass
class Burst:
    milliseconds: list[float]  # From when each answer was due until its "saved".
    stored: int  # Teams whose last answer is on the disk.
    cpu_ms: float  # The server's, for each answer, with the screens that it redrew.


class Classroom:
    def __init__(self, site, number=0):
        self.site, self.random, self.teacher = site, Random(number), site.browser()
        self.teacher.cookies, self.teacher.csrf = dict(site.teacher.cookies), site.teacher.csrf
        self.crowd, self.desk, self.phones = site.keep(Crowd()), site.keep(Crowd()), []
        self.modes, self.rounds = islice(cycle(MODES), number, None), 0

    async def open(self, phones, teams, how="split"):
        self.url = (await self.teacher.post("/play-now")).header("hx-redirect")
        self.id = int(self.url.rpartition("/")[2])
        await self.teacher.post(f"{self.url}/grouping", how=how, count=teams)
        page = await self.teacher.get(self.url)
        self.entrance = f"/j/{re.search(r'join-code.>([^<]+)', page.text)[1]}"
        seated = [await self.join(f"Pupil {number}") for number in range(phones)]
        # Streams are opened last and together, since redrawing the lobby for each pupil would only slow the set-up.
        for start in range(0, phones, CONNECTING_AT_ONCE):
            browsers, pages = zip(*seated[start : start + CONNECTING_AT_ONCE], strict=True)
            screens = await asyncio.gather(*(self.listen(self.crowd, one) for one in pages))
            self.phones += map(Phone, browsers, screens)
        await self.listen(self.desk, page)
        await self.listen(self.desk, await self.teacher.get(f"{self.url}/console"))
        return self

    @property
    def game(self):
        """A simulated team knows roughly when things happened, so it needs the dates that no phone is sent."""
        query = "SELECT mode, dealt, state FROM lessons l JOIN rounds r ON r.id = round_id WHERE l.id = ? AND stage = ?"
        return next((read_game(*row) for row in self.site.read(query, self.id, ROUND)), None)

    async def prepare(self, seconds=0.0, answers=1):
        """What comes before the next press: choosing a mode, or every team's answer within so many seconds."""
        if game := self.game:
            return await self._answer(game, seconds, answers) if game.slot else None
        if self.rounds and self.rounds % (len(MODES) * RUNS) == 0:
            await self.teacher.post(f"{self.url}/timeline/clear")
        self.rounds += 1
        await self.teacher.post(f"{self.url}/next", mode=next(self.modes))
        await asyncio.sleep(CHOOSING_SECONDS)
        return None

    async def press(self, kind="next"):
        """Milliseconds until the last phone has the new screen."""
        [(revision,)] = self.site.read("SELECT revision FROM lessons WHERE id = ?", self.id)
        desk = self.desk.expect(revision + 1)
        taken = await self.crowd.time(revision + 1, self.teacher.post(f"{self.url}/move", revision=revision, kind=kind))
        async with asyncio.timeout(PATIENCE_SECONDS):
            await desk
            while self.site.read(OWED):
                await asyncio.sleep(0.005)
        return taken

    async def hurry(self, seconds=0.0, answers=1):
        """A whole round in four presses."""
        await self.prepare()
        await self.press()
        burst = await self.prepare(seconds, answers)
        for kind in ("next", "all", "next"):
            await self.press(kind)
        return burst

    async def join(self, name):
        browser = self.site.browser()
        await browser.get(self.entrance)
        return browser, await browser.get((await browser.post(self.entrance, name=name)).header("hx-redirect"))

    async def listen(self, crowd, page):
        return await crowd.add(EventStream, self.site.port, f"/stream?ticket={ticket_in(page)}")

    async def _answer(self, game, seconds, times):
        speakers = {place["seat"]: (phone, place) for phone in self.phones if (place := phone.place)}
        answers = {seat: [self._guess(game, seat) for _ in range(times)] for seat in speakers}
        started, cpu, waits = time.perf_counter(), self.site.cpu_seconds, []

        async def send(phone, place):
            dues = sorted(started + self.random.uniform(0, seconds) for _ in range(times))
            for due, answer in zip(dues, answers[place["seat"]], strict=True):
                await asyncio.sleep(due - time.perf_counter())
                draft = {"answer": asdict(answer), "writer": "page", "serial": next(phone.serials), "done": True}
                await phone.browser.post_json(f"/play/{self.id}/draft", place | draft)
                waits.append((time.perf_counter() - due) * 1000)

        await asyncio.gather(*(send(*speaker) for speaker in speakers.values()))
        cpu_ms = (self.site.cpu_seconds - cpu) * 1000 / len(waits)
        query = "SELECT seat, answer FROM drafts JOIN lessons USING (round_id) WHERE lessons.id = ?"
        stored = sum(load_answer(text) == answers[seat][-1] for seat, text in self.site.read(query, self.id))
        return Burst(waits, stored, cpu_ms)

    def _guess(self, game, seat):
        def believe(_seat, card):
            """Teams differ in skill, and all are vaguer about old things."""
            year = (card.back.date.first + card.back.date.last) // 2 or 1
            return add_years(year, round(self.random.gauss(0, 10 + (2030 - year) / 4) * (0.6 + seat % 5 * 0.2)))

        return believed_answer(game.table, game.question(seat), seat, believe)
