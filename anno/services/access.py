"""A teacher sees their own and what is shared with them. Anything else does not exist for them."""

from typing import TypeVar

from sqlalchemy import ColumnElement, bindparam, inspect, or_, select
from sqlalchemy.orm.attributes import set_committed_value

from anno.models import Assignment, Course, CourseShare, Lesson, Objects, Pupil, Round, Teacher, by_key, db, get
from anno.services.transactions import Missing, is_up_to_date

T = TypeVar("T")


def teaches(teacher_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    shared = select(CourseShare.course_id).where(CourseShare.teacher_id == teacher_id)
    return or_(Course.owner_id == teacher_id, Course.id.in_(shared)) & Course.hidden.is_(None)


# Built once, since they run at every press.
_THEIRS = Objects(select(Lesson).join(Course).where(Lesson.id == bindparam("lesson"), teaches(bindparam("teacher"))))
_LOCK = (
    select(Lesson)
    .where(Lesson.id == bindparam("lesson"))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)


def course(teacher: Teacher, course_id: int) -> Course:
    return found(db.session.scalar(select(Course).where(Course.id == course_id, teaches(teacher.id))))


def lesson(teacher: Teacher, lesson_id: int) -> Lesson:
    return found(_THEIRS.first(lesson=lesson_id, teacher=teacher.id))


def any_lesson(lesson_id: int) -> Lesson:
    """For a phone that has been found to be in it."""
    return found(by_key(Lesson, lesson_id))


def course_of(lesson: Lesson) -> Course:
    """`lesson.course`, read quickly."""
    if "course" not in vars(lesson):
        set_committed_value(lesson, "course", found(get(Course, lesson.course_id)))
    return lesson.course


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
    state = inspect(lesson)
    if is_up_to_date() and state.session is db.session() and state.persistent and not state.expired:
        return
    (lesson_id,) = found(state.identity)  # After a rollback, lesson.id would cost a query of its own.
    found(db.session.scalar(_LOCK, {"lesson": lesson_id}))


def found(thing: T | None) -> T:
    if thing is None:
        raise Missing
    return thing
