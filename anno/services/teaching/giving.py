"""Giving a plan or homework to parallel classes. Each gets a copy of its own."""

from collections.abc import Mapping
from datetime import date

from sqlalchemy import select

from anno.models import Assignment, Course, Lesson, Teacher, db
from anno.services.game import lessons
from anno.services.teaching import courses
from anno.services.transactions import transaction

Days = Mapping[Course, date | None]  # A class with no day takes that of the original, unless it has passed.

_ONE_CLASS_ONLY = {"id", "course_id", "code", "due", "pupil_ids", "missed_lesson"}


def classes_of(teacher: Teacher, but: Course | None = None) -> list[Course]:
    return [course for course in courses.of(teacher) if not course.archived and course is not but]


def other_classes(teacher: Teacher, course: Course) -> list[Course]:
    """Those that can be given its work. Nobody in the sample course would do it."""
    return [other for other in classes_of(teacher, but=course) if not other.simulated]


@transaction()
def give_plan(lesson: Lesson, days: Days) -> None:
    for course, day in days.items():
        lessons.copy(lesson, course).day = day or max(lesson.day, date.today())


@transaction()
def give_homework(assignment: Assignment, days: Days) -> None:
    """To all of each class, even if the original is for some pupils only."""
    copied = set(Assignment.__table__.columns.keys()) - _ONE_CLASS_ONLY
    same = {name: getattr(assignment, name) for name in copied}
    usual_day = None if assignment.closed else assignment.due
    for course, day in days.items():
        if given := _open_copy(assignment, course):
            given.due = day or usual_day
        else:
            db.session.add(Assignment(course=course, code=lessons.free_code(), due=day or usual_day, **same))
        db.session.flush()


def _open_copy(assignment: Assignment, course: Course) -> Assignment | None:
    """Giving it again then moves its last day. Practice can be set any number of times."""
    alike = db.session.scalars(select(Assignment).filter_by(course_id=course.id, title=assignment.title))
    copies = (one for one in alike if one.plan == assignment.plan and not (one.closed or one.pupil_ids))
    return None if assignment.plan.practice else next(copies, None)
