"""The first step with a class list: it becomes grids, in which the rows that are no pupils are left out."""

import re
from collections.abc import Sequence

from anno.formats.laying_out import name_columns
from anno.formats.laying_out.bullets import without_bullets
from anno.formats.laying_out.columns import heading_words, roles_by_heading
from anno.formats.laying_out.name_columns import NAME_ROLES, PREAMBLE, are_whole_names, is_adult, is_name
from anno.formats.laying_out.source import Grid
from anno.formats.limits import check_upload
from anno.formats.unpacking.decoding import decode_text
from anno.formats.unpacking.delimited import split_rows
from anno.formats.unpacking.markdown import is_markdown, markdown_rows, without_fences
from anno.formats.unpacking.sheets import Row, Sheet, padded
from anno.formats.unpacking.tables import is_workbook, read_table
from anno.formats.unpacking.word import is_word, word_rows
from anno.rules.languages import any_of
from anno.rules.messages import Message, Refusal

_MOST_PUPILS = 5000  # As many as a lesson has phones.
_CANVAS_TEST_PUPIL = "Student Test"
_CANVAS_POSTING = {"Manual Posting", "Muted"}
# Headings and values of OneRoster and School Data Sync.
_GONE = {"status": ("tobedeleted", "inactive"), "enableduser": ("false",)}
_OTHER = re.compile(any_of(lambda language: language.class_list.other_columns))
_FOOTER = re.compile(any_of(lambda language: language.class_list.footer) + r"\b")
_FIGURES = re.compile(any_of(lambda language: language.class_list.figures))
_TITLE = re.compile(any_of(lambda language: language.class_list.title) + r"\b")
_GROUP = re.compile(any_of(lambda language: language.class_list.groups) + r"(?: \d+)?")
_NUMBER = re.compile(r"^\d{1,3}[.)] (?=[^\W\d])")  # Of a list that goes on in a second column.
_ADDRESS = re.compile(r"<([^<>@\s]++@[^<>\s]++)>")
_HONORIFIC = re.compile(any_of(lambda language: language.class_list.honorifics) + r" \w")
_SHORT = 4  # Letters. "Max" and "Min" are names too.


def load_class_list(data: bytes, name: str = "") -> list[Grid]:
    """Beside a sheet with headings for names, one without is somebody's notes."""
    check_upload(len(data))
    text = "" if is_workbook(data) else without_fences(decode_text(data))
    sheets = [sheet for sheet in _sheets_of(data, name, text) if sheet.rows and not sheet.hidden]
    _check_count(max((len(sheet.rows) for sheet in sheets), default=0) - PREAMBLE)
    tops = [name_columns.find_headings(sheet.rows) for sheet in sheets]
    grids = [_with_headings(sheet, top, text) for sheet, top in zip(sheets, tops, strict=True) if top is not None]
    if not grids and any(map(_holds_cards, sheets)):
        raise Refusal("This looks like a list of cards, not of pupils. Import it under Cards.")
    grids = grids or [_without_headings(sheet, text) for sheet in sheets]
    for grid in grids:
        grid.name = grid.name if len(grids) > 1 else ""
        _leave_out_others(grid)
    _check_count(sum(not row.left_out for grid in grids for row in grid.rows))
    return grids


def _holds_cards(sheet: Sheet) -> bool:
    return {"title", "date"} <= set(roles_by_heading(sheet.rows[0].cells))


def _check_count(pupils: int) -> None:
    if pupils > _MOST_PUPILS:
        raise Refusal("A class list can have at most 5,000 names. Give each class a course of its own.")


def _sheets_of(data: bytes, name: str, text: str) -> list[Sheet]:
    if is_word(data):
        return [Sheet("", word_rows(data))]
    if is_markdown(text) and not _has_cells_under_headings(text):
        return [Sheet("", markdown_rows(text))]
    if _ADDRESS.search(text) and not re.search(r"\t|,\w", text):
        return [Sheet("", [row for line in split_rows(text, "")[0] for row in _addressees(line)])]
    return read_table(text.encode() if text else data, name)


