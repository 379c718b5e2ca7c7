"""A pupil's phone during a lesson."""

import time

from flask import Blueprint, current_app, flash, g, redirect, render_template, request, url_for
from flask_babel import gettext
from markupsafe import escape
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Lesson, Pupil, db
from anno.models.lessons import LOBBY
from anno.rules.messages import Refusal
from anno.services import access
from anno.services.access import found
from anno.services.game import play
from anno.services.game.ways import calling
from anno.services.names import EMBLEMS
from anno.services.people import devices, handover, identity, joining, looks, teams, turns
from anno.services.people.joining import Seated
from anno.services.screens import snapshots
from anno.services.screens.tickets import Ticket, role_of
from anno.web.classroom import answers, screens
from anno.web.classroom.joining import CodeForm, NameForm, ask_name
from anno.web.shared.forms import Form, beside, loose_number, number, one_of, text
from anno.web.shared.guards import device
from anno.web.shared.play_routes import on_door_thread, on_play_thread
from anno.web.shared.templating import macros

bp = Blueprint("phones", __name__)


class TeamForm(Form):
    team = number(required=False)


class _TurnQuery(Form):
    pupil = loose_number()


class _SeatForm(Form):
    seat = text()


class _CallForm(Form):
    round = number()
    slot = text()
    yes = BooleanField()


class _LookForm(Form):
    emblem = one_of(*EMBLEMS)
    name = text()


class _TicketQuery(Form):
    ticket = text()


def seat_in(lesson_id: int) -> tuple[Lesson, Seated]:
    seated = found(joining.seated(lesson_id, device()))
    return access.any_lesson(lesson_id), seated


@bp.get("/play/<int:lesson_id>")
@on_door_thread
def phone(lesson_id: int) -> str | Response:
    seated = joining.seated(lesson_id, device())
    if not seated:
        return _offer_seat(lesson_id) or redirect(_way_back(lesson_id))
    lesson = access.any_lesson(lesson_id)
    g.is_in_course = not access.course_of(lesson).casual
    g.pupils = joining.sharing(lesson, device())
    g.seat_pass = handover.pass_for(seated.phone) if _may_lose_cookies() and not lesson.alone else ""
    g.answering = None
    if own_seats := turns.own_seats(lesson, device()):
        seated = own_seats.get(_TurnQuery.from_query().pupil.data) or next(iter(own_seats.values()))
        g.answering = seated.pupil
    seat = seated.asked_team or seated.team
    role = role_of(seat, seated.waiting)
    g.told_to_wait = role == "choosing" and devices.was_told_to_wait(lesson_id, device())
    return screens.page(
        "classroom/screens/phone_page.html", lesson, role, seat, phone=seated.phone, edition=seated.edition
    )


def _may_lose_cookies() -> bool:
    """A shared computer's history would hand the seat to its next user, so only an iPhone's address holds it."""
    return "iPhone" in request.user_agent.string


def _offer_seat(lesson_id: int) -> str | None:
    """It takes a tap, or a link's preview in a chat would take the seat."""
    shown = _SeatForm.from_query().seat.data
    lesson = db.session.get(Lesson, lesson_id)
    held = handover.phone_with(lesson, shown) if lesson else None
    return render_template("classroom/joining/handover.html", phone=held, shown=shown) if held else None


@bp.post("/play/<int:lesson_id>/seat")
def _take_seat(lesson_id: int) -> Response:
    if not joining.seated(lesson_id, device()):
        handover.take(found(db.session.get(Lesson, lesson_id)), _SeatForm.checked().seat.data, device())
    return redirect(url_for(".phone", lesson_id=lesson_id))


def _way_back(lesson_id: int) -> str:
    """From a practice whose time is up, to the lesson that gave the time."""
    left = db.session.get(Lesson, lesson_id)
    if left and left.during and joining.seated(left.during, device()):
        return url_for(".phone", lesson_id=left.during)
    return url_for("joining.code")


@bp.get("/screen")
def poll() -> Response:
    """The same view as the stream's, for where a proxy holds streams back."""
    ticket = Ticket.read(_TicketQuery.from_query().ticket.data, current_app.config["SECRET_KEY"])
    drawn = screens.draw(ticket.lesson, [ticket.audience], [ticket]) if ticket else None
    if not ticket or not drawn or drawn.revoked:
        return Response(status=410)
    return Response(drawn.views[ticket.audience], headers={"X-Clock": f"{time.time():.2f}"}, mimetype="text/html")


