"""Who knows what: the one source of knowledge figures. What pupils answered alone is kept apart from their teams'."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, exists, func, select
from sqlalchemy.orm import aliased

from anno.models import Course, Knowledge, Lesson, Member, Pack, Pupil, Round, Team, db
from anno.models.rounds import DONE
from anno.rules.knowledge import Figure
from anno.services.content import library
from anno.services.game import results
from anno.services.game.ways import solo
from anno.services.people import roster
from anno.services.reports import attempts

Figures = dict[int, dict[Any, Figure]]  # By pupil, and then by unit, lesson or round.

_SUMS = (func.sum(Knowledge.value * Knowledge.cards), func.sum(Knowledge.cards))
_THEIR_ANSWER = (Member.round_id == Knowledge.round_id) & (Member.team_id == Knowledge.team_id)


class Unit(NamedTuple):
    """A pack that the course has played. One that has been deleted has no title."""

    key: str
    title: str = ""
    titles: Mapping[str, str] = {}


class Row(NamedTuple):
    pupil: Pupil
    label: str
    cells: list[Figure]  # One for each unit.
    overall: Figure


@dataclass(frozen=True)
class Grid:
    alone: bool
    units: list[Unit]
    rows: list[Row]

    @property
    def of_class(self) -> list[Figure]:
        """Overall, and then for each unit."""
        columns = zip(*([row.overall, *row.cells] for row in self.rows), strict=True)
        return list(map(total, columns))


def total(figures: Iterable[Figure]) -> Figure:
    some = list(figures)
    return Figure(sum(figure.weighted for figure in some), sum(figure.cards for figure in some))


def counted(course: Course) -> list[ColumnElement[bool]]:
    """The rounds that tell what a pupil knows. A second attempt at homework does not: its answers have been seen."""
    is_repeat = attempts.is_repeat(of_this_round=True)
    return [Lesson.course_id == course.id, ~Lesson.practice, Round.status == DONE, ~Lesson.alone | ~is_repeat]


def members(course_id: int, alone: bool) -> ColumnElement[bool]:
    """Those who answered alone, or else those who answered in a team."""
    always_alone = Round.own | Lesson.alone
    # Most rounds have no team of one, and asking that once a round spares asking it of each pupil.
    of_one = select(Team.id).where(Team.course_id == course_id, Team.pupil_id.is_not(None))
    answer = aliased(Member)
    # With "+ 0" the database walks a round's few members, and does not look every team of one up in its index.
    some_alone = exists().where(answer.round_id == Round.id, (answer.team_id + 0).in_(of_one)).correlate(Round)
    by_themselves = solo.answered_alone(course_id)
    if alone:
        return ~Member.void & (always_alone | some_alone) & (always_alone | by_themselves)
    return ~Member.void & ~always_alone & ((Member.team_id + 0).not_in(of_one) | ~by_themselves)


def of_pupils(course: Course, alone: bool, by: Any, *where: ColumnElement[bool]) -> Figures:
    """Summed for each value of the column `by`."""
    results.measure_earlier_rounds(course.id)
    query = _answers(Member.pupil_id, by).join(Member, _THEIR_ANSWER).where(members(course.id, alone), *where)
    figures: Figures = defaultdict(dict)
    for pupil, key, weighted, cards in db.session.connection().execute(query).all():
        figures[pupil][key] = Figure(weighted, cards)
    return figures


def of_teams(course: Course, *where: ColumnElement[bool]) -> dict[int | None, Figure]:
    """With None for the class, playing together."""
    results.measure_earlier_rounds(course.id)
    rows = db.session.execute(_answers(Knowledge.team_id).where(*where))
    return {team: Figure(weighted, cards) for team, weighted, cards in rows}


def _answers(*groups: Any) -> Select[*tuple[Any, ...]]:
    query = select(*groups, *_SUMS).select_from(Knowledge).join(Round).join(Lesson)
    return query.where(Round.status == DONE).group_by(*groups)


def grid(course: Course, alone: bool | None = None) -> Grid:
    """Unless told which, it is of the answers given alone, or of the teams' for as long as there are no such."""
    figures = of_pupils(course, alone is not False, Round.unit, *counted(course))
    if alone is None and not figures:
        return grid(course, alone=False)
    units = units_of(course, {key for of_pupil in figures.values() for key in of_pupil})
    pupils = roster.pupils_of(course.id)
    labels = roster.labels(pupils)
    rows = []
    for pupil in pupils:
        cells = [figures[pupil.id].get(unit.key, Figure()) for unit in units]
        rows.append(Row(pupil, labels[pupil.id], cells, total(cells)))
    return Grid(alone is not False, units, rows)


def units_of(course: Course, keys: set[str]) -> list[Unit]:
    """In the order in which the course came to them."""
    played = select(Round.unit).join(Lesson).where(Lesson.course_id == course.id, Round.unit.in_(keys))
    in_order = db.session.scalars(played.group_by(Round.unit).order_by(func.min(Lesson.day), func.min(Round.id)))
    stored = select(Pack).where(Pack.id.in_([int(key) for key in keys if key.isdecimal()]), Pack.hidden.is_(None))
    known = [Unit(str(pack.id), pack.title, pack.translations) for pack in db.session.scalars(stored)]
    known += [Unit(pack.key, pack.title, pack.titles) for pack in library.shipped() if pack.key in keys]
    by_key = {unit.key: unit for unit in known}
    return [by_key.get(str(key), Unit(str(key))) for key in in_order]
