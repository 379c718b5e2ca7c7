"""Measures a workbook before calamine opens it.

Calamine holds the whole rectangle around a sheet's cells, so one stray cell in a 5 kB file can cost a gigabyte.
"""

import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from xml.parsers import expat

from anno.formats.limits import MAX_CELLS, MAX_UPLOAD, check_cells, check_rows
from anno.formats.unpacking.archives import damaged
from anno.formats.unpacking.compound_files import workbook_stream
from anno.formats.unpacking.sheets import column_letters
from anno.rules.messages import Refusal

_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d+)")
_XLS_CELLS = {0x0006, 0x00BD, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_XLS_RUN_OF_NUMBERS = 0x00BD
_XLS_NEW_SHEET = 0x0809
_XLS_PASSWORD = 0x002F


class _Extent:
    """Refuses a workbook as soon as its filled cells pass a limit. Rows and columns count from 1."""

    def __init__(self) -> None:
        self.rows = 0
        self.text = 0
        self.earlier = 0  # The cells of the sheets before this one.
        self.height = 0
        self.width = 0

    def new_sheet(self) -> None:
        self.earlier += self.height * self.width
        self.height = self.width = 0
        check_cells(self.earlier)

    def fill(self, row: int, column: int, rows: int = 1) -> None:
        if row > self.height:
            self.rows += rows
            check_rows(self.rows)
        self.height = max(self.height, row)
        self.width = max(self.width, column)
        if self.height * self.width > MAX_CELLS:
            raise Refusal(
                "A sheet reaches to row %(row)s and column %(column)s, which is more than 2,000,000 cells. "
                "Delete the stray cells, or copy the table to a new workbook.",
                row=self.height,
                column=column_letters(self.width - 1),
            )

    def add_text(self, length: int) -> None:
        self.text += length
        if self.text > 2 * MAX_UPLOAD:  # Shared text is counted where it is kept and where it is used.
            raise Refusal("The workbook holds more than 50 MB of text.")


def _scan(
    archive: zipfile.ZipFile, name: str, start: Callable[[str, dict[str, str]], None], text: Callable[[str], None]
) -> None:
    def refuse_entities(*_: object) -> None:
        raise damaged()

    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = refuse_entities
    parser.buffer_text = True
    with archive.open(name) as member:
        while chunk := member.read(1 << 20):
            parser.Parse(chunk)


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def check_xlsx(archive: zipfile.ZipFile) -> None:
    scanner = _XlsxScanner()
    for name in _xml_files(archive, "xl/sharedstrings"):
        _scan(archive, name, scanner.start, scanner.shared_text)
    for name in _xml_files(archive, "xl/worksheets/"):
        _scan(archive, name, scanner.start, scanner.cell_text)


def _xml_files(archive: zipfile.ZipFile, beginning: str) -> Iterator[str]:
    for name in archive.namelist():
        path = name.lower().replace("\\", "/")
        if path.startswith(beginning) and path.endswith(".xml"):
            yield name


class _XlsxScanner:
    def __init__(self) -> None:
        self.extent = _Extent()
        self.shared_lengths: list[int] = []
        self.row = 0
        self.column = 0
        self.is_shared = False  # This cell holds the number of a shared text.

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "c":
            self._next_cell(attributes)
        elif tag in ("v", "is"):
            self.extent.fill(self.row, self.column)
        elif tag == "row":
            self.row = int(attributes.get("r", self.row + 1))
            self.column = 0
        elif tag == "sheetData":
            self.row = 0
            self.extent.new_sheet()
        elif tag == "si":
            self.shared_lengths.append(0)
            check_cells(len(self.shared_lengths))

    def shared_text(self, text: str) -> None:
        self.extent.add_text(len(text))
        if self.shared_lengths:
            self.shared_lengths[-1] += len(text)

    def cell_text(self, text: str) -> None:
        length = self.shared_lengths[int(text)] if self.is_shared and text.isdigit() else len(text)
        self.extent.add_text(length)

    def _next_cell(self, attributes: dict[str, str]) -> None:
        self.is_shared = attributes.get("t") == "s"
        if found := _REFERENCE.fullmatch(attributes.get("r", "")):
            self.row = int(found[2])
            self.column = _column_number(found[1])
        else:
            self.column += 1


def check_ods(archive: zipfile.ZipFile) -> None:
    extent = _Extent()
    row = column = 0
    rows = columns = 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, rows, columns
        if tag == "table":
            row = 0
            extent.new_sheet()
        elif tag == "table-row":
            rows = int(attributes.get("table:number-rows-repeated", 1))
            row = row + rows
            column = 0
        elif tag in ("table-cell", "covered-table-cell"):
            columns = int(attributes.get("table:number-columns-repeated", 1))
            column += columns
            if "office:value-type" in attributes or "office:value" in attributes:
                extent.fill(row, column, rows)

    _scan(archive, "content.xml", start, lambda text: extent.add_text(len(text) * rows * columns))


def check_xls(data: bytes) -> None:
    extent = _Extent()
    try:
        stream = workbook_stream(data)
        at = 0
        while at + 4 <= len(stream):
            kind, length = struct.unpack_from("<HH", stream, at)
            if kind == _XLS_NEW_SHEET:
                extent.new_sheet()
            elif kind in _XLS_CELLS:
                row, column = struct.unpack_from("<HH", stream, at + 4)
                if kind == _XLS_RUN_OF_NUMBERS:
                    (column,) = struct.unpack_from("<H", stream, at + length + 2)
                extent.fill(row + 1, column + 1)
            elif kind == _XLS_PASSWORD:  # The records after it cannot be measured.
                raise damaged()
            at += 4 + length
    except (struct.error, IndexError) as error:
        raise damaged() from error
