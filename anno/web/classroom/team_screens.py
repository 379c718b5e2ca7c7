"""The screens of a lesson's teams, in one language.

A template for each of 500 teams would take most of a second. So their frame is drawn once with holes in it, and each
hole is filled for all the teams in one go, from parts that are drawn once for all who would see the same.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import repeat
from typing import Any

from markupsafe import Markup

from anno.models.lessons import LOBBY, PODIUM
from anno.rules.game import OVER, Game
from anno.rules.marks import Mark
from anno.rules.showing.views import View
from anno.services.game.ways import calling
from anno.services.names import COLOURS
from anno.services.screens.snapshots import Badge, Scene
from anno.web.classroom.stages import stage_of
from anno.web.classroom.stencils import fill, hole, stencil
from anno.web.shared.templating import macros

_Parts = dict[str, Iterable[str]]  # By hole, and in the order of the teams.
_BLANK = repeat("")


def in_pieces(scene: Scene, teams: Sequence[Badge]) -> Iterator[Sequence[str]]:
    """In the order of the teams."""
    lesson = scene.lesson
    phone = macros("classroom/screens/phone.html")
    seats = [team.seat for team in teams]
    colours, badges, crests = zip(*map(_colours, teams), strict=True)
    totals = list(map(_totals_shown(scene, seats).get, seats))
    parts: _Parts = {"colour": colours, "badge": badges, "crest": crests}
    parts["score"] = map(_part(phone.score), totals)
    parts["idle"] = map(_part(phone.idle), [team.away for team in teams], _watching(scene, seats))
    frame = phone.team(scene, hole)
    if scene.game and not lesson.paused:
        return _Round(scene, scene.game, seats).fill(frame, parts)
    if lesson.stage == LOBBY:
        members = scene.members_of(seats)
        parts["names"] = (str(phone.names(members[seat])) for seat in seats)
    else:
        parts["standing"] = _standings(scene, seats, totals)
    return fill(frame, parts)


def _part(macro: Callable[..., Markup]) -> Callable[..., str]:
    """Drawn once for each set of arguments."""
    return cache(lambda *arguments: str(macro(*arguments)))


def _once_each(draw: Callable[[Any], str], things: Iterable[Any], keys: Iterable[Hashable]) -> list[str]:
    """A thing's key is all that tells its drawing from another's."""
    drawn: dict[Hashable, str] = {}
    parts = []
    for thing, key in zip(things, keys, strict=True):
        part = drawn.get(key)
        if part is None:
            part = drawn[key] = str(draw(thing))
        parts.append(part)
    return parts


@lru_cache(maxsize=1024)
def _colours(team: Badge) -> tuple[str, str, str]:
    parts = macros("shared/ui.html")
    return str(team.look % COLOURS), str(parts.badge(team)), str(parts.crest(team))


def _totals_shown(scene: Scene, seats: list[int]) -> dict[int, int]:
    if scene.own or scene.lesson.stage == LOBBY:
        return {}
    if scene.scored_ahead:  # Or the score would give the reveal away.
        return {seat: scene.total_before(seat) for seat in scene.totals}
    return scene.totals_with(seats)


def _watching(scene: Scene, seats: list[int]) -> Iterable[bool]:
    game = scene.game
    if game is None:
        return repeat(False)
    idle = scene.room.idle
    return [seat in idle or not game.includes(game.table.side_of(seat)) for seat in seats]


def _standings(scene: Scene, seats: list[int], totals: list[int | None]) -> Iterator[str]:
    standing = _part(partial(macros("classroom/screens/phone.html").standing, scene))
    is_alone = scene.lesson.alone
    is_final = scene.lesson.stage == PODIUM
    for seat, total in zip(seats, totals, strict=True):
        if not scene.places:
            yield ""
        elif is_alone:
            yield standing(total or 0, scene.places[seat], scene.most.get(seat), False)
        else:
            has_won = is_final and seat in scene.totals and scene.places[seat] == 1
            yield standing(total or 0, scene.places[seat], None, has_won)


class _Round:
    """The parts of the round that is on the table."""

    def __init__(self, scene: Scene, game: Game, seats: list[int]) -> None:
        self.scene = scene
        self.game = game
        self.seats = seats
        self.sides = list(map(game.table.side_of, seats))
        self.views = [game.view(side, scene.room) for side in self.sides]
        self.stage = stage_of(scene, game, f"play/{scene.lesson.id}/move")
        self.phone = macros("classroom/screens/phone.html")
        self.mode = macros(f"modes/{game.name}.html")

    def fill(self, frame: Markup, parts: _Parts) -> Iterator[Sequence[str]]:
        parts = {**parts, "hints": self._hints(), "thumb": self._thumbs(), "call": self._calls()}
        if not self._can_be_drawn_apart():
            return fill(frame, {**parts, "verdict": _BLANK, "task": self._whole_tasks(), "row": _BLANK})
        parts["verdict"] = self._verdicts()
        if hasattr(self.mode, "own_rows"):
            return self._with_own_rows(frame, parts)
        below = _once_each(self.mode.below_verdict, self.views, [(view.row, view.focus) for view in self.views])
        return fill(frame, {**parts, "task": below, "row": _BLANK})

    def _with_own_rows(self, frame: Markup, parts: _Parts) -> Iterator[Sequence[str]]:
        parts["task"] = repeat(str(self.mode.below_verdict(self.views[0])))
        rows = self.mode.own_rows(self.views)
        above, _hole, below = frame.partition(hole("row"))
        in_three = zip(fill(above, parts), rows, fill(below, parts), strict=True)
        return ((*start, *row, *end) for start, row, end in in_three)

    def _hints(self) -> Iterable[str]:
        scene = self.scene
        if not (scene.hints or self.game.table.partners):
            return _BLANK
        hints = map(_part(self.phone.hints), map(scene.hints_for, self.seats))
        return map(str.__add__, hints, map(self._partners, self.seats, self.sides))

    def _partners(self, seat: int, side: int) -> str:
        others = self.scene.partners_of(seat)
        return str(self.phone.partners(others, self.scene.side(side))) if others else ""

    def _calls(self) -> Iterable[str]:
        if self.game.wager is None:
            return _BLANK
        scene = self.scene
        call = _part(partial(macros("classroom/screens/calls.html").phone, scene))
        return [
            "" if scene.sides[team].away else call(calling.may_call(self.game, team), scene.call_of(team))
            for team in self.seats
        ]

    def _thumbs(self) -> Iterable[str]:
        scene = self.scene
        drafts = scene.drafts
        if scene.own:  # Nobody else can have moved last.
            drafts = {seat: saved._replace(by=None) for seat, saved in drafts.items()}
        questions = [view.sheet and view.sheet.question for view in self.views]
        shown = list(zip(questions, [view.offers for view in self.views], map(drafts.get, self.sides), strict=True))
        keys = [(id(asked), offers, saved and (saved.version, saved.done, saved.by)) for asked, offers, saved in shown]
        thumbs = _once_each(lambda one: stencil(self.phone.thumb(scene, *one, hole)), shown, keys)
        return [thumb % {"seat": side} for thumb, side in zip(thumbs, self.sides, strict=True)]

    def _whole_tasks(self) -> list[str]:
        task = _part(lambda view: self.phone.task(self.scene, view, self.stage))
        return _once_each(task, self.views, map(id, self.views))  # At a deal, all have the very same view.

    def _can_be_drawn_apart(self) -> bool:
        """In a hall nearly every team's reveal differs, but many have the same verdict, or the same row."""
        is_plain = not (self.scene.lesson.alone or self.stage.options.boards)
        return is_plain and hasattr(self.mode, "below_verdict") and bool(self.game.turned) and not self.game.slot

    def _verdicts(self) -> Iterable[str]:
        if hasattr(self.mode, "verdict") or self.views[0].at_once:
            verdict = getattr(self.mode, "verdict", macros("modes/parts/play.html").my_verdict)
            return _once_each(lambda view: verdict(view, self.stage), self.views, [view.news for view in self.views])
        return _my_verdicts(self.views, self.stage.options.points)


def _my_verdicts(views: list[View], scored: bool) -> Iterator[str]:
    """The macro `my_verdict`, for one card. A hall's guesses nearly all differ, and only in a few words."""
    play = macros("modes/parts/play.html")
    below_outcome = _part(play.below_outcome)

    @cache
    def around(card: int | None, had: bool, points: int, is_guess: bool) -> str:
        return stencil(play.around_outcome(card, had, points, scored, is_guess and hole("said"), hole("why")))

    @cache
    def outcome(mark: Mark) -> str:
        words = {"said": mark.guess and play.said(mark.guess), "why": play.why(mark.gist, scored)}
        return around(mark.card, mark.had, mark.points, bool(mark.guess)) % words

    for view in views:
        below = below_outcome(view.syllabus, view.my_total if view.phase == OVER else None, scored) if view.mine else ""
        yield outcome(mark) + below if (mark := view.my_mark) else below
