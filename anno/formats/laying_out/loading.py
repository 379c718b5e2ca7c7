"""The first step of an import: any card file becomes a Source."""

import re
from pathlib import PurePosixPath

from anno.formats.laying_out import anki, timelinejs
from anno.formats.laying_out.asides import without_footnote_marks
from anno.formats.laying_out.bullets import without_bullets
from anno.formats.laying_out.columns import is_date
from anno.formats.laying_out.documents import grids_from_document
from anno.formats.laying_out.folders import add_folder
from anno.formats.laying_out.grids import find_headings, grid_from_sheet
from anno.formats.laying_out.lines import grid_from_lines
from anno.formats.laying_out.source import Grid, Note, Source
from anno.formats.laying_out.splitting import split_line
from anno.formats.limits import MAX_CARDS, check_rows, check_upload
from anno.formats.unpacking.archives import is_zip, open_zip, read_member
from anno.formats.unpacking.decoding import decode_text
from anno.formats.unpacking.delimited import split_rows
from anno.formats.unpacking.markdown import is_markdown, markdown_rows, without_fences
from anno.formats.unpacking.sheets import Row, Sheet, tidy
from anno.formats.unpacking.tables import is_workbook, read_table, refuse_markup
from anno.formats.unpacking.word import is_word, word_rows
from anno.formats.writing.spreadsheets import unescape_formula
from anno.rules.messages import Message, Refusal

_UNNAMED_SHEET = re.compile(r"(?:sheet|feuille?|tabelle|blatt|hoja) ?\d*", re.IGNORECASE)
_THOUSANDS = re.compile(r"^\d{1,3}(?:,\d{1,3}\b)+(?= )")  # Or decimals, as in "3,2 millions".
_SAMPLE = 60


def load(data: bytes, name: str = "", language: str = "en") -> Source:
    """Raises a Refusal if the file as a whole cannot be used. Its name and the language are last resorts."""
    check_upload(len(data))
    title = tidy(PurePosixPath(name.replace("\\", "/")).stem.replace("_", " "))
    zipped = _load_zip(data, title, language) if is_zip(data) else None
    return zipped or _load_file(data, title, language)


def _load_zip(data: bytes, title: str, language: str) -> Source | None:
    """None for a workbook. A zipped folder has its files one level down."""
    with open_zip(data) as archive:
        paths = [path for path in archive.namelist() if not path.startswith("__MACOSX/")]
        tables = [path for path in paths if PurePosixPath(path).name == "cards.csv"]
        tables = tables or [path for path in paths if path.lower().endswith((".csv", ".tsv", ".xlsx", ".xls", ".ods"))]
        if not tables or "[Content_Types].xml" in paths or "content.xml" in paths:
            return None
        if len(tables) > 1:
            raise Refusal("The zip file holds several tables of cards. Import them one at a time.")
        folder = tables[0].removesuffix(PurePosixPath(tables[0]).name)

        def read(name: str) -> bytes:
            check_upload(archive.getinfo(folder + name).file_size)
            return read_member(archive, folder + name)

        source = _load_file(read(tables[0].removeprefix(folder)), title, language)
        add_folder(source, {path.removeprefix(folder) for path in paths if path.startswith(folder)}, read)
        return source


def _load_file(data: bytes, title: str, language: str) -> Source:
    source = Source(title, [], language)
    if is_word(data):
        source.grids = grids_from_document(word_rows(data))
    elif is_workbook(data):
        _add_sheets(source, read_table(data))
    else:
        source.grids = _text_grids(without_fences(decode_text(data)))
    if not source.grids:
        raise Refusal("The file is empty.")
    used = [grid for grid in source.grids if not grid.left_out]
    for grid in source.grids:
        if grid.left_out:
            source.notes.append(
                Note(None, Message("This sheet is hidden or holds no cards, and is left out."), grid.name)
            )
    if len(used) == 1:
        source.title = used[0].title or title
    for grid in used:
        _take_pack_columns(source, grid)
    cards = (row for grid in used for row in grid.rows if not row.left_out and len(row.filled) > 1)
    check_rows(sum(1 for _ in cards), MAX_CARDS)
    return source


def _add_sheets(source: Source, sheets: list[Sheet]) -> None:
    source.grids = [grid_from_sheet(sheet) for sheet in sheets]
    if len(sheets) == 1:
        source.grids[0].caption = source.grids[0].name
        source.grids[0].name = ""
        return
    headed = any(any(grid.headings) and "date" in grid.roles for grid in source.grids)
    dated = [not sheet.hidden and _has_cards(grid, headed) for sheet, grid in zip(sheets, source.grids, strict=True)]
    for grid, has_dates in zip(source.grids, dated, strict=True):
        grid.left_out = any(dated) and not has_dates
        if sum(dated) > 1 and not _UNNAMED_SHEET.fullmatch(grid.name):
            grid.title = grid.title or grid.name


