"""Reads one row of a grid as a card."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from anno.formats.cards import CardData, card_warnings, text_problems
from anno.formats.drawings import is_drawing
from anno.rules.dating.date_words import MONTHS, fold
from anno.rules.dating.dates import Date
from anno.rules.dating.parsing import has_era, parse_date
from anno.rules.dating.spelling import spell_date
from anno.rules.languages import LANGUAGES
from anno.rules.messages import Message, Refusal

_LEVELS = {
    word: level
    for language in LANGUAGES.values()
    for level, words in enumerate(language.levels, 1)
    for word in (*words.split("|"), f"{level}", f"{level}.0", f"{level},0")
} | {"": 1}
_AS_TYPED = ("category", "description", "subject", "confirmed_by", "id", "number", "alt", "credit")


@dataclass(slots=True)
class RowReading:
    """A row with no card and no problem is left out, or is the heading of a series."""

    grid: int  # Indexes into Source.grids and that grid's rows.
    index: int
    number: int
    series: str = ""
    card: CardData | None = None
    problems: list[Message] = field(default_factory=list)
    warnings: list[Message] = field(default_factory=list)
    written: str = ""  # The date's text.
    # These are slow to work out, and asked for whenever a row of the series is mended.
    has_era: bool = False  # As written. Not worked out for a card with an id.
    middle: float = 0  # Of the card's date.

    def copy(self) -> "RowReading":
        """It shares the lists, which `warn` and `refuse` replace. Two more a row would keep the collector busy."""
        return RowReading(
            self.grid,
            self.index,
            self.number,
            self.series,
            self.card,
            self.problems,
            self.warnings,
            self.written,
            self.has_era,
            self.middle,
        )

    def warn(self, *messages: Message) -> None:
        self.warnings = [*self.warnings, *messages]

    def refuse(self, problem: Message) -> None:
        self.card = None
        self.problems = [*self.problems, problem]


def read_card(reading: RowReading, cells: dict[str, str], day_first: bool | None, pictures: Collection[str]) -> None:
    """Fills in the reading from the row's cells, which are keyed by role."""
    title = re.sub(r"[ \t\n]+", " ", cells.get("title", ""))
    translations = _translations(cells)
    reading.written = cells.get("date", "")
    reading.problems += text_problems(title, cells.get("description", ""))
    for texts in translations.values():
        reading.problems += text_problems(texts.get("title", "?"), texts.get("description", ""))
    try:
        date = _date(cells, day_first)
    except Refusal as refusal:
        reading.problems.append(refusal.message)
        return
    if reading.problems:
        return
    reading.warnings += card_warnings(title, date)
    if any("\ufffd" in text for text in cells.values()):
        reading.warnings.append(Message("A letter in this row is damaged. Mend it, or save the file as CSV UTF-8."))
    level = _level(cells.get("level", ""), reading.warnings)
    picture = _picture(cells.get("picture", ""), pictures, reading.warnings)
    typed = {name: cells.get(name, "") for name in _AS_TYPED}
    reading.card = CardData(title, date, level=level, picture=picture, translations=translations, **typed)
    reading.has_era = not reading.card.id and has_era(reading.written)
    reading.middle = date.middle


def _translations(cells: dict[str, str]) -> dict[str, dict[str, str]]:
    translations: dict[str, dict[str, str]] = {}
    for role, text in cells.items():
        name, _, language = role.partition(":")
        if language and name in ("title", "description"):
            translations.setdefault(language, {})[name] = text
    return translations


def _level(text: str, warnings: list[Message]) -> int:
    level = _LEVELS.get(fold(text))
    if level is None:
        warnings.append(Message("The level “%(text)s” is not 1, 2 or 3, so 1 is used.", text=text[:40]))
    return level or 1


def _picture(name: str, pictures: Collection[str], warnings: list[Message]) -> str:
    if not name or name in pictures or is_drawing(name):
        return name
    if re.search(r"//|<|^www\.", name):
        warnings.append(Message("Pictures and other media are not downloaded. Add one in the editor."))
    else:
        warnings.append(Message("The picture “%(name)s” did not come with the file.", name=name[:80]))
    return ""


def _date(cells: dict[str, str], day_first: bool | None) -> Date:
    start = _end(cells.get("date", ""), cells.get("month", ""), cells.get("day", ""), day_first)
    if not cells.keys() & {"end", "end_month", "end_day"}:
        return start
    year = cells.get("end", cells["date"])
    month = cells.get("end_month", "" if "end" in cells else cells.get("month", ""))
    end = _end(year, month, cells.get("end_day", ""), day_first)
    if start == end:
        return start
    if start.form == end.form and start.form in ("decade", "century", "ago"):
        return parse_date(f"{spell_date(start)} to {spell_date(end)}")
    last_month, last_day = end.end
    if (start.first, start.start) > (end.last, (last_month or 12, last_day or 31)):
        raise Refusal("This span ends before it starts.")
    return Date(start.first, end.last, start=start.start, end=end.end)


def _end(year: str, month: str, day: str, day_first: bool | None) -> Date:
    """One end of a date, whose month and day may have columns of their own."""
    date = parse_date(year, day_first=day_first)
    is_bare_year = date.first == date.last and date.start == (0, 0) and date.first >= -9999
    if not (month or day) or not is_bare_year:
        return date
    if not month:
        raise Refusal("There is a day, but no month.")
    month = _without_decimals(month)
    day = _without_decimals(day)
    number = int(month) if month.isdecimal() and len(month) < 3 else MONTHS.get(month, 0)
    if not 1 <= number <= 12:
        raise Refusal("“%(text)s” is not a month.", text=month[:40])
    name = LANGUAGES["en"].writing.months[number - 1]
    era = "BCE" if date.first < 0 else "CE"
    return parse_date(f"{day} {name} {abs(date.first)} {era}")


def _without_decimals(text: str) -> str:
    return re.sub(r"[.,]0*$", "", fold(text))
