"""Playing alone. Each attempt is a lesson with one seat, played through the same rules and screens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from random import Random
from typing import Any

from flask_babel import gettext
from sqlalchemy import delete, exists, select, update

from anno.models import Assignment, Course, Lesson, Phone, Presence, Pupil, Round, Teacher, db
from anno.models.lessons import LOBBY, PODIUM
from anno.models.planning import ChosenOptions, Fields, HomeworkPlan, PlannedRound
from anno.models.rounds import DONE, PLANNED
from anno.rules.game import FEWEST_CARDS, MOST_CARDS, Move
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.table import Card, Table, shuffle
from anno.services.access import found, lock
from anno.services.content import leftovers, library
from anno.services.game import lessons, plans, play
from anno.services.game.points import Earned
from anno.services.game.rounds import game_of, rounds_of, settings
from anno.services.names import tidy
from anno.services.people import register, roster, teams
from anno.services.practice import sittings
from anno.services.reports import standings
from anno.services.transactions import transaction

ALONE = ChosenOptions(together=False, own=False, boards=False, timer=0, points=True)


@dataclass(frozen=True)
class Progress:
    pupil: Pupil
    attempts: list[Lesson]
    earned: Earned | None
    done: bool


@dataclass(frozen=True)
class _Turnout:
    assignment: Assignment
    done: int
    expected: int


@dataclass(frozen=True)
class Task:
    """An assignment as one pupil stands with it."""

    assignment: Assignment
    started: bool
    done: bool


def of(course_id: int) -> Sequence[Assignment]:
    return db.session.scalars(select(Assignment).filter_by(course_id=course_id).order_by(Assignment.id.desc())).all()


def is_for(assignment: Assignment, pupil: Pupil) -> bool:
    return pupil.course_id == assignment.course_id and pupil.id in (assignment.pupil_ids or [pupil.id])


def offered_packs(teacher: Teacher) -> list[library.ShelvedPack]:
    """An extension is listed by itself, with its own series. Its extra cards are for lessons."""
    packs = map(library.with_cards, library.shelf(teacher.id))
    return [pack for pack in packs if pack.is_unit or pack.series]


def played_first(packs: list[library.ShelvedPack], course: Course) -> list[library.ShelvedPack]:
    """The pack that the class played last comes first, and those that it has not played stay in their order."""
    series = select(Round.source["series"].as_string()).join(Lesson)
    in_class = series.where(Lesson.course_id == course.id, ~Lesson.alone, Round.status != PLANNED).order_by(Round.id)
    last_played = {key.partition("/")[0]: nth for nth, key in enumerate(db.session.scalars(in_class), 1) if key}
    return sorted(packs, key=lambda pack: -last_played.get(pack.key, 0))


@transaction()
def set_series(
    course: Course, teacher: Teacher, keys: list[str], mode: str, title: str, due: date | None, counts: str
) -> Assignment:
    if not keys:
        raise Refusal("Tick at least one series.")
    packs = offered_packs(teacher)
    rounds = []
    for key in dict.fromkeys(keys):
        series = found(library.find_series(packs, key))
        MODES[mode].check_size(MODES[mode].playable(series.cards))
        rounds.append(_planned(mode, series.title, series.titles, series.cards, ChosenOptions()))
    title = title.strip() or ", ".join(one.title for one in rounds)[:200]
    return _assign(course, title, rounds, due=due, counts=counts)


@transaction()
def set_practice(course: Course, due: date | None) -> Assignment:
    """One practice, of whatever is due for each pupil when they begin it."""
    sittings.check_played(course.id)
    assignment = _assign(course, gettext("Practice"), [], due=due, counts="none")
    assignment.plan = HomeworkPlan(practice=True)
    return assignment


def practice_owed(pupil: Pupil) -> Assignment | None:
    """The oldest that is set and not done. A practice that the pupil begins by themselves goes towards it."""
    open_ones = [one for one in of(pupil.course_id) if one.plan.practice and not one.closed and is_for(one, pupil)]
    finishers = _finishers(pupil.course_id) if open_ones else {}
    return next((one for one in reversed(open_ones) if pupil.id not in finishers[one.id]), None)


@transaction()
def set_plan(lesson: Lesson) -> Assignment:
    """The rounds that are still to be played, such as a rematch's."""
    lock(lesson)
    rounds = _playable_alone(lesson, PLANNED)
    if not rounds or lesson.course.casual:
        raise Refusal("Homework needs a course, and a planned round that can be played alone.")
    return _assign(lesson.course, lesson.title, rounds)


