"""The shape of a round in which all answer at once, and then the cards turn one by one."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from anno.rules.answers import Answer, Question, tally
from anno.rules.game import CLASS, OVER, Game, Move, Room
from anno.rules.marks import Mark
from anno.rules.messages import Message, Refusal
from anno.rules.table import Seen, Table
from anno.rules.views import Offer, Sheet, View

ANSWER, DISCUSS, REVEAL = "answer", "discuss", "reveal"


@dataclass(frozen=True)
class Split:
    """How the votes for one card fall: the range of its years, or how many agree on its place."""

    card: Seen
    votes: int
    agreeing: int
    years: tuple[int, int] | None = None


@dataclass(frozen=True)
class Answering(Game):
    answers: dict[int, Answer | None] = field(default_factory=dict)  # Filled in when answers close.
    votes: dict[int, Answer] = field(default_factory=dict)  # Together: the votes before the discussion.
    # By keyword, so that a mode's own fields follow the ones above.
    at_once: bool = field(default=False, kw_only=True)  # Whether several cards were turned by the last move.
    unseen: int = field(default=0, kw_only=True)  # Scored ahead: how many of the turned cards are still to be shown.

    cooperative = True

    @classmethod
    def start(cls, table: Table, room: Room) -> Self:
        if table.options.together:
            return cls(table, ANSWER if room.phones else DISCUSS)
        if not room.playing:
            raise Refusal("No team is here yet. Let pupils join, or add teams with no phones.")
        return cls(table)

    @cached_property
    @abstractmethod
    def asked(self) -> Question: ...

    @abstractmethod
    def reveal(self, seat: int | None) -> View:
        """The view once answers have closed. Together, every screen shows the class's seat."""

    @property
    def slot(self) -> str | None:
        return self.asked.slot if self.phase in (ANSWER, DISCUSS) else None

    def question(self, seat: int) -> Question | None:
        return self.asked if self.phase == DISCUSS or (self.phase == ANSWER and seat != CLASS) else None

    @cached_property
    def shown(self) -> tuple[int, ...]:
        return self.table.without_void(self.turned)

    @cached_property
    def unturned(self) -> tuple[int, ...]:
        """In the order that they turn, unless the class chooses."""
        return tuple(card for card in self.table.in_play if card not in self.turned)

    @property
    def focus(self) -> Seen | None:
        return self.table.backs[self.shown[-1]] if self.shown else None

    def row_of(self, seat: int) -> tuple[int, ...] | None:
        answer = self.answers.get(seat)
        return self.table.without_void(answer.row) if answer else None

    def steps(self) -> tuple[Offer, ...]:
        if self.phase == ANSWER and self.table.options.together:
            return (Offer("next", Message("Show the votes")),)
        if self.phase in (ANSWER, DISCUSS):
            return (Offer("next", Message("Reveal")),)
        if self.over:
            return ()
        return Offer("next", Message("Turn the next card")), Offer("all", Message("Turn them all"))

    def after(self, move: Move, room: Room) -> Self:
        if self.phase == ANSWER and self.table.options.together:
            return replace(self, phase=DISCUSS, votes=self.cast(room))
        if self.phase in (ANSWER, DISCUSS):
            return self.close(room)
        cards = self.unturned if move.kind == "all" else self.unturned[:1]
        return replace(self.turn_over(cards), at_once=len(cards) > 1)

    def close(self, room: Room) -> Self:
        if self.table.options.together:
            closed = replace(self, phase=REVEAL, answers={CLASS: self.class_answer(room)})
        else:
            closed = replace(self, phase=REVEAL, answers={seat: room.drafts.get(seat) for seat in room.playing})
        return closed.turn_over(closed.unturned[:1])

    def turn_over(self, cards: tuple[int, ...]) -> Self:
        return replace(self, turned=self.turned + cards)

    def settle(self, room: Room) -> Self:
        return replace(self, phase=OVER) if self.phase == REVEAL and not self.unturned else self

    def scored_ahead(self, room: Room) -> Self:
        if self.phase != REVEAL:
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
        """The votes, except where the game master has overruled them: the whole row, or year by year."""
        voted = tally(self.asked, self.cast(room).values())
        overruled = room.drafts.get(CLASS, Answer())
        return Answer(overruled.row or voted.row, voted.years | overruled.years)

    def given(self) -> Mapping[int, Answer | None]:
        return self.answers

    def first_votes(self) -> Self | None:
        return replace(self, answers={CLASS: tally(self.asked, self.votes.values())}) if self.votes else None

    def view(self, seat: int | None, room: Room) -> View:
        if self.phase in (REVEAL, OVER):
            view = self.reveal(CLASS if self.table.options.together else seat)
            if self.at_once:
                view = replace(view, at_once=True, summary=self._best_first() if seat is None else ())
            return replace(view, marks=self.marks_for(view.focus.index)) if seat is None and view.focus else view
        if seat is None and self.phase == DISCUSS:
            answer = self.class_answer(room)
            return View(self.phase, sheet=Sheet.of(self.table, self.asked, answer), detail=self.splits(answer, room))
        if seat is None or seat in room.idle or not self.question(seat):
            return self.watching
        return replace(self.watching, sheet=self.sheet(seat, room)) if seat in room.drafts else self.untouched

    def _best_first(self) -> tuple[tuple[int, tuple[Mark, ...]], ...]:
        return tuple(sorted(self.marks.items(), key=lambda pair: -sum(mark.points for mark in pair[1])))

    @cached_property
    def watching(self) -> View:
        return View(self.phase, row=self.table.show(self.asked.row or self.asked.years))

    @cached_property
    def untouched(self) -> View:
        """What a whole hall sees at the deal."""
        return replace(self.watching, sheet=Sheet.of(self.table, self.asked, None))

    def splits(self, answer: Answer, room: Room) -> tuple[Split, ...]:
        votes, splits = self.cast(room).values(), []
        agreed, rows = self.table.without_void(answer.row), [self.table.without_void(vote.row) for vote in votes]
        for seen in self.table.show(self.table.in_play if votes else ()):
            card = seen.index
            if years := sorted(vote.years[card] for vote in votes if card in vote.years):
                agreeing = years.count(answer.years.get(card, 0))
                splits.append(Split(seen, len(years), agreeing, (years[0], years[-1])))
            elif card in answer.row:
                agreeing = sum(row.index(card) == agreed.index(card) for row in rows)
                splits.append(Split(seen, len(votes), agreeing))
        return tuple(splits)
