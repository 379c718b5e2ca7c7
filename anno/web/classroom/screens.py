"""Drawing a lesson's live screens: once for each audience, from one load of its state."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby

from flask import Flask, current_app, render_template
from flask_babel import ngettext
from markupsafe import Markup

from anno.models import Lesson
from anno.models.lessons import LOBBY, PODIUM
from anno.rules.game import OVER, Game
from anno.rules.showing.crowds import Crowd
from anno.rules.showing.views import Offer, View
from anno.rules.table import Options
from anno.services.game import plans, timers
from anno.services.game.ways import calling
from anno.services.names import COLOURS
from anno.services.screens import snapshots, tickets
from anno.services.screens.snapshots import GREY, Badge, Scene
from anno.services.screens.tickets import Audience, Draw, Drawn, Html, Role, Ticket
from anno.web.classroom import typed_answers
from anno.web.classroom.hints import recipients, suggestions
from anno.web.classroom.stencils import cut, fill, hole, stencil
from anno.web.shared.languages import language, speaking
from anno.web.shared.links import entrance
from anno.web.shared.templating import macros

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


def _nobody(_seat: int) -> Badge:
    return Badge(0, "", GREY)


@lru_cache(maxsize=1024)
def _colours(team: Badge) -> dict[str, str]:
    parts = macros("shared/ui.html")
    return {"colour": str(team.look % COLOURS), "badge": str(parts.badge(team)), "crest": str(parts.crest(team))}


def _part(macro: Callable[..., Markup]) -> Callable[..., str]:
    """Drawn once for each set of arguments."""
    return cache(lambda *arguments: str(macro(*arguments)))


class Painter:
    """For one scene in one language. A template for each of 500 teams would take most of a second, so a team's
    screen is put together from parts, and each part is drawn once for all the teams that would see the same."""

    def __init__(self, scene: Scene, seats: Collection[int]) -> None:
        self.scene = scene
        self.lesson = scene.lesson
        self.seats = seats
        self.phone = macros("classroom/screens/phone.html")
        self.tasks: dict[Hashable, str] = {}
        self._is_paused = scene.lesson.paused
        self._play = macros("modes/parts/play.html")
        self._outcome = _part(self._play.outcome)
        self._below_outcome = _part(self._play.below_outcome)
        self.thumbs: dict[Hashable, str] = {}
        self.score = _part(self.phone.score)
        self.hints = _part(self.phone.hints)
        self._idle = _part(self.phone.idle)
        self._calls = _part(partial(macros("classroom/screens/calls.html").phone, scene))
        self.standing = _part(partial(self.phone.standing, scene))

    def draw(self, role: Role, seat: int | None) -> str:
        return "".join(self.pieces(role, seat))

    def pieces(self, role: Role, seat: int | None) -> list[str]:
        return self._team(seat) if role == "team" and seat in self.sides else [self._whole(role, seat)]

    def _whole(self, role: Role, seat: int | None) -> str:
        if role in ("projector", "console"):
            return self._teacher(role)
        seatless = macros("classroom/screens/seatless.html")
        if role == "asking" and seat:
            return str(seatless.asking(self.scene, self.scene.badge(seat)))
        if role == "waiting":
            return str(seatless.waiting(self.scene))
        is_over = self.scene.lesson.stage == PODIUM
        return str(seatless.too_late(self.scene) if is_over else seatless.choosing(self.scene))

    @cached_property
    def frame(self) -> list[str]:
        return cut(self.phone.team(self.scene, hole))

    @cached_property
    def stage(self) -> Stage:
        assert self.scene.game
        return self._stage(self.scene.game, f"play/{self.lesson.id}/move")

    @cached_property
    def sides(self) -> dict[int, Badge]:
        """A pupil who joins a hall does not wait for all its teams to be read."""
        is_for_some = self.lesson.stage == LOBBY and len(self.seats) < _LISTED_TEAMS
        return self.scene.teams_in(self.seats) if is_for_some else self.scene.sides

    @cached_property
    def members(self) -> dict[int | None, list[str]]:
        return self.scene.members_of(self.seats)

    def _team(self, seat: int) -> list[str]:
        scene = self.scene
        badge = self.sides[seat]
        total = self._totals.get(seat)
        parts = {**_colours(badge), "score": "" if total is None else self.score(total)}
        parts["idle"] = self._idle(badge.away, self._watches(seat))
        if self._is_paused:
            return fill(self.frame, parts)
        if scene.game:
            parts |= self._in_round(scene.game, seat)
        elif self.lesson.stage == LOBBY:
            parts["names"] = str(self.phone.names(self.members[seat]))
        else:
            parts["standing"] = self._standing(seat, total or 0) if scene.places else ""
        return fill(self.frame, parts)

    @cached_property
    def _totals(self) -> dict[int, int]:
        scene = self.scene
        if scene.own or self.lesson.stage == LOBBY:
            return {}
        if scene.scored_ahead:  # Or the score would give the reveal away.
            return {seat: scene.total_before(seat) for seat in scene.totals}
        return scene.totals

    def _in_round(self, game: Game, seat: int) -> dict[str, str]:
        scene = self.scene
        side = game.table.side_of(seat)
        view = game.view(side, scene.room)
        hints = self.hints(scene.hints_for(seat) if scene.hints else ())
        if game.table.partners and (partners := scene.partners_of(seat)):
            hints += str(self.phone.partners(partners, scene.side(side)))
        return {
            "hints": hints,
            "verdict": self._verdict(view) if self._is_apart(view) else "",
            "task": self._task(view),
            "thumb": self._thumb(view, side),
            "call": self._call(game, seat),
        }

    def _standing(self, seat: int, total: int) -> str:
        scene = self.scene
        if self.lesson.alone:
            return self.standing(total, scene.places[seat], scene.most.get(seat), False)
        has_won = self.lesson.stage == PODIUM and seat in scene.totals and scene.places[seat] == 1
        return self.standing(total, scene.places[seat], None, has_won)

    def _watches(self, seat: int) -> bool:
        game = self.scene.game
        return game is not None and (seat in self.scene.room.idle or not game.includes(game.table.side_of(seat)))

    def _call(self, game: Game, team: int) -> str:
        if game.wager is None or self.scene.sides[team].away:
            return ""
        return self._calls(calling.may_call(game, team), self.scene.call_of(team))

    def _task(self, view: View) -> str:
        if self._below_verdict and self._is_apart(view):
            return self._once((view.row, view.focus), self._below_verdict, view)
        return self._once(view, self.phone.task, self.scene, view, self.stage)

    @cached_property
    def _below_verdict(self) -> Callable[[View], Markup] | None:
        """In a hall nearly every team's marks differ, but many have the same verdict, or the same cards below it."""
        if self.lesson.alone or self.stage.options.boards:
            return None
        return getattr(macros(f"modes/{self.stage.mode.name}.html"), "below_verdict", None)

    def _is_apart(self, view: View) -> bool:
        return bool(view.mine and self._below_verdict)

    def _verdict(self, view: View) -> str:
        if view.at_once:
            return self._once(view.mine, self._play.my_verdict, view, self.stage)
        scored = self.stage.options.points
        outcome = self._outcome(mark, scored) if (mark := view.my_mark) else ""
        return outcome + self._below_outcome(view.syllabus, view.my_total if view.phase == OVER else None, scored)

    def _once(self, shown: Hashable, macro: Callable[..., Markup], *arguments: object) -> str:
        """`shown` is all that tells one team's part from another's."""
        drawn = self.tasks.get(shown)
        if drawn is None:
            drawn = self.tasks[shown] = str(macro(*arguments))
        return drawn

    def _thumb(self, view: View, seat: int) -> str:
        question = view.sheet and view.sheet.question
        saved = self.scene.drafts.get(seat)
        if saved and self.scene.own:  # Nobody else can have moved last.
            saved = saved._replace(by=None)
        shown = (question, view.offers, saved and (saved.version, saved.done, saved.by))
        thumb = self.thumbs.get(shown)
        if thumb is None:
            thumb = stencil(self.phone.thumb(self.scene, question, view.offers, saved, hole))
            self.thumbs[shown] = thumb
        return thumb % {"seat": seat}

    def _teacher(self, role: Role) -> str:
        scene = self.scene
        game = self.scene.game
        view = game.view(None, scene.room) if game else None
        numbered = scene.round or scene.upcoming
        return current_app.jinja_env.get_template(f"classroom/screens/{role}.html").render(
            scene=scene,
            lesson=self.lesson,
            view=view,
            place=plans.place_in_lesson(numbered) if numbered else None,
            stage=self._stage(game, f"lessons/{self.lesson.id}/move", view) if game else None,
            entrance=entrance(self.lesson.code, self.lesson.address),
            timer=timers.in_force(self.lesson, scene.round),
            typing=None if scene.own and role == "projector" else typed_answers.panel(scene),
            sent_hints=recipients(scene.hints),
            suggestions=suggestions(game) if game and role == "console" else {},
        )

    def _stage(self, game: Game, moves: str, wall: View | None = None) -> Stage:
        badge = _nobody if self.scene.own else self.scene.side
        crowd = Crowd(game, wall) if wall else None
        options = game.table.options
        return Stage(type(game), options, game.turn, game.steps(), badge, moves, crowd, self.scene.partners_of)


