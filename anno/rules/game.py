"""What every mode offers: start a round, apply a move, give a view, give the marks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import ClassVar, Self

from anno.rules.answers import Answer, Question
from anno.rules.calls import Wager
from anno.rules.dating.dates import within_one_year
from anno.rules.decks import DeckRules
from anno.rules.marks import Mark, total
from anno.rules.messages import Message, Refusal
from anno.rules.showing.views import Offer, Sheet, View
from anno.rules.table import Card, Options, Seen, Table, shuffle, without_twins

CLASS = 0  # The seat of the whole class, when it plays together.
FEWEST_CARDS = 3
MOST_CARDS = 20
CROWD = 9  # Teams.
OVER = "over"
STALLED = "stalled"  # A game played in turns waits while all its teams but one are idle, since they may come back.
END_ROUND = Offer("end", Message("End the round"))  # Its only step meanwhile.


@dataclass(frozen=True)
class Room:
    """What changes without a move: who is there, and their drafts for the open question."""

    seats: tuple[int, ...] = ()  # In seat order.
    idle: frozenset[int] = frozenset()  # Away, or not assigned to this round.
    drafts: Mapping[int, Answer] = field(default_factory=dict)
    phones: bool = True

    @cached_property
    def playing(self) -> tuple[int, ...]:
        return tuple(seat for seat in self.seats if seat not in self.idle)

    def has_rivals(self, seats: Iterable[int]) -> bool:
        return sum(seat not in self.idle for seat in seats) >= 2


@dataclass(frozen=True)
class Move:
    kind: str
    seat: int | None = None  # None for the game master, who may also move for the team whose turn it is.
    value: int | None = None
    answer: Answer = field(default_factory=Answer)


@dataclass(frozen=True)
class Game(ABC):
    """One round, at one moment. A mode is a subclass that says what differs."""

    table: Table = field(default_factory=Table)
    phase: str = "answer"
    turned: tuple[int, ...] = ()  # The cards whose backs have been shown, in that order.

    name: ClassVar[str]
    title: ClassVar[Message]
    rule: ClassVar[Message]  # In one sentence.
    switches: ClassVar[Mapping[str, Message]] = {}
    switch_names: ClassVar[Mapping[str, Message]] = {}  # In a word or two, where there is no room for more.
    cooperative: ClassVar[bool] = False  # Can be played together, and alone.
    guesses_years: ClassVar[bool] = False
    keeps_timeline: ClassVar[bool] = False
    has_lettered_rows: ClassVar[bool] = True  # An answer's row can be written as its cards' letters.
    crowd_switch: ClassVar[str] = ""  # The switch that it starts with in a crowd, so that few teams have to wait.
    switches_with_boards: ClassVar[frozenset[str]] = frozenset()  # Those that teams need to mark their own answers.
    deck: ClassVar[DeckRules | None] = None  # Without one, it is dealt from a series.
    takes_deck: ClassVar[bool] = False  # For programs that were written against release 1.0.

    def __init_subclass__(cls) -> None:
        cls.takes_deck = cls.deck is not None

    @classmethod
    def title_under(cls, options: Options) -> Message:
        return cls.title

    @classmethod
    def rule_under(cls, options: Options) -> Message:
        return cls.rule

    @classmethod
    def scores_closeness(cls, options: Options) -> bool:
        """Whether the syllabus options make any difference."""
        return cls.guesses_years

    @classmethod
    def playable(cls, cards: Sequence[Card], timeline: Sequence[Card] = ()) -> list[Card]:
        lying = {card.key for card in timeline}
        new = [card for card in without_twins(cards, timeline) if card.key not in lying]
        if not cls.guesses_years:
            return new
        guessable = [card for card in new if card.back.date.guessable]
        return [] if len(guessable) > 1 and within_one_year(card.back.date for card in guessable) else guessable

    @classmethod
    def check_size(cls, cards: Sequence[Card]) -> None:
        if len(cards) < FEWEST_CARDS:
            raise Refusal(
                "This series has fewer than 3 cards to play. Cards on the timeline are not dealt again. "
                "Years are not guessed in a series within one year, or for cards millions of years old."
            )

    @classmethod
    def deal(cls, cards: Sequence[Card], options: Options, room: Room, random: Random) -> tuple[Card, ...]:
        cls.check_size(cards)
        return shuffle(random.sample(cards, min(len(cards), MOST_CARDS)), random)

    @classmethod
    @abstractmethod
    def start(cls, table: Table, room: Room) -> Self: ...

    @property
    def over(self) -> bool:
        return self.phase == OVER

    @property
    def stalled(self) -> bool:
        return self.phase == STALLED

    @property
    def mendable(self) -> tuple[int, ...]:
        """The cards that can be taken out or given another date, after which the round is scored again."""
        return self.table.in_play

    def right_choices(self) -> dict[tuple[int, ...], list[int]]:
        """For paper: each group of cards of which one is to be chosen, with those that are right."""
        return {}

    @property
    def in_view(self) -> tuple[int, ...]:
        """The cards that teams are thinking about, and that a hint may be about."""
        return self.table.in_play

    @property
    def met(self) -> tuple[int, ...]:
        """The cards whose fronts the class has seen."""
        return tuple(range(len(self.table.dealt)))

    @property
    def beat(self) -> str:
        """How the last backs were shown: one "card", "all" that were left, or a "chain" that is then judged."""
        return "card"

    @property
    def hides_results(self) -> bool:
        """Whether even a count of the answers would tell how somebody did."""
        return False

    @property
    def recap(self) -> tuple[Seen, ...]:
        """The cards that a round ends on, in their true order. There are none while it goes on."""
        return self._in_true_order(self.turned) if self.over else ()

    def _in_true_order(self, cards: Iterable[int]) -> tuple[Seen, ...]:
        return self.table.show(self.table.by_date(self.table.without_void(cards)), self.turned)

    def fits(self, row: Sequence[int], card: int) -> bool:
        """Whether a turned card lies on the right side of every other that has turned."""
        if card not in row:
            return False
        place = row.index(card)
        clashes = self.table.later_than[card].intersection(row[:place])
        clashes |= self.table.earlier_than[card].intersection(row[place:])
        return clashes.isdisjoint(self.table.without_void(self.turned))

    def letter(self, card: int) -> str:
        """What the class calls a card, if anything."""
        return self.table.fronts[card].letter

    def includes(self, seat: int) -> bool:
        """Whether this seat has a part in the round. One that came too late watches."""
        return True

    @property
    def turn(self) -> int | None:
        """The seat that everyone is waiting for."""
        return None

    @property
    def opener(self) -> int:
        """The seat that last spoke first. The next round of this mode starts after it."""
        return self.table.last_opener

    @property
    @abstractmethod
    def slot(self) -> str | None:
        """The name of what teams are deciding now, if anything."""

    @abstractmethod
    def question(self, seat: int) -> Question | None:
        """What this seat may draft now."""

    @abstractmethod
    def steps(self) -> tuple[Offer, ...]:
        """The game master's moves. When time runs out, the first is made."""

    def offers(self) -> tuple[Offer, ...]:
        """The moves of the seat whose turn it is, apart from playing its answer."""
        return ()

    def apply(self, move: Move, room: Room) -> Self:
        """The game after the move, or a Refusal."""
        offered = self.steps() if move.seat is None else ()
        question = None
        if self.turn is not None and move.seat in (None, self.turn):
            offered += self.offers()
            question = self.question(self.turn)
        if question and question.move and move.kind == question.move:
            move = Move(move.kind, move.seat, answer=question.check(move.answer, self.table.void))
        elif not any((offer.kind, offer.value) == (move.kind, move.value) for offer in offered):
            raise Refusal("That move is not possible now.")
        return self.after(move, room).settle(room)

    @abstractmethod
    def after(self, move: Move, room: Room) -> Self:
        """The game after a move that was on offer."""

    @abstractmethod
    def settle(self, room: Room) -> Self:
        """The game once it has taken in who has left, who is away and which cards are void."""

    @abstractmethod
    def view(self, seat: int | None, room: Room) -> View:
        """What this seat may know, or with no seat, the wall."""

    @cached_property
    @abstractmethod
    def marks(self) -> Mapping[int, tuple[Mark, ...]]:
        """By seat, for what has been revealed so far."""

    @property
    def earnings(self) -> Mapping[int, tuple[Mark, ...]]:
        """What is stored as the round's results."""
        return self.marks

    @property
    def is_timed(self) -> bool:
        return self.slot is not None

    @property
    def has_one_sorter(self) -> bool:
        """Then the others are not counted among those who had a card, or did not."""
        return False

    @property
    def wager(self) -> Wager | None:
        """What the teams that wait may call now, or have just called."""
        return None

    @property
    def outcomes(self) -> Mapping[str, bool]:
        """Of all that could be called in this round and has been revealed."""
        return {}

    @property
    def deciders(self) -> Mapping[str, int]:
        """For each of those, the seat that brought the reveal about, if one did. Its call no longer counts."""
        return {}

    def given(self) -> Mapping[int, Answer | None]:
        """Each seat's answer once it is closed, for the review."""
        return {}

    def first_votes(self) -> Self | None:
        """This round as it would have gone on the class's first votes, if it voted."""
        return None

    def scored_ahead(self, room: Room) -> Self:
        """Once no answer can change, this round as it ends, though its player has yet to see the cards turn."""
        return self

    @property
    def as_seen(self) -> Self:
        """What the screens show. It lags behind only in a round that was scored ahead."""
        return self

    def see_next(self) -> Self:
        """A round that was scored ahead, with one more card seen."""
        return self

    def sheet(self, seat: int, room: Room) -> Sheet | None:
        question = None if seat in room.idle else self.question(seat)
        return Sheet.of(self.table, question, room.drafts.get(seat)) if question else None

    def total(self, seat: int) -> int:
        return total(self.earnings[seat])

    def marks_for(self, card: int | None) -> tuple[tuple[int, Mark], ...]:
        found = [(seat, mark) for seat, marks in self.marks.items() for mark in marks if mark.card == card]
        return tuple(sorted(found, key=lambda pair: -pair[1].points))


def round_from(seats: Sequence[int], previous: int) -> tuple[int, ...]:
    """The seats in order, starting after the previous one, which may have left.

    >>> round_from([1, 2, 5], 2), round_from([1, 2, 5], 7)
    ((5, 1, 2), (1, 2, 5))
    """
    return tuple(sorted(seats, key=lambda seat: (seat <= previous, seat)))


def rivals(room: Room) -> tuple[int, ...]:
    if len(room.playing) < 2:
        raise Refusal("This game needs at least two teams.")
    return room.playing
