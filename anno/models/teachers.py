"""Teachers, and what guards the door."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from anno.models.base import Base, Id, now, part_of


class Teacher(Base):
    __tablename__ = "teachers"

    id: Mapped[Id]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    token: Mapped[str] = mapped_column(unique=True)  # In cookies and tickets. A new password changes it.
    first: Mapped[bool] = mapped_column(default=False)


class SignOut(Base):
    """A sign-in that has ended, so that a copy of its cookie or of its screens' tickets opens nothing.

    Those that last are not stored, so a teacher can still sign in when the disk is full.
    """

    __tablename__ = "sign_outs"

    bearer: Mapped[str] = mapped_column(primary_key=True)
    teacher_id: Mapped[int] = part_of("teachers")


class Invitation(Base):
    __tablename__ = "invitations"

    token: Mapped[str] = mapped_column(primary_key=True)
    created: Mapped[datetime] = mapped_column(default=now)


class Attempt(Base):
    """A wrong password or code."""

    __tablename__ = "attempts"

    id: Mapped[Id]
    key: Mapped[str] = mapped_column(index=True)
    at: Mapped[datetime] = mapped_column(default=now, index=True)


class Setting(Base):
    __tablename__ = "settings"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]
