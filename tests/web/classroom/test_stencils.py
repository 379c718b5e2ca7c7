"""Screens that are put together from shared parts, beside screens that are each drawn whole."""

import pytest
from markupsafe import Markup

from anno.services.game import game_master
from anno.services.game.rounds import on_table
from anno.services.people import teams
from anno.services.screens.tickets import Audience
from anno.web.classroom import screens, stencils
from tests.support.lessons import lesson_with, press, put, reveal, seats_in

ROW = "1066 1492 1789"


def test_a_filled_stencil_is_what_its_template_would_draw(app):
    template = app.jinja_env.from_string("<h1 style='width: 100%'>{{ title }}</h1>{{ part('score') }}")
    title = "%(score)s <?score> 5%"
    score = Markup("<b>50%s</b>")
    stencil = stencils.stencil(Markup(template.render(title=title, part=stencils.hole)))
    assert stencil % {"score": score} == template.render(title=title, part=lambda _name: score)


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
