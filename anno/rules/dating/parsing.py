"""Reads a date as people write it in any of Anno's languages, or says why it cannot."""

import re
import unicodedata
from dataclasses import replace
from decimal import Decimal

from anno.rules.dating.date_shorthand import written_out
from anno.rules.dating.date_words import MONTHS, simplify, without_footnotes
from anno.rules.dating.dates import LATEST_YEAR, Date, Form, add_years
from anno.rules.languages import any_of
from anno.rules.messages import Refusal

AROUND = 5  # Years either side.
PRESENT = 2000  # "Years ago" counts back from here, under a million.
EARLIEST_YEAR = -15_000_000_000
LONGEST_DATE = 120

_GROUPED = r"[1-9]\d{0,2}(?:[,. ']\d{3})+"
_YEAR = re.compile(rf"(?:(?:EARLY|MID|LATE|SEASON) )?(?:({_GROUPED})|(\d+))(?:[.,]0+)?")
_DAY = rf"(?P<day>\d\d?) ?{any_of(lambda language: language.reading.day_suffix)}?"
_MONTH = rf"(?P<month>[^\W\dA-Z_]{{3,{max(map(len, MONTHS))}}})\.?"
_NAMED = (
    re.compile(rf"{_DAY}[ /-]?{_MONTH}(?P<joint>,? ?|[/-])(?P<year>\d{{1,4}})"),
    re.compile(rf"{_MONTH} ?{_DAY}(?P<joint>, ?| )(?P<year>\d{{1,4}})"),
    re.compile(rf"(?:(?:EARLY|MID|LATE) )?{_MONTH}(?P<joint>,? ?|[/-])(?P<year>\d{{1,4}})"),
    re.compile(rf"(?P<year>\d{{3,4}})(?P<joint>,? |-){_MONTH}(?:[ -]{_DAY})?"),
)
_YEAR_FIRST = re.compile(r"(\d{3,4})([-/.])(\d\d?)\2(\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{1,4})")
_MONTH_YEAR = re.compile(r"(0?[1-9]|1[0-2])[-/.](\d{4})")
_SLASHED = re.compile(r"(?<![\d/])(\d\d?)([-/])(\d\d?)\2\d{3,4}(?!\d)")
_NTH = any_of(lambda language: language.reading.ordinal_suffix)
_PART = rf"(?:(EARLY|MID|LATE|[12]{_NTH} HALF) )?"
_ORDINAL = rf"(\d\d?) ?{_NTH}?"
_CENTURY = re.compile(rf"{_PART}{_ORDINAL} (CENTURY|MILLENNIUM)")
_TENS = r"\d{1,3}0"
_DECADE = re.compile(rf"{_PART}({any_of(lambda language: language.reading.decade.replace('{}', _TENS))})")

_TO = any_of(lambda language: language.reading.to)
_AND = any_of(lambda language: language.reading.and_)
_OR = any_of(lambda language: language.reading.or_)
_BEFORE = any_of(lambda language: language.reading.before)
_AFTER = any_of(lambda language: language.reading.after)
_TODAY = any_of(lambda language: language.reading.present)
_JOINT = re.compile(rf"-|/| {_TO} ")
_BETWEEN = re.compile(rf"^{any_of(lambda language: language.reading.between)} (.+?) {_AND} (?=\S)")
_SHORT_SPAN = re.compile(rf"(?:CE )?([1-9]\d{{2,3}}) ?([-/]|{_TO}) ?(\d\d?)(?: CE)?")

