"""A teacher sees their own and what is shared with them. Anything else does not exist for them."""

from typing import TypeVar

from sqlalchemy import ColumnElement, bindparam, inspect, or_, select
from sqlalchemy.orm import joinedload

from anno.models import Assignment, Course, CourseShare, Lesson, Pupil, Round, Teacher, db
from anno.services.transactions import Missing

T = TypeVar("T")


def teaches(teacher_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    shared = select(CourseShare.course_id).where(CourseShare.teacher_id == teacher_id)
    return or_(Course.owner_id == teacher_id, Course.id.in_(shared)) & Course.hidden.is_(None)


# Built once, since they run at every press.
_THEIRS = select(Lesson).join(Course).where(Lesson.id == bindparam("lesson"), teaches(bindparam("teacher")))
_WITH_COURSE = select(Lesson).options(joinedload(Lesson.course, innerjoin=True)).where(Lesson.id == bindparam("lesson"))
_LOCK = (
    select(Lesson)
    .where(Lesson.id == bindparam("lesson"))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)


def course(teacher: Teacher, course_id: int) -> Course:
    return found(db.session.scalar(select(Course).where(Course.id == course_id, teaches(teacher.id))))


def lesson(teacher: Teacher, lesson_id: int) -> Lesson:
    return found(db.session.scalar(_THEIRS, {"lesson": lesson_id, "teacher": teacher.id}))


def any_lesson(lesson_id: int) -> Lesson:
    """For a phone that has been found to be in it."""
    return found(db.session.scalar(_WITH_COURSE, {"lesson": lesson_id}))


def round_of(lesson: Lesson, round_id: int) -> Round:
    return found(db.session.scalar(select(Round).where(Round.id == round_id, Round.lesson_id == lesson.id)))


def pupil_of(course_id: int, pupil_id: int) -> Pupil:
    return found(db.session.scalar(select(Pupil).where(Pupil.id == pupil_id, Pupil.course_id == course_id)))


def assignment_of(course: Course, assignment_id: int) -> Assignment:
    query = select(Assignment).where(Assignment.id == assignment_id, Assignment.course_id == course.id)
    return found(db.session.scalar(query))


def lock(lesson: Lesson) -> None:
    """Read the lesson afresh, and keep every other change to it waiting until the commit."""
    db.session.flush()
    (lesson_id,) = found(inspect(lesson).identity)  # After a rollback, lesson.id would cost a query of its own.
    found(db.session.scalar(_LOCK, {"lesson": lesson_id}))


def found(thing: T | None) -> T:
    if thing is None:
        raise Missing
    return thing
