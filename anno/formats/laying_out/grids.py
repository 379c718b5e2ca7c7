"""Finds the title, the headings and the cards in a sheet."""

import re
from collections.abc import Sequence

from anno.formats.laying_out import timelinejs
from anno.formats.laying_out.columns import fill_roles, is_date, roles_by_heading
from anno.formats.laying_out.lines import grid_from_lines
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.sheets import Row, Sheet
from anno.rules.messages import Message

_PREAMBLE = 30  # How far down the headings may be.


def find_headings(rows: Sequence[Row]) -> int | None:
    """The index of the row with the most known headings, above the first card."""
    best, most = None, 0
    for index, row in enumerate(rows[:_PREAMBLE]):
        roles = set(roles_by_heading(row.cells)) - {""}
        if any(is_date(cell) for cell in row.filled[:100]):
            if best is not None and most > 1:
                break
        elif len(row.filled) > 1 and len(roles) > most and (len(roles) > 1 or index == _first_wide(rows)):
            best, most = index, len(roles)
    return best


def _first_wide(rows: Sequence[Row]) -> int:
    return next((index for index, row in enumerate(rows[:_PREAMBLE]) if len(row.filled) > 1), 0)


def grid_from_sheet(sheet: Sheet) -> Grid:
    rows = sheet.rows
    if all(len(row.filled) == 1 for row in rows):
        return grid_from_lines(rows, sheet.name)
    width = max(len(row.cells) for row in rows)
    at = find_headings(rows)
    if at is not None and timelinejs.has_headings(rows[at].cells):
        return timelinejs.grid_from_rows(rows[at].cells, rows[at + 1 :], sheet.name)
    top = _first_wide(rows) if at is None else at
    headed = at is not None or _has_unknown_headings(rows[top:], width)
    headings = _padded(rows[top].cells if headed else [], width)
    body = [Row(row.number, _padded(row.cells, width)) for row in rows[top + headed :]]
    grid = Grid(sheet.name, body, headings, fill_roles(roles_by_heading(headings), body, describe=not headed))
    above = [Row(row.number, _padded(row.cells, width)) for row in rows[:top]]
    if above and len(above[0].filled) == 1 and not is_date(above[0].filled[0]):
        grid.title = " ".join(above[0].filled[0].lstrip("# ").split())
        if headed:
            del above[0]
        else:  # It could also be a card that lacks its date.
            above[0].left_out, above[0].note = True, Message("This row has no date, and is taken as the title.")
    if headed:
        for row in above:
            row.left_out, row.note = True, Message("This row is above the headings, and is left out.")
        for row in body:
            if row.cells == headings:
                row.left_out, row.note = True, Message("This row repeats the headings, and is left out.")
    else:
        turn_reversed_rows(grid)
    grid.rows = above + body
    return grid


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _has_unknown_headings(rows: Sequence[Row], width: int) -> bool:
    """Whether the first row has a word where the others have dates."""
    roles = fill_roles([""] * width, rows[1:], describe=False)
    if "date" not in roles or any(is_date(cell) for cell in rows[0].filled[:100]):
        return False
    cell = rows[0].cell(roles.index("date"))
    return bool(cell) and not re.search(r"\d\d", cell)


def turn_reversed_rows(grid: Grid) -> None:
    """Flash cards often have the date on either side."""
    if not {"title", "date"} <= set(grid.roles):
        return
    title, date = grid.roles.index("title"), grid.roles.index("date")
    for row in grid.rows:
        if row.cells[date] and not is_date(row.cells[date]) and is_date(row.cells[title]):
            row.cells[title], row.cells[date] = row.cells[date], row.cells[title]
            row.note = Message("The title and the date were the other way round.")
