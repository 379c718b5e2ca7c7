"""What a class has not learned yet, across its course."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, repeat
from statistics import median
from typing import NamedTuple, TypeVar

import msgspec
from sqlalchemy import Text, case, cast, func, select

from anno.models import Course, Lesson, Result, Round, db
from anno.models.rounds import DONE
from anno.rules.knowledge import ENOUGH_CARDS
from anno.rules.table import Front
from anno.services.game.serializing import load_table

Key = TypeVar("Key")
_Item = TypeVar("_Item")

DOUBT_OF_FEW = 2  # Added to a card's answers, so that missed by 1 of 1 ranks below missed by 4 of 5.
PERIODS = (-500, 501, 1501, 1701, 1801, 1901, 1951)  # The first year of each but the earliest.
_HARDEST = 10
_DOUBT_OF_MANY = 5  # Beside a card with many answers, one of that many is added.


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
    alone: bool = False
    offs: str | None = None  # How far off each guess was, with commas between: a row for each would take too long.


class _Part(NamedTuple):
    """Some outings, and how many of their guesses were so many years off."""

    outings: list[Outing]
    guesses: Counter[int]

    @classmethod
    def of(cls, outings: list[Outing]) -> "_Part":
        offs = ",".join(one.offs for one in outings if one.offs)
        return cls(outings, Counter(msgspec.json.decode(f"[{offs}]", type=list[int])))


@dataclass(frozen=True)
class Share:
    answers: int
    missed: int
    years_off: float | None = None  # The median, where years were guessed.

    @property
    def percent(self) -> int:
        return round(100 * self.missed / self.answers)


class _Again(NamedTuple):
    """The cards that were seen more than once."""

    cards: int
    first: Share
    later: Share


@dataclass(frozen=True)
class Insights:
    periods: dict[int, Share]  # By place among PERIODS.
    categories: dict[str, Share]
    hardest: list[tuple[Outing, Share]]
    guesses: list[int]  # How far off each was, in order. Negative is too early.
    again: _Again | None

    @property
    def improves(self) -> bool:
        """Whether cards are missed less often the second time."""
        return self.again is not None and self.again.later.percent < self.again.first.percent

    @property
    def is_too_early_for_again(self) -> bool:
        return self.again is None or min(self.again.first.answers, self.again.later.answers) < ENOUGH_CARDS

    @property
    def is_too_early_for_bias(self) -> bool:
        return len(self.guesses) < ENOUGH_CARDS

    @property
    def early(self) -> int:
        return bisect_left(self.guesses, 0)

    @property
    def late(self) -> int:
        return len(self.guesses) - bisect_right(self.guesses, 0)

    @property
    def bias(self) -> int | None:
        """The median, so that one wild guess does not speak for the class."""
        return round(median(self.guesses)) if self.guesses else None


def outings(course_id: int) -> list[Outing]:
    """Oldest first. With homework and lessons that do not count, since they too show what is not known."""
    # Not a pupil's practice, which asks most of all what that one pupil misses.
    telling = select(Round.id).join(Lesson).where(Lesson.course_id == course_id, ~Lesson.spaced, Round.status == DONE)
    lost = func.coalesce((Result.most - Result.points) * 1.0 / Result.most, 1)
    tallies = (
        select(
            func.min(Result.id).label("first"),
            func.count().label("answers"),
            func.count().filter(Result.missed.is_(True)).label("missed"),
            func.sum(case((Result.missed.is_(True), lost), else_=0)).label("lost"),
            func.aggregate_strings(cast(Result.off, Text), ",").label("offs"),
        )
        .where(Result.round_id.in_(telling), ~Result.void, Result.missed.is_not(None))
        .group_by(Result.round_id, Result.card)
        .subquery()
    )
    card = (Result.card_key, Result.title, Result.date, Result.year, Result.category)
    when = (Round.id, Lesson.assignment_id, Lesson.day)
    counts = (tallies.c.answers, tallies.c.missed, tallies.c.lost)
    query = select(*card, *when, *counts, Round.own | Lesson.alone, tallies.c.offs).select_from(tallies)
    query = query.join(Result, Result.id == tallies.c.first).join(Round).join(Lesson)
    rows = db.session.connection().execute(query.order_by(Lesson.day, Round.id, Result.card_key))
    return [Outing._make(row) for row in rows.all()]


def by_card(seen: Iterable[Outing]) -> dict[str, list[Outing]]:
    return _grouped(seen, lambda outing: outing.key)


def of(course: Course) -> Insights:
    seen = outings(course.id)
    # A large course has some 200,000 guesses. They are read once, and then only their counts are added up.
    parts = list(map(_Part.of, _grouped(seen, lambda one: (_period_of(one), one.category)).values()))
    periods = _grouped(parts, lambda part: _period_of(part.outings[0]))
    categories = {name: _share(some) for name, some in _grouped(parts, lambda part: part.outings[0].category).items()}
    return Insights(
        periods={period: _share(periods[period]) for period in sorted(periods)},
        categories=dict(sorted(categories.items(), key=lambda one: -one[1].percent)),
        hardest=_hardest(by_card(seen).values()),
        guesses=_in_order(_guesses(parts)),
        again=_again(_grouped(seen, lambda one: (one.key, one.alone)).values()),
    )


def fronts_of(seen: Iterable[Outing]) -> dict[str, Front]:
    """By key, with their translations."""
    tables = db.session.scalars(select(Round.dealt).where(Round.id.in_([outing.round for outing in seen])))
    return {card.key: card.front for table in tables for card in load_table(str(table)).dealt}


def _period_of(outing: Outing) -> int:
    return bisect_right(PERIODS, outing.year)


def _guesses(parts: Iterable[_Part]) -> Counter[int]:
    together: Counter[int] = Counter()
    for part in parts:
        together.update(part.guesses)
    return together


def _in_order(counts: Counter[int]) -> list[int]:
    return list(chain.from_iterable(repeat(value, counts[value]) for value in sorted(counts)))


def _count(some: list[Outing]) -> Share:
    return Share(answers=sum(one.answers for one in some), missed=sum(one.missed for one in some))


def _share(parts: list[_Part]) -> Share:
    distances: Counter[int] = Counter()
    for off, count in _guesses(parts).items():
        distances[abs(off)] += count
    counted = _count([one for part in parts for one in part.outings])
    return replace(counted, years_off=median(_in_order(distances)) if distances else None)


def _hardest(cards: Iterable[list[Outing]]) -> list[tuple[Outing, Share]]:
    """Each card as it was last seen."""
    counted = [(times, _count(times)) for times in cards]
    doubt = max(DOUBT_OF_FEW, max((count.answers for _, count in counted), default=0) / _DOUBT_OF_MANY)
    counted.sort(key=lambda one: -one[1].missed / (one[1].answers + doubt))
    return [(times[-1], _share([_Part.of(times)])) for times, count in counted[:_HARDEST] if count.missed]


def _again(cards: Iterable[list[Outing]]) -> _Again | None:
    """A card's outings in teams and alone come apart, since a team knows more than any one of its pupils."""
    firsts: list[Outing] = []
    laters: list[Outing] = []
    for times in cards:
        # All the attempts at one homework are one meeting with the card.
        first, *later = _grouped(times, lambda one: (one.assignment, one.assignment or one.round)).values()
        if later:
            firsts += first
            laters += [one for meeting in later for one in meeting]
    if not laters:
        return None
    return _Again(len(by_card(firsts)), _count(firsts), _count(laters))


def _grouped(items: Iterable[_Item], key: Callable[[_Item], Key]) -> dict[Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
