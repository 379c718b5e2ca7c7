"""What a date takes from the cells around it: its year, its era, or the day that a spreadsheet's number stands for."""

import re
from datetime import timedelta

from anno.formats.laying_out.columns import in_year, is_date, is_era, lacks_year
from anno.formats.laying_out.source import Grid
from anno.formats.laying_out.splitting import split_line
from anno.formats.unpacking.date_cells import DAY_ZERO
from anno.rules.dating.date_words import simplify
from anno.rules.dating.dates import LATEST_YEAR, Date
from anno.rules.dating.parsing import has_era, parse_date
from anno.rules.messages import Message

_SERIALS = range(LATEST_YEAR + 1, 60_000)  # From 1906 to 2064.
_ALL_BCE = Date(-(10**9), -1)
_DATE_ROLES = ("date", "end")


class Context:
    """Is given a grid's rows in order, as their filled cells by role, and writes each date out in full."""

    def __init__(self, grid: Grid) -> None:
        column = grid.roles.index("date")
        cells = [row.cell(column) for row in grid.rows if not row.left_out]
        headings = [grid.headings[grid.roles.index(role)] for role in ("date", "year") if role in grid.roles]
        is_signed = any(cell.startswith(("-", "−")) for cell in set(cells))
        self.column_is_bce = not is_signed and any(map(_says_only_bce, headings))
        self.period = None if is_signed else _period_of(grid.title) or _period_of(grid.caption)
        self.period_of_all = self.period
        self.has_serials = not self.column_is_bce and _are_serials(cells)
        self.year = ""

    def enter(self, heading: str) -> None:
        has_own_era = bool(re.search(r"\bB?CE\b", simplify(heading))) or is_date(heading)
        self.period = _period_of(heading) if has_own_era else self.period_of_all
        self.year = ""

    def complete(self, cells: dict[str, str], warnings: list[Message]) -> None:
        self._add_year(cells, warnings)
        for role in _DATE_ROLES:
            if role in cells:
                cells[role] = self._with_era(self._from_serial(cells[role], warnings), cells.get("era", ""), warnings)

    def _add_year(self, cells: dict[str, str], warnings: list[Message]) -> None:
        """An empty year continues the one above, as under a merged cell, in a row that has a day or a month."""
        date = cells.get("date", "")
        own = cells.get("year", date if "month" in cells else "")
        self.year = own or self.year
        if not date and (own or "month" in cells) and self.year:
            cells["date"] = self.year
        elif self.year and lacks_year(date):
            cells["date"] = in_year(date, self.year)
        elif "year" in cells and is_date(own) and is_date(date) and parse_date(own).apart_from(parse_date(date)):
            warnings.append(Message("The date is not in the row’s year, %(year)s.", year=own))

    def _from_serial(self, text: str, warnings: list[Message]) -> str:
        number = _serial(text) if self.has_serials else None
        if number is None:
            return text
        warnings.append(Message("%(number)s is read as a spreadsheet’s number for a day.", number=text))
        return (DAY_ZERO + timedelta(days=number)).isoformat()

    def _with_era(self, text: str, era: str, warnings: list[Message]) -> str:
        if not (era or self.column_is_bce or self.period) or has_era(text):
            return text
        if is_era(era):
            return _in_era(text, simplify(era))
        if self.column_is_bce:
            return _in_era(text, "BCE")
        before = _in_era(text, "BCE")
        if self.period and _lies_in(before, self.period) and not _lies_in(text, self.period):
            warnings.append(Message("The year is read as BCE, as the heading says."))
            return before
        return text


def _in_era(text: str, era: str) -> str:
    """A date that takes no era, such as "10,000 years ago", stays as it is."""
    return f"{text} {era}" if is_date(f"{text} {era}") else text


def _lies_in(text: str, period: Date) -> bool:
    return is_date(text) and not parse_date(text).apart_from(period)


def _says_only_bce(heading: str) -> bool:
    simple = simplify(heading[:200])
    return bool(re.search(r"\bBCE\b", simple)) and not re.search(r"\bCE\b", simple)


def _period_of(heading: str) -> Date | None:
    """The years that a heading such as "Greece (all dates BC)" or "Rome (509-27 BC)" speaks of, if any are BCE."""
    if "BCE" not in simplify(heading[:200]):
        return None
    split = None if is_date(heading) else split_line(heading)
    period = parse_date(split.date) if split and is_date(split.date) else None
    if period and period.last > 0:
        return period
    return _ALL_BCE if _says_only_bce(heading) else None


def _serial(text: str) -> int | None:
    found = re.fullmatch(r"(\d{4,5})(?:[.,]\d+)?", text)
    return int(found[1]) if found and int(found[1]) in _SERIALS else None


def _are_serials(cells: list[str]) -> bool:
    """Among plain years a large number is a slip, and a round one is a year BCE that has lost its era."""
    numbers = {cell: _serial(cell) for cell in set(cells)}
    serials = list(filter(None, map(numbers.get, cells)))
    if all(number % 50 == 0 for number in serials):
        return False
    others = [parse_date(cell) for cell in numbers if is_date(cell)]
    if others:
        return all(date.has_month and date.first > 0 for date in others)
    return max(serials) > 9999 or sum(number % 10 > 0 for number in serials) > max(2, len(serials) / 2)
