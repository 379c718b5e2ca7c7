"""Lists as people type them: one card a line, with the date first or last."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from anno.formats.laying_out.columns import is_date
from anno.formats.laying_out.source import Grid
from anno.formats.unpacking.sheets import Row
from anno.rules.date_words import MONTHS, fold, simplify
from anno.rules.languages import any_of
from anno.rules.messages import Message

_BULLET = re.compile(r"[•◦▪▫■●○‣·►➢→\uf0b7\uf0a7]\s*|[-–—*+o]\s+")
_NUMBERING = re.compile(r"\(?(\d{1,5})[.)]\s+")
_MARK = r" [-–—=|>→]{1,2} |: | :|—| ?[\t|] ?"
_GAP = re.compile(rf"(?P<mark> ?(?:{_MARK}) ?)|(?P<pause> ?[,;:] ?|(?<=\d)[-–](?=[^\W\d])|(?<=[^\W\d])[-–](?=\d))| ")
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]{1,60})[)\]]")
_LAST_WORD = any_of(lambda language: language.reading.last_word)
_DATE_END = re.compile(rf"(?:\d|CE|CENTURY|MILLENNIUM|{_LAST_WORD}|\d ?[kmbg]?y?a)\??$")
_SURE_START = re.compile(rf"\d{{4}}|{any_of(lambda language: language.reading.sure_start)}")
_ATTEMPT = re.compile(rf"(?:\w+\.? )?[-\d][\d\W]*(?:s|{any_of(lambda language: language.reading.or_)} \d+)?")
# A year with one letter in it, or a day and a year with any word for the month.
_SLIP = re.compile(r"\b(?:(?=\w{4,5}\b)\d*[^\W\d]\d*|\d\d?\.? [^\W\d]+\.? \d{4}|[^\W\d]+\.? \d\d?, \d{4})\b")
_EDGES = " \t-–—=|>→:,;.()[]"
_REACH = 14  # The most words that a date can have.
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class Split:
    title: str
    date: str
    marked: bool = False  # A dash, a colon or brackets say where the title ends.
    doubtful: bool = False


def split_line(line: str) -> Split | None:
    """None if no date is found. A date that is marked off but unreadable is kept, for the reader to explain."""
    line = re.sub(r"[^\S\t]+", " ", line[:_LONGEST_LINE])
    gaps = [gap for gap in _GAP.finditer(line) if gap.start() > 0 and gap.end() < len(line)]
    first = _date_first(gaps[:_REACH])
    if first and first.marked:
        return first
    if bracketed := _date_in_brackets(line):
        return bracketed
    last = _date_last(line, gaps[-_REACH:])
    if last and (last.marked or not first):
        return last
    if first:
        return Split(first.title, first.date, doubtful=first.doubtful or last is not None)
    return _marked_off(gaps) or _mistyped(line)


def _date_in_brackets(line: str) -> Split | None:
    for found in reversed(list(_BRACKETS.finditer(line))):
        if is_date(found[1]):
            rest = line[: found.start()] + line[found.end() :]
            return Split(rest.strip(" :-–"), found[1], marked=True)
    return None


def _marked_off(gaps: list[re.Match[str]]) -> Split | None:
    """What was meant as a date, before the first mark or after the last."""
    marks = [gap for gap in gaps if gap["mark"]]
    if not marks:
        return None
    date, title = _either_side(marks[0])
    if _ATTEMPT.fullmatch(date) and len(re.findall(r"\d", date)) > 2:
        return Split(title, date, marked=True)
    title, date = _either_side(marks[-1])
    return Split(title, date, marked=True) if _ATTEMPT.fullmatch(date) else None


def _either_side(gap: re.Match[str]) -> tuple[str, str]:
    return gap.string[: gap.start()], gap.string[gap.end() :]


def _mistyped(line: str) -> Split | None:
    """A line that starts or ends with a slip such as "17x9" or "14 Jully 1789" is a card, and not a heading."""
    for slip in _SLIP.finditer(line):
        before = line[: slip.start()].rstrip(_EDGES)
        after = line[slip.end() :].lstrip(_EDGES)
        if bool(before) != bool(after) and not is_date(slip[0]):
            return Split(before or after, slip[0], marked=True)
    return None


def _date_first(gaps: list[re.Match[str]]) -> Split | None:
    best = None
    for gap in gaps:
        date, title = _either_side(gap)
        if _ends_a_date(date) and (gap["mark"] or _holds_together(date)):
            if is_date(date):
                bare = not gap["mark"] and not gap["pause"]
                if not (bare and re.fullmatch(r"\d\d?", date)):  # "12 Angry Men".
                    doubtful = bare and bool(re.fullmatch(r"\d{3}", date))
                    best = Split(title, date, marked=bool(gap["mark"]), doubtful=doubtful)
            elif best and gap["mark"] and _ATTEMPT.fullmatch(date):  # "1918 - 1914: War".
                best = Split(title, date, marked=True)
        if best and gap["mark"] and not re.search(r"\d|^[IVX]+e", title[:16]):
            break
    return best


def _ends_a_date(text: str) -> bool:
    """Whether the last word belongs to a date: the parser would also take the "The" of "1066 The Normans land"."""
    if text[-1].isdigit():
        return True
    simple = simplify(text[-40:])
    return bool(_DATE_END.search(simple)) and simple != simplify(text[-40:].rpartition(" ")[0])


def _date_last(line: str, gaps: list[re.Match[str]]) -> Split | None:
    best = None
    for gap in reversed(gaps if _ends_a_date(line) else []):
        title, date = _either_side(gap)
        if (gap["mark"] or _holds_together(date)) and is_date(date):
            bare = not gap["mark"] and not gap["pause"]
            if not (bare and re.fullmatch(r"\d\d?\.?", date)):  # "Apollo 11".
                doubtful = bare and not _SURE_START.match(date)  # "Salt March 1930" or "Fahrenheit 451".
                best = Split(title, date, marked=bool(gap["mark"]), doubtful=doubtful)
        if best and gap["mark"] and not (re.search(r"\d", title[-16:]) and _ends_a_date(title)):
            break
    return best


def _holds_together(date: str) -> bool:
    """False where a dash or a comma parts a title's number from the date, as in "Apollo 11 - 1969"."""
    ends = re.split(r" [-–—] |—", date)
    if len(ends) == 1:
        return not re.fullmatch(r"[^\W\d]+, \d+", date)
    are_alike = len({bool(re.search(r"\d{4}", end)) for end in ends}) == 1
    return are_alike and all(re.search(r"\d", end) for end in ends)


