"""Dates that a teacher has corrected on cards that are not theirs to edit."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from anno.models.base import Base, part_of


class Erratum(Base):
    """It holds in that teacher's courses while the card still says the wrong date, so a later edit of the card wins."""

    __tablename__ = "errata"

    teacher_id: Mapped[int] = part_of("teachers", key=True)
    card_key: Mapped[str] = mapped_column(primary_key=True)
    wrong: Mapped[dict[str, Any]]  # Each is a Date of the rules.
    right: Mapped[dict[str, Any]]
