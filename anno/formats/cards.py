"""Cards, series and packs as they travel between files and the database, and what may be wrong with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from anno.rules.dating.dates import Date, add_years
from anno.rules.dating.parsing import AROUND
from anno.rules.messages import Message
from anno.rules.scoring import Scale

MAX_TITLE = 200
MAX_DESCRIPTION = 2000
PACK_FIELDS = ("title", "language", "licence", "credits", "extends", "scale")
LEVELS = (1, 2, 3)


@dataclass(frozen=True)
class CardData:
    title: str
    date: Date  # Its to_the_day is never set here: that belongs to the series.
    category: str = ""
    level: int = 1
    description: str = ""
    subject: str = ""
    confirmed_by: str = ""
    id: str = ""
    number: str = ""
    picture: str = ""  # A key of PackData.pictures.
    alt: str = ""
    credit: str = ""
    translations: dict[str, dict[str, str]] = field(default_factory=dict)  # Language, then "title" or "description".

    @property
    def is_extra(self) -> bool:
        """In an extension, a lettered card is an extra for the extended pack's series of the same title."""
        return self.number.isalpha()


@dataclass(frozen=True)
class SeriesData:
    title: str
    cards: tuple[CardData, ...]
    to_the_day: bool = False
    tags: tuple[str, ...] = ()
    translations: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class PackData:
    title: str
    series: tuple[SeriesData, ...]
    language: str = "en"
    licence: str = ""
    credits: str = ""
    extends: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)
    scale: Scale | None = None  # If its file does not say, a shipped pack is standard and a teacher's is fitted.
    points: bool = True


def split_tags(text: str) -> list[str]:
    tags = (tag.strip() for tag in text.split(";"))
    return list(dict.fromkeys(tag for tag in tags if tag))


def text_problems(title: str, description: str = "") -> list[Message]:
    """Why a card cannot have this title and description."""
    problems = []
    if not title.strip():
        problems.append(Message("The title is missing."))
    if len(title) > MAX_TITLE:
        problems.append(Message("A title can have at most %(limit)s characters.", limit=MAX_TITLE))
    if len(description) > MAX_DESCRIPTION:
        problems.append(Message("A description can have at most %(limit)s characters.", limit=MAX_DESCRIPTION))
    return problems


def card_warnings(title: str, date: Date) -> list[Message]:
    """What spoils a card without making it unplayable."""
    for digits in re.findall(r"(?<![\d.,])\d{2,4}(?![.,]?\d)", title):
        if _gives_away(digits, date):
            return [Message("The title gives the year away: %(year)s.", year=digits)]
    return []


def _gives_away(digits: str, date: Date) -> bool:
    """Short numbers are mostly names ("Apollo 11"), so they count only when they are the very year."""
    years = (int(digits), -int(digits))
    as_written = add_years(date.first, AROUND) if date.form == "around" else date.first
    if date.first in years or date.last in years or as_written in years:
        return True
    return len(digits) == 4 and date.guessable and any(date.first <= year <= date.last for year in years)


def series_warnings(dates: Sequence[Date], to_the_day: bool = False) -> list[Message]:
    """What makes a series with these dates pointless to sort."""
    if len(dates) < 2:
        return [Message("A series needs at least two cards to be sorted.")]
    dates = [replace(date, to_the_day=to_the_day) if date.has_month else date for date in dates]
    if min(date.closes for date in dates) >= max(date.opens for date in dates):
        return [Message("All the dates overlap, so these cards cannot be put in a wrong order.")]
    return []
