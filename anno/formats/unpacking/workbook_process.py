"""A program that turns the workbook on its standard input into JSON.

It runs apart because calamine aborts its process on some damaged files, and that must not be the server's.
It imports nothing from Anno, so that it starts quickly.
"""

import contextlib
import datetime
import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    return str(value)


def main() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # The limit is lower already.
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = []
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            values = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
            texts = ([_text(value) for value in row] for row in values)
            rows = [(number, cells) for number, cells in enumerate(texts, 1) if any(cells)]
            sheets.append((about.name, about.visible != SheetVisibleEnum.Visible, rows))
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    main()
