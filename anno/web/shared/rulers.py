"""Where years fall on the ruler of a reveal. Every scoring band is as wide as the next, so near misses stay apart."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from anno.rules.dates import Date, add_years, gap
from anno.rules.scoring import BEST, Syllabus

MIDDLE, TRUTH, REACH = 500, 26, 462  # In a drawing 1000 wide: its centre, and from there the truth's edge and the end.
LANES, LETTER_WIDTH = 4, 11


@dataclass(frozen=True)
class Band:
    left: float
    width: float
    points: int


@dataclass(frozen=True)
class Pin:
    x: float
    lane: int | None  # None where there is no room for a label.
    label: str
    width: float
    looks: list[int | None]  # Of the teams that guessed it.

    @property
    def y(self) -> int:
        return 96 - 30 * (self.lane or 0)


@dataclass(frozen=True)
class Ruler:
    bands: list[Band]
    ticks: list[tuple[float, int]]
    pins: list[Pin]


def ruler(date: Date, syllabus: Syllabus, guesses: Iterable[tuple[int | None, int]]) -> Ruler:
    """The guesses are each a team's look, or None for the class, and its year."""
    gaps = sorted({syllabus.widest_gap(points) for points in range(0, BEST + 1)})
    spans = list(pairwise([*gaps, gaps[-1] * 4]))
    width = (REACH - TRUTH) / len(spans)
    bands, ticks = [Band(MIDDLE - TRUTH, 2 * TRUTH, BEST)], []
    for place, (near, far) in enumerate(spans):
        inner = TRUTH + place * width
        bands += [Band(left, width, syllabus.points(near + 1)) for left in (MIDDLE - inner - width, MIDDLE + inner)]
        if far in gaps:
            ticks += [
                (MIDDLE + side * (inner + width), add_years(end, side * far))
                for side, end in ((-1, date.first), (1, date.last))
            ]

    def position(year: int) -> float:
        years = min(gap(Date(year, year), date), spans[-1][1])
        for place, (near, far) in enumerate(spans):
            if near < years <= far:
                out = TRUTH + width * (place + (years - near - 0.5) / (far - near))
                return round(MIDDLE + (-out if year < date.first else out), 1)
        return MIDDLE

    by_year: dict[int, list[int | None]] = defaultdict(list)
    for look, year in guesses:
        by_year[year].append(look)
    pins, taken = [], [-1000.0] * LANES
    for year in sorted(by_year):
        label = str(year).replace("-", "−") + (f" ×{len(by_year[year])}" if len(by_year[year]) > 1 else "")
        x, room = position(year), len(label) * LETTER_WIDTH + 20
        lane = next((lane for lane in range(LANES) if x - room / 2 >= taken[lane]), None)
        if lane is not None:
            taken[lane] = x + room / 2
        pins.append(Pin(x, lane, label, room - 2, by_year[year]))
    return Ruler(bands, ticks, pins)