def _has_cells_under_headings(text: str) -> bool:
    rows, separator = split_rows(text)
    top = name_columns.find_headings(rows)
    return separator != "|" and top is not None and len(rows[top].cells) > 1


def _addressees(line: Row) -> list[Row]:
    """As copied from an e-mail: Nora Quill <n@example.org>; "Vane, Idris" <i@example.org>."""
    rows = []
    parts = _ADDRESS.split(line.cells[0])
    for before, address in zip(parts[::2], [*parts[1::2], ""], strict=True):
        names = [name for part in before.split(";") if (name := part.strip(" ,\"'"))]
        rows += [Row(line.number, [name]) for name in names[:-1]]
        if names or address:
            rows.append(Row(line.number, [names[-1] if names else "", address]))
    return rows


def _with_headings(sheet: Sheet, top: int, text: str) -> Grid:
    headings = sheet.rows[top].cells
    rows = sheet.rows[:top] + sheet.rows[top + 1 :]
    if len(headings) == 1:  # The comma of "Curie, Marie" was taken for a separator.
        rows = [Row(row.number, [", ".join(row.filled)]) for row in rows]
    width = max(len(row.cells) for row in sheet.rows) if len(headings) > 1 else 1
    headings = padded(headings, width)
    rows = [Row(row.number, padded(row.cells, width)) for row in rows]
    states = [(column, _GONE[word]) for column, word in enumerate(map(str.lower, headings)) if word in _GONE]
    headed = len(sheet.rows[top].cells)
    for index, row in enumerate(rows):
        if index < top:
            row.leave_out(Message("This row is above the headings, and is left out."))
        elif row.cells == headings:
            row.leave_out(Message("This row repeats the headings, and is left out."))
        elif any(row.cells[column].lower() in values for column, values in states):
            row.leave_out(Message("This row is marked as inactive, and is left out."))
        elif any(row.cells[headed:]) and ", " in text:
            row.note = Message("This row has more cells than there are headings. Check the name.")
    return Grid(sheet.name, rows, headings, name_columns.roles_by_heading(headings))


def _without_headings(sheet: Sheet, text: str) -> Grid:
    is_typed = _has_typed_commas(text)
    firsts = without_bullets([row.cells[0] for row in sheet.rows])
    rows = [
        Row(row.number, [_without_group(first), *(_NUMBER.sub("", cell) for cell in row.cells[1:])])
        for row, first in zip(sheet.rows, firsts, strict=True)
    ]
    rows = _one_name_a_row([row for row in rows if row.filled], is_typed)
    for top, row in enumerate(rows[: min(len(rows) - 1, PREAMBLE)]):
        if not _is_title(row, rows[top + 1 : top + PREAMBLE]):
            break
        row.leave_out(Message("This row is a title, and is left out."))
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        row.cells = padded(row.cells, width)
    named = [row for row in rows if not row.left_out and not _is_footer(row)]
    # Spreadsheets that part their columns with semicolons are those of countries that list the surname first.
    roles = name_columns.roles_by_content(named, width, surname_first=is_typed or text.count(";") >= len(named))
    if is_typed and width == 2 and sum(all(map(is_name, row.cells)) for row in named) > len(named) / 2:
        roles = ["last", "first"]  # However often a surname comes back.
    return Grid(sheet.name, rows, [""] * width, roles)


def _has_typed_commas(text: str) -> bool:
    """People put a space after the comma of "Curie, Marie". A program that writes columns does not."""
    typed = text.count(", ")
    return typed >= text.count(",") / 2 and typed > max(text.count("\t"), text.count(";"))


def _one_name_a_row(rows: list[Row], is_typed: bool) -> list[Row]:
    """For lines such as "Ada, Grace, Edith" and "Group 1: Ada Lovelace, Grace Hopper"."""
    lines = [_without_label(row.filled) for row in rows]
    several = [cells for cells in lines if len(cells) > 1]
    if not several or not all(is_name(cell) for cells in several for cell in cells):
        return rows
    are_whole = all(" " in cell for cells in several for cell in cells)
    are_many = max(map(len, several)) > 2
    is_alone = len(several) == 1
    is_list = (are_whole and (are_many or is_alone or _are_side_by_side(several))) or (
        are_many and (len(rows) == 1 or is_typed)
    )
    has_repeats = len({cells[-1] for cells in several}) < len(several)  # The class or the teacher, in every row.
    is_mostly_pairs = sum(len(cells) == 2 for cells in several) > len(several) / 2
    if not is_list or has_repeats or (is_mostly_pairs and not are_whole):
        return rows
    return [Row(row.number, [cell]) for row, cells in zip(rows, lines, strict=True) for cell in cells]


