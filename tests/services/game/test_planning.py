"""A round's source and options have types, and still go in and come out as the dictionaries that they were."""

import json

import pytest
from sqlalchemy import Text, cast, select

from anno.models import Round, db
from anno.models.planning import CardsSource, ChosenOptions, DeckSource, SeriesSource, source_of
from anno.services.content import library
from anno.services.game import lessons, plans
from anno.services.game.rounds import settings
from anno.services.transactions import transaction
from tests.support.lessons import lesson_with


@pytest.mark.parametrize(
    ("stored", "kind"),
    [
        ({"cards": [], "titles": {"fr": "Rois"}}, CardsSource),
        ({"series": "base/1", "teacher": None, "titles": {}, "cards": []}, SeriesSource),
        ({"teacher": 3, "packs": ["theatre"], "categories": [], "levels": [1], "titles": {}}, DeckSource),
    ],
)
def test_a_source_has_its_kind_and_reads_as_its_dictionary(stored, kind):
    source = source_of(stored)
    assert type(source) is kind
    assert source == stored
    assert source["titles"] == source.titles
    assert source | {"titles": {}} == stored | {"titles": {}}


def test_dictionaries_are_typed_on_the_way_in_and_stored_as_they_were(teacher):
    lesson = lesson_with(teacher)
    series = library.shipped()[0].series[0]
    round = plans.add(lesson, "easy", "Kings", dict(plans.series_source(series, teacher.id)), {"points": False})
    with transaction():
        round.options = round.options | {"timer": 0}
        assert isinstance(round.options, ChosenOptions)
    db.session.expire_all()
    assert (round.source.series, round.options.points, round.options.hand) == (series.key, False, None)
    stored = db.session.scalar(select(cast(Round.options, Text)).where(Round.id == round.id))
    assert json.loads(stored) == {"points": False, "timer": 0, "switches": []}


def test_a_round_inherits_only_what_it_has_not_chosen(teacher):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789", {"timer": 0, "negatives": False}))
    lessons.change(lesson, {"timer": 30, "scale": "strict"})
    chosen = settings(lesson, plans.upcoming(lesson))
    assert (chosen.timer, chosen.negatives, chosen.scale, chosen["hand"]) == (0, False, "strict", 9)
