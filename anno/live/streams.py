"""The ASGI endpoint that holds each screen's event stream, so that an idle phone costs no thread."""

import time
from functools import partial
from urllib.parse import parse_qs

from anno.live.asgi import Receive, Scope, Send, reply_head, reply_part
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


async def stream(hub: Hub, secret: str, scope: Scope, receive: Receive, send: Send) -> None:
    query = parse_qs(scope["query_string"].decode("latin-1"))
    ticket = Ticket.read(query.get("ticket", [""])[0], secret)
    await send(reply_head(200 if ticket else 403, HEADERS))
    await send(reply_part(beat(), more=ticket is not None))
    if ticket is None:
        return
    connection = scope["extensions"]["anno"]
    wire: Wire = connection["wire"]
    screen = hub.join(ticket, wire)
    if "detach" in connection:
        connection["detach"](partial(hub.leave, screen))
        return
    try:
        while (await receive())["type"] != "http.disconnect":
            pass
    finally:
        hub.leave(screen)
