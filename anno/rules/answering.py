"""The shape of a round in which all answer at once, and then the cards turn, perhaps for one part after another."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self

from anno.rules.answers import Answer, Question, tally
from anno.rules.game import CLASS, OVER, Game, Move, Room
from anno.rules.marks import Mark, total
from anno.rules.messages import Message, Refusal
from anno.rules.scoring import BEST
from anno.rules.showing.views import Offer, Sheet, View
from anno.rules.table import Seen, Table

ANSWER = "answer"
DISCUSS = "discuss"
REVEAL = "reveal"
MARKING = "marking"  # With boards, the game master enters the points. Each is kept as the bid of a draft.
FEWEST_ON_THE_WALL = 3  # Of answers given alone. How fewer pupils did would tell how each did.


@dataclass(frozen=True)
class Split:
    """How the votes for one card fall: the range of its years, or how many agree on its place or choose it."""

    card: Seen
    votes: int
    agreeing: int
    years: tuple[int, int] | None = None


@dataclass(frozen=True)
class _Closed:
    """What was said to an earlier part."""

    answers: dict[int, Answer | None]
    votes: dict[int, Answer]


@dataclass(frozen=True)
class Answering(Game):
    answers: dict[int, Answer | None] = field(default_factory=dict)  # To this part. Filled in when answers close.
    votes: dict[int, Answer] = field(default_factory=dict)  # Together: the votes before the discussion.
    # By keyword, so that a mode's own fields follow the ones above.
    at_once: bool = field(default=False, kw_only=True)  # Whether all the cards that were left were turned together.
    unseen: int = field(default=0, kw_only=True)  # Scored ahead: how many of the turned cards are still to be shown.
    unvoted: bool = field(default=False, kw_only=True)  # Together with no phones: each part begins with its discussion.
    part: int = field(default=0, kw_only=True)
    earlier: dict[int, _Closed] = field(default_factory=dict, kw_only=True)  # By part.
    entered: dict[int, int] = field(default_factory=dict, kw_only=True)  # With boards: each seat's points.

    cooperative = True
    best_for_a_card: ClassVar[int] = BEST

    @classmethod
    def start(cls, table: Table, room: Room) -> Self:
        if table.options.together:
            return cls(table) if room.phones else cls(table, DISCUSS, unvoted=True)
        if not room.playing and table.options.own:
            raise Refusal("No pupil is here to answer. Let pupils join, or play this round in teams.")
        if not room.playing:
            raise Refusal("No team is here yet. Let pupils join, or add teams with no phones.")
        return cls(table)

    @cached_property
    def parts(self) -> tuple[tuple[int, ...], ...]:
        """The cards of each part. When a card is void, the parts keep their places, and an empty one is passed over."""
        return (self.table.in_play,)

    @cached_property
    @abstractmethod
    def asked(self) -> Question:
        """About the cards of this part. Each part needs a slot of its own."""

    @abstractmethod
    def reveal(self, seat: int | None) -> View:
        """The view once answers have closed. Together, every screen shows the class's seat."""

    @property
    def slot(self) -> str | None:
        if self.phase == MARKING:
            return MARKING
        return self.asked.slot if self.phase in (ANSWER, DISCUSS) else None

    @property
    def is_timed(self) -> bool:
        return self.phase != MARKING and self.slot is not None

    @property
    def most(self) -> int:
        return self.best_for_a_card * len(self.table.in_play)

    @cached_property
    def earnings(self) -> Mapping[int, tuple[Mark, ...]]:
        if not self.table.options.boards:
            return self.marks
        return {seat: (Mark(None, min(points, self.most), self.most),) for seat, points in self.entered.items()}

    @property
    def _is_to_be_marked(self) -> bool:
        return self.table.options.boards and self.table.options.points and self._next_part is None

    def question(self, seat: int) -> Question | None:
        is_asked = self.phase == DISCUSS or (self.phase == ANSWER and seat != CLASS)
        return self.asked if is_asked and not self.table.options.boards else None

    @cached_property
    def shown(self) -> tuple[int, ...]:
        return self.table.without_void(self.turned)

    def show(self, row: Iterable[int]) -> tuple[Seen, ...]:
        """As the cards lie now."""
        return tuple(map(self._faces.__getitem__, row))

    @cached_property
    def _faces(self) -> tuple[Seen, ...]:
        return self.table.show(range(len(self.table.cards)), self.shown)

    @cached_property
    def unturned(self) -> tuple[int, ...]:
        """Of this part, in the order that they turn, unless the class chooses."""
        return tuple(card for card in self.parts[self.part] if card not in self.turned)

    @property
    def in_view(self) -> tuple[int, ...]:
        return self.parts[self.part]

    @property
    def turns_next(self) -> tuple[int, ...]:
        """The cards that one press turns."""
        return self.unturned[:1]

    @cached_property
    def focus(self) -> Seen | None:
        return self.table.backs[self.shown[-1]] if self.shown else None

    def right_choices(self) -> dict[tuple[int, ...], list[int]]:
        asking = [replace(self, part=part) for part, cards in enumerate(self.parts) if cards]
        return {cards: game._right_among(cards) for game in asking for cards in game.asked.choices}

    def _right_among(self, cards: tuple[int, ...]) -> list[int]:
        def is_right(card: int) -> bool:
            marks = replace(self, answers={CLASS: Answer(choices={cards[0]: card})}).marks[CLASS]
            return any(mark.choice == card and mark.verdict == "right" for mark in marks)

        return list(filter(is_right, cards))

    def row_of(self, seat: int) -> tuple[int, ...] | None:
        answer = self.answers.get(seat)
        return self.table.without_void(answer.row) if answer else None

    def fit_of(self, row: tuple[int, ...] | None) -> bool | None:
        """Of the card in focus, while the cards turn. The first has nothing to fit."""
        return self.fits(row, self.shown[-1]) if row and len(self.shown) > 1 and self.unturned else None

    def with_fit(self, view: View, seat: int) -> View:
        """With all that can be told of this seat's row from the cards that have turned."""
        row = self.row_of(seat)
        opens_at = row.index(self.shown[0]) + 1 if row and len(self.shown) == 1 else None
        return replace(view, fits=self.fit_of(row), is_silent=seat in self.answers and not row, opens_at=opens_at)

    @property
    def beat(self) -> str:
        return "all" if self.at_once else "card"

    @property
    def recap(self) -> tuple[Seen, ...]:
        return self._in_true_order(self.turned) if not self.unturned and self._next_part is None else ()

    def answers_to(self, part: int) -> Mapping[int, Answer | None]:
        """By seat. There are none until they have closed."""
        if part in self.earlier:
            return self.earlier[part].answers
        return self.answers if part == self.part else {}

    def steps(self) -> tuple[Offer, ...]:
        if self.phase == ANSWER and self.table.options.together:
            return (Offer("next", Message("Show the votes")),)
        if self.phase in (ANSWER, DISCUSS):
            return (Offer("next", Message("Reveal")),)
        if self.over:
            return ()
        if self.phase == MARKING:
            return (Offer("next", Message("Count the points")),)
        if not self.unturned and self._is_to_be_marked:
            return (Offer("next", Message("Enter the points")),)
        if not self.unturned:
            return (Offer("next", Message("Next question")),)
        return Offer("next", Message("Turn the next card")), Offer("all", Message("Turn them all"))

    def after(self, move: Move, room: Room) -> Self:
        if self.phase == ANSWER and self.table.options.together:
            return replace(self, phase=DISCUSS, votes=self.cast(room))
        if self.phase in (ANSWER, DISCUSS):
            return self.close(room)
        if self.phase == MARKING:
            entered = {seat: room.drafts.get(seat, Answer()).bid or 0 for seat in room.playing}
            return replace(self, phase=OVER, entered=entered)
        if not self.unturned:
            return replace(self, phase=MARKING) if self._is_to_be_marked else self._on_to_next_part()
        if move.kind == "all":
            return replace(self.turn_over(self.unturned), at_once=len(self.unturned) > 1)
        return replace(self.turn_over(self.turns_next), at_once=False)

    def close(self, room: Room) -> Self:
        if self.table.options.together:
            closed = replace(self, phase=REVEAL, answers={CLASS: self.class_answer(room)})
        elif self.table.options.boards:
            closed = replace(self, phase=REVEAL)
        else:
            closed = replace(self, phase=REVEAL, answers={seat: room.drafts.get(seat) for seat in room.playing})
        return closed.turn_over(closed.turns_next)

    def turn_over(self, cards: tuple[int, ...]) -> Self:
        return replace(self, turned=self.turned + cards)

    def settle(self, room: Room) -> Self:
        if not self.over and not self.parts[self.part]:
            return self._on_to_next_part()
        is_finished = self.phase == REVEAL and not self.unturned and self._next_part is None
        return replace(self, phase=OVER) if is_finished and not self._is_to_be_marked else self

    @property
    def _next_part(self) -> int | None:
        return next((part for part in range(self.part + 1, len(self.parts)) if self.parts[part]), None)

    def _on_to_next_part(self) -> Self:
        if self._next_part is None:
            return replace(self, phase=OVER)
        return replace(
            self,
            phase=DISCUSS if self.unvoted else ANSWER,
            part=self._next_part,
            earlier=self.earlier | {self.part: _Closed(self.answers, self.votes)},
            answers={},
            votes={},
            at_once=False,
        )

    def scored_ahead(self, room: Room) -> Self:
        if self.phase != REVEAL or self._next_part is not None:
            return self
        return replace(self.turn_over(self.unturned), unseen=len(self.unturned)).settle(room)

    @property
    def as_seen(self) -> Self:
        return replace(self, phase=REVEAL, turned=self.turned[: -self.unseen], unseen=0) if self.unseen else self

    def see_next(self) -> Self:
        return replace(self, unseen=max(self.unseen - 1, 0))

    def includes(self, seat: int) -> bool:
        return not self.answers or seat in self.answers or CLASS in self.answers

    def cast(self, room: Room) -> dict[int, Answer]:
        return {seat: room.drafts[seat] for seat in room.playing if seat in room.drafts}

    def class_answer(self, room: Room) -> Answer:
        """The votes, except where the game master has overruled them: the whole row, or one year or choice."""
        voted = tally(self.asked, self.cast(room).values())
        overruled = room.drafts.get(CLASS, Answer())
        years = voted.years | overruled.years
        return Answer(overruled.row or voted.row, years, choices=voted.choices | overruled.choices)

    def given(self) -> Mapping[int, Answer | None]:
        """With the years and choices of all its parts in one answer."""
        given = dict(self.answers)
        for closed in self.earlier.values():
            for seat, earlier in closed.answers.items():
                later = given.get(seat)
                if earlier and later:
                    given[seat] = replace(
                        later, years=earlier.years | later.years, choices=earlier.choices | later.choices
                    )
                else:
                    given[seat] = earlier or later
        return given

    def first_votes(self) -> Self | None:
        if not self.votes and not any(closed.votes for closed in self.earlier.values()):
            return None
        earlier = {part: self._as_voted(part, closed) for part, closed in self.earlier.items()}
        answers = self._as_voted(self.part, _Closed(self.answers, self.votes)).answers
        return replace(self, answers=answers, earlier=earlier)

    def _as_voted(self, part: int, closed: _Closed) -> _Closed:
        if not closed.votes or not self.parts[part]:
            return closed
        return replace(closed, answers={CLASS: tally(replace(self, part=part).asked, closed.votes.values())})

    def view(self, seat: int | None, room: Room) -> View:
        if self.phase in (REVEAL, MARKING, OVER):
            return self._revealed(seat)
        if seat is None and self.phase == DISCUSS:
            answer = self.class_answer(room)
            return View(self.phase, sheet=Sheet.of(self.table, self.asked, answer), detail=self.splits(answer, room))
        if seat is None or seat in room.idle or not self.question(seat):
            return self.watching
        return replace(self.watching, sheet=self.sheet(seat, room)) if seat in room.drafts else self.untouched

    def _revealed(self, seat: int | None) -> View:
        if self.entered:
            return self._counted(seat)
        view = self.reveal(CLASS if self.table.options.together else seat)
        is_wall = seat is None
        if is_wall and self.hides_results:
            return replace(view, detail=None, at_once=self.at_once)
        if self.at_once:
            view = replace(view, at_once=True, summary=self._best_first() if is_wall else ())
        return replace(view, marks=self.marks_for(view.focus.index)) if is_wall and view.focus else view

    def _counted(self, seat: int | None) -> View:
        """With boards, a round ends on its cards and the points that were entered."""
        if seat is None:
            return View(self.phase, self.recap, summary=self._best_first())
        return View(self.phase, self.recap, mine=self.earnings.get(seat, ()))

    @cached_property
    def hides_results(self) -> bool:
        return self.table.options.own and sum(map(bool, self.answers.values())) < FEWEST_ON_THE_WALL

    def _best_first(self) -> tuple[tuple[int, tuple[Mark, ...]], ...]:
        return tuple(sorted(self.earnings.items(), key=lambda pair: -total(pair[1])))

    @cached_property
    def watching(self) -> View:
        return View(self.phase, row=self.table.show(self.asked.cards))

    @cached_property
    def untouched(self) -> View:
        """What a whole hall sees at the deal."""
        return replace(self.watching, sheet=Sheet.of(self.table, self.asked, None))

    def splits(self, answer: Answer, room: Room) -> tuple[Split, ...]:
        votes = self.cast(room).values()
        agreed = self.table.without_void(answer.row)
        rows = [self.table.without_void(vote.row) for vote in votes]
        splits = []
        for seen in self.table.show(self.parts[self.part] if votes else ()):
            card = seen.index
            if years := sorted(vote.years[card] for vote in votes if card in vote.years):
                agreeing = years.count(answer.years.get(card, 0))
                splits.append(Split(seen, len(years), agreeing, (years[0], years[-1])))
            elif card in answer.row:
                agreeing = sum(row.index(card) == agreed.index(card) for row in rows)
                splits.append(Split(seen, len(votes), agreeing))
            elif card in answer.choices.values():
                agreeing = sum(card in vote.choices.values() for vote in votes)
                splits.append(Split(seen, len(votes), agreeing))
        return tuple(splits)
