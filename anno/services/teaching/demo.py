"""A sample course, played through the real rules by simulated teams."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import cycle
from random import Random

from flask_babel import gettext
from sqlalchemy import exists, select

from anno.models import Assignment, Course, Pupil, Teacher, Team, db
from anno.models.base import UNFINISHED
from anno.rules.dating.dates import add_years
from anno.rules.table import Card
from anno.services import jobs
from anno.services.content import library
from anno.services.game import lessons, plans, results, simulation
from anno.services.game.rounds import game_of, rounds_of
from anno.services.names import new_code
from anno.services.people import roster, teams
from anno.services.practice import sittings
from anno.services.teaching import decks, homework, rematch

PUPILS = 20
TEAMS = 5
WEEKS = (
    ("easy", "easy", "hard"),
    ("normal", "normal", "hard"),
    ("easy", "hard"),
    ("competitive", "betting", "hard"),
    ("easy", "normal", "normal"),
    ("hard", "doubt"),
    ("normal", "hard", "competitive"),
    (),
)
TOGETHER_WEEK = 2
_UNITS = ("french-revolution-and-napoleon", "industrial-revolution", "first-world-war", "cold-war")
# Of the cards that they did not know, once they have met them. Deals differ from one sample to the next, and the cards
# that come back are the hardest, so with much less a sample might show no progress.
_LEARNT = 0.6
_WEEK = timedelta(weeks=1)
_PRACTISING = {5: 2, 6: 3, 7: 5}  # By week, how many pupils.


@dataclass
class _Minds:
    """What the simulated pupils and teams believe."""

    random: Random
    shares: dict[int, float]  # By pupil: the share of the cards that they know.
    met: set[str] = field(default_factory=set)

    def believe(self, seat: int, card: Card) -> int:
        """Whoever does not know a card guesses too early, and is vaguer about old things."""
        year = (card.back.date.first + card.back.date.last) // 2 or 1
        team = db.session.get_one(Team, seat)
        share = self.shares[team.pupil_id] if team.pupil_id else 0.3 + team.look % TEAMS * 0.1
        if card.key in self.met:
            share += (1 - share) * _LEARNT
        if self.random.random() < share:
            return year
        return add_years(year, round(self.random.gauss(-0.35, 1) * (4 + (2030 - year) / 10)))


def _do_homework(assignment: Assignment, pupils: list[Pupil], minds: _Minds) -> jobs.Steps:
    """Most pupils do it, on its last day."""
    last_day = assignment.due or date.today()
    assignment.due = None
    for pupil in pupils:
        if minds.random.random() < 0.85:
            attempt = homework.attempt(assignment, pupil, token=new_code(20))
            yield from simulation.playing_out(attempt, minds.believe, minds.random)
            attempt.day = min(last_day, date.today())
    assignment.due = last_day


def _practise(pupils: list[Pupil], day: date, minds: _Minds) -> jobs.Steps:
    for pupil in pupils:
        practice = sittings.begin(pupil, None, today=day, random=minds.random)
        yield from simulation.playing_out(practice, minds.believe, minds.random)


def is_being_added(teacher: Teacher) -> bool:
    unfinished = exists().where(Course.owner_id == teacher.id, Course.simulated, Course.hidden == UNFINISHED)
    return bool(db.session.scalar(select(unfinished)))


def add(teacher: Teacher) -> Course:
    shipped = {pack.key: pack for pack in library.playable(library.shipped(), False)}
    units = [replace(shipped[key], series=tuple(shipped[key].series)) for key in _UNITS]  # Read before anyone waits.
    course = Course(owner_id=teacher.id, title=gettext("Sample course (simulated)"), simulated=True)
    with jobs.making(course, _play(course, teacher, units)):
        return course


def _play(course: Course, teacher: Teacher, units: list[library.ShelvedPack]) -> jobs.Steps:
    random = Random(1789)
    pupils = [
        roster.new_pupil(course.id, gettext("Pupil %(code)s", code=str(number).zfill(2)))
        for number in range(1, PUPILS + 1)
    ]
    for number, pupil in enumerate(pupils, 1):
        pupil.position = number
        pupil.identifiers = {"username": f"pupil{number:02}", "canvas_id": str(number)}
    minds = _Minds(random, {pupil.id: random.betavariate(2, 1.3) for pupil in pupils})

    for week, modes in enumerate(WEEKS):
        yield
        lesson = lessons.create(course, together=week == TOGETHER_WEEK) if modes else rematch.prepare(course)
        lessons.open_room(lesson)
        lesson.day = date.today() - timedelta(weeks=len(WEEKS) - week)
        seats = [teams.add(lesson).id for _ in range(TEAMS)]
        pupils = random.sample(pupils, PUPILS) if week % 3 == 0 else pupils
        for place, pupil in enumerate(pupils):
            if random.random() > 0.08:
                teams.place(lesson, pupil, seats[place % TEAMS])
                yield
        unit = units[min(week // 2, len(units) - 1)]
        shelf = cycle(unit.series[::-1] if week % 2 else unit.series)
        for mode in modes:
            yield
            if mode == decks.suggested([])["mode"]:
                decks.add(
                    lesson,
                    mode,
                    {"teacher": None, "packs": [pack.key for pack in units], "categories": [], "levels": []},
                    {"hand": 4},
                )
            else:
                plans.add_series(lesson, teacher.id, next(shelf).key, mode)
        plans.add_exit_ticket(lesson)
        yield from simulation.playing_out(lesson, minds.believe, random)
        minds.met.update(card.key for round in rounds_of(lesson) for card in game_of(round).table.dealt)
        if week % 2 and modes:
            work = homework.set_series(course, teacher, [unit.series[0].key], "easy", "", lesson.day + _WEEK, "first")
            yield from _do_homework(work, pupils, minds)
        if week in _PRACTISING:
            yield from _practise(random.sample(pupils, _PRACTISING[week]), lesson.day + timedelta(days=3), minds)
        if week == 1:
            results.correct(lesson, rounds_of(lesson)[0], seats[0], 2, gettext("Explained their reasoning well"))
