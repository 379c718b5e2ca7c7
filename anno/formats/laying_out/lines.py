"""Lists as people type and paste them: mostly one card a line, among headings and remarks.

Each step settles what some of the lines are. A line that none of them claims stays, to be reported and mended.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest
from typing import Literal

from anno.formats.laying_out.asides import find_asides, names_a_list, opens_an_answer
from anno.formats.laying_out.bullets import has_tight_dashes, spaced_minuses, without_bullets
from anno.formats.laying_out.columns import in_year, is_date, is_era, lacks_year, roles_by_heading
from anno.formats.laying_out.source import Grid
from anno.formats.laying_out.splitting import LONGEST_LINE, Split, split_at_end, split_line
from anno.formats.unpacking.sheets import Row, padded
from anno.rules.dating.date_words import MONTHS, fold, without_footnotes
from anno.rules.dating.parsing import parse_date
from anno.rules.messages import Message

__all__ = ["Split", "grid_from_lines", "split_line", "without_bullets"]

_HEADING = re.compile(r"(#{1,6}) +|(={2,6}) *(?=.*==$)")
_YEAR_INSIDE = re.compile(r"\b(?:1\d|20)\d\d\b")
_NUMBER_FIRST = re.compile(r"(?P<date>\d{2,5}(?:[-–]\d{2,5})?) (?P<title>[^\W\d].*)")
_ANOTHER_CARD = re.compile(r"[;,.] \d{3,4} ?[-–—:] ?[^\W\d]")
_DAY_FIRST = re.compile(r"(?P<day>[0-3]?\d)(?:\.|[a-z]{2}|º)?(?: ?[-–—:] ?|\. )(?P<title>\S.*)")
_FOOTNOTE = re.compile("[⁰¹²³⁴-⁹]")
_SHORTEST_REMARK = 7  # Words.
_LIFETIMES = range(18, 106)  # Years.
_REMARK = Message("This line reads as a remark, and is left out.")


@dataclass
class _Line:
    number: int
    text: str  # Without its bullet or the mark of a heading.
    bulleted: bool
    spaced: bool  # Nothing is right above it.
    level: int  # Of a marked heading, or 0.
    kind: Literal["text", "card", "date", "heading", "remark", "joined"] = "text"
    split: Split | None = None  # A card has one.
    description: str = ""
    note: Message | None = None

    @property
    def is_sure_card(self) -> bool:
        return (
            self.kind == "card"
            and self.split is not None
            and (self.split.marked or self.text.startswith(self.split.date))
        )

    @property
    def is_sentence(self) -> bool:
        return self.text.rstrip('"”»)').endswith((".", "!", "?"))


def grid_from_lines(rows: Sequence[Row], name: str = "") -> Grid:
    asides = find_asides(rows)
    lines = _lines_of([row for index, row in enumerate(rows) if index not in asides])
    for step in _STEPS:
        step(lines)
        lines = [line for line in lines if line.kind != "joined"]
    title = _take_title(lines)
    roles = ["title", "date", "series"] + ["description"] * any(line.description for line in lines)
    read = [_row(line, len(roles)) for line in lines]
    read += [Row(rows[at].number, padded([" ".join(rows[at].filled)], len(roles)), True, _REMARK) for at in asides]
    return Grid(name, sorted(read, key=lambda row: row.number), [""] * len(roles), roles, title)


def _lines_of(rows: Sequence[Row]) -> list[_Line]:
    typed = [without_footnotes(" ".join(row.filled)) for row in rows]
    marks = [_HEADING.match(text[:LONGEST_LINE]) for text in typed]
    typed = [text[mark.end() :].rstrip(" =") if mark else text for text, mark in zip(typed, marks, strict=True)]
    if has_tight_dashes(typed):
        typed = [re.sub(r"^[-–](?=\d)", "• ", text) for text in typed]
    minuses = spaced_minuses(typed)
    lines = []
    for index, (text, mark) in enumerate(zip(without_bullets(typed), marks, strict=True)):
        number = rows[index].number
        spaced = index == 0 or number > rows[index - 1].number + 1
        line = _Line(number, text, text != typed[index], spaced, level=len(mark[1] or mark[2]) if mark else 0)
        if index in minuses:
            line.text = f"-{text}"
            line.bulleted = False
            line.note = Message("The dash is read as a minus, so the year is BCE.")
        lines.append(line)
    return lines


def _find_dates(lines: list[_Line]) -> None:
    for line in lines:
        label, _, rest = line.text.partition(": ")
        alone = rest if rest and roles_by_heading([label]) == ["date"] else line.text.removesuffix(":").strip()
        if is_date(alone):
            line.text = alone
            line.kind = "date"
        elif is_era(alone):
            line.kind = "heading"
        elif len(line.text) <= LONGEST_LINE:
            line.split = split_line(line.text.removesuffix(":"))
            line.kind = "card" if line.split else "text"


def _hand_years_to_months(lines: list[_Line]) -> None:
    """For a list on three levels: a year, its months, and under each the days."""
    year = month = None
    for above, line in pairwise(lines[:1] + lines):
        name = line.text.removesuffix(":").strip()
        if line.kind == "date":
            year = line if re.fullmatch(r"\d{3,4}", line.text) else None
            month = None
        elif year and fold(name) in MONTHS:
            line.text = in_year(name, year.text)
            line.kind = "date"
            line.bulleted = False
            month = line
            if above is year:
                year.kind = "joined"
        elif month and (found := _DAY_FIRST.fullmatch(line.text)):
            _give_date(line, f"{found['day']} {month.text}", found["title"])
            month.kind = "joined" if above is month else month.kind


def _follow_the_other_lines(lines: list[_Line]) -> None:
    """A number that could be a date or a part of the title is what the list's other lines have in its place."""
    dated = [(line.text, line.split.date) for line in lines if line.split]
    are_first = sum(text.startswith(date) for text, date in dated) > max(1, len(dated) / 2)
    are_last = sum(text.endswith(date) for text, date in dated) > max(1, len(dated) / 2)
    are_ancient = sum(bool(re.fullmatch(r"\d{3}", date)) for _, date in dated) > max(2, len(dated) / 2)
    for line in lines:
        if are_first and are_ancient and line.split and not re.search(r"\d", line.split.title):
            line.split = replace(line.split, doubtful=False)
        if are_last and line.split and (last := split_at_end(line.text)) and last.marked:
            line.split = last
        elif are_first and line.kind == "text" and (found := _NUMBER_FIRST.fullmatch(line.text)):
            line.split = Split(found["title"], found["date"], doubtful=True)
            line.kind = "card"
        elif line.split and (_ANOTHER_CARD.search(line.split.title) or _is_wrapped(line, line.split)):
            line.split = replace(line.split, doubtful=True)


