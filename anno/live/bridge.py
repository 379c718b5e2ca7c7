"""Handing a request to Flask in one trip to a thread and back.

a2wsgi's own bridge returns to the event loop for the body, the headers and each chunk. Every trip waits for the
interpreter's lock, and a hall's answers fell behind.
"""

import asyncio
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from io import BytesIO
from typing import IO, Any

from a2wsgi.asgi_typing import HTTPScope, Send
from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.test import run_wsgi_app

THREADS = 8
CHUNK = 256 * 1024


class Bridge:
    def __init__(self, app: Flask) -> None:
        self.app, self.threads = app, ThreadPoolExecutor(THREADS, "flask")
        # SQLite has one writer at a time. Eight threads that queue for it spend more time switching than saving.
        self.play = self.threads if app.config["ANNO_DATABASE_URL"] else ThreadPoolExecutor(1, "play")

    async def __call__(self, scope: HTTPScope, body: IO[bytes], send: Send) -> None:
        loop, context = asyncio.get_running_loop(), Context()
        reply = self._reply(build_environ(scope, body))  # type: ignore[arg-type]
        threads, more = self.play if scope["path"].endswith(("/draft", "/move")) else self.threads, True
        while more:  # A long download holds no thread while its reader is slow.
            for message in await loop.run_in_executor(threads, context.run, next, reply):
                await send(message)
                more = message.get("more_body", True)

    async def largest_body(self, scope: HTTPScope) -> int:
        """What Flask would accept from this sender at this address."""
        environ = build_environ(scope, BytesIO())  # type: ignore[arg-type]
        judge = self.app.extensions["anno.largest_body"]
        return int(await asyncio.get_running_loop().run_in_executor(self.threads, Context().run, judge, environ))

    def _reply(self, environ: Any) -> Iterator[list[Any]]:
        """The reply's ASGI messages, a chunk's worth at a time."""
        parts, status, headers = run_wsgi_app(self.app, environ)
        named = [(name.lower().encode("latin-1"), value.encode("latin-1")) for name, value in headers]
        messages: list[Any] = [{"type": "http.response.start", "status": int(status[:3]), "headers": named}]
        chunk = b""
        try:
            for part in parts:
                if len(chunk) >= CHUNK:
                    yield [*messages, {"type": "http.response.body", "body": chunk, "more_body": True}]
                    messages, chunk = [], b""
                chunk += part
        finally:
            if close := getattr(parts, "close", None):
                close()
        yield [*messages, {"type": "http.response.body", "body": chunk, "more_body": False}]
