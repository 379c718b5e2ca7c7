"""A class over the weeks: its pupils, their devices, its teams and its homework."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from anno.models.base import Base, Hideable, Id, link_to, now, part_of
from anno.models.planning import Fields, HomeworkPlan, StoredAs

# How a pupil stands on the class list.
LISTED = "listed"  # The teacher wrote or changed the name.
JOINED = "joined"  # A phone made it.
SENT_OUT = "sent out"  # A phone made it, and the teacher removed it from a lesson.
ANONYMISED = "anonymised"


class Course(Hideable, Base):
    __tablename__ = "courses"

    id: Mapped[Id]
    owner_id: Mapped[int] = part_of("teachers")
    title: Mapped[str]
    casual: Mapped[bool] = mapped_column(default=False)  # Made by "Play now", and not listed as a course.
    simulated: Mapped[bool] = mapped_column(default=False)
    archived: Mapped[bool] = mapped_column(default=False)
    roster_only: Mapped[bool] = mapped_column(default=False)
    board_token: Mapped[str | None] = mapped_column(unique=True)  # The leaderboard link, while it is on.
    board_top: Mapped[int | None]
    board_pupils: Mapped[bool] = mapped_column(default=False)


class CourseShare(Base):
    __tablename__ = "course_shares"

    course_id: Mapped[int] = part_of("courses", key=True)
    teacher_id: Mapped[int] = part_of("teachers", key=True)


class Team(Base):
    """Its id is its seat in every round that it plays."""

    __tablename__ = "teams"

    id: Mapped[Id]
    course_id: Mapped[int] = part_of("courses")
    name: Mapped[str]
    look: Mapped[int]  # Picks its colour and emblem.
    pupil_id: Mapped[int | None] = link_to("pupils")  # A team of one is named after its pupil.
    # Of a pupil who was on the list twice: the team of one that took over its results. Rounds still name this seat.
    merged_into: Mapped[int | None]


class Pupil(Base):
    __tablename__ = "pupils"

    id: Mapped[Id]
    course_id: Mapped[int] = part_of("courses")
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(index=True)
    school_id: Mapped[str] = mapped_column(default="")
    code: Mapped[str]  # The personal code.
    status: Mapped[str] = mapped_column(default=LISTED, server_default=LISTED)
    position: Mapped[int | None]  # On the class list as the teacher gave it. None for one who was on no list.
    # What gradebooks know the pupil by, besides the school ID: an e-mail address, a username, Canvas's ids.
    identifiers: Mapped[dict[str, Any]] = mapped_column(default=dict, nullable=True)


Index("ix_pupils_of_name", Pupil.course_id, Pupil.name_key, Pupil.status)


class PendingList(Base):
    """A course's latest class list: first while it is looked over, and then what is needed to undo it."""

    __tablename__ = "pending_lists"

    id: Mapped[Id]
    course_id: Mapped[int] = part_of("courses")
    source: Mapped[str] = mapped_column(deferred=True)  # A Source's JSON. It is emptied once the pupils are added.
    undo: Mapped[dict[str, Any]] = mapped_column(default=dict)
    touched: Mapped[datetime] = mapped_column(default=now)


class Device(Base):
    """A browser that has played as this pupil."""

    __tablename__ = "devices"

    token: Mapped[str] = mapped_column(primary_key=True)
    pupil_id: Mapped[int] = part_of("pupils", key=True)
    trusted: Mapped[bool]  # It made the pupil, gave the personal code, or had the teacher's tap.

    pupil: Mapped[Pupil] = relationship()


class Assignment(Base):
    """Rounds that each pupil plays alone."""

    __tablename__ = "assignments"

    id: Mapped[Id]
    course_id: Mapped[int] = part_of("courses")
    title: Mapped[str]
    code: Mapped[str] = mapped_column(unique=True)
    due: Mapped[date | None]
    counts: Mapped[str] = mapped_column(default="first")  # Which attempt counts: "first", "best" or "none".
    plan: Mapped[HomeworkPlan] = mapped_column(StoredAs(HomeworkPlan.of))
    pupil_ids: Mapped[list[int]] = mapped_column(default=list)  # Empty for the whole class.
    missed_lesson: Mapped[int | None]  # The id of the lesson that it makes up for.

    course: Mapped[Course] = relationship()

    @validates("plan")
    def _typed_plan(self, _name: str, given: Fields) -> HomeworkPlan:
        return HomeworkPlan.of(given)

    @property
    def closed(self) -> bool:
        return self.due is not None and self.due < date.today()
