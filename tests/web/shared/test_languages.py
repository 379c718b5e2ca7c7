import re

import pytest
from jinja2 import Environment

from anno.services.content import library
from anno.services.game import plans
from anno.services.people import roster
from anno.services.teaching import courses
from anno.web.shared.languages import LANGUAGES, catalogue, speaking
from anno.web.shared.templating import macros
from tests.support import messages
from tests.support.lessons import lesson_with, press, put, reveal, seats_in
from tests.support.people import Visitor, words


def placeholders(text):
    return sorted(set(re.findall(r"%\(\w+\)s|%%|%|\{\w+\}", text)))


def forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.mark.parametrize("language", messages.TRANSLATED)
def test_every_sentence_is_translated_and_keeps_its_placeholders(language):
    wanted = {message.id for message in messages.in_source() if message.id}
    translated = {
        one.id: one.string for one in messages.stored(language) if one.id and all(forms(one.string)) and not one.fuzzy
    }
    assert len(wanted) > 500
    assert wanted ^ set(translated) == set(), "Run `python -m tests.support.messages`, then fill in the gaps."
    for source, target in translated.items():
        assert [placeholders(text) for text in forms(target)] == [placeholders(text) for text in forms(source)], source


def test_zero_is_singular_in_french_only():
    pupils = ("%(num)s pupil", "%(num)s pupils")
    assert [catalogue("fr").ngettext(*pupils, count) % {"num": count} for count in (0, 2)] == ["0 élève", "2 élèves"]
    assert catalogue("de").ngettext("%(num)s card", "%(num)s cards", 0) == "%(num)s Karten"


def test_phones_of_one_team_each_follow_their_browser_and_can_switch(app, teacher):
    lesson = lesson_with(teacher, ("easy", "44 BCE, around 1900, 1969"), seats=1)
    seat = seats_in(lesson)[0]
    zoe = Visitor(app, language="fr-CA,en;q=0.5").join(lesson, "Zoé", seat)
    omar = Visitor(app, language="ar,de;q=0.8").join(lesson, "عمر", seat)
    assert "<bdi>عمر</bdi>" in zoe.screen()
    press(lesson)
    put(lesson, seat, "-44 1895 1969")
    reveal(lesson)
    assert ("44 av. J.-C." in words(zoe.screen()), "um 1900" in words(omar.screen())) == (True, True)
    assert "nothing" not in zoe.get("/nowhere").text
    zoe.do("/preferences", language="en")
    assert "3 of 3 in order" in words(zoe.screen())


def test_a_packs_own_translations_are_shown(app, teacher):
    lesson, series = lesson_with(teacher, seats=1), library.shipped()[0].series[0]
    plans.add_series(lesson, teacher.id, series.key, "easy")
    phone = Visitor(app, language="de").join(lesson, "Ana", seats_in(lesson)[0])
    press(lesson)
    assert all(text in words(phone.screen()) for text in (series.titles["de"], series.cards[0].front.titles["de"]))


def test_a_french_export_opens_in_french_excel(app, teacher):
    course = courses.create(teacher, '4e B: « Révolution »"')
    roster.enrol(course, [("Zoé", "")])
    export = Visitor(app, language="fr").sign_in("Owner").get(f"/courses/{course.id}/standings.csv")
    assert export.data.decode("utf-8-sig").splitlines()[0].split(";")[1] == "Nom"
    assert "R%C3%A9volution" in export.headers["Content-Disposition"]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize(
    "call",
    [
        '_("Next page")',
        '_("<b>100%%</b>")',
        '_("Copy of %(title)s", title="<i> & 5%")',
        'ngettext("%(num)s pupil", "%(num)s pupils", 0)',
        'ngettext("%(count)s card", "%(count)s cards", 2, count="<2>")',
    ],
)
def test_the_quick_gettext_says_what_jinjas_own_would(app, code, call):
    plain = Environment(autoescape=True, extensions=["jinja2.ext.i18n"])
    plain.install_gettext_translations(catalogue(code), newstyle=True)
    source = f"{{{{ {call} }}}}"
    with speaking(code):
        assert app.jinja_env.from_string(source).render() == plain.from_string(source).render()


@pytest.mark.parametrize("language", messages.TRANSLATED)
@pytest.mark.parametrize("year", [1849, -44])
def test_one_full_stop_parts_a_guess_from_the_years_that_it_was_off(app, language, year):
    with speaking(language):
        assert re.search(r"[^.]\.$", macros("modes/parts/play.html").said(year))
