"""A hall comes in: each pupil scans the code, gives a name and picks a team, while the lobby is on the wall."""

import asyncio
import re
import time

from tests.bench import sites
from tests.bench.classroom import Classroom, ticket_in
from tests.bench.fanout import PHONES_IN_A_TEAM
from tests.bench.report import Row
from tests.bench.screens import Crowd, EventStream

FEW, MANY = 200, 2000
AT_ONCE = 50


async def measure():
    few, many = await seconds_for(FEW), await seconds_for(MANY)
    measured = f"{many:.1f} s, {many / few:.1f} times {few:.2f} s"
    target = f"under 20 s, and at most 12 times {FEW} pupils"
    return [Row(f"{MANY:,} pupils join and pick a team", target, measured, many < 20 and many <= 12 * few)]


async def seconds_for(pupils):
    async with sites.started() as site:
        room = await Classroom(site).open(0, pupils // PHONES_IN_A_TEAM, how="add")
        numbers = iter(range(pupils))

        async def one_after_another():
            for number in numbers:
                await _come_in(room, number)

        started = time.perf_counter()
        await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))
        seconds = time.perf_counter() - started
        assert site.read("SELECT count(team_id) FROM presences") == [(pupils,)]
        return seconds


async def _come_in(room, number):
    """Both of the phone's pages open their streams, as they do in a browser."""
    browser, page = await room.join(f"Pupil {number}")
    choosing = await Crowd().add(EventStream, room.site.port, f"/stream?ticket={ticket_in(page)}")
    teams = re.findall(r'"team": (\d+)', page.text)
    chosen = await browser.post(f"/play/{room.id}/team", team=teams[number % len(teams)])
    choosing.transport.abort()
    await room.listen(room.crowd, await browser.get(chosen.header("hx-redirect")))
