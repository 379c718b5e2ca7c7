"""Dates that read well alone, but not among the others in their file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from anno.formats.interpreting.rows import RowReading
from anno.rules.dating.date_words import MONTHS, fold
from anno.rules.dating.dates import Date
from anno.rules.languages import READ
from anno.rules.messages import Message

_MODERN = 1500
_ANCIENT = 1000  # A list of later years that counts down is taken to run from the newest.
_FEWEST = 4  # Dates, for one to be far from the others.
_FAR_YEARS = 50
_FAR_WIDTHS = 5
_WHOLE_MONTHS = {fold(month) for language in READ for month in language.writing.months}


def mark_lost_centuries(rows: Sequence[RowReading]) -> None:
    """The 40 of "18 June 40" is a problem among modern dates, and in a list whose years are all that short."""
    short = [row for row in rows if _has_short_year(row)]
    if not short:
        return
    dates = [row.card.date for row in rows if row.card and not _has_short_year(row)]
    is_modern = bool(dates) and all(date.first >= _MODERN for date in dates)
    with_months = [row for row in short if row.card and row.card.date.has_month]
    if is_modern:
        lost = short if len(dates) >= max(2, len(short)) else with_months
    elif not dates and len(with_months) > 1:
        lost = with_months
    else:
        lost = [row for row in with_months if _has_cut_month(row.written)]
    for row in lost:
        row.refuse(
            Message(
                "The century is missing in “%(text)s”. Write the year in full, or add CE for the first century.",
                text=row.written,
            )
        )


def _has_short_year(row: RowReading) -> bool:
    """A card with an id comes from a pack, whose dates were written out by Anno."""
    if not row.card or row.card.id:
        return False
    date = row.card.date
    return date.form == "plain" and 0 < date.first <= date.last < 100 and not row.has_era


def _has_cut_month(text: str) -> bool:
    """As a spreadsheet writes it: "Jul 69"."""
    return any(word in MONTHS and word not in _WHOLE_MONTHS for word in re.findall(r"[a-z]+", fold(text)))


def mark_lost_eras(rows: Sequence[RowReading]) -> None:
    """People write BC once, or not at all, and let the years count down. They are read as written."""
    dated = [row for row in rows if row.card and not row.card.id]
    if not any(_year_of(row) < 0 or row.has_era for row in dated):
        _mark_countdown(dated)
    last_bce = 0
    for row in dated:
        year = _year_of(row)
        if year < 0 or row.has_era:
            last_bce = -year
        elif year <= last_bce:
            row.warn(Message("This year comes after one BCE, and is read as CE. Add BCE if it is not."))
        else:
            last_bce = 0  # The list has come into the common era.


def _year_of(row: RowReading) -> int:
    return row.card.date.first if row.card else 0


def _mark_countdown(rows: list[RowReading]) -> None:
    years = list(map(_year_of, rows))
    down = sum(later < year for year, later in pairwise(years))
    up = sum(later > year for year, later in pairwise(years))
    if down > max(1, up) and (max(years) if up else min(years)) < _ANCIENT:
        for row in rows:
            row.warn(Message("The years count down, and are read as CE. Add BCE if they are not."))


def mark_far_date(rows: Sequence[RowReading]) -> None:
    """The earliest or the latest of a series, if all the others lie close together. A card with a source is spared."""
    cards = [(row.card, row) for row in rows if row.card and row.card.date.guessable]
    if len(cards) < _FEWEST:
        return
    cards.sort(key=lambda pair: pair[1].middle)
    for (card, row), others in ((cards[0], cards[1:]), (cards[-1], cards[:-1])):
        if _is_far(card.date, others[0][0].date, others[-1][0].date) and not (card.id or card.confirmed_by):
            row.warn(Message("This date is far from all the others. Is it a typing slip?"))


def _is_far(date: Date, earliest: Date, latest: Date) -> bool:
    distance = max(earliest.first - date.last, date.first - latest.last)
    return distance > max(_FAR_YEARS, _FAR_WIDTHS * (latest.last - earliest.first))
