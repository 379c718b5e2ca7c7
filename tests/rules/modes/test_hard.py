import pytest

from anno.rules.answers import Answer
from anno.rules.game import Move, Room
from anno.rules.modes.hard import Hard
from tests.support.cards import cards, table
from tests.support.games import THREE, A, B, C, finish, points


@pytest.mark.parametrize(
    ("card", "guess", "earned"),
    [
        *(("1789", *pair) for pair in {1789: 5, 1792: 4, 1793: 3, 1839: 1, 1840: 0, 1489: -1, 789: -2}.items()),
        ("around 1900", 1905, 5),
        ("around 1900", 1906, 4),
        ("20th century", 1900, 4),
        ("2 BCE", 2, 4),
    ],
)
def test_a_guess_scores_its_closeness(card, guess, earned):
    room = Room((A,), drafts={A: Answer(years={0: guess})})
    assert points(finish(Hard.start(table(f"{card}, 1066, 1492"), room), room)) == {A: earned}


def test_silence_never_pays_card_by_card():
    room = Room(THREE.seats, drafts={A: Answer(years={0: 789, 1: 1066, 2: 1100}), B: Answer(years={1: 1066})})
    game = finish(Hard.start(table("1789 1066 1492"), room), room)
    assert {seat: [mark.points for mark in game.marks[seat]] for seat in (B, C)} == {B: [-2, 5, -1], C: [-2, 0, -1]}


def test_deep_time_is_not_offered_for_guessing():
    assert [card.back.date.first for card in Hard.playable(cards("66 million years ago, 10000 BCE"))] == [-10000]


def test_the_closing_table_has_its_cards_in_the_order_of_the_row_above_it():
    room = Room((A,), drafts={A: Answer(years={0: 1789, 1: 1000, 2: 1490})})
    closed = Hard.start(table("1789 1066 1492"), room).apply(Move("next"), room)
    view = closed.apply(Move("all"), room).view(None, room)
    assert [seen.back.date.first for seen in view.summary_cards] == [1066, 1492, 1789]
    assert [mark.guess for mark in view.by_date(view.summary[0][1])] == [1000, 1490, 1789]
