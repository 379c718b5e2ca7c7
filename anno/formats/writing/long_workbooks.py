"""A workbook that is sent while it is written.

XlsxWriter gives nothing until it has every row, and takes longer than a proxy waits. So it makes the workbook of the
first rows, and the others are added to its sheet on the way out.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape

from anno.formats.writing.spreadsheets import CELLS_KEPT, Cell, batches, xlsx_bytes

MOST_ROWS = 1_048_576  # In a sheet, with its headings.
_LONGEST_TEXT = 32_767
_SHEET = "xl/worksheets/sheet1.xml"
_AS_TEXT = b'numFmtId="49"'
# What XML cannot hold is written as _x0000_, and so is the start of a text that looks like that already.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


class _Outlet(io.BytesIO):
    """It cannot tell its place, so a zip file never goes back to what has been taken."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def xlsx_pieces(title: str, rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """The first row is the headings."""
    unread = batches(rows)
    first = next(unread, [])
    with zipfile.ZipFile(io.BytesIO(xlsx_bytes({title: first}))) as short:
        parts = {name: short.read(name) for name in short.namelist()}
    style = 2 if _AS_TEXT in parts["xl/styles.xml"] else 0  # It comes after the plain one and the headings'.
    written = lru_cache(CELLS_KEPT, typed=True)(lambda cell: _cell(cell, style))
    start, end_tag, end = re.sub(rb"<dimension [^>]*>", b"", parts.pop(_SHEET)).partition(b"</sheetData>")
    outlet = _Outlet()
    with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
        with archive.open(_SHEET, "w") as sheet:
            sheet.write(start)
            count = len(first)
            for some in unread:
                lines = (f'<row r="{at}">{"".join(map(written, row))}</row>' for at, row in enumerate(some, count + 1))
                sheet.write("".join(lines).encode("utf-8", "replace"))
                count += len(some)
                yield outlet.take()
            sheet.write(end_tag + end)
    yield outlet.take()


def _cell(cell: Cell, text_style: int) -> str:
    if cell is None or cell == "":
        return "<c/>"
    if not isinstance(cell, str):
        return f"<c><v>{cell}</v></c>" if math.isfinite(cell) else "<c/>"
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(cell[:_LONGEST_TEXT], quote=False))
    return f'<c s="{text_style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'
