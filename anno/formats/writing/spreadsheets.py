"""Writes tables that open correctly in a spreadsheet, and in which people's text never becomes a formula."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from xlsxwriter.format import Format
    from xlsxwriter.worksheet import Worksheet

Cell = str | int | float | None

ROWS_AT_ONCE = 500
CELLS_KEPT = 4096  # As they are written, since a long table says the same things again and again.

# A spreadsheet that expects the other separator ignores the quotes, and starts a cell inside the text.
_CELL_START = r"(?<![^;,\r\n])"
# Leading apostrophes count too, so that a text which looks escaped already survives the way back.
_FORMULA = r"""(?=(?:['"]|[^\S\r\n])*[=+\-@＝＋－＠])"""
_UNESCAPED = re.compile(_CELL_START + _FORMULA)
_ESCAPED = re.compile(f"{_CELL_START}'{_FORMULA}")


class Verbatim(str):
    """A cell that is a format's own word, and nobody's text. It is written as it is."""


def escape_formula(text: str) -> str:
    return _UNESCAPED.sub("'", text)


def unescape_formula(text: str) -> str:
    return _ESCAPED.sub("", text) if "'" in text else text


def csv_bytes(rows: Iterable[Sequence[Cell]], separator: str = ",") -> bytes:
    return b"".join(csv_pieces(rows, separator))


def csv_pieces(rows: Iterable[Sequence[Cell]], separator: str = ",") -> Iterator[bytes]:
    """UTF-8 with the mark that Excel needs. With ";", for French and German Excel, decimals take a comma."""

    point = "," if separator == ";" else "."

    @lru_cache(CELLS_KEPT, typed=True)
    def written(cell: Cell) -> Cell:
        if isinstance(cell, float):
            return str(cell).replace(".", point) if math.isfinite(cell) else None
        return escape_formula(cell) if isinstance(cell, str) and not isinstance(cell, Verbatim) else cell

    yield codecs.BOM_UTF8
    for some in batches(rows):
        output = io.StringIO()
        csv.writer(output, delimiter=separator).writerows(map(written, row) for row in some)
        yield output.getvalue().encode("utf-8", "replace")


def batches(rows: Iterable[Sequence[Cell]]) -> Iterator[list[Sequence[Cell]]]:
    unread = iter(rows)
    while some := list(islice(unread, ROWS_AT_ONCE)):
        yield some


def xlsx_bytes(sheets: Mapping[str, Iterable[Sequence[Cell]]]) -> bytes:
    """The first row of each sheet is its headings. Names that Excel would refuse are mended."""
    import xlsxwriter  # A server that exports nothing need not hold it in memory.

    output = io.BytesIO()
    taken: set[str] = set()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        text = workbook.add_format({"num_format": "@"})
        for name, rows in sheets.items():
            _fill(workbook.add_worksheet(_sheet_name(name, taken)), rows, bold, text)
    return output.getvalue()


def _fill(sheet: "Worksheet", rows: Iterable[Sequence[Cell]], bold: "Format", text: "Format") -> None:
    widths: dict[int, int] = {}
    for number, row in enumerate(rows):
        is_headings = number == 0
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 8), len(str(cell)))
            if isinstance(cell, str):
                _write_text(sheet, number, column, cell, bold if is_headings else text)
            elif cell is not None and math.isfinite(cell):
                sheet.write_number(number, column, cell, bold if is_headings else None)
    for column, width in widths.items():
        sheet.set_column(column, column, min(width + 2, 60))
    sheet.freeze_panes(1, 0)


def _write_text(sheet: "Worksheet", row: int, column: int, text: str, style: "Format") -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and write it unescaped.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    elif text:
        sheet.write_string(row, column, text, style)


def _sheet_name(wanted: str, taken: set[str]) -> str:
    base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:31].strip("' ") or "Sheet"
    name = base
    number = 1
    while name.lower() in taken | {"history"}:  # Excel keeps that name for itself.
        number += 1
        name = f"{base[:26]} {number}"
    taken.add(name.lower())
    return name
