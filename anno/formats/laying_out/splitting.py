"""Finds where the date ends and the title begins in one typed line, or the other way round."""

import re
from dataclasses import dataclass, replace

from anno.formats.laying_out.columns import in_year, is_date, lacks_year
from anno.rules.dating.date_words import simplify, without_footnotes
from anno.rules.languages import any_of

_MARK = r" [-–—=|>→]{1,2} |: | :|—| ?[\t|] ?"
_PAUSE = r"(?!(?<=\d),\d{1,3}\b) ?[,;:] ?|(?<=\d)[-–](?=[^\W\d])|(?<=[^\W\d])[-–](?=\d)"  # Not the comma of 45,000.
_GAP = re.compile(rf"(?P<mark> ?(?:{_MARK}) ?)|(?P<pause>{_PAUSE})| ")
_BRACKETS = re.compile(r" ?[(\[]([^()\[\]]{1,60})[)\]]")
_LAST_WORD = any_of(lambda language: language.reading.last_word)
_DATE_END = re.compile(rf"(?:\d|CE|CENTURY|MILLENNIUM|{_LAST_WORD}|\d ?[kmbg]?y?a)\??$")
_SURE_START = re.compile(rf"\d{{4}}|{any_of(lambda language: language.reading.sure_start)}")
_ATTEMPT = re.compile(rf"(?:\w+\.? )?[-\d][\d\W]*(?:s|{any_of(lambda language: language.reading.or_)} \d+)?")
# A year with one letter in it, or a day and a year with any word for the month.
_SLIP = re.compile(r"\b(?:(?=\w{4,5}\b)\d*[^\W\d]\d*|\d\d?\.? [^\W\d]+\.? \d{4}|[^\W\d]+\.? \d\d?, \d{4})\b")
# As "Michaelmas 1066" and "45,000 BP".
_NEARLY = re.compile(r"(?:\S+ ){1,3}\d{3,4}\S{0,3}|(?:\d{3,4}\S{0,3}|\d{1,3}(?:[,.]\d+)+)(?: \S+){1,2}")
# As "'69" and "Años 60".
_NO_CENTURY = re.compile(r"(?:[^\W\d]+ ){0,2}['’‘]\d\ds?|(?:[^\W\d]+ )?(?:años|anni|années) \d0", re.IGNORECASE)
_EDGES = " \t-–—=|>→:,;.()[]"
_REACH = 14  # The most words that a date can have.
_REACH_OF_DAY = 6
LONGEST_LINE = 1000


@dataclass(frozen=True)
class Split:
    title: str
    date: str
    marked: bool = False  # A dash, a colon or brackets say where the title ends.
    doubtful: bool = False


def split_line(line: str) -> Split | None:
    """None if no date is found. A date that is marked off but unreadable is kept, for the reader to explain."""
    line = re.sub(r"[^\S\t]+", " ", without_footnotes(line[:LONGEST_LINE]))
    if not line:
        return None
    gaps = _gaps_in(line)
    first = _date_first(gaps[:_REACH])
    if first and first.marked:
        return replace(_with_day_from_title(first), doubtful=_ends_with_another_year(first))
    if day := _day_first(gaps):
        return day
    last = _date_last(line, gaps[-_REACH:])
    own = last if last and (last.marked or not first) else first
    if own and ((own is first and last) or (not own.marked and _has_another_year(own))):
        own = replace(own, doubtful=True)
    if bracketed := _date_in_brackets(line):
        return _own_or_bracketed(line, own, bracketed)
    return own or _before_remark(line) or _marked_off(gaps) or _mistyped(line)


def _has_another_year(split: Split) -> bool:
    return bool(re.search(r"\b(?:1\d|20)\d\d\b", _BRACKETS.sub("", split.title)))


def _ends_with_another_year(split: Split) -> bool:
    """As in "2001: A Space Odyssey (1968)"."""
    found = re.search(r"(?:[(\[]|[-–—] )((?:1\d|20)\d\d)[)\]]?\.?$", split.title)
    return found is not None and found[1] not in split.date


def split_at_end(line: str) -> Split | None:
    """For a list that has its dates last, in which "2001: A Space Odyssey - 1968" is of 1968."""
    return _date_last(line, _gaps_in(line)[-_REACH:])


