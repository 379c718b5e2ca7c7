"""The projector and the console, and the game master's moves from either."""

import datetime

from flask import current_app, redirect, url_for
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Lesson, Round
from anno.models.lessons import PLAN
from anno.services.access import found
from anno.services.game import drafts, game_master, lessons, play, timers
from anno.services.game.ways import marking_boards
from anno.services.screens import snapshots
from anno.services.screens.tickets import Role
from anno.web.classroom import answers, screens, typed_answers
from anno.web.shared.forms import Form, beside, number, numbered_texts, numbers, text
from anno.web.shared.guards import back, bearer, for_teachers
from anno.web.shared.play_routes import on_play_thread
from anno.web.shared.templating import macros

bp = for_teachers("master", "/lessons/<int:lesson_id>")


class PauseForm(Form):
    paused = BooleanField()


class TimerForm(Form):
    seconds = number(0, 3600)


class TypedForm(Form):
    slot = text()
    seat = number()
    line = text()
    bid = text()
    years = numbered_texts("year-", most=25)
    confirmed = BooleanField()


class _PointsForm(Form):
    seat = number()
    points = number(-1000)  # So that a loss is refused with the round's own range.


class _TeamQuery(Form):
    team = text()


class HintForm(Form):
    hint = text()
    seat = number(required=False)


class SeatsForm(Form):
    seats = numbers()


class CardForm(Form):
    card = number()
    date = text()


class _DateForm(CardForm):
    careful = BooleanField()  # The sender can put a question.
    confirmed = BooleanField()


def screen(lesson: Lesson, role: Role) -> str | Response:
    if lesson.stage == PLAN:
        return redirect(url_for("plans.plan", lesson_id=lesson.id))
    if lesson.alone:
        return redirect(url_for("reviews.lesson", lesson_id=lesson.id))
    return screens.page("classroom/screens/teacher_page.html", lesson, role, teacher=bearer())


@bp.get("")
def projector(lesson: Lesson) -> str | Response:
    return screen(lesson, "projector")


@bp.get("/console")
def console(lesson: Lesson) -> str | Response:
    return screen(lesson, "console")


@bp.post("/open")
def open_room(lesson: Lesson) -> Response:
    lessons.open_room(lesson)
    return redirect(url_for(".projector", lesson_id=lesson.id))


@bp.post("/move")
@on_play_thread
def move(lesson: Lesson) -> Response:
    form = answers.MoveForm.checked()
    is_live = "anno.notify" in current_app.extensions  # Then the hub has the results written, after the screens.
    play.move(lesson, form.revision.data, form.move(None), today=datetime.date.today(), may_owe=is_live)
    return Response(status=204)


@bp.post("/undo")
def undo(lesson: Lesson) -> Response:
    form = answers.MoveForm.checked()
    play.undo(lesson, form.revision.data, form.confirmed.data)
    return Response(status=204)


@bp.post("/hurry")
def _hurry(lesson: Lesson) -> Response:
    timers.hurry_phones(lesson, answers.MoveForm.checked().revision.data)
    return Response(status=204)


@bp.post("/pause")
def pause(lesson: Lesson) -> Response:
    timers.pause(lesson, PauseForm.checked().paused.data)
    return Response(status=204)


@bp.post("/timer")
def timer(lesson: Lesson) -> Response:
    timers.set_timer(lesson, TimerForm.checked().seconds.data)
    return Response(status=204)


@bp.post("/draft")
@on_play_thread
def draft(lesson: Lesson) -> tuple[Response, int]:
    return answers.save(lesson.id, answers.sent_draft(), None)


@bp.post("/rounds/<int:round_id>/typed")
def typed(lesson: Lesson, round: Round) -> Response:
    form = TypedForm.checked()
    place = drafts.Place(lesson.id, round.id, form.slot.data, form.seat.data)
    with typed_answers.naming_cells():
        drafts.type_in(place, form.line.data, form.years.data, form.bid.data, form.confirmed.data)
    return Response(status=204)


@bp.post("/rounds/<int:round_id>/points")
def _enter_points(lesson: Lesson, round: Round) -> Response:
    form = _PointsForm.checked()
    marking_boards.enter(lesson, round, form.seat.data, form.points.data)
    return Response(status=204)


@bp.get("/typed")
def _typed_rows(lesson: Lesson) -> str:
    """In a hall, the rows of the teams whose names match what the game master looks for."""
    scene = found(snapshots.load(lesson.id))
    matching = typed_answers.looked_up(scene, _TeamQuery.from_query().team.data)
    return str(macros("classroom/screens/typing.html").rows(scene, matching))


@bp.post("/rounds/<int:round_id>/discard")
def discard(lesson: Lesson, round: Round) -> Response:
    form = TypedForm.checked()
    drafts.discard(lesson, drafts.Place(lesson.id, round.id, form.slot.data, form.seat.data))
    return Response(status=204)


@bp.post("/rounds/<int:round_id>/hint")
def hint(lesson: Lesson, round: Round) -> Response:
    form = HintForm.checked()
    with beside("hint"):
        game_master.hint(lesson, round, form.hint.data, form.seat.data)
    return Response(status=204)


@bp.post("/rounds/<int:round_id>/hint/withdraw")
def withdraw_hint(lesson: Lesson, round: Round) -> Response:
    form = HintForm.checked()
    game_master.withdraw_hint(lesson, round, form.hint.data, form.seat.data)
    return Response(status=204)


@bp.post("/rounds/<int:round_id>/assign")
def assign(lesson: Lesson, round: Round) -> Response:
    game_master.assign(lesson, round, SeatsForm.checked().seats.data)
    return back()


@bp.post("/rounds/<int:round_id>/void")
def void(lesson: Lesson, round: Round) -> Response:
    game_master.void_card(lesson, round, CardForm.checked().card.data)
    return back()


@bp.post("/rounds/<int:round_id>/restore")
def restore(lesson: Lesson, round: Round) -> Response:
    game_master.restore_card(lesson, round, CardForm.checked().card.data)
    return back()


@bp.post("/rounds/<int:round_id>/date")
def date(lesson: Lesson, round: Round) -> Response:
    form = _DateForm.checked()
    ask_first = form.careful.data and not form.confirmed.data
    with beside("date"):
        game_master.correct_date(lesson, round, form.card.data, form.date.data, ask_first)
    return back()
