"""Sending a file that is named after something a person typed."""

import re
from collections.abc import Iterable, Sequence
from io import BytesIO

from flask import send_file
from werkzeug import Response

from anno.formats.writing.spreadsheets import Cell, csv_bytes, xlsx_bytes
from anno.web.shared.languages import decimal_point

TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download(data: bytes, title: str, kind: str) -> Response:
    name = re.sub(r"[^\w-]+", " ", title).strip()[:80] or "Anno"
    return send_file(BytesIO(data), TYPES[kind], as_attachment=True, download_name=f"{name}.{kind}")


def separator() -> str:
    """Where a comma is the decimal point, Excel splits a CSV file at semicolons."""
    return ";" if decimal_point() == "," else ","


def spreadsheet(rows: Iterable[Sequence[Cell]], title: str, kind: str) -> Response:
    data = csv_bytes(rows, separator()) if kind == "csv" else xlsx_bytes({title: rows})
    return download(data, title, kind)