def _is_wrapped(line: _Line, split: Split) -> bool:
    """As "in 1915 to gravity", which goes on from the line above."""
    return not (split.marked or line.spaced or line.bulleted) and line.text[0].islower() and split.title[:1].islower()


def _settle_marked_headings(lines: list[_Line]) -> None:
    """A line that is marked as a heading, or ends in a colon, is a card only if it has a date and heads no cards."""
    for index, line in enumerate(lines):
        if line.kind == "date" or not _is_marked(line):
            continue
        following = lines[index + 1 : index + 2]
        section = takewhile(lambda other: not _is_marked(other), _after(lines, index))
        heads_cards = any(other.is_sure_card or other.kind == "date" for other in section)
        heads_headings = any(other.level > line.level > 0 for other in following)
        if (heads_cards or heads_headings or not line.is_sure_card) and following:
            line.kind = "heading"


def _is_marked(line: _Line) -> bool:
    return bool(line.level) or (line.text.endswith(":") and not line.bulleted)


def _after(lines: list[_Line], index: int) -> Iterator[_Line]:
    return (lines[place] for place in range(index + 1, len(lines)))


def _join_dates_to_titles_above(lines: list[_Line]) -> None:
    """Where each title comes first and has its date on the next line."""
    dates = [line for line in lines if line.kind == "date"]
    has_blocks = any(line.spaced for line in lines[2:])
    is_second = dates and (lines[-1].kind == "date" or (has_blocks and not any(line.spaced for line in dates)))
    if not dates or lines[0].kind == "date":
        return
    if _pairs_either_way(lines):
        is_second = is_second and not (names_a_list(lines[0].text) or lines[0].kind == "heading")
        _say_how_paired(lines, dates_are_second=bool(is_second))
    if not is_second:
        return
    for title, date in pairwise(lines):
        if date.kind == "date" and _could_be_title(title):
            _give_date(title, date.text)
            date.kind = "joined"


