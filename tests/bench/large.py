"""A course of 400 lessons, 300 pupils and 531,000 results, and a file of 20,000 cards.

`python -m tests.bench.large FOLDER` gives the course to the first teacher of that data folder, and puts the file there.
"""

import shutil
import sys
from contextlib import ExitStack, asynccontextmanager
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from sqlalchemy import delete, func, insert, literal, select, update

from anno.factory import create_app
from anno.models import Knowledge, Lesson, Member, PlayedCard, Presence, Result, Round, Seat, Total, db
from anno.rules.dating.dates import add_years
from anno.services.accounts import backups, teachers
from anno.services.content import library
from anno.services.game import lessons, plans, simulation
from anno.services.people import roster, teams
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.bench.measures.importing import MANY, card_file
from tests.bench.sites import Site
from tests.support.people import PASSWORD
from tests.support.server import Server

LESSONS, PUPILS, TEAMS, CARDS, RESULTS = 400, 300, 75, 6, 531_000
MODES = ("hard", "normal", "hard")
PLAYED = 4  # The other lessons are copies of these, since playing them all would take minutes.


@asynccontextmanager
async def started():
    """A site whose course 1 is the large one. It is its `owner`'s, and `teacher` is a colleague."""
    with TemporaryDirectory() as folder:
        data = shutil.copytree(_made().name, Path(folder) / "data")
        with Server(data) as server, ExitStack() as stack:
            site = Site(server, stack)
            site.owner = site.browser()
            for browser, name in ((site.owner, "Owner"), (site.teacher, "Teacher")):
                await browser.get("/sign-in")
                await browser.post("/sign-in", name=name, password=PASSWORD)
                await browser.get("/home")
            yield site


@cache
def _made():
    """Once for all the measures that need it, with today's backup, which the server would otherwise make meanwhile."""
    folder = TemporaryDirectory()
    add_course(folder.name)
    with create_app(folder.name).app_context():
        for name in ("Owner", "Teacher"):
            teachers.accept(teachers.invite(), name, PASSWORD)
        backups.keep_daily()
        db.engine.dispose()
    return folder


def add_course(data):
    """Gives its id."""
    with create_app(data).test_request_context():
        with transaction():
            course = courses.create(teachers.placeholder(), "A large course")
            _play(course)
            _repeat(course)
        db.engine.dispose()
        return course.id


def _play(course):
    random = Random(1)
    pupils = [roster.new_pupil(course.id, f"Pupil {number}") for number in range(PUPILS)]
    cards = [card for pack in library.shipped() if not pack.is_unit for card in pack.cards if card.back.date.guessable]
    unplayed = iter(random.sample(cards, len(cards)))

    def believe(_seat, card):
        return add_years(card.back.date.first, round(random.gauss(0, 60)))

    for _ in range(PLAYED):
        lesson = lessons.create(course)
        lessons.open_room(lesson)
        seats = [teams.add(lesson).id for _ in range(TEAMS)]
        for place, pupil in enumerate(random.sample(pupils, PUPILS)):
            db.session.add(Presence(lesson_id=lesson.id, pupil_id=pupil.id, team_id=seats[place % TEAMS]))
        for mode in MODES:
            plans.add(lesson, mode, "Six cards", plans.cards_source([next(unplayed) for _ in range(CARDS)]))
        simulation.play_out(lesson, believe, random)
        lesson.code = None


def _repeat(course):
    ours = select(Lesson.id).filter_by(course_id=course.id).order_by(Lesson.id)
    played = db.session.scalars(ours).all()
    rounds = {one: db.session.scalars(select(Round.id).filter_by(lesson_id=one)).all() for one in played}
    for number in range(PLAYED, LESSONS):
        original = played[number % PLAYED]
        day = date.today() - timedelta(days=LESSONS - number)
        lesson_id = _copy(Lesson, Lesson.id == original, title=f"Lesson {number + 1}", day=day)
        for table in (Seat, Presence):
            _copy(table, table.lesson_id == original, lesson_id=lesson_id)
        for one in rounds[original]:
            round_id = _copy(Round, Round.id == one, lesson_id=lesson_id)
            for table in (Result, Total, Knowledge, Member, PlayedCard):
                _copy(table, table.round_id == one, round_id=round_id)
        db.session.execute(update(Lesson).filter_by(id=lesson_id).values(round_id=round_id))
    surplus = LESSONS * len(MODES) - RESULTS // (TEAMS * CARDS)
    firsts = select(Round.id).where(Round.lesson_id.in_(ours), Round.position == 1).order_by(Round.id.desc())
    db.session.execute(delete(Round).where(Round.id.in_(firsts.limit(surplus))))
    counted = select(func.count()).select_from(Result).join(Round).where(Round.lesson_id.in_(ours))
    assert db.session.scalar(counted) == RESULTS


def _copy(table, which, **changed):
    """Gives the last new id, if the table has ids."""
    columns = {column.name: column for column in table.__table__.columns if column.name != "id"}
    values = columns | {name: literal(value) for name, value in changed.items()}
    db.session.execute(insert(table).from_select(list(values), select(*values.values()).where(which)))
    return db.session.scalar(select(func.max(table.id))) if hasattr(table, "id") else None


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print(f"The course is at /courses/{add_course(folder)}")
    (folder / "cards.csv").write_bytes(card_file(MANY))
