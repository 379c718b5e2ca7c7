"""Homework counts once it is handed in, and a blank is handed in only after a question."""

import pytest

from anno.models import Lesson, db
from anno.services.content import library
from anno.services.game.rounds import rounds_of
from anno.services.reports import reviews
from anno.services.teaching import courses, homework
from tests.support.lessons import game_in
from tests.support.people import Visitor, words


@pytest.fixture
def attempt(app, teacher):
    keys = [series.key for series in library.shipped()[0].series[:2]]
    work = homework.set_series(courses.create(teacher, "History"), teacher, keys, "hard", "", None, "first")
    ana = Visitor(app)
    ana.page = ana.do(f"/h/{work.code}", name="Ana")
    return work, ana, db.session.get(Lesson, int(ana.page.split("/")[-1]))


def test_a_round_counts_before_its_cards_are_turned_and_they_still_turn_one_by_one(attempt):
    work, ana, lesson = attempt
    cards = game_in(lesson).table.dealt
    ana.answer(years={index: card.back.date.first for index, card in enumerate(cards)})
    for turned in range(1, len(cards) + 1):
        ana.do(f"{ana.page}/move", revision=lesson.revision, kind="next")
        screen = ana.screen()
        assert screen.count(" turned") == turned
        assert (f"{5 * len(cards)} points" in words(screen)) == (turned == len(cards))
        (progress,) = homework.progress(work)
        (replay,) = reviews.of(lesson).replays
        (marks,) = replay.game.marks.values()
        assert progress.earned[0] == sum(mark.points for mark in marks) == 5 * len(cards)
    ana.do(f"{ana.page}/move", revision=lesson.revision, kind="next")
    assert [round.status for round in rounds_of(lesson)] == ["done", "playing"]


def test_blanks_are_handed_in_only_after_a_question(attempt):
    _, ana, lesson = attempt

    def question():
        reply = ana.post(f"{ana.page}/move", revision=lesson.revision, kind="next")
        assert reply.headers["X-Confirm"] == "yes"
        return reply.text

    assert "blank answer" in question()
    ana.answer(years={0: 1900})
    assert "no year yet" in question()
    ana.do(f"{ana.page}/move", revision=lesson.revision, kind="next", confirmed="y")
    assert game_in(lesson).over
