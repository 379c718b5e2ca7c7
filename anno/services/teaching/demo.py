"""A sample course, played through the real rules by simulated teams."""

from datetime import date, timedelta
from random import Random

from flask_babel import gettext

from anno.models import Course, Teacher
from anno.rules.dates import add_years
from anno.rules.table import Card
from anno.services.content import library
from anno.services.game import lessons, plans, results, simulation
from anno.services.game.rounds import game_of, rounds_of
from anno.services.people import roster, teams
from anno.services.teaching import courses, decks, rematch
from anno.services.transactions import transaction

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


@transaction()
def add(teacher: Teacher) -> Course:
    random = Random(1789)
    course = courses.create(teacher, gettext("Sample course (simulated)"))
    course.simulated = True
    pupils = [
        roster.new_pupil(course.id, gettext("Pupil %(code)s", code=str(number).zfill(2)))
        for number in range(1, PUPILS + 1)
    ]
    shelf = iter(library.shipped()[0].series)
    met = set[str]()

    def believe(seat: int, card: Card) -> int:
        """Teams differ in skill, guess too early, are vaguer about old things, and do better the second time."""
        year = (card.back.date.first + card.back.date.last) // 2 or 1
        vagueness = (6 + (2030 - year) / 9) * (0.6 + seat % TEAMS * 0.2) * (0.3 if card.key in met else 1)
        return add_years(year, round(random.gauss(-0.35, 1) * vagueness))

    for week, modes in enumerate(WEEKS):
        lesson = lessons.create(course, together=week == TOGETHER_WEEK) if modes else rematch.prepare(course)
        lessons.open_room(lesson)
        lesson.day = date.today() - timedelta(weeks=len(WEEKS) - week)
        seats = [teams.add(lesson).id for _ in range(TEAMS)]
        pupils = random.sample(pupils, PUPILS) if week % 3 == 0 else pupils
        for place, pupil in enumerate(pupils):
            if random.random() > 0.08:
                teams.place(lesson, pupil, seats[place % TEAMS])
        for mode in modes:
            if mode == decks.suggested([])["mode"]:
                decks.add(
                    lesson,
                    mode,
                    {"teacher": None, "packs": [decks.USUAL_PACK], "categories": [], "levels": []},
                    {"hand": 4},
                )
            else:
                plans.add_series(lesson, teacher.id, next(shelf).key, mode)
        simulation.play_out(lesson, believe, random)
        met.update(card.key for round in rounds_of(lesson) for card in game_of(round).table.dealt)
        if week == 1:
            results.correct(lesson, rounds_of(lesson)[0], seats[0], 2, gettext("Explained their reasoning well"))
    return course
