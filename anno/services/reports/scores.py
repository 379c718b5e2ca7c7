"""One lesson's scores, round by round, with the course's running totals."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Row, select, tuple_

from anno.models import Lesson, Result, Round, Team, db
from anno.models.rounds import DONE
from anno.rules.game import CLASS
from anno.services.game import points
from anno.services.game.points import Earned
from anno.services.game.rounds import rounds_of
from anno.services.people.register import teams_of
from anno.services.people.teams import seats_of


@dataclass(frozen=True)
class Line:
    team: Team
    place: int
    points: dict[int, int]  # By round.
    total: int
    in_course: int  # Up to and including this lesson.
    removed: bool = False  # It keeps its points and its place.


@dataclass(frozen=True)
class LessonTable:
    rounds: Sequence[Round]
    lines: list[Line]
    together: dict[int, Earned]  # The class's own, by round.
    corrections: Sequence[Row[Result, Round, Lesson, Team]]

    @property
    def class_total(self) -> Earned:
        rounds = self.together.values()
        return Earned(
            points=sum(one.points for one in rounds),
            of_most=sum(one.of_most or 0 for one in rounds),
            most=sum(one.most or 0 for one in rounds),
        )


def corrections(*where: ColumnElement[bool]) -> Sequence[Row[Result, Round, Lesson, Team]]:
    query = select(Result, Round, Lesson, Team).select_from(Result).join(Round).join(Lesson)
    is_in_force = Result.void.is_not(True)  # With `void = 0`, SQLite takes the insights' index and reads every result.
    query = query.outerjoin(Team, Team.id == Result.team_id).where(Result.reason.is_not(None), is_in_force)
    return db.session.execute(query.where(Round.status == DONE, *where).order_by(Result.id)).all()


def lesson_table(lesson: Lesson) -> LessonTable:
    earned = points.in_lesson(lesson.id)
    by_round = points.of_teams_by_round(lesson.id)
    so_far = tuple_(Lesson.day, Lesson.id) <= (lesson.day, lesson.id)
    in_course = points.of_teams(Lesson.course_id == lesson.course_id, ~Lesson.practice, ~Lesson.alone, so_far)
    teams = {team.id: team for team in teams_of(lesson)}
    seated = {seat.team_id for seat in seats_of(lesson)}
    lines = [
        Line(
            team=teams[seat],
            place=place,
            points={round_id: one.points for round_id, one in by_round[seat].items()},
            total=earned[seat].points if seat in earned else 0,
            in_course=sum(one.points for one in in_course[seat].values()),
            removed=seat not in seated,
        )
        for seat, place in points.ranking(earned, teams).items()
    ]
    return LessonTable(rounds_of(lesson, DONE), lines, by_round[CLASS], corrections(Lesson.id == lesson.id))
