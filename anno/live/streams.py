"""The ASGI endpoint that holds each screen's event stream, so that an idle phone costs no thread."""

import time
from urllib.parse import parse_qs

from a2wsgi.asgi_typing import HTTPScope, Receive, Send

from anno.live.hub import Hub, Wire, event
from anno.services.screens.tickets import Ticket

HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]


def beat() -> bytes:
    """It tells a screen that its stream is alive, and sets its clock for timers."""
    return event("beat", f"{time.time():.2f}")


async def stream(hub: Hub, secret: str, scope: HTTPScope, receive: Receive, send: Send) -> None:
    ticket = Ticket.read(parse_qs(scope["query_string"].decode("latin-1")).get("ticket", [""])[0], secret)
    await send({"type": "http.response.start", "status": 200 if ticket else 403, "headers": HEADERS, "trailers": False})
    await send({"type": "http.response.body", "body": beat(), "more_body": ticket is not None})
    if ticket:
        wire: Wire = scope["extensions"]["anno"]["wire"]  # type: ignore[assignment]
        screen = hub.join(ticket, wire)
        try:
            while (await receive())["type"] != "http.disconnect":
                pass
        finally:
            hub.leave(screen)
