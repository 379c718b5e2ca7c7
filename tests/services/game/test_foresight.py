"""A hall's next card is marked before the teacher turns it."""

import pytest
from sqlalchemy import select

from anno.models import Round, db
from anno.rules.game import Move
from anno.services.game import foresight, play
from tests.support.lessons import game_in, lesson_with, press, put, seats_in


@pytest.mark.parametrize("mode", ["easy", "normal", "hard"])
def test_the_next_press_finds_its_marks_and_until_then_nothing_has_changed(teacher, monkeypatch, mode):
    monkeypatch.setattr(play, "HALL_STATE", 0)
    lesson = lesson_with(teacher, (mode, "1066 1492 1789"), seats=2)
    press(lesson)
    answer = {"years": {1066: 1000}} if mode == "hard" else {"row": "1492 1066 1789"}
    put(lesson, seats_in(lesson)[0], **answer)
    play.move(lesson, lesson.revision, Move("next"), may_owe=True)
    closed = db.session.scalar(select(Round.state))
    foresight.mark_ahead()
    assert db.session.scalar(select(Round.state)) == closed
    assert len(game_in(lesson).turned) == 1
    play.move(lesson, lesson.revision, Move("next"), may_owe=True)
    assert "marks" in vars(game_in(lesson))
