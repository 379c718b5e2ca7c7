"""Going to the exit ticket before the plan is played out."""

import re

import pytest

from anno.models import db
from anno.models.rounds import PLANNED
from anno.services.game import lessons, plans, play
from anno.services.game.rounds import rounds_of
from tests.support.lessons import lesson_with, press, reveal
from tests.support.people import Visitor, words

ROUND = ("easy", "1066 1492 1789")


@pytest.fixture
def lesson(teacher):
    """Between the first and the second of three rounds."""
    lesson = lesson_with(teacher, ROUND, ROUND, ROUND, seats=2)
    play_a_round(lesson)
    return lesson


def play_a_round(lesson):
    press(lesson)
    reveal(lesson)
    press(lesson)


def planned(lesson):
    db.session.rollback()
    return ["ticket" if round.is_exit_ticket else round.id for round in rounds_of(lesson, PLANNED)]


def go_to_the_ticket(owner, lesson):
    owner.do(f"/lessons/{lesson.id}/exit-ticket", is_next="y")


def main_button(owner, lesson):
    return words(re.search(r'id="next"[^>]*>(.*?)</button>', owner.screen(f"/lessons/{lesson.id}"), re.S)[1])


@pytest.mark.parametrize("is_in_the_plan", [True, False])
def test_it_comes_first_and_one_undo_takes_back_two_taps(owner, lesson, is_in_the_plan):
    others = planned(lesson)
    if is_in_the_plan:
        plans.add_exit_ticket(lesson)
    before = planned(lesson)
    assert "Go to the exit ticket now" in owner.get(f"/lessons/{lesson.id}").text
    for _tap in range(2):
        go_to_the_ticket(owner, lesson)
    assert planned(lesson) == ["ticket", *others]
    play.undo(lesson, lesson.revision)
    assert (planned(lesson), lesson.stage) == (before, "scores")


def test_undo_passes_over_a_ticket_that_has_been_removed(owner, lesson):
    before = planned(lesson)
    go_to_the_ticket(owner, lesson)
    plans.remove(lesson, plans.exit_ticket(lesson))
    play.undo(lesson, lesson.revision)
    assert (planned(lesson), lesson.stage) == (before, "scores")


def test_it_leads_to_the_podium_and_the_plan_can_still_go_on(owner, lesson):
    others = planned(lesson)
    go_to_the_ticket(owner, lesson)
    assert main_button(owner, lesson) == "Next round"
    play_a_round(lesson)
    assert (main_button(owner, lesson), planned(lesson)) == ("To the podium", others)
    assert "Next round" in owner.screen(f"/lessons/{lesson.id}")
    play_a_round(lesson)
    assert main_button(owner, lesson) == "Next round"


def test_a_round_that_is_added_after_the_last_ticket_is_simply_next(teacher, owner):
    lesson = lesson_with(teacher, ROUND, seats=2)
    play_a_round(lesson)
    go_to_the_ticket(owner, lesson)
    play_a_round(lesson)
    plans.add(lesson, "easy", "One more", rounds_of(lesson)[0].source)
    assert main_button(owner, lesson) == "Next round"


def test_a_second_ticket_is_dealt_by_the_main_button(owner, lesson):
    go_to_the_ticket(owner, lesson)
    play_a_round(lesson)
    go_to_the_ticket(owner, lesson)
    assert main_button(owner, lesson) == "Next round"


@pytest.mark.parametrize("tickets", [1, 2])
def test_a_copy_of_the_lesson_has_one_ticket_at_its_end(owner, lesson, tickets):
    for _ in range(tickets):
        go_to_the_ticket(owner, lesson)
        play_a_round(lesson)
    *others, last = rounds_of(lessons.copy(lesson, lesson.course))
    assert [round.is_exit_ticket for round in others] == [False] * 3
    assert not last.source.is_early


def test_on_the_plan_it_can_be_moved_back_to_the_end(owner, lesson):
    others = planned(lesson)
    go_to_the_ticket(owner, lesson)
    plans.shift(lesson, plans.exit_ticket(lesson), 1)
    assert planned(lesson) == [*others, "ticket"]


def test_its_title_is_in_each_readers_language(app, owner, lesson):
    pupil = Visitor(app, language="de").join(lesson, "Ana")
    french = Visitor(app, language="fr").sign_in("Owner")
    go_to_the_ticket(owner, lesson)
    assert "Billet de sortie" in words(french.get(f"/lessons/{lesson.id}/plan").text)
    press(lesson)
    assert "Billet de sortie" in french.screen(f"/lessons/{lesson.id}")
    assert "Exit-Ticket" in pupil.screen()
