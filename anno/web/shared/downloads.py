"""Sending a file that is named after something a person typed."""

import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from flask import request, send_file
from werkzeug import Response

from anno.formats.writing.long_workbooks import MOST_ROWS, xlsx_pieces
from anno.formats.writing.spreadsheets import Cell, csv_bytes, csv_pieces, xlsx_bytes
from anno.rules.messages import Refusal
from anno.web.shared.giving_way import giving_way
from anno.web.shared.languages import decimal_point

TYPES = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}
# For static/js/desk/downloads.js, each piece of a file comes after the percentage that is done and the piece's length.
_FRAME = struct.Struct(">BI")


def download(data: bytes, title: str, kind: str) -> Response:
    name = re.sub(r"[^\w-]+", " ", title).strip()[:80] or "Anno"
    return send_file(BytesIO(data), TYPES[kind], as_attachment=True, download_name=f"{name}.{kind}")


def separator() -> str:
    """Where a comma is the decimal point, Excel splits a CSV file at semicolons."""
    return ";" if decimal_point() == "," else ","


def spreadsheet(rows: Iterable[Sequence[Cell]], title: str, kind: str) -> Response:
    data = csv_bytes(rows, separator()) if kind == "csv" else xlsx_bytes({title: rows})
    return download(data, title, kind)


def long_spreadsheet(rows: Iterable[Sequence[Cell]], count: int, title: str, kind: str) -> Response:
    """Sent while it is written. The headings and the `count` rows are read after the request has ended."""
    if kind == "xlsx" and count >= MOST_ROWS:
        raise Refusal("That is more rows than a workbook can hold. Choose fewer dates, or take the CSV file.")
    done = 0

    def counted() -> Iterator[Sequence[Cell]]:
        nonlocal done
        with giving_way():
            for row in rows:
                done += 1
                yield row

    def with_progress(pieces: Iterable[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            yield _FRAME.pack(min(100 * done // (count + 1), 99), len(piece)) + piece
        yield _FRAME.pack(100, 0)

    pieces = csv_pieces(counted(), separator()) if kind == "csv" else xlsx_pieces(title, counted())
    named = download(b"", title, kind).headers
    headers = {name: named[name] for name in ("Content-Type", "Content-Disposition")} | {"X-Accel-Buffering": "no"}
    return Response(with_progress(pieces) if "X-Progress" in request.headers else pieces, headers=headers)
