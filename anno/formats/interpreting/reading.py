"""The second step of an import: a Source becomes a pack, with every problem and warning."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from anno.formats.cards import MAX_TITLE, CardData, PackData, SeriesData, series_warnings
from anno.formats.interpreting.doubts import mark_far_date, mark_lost_centuries, mark_lost_eras
from anno.formats.interpreting.gathering import NO, YES, Gathered, Gatherer, SeriesKey, Trail, Unsettled
from anno.formats.interpreting.rows import RowReading
from anno.formats.laying_out.columns import roles_by_heading
from anno.formats.laying_out.source import Grid, Note, Source
from anno.rules.dating.date_words import fold
from anno.rules.dating.dates import Date, days_matter
from anno.rules.dating.parsing import day_order
from anno.rules.messages import Message
from anno.rules.scoring import SCALES

LONGEST_LIST = 10  # A longer list that names no series is split,
SERIES_LENGTH = 7  # into series of at most this many cards.
_OUT_OF_PLACE = 0.15  # The share of its steps that a list in date order may take the wrong way.
UNTITLED = "Cards"


@dataclass(frozen=True)
class Reading:
    pack: PackData  # The cards that could be read.
    problems: list[Note]
    warnings: list[Note]
    rows: list[RowReading]  # One for each row of each grid, in order.
    ambiguous_date: str = ""  # A date such as 7/4/1776 to ask about, if nothing has settled it.
    has_chronicle: bool = False  # A long list in date order, which can be split in either of two ways.


class _Built(NamedTuple):
    """What came of a series. It holds for as long as the series has the very same cards."""

    basis: object
    rows: list[RowReading]  # Stand-ins for those with cards: each has its part's title, and the series' warnings.
    parts: list[SeriesData]
    warnings: list[Note]
    is_chronicle: bool


@dataclass
class Memory:
    """What reading a source leaves, so that reading it again costs little more than what has changed.

    A row that changes must be a new Row.
    """

    trails: dict[int, Trail] = field(default_factory=dict)  # By grid.
    built: dict[SeriesKey, _Built] = field(default_factory=dict)


def read(source: Source, memory: Memory | None = None) -> Reading:
    """Never refuses: what cannot be read is listed, and the rest is in the pack."""
    reader = _Reader(source, memory or Memory())
    for place, grid in enumerate(source.grids):
        reader.read_grid(place, grid)
    return reader.finish()


class _Reader:
    def __init__(self, source: Source, memory: Memory) -> None:
        self.source = source
        self.memory = memory
        self.title = (source.title or UNTITLED)[:MAX_TITLE]
        self.gatherer = Gatherer(self.title, _day_first(source), source.pictures)
        self.rows = self.gatherer.rows
        self.problems: list[Note] = []
        self.warnings = list(source.notes)

    def read_grid(self, place: int, grid: Grid) -> None:
        missing = [] if grid.left_out else _missing_columns(grid)
        if grid.left_out or missing:
            self.rows += [RowReading(place, index, row.number) for index, row in enumerate(grid.rows)]
            self.problems += missing
            return
        self.warnings += _column_warnings(grid)
        self.memory.trails[place] = self.gatherer.gather(place, grid, self.memory.trails.get(place))

    def finish(self) -> Reading:
        unsettled = self.gatherer.unsettled
        _mark_unsettled(unsettled)
        mark_lost_centuries(self.rows)
        _mark_repeats(self.rows)
        built = {key: self._built(key, series) for key, series in self.gatherer.series.items()}
        self.memory.built = built
        parts = [part for one in built.values() for part in one.parts]
        self._list_notes(parts)
        self.warnings += _setting_warnings(self.source)
        return Reading(
            pack=_pack(self.source, self.title, parts),
            problems=self.problems,
            warnings=self.warnings,
            rows=self.rows,
            ambiguous_date=unsettled[0].text if unsettled else "",
            has_chronicle=any(one.is_chronicle for one in built.values()),
        )

    def _built(self, key: SeriesKey, series: Gathered) -> _Built:
        source = self.source
        rows = [row for row in series.rows if row.card]
        settings = (source.across, source.extends, source.tags.get(series.title))
        about = (series.named, series.sheet, bool(series.rows), series.to_the_day, [*series.tags], series.translations)
        basis = ([id(row.card) for row in rows], settings, about)  # The stand-ins keep these cards alive.
        built = self.memory.built.get(key)
        if built is None or built.basis != basis:
            stand_ins = [row.copy() for row in series.rows]
            for row in stand_ins:
                row.warnings = []
            mark_lost_eras(stand_ins)
            mark_far_date(stand_ins)
            apart = replace(series, rows=stand_ins)
            warnings: list[Note] = []
            is_chronicle = _is_chronicle(apart)
            parts = list(_build(apart, source, warnings, across=source.across and is_chronicle))
            built = _Built(basis, [row for row in stand_ins if row.card], parts, warnings, is_chronicle)
        for row, stand_in in zip(rows, built.rows, strict=True):
            row.series = stand_in.series
            if stand_in.warnings:
                row.warn(*stand_in.warnings)
        self.warnings += built.warnings
        return built

    def _list_notes(self, built: list[SeriesData]) -> None:
        for reading in (row for row in self.rows if row.problems or row.warnings):
            sheet = self.source.grids[reading.grid].name
            self.problems += [Note(reading.number, message, sheet) for message in reading.problems]
            self.warnings += [Note(reading.number, message, sheet) for message in reading.warnings]
        if not self.problems and not built:
            self.problems.append(Note(None, Message("No cards were found.")))
        for unknown in sorted(self.source.tags.keys() - {series.title for series in built}):
            message = Message("There are tags for “%(title)s”, but no such series.", title=unknown)
            self.warnings.append(Note(None, message))


def _pack(source: Source, title: str, built: list[SeriesData]) -> PackData:
    used = {card.picture for series in built for card in series.cards}
    return PackData(
        title=title,
        series=tuple(built),
        language=source.language,
        licence=source.licence,
        credits=source.credits,
        extends=source.extends,
        translations=dict(source.translations),
        pictures={name: data for name, data in source.pictures.items() if name in used},
        scale=next((scale for scale in SCALES if scale == fold(source.scale)), None),
        points=not source.points or fold(source.points) not in NO,
    )


def _setting_warnings(source: Source) -> list[Note]:
    messages = []
    if fold(source.scale) not in ("", *SCALES):
        text = source.scale[:40]
        messages.append(Message("The scale “%(text)s” is not standard, fitted, strict or generous.", text=text))
    if fold(source.points) not in YES | NO:
        messages.append(Message("“Points” takes yes or no, not “%(text)s”.", text=source.points[:40]))
    return [Note(None, message) for message in messages]


def _day_first(source: Source) -> bool | None:
    """The teacher's answer, or else the order that the other rows agree on."""
    if source.day_first is not None:
        return source.day_first
    dates = {
        row.cell(column)
        for grid in source.grids
        for column, role in enumerate(grid.roles)
        if role in ("date", "end") and not grid.left_out
        for row in grid.rows
        if not row.left_out
    }
    shown = set(map(day_order, dates)) - {None}
    return shown.pop() if len(shown) == 1 else None


