"""What an answer earned, and why."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

from anno.rules.dating.dates import Date, gap
from anno.rules.scoring import BEST, Syllabus
from anno.rules.table import Table

Verdict = Literal["right", "wrong", "years", "days", "steps", "silent", "total"]


@dataclass(frozen=True, slots=True)
class Mark:
    card: int | None  # None for points that belong to the whole round.
    points: int
    most: int | None  # None in games where there is no such thing as full marks.
    verdict: Verdict = "total"
    off: int = 0  # In years, days or steps, as the verdict says. Negative for a guess that is too early.
    guess: int | None = None
    missed: bool | None = None  # Whether the card is worth playing again. None if the answer does not tell.
    choice: int | None = None  # The card that was chosen, if the question was a choice.

    @property
    def had(self) -> bool:
        """Whether the side had this card: it was right, or its year was close."""
        return self.verdict == "right" or (self.guess is not None and not self.missed)

    @property
    def gist(self) -> "Gist":
        return Gist(self.verdict, abs(self.off), self.points, self.guess is not None, self.choice is not None)


class Gist(NamedTuple):
    """All that the reason for a mark is worded from. A hall's marks have few different ones."""

    verdict: Verdict
    off: int
    points: int
    is_guess: bool
    is_choice: bool


def total(marks: Iterable[Mark]) -> int:
    return sum([mark.points for mark in marks])


def cards_judged(marks: Iterable[Mark], verdict: Verdict) -> list[int]:
    return [mark.card for mark in marks if mark.verdict == verdict and mark.card is not None]


def years_off(marks: Iterable[Mark]) -> list[int]:
    """Each distance at which one of them missed, the least first."""
    return sorted({abs(mark.off) for mark in marks if mark.verdict in ("years", "days")})


def misplaced(table: Table, row: Sequence[int]) -> set[int]:
    """The dealt cards that are part of a wrongly ordered pair."""
    dealt = len(table.dealt)
    return {
        card
        for place, card in enumerate(row)
        if card < dealt
        and not (table.later_than[card].isdisjoint(row[:place]) and table.earlier_than[card].isdisjoint(row[place:]))
    }


def with_silence(card: int, marks: Mapping[int, Mark | None]) -> dict[int, Mark]:
    """A team with no answer scores the lower of 0 and the worst other team's points, so that silence never pays."""
    silent = Mark(card, min([0] + [mark.points for mark in marks.values() if mark]), BEST, "silent")
    return {seat: mark or silent for seat, mark in marks.items()}


def mark_years(table: Table, card: int, guesses: Mapping[int, int | None]) -> dict[int, Mark]:
    """Each guess scores the closeness of its gap to the card's date."""
    # Kept from one press to the next, so that each marks only the card that it turns.
    mark = table.notes.setdefault(f"marker {card}", _marker(card, table.cards[card].back.date, table.syllabus))
    return with_silence(card, {seat: None if year is None else mark(year) for seat, year in guesses.items()})


def _marker(card: int, date: Date, syllabus: Syllabus) -> Callable[[int], Mark]:
    @cache
    def mark(year: int) -> Mark:
        years = gap(Date(year, year), date)
        points = syllabus.points(years)
        off = -years if year < date.first else years
        return Mark(card, points, BEST, "years" if years else "right", off, year, missed=points < 3)

    return mark


def by_seat(cards: Sequence[Mapping[int, Mark]]) -> dict[int, tuple[Mark, ...]]:
    seats = dict.fromkeys(chain.from_iterable(cards))
    return {seat: tuple([marks[seat] for marks in cards if seat in marks]) for seat in seats}