def without_bullets(lines: Sequence[str]) -> list[str]:
    numbers = [int(found[1]) for found in map(_numbering, lines) if found]
    numbered = numbers[:2] == [1, 2] or (numbers == [1] and len(lines) <= 2)
    return [_without_bullet(line, numbered) for line in lines]


def _without_bullet(line: str, numbered: bool) -> str:
    mark = _BULLET.match(line)
    if not mark and numbered:
        mark = _numbering(line)
    return line[mark.end() :] if mark else line


def _numbering(line: str) -> re.Match[str] | None:
    found = _NUMBERING.match(line)
    # "1. September 1939" starts with a day.
    day = found and re.match(r"(\w+)\.? \d", line[found.end() :])
    return None if day and fold(day[1]) in MONTHS else found


class _Line(NamedTuple):
    number: int
    text: str  # Without its bullet.
    bulleted: bool
    spaced: bool  # Nothing is right above it.


def grid_from_lines(rows: Sequence[Row], name: str = "") -> Grid:
    """A line with no date is a heading if it stands apart. Otherwise it stays, to be reported and mended."""
    lines = _lines_of(rows)
    double_spaced = sum(line.spaced for line in lines) > 0.6 * len(lines)
    mostly_bulleted = sum(line.bulleted for line in lines) >= 0.5 * len(lines)
    grid = Grid(name, [], ["", "", ""], ["title", "date", "series"])
    headings = []
    for index, (line, below) in enumerate(zip_longest(lines, lines[1:])):
        text = line.text
        split = None if text.startswith("# ") or text.endswith(":") or not text else split_line(text)
        could_head = below and not line.bulleted and not is_date(text)
        above_bullets = mostly_bulleted and below and below.bulleted
        apart = index == 0 or (line.spaced and not double_spaced) or text.startswith("#") or text.endswith(":")
        heads_bullets = above_bullets and not (split and split.marked)
        if could_head and (heads_bullets or (apart and not split)):
            headings.append(index)
            grid.rows.append(Row(line.number, ["", "", text.strip("#*: ")]))
        else:
            grid.rows.append(_card_row(line, split))
    if headings == [0]:
        grid.title = grid.rows.pop(0).cells[2]
    return grid


def _lines_of(rows: Sequence[Row]) -> list[_Line]:
    typed = [" ".join(row.filled) for row in rows]
    lines = []
    for index, text in enumerate(without_bullets(typed)):
        number = rows[index].number
        spaced = index == 0 or number > rows[index - 1].number + 1
        lines.append(_Line(number, text, bulleted=text != typed[index], spaced=spaced))
    return lines


def _card_row(line: _Line, split: Split | None) -> Row:
    if split and len(line.text) <= _LONGEST_LINE:
        note = Message("Check that the date is “%(date)s”.", date=split.date) if split.doubtful else None
        return Row(line.number, [split.title.strip(), split.date.strip(), ""], note=note)
    if is_date(line.text):
        return Row(line.number, ["", line.text, ""])
    return Row(line.number, [line.text, "", ""])
