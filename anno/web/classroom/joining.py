"""From a code or a QR code to a seat."""

import secrets

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask_login import current_user
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Assignment, Lesson, Pupil
from anno.services.names import read_code
from anno.services.people import devices, identity, joining, roster
from anno.web.shared.forms import Form, beside, number, text
from anno.web.shared.guards import device
from anno.web.shared.links import seal
from anno.web.shared.play_routes import on_door_thread

bp = Blueprint("joining", __name__)


class CodeForm(Form):
    code = text()


class NameForm(Form):
    name = text()
    pupil = number(required=False)
    returning = BooleanField()


class _SlipForm(CodeForm):
    name = text()


class _SealQuery(Form):
    s = text()


def target_of(code: str) -> Lesson | Assignment:
    shown = _SealQuery.from_query().s.data
    scanned = secrets.compare_digest(shown.encode(), seal(read_code(code)).encode())
    return joining.look_up(code, device(), request.remote_addr or "", scanned)


def ask_name(lesson: Lesson, known: list[Pupil], sharing: bool = False) -> str:
    offered_first = {pupil.id for pupil in known}
    others = [pupil for pupil in joining.names_to_pick(lesson) if pupil.id not in offered_first]
    return render_template(
        "classroom/joining/name.html",
        lesson=lesson,
        known=known,
        others=others,
        labels=roster.labels_among(lesson.course_id, [*known, *others]),
        sharing=sharing,
    )


@bp.get("/")
def start() -> str | Response:
    return redirect(url_for("home.home")) if current_user.is_authenticated else code()


@bp.route("/join", methods=["GET", "POST"])
def code() -> str | Response:
    if request.method == "GET":
        token = device()
        farewell = devices.farewell(token)
        return render_template(
            "classroom/joining/code.html",
            running=None if farewell == "removed" else joining.running_lesson(token),
            mine=identity.trusted(token),
            farewell=farewell,
        )
    typed = read_code(CodeForm.checked().code.data)
    if len(typed) == devices.PERSONAL_CODE_LENGTH:
        session["slip"] = typed  # Not in the address, where the browser's history would keep it.
        return redirect(url_for("._slip"))
    with beside("code"):
        found = str(target_of(typed).code)
    return redirect(url_for(".name", code=found, s=seal(found)))


@bp.route("/me", methods=["GET", "POST"])
def _slip() -> str | Response:
    """The address on a pupil's slip."""
    if request.method == "GET":
        return render_template("classroom/joining/slip.html", code=session.pop("slip", ""))
    form = _SlipForm.checked()
    with beside("code"):
        pupil = identity.read_slip(device(), request.remote_addr or "", form.name.data, form.code.data)
    return redirect(url_for("pupils.mine", pupil_id=pupil.id))


@bp.route("/j/<code>", methods=["GET", "POST"])
@on_door_thread
def name(code: str) -> str | Response:
    lesson = target_of(code)
    if isinstance(lesson, Assignment):
        return redirect(url_for("alone.homework", code=lesson.code, s=seal(lesson.code)))
    if request.method == "POST":
        form = NameForm.checked()
        with beside("name"):
            joining.join(lesson, device(), form.name.data, form.pupil.data, returning=form.returning.data)
    elif not joining.seated(lesson.id, device()):
        known = [one.pupil for one in identity.recognised(lesson.course_id, device())]
        return ask_name(lesson, known)
    return redirect(url_for("phones.phone", lesson_id=lesson.id))
