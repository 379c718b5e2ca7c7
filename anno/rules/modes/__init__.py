"""The registry. A mode is a file here, a template in templates/modes/, a test, and its line below."""

from pkgutil import resolve_name

from anno.rules.game import Game

# In the order in which they are offered.
_REGISTERED = (
    "easy:Easy",
    "normal:Normal",
    "hard:Hard",
    "competitive:Competitive",
    "betting:Betting",
    "doubt:Doubt",
)

MODES: dict[str, type[Game]] = {mode.name: mode for mode in (resolve_name(f"{__name__}.{one}") for one in _REGISTERED)}
SERIES_MODES = {name: mode for name, mode in MODES.items() if mode.deck is None}
DECKS = {name: mode.deck for name, mode in MODES.items() if mode.deck}
