"""What a screen shows to be sent its views. Flask signs it, and it holds while its bearer keeps their seat."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

from itsdangerous import BadData, URLSafeSerializer
from sqlalchemy import bindparam, select

from anno.models import Prepared, SignOut
from anno.services.names import digest
from anno.services.screens.snapshots import Scene

Role = Literal["projector", "console", "team", "choosing", "waiting", "asking"]


class Audience(NamedTuple):
    """All the screens that show the same thing."""

    role: Role
    seat: int | None
    language: str


@dataclass(frozen=True, slots=True)
class Ticket:
    lesson: int
    role: Role
    seat: int | None
    language: str
    phone: int | None = None
    teacher: str = ""  # What teachers.bearer_of gives.
    edition: int = 0  # Of the phone's page.

    @property
    def audience(self) -> Audience:
        return Audience(self.role, self.seat, self.language)

    def sign(self, secret: str) -> str:
        return URLSafeSerializer(secret, "ticket").dumps([getattr(self, one.name) for one in fields(self)])

    @classmethod
    def read(cls, text: str, secret: str) -> "Ticket | None":
        try:
            return cls(*URLSafeSerializer(secret, "ticket").loads(text))
        except BadData:
            return None


Html = str | Sequence[str]  # Whole, or in pieces that other views share, so that a hall's are never all in memory.


@dataclass
class Drawn:
    views: dict[Audience, Html]
    revoked: set[Ticket]


# Given a lesson, the audiences to draw and the tickets to check. `web` supplies it, and `live` calls it.
Draw = Callable[[int, Collection[Audience], Collection[Ticket]], Drawn]


def role_of(seat: int | None, waiting: bool) -> Role:
    """A phone waits for its name to be believed, or asks to enter the team in that seat."""
    if waiting:
        return "waiting" if seat is None else "asking"
    return "choosing" if seat is None else "team"


def revoked(scene: Scene, tickets: Collection[Ticket]) -> set[Ticket]:
    phones = {ticket.phone for ticket in tickets if ticket.phone}
    seats = scene.phone_seats(phones) if phones else {}
    editions = scene.phone_editions(phones) if phones else {}
    bearers = _still_teaching(scene, {ticket.teacher for ticket in tickets if ticket.teacher})

    def holds(ticket: Ticket) -> bool:
        if ticket.phone is None:
            return ticket.teacher in bearers
        seat = seats.get(ticket.phone)
        if seat is None or editions[ticket.phone] != ticket.edition:
            return False
        return (seat[0], role_of(*seat)) == (ticket.seat, ticket.role)

    return {ticket for ticket in tickets if not holds(ticket)}


_SIGNED_OUT = Prepared(select(SignOut.bearer).where(SignOut.bearer.in_(bindparam("bearers", expanding=True))))


def _still_teaching(scene: Scene, bearers: set[str]) -> set[str]:
    """Those who have the lesson, have the same password as then, and have not signed out."""
    if not bearers:
        return set()
    teachers = set(map(digest, scene.teacher_tokens()))
    signed_out = _SIGNED_OUT.scalars(bearers=list(bearers))
    return {bearer for bearer in bearers.difference(signed_out) if bearer.partition(".")[0] in teachers}
