from itertools import pairwise
from random import Random
from statistics import median

import pytest

from anno.rules.messages import Refusal
from anno.services.content import browsing, copying, library
from anno.services.game import plans
from anno.services.teaching import dealing, decks
from anno.services.teaching.dealing import Wish
from tests.support.lessons import game_in, lesson_with, press
from tests.support.packs import pack_with


def dealt(teacher, lesson, seed=0, **wish):
    return dealing.deal(lesson, library.shelf(teacher.id), Wish(**wish), Random(seed))


def test_the_cards_fit_the_wish_and_have_one_right_order(teacher):
    lesson = lesson_with(teacher)
    for seed in range(10):
        cards = dealt(
            teacher, lesson, seed, packs=["base"], categories=["science"], levels=[1, 2], first=1500, last=1950
        )
        assert len(cards) == 6
        assert all(one.key.startswith("base/") and one.front.category == "science" and one.level < 3 for one in cards)
        assert cards[0].back.date.first >= 1500 and cards[-1].back.date.last <= 1950
        assert all(one.back.date.before(other.back.date) for one, other in pairwise(cards))


def test_harder_means_closer(teacher):
    lesson = lesson_with(teacher)

    def usual_span(distance):
        hands = [dealt(teacher, lesson, seed, distance=distance) for seed in range(9)]
        return median(hand[-1].back.date.first - hand[0].back.date.last for hand in hands)

    assert usual_span("far") > 2 * usual_span("between") > 4 * usual_span("close")


def test_cards_planned_or_played_in_the_course_stay_out_even_as_copies(teacher):
    pack = pack_with(teacher, Kings="1066 1215 1485", Ships="1492 1620 1912", Art="1503 1889 1937")
    earlier = lesson_with(teacher, seats=2)
    for series in pack.series[:2]:
        plans.add_series(earlier, teacher.id, f"{pack.id}/{series.id}", "easy")
    press(earlier)
    twin = [str(copying.copy(browsing.find(teacher, str(pack.id)), teacher, "Twin").id)]
    cards = dealt(teacher, lesson_with(teacher, course=earlier.course), packs=twin)
    assert [card.back.date.first for card in cards] == [1503, 1889, 1937]
    assert len(dealt(teacher, lesson_with(teacher), packs=twin)) == 6


def test_a_deck_counts_only_as_far_as_it_was_drawn(teacher):
    lesson = lesson_with(teacher, seats=2)
    decks.add(lesson, "doubt", {"teacher": teacher.id, "packs": ["theatre"], "categories": [], "levels": []}, {})
    press(lesson)
    assert 0 < len(dealing.seen_titles(lesson.course_id)) == 130 - len(game_in(lesson).pile)


def test_one_long_span_does_not_shut_out_the_rest(teacher):
    pack, lesson = pack_with(teacher, Years="1000-2000 1100 1200 1300"), lesson_with(teacher)
    assert {len(dealt(teacher, lesson, seed, packs=[str(pack.id)])) for seed in range(10)} == {3}


@pytest.mark.parametrize(("wish", "why"), [({"first": 2150}, "Too few"), ({"first": 9, "last": 1}, "ends before")])
def test_a_wish_that_cannot_be_met_says_why(teacher, wish, why):
    with pytest.raises(Refusal, match=why):
        dealt(teacher, lesson_with(teacher), **wish)
