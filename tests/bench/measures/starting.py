"""From the command until the teacher has a page."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench.browser import Browser
from tests.bench.report import Row
from tests.support.people import PASSWORD
from tests.support.server import Server

STARTS = 5


async def measure():
    with TemporaryDirectory() as folder:
        bytecode = str(Path(folder) / "bytecode")
        # Python compiles each module once, at installing or at the first start. That one is not counted.
        _uncompiled, *starts = [await _twice(Path(folder) / str(number), bytecode) for number in range(STARTS + 1)]
    first, later = map(median, zip(*starts, strict=True))
    measured = f"{later:.2f} s to the home page; {first:.2f} s to the first-run page"
    return [Row("Start until the first page, with all the units", "under 2 s", measured, max(first, later) < 2)]


async def _twice(data, bytecode):
    server = Server(data, PYTHONPYCACHEPREFIX=bytecode)
    server.environment.pop("PYTHONDONTWRITEBYTECODE", None)
    teacher = Browser(server.port)
    started = time.perf_counter()
    with server:
        await teacher.get(server.welcome)
        first = time.perf_counter() - started
        await teacher.post(server.welcome, name="Teacher", password=PASSWORD)
    started = time.perf_counter()
    with server:
        await teacher.get("/home")
        return first, time.perf_counter() - started
