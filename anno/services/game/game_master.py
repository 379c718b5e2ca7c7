"""The game master's tools: hints, assigning a round, and mending a wrong card."""

from dataclasses import replace

import msgspec
from sqlalchemy import delete, select

from anno.models import Hint, Lesson, Round, Seat, db
from anno.models.rounds import DONE, PLANNED, PLAYING
from anno.rules import parse_date
from anno.rules.dating.dates import Date, gap
from anno.rules.messages import Refusal
from anno.rules.table import Card, Table
from anno.services.access import lock
from anno.services.content import errata
from anno.services.game import plans, play, results, undoing
from anno.services.game.rounds import game_of, on_table, rounds_of
from anno.services.game.serializing import dump_table
from anno.services.names import tidy
from anno.services.transactions import Missing, Notice, Unconfirmed, announce, transaction

LONGEST_HINT = 500
_LIKELY_SLIP = 50  # Years.


@transaction()
def hint(lesson: Lesson, round: Round, text: str, seat: int | None) -> None:
    """Nobody is sent a hint that they already have."""
    lock(lesson)
    if not text.strip():
        raise Refusal("Type the hint first.")
    text = tidy(text, LONGEST_HINT)
    same = (Hint.round_id == round.id, Hint.text == text)
    if {None, seat} & set(db.session.scalars(select(Hint.seat).where(*same))):
        return
    if seat is None:
        db.session.execute(delete(Hint).where(*same))
    db.session.add(Hint(round_id=round.id, seat=seat, text=text))
    announce(Notice(lesson.id))


@transaction()
def withdraw_hint(lesson: Lesson, round: Round, text: str, seat: int | None) -> None:
    lock(lesson)
    db.session.execute(delete(Hint).filter_by(round_id=round.id, seat=seat, text=text))
    announce(Notice(lesson.id))


@transaction()
def assign(lesson: Lesson, round: Round, seats: list[int]) -> None:
    """Only these teams answer, and the rest watch. With none given, all answer."""
    lock(lesson)
    seated = select(Seat.team_id).where(Seat.lesson_id == lesson.id, Seat.team_id.in_(seats))
    assigned = sorted(db.session.scalars(seated))
    if round is on_table(lesson) and assigned != sorted(round.assigned):
        undoing.log(lesson, "assign", undoing.snapshot(lesson) | {"assigned": round.assigned})
    round.assigned = assigned
    play.settle(lesson)
    announce(Notice(lesson.id))


@transaction()
def go_to_exit_ticket(lesson: Lesson) -> None:
    """It is up next, ahead of any planned rounds."""
    lock(lesson)
    planned = rounds_of(lesson, PLANNED)
    if planned and planned[0].is_exit_ticket:
        return
    ticket = plans.add_exit_ticket(lesson)
    plans.put_ticket_first(lesson, ticket)
    done = {"round_id": ticket.id, "was_planned": ticket in planned}
    undoing.log(lesson, "ticket", undoing.snapshot(lesson) | {"ticket": done})
    announce(Notice(lesson.id, "room"))


@transaction()
def void_card(lesson: Lesson, round: Round, card: int) -> None:
    """In play this skips the card. Afterwards, the round is scored again without it."""
    table = _mendable(lesson, round, card)
    if len(table.in_play) <= 2:
        raise Refusal("A round needs at least two cards. Skip the whole round instead.")
    _rescore(lesson, round, replace(table, void=table.void | {card}))


@transaction()
def restore_card(lesson: Lesson, round: Round, card: int) -> None:
    """Score a finished round again with a card that was voided. One that was skipped unturned was never answered."""
    lock(lesson)
    if round.status != DONE:
        raise Missing
    game = game_of(round)
    if card not in game.table.void or card not in game.turned:
        raise Missing
    _rescore(lesson, round, replace(game.table, void=game.table.void - {card}))


@transaction()
def correct_date(lesson: Lesson, round: Round, card: int, written: str, ask_first: bool = False) -> None:
    """The lesson's rounds that had the card are scored again, and it keeps the date for every round not yet dealt."""
    table = _mendable(lesson, round, card)
    wrong = table.dealt[card]
    date = replace(parse_date(written), to_the_day=wrong.back.date.to_the_day)
    if date == wrong.back.date:
        return
    if ask_first and _may_be_a_slip(lesson, wrong, date):
        raise Unconfirmed(
            "“%(text)s” is far from the date of “%(title)s”. Use it here, and from now on in all your courses?",
            text=written.strip(),
            title=wrong.front.title,
        )
    published = undoing.date_on_card(lesson, wrong)
    errata.correct(lesson.course, wrong, date)
    corrected = {"card": card, "date": msgspec.to_builtins(published)}
    others = _correct_in_others(lesson, round, wrong.key, date)
    _rescore(lesson, round, _dated(table, card, date), corrected=corrected, others=others)


def _may_be_a_slip(lesson: Lesson, card: Card, date: Date) -> bool:
    """Going back to what the card itself says is none, however far that is."""
    return gap(date, card.back.date) > _LIKELY_SLIP and errata.published_dates(lesson.course).get(card.key) != date


def _dated(table: Table, card: int, date: Date) -> Table:
    wrong = table.dealt[card]
    right = replace(wrong, back=replace(wrong.back, date=replace(date, to_the_day=wrong.back.date.to_the_day)))
    return replace(table, dealt=(*table.dealt[:card], right, *table.dealt[card + 1 :]))


def _correct_in_others(lesson: Lesson, round: Round, key: str, date: Date) -> list[tuple[int, str | None]]:
    """Gives each of those rounds with its earlier table."""
    earlier = []
    for other in rounds_of(lesson, PLAYING, DONE):
        if other is round:
            continue
        game = game_of(other)
        card = next((card for card in game.mendable if game.table.dealt[card].key == key), None)
        if card is not None:
            earlier.append((other.id, other.dealt))
            other.dealt = dump_table(_dated(game.table, card, date))
            if other.status == DONE:
                results.record(other, game_of(other))
    return earlier


def _mendable(lesson: Lesson, round: Round, card: int) -> Table:
    lock(lesson)
    if round.status not in (PLAYING, DONE):
        raise Missing
    game = game_of(round)
    if not game.mendable:
        raise Refusal("In this game a card cannot be changed once it is dealt. Correct the score instead.")
    if card not in game.mendable:
        raise Missing
    return game.table


def _rescore(lesson: Lesson, round: Round, table: Table, **more_to_undo: object) -> None:
    undoing.log(lesson, "mend", undoing.snapshot(lesson) | {"mended": round.id, "table": round.dealt} | more_to_undo)
    round.dealt = dump_table(table)
    if round.status == DONE:
        results.record(round, game_of(round))
    play.settle(lesson)
    announce(Notice(lesson.id))
