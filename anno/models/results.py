"""The facts that tables and plots are made from."""

from sqlalchemy import Double, ForeignKey, Index, false
from sqlalchemy.orm import Mapped, mapped_column

from anno.models.base import Base, Id, Year, part_of


class Result(Base):
    """What one team made of one card or round, or a teacher's correction. It is voided, never edited."""

    __tablename__ = "results"

    id: Mapped[Id]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"))
    team_id: Mapped[int | None] = part_of("teams")  # None for the class, playing together.
    points: Mapped[int]
    most: Mapped[int | None]
    void: Mapped[bool] = mapped_column(default=False)
    reason: Mapped[str | None]  # Only corrections have one.

    card: Mapped[int | None]
    card_key: Mapped[str | None]
    title: Mapped[str | None]
    date: Mapped[str | None]
    year: Mapped[Year | None]  # The middle of the card's date.
    category: Mapped[str | None]
    place: Mapped[int | None]  # Where in its row the team put the card, from 1.
    guess: Mapped[int | None]
    off: Mapped[Year | None]  # From the card's date to the guess: negative is too early.
    missed: Mapped[bool | None]


class Total(Base):
    """The sum of a team's results in a round, rewritten with them so that standings read one row and not twenty."""

    __tablename__ = "totals"

    id: Mapped[Id]
    round_id: Mapped[int] = part_of("rounds")
    team_id: Mapped[int | None] = part_of("teams")
    points: Mapped[int]
    most: Mapped[int | None]


class Knowledge(Base):
    """What a team's answer to a round shows that it knows, rewritten with its results."""

    __tablename__ = "knowledge"

    id: Mapped[Id]
    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"))
    team_id: Mapped[int | None] = part_of("teams")
    value: Mapped[float] = mapped_column(Double)  # From -1 to 1.
    cards: Mapped[int]


class PlayedCard(Base):
    """A card that a round has turned, rewritten with its results so that practice reads one row and not one a team."""

    __tablename__ = "played_cards"

    round_id: Mapped[int] = part_of("rounds", key=True)
    card_key: Mapped[str] = mapped_column(primary_key=True)


class OwedResults(Base):
    """A round that has its totals, and whose other results are still to be derived from its state."""

    __tablename__ = "owed_results"

    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"), primary_key=True)


class OwedMembers(Base):
    """Who was in which team when a hall's answers closed, until each has been written as a member."""

    __tablename__ = "owed_members"

    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"), primary_key=True)
    seating: Mapped[str]  # As JSON: pairs of a pupil and a team.


class Member(Base):
    """Who was in which team in a round."""

    __tablename__ = "members"

    round_id: Mapped[int] = mapped_column(ForeignKey("rounds.id", ondelete="CASCADE"), primary_key=True)
    pupil_id: Mapped[int] = part_of("pupils", key=True)
    team_id: Mapped[int] = part_of("teams")
    void: Mapped[bool] = mapped_column(default=False, server_default=false())  # Unticked, but can come back.


# These hold every column, so that the grid reads neither table.
Index("ix_knowledge_of_team", Knowledge.round_id, Knowledge.team_id, Knowledge.value, Knowledge.cards)
Index("ix_members_of_team", Member.round_id, Member.team_id, Member.pupil_id, Member.void)
Index("ix_totals_round_id_team_id", Total.round_id, Total.team_id)
# The insights count a course's results in this order, and read the table only for a card's title.
Index(
    "ix_results_of_card",
    Result.round_id,
    Result.void,
    Result.card,
    Result.missed,
    Result.points,
    Result.most,
    Result.off,
)
# The standings list a course's few corrections, and would read all its results to find them.
_CORRECTION = Result.reason.is_not(None)
Index("ix_results_corrections", Result.round_id, sqlite_where=_CORRECTION, postgresql_where=_CORRECTION)
