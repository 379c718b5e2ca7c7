"""Results and a hall's members are written after the screens have been served, by this server or the next."""

from sqlalchemy import select

from anno.commands.opening import opened
from anno.models import OwedMembers, OwedResults, db
from anno.rules.game import Move
from anno.services.accounts import teachers
from anno.services.game import play
from anno.services.people import joining
from tests.support.lessons import lesson_with, press, put, seats_in
from tests.support.server import Server


def test_what_a_crash_left_owed_is_written_before_the_next_server_answers(new_database, tmp_path):
    database = new_database()
    with opened(tmp_path / "data", ANNO_DATABASE_URL=database):
        lesson = lesson_with(teachers.placeholder(), ("easy", "1066 1492 1789"), seats=100)
        first = seats_in(lesson)[0]
        joining.join(lesson, "phone", "Ada")
        joining.choose_team(lesson, "phone", first)
        press(lesson)
        for seat in seats_in(lesson):
            put(lesson, seat, "1066 1789 1492")
        for kind in ("next", "all"):
            play.move(lesson, lesson.revision, Move(kind), may_owe=True)
        for owed in (OwedResults, OwedMembers):
            assert db.session.scalars(select(owed.round_id)).all() == [lesson.round_id]
    with Server(tmp_path / "data", ANNO_DATABASE_URL=database) as server:
        assert server.rows("SELECT count(*), sum(points) FROM results") == [(300, 200)]
        assert server.rows("SELECT team_id FROM members") == [(first,)]
