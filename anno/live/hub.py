"""Fan-out: after a commit, draw each changed view once, and hand it to every screen of its audience."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Protocol

from anno.services.screens.tickets import Audience, Draw, Html, Ticket
from anno.services.transactions import Notice

log = logging.getLogger(__name__)

GONE = b"event: gone\ndata:\n\n"
# After a draw that nobody pressed for, rest four times as long as it took: a hall's answers must not wait for its wall.
REST_FACTOR = 4
_DESK_REST_FACTOR = 9  # The teacher's screens change at every join and every answer.
SHORTEST_REST = 0.05
LONGEST_REST = 0.5
RETRY_SECONDS = 1
SCREENS_AT_ONCE = 64
_SHEETS_AT_ONCE = 50
_DESKS = ("projector", "console")

_Views = dict[Audience, Html]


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
    view: int | None = None  # The hash of what it shows. A hall's views themselves would take megabytes.
    admitted: bool = False

    def show(self, view: bytes, mark: int | None = None) -> None:
        """A `mark` stands for the view's hash."""
        mark = hash(view) if mark is None else mark
        if mark != self.view:
            self.view = mark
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
    desks_due: float = 0  # When the teacher's screens may be drawn again with no press.
    drawn: _Views | None = None  # The phones' views, if they came with the latest notice.
    is_being_drawn: bool = False  # By the thread of a press, whose notice will follow.

    @property
    def has_press_waiting(self) -> bool:
        return self.is_being_drawn or self.urgent.is_set()


class Hub:
    def __init__(self, draw: Draw, after_press: Callable[[], object] = lambda: None) -> None:
        self.draw = draw
        self.after_press = after_press  # Called once all the screens have been served. It must not block.
        self.channels: dict[int, Channel] = {}
        self.painters = ThreadPoolExecutor(1, "draw")  # A second would only take turns with it.
        self.desk_turn = asyncio.Lock()  # So that one class's phones never queue behind many classes' projectors.

    def join(self, ticket: Ticket, wire: Wire) -> Screen:
        screen = Screen(ticket, wire)
        channel = self.channels.setdefault(ticket.lesson, Channel())
        channel.audiences.setdefault(ticket.audience, set()).add(screen)
        channel.by_seat.setdefault(ticket.seat, set()).add(ticket.audience)
        channel.unchecked.add(screen)
        channel.stale.add(ticket.audience)
        self._wake(ticket.lesson, channel)
        return screen

    def leave(self, screen: Screen) -> None:
        lesson = screen.ticket.lesson
        audience = screen.ticket.audience
        channel = self.channels[lesson]
        channel.unchecked.discard(screen)
        channel.audiences[audience].discard(screen)
        if not channel.audiences[audience]:
            del channel.audiences[audience]
            channel.by_seat[audience.seat].remove(audience)
        if not channel.audiences:
            del self.channels[lesson]

    def screens(self) -> list[Screen]:
        return [screen for channel in self.channels.values() for screen in _screens_of(channel, channel.audiences)]

    def draw_at_once(self, notice: Notice) -> _Views | None:
        """For the thread that has just committed a press, before any other commits. It need not read it all again."""
        channel = self.channels.get(notice.lesson)
        if not (channel and notice.is_at_hand):
            return None
        channel.is_being_drawn = True
        phones = _phones_among(list(channel.audiences))  # A copy, since the event loop may change them.
        try:
            return self.draw(notice.lesson, phones, ()).views if phones else None
        except Exception:  # The press is stored. The hub will draw it the plain way, and log what fails.
            return None

    def notice(self, notice: Notice, drawn: _Views | None = None) -> None:
        channel = self.channels.get(notice.lesson)
        if channel is None:
            return
        if notice.kind == "hurry":
            _hurry(channel, notice.revision)
            return
        channel.drawn = drawn
        if notice.is_at_hand:
            channel.is_being_drawn = False
        if notice.kind == "team":
            seatless = channel.by_seat.get(None, ())
            channel.stale.update(seatless, channel.by_seat.get(notice.seat, ()))
            choosing = [audience for audience in seatless if audience.role == "choosing"]
            channel.unchecked.update(_screens_of(channel, choosing))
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
            is_pressed = channel.urgent.is_set()
            stale = channel.stale
            unchecked = channel.unchecked
            channel.stale = set()
            channel.unchecked = set()
            channel.urgent.clear()
            try:
                started = time.monotonic()
                if is_pressed or unchecked:
                    await self._update_phones(lesson, channel, stale, unchecked)
                else:
                    await self._update_phones_until_a_press(lesson, channel, stale)
                took = time.monotonic() - started
                await self._update_desks(lesson, channel, stale, is_pressed)
            except Exception:
                log.exception("Could not draw lesson %s; trying again.", lesson)
                channel.stale |= stale
                channel.unchecked |= unchecked
                await asyncio.sleep(RETRY_SECONDS)
            else:
                if is_pressed:
                    self.after_press()
                await _rest(channel, took)

    async def _update_phones(self, lesson: int, channel: Channel, stale: set[Audience], unchecked: set[Screen]) -> None:
        """First, so that they do not wait for the teacher's screens."""
        phones = set(_phones_among(stale))
        drawn = channel.drawn
        channel.drawn = None
        if drawn and not unchecked and drawn.keys() >= phones:
            await _hand_out(channel, drawn)
        elif phones or unchecked:
            await self._update(lesson, channel, phones, unchecked)
            channel.drawn = None  # Views that came meanwhile may be older than those just sent.

    async def _update_phones_until_a_press(self, lesson: int, channel: Channel, stale: set[Audience]) -> None:
        """Each team that has answered has a sheet of its own to draw, and a press outdates them all."""
        phones = _phones_among(stale)
        while phones and not channel.has_press_waiting:
            await self._update_phones(lesson, channel, set(phones[:_SHEETS_AT_ONCE]), set())
            del phones[:_SHEETS_AT_ONCE]
        channel.stale.update(phones)

    async def _update_desks(self, lesson: int, channel: Channel, stale: set[Audience], is_pressed: bool) -> None:
        desks = {audience for audience in stale if audience.role in _DESKS}
        if not is_pressed and (channel.has_press_waiting or time.monotonic() < channel.desks_due):
            channel.stale |= desks
        elif desks:
            async with self.desk_turn:
                started = time.monotonic()
                # Checked at every draw, since `anno password` ends a sign-in with no notice to this process.
                await self._update(lesson, channel, desks, set(_screens_of(channel, desks)))
                ended = time.monotonic()
            channel.desks_due = ended + min((ended - started) * _DESK_REST_FACTOR, LONGEST_REST)

    async def _update(self, lesson: int, channel: Channel, audiences: set[Audience], unchecked: set[Screen]) -> None:
        tickets = {screen.ticket for screen in unchecked}
        loop = asyncio.get_running_loop()
        drawn = await loop.run_in_executor(self.painters, self.draw, lesson, audiences, tickets)
        for screen in unchecked:
            screen.admitted = screen.ticket not in drawn.revoked
            if not screen.admitted:
                screen.show(GONE)
                screen.wire.hang_up()
        await _hand_out(channel, drawn.views)


