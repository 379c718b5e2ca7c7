"""Writing straight to a connection, beside uvicorn's own way of sending a reply."""

import asyncio
from unittest.mock import Mock

import pytest
from uvicorn import Config
from uvicorn.server import ServerState

from anno.live.asgi import reply_head, reply_part
from anno.live.connections import Connection
from anno.live.hub import event
from anno.live.streams import HEADERS

EVENTS = [event("view", "Zoë"), event("view", "x" * 70_000)]


async def by_the_wire(scope, _receive, send):
    await send(reply_head(200, HEADERS))
    await send(reply_part(EVENTS[0], more=True))
    wire = scope["extensions"]["anno"]["wire"]
    wire.offer(EVENTS[1])
    wire.hang_up()
    wire.connection_lost(None)


async def by_asgi(_scope, _receive, send):
    await send(reply_head(200, HEADERS))
    for one in EVENTS:
        await send(reply_part(one, more=True))
    await send(reply_part(b"", more=False))


async def written_by(app, version):
    transport = Mock(is_closing=lambda: False, get_extra_info=lambda _name: None)
    state = ServerState()
    connection = Connection(Config(app, lifespan="off", ws="none", log_config=None), state, {})
    connection.connection_made(transport)
    connection.data_received(b"GET /stream HTTP/%s\r\nHost: anno\r\n\r\n" % version)
    await asyncio.gather(*state.tasks)
    return b"".join(call.args[0] for call in transport.write.call_args_list)


@pytest.mark.parametrize("version", [b"1.1", b"1.0"], ids=["a phone", "a proxy"])
def test_the_wire_writes_the_bytes_that_uvicorn_would(version):
    plain = asyncio.run(written_by(by_asgi, version))
    assert EVENTS[1] in plain
    assert asyncio.run(written_by(by_the_wire, version)) == plain
