"""The words found in dates, in every language, and one plain spelling for them."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from itertools import zip_longest

from anno.rules.languages import READ, any_of

_SHORTEST_MONTH = 3  # Letters.


def fold(text: str) -> str:
    """Lower case, without accents or invisible characters, and with single spaces.

    >>> fold(" Événement\N{NO-BREAK SPACE} CLÉ ")
    'evenement cle'
    """
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
    return " ".join(text.casefold().split())


def _months() -> dict[str, int]:
    """Each name, and each beginning that can mean only one month: "jui" could be juin or juillet."""
    names: dict[str, int] = {}
    meanings = defaultdict(set)
    for language in READ:
        names |= language.reading.other_months
        for number, name in enumerate(map(fold, language.writing.months), 1):
            names[name] = number
            for length in range(_SHORTEST_MONTH, len(name)):
                meanings[name[:length]].add(number)
    return {start: min(numbers) for start, numbers in meanings.items() if len(numbers) == 1} | names


MONTHS = _months()

# Where two could match, the earlier does: "v. Chr." is an era, and "v." alone is vers.
_MARKERS = {
    "BCE": any_of(lambda language: language.reading.bce),
    "CE": any_of(lambda language: language.reading.ce),
    "CENTURY": any_of(lambda language: language.reading.century),
    "MILLENNIUM": any_of(lambda language: language.reading.millennium),
    "AROUND": any_of(lambda language: language.reading.around),
    "EARLY": any_of(lambda language: language.reading.early),
    "MID": any_of(lambda language: language.reading.mid),
    "LATE": any_of(lambda language: language.reading.late),
    "HALF": any_of(lambda language: language.reading.half),
    "SEASON": any_of(lambda language: language.reading.season),
    "": any_of(lambda language: language.reading.filler),
}
_ORDINALS = {
    f"{number}th": "|".join(filter(None, words))
    for number, words in enumerate(zip_longest(*(language.reading.ordinals for language in READ)), 1)
}
_REWRITES = [
    (re.compile(pattern), replacement) for language in READ for pattern, replacement in language.reading.rewrites
]
_PUNCTUATION = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("’‘`", "'") | {"≈": "~"})
_REMARK = any_of(lambda language: language.reading.footnote)
_FOOTNOTE = re.compile(rf" ?\[(?:\d\d?|[a-z]|\^[\w-]{{1,20}}|{_REMARK}(?: \d\d?)?)\]|(?<=\S)\[\d{{3}}\]", re.IGNORECASE)
_RAISED_AFTER_YEAR = re.compile(r"(?<=\d{4})[⁰¹²³⁴-⁹]+")
_TIME = re.compile(r"(?<=\d)(?:,? |t)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?:z|[+-]\d\d:\d\d)?(?= |$)")


def _words(table: dict[str, str]) -> tuple[re.Pattern[str], list[str]]:
    choices = "|".join(f"({words})" for words in table.values())
    return re.compile(rf"(?<![a-zA-Z])(?:{choices})(?![a-z])\.?"), list(table)


_PASSES = (_words(_ORDINALS), _words(_MARKERS))


def without_footnotes(text: str) -> str:
    """Three digits in square brackets are a footnote only if they cling to a word. Apart from it, they are a year.

    >>> without_footnotes("Rome falls[112][citation needed] [476] [3]")
    'Rome falls [476]'
    """
    text = text if text.isascii() else _RAISED_AFTER_YEAR.sub("", text)
    return _FOOTNOTE.sub("", text) if "[" in text else text


@lru_cache(maxsize=8)  # A row's date is asked about several times.
def simplify(text: str) -> str:
    """The text with one upper-case marker for all the words that mean the same.

    >>> simplify("Début du Ve siècle av. J.-C.")
    'EARLY 5th CENTURY BCE'
    """
    if text.isascii() and text.isdigit():
        return text
    text = _TIME.sub("", fold(without_footnotes(text)).translate(_PUNCTUATION))
    for pattern, replacement in _REWRITES:
        if pattern.search(text):  # It spares `sub` the reading of the replacement.
            text = pattern.sub(replacement, text)
    for pattern, markers in _PASSES:
        text = _marked(text, pattern, markers)
    text = re.sub(r"(EARLY|MID|LATE) - ?|(?<=th) ?- (?=CENTURY)", lambda found: f"{found[1] or ''} ", text)
    return text.replace("~", "AROUND ").replace("  ", " ").strip(" .,")


def _marked(text: str, pattern: re.Pattern[str], markers: list[str]) -> str:
    """The pattern has a group for each marker."""
    spaced = pattern.sub(lambda word: f" {markers[(word.lastindex or 1) - 1]} ", text)
    return " ".join(spaced.split())
