"""The log of what was done in a lesson, and putting things back as they were before the last of it.

A row's `before` always has the lesson's "stage" and "round", and the "state" and "status" of a round that was being
played. What else it has depends on what was done:

    "dealt"     the round that the move dealt
    "mended"    the round whose cards were changed, with its earlier "table"
    "corrected" the card whose date was corrected, and the date that later rounds would have had
    "others"    the lesson's other rounds that had that card, each with its earlier table
    "assigned"  the teams that the round on the table was assigned to
    "draft"     the slot, seat and earlier answer of a draft that the game master changed
    "ticket"    the exit ticket that was put up next, and whether the plan had it already
    "years"     the cards whose years that overruled
"""

from dataclasses import replace
from typing import Any

import msgspec
from sqlalchemy import delete, exists, insert, select, update

from anno.models import (
    Call,
    Draft,
    Hint,
    Knowledge,
    Lesson,
    LoggedMove,
    Member,
    OwedMembers,
    Prepared,
    Result,
    Round,
    db,
)
from anno.models.rounds import DONE, PLANNED, PLAYING
from anno.rules.dating.dates import Date
from anno.rules.game import CLASS
from anno.rules.table import Card
from anno.services.content import errata
from anno.services.game import plans, results
from anno.services.game.rounds import game_of, on_table
from anno.services.game.serializing import dump_answer, load_answer, load_game
from anno.services.transactions import Unconfirmed

Before = dict[str, Any]

_LOG = Prepared(insert(LoggedMove))


def snapshot(lesson: Lesson) -> Before:
    before: Before = {"stage": lesson.stage, "round": lesson.round_id, "state": None, "status": None}
    round = on_table(lesson)
    if round and round.status == PLAYING:
        before |= {"state": round.state, "status": PLAYING}
    return before


def log(lesson: Lesson, kind: str, before: Before, seat: int | None = None) -> None:
    _LOG.run(lesson_id=lesson.id, revision=lesson.revision, kind=kind, seat=seat, before=before)


def last(lesson: Lesson) -> LoggedMove | None:
    standing = select(LoggedMove).where(LoggedMove.lesson_id == lesson.id, ~LoggedMove.undone)
    return db.session.scalar(standing.order_by(LoggedMove.id.desc()).limit(1))


def has_taken_back_a_deal(lesson: Lesson) -> bool:
    """Whether that was the last thing done."""
    latest = db.session.scalar(
        select(LoggedMove).filter_by(lesson_id=lesson.id).order_by(LoggedMove.id.desc()).limit(1)
    )
    return latest is not None and latest.undone and "dealt" in latest.before


def date_on_card(lesson: Lesson, card: Card) -> Date:
    """The date that the card would have if it were dealt now."""
    (now,) = plans.named_cards(lesson.course, plans.cards_source([card]))
    return now.back.date


def take_back(lesson: Lesson, done: LoggedMove, confirmed: bool) -> None:
    before = done.before
    if "dealt" in before:
        _take_back_deal(db.session.get_one(Round, before["dealt"]), confirmed)
    if "corrected" in before:
        _put_back_date(lesson, db.session.get_one(Round, before["mended"]), **before["corrected"])
    if "mended" in before:
        _put_back_table(lesson, db.session.get_one(Round, before["mended"]), before["table"], confirmed)
    for round_id, table in before.get("others", ()):
        if other := db.session.get(Round, round_id):
            _put_back_table(lesson, other, table, confirmed=True)
    if "assigned" in before:
        db.session.get_one(Round, before["round"]).assigned = before["assigned"]
    if "draft" in before:
        _put_back_draft(before["round"], **before["draft"])
    if "ticket" in before:
        _put_back_ticket(lesson, **before["ticket"])
    if before["state"]:
        _put_back_state(db.session.get_one(Round, before["round"]), before, confirmed)
    done.undone = True
    lesson.stage = before["stage"]
    lesson.round_id = before["round"]


def _take_back_deal(round: Round, confirmed: bool) -> None:
    if not confirmed and db.session.scalar(select(exists().where(Draft.round_id == round.id))):
        raise Unconfirmed("Teams have begun to answer. Take the cards back, and their answers with them?")
    round.status = PLANNED
    round.dealt = round.state = round.unit = None
    round.own = False
    db.session.execute(update(Result).where(Result.round_id == round.id).values(void=True))  # Its corrections too.
    for table in (Call, Draft, Hint, Knowledge, Member, OwedMembers):
        db.session.execute(delete(table).where(table.round_id == round.id))


def _put_back_ticket(lesson: Lesson, round_id: int, was_planned: bool) -> None:
    """Unless it has been taken off the plan since."""
    ticket = plans.exit_ticket(lesson, PLANNED)
    if ticket is None or ticket.id != round_id:
        return
    if was_planned:
        plans.put_ticket_last(lesson, ticket)
    else:
        plans.remove(lesson, ticket)


def _put_back_date(lesson: Lesson, round: Round, card: int, date: object) -> None:
    """Unless the card has been given yet another date since."""
    corrected = game_of(round).table.dealt[card]
    if date_on_card(lesson, corrected) == corrected.back.date:
        errata.correct(lesson.course, corrected, msgspec.convert(date, Date))


def _put_back_table(lesson: Lesson, round: Round, table: str, confirmed: bool) -> None:
    if round is not on_table(lesson) and not confirmed:
        raise Unconfirmed("The last thing done was to change a card of “%(title)s”. Take that back?", title=round.title)
    void = game_of(round).table.void
    round.dealt = table
    game = game_of(round)
    for card in void - game.table.void:
        _return_to_rows(round, card)
    if round.status == DONE:
        results.record(round, game)


def _return_to_rows(round: Round, card: int) -> None:
    """A row that was first saved while the card was out gets it at its end, and is no longer done."""
    for draft in db.session.scalars(select(Draft).where(Draft.round_id == round.id)):
        answer = load_answer(draft.answer)
        if answer.row and card not in answer.row:
            _write_over(draft, dump_answer(replace(answer, row=(*answer.row, card))))


def _put_back_draft(round_id: int, slot: str, seat: int, answer: str | None) -> None:
    draft = db.session.get(Draft, (round_id, slot, seat))
    if answer is not None:
        draft = draft or Draft(round_id=round_id, slot=slot, seat=seat, version=0, serial=0)
        _write_over(draft, answer)
        db.session.add(draft)
    elif draft:
        db.session.delete(draft)


def _write_over(draft: Draft, answer: str) -> None:
    """As a new version by no page, so that a page that is behind makes its move on top of this one."""
    draft.answer = answer
    draft.done = False
    draft.version += 1
    draft.writer = ""


def _put_back_state(round: Round, before: Before, confirmed: bool) -> None:
    earlier = load_game(round.mode, str(round.dealt), before["state"])
    reopens = earlier.slot and (round.state, round.status) != (before["state"], before["status"])
    if reopens and len(earlier.turned) < round.shown and not confirmed:
        raise Unconfirmed("The class has seen the back of a card. Reopen the answers all the same?")
    if earlier.slot and not earlier.question(CLASS):  # An overrule does not outlive the discussion that it was part of.
        db.session.execute(delete(Draft).where(Draft.round_id == round.id, Draft.seat == CLASS))
    round.state = before["state"]
    round.status = before["status"]
    results.void(round)