def _pairs_either_way(lines: list[_Line]) -> bool:
    """Titles and dates take turns, and neither blank lines nor marks say which belong together."""
    titles = lines[2::2]
    dates = lines[1::2]
    take_turns = all(map(_could_be_title, titles)) and all(line.kind == "date" for line in dates)
    are_alike = len({(line.spaced, line.bulleted, line.level) for line in lines[2:]}) == 1
    return len(dates) > 1 and take_turns and are_alike


def _say_how_paired(lines: list[_Line], dates_are_second: bool) -> None:
    if dates_are_second:
        lines[0].note = Message("Each date is taken to belong to the line above it. Check that this is right.")
    else:
        lines[2].note = Message("Each date is taken to belong to the line below it. Check that this is right.")


def _find_labelled_years(lines: list[_Line]) -> None:
    """As "1917: Year of revolutions" and "1917 (continued)", which give their year to the days below them."""
    found = []
    label = None
    for line in lines:
        if line.split and re.fullmatch(r"\d{3,4}(?: B\.?C\.?E?)?", line.split.date) and _may_head_days(line):
            label = line
        elif line.kind == "date":
            label = None
        elif label and label.split and line.split and lacks_year(line.split.date):
            found.append(_Line(label.number, label.split.date, False, label.spaced, 0, "date"))
            if re.fullmatch(r"\([^()]*\)", label.split.title):
                label.kind = "joined"
            elif label.kind == "card":
                label.note = Message("This row gives its year to the days below it. Leave it out if it is no card.")
            label = None
        found.append(line)
    lines[:] = found


def _may_head_days(line: _Line) -> bool:
    return line.is_sure_card or line.kind == "heading"


def _could_be_title(line: _Line) -> bool:
    """Beside a date on a line of its own, the number in "Apollo 11" or "The War of 1812" is part of the title."""
    is_loose_number = line.kind == "card" and not line.is_sure_card
    return bool(line.text) and (line.kind == "text" or is_loose_number or (line.kind == "heading" and bool(line.level)))


def _give_date(line: _Line, date: str, title: str = "") -> None:
    line.split = Split(title or line.text, date, marked=True)
    line.kind = "card"


def _hand_dates_down(lines: list[_Line]) -> None:
    """A date on a line of its own is for the title below it, or is the year of all the days and bullets below it."""
    for index, date in enumerate(lines):
        if date.kind != "date":
            continue
        section = list(takewhile(lambda line: line.kind not in ("date", "heading"), _after(lines, index)))
        takers = [line for place, line in enumerate(section) if _takes_date(line, date, section[0], place == 0)]
        for line in takers:
            if line.split and lacks_year(line.split.date):
                _give_year(line, line.split, date.text)
            else:
                _give_date(line, date.text)
        _doubt_steps_back(section, takers)
        if takers:
            date.kind = "joined"
        elif section and section[0].kind == "card" and parse_date(date.text).form == "century":
            date.kind = "heading"
        elif section and section[0].kind == "card" and (date.level or section[0].bulleted > date.bulleted):
            date.kind = "remark"
            date.note = Message("This date only heads the rows below, and is left out.")


def _give_year(line: _Line, split: Split, year: str) -> None:
    """In "April 25 – January 9, 1916: Gallipoli", what seemed to start the title is the end of a span."""
    start = in_year(split.date, year)
    end = split_line(split.title) if re.match(r" ?[-–—]", line.text.removeprefix(split.date)) else None
    if end and end.marked and split.title.startswith(end.date) and is_date(f"{start} – {end.date}"):
        _give_date(line, f"{start} – {end.date}", end.title)
    else:
        _give_date(line, start, split.title)


def _doubt_steps_back(section: list[_Line], takers: list[_Line]) -> None:
    """Where the months begin again, the list has probably gone on into another year."""
    were_given = {line.number for line in takers}
    latest = None
    for line in section:
        if line.split and is_date(line.split.date):
            date = parse_date(line.split.date).exact
            if latest is None or not date.before(latest):
                latest = date
            elif line.number in were_given:
                line.split = replace(line.split, doubtful=True)


