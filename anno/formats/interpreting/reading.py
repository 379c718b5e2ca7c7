"""The second step of an import: a Source becomes a pack, with every problem and warning."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from anno.formats.cards import MAX_TITLE, CardData, PackData, SeriesData, series_warnings, text_problems
from anno.formats.interpreting.rows import RowReading, read_card
from anno.formats.laying_out.columns import roles_by_heading
from anno.formats.laying_out.source import Grid, Note, Source
from anno.formats.unpacking.sheets import Row, tidy
from anno.rules.date_words import fold
from anno.rules.languages import LANGUAGES
from anno.rules.messages import Message
from anno.rules.parsing import day_order, is_ambiguous

LONGEST_LIST = 10  # A longer list that names no series is split,
SERIES_LENGTH = 7  # into series of at most this many cards.
UNTITLED = "Cards"
_ABOUT_SERIES = ("series", "tags", "to_the_day")
_YES = {"1", "1.0", "x", *(word for language in LANGUAGES.values() for word in language.yes.split("|") if word)}
_NO = {"", "0", "0.0", *(word for language in LANGUAGES.values() for word in language.no.split("|"))}


@dataclass(frozen=True)
class Reading:
    pack: PackData  # The cards that could be read.
    problems: list[Note]
    warnings: list[Note]
    rows: list[RowReading]  # One for each row of each grid, in order.
    ambiguous_date: str = ""  # A date such as 7/4/1776 to ask about, if nothing has settled it.


@dataclass
class _Series:
    title: str
    named: bool
    sheet: str
    rows: list[RowReading] = field(default_factory=list)
    to_the_day: bool = False
    tags: dict[str, None] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)


def read(source: Source) -> Reading:
    """Never refuses: what cannot be read is listed, and the rest is in the pack."""
    problems: list[Note] = []
    warnings = list(source.notes)
    title = (source.title or UNTITLED)[:MAX_TITLE]
    day_first = _day_first(source)
    gathered: dict[tuple[str, str], _Series] = {}
    rows: list[RowReading] = []
    unsettled: list[tuple[RowReading, _Series, str]] = []
    for place, grid in enumerate(source.grids):
        readings = [RowReading(place, index, row.number) for index, row in enumerate(grid.rows)]
        rows += readings
        if grid.left_out:
            continue
        if missing := _missing_columns(grid):
            problems += missing
            continue
        warnings += _column_warnings(grid)
        for reading, cells, series in _rows_in_series(grid, readings, gathered, title):
            read_card(reading, cells, day_first, source.pictures)
            series.rows.append(reading)
            if day_first is None and reading.card:
                unsettled += [(reading, series, cells[r]) for r in ("date", "end") if is_ambiguous(cells.get(r, ""))]
    for reading, series, text in unsettled:
        if series.to_the_day:
            reading.card = None
            reading.problems.append(Message("Say whether the day or the month comes first in %(date)s.", date=text))
        else:
            reading.warnings.append(
                Message("The day or the month may be first in %(date)s: only the year is kept.", date=text)
            )
    _mark_repeats(rows)
    built = [part for series in gathered.values() for part in _build(series, source, warnings)]
    for reading in rows:
        sheet = source.grids[reading.grid].name
        problems += [Note(reading.number, message, sheet) for message in reading.problems]
        warnings += [Note(reading.number, message, sheet) for message in reading.warnings]
    if not problems and not built:
        problems.append(Note(None, Message("No cards were found.")))
    for unknown in sorted(source.tags.keys() - {series.title for series in built}):
        warnings.append(Note(None, Message("There are tags for “%(title)s”, but no such series.", title=unknown)))
    used = {card.picture for series in built for card in series.cards}
    pictures = {name: data for name, data in source.pictures.items() if name in used}
    about = (source.language, source.licence, source.credits, source.extends)
    pack = PackData(title, tuple(built), *about, dict(source.translations), pictures)
    return Reading(pack, problems, warnings, rows, unsettled[0][2] if unsettled else "")


def _day_first(source: Source) -> bool | None:
    """The teacher's answer, or else the order that the other rows agree on."""
    if source.day_first is not None:
        return source.day_first
    shown = {
        day_order(row.cell(column))
        for grid in source.grids
        for column, role in enumerate(grid.roles)
        if role in ("date", "end") and not grid.left_out
        for row in grid.rows
        if not row.left_out
    } - {None}
    return shown.pop() if len(shown) == 1 else None


def _missing_columns(grid: Grid) -> list[Note]:
    missing = {
        "title": Message("No column holds the titles. Choose one, or give it the heading “title”."),
        "date": Message("No column holds the dates. Choose one, or give it the heading “date”."),
    }
    return [Note(None, message, grid.name) for role, message in missing.items() if role not in grid.roles]


