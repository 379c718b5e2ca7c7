"""What the first release stored in another shape, and the fixture of that release does not hold."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from anno.commands.opening import opened
from anno.models import Course, Lesson, Pupil, Round, Team, db
from anno.services.game import lessons, plans
from anno.services.people import joining
from anno.services.reports import standings
from tests.released.test_released import EXPECTED, RELEASE


@pytest.fixture
def old(tmp_path):
    """The release's database, to be changed as that release would have changed it."""
    shutil.copytree(RELEASE / "data", tmp_path / "data")
    with closing(sqlite3.connect(tmp_path / "data" / "anno.sqlite3", isolation_level=None)) as connection:
        yield connection


def test_a_date_that_was_corrected_in_a_round_holds_for_a_copy_of_its_lesson(old, tmp_path):
    round_id, dealt = old.execute(
        "SELECT id, dealt FROM rounds WHERE status = 'done' AND dealt LIKE '%base/%'"
    ).fetchone()
    table = json.loads(dealt)
    card = table["value"]["dealt"][0]
    card["back"]["date"] |= {"first": 1001, "last": 1001}
    old.execute("UPDATE rounds SET dealt = ? WHERE id = ?", (json.dumps(table), round_id))
    with opened(tmp_path / "data", ANNO_DATABASE_URL=None):
        round = db.session.get_one(Round, round_id)
        cards = plans.cards_of(db.session.get_one(Lesson, round.lesson_id), round.source)
        assert [one.key for one in cards if one.back.date.first == 1001] == [card["key"]]


def test_names_are_found_by_their_new_keys_and_the_anonymised_are_known(old, tmp_path):
    ids = [row[0] for row in old.execute("SELECT id FROM pupils WHERE course_id = ?", (EXPECTED["course"],))]
    for pupil, name in zip(ids, ("O’Neil", "Pupil KXWZ"), strict=False):
        old.execute("UPDATE pupils SET name = ?, name_key = ? WHERE id = ?", (name, name.lower(), pupil))
    with opened(tmp_path / "data", ANNO_DATABASE_URL=None):
        lessons.open_room(lesson := lessons.create(db.session.get_one(Course, EXPECTED["course"])))
        joining.join(lesson, "token", "o'neil")
        assert joining.seated(lesson.id, "token").pupil == ids[0]
        assert {pupil.id for pupil in joining.free_names(lesson)} == set(ids[2:])
        assert len(db.session.scalars(select(Pupil).filter_by(course_id=lesson.course_id)).all()) == len(ids)


def test_the_two_teams_of_one_of_a_merged_pupil_become_one(old, tmp_path):
    """Two teams are made the pupil's own. The first misses a round, and in the others its points stand."""
    in_class = (
        "SELECT r.id FROM rounds r JOIN lessons l ON l.id = r.lesson_id WHERE l.pupil_id IS NULL AND course_id = ?"
    )
    rounds = [
        row[0] for row in old.execute(f"{in_class} AND r.id IN (SELECT round_id FROM totals)", (EXPECTED["course"],))
    ]
    totals = {
        (round, team): points for round, team, points in old.execute("SELECT round_id, team_id, points FROM totals")
    }
    first, second = sorted(team for round, team in totals if round == rounds[0] and team)[:2]
    (pupil,) = old.execute("SELECT pupil_id FROM members WHERE team_id = ?", (first,)).fetchone()
    old.execute("DELETE FROM members WHERE team_id IN (?, ?) AND pupil_id <> ?", (first, second, pupil))
    old.execute("UPDATE teams SET pupil_id = ? WHERE id IN (?, ?)", (pupil, first, second))
    for table in ("results", "totals"):
        old.execute(f"DELETE FROM {table} WHERE round_id = ? AND team_id = ?", (rounds[0], first))
    expected = totals[rounds[0], second] + sum(
        totals.get((round, first), totals.get((round, second), 0)) for round in rounds[1:]
    )
    with opened(tmp_path / "data", ANNO_DATABASE_URL=None):
        lines = {
            line.who.id: line.overall for line in standings.of(db.session.get_one(Course, EXPECTED["course"])).teams
        }
        assert (lines[first], second in lines) == (expected, False)
        assert db.session.get_one(Team, second).merged_into == first
