"""The second step with a class list: each row of its grids becomes a pupil or a problem."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from anno.formats.laying_out.class_lists import load_class_list
from anno.formats.laying_out.name_columns import NAME_ROLES
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.sheets import Row
from anno.formats.writing.spreadsheets import unescape_formula
from anno.rules.messages import Message, Refusal

MAX_NAME = 60
_LONGEST_IDENTIFIER = 254
_CELL_ERROR = re.compile(r"#(?:[A-Z/0]{3,12}[!?]|N/[AVD]|NV)|Err:\d{3}")
_SUFFIX = re.compile(r"[JS]n?r\.?|II|III|IV")


class Pupil(NamedTuple):
    name: str
    school_id: str = ""


class Entry(NamedTuple):
    name: str
    school_id: str = ""
    identifiers: Mapping[str, str] = {}  # What gradebooks know the pupil by, besides the school ID.


class ListedRow(NamedTuple):
    row: Row
    entry: Entry | None = None  # Even a row that is left out has one, if it has a name.
    problem: Message | None = None


def read_roster(data: bytes, name: str = "") -> list[Pupil]:
    """The names and school IDs of a class list, in its order. Raises a Refusal for a name too long, or for none."""
    return [Pupil(entry.name, entry.school_id) for entry in read_class_list(data, name)]


def read_class_list(data: bytes, name: str = "") -> list[Entry]:
    rows = [listed for grid in load_class_list(data, name) for listed in read_rows(grid)]
    for row, entry, problem in rows:
        if entry and problem and not row.left_out:
            raise Refusal(problem.template, **problem.values)
    return entries_in(rows)


def entries_in(rows: Sequence[ListedRow]) -> list[Entry]:
    entries = [entry for row, entry, problem in rows if entry and not problem and not row.left_out]
    if not entries:
        raise Refusal("No names were found. Put one name on each line, or give their column the heading “Name”.")
    return entries


def read_rows(grid: Grid) -> list[ListedRow]:
    columns = {role: grid.roles.index(role) for role in grid.roles if role}
    return [_read_row(row, {role: row.cell(column) for role, column in columns.items()}) for row in grid.rows]


def _read_row(row: Row, cells: dict[str, str]) -> ListedRow:
    whole, given, family = (unescape_formula(cells.pop(role, "")) for role in NAME_ROLES)
    family = f"{family} {unescape_formula(cells.pop('second_last', ''))}".strip()
    name = " ".join(_joined(whole, given, family).split())
    if not name:
        return ListedRow(row, problem=Message("Row %(row)s has no name.", row=row.number))
    school_id = _as_typed(cells.pop("id", "") or cells.get("sis_user_id") or cells.get("canvas_id", ""))
    identifiers = {key: _as_typed(cell) for key, cell in cells.items() if 0 < len(cell) <= _LONGEST_IDENTIFIER}
    problem = _damage_in(row, name, cells.get("email", ""))
    if max(len(name), len(school_id)) > MAX_NAME:
        problem = Message(
            "Row %(row)s is too long: a name or an ID has at most %(limit)s characters.", row=row.number, limit=MAX_NAME
        )
    return ListedRow(row, Entry(name, school_id, identifiers), problem)


def _damage_in(row: Row, name: str, email: str) -> Message | None:
    if _CELL_ERROR.search(name):
        return Message("Row %(row)s holds a spreadsheet’s error in place of a name.", row=row.number)
    has_slipped = email and "@" not in email and "@" in row.filled[-1]
    if name.count('"') % 2 or has_slipped:
        return Message("Row %(row)s has a stray comma or quotation mark. Mend it in the list.", row=row.number)
    return None


def _joined(whole: str, given: str, family: str) -> str:
    if whole and not (given and family):
        return _given_name_first(whole)
    if not (given and family):
        return _given_name_first(given or family)
    if _SUFFIX.fullmatch(given):
        return f"{family}, {given}"
    for part, other in ((given, family), (family, given)):
        if part != other and f" {part} " in f" {other.replace(',', ' ')} ":  # A column "Name" may hold all of it.
            return _given_name_first(other)
    return f"{given} {family}"


def _given_name_first(name: str) -> str:
    """Turns "Curie, Marie" round, but not "Sammy Davis, Jr."."""
    parts = [part.strip() for part in name.split(",")]
    if len(parts) == 3 and (suffix := next(filter(_SUFFIX.fullmatch, parts[1:]), None)):  # "King, Jr., Martin".
        parts.remove(suffix)
        return f"{parts[1]} {parts[0]}, {suffix}"
    family, _, given = name.partition(",")
    if name.count(",") != 1 or _SUFFIX.fullmatch(given.strip()):
        return name
    return f"{given} {family}".strip() or name


def _as_typed(identifier: str) -> str:
    """A spreadsheet writes ="007" to keep the zeros, and 7.0 for a number."""
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", unescape_formula(identifier))
