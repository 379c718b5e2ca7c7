"""A workbook that is sent while it is written says what XlsxWriter's own would."""

import io

from python_calamine import CalamineWorkbook

from anno.formats.writing.long_workbooks import xlsx_pieces
from anno.formats.writing.spreadsheets import ROWS_AT_ONCE, csv_pieces, xlsx_bytes

TEXTS = ["=1+1", " Zoë & <b> ", "<r>x</r>", "two\nlines", "bell\x07", "_x0041_", "1", "", "😀", "x" * 40_000]
ROW = [*TEXTS, None, 1, 1.0, -2.5, float("nan"), "last"]


def cells_of(data):
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return workbook.get_sheet_by_name("Answers", load_merged_cells=False).to_python()


def test_the_later_rows_are_as_the_library_writes_them():
    rows = [["Heading"], *(["Row", number] for number in range(2 * ROWS_AT_ONCE)), ROW]
    assert cells_of(b"".join(xlsx_pieces("Answers", rows))) == cells_of(xlsx_bytes({"Answers": rows}))


def test_the_first_pieces_come_before_the_last_rows_are_read():
    for write in (csv_pieces, lambda rows: xlsx_pieces("Answers", rows)):
        rows = iter([["Row", number] for number in range(10 * ROWS_AT_ONCE)])
        pieces = write(rows)
        assert next(pieces) + next(pieces)
        assert len(list(rows)) > 5 * ROWS_AT_ONCE