def _has_cards(grid: Grid, beside_headings: bool) -> bool:
    """Beside a proper table, a sheet with a date or two among its lines is somebody's notes."""
    if "date" not in grid.roles:
        return False
    column = grid.roles.index("date")
    dates = [is_date(row.cell(column)) for row in grid.rows[:_SAMPLE]]
    too_few = max(1, len(dates) / 2) if beside_headings else 0
    return bool(grid.headings[column]) or sum(dates) > too_few


def _text_grids(text: str) -> list[Grid]:
    refuse_markup(text)
    if re.match(r'\s*(?:\{|\[\s*[\[{"\]])', text):
        return [timelinejs.grid_from_json(text)]
    if anki.is_anki(text):
        return [anki.grid_from_anki(text)]
    rows, separator = split_rows(text)
    if not rows:
        return []
    if is_markdown(text) and (separator == "|" or not _is_table(text, rows, separator)):
        return grids_from_document(markdown_rows(text))
    return [_plain_grid(text, without_footnote_marks(rows) if separator == "\t" else rows, separator)]


def _is_table(text: str, rows: list[Row], separator: str) -> bool:
    sample = rows[:_SAMPLE]
    are_mostly_cells = _count_with_date_cells(sample) > len(sample) / 2
    return find_headings(rows) is not None or (are_mostly_cells and not _is_typed_list(text, rows, separator))


def _count_with_date_cells(rows: list[Row]) -> int:
    return sum(len(row.filled) > 1 and any(map(is_date, row.filled[:20])) for row in rows)


def _plain_grid(text: str, rows: list[Row], separator: str) -> Grid:
    # Quizlet can put a semicolon between cards, in place of a new line.
    cards = text.strip(" ;\r\n").split(";") if len(rows) == 1 else []
    if len(cards) > 1 and all(card.strip() and split_line(card.strip()) for card in cards[:_SAMPLE]):
        text = "\n".join(cards)
        rows, separator = split_rows(text)
    if find_headings(rows) is None and _is_typed_list(text, rows, separator):
        return grid_from_lines(_whole_lines(text))
    for row in rows:
        row.cells = [unescape_formula(cell) for cell in row.cells]
    return grid_from_sheet(Sheet("", rows))


def _whole_lines(text: str) -> list[Row]:
    rows, _ = split_rows(text, "")
    return rows


def _is_typed_list(text: str, rows: list[Row], separator: str) -> bool:
    """Whether the commas are punctuation, as in "July 4, 1776 - Independence", and not the edges of columns."""
    typed = [row.cells[0] for row in _whole_lines(text[:20_000])[:_SAMPLE]]
    lines = without_bullets(typed)
    if any(_has_quoted_cell(line, separator) for line in lines):
        return False
    if separator == "," and not any("," in _THOUSANDS.sub("", line) for line in lines):
        return True
    attempts = (split_line(line) for line in lines if line)
    splits = [split for split in attempts if split]
    in_table = _count_with_date_cells(rows[: len(lines)])
    bulleted = sum(line != text for line, text in zip(lines, typed, strict=True)) > len(lines) / 2
    if separator != ",":
        return bulleted or len(splits) > 2 * in_table
    marked = sum(split.marked or "," in split.date for split in splits)
    enough = in_table if _has_ragged_commas(lines) else in_table + 1
    return bool(splits) and (bulleted or marked >= in_table or len(splits) >= enough)


def _has_quoted_cell(line: str, separator: str) -> bool:
    return f'{separator} "' not in line and (f'{separator}"' in line or f'"{separator}' in line)


def _has_ragged_commas(lines: list[str]) -> bool:
    """People's commas vary in number from line to line, and no word follows one without a space."""
    counts = {line.count(",") for line in lines} - {0}
    return len(counts) > 1 and not any(re.search(r",[^\s\d]", line) for line in lines)


def _take_pack_columns(source: Source, grid: Grid) -> None:
    """An exported table carries what is known about the pack in the first row of its last columns."""
    for column in reversed(range(len(grid.roles))):
        role = grid.roles[column]
        if role.startswith("pack_"):
            values = [row.cells.pop(column) for row in grid.rows]
            value = next(filter(None, values), "")
            name, _, language = role.removeprefix("pack_").partition(":")
            if value and language:
                source.translations[language] = value
            elif value:
                setattr(source, name, value)
            del grid.roles[column], grid.headings[column]
