"""Plain text out of the HTML that Anki and TimelineJS put in their fields."""

import html
import re

from anno.formats.unpacking.sheets import tidy

_HIDDEN = re.compile(r"<(script|style)\b[^<>]*>[^<]*</\1>|\[sound:[^\[\]]*\]", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|p|div|li|h\d|blockquote|cite|td)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_OVERLONG_ENTITY = re.compile(r"&#\d{9,};?")


def plain_text(markup: str) -> str:
    """The result is text like any other, to be escaped where it is shown."""
    text = _HIDDEN.sub("", markup)
    text = _BREAK.sub(" ", text)
    text = _TAG.sub("", text)
    text = html.unescape(_OVERLONG_ENTITY.sub("", text))
    return " ".join(tidy(text).split())
