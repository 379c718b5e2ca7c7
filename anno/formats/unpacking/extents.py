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
from anno.formats.unpacking.sheets import column_letters
from anno.rules.messages import Refusal

_REFERENCE = re.compile(r"([A-Za-z]{1,3})(\d+)")
_XLS_CELLS = {0x0006, 0x00BD, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_XLS_RUN_OF_NUMBERS, _XLS_NEW_SHEET = 0x00BD, 0x0809


class _Extent:
    """Refuses a workbook as soon as its filled cells pass a limit. Rows and columns count from 1."""

    def __init__(self) -> None:
        self.rows = self.text = self.earlier = self.height = self.width = 0

    def new_sheet(self) -> None:
        self.earlier += self.height * self.width
        self.height = self.width = 0
        check_cells(self.earlier)

    def fill(self, row: int, column: int, rows: int = 1) -> None:
        if row > self.height:
            self.rows += rows
            check_rows(self.rows)
        self.height, self.width = max(self.height, row), max(self.width, column)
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


def check_xlsx(archive: zipfile.ZipFile) -> None:
    extent = _Extent()
    shared: list[int] = []
    row = column = 0
    is_shared = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, is_shared
        if tag == "c":
            column, is_shared = column + 1, attributes.get("t") == "s"
            if found := _REFERENCE.fullmatch(attributes.get("r", "")):
                row = int(found[2])
                column = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(found[1].upper()[::-1]))
        elif tag in ("v", "is"):
            extent.fill(row, column)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "sheetData":
            row = 0
            extent.new_sheet()
        elif tag == "si":
            shared.append(0)
            check_cells(len(shared))

    def shared_text(text: str) -> None:
        extent.add_text(len(text))
        if shared:
            shared[-1] += len(text)

    def cell_text(text: str) -> None:
        extent.add_text(shared[int(text)] if is_shared and text.isdigit() else len(text))

    for folder, text in (("xl/sharedstrings", shared_text), ("xl/worksheets/", cell_text)):
        for name in archive.namelist():
            if name.lower().replace("\\", "/").startswith(folder) and name.lower().endswith(".xml"):
                _scan(archive, name, start, text)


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
            row, column = row + rows, 0
        elif tag in ("table-cell", "covered-table-cell"):
            columns = int(attributes.get("table:number-columns-repeated", 1))
            column += columns
            if "office:value-type" in attributes or "office:value" in attributes:
                extent.fill(row, column, rows)

    _scan(archive, "content.xml", start, lambda text: extent.add_text(len(text) * rows * columns))


def check_xls(data: bytes) -> None:
    extent = _Extent()
    try:
        stream, at = _workbook_stream(data), 0
        while at + 4 <= len(stream):
            kind, length = struct.unpack_from("<HH", stream, at)
            if kind == _XLS_NEW_SHEET:
                extent.new_sheet()
            elif kind in _XLS_CELLS:
                row, column = struct.unpack_from("<HH", stream, at + 4)
                if kind == _XLS_RUN_OF_NUMBERS:
                    (column,) = struct.unpack_from("<H", stream, at + length + 2)
                extent.fill(row + 1, column + 1)
            elif kind == 0x002F:  # A password, after which the records cannot be measured.
                raise damaged()
            at += 4 + length
    except (struct.error, IndexError) as error:
        raise damaged() from error


def _workbook_stream(data: bytes) -> bytes:
    """The workbook's records, out of the compound file ([MS-CFB]) that holds them."""
    size = 4096 if data[30] == 12 else 512

    def numbers(block: bytes) -> list[int]:
        return [number for (number,) in struct.iter_unpack("<i", block[: len(block) // 4 * 4])]

    def sector(number: int) -> bytes:
        return data[(number + 1) * size : (number + 2) * size]

    def chain(number: int, table: list[int], most: int = len(data) // size + 1) -> Iterator[int]:
        for _ in range(most):  # A damaged chain may loop.
            if number < 0:
                return
            yield number
            number = table[number]

    directory, _, _, small_table, _, more, _ = struct.unpack_from("<7i", data, 48)
    table_sectors = numbers(data[76:512])
    for _ in range(8):  # Enough for a file of the largest size.
        if more > 0:
            *listed, more = numbers(sector(more)) or [-1]
            table_sectors += listed
    table = numbers(b"".join(sector(number) for number in table_sectors if number >= 0))

    def read(first: int) -> bytes:
        return b"".join(map(sector, chain(first, table)))

    entries = read(directory)
    for at in range(0, len(entries), 128):
        if entries[at : at + 64].decode("utf-16-le", "replace").partition("\0")[0].lower() in ("workbook", "book"):
            first, length = struct.unpack_from("<iI", entries, at + 116)
            if length >= 4096:
                return read(first)[:length]
            small = read(struct.unpack_from("<i", entries, 116)[0])
            return b"".join(small[n * 64 : n * 64 + 64] for n in chain(first, numbers(read(small_table)), 64))[:length]
    raise damaged()