def _are_side_by_side(pairs: list[list[str]]) -> bool:
    """A list set in two columns. A column of parents would repeat the pupils' surnames."""
    related = sum(bool(set(one.split()) & set(other.split())) for one, other, *_ in pairs)
    return all(map(are_whole_names, zip(*pairs, strict=False))) and related <= len(pairs) / 4


def _without_group(cell: str) -> str:
    """As in "Absent: Tom"."""
    label, colon, name = cell.partition(": ")
    return name if colon and _GROUP.fullmatch(heading_words(label)) else cell


def _without_label(cells: list[str]) -> list[str]:
    label, colon, first = cells[0].partition(": ")
    return [first, *cells[1:]] if colon and _TITLE.match(heading_words(label)) else cells


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    words = [heading_words(cell) for cell in row.filled]
    if all(_OTHER.fullmatch(word) for word in words) or _TITLE.match(words[0]) or row.filled[-1].endswith(":"):
        return True
    wide = sum(len(other.filled) > 1 for other in below) > len(below) / 2
    apart = len(below) > 1 and below[0].number > row.number + 1 and below[1].number == below[0].number + 1
    return len(row.filled) == 1 and (wide or apart) and not is_name(row.filled[0])


def _leave_out_others(grid: Grid) -> None:
    rows = [row for row in grid.rows if not row.left_out]
    columns = [column for column, role in enumerate(grid.roles) if role in NAME_ROLES]
    names = [" ".join(filter(None, map(row.cell, columns))) for row in rows]
    are_whole = sum(" " in name for name in names) > len(names) / 3
    role_columns = name_columns.role_columns(grid.headings, rows, grid.roles)
    for row, name in zip(rows, names, strict=True):
        roles = [row.cell(column) for column in role_columns if row.cell(column)]
        if any(map(is_adult, roles)) if roles else _is_labelled_adult(name):
            row.leave_out(Message("This is a teacher or another adult, and is left out."))
        elif _is_footer(row) or _is_figures(row, name, are_whole):
            row.leave_out(Message("This row holds figures, and is left out."))
        elif _is_group_title(row) or name.replace(",", "") == _CANVAS_TEST_PUPIL or set(row.filled) <= _CANVAS_POSTING:
            row.leave_out(Message("This row is not a pupil, and is left out."))


def _is_labelled_adult(name: str) -> bool:
    """As in "Teacher: Nora Quill", "Nora Quill (teacher)" and "Ms Quill"."""
    if _HONORIFIC.match(heading_words(name)):
        return True
    found = re.match(r"([^:]{1,30}):", name) or re.search(r"\(([^()]{1,30})\)$", name)
    return found is not None and is_adult(found[1])


def _is_footer(row: Row) -> bool:
    return bool(_FOOTER.match(heading_words(row.filled[0]))) and _has_digits(row)


def _is_figures(row: Row, name: str, among_whole_names: bool) -> bool:
    words = heading_words(name)
    return bool(_FIGURES.fullmatch(words)) and (len(words) > _SHORT or (among_whole_names and _has_digits(row)))


def _has_digits(row: Row) -> bool:
    return any(re.search(r"\d", cell) for cell in row.cells)


def _is_group_title(row: Row) -> bool:
    """As "Group A", "Class 8b" or "Girls"."""
    if len(row.filled) > 1:
        return False
    text = row.filled[0]
    words = heading_words(text)
    is_numbered = _TITLE.match(words) and re.search(r"\d| \w$", words)
    is_marked = text.endswith(":") or re.match(r"#+ ", text)
    return bool(is_numbered or is_marked or _GROUP.fullmatch(words)) or not words
