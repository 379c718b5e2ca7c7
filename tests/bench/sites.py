"""A real Anno in a temporary folder, with its first teacher."""

import asyncio
import sqlite3
from contextlib import ExitStack, asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.bench.browser import Browser
from tests.support.people import PASSWORD
from tests.support.server import Server

IDLE_SECONDS = 0.025  # The system counts processor time in hundredths of a second.


class Site:
    def __init__(self, server, stack):
        self.port, self.stack, self.file = server.port, stack, server.data / "anno.sqlite3"
        self.process = psutil.Process(server.process.pid)
        self.database = self.keep(sqlite3.connect(self.file))
        self.teacher = self.browser()

    def keep(self, thing):
        """Until the server stops."""
        return self.stack.enter_context(closing(thing))

    def browser(self):
        return self.keep(Browser(self.port))

    def read(self, query, *values):
        """From the disk, and not through the server."""
        return self.database.execute(query, values).fetchall()

    async def until_idle(self):
        before = None
        while before != self.cpu_seconds:
            before = self.cpu_seconds
            await asyncio.sleep(IDLE_SECONDS)

    @property
    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])

    @property
    def megabytes(self):
        return self.process.memory_info().rss / 1e6


@asynccontextmanager
async def started():
    with TemporaryDirectory() as folder, Server(Path(folder) / "data") as server, ExitStack() as stack:
        site = Site(server, stack)
        await site.teacher.get(server.welcome)
        await site.teacher.post(server.welcome, name="Teacher", password=PASSWORD)
        await site.teacher.get("/home")
        yield site
