"""What is fixed when a round is dealt: its cards and its options."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import filterfalse
from random import Random
from string import ascii_uppercase
from typing import Any

from anno.rules.dating.dates import Date, width, width_in_days
from anno.rules.rows import in_order
from anno.rules.scoring import Scale, Syllabus


@dataclass(frozen=True)
class Front:
    title: str
    category: str = ""
    picture: str = ""
    alt: str = ""
    credit: str = ""
    titles: dict[str, str] = field(default_factory=dict)  # By language.


@dataclass(frozen=True)
class Back:
    date: Date
    description: str = ""
    subject: str = ""
    descriptions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Card:
    key: str  # The same wherever the card is played, and never shown.
    front: Front
    back: Back
    level: int = 1
    # How its pack is played unless the teacher says otherwise. The card takes that into rematches and homework.
    scale: Scale = "standard"
    points: bool = True
    event: str = ""  # Its id in its pack's file, which a copy of it and another pack that uses it have too.

    @property
    def marks_of_event(self) -> set[tuple[str, int, int]]:
        """Two cards that share one are twins: the same event, so that either gives the other's date away."""
        names = (self.event, self.front.title, *self.front.titles.values())
        return {(name.casefold(), self.back.date.first, self.back.date.last) for name in names if name}


def without_twins(cards: Iterable[Card], lying: Iterable[Card]) -> list[Card]:
    taken = {mark for card in lying for mark in card.marks_of_event}
    return [card for card in cards if not taken or taken.isdisjoint(card.marks_of_event)]


def each_event_once(cards: Iterable[Card]) -> list[Card]:
    taken: set[tuple[str, int, int]] = set()
    kept = []
    for card in cards:
        marks = card.marks_of_event
        if taken.isdisjoint(marks):
            kept.append(card)
        taken |= marks
    return kept


@dataclass(frozen=True, eq=False)
class Seen:
    """A card as a viewer may know it. A table makes each once, so that views compare and hash quickly."""

    index: int
    letter: str
    front: Front
    back: Back | None = None

    @cached_property
    def middle(self) -> float | None:
        """Of its date, if that may be known."""
        return self.back.date.middle if self.back else None

    @cached_property
    def drawings(self) -> dict[object, Any]:
        """For the screens to keep what they have drawn of it, for no longer than its table is in use."""
        return {}


@dataclass(frozen=True)
class Options:
    together: bool = False
    points: bool = True
    syllabus: Syllabus = field(default_factory=Syllabus)
    switches: frozenset[str] = frozenset()  # Those of the mode's own switches that are on.
    hand: int = 9
    own: bool = False  # Every pupil answers alone, and the wall never says who said what.
    boards: bool = False  # Teams write and mark their own answers, and the game master enters their points.
    paired: bool = False  # If there are too many teams for the mode, they play in pairs.


@dataclass(frozen=True)
class Extent:
    """How wide the cards were when they were dealt. Skipping a card or correcting a date leaves it as it is."""

    years: int
    days: int  # 0 unless the series is to the day.

    @classmethod
    def of(cls, cards: Sequence[Card]) -> "Extent":
        dates = [card.back.date for card in cards]
        return cls(width(dates), width_in_days(dates) if to_the_day(cards) else 0)


