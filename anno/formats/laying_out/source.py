"""A card file as a grid that a teacher can look at and mend, before it is read as cards."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from anno.formats.unpacking.sheets import Row, column_letters
from anno.rules.messages import Message


@dataclass(frozen=True)
class Note:
    """A problem or a warning, and where it is."""

    row: int | None
    message: Message
    sheet: str = ""  # Given only where the file has several.


@dataclass
class Grid:
    name: str  # The sheet's, where the file has several.
    rows: list[Row]
    headings: list[str]  # One a column, and empty where the file has none.
    roles: list[str]  # One a column: a key of columns.ROLES, a translation such as "title:fr", or "" if not used.
    title: str = ""  # For cards that name no series.
    left_out: bool = False
    caption: str = ""  # A sheet's name, or the line above a table. It may say that the years are BCE.

    def label(self, column: int) -> str:
        return (self.headings[column] if column < len(self.headings) else "") or column_letters(column)


@dataclass
class Source:
    title: str
    grids: list[Grid]
    language: str = "en"
    licence: str = ""
    credits: str = ""
    extends: str = ""
    translations: dict[str, str] = field(default_factory=dict)
    tags: dict[str, list[str]] = field(default_factory=dict)  # By the title of the series.
    day_first: bool | None = None  # The teacher's answer about 7/4/1776.
    notes: list[Note] = field(default_factory=list)
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)  # Cleaned. Not part of the JSON.
    scale: str = ""  # This and the next as they were written.
    points: str = ""
    across: bool = False  # Split a long list in date order into series that each run across its whole period.

    def copy(self) -> "Source":
        """It shares the rows, so a row must be replaced and not changed."""
        return replace(self, grids=[replace(grid, rows=[*grid.rows], roles=[*grid.roles]) for grid in self.grids])

    def to_json(self) -> str:
        bare = replace(self, pictures={})
        try:
            return msgspec.json.encode(bare).decode()
        except UnicodeEncodeError:  # Half of a surrogate pair, which only the slower encoder can write.
            return json.dumps(msgspec.to_builtins(bare))

    @classmethod
    def from_json(cls, text: str, pictures: dict[str, bytes] | None = None) -> "Source":
        """Only for what `to_json` wrote: the text holds message templates, so keep it on the server."""
        fields = json.loads(text)
        fields["grids"] = [_grid(grid) for grid in fields["grids"]]
        fields["notes"] = [Note(note["row"], _message(note["message"]), note["sheet"]) for note in fields["notes"]]
        fields["pictures"] = pictures or {}
        return cls(**fields)


def _grid(fields: dict[str, Any]) -> Grid:
    fields["rows"] = [_row(row) for row in fields["rows"]]
    return Grid(**fields)


def _row(fields: dict[str, Any]) -> Row:
    if fields["note"]:
        fields["note"] = _message(fields["note"])
    return Row(**fields)


def _message(fields: dict[str, Any]) -> Message:
    values = {name: _message(value) if isinstance(value, dict) else value for name, value in fields["values"].items()}
    template = fields["template"]
    return Message(template, **values)
