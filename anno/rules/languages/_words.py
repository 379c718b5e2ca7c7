"""What a language's file says."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
ROMAN = {number: "X" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)}


@dataclass(frozen=True, kw_only=True)
class Writing:
    """How dates are written. A number, or a date, goes in place of {}. A pair is a singular and a plural."""

    months: Sequence[str]
    bce: str
    ce: str
    thousands: str
    point: str
    around: str
    decade: str
    century: str
    parts_of_century: Mapping[str, str]  # For "early", "mid" and "late".
    parts_of_decade: Mapping[str, str]
    ago: tuple[str, str]
    millions_ago: tuple[str, str]
    billions_ago: tuple[str, str]
    ordinal: Callable[[int], str]  # Of a century.
    day: Callable[[int], str] = str
    day_joint: str = " "  # Between a day and its month, and a month and its year.
    is_singular: Callable[[float], bool] = lambda millions: millions == 1


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The words found in dates, as regular expressions over text in lower case and without accents.

    They must cover all that Writing writes. They have no capturing groups, and any may be left out.
    """

    bce: str = ""
    ce: str = ""
    century: str = ""
    millennium: str = ""
    around: str = ""
    early: str = ""
    mid: str = ""
    late: str = ""
    half: str = ""
    season: str = ""
    filler: str = ""  # Words that add nothing to a date. They are taken out before any of those below is looked for.

    other_months: Mapping[str, int] = field(default_factory=dict)  # Besides the written names and their beginnings.
    ordinals: Sequence[str] = ()  # First, second, and so on.
    ordinal_suffix: str = ""
    day_suffix: str = ""
    decade: str = ""  # With {} for its first year.
    rewrites: Sequence[tuple[str, str]] = ()  # Patterns and their replacements, made before all else.

    to: str = ""
    between: str = ""
    and_: str = ""
    or_: str = ""
    before: str = ""
    after: str = ""
    present: str = ""

    ago_first: str = ""  # Before the number, and then `years` after it.
    years: str = ""
    years_ago: str = ""  # After the number.
    thousand: str = ""
    million: str = ""
    billion: str = ""

    footnote: str = ""  # What an encyclopedia puts in square brackets. It is matched as written.

    # For telling a date from a title in a typed list.
    last_word: str = ""  # A date's, where that is no number, era, century or millennium.
    sure_start: str = ""  # Of a date that cannot be the end of a title. It is matched as typed.
    source_label: str = ""  # Before the colon of a line that cites a source.
    page: str = ""  # Before the number of a page or a slide.
    list_title: str = ""  # In the title of a whole list.
    opening: str = ""  # How a chatbot starts its answer.

    # For masking the century in a hint. Both are matched as written.
    century_stem: str = ""
    articles: str = ""
    century_number: str = ""  # Where it does not come right before the stem.


@dataclass(frozen=True, kw_only=True)
class ClassListWords:
    """The headings of a class list, as regular expressions over words in lower case and without accents."""

    pupil: str = ""
    of: str = ""
    first_name: str = ""
    first_name_otherwise: str = ""  # Where no column has one of the former.
    last_name: str = ""
    last_name_otherwise: str = ""
    second_last_name: str = ""
    name: str = ""
    both_names: str = ""
    id: str = ""  # With {pupil} for any word for a pupil.
    id_otherwise: str = ""
    other_columns: str = ""
    title: str = ""  # The first word of a line above the list.
    groups: str = ""  # A word that heads a part of the list by itself.
    footer: str = ""
    email: str = ""
    username: str = ""
    role: str = ""  # The heading of a column that tells pupils from the others, and the words in it for those others.
    adults: str = ""
    honorifics: str = ""  # What comes before an adult's name.
    figures: str = ""  # What a gradebook's rows that are not people are called.


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str  # In itself.
    writing: Writing
    reading: Reading

    # The rest is for teachers' files, and may be left out.
    card_headings: Mapping[str, str] = field(default_factory=dict)  # By role: words between bars, the surest first.
    card_template: Sequence[Sequence[str | int]] = ()
    levels: tuple[str, str, str] = ("", "", "")  # From easy to hard. These three hold words between bars too.
    yes: str = ""
    no: str = ""
    class_list: ClassListWords = ClassListWords()
