"""The packs that a teacher can play, shipped or their own, as the rules' cards."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import starmap
from typing import Any, NamedTuple

from flask import current_app
from sqlalchemy import ColumnElement, Row, Text, bindparam, cast, func, or_, select
from sqlalchemy.orm import selectinload

from anno.formats.cards import CardData, PackData, SeriesData
from anno.models import Course, CourseShare, Pack, PackShare, Prepared, Series, StoredCard, Teacher, db
from anno.rules import parse_date
from anno.rules.game import FEWEST_CARDS
from anno.rules.table import Back, Card, Front, to_the_day
from anno.services.content import shipped_packs
from anno.services.content.later import Later
from anno.services.content.searching import Entry, Query

PACKS_KEPT = 64
_SERIES_AT_ONCE = 50
NO_POINTS_TAG = "no points"  # Of a series on a grave subject, in a pack that is otherwise played for points.


@dataclass(frozen=True)
class ShelvedSeries:
    key: str
    title: str
    cards: tuple[Card, ...] | Later[Card]
    extras: tuple[Card, ...] = ()  # In an extension: for the extended pack's series of this title.
    tags: tuple[str, ...] = ()
    titles: dict[str, str] = field(default_factory=dict)

    @property
    def to_the_day(self) -> bool:
        return to_the_day(self.cards + self.extras)

    @property
    def can_be_played(self) -> bool:
        return len(self.cards) >= FEWEST_CARDS

    @cached_property
    def entry(self) -> Entry:
        return Entry.of([self.title, *self.titles.values(), *self.tags], self.cards + self.extras)

    def matches(self, query: str) -> bool:
        return bool(Query(query).fit(self.entry))


@dataclass(frozen=True)
class ShelvedPack:
    key: str  # A shipped pack's folder, or the id of a teacher's.
    title: str
    series: Sequence[ShelvedSeries]
    extends: str = ""
    credits: str = ""
    titles: dict[str, str] = field(default_factory=dict)

    @property
    def shipped(self) -> bool:
        return not self.key.isdecimal()

    @property
    def is_unit(self) -> bool:
        """Then it is not read until its series are looked into."""
        return isinstance(self.series, Later)

    @property
    def cards(self) -> list[Card]:
        return [card for series in self.series for card in series.cards + series.extras]


_Row = Row[*tuple[Any, ...]]


class _Built(NamedTuple):
    """A series' cards, which serve in later editions of its pack for as long as its rows are the same."""

    fingerprint: int
    cards: tuple[Card, ...]


class _Kept(NamedTuple):
    edition: int
    pack: ShelvedPack
    built: dict[int, _Built]  # By series.


def shipped_data() -> dict[str, PackData]:
    return {key: shipped_packs.read(key) for key in shipped_packs.labels()}


@cache
def shipped() -> tuple[ShelvedPack, ...]:
    """A unit is read when its series are first looked into."""
    packs = []
    for key, label in shipped_packs.labels().items():
        series = Later(partial(_shipped_series, key)) if label.period else _shipped_series(key)
        packs.append(ShelvedPack(key, label.title, series, label.extends, label.credits, label.titles))
    return tuple(packs)


@cache
def _shipped_series(name: str) -> tuple[ShelvedSeries, ...]:
    pack = shipped_packs.read(name)
    series = []
    for one in pack.series:
        title_hash = hashlib.sha256(one.title.encode()).hexdigest()[:8]
        card_keys = [f"{name}/{card.id or card.title}" for card in one.cards]
        series.append(_series(f"{name}/{title_hash}", one, card_keys, bool(pack.extends), pack))
    return tuple(series)


