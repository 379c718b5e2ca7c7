"""Reading a grid's rows one after another, and gathering them into series."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from anno.formats.cards import MAX_TITLE, split_tags, text_problems
from anno.formats.interpreting.context import Context
from anno.formats.interpreting.rows import RowReading, read_card
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.sheets import Row, tidy
from anno.rules.dating.date_words import fold
from anno.rules.dating.dates import Date
from anno.rules.dating.parsing import is_ambiguous
from anno.rules.languages import LANGUAGES
from anno.rules.messages import Message

_ABOUT_SERIES = ("series", "tags", "to_the_day")
YES = {"1", "1.0", "x", *(word for language in LANGUAGES.values() for word in language.yes.split("|") if word)}
NO = {"", "0", "0.0", *(word for language in LANGUAGES.values() for word in language.no.split("|"))}


@dataclass
class Gathered:
    title: str
    named: bool
    sheet: str
    rows: list[RowReading] = field(default_factory=list)
    to_the_day: bool | None = None  # None if no row says.
    tags: dict[str, None] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)


class SeriesKey(NamedTuple):
    title: str
    number: str = ""  # Tells namesakes apart.


class Unsettled(NamedTuple):
    """A date in which the day or the month may come first."""

    reading: RowReading
    series: Gathered
    text: str


class _Above(NamedTuple):
    """All that a row takes from the rows above it."""

    key: SeriesKey
    named: bool
    handed_down: dict[str, str]
    year: str
    period: Date | None


class _Step(NamedTuple):
    """What came of a row. It holds for as long as the row and what it takes from above are the same."""

    row: Row
    before: _Above
    after: _Above
    reading: RowReading
    is_card: bool = False  # Or should be one.
    about_series: dict[str, str] | None = None
    unsettled: tuple[str, ...] = ()


class Trail(NamedTuple):
    """The steps through a grid, and all that they took from the rest of the file."""

    basis: object
    steps: list[_Step]


class Gatherer:
    def __init__(self, title: str, day_first: bool | None, pictures: Collection[str]) -> None:
        self.title = title
        self.day_first = day_first
        self.pictures = pictures
        self.rows: list[RowReading] = []
        self.series: dict[SeriesKey, Gathered] = {}
        self.unsettled: list[Unsettled] = []

    def gather(self, place: int, grid: Grid, earlier: Trail | None) -> Trail:
        """Takes again only those of the earlier steps that no longer hold."""
        columns = {role: grid.roles.index(role) for role in dict.fromkeys(grid.roles) if role}
        context = Context(grid)
        basis = (len(grid.rows), [*grid.roles], [*grid.headings], {**vars(context)}, self.day_first, {*self.pictures})
        known = earlier.steps if earlier and earlier.basis == basis else None
        above = _Above(SeriesKey((grid.title or self.title)[:MAX_TITLE]), False, {}, context.year, context.period)
        steps = []
        for index, row in enumerate(grid.rows):
            step = known[index] if known else None
            if step is None or step.row is not row or step.before != above:
                step = self._step(grid, columns, context, RowReading(place, index, row.number), above)
            above = step.after
            steps.append(step)
        self._follow(steps, grid.name)
        return Trail(basis, steps)

    def _follow(self, steps: list[_Step], sheet: str) -> None:
        for row, _, after, as_read, is_card, about_series, unsettled in steps:
            reading = as_read.copy()
            self.rows.append(reading)
            if row.left_out:
                continue
            series = self.series.get(after.key)
            if series is None:
                series = self.series[after.key] = Gathered(after.key.title[:MAX_TITLE], after.named, sheet)
            if about_series:
                _add_series_cells(series, about_series)
            if is_card:
                series.rows.append(reading)
            if unsettled:
                self.unsettled += [Unsettled(reading, series, text) for text in unsettled]

    def _step(self, grid: Grid, columns: dict[str, int], context: Context, reading: RowReading, above: _Above) -> _Step:
        """A row that names no series belongs to the one above, as under a merged cell."""
        row = grid.rows[reading.index]
        key, named, handed_down, context.year, context.period = above
        if row.note:
            reading.warnings.append(row.note)
        cells = _filled_by_role(row, columns)
        if row.left_out:
            if "series" in cells and _was_a_card(grid, row, cells):  # The rows below still belong to its series.
                handed_down = {role: text for role, text in cells.items() if role.startswith(_ABOUT_SERIES)}
            return _Step(row, above, above._replace(handed_down=handed_down), reading)
        if cells:
            cells = cells if "series" in cells else handed_down | cells
            handed_down = {}
        if "series" in cells:
            key = SeriesKey(cells["series"].replace("\n", " "), cells.get("series_number", ""))
            named = True
            reading.problems += text_problems(key.title)
        reading.series = key.title[:MAX_TITLE]
        about = {role: text for role, text in cells.items() if role.startswith(("series:", "tags", "to_the_day"))}
        if "to_the_day" in about and (answer := fold(about["to_the_day"])) not in YES | NO:
            reading.warnings.append(Message("“To the day” takes yes or no, not “%(text)s”.", text=answer[:40]))
        is_card = not cells or any(not role.startswith(_ABOUT_SERIES) for role in cells)
        if is_card:
            reading.warnings += _overflow(grid, row)
            context.complete(cells, reading.warnings)
            read_card(reading, cells, self.day_first, self.pictures)
        elif "series" in cells:
            context.enter(reading.series)
        dates = (cells.get("date", ""), cells.get("end", "")) if self.day_first is None and reading.card else ()
        after = _Above(key, named, handed_down, context.year, context.period)
        after = above if after == above else after  # One object serves a whole series.
        return _Step(row, above, after, reading, is_card, about, tuple(filter(is_ambiguous, dates)))


def _filled_by_role(row: Row, columns: dict[str, int]) -> dict[str, str]:
    cells = {role: tidy(row.cell(column)) for role, column in columns.items()}
    return {role: text for role, text in cells.items() if text}


def _was_a_card(grid: Grid, row: Row, cells: dict[str, str]) -> bool:
    """Not a series' heading, nor a row that the importer left out for repeating the headings or lying above them."""
    return bool(cells.keys() & {"title", "date"}) and row.cells != grid.headings and not row.note


def _overflow(grid: Grid, row: Row) -> list[Message]:
    """A separator typed inside a cell pushes the rest of its row past the last heading."""
    last = len(grid.roles) - 1
    if any(grid.headings) and not any(grid.headings[last:]) and not grid.roles[last] and row.cell(last):
        return [Message("This row has more cells than there are headings.")]
    return []


def _add_series_cells(series: Gathered, cells: dict[str, str]) -> None:
    answer = fold(cells.get("to_the_day", ""))
    if answer and answer in YES | NO:
        series.to_the_day = series.to_the_day or answer in YES
    series.tags |= dict.fromkeys(split_tags(cells.get("tags", "")))
    for role, text in cells.items():
        if role.startswith("series:"):
            series.translations.setdefault(role.removeprefix("series:"), text[:MAX_TITLE])