@bp.get("/play/<int:lesson_id>/stories")
def _stories(lesson_id: int) -> str:
    """Of the cards that the round or the chain has ended on."""
    found(joining.seated(lesson_id, device()))
    game = found(snapshots.load(lesson_id)).game
    return str(macros("classroom/screens/parts.html").stories(game.recap if game else ()))


@bp.get("/play/<int:lesson_id>/rules")
def _rules(lesson_id: int) -> str:
    """Of the round that is up next."""
    found(joining.seated(lesson_id, device()))
    terms = found(snapshots.load(lesson_id)).terms
    if terms is None:
        return str(escape(gettext("No round is up next.")))
    return str(macros("classroom/screens/parts.html").rules(terms))


@bp.post("/play/<int:lesson_id>/draft")
@on_play_thread
def draft(lesson_id: int) -> tuple[Response, int]:
    seated = found(joining.seated(lesson_id, device()))
    sent = answers.sent_draft()
    if sent.seat != seated.team:
        seated = turns.in_seat(lesson_id, device(), seated, sent.round, sent.seat)
    return answers.save(lesson_id, sent, seated.pupil)


@bp.post("/play/<int:lesson_id>/move")
@on_play_thread
def move(lesson_id: int) -> Response:
    (lesson, seated) = seat_in(lesson_id)
    form = answers.MoveForm.checked()
    seat = found(seated.team)
    if lesson.alone:
        play.step_alone(lesson, form.revision.data, form.kind.data, ask_first=not form.confirmed.data)
    else:
        play.move(lesson, form.revision.data, form.move(seat))
    return Response(status=204)


@bp.post("/play/<int:lesson_id>/call")
@on_play_thread
def _call(lesson_id: int) -> Response:
    lesson, seated = seat_in(lesson_id)
    form = _CallForm.checked()
    calling.call(lesson, found(seated.team), form.round.data, form.slot.data, form.yes.data)
    return Response(status=204)


@bp.route("/play/<int:lesson_id>/look", methods=["GET", "POST"])
def _look(lesson_id: int) -> str | Response:
    lesson, seated = seat_in(lesson_id)
    if request.method == "POST" and lesson.stage != LOBBY:
        flash(gettext("The game has begun, so your team keeps its name and its emblem."))
    elif request.method == "POST":
        form = _LookForm.checked()
        with beside("name"):
            looks.choose(lesson, found(seated.team), form.emblem.data, form.name.data)
    elif seated.team and lesson.stage == LOBBY:
        team = teams.seat_of(lesson, seated.team).team
        names = [(name, name) for name in looks.names_for(team)]
        return render_template("classroom/joining/look.html", lesson=lesson, team=team, emblems=EMBLEMS, names=names)
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.post("/play/<int:lesson_id>/team")
@on_door_thread
def team(lesson_id: int) -> Response:
    joining.choose_team(seat_in(lesson_id)[0], device(), TeamForm.checked().team.data)
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.post("/play/<int:lesson_id>/team/leave")
def _leave_team(lesson_id: int) -> Response:
    joining.leave_team(seat_in(lesson_id)[0], device())
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.post("/play/<int:lesson_id>/team/cancel")
def _stop_asking(lesson_id: int) -> Response:
    lesson, _ = seat_in(lesson_id)
    joining.withdraw(lesson, device())
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.post("/play/<int:lesson_id>/code")
def prove(lesson_id: int) -> Response:
    pupil = db.session.get_one(Pupil, seat_in(lesson_id)[1].pupil)
    with beside("code"):
        identity.prove(pupil, device(), CodeForm.checked().code.data)
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.route("/play/<int:lesson_id>/share", methods=["GET", "POST"])
def share(lesson_id: int) -> str | Response:
    """One more pupil at this tablet."""
    lesson, seated = seat_in(lesson_id)
    if lesson.alone or seated.waiting:
        return redirect(url_for(".phone", lesson_id=lesson_id))
    if request.method == "GET":
        return ask_name(lesson, known=[], sharing=True)
    form = NameForm.checked()
    with beside("name"):
        joining.join(lesson, device(), form.name.data, form.pupil.data, sharing=True, returning=form.returning.data)
    return redirect(url_for(".phone", lesson_id=lesson_id))


@bp.post("/play/<int:lesson_id>/leave")
def leave(lesson_id: int) -> Response:
    lesson, _ = seat_in(lesson_id)
    if lesson.alone:
        raise Refusal("That move is not possible now.")
    joining.leave(lesson, device())
    return redirect(url_for("joining.code"))
