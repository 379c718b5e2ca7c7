"""Lists as people type them: one card a line, with the date first or last."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Split:
    title: str
    date: str
    marked: bool = False  # A dash, a colon or brackets say where the title ends.
    doubtful: bool = False


def split_line(line: str) -> Split | None:
    """None if no date is found. A date that is marked off but unreadable is kept, for the reader to explain."""
    line = re.sub(r"[^\S\t]+", " ", line[:1000])
    gaps = [gap for gap in _GAP.finditer(line) if gap.start() > 0 and gap.end() < len(line)]
    first = _date_first(line, gaps[:_REACH])
    if first and first.marked:
        return first
    for found in reversed(list(_BRACKETS.finditer(line))):
        if is_date(found[1]):
            return Split((line[: found.start()] + line[found.end() :]).strip(" :-–"), found[1], True)
    last = _date_last(line, gaps[-_REACH:])
    if last and (last.marked or not first):
        return last
    if first:
        return Split(first.title, first.date, doubtful=first.doubtful or last is not None)
    marks = [gap for gap in gaps if gap["mark"]]
    if marks and _ATTEMPT.fullmatch(date := line[: marks[0].start()]) and len(re.findall(r"\d", date)) > 2:
        return Split(line[marks[0].end() :], date, True)
    if marks and _ATTEMPT.fullmatch(date := line[marks[-1].end() :]):
        return Split(line[: marks[-1].start()], date, True)
    return _mistyped(line)


def _mistyped(line: str) -> Split | None:
    """A line that starts or ends with a slip such as "17x9" or "14 Jully 1789" is a card, and not a heading."""
    for slip in _SLIP.finditer(line):
        before = line[: slip.start()].rstrip(_EDGES)
        after = line[slip.end() :].lstrip(_EDGES)
        if bool(before) != bool(after) and not is_date(slip[0]):
            return Split(before or after, slip[0], True)
    return None


def _date_first(line: str, gaps: list[re.Match[str]]) -> Split | None:
    best = None
    for gap in gaps:
        date, title = line[: gap.start()], line[gap.end() :]
        if _ends_a_date(date) and (gap["mark"] or _holds_together(date)):
            if is_date(date):
                bare = not gap["mark"] and not gap["pause"]
                if not (bare and re.fullmatch(r"\d\d?", date)):  # "12 Angry Men".
                    best = Split(title, date, bool(gap["mark"]), bare and bool(re.fullmatch(r"\d{3}", date)))
            elif best and gap["mark"] and _ATTEMPT.fullmatch(date):  # "1918 - 1914: War".
                best = Split(title, date, True)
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
        title, date = line[: gap.start()], line[gap.end() :]
        if (gap["mark"] or _holds_together(date)) and is_date(date):
            bare = not gap["mark"] and not gap["pause"]
            if not (bare and re.fullmatch(r"\d\d?\.?", date)):  # "Apollo 11".
                # "Salt March 1930" or "Fahrenheit 451".
                plain = _SURE_START.match(date)
                best = Split(title, date, bool(gap["mark"]), bare and not plain)
        if best and gap["mark"] and not (re.search(r"\d", title[-16:]) and _ends_a_date(title)):
            break
    return best


def _holds_together(date: str) -> bool:
    """False where a dash or a comma parts a title's number from the date, as in "Apollo 11 - 1969"."""
    ends = re.split(r" [-–—] |—", date)
    if len(ends) == 1:
        return not re.fullmatch(r"[^\W\d]+, \d+", date)
    return len({bool(re.search(r"\d{4}", end)) for end in ends}) == 1 and all(re.search(r"\d", end) for end in ends)


def without_bullets(lines: Sequence[str]) -> list[str]:
    numbers = [int(found[1]) for line in lines if (found := _numbering(line))]
    numbered = numbers[:2] == [1, 2] or (numbers == [1] and len(lines) <= 2)
    marks = ((_BULLET.match(line) or (_numbering(line) if numbered else None), line) for line in lines)
    return [line[mark.end() :] if mark else line for mark, line in marks]


def _numbering(line: str) -> re.Match[str] | None:
    found = _NUMBERING.match(line)
    # "1. September 1939" starts with a day.
    day = found and re.match(r"(\w+)\.? \d", line[found.end() :])
    return None if day and fold(day[1]) in MONTHS else found


def grid_from_lines(rows: Sequence[Row], name: str = "") -> Grid:
    """A line with no date is a heading if it stands apart. Otherwise it stays, to be reported and mended."""
    typed = [" ".join(row.filled) for row in rows]
    lines = without_bullets(typed)
    bulleted = [line != text for line, text in zip(lines, typed, strict=True)]
    spaced = [index == 0 or row.number > rows[index - 1].number + 1 for index, row in enumerate(rows)]
    double_spaced, mostly_bulleted = sum(spaced) > 0.6 * len(rows), sum(bulleted) >= 0.5 * len(rows)
    grid = Grid(name, [], ["", "", ""], ["title", "date", "series"])
    headings = []
    for index, (row, line) in enumerate(zip(rows, lines, strict=True)):
        split = None if line.startswith("# ") or line.endswith(":") or not line else split_line(line)
        above_bullets = mostly_bulleted and not bulleted[index] and any(bulleted[index + 1 : index + 2])
        apart = index == 0 or (spaced[index] and not double_spaced) or line.startswith("#") or line.endswith(":")
        could_head = not bulleted[index] and index + 1 < len(rows) and not is_date(line)
        if could_head and ((above_bullets and not (split and split.marked)) or (apart and not split)):
            headings.append(Row(row.number, ["", "", line.strip("#*: ")]))
            grid.rows.append(headings[-1])
        elif split and len(line) <= 1000:
            note = Message("Check that the date is “%(date)s”.", date=split.date) if split.doubtful else None
            grid.rows.append(Row(row.number, [split.title.strip(), split.date.strip(), ""], note=note))
        else:
            grid.rows.append(Row(row.number, ["", line, ""] if is_date(line) else [line, "", ""]))
    if len(headings) == 1 and headings[0] is grid.rows[0]:
        grid.title = grid.rows.pop(0).cells[2]
    return grid