@transaction()
def for_absentees(lesson: Lesson) -> Assignment:
    """The cards that the class played. Asked for again, it is the same homework, with whoever else is now absent."""
    lock(lesson)
    present = register.attendance(lesson)
    absent = [pupil.id for pupil in roster.named(roster.pupils_of(lesson.course_id)) if pupil.id not in present]
    if earlier := db.session.scalar(select(Assignment).filter_by(course_id=lesson.course_id, missed_lesson=lesson.id)):
        earlier.pupil_ids = sorted({*earlier.pupil_ids, *absent})
        return earlier
    rounds = _playable_alone(lesson, DONE)
    if not absent or not rounds:
        raise Refusal("Nobody was absent, or no round of this lesson can be played alone.")
    return _assign(lesson.course, lesson.title, rounds, pupil_ids=absent, missed_lesson=lesson.id)


def _playable_alone(lesson: Lesson, status: str) -> list[PlannedRound]:
    """A game that needs rivals becomes the nearest one that does not."""
    rounds: list[PlannedRound] = []
    for round in rounds_of(lesson, status):
        in_class = MODES[round.mode]
        if in_class.deck or round.is_exit_ticket:
            continue
        alone = (mode for mode in (in_class, *MODES.values()) if mode.cooperative)
        mode = next(mode for mode in alone if mode.guesses_years == in_class.guesses_years)
        cards = _cards_in(lesson, round)
        lying = [card for one in rounds if mode.keeps_timeline and one.mode == mode.name for card in cards_of(one)]
        if len(mode.playable(cards, lying)) >= FEWEST_CARDS:
            rounds.append(_planned(mode.name, round.title, round.source.titles, cards, settings(lesson, round)))
    return rounds


def _cards_in(lesson: Lesson, round: Round) -> list[Card]:
    if round.status == PLANNED:
        return plans.cards_of(lesson, round.source)
    table = game_of(round).table
    return [table.cards[card] for card in table.in_play]


def _planned(mode: str, title: str, titles: dict[str, str], cards: Sequence[Card], options: Fields) -> PlannedRound:
    source = replace(plans.cards_source(cards), titles=titles)
    return PlannedRound(mode=mode, title=title, source=source, options=ChosenOptions.of(options))


@transaction()
def change(assignment: Assignment, title: str, due: date | None, counts: str) -> None:
    assignment.title = tidy(title, 200)
    assignment.due = due
    assignment.counts = "none" if assignment.plan.practice else counts


def remove(assignment: Assignment) -> None:
    """Practice that was done for it stays, since the pupils' schedules rest on it."""
    with transaction():
        attempts = Lesson.assignment_id == assignment.id
        db.session.execute(update(Lesson).where(attempts, Lesson.spaced).values(assignment_id=None))
        lessons.throw_away(assignment.course, attempts)
        db.session.execute(delete(Assignment).where(Assignment.id == assignment.id))
    leftovers.clear_some()


@transaction()
def attempt(assignment: Assignment, pupil: Pupil, token: str) -> Lesson:
    """Go on with the attempt that was left unfinished, or start another."""
    if not is_for(assignment, pupil):
        raise Refusal("This homework was set for other pupils.")
    play.check_deadline(assignment)
    if assignment.plan.practice:
        return sittings.begin(pupil, token, assignment=assignment)
    db.session.get(Pupil, pupil.id, with_for_update={"key_share": True}, populate_existing=True)
    mine = select(Lesson).filter_by(assignment_id=assignment.id, pupil_id=pupil.id).where(Lesson.stage != PODIUM)
    lesson = db.session.scalar(mine.order_by(Lesson.id).limit(1)) or _begin(assignment, pupil)
    if not db.session.scalar(select(Phone).filter_by(lesson_id=lesson.id, token=token).limit(1)):
        db.session.add(Phone(lesson_id=lesson.id, token=token, pupil_id=pupil.id))
    return lesson


def progress(assignment: Assignment) -> list[Progress]:
    attempts = defaultdict(list)
    for lesson in db.session.scalars(select(Lesson).filter_by(assignment_id=assignment.id).order_by(Lesson.id)):
        attempts[lesson.pupil_id].append(lesson)
    earned = standings.counted_attempts([assignment], ())
    done = _finishers(assignment.course_id)[assignment.id]
    pupils = _set_for(assignment, roster.pupils_of(assignment.course_id))
    return [Progress(one, attempts[one.id], earned[one.id].get(assignment.id), one.id in done) for one in pupils]


