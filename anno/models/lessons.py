"""One sitting, and who is in the room."""

from datetime import date

from sqlalchemy import ColumnElement, Double, Index, false
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from anno.models.base import Base, Id, link_to, part_of
from anno.models.courses import Course, Pupil, Team
from anno.models.planning import ChosenOptions, Fields, StoredAs

PLAN = "plan"
LOBBY = "lobby"
ROUND = "round"
SCORES = "scores"
PODIUM = "podium"


class Lesson(Base):
    __tablename__ = "lessons"

    id: Mapped[Id]
    course_id: Mapped[int] = part_of("courses")
    title: Mapped[str]
    day: Mapped[date] = mapped_column(default=date.today)
    position: Mapped[int] = mapped_column(default=0)  # Among the lessons that are prepared.
    practice: Mapped[bool] = mapped_column(default=False)  # "Does not count": left out of the standings.
    # What its rounds use unless they say otherwise.
    options: Mapped[ChosenOptions] = mapped_column(StoredAs(ChosenOptions.of), default=ChosenOptions())
    extension: Mapped[bool] = mapped_column(default=False)

    # Playing alone: one pupil's attempt at an assignment, or their practice, which may be for one.
    assignment_id: Mapped[int | None] = part_of("assignments")
    pupil_id: Mapped[int | None] = part_of("pupils")
    spaced: Mapped[bool] = mapped_column(default=False, server_default=false())  # It is a pupil's practice.
    during: Mapped[int | None] = mapped_column(index=True)  # The id of the lesson that gave time for that practice.

    code: Mapped[str | None] = mapped_column(unique=True)
    address: Mapped[str] = mapped_column(default="")  # Which of the laptop's addresses the teacher chose.
    locked: Mapped[bool] = mapped_column(default=False)
    grouping: Mapped[str] = mapped_column(default="choose")  # Or "dealt", "kept" from last time, or "alone".
    made_names: Mapped[bool] = mapped_column(default=False)

    stage: Mapped[str] = mapped_column(default=PLAN)
    revision: Mapped[int] = mapped_column(default=0)
    round_id: Mapped[int | None]  # The round on the table, or the last one played.
    timeline_after: Mapped[int] = mapped_column(default=0)  # The position up to which the timeline was cleared.
    paused: Mapped[bool] = mapped_column(default=False)
    deadline: Mapped[float | None] = mapped_column(Double, index=True)  # In seconds since 1970.
    seconds_left: Mapped[float | None] = mapped_column(Double)  # On the timer, during a pause.

    course: Mapped[Course] = relationship()

    @validates("options")
    def _typed_options(self, _name: str, given: Fields) -> ChosenOptions:
        return ChosenOptions.of(given)

    @property
    def is_practice_time(self) -> bool:
        """With no round on the table, the timer runs only for that."""
        return self.stage != ROUND and bool(self.deadline or self.seconds_left)

    @property
    def lets_pupils_change_team(self) -> bool:
        return self.stage == LOBBY and self.grouping == "choose" and not self.locked

    @hybrid_property
    def alone(self) -> bool:
        """Whether it is one pupil's attempt at homework or their practice, and not a lesson in class."""
        return self.pupil_id is not None

    @alone.inplace.expression
    @classmethod
    def _alone(cls) -> ColumnElement[bool]:
        return cls.pupil_id.is_not(None)


class Seat(Base):
    __tablename__ = "seats"

    lesson_id: Mapped[int] = part_of("lessons", key=True)
    team_id: Mapped[int] = part_of("teams", key=True)
    away: Mapped[bool] = mapped_column(default=False)
    by_pupil: Mapped[bool] = mapped_column(default=False, server_default=false())  # It was started on a phone.

    team: Mapped[Team] = relationship(lazy="joined", innerjoin=True)


class Presence(Base):
    """A line of the register."""

    __tablename__ = "presences"

    lesson_id: Mapped[int] = part_of("lessons", key=True)
    pupil_id: Mapped[int] = part_of("pupils", key=True)
    team_id: Mapped[int | None] = link_to("teams")

    pupil: Mapped[Pupil] = relationship(lazy="joined", innerjoin=True)


class Phone(Base):
    """A device in the room as one pupil. A shared tablet has a row for each of its pupils."""

    __tablename__ = "phones"

    id: Mapped[Id]
    lesson_id: Mapped[int] = part_of("lessons")
    token: Mapped[str] = mapped_column(index=True)
    pupil_id: Mapped[int] = part_of("pupils")
    waiting: Mapped[bool] = mapped_column(default=False)  # To be let in: under a claimed name, or into a team.
    asked_team_id: Mapped[int | None]  # The team that it waits to enter. None if it waits for its name.
    ticked: Mapped[bool] = mapped_column(default=False, server_default=false())  # It put its pupil in the register.
    edition: Mapped[int] = mapped_column(default=0, server_default="0")  # Goes up when its page must be loaded again.

    pupil: Mapped[Pupil] = relationship(lazy="joined", innerjoin=True)


# With an index on each column alone, SQLite reads a whole hall to find one phone.
Index("ix_phones_of_device", Phone.lesson_id, Phone.token)
Index("ix_phones_of_pupil", Phone.lesson_id, Phone.pupil_id, Phone.waiting, Phone.asked_team_id)
Index("ix_phones_asking", Phone.lesson_id, Phone.asked_team_id)
Index("ix_presences_of_team", Presence.lesson_id, Presence.team_id, Presence.pupil_id)


class Visit(Base):
    """What a device did in a lesson. It outlasts the names that the device has given up."""

    __tablename__ = "visits"

    lesson_id: Mapped[int] = part_of("lessons", key=True)
    token: Mapped[str] = mapped_column(primary_key=True, index=True)
    names_made: Mapped[int] = mapped_column(default=0)
    left_team_id: Mapped[int | None]  # The team that it walked out of after play had begun.
    farewell: Mapped[str] = mapped_column(default="")  # Why it lost its seat, until it has another.
