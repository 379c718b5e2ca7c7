"""Flask's cookie sessions. A browser sends the same cookie with each request, and it is checked only once a minute."""

import time
from copy import deepcopy
from functools import lru_cache
from typing import Any

from flask import Flask, Request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadSignature


class _Sessions(SecureCookieSessionInterface):
    def __init__(self, app: Flask) -> None:
        self._app = app
        self._read = lru_cache(maxsize=1024)(self._contents)

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        cookie = request.cookies.get(self.get_cookie_name(app))
        contents = self._read(cookie, app.secret_key, time.time() // 60) if cookie else {}
        return self.session_class(deepcopy(contents))

    def _contents(self, cookie: str, _secret: object, _minute: float) -> dict[str, Any]:
        """Restoring a backup changes the secret."""
        serializer = self.get_signing_serializer(self._app)
        assert serializer
        try:
            return dict(serializer.loads(cookie, max_age=int(self._app.permanent_session_lifetime.total_seconds())))
        except BadSignature:
            return {}


def install(app: Flask) -> None:
    app.session_interface = _Sessions(app)
