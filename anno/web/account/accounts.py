"""The first run, invitations, signing in and out."""

import secrets

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask_babel import gettext
from flask_login import current_user, login_user, logout_user
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Teacher
from anno.paths import is_portable, is_windows_bundle
from anno.services.accounts import resetting, room_checks, teachers
from anno.services.names import digest
from anno.services.transactions import Missing
from anno.web.account import restoring
from anno.web.shared import browsers
from anno.web.shared.errors import fail
from anno.web.shared.forms import Form, beside, number, text
from anno.web.shared.guards import SignedIn, me

bp = Blueprint("accounts", __name__)

_MOST_KNOWN = 20  # Teachers who share a classroom's computer.


class Credentials(Form):
    name = text()
    password = text()
    remember = BooleanField()


class _ResetForm(Credentials):
    teacher = number()


class _NextQuery(Form):
    next = text()


def begin_sign_in(teacher: Teacher, remember: bool) -> None:
    login_user(SignedIn(teacher, secrets.token_urlsafe(12)), remember=remember)
    session.permanent = False  # A pupil's cookie lasts, but must not keep a teacher signed in on a shared computer.
    known = list(dict.fromkeys([digest(teacher.token), *browsers.recall("known").split()]))
    browsers.remember(known=" ".join(known[:_MOST_KNOWN]))


def let_in(teacher: Teacher, remember: bool) -> Response:
    _end_sign_in()  # Or nobody could end it any more.
    begin_sign_in(teacher, remember)
    wanted = _NextQuery.from_query().next.data
    ours = wanted.startswith("/") and wanted.replace("/", "").isalnum() and "//" not in wanted
    return redirect(request.script_root + wanted if ours else url_for("home.home"))


def _end_sign_in() -> None:
    if current_user.is_authenticated:
        teacher = me()
        this_one = current_user.sign_in
        logout_user()  # First, so that this browser is signed out even if nothing can be stored.
        teachers.sign_out(teacher, this_one)


@bp.route("/welcome/<token>", methods=["GET", "POST"])
def welcome(token: str) -> str | Response:
    try:
        if request.method == "GET":
            teachers.invitation(token)
            first = teachers.needs_setup()
            may_restore = first and restoring.is_offered()
            return render_template("account/welcome.html", first=first, may_restore=may_restore, token=token)
        form = Credentials.checked()
        teacher = teachers.accept(token, form.name.data, form.password.data)
    except Missing:
        if current_user.is_authenticated:  # An impatient second start opens a second first-run link.
            return redirect(url_for("home.home"))
        reason = gettext("This invitation has been used, has expired or was taken back.")
        advice = gettext("If you made your account with it, sign in. If not, ask for a new link.")
        return _spent(f"{reason} {advice}")
    return let_in(teacher, form.remember.data)


@bp.route("/reset/<token>", methods=["GET", "POST"])
def _reset(token: str) -> str | Response:
    try:
        if request.method == "GET":
            names = [(one.id, one.name) for one in resetting.open_to(token)]
            return render_template("account/reset.html", names=names)
        form = _ResetForm.checked()
        with beside("password"):
            teacher = resetting.reset(token, form.teacher.data, form.password.data)
    except Missing:
        return _spent(gettext("A link for a new password works once, and for a quarter of an hour."))
    flash(gettext("Your password has been changed."))
    return let_in(teacher, form.remember.data)


def _spent(reason: str) -> Response:
    if request.method == "POST":
        return fail(404, reason)
    return Response(render_template("account/spent.html", reason=reason), 404, mimetype="text/html")


@bp.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> str | Response:
    if request.method == "GET":
        wanted = _NextQuery.from_query().next.data or None
        return render_template(
            "account/sign_in.html",
            first=teachers.needs_setup(),
            wanted=wanted,
            is_restored=session.pop("restored", False),
            has_start_menu=is_windows_bundle() and not is_portable(),
            is_portable=is_portable(),
        )
    form = Credentials.checked()
    address = request.remote_addr or ""
    with beside("password"):
        teacher = teachers.sign_in(form.name.data, form.password.data, address, browsers.recall("known"))
    return let_in(teacher, form.remember.data)


@bp.post("/sign-out")
def sign_out() -> Response:
    _end_sign_in()
    session.permanent = "device" in session
    return redirect(url_for(".sign_in"))


@bp.get("/try/<token>")
def _try_room(token: str) -> str:
    """The page that the teacher's phone opens."""
    return render_template("account/room_phone.html", outcome=room_checks.arrive(token, request.remote_addr or ""))
