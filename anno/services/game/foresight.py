"""Once a hall's answers have closed they are final, so its next card is marked before the teacher turns it."""

from collections import deque

from anno.models import Round
from anno.rules.game import Move, Room
from anno.services.game.serializing import dump_game, load_game

_latest: deque[tuple[str, str, str, int]] = deque(maxlen=1)


def expect_next_press(round: Round) -> None:
    assert round.dealt and round.state
    _latest.append((round.mode, round.dealt, round.state, round.lesson_id))


def mark_ahead() -> None:
    """It stores nothing. The press that leads to the same state finds that game loaded, with its marks."""
    if not _latest:
        return
    mode, dealt, state, lesson_id = _latest.pop()
    game = load_game(mode, dealt, state, lesson_id)
    if game.cooperative and not game.slot and game.steps():
        after = game.apply(Move(game.steps()[0].kind), Room())
        _ = load_game(mode, dealt, dump_game(after), lesson_id).earnings
