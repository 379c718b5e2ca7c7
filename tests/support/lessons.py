"""Short ways to set up and play a lesson through the services."""

from random import Random

from anno.rules.answers import Answer
from anno.rules.game import Move
from anno.rules.modes import MODES
from anno.services.game import drafts, lessons, plans, play
from anno.services.game.rounds import game_of, on_table
from anno.services.people import teams
from anno.services.teaching import courses, decks
from tests.support.cards import cards

THEATRE = {"teacher": None, "packs": ["theatre"], "categories": [], "levels": []}


def lesson_with(teacher, *rounds, seats=0, together=False, course=None):
    """Each round is a mode and a row, and perhaps its options."""
    lesson = lessons.create(course or courses.create(teacher, "History"), together=together)
    lessons.open_room(lesson)
    teams.add_several(lesson, seats)
    for number, (mode, row, *options) in enumerate(rounds):
        plans.add(lesson, mode, f"Series {number}", plans.cards_source(cards(row, f"Event{number}")), *options)
    return lesson


def plan_any(lesson, mode, series, options, title="Series"):
    """A round of these cards or, in a mode that is dealt from a deck, of a shipped pack with the smallest hands."""
    if deck := MODES[mode].deck:
        return decks.add(lesson, mode, THEATRE, {"hand": min(deck.hands)} | options)
    return plans.add(lesson, mode, title, plans.cards_source(series), options)


def seats_in(lesson):
    return [seat.team_id for seat in teams.seats_of(lesson)]


def game_in(lesson):
    return game_of(on_table(lesson))


def press(lesson, *kinds, seat=None):
    for kind in kinds or ["next"]:
        play.move(
            lesson, lesson.revision, kind if isinstance(kind, Move) else Move(kind, seat), Random(lesson.revision)
        )


def index_of(lesson, year):
    return next(index for index, card in enumerate(game_in(lesson).table.cards) if card.back.date.first == year)


def place_of(lesson, seat):
    return drafts.Place(lesson.id, lesson.round_id, game_in(lesson).slot, seat)


def put(lesson, seat, row="", years=None, bid=None):
    """A row of years, or guesses by true year."""
    indexes = tuple(index_of(lesson, int(year)) for year in row.split())
    guesses = {index_of(lesson, year): guess for year, guess in (years or {}).items()}
    return drafts.save(place_of(lesson, seat), Answer(indexes, guesses, bid), True, drafts.Writer())


def reveal(lesson):
    while not game_in(lesson).over:
        press(lesson, game_in(lesson).steps()[0].kind)
