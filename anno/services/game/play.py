"""The one path that every move takes: load, apply, store the state and a log row, commit, notify."""

import time
from dataclasses import replace
from datetime import date
from random import Random, SystemRandom

from sqlalchemy import bindparam, exists, select

from anno.models import Assignment, Lesson, Prepared, Round, db, write_changes
from anno.models.lessons import LOBBY, PLAN, PODIUM, ROUND, SCORES
from anno.models.rounds import DONE, PLANNED, PLAYING, SKIPPED
from anno.rules.dating.dates import within_one_year
from anno.rules.game import Game, Move, Room
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.table import Table
from anno.services.access import lock
from anno.services.game import foresight, latecomers, members, plans, results, undoing
from anno.services.game.rounds import (
    answers_are_open,
    game_of,
    is_on_their_own,
    on_table,
    options_for,
    room_of,
    rounds_of,
    settings,
    teams_seated,
)
from anno.services.game.serializing import HALL_STATE, dump_game, dump_table, read_game
from anno.services.game.ways import exit_tickets, practice_time, solo
from anno.services.transactions import Notice, Unconfirmed, announce, transaction

NEXT = "next"
SKIP_ROUND = "skip-round"
FINISH = "finish"

_PLAYED = (Round.lesson_id == bindparam("lesson"), (Round.status == DONE) | (Round.status == SKIPPED))
_HAS_PLAYED = Prepared(select(exists().where(*_PLAYED)))
_LAST_IN_MODE = Prepared(
    select(Round.mode, Round.dealt, Round.state)
    .where(*_PLAYED, Round.mode == bindparam("mode"))
    .order_by(Round.position.desc())
    .limit(1)
)


class Stale(Refusal):
    """A late or repeated move. It changes nothing, and nobody needs to hear of it."""


@transaction()
def move(
    lesson: Lesson,
    revision: int,
    move: Move,
    random: Random | None = None,
    today: date | None = None,
    *,
    may_owe: bool = False,
) -> None:
    """A lesson takes `today` as its date at its first deal. One that is simulated gives none, and keeps its own.

    A caller that `may_owe` the round's results and members sees to it that `results.record_owed` follows.
    """
    _current(lesson, revision)
    round = on_table(lesson)
    if lesson.paused and (move.seat is not None or move.kind not in (SKIP_ROUND, FINISH)):
        raise Refusal("The game is paused.")
    if lesson.is_practice_time:
        practice_time.end(lesson)
    before = undoing.snapshot(lesson)
    was_on_their_own = is_on_their_own(lesson)
    playing = round if round and round.status == PLAYING else None
    if move.seat is None and move.kind in (SKIP_ROUND, FINISH) and (playing or move.kind == FINISH):
        if playing:
            playing.status = SKIPPED
        lesson.stage = PODIUM if move.kind == FINISH else SCORES
        lesson.paused = False
        lesson.deadline = lesson.seconds_left = None
    elif playing:
        game = game_of(playing)
        room = room_of(lesson, playing, game.slot)
        after = game.apply(replace(move, seat=move.seat and game.table.side_of(move.seat)), room)
        store(lesson, playing, _handed_in(lesson, after, room) if lesson.alone else after, game, may_owe=may_owe)
    elif move != Move(NEXT) or lesson.stage in (PLAN, PODIUM):
        raise Refusal("That move is not possible now.")
    elif round and not lesson.alone:
        lesson.stage = SCORES
    elif upcoming := plans.upcoming(lesson):
        _deal(lesson, upcoming, random or SystemRandom(), today)
        before["dealt"] = upcoming.id
    else:
        lesson.stage = PODIUM
    _reseat_phones(lesson, was_on_their_own)
    undoing.log(lesson, move.kind, before, move.seat)
    lesson.revision += 1
    write_changes()
    announce(Notice(lesson.id, is_at_hand=may_owe))


def _handed_in(lesson: Lesson, game: Game, room: Room) -> Game:
    """Homework counts at once, whether or not the pupil stays to turn the cards. In practice they all turn together."""
    game = game.scored_ahead(room)
    while lesson.spaced and game.as_seen is not game:
        game = game.see_next()
    return game


def _reseat_phones(lesson: Lesson, was_on_their_own: bool) -> None:
    """After a move or its undoing. Newcomers are let in once no answer is open.

    A phone shows its pupil's seat for as long as a round on their own is on the table, and then their team's.
    """
    if not answers_are_open(lesson):
        latecomers.let_in_newcomers(lesson)
    if is_on_their_own(lesson) != was_on_their_own:
        announce(Notice(lesson.id, "seating"))


@transaction()
def step_alone(lesson: Lesson, revision: int, kind: str, ask_first: bool = False) -> None:
    """A pupil who plays alone presses Next for themselves, until the deadline. They may be asked about blanks first."""
    _current(lesson, revision)
    round = on_table(lesson)
    if round and (game := game_of(round)).as_seen is not game:
        round.state = dump_game(game.see_next())
        lesson.revision += 1
        announce(Notice(lesson.id))
        return
    if lesson.assignment_id:
        check_deadline(db.session.get_one(Assignment, lesson.assignment_id))
    if kind in (SKIP_ROUND, FINISH):
        raise Refusal("That move is not possible now.")
    if round and ask_first:
        _ask_about_blanks(lesson, round)
    move(lesson, revision, Move(kind))


