"""The language of the screens. A browser gets its own language until someone chooses another."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, lru_cache
from io import BytesIO

from babel import localedata
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations
from flask import Flask, has_request_context, request
from flask_babel import Babel, Domain, force_locale, get_locale
from markupsafe import Markup, escape

from anno.paths import PACKAGE
from anno.rules import languages
from anno.rules.messages import Message
from anno.web.shared import browsers

LANGUAGES = {code: one.name for code, one in languages.LANGUAGES.items()}

_spoken = ContextVar("language", default="")


@cache
def catalogue(language: str) -> NullTranslations:
    """Compiled when first needed, so that there is no build step and no compiled file to go stale."""
    path = PACKAGE / "translations" / f"{language}.po"
    compiled = BytesIO()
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
    if spoken := _spoken.get():
        return spoken
    if not has_request_context():
        return str(get_locale().language)
    if "anno.language" not in request.environ:
        request.environ["anno.language"] = browsers.recall("language") or _asked_for()
    return str(request.environ["anno.language"])


def _asked_for() -> str:
    wanted = (code.replace("_", "-").split("-")[0].lower() for code in request.accept_languages.values())
    return next((code for code in wanted if code in LANGUAGES), "en")


@cache
def locale_of(code: str) -> str:
    """Babel writes numbers and today's date. In a language that it has no data for, those are as in English."""
    return code if localedata.exists(code) else "en"


def decimal_point() -> str:
    return languages.language_of(language()).writing.point


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For live screens. Asking Flask-Babel for the language at every word took a tenth of a drawing."""
    token = _spoken.set(code)
    try:
        with force_locale(locale_of(code)):
            yield
    finally:
        _spoken.reset(token)


def say(message: Message | str | int) -> str:
    if not isinstance(message, Message):
        return str(message)
    values = {name: say(value) for name, value in message.values.items()}
    return catalogue(language()).gettext(message.template) % values


def _gettext(message: str, /, **values: object) -> Markup:
    """Jinja's own `_`, in a third of the time. The message is markup, and the values are escaped."""
    return _filled(catalogue(language()).gettext(message), values) if values else _fixed(language(), message)


@lru_cache(maxsize=4096)
def _fixed(code: str, message: str) -> Markup:
    return Markup(catalogue(code).gettext(message) % {})


def _ngettext(one: str, many: str, count: int, /, **values: object) -> Markup:
    return _filled(catalogue(language()).ngettext(one, many, count), {"num": count, **values})


def _filled(message: str, values: dict[str, object]) -> Markup:
    return Markup(message % {name: value if type(value) is int else escape(value) for name, value in values.items()})


def _chosen_theme() -> str:
    return browsers.recall("theme") or "auto"


def install(app: Flask) -> None:
    def choose() -> str:
        return locale_of(language()) if has_request_context() else "en"

    Babel(app, locale_selector=choose).domain_instance = Catalogues()
    app.jinja_env.globals.update(_=_gettext, ngettext=_ngettext, chosen_theme=_chosen_theme)