def _phones_among(audiences: Iterable[Audience]) -> list[Audience]:
    return [audience for audience in audiences if audience.role not in _DESKS]


def _screens_of(channel: Channel, audiences: Iterable[Audience]) -> list[Screen]:
    return [screen for audience in audiences for screen in channel.audiences.get(audience, ())]


def _hurry(channel: Channel, revision: int) -> None:
    word = event("hurry", str(revision))
    for screen in _screens_of(channel, channel.audiences):
        if screen.admitted:
            screen.wire.offer(word, spare=True)


def _as_data(html: str) -> bytes:
    """On one line, which is the same to a browser."""
    return html.replace("\n", " ").replace("\r", " ").encode()


async def _hand_out(channel: Channel, views: _Views) -> None:
    as_data = cache(_as_data)
    written = 0
    while views:
        audience, html = views.popitem()
        pieces = (html,) if isinstance(html, str) else tuple(html)
        mark = hash(pieces)  # Shared pieces are hashed only once.
        view = b"".join([b"event: view\ndata: ", *map(as_data, pieces), b"\n\n"])
        for screen in channel.audiences.get(audience, ()):
            if screen.admitted:
                screen.show(view, mark)
                written += 1
        # Let those streams write. The event loop would otherwise hold a copy for every phone before sending any.
        if written >= SCREENS_AT_ONCE or not views:
            written = 0
            await asyncio.sleep(0)


async def _rest(channel: Channel, took: float) -> None:
    """A press ends it."""
    seconds = min(max(took * REST_FACTOR, SHORTEST_REST), LONGEST_REST)
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await channel.urgent.wait()