def owns(teacher_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    return (Pack.owner_id == teacher_id) & Pack.hidden.is_(None)


def may_use(teacher_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    shared = select(PackShare.pack_id).where(PackShare.teacher_id == teacher_id)
    return or_(Pack.owner_id == teacher_id, Pack.id.in_(shared)) & Pack.hidden.is_(None)


# A plan names the teacher on whose shelf its cards are. The first teacher has taken over from any who is gone.
_KEEPER = (
    select(Teacher.id).where((Teacher.id == bindparam("teacher")) | Teacher.first).order_by(Teacher.first).limit(1)
)
_EDITIONS = Prepared(select(Pack.id, Pack.edition).where(may_use(_KEEPER.scalar_subquery())).order_by(Pack.id.desc()))
_SERIES = (
    select(Series.id, Series.title, Series.to_the_day, Series.tags, Series.translations)
    .add_columns(select(func.count()).where(StoredCard.series_id == Series.id).scalar_subquery())
    .where(Series.pack_id == bindparam("pack"))
    .order_by(Series.position)
)
_PLAIN_COLUMNS = [column for column in StoredCard.__table__.c if column.name not in ("series_id", "translations")]
_CARDS = (
    select(StoredCard.series_id, *_PLAIN_COLUMNS, cast(StoredCard.translations, Text).label("translations"))
    .where(StoredCard.series_id.in_(bindparam("series")))
    .order_by(StoredCard.series_id, StoredCard.position)
)


def shelf(teacher_id: int) -> list[ShelvedPack]:
    """The teacher's own and shared packs, then the shipped ones."""
    own = [stored(pack_id, edition) for pack_id, edition in _EDITIONS.rows(teacher=teacher_id)]
    return [*own, *shipped()]


def stored(pack_id: int, edition: int) -> ShelvedPack:
    """Only a pack's latest edition is kept, or an hour of editing would fill the memory with earlier ones."""
    kept: dict[int, _Kept] = current_app.extensions.setdefault("anno.packs", {})
    latest = kept.pop(pack_id, None)
    if latest is None or latest.edition != edition:
        latest = _Kept(edition, *_read(pack_id, latest.built if latest else {}))
    kept[pack_id] = latest
    for oldest in list(kept)[:-PACKS_KEPT]:
        kept.pop(oldest, None)
    return latest.pack


def playable(packs: Sequence[ShelvedPack], extension: bool) -> list[ShelvedPack]:
    """The packs as a lesson offers them. With the extension on, extensions are folded into what they extend."""
    extendable = {pack.key for pack in packs if not pack.extends}
    extended = {pack.extends for pack in packs}
    offered = []
    for pack in packs:
        if pack.extends not in extendable:
            is_extended = extension and (pack.key in extended or pack.extends)
            offered.append(with_cards(replace(pack, series=_extended(pack, packs)) if is_extended else pack))
    return offered


def with_cards(pack: ShelvedPack) -> ShelvedPack:
    """Without the series that are empty, or hold only extras. A unit has none."""
    if pack.is_unit:
        return pack
    return replace(pack, series=tuple(one for one in pack.series if one.cards))


def _extended(pack: ShelvedPack, packs: Sequence[ShelvedPack]) -> list[ShelvedSeries]:
    """Its own series with their extras, then those that its extensions add."""
    added = [series for other in packs if other.extends == pack.key for series in other.series]
    extras: dict[str, tuple[Card, ...]] = {}
    for series in [*pack.series, *added]:
        # A teacher's copy of an extension comes first, and its cards stand in for the original's.
        earlier = extras.get(series.title, ())
        known = {card.front.title for card in earlier}
        extras[series.title] = earlier + tuple(card for card in series.extras if card.front.title not in known)
    own = [_joined(series, extras[series.title]) for series in pack.series]
    return own + added


def _joined(series: ShelvedSeries, extras: tuple[Card, ...]) -> ShelvedSeries:
    """Whether days count is for the series that the extras join to say."""

    def marked(card: Card) -> Card:
        date = replace(card.back.date, to_the_day=to_the_day(series.cards))
        return replace(card, back=replace(card.back, date=date))

    if not extras:
        return series
    return replace(series, cards=series.cards + (tuple(map(marked, extras)) if series.cards else extras))


def find_series(packs: Iterable[ShelvedPack], key: str) -> ShelvedSeries | None:
    """A series' key begins with its pack's, so no unit but that one is read."""
    pack_key = key.partition("/")[0]
    possible = (pack for pack in packs if pack.key == pack_key or not pack.is_unit)
    return next((series for pack in possible for series in pack.series if series.key == key), None)


def search(packs: Iterable[ShelvedPack], typed: str) -> list[tuple[ShelvedPack, ShelvedSeries]]:
    """The series that fit best come first, and otherwise they keep their order."""
    query = Query(typed)
    fits = [
        (query.fit(series.entry, [pack.title, *pack.titles.values()]), pack, series)
        for pack in packs
        for series in pack.series
    ]
    return [(pack, series) for fit, pack, series in sorted(fits, key=lambda one: -one[0]) if fit]


def stored_id(card_key: str) -> int | None:
    """The id that a key names, if it is the key of a teacher's card."""
    match = re.fullmatch(r"card/([0-9]{1,9})", card_key)
    return int(match[1]) if match else None


def as_they_are(copies: Sequence[Card], course: Course) -> list[Card]:
    """Each card as it is today. Its copy serves once it is gone, or no teacher of the course may use its pack."""
    today = {}
    ids = list(filter(None, (stored_id(copy.key) for copy in copies)))
    if ids:
        co_teachers = db.session.scalars(select(CourseShare.teacher_id).filter_by(course_id=course.id))
        usable = or_(*map(may_use, [course.owner_id, *co_teachers]))
        query = select(StoredCard, Series, Pack).select_from(StoredCard).join(Series).join(Pack)
        for card, series, pack in db.session.execute(query.where(StoredCard.id.in_(ids), usable)):
            today[_key_of(card)] = _in_series(_key_of(card), card_data(card), series, pack)
    return [today.get(copy.key) or _shipped_cards(copy.key.partition("/")[0]).get(copy.key, copy) for copy in copies]


def card_data(card: StoredCard | _Row) -> CardData:
    return CardData(
        title=card.title,
        date=parse_date(card.date),
        category=card.category,
        level=card.level,
        description=card.description,
        subject=card.subject,
        confirmed_by=card.confirmed_by,
        id=card.code,
        number=card.number,
        picture=card.picture,
        alt=card.alt,
        credit=card.credit,
        translations=card.translations,
    )


def series_data(series: Series) -> SeriesData:
    cards = tuple(map(card_data, series.cards))
    return SeriesData(series.title, cards, series.to_the_day, tuple(series.tags), series.translations)


def as_card(key: str, card: CardData, to_the_day: bool = False, pack: Pack | PackData | None = None) -> Card:
    def translated(part: str) -> dict[str, str]:
        return {language: texts[part] for language, texts in card.translations.items() if texts.get(part)}

    front = Front(card.title, card.category, card.picture, card.alt, card.credit, translated("title"))
    back = Back(replace(card.date, to_the_day=to_the_day), card.description, card.subject, translated("description"))
    if pack is None:
        return Card(key, front, back, card.level)
    return Card(key, front, back, card.level, pack.scale or "standard", pack.points, card.id)


def _in_series(key: str, data: CardData, series: Series | SeriesData, pack: Pack | PackData) -> Card:
    card = as_card(key, data, series.to_the_day, pack)
    return replace(card, points=False) if NO_POINTS_TAG in series.tags else card


def shelve_series(series: Series, extension: bool) -> ShelvedSeries:
    keys = [_key_of(card) for card in series.cards]
    return _series(f"{series.pack_id}/{series.id}", series_data(series), keys, extension, series.pack)


def _key_of(card: StoredCard | _Row) -> str:
    return f"card/{card.id}"


@cache
def _shipped_cards(pack_key: str) -> dict[str, Card]:
    return {card.key: card for pack in shipped() if pack.key == pack_key for card in pack.cards}


def _read(pack_id: int, earlier: dict[int, _Built]) -> tuple[ShelvedPack, dict[int, _Built]]:
    """Its cards are read only when their series is looked into, so a deal costs the same from a pack of any size."""
    pack = db.session.get_one(Pack, pack_id)
    if pack.extends:  # It takes a card's number to tell whether it is an extra.
        whole = select(Series).filter_by(pack_id=pack_id).order_by(Series.position).options(selectinload(Series.cards))
        shelved = [shelve_series(one, extension=True) for one in db.session.scalars(whole)]
        return ShelvedPack(str(pack_id), pack.title, tuple(shelved), pack.extends, pack.credits, pack.translations), {}
    rows = db.session.connection().execute(_SERIES, {"pack": pack_id}).all()
    built = {row.id: earlier[row.id] for row in rows if row.id in earlier}
    settings = PackData("", (), scale=pack.scale, points=pack.points)
    shelved = []
    for start in range(0, len(rows), _SERIES_AT_ONCE):
        neighbours = rows[start : start + _SERIES_AT_ONCE]
        theirs = Later(partial(_read_cards, neighbours, settings, built))
        for place, (series_id, title, _, tags, titles, size) in enumerate(neighbours):
            cards = Later(partial(theirs.__getitem__, place), size)
            shelved.append(ShelvedSeries(f"{pack_id}/{series_id}", title, cards, (), tuple(tags), titles))
    return ShelvedPack(str(pack_id), pack.title, tuple(shelved), "", pack.credits, pack.translations), built


def _read_cards(some: Sequence[_Row], pack: PackData, built: dict[int, _Built]) -> Iterator[tuple[Card, ...]]:
    """Of each of these series."""
    for one, rows in _with_cards(some):
        fingerprint = hash((pack.scale, pack.points, one.to_the_day, *one.tags, *rows))
        if one.id not in built or built[one.id].fingerprint != fingerprint:
            series = _data_of(one, rows)
            pairs = zip(rows, series.cards, strict=True)
            cards = tuple(_in_series(_key_of(row), card, series, pack) for row, card in pairs)
            built[one.id] = _Built(fingerprint, cards)
        yield built[one.id].cards


def all_series_data(pack_id: int) -> Iterator[SeriesData]:
    """From plain rows: the session's objects for a large pack would stop every thread while they are collected."""
    series = db.session.connection().execute(_SERIES, {"pack": pack_id}).all()
    for start in range(0, len(series), _SERIES_AT_ONCE):
        yield from starmap(_data_of, _with_cards(series[start : start + _SERIES_AT_ONCE]))


def _with_cards(some: Sequence[_Row]) -> list[tuple[_Row, list[_Row]]]:
    by_series: dict[int, list[_Row]] = defaultdict(list)
    for row in db.session.connection().execute(_CARDS, {"series": [one.id for one in some]}).all():
        by_series[row[0]].append(row)
    return [(one, by_series[one.id]) for one in some]


def _data_of(series: _Row, rows: list[_Row]) -> SeriesData:
    cards = tuple(replace(card_data(row), translations=json.loads(row.translations)) for row in rows)
    return SeriesData(series.title, cards, series.to_the_day, tuple(series.tags), series.translations)


def _series(
    key: str, series: SeriesData, card_keys: list[str], extension: bool, pack: Pack | PackData
) -> ShelvedSeries:
    cards = []
    extras = []
    for card_key, data in zip(card_keys, series.cards, strict=True):
        card = _in_series(card_key, data, series, pack)
        if extension and data.is_extra:
            extras.append(card)
        else:
            cards.append(card)
    return ShelvedSeries(key, series.title, tuple(cards), tuple(extras), series.tags, series.translations)
