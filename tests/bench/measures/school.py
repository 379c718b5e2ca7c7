"""Fifty classes in one process, all pressing within a second."""

import asyncio
from statistics import median

from tests.bench import sites
from tests.bench.classroom import RUNS, Classroom
from tests.bench.report import Row, p95

CLASSES, PHONES, TEAMS = 50, 30, 10
PRESSES_IN_A_ROUND, WAVES_IN_A_RUN = 9, 2


async def measure():
    async with sites.started() as site:
        rooms = [await Classroom(site, number).open(PHONES, TEAMS) for number in range(CLASSES)]
        # Classes are at different points of different modes, so that each wave holds every kind of press.
        for number, room in enumerate(rooms):
            for _ in range(number // 3 % PRESSES_IN_A_ROUND):
                await room.prepare()
                await room.press()
        runs = [p95([taken for _ in range(WAVES_IN_A_RUN) for taken in await _wave(rooms)]) for _ in range(RUNS)]
    name = f"{CLASSES} classes of {PHONES} phones, all pressing within a second: press to last phone, p95"
    return [Row(name, "under 100 ms", f"{median(runs):.0f} ms", median(runs) < 100)]


async def _wave(rooms):
    async def press(room):
        await asyncio.sleep(room.random.random())
        return await room.press()

    for room in rooms:
        await room.prepare()
    return await asyncio.gather(*map(press, rooms))
