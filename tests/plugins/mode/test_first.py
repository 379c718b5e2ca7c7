from dataclasses import replace
from random import Random

import pytest
from anno.rules.modes.first import First

from anno.rules.answers import Answer
from anno.rules.game import Room
from anno.rules.table import Options
from tests.support.cards import cards, table
from tests.support.games import THREE, A, B, C, finish, points


def played(row, choices):
    room = Room(THREE.seats, drafts={seat: Answer(choices=chosen) for seat, chosen in choices.items()})
    return finish(First.start(table(row), room), room)


def test_each_earlier_card_scores_a_point():
    game = played("1789 1066 1492 1914", {A: {0: 1, 2: 2}, B: {0: 0, 2: 2}})
    assert points(game) == {A: 2, B: 1, C: 0}


@pytest.mark.parametrize("chosen", [0, 1])
def test_of_two_cards_that_share_a_year_either_is_right(chosen):
    assert points(played("1914-1918, 1916", {A: {0: chosen}}))[A] == 1


def test_a_void_card_takes_its_partner_with_it():
    game = played("1789 1066 1492 1914", {A: {0: 1, 2: 2}})
    assert points(replace(game, table=replace(game.table, void=frozenset({0}))))[A] == 1


def test_an_odd_card_is_not_dealt():
    assert len(First.deal(cards("1066 1492 1789 1914 1969"), Options(), THREE, Random(1))) == 4