def _takes_date(line: _Line, date: _Line, first: _Line, is_first: bool) -> bool:
    if line.split and lacks_year(line.split.date):
        return True
    is_item = line.bulleted and first.bulleted and not date.bulleted
    return _could_be_title(line) and (is_first or is_item)


def _join_descriptions(lines: list[_Line]) -> None:
    """Where most cards have a sentence or more below them."""
    cards = sum(line.is_sure_card for line in lines)
    described = sum(card.is_sure_card and _describes(line) for card, line in pairwise(lines))
    if described < max(2, cards / 2):
        return
    card = None
    for line in lines:
        if card and _describes(line) and not (card.description and line.spaced):
            card.description = f"{card.description} {line.text}".strip()
            line.kind = "joined"
        else:
            card = line if line.is_sure_card else None


def _describes(line: _Line) -> bool:
    return line.kind in ("text", "card") and line.is_sentence and not line.is_sure_card


def _find_headings(lines: list[_Line]) -> None:
    """A line with no date is a heading if it stands apart, or above bullets."""
    double_spaced = sum(line.spaced for line in lines) > 0.6 * len(lines)
    mostly_bulleted = sum(line.bulleted for line in lines) >= 0.5 * len(lines)
    for line, below in pairwise(lines):
        if line.bulleted or line.kind not in ("text", "card") or line.is_sure_card:
            continue
        heads_bullets = mostly_bulleted and below.bulleted
        stands_apart = line is lines[0] or (line.spaced and not double_spaced)
        if heads_bullets or (stands_apart and line.kind == "text" and not _YEAR_INSIDE.search(line.text)):
            line.kind = "heading"


def _find_remarks(lines: list[_Line]) -> None:
    """What is said around a list, such as "Here is the timeline that you asked for:"."""
    for line in lines:
        is_undated = line.kind == "text" and not re.search(r"\d", line.text)
        is_parting = line is lines[-1] and line.spaced and (is_undated or line.text.endswith("?"))
        is_opening = line is lines[0] and line.text.endswith(":") and len(lines) > 1
        is_prose = len(line.text.split()) >= _SHORTEST_REMARK and (line.is_sentence or line.text.endswith(":"))
        is_around = not line.level and not line.bulleted and (line.kind == "heading" or is_opening or is_parting)
        if ((is_prose or opens_an_answer(line.text)) and is_around) or _FOOTNOTE.match(line.text):
            line.kind = "remark"
            line.note = _REMARK


_STEPS = (
    _find_dates,
    _hand_years_to_months,
    _follow_the_other_lines,
    _settle_marked_headings,
    _join_dates_to_titles_above,
    _find_labelled_years,
    _hand_dates_down,
    _join_descriptions,
    _find_headings,
    _find_remarks,
)


def _take_title(lines: list[_Line]) -> str:
    """The first heading names the whole list if it is the only one, or if another comes right after it."""
    kept = [line for line in lines if line.kind != "remark"]
    headings = [line for line in kept if line.kind == "heading"]
    title = ""
    if headings and headings[0] is kept[0] and (len(headings) == 1 or headings[1] is kept[1]):
        title = _heading_text(headings[0])
        lines.remove(headings[0])
    for line, below in zip_longest(kept, kept[1:]):
        if line.kind == "heading" and below and below.kind == "heading":
            line.kind = "remark"
            line.note = Message("This heading has no cards of its own, and is left out.")
    return title


def _heading_text(line: _Line) -> str:
    return line.text.strip("#*: ")


def _doubt_about(date: str, text: str) -> Message:
    if f"({date})" in text and is_date(date):
        span = parse_date(date)
        if span.form == "plain" and span.last - span.first in _LIFETIMES:
            return Message("“%(date)s” looks like a person’s life dates. Check when this happened.", date=date)
    return Message("Check that the date is “%(date)s”.", date=date)


def _row(line: _Line, width: int) -> Row:
    title = date = series = ""
    note = line.note
    if line.kind == "card" and line.split:
        title = line.split.title.strip()
        date = line.split.date.strip()
        if line.split.doubtful:
            note = _doubt_about(line.split.date, line.text)
    elif line.kind == "heading":
        series = _heading_text(line)
    elif line.kind == "date":
        date = line.text
    else:
        title = line.text
    return Row(line.number, [title, date, series, line.description][:width], line.kind == "remark", note)
