"""The quick ways to store and to add up results, each beside the plain way."""

from sqlalchemy import select

from anno.models import Lesson, Result, db
from anno.services.game import points, results
from anno.services.game.rounds import game_of, rounds_of
from anno.services.people import register, roster, teams
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.support.lessons import lesson_with, press, put, reveal, seats_in

RIGHT = "1066 1492 1789"
BACKWARDS = "1789 1492 1066"


def insert_plainly(rows):
    db.session.add_all(Result(**row) for row in rows)


def standing_results(round):
    columns = [column for column in Result.__table__.columns if column.name != "id"]
    return db.session.execute(
        select(*columns).where(Result.round_id == round.id, ~Result.void).order_by(Result.id)
    ).all()


def test_the_prepared_insert_stores_what_the_orm_would(teacher, monkeypatch):
    lesson = lesson_with(teacher, ("hard", RIGHT), seats=2)
    press(lesson)
    put(lesson, seats_in(lesson)[0], years={1066: 1066, 1492: 1500, 1789: -44})
    reveal(lesson)
    (round,) = rounds_of(lesson)
    quick = standing_results(round)
    monkeypatch.setattr(results._ADD_RESULTS, "run_for_each", insert_plainly)
    with transaction():
        results.record(round, game_of(round))
    assert len(quick) == 6
    assert standing_results(round) == quick


def test_sharing_out_the_teams_sums_gives_what_the_join_over_pupils_would(teacher):
    course = courses.create(teacher, "History")
    roster.enrol(course, [(name, "") for name in ("Ana", "Bo", "Cy", "Never here")])
    ana, bo, cy, _ = roster.pupils_of(course.id)
    for change in ("none", "moved", "unticked once", "unticked throughout"):
        lesson = lesson_with(teacher, ("easy", RIGHT), ("easy", RIGHT), seats=2, course=course)
        good, bad = seats_in(lesson)
        for pupil, seat in ((ana, good), (bo, good), (cy, bad)):
            teams.place(lesson, pupil, seat)
        for _ in range(2):
            press(lesson)
            put(lesson, good, RIGHT)
            put(lesson, bad, BACKWARDS)
            reveal(lesson)
            press(lesson)
            if change == "moved":
                teams.place(lesson, bo, bad)
        if change == "unticked once":
            register.set_place(lesson, bo, False, None, rounds_of(lesson)[0])
        if change == "unticked throughout":
            register.set_place(lesson, bo, False, None, whole=True)
    ours = Lesson.course_id == course.id
    plain = points.of_pupils(ours)
    assert [one.points for _, one in sorted(plain[bo.id].items())] == [6, 3, 3]
    assert points.shared_out(points.of_teams(ours), ours) == plain
