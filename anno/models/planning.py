"""What a plan keeps as JSON: where a round's cards come from, and the options that the teacher chose."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import msgspec
from sqlalchemy import JSON, Dialect, TypeDecorator
from sqlalchemy.sql.operators import OperatorType

from anno.rules.scoring import Scale
from anno.rules.table import Card

Fields = Mapping[str, Any]  # One of this module's values, or a dictionary with its keys.
PACK_OPTIONS = ("scale", "points")  # Those that a pack has a say in.


class _Value(Mapping[str, Any]):
    """It also reads as the dictionary that it is stored as, which is what Anno 1.0 gave to programs."""

    @classmethod
    def of(cls, fields: Fields) -> Self:
        return fields if isinstance(fields, cls) else msgspec.convert(dict(fields), cls)

    def __getitem__(self, name: str) -> Any:
        return self._stored()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored())

    def __len__(self) -> int:
        return len(self._stored())

    def __or__(self, other: Fields) -> dict[str, Any]:
        return {**self, **other}

    def __ror__(self, other: Fields) -> dict[str, Any]:
        return {**other, **self}

    def _stored(self) -> dict[str, Any]:
        return vars(self)


@dataclass(frozen=True, eq=False, kw_only=True)
class CardsSource(_Value):
    """Cards named one by one, by their keys. The rest of each copy serves only once its card is gone."""

    cards: list[Any] = field(default_factory=list)  # Left as JSON, since every press loads its round.
    titles: dict[str, str] = field(default_factory=dict)  # The round's title in other languages.

    def copies(self) -> list[Card]:
        return msgspec.convert(self.cards, list[Card])


@dataclass(frozen=True, eq=False, kw_only=True)
class SeriesSource(CardsSource):
    """A series as it is at the deal. Its cards are copied too, so that the plan outlives it."""

    series: str
    teacher: int | None = None  # On whose shelf it is, or None for the course's owner.


@dataclass(frozen=True, eq=False, kw_only=True)
class DeckSource(_Value):
    """All the cards of some packs. An empty list of categories or levels allows any."""

    packs: list[str]
    categories: list[str] = field(default_factory=list)
    levels: list[int] = field(default_factory=list)
    teacher: int | None = None
    titles: dict[str, str] = field(default_factory=dict)

    def admits(self, card: Card) -> bool:
        in_category = not self.categories or card.front.category in self.categories
        at_level = not self.levels or card.level in self.levels
        return in_category and at_level


@dataclass(frozen=True, eq=False, kw_only=True)
class TicketSource(CardsSource):
    """The cards that have gone worst in the lesson when the round is dealt. It names cards only for slips."""

    worst: int = 6
    is_early: bool = False  # It was put ahead of planned rounds, for want of time.


@dataclass(frozen=True, eq=False, kw_only=True)
class PracticeSource(CardsSource):
    """Cards from a pupil's schedule."""

    second_try: bool = False  # At what they have just missed. It leaves no results.


Source = CardsSource | SeriesSource | DeckSource | TicketSource | PracticeSource


def source_of(fields: Fields) -> Source:
    if "packs" in fields:
        return DeckSource.of(fields)
    if "series" in fields:
        return SeriesSource.of(fields)
    if "second_try" in fields:
        return PracticeSource.of(fields)
    if "worst" in fields:
        return TicketSource.of(fields)
    return CardsSource.of(fields)


@dataclass(frozen=True, eq=False, kw_only=True)
class ChosenOptions(_Value):
    """What is None was not chosen: a round takes it from its lesson, or else from its pack or the defaults."""

    together: bool | None = None
    own: bool | None = None
    boards: bool | None = None
    paired: bool | None = None
    in_turns: bool | None = None  # Even in a crowd.
    points: bool | None = None
    scale: Scale | None = None
    negatives: bool | None = None
    timer: int | None = None
    switches: list[str] | None = None
    hand: int | None = None

    def updated(self, newer: Fields) -> Self:
        return replace(self, **self.of(newer)._stored())

    def _stored(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True, eq=False, kw_only=True)
class Settings(_Value):
    """Every option, as it holds for a lesson or a round."""

    together: bool = False
    own: bool = False
    boards: bool = False
    paired: bool = False
    in_turns: bool = False
    points: bool = True
    scale: Scale = "standard"
    negatives: bool = True
    timer: int = 0
    switches: list[str] = field(default_factory=list)
    hand: int = 9

    def updated(self, chosen: ChosenOptions) -> Self:
        return replace(self, **chosen._stored())


@dataclass(frozen=True, eq=False, kw_only=True)
class PlannedRound(_Value):
    """A round of homework, of which each attempt gets its own copy."""

    mode: str
    title: str
    source: CardsSource
    options: ChosenOptions = field(default_factory=ChosenOptions)

    def _stored(self) -> dict[str, Any]:
        return vars(self) | {"source": dict(self.source), "options": dict(self.options)}


@dataclass(frozen=True, eq=False, kw_only=True)
class HomeworkPlan(_Value):
    rounds: list[PlannedRound] = field(default_factory=list)
    practice: bool = False  # In place of rounds: each pupil's come from their own schedule.

    def _stored(self) -> dict[str, Any]:
        return vars(self) | {"rounds": [dict(one) for one in self.rounds]}


class StoredAs(TypeDecorator[Fields]):
    """A JSON column that gives what `read` makes of its dictionary."""

    impl = JSON
    cache_ok = True

    def __init__(self, read: Callable[[Fields], Fields]) -> None:
        super().__init__()
        self.read = read

    def process_bind_param(self, value: Fields | None, dialect: Dialect) -> dict[str, Any] | None:
        return None if value is None else dict(value)

    def process_result_value(self, value: Fields | None, dialect: Dialect) -> Fields | None:
        return None if value is None else self.read(value)

    def coerce_compared_value(self, op: OperatorType | None, value: object) -> Any:
        """So that a query can still look inside the JSON by a key."""
        return self.impl_instance.coerce_compared_value(op, value)