def turnouts(course_id: int) -> list[_Turnout]:
    pupils = roster.pupils_of(course_id)
    finishers = _finishers(course_id)
    found = []
    for assignment in of(course_id):
        expected = {pupil.id for pupil in _set_for(assignment, pupils)}
        found.append(_Turnout(assignment, len(expected & finishers[assignment.id]), len(expected)))
    return found


def tasks_of(pupil: Pupil) -> list[Task]:
    finishers = _finishers(pupil.course_id)
    started = set(db.session.scalars(select(Lesson.assignment_id).where(Lesson.pupil_id == pupil.id)))
    theirs = (one for one in of(pupil.course_id) if is_for(one, pupil))
    return [Task(one, one.id in started, pupil.id in finishers[one.id]) for one in theirs]


def has_finished(assignment: Assignment, pupil: Pupil) -> bool:
    return pupil.id in _finishers(assignment.course_id)[assignment.id]


def _set_for(assignment: Assignment, pupils: list[Pupil]) -> list[Pupil]:
    return [pupil for pupil in roster.named(pupils) if is_for(assignment, pupil)]


def _finishers(course_id: int) -> dict[int | None, set[int | None]]:
    """By assignment, the pupils who have submitted every round of an attempt."""
    unfinished = exists().where(Round.lesson_id == Lesson.id, Round.status != DONE)
    attempts = select(Lesson.assignment_id, Lesson.pupil_id).where(Lesson.course_id == course_id, ~unfinished)
    attempts = attempts.where(Lesson.assignment_id.is_not(None))
    finishers = defaultdict(set)
    for assignment, pupil in db.session.execute(attempts):
        finishers[assignment].add(pupil)
    return finishers


def cards_of(round: Fields) -> list[Card]:
    """The copies that were made when the work was set."""
    return PlannedRound.of(round).source.copies()


def on_paper(assignment: Assignment) -> list[tuple[PlannedRound, tuple[Card, ...]]]:
    """Each round with its cards, shuffled the same way every time, so that a key printed later still fits."""
    random = Random(assignment.id)
    rounds = []
    for one in assignment.plan.rounds:
        playable = MODES[one.mode].playable(cards_of(one)) or cards_of(one)  # Older work may lie within one year.
        # Shuffled as they were set, since a shuffle looks at the dates, and a correction must not change the order.
        copies = shuffle(playable[:MOST_CARDS], random)
        rounds.append((one, tuple(plans.named_cards(assignment.course, plans.cards_source(copies)))))
    return rounds


def true_places(cards: tuple[Card, ...]) -> list[int]:
    """For the answer key: each card's number, from the earliest."""
    by_date = sorted(cards, key=lambda card: card.back.date.middle)
    return [by_date.index(card) + 1 for card in cards]


def right_choices(round: PlannedRound, cards: tuple[Card, ...]) -> dict[tuple[int, ...], list[int]]:
    """By the cards' places on the sheet. Empty unless the round's mode asks for choices."""
    return MODES[round.mode](Table(cards)).right_choices()


def _assign(course: Course, title: str, rounds: list[PlannedRound], **columns: Any) -> Assignment:
    assignment = Assignment(
        course=course, title=tidy(title, 200), code=lessons.free_code(), plan=HomeworkPlan(rounds=rounds), **columns
    )
    db.session.add(assignment)
    db.session.flush()
    return assignment


def _begin(assignment: Assignment, pupil: Pupil) -> Lesson:
    lesson = Lesson(
        course=assignment.course, title=assignment.title, assignment_id=assignment.id, pupil_id=pupil.id, stage=LOBBY
    )
    db.session.add(lesson)
    db.session.flush()
    for position, one in enumerate(assignment.plan.rounds, 1):
        round = Round(lesson_id=lesson.id, position=position, mode=one.mode, title=one.title, source=one.source)
        round.options = one.options.updated(ALONE)
        db.session.add(round)
    db.session.add(Presence(lesson_id=lesson.id, pupil_id=pupil.id, team_id=teams.add(lesson, pupil).id))
    play.move(lesson, lesson.revision, Move(play.NEXT))
    return lesson
