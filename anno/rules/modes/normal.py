"""Normal: place the series on the timeline. Each card is judged as it turns, against the face-up cards."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import ClassVar, Self

from anno.rules.answering import REVEAL, Answering
from anno.rules.answers import Question
from anno.rules.game import Move, Room
from anno.rules.marks import Mark, by_seat, misplaced, with_silence
from anno.rules.messages import Message
from anno.rules.scoring import BEST, clash_score, passing_score
from anno.rules.showing.views import Offer, View
from anno.rules.table import Options

Played = tuple[tuple[int, ...], dict[int, Mark]]  # A row after the turned cards have moved, and their marks.


@dataclass(frozen=True)
class Normal(Answering):
    name = "normal"
    title = Message("Normal: place them on the timeline")
    rule = Message("Place each card where it belongs on the timeline.")
    switches: ClassVar = {"relative": Message("Relative scoring: count the cards passed, not the years")}
    switch_names: ClassVar = {"relative": Message("Relative scoring")}
    keeps_timeline = True
    switches_with_boards = frozenset({"relative"})

    @classmethod
    def scores_closeness(cls, options: Options) -> bool:
        return "relative" not in options.switches

    @cached_property
    def asked(self) -> Question:
        return Question("row", row=self.table.face_up + self.table.in_play, fixed=self.table.face_up)

    def steps(self) -> tuple[Offer, ...]:
        if self.phase != REVEAL or not self.table.options.together:
            return super().steps()
        return (*super().steps(), *(Offer("turn", Message("Turn this card"), card) for card in self.unturned))

    def after(self, move: Move, room: Room) -> Self:
        return super().after(move, room) if move.value is None else self.turn_over((move.value,))

    def close(self, room: Room) -> Self:
        # The order matters to the score, so together the class chooses the first card too.
        closed = super().close(room)
        return replace(closed, turned=()) if self.table.options.together else closed

    def play(self, row: tuple[int, ...]) -> Played:
        """Each card is judged and moved as by `turn_card`, from what is the same for every row of a hall."""
        marks = {}
        missed = misplaced(self.table, row) if self.over else None
        lying = list(row)
        for card, earlier, later in self._turns:
            place = lying.index(card)
            clashes = [*filter(later.__contains__, lying[:place]), *filter(earlier.__contains__, lying[place:])]
            if len(clashes) > 1:
                clashes.sort(key=lambda other: abs(lying.index(other) - place))
            if clashes:
                farthest = lying.index(clashes[-1])
                lying.insert(farthest, lying.pop(place))
            nearest = clashes[0] if clashes else None
            marks[card] = self._mark(card, nearest, len(clashes), None if missed is None else card in missed)
        return tuple(lying), marks

    @cached_property
    def _turns(self) -> list[tuple[int, frozenset[int], frozenset[int]]]:
        """Each turned card, with those that were face up by then and are earlier, and later."""
        table = self.table
        faces_up = [table.face_up + self.shown[:turn] for turn in range(len(self.shown))]
        return [
            (card, table.earlier_than[card].intersection(up), table.later_than[card].intersection(up))
            for card, up in zip(self.shown, faces_up, strict=True)
        ]

    @cached_property
    def _mark(self) -> Callable[[int, int | None, int, bool | None], Mark]:
        table = self.table
        syllabus = table.clash_syllabus

        @cache
        def mark(card: int, nearest: int | None, steps: int, missed: bool | None) -> Mark:
            if nearest is None:
                return Mark(card, BEST, BEST, "right", missed=missed)
            if "relative" in table.options.switches:
                return Mark(card, passing_score(steps), BEST, "steps", steps, missed=missed)
            points, off = clash_score(table.cards[card].back.date, table.cards[nearest].back.date, syllabus)
            return Mark(card, points, BEST, "days" if syllabus.in_days else "years", off, missed=missed)

        return mark

    @cached_property
    def played(self) -> dict[int, Played]:
        play = cache(self.play)
        return {seat: play(row) for seat in self.answers if (row := self.row_of(seat))}

    @cached_property
    def marks(self) -> dict[int, tuple[Mark, ...]]:
        answered = {seat: self.played[seat][1] if seat in self.played else {} for seat in self.answers}
        return by_seat(
            [with_silence(card, {seat: marks.get(card) for seat, marks in answered.items()}) for card in self.shown]
        )

    @cached_property
    def truth(self) -> tuple[int, ...]:
        return self.table.by_date(self.table.face_up + self.shown) + self.unturned

    def _as_shown(self, row: tuple[int, ...]) -> tuple[int, ...]:
        return self.table.following_days(row, self.table.face_up + self.shown)

    def reveal(self, seat: int | None) -> View:
        row = self._as_shown(self.played[seat][0]) if seat in self.played else self.truth
        mine = () if seat is None else self.marks.get(seat, ())
        syllabus = self.table.clash_syllabus if self.shown and self.scores_closeness(self.table.options) else None
        return View(self.phase, self.show(row), self.focus, mine=mine, syllabus=syllabus)
