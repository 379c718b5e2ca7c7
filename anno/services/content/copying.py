"""Whole packs into and out of the database: for copies, imports and exports."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Select, delete, insert, select, update

from anno.formats.cards import MAX_TITLE, CardData, PackData, SeriesData
from anno.formats.drawings import is_drawing
from anno.formats.unpacking.sheets import tidy
from anno.models import Pack, Series, StoredCard, Teacher, db
from anno.rules.dating.spelling import spell_date
from anno.services import jobs
from anno.services.access import found
from anno.services.content import library, ordering, packs, pictures, shipped_packs
from anno.services.content.browsing import Box

_CARDS_AT_ONCE = 100
_COLUMNS = [field.name for field in fields(CardData) if field.name != "id"]
_ADD_SERIES = insert(Series).returning(Series.id)
_ADD_CARDS = insert(StoredCard)


def data_of(box: Box, with_pictures: bool = False) -> PackData:
    pack = box.pack
    if pack is None:
        return shipped_packs.read(box.key)
    series = tuple(library.all_series_data(pack.id))
    names = sorted({card.picture for one in series for card in one.cards if with_pictures and card.picture})
    return PackData(
        title=pack.title,
        series=series,
        language=pack.language,
        licence=pack.licence,
        credits=pack.credits,
        extends=pack.extends,
        translations=pack.translations,
        pictures={name: pictures.read(name) for name in names if not is_drawing(name)},
        scale=pack.scale,
        points=pack.points,
    )


def copy(box: Box, teacher: Teacher, title: str) -> Pack:
    """Its title's translations stay behind, or the copy would pass for the original in those languages."""
    return store(teacher, replace(data_of(box), title=title[:MAX_TITLE], translations={}))


def store(teacher: Teacher, data: PackData) -> Pack:
    with storing(teacher, data) as pack:
        return pack


@contextmanager
def storing(teacher: Teacher, data: PackData) -> Iterator[Pack]:
    """The block shares the transaction in which the new pack appears."""
    pack = Pack(owner_id=teacher.id, title=packs.heading(data.title), language=tidy(data.language))
    pack.licence = tidy(data.licence)
    pack.credits = tidy(data.credits)
    pack.extends = tidy(data.extends)
    pack.translations = data.translations
    pack.points = data.points
    if data.scale:
        pack.scale = data.scale
    with jobs.making(pack, _fill(pack, data.series, data.pictures, taken=set())):
        yield pack


def append(pack_id: int, series: Sequence[SeriesData], files: Mapping[str, bytes] | None = None) -> list[int]:
    with appending(pack_id, series, files or {}) as ids:
        return ids


@contextmanager
def appending(pack_id: int, series: Sequence[SeriesData], files: Mapping[str, bytes]) -> Iterator[list[int]]:
    """Gives the ids of the new series, in the transaction that moves them over from a pack of their own."""
    apart = Pack(owner_id=found(db.session.get(Pack, pack_id)).owner_id, title="")
    with jobs.making(apart, _fill(apart, series, files, taken=set(db.session.scalars(_codes_in(pack_id))))):
        packs.touch(pack_id)
        new = Series.pack_id == apart.id
        ids = list(db.session.scalars(select(Series.id).where(new).order_by(Series.position)))
        free_codes(StoredCard.series_id.in_(select(Series.id).where(new)), pack_id)
        last = ordering.next_position(Series, Series.pack_id == pack_id) - 1
        db.session.connection().execute(
            update(Series).where(new).values(pack_id=pack_id, position=Series.position + last)
        )
        db.session.execute(delete(Pack).filter_by(id=apart.id))
        yield ids


def free_codes(arriving: ColumnElement[bool], pack_id: int) -> None:
    """Cards from another pack give up any id that this one has already, as a file could not hold both."""
    clashing = (arriving, StoredCard.code.in_(_codes_in(pack_id).correlate(None)))
    db.session.execute(update(StoredCard).where(*clashing).values(code=""))


def _codes_in(pack_id: int) -> Select[Any]:
    return select(StoredCard.code).join(Series).where(Series.pack_id == pack_id, StoredCard.code != "")


def _fill(pack: Pack, series: Sequence[SeriesData], files: Mapping[str, bytes], taken: set[str]) -> jobs.Steps:
    """A picture is stored together with its first card, or it could be deleted as unused."""
    names: dict[str, str] = {}
    for position, one in enumerate(series, 1):
        about = {"title": one.title, "to_the_day": one.to_the_day, "tags": list(one.tags)}
        about |= {"pack_id": pack.id, "position": position, "translations": one.translations}
        series_id = db.session.connection().scalar(_ADD_SERIES, about)
        rows = []
        for place, card in enumerate(one.cards, 1):
            is_new_picture = card.picture in files and card.picture not in names
            if is_new_picture:
                names[card.picture] = pictures.keep(files[card.picture])
            own = {"code": "" if card.id in taken else card.id, "picture": names.get(card.picture, card.picture)}
            rows.append(columns(card) | own | {"series_id": series_id, "position": place})
            if is_new_picture or len(rows) == _CARDS_AT_ONCE or place == len(one.cards):
                db.session.connection().execute(_ADD_CARDS, rows)
                rows = []
                yield
        yield


def columns(card: CardData) -> dict[str, Any]:
    """A card as its table holds it, but for its id and its place."""
    return {name: getattr(card, name) for name in _COLUMNS} | {"date": spell_date(card.date)}
