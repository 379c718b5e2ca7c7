"""Pauses and timers. A timer is a stored deadline, so it holds with no browser open."""

import time
from dataclasses import replace

from sqlalchemy import bindparam, select

from anno.models import Lesson, Objects, Round
from anno.rules.game import Move
from anno.services.access import lock
from anno.services.game import play
from anno.services.game.rounds import game_of, on_table, settings
from anno.services.game.ways import practice_time
from anno.services.transactions import Notice, announce, transaction

# A deadline found later than this ran out while the server was down or asleep.
GRACE_SECONDS = 5

_RUN_OUT = Objects(select(Lesson).where(Lesson.deadline <= bindparam("now")).order_by(Lesson.id))


@transaction()
def pause(lesson: Lesson, paused: bool) -> None:
    lock(lesson)
    left = max(lesson.deadline - time.time(), 1) if lesson.deadline else lesson.seconds_left
    lesson.paused = paused
    play.wind(lesson, left)
    announce(Notice(lesson.id))


@transaction()
def set_timer(lesson: Lesson, seconds: int) -> None:
    """For every answer from now on, starting with the open one. 0 turns it off."""
    lock(lesson)
    lesson.options = replace(lesson.options, timer=seconds)
    if round := on_table(lesson):
        round.options = replace(round.options, timer=seconds)
        play.wind(lesson, seconds if game_of(round).is_timed else 0)
    announce(Notice(lesson.id))


@transaction()
def hurry_phones(lesson: Lesson, revision: int) -> None:
    """The wall has cut short the show that leads to this revision, which the phones are still waiting for."""
    announce(Notice(lesson.id, "hurry", revision=revision))


def in_force(lesson: Lesson, round: Round | None) -> int:
    """The timer's seconds. It is off while answers are open with no clock running, as after an undo."""
    stopped = round and game_of(round).is_timed and not (lesson.deadline or lesson.seconds_left)
    return 0 if stopped else settings(lesson, round).timer


def expire(awake_since: float = 0) -> None:
    """Close what has run out of time. If nobody could answer because Anno was not running, pause instead."""
    found = time.time()
    failures = []
    for lesson in _RUN_OUT.all(now=found):
        try:
            _expire(lesson, max(awake_since, found - GRACE_SECONDS))
        except Exception as error:  # One lesson's trouble must not stop the others' timers.
            failures.append(error)
    if failures:
        raise failures[0]


@transaction()
def _expire(lesson: Lesson, missed_before: float) -> None:
    lock(lesson)
    round = on_table(lesson)
    deadline = lesson.deadline
    if deadline is None or deadline > time.time():  # Another process was quicker.
        return
    if lesson.is_practice_time:
        practice_time.end(lesson)
        return
    lesson.deadline = None
    if deadline < missed_before:
        pause(lesson, True)
    elif round and (steps := game_of(round).steps()):
        play.move(lesson, lesson.revision, Move(steps[0].kind))
    else:
        announce(Notice(lesson.id))
