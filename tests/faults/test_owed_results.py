"""A hall's results are written after its screens have been served, by this server or the next."""

import time

from sqlalchemy import select

from anno.commands.opening import opened
from anno.models import OwedResults, db
from anno.rules.game import Move
from anno.services.accounts import teachers
from anno.services.game import play
from tests.support.lessons import lesson_with, press, put, seats_in
from tests.support.server import Server


def test_results_that_a_crash_left_owed_are_written_at_the_next_start(new_database, tmp_path):
    database = new_database()
    with opened(tmp_path / "data", ANNO_DATABASE_URL=database):
        lesson = lesson_with(teachers.placeholder(), ("easy", "1066 1492 1789"), seats=100)
        press(lesson)
        for seat in seats_in(lesson):
            put(lesson, seat, "1066 1789 1492")
        press(lesson)
        play.move(lesson, lesson.revision, Move("all"), may_owe=True)
        assert db.session.scalars(select(OwedResults.round_id)).all() == [lesson.round_id]
    with Server(tmp_path / "data", ANNO_DATABASE_URL=database) as server:
        deadline = time.monotonic() + 30
        while server.rows("SELECT * FROM owed_results") and time.monotonic() < deadline:
            time.sleep(0.1)
        assert server.rows("SELECT count(*), sum(points) FROM results") == [(300, 200)]
