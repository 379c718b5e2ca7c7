"""Choosing the deck for a game that takes any set of cards."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from anno.models import Lesson, Round
from anno.rules.modes import MODES
from anno.rules.modes.doubt import HANDS, MOST_TEAMS, cards_needed, check_deck, largest_hand
from anno.services.content.library import ShelvedPack
from anno.services.game import plans
from anno.services.game.rounds import DEFAULTS
from anno.services.people import teams
from anno.services.transactions import transaction

__all__ = ["HANDS", "Size", "add", "categories", "size", "suggested"]

USUAL_PACK = "theatre"


@dataclass(frozen=True)
class Size:
    cards: int
    teams: int
    needed: int
    fitting_hand: int | None
    too_many_teams: bool = False  # Then it is counted for as many as can play.


def suggested(packs: list[ShelvedPack]) -> dict[str, Any]:
    mode = next(name for name, mode in MODES.items() if mode.takes_deck)
    return {"mode": mode, "packs": [pack.key for pack in packs if pack.key == USUAL_PACK]}


def categories(packs: list[ShelvedPack], keys: Collection[str]) -> list[str]:
    """Those that the packs with these keys have cards in."""
    return sorted({card.front.category for pack in packs if pack.key in keys for card in pack.cards} - {""})


def size(lesson: Lesson, source: plans.Source, hand: int) -> Size:
    """Before any team is there, it is counted for the fewest that can play."""
    cards = len(plans.cards_of(lesson, source))
    here = sum(not seat.away for seat in teams.seats_of(lesson))
    playing = min(max(2, here), MOST_TEAMS)
    return Size(cards, playing, cards_needed(playing, hand), largest_hand(cards, playing), here > MOST_TEAMS)


@transaction()
def add(lesson: Lesson, mode: str, source: plans.Source, options: dict[str, Any]) -> Round:
    hand = options.get("hand", DEFAULTS["hand"])
    counted = size(lesson, source, hand)
    check_deck(counted.cards, counted.teams, hand)
    chosen = [pack for pack in plans.packs_for(lesson, source["teacher"]) if pack.key in source["packs"]]
    titles = chosen[0].titles if len(chosen) == 1 else {}
    return plans.add(lesson, mode, ", ".join(pack.title for pack in chosen), source | {"titles": titles}, options)
