"""A round's totals are stored with its last card, and its other results follow."""

import pytest
from sqlalchemy import select

from anno.models import Knowledge, OwedResults, Result, Total, db
from anno.rules.game import Move
from anno.services.game import play, points, results
from anno.services.game.rounds import on_table
from tests.support.lessons import lesson_with, press, put, seats_in


@pytest.fixture
def lesson(teacher):
    """With one card left to turn."""
    lesson = lesson_with(teacher, ("hard", "1066 1492 1789"), seats=3)
    press(lesson)
    for seat, guess in zip(seats_in(lesson), (1066, 1080), strict=False):
        put(lesson, seat, years={1066: guess, 1492: 100})
    press(lesson, "next", "next")
    return lesson


def turn_last(lesson):
    play.move(lesson, lesson.revision, Move("next"), may_owe=True)


def stored():
    queries = (
        select(Total.team_id, Total.points, Total.most),
        select(Result.team_id, Result.card, Result.points).where(~Result.void),
        select(Knowledge.team_id, Knowledge.value),
        select(OwedResults.round_id),
    )
    return [sorted(db.session.execute(query)) for query in queries]


def test_the_totals_come_at_once_and_the_rest_is_what_would_have_been_written_with_them(lesson):
    turn_last(lesson)
    totals, *rest = stored()
    assert rest == [[], [], [(lesson.round_id,)]]
    results.record_owed()
    late = stored()
    play.undo(lesson, lesson.revision)
    press(lesson)
    assert late == stored()
    assert (late[0], len(late[1])) == (totals, 9)


def test_an_undo_leaves_nothing_to_write(lesson):
    turn_last(lesson)
    play.undo(lesson, lesson.revision)
    results.record_owed()
    assert stored() == [[], [], [], []]


def test_a_correction_is_added_to_the_whole_total_and_outlasts_an_undo(lesson):
    first = seats_in(lesson)[0]
    turn_last(lesson)
    earned = points.in_lesson(lesson.id)[first].points
    results.correct(lesson, on_table(lesson), first, 10, "Bonus")
    assert points.in_lesson(lesson.id)[first].points == earned + 10 != 10
    play.undo(lesson, lesson.revision)
    turn_last(lesson)
    assert points.in_lesson(lesson.id)[first].points == earned + 10


def test_a_report_has_them_written_before_it_reads(lesson, owner):
    turn_last(lesson)
    assert owner.get(f"/lessons/{lesson.id}").status_code == 200
    assert stored()[1] == []
    assert owner.get(f"/lessons/{lesson.id}/review").status_code == 200
    assert len(stored()[1]) == 9
