"""Handing a request to Flask in one trip to a thread and back.

A general bridge such as a2wsgi returns to the event loop for the body, the headers and each chunk. Every trip waits
for the interpreter's lock, and a hall's answers fell behind.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from io import BytesIO
from typing import IO
from wsgiref.types import WSGIEnvironment

from flask import Flask
from werkzeug.test import run_wsgi_app

from anno.live.asgi import Message, Scope, Send, environ_of, reply_head, reply_part

THREADS = 8
CHUNK = 256 * 1024


class Bridge:
    def __init__(self, app: Flask) -> None:
        self.app = app
        self.threads = ThreadPoolExecutor(THREADS, "flask")
        # SQLite has one writer at a time. Eight threads that queue for it spend more time switching than saving.
        self.play = self.threads if app.config["ANNO_DATABASE_URL"] else ThreadPoolExecutor(1, "play")
        self._door = self.threads if app.config["ANNO_DATABASE_URL"] else ThreadPoolExecutor(1, "door")

    async def __call__(self, scope: Scope, body: IO[bytes], send: Send) -> None:
        environ = environ_of(scope, body)
        threads = self._threads_for(environ["PATH_INFO"])
        reply = self._reply(environ)
        loop = asyncio.get_running_loop()
        context = Context()
        more = True
        while more:  # A long download holds no thread while its reader is slow.
            for message in await loop.run_in_executor(threads, context.run, next, reply):
                await send(message)
                more = message.get("more_body", True)

    def _threads_for(self, path: str) -> ThreadPoolExecutor:
        if self.app.extensions["anno.is_play"](path):
            return self.play
        is_door = self.app.extensions.get("anno.is_door")
        return self._door if is_door and is_door(path) else self.threads

    async def largest_body(self, scope: Scope) -> int:
        """What Flask would accept from this sender at this address."""
        judge: Callable[[WSGIEnvironment], int] = self.app.extensions["anno.largest_body"]
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self.threads, Context().run, judge, environ_of(scope, BytesIO()))

    def _reply(self, environ: WSGIEnvironment) -> Iterator[list[Message]]:
        """The reply's ASGI messages, a chunk's worth at a time."""
        parts, status, headers = run_wsgi_app(self.app, environ)
        encoded = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        unsent = [reply_head(int(status[:3]), encoded)]
        chunk = b""
        try:
            for part in parts:
                if len(chunk) >= CHUNK:
                    yield [*unsent, reply_part(chunk, more=True)]
                    unsent = []
                    chunk = b""
                chunk += part
        finally:
            if close := getattr(parts, "close", None):
                close()
        yield [*unsent, reply_part(chunk, more=False)]
