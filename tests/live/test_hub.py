"""The fan-out, with a stand-in for the drawing and for the phones' connections."""

import asyncio
from collections import defaultdict
from types import SimpleNamespace

import pytest
from uvicorn import Config
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.server import ServerState

from anno.live import hub as fanout
from anno.live.connections import Connection
from anno.live.hub import GONE, Hub, event
from anno.live.streams import stream
from anno.services.screens.tickets import Drawn, Ticket
from anno.services.transactions import Notice

SECRET = "secret"
RED, RED_IN_FRENCH = Ticket(1, "team", 1, "en", phone=1), Ticket(1, "team", 1, "fr", phone=2)
BLUE, NEXT_DOOR = Ticket(1, "team", 2, "en", phone=3), Ticket(2, "team", 1, "en", phone=4)
PROJECTOR, CONSOLE = Ticket(1, "projector", None, "en"), Ticket(1, "console", None, "en")
AT_HAND = Notice(1, is_at_hand=True)


class Room:
    def __init__(self):
        self.hub, self.text, self.revoked, self.broken = Hub(self.draw), "first", set(), False
        self.drawn, self.sent, self.streams = [], defaultdict(list), {}

    def draw(self, _lesson, audiences, tickets):
        if self.broken:
            self.broken = False
            raise OSError
        self.drawn += audiences
        return Drawn(dict.fromkeys(audiences, self.text), self.revoked & set(tickets))

    async def connect(self, *tickets):
        for ticket in tickets:
            self.streams[ticket] = asyncio.create_task(self._stream(ticket))
        await self.settle()

    async def change(self, text, notice):
        self.text, self.drawn = text, []
        self.hub.notice(notice)
        await self.settle()

    async def settle(self):
        await asyncio.sleep(0)
        await asyncio.gather(*(channel.task for channel in self.hub.channels.values()))

    def views(self, ticket):
        return [body.split()[-1].decode() for body in self.sent[ticket] if body.startswith(b"event: view")]

    async def _stream(self, ticket):
        gone = asyncio.Event()

        async def send(_message):
            pass

        async def receive():
            await gone.wait()
            return {"type": "http.disconnect"}

        wire = SimpleNamespace(offer=self.sent[ticket].append, hang_up=gone.set)
        scope = {"query_string": f"ticket={ticket.sign(SECRET)}".encode(), "extensions": {"anno": {"wire": wire}}}
        await stream(self.hub, SECRET, scope, receive, send)


def in_a_room(test):
    def run():
        room = Room()
        asyncio.run(asyncio.wait_for(test(room), 20))
        room.hub.painters.shutdown()

    return run


@in_a_room
async def test_a_draft_reaches_only_its_team_and_the_teacher(room):
    await room.connect(RED, RED_IN_FRENCH, BLUE, NEXT_DOOR, PROJECTOR, CONSOLE)
    await room.change("second", Notice(1, "team", RED.seat))
    reached = {ticket for ticket in room.streams if room.views(ticket) == ["first", "second"]}
    assert reached == {RED, RED_IN_FRENCH, PROJECTOR, CONSOLE}
    assert room.views(BLUE) == room.views(NEXT_DOOR) == ["first"]


@in_a_room
async def test_a_press_is_drawn_once_for_each_audience_and_for_phones_first(room):
    hall = [Ticket(1, "team", phone % 50, "en", phone=phone) for phone in range(1, 201)]
    await room.connect(PROJECTOR, *hall)
    await room.change("second", Notice(1))
    assert len(room.drawn) == 51
    assert room.drawn[-1] == PROJECTOR.audience
    assert all(room.views(ticket) == ["first", "second"] for ticket in (PROJECTOR, *hall))


@in_a_room
async def test_a_press_that_comes_during_a_drawing_reaches_the_phones_before_the_wall_is_drawn(room):
    await room.connect(RED, PROJECTOR)
    loop = asyncio.get_running_loop()

    def pressed_meanwhile(*arguments):
        room.hub.draw = room.draw
        loop.call_soon_threadsafe(room.hub.notice, Notice(1))
        return room.draw(*arguments)

    room.hub.draw = pressed_meanwhile
    room.hub.channels[1].desks_due = 0
    await room.change("answered", Notice(1, "team", 1))
    assert [audience.role for audience in room.drawn] == ["team", "team", "projector"]


@in_a_room
async def test_views_that_come_with_a_press_are_not_drawn_again(room):
    await room.connect(RED, PROJECTOR)
    room.text, room.drawn = "second", []
    room.hub.notice(AT_HAND, room.hub.draw_at_once(AT_HAND))
    await room.settle()
    assert room.drawn == [RED.audience, PROJECTOR.audience]
    assert room.views(RED) == room.views(PROJECTOR) == ["first", "second"]


