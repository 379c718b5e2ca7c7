"""What a teacher can say of one pupil, as at a parents' evening."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, exists, func, select

from anno.models import Course, Lesson, Member, Pupil, Result, Round, db
from anno.rules.knowledge import Figure
from anno.rules.table import Card
from anno.services.game.serializing import read_table
from anno.services.people import roster
from anno.services.reports import knowing
from anno.services.reports.knowing import Figures, Unit

_LISTED_CARDS = 18

About = TypeVar("About")


class Line(NamedTuple, Generic[About]):
    about: About
    alone: Figure
    in_team: Figure


class _Misses(NamedTuple):
    cards: list[Card]  # The latest of them, in the order of their dates.
    unlisted: int


@dataclass(frozen=True)
class Report:
    pupil: Pupil
    label: str
    units: list[Line[Unit]]
    weeks: list[Line[date]]  # By their Mondays.
    missed: _Misses  # Alone, or in a team by one who has never answered alone.
    silent: int = 0  # Rounds on their own at which they were present, and gave no answer.

    @property
    def alone(self) -> Figure:
        return knowing.total(line.alone for line in self.units)

    @property
    def in_team(self) -> Figure:
        return knowing.total(line.in_team for line in self.units)


def of(course: Course, pupils: Sequence[Pupil]) -> list[Report]:
    theirs = [*knowing.counted(course), Member.pupil_id.in_([pupil.id for pupil in pupils])]
    alone, in_team = (knowing.of_pupils(course, is_alone, Round.unit, *theirs) for is_alone in (True, False))
    weeks_alone, weeks_in_team = (_by_week(course, is_alone, theirs) for is_alone in (True, False))
    units = knowing.units_of(course, {key for some in (*alone.values(), *in_team.values()) for key in some})
    missed = _missed(course, True, theirs) | _missed(course, False, [*theirs, Member.pupil_id.not_in(list(alone))])
    silent = _silences(theirs)
    labels = roster.labels(roster.pupils_of(course.id))
    reports = []
    for pupil in pupils:
        by_unit = [_line(unit, unit.key, alone[pupil.id], in_team[pupil.id]) for unit in units]
        mondays = sorted({*weeks_alone[pupil.id], *weeks_in_team[pupil.id]})
        report = Report(
            pupil,
            labels[pupil.id],
            units=[line for line in by_unit if line.alone or line.in_team],
            weeks=[_line(monday, monday, weeks_alone[pupil.id], weeks_in_team[pupil.id]) for monday in mondays],
            missed=missed.get(pupil.id, _Misses([], 0)),
            silent=silent.get(pupil.id, 0),
        )
        reports.append(report)
    return reports


def _silences(where: list[ColumnElement[bool]]) -> dict[int, int]:
    has_answered = exists().where(
        Result.round_id == Member.round_id, Result.team_id == Member.team_id, Result.missed.is_not(None)
    )
    query = select(Member.pupil_id, func.count()).select_from(Member).join(Round).join(Lesson)
    query = query.where(Round.own, ~Member.void, ~has_answered, *where).group_by(Member.pupil_id)
    return dict(db.session.execute(query).all())


def _line(about: About, key: object, alone: dict[object, Figure], in_team: dict[object, Figure]) -> Line[About]:
    return Line(about, alone.get(key, Figure()), in_team.get(key, Figure()))


def _by_week(course: Course, alone: bool, where: list[ColumnElement[bool]]) -> Figures:
    """A week with too few cards to tell takes in the weeks before it, until there are enough."""
    figures: Figures = defaultdict(dict)
    for pupil, days in knowing.of_pupils(course, alone, Lesson.day, *where).items():
        weeks: dict[date, Figure] = defaultdict(Figure)
        for day in sorted(days):
            weeks[day - timedelta(day.weekday())] += days[day]
        so_far: list[Figure] = []
        for monday, figure in weeks.items():
            so_far.append(figure)
            sums = accumulate(reversed(so_far))
            figures[pupil][monday] = next((one for one in sums if not one.is_too_early), knowing.total(so_far))
    return figures


def _missed(course: Course, alone: bool, where: list[ColumnElement[bool]]) -> dict[int, _Misses]:
    """By pupil, the cards that they missed the last time that they answered them."""
    answers = (
        select(Member.pupil_id, Result.card_key, Result.missed, Result.round_id, Result.card)
        .select_from(Member)
        .join(Round)
        .join(Lesson)
        .join(Result, (Result.round_id == Member.round_id) & (Result.team_id == Member.team_id))
        .where(knowing.members(course.id, alone), ~Result.void, Result.missed.is_not(None), *where)
        .order_by(Lesson.day, Round.id)
    )
    open_misses: dict[int, dict[str | None, tuple[int, int]]] = defaultdict(dict)
    for pupil, key, missed, round_id, card in db.session.connection().execute(answers):
        open_misses[pupil].pop(key, None)
        if missed and card is not None:
            open_misses[pupil][key] = (round_id, card)
    latest = {pupil: list(misses.values())[-_LISTED_CARDS:] for pupil, misses in open_misses.items()}
    rounds = {round_id for misses in latest.values() for round_id, _ in misses}
    dealt = db.session.execute(select(Round.id, Round.dealt).where(Round.id.in_(rounds)))
    tables = {round_id: read_table(str(table)) for round_id, table in dealt}
    found = {}
    for pupil, misses in latest.items():
        cards = [tables[round_id].cards[card] for round_id, card in misses]
        cards.sort(key=lambda card: card.back.date.middle)
        found[pupil] = _Misses(cards, unlisted=len(open_misses[pupil]) - len(cards))
    return found
