"""From gaps, clashes and bets to points."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from anno.rules.dating.dates import Date, add_years, gap, gap_in_days

Scale = Literal["standard", "fitted", "strict", "generous"]

SCALES: tuple[Scale, ...] = get_args(Scale)
FITTED_WIDTH = 100  # Fitted stretches a narrower series to this many years.
BEST = 5
WIDEST_GAPS = (0, 3, 10, 20, 50, 299, 999)  # For 5 points, 4 points, and so on down to -1.
_RATIOS = {"strict": (5, 1), "generous": (1, 10)}


def closeness(years: int) -> int:
    """
    >>> [closeness(years) for years in (0, 3, 4, 299, 300, 1000)]
    [5, 4, 3, 0, -1, -2]
    """
    return BEST - bisect_left(WIDEST_GAPS, years)


def fitted_closeness(years: int, width: int) -> int:
    """The closeness of a gap, in a series that is this many years wide.

    >>> [fitted_closeness(years, 30) for years in (0, 1, 4, 7, 16)]
    [5, 3, 2, 1, 0]
    """
    return Syllabus("fitted", width=max(1, width)).points(years)


@dataclass(frozen=True)
class Syllabus:
    """The options that fit closeness to what a class studies."""

    scale: Scale = "standard"
    negatives: bool = True
    # Of the series that it is fitted to. That is secret until the reveal, so a round's options never hold it.
    width: int = 0
    in_days: bool = False  # Whether the width and the gaps are counted in days.

    @property
    def stretches(self) -> bool:
        """Whether it is fitted to a series that is narrow enough for that to matter."""
        return self.scale == "fitted" and (self.in_days or 0 < self.width < FITTED_WIDTH)

    @property
    def _ratio(self) -> tuple[int, int]:
        """A gap is multiplied by the first number and divided by the second."""
        if self.stretches:
            return FITTED_WIDTH, self.width
        return _RATIOS.get(self.scale, (1, 1))

    def points(self, years: int) -> int:
        times, over = self._ratio
        points = closeness(-(-years * times // over))
        return points if self.negatives and not self.stretches else max(0, points)

    def widest_gap(self, points: int) -> int:
        """The widest gap that scores at least this much."""
        times, over = self._ratio
        return WIDEST_GAPS[BEST - points] * over // times

    def ranges(self, date: Date) -> list[tuple[int, Date]]:
        """For marking a guess by hand: each score above 0, and the years that earn at least that.

        >>> [(points, years.first, years.last) for points, years in Syllabus("strict").ranges(Date(1789, 1789))]
        [(5, 1789, 1789), (3, 1787, 1791), (2, 1785, 1793), (1, 1779, 1799)]
        """
        scoring = ((years, points) for years, points in self.bands() if years is not None and points > 0)
        return [(points, Date(add_years(date.first, -years), add_years(date.last, years))) for years, points in scoring]

    def bands(self) -> list[tuple[int | None, int]]:
        """The widest gap for each score, and None for any gap beyond those.

        >>> Syllabus("strict", negatives=False).bands()
        [(0, 5), (2, 3), (4, 2), (10, 1), (None, 0)]
        """
        lowest = self.points(self.widest_gap(-1) + 1)
        gaps = sorted({self.widest_gap(points) for points in range(lowest + 1, BEST + 1)})
        return [*((years, self.points(years)) for years in gaps), (None, lowest)]


@dataclass(frozen=True)
class Turned:
    absolute: int
    relative: int
    order: list[int]  # The row afterwards, as places in the row before.
    steps: int = 0
    gap: int = 0  # In days, if the syllabus counts them.


def turn_card(dates: Sequence[Date], face_up: Collection[int], index: int, syllabus: Syllabus | None = None) -> Turned:
    """Judge a card against the face-up cards of its row, and move it just past the farthest that it clashes with."""
    card = dates[index]
    order = list(range(len(dates)))
    clashes = [at for at in sorted(face_up) if (card.before(dates[at]) if at < index else dates[at].before(card))]
    if not clashes:
        return Turned(BEST, BEST, order)
    clashes.sort(key=lambda at: abs(at - index))
    absolute, off = clash_score(card, dates[clashes[0]], syllabus or Syllabus())
    order.insert(clashes[-1], order.pop(index))
    return Turned(absolute, passing_score(len(clashes)), order, len(clashes), off)


def clash_score(card: Date, nearest: Date, syllabus: Syllabus) -> tuple[int, int]:
    """The points and the gap of a card, by the nearest one in its row that it clashes with."""
    off = (gap_in_days if syllabus.in_days else gap)(card, nearest)
    return min(BEST - 1, syllabus.points(off)), off


def passing_score(steps: int) -> int:
    """Of a card that has to pass one card or more."""
    return {1: 3, 2: 1, 3: 1}.get(steps, 0)


def bet_score(bid: int, right: int) -> int:
    """A bet that is met wins its bid. One that is not loses its bid, and one more for each card short.

    >>> bet_score(4, 5), bet_score(4, 3), bet_score(5, 2)
    (4, -5, -8)
    """
    return bid if right >= bid else -bid - (bid - right)
