"""Reading a request's whole body before Flask sees it, so that a stalled phone holds no thread."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO

from anno.live.asgi import Receive, Scope, Send, reply_head, reply_part
from anno.live.bridge import CHUNK, Bridge

STALL_SECONDS = 15
WHOLE_SECONDS = 600
_LENGTH_HEADERS = (b"content-length", b"transfer-encoding")


class _HungUp(Exception):
    pass


async def buffered(app: Bridge, largest: int, scope: Scope, receive: Receive, send: Send) -> None:
    """A body that is too large is not read: Flask sees its length, and refuses it in the person's language."""
    headers = dict(scope["headers"])
    if headers.keys().isdisjoint(_LENGTH_HEADERS):
        await app(scope, BytesIO(), send)
        return
    size = int(headers.get(b"content-length", b"0"))
    with _spool() as body:
        try:
            if size <= largest:
                size = await _read_into(body, largest, receive)
        except _HungUp:
            return
        except TimeoutError:
            await send(reply_head(408, [(b"connection", b"close")]))
            await send(reply_part(b"", more=False))
            return
        except OSError as error:  # No room for it. Flask raises this again, to say so in the person's language.
            scope["extensions"] = {"anno.unread": {"error": error}}
            size = 0

        others = [header for header in scope["headers"] if header[0] not in _LENGTH_HEADERS]
        scope["headers"] = [*others, (b"content-length", str(size).encode())]
        await app(scope, body, send)


async def _read_into(body: IO[bytes], largest: int, receive: Receive) -> int:
    """Returns the size. A body of undeclared length is read until it ends, or is found too large."""
    size = 0
    more = True
    async with asyncio.timeout(WHOLE_SECONDS):
        while more and size <= largest:
            async with asyncio.timeout(STALL_SECONDS):
                message = await receive()
            if message["type"] != "http.request":
                raise _HungUp
            size += body.write(message.get("body", b""))
            more = message.get("more_body", False)
    body.seek(0)
    return size


@contextmanager
def _spool() -> Iterator["SpooledTemporaryFile[bytes]"]:
    body = SpooledTemporaryFile(CHUNK)  # noqa: SIM115
    try:
        yield body
    finally:
        with suppress(OSError):  # Closing tries once more to write what did not fit.
            body.close()
