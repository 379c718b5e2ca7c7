"""How a row of cards is laid out on a screen."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from math import ceil

from markupsafe import Markup

from anno.rules.showing.views import View
from anno.rules.table import Seen

LONG_ROW = 10
NEIGHBOURS = 2
_CARDS = Markup("<?cards>")


def across(cards: int, most: int = 8) -> int:
    """How many cards lie side by side on the wall, so that its lines are about equally long."""
    return ceil(cards / ceil(cards / most)) if cards else 1


def beside(row: Sequence[Seen], focus: Seen | None, reach: int) -> list[Seen]:
    """The card in focus and so many on either side."""
    if not focus or focus not in row:
        return []
    place = row.index(focus)
    return list(row[max(place - reach, 0) : place + reach + 1])


def fold(row: Sequence[Seen], focus: Seen | None) -> tuple[Seen | int, ...]:
    """A long timeline, with each run of cards that lies far from those in play replaced by its length."""
    if len(row) <= LONG_ROW:
        return tuple(row)
    near = set(beside(row, focus, NEIGHBOURS))
    near.update(*[row[max(place - 1, 0) : place + 2] for place, seen in enumerate(row) if not seen.back])
    folded: list[Seen | int] = []
    for stays, run in groupby(row, near.__contains__):
        cards = list(run)
        folded += cards if stays or len(cards) == 1 else [len(cards)]
    return tuple(folded)


class OwnRows:
    """Most teams of a hall have a row of their own. Each comes in pieces, which are drawn once for them all.

    `around` draws the list for a count and its items. `item` draws a card or a fold, given focus and verdict.
    """

    def __init__(self, around: Callable[..., Markup], item: Callable[..., Markup]) -> None:
        self._around = lru_cache(maxsize=64)(lambda count: str(around(count, _CARDS)).split(_CARDS))
        self._item = item

    def marked(self, views: Sequence[View]) -> Iterator[list[str]]:
        """With each viewer's right and wrong cards."""
        item = self._items_around(views[0].focus)
        for view in views:
            verdicts = {mark.card: mark.verdict for mark in view.mine}
            yield self._listed([item(seen, verdicts.get(seen.index)) for seen in view.row])

    def folded(self, views: Sequence[View]) -> Iterator[list[str]]:
        """Around the card in focus, unless all were turned at once."""
        focus = None if views[0].at_once else views[0].focus
        item = self._items_around(focus)
        for view in views:
            yield self._listed(list(map(item, view.row if view.at_once else fold(view.row, focus))))

    def _items_around(self, focus: Seen | None) -> Callable[..., str]:
        return cache(lambda seen, verdict=None: str(self._item(seen, seen is focus, verdict)))

    def _listed(self, items: list[str]) -> list[str]:
        start, end = self._around(len(items))
        return [start, *items, end]
