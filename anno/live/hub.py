"""Fan-out: after a commit, draw each changed view once, and hand it to every screen of its audience."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Protocol

from anno.services.screens.tickets import Audience, Draw, Ticket
from anno.services.transactions import Notice

log = logging.getLogger(__name__)

GONE = b"event: gone\ndata:\n\n"
# After a draw that nobody pressed for, rest four times as long as it took: a hall's answers must not wait for its wall.
REST_FACTOR, SHORTEST_REST, LONGEST_REST = 4, 0.05, 0.5
RETRY_SECONDS = 1
SCREENS_AT_ONCE = 64


def event(name: str, text: str) -> bytes:
    """A lone CR ends a line in an event stream, as LF does."""
    data = text.encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return b"event: %s\ndata: %s\n\n" % (name.encode(), data.replace(b"\n", b"\ndata: "))


class Wire(Protocol):
    """A stream's connection. Writing straight to it spares a hall one task switch for each phone."""

    def offer(self, event: bytes, spare: bool = False) -> None:
        """Send it now. If the reader is behind, keep only the latest for when it has caught up, unless it is spare."""

    def hang_up(self) -> None: ...


@dataclass(eq=False, slots=True)
class Screen:
    ticket: Ticket
    wire: Wire
    view: bytes | None = None
    admitted: bool = False

    def show(self, view: bytes) -> None:
        if view != self.view:
            self.view = view
            self.wire.offer(view)


@dataclass(eq=False)
class Channel:
    """One lesson's screens, and what they are owed."""

    audiences: dict[Audience, set[Screen]] = field(default_factory=dict)
    by_seat: dict[int | None, set[Audience]] = field(default_factory=dict)  # So that an answer costs a hall no more.
    stale: set[Audience] = field(default_factory=set)
    unchecked: set[Screen] = field(default_factory=set)
    urgent: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] | None = None


class Hub:
    def __init__(self, draw: Draw) -> None:
        self.draw = draw
        self.channels: dict[int, Channel] = {}
        self.painters = ThreadPoolExecutor(1, "draw")  # A second would only take turns with it.
        self.desk_turn = asyncio.Lock()  # So that one class's phones never queue behind many classes' projectors.

    def join(self, ticket: Ticket, wire: Wire) -> Screen:
        screen, channel = Screen(ticket, wire), self.channels.setdefault(ticket.lesson, Channel())
        channel.audiences.setdefault(ticket.audience, set()).add(screen)
        channel.by_seat.setdefault(ticket.seat, set()).add(ticket.audience)
        channel.unchecked.add(screen)
        channel.stale.add(ticket.audience)
        self._wake(ticket.lesson, channel)
        return screen

    def leave(self, screen: Screen) -> None:
        lesson, audience = screen.ticket.lesson, screen.ticket.audience
        channel = self.channels[lesson]
        channel.unchecked.discard(screen)
        channel.audiences[audience].discard(screen)
        if not channel.audiences[audience]:
            del channel.audiences[audience]
            channel.by_seat[audience.seat].remove(audience)
        if not channel.audiences:
            del self.channels[lesson]

    def screens(self) -> list[Screen]:
        return [one for channel in self.channels.values() for screens in channel.audiences.values() for one in screens]

    def notice(self, notice: Notice) -> None:
        if not (channel := self.channels.get(notice.lesson)):
            return
        if notice.kind == "team":
            seatless = channel.by_seat.get(None, ())
            channel.stale.update(seatless, channel.by_seat.get(notice.seat, ()))
            channel.unchecked.update(*(channel.audiences[one] for one in seatless if one.role == "choosing"))
        else:
            channel.stale.update(channel.audiences)
        if notice.kind == "seating":
            channel.unchecked.update(*channel.audiences.values())
        if notice.kind == "move":
            channel.urgent.set()
        self._wake(notice.lesson, channel)

    def refresh(self) -> None:
        """For when notices may have been missed, or the laptop's address has changed."""
        for lesson in self.channels:
            self.notice(Notice(lesson, "seating"))

    def _wake(self, lesson: int, channel: Channel) -> None:
        if channel.task is None or channel.task.done():
            channel.task = asyncio.create_task(self._serve(lesson, channel))

    async def _serve(self, lesson: int, channel: Channel) -> None:
        while channel.audiences and (channel.stale or channel.unchecked):
            stale, unchecked, started = channel.stale, channel.unchecked, time.monotonic()
            channel.stale, channel.unchecked = set(), set()
            channel.urgent.clear()
            # Phones first, so that they do not wait for the teacher's screens, which take longer to draw.
            phones = {audience for audience in stale if audience.role not in ("projector", "console")}
            try:
                if phones or unchecked:
                    await self._update(lesson, channel, phones, unchecked)
                if stale - phones:
                    async with self.desk_turn:
                        # Checked at every draw, since `anno password` ends a sign-in with no notice to this process.
                        desks = {one for audience in stale - phones for one in channel.audiences.get(audience, ())}
                        await self._update(lesson, channel, stale - phones, desks)
            except Exception:
                log.exception("Could not draw lesson %s; trying again.", lesson)
                channel.stale |= stale
                channel.unchecked |= unchecked
                await asyncio.sleep(RETRY_SECONDS)
                continue
            rest = min(max((time.monotonic() - started) * REST_FACTOR, SHORTEST_REST), LONGEST_REST)
            try:
                await asyncio.wait_for(channel.urgent.wait(), rest)
            except TimeoutError:
                continue

    async def _update(self, lesson: int, channel: Channel, audiences: set[Audience], unchecked: set[Screen]) -> None:
        tickets, loop = {screen.ticket for screen in unchecked}, asyncio.get_running_loop()
        drawn = await loop.run_in_executor(self.painters, self.draw, lesson, audiences, tickets)
        for screen in unchecked:
            screen.admitted = screen.ticket not in drawn.revoked
            if not screen.admitted:
                screen.show(GONE)
                screen.wire.hang_up()
        written = 0
        while drawn.views:
            audience, html = drawn.views.popitem()
            view = event("view", html.replace("\n", " "))  # The same to a browser, and one line to parse.
            for screen in channel.audiences.get(audience, ()):
                if screen.admitted:
                    screen.show(view)
                    written += 1
            # Let those streams write. The event loop would otherwise hold a copy for every phone before sending any.
            if written >= SCREENS_AT_ONCE or not drawn.views:
                written = 0
                await asyncio.sleep(0)