def _ask_about_blanks(lesson: Lesson, round: Round) -> None:
    game = game_of(round)
    room = room_of(lesson, round, game.slot)
    for seat in room.playing:
        question = game.question(seat)
        if question and seat not in room.drafts:
            raise Unconfirmed("You have not answered yet. Hand in a blank answer?")
        if question and set(question.years) - set(room.drafts[seat].years):
            raise Unconfirmed("Some cards have no year yet. Hand in your answer all the same?")
        if question and any(cards[0] not in room.drafts[seat].choices for cards in question.choices):
            raise Unconfirmed("Some choices are still open. Hand in your answer all the same?")


def check_deadline(assignment: Assignment) -> None:
    if assignment.due and assignment.due < date.today():
        raise Refusal("The deadline has passed. Ask your teacher for more time.")


def store(lesson: Lesson, round: Round, game: Game, before: Game | None = None, *, may_owe: bool = False) -> None:
    """Keep a new state. If it ends the round, write the results; if it asks something new, wind the timer."""
    round.state = dump_game(game)
    round.shown = max(round.shown, len(game.turned))
    is_awaited_by_hall = may_owe and len(round.state) > HALL_STATE
    if is_awaited_by_hall:
        foresight.expect_next_press(round)
    if game.over:
        round.status = DONE
        if may_owe:
            results.record_totals(round, game)
        else:
            results.record(round, game)
        if round.is_practice and not round.is_second_try:
            plans.add_second_try(lesson, round, game)
    if before and before.slot and not game.slot:  # The points go to those who gave the answer.
        members.record(lesson, round, may_owe=is_awaited_by_hall)
    if before is None or (before.phase, before.slot, before.turn) != (game.phase, game.slot, game.turn):
        wind(lesson, settings(lesson, round).timer if game.is_timed else 0)


def wind(lesson: Lesson, seconds: float | None) -> None:
    lesson.deadline = time.time() + seconds if seconds and not lesson.paused else None
    lesson.seconds_left = seconds if seconds and lesson.paused else None


def settle(lesson: Lesson) -> None:
    """Let the round on the table take in a change to the teams or the cards."""
    db.session.flush()
    for one in rounds_of(lesson, PLANNED, PLAYING):
        if one.assigned:
            seated = teams_seated(lesson)
            one.assigned = [seat for seat in one.assigned if seat in seated]
    round = on_table(lesson)
    if round and round.own:
        solo.seat_everyone(lesson)
    if round and round.status == PLAYING:
        game = game_of(round)
        if (settled := game.settle(room_of(lesson, round, game.slot))) != game:
            store(lesson, round, settled, game)
            lesson.revision += 1


@transaction()
def undo(lesson: Lesson, revision: int, confirmed: bool = False) -> None:
    """Take back the last thing done, as a new revision. It voids the results that followed.

    The timer is cleared, unless the same answers stay open.
    """
    _current(lesson, revision)
    if lesson.is_practice_time:
        practice_time.end(lesson)
        return
    last = undoing.last(lesson)
    if last is None or lesson.alone:
        raise Refusal("There is nothing to undo.")
    awaited = _awaited(lesson)
    was_on_their_own = is_on_their_own(lesson)
    undoing.take_back(lesson, last, confirmed)
    _reseat_phones(lesson, was_on_their_own)
    settle(lesson)
    if _awaited(lesson) != awaited:
        wind(lesson, None)
    lesson.revision += 1
    announce(Notice(lesson.id))


def _awaited(lesson: Lesson) -> tuple[object, ...]:
    """What a timer would be running for."""
    round = on_table(lesson)
    if round is None:
        return ()
    game = game_of(round)
    return round.id, game.phase, game.slot, game.turn


def _current(lesson: Lesson, revision: int) -> None:
    lock(lesson)
    if revision != lesson.revision:
        raise Stale("The game has moved on.")


def _deal(lesson: Lesson, round: Round, random: Random, today: date | None) -> None:
    assert lesson.stage in (LOBBY, ROUND, SCORES)
    db.session.add(round)
    db.session.flush()
    offered = plans.cards_of(lesson, round.source)
    if lesson.alone and within_one_year(card.back.date for card in offered) and MODES[round.mode].guesses_years:
        round.mode = plans.FIRST_MODE  # In class the teacher would choose another mode. A pupil cannot.
    mode = MODES[round.mode]
    lesson.stage = ROUND
    options = options_for(lesson, round, offered)
    round.own = options.own
    if round.own:
        solo.seat_everyone(lesson)
    room = room_of(lesson, round)
    partners = mode.deck.partners(room.playing) if mode.deck and options.paired else {}
    room = replace(room, seats=tuple(seat for seat in room.seats if seat not in partners))
    timeline = plans.timeline_of(lesson) if mode.keeps_timeline else ()
    cards = mode.playable(offered, timeline)
    dealt = exit_tickets.deal(round, cards) if round.is_exit_ticket else mode.deal(cards, options, room, random)
    earlier = None if mode.cooperative else _LAST_IN_MODE.first(lesson=lesson.id, mode=round.mode)
    last_opener = read_game(*earlier).opener if earlier else 0
    table = Table(dealt, timeline, options, last_opener, partners=partners)
    if today and today != lesson.day and not _HAS_PLAYED.scalar(lesson=lesson.id):
        lesson.day = today  # The room may have been opened days ago, for a look.
    round.dealt = dump_table(table)
    round.status = PLAYING
    round.shown = 0
    round.together = options.together
    round.scored = options.points and not options.own
    lesson.round_id = round.id
    store(lesson, round, mode.start(table, room))
