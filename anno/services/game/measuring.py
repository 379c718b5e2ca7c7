"""Storing what a round's answers show of knowledge, and which unit they show it of."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam, delete, insert, select

from anno.models import Knowledge, Prepared, Round, Series, StoredCard, db
from anno.rules import knowledge
from anno.rules.game import Game
from anno.rules.table import Card
from anno.services.content import library

NO_UNIT = ""

_FORGET = Prepared(delete(Knowledge).where(Knowledge.round_id == bindparam("round")))
_ADD = Prepared(insert(Knowledge))
_PACKS = select(Series.pack_id).join(StoredCard).where(StoredCard.id.in_(bindparam("cards")))


def record(round: Round, game: Game, seats: Mapping[int | None, int]) -> None:
    """`seats` has the seat whose answer each team gets, with None for the class."""
    known = knowledge.by_seat(game)
    cards = len(game.table.in_play)
    rows = [
        {"round_id": round.id, "team_id": team_id, "value": known[seat], "cards": cards}
        for team_id, seat in seats.items()
        if seat in known
    ]
    if round.unit is not None:
        _FORGET.run(round=round.id)
    _ADD.run_for_each(rows)
    round.unit = round.unit or _unit_of(game.table.dealt)


def _unit_of(cards: Sequence[Card]) -> str:
    """The pack that most of them come from."""
    stored = {card.key: library.stored_id(card.key) for card in cards}
    packs = Counter(key.partition("/")[0] for key, card_id in stored.items() if card_id is None)
    if ids := list(filter(None, stored.values())):
        packs.update(map(str, db.session.scalars(_PACKS, {"cards": ids})))
    return max(sorted(packs), key=packs.__getitem__, default=NO_UNIT)