def _missing_columns(grid: Grid) -> list[Note]:
    missing = {
        "title": Message("No column holds the titles. Choose one, or give it the heading “title”."),
        "date": Message("No column holds the dates. Choose one, or give it the heading “date”."),
    }
    return [Note(None, message, grid.name) for role, message in missing.items() if role not in grid.roles]


def _column_warnings(grid: Grid) -> list[Note]:
    messages = []
    named = roles_by_heading(grid.headings)
    for column, role in enumerate(grid.roles):
        label = grid.label(column)[:80]
        if not role or role in grid.roles[:column]:
            if any(row.cell(column) for row in grid.rows if not row.left_out):
                messages.append(Message("The column “%(column)s” is not used.", column=label))
        elif role == "date" and any(grid.headings) and "date" not in named:
            messages.append(Message("The dates are taken from the column “%(column)s”.", column=label))
        elif role == "title" and any(grid.headings) and "title" not in named:
            messages.append(Message("The titles are taken from the column “%(column)s”.", column=label))
    return [Note(None, message, grid.name) for message in messages]


def _mark_unsettled(unsettled: list[Unsettled]) -> None:
    for reading, series, text in unsettled:
        if series.to_the_day:
            reading.refuse(Message("Say whether the day or the month comes first in %(date)s.", date=text))
        else:
            reading.warn(Message("The day or the month may be first in %(date)s: only the year is kept.", date=text))


