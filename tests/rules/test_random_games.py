"""Every mode ends, refuses illegal moves and keeps its secrets, whatever happens in the room."""

from collections import Counter

import pytest

from anno.rules.modes import MODES
from tests.support.random_games import GAMES, play


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_random_games(mode):
    tally = Counter()
    games = [play(mode, seed, tally) for seed in range(GAMES)]
    assert tally["refused"] > GAMES
    assert sum(bool(game.marks) for game in games) > GAMES / 2
