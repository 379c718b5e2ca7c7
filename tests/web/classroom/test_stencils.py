"""Screens that are put together from shared parts, beside screens that are each drawn whole."""

import gc
import weakref
from dataclasses import replace

import pytest
from markupsafe import Markup

from anno.rules.marks import Mark
from anno.rules.showing.views import View
from anno.services.game import game_master
from anno.services.game.rounds import on_table
from anno.services.people import teams
from anno.services.screens import snapshots
from anno.services.screens.tickets import Audience
from anno.web.classroom import screens, stencils, team_screens
from anno.web.shared.languages import speaking
from anno.web.shared.templating import fold, macros
from tests.support.cards import table
from tests.support.lessons import game_in, lesson_with, press, put, reveal, seats_in

ROW = "1066 1492 1789"


def test_a_filled_stencil_is_what_its_template_would_draw(app):
    template = app.jinja_env.from_string("<h1 style='width: 100%'>{{ title }}</h1>{{ part('score') }}")
    title = "%(score)s <?score> 5%"
    score = Markup("<b>50%s</b>")
    stencil = stencils.stencil(Markup(template.render(title=title, part=stencils.hole)))
    assert stencil % {"score": score} == template.render(title=title, part=lambda _name: score)
    filled = stencils.fill(Markup(template.render(title=title, part=stencils.hole)), {"score": [score, "none"]})
    assert list(map("".join, filled)) == [stencil % {"score": score}, stencil % {"score": "none"}]


def test_a_folded_row_is_a_row_with_nothing_marked(app):
    laid = table(ROW, "1000 1100 1200 1300 1400 1500 1600 1700 1800 1900")
    view = View("reveal", laid.show(laid.by_date(range(13)), turned=[0, 1, 2]), laid.backs[1])
    play = macros("modes/parts/play.html")
    with speaking("fr"):
        quick = play.own_row(play.own_rows.folded, view)
        assert "cartes" in quick
        assert quick.split() == play.row(fold(view.row, view.focus), view.focus).split()
        assert play.own_row(play.own_rows.folded, replace(view, at_once=True)).split() == play.row(view.row).split()


def test_a_marked_row_is_a_row_with_the_viewers_marks(app):
    laid = table(ROW)
    mine = (Mark(0, 1, 1, "right"), Mark(2, 0, 1, "wrong"))
    view = View("over", laid.show([2, 0, 1], turned=[0, 1, 2]), laid.backs[1], mine=mine)
    play = macros("modes/parts/play.html")
    with speaking("en"):
        assert play.marked_row(view).split() == play.row(view.row, view.focus, wrong=[2], right=[0]).split()


def assert_drawn_together_as_apart(lesson):
    audiences = [Audience("team", seat, code) for seat in seats_in(lesson) for code in ("en", "fr")]
    together = screens.draw(lesson.id, audiences, []).views
    assert together == {one: screens.draw(lesson.id, [one], []).views[one] for one in audiences}
    assert len(set(together.values())) == len(audiences)


@pytest.mark.parametrize("mode", ["easy", "normal"])
def test_no_team_is_given_a_part_that_was_drawn_for_another(teacher, mode):
    lesson = lesson_with(teacher, (mode, ROW), seats=5)
    first, same, other, _silent, away = seats_in(lesson)
    teams.rename(lesson, first, "100% <?task>")
    assert_drawn_together_as_apart(lesson)
    press(lesson)
    teams.set_away(lesson, away, True)
    game_master.hint(lesson, on_table(lesson), "Think of 1066", other)
    for seat, row in ((first, ROW), (same, ROW), (other, "1789 1492 1066")):
        put(lesson, seat, row)
    assert_drawn_together_as_apart(lesson)
    reveal(lesson)
    assert_drawn_together_as_apart(lesson)
    press(lesson, "finish")
    assert_drawn_together_as_apart(lesson)


@pytest.mark.parametrize("last", ["next", "all"])
@pytest.mark.parametrize("mode", ["easy", "normal", "hard"])
def test_a_verdict_and_the_cards_below_it_are_what_the_mode_would_draw_whole(teacher, monkeypatch, mode, last):
    lesson = lesson_with(teacher, (mode, ROW), seats=4)
    press(lesson)
    rows = {ROW: 1066, "1066 1789 1492": 1070, "1789 1492 1066": 1066}
    for seat, (row, guess) in zip(seats_in(lesson), rows.items(), strict=False):
        put(lesson, seat, row) if mode != "hard" else put(lesson, seat, years={1066: guess, 1789: 1700 + seat % 50})
    latecomer = teams.add(lesson)
    teams.set_away(lesson, latecomer.id, True)
    audiences = [Audience("team", seat, "en") for seat in seats_in(lesson)]

    def drawn():
        return [view.replace(" ", "") for view in screens.draw(lesson.id, audiences, []).views.values()]

    while not game_in(lesson).over:
        press(lesson, "next" if game_in(lesson).slot else last)
        apart = drawn()
        with monkeypatch.context() as patch:
            patch.setattr(team_screens._Round, "_can_be_drawn_apart", lambda _round: False)
            assert drawn() == apart


@pytest.mark.parametrize("role", ["projector", "console", "team", "choosing"])
def test_a_drawing_lets_go_of_its_scene_without_a_collection(teacher, role):
    """A macro in a screen's own template would keep a hall's megabyte at every drawing: import it from another."""
    lesson = lesson_with(teacher, ("normal", ROW), seats=2)

    def is_kept():
        scene = snapshots.load(lesson.id)
        seat = seats_in(lesson)[0] if role == "team" else None
        with speaking("en"):
            assert "data-revision" in screens.Painter(scene, [seat] if seat else []).draw(role, seat)
        kept = weakref.ref(scene)
        del scene
        return kept() is not None

    gc.disable()
    try:
        while lesson.stage != "scores":
            assert not is_kept()
            press(lesson)
        assert not is_kept()
    finally:
        gc.enable()


@pytest.mark.parametrize("mode", ["easy", "normal", "hard"])
def test_nothing_that_was_drawn_keeps_the_cards_of_an_earlier_round(teacher, mode):
    lesson = lesson_with(teacher, (mode, ROW), ("easy", ROW), ("easy", ROW), ("easy", ROW), seats=2)
    audiences = [Audience("team", seats_in(lesson)[0], "en"), Audience("projector", None, "en")]
    audiences.append(Audience("console", None, "en"))
    press(lesson)
    cards = [weakref.ref(seen) for seen in (*game_in(lesson).table.fronts, *game_in(lesson).table.backs)]
    while lesson.stage != "podium":
        screens.draw(lesson.id, audiences, [])
        press(lesson)
    gc.collect()
    assert [card() for card in cards if card()] == []


def test_a_few_teams_of_a_hall_are_drawn_as_they_are_with_all_the_others(teacher):
    lesson = lesson_with(teacher, ("easy", ROW), ("easy", ROW), seats=60)
    audiences = [Audience("team", seat, "en") for seat in seats_in(lesson)]
    press(lesson)
    put(lesson, audiences[1].seat, ROW)
    reveal(lesson)
    press(lesson, "next", "next")
    few = screens.draw(lesson.id, audiences[:2], []).views
    assert few.items() <= screens.draw(lesson.id, audiences, []).views.items()
    assert "3 points" in few[audiences[1]]
