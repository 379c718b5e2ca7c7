"""Where a round's cards come from, until they are dealt."""

from collections.abc import Sequence

import msgspec

from anno.models import Course, Lesson
from anno.models.planning import CardsSource, DeckSource, Fields, SeriesSource, Source
from anno.rules.table import Card, each_event_once
from anno.services.access import course_of
from anno.services.content import errata, library


def packs_for(lesson: Lesson, teacher_id: int | None = None) -> list[library.ShelvedPack]:
    course = course_of(lesson)
    shelf = library.shelf(teacher_id or course.owner_id)
    return errata.in_packs(course, library.playable(shelf, lesson.extension))


def cards_source(cards: Sequence[Card]) -> CardsSource:
    return CardsSource(cards=msgspec.to_builtins(list(cards)))


def series_source(series: library.ShelvedSeries, teacher_id: int | None) -> SeriesSource:
    copies = cards_source(series.cards).cards
    return SeriesSource(series=series.key, teacher=teacher_id, titles=series.titles, cards=copies)


def cards_from(lesson: Lesson, source: Source) -> list[Card]:
    """Of a deck, a series or a list of cards, as they are now."""
    if isinstance(source, DeckSource):
        packs = [pack for pack in packs_for(lesson, source.teacher) if pack.key in source.packs]
        cards = [card for pack in packs for series in pack.series for card in series.cards if source.admits(card)]
        cards = [card for card in cards if card.points] or cards  # Nobody should bluff with a pack's one grave series.
        return each_event_once(cards) if len(packs) > 1 else cards
    if isinstance(source, SeriesSource):
        series = library.find_series(packs_for(lesson, source.teacher), source.series)
        if series:
            return list(series.cards)
    return named_cards(lesson.course, source)


def named_cards(course: Course, source: Fields) -> list[Card]:
    """The cards that a source names one by one, as they are now."""
    copies = CardsSource.of(source).copies()
    return errata.in_cards(course, library.as_they_are(copies, course))
