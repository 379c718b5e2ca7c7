"""Who has how many points. The podium, the score table, the register, the standings and the exports all ask here.

A team's points are the sum of its totals. A pupil's are the totals of the team that they were in, round by round.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Executable, Select, Text, bindparam, case, cast, exists, func, select

from anno.models import Lesson, Member, Prepared, Round, Total, db
from anno.rules.game import CLASS
from anno.services.ranking import places


class Earned(NamedTuple):
    points: int
    of_most: int | None  # Those of them won in rounds that have full marks.
    most: int | None  # Those full marks.


Ledger = dict[int, dict[int, Earned]]  # By team or pupil, and then by lesson or round.

_SUMS = (
    func.sum(Total.points),
    func.sum(case((Total.most.is_not(None), Total.points))),
    func.sum(Total.most),
)
_TOTALS = select().select_from(Total).join(Round).join(Lesson)
_IN_THE_TEAM = (Member.round_id == Total.round_id) & (Member.team_id == Total.team_id) & ~Member.void


def _summed(who: Any, when: Any, *where: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return _TOTALS.add_columns(who, when, *_SUMS).where(*where).group_by(who, when)


_IN_LESSON = Prepared(_summed(Total.team_id, Round.lesson_id, Round.lesson_id == bindparam("lesson")))
_IN_ROUND = Prepared(_summed(Total.team_id, Round.id, Round.id == bindparam("round")))
_POINTS = (
    select(Total.team_id, func.sum(Total.points))
    .join(Round)
    .where(Round.lesson_id == bindparam("lesson"))
    .group_by(Total.team_id)
)
_POINTS_IN_LESSON = Prepared(_POINTS)
_POINTS_OF_TEAMS = Prepared(_POINTS.where(Total.team_id.in_(bindparam("teams"))))
_BEST = (
    select(Round.id, Round.position, func.max(Total.points).label("points"))
    .join(Total)
    .where(Round.lesson_id == bindparam("lesson"), Total.team_id.is_not(None))
    .group_by(Round.id)
    .subquery()
)
_WINNERS = Prepared(
    select(_BEST.c.position, Total.team_id, Total.points)
    .join(_BEST, (Total.round_id == _BEST.c.id) & (Total.points == _BEST.c.points))
    .where(Total.team_id.is_not(None))
    .order_by(_BEST.c.position)
)


def in_lesson(lesson_id: int) -> dict[int, Earned]:
    """By seat, the class's among them."""
    return _by_seat(_IN_LESSON, lesson=lesson_id)


def only_points(lesson_id: int) -> dict[int, int]:
    """Of `in_lesson`, in half the time. Every phone shows its own at every press."""
    return {seat or CLASS: won for seat, won in _POINTS_IN_LESSON.many(tuple[int | None, int], lesson=lesson_id)}


def only_points_of(lesson_id: int, teams: Iterable[int]) -> dict[int, int]:
    """For a few of a hall's teams."""
    return dict(_POINTS_OF_TEAMS.many(tuple[int, int], lesson=lesson_id, teams=list(teams)))


def in_round(round_id: int) -> dict[int, Earned]:
    return _by_seat(_IN_ROUND, round=round_id)


def _by_seat(summed: Prepared, **values: int) -> dict[int, Earned]:
    rows = summed.many(tuple[int | None, int, int, int | None, int | None], **values)
    return {seat or CLASS: Earned(points, of_most, most) for seat, _when, points, of_most, most in rows}


def winners(lesson_id: int) -> list[set[int]]:
    """For each round that teams scored in, in order: those with its best score, if that was above 0."""
    found: dict[int, set[int]] = {}
    for position, team, won in _WINNERS.many(tuple[int, int, int], lesson=lesson_id):
        found.setdefault(position, set()).update([team] if won > 0 else [])
    return list(found.values())


def ranking(earned: Mapping[int, Earned], seated: Iterable[int]) -> dict[int, int]:
    return ranking_of({seat: one.points for seat, one in earned.items()}, seated)


def ranking_of(totals: Mapping[int, int], seated: Iterable[int]) -> dict[int, int]:
    """A lesson's places, once a team has scored. A team that has scored and left keeps its place."""
    scored = totals.keys() - {CLASS}
    seats = sorted(scored.union(seated)) if scored else []
    return places({seat: totals.get(seat, 0) for seat in seats})


def of_teams(*where: ColumnElement[bool]) -> Ledger:
    """By seat and lesson."""
    return _ledger(_summed(Total.team_id, Round.lesson_id, *where))


def of_teams_by_round(lesson_id: int) -> Ledger:
    return _ledger(_summed(Total.team_id, Round.id, Round.lesson_id == lesson_id))


def of_pupils(*where: ColumnElement[bool]) -> Ledger:
    """By pupil and lesson."""
    return _ledger(_summed(Member.pupil_id, Round.lesson_id, *where).join(Member, _IN_THE_TEAM))


def of_attempts(*where: ColumnElement[bool]) -> list[tuple[int, int, Earned]]:
    """Each attempt at homework with its pupil and its assignment, the oldest first."""
    query = _summed(Lesson.pupil_id, Lesson.assignment_id, *where).group_by(Lesson.id).order_by(Lesson.id)
    return [(pupil, assignment, Earned(*sums)) for pupil, assignment, *sums in db.session.connection().execute(query)]


def shared_out(by_team: Ledger, *where: ColumnElement[bool]) -> Ledger:
    """What of_pupils gives, several times faster over a whole course, from what of_teams gave for the same rounds.

    Where nobody changed teams during a lesson, its pupils have their teams' sums as they are.
    """
    seatings = _seatings(*where)
    regrouped = [lesson for lesson, found in seatings.items() if len(found) > 1]
    earned = of_pupils(*where, Round.lesson_id.in_(regrouped))
    for lesson in seatings.keys() - regrouped:
        numbers = map(int, seatings[lesson].pop().split())
        for pupil, team in zip(numbers, numbers, strict=True):
            if team in by_team and lesson in by_team[team]:
                earned[pupil][lesson] = by_team[team][lesson]
    return earned


def _seatings(*where: ColumnElement[bool]) -> dict[int, set[str]]:
    """Each lesson's different seatings, as "pupil team pupil team …": one row a round, and not one a pupil."""
    pair = cast(Member.pupil_id, Text) + " " + cast(Member.team_id, Text)
    seating = select(func.aggregate_strings(pair, " ")).where(Member.round_id == Round.id, ~Member.void)
    rounds = select(Round.lesson_id, seating.scalar_subquery()).join(Lesson)
    scored = rounds.where(*where, exists().where(Total.round_id == Round.id))
    seatings = defaultdict(set)
    for lesson, pairs in db.session.connection().execute(scored).all():
        seatings[lesson].add(pairs or "")
    return seatings


def _ledger(query: Executable) -> Ledger:
    ledger: Ledger = defaultdict(dict)
    for who, when, points, of_most, most in db.session.connection().execute(query).all():
        ledger[who or CLASS][when] = Earned(points, of_most, most)
    return ledger
