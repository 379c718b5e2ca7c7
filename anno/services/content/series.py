"""Editing the series of a teacher's pack."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlalchemy import delete, select
from sqlalchemy.orm import contains_eager

from anno.formats.cards import MAX_TITLE, series_warnings, split_tags
from anno.models import Pack, Series, StoredCard, Teacher, db
from anno.rules import parse_date
from anno.rules.game import FEWEST_CARDS, MOST_CARDS
from anno.rules.messages import Message
from anno.services.access import found
from anno.services.content import copying, library, ordering, packs
from anno.services.transactions import transaction


def owned(teacher: Teacher, series_id: int) -> Series:
    query = select(Series).join(Pack).where(Series.id == series_id, library.owns(teacher.id))
    return found(db.session.scalar(query))


def of(teacher: Teacher) -> Sequence[Series]:
    query = select(Series).join(Pack).options(contains_eager(Series.pack)).where(library.owns(teacher.id))
    return db.session.scalars(query.order_by(Pack.id.desc(), Series.position)).all()


def warnings(series: Series) -> list[Message]:
    cards = db.session.execute(select(StoredCard.date, StoredCard.number).filter_by(series_id=series.id)).all()
    if not cards or (series.pack.extends and all(number.isalpha() for _, number in cards)):
        return []
    dates = {text: parse_date(text) for text in {date for date, _ in cards}}
    said = series_warnings([dates[date] for date, _ in cards], series.to_the_day) if len(cards) > 1 else []
    if len(cards) < FEWEST_CARDS:
        said.append(Message("A series can be played once it has %(count)s cards.", count=FEWEST_CARDS))
    if len(cards) > MOST_CARDS:
        said.append(Message("A round deals %(count)s of these cards, at random.", count=MOST_CARDS))
    return said


@transaction()
def create(pack: Pack, title: str) -> Series:
    packs.touch(pack.id)
    position = ordering.next_position(Series, Series.pack_id == pack.id)
    series = Series(pack_id=pack.id, position=position, title=packs.heading(title))
    db.session.add(series)
    db.session.flush()
    return series


@transaction()
def begin_pack(teacher: Teacher, title: str, language: str) -> Series:
    """A new pack comes with a series of the same title, so that the first card can be typed at once."""
    return create(packs.create(teacher, title, language), title)


@transaction()
def change(
    series: Series,
    title: str,
    to_the_day: bool = False,
    tags: str = "",
    titles: Mapping[str, str] | None = None,
    keep_translations: bool = False,
) -> None:
    packs.touch(series.pack_id)
    packs.retitle(series, title, titles or {}, keep_translations)
    series.to_the_day = to_the_day
    series.tags = split_tags(tags)


@transaction()
def shift(series: Series, by: int, steps: int = 1) -> None:
    packs.touch(series.pack_id)
    for _ in range(steps):
        ordering.shift(series, by)
        db.session.flush()


def duplicate(series: Series, title: str) -> Series:
    data = replace(library.series_data(series), title=title[:MAX_TITLE], translations={})
    with copying.appending(series.pack_id, [data], {}) as (twin_id,):
        twin = db.session.get_one(Series, twin_id)
        twin.position = ordering.room_after(series)
    return twin


@transaction()
def move(series: Series, pack: Pack) -> None:
    packs.touch(series.pack_id, pack.id)
    if pack.id != series.pack_id:
        copying.free_codes(StoredCard.series_id == series.id, pack.id)
        series.position = ordering.next_position(Series, Series.pack_id == pack.id)
        series.pack = pack


@transaction()
def remove(series: Series) -> None:
    packs.touch(series.pack_id)
    db.session.execute(delete(Series).where(Series.id == series.id))