@in_a_room
async def test_a_later_change_outdates_them(room):
    await room.connect(RED, BLUE)
    room.text = "second"
    room.hub.notice(AT_HAND, room.hub.draw_at_once(AT_HAND))
    await room.change("third", Notice(1, "team", RED.seat))
    assert room.views(RED) == room.views(BLUE) == ["first", "third"]


@in_a_room
async def test_they_never_follow_a_newer_view(room):
    await room.connect(RED)
    loop = asyncio.get_running_loop()

    def overtaken(*arguments):
        room.hub.draw = room.draw
        loop.call_soon_threadsafe(room.hub.notice, AT_HAND, {RED.audience: "second"})
        return room.draw(*arguments)

    room.hub.draw = overtaken
    await room.change("third", Notice(1))
    assert room.views(RED) == ["first", "third"]


@in_a_room
async def test_a_press_whose_own_drawing_fails_is_drawn_the_plain_way(room):
    await room.connect(RED)
    room.text, room.broken = "second", True
    room.hub.notice(AT_HAND, room.hub.draw_at_once(AT_HAND))
    await room.settle()
    assert room.views(RED) == ["first", "second"]


@in_a_room
async def test_a_press_cuts_short_the_drawing_of_a_halls_answers(room):
    hall = [Ticket(1, "team", seat, "en", phone=seat) for seat in range(1, 201)]
    await room.connect(*hall)
    loop = asyncio.get_running_loop()

    def pressed_meanwhile(*arguments):
        room.hub.draw = room.draw
        drawn = room.draw(*arguments)
        room.text = "closed"
        loop.call_soon_threadsafe(room.hub.notice, AT_HAND, room.hub.draw_at_once(AT_HAND))
        return drawn

    room.hub.draw, room.text = pressed_meanwhile, "answered"
    for ticket in hall:
        room.hub.notice(Notice(1, "team", ticket.seat))
    await room.settle()
    assert 0 < sum("answered" in room.views(ticket) for ticket in hall) <= 50
    assert {room.views(ticket)[-1] for ticket in hall} == {"closed"}
    room.text = "again"
    for ticket in hall:
        room.hub.notice(Notice(1, "team", ticket.seat))
    await room.settle()
    assert {room.views(ticket)[-1] for ticket in hall} == {"again"}


@in_a_room
async def test_a_view_that_has_not_changed_is_not_sent_again(room):
    await room.connect(RED)
    await room.change("first", Notice(1))
    assert room.views(RED) == ["first"]


@in_a_room
async def test_a_slow_screen_gets_the_latest_view_and_no_queue(_room):
    written = []
    transport = SimpleNamespace(write=written.append, is_closing=lambda: False, abort=None)
    wire = Connection(Config(None, lifespan="off", ws="none", log_config=None, interface="asgi3"), ServerState(), {})
    wire.transport, wire.flow, wire.cycle = transport, FlowControl(transport), SimpleNamespace(chunked_encoding=True)
    wire.offer(b"first")
    wire.pause_writing()
    for view in (b"second", b"third"):
        wire.offer(view)
    wire.offer(b"beat", spare=True)
    wire.resume_writing()
    assert written == [b"5\r\nfirst\r\n", b"5\r\nthird\r\n"]


@in_a_room
async def test_a_revoked_seat_ends_its_stream_and_sees_no_more(room):
    await room.connect(RED, BLUE)
    room.revoked = {RED}
    await room.change("second", Notice(1, "seating"))
    await room.streams[RED]
    assert room.views(RED) == ["first"]
    assert GONE in room.sent[RED]
    assert [screen.ticket for screen in room.hub.screens()] == [BLUE]


@in_a_room
async def test_a_ticket_that_no_longer_holds_is_shown_nothing_and_leaves_nothing(room):
    room.revoked = {RED}
    await room.connect(RED)
    await room.streams[RED]
    assert room.views(RED) == []
    assert room.hub.channels == {}


@in_a_room
async def test_a_drawing_that_fails_is_tried_again(room):
    await room.connect(RED, PROJECTOR)
    room.broken = True
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fanout, "RETRY_SECONDS", 0)
        await room.change("second", Notice(1))
    assert room.views(RED) == room.views(PROJECTOR) == ["first", "second"]


@pytest.mark.parametrize("end", ["\r", "\n", "\r\n"])
def test_no_line_end_in_a_text_can_start_an_event(end):
    assert (
        event("view", f"Zoë{end}{end}event: gone") == "event: view\ndata: Zoë\ndata: \ndata: event: gone\n\n".encode()
    )
