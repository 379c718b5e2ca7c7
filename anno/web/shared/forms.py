"""What all forms share: they are checked or refused, and a refusal knows its field."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, Self

from flask_wtf import FlaskForm
from wtforms import IntegerField, SelectMultipleField, StringField
from wtforms.i18n import get_builtin_gnu_translations
from wtforms.validators import AnyOf, InputRequired, NumberRange, Optional

from anno.models.base import LARGEST_ID
from anno.rules.messages import Refusal
from anno.web.shared.languages import language, say


class Invalid(Exception):
    def __init__(self, field: str, text: str) -> None:
        self.field, self.text = field, text


@cache
def _messages(code: str) -> Any:
    """Flask-WTF would read this catalogue from the disk again for every request."""
    return get_builtin_gnu_translations([code, "en"])


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # Every request that changes something has been checked already.

        def get_translations(self, _form: FlaskForm) -> Any:
            return _messages(language())

    @classmethod
    def checked(cls, **options: Any) -> Self:
        form = cls(**options)
        if not form.validate():
            field, messages = next(iter(form.errors.items()))
            raise Invalid(field, str(messages[0]))
        return form


@contextmanager
def beside(field: str) -> Iterator[None]:
    """Show a service's refusal beside this field."""
    try:
        yield
    except Refusal as refusal:
        raise Invalid(field, say(refusal.message)) from refusal


# These return Any because a field's `data` is typed as optional, which checked() has ruled out.
def text() -> Any:
    return StringField(filters=[lambda value: value or ""])


def number(least: int = 0, most: int = LARGEST_ID, *, required: bool = True) -> Any:
    return IntegerField(validators=[InputRequired() if required else Optional(), NumberRange(least, most)])


def one_of(*values: str, default: str | None = None) -> Any:
    return StringField(validators=[AnyOf(values)], default=default)


def numbers() -> Any:
    def bounded(value: str) -> int:
        if not 0 <= int(value) <= LARGEST_ID:
            raise ValueError
        return int(value)

    return SelectMultipleField(coerce=bounded, validate_choice=False, default=list)


def texts() -> Any:
    return SelectMultipleField(validate_choice=False, default=list)
