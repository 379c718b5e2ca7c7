"""What a teacher types about a card, checked field by field."""

from dataclasses import replace
from typing import Any

from flask import request
from flask_babel import gettext
from wtforms import BooleanField

from anno.formats.cards import LEVELS, CardData
from anno.formats.pictures import clean_picture
from anno.models import Series
from anno.services.content import cards, packs
from anno.services.names import name_key
from anno.web.shared.categories import KNOWN
from anno.web.shared.forms import Form, Invalid, beside, number, one_of, text
from anno.web.shared.languages import LANGUAGES, say

_CHECKS = {"title": packs.heading, "description": packs.paragraph}
_CHECKS |= dict.fromkeys(("category", "number", "alt", "credit"), packs.line)
_CHECKS |= dict.fromkeys(("subject", "confirmed_by"), packs.paragraph)


class ShiftForm(Form):
    by = number(-1, 1)


class MoveForm(Form):
    to = number()


class CardForm(Form):
    title, date, description, category, subject, confirmed_by, number, alt, credit = (text() for _ in range(9))
    level = one_of(*map(str, LEVELS), default="1")
    no_picture = BooleanField()
    keep_translations = BooleanField()

    def card(self, series: Series, before: CardData | None = None) -> CardData:
        typed: dict[str, Any] = {}
        for name, check in _CHECKS.items():
            with beside(name):
                typed[name] = check(self[name].data)
        with beside("date"):
            date = cards.read_date(series, self.date.data)
        typed["category"] = stored_category(typed["category"], series)
        card = replace(before or CardData("", date), date=date, level=int(self.level.data), **typed)
        card = replace(card, translations=_translations(card.translations))
        return replace(card, picture="") if self.no_picture.data else card

    def picture(self) -> bytes:
        if not (file := request.files.get("picture")):
            return b""
        with beside("picture"):
            data = clean_picture(file.read())
        if not self.alt.data.strip():
            raise Invalid("alt", gettext("Say what the picture shows, for those who cannot see it."))
        return data


def stored_category(typed: str, series: Series) -> str:
    """One of Anno's own categories is stored by its key, so that it is the same in every pack and language."""
    known = {name_key(say(label)): key for key, (label, *_) in KNOWN.items()}
    if name_key(typed) not in known or typed in cards.categories_in(series.pack_id):
        return typed
    return known[name_key(typed)]


def titles_given(part: str = "title") -> dict[str, str]:
    """The translations that the form has fields for, by language."""
    given = {}
    for code in LANGUAGES:
        if (name := f"{part}:{code}") in request.form:
            with beside(name):
                given[code] = (packs.line if part == "title" else packs.paragraph)(request.form[name])
    return given


def _translations(known: dict[str, dict[str, str]]) -> dict[str, dict[str, str]]:
    merged = {code: dict(texts) for code, texts in known.items()}
    for part in ("title", "description"):
        for code, words in titles_given(part).items():
            merged[code] = packs.translated(merged.get(code, {}), {part: words})
    return {code: texts for code, texts in merged.items() if texts}
