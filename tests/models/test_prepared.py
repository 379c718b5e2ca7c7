"""Statements that go straight to the driver, beside the same statements run the plain way."""

from datetime import timedelta

import pytest
from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.exc import IntegrityError

from anno.models import Attempt, Course, Lesson, Prepared, Pupil, db
from anno.models.base import now
from anno.services.game import lessons
from anno.services.people import roster
from anno.services.teaching import courses
from anno.services.transactions import transaction

NAMES = ["Zoë", 'O\'Neil "Jo" \\ 100%', "[1, 2]", ":course", "李 🙂", "7"]
OURS = Pupil.course_id == bindparam("course")


@pytest.fixture
def course(teacher):
    course = courses.create(teacher, "History")
    roster.enrol(course, [(name, "") for name in NAMES])
    return course


def plainly(query, **values):
    return [tuple(row) for row in db.session.execute(query, values)]


def with_types(rows):
    return [[(cell, type(cell)) for cell in row] for row in rows]


def test_every_kind_of_column_comes_back_as_it_would_the_plain_way(course):
    lesson = lessons.create(course, together=True)
    query = select(*Lesson.__table__.c, Pupil.identifiers, Pupil.name).join(Pupil, OURS).order_by(Pupil.id)
    query = query.where(Lesson.id == lesson.id, Lesson.day <= bindparam("day"), ~Lesson.locked)
    rows = Prepared(query).rows(course=course.id, day=lesson.day)
    assert len(rows) == len(NAMES)
    assert with_types(rows) == with_types(plainly(query, course=course.id, day=lesson.day))


def test_many_rows_keep_their_order_and_their_text(course):
    query = select(Pupil.name, Pupil.id, Pupil.position.is_(None), Course.board_top).join(Course).where(OURS)
    query = query.order_by(Pupil.id.desc())
    shape = tuple[str, int, bool, int | None]
    rows = Prepared(query).many(shape, course=course.id)
    assert [row[0] for row in rows] == NAMES[::-1]
    assert with_types(rows) == with_types(plainly(query, course=course.id))
    assert Prepared(query).many(shape, course=0) == []


def test_a_list_may_be_of_another_length_each_time(course):
    named = Prepared(select(Pupil.name).where(OURS, Pupil.name.in_(bindparam("names"))).order_by(Pupil.id))
    for length in (2, 0, 6, 1):
        assert named.scalars(course=course.id, names=NAMES[:length]) == NAMES[:length]


def test_an_insert_fills_in_the_defaults(course):
    with transaction():
        rows = [{"course_id": course.id, "name": name, "name_key": name, "code": "C"} for name in "ab"]
        Prepared(insert(Pupil)).run_for_each(rows)
        Prepared(insert(Attempt)).run(key="guess")
    added = select(Pupil.name, Pupil.status, Pupil.identifiers).where(Pupil.code == "C").order_by(Pupil.id)
    assert plainly(added) == [("a", "listed", {}), ("b", "listed", {})]
    assert now() - db.session.scalar(select(Attempt.at)) < timedelta(minutes=1)


def test_it_sees_what_the_session_has_changed_added_and_deleted(course):
    names = Prepared(select(Pupil.name).where(OURS).order_by(Pupil.id))
    with transaction():
        first, second, *_ = db.session.scalars(select(Pupil).where(OURS).order_by(Pupil.id), {"course": course.id})
        first.name = "Changed"
        assert names.scalar(course=course.id) == "Changed"
        db.session.delete(second)
        assert names.scalars(course=course.id) == ["Changed", *NAMES[2:]]
        db.session.add(Pupil(course_id=course.id, name="New", name_key="new", code="C"))
        assert names.scalars(course=course.id)[-1] == "New"


def test_a_change_to_another_table_waits_for_the_commit(course):
    with transaction():
        course.title = "Geography"
        assert Prepared(select(Pupil.name).where(OURS)).scalars(course=course.id)
        assert course in db.session.dirty


def test_a_failure_is_sqlalchemys_and_takes_the_whole_transaction_back(course):
    @transaction()
    def change_and_fail():
        assert Prepared(update(Pupil).where(OURS).values(name="Gone")).run(course=course.id) == len(NAMES)
        Prepared(insert(Pupil)).run(course_id=0, name="a", name_key="a", code="C")

    with pytest.raises(IntegrityError):
        change_and_fail()
    assert sorted(pupil.name for pupil in roster.pupils_of(course.id)) == sorted(NAMES)
