"""The geometry of the race over the weeks. Its template draws it."""

from dataclasses import dataclass
from itertools import accumulate
from math import ceil, floor, log10

from anno.models import Team
from anno.services.reports.standings import Line

# In a drawing 1000 by 370.
LEFT = 56
RIGHT = 790
TOP = 16
BOTTOM = 330

MOST_LINES = 10
LABEL_HEIGHT = 24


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


@dataclass(frozen=True)
class _Axis:
    low: int
    high: int
    step: int

    def y(self, value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - self.low) / (self.high - self.low), 1)


def race(lines: list[Line[Team]]) -> Race:
    """The leaders' running totals. A lesson that a team missed leaves its line level."""
    leaders = lines[:MOST_LINES]
    sums = [list(accumulate((cell or 0 for cell in line.cells), initial=0)) for line in leaders]
    axis = _axis(low=min(map(min, sums)), high=max(1, *map(max, sums)))
    lessons = len(sums[0]) - 1
    xs = [round(LEFT + (RIGHT - LEFT) * place / lessons, 1) for place in range(lessons + 1)]
    by_team = {line.who: values for line, values in zip(leaders, sums, strict=True)}
    grid = [(axis.y(value), value) for value in range(axis.low, axis.high + 1, axis.step)]
    return Race(_runners(by_team, xs, axis), xs[1:], grid)


def _axis(low: float, high: float) -> _Axis:
    """About five steps, each of a round number."""
    unit: int = 10 ** floor(log10(max((high - low) / 5, 1)))
    step = next(unit * times for times in (1, 2, 5, 10) if (high - low) / (unit * times) <= 6)
    return _Axis(floor(low / step) * step, ceil(high / step) * step, step)


def _runners(sums: dict[Team, list[float]], xs: list[float], axis: _Axis) -> list[Runner]:
    """A label stands at its line's end, or as near to it as the others leave room."""
    runners = []
    highest_free = 0.0
    for place, team in enumerate(sorted(sums, key=lambda team: -sums[team][-1]), 1):
        ys = [axis.y(value) for value in sums[team]]
        lowest_free = BOTTOM - (len(sums) - place) * LABEL_HEIGHT
        label_y = min(max(ys[-1], highest_free), lowest_free)
        runners.append(Runner(team, list(zip(xs, ys, strict=True)), label_y))
        highest_free = label_y + LABEL_HEIGHT
    return runners
