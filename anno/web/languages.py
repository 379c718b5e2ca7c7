"""English, French and German. A browser gets its own language until someone chooses another."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from io import BytesIO

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Blueprint, Flask, has_request_context, request
from flask_babel import Babel, Domain, force_locale, get_locale
from markupsafe import Markup
from werkzeug import Response

from anno.paths import PACKAGE
from anno.rules.messages import Message
from anno.web import browsers
from anno.web.guards import back

LANGUAGES = {"en": "English", "fr": "Français", "de": "Deutsch"}
THEMES = ("light", "dark", "auto")

bp = Blueprint("languages", __name__)
_spoken = ContextVar("language", default="")


@cache
def catalogue(language: str) -> NullTranslations:
    """Compiled when first needed, so that there is no build step and no compiled file to go stale."""
    path, compiled = PACKAGE / "translations" / f"{language}.po", BytesIO()
    if not path.exists():
        return NullTranslations()
    with path.open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return Translations(compiled)


class Catalogues(Domain):  # type: ignore[misc]
    def get_translations(self) -> NullTranslations:
        return catalogue(language())


def language() -> str:
    return _spoken.get() or str(get_locale().language)


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For live screens. Asking Flask-Babel for the language at every word took a tenth of a drawing."""
    token = _spoken.set(code)
    try:
        with force_locale(code):
            yield
    finally:
        _spoken.reset(token)


def say(message: Message | str | int) -> str:
    if not isinstance(message, Message):
        return str(message)
    return catalogue(language()).gettext(message.template) % {
        name: say(value) for name, value in message.values.items()
    }


def _gettext(message: str, /, **values: object) -> Markup:
    """Jinja's own `_`, without its detours. The message is markup, and the values are escaped."""
    return Markup(catalogue(language()).gettext(message)) % values if values else _fixed(language(), message)


@lru_cache(maxsize=4096)
def _fixed(code: str, message: str) -> Markup:
    return Markup(catalogue(code).gettext(message) % {})


def _ngettext(one: str, many: str, count: int, /, **values: object) -> Markup:
    return Markup(catalogue(language()).ngettext(one, many, count)) % {"num": count, **values}


def _chosen_theme() -> str:
    return browsers.recall("theme") or "auto"


def install(app: Flask) -> None:
    def choose() -> str:
        if not has_request_context():
            return "en"
        wanted = (code.replace("_", "-").split("-")[0].lower() for code in request.accept_languages.values())
        return browsers.recall("language") or next((code for code in wanted if code in LANGUAGES), "en")

    Babel(app, locale_selector=choose).domain_instance = Catalogues()
    app.jinja_env.globals.update(_=_gettext, ngettext=_ngettext, chosen_theme=_chosen_theme)


@bp.post("/preferences")
def preferences() -> Response:
    allowed = {"language": tuple(LANGUAGES), "theme": THEMES}
    browsers.remember(**{name: value for name, value in request.form.items() if value in allowed.get(name, ())})
    return Response(status=204, headers={"HX-Refresh": "true"}) if request.headers.get("X-Live") else back()