@dataclass(frozen=True)
class Table:
    """A round names a card by its index: its place in the dealt order, with the timeline after the dealt cards."""

    dealt: tuple[Card, ...] = ()
    timeline: tuple[Card, ...] = ()
    options: Options = field(default_factory=Options)
    last_opener: int = 0  # The seat that spoke first last time.
    void: frozenset[int] = frozenset()  # Skipped or wrong cards, which leave the table and score nothing.
    extent: Extent | None = None  # Measured when the table is laid, and stored with it.

    def __post_init__(self) -> None:
        if self.dealt and self.extent is None:
            object.__setattr__(self, "extent", Extent.of(self.dealt))

    @cached_property
    def syllabus(self) -> Syllabus:
        """What guesses are scored by: that of the options, fitted to these cards."""
        return replace(self.options.syllabus, width=self.extent.years if self.extent else 0)

    @cached_property
    def clash_syllabus(self) -> Syllabus:
        """What clashes are scored by: in days, where it is fitted to a narrow series that is to the day."""
        if self.extent and self.extent.days and self.syllabus.stretches:
            return replace(self.syllabus, width=self.extent.days, in_days=True)
        return self.syllabus

    partners: dict[int, int] = field(default_factory=dict)  # Teams that are paired up, and the seats that they share.

    def side_of(self, team: int) -> int:
        """The seat that a team plays."""
        return self.partners.get(team, team)

    @cached_property
    def cards(self) -> tuple[Card, ...]:
        return self.dealt + self.timeline

    @cached_property
    def in_play(self) -> tuple[int, ...]:
        return self.without_void(range(len(self.dealt)))

    @cached_property
    def face_up(self) -> tuple[int, ...]:
        return tuple(range(len(self.dealt), len(self.cards)))

    @cached_property
    def fronts(self) -> tuple[Seen, ...]:
        letters = dict(zip(range(len(self.dealt)), ascii_uppercase, strict=False))
        return tuple(Seen(index, letters.get(index, ""), card.front) for index, card in enumerate(self.cards))

    @cached_property
    def backs(self) -> tuple[Seen, ...]:
        return tuple(Seen(seen.index, seen.letter, seen.front, self.cards[seen.index].back) for seen in self.fronts)

    @cached_property
    def _dates(self) -> list[Date]:
        return [card.back.date for card in self.cards]

    @cached_property
    def _middles(self) -> list[float]:
        return [date.middle for date in self._dates]

    @cached_property
    def earlier_than(self) -> list[frozenset[int]]:
        """For each dealt card, the cards that are wholly earlier. A hall's rows are judged by these."""
        dealt = self._dates[: len(self.dealt)]
        return [frozenset(card for card, other in enumerate(self._dates) if other.before(date)) for date in dealt]

    @cached_property
    def later_than(self) -> list[frozenset[int]]:
        dealt = self._dates[: len(self.dealt)]
        return [frozenset(card for card, other in enumerate(self._dates) if date.before(other)) for date in dealt]

    @cached_property
    def _has_idle_days(self) -> bool:
        """Most tables have none, and a hall's rows then need no second look."""
        return any(date.exact != date for date in self._dates)

    @cached_property
    def _is_by_day(self) -> Callable[[tuple[int, ...]], bool]:
        """Whether these cards are in order to the day. A hall's rows have most of them in the same order."""
        days = [date.exact for date in self._dates]
        return lru_cache(maxsize=128)(lambda cards: in_order([days[card] for card in cards]))

    @cached_property
    def notes(self) -> dict[str, Any]:
        """What a mode has worked out at one move, and need not work out again at the next. It is never stored."""
        return {}

    def without_void(self, row: Iterable[int]) -> tuple[int, ...]:
        return tuple(filterfalse(self.void.__contains__, row) if self.void else row)

    def dates(self, row: Iterable[int]) -> list[Date]:
        return list(map(self._dates.__getitem__, row))

    def by_date(self, row: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(row, key=self._middles.__getitem__))

    def following_days(self, row: Sequence[int], placed: Collection[int]) -> tuple[int, ...]:
        """The cards that are shown as rightly placed change places, if the rules let them lie against their days."""
        if not self._has_idle_days:
            return tuple(row)
        lying = tuple(filter(placed.__contains__, row))
        if self._is_by_day(lying):
            return tuple(row)
        in_turn = iter(self.by_date(lying))
        return tuple(next(in_turn) if card in placed else card for card in row)

    def show(self, row: Iterable[int], turned: Collection[int] = ()) -> tuple[Seen, ...]:
        """Fronts, with backs only for the timeline and the turned cards."""
        dealt = len(self.dealt)
        fronts = self.fronts
        backs = self.backs
        return tuple([backs[index] if index >= dealt or index in turned else fronts[index] for index in row])


def to_the_day(cards: Sequence[Card]) -> bool:
    return bool(cards) and all(card.back.date.to_the_day for card in cards)


def shuffle(cards: Sequence[Card], random: Random) -> tuple[Card, ...]:
    """Never an order that is already right, unless every order is."""
    dates = [card.back.date for card in cards]
    always_right = in_order(dates) and in_order(dates[::-1])
    while True:
        dealt = random.sample(cards, len(cards))
        if always_right or not in_order([card.back.date for card in dealt]):
            return tuple(dealt)
