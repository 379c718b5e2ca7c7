"""The one path that every move takes: load, apply, store the state and a log row, commit, notify."""

import time
from datetime import date
from random import Random, SystemRandom
from typing import Any

from sqlalchemy import delete, exists, select, update

from anno.models import Assignment, Draft, Hint, Lesson, LoggedMove, Member, Result, Round, db
from anno.models.lessons import LOBBY, PLAN, PODIUM, ROUND, SCORES
from anno.models.rounds import DONE, PLANNED, PLAYING, SKIPPED
from anno.rules.game import Game, Move
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.table import Table
from anno.services import latecomers, plans, results
from anno.services.access import lock
from anno.services.rounds import answers_are_open, game_of, on_table, room_of, rounds_of, rule_options, settings
from anno.services.stored import dump_game, dump_table, load_game
from anno.services.transactions import Notice, announce, transaction

NEXT, SKIP_ROUND, FINISH = "next", "skip-round", "finish"


class Stale(Refusal):
    """A late or repeated move. It changes nothing, and nobody needs to hear of it."""


class Unconfirmed(Refusal):
    """A question for the game master, who may ask again with a yes."""


@transaction()
def move(lesson: Lesson, revision: int, move: Move, random: Random | None = None) -> None:
    _current(lesson, revision)
    round = on_table(lesson)
    if lesson.paused and (move.seat is not None or move.kind not in (SKIP_ROUND, FINISH)):
        raise Refusal("The game is paused.")
    before = _snapshot(lesson, round)
    playing = round if round and round.status == PLAYING else None
    if move.seat is None and move.kind in (SKIP_ROUND, FINISH) and (playing or move.kind == FINISH):
        if playing:
            playing.status = SKIPPED
        lesson.stage, lesson.paused = PODIUM if move.kind == FINISH else SCORES, False
        lesson.deadline = lesson.seconds_left = None
    elif playing:
        game = game_of(playing)
        store(lesson, playing, game.apply(move, room_of(lesson, playing, game.slot)), game)
    elif move != Move(NEXT) or lesson.stage in (PLAN, PODIUM):
        raise Refusal("That move is not possible now.")
    elif round and not lesson.pupil_id:
        lesson.stage = SCORES
    elif upcoming := plans.upcoming(lesson):
        _deal(lesson, upcoming, random or SystemRandom())
        before["dealt"] = upcoming.id
    else:
        lesson.stage = PODIUM
    if not answers_are_open(lesson):
        latecomers.let_in_newcomers(lesson)
    lesson.revision += 1
    db.session.add(LoggedMove(lesson_id=lesson.id, revision=revision, kind=move.kind, seat=move.seat, before=before))
    announce(Notice(lesson.id))


@transaction()
def step_alone(lesson: Lesson, revision: int, kind: str) -> None:
    """A pupil who plays alone presses Next for themselves, until the deadline."""
    check_deadline(db.session.get_one(Assignment, lesson.assignment_id))
    if kind in (SKIP_ROUND, FINISH):
        raise Refusal("That move is not possible now.")
    move(lesson, revision, Move(kind))


def check_deadline(assignment: Assignment) -> None:
    if assignment.due and assignment.due < date.today():
        raise Refusal("The deadline has passed. Ask your teacher for more time.")


def store(lesson: Lesson, round: Round, game: Game, before: Game | None = None) -> None:
    """Keep a new state. If it ends the round, write the results; if it asks something new, wind the timer."""
    round.state, round.shown = dump_game(game), max(round.shown, len(game.turned))
    if game.over:
        round.status = DONE
        results.record(round, game)
    if before and before.slot and not game.slot:  # The points go to those who gave the answer.
        results.record_members(lesson, round)
    if before is None or (before.phase, before.slot, before.turn) != (game.phase, game.slot, game.turn):
        wind(lesson, settings(lesson, round)["timer"] if game.slot else 0)


