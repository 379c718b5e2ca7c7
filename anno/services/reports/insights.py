"""What a class has not learned yet, across its course."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import NamedTuple, TypeVar

from sqlalchemy import ColumnElement, case, func, select

from anno.models import Course, Lesson, Result, Round, db
from anno.models.rounds import DONE

Key = TypeVar("Key")

DOUBT_OF_FEW = 2  # Added to a card's answers, so that missed by 1 of 1 ranks below missed by 4 of 5.
PERIODS = (-500, 501, 1501, 1701, 1801, 1901, 1951)  # The first year of each but the earliest.


class Outing(NamedTuple):
    """One card in one round."""

    key: str
    title: str
    written: str  # Its date.
    year: int
    category: str
    round: int
    assignment: int | None
    day: date
    answers: int
    missed: int
    lost: float  # The share of its points that each answer which missed it lost, summed.


@dataclass(frozen=True)
class Share:
    answers: int
    missed: int
    years_off: float | None = None  # The median, where years were guessed.

    @property
    def percent(self) -> int:
        return round(100 * self.missed / self.answers)


@dataclass(frozen=True)
class Insights:
    periods: dict[int, Share]  # By place among PERIODS.
    categories: dict[str, Share]
    hardest: list[tuple[Outing, Share]]
    guesses: list[int]  # How far off each was. Negative is too early.
    again: tuple[int, Share, Share] | None  # The cards seen more than once, their first time, and their later times.

    @property
    def bias(self) -> int | None:
        """The median, so that one wild guess does not speak for the class."""
        return round(median(self.guesses)) if self.guesses else None


def _telling(course_id: int) -> tuple[ColumnElement[bool], ...]:
    return Lesson.course_id == course_id, Round.status == DONE, ~Result.void, Result.missed.is_not(None)


def outings(course_id: int) -> list[Outing]:
    """Oldest first. Practice and homework count here: they too show what is not known."""
    lost = func.coalesce((Result.most - Result.points) * 1.0 / Result.most, 1)
    card = (
        Result.card_key,
        Result.title,
        Result.date,
        Result.year,
        Result.category,
        Round.id,
        Lesson.assignment_id,
        Lesson.day,
    )
    counts = (
        func.count(),
        func.count(case((Result.missed.is_(True), 1))),
        func.sum(case((Result.missed.is_(True), lost), else_=0)),
    )
    query = select(*card, *counts).select_from(Result).join(Round).join(Lesson).where(*_telling(course_id))
    return [Outing._make(row) for row in db.session.execute(query.group_by(*card).order_by(Lesson.day, Round.id))]


def by_card(seen: Iterable[Outing]) -> dict[str, list[Outing]]:
    return _grouped(seen, lambda outing: outing.key)


def of(course: Course) -> Insights:
    seen = outings(course.id)
    query = select(Result.round_id, Result.card_key, Result.off).join(Round).join(Lesson)
    guesses = defaultdict(list)
    for round_id, key, off in db.session.execute(query.where(*_telling(course.id), Result.off.is_not(None))):
        guesses[round_id, key].append(off or 0)

    def share(some: list[Outing]) -> Share:
        off = [abs(years) for one in some for years in guesses.get((one.round, one.key), ())]
        return Share(sum(one.answers for one in some), sum(one.missed for one in some), median(off) if off else None)

    cards, firsts, laters = by_card(seen), [], []
    for times in cards.values():
        # All the attempts at one homework are one meeting with the card.
        first, *later = _grouped(times, lambda one: (one.assignment, one.assignment or one.round)).values()
        firsts += first if later else []
        laters += [one for meeting in later for one in meeting]
    hardest = sorted(
        ((times[-1], share(times)) for times in cards.values()),
        key=lambda one: -one[1].missed / (one[1].answers + DOUBT_OF_FEW),
    )
    periods = _grouped(seen, lambda one: bisect_right(PERIODS, one.year))
    categories = {name: share(some) for name, some in _grouped(seen, lambda one: one.category).items()}
    return Insights(
        {period: share(periods[period]) for period in sorted(periods)},
        dict(sorted(categories.items(), key=lambda one: -one[1].percent)),
        [one for one in hardest if one[1].missed][:10],
        [years for some in guesses.values() for years in some],
        (len(by_card(firsts)), share(firsts), share(laters)) if laters else None,
    )


def _grouped(seen: Iterable[Outing], key: Callable[[Outing], Key]) -> dict[Key, list[Outing]]:
    groups = defaultdict(list)
    for outing in seen:
        groups[key(outing)].append(outing)
    return groups
