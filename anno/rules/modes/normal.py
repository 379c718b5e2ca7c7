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
        return self._with_misses(row, self._play_on((row, {})))

    def _play_on(self, so_far: Played) -> Played:
        lying = list(so_far[0])
        marks = dict(so_far[1])
        for card, earlier, later in self._turns[len(marks) :]:
            place = lying.index(card)
            clashes = [*filter(later.__contains__, lying[:place]), *filter(earlier.__contains__, lying[place:])]
            if len(clashes) > 1:
                clashes.sort(key=lambda other: abs(lying.index(other) - place))
            if clashes:
                farthest = lying.index(clashes[-1])
                lying.insert(farthest, lying.pop(place))
            marks[card] = self._mark(card, clashes[0] if clashes else None, len(clashes))
        return tuple(lying), marks

    def _with_misses(self, row: tuple[int, ...], played: Played) -> Played:
        if not self.over:
            return played
        lying, marks = played
        missed = misplaced(self.table, row)
        return lying, {card: self._final(mark, card in missed) for card, mark in marks.items()}

    @cached_property
    def _final(self) -> Callable[[Mark, bool], Mark]:
        return cache(lambda mark, missed: replace(mark, missed=missed))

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
    def _mark(self) -> Callable[[int, int | None, int], Mark]:
        table = self.table
        syllabus = table.clash_syllabus

        @cache
        def mark(card: int, nearest: int | None, steps: int) -> Mark:
            if nearest is None:
                return Mark(card, BEST, BEST, "right")
            if "relative" in table.options.switches:
                return Mark(card, passing_score(steps), BEST, "steps", steps)
            points, off = clash_score(table.cards[card].back.date, table.cards[nearest].back.date, syllabus)
            return Mark(card, points, BEST, "days" if syllabus.in_days else "years", off)

        return mark

    @cached_property
    def played(self) -> dict[int, Played]:
        """It goes on from the last move's rows, so that each press judges only the card that it turns."""
        rows = {seat: row for seat in self.answers if (row := self.row_of(seat))}
        shown_then, then = self.table.notes.get(self.name, ((), {}))
        earlier = then if self.shown[: len(shown_then)] == shown_then else {}
        now = {row: self._play_on(earlier.get(row) or (row, {})) for row in set(rows.values())}
        self.table.notes[self.name] = self.shown, now
        final = {row: self._with_misses(row, played) for row, played in now.items()}
        return {seat: final[row] for seat, row in rows.items()}

    @cached_property
    def marks(self) -> dict[int, tuple[Mark, ...]]:
        answered = {seat: self.played[seat][1] if seat in self.played else {} for seat in self.answers}
        return by_seat(
            [with_silence(card, {seat: marks.get(card) for seat, marks in answered.items()}) for card in self.shown]
        )

    @cached_property
    def truth(self) -> tuple[int, ...]:
        return self.table.by_date(self.table.face_up + self.shown) + self.unturned

    @cached_property
    def _face_up(self) -> frozenset[int]:
        return frozenset(self.table.face_up + self.shown)

    def reveal(self, seat: int | None) -> View:
        row = self.table.following_days(self.played[seat][0], self._face_up) if seat in self.played else self.truth
        mine = () if seat is None else self.marks.get(seat, ())
        syllabus = self.table.clash_syllabus if self.shown and self.scores_closeness(self.table.options) else None
        return View(self.phase, self.show(row), self.focus, mine=mine, syllabus=syllabus)
