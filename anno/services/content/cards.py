"""Editing the cards of a teacher's series."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import delete, select

from anno.formats.cards import CardData
from anno.models import Pack, Series, StoredCard, Teacher, db
from anno.rules import parse_date
from anno.rules.dating.dates import Date, days_matter
from anno.rules.dating.parsing import is_ambiguous
from anno.rules.messages import Refusal
from anno.services.access import found
from anno.services.content import copying, library, ordering, packs, pictures
from anno.services.names import name_key
from anno.services.transactions import transaction


def owned(teacher: Teacher, card_id: int) -> StoredCard:
    query = select(StoredCard).join(Series).join(Pack).where(StoredCard.id == card_id, library.owns(teacher.id))
    return found(db.session.scalar(query))


def ids_in(series: Series, query: str = "") -> list[int]:
    """In order: those whose titles hold every word of the query."""
    words = name_key(query).split()
    rows = select(StoredCard.id, StoredCard.title).filter_by(series_id=series.id).order_by(StoredCard.position)
    return [card_id for card_id, title in db.session.execute(rows) if all(word in name_key(title) for word in words)]


def with_ids(ids: Sequence[int]) -> Sequence[StoredCard]:
    return db.session.scalars(select(StoredCard).where(StoredCard.id.in_(ids)).order_by(StoredCard.position)).all()


def categories_in(pack_id: int) -> set[str]:
    query = select(StoredCard.category).join(Series).where(Series.pack_id == pack_id, StoredCard.category != "")
    return set(db.session.scalars(query.distinct().limit(100)))


def read_date(series: Series, text: str) -> Date:
    if series.to_the_day and is_ambiguous(text.strip()):
        raise Refusal("The day or the month may be first in %(date)s. Write the month’s name.", date=text)
    return parse_date(text)


@transaction()
def add(series: Series, data: CardData, picture: bytes = b"") -> StoredCard:
    """The picture has been cleaned already, since that is too slow to do while others wait to write."""
    packs.touch(series.pack_id)
    _mark_to_the_day(series, data.date)
    position = ordering.next_position(StoredCard, StoredCard.series_id == series.id)
    card = StoredCard(series_id=series.id, position=position, **copying.columns(data))
    db.session.add(card)
    if picture:
        card.picture = pictures.keep(picture)
    db.session.flush()
    return card


@transaction()
def change(card: StoredCard, data: CardData, picture: bytes = b"", keep_translations: bool = False) -> None:
    packs.touch(card.series.pack_id)
    _mark_to_the_day(card.series, data.date, replacing=card)
    if not keep_translations:
        data = replace(data, translations=_still_true(card, data))
    for name, value in copying.columns(data).items():
        setattr(card, name, value)
    if picture:
        card.picture = pictures.keep(picture)


@transaction()
def shift(card: StoredCard, by: int, steps: int = 1) -> None:
    packs.touch(card.series.pack_id)
    for _ in range(steps):
        ordering.shift(card, by)
        db.session.flush()


@transaction()
def duplicate(card: StoredCard) -> StoredCard:
    packs.touch(card.series.pack_id)
    _mark_to_the_day(card.series, parse_date(card.date))
    copied = set(StoredCard.__table__.columns.keys()) - {"id", "code", "position"}
    same = {name: getattr(card, name) for name in copied}
    twin = StoredCard(position=ordering.room_after(card), **same)
    db.session.add(twin)
    db.session.flush()
    return twin


@transaction()
def move(card: StoredCard, series: Series) -> None:
    packs.touch(card.series.pack_id, series.pack_id)
    if series.pack_id != card.series.pack_id:
        copying.free_codes(StoredCard.id == card.id, series.pack_id)
    if series is not card.series:
        _mark_to_the_day(series, parse_date(card.date))
    card.position = ordering.next_position(StoredCard, StoredCard.series_id == series.id)
    card.series = series


@transaction()
def remove(card: StoredCard) -> None:
    packs.touch(card.series.pack_id)
    db.session.execute(delete(StoredCard).where(StoredCard.id == card.id))


def _mark_to_the_day(series: Series, arriving: Date, replacing: StoredCard | None = None) -> None:
    """Only the date that first makes days matter marks a series, so that a teacher who unmarks it is not overruled."""
    if series.to_the_day or not arriving.has_month:
        return
    rows = db.session.execute(select(StoredCard.id, StoredCard.date).filter_by(series_id=series.id))
    dates = {card_id: parse_date(text) for card_id, text in rows}
    staying = [date for card_id, date in dates.items() if not replacing or card_id != replacing.id]
    series.to_the_day = days_matter([*staying, arriving]) and not days_matter(dates.values())


def _still_true(card: StoredCard, data: CardData) -> dict[str, dict[str, str]]:
    kept: dict[str, dict[str, str]] = {}
    for part in ("title", "description"):
        known = {code: texts[part] for code, texts in card.translations.items() if part in texts}
        given = {code: texts[part] for code, texts in data.translations.items() if part in texts}
        for code, text in packs.still_true(getattr(card, part), getattr(data, part), known, given).items():
            kept.setdefault(code, {})[part] = text
    return kept
