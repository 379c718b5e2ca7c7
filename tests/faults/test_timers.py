"""A timer is a stored deadline."""

import time

import pytest

from anno.models import db
from anno.services.game import timers
from anno.services.game.rounds import on_table
from anno.services.transactions import transaction
from tests.support.lessons import game_in, lesson_with, press
from tests.support.remote import Master, eventually
from tests.support.server import Server


def test_a_timer_closes_the_answers_with_no_browser_open(running):
    master = running.master
    (phone,) = master.open_room(1)
    revision = master.press()
    place, row = phone.draft(), phone.row()
    master.do(f"{master.page}/timer", seconds=1)
    state = "SELECT revision, paused FROM lessons WHERE id = :it"
    eventually(lambda: running.rows(state, it=master.lesson.id) == [(revision + 1, False)])
    assert "Answers have closed" in phone.answer(place, row=row).text


def test_a_timer_that_ran_out_while_the_server_was_down_pauses_the_round(new_database, tmp_path):
    with Server(tmp_path / "data", ANNO_DATABASE_URL=new_database()) as server:
        master = Master(server)
        (phone,) = master.open_room(1)
        revision = master.press()
        place, row = phone.draft(), phone.row()
        master.do(f"{master.page}/timer", seconds=3600)
        server.kill()
        assert server.rows("UPDATE lessons SET deadline = :now WHERE deadline > :now RETURNING id", now=time.time())
        server.start()
        eventually(lambda: "Paused" in phone.screen())
        master.do(f"{master.page}/pause")
        assert master.revision() == revision
        assert phone.answer(place, row=row).status_code == 200


def ran_out(teacher, seconds_ago):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"), seats=1)
    press(lesson)
    with transaction():
        lesson.deadline = time.time() - seconds_ago
    return lesson


def test_a_timer_that_ran_out_while_the_laptop_slept_pauses_the_round(teacher):
    lesson = ran_out(teacher, 60)
    timers.expire()
    assert (lesson.paused, lesson.deadline, game_in(lesson).phase) == (True, None, "answer")


def test_one_broken_lesson_stops_no_other_timer(teacher):
    broken, sound = ran_out(teacher, 0), ran_out(teacher, 0)
    with transaction():
        on_table(broken).state = "{"
        broken.deadline = sound.deadline = time.time()
    with pytest.raises(ValueError, match=r"(?i)truncated|malformed|json"):
        timers.expire()
    db.session.rollback()
    assert game_in(sound).phase == "reveal"
