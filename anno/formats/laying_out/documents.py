"""A document, in which tables may stand among lines of text."""

from collections.abc import Sequence
from itertools import groupby

from anno.formats.laying_out.asides import without_footnote_marks
from anno.formats.laying_out.columns import is_date
from anno.formats.laying_out.grids import grid_from_sheet
from anno.formats.laying_out.lines import grid_from_lines
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.sheets import Row, Sheet
from anno.rules.messages import Message

_MOST_TABLES = 100  # Any more are read as lines.


def grids_from_document(rows: Sequence[Row]) -> list[Grid]:
    """One for each table, named by the heading above it, and one for all the text if any of it is a card."""
    text: list[Row] = []
    tables: list[Grid] = []
    for is_table, group in groupby(rows, key=lambda row: len(row.cells) > 1):
        run = list(group)
        if is_table and len(tables) < _MOST_TABLES:
            table = grid_from_sheet(Sheet("", without_footnote_marks(run)))
            table.title = table.title or _take_heading(text)
            table.caption = text[-1].cells[0] if text else ""
            tables.append(table)
        else:
            text += run
    if not tables:
        return [grid_from_lines(text)] if text else []
    lines = grid_from_lines(text)
    grids = tables
    if any(is_date(row.cells[1]) and not row.note for row in lines.rows):
        grids = [lines, *tables]
    else:
        _show_as_left_out(text, tables[0])
    if len(grids) > 1:
        for number, grid in enumerate(grids, 1):
            grid.name = grid.title[:40] or str(number)
            grid.left_out = "date" not in grid.roles and any("date" in other.roles for other in grids)
    return grids


def _take_heading(text: list[Row]) -> str:
    if text and text[-1].cells[0].startswith("#"):
        return text.pop().cells[0].strip("#: ")
    return ""


def _show_as_left_out(text: list[Row], table: Grid) -> None:
    why = Message("This line is outside the table, and is left out.")
    table.rows += [Row(row.number, [" ".join(row.filled), *[""] * (len(table.roles) - 1)], True, why) for row in text]
    table.rows.sort(key=lambda row: row.number)
