"""Drawing a lesson's live screens: once for each audience, from one load of its state."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Any

from flask import Flask, current_app, has_app_context, render_template

from anno.models import Lesson
from anno.models.lessons import LOBBY, PODIUM
from anno.services.game import plans, timers
from anno.services.screens import snapshots, tickets
from anno.services.screens.snapshots import Badge, Scene
from anno.services.screens.tickets import Audience, Draw, Drawn, Html, Role, Ticket
from anno.web.classroom import team_screens, typed_answers
from anno.web.classroom.hints import recipients, suggestions
from anno.web.classroom.stages import stage_of
from anno.web.shared.languages import language, speaking
from anno.web.shared.links import entrance
from anno.web.shared.templating import macros

_FEW_TEAMS = 12
_LANGUAGE = attrgetter("language")


class Painter:
    """For one scene in one language."""

    def __init__(self, scene: Scene, seats: Collection[int]) -> None:
        self.scene = scene
        self.lesson = scene.lesson
        self.seats = seats

    def draw(self, role: Role, seat: int | None) -> str:
        (pieces,) = self.draw_all([Audience(role, seat, language())]).values()
        return "".join(pieces)

    def draw_all(self, audiences: Collection[Audience]) -> dict[Audience, Sequence[str]]:
        teams = {one: self._sides[one.seat] for one in audiences if one.role == "team" and one.seat in self._sides}
        drawn = team_screens.in_pieces(self.scene, list(teams.values())) if teams else ()
        of_teams = dict(zip(teams, drawn, strict=True))
        return {one: of_teams.get(one) or [self._whole(one.role, one.seat)] for one in audiences}

    @cached_property
    def _sides(self) -> Mapping[Any, Badge]:
        """A pupil who joins a hall does not wait for all its teams to be read."""
        is_for_some = self.lesson.stage == LOBBY and len(self.seats) < _FEW_TEAMS
        return self.scene.teams_in(self.seats) if is_for_some else self.scene.sides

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
            stage=stage_of(scene, game, f"lessons/{self.lesson.id}/move", view) if game else None,
            entrance=entrance(self.lesson.code, self.lesson.address),
            timer=timers.in_force(self.lesson, scene.round),
            typing=None if scene.own and role == "projector" else typed_answers.panel(scene),
            sent_hints=recipients(scene.hints),
            suggestions=suggestions(game) if game and role == "console" else {},
        )


def draw(
    lesson_id: int, audiences: Collection[Audience], unchecked: Collection[Ticket], in_pieces: bool = False
) -> Drawn:
    scene = snapshots.load(lesson_id)
    if scene is None:
        return Drawn({}, set(unchecked))
    views: dict[Audience, Html] = {}
    seats = {audience.seat for audience in audiences if audience.seat}
    for code, group in groupby(sorted(audiences, key=_LANGUAGE), _LANGUAGE):
        with speaking(code):
            views |= Painter(scene, seats).draw_all(list(group))
    if not in_pieces:
        views = {audience: "".join(pieces) for audience, pieces in views.items()}
    return Drawn(views, tickets.revoked(scene, unchecked))


def drawer(app: Flask, in_pieces: bool = False) -> Draw:
    def in_context(lesson_id: int, audiences: Collection[Audience], unchecked: Collection[Ticket]) -> Drawn:
        with nullcontext() if has_app_context() else app.app_context():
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
