"""Making, sharing, copying and deleting courses."""

import secrets
from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import contains_eager

from anno.models import Course, CourseShare, Lesson, Round, Teacher, db
from anno.models.lessons import PLAN
from anno.models.rounds import PLANNED
from anno.rules.messages import Refusal
from anno.services import jobs
from anno.services.access import found, teaches
from anno.services.accounts import teachers
from anno.services.content import leftovers
from anno.services.game import lessons
from anno.services.names import tidy
from anno.services.transactions import Notice, announce, transaction

LONGEST_TITLE = 200


def of(teacher: Teacher) -> Sequence[Course]:
    return db.session.scalars(select(Course).where(teaches(teacher.id), ~Course.casual).order_by(Course.title)).all()


def recent_lessons(teacher: Teacher) -> Sequence[Lesson]:
    """The last few in courses, and every quick game, since those are listed nowhere else."""
    query = select(Lesson).join(Course).options(contains_eager(Lesson.course))
    query = query.where(teaches(teacher.id), ~Course.archived, Lesson.stage != PLAN, ~Lesson.alone)
    latest = db.session.scalars(query.order_by(Lesson.day.desc(), Lesson.id.desc()))
    return [lesson for place, lesson in enumerate(latest) if place < 5 or lesson.course.casual]


def lessons_of(course: Course) -> Sequence[Lesson]:
    """Those played in class, by date, and then those prepared."""
    query = select(Lesson).where(Lesson.course_id == course.id, ~Lesson.alone)
    every = db.session.scalars(query.order_by(Lesson.day, Lesson.id)).all()
    prepared = sorted((lesson for lesson in every if lesson.stage == PLAN), key=lambda lesson: lesson.position)
    return [*(lesson for lesson in every if lesson.stage != PLAN), *prepared]


def series_played(course_id: int) -> set[str]:
    query = select(Round.source["series"].as_string()).join(Lesson)
    return set(db.session.scalars(query.where(Lesson.course_id == course_id, ~Lesson.spaced, Round.status != PLANNED)))


@transaction()
def create(teacher: Teacher, title: str) -> Course:
    course = Course(owner_id=teacher.id, title=tidy(title, LONGEST_TITLE))
    db.session.add(course)
    db.session.flush()
    return course


@transaction()
def change(course: Course, title: str, roster_only: bool = False, archived: bool = False) -> None:
    """Naming a quick game's course makes it a course like any other."""
    course.title = tidy(title, LONGEST_TITLE)
    course.casual = False
    course.roster_only = roster_only
    course.archived = archived


@transaction()
def set_board(course: Course, on: bool, top: int | None = None, pupils: bool = False) -> None:
    """Turning the leaderboard off revokes its link: the next one is another."""
    course.board_token = (course.board_token or secrets.token_urlsafe(9)) if on else None
    course.board_top = top
    course.board_pupils = pupils


def with_board(token: str) -> Course:
    return found(db.session.scalar(select(Course).where(Course.board_token == token)))


@transaction()
def shift(lesson: Lesson, by: int) -> None:
    prepared = [one for one in lessons_of(lesson.course) if one.stage == PLAN]
    if lesson not in prepared:
        return
    place = prepared.index(lesson) + by
    if 0 <= place < len(prepared):
        lesson.position, prepared[place].position = prepared[place].position, lesson.position


def copy_plans(course: Course, teacher: Teacher, title: str) -> Course:
    """A new class with the same lesson plans, and no pupils or scores."""
    twin = Course(owner_id=teacher.id, title=tidy(title, LONGEST_TITLE))

    def copy_each() -> jobs.Steps:
        for lesson in lessons_of(course):
            lessons.copy(lesson, twin)
            yield

    with jobs.making(twin, copy_each()):
        return twin


def co_teachers(course: Course) -> Sequence[Teacher]:
    return db.session.scalars(select(Teacher).join(CourseShare).where(CourseShare.course_id == course.id)).all()


@transaction()
def share(course: Course, teacher: Teacher, name: str) -> None:
    _owned(course, teacher)
    db.session.merge(CourseShare(course_id=course.id, teacher_id=teachers.colleague(name, teacher).id))


@transaction()
def unshare(course: Course, teacher: Teacher, colleague_id: int) -> None:
    if colleague_id != teacher.id:
        _owned(course, teacher)
    db.session.execute(delete(CourseShare).filter_by(course_id=course.id, teacher_id=colleague_id))
    _end_screens(course)


def remove(course: Course, teacher: Teacher) -> None:
    _owned(course, teacher)
    lessons.hide_course(course.id)
    leftovers.clear_some()


def _owned(course: Course, teacher: Teacher) -> None:
    if course.owner_id != teacher.id:
        raise Refusal("Only the teacher who made this course can do that.")


def _end_screens(course: Course) -> None:
    for lesson_id in db.session.scalars(select(Lesson.id).where(Lesson.course_id == course.id)):
        announce(Notice(lesson_id, "seating"))
