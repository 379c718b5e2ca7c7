"""Easy: sort the series. The score is the most cards that can be kept in order."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain

from anno.rules.answering import Answering
from anno.rules.answers import Question
from anno.rules.marks import Mark, cards_judged, misplaced
from anno.rules.messages import Message
from anno.rules.rows import keep
from anno.rules.showing.views import View


@dataclass(frozen=True)
class Easy(Answering):
    name = "easy"
    title = Message("Easy: sort the cards")
    rule = Message("Put the cards in order, earliest first.")
    best_for_a_card = 1

    @cached_property
    def asked(self) -> Question:
        return Question("row", row=self.table.in_play)

    @cached_property
    def marks(self) -> dict[int, tuple[Mark, ...]]:
        mark = cache(self.mark_row)  # In a hall, many teams give the same row.
        return {seat: mark(self.row_of(seat)) for seat in self.answers} if self.over else {}

    def mark_row(self, row: tuple[int, ...] | None) -> tuple[Mark, ...]:
        if row is None:
            return tuple(Mark(card, 0, 1, "silent") for card in self.table.in_play)
        in_order = keep(self.table.dates(row))
        kept = in_order if len(in_order) > 1 else ()  # A single card is in order with nothing.
        missed = misplaced(self.table, row)
        return tuple(
            Mark(card, 1, 1, "right", missed=card in missed)
            if place in kept
            else Mark(card, 0, 1, "wrong", missed=True)
            for place, card in enumerate(row)
        )

    @cached_property
    def unturned(self) -> tuple[int, ...]:
        """The order makes no difference to the score, so the most disputed card is kept for last."""
        left = [card for card in self.table.in_play if card not in self.turned]
        if len(left) > 1:
            last = self._most_disputed(left)
            left.sort(key=lambda card: card == last)
        return tuple(left)

    def _most_disputed(self, cards: list[int]) -> int:
        """The card on whose place the fewest agree: of equals, the last."""
        rows = (answer.row for answer in (self.votes or self.answers).values() if answer)
        agreeing = dict.fromkeys(cards, 0)
        for (_place, card), times in Counter(chain.from_iterable(map(enumerate, rows))).items():
            agreeing[card] = max(agreeing.get(card, 0), times)
        return min(reversed(cards), key=agreeing.__getitem__)

    @cached_property
    def truth(self) -> tuple[int, ...]:
        """The turned cards sort themselves among their own places, and the others lie still."""
        in_turn = iter(self.table.by_date(self.shown))
        return tuple(next(in_turn) if card in self.shown else card for card in self.table.in_play)

    def reveal(self, seat: int | None) -> View:
        if seat is None:
            return View(self.phase, self.show(self.truth), self.focus, detail=(*self.marks.items(),))
        alike = (self.row_of(seat), seat in self.answers)
        if alike not in self._views:
            mine = self.marks.get(seat, ())
            row = self.table.following_days(self.row_of(seat) or self.truth, cards_judged(mine, "right"))
            self._views[alike] = self.with_fit(View(self.phase, self.show(row), self.focus, mine=mine), seat)
        return self._views[alike]

    @cached_property
    def _views(self) -> dict[tuple[tuple[int, ...] | None, bool], View]:
        """Teams that gave the same row see the same."""
        return {}