def draw(
    lesson_id: int, audiences: Collection[Audience], unchecked: Collection[Ticket], in_pieces: bool = False
) -> Drawn:
    scene = snapshots.load(lesson_id)
    if scene is None:
        return Drawn({}, set(unchecked))
    views: dict[Audience, Html] = {}
    seats = {audience.seat for audience in audiences if audience.seat}
    for code, group in groupby(sorted(audiences, key=lambda one: one.language), lambda one: one.language):
        with speaking(code):
            painter = Painter(scene, seats)
            paint = painter.pieces if in_pieces else painter.draw
            views |= {audience: paint(audience.role, audience.seat) for audience in group}
    return Drawn(views, tickets.revoked(scene, unchecked))


def drawer(app: Flask, in_pieces: bool = False) -> Draw:
    def in_context(lesson_id: int, audiences: Collection[Audience], unchecked: Collection[Ticket]) -> Drawn:
        with app.app_context():
            return draw(lesson_id, audiences, unchecked, in_pieces)

    return in_context


def page(template: str, lesson: Lesson, role: Role, seat: int | None = None, **bearer: str | int) -> str:
    """The page around a screen holds what a fragment must not: the ticket, the CSRF token and the URL prefix."""
    ticket = Ticket(lesson.id, role, seat, language(), **bearer)  # type: ignore[arg-type]
    scene = snapshots.of(lesson)
    with speaking(ticket.language):
        fragment = Painter(scene, [seat] if seat else []).draw(role, seat) if scene else ""
    signed = ticket.sign(current_app.config["SECRET_KEY"])
    return render_template(template, lesson=lesson, fragment=fragment, ticket=signed, role=role)