_AMOUNT = r"\d[\d,. ]{0,18}?"
_AGO = re.compile(
    rf"(?P<before>{any_of(lambda language: language.reading.ago_first)} (?:AROUND )?)?"
    rf"(?P<amount>{_AMOUNT})(?: ?(?:-|{_TO}) ?(?P<until>{_AMOUNT}))? ?"
    rf"(?:(?P<thousand>{any_of(lambda language: language.reading.thousand)})"
    rf"|(?P<million>{any_of(lambda language: language.reading.million)})"
    rf"|(?P<billion>{any_of(lambda language: language.reading.billion)})"
    r"|(?P<symbol>[kmbg]ya|[mg]a))? ?"
    rf"(?:(?P<years_ago>{any_of(lambda language: language.reading.years_ago)})"
    rf"|(?P<years>{any_of(lambda language: language.reading.years)}))?"
)
_FACTORS = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_SYMBOLS = {"k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}  # As in kya and Ma.
_PARTS: dict[str, Form] = {"EARLY": "early", "MID": "mid", "LATE": "late"}


def parse_date(text: str, *, day_first: bool | None = None) -> Date:
    """The span of years that the text names. Raises a Refusal, which is a ValueError, if it names none.

    `day_first` settles 7/4/1776. Left open, such a date keeps only its year.

    >>> date = parse_date("Ve siècle av. J.-C.")
    >>> date.first, date.last
    (-500, -401)
    """
    text = text.strip()
    if not text:
        raise Refusal("The date is missing.")
    if re.fullmatch("1[0-9]{3}", text):  # As most are.
        return Date(int(text), int(text))
    readable = len(text) <= LONGEST_DATE and not _has_raised_digit(without_footnotes(text))
    simple = written_out(simplify(text)) if readable else ""
    if day_first is None:
        day_first = day_order(simple)
    date = _whole(simple, day_first)
    if date is None and re.fullmatch(r"(?:[^\W\d]+ ){0,2}['’‘]\d\ds?", text[:LONGEST_DATE]):
        raise _no_century()
    if date is None:
        raise _explain(simple, text if len(text) <= 40 else text[:40] + "…")
    if date.last > LATEST_YEAR:
        raise Refusal("“%(text)s” is far in the future. Is it a typing slip?", text=text)
    if date.first < EARLIEST_YEAR:
        raise Refusal("“%(text)s” is older than the universe. Is it a typing slip?", text=text)
    return date


def _has_raised_digit(text: str) -> bool:
    """It would become a digit of the year."""
    return any(unicodedata.category(letter) == "No" for letter in text)


def is_ambiguous(text: str) -> bool:
    """Whether the day and the month could be either way round.

    >>> is_ambiguous("7/4/1776"), is_ambiguous("14/7/1789"), is_ambiguous("7.4.1776")
    (True, False, False)
    """
    if len(text) > LONGEST_DATE or not _SLASHED.search(text) or day_order(text) is not None:
        return False
    try:
        return parse_date(text, day_first=True) != parse_date(text, day_first=False)
    except Refusal:
        return False


def day_order(text: str) -> bool | None:
    """True if the text shows that its writer puts the day first (14/7/1789), False if the month, else None."""
    for one, _, other in _SLASHED.findall(text[:LONGEST_DATE]):
        if (int(one) > 12) != (int(other) > 12):
            return int(one) > 12
    return None


def has_era(text: str) -> bool:
    """Whether the text says on which side of the year 1 it lies."""
    return bool(re.search(r"^(?:AROUND )?[-+]|\bB?CE\b", simplify(text[:LONGEST_DATE])))


def has_stray_letter(text: str) -> bool:
    """A slip in a year, such as an o for a zero.

    >>> [has_stray_letter(text) for text in ("19o5", "l905", "19oo", "1920s", "44 BC", "1914-1918")]
    [True, True, True, False, False, False]
    """
    return bool(re.fullmatch(r"\d+[^\W\d]\d+|(?=.*\d)(?=.*\D)[\dilo]{3,4}", text.strip().lower()))


def _explain(simple: str, text: str) -> Refusal:
    if re.search(rf"\d.* (?:{_OR}|{_AND}|&) .*\d|\d{{3}}[,;] ?\d{{4}}", simple):
        return Refusal("“%(text)s” is two dates. Choose one, or write a span such as 1914-1918.", text=text)
    if re.match(rf"(?:{_BEFORE}|<)\W*\d", simple):
        return Refusal("“%(text)s” has no start. Write a span such as 850-879.", text=text)
    if re.match(rf"(?:{_AFTER}|>)\W*\d|.*\d ?-(?: ?{_TODAY})?$", simple):
        return Refusal("“%(text)s” has no end. Write a span such as 1914-1918.", text=text)
    if has_stray_letter(simple):
        return Refusal("“%(text)s” has a letter among its digits. Type the year again.", text=text)
    return Refusal(
        "“%(text)s” is not a date. Write it like 1789, 44 BCE, around 1900, 1920s, 20th century or 1914-1918.",
        text=text,
    )


def _whole(text: str, day_first: bool | None) -> Date | None:
    text = _BETWEEN.sub(r"\1 to ", text)
    text, around = _without_around(text)
    date = _point(text, day_first) or _short_span(text) or _span(text, day_first, around)
    return _widen(date) if date and around else date


def _without_around(text: str) -> tuple[str, bool]:
    bare = text.removeprefix("AROUND ").removesuffix("(?)").rstrip("? ")
    return bare, bare != text


def _widen(date: Date) -> Date:
    if date.form != "plain":  # A decade or a century is vague enough.
        return date
    return Date(add_years(date.first, -AROUND), add_years(date.last, AROUND), "around")


def _short_span(text: str) -> Date | None:
    """1914-18, which has the same shape as a year and its month."""
    found = _SHORT_SPAN.fullmatch(text)
    if not found:
        return None
    year = int(found[1])
    tail = int(found[3])
    step = 10 ** len(found[3])
    last = year - year % step + tail
    if last <= year and last + step - year <= 5:  # 1899-02 runs into the next century.
        last += step
    if found[2] in "-/" and len(found[1]) == 4 and 1 <= tail <= 12:
        if last > year:
            raise Refusal(
                "“%(text)s” could be a month or a span. Write the month's name, or %(first)s-%(last)s.",
                text=found[0],
                first=year,
                last=last,
            )
        return _day(year, tail)
    return _join(Date(year, year), Date(last, last))


def _span(text: str, day_first: bool | None, around: bool) -> Date | None:
    for joint in _JOINT.finditer(text, 1):
        left, _ = _without_around(text[: joint.start()].strip())
        right, vague_end = _without_around(text[joint.end() :].strip())
        if joint[0] in "-/" and re.fullmatch(r"\d+[-/]\d\d?", left) and right[:1].isdigit():
            continue  # The middle of 14/07/1789.
        left, right = _share(left, right)
        end = _point(right, day_first)
        start = end and _point(left, day_first)
        if not (start and end):
            continue
        is_open = "BCE" in left or re.fullmatch(r"-\d+-\d+", text)
        if is_open and not re.search(r"\bCE\b", right) and 0 < end.last < -start.first:
            raise Refusal("Write BCE or CE after the end of the span too.")
        date = _join(start, end)
        if vague_end and not around and end.form == "plain":
            return Date(date.first, add_years(date.last, AROUND), start=date.start)
        return date
    return None


def _share(left: str, right: str) -> tuple[str, str]:
    """Gives each end of a span what was written only once: 431-404 BC, 5th-6th century, 1-3 July 1863."""
    if (month := re.fullmatch(rf"{_MONTH} ?{_DAY}", left)) and re.match(rf"{_DAY},? \d", right):
        right = f"{month['month']} {right}"
    year = re.search(r"(?<=[^\WA-Z_] |[.,] )\d{1,4}(?: B?CE)?$", right)
    unit = re.search(r"CENTURY|MILLENNIUM", right)
    day_month = re.match(rf"{_DAY} ?{_MONTH} ", right)
    if unit and re.fullmatch(_PART + _ORDINAL, left):
        left = f"{left} {unit[0]}"
    elif year and day_month and day_month["month"] in MONTHS and re.fullmatch(_DAY, left):
        left = f"{left} {day_month['month']} {year[0]}"
    elif year and any(re.fullmatch(shape, left) for shape in (_MONTH, f"{_DAY} ?{_MONTH}", f"{_MONTH} {_DAY}")):
        left = f"{left} {year[0]}"
    if right.endswith("BCE") and not re.search(r"^-|\bB?CE\b", left):
        left += " BCE"
    return left, right


def _join(start: Date, end: Date) -> Date:
    if replace(start, to_the_day=True).opens > replace(end, to_the_day=True).closes:
        raise Refusal("This span ends before it starts.")
    kept = start.form == end.form and start.form in ("decade", "century", "ago")
    return Date(start.first, end.last, start.form if kept else "plain", start.start, end.end)


def _point(text: str, day_first: bool | None) -> Date | None:
    """A date that is not written as two ends."""
    if ago := _ago(text):
        return ago
    found = re.fullmatch(r"(BCE |CE |- ?|\+)?(.+?)(?:,? (B?CE))?", text)
    if not found or (found[1] and found[3]):
        return None
    body = found[2]
    era = (found[1] or found[3] or "").strip()
    sign = -1 if era in ("BCE", "-") else 1
    if year := _YEAR.fullmatch(body):
        return _day(sign * int(re.sub(r"\D", "", year[1] or year[2])))
    return _period(body, sign, bool(era)) or _calendar(body, sign, bool(era), day_first)


def _ago(text: str) -> Date | None:
    found = _AGO.fullmatch(text)
    if not found:
        return None
    if not (found["years_ago"] or found["symbol"] or (found["years"] and found["before"])):
        return None
    if found["symbol"]:
        factor = _SYMBOLS[found["symbol"][0]]
    else:
        factor = next((factor for scale, factor in _FACTORS.items() if found[scale]), 1)
    # Before "million", one of these signs is a decimal point. Those who put "ago" first write a comma for it.
    grouping = "[,. ]" if factor == 1 else "[. ]" if found["before"] else "[, ]"
    years = []
    for amount in (found["amount"], found["until"] or found["amount"]):
        digits = re.sub(rf"{grouping}(?=\d{{3}}(?!\d))", "", amount).replace(",", ".")
        if not re.fullmatch(r"\d+(?:\.\d+)?", digits):
            return None
        count = int(Decimal(digits) * factor)
        years.append(-count if count >= 10**6 else add_years(PRESENT, -count))
    return Date(min(years), max(years), "ago")


def _period(text: str, sign: int, with_era: bool) -> Date | None:
    form: Form
    if found := _CENTURY.fullmatch(text):
        length = 100 if found[3] == "CENTURY" else 1000
        form = "century" if found[3] == "CENTURY" else "plain"
        if not int(found[2]):
            raise Refusal("Centuries are counted from 1.")
        low = (int(found[2]) - 1) * length + 1
    elif found := _DECADE.fullmatch(text):
        length = 10
        form = "decade"
        low = int(re.sub(r"\D", "", found[2]))
        if low % 100 == 0 and low:
            raise Refusal(
                "This could be a decade or a whole century. Write a span such as %(first)s-%(last)s, or the century.",
                first=low,
                last=low + 9,
            )
        if not low or (low < 100 and not with_era):
            raise _no_century()
    else:
        return None
    first = low if sign > 0 else -(low + length - 1)
    last = first + length - 1
    third = length // 3
    part = found[1]
    if not part:
        return Date(first, last, form)
    if part.endswith("HALF"):
        return Date(first, last - length // 2) if part[0] == "1" else Date(first + length // 2, last)
    ends = {
        "EARLY": (first, first + third - 1),
        "MID": (first + third, first + 2 * third - 1),
        "LATE": (first + 2 * third, last),
    }
    return Date(*ends[part], "plain" if form == "plain" else _PARTS[part])


def _calendar(text: str, sign: int, with_era: bool, day_first: bool | None) -> Date | None:
    if found := _YEAR_FIRST.fullmatch(text):
        return _day(sign * int(found[1]), int(found[3]), int(found[4]))
    if found := _MONTH_YEAR.fullmatch(text):
        return _day(sign * int(found[2]), int(found[1]))
    if found := _YEAR_LAST.fullmatch(text):
        if len(found[4]) < 3 and not with_era:
            raise _no_century()
        one = int(found[1])
        other = int(found[3])
        year = sign * int(found[4])
        if max(one, other) > 12 or one == other or not min(one, other):
            day_first = one > other
        elif found[2] == ".":
            day_first = True
        if day_first is None:
            return _day(year)
        return _day(year, other, one) if day_first else _day(year, one, other)
    for shape in _NAMED:
        if (found := shape.fullmatch(text)) and found["month"] in MONTHS:
            day = found.groupdict().get("day")
            if len(found["year"]) < 3 and not with_era:
                if not day and int(found["year"]) <= 31:
                    raise Refusal("The year is missing. For a year in the first century, add CE.")
                if found["joint"] in ("-", "/") or found["year"][0] == "0":  # A spreadsheet's 14-Jul-89.
                    raise _no_century()
            return _day(sign * int(found["year"]), MONTHS[found["month"]], int(day) if day else None)
    return None


def _no_century() -> Refusal:
    return Refusal("The century is missing. Write the year in full, or add CE for the first century.")


def _day(year: int, month: int | None = None, day: int | None = None) -> Date:
    if year == 0:
        raise Refusal("There is no year 0: 1 BCE is followed by 1 CE.")
    # Every fourth year may be a leap year, since a card does not say which calendar it follows.
    february = 29 if year % 4 == 0 or year < 0 else 28
    lengths = (31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
    if month is not None and not (1 <= month <= 12 and (day is None or 1 <= day <= lengths[month - 1])):
        raise Refusal("The calendar has no such day.")
    written = (month or 0, day or 0)
    return Date(year, year, start=written, end=written)
