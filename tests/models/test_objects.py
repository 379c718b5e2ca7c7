"""Objects that are read and written by prepared statements, beside those that the session reads and writes."""

from datetime import date

import pytest
from sqlalchemy import bindparam, inspect, select

from anno.models import Course, Lesson, Objects, Pupil, by_key, db, get, write_changes
from anno.services.game import lessons
from anno.services.people import roster
from anno.services.teaching import courses
from anno.services.transactions import transaction


@pytest.fixture
def lesson(teacher):
    course = courses.create(teacher, "History")
    roster.enrol(course, [("Ada", ""), ("Zoë", "7")])
    return lessons.create(course)


def columns(one):
    values = {name: getattr(one, name) for name in one.__table__.columns.keys()}  # noqa: SIM118
    return {name: (value, type(value)) for name, value in values.items()}


def read_plainly(model, key):
    db.session.rollback()
    db.session.expunge_all()
    return db.session.get(model, key)


def new_pupil(lesson):
    return Pupil(course_id=lesson.course_id, name="New", name_key="new", code="C")


def test_an_object_is_as_the_session_would_read_it(lesson):
    expected = columns(read_plainly(Lesson, lesson_id := lesson.id))
    db.session.expunge_all()
    found = by_key(Lesson, lesson_id)
    assert columns(found) == expected
    assert (inspect(found).persistent, list(db.session.dirty)) == (True, [])
    assert found.course.title == "History"


def test_a_row_has_one_object_and_its_changes_are_seen(lesson):
    named = Objects(select(Pupil).where(Pupil.name == bindparam("name")))
    with transaction():
        ada = named.first(name="Ada")
        ada.name = "Ida"
        assert named.all(name="Ida") == [ada] == [db.session.get(Pupil, ada.id)]
        assert named.first(name="Ada") is None


def test_a_deleted_row_is_not_found_though_the_session_knew_it(lesson):
    with transaction():
        ada = roster.pupils_of(lesson.course_id)[0]
        assert get(Pupil, ada.id) is ada
        db.session.delete(ada)
        assert get(Pupil, ada.id) is None


@pytest.mark.parametrize("write", [write_changes, db.session.flush], ids=["quickly", "plainly"])
def test_what_is_written_is_what_the_objects_hold(lesson, write):
    with transaction():
        pupil = new_pupil(lesson)
        db.session.add(pupil)
        lesson.day, lesson.locked, lesson.code = date(2030, 1, 2), True, None
        write()
        assert (list(db.session.new), list(db.session.dirty)) == ([], [])
        pupil.identifiers = {"email": "new@school.example"}
        write()
        held = {(type(one), one.id): columns(one) for one in (pupil, lesson)}
    assert {key: columns(read_plainly(*key)) for key in held} == held


def test_a_link_that_was_set_as_an_object_is_written_too(lesson, teacher):
    other = courses.create(teacher, "Music")
    with transaction():
        lesson.course = other
        write_changes()
    assert read_plainly(Lesson, lesson.id).course.title == "Music"


def test_a_failure_takes_back_what_was_written_from_the_objects_too(lesson):
    course = db.session.get(Course, lesson.course_id)

    @transaction()
    def write_and_fail():
        course.title = "Music"
        db.session.add(new_pupil(lesson))
        write_changes()
        raise OSError

    with pytest.raises(OSError):
        write_and_fail()
    assert course.title == "History"
    assert [pupil.name for pupil in roster.pupils_of(course.id)] == ["Ada", "Zoë"]
