"""From a pack to a lesson: played at once, or planned to fill a given time."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from anno.models import Course, Lesson, Teacher
from anno.rules.game import FEWEST_CARDS, Game
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.services.access import found
from anno.services.content import browsing, library
from anno.services.content.library import ShelvedSeries
from anno.services.game import lessons, plans
from anno.services.teaching import courses
from anno.services.transactions import transaction


class _Recipe(NamedTuple):
    """How many rounds of each kind."""

    sorting: int
    timeline: int
    years: int


# By minutes, at about five a round. The shortest lesson still has one of each kind.
_RECIPES = {10: _Recipe(1, 1, 1), 25: _Recipe(1, 2, 2), 45: _Recipe(2, 3, 4)}
LENGTHS = tuple(_RECIPES)

_COOPERATIVE = [mode for mode in MODES.values() if mode.cooperative]
_SORTING = MODES[plans.FIRST_MODE]
_TIMELINE = next(mode for mode in _COOPERATIVE if mode.keeps_timeline)
_YEARS = next(mode for mode in _COOPERATIVE if mode.guesses_years)


class Made(NamedTuple):
    lesson: Lesson
    is_short: bool  # The pack has too few series to fill the time.


@transaction()
def play(teacher: Teacher, pack_key: str, series_key: str = "", together: bool = False) -> Lesson:
    """A quick game with no plan, which begins with this series or else the pack's first, and stays in the pack."""
    pack = browsing.contents(browsing.find(teacher, pack_key))
    offered = [found(library.find_series([pack], series_key))] if series_key else pack.series
    first = _playable(offered, 1)[0]
    lesson = lessons.play_now(teacher, together)
    lesson.extension = bool(pack.extends)
    plans.add_series(lesson, teacher.id, first.key, _SORTING.name).unplanned = True
    return lesson


@transaction()
def make_lesson(teacher: Teacher, pack_key: str, course: Course, title: str, minutes: int, exit_ticket: bool) -> Made:
    """It sorts, builds the timeline, then asks the years of cards that it has shown. Unplayed series come first."""
    pack = browsing.contents(browsing.find(teacher, pack_key))
    played = courses.series_played(course.id)
    unplayed_first = sorted(pack.series, key=lambda series: series.key in played)
    recipe = _RECIPES[minutes]
    in_turn = _playable(unplayed_first, recipe.sorting + recipe.timeline)
    if exit_ticket:
        recipe = recipe._replace(years=max(1, recipe.years - 1))
    sorting = in_turn[: recipe.sorting]
    timeline = (in_turn[recipe.sorting :] + sorting)[: recipe.timeline]
    years = _fit_for(_YEARS, unplayed_first, recipe.years)
    lesson = lessons.create(course, title)
    lesson.extension = bool(pack.extends)
    rounds = [
        plans.add_series(lesson, teacher.id, series.key, mode.name)
        for mode, chosen in ((_SORTING, sorting), (_TIMELINE, timeline), (_YEARS, years))
        for series in chosen
    ]
    if exit_ticket:
        plans.add_exit_ticket(lesson)
    return Made(lesson, is_short=len(rounds) < sum(recipe))


def _fit_for(mode: type[Game], offered: Iterable[ShelvedSeries], most: int) -> list[ShelvedSeries]:
    """The first few, so that no more of a large pack is read."""
    return list(islice((series for series in offered if len(mode.playable(series.cards)) >= FEWEST_CARDS), most))


def _playable(offered: Sequence[ShelvedSeries], most: int) -> list[ShelvedSeries]:
    playable = _fit_for(_SORTING, offered, most)
    if not playable:
        raise Refusal("A series can be played once it has %(count)s cards.", count=FEWEST_CARDS)
    return playable
