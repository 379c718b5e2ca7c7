"""Simulated teams, which play through the same services as real ones."""

from collections.abc import Callable
from random import Random

from anno.models import Lesson
from anno.models.rounds import PLANNED, PLAYING
from anno.rules.answers import Answer, Question
from anno.rules.dating.dates import LATEST_YEAR
from anno.rules.game import Move
from anno.rules.table import Card, Table
from anno.services import jobs
from anno.services.game import drafts, play
from anno.services.game.rounds import game_of, on_table, room_of, rounds_of
from anno.services.transactions import transaction

Belief = Callable[[int, Card], int]  # The year in which a seat believes that a card's event happened.


def believed_answer(table: Table, question: Question, seat: int, believe: Belief) -> Answer:
    def year(card: int) -> float:
        return table.cards[card].back.date.middle if card in question.fixed else believe(seat, table.cards[card])

    row = tuple(sorted(question.row + question.hand[:1], key=year))
    years = {card: min(int(year(card)), LATEST_YEAR) for card in question.years}
    bid = question.bids[len(question.bids) // 2] if question.bids else None
    choices = {cards[0]: min(cards, key=year) for cards in question.choices}
    return Answer(row, years, bid, choices)


@transaction()
def answer(lesson: Lesson, believe: Belief) -> dict[int, Answer]:
    """Every team that is asked something saves what it believes."""
    round = on_table(lesson)
    answers = {}
    assert round
    game = game_of(round)
    for seat in room_of(lesson, round).playing:
        if question := game.question(seat):
            answers[seat] = believed_answer(game.table, question, seat, believe)
            drafts.save(drafts.Place(lesson.id, round.id, question.slot, seat), answers[seat], True, drafts.Writer())
    return answers


@transaction()
def step(lesson: Lesson, believe: Belief, random: Random) -> None:
    """One move, by the team whose turn it is or by the game master."""
    round = on_table(lesson)
    move = Move(play.NEXT)
    if round and round.status == PLAYING:
        game = game_of(round)
        answers = answer(lesson, believe)
        offers = game.offers()
        asked = game.question(game.turn) if game.turn else None
        move = Move(game.steps()[0].kind)
        if offers and (not asked or random.random() < 0.25):
            offer = random.choice([offers[0], offers[0], offers[-1]])
            move = Move(offer.kind, game.turn, offer.value)
        elif game.turn and asked and asked.move:
            move = Move(asked.move, game.turn, answer=answers[game.turn])
    play.move(lesson, lesson.revision, move, random)


@transaction()
def play_out(lesson: Lesson, believe: Belief, random: Random) -> None:
    """Play the planned rounds to their ends, and end the lesson."""
    jobs.run(playing_out(lesson, believe, random))


def playing_out(lesson: Lesson, believe: Belief, random: Random) -> jobs.Steps:
    while rounds_of(lesson, PLANNED, PLAYING):
        yield
        step(lesson, believe, random)
    play.move(lesson, lesson.revision, Move(play.FINISH))
