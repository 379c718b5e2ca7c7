"""A question with several choices at once, which no shipped mode asks."""

from dataclasses import dataclass
from functools import cached_property

import pytest

from anno.models import Lesson, db
from anno.rules.answers import Answer, Question
from anno.rules.game import CLASS
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.modes.easy import Easy
from anno.services.content import library
from anno.services.game import drafts, play
from anno.services.teaching import courses, homework
from anno.services.transactions import Unconfirmed
from tests.support.lessons import game_in, lesson_with, place_of, press, seats_in
from tests.support.people import Visitor

ROW = "1066 1492 1789 1914"


@dataclass(frozen=True)
class TwoChoices(Easy):
    name = "choices"

    @cached_property
    def asked(self):
        return Question("choices", choices=((0, 1), (2, 3)))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(MODES, TwoChoices.name, TwoChoices)


def choose(lesson, seat, choices, edited=None):
    drafts.save(place_of(lesson, seat), Answer(choices=choices), False, drafts.Writer(), edited)


@pytest.mark.parametrize("edited", [None, [0]])
def test_only_the_choice_that_was_overruled_stops_following_the_votes(app, teacher, edited):
    lesson = lesson_with(teacher, ("choices", ROW, {"together": True}), seats=1)
    (seat,) = seats_in(lesson)
    Visitor(app).join(lesson, "Ana", seat)
    press(lesson)
    choose(lesson, seat, {0: 0, 2: 2})
    press(lesson)
    choose(lesson, CLASS, {0: 1, 2: 2}, edited)
    choose(lesson, seat, {0: 0, 2: 3})
    press(lesson)
    assert game_in(lesson).answers[CLASS].choices == {0: 1, 2: 3}


def test_a_card_of_another_choice_is_refused(teacher):
    lesson = lesson_with(teacher, ("choices", ROW), seats=1)
    press(lesson)
    with pytest.raises(Refusal, match="not one of the choices"):
        choose(lesson, seats_in(lesson)[0], {0: 2})


def test_homework_asks_before_a_choice_is_left_open(app, teacher):
    keys = [library.shipped()[0].series[0].key]
    work = homework.set_series(courses.create(teacher, "History"), teacher, keys, "choices", "", None, "first")
    page = Visitor(app).do(f"/h/{work.code}", name="Ana")
    lesson = db.session.get(Lesson, int(page.split("/")[-1]))
    (seat,) = seats_in(lesson)
    choose(lesson, seat, {0: 1})
    with pytest.raises(Unconfirmed, match="choices are still open"):
        play.step_alone(lesson, lesson.revision, "next", ask_first=True)
    choose(lesson, seat, {0: 1, 2: 3})
    play.step_alone(lesson, lesson.revision, "next", ask_first=True)
    assert game_in(lesson).over
