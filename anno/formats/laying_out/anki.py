"""Anki's "Notes in Plain Text", which starts with lines such as #separator:tab."""

import re

from anno.formats.laying_out.columns import fill_roles, roles_by_heading
from anno.formats.laying_out.grids import turn_reversed_rows
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.delimited import split_rows
from anno.formats.unpacking.markup import plain_text

_SETTING = re.compile(r"#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):([^\r\n]*)(?:\r\n|\r|\n|$)")
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
_ROLES = {"deck column": "series", "tags column": "tags", "guid column": "id", "notetype column": "notetype"}


def is_anki(text: str) -> bool:
    return _SETTING.match(text) is not None


def grid_from_anki(text: str) -> Grid:
    settings, end, count = {}, 0, 0
    while found := _SETTING.match(text, end):
        settings[found[1]], end, count = found[2].strip(), found.end(), count + 1
    named = _SEPARATORS.get(settings.get("separator", "").lower())
    # Blank lines in place of the settings keep the row numbers.
    rows, separator = split_rows("\n" * count + text[end:], named if named and named in text[end:] else None)
    width = max((len(row.cells) for row in rows), default=0)
    headings = (settings.get("columns", "").split(separator) + [""] * width)[:width]
    declared = {settings[setting]: role for setting, role in _ROLES.items() if setting in settings}
    roles = [declared.get(str(column), role) for column, role in enumerate(roles_by_heading(headings), 1)]
    kept = [column for column, role in enumerate(roles) if role != "notetype"]
    for row in rows:
        row.cells = [_field(row.cell(column), roles[column], settings.get("html") != "false") for column in kept]
    roles = fill_roles([roles[column] for column in kept], rows, describe=True)
    grid = Grid("", rows, [headings[column] for column in kept], roles, settings.get("deck", ""))
    turn_reversed_rows(grid)
    return grid


def _field(text: str, role: str, is_html: bool) -> str:
    if role == "tags":
        return "; ".join(text.split())
    return plain_text(text) if is_html and role != "id" else text
