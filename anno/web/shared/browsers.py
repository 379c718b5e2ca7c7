"""What a browser keeps when it is closed: a language, a theme, and which teachers have signed in on it.

The session cookie cannot hold these, since a teacher's ends with the browser.
"""

from flask import after_this_request, current_app, request, session
from itsdangerous import BadData, URLSafeSerializer
from werkzeug import Response

_COOKIE = "anno_browser"


def recall(name: str) -> str:
    return _kept().get(name) or str(session.get(name, ""))  # Anno 1.0 kept them in the session.


def remember(**values: str) -> None:
    signed = _signer().dumps(_kept() | values)
    config = current_app.config

    @after_this_request
    def set_cookie(response: Response) -> Response:
        response.set_cookie(
            _COOKIE,
            signed,
            max_age=config["PERMANENT_SESSION_LIFETIME"],
            path=config["SESSION_COOKIE_PATH"],
            secure=config["SESSION_COOKIE_SECURE"],
            httponly=True,
            samesite="Lax",
        )
        return response


def _kept() -> dict[str, str]:
    try:
        return dict(_signer().loads(request.cookies[_COOKIE])) if _COOKIE in request.cookies else {}
    except BadData:
        return {}


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], "browser")
