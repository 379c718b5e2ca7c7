"""Tells the lines around a list from its cards: sources, footnotes, blanks to fill in and page numbers."""

import re
from collections.abc import Sequence

from anno.formats.laying_out.columns import heading_words
from anno.formats.unpacking.sheets import Row
from anno.rules.dating.date_words import fold, without_footnotes
from anno.rules.languages import any_of

_SOURCE = re.compile(any_of(lambda language: language.reading.source_label) + r" ?: ?\S")
_PAGE = re.compile(any_of(lambda language: language.reading.page) + r"\.? \d{1,2}(?: ?(?:/|[a-z]{2,3}) ?\d{1,3})?")
_LIST_TITLE = re.compile(rf"\b{any_of(lambda language: language.reading.list_title)}\b")
_OPENING = re.compile(any_of(lambda language: language.reading.opening) + r"\b")
_FOOTNOTE_TEXT = re.compile(r"\[\^?[\w-]{1,20}\]: (?<!\d{3}\]: )")
_BLANK_TO_FILL = re.compile(r"[^\W\d]{1,20}(?: [^\W\d]{1,20})? ?: ?(?:_{3}|\.{5}|…{2})")
_PAGE_NUMBER = re.compile(r"[1-3]?\d(?: / \d{1,2})?")
_LONGEST_LABEL = 80


def find_asides(rows: Sequence[Row]) -> set[int]:
    """Their indexes. A small number alone is a page's if it ends a list whose years stand alone too."""
    texts = [" ".join(row.filled)[:_LONGEST_LABEL] for row in rows]
    asides = {index for index, text in enumerate(texts) if _is_aside(text)}
    years = sum(bool(re.fullmatch(r"\d{4}", text)) for text in texts)
    small = [index for index, text in enumerate(texts) if _PAGE_NUMBER.fullmatch(text)]
    if years > 1 and small == [len(texts) - 1]:
        asides.update(small)
    return asides


def _is_aside(text: str) -> bool:
    words = fold(text)
    return bool(
        _SOURCE.match(words) or _PAGE.fullmatch(words) or _FOOTNOTE_TEXT.match(text) or _BLANK_TO_FILL.match(text)
    )


def names_a_list(text: str) -> bool:
    """As "Key dates"."""
    return bool(_LIST_TITLE.search(heading_words(text)))


def opens_an_answer(text: str) -> bool:
    """As "Sure! Here is a timeline:"."""
    return text.endswith((":", "!", ".")) and bool(_OPENING.match(heading_words(text)))


def without_footnote_marks(rows: Sequence[Row]) -> list[Row]:
    """For a table that was pasted. A line by itself may be a footnote's text, and keeps its mark."""
    return [
        Row(row.number, [without_footnotes(cell).strip() or cell for cell in row.cells]) if len(row.cells) > 1 else row
        for row in rows
    ]