def wind(lesson: Lesson, seconds: float | None) -> None:
    lesson.deadline = time.time() + seconds if seconds and not lesson.paused else None
    lesson.seconds_left = seconds if seconds and lesson.paused else None


def settle(lesson: Lesson) -> None:
    """Let the round on the table take in a change to the teams or the cards."""
    db.session.flush()
    for one in rounds_of(lesson, PLANNED, PLAYING):
        if one.assigned:
            seated = room_of(lesson, one).seats
            one.assigned = [seat for seat in one.assigned if seat in seated]
    round = on_table(lesson)
    if round and round.status == PLAYING:
        game = game_of(round)
        if (settled := game.settle(room_of(lesson, round, game.slot))) != game:
            store(lesson, round, settled, game)
            lesson.revision += 1


@transaction()
def undo(lesson: Lesson, revision: int, confirmed: bool = False) -> None:
    """A new revision with the earlier state. It voids the results that followed and clears the timer."""
    _current(lesson, revision)
    log = select(LoggedMove).where(LoggedMove.lesson_id == lesson.id, ~LoggedMove.undone)
    last = db.session.scalar(log.order_by(LoggedMove.id.desc()).limit(1))
    if last is None or lesson.pupil_id:
        raise Refusal("There is nothing to undo.")
    before = last.before
    if "dealt" in before:
        _take_back(db.session.get_one(Round, before["dealt"]), confirmed)
    if before["state"]:
        round = db.session.get_one(Round, before["round"])
        earlier = load_game(round.mode, str(round.dealt), before["state"])
        if earlier.slot and len(earlier.turned) < round.shown and not confirmed:
            raise Unconfirmed("The class has seen the back of a card. Reopen the answers all the same?")
        round.state, round.status = before["state"], before["status"]
        if round.status != DONE:
            results.void(round)
    last.undone = True
    lesson.stage, lesson.round_id = before["stage"], before["round"]
    settle(lesson)
    lesson.deadline = lesson.seconds_left = None
    lesson.revision += 1
    announce(Notice(lesson.id))


def _current(lesson: Lesson, revision: int) -> None:
    lock(lesson)
    if revision != lesson.revision:
        raise Stale("The game has moved on.")


def _snapshot(lesson: Lesson, round: Round | None) -> dict[str, Any]:
    playing = round is not None and round.status == PLAYING
    state = round.state if round and playing else None
    return {"stage": lesson.stage, "round": lesson.round_id, "state": state, "status": PLAYING if playing else None}


def _deal(lesson: Lesson, round: Round, random: Random) -> None:
    assert lesson.stage in (LOBBY, ROUND, SCORES)
    db.session.add(round)
    db.session.flush()
    mode, room = MODES[round.mode], room_of(lesson, round)
    options = rule_options(settings(lesson, round), mode.cooperative)
    timeline = plans.timeline_of(lesson) if mode.keeps_timeline else ()
    dealt = mode.deal(mode.playable(plans.cards_of(lesson, round.source), timeline), options, room, random)
    earlier = [one for one in rounds_of(lesson, DONE, SKIPPED) if one.mode == round.mode]
    table = Table(dealt, timeline, options, last_opener=game_of(earlier[-1]).opener if earlier else 0)
    round.dealt, round.status, round.shown = dump_table(table), PLAYING, 0
    round.together, round.scored = options.together, options.points
    lesson.stage, lesson.round_id = ROUND, round.id
    store(lesson, round, mode.start(table, room))


def _take_back(round: Round, confirmed: bool) -> None:
    if not confirmed and db.session.scalar(select(exists().where(Draft.round_id == round.id))):
        raise Unconfirmed("Teams have begun to answer. Take the cards back, and their answers with them?")
    round.status, round.dealt, round.state = PLANNED, None, None
    db.session.execute(update(Result).where(Result.round_id == round.id).values(void=True))  # Its corrections too.
    for table in (Draft, Hint, Member):
        db.session.execute(delete(table).where(table.round_id == round.id))
