"""A course's standings and answers as the rows of a spreadsheet, in the teacher's language."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any

from flask_babel import get_locale, gettext
from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, select

from anno.formats.writing.spreadsheets import Cell
from anno.models import Course, Lesson, Member, Pupil, Result, Round, Team, db
from anno.models.rounds import DONE
from anno.rules import parse_date
from anno.rules.dating.spelling import spell_date
from anno.rules.modes import MODES
from anno.services.people import roster
from anno.services.reports import standings
from anno.services.reports.standings import Measure

_Row = Row[*tuple[Any, ...]]

_RESULTS_AT_ONCE = 2000
_ROUNDS = (
    select(
        Round.id,
        Lesson.day,
        Lesson.title.label("lesson"),
        (Lesson.alone | Round.own).label("alone"),
        Round.title,
        Round.mode,
        (Round.scored | Round.own).label("scored"),
        select(func.count()).where(Result.round_id == Round.id, ~Result.void).scalar_subquery().label("size"),
    )
    .select_from(Round)
    .join(Lesson)
    .order_by(Lesson.day, Lesson.id, Round.position)
)
_RESULTS = (
    select(
        Result.round_id,
        Result.team_id,
        Team.name,
        Result.title,
        Result.date,
        Result.place,
        Result.guess,
        Result.missed,
        Result.points,
        Result.most,
        Result.reason,
    )
    .outerjoin(Team, Team.id == Result.team_id)
    .where(Result.round_id.in_(bindparam("rounds")), ~Result.void)
    .order_by(Result.team_id, Result.id)
)
_MEMBERS = (
    select(Member.round_id, Member.team_id, Pupil.name)
    .join(Pupil)
    .where(Member.round_id.in_(bindparam("rounds")), ~Member.void)
    .order_by(Pupil.name_key)
)


def measure_name(measure: Measure) -> str:
    names = {
        "total": gettext("Total"),
        "average": gettext("Average"),
        "best": gettext("Best %(count)s", count=measure.best),
    }
    return str(names[measure.how]) + (" (%)" if measure.percent else "")


def standings_rows(course: Course, measure: Measure) -> Iterator[list[Cell]]:
    """One row a pupil, with a blank for an absence. Work done alone has its own columns, after the team results."""
    table = standings.of(course, measure)
    alone = {line.who.id: line.cells for line in table.alone}
    labels = roster.labels([line.who for line in table.pupils])
    with_ids = any(line.who.school_id for line in table.pupils)
    yield [
        gettext("Place"),
        gettext("Name"),
        *([gettext("School ID")] if with_ids else []),
        *(f"{lesson.title} ({lesson.day})" for lesson in table.lessons),
        measure_name(measure),
        *(gettext("Alone: %(title)s", title=one.title) for one in table.assignments if alone),
    ]
    for line in table.pupils:
        school_id = [line.who.school_id] if with_ids else []
        name = line.who.name if line.who.school_id else labels[line.who.id]
        yield [line.place, name, *school_id, *line.cells, line.overall, *alone.get(line.who.id, ())]


def answer_rows(course: Course, measure: Measure | None = None, language: str = "") -> Iterator[list[Cell]]:
    """One row for each team and card, and one for each correction, within the measure's dates and mode.

    They are read a few rounds at a time as they are asked for, which needs neither the request nor its session.
    """
    rounds = db.session.execute(_ROUNDS.where(*_exported(course, measure))).all()
    language = language or get_locale().language
    modes = {name: gettext(mode.title.template) for name, mode in MODES.items()}
    the_class = gettext("The class")
    engine = db.engine

    @cache
    def spelled(date: str | None) -> str | None:
        return date and spell_date(parse_date(date), language)

    def rows_of(some: list[_Row]) -> Iterator[list[Cell]]:
        with engine.connect() as connection:
            ids = [round.id for round in some]
            results = _results(connection, ids)
            members = _members(connection, ids)
        for round_id, day, lesson, alone, round_title, mode, is_scored, _ in some:
            about = [str(day), lesson, int(alone), round_title, modes[mode]]
            for _, team_id, team, title, date, place, guess, missed, points, most, reason in results[round_id]:
                who = (team or the_class, members.get((round_id, team_id), ""))
                answer = (place, guess, None if missed is None else int(missed))
                score = (points, most) if is_scored else (None, None)
                yield [*about, *who, title, spelled(date), *answer, *score, reason]

    return chain([_answer_headings()], chain.from_iterable(map(rows_of, _in_batches(rounds))))


def _in_batches(rounds: Iterable[_Row]) -> Iterator[list[_Row]]:
    batch = []
    size = 0
    for round in filter(lambda round: round.size, rounds):
        batch.append(round)
        size += round.size
        if size >= _RESULTS_AT_ONCE:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def count_answers(course: Course, measure: Measure) -> int:
    rounds = select(Round.id).join(Lesson).where(*_exported(course, measure))
    return db.session.scalar(select(func.count()).where(Result.round_id.in_(rounds), ~Result.void)) or 0


def _exported(course: Course, measure: Measure | None) -> list[ColumnElement[bool]]:
    return [*standings.filtered(course, measure or Measure()), Round.status == DONE]


def _answer_headings() -> list[Cell]:
    return [
        gettext("Day"),
        gettext("Lesson"),
        gettext("Played alone"),
        gettext("Round"),
        gettext("Mode"),
        gettext("Team"),
        gettext("Pupils"),
        gettext("Card"),
        gettext("Date"),
        gettext("Place in the row"),
        gettext("Guess"),
        gettext("Missed"),
        gettext("Points"),
        gettext("Most possible"),
        gettext("Correction"),
    ]


def _results(connection: Connection, round_ids: list[int]) -> dict[int, list[_Row]]:
    results: dict[int, list[_Row]] = defaultdict(list)
    for row in connection.execute(_RESULTS, {"rounds": round_ids}).all():
        results[row[0]].append(row)
    return results


def _members(connection: Connection, round_ids: list[int]) -> dict[tuple[int, int | None], str]:
    """The pupils' names, by round and team."""
    members: dict[tuple[int, int | None], list[str]] = defaultdict(list)
    for round_id, team_id, name in connection.execute(_MEMBERS, {"rounds": round_ids}).all():
        members[round_id, team_id].append(name)
    return {whose: ", ".join(names) for whose, names in members.items()}