def _mark_repeats(rows: list[RowReading]) -> None:
    by_id: dict[str, RowReading] = {}
    by_content: dict[tuple[str, str, Date], RowReading] = {}
    titles = Counter(row.card.title for row in rows if row.card)
    for row in rows:
        if not row.card:
            continue
        first = by_id.setdefault(row.card.id, row) if row.card.id else row
        if first is not row:
            row.refuse(Message("Row %(row)s has the same id.", row=first.number))
            continue
        if titles[row.card.title] > 1:
            first = by_content.setdefault((row.series, row.card.title, row.card.date), row)
        if first is not row:
            row.warn(Message("Row %(row)s has the same card.", row=first.number))


def _build(series: Gathered, source: Source, warnings: list[Note], across: bool) -> Iterator[SeriesData]:
    rows = [row for row in series.rows if row.card]
    if not rows and (series.rows or not series.named):
        return
    count = _count_of_parts(series)
    if count > 1:
        message = Message(
            "“%(title)s” is long, so it is split into series: %(count)s.", title=series.title, count=count
        )
        warnings.append(Note(None, message, series.sheet))
    # Series that cover the same years meet on the timeline, so days count in all of them or in none.
    days_across = across and days_matter(_dates(rows))
    tags = tuple(dict.fromkeys([*source.tags.get(series.title, []), *series.tags]))
    for part in range(count):
        title = series.title if count == 1 else f"{series.title[: MAX_TITLE - 7]} ({part + 1})"
        members = rows[part::count] if across else rows[part * len(rows) // count : (part + 1) * len(rows) // count]
        cards: tuple[CardData, ...] = tuple(row.card for row in members if row.card)
        for row in members:
            row.series = title
        to_the_day = series.to_the_day
        if to_the_day is None:
            to_the_day = days_across or days_matter(_dates(members))
        only_extras = source.extends and cards and all(card.is_extra for card in cards)
        if not only_extras:
            for warning in series_warnings(_dates(members), to_the_day):
                message = Message("%(series)s: %(warning)s", series=title, warning=warning)
                warnings.append(Note(members[0].number if members else None, message, series.sheet))
        yield SeriesData(title, cards, to_the_day, tags, dict(series.translations))


def _dates(rows: list[RowReading]) -> list[Date]:
    return [row.card.date for row in rows if row.card]


def _count_of_parts(series: Gathered) -> int:
    cards = len(_dates(series.rows))
    return 1 if series.named or cards <= LONGEST_LIST else ceil(cards / SERIES_LENGTH)


def _is_chronicle(series: Gathered) -> bool:
    """Whether it is a long list in date order, or in reverse. A teacher's list may have a few cards out of place."""
    if _count_of_parts(series) == 1:
        return False
    steps = list(pairwise(date.exact for date in _dates(series.rows)))
    forward = sum(one.before(following) for one, following in steps)
    backward = sum(following.before(one) for one, following in steps)
    return min(forward, backward) <= (forward + backward) * _OUT_OF_PLACE
