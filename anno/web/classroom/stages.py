"""What a mode's template is told of the round and the room."""

from collections.abc import Callable
from dataclasses import dataclass

from flask_babel import ngettext

from anno.rules.game import Game
from anno.rules.showing.crowds import Crowd
from anno.rules.showing.views import Offer, View
from anno.rules.table import Options
from anno.services.screens.snapshots import GREY, Badge, Scene

_LISTED_TEAMS = 12


@dataclass(frozen=True)
class Stage:
    """What a mode's template knows besides the view. None of it is secret."""

    mode: type[Game]
    options: Options
    turn: int | None
    steps: tuple[Offer, ...]
    badge: Callable[[int], Badge]
    moves: str  # Where a move is posted, relative to the page's base.
    crowd: Crowd | None = None  # On the teacher's screens.
    partners: Callable[[int], list[Badge]] = lambda _seat: []  # The other teams that share a seat.

    def lists(self, sides: int) -> bool:
        """Whether the wall names so many sides with their results. Otherwise it counts them."""
        return not self.options.own and sides <= _LISTED_TEAMS

    def counted(self, sides: int) -> str:
        if self.options.own:
            return str(ngettext("%(num)s pupil", "%(num)s pupils", sides))
        return str(ngettext("%(num)s team", "%(num)s teams", sides))


def stage_of(scene: Scene, game: Game, moves: str, wall: View | None = None) -> Stage:
    badge = _nobody if scene.own else scene.side
    crowd = Crowd(game, wall) if wall else None
    return Stage(type(game), game.table.options, game.turn, game.steps(), badge, moves, crowd, scene.partners_of)


def _nobody(_seat: int) -> Badge:
    return Badge(0, "", GREY)
