"""A program that turns the workbook on its standard input into JSON.

It runs apart because calamine aborts its process on some damaged files, and that must not be the server's.
It imports nothing from Anno, so that it starts quickly.
"""

import contextlib
import datetime
import io
import json
import sys
import zipfile
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_DAY_ZERO = datetime.date(1899, 12, 30)


def _cell(value: object) -> str | list[str]:
    """A date cell is a list, which tells it from a date that was typed as text."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date):
        return [value.isoformat()[:10]]
    return str(value)


def _without_styles(data: bytes) -> bytes:
    bare = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(bare, "w") as copy:
        for name in source.namelist():
            if name.endswith((".xml", ".rels")) and not name.endswith("styles.xml"):
                copy.writestr(name, source.read(name))
    return bare.getvalue()


def _open(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


def _values(workbook: CalamineWorkbook, sheet: str) -> list[list[Any]]:
    return workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)


def _restore_early_dates(values: list[list[Any]], numbers: list[list[Any]]) -> None:
    """Calamine gives a time of day for a date before 1900, which is a negative number once it has no style."""
    for row, bare in zip(values, numbers, strict=False):
        for column, (value, number) in enumerate(zip(row, bare, strict=False)):
            if isinstance(value, datetime.time) and isinstance(number, float) and number < 0:
                with contextlib.suppress(OverflowError):
                    row[column] = _DAY_ZERO + datetime.timedelta(days=number // 1)


def main() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    sys.stdout.write(" ")  # The sign that all has loaded, so that a failure from here on is the file's.
    sys.stdout.flush()
    data = sys.stdin.buffer.read()
    workbook = _open(data)
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            values = _values(workbook, about.name)
            has_times = any(isinstance(value, datetime.time) for row in values for value in row)
            if has_times and b"xl/styles.xml" in data:
                _restore_early_dates(values, _values(_open(_without_styles(data)), about.name))
            texts = ([_cell(value) for value in row] for row in values)
            rows = [(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
            sheets.append((about.name, about.visible != SheetVisibleEnum.Visible, rows))
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    main()
