"""Bringing back the cards that a class missed."""

from dataclasses import replace
from datetime import date
from itertools import combinations

from flask_babel import gettext

from anno.models import Course, Lesson, Round, db
from anno.models.planning import CardsSource
from anno.models.rounds import PLANNED
from anno.rules.game import FEWEST_CARDS
from anno.rules.messages import Refusal
from anno.rules.table import Card
from anno.services.game import lessons, plans
from anno.services.game.rounds import game_of, rounds_of
from anno.services.reports import insights
from anno.services.reports.insights import Outing
from anno.services.transactions import transaction

SERIES = 3
SIZE = 6
NEAR_MISS = 0.25  # What a card counts for that kept its points, but lay in a wrongly ordered pair.
FADING_DAYS = 120
FADED = 1.25
_SUGGESTED = 12


def need(times: list[Outing], today: date) -> float:
    """More for every time that it was missed, for missing it badly, and for not having been seen lately."""
    missed = sum(max(float(one.lost), one.missed * NEAR_MISS) / one.answers for one in times)
    faded = 1 + (FADED - 1) * min((today - times[-1].day).days / FADING_DAYS, 1)
    return missed * faded * (1 if times[-1].missed else 0.5)


def series_for(course_id: int) -> list[list[Card]]:
    """The neediest first. Years or days tell all the cards of a series apart, so that there is one right order."""
    cards = insights.by_card(insights.outings(course_id))
    today = date.today()
    needs = {key: need(times, today) for key, times in cards.items()}
    course = db.session.get_one(Course, course_id)
    built: list[list[Card]] = [[] for _ in range(SERIES)]
    for key in sorted(cards, key=lambda key: -needs[key]):
        # A card that nobody missed only makes up a series that would be too short to play.
        short = [one for one in built if (len(one) < SIZE if needs[key] else 0 < len(one) < FEWEST_CARDS)]
        if not short:
            break
        card = _as_it_is(course, cards[key][-1])
        next((one for one in short if _are_apart([*one, card])), []).append(card)
    return [series for series in built if len(series) >= FEWEST_CARDS]


def _are_apart(cards: list[Card]) -> bool:
    """Days count only in a round whose cards are all to the day."""
    by_day = all(card.back.date.to_the_day for card in cards)
    dates = [replace(card.back.date, to_the_day=by_day) for card in cards]
    return all(one.apart_from(other) for one, other in combinations(dates, 2))


def offered_for(lesson: Lesson, round: Round) -> list[Card]:
    """The round's own cards, and the neediest of those that no round of its lesson is planned with."""
    planned = [one for one in rounds_of(lesson, PLANNED) if one.names_its_cards]
    taken = {card.key for one in planned for card in CardsSource.of(one.source).copies()}
    cards = insights.by_card(insights.outings(lesson.course_id))
    needs = {key: need(times, date.today()) for key, times in cards.items() if key not in taken}
    neediest = [key for key in sorted(needs, key=lambda key: -needs[key]) if needs[key]][:_SUGGESTED]
    return plans.cards_of(lesson, round.source) + [_as_it_is(lesson.course, cards[key][-1]) for key in neediest]


def _as_it_is(course: Course, outing: Outing) -> Card:
    played = game_of(db.session.get_one(Round, outing.round)).table.dealt
    (card,) = plans.named_cards(course, plans.cards_source([next(card for card in played if card.key == outing.key)]))
    return card


def add_to(lesson: Lesson) -> None:
    _plan(lesson, series_for(lesson.course_id))


def prepare(course: Course) -> Lesson:
    built = series_for(course.id)  # This reads all the course's results, so no class should wait for it.
    with transaction():
        lesson = lessons.create(course, gettext("Rematch"))
        _plan(lesson, built)
    return lesson


@transaction()
def _plan(lesson: Lesson, built: list[list[Card]]) -> None:
    if not built:
        raise Refusal("There is nothing to play again: this class has not missed enough cards yet.")
    for number, cards in enumerate(built, 1):
        plans.add(lesson, plans.FIRST_MODE, gettext("Rematch %(number)s", number=number), plans.cards_source(cards))
