"""A table as rows of text, whatever file it came from."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from anno.rules.messages import Message

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


@dataclass
class Row:
    number: int  # As the spreadsheet shows it.
    cells: list[str]
    left_out: bool = False
    note: Message | None = None  # What was assumed about this row, or why it is left out.

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def leave_out(self, why: Message) -> None:
        self.left_out = True
        self.note = why

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass
class Sheet:
    name: str  # Empty for a text file.
    rows: list[Row]  # Without the empty ones.
    hidden: bool = False


def tidy(text: str) -> str:
    """Text with one spelling for accents and line ends, and nothing invisible in or around it."""
    if text.isascii() and text.isprintable():
        return text.strip()
    text = _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    return unicodedata.normalize("NFC", text).strip()


def tidy_cells(cells: Iterable[str]) -> list[str]:
    """The cells up to the last that holds anything."""
    tidied = [cell and tidy(cell) for cell in cells]
    while tidied and not tidied[-1]:
        tidied.pop()
    return tidied


def padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def column_letters(column: int) -> str:
    """A for 0, AA for 26."""
    laps, letter = divmod(column, 26)
    before = column_letters(laps - 1) if laps > 0 else ""
    return before + chr(ord("A") + letter)
