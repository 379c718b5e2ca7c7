"""A phone's connection. It lets go of one that stalls, for which uvicorn would wait for ever, and is a hub's Wire.

It builds on uvicorn's internals, so pyproject.toml allows only the versions of uvicorn that it was tried with.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn import Config
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.server import ServerState

from anno.formats.limits import MAX_REQUEST

STALL_SECONDS = 30

_last_chunk = (b"", b"0\r\n\r\n")


class Connection(HttpToolsProtocol):
    # Beside uvicorn's own attributes, these would double the size of each connection's dictionary.
    __slots__ = ("_is_chunked", "_on_close", "deaf", "head_size", "in_headers", "owed", "silent")

    def __init__(
        self,
        config: Config,
        server_state: ServerState,
        app_state: dict[str, Any],
        _loop: asyncio.AbstractEventLoop | None = None,
    ) -> None:
        super().__init__(config, server_state, app_state, _loop)
        self.in_headers = True
        self.head_size = 0
        self.silent: asyncio.TimerHandle | None = None
        self.deaf: asyncio.TimerHandle | None = None
        self.owed: bytes | None = None
        self._is_chunked = False
        self._on_close: Callable[[], object] | None = None

    def detach(self, on_close: Callable[[], object]) -> None:
        """Go on as a bare stream. The request and its task would hold three times as much memory as the rest."""
        if self.cycle.disconnected:
            on_close()
            return
        self._on_close = on_close
        self._is_chunked = bool(self.cycle.chunked_encoding)
        self.cycle.disconnected = True  # So that uvicorn lets the task end with its reply unfinished.
        self._forget_request()

    def _forget_request(self) -> None:
        self.cycle = self.scope = self.headers = self.parser = None  # type: ignore[assignment]
        self.pipeline = ()  # type: ignore[assignment]
        self.url = b""

    def offer(self, event: bytes, spare: bool = False) -> None:
        if self.flow.write_paused:
            if not spare:
                self.owed = event
        elif not self.transport.is_closing():
            is_chunked = self.cycle.chunked_encoding if self.cycle else self._is_chunked
            self.transport.write(_as_chunk(event) if is_chunked else event)

    def hang_up(self) -> None:
        self.offer(b"")  # The empty chunk that ends a reply.
        self.transport.close()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.silent = self._countdown()

    def on_message_begin(self) -> None:
        self.in_headers = True
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self.in_headers = False
        self.head_size = 0
        self.scope["extensions"] = {"anno": {"wire": self, "detach": self.detach}}
        super().on_headers_complete()

    def data_received(self, data: bytes) -> None:
        if self._on_close:  # A stream's reader has nothing to say.
            return
        if self.in_headers:
            self.head_size += len(data)
        super().data_received(data)
        if self.head_size > MAX_REQUEST and not self.transport.is_closing():  # httptools would gather them for ever.
            self.send_400_response("The request's headers are too large: the limit is 64 kB.")
        if not self.in_headers and self.cycle and not self.cycle.response_complete:
            _cancel(self.silent)
            self.silent = None
        elif self.silent is None:  # Part of the next request, or more of a body that has been refused.
            self.silent = self._countdown()

    def pause_writing(self) -> None:
        super().pause_writing()
        self.deaf = self._countdown()

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self.deaf)
        owed = self.owed
        self.owed = None
        if owed:
            self.offer(owed)

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self.silent)
        _cancel(self.deaf)
        super().connection_lost(exc)
        self._forget_request()  # Or the two would keep each other alive until a full collection.
        if self._on_close:
            self._on_close()
            self._on_close = None

    def _countdown(self) -> asyncio.TimerHandle:
        return self.loop.call_later(STALL_SECONDS, self.transport.abort)


def _as_chunk(data: bytes) -> bytes:
    """Teammates get the same view one after another. A cache would read all of it for its hash."""
    global _last_chunk
    if data is not _last_chunk[0]:
        _last_chunk = data, b"%x\r\n%s\r\n" % (len(data), data)
    return _last_chunk[1]


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer:
        timer.cancel()
