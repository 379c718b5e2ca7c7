"""What one viewer may know. A view is built up from that, never by deleting from the full state."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from operator import attrgetter

from anno.rules.answers import Answer, Question
from anno.rules.marks import Mark, cards_judged, total
from anno.rules.messages import Message
from anno.rules.scoring import Syllabus
from anno.rules.table import Seen, Table

_BACK = attrgetter("back")
_MIDDLE = attrgetter("middle")


@dataclass(frozen=True)
class Offer:
    """A move that is possible now."""

    kind: str
    label: Message = field(compare=False)
    value: int | None = None


@dataclass(frozen=True)
class Sheet:
    """An answer in the making."""

    question: Question
    row: tuple[Seen, ...]
    hand: tuple[Seen, ...]
    years: tuple[tuple[Seen, int | None], ...]
    bid: int | None
    choices: tuple[tuple[tuple[Seen, ...], int | None], ...] = ()  # Each one's cards, and the one that is chosen.

    @classmethod
    def of(cls, table: Table, question: Question, draft: Answer | None) -> "Sheet":
        draft = draft or Answer(question.row)
        return cls(
            question,
            row=table.show(table.without_void(draft.row)),
            hand=table.show(card for card in question.hand if card not in draft.row),
            years=tuple((seen, draft.years.get(seen.index)) for seen in table.show(question.years)),
            bid=draft.bid,
            choices=tuple((table.show(cards), draft.choices.get(cards[0])) for cards in question.choices),
        )


@dataclass(frozen=True)
class View:
    phase: str
    row: tuple[Seen, ...] = ()
    focus: Seen | None = None  # The card that the room is talking about.
    sheet: Sheet | None = None
    offers: tuple[Offer, ...] = ()
    mine: tuple[Mark, ...] = ()  # The viewer's marks so far.
    marks: tuple[tuple[int, Mark], ...] = ()  # Every seat's mark for the card in focus, on the wall.
    seat: int | None = None  # Left out where it does not matter, so that teams with equal views share one drawing.
    detail: Hashable = None  # Whatever else the mode's own template needs.
    at_once: bool = False  # The last cards were turned together, so no single one is the news.
    summary: tuple[tuple[int, tuple[Mark, ...]], ...] = ()  # Then, on the wall, every seat's marks, the best first.
    syllabus: Syllabus | None = None  # With the width that it is fitted to, so only once a card has turned.
    fits: bool | None = None  # Before there are marks: whether the viewer's row has the card in focus in order so far.
    is_silent: bool = False  # Before there are marks: the viewer was asked for a row, and gave none.
    opens_at: int | None = None  # The first card to turn has nothing to fit: its place in the viewer's row, from 1.

    @property
    def true_row(self) -> tuple[Seen, ...]:
        """By date once every card has turned, and until then as they lie."""
        return tuple(sorted(self.row, key=_MIDDLE)) if all(map(_BACK, self.row)) else self.row

    @property
    def my_mark(self) -> Mark | None:
        """For the card in focus. A team that was away for it has none."""
        if self.focus:
            for mark in reversed(self.mine):
                if mark.card == self.focus.index:
                    return mark
        return None

    @property
    def my_total(self) -> int:
        return total(self.mine)

    @property
    def my_right(self) -> list[int]:
        return cards_judged(self.mine, "right")

    @property
    def my_wrong(self) -> list[int]:
        return cards_judged(self.mine, "wrong")

    @property
    def news(self) -> Hashable:
        """All that tells one viewer's verdict from another's."""
        if self.at_once:
            return self.mine
        return self.my_mark, self.my_total, self.fits, self.is_silent, self.opens_at

    @property
    def my_cards(self) -> list[tuple[Seen, Mark]]:
        return list(zip(self._cards_of(self.mine), self.mine, strict=True))

    @property
    def marks_alike(self) -> list[list[Mark]]:
        """The marks for the card in focus, in groups with the same points: the best first, and silence last."""
        groups: dict[tuple[bool, int], list[Mark]] = {}
        for _seat, mark in self.marks:
            groups.setdefault((mark.verdict == "silent", -mark.points), []).append(mark)
        return [groups[key] for key in sorted(groups)]

    @property
    def summary_cards(self) -> list[Seen]:
        return self._cards_of(self.by_date(self.summary[0][1]))

    def by_date(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        """In the order of the row that a round ends on."""
        return tuple(mark for seen in self.true_row for mark in marks if mark.card == seen.index)

    @property
    def totals(self) -> list[int]:
        return [total(marks) for _seat, marks in self.summary]

    def _cards_of(self, marks: tuple[Mark, ...]) -> list[Seen]:
        return [seen for mark in marks for seen in self.row if seen.index == mark.card]
