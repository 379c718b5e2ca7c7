"""Making, opening, copying and deleting lessons."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from flask_babel import format_date, gettext
from sqlalchemy import ColumnElement, Text, cast, delete, exists, func, literal, select, update

from anno.models import Assignment, Course, CourseShare, Device, Lesson, Phone, Pupil, Round, Teacher, db
from anno.models.base import DELETED
from anno.models.lessons import LOBBY, PLAN, PODIUM
from anno.models.planning import ChosenOptions, Fields, TicketSource
from anno.services.access import lock
from anno.services.content import leftovers
from anno.services.game.rounds import rounds_of
from anno.services.names import new_code, tidy
from anno.services.transactions import Notice, announce, transaction

CODE_LENGTH = 5
CODE_LASTS = timedelta(days=7)


@transaction()
def play_now(teacher: Teacher, together: bool) -> Lesson:
    """A lesson needs a course for its pupils and teams, so this one gets a course that is not listed."""
    course = Course(owner_id=teacher.id, title=gettext("Quick game"), casual=True)
    db.session.add(course)
    db.session.flush()
    lesson = create(course, format_date(date.today(), "long"), together)
    open_room(lesson)
    return lesson


@transaction()
def create(course: Course, title: str = "", together: bool = False) -> Lesson:
    earlier = db.session.scalar(select(func.count()).where(Lesson.course_id == course.id, ~Lesson.alone))
    title = tidy(title, 200) if title.strip() else gettext("Lesson %(number)s", number=(earlier or 0) + 1)
    lesson = Lesson(course=course, title=title, options=ChosenOptions(together=together))
    lesson.grouping = "alone" if together else "choose"
    db.session.add(lesson)
    db.session.flush()
    lesson.position = lesson.id
    return lesson


@transaction()
def open_room(lesson: Lesson) -> None:
    """A prepared lesson gets its date and its code on the day that it is played."""
    lock(lesson)
    if lesson.stage == PLAN:
        lesson.stage = LOBBY
        lesson.day = date.today()
    if lesson.code is None and not lesson.alone:
        change_code(lesson)


@transaction()
def change_code(lesson: Lesson) -> None:
    """Phones that are in stay in."""
    lock(lesson)
    old = (Lesson.stage == PODIUM, Lesson.day < date.today() - CODE_LASTS, Lesson.code.is_not(None))
    db.session.execute(update(Lesson).where(*old).values(code=None))
    lesson.code = free_code()
    announce(Notice(lesson.id, "room"))


def free_code() -> str:
    while True:
        code = new_code(CODE_LENGTH)
        if not db.session.scalar(select(exists().where(Lesson.code == code) | exists().where(Assignment.code == code))):
            return code


@transaction()
def change(lesson: Lesson, options: Fields | None = None, unset: Collection[str] = (), **columns: Any) -> None:
    """Options hold from the next round on. Those named in `unset` go back to what the pack says."""
    lock(lesson)
    if "title" in columns:
        columns["title"] = tidy(columns["title"], 200)
    for name, value in columns.items():
        setattr(lesson, name, value)
    kept = {name: value for name, value in lesson.options.items() if name not in unset}
    lesson.options = ChosenOptions.of(kept).updated(options or {})
    announce(Notice(lesson.id))


@transaction()
def copy(lesson: Lesson, course: Course) -> Lesson:
    """The same plan, not yet played."""
    twin = create(course, lesson.title)
    twin.options = lesson.options
    twin.extension = lesson.extension
    twin.made_names = lesson.made_names
    twin.practice = lesson.practice
    twin.grouping = "alone" if lesson.grouping == "alone" else "choose"  # The other ways need the teams of the day.
    for position, one in enumerate(_as_planned(rounds_of(lesson)), 1):
        source = replace(TicketSource.of(one.source), is_early=False) if one.is_exit_ticket else one.source
        plan = {name: getattr(one, name) for name in ("mode", "title", "options")}
        db.session.add(Round(lesson_id=twin.id, position=position, source=source, **plan))
    return twin


def _as_planned(rounds: Sequence[Round]) -> list[Round]:
    """An exit ticket that came early for want of time goes back to the end, unless another is there."""
    early = [one for one in rounds if isinstance(one.source, TicketSource) and one.source.is_early]
    others = [one for one in rounds if one not in early]
    return others if others and others[-1].is_exit_ticket else others + early[:1]


def remove(lesson: Lesson) -> None:
    with transaction():
        if lesson.course.casual:
            hide_course(lesson.course_id)
        else:
            throw_away(lesson.course, Lesson.id == lesson.id)
    leftovers.clear_some()


@transaction()
def throw_away(course: Course, which: ColumnElement[bool]) -> None:
    """Deletes some of a course's lessons, by moving them to a deleted course of their own."""
    apart = Course(owner_id=course.owner_id, title="")
    db.session.add(apart)
    db.session.flush()
    moved = update(Lesson).where(Lesson.course_id == course.id, which)
    db.session.execute(moved.values(course_id=apart.id, assignment_id=None))
    hide_course(apart.id)


@transaction()
def hide_course(course_id: int) -> None:
    """Deletes it as far as anyone can tell. Its rows are then left for `leftovers` to erase."""
    ours = Lesson.course_id == course_id
    db.session.execute(update(Course).filter_by(id=course_id).values(hidden=DELETED, board_token=None))
    db.session.execute(delete(CourseShare).filter_by(course_id=course_id))
    is_open = Lesson.code.is_not(None) | Lesson.deadline.is_not(None)
    db.session.execute(update(Lesson).where(ours, is_open).values(code=None, deadline=None))
    no_code = literal("deleted ") + cast(Assignment.id, Text)
    db.session.execute(update(Assignment).filter_by(course_id=course_id).values(code=no_code))
    db.session.execute(delete(Device).where(Device.pupil_id.in_(select(Pupil.id).filter_by(course_id=course_id))))
    # The phones of lessons that are over may be very many. They are the first to be erased.
    live = select(Lesson.id).where(ours, (Lesson.stage != PODIUM) | (Lesson.day == date.today()))
    db.session.execute(delete(Phone).where(Phone.lesson_id.in_(live)))
    for lesson_id in db.session.scalars(select(Lesson.id).where(ours)):
        announce(Notice(lesson_id, "seating"))


def is_any_under_way(lesson_ids: list[int]) -> bool:
    under_way = exists().where(Lesson.id.in_(lesson_ids), Lesson.stage != PODIUM, ~Lesson.alone)
    return bool(lesson_ids and db.session.scalar(select(under_way)))
