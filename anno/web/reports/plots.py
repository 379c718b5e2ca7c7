"""The geometry of the race over the weeks. Its template draws it."""

from dataclasses import dataclass
from itertools import accumulate
from math import ceil, floor, log10

from anno.models import Team
from anno.services.reports.standings import Line

LEFT, RIGHT, TOP, BOTTOM = 56, 790, 16, 330  # In a drawing 1000 by 370.
MOST_LINES, LABEL_HEIGHT = 10, 24


@dataclass(frozen=True)
class Runner:
    team: Team
    points: list[tuple[float, float]]
    label_y: float


@dataclass(frozen=True)
class Race:
    runners: list[Runner]
    columns: list[float]
    grid: list[tuple[float, int]]


def race(lines: list[Line[Team]]) -> Race:
    """The leaders' running totals. A lesson that a team missed leaves its line level."""
    sums = [list(accumulate((cell or 0 for cell in line.cells), initial=0)) for line in lines[:MOST_LINES]]
    low, high = min(map(min, sums)), max(1, *map(max, sums))
    unit: int = 10 ** floor(log10(max((high - low) / 5, 1)))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) <= 6)
    low, high = floor(low / step) * step, ceil(high / step) * step

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low), 1)

    xs = [round(LEFT + (RIGHT - LEFT) * place / (len(sums[0]) - 1), 1) for place in range(len(sums[0]))]
    runners, free = [], 0.0
    ordered = sorted(zip(lines, sums, strict=False), key=lambda pair: -pair[1][-1])
    for place, (line, values) in enumerate(ordered):
        label = min(max(y(values[-1]), free), BOTTOM - (len(ordered) - 1 - place) * LABEL_HEIGHT)
        runners.append(Runner(line.who, list(zip(xs, map(y, values), strict=True)), label))
        free = label + LABEL_HEIGHT
    return Race(runners, xs[1:], [(y(value), value) for value in range(int(low), int(high) + 1, step)])