def _gaps_in(line: str) -> list[re.Match[str]]:
    return [gap for gap in _GAP.finditer(line) if gap.start() > 0 and gap.end() < len(line)]


def _day_first(gaps: list[re.Match[str]]) -> Split | None:
    """As in "5 November: Gunpowder Plot", where the year is on a line above."""
    for gap in reversed(gaps[:_REACH_OF_DAY]):
        day, title = _either_side(gap)
        is_parted = gap["mark"] or (gap["pause"] and re.search(r"\d", day))
        if is_parted and lacks_year(day) and not _starts_or_ends_with_year(title):
            return Split(title, day, marked=True)
    return None


def _starts_or_ends_with_year(text: str) -> bool:
    return bool(re.search(r"^\d{3,4}\b|[-–—:,(] ?\d{3,4}\)?$", text)) or is_date(text)


def _with_day_from_title(split: Split) -> Split:
    """As in "1605: 5 November - Gunpowder Plot"."""
    day = _day_first(_gaps_in(split.title))
    if day and is_date(in_year(day.date, split.date)):
        return replace(day, date=in_year(day.date, split.date))
    return split


def _date_in_brackets(line: str) -> Split | None:
    for found in reversed(list(_BRACKETS.finditer(line))[-_REACH:]):
        if is_date(found[1]):
            rest = line[: found.start()] + line[found.end() :]
            return Split(rest.strip(" :-–"), found[1], marked=True)
    return None


def _own_or_bracketed(line: str, own: Split | None, bracketed: Split) -> Split:
    """Brackets may hold a person's dates. Only a lone year that ends the line is likelier than one outside them."""
    is_year = re.fullmatch(r"\d{4}|\d+ B?CE", simplify(bracketed.date))
    is_lone_year = is_year and line.rstrip(".)]").endswith(bracketed.date)
    if own and bracketed.date not in own.date:
        ends_the_title = bool(re.search(rf"{re.escape(bracketed.date)}[)\]](?:{_MARK})", line)) and not own.marked
        return (
            replace(bracketed, doubtful=True) if is_lone_year else replace(own, doubtful=own.doubtful or ends_the_title)
        )
    years = re.findall(r"\b\d{4}\b", bracketed.title)
    if len(years) == 1 and not is_lone_year and is_date(years[0]):
        return Split(line, years[0], doubtful=True)
    is_in_sentence = bool(re.search(rf"\w [(\[]{re.escape(bracketed.date)}[)\]] \w", line))
    return replace(bracketed, doubtful=bool(years) or (is_in_sentence and not bracketed.date.isdecimal()))


def _before_remark(line: str) -> Split | None:
    """As in "Great Fire, 1666 (13,200 houses burn)"."""
    start, bracket, remark = line.rpartition(" (")
    split = split_at_end(start) if bracket and remark.rstrip(".").endswith(")") else None
    return split and replace(split, title=f"{split.title} ({remark}")


def _marked_off(gaps: list[re.Match[str]]) -> Split | None:
    """What was meant as a date, before the first mark or after the last."""
    marks = [gap for gap in gaps if gap["mark"]]
    if not marks:
        return None
    date, title = _either_side(marks[0])
    if (
        _NEARLY.fullmatch(date)
        or _NO_CENTURY.fullmatch(date)
        or (_ATTEMPT.fullmatch(date) and len(re.findall(r"\d", date)) > 2)
    ):
        return Split(title, date, marked=True)
    title, date = _either_side(marks[-1])
    return Split(title, date, marked=True) if _ATTEMPT.fullmatch(date) or _NO_CENTURY.fullmatch(date) else None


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
                is_joined = bare or gap[0] in "-–"
                if not (is_joined and re.fullmatch(r"\d\d?\.?", date)):  # "12 Angry Men", "1. Weltkrieg", "11-M".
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
    is_century = simple.endswith("CENTURY")  # "XIIe" means the same as "XIIe siècle".
    return bool(_DATE_END.search(simple)) and (is_century or simple != simplify(text[-40:].rpartition(" ")[0]))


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
