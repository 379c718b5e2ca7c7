"""The database handle, and what all tables share."""

from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar

from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import JSON, BigInteger, ForeignKey, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedColumn, mapped_column

Id = Annotated[int, mapped_column(primary_key=True)]
Year = Annotated[int, mapped_column(BigInteger)]  # The Earth is older than a 32-bit integer can say.
LARGEST_ID = 2**31 - 1


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {str: Text, dict[str, Any]: JSON, list[str]: JSON, list[int]: JSON}
    # Ids are in links, tickets and round states, so SQLite must never hand one out twice.
    __table_args__: Any = {"sqlite_autoincrement": True}  # noqa: RUF012


db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})


UNFINISHED = "unfinished"
DELETED = "deleted"


class Hideable:
    """Takes many transactions to make or to delete, and is there for nobody in the meantime."""

    hidden: Mapped[str | None]  # UNFINISHED or DELETED.


def part_of(table: str, *, key: bool = False) -> MappedColumn[Any]:
    """A link to the row that this one is deleted with."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), primary_key=key, index=True)


def link_to(table: str) -> MappedColumn[Any]:
    """A link that is cleared when its target is deleted."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)


def now() -> datetime:
    """Times are stored in UTC, without a zone."""
    return datetime.now(UTC).replace(tzinfo=None)
