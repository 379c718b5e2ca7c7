"""The one way to read what a browser sends, in a form or in the query. A refusal knows its field."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any, Self
from urllib.parse import urlencode

from flask import Flask, request
from flask_wtf import FlaskForm
from flask_wtf.file import FileField
from wtforms import BooleanField, Field, IntegerField, SelectMultipleField, StringField
from wtforms.i18n import get_builtin_gnu_translations
from wtforms.validators import AnyOf, InputRequired, NumberRange, Optional

from anno.models.base import LARGEST_ID
from anno.rules.messages import Refusal
from anno.services.transactions import Unconfirmed
from anno.web.shared.languages import LANGUAGES, language, say


class Invalid(Exception):
    def __init__(self, field: str, text: str) -> None:
        self.field = field
        self.text = text


@cache
def _messages(code: str) -> Any:
    """Flask-WTF would read this catalogue from the disk again for every request, which takes longer than the form."""
    return get_builtin_gnu_translations([code, "en"])


class _Messages:
    """Most forms are right, and need not find out the language."""

    def __getattr__(self, name: str) -> Any:
        return getattr(_messages(language()), name)


class Form(FlaskForm):  # type: ignore[misc]
    class Meta:
        csrf = False  # Every request that changes something has been checked already.

        def get_translations(self, _form: FlaskForm) -> Any:
            return _Messages()

        def bind_field(self, form: FlaskForm, unbound_field: Any, options: dict[str, Any]) -> Any:
            return unbound_field.bind(form=form, label="", **options)  # The templates have the labels.

    @classmethod
    def from_query(cls) -> Self:
        """Not checked: an address that was mistyped, or has gone stale, still opens its page."""
        return cls(formdata=request.args)

    @classmethod
    def checked_query(cls) -> Self:
        return cls.checked(formdata=request.args)

    @classmethod
    def checked(cls, **options: Any) -> Self:
        form = cls(**options)
        if not form.validate():
            field, messages = next(iter(form.errors.items()))
            raise Invalid(field, str(messages[0]))
        return form


@contextmanager
def beside(field: str) -> Iterator[None]:
    """Show a service's refusal beside this field. A question stays a question."""
    try:
        yield
    except Unconfirmed:
        raise
    except Refusal as refusal:
        raise Invalid(field, say(refusal.message)) from refusal


def query_with(**changes: object) -> str:
    """This request's query, for a link that changes part of it."""
    return "?" + urlencode(request.args.to_dict() | changes)


def query_without(name: str) -> dict[str, str]:
    return {key: value for key, value in request.args.items() if key != name}


def install(app: Flask) -> None:
    app.before_request(_refuse_nul)


def _refuse_nul() -> None:
    """PostgreSQL cannot store the character, and nobody can type it."""
    sent = [request.path]
    for fields in (request.args, request.form):
        for values in fields.listvalues():
            sent += values
    if any("\0" in value for value in sent):
        raise Refusal("That text holds a control character. Type it again.")


class _LooseInteger(IntegerField):
    def process_formdata(self, valuelist: list[Any]) -> None:
        if valuelist:
            with suppress(ValueError):
                self.data = int(valuelist[0])


class _KeyedTexts(Field):
    """All the texts whose names are a prefix and a key. `read_key` gives None for what is no key."""

    def __init__(self, prefix: str, read_key: Callable[[str], object], **options: Any) -> None:
        super().__init__(**options)
        self.prefix = prefix
        self.read_key = read_key

    def process(self, formdata: Any, *_defaults: object, **_filters: object) -> None:
        self.data = {}
        for name in formdata or ():
            key = self.read_key(name.removeprefix(self.prefix)) if name.startswith(self.prefix) else None
            if key is not None and isinstance(formdata[name], str):
                self.data[key] = formdata[name]


# These return Any because a field's `data` is typed as optional, which checked() has ruled out.
def text() -> Any:
    return StringField(filters=[lambda value: value or ""])


def number(least: int = 0, most: int = LARGEST_ID, *, required: bool = True) -> Any:
    return IntegerField(validators=[InputRequired() if required else Optional(), NumberRange(least, most)])


def loose_number(default: int | None = None) -> Any:
    """For a query: what is not a number counts as not given."""
    return _LooseInteger(default=default)


def optional_text() -> Any:
    """None if it is not sent, which is not the same as blank."""
    return StringField()


def flag() -> Any:
    """True if it is sent at all, as in `?backs`."""
    return BooleanField(false_values=())


def upload() -> Any:
    """None if no file is chosen."""
    return FileField()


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


def numbered_texts(prefix: str, most: int) -> Any:
    """`cell-0`, `cell-1` and so on, by their numbers."""

    def read_key(key: str) -> int | None:
        return int(key) if re.fullmatch(r"[0-9]{1,9}", key) and int(key) <= most else None

    return _KeyedTexts(prefix, read_key)


def translated_texts(prefix: str) -> Any:
    """`title:fr`, `title:de` and so on, by their languages."""
    return _KeyedTexts(prefix, lambda code: code if code in LANGUAGES else None)
