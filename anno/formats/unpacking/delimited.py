"""CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from anno.formats.limits import MEGABYTE, check_cells, check_rows
from anno.formats.unpacking.sheets import Row, tidy_cells
from anno.rules.messages import Refusal

SEPARATORS = "\t;,|"  # In the order that settles a tie: a comma is the likeliest to be mere punctuation.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_DECLARATION = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\r|\n)', re.IGNORECASE)
_LAST_ROW = 1_048_576  # Excel can save this many empty rows.


def split_rows(text: str, separator: str | None = None) -> tuple[list[Row], str]:
    """The rows that hold anything, and their separator. With an empty separator, each line is one cell."""
    check_rows(max(text.count("\n"), text.count("\r")), _LAST_ROW + 1)
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]  # Excel hides this line, so it has no row number.
        separator = declared[1] if separator is None else separator
    if separator is None:
        separator = _find_separator(text[:100_000])
    rows: list[Row] = []
    width = 0
    for number, record in enumerate(_records(text, separator), 1):
        cells = tidy_cells(record) if any(record) else []
        if cells:
            rows.append(Row(number, cells))
            width = max(width, len(cells))
            check_rows(len(rows))
            check_cells(len(rows) * width)
    return rows, separator


def _find_separator(sample: str) -> str:
    """The separator that gives the most rows of one width."""

    def regularity(separator: str) -> float:
        records = list(islice((record for record in _records(sample, separator) if any(record)), 200))
        widths = Counter(len(record) for record in records if len(record) > 1)
        wide_and_even = len(widths) == 1 and min(widths) > 3 and widths.total() == len(records)
        weight = 1.5 if separator == "\t" else 1
        if wide_and_even:
            weight += 1
        return (max(widths.values(), default=0) + widths.total()) * weight

    best = max(SEPARATORS, key=regularity)
    return best if best in sample else ","


def _records(text: str, separator: str) -> Iterator[list[str]]:
    position = 0

    def lines() -> Iterator[str]:
        nonlocal position
        while line := _LINE.match(text, position):
            if line.end() - position > MEGABYTE:
                raise Refusal("A line of the file is longer than 1 MB.")
            position = line.end()
            yield line[0]

    if not separator:
        yield from ([line] for line in lines())
    while position < len(text):
        start = position
        try:
            for record in csv.reader(lines(), delimiter=separator, skipinitialspace=separator != " ", strict=True):
                yield record
                start = position
        except csv.Error:
            # A quotation mark that was typed, not written by a program, must not swallow the rows after it.
            position = start
            yield [_unquote(cell) for cell in next(lines()).split(separator)]


def _unquote(cell: str) -> str:
    quoted = re.fullmatch(r'"([^"]*)"', cell.strip())
    return quoted[1] if quoted else cell
