"""A hall's seating is kept as one text when its answers close, and its members follow."""

import pytest
from sqlalchemy import select

from anno.models import Member, OwedMembers, Pupil, db
from anno.rules.game import Move
from anno.services.game import members, play, results
from anno.services.game.rounds import on_table
from anno.services.people import joining, roster, teams
from anno.services.transactions import transaction
from tests.support.lessons import lesson_with, press, put, seats_in

NAMES = ("Ada", "Ben", "Cyd")


@pytest.fixture
def lesson(teacher, monkeypatch):
    """Each pupil has a team, and the answers are about to close."""
    monkeypatch.setattr(play, "HALL_STATE", 0)
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"), seats=len(NAMES))
    for name, seat in zip(NAMES, seats_in(lesson), strict=True):
        joining.join(lesson, name, name)
        joining.choose_team(lesson, name, seat)
    press(lesson)
    put(lesson, seats_in(lesson)[0], "1066 1492 1789")
    return lesson


def close(lesson):
    play.move(lesson, lesson.revision, Move("next"), may_owe=True)


def pupil(name):
    return db.session.scalar(select(Pupil).filter_by(name=name))


def written():
    return dict(db.session.execute(select(Pupil.name, Member.team_id).join(Member)).all())


def seating(lesson):
    return dict(zip(NAMES, seats_in(lesson), strict=True))


def test_the_members_are_those_who_sat_there_when_the_answers_closed(lesson):
    close(lesson)
    assert written() == {}
    teams.place(lesson, pupil("Ada"), seats_in(lesson)[1])
    results.record_owed()
    assert written() == seating(lesson)
    assert db.session.scalars(select(OwedMembers)).all() == []


def test_a_pupil_who_was_deleted_meanwhile_is_left_out(lesson):
    close(lesson)
    roster.remove(pupil("Ben"))
    results.record_owed()
    assert written().keys() == {"Ada", "Cyd"}


def test_a_pupil_who_leaves_at_once_keeps_the_round(lesson):
    expected = seating(lesson)
    close(lesson)
    joining.leave(lesson, "Ada")
    results.record_owed()
    assert written() == expected


def test_a_later_question_of_the_round_has_the_last_word(lesson):
    close(lesson)
    second = seats_in(lesson)[1]
    teams.place(lesson, pupil("Ada"), second)
    teams.place(lesson, pupil("Cyd"), None)
    with transaction():
        members.record(lesson, on_table(lesson), may_owe=True)
    results.record_owed()
    assert written() == seating(lesson) | {"Ada": second}


def test_taking_back_the_deal_leaves_nobody_to_write(lesson):
    close(lesson)
    for _press in range(2):
        play.undo(lesson, lesson.revision, confirmed=True)
    results.record_owed()
    assert written() == {}
