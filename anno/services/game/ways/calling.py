"""Making and reading the calls of teams that wait."""

from collections import defaultdict

from sqlalchemy import bindparam, select

from anno.models import Call, Lesson, Prepared, db
from anno.models.rounds import PLAYING
from anno.rules.calls import Calls
from anno.rules.game import Game
from anno.rules.messages import Refusal
from anno.services.access import lock
from anno.services.game.rounds import game_of, on_table, teams_seated
from anno.services.transactions import Notice, announce, transaction

_CALLS = Prepared(select(Call.slot, Call.seat, Call.yes).where(Call.round_id == bindparam("round")))


def may_call(game: Game, team: int) -> bool:
    return bool(game.wager and game.wager.is_open and game.table.side_of(team) != game.turn)


@transaction()
def call(lesson: Lesson, team: int, round_id: int, slot: str, yes: bool) -> None:
    """It needs no revision, since nobody waits for it: it holds for as long as the same thing can be called."""
    lock(lesson)
    round = on_table(lesson)
    game = game_of(round) if round and round.id == round_id and round.status == PLAYING else None
    is_here = teams_seated(lesson).get(team) is False
    if not (game and game.wager and game.wager.slot == slot and may_call(game, team) and is_here):
        raise Refusal("It is too late for that call.")
    db.session.merge(Call(round_id=round_id, slot=slot, seat=team, yes=yes))
    announce(Notice(lesson.id, "team", team))


def in_round(round_id: int) -> Calls:
    calls: dict[str, dict[int, bool]] = defaultdict(dict)
    for slot, seat, yes in _CALLS.rows(round=round_id):
        calls[slot][seat] = yes
    return calls


def that_count(game: Game, calls: Calls) -> Calls:
    """A team that called while it waited, and then made the deciding move itself, has withdrawn its call."""
    deciders = game.deciders
    return {
        slot: {team: yes for team, yes in said.items() if game.table.side_of(team) != deciders.get(slot)}
        for slot, said in calls.items()
    }
