"""Who is asking, and what every request and reply must pass."""

import gzip
import secrets
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from flask import Blueprint, Flask, current_app, redirect, session, url_for
from flask_babel import gettext
from flask_login import LoginManager, UserMixin, current_user
from htmx_flask import make_response, request
from werkzeug import Response
from werkzeug.routing import IntegerConverter, Map

from anno.models import Teacher
from anno.models.base import LARGEST_ID
from anno.services import access
from anno.services.accounts import teachers

POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
PARTS_OF_PAGES = ("text/css", "text/javascript", "font/woff2")  # Their page's policy holds for them.
_LONG_PAGE = 32_000  # Such a page is a list or a table, which shrinks well with little effort.


@dataclass(eq=False)
class SignedIn(UserMixin):  # type: ignore[misc]
    teacher: Teacher
    sign_in: str = ""  # Tells this sign-in from the teacher's others. Cookies from Anno 1.0 have none.

    def get_id(self) -> str:
        return f"{self.teacher.token}.{self.sign_in}"


class IdConverter(IntegerConverter):
    """A number too large for the database names nothing in it."""

    def __init__(self, url_map: Map) -> None:
        super().__init__(url_map, max=LARGEST_ID)


class _ForTeachers(Blueprint):
    pass


def me() -> Teacher:
    teacher: Teacher = current_user.teacher
    return teacher


def bearer() -> str:
    """What the ticket of a teacher's screen says of whom it was given to."""
    return teachers.bearer_of(me().token, current_user.sign_in)


def device() -> str:
    """This browser's token. It is all that a pupil has for an account, so its cookie lasts."""
    if "device" not in session:
        session["device"] = secrets.token_urlsafe(16)
        session.permanent = not current_user.is_authenticated
    return str(session["device"])


def for_teachers(name: str, prefix: str = "") -> Blueprint:
    """A blueprint whose views need a teacher, and get their course, lesson or round only if it is that teacher's."""
    bp = _ForTeachers(name, __name__, url_prefix=prefix)

    @bp.before_request
    def require_teacher() -> Response | None:
        if not current_user.is_authenticated:
            return to_sign_in()
        values: dict[str, Any] = request.view_args or {}
        if "course_id" in values:
            values["course"] = access.course(me(), values.pop("course_id"))
        if "lesson_id" in values:
            values["lesson"] = access.lesson(me(), values.pop("lesson_id"))
        if "round_id" in values:
            values["round"] = access.round_of(values["lesson"], values.pop("round_id"))
        return None

    return bp


def is_teacher_at_work() -> bool:
    """Whether this is a teacher's route, asked for by a teacher."""
    blueprint = current_app.blueprints.get(request.blueprint or "")
    return isinstance(blueprint, _ForTeachers) and current_user.is_authenticated


def back(fallback: str = "") -> Response:
    """To the page that the request came from. A live screen needs no reload."""
    if is_from_live_screen():
        return Response(status=204)
    if request.htmx:
        return reload_page()
    ours = (request.referrer or "").startswith(request.host_url)
    return redirect(request.referrer if ours else fallback or url_for("joining.start"))


def is_from_live_screen() -> bool:
    return bool(request.headers.get("X-Live"))


def reload_page() -> Response:
    response: Response = make_response("", 204, refresh=True)
    return response


def install(app: Flask) -> None:
    app.url_map.converters["int"] = IdConverter
    logins = LoginManager(app)
    logins.session_protection = None  # It ties a session to an address, and a laptop's address changes.
    logins.user_loader(_signed_in)
    app.after_request(_finish)


def _signed_in(cookie: str) -> SignedIn | None:
    token, _, sign_in = cookie.partition(".")
    teacher = teachers.with_token(token, sign_in)
    return SignedIn(teacher, sign_in) if teacher else None


def to_sign_in() -> Response:
    """A page that holds unsaved typing stays where it is, and shows the sentence."""
    wanted = request.path if request.method == "GET" else None
    headers = {"Location": url_for("accounts.sign_in", next=wanted), "X-Signed-Out": "yes"}
    text = gettext("You are signed out. Sign in again in another tab, then try again here.")
    return Response(text, 302, headers, "text/plain")


def _finish(response: Response) -> Response:
    _add_policies(response)
    if response.status_code in (302, 303) and request.htmx:
        response = _as_htmx_redirect(response)
    if response.mimetype == "text/html" and (response.content_length or 0) > 1000 and request.accept_encodings["gzip"]:
        _compress(response)
    return response


def _add_policies(response: Response) -> None:
    headers = response.headers
    headers["X-Content-Type-Options"] = "nosniff"
    if response.mimetype not in PARTS_OF_PAGES:
        headers["Content-Security-Policy"] = POLICY
        headers["Referrer-Policy"] = "same-origin"
    headers.setdefault("Cache-Control", "no-store")


def _as_htmx_redirect(response: Response) -> Response:
    """Forms are sent by htmx, so that an error leaves what was typed. It would follow a redirect unseen."""
    address = urljoin(request.script_root + "/", response.headers.pop("Location"))
    for_htmx: Response = make_response(response, 200, redirect=address)
    return for_htmx


def _compress(response: Response) -> None:
    page = response.get_data()
    response.set_data(gzip.compress(page, 5 if len(page) < _LONG_PAGE else 1))
    response.headers["Content-Encoding"] = "gzip"
    response.vary.add("Accept-Encoding")
