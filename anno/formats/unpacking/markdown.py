"""Markdown, as chatbots and note apps write it, as rows: one cell for a line, and several for a table's row."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

from anno.formats.unpacking.delimited import split_rows
from anno.formats.unpacking.sheets import Row, tidy, tidy_cells

_TABLE_RULE = r"\|? ?:?-{2,}+:? ?(?:\| ?:?-++:? ?)++\|?"
_SIGNS = re.compile(
    rf"^(?:#{{1,6}} \w[^,;\t\n]*+$|{_TABLE_RULE} *+\r?$)"
    rf"|^[^,;\t\n\"]{{0,12}}(?:\*\*|__)[^\W_][^\n*]{{0,200}}?(?:\*\*|__)"
    r"|^[-*+] [^\n]{0,200}?(?:\]\(http|\*\w)",
    re.MULTILINE,
)
_NO_TEXT = re.compile(rf"(?:[-*_=] ?){{3,}}+|{_TABLE_RULE}")
_START = re.compile(r"(?:> ?)*+(?P<bullet>[-*+] +)?")
_ALL_BOLD = re.compile(r"(\*\*|__)[^*_]++\1:?")
_LONGEST_MARKED = 2000  # Characters. A longer text is no card's, and is left as it is.
_LEVEL_OF_BOLD = "######"


def is_markdown(text: str) -> bool:
    return _SIGNS.search(text[:20_000]) is not None


def without_fences(text: str) -> str:
    """A chatbot puts them around CSV too. Their lines stay, empty, to keep the row numbers."""
    return re.sub(r"^(?:```|~~~)\w*+ *+(?=\r?$)", "", text, flags=re.MULTILINE)


def markdown_rows(text: str) -> list[Row]:
    """Bullets and the marks of headings stay. A line that is all bold is a heading too."""
    lines, _ = split_rows(text, "")
    has_table = any(re.fullmatch(_TABLE_RULE, line.cells[0]) for line in lines)
    rows = []
    for line in lines:
        typed = line.cells[0]
        if _NO_TEXT.fullmatch(typed):
            continue
        is_in_table = typed.startswith("|") or (has_table and " | " in typed)
        if cells := tidy_cells(_cells_of(typed) if is_in_table else [_line_of(typed)]):
            rows.append(Row(line.number, cells + [""] * (is_in_table and len(cells) == 1)))
    return rows


def _cells_of(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.removeprefix("|"))
    return [_unmarked(cell.replace("<br>", " ")) for cell in cells]


def _line_of(line: str) -> str:
    if _ALL_BOLD.fullmatch(line):
        return f"{_LEVEL_OF_BOLD} {_unmarked(line)}"
    start = _START.match(line)
    assert start
    return (start["bullet"] or "") + _unmarked(line[start.end() :])


def _unmarked(text: str) -> str:
    if len(text) > _LONGEST_MARKED or not re.search(r"[*_`~\[\\&]", text):
        return text
    tokens = _inline().parseInline(text)[0].children or []
    plain = "".join(token.content for token in tokens if token.type in ("text", "text_special", "code_inline"))
    return tidy(plain.replace("**", ""))


@cache
def _inline() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # Late: a server that imports nothing is spared its megabytes.

    return MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "link", "image", "escape", "entity"])
