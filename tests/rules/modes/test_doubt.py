from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from anno.rules.answers import Answer
from anno.rules.game import Move, Room
from anno.rules.messages import Refusal
from anno.rules.modes.doubt import Doubt
from anno.rules.table import Options
from tests.support import random_games
from tests.support.cards import cards, table
from tests.support.games import THREE, A, B, C, points, row_of, years_of

DECK = " ".join(map(str, [*range(1100, 2000, 100), *range(1000, 1100, 10)]))


def start():
    return Doubt.start(table(DECK, hand=3), THREE)


def add(game, seat, chain):
    return game.apply(Move("add", seat, answer=Answer(row_of(game, chain))), THREE)


def doubt(game, seat):
    return game.apply(Move("doubt", seat), THREE)


def next_chain(game):
    return game.apply(Move("next"), THREE)


def test_the_game_of_the_rules():
    game = add(start(), A, "1000 1100")
    assert (game.reversed, game.turn) == (True, C)
    game = add(game, C, "1700 1000 1100")
    assert (game.reversed, game.turn) == (True, B)
    game = next_chain(doubt(add(game, B, "1000 1100 1400 1700"), A))
    assert (years_of(game, game.hands[A]), years_of(game, game.chain)) == ("1200 1300 1010 1020 1030 1040", "1050")
    game = add(add(game, A, "1200 1050"), C, "1200 1050 1800")
    assert game.held(C) == 1
    game = next_chain(doubt(game, B))
    assert (years_of(game, game.hands[C]), years_of(game, game.chain)) == ("1900 1060 1070", "1080")
    game = add(add(add(game, B, "1080 1500"), A, "1010 1080 1500"), C, "1010 1060 1080 1500")
    game = add(game, B, "1010 1060 1080 1500 1600")
    assert (game.over, game.doubted.doubter, game.doubted.automatic, game.winners) == (True, A, True, (B,))
    assert ([game.held(A), game.held(C)], points(game)) == ([4, 2], {A: 0, B: 8, C: 1})


def test_a_doubt_needs_a_card_added_by_someone_else():
    with pytest.raises(Refusal):
        doubt(start(), A)
    back_to_a = add(start(), A, "1000 1100").apply(Move("skip"), THREE).apply(Move("skip"), THREE)
    assert back_to_a.turn == A
    with pytest.raises(Refusal):
        doubt(back_to_a, A)


def test_there_is_no_correcting_without_adding():
    with pytest.raises(Refusal, match="Add one of your cards"):
        add(add(start(), A, "1100 1000"), C, "1000 1100")


def rightly_doubted_by_a_with_one_card(pile):
    game = start()
    game = replace(game, hands={**game.hands, A: row_of(game, "1100")}, adder=B, pile=row_of(game, pile))
    return next_chain(doubt(replace(game, chain=row_of(game, "1200 1000")), A))


def test_a_team_with_one_card_starts_on_two_and_a_wrong_last_card_draws_two():
    game = rightly_doubted_by_a_with_one_card("1010 1020 1030 1040 1050 1060 1070")
    assert years_of(game, game.chain) == "1030 1040"
    assert add(game, A, "1030 1040 1100").winners == (A,)
    game = add(game, A, "1040 1030 1100")
    assert (game.over, years_of(game, game.hands[A]), next_chain(game).turn) == (False, "1050 1060", B)


def test_the_game_ends_when_the_pile_cannot_start_a_chain():
    game = rightly_doubted_by_a_with_one_card("1010 1020 1030")
    assert (game.over, game.winners, points(game)) == (True, (A,), {A: 7, B: 0, C: 0})


def test_cards_that_could_not_be_drawn_count_as_held():
    game = add(start(), A, "1000 1100")
    game = next_chain(doubt(replace(game, pile=game.pile[:1]), C))
    assert (game.over, len(game.hands[C]), game.held(C)) == (True, 4, 7)


def test_when_time_is_called_the_fewest_cards_win():
    game = add(add(start(), A, "1000 1100"), C, "1000 1100 1700").apply(Move("time"), THREE)
    assert (game.winners, points(game)) == ((A, C), {A: 6, B: 0, C: 6})


def test_a_removed_teams_hand_is_put_away_and_one_team_cannot_play_on():
    game = start().settle(Room((B, C)))
    assert (game.turn, years_of(game, game.put_away)) == (B, "1100 1200 1300")
    assert game.settle(Room((C,))).winners == (C,)


def test_too_small_a_deck_offers_a_smaller_hand():
    with pytest.raises(Refusal, match=r"has 19 and needs 37\. Hands of 3 would fit"):
        Doubt.deal(cards(DECK), Options(), THREE, Random(1))
    with pytest.raises(Refusal, match="2 to 10 teams"):
        Doubt.deal(cards(DECK), Options(), Room(tuple(range(1, 12))), Random(1))


def test_random_games_lose_no_card_and_end_in_every_way():
    def no_card_is_lost(game, _room):
        held = [card for hand in game.hands.values() for card in hand]
        assert sorted([*game.pile, *game.chain, *game.put_away, *held]) == list(range(len(game.table.dealt)))

    games = [random_games.play(Doubt, seed, Counter(), no_card_is_lost) for seed in range(random_games.GAMES)]
    endings = {"alone" if len(game.hands) < 2 else "last card" if game.doubted else "pile" for game in games}
    assert endings == {"alone", "last card", "pile"}
    assert any(game.owed.get(seat) for game in games for seat in game.hands)
