"""Drawing a macro once for all the screens that show the same."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from markupsafe import Markup

from anno.rules.table import Seen
from anno.web.shared.languages import language

_MOST_CHARACTERS = 400_000
_MOST_DRAWINGS = 256
_MOST_ITEMS = 1024  # A list has to fit whole, and the longest is a hall's teams.
_MOST_OF_A_CARD = 64  # A hall's guesses of one card's year would fill megabytes.


def shared(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """Draw a macro once for a whole hall. All that it shows must come from its arguments, which never change.

    If the first of them is a card, the card keeps the HTML, so that none is kept of earlier rounds.
    """
    latest = _latest(macro, _MOST_DRAWINGS)

    def draw(*arguments: Hashable) -> Markup:
        if not (arguments and type(card := arguments[0]) is Seen):
            return latest(language(), *arguments)
        kept: dict[Hashable, Markup] = card.drawings.get(macro) or {}
        key = language(), arguments[1:]
        html = kept.get(key)
        if html is None:
            kept = card.drawings[macro] = kept if len(kept) < _MOST_OF_A_CARD else {}
            html = kept[key] = macro(*arguments)
        return html

    return draw


def for_each(macro: Callable[..., Markup]) -> Callable[..., Markup]:
    """A shared macro for a list of first arguments. A template's own loop would take ten times as long."""
    draw = _latest(macro, _MOST_ITEMS)

    def draw_all(items: Iterable[Hashable], *arguments: Hashable) -> Markup:
        code = language()
        return Markup("".join([draw(code, item, *arguments) for item in items]))

    return draw_all


def _latest(macro: Callable[..., Markup], most: int) -> Callable[..., Markup]:
    characters = 0

    @lru_cache(maxsize=most, typed=True)
    def draw(_language: str, /, *arguments: Hashable) -> Markup:
        nonlocal characters
        drawn = macro(*arguments)
        characters += len(drawn)
        if characters > _MOST_CHARACTERS:
            draw.cache_clear()
            characters = 0
        return drawn

    return draw