def _column_warnings(grid: Grid) -> list[Note]:
    messages = []
    named = roles_by_heading(grid.headings)
    for column, role in enumerate(grid.roles):
        label = grid.label(column)[:80]
        if not role or role in grid.roles[:column]:
            if any(row.cell(column) for row in grid.rows if not row.left_out):
                messages.append(Message("The column “%(column)s” is not used.", column=label))
        elif role == "date" and any(grid.headings) and "date" not in named:
            messages.append(Message("The dates are taken from the column “%(column)s”.", column=label))
        elif role == "title" and any(grid.headings) and "title" not in named:
            messages.append(Message("The titles are taken from the column “%(column)s”.", column=label))
    return [Note(None, message, grid.name) for message in messages]


def _rows_in_series(
    grid: Grid, readings: list[RowReading], gathered: dict[tuple[str, str], _Series], title: str
) -> Iterator[tuple[RowReading, dict[str, str], _Series]]:
    """The rows that should be cards. One that names no series belongs to the one above, as under a merged cell."""
    columns = {role: grid.roles.index(role) for role in dict.fromkeys(grid.roles) if role}
    fallback = (grid.title or title)[:MAX_TITLE]
    key, named = (fallback, ""), False
    handed_down: dict[str, str] = {}
    for row, reading in zip(grid.rows, readings, strict=True):
        reading.warnings += [row.note] if row.note else []
        cells = {role: text for role, column in columns.items() if (text := tidy(row.cell(column)))}
        if row.left_out:
            if "series" in cells and _was_a_card(grid, row, cells):  # The rows below still belong to its series.
                handed_down = {role: text for role, text in cells.items() if role.startswith(_ABOUT_SERIES)}
            continue
        if cells:
            cells = cells if "series" in cells else handed_down | cells
            handed_down = {}
        if "series" in cells:
            key, named = (" ".join(cells["series"].split("\n")), cells.get("series_number", "")), True
            reading.problems += text_problems(key[0])
        series = gathered.get(key) or gathered.setdefault(key, _Series(key[0][:MAX_TITLE], named, grid.name))
        reading.series = series.title
        if _add_series_cells(series, cells, reading) or not cells:
            reading.warnings += _overflow(grid, row)
            yield reading, cells, series


def _was_a_card(grid: Grid, row: Row, cells: dict[str, str]) -> bool:
    """Not a series' heading, nor a row that the importer left out for repeating the headings or lying above them."""
    return bool(cells.keys() & {"title", "date"}) and row.cells != grid.headings and not row.note


def _add_series_cells(series: _Series, cells: dict[str, str], reading: RowReading) -> bool:
    """Gives the series what the row says about it, and tells whether the row says anything else."""
    answer = fold(cells.get("to_the_day", ""))
    series.to_the_day |= answer in _YES
    if answer not in _YES | _NO:
        reading.warnings.append(Message("“To the day” takes yes or no, not “%(text)s”.", text=answer[:40]))
    series.tags |= dict.fromkeys(filter(None, map(str.strip, cells.get("tags", "").split(";"))))
    for role, text in cells.items():
        if role.startswith("series:"):
            series.translations.setdefault(role.removeprefix("series:"), text[:MAX_TITLE])
    return any(not role.startswith(_ABOUT_SERIES) for role in cells)


def _overflow(grid: Grid, row: Row) -> list[Message]:
    """A separator typed inside a cell pushes the rest of its row past the last heading."""
    last = len(grid.roles) - 1
    if any(grid.headings) and not any(grid.headings[last:]) and not grid.roles[last] and row.cell(last):
        return [Message("This row has more cells than there are headings.")]
    return []


def _mark_repeats(rows: list[RowReading]) -> None:
    seen: dict[object, RowReading] = {}
    for row in rows:
        if not row.card:
            continue
        if row.card.id and (other := seen.setdefault(row.card.id, row)) is not row:
            row.card = None
            row.problems.append(Message("Row %(row)s has the same id.", row=other.number))
        elif (other := seen.setdefault((row.series, row.card.title, row.card.date), row)) is not row:
            row.warnings.append(Message("Row %(row)s has the same card.", row=other.number))


def _build(series: _Series, source: Source, warnings: list[Note]) -> Iterator[SeriesData]:
    rows = [row for row in series.rows if row.card]
    if not rows and (series.rows or not series.named):
        return
    count = 1 if series.named or len(rows) <= LONGEST_LIST else -(-len(rows) // SERIES_LENGTH)
    if count > 1:
        message = Message(
            "“%(title)s” is long, so it is split into series: %(count)s.", title=series.title, count=count
        )
        warnings.append(Note(None, message, series.sheet))
    tags = tuple(dict.fromkeys([*source.tags.get(series.title, []), *series.tags]))
    for part in range(count):
        title = series.title if count == 1 else f"{series.title[: MAX_TITLE - 7]} ({part + 1})"
        members = rows[part * len(rows) // count : (part + 1) * len(rows) // count]
        cards: tuple[CardData, ...] = tuple(row.card for row in members if row.card)
        for row in members:
            row.series = title
        if not (source.extends and cards and all(card.is_extra for card in cards)):
            for warning in series_warnings([card.date for card in cards], series.to_the_day):
                message = Message("%(series)s: %(warning)s", series=title, warning=warning)
                warnings.append(Note(members[0].number if members else None, message, series.sheet))
        yield SeriesData(title, cards, series.to_the_day, tags, dict(series.translations))
