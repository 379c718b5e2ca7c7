"""A date that was corrected in one round, carried to every round that is not yet dealt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec
from sqlalchemy import bindparam, delete, select

from anno.models import Course, Erratum, Pack, Prepared, Series, StoredCard, db
from anno.rules.dating.dates import Date
from anno.rules.dating.spelling import spell_date
from anno.rules.table import Card
from anno.services.content import library, packs
from anno.services.content.later import changed
from anno.services.content.library import ShelvedPack, ShelvedSeries
from anno.services.transactions import transaction


class _Correction(NamedTuple):
    wrong: Date
    right: Date


_Errata = dict[str, _Correction]  # By a card's key.

_OF_TEACHER = Prepared(
    select(Erratum.card_key, Erratum.wrong, Erratum.right).where(Erratum.teacher_id == bindparam("teacher"))
)


@transaction()
def correct(course: Course, card: Card, date: Date) -> None:
    """The card is as it was dealt. One of the teacher's own is mended in its pack, and any other gets an erratum."""
    earlier = _of(course).get(card.key)
    db.session.execute(delete(Erratum).filter_by(teacher_id=course.owner_id, card_key=card.key))
    right = _by_years(date)
    if own := _own_card(course, card.key):
        packs.touch(own.series.pack_id)
        own.date = spell_date(right)
        return
    (published,) = library.as_they_are([card], course)
    is_gone = published is card
    wrong = earlier.wrong if earlier and is_gone else _by_years(published.back.date)
    if wrong != right:
        erratum = Erratum(
            teacher_id=course.owner_id,
            card_key=card.key,
            wrong=msgspec.to_builtins(wrong),
            right=msgspec.to_builtins(right),
        )
        db.session.add(erratum)


def in_cards(course: Course, cards: Iterable[Card]) -> list[Card]:
    return list(_corrected(cards, _of(course)))


def in_packs(course: Course, shelf: Sequence[ShelvedPack]) -> list[ShelvedPack]:
    errata = _of(course)
    if not errata:
        return list(shelf)

    def corrected(series: Sequence[ShelvedSeries]) -> list[ShelvedSeries]:
        return [replace(one, cards=changed(one.cards, partial(_corrected, errata=errata))) for one in series]

    return [replace(pack, series=changed(pack.series, corrected)) for pack in shelf]


def published_dates(course: Course) -> dict[str, Date]:
    """By key: what the cards that have an erratum say on the shelf."""
    return {key: correction.wrong for key, correction in _of(course).items()}


def _of(course: Course) -> _Errata:
    rows = _OF_TEACHER.rows(teacher=course.owner_id)
    return {key: _Correction(msgspec.convert(wrong, Date), msgspec.convert(right, Date)) for key, wrong, right in rows}


def _corrected(cards: Iterable[Card], errata: _Errata) -> tuple[Card, ...]:
    def corrected(card: Card) -> Card:
        wrong, right = errata[card.key]
        if _by_years(card.back.date) != wrong:
            return card
        date = replace(right, to_the_day=card.back.date.to_the_day)
        return replace(card, back=replace(card.back, date=date))

    return tuple(corrected(card) if card.key in errata else card for card in cards)


def _by_years(date: Date) -> Date:
    """Whether days count is for the card's series to say."""
    return replace(date, to_the_day=False)


def _own_card(course: Course, key: str) -> StoredCard | None:
    query = select(StoredCard).join(Series).join(Pack)
    return db.session.scalar(query.where(StoredCard.id == library.stored_id(key), library.owns(course.owner_id)))
