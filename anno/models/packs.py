"""Teachers' own cards. The shipped packs stay in their files, so that an upgrade can correct them."""

from datetime import datetime
from typing import Any

from sqlalchemy import LargeBinary, Text, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from anno.models.base import Base, Hideable, Id, now, part_of
from anno.rules.scoring import Scale


class Pack(Hideable, Base):
    __tablename__ = "packs"

    id: Mapped[Id]
    owner_id: Mapped[int] = part_of("teachers")
    title: Mapped[str]
    language: Mapped[str] = mapped_column(default="en")
    licence: Mapped[str] = mapped_column(default="")
    credits: Mapped[str] = mapped_column(default="")
    extends: Mapped[str] = mapped_column(default="")  # The key of the pack that it extends.
    translations: Mapped[dict[str, Any]] = mapped_column(default=dict)
    edition: Mapped[int] = mapped_column(default=0)  # Goes up with every change, so that a read pack can be kept.
    # How it is played, unless a lesson or a round says otherwise. Packs from before the setting keep the printed table.
    scale: Mapped[Scale] = mapped_column(Text, default="fitted", server_default="standard")
    points: Mapped[bool] = mapped_column(default=True, server_default=true())

    series: Mapped[list["Series"]] = relationship(
        back_populates="pack", order_by="Series.position", cascade="all, delete", passive_deletes=True
    )


class PackShare(Base):
    __tablename__ = "pack_shares"

    pack_id: Mapped[int] = part_of("packs", key=True)
    teacher_id: Mapped[int] = part_of("teachers", key=True)


class Series(Base):
    __tablename__ = "series"

    id: Mapped[Id]
    pack_id: Mapped[int] = part_of("packs")
    position: Mapped[int]
    title: Mapped[str]
    to_the_day: Mapped[bool] = mapped_column(default=False)
    tags: Mapped[list[str]] = mapped_column(default=list)
    translations: Mapped[dict[str, Any]] = mapped_column(default=dict)

    pack: Mapped[Pack] = relationship(back_populates="series")
    cards: Mapped[list["StoredCard"]] = relationship(
        back_populates="series", order_by="StoredCard.position", cascade="all, delete", passive_deletes=True
    )


class StoredCard(Base):
    __tablename__ = "cards"

    id: Mapped[Id]
    series_id: Mapped[int] = part_of("series")
    position: Mapped[int]
    code: Mapped[str] = mapped_column(default="")  # The id column of its file.
    number: Mapped[str] = mapped_column(default="")  # A letter makes it an extra.
    title: Mapped[str]
    date: Mapped[str]  # Spelled in English, which loses nothing.
    category: Mapped[str] = mapped_column(default="")
    level: Mapped[int] = mapped_column(default=1)
    description: Mapped[str] = mapped_column(default="")
    subject: Mapped[str] = mapped_column(default="")
    confirmed_by: Mapped[str] = mapped_column(default="")
    picture: Mapped[str] = mapped_column(default="")
    alt: Mapped[str] = mapped_column(default="")
    credit: Mapped[str] = mapped_column(default="")
    translations: Mapped[dict[str, Any]] = mapped_column(default=dict)

    series: Mapped[Series] = relationship(back_populates="cards")


class Picture(Base):
    """Kept in the database, which every process and every backup has."""

    __tablename__ = "pictures"

    name: Mapped[str] = mapped_column(primary_key=True)  # A hash of the pixels: it tells nothing of the card.
    data: Mapped[bytes] = mapped_column(LargeBinary)


class PendingImport(Hideable, Base):
    """A file that a teacher is still looking over. Any process may serve the next step."""

    __tablename__ = "imports"

    id: Mapped[Id]
    owner_id: Mapped[int] = part_of("teachers")
    source: Mapped[str] = mapped_column(deferred=True)  # A Source's JSON.
    edition: Mapped[int] = mapped_column(default=0)
    touched: Mapped[datetime] = mapped_column(default=now)


class MendedRow(Base):
    """It takes the place of a row in its import's source, so that a mend does not write the whole file again."""

    __tablename__ = "import_rows"

    import_id: Mapped[int] = part_of("imports", key=True)
    sheet: Mapped[int] = mapped_column(primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True)
    cells: Mapped[list[str]]
    left_out: Mapped[bool]


class PendingPicture(Base):
    __tablename__ = "import_pictures"

    import_id: Mapped[int] = part_of("imports", key=True)
    name: Mapped[str] = mapped_column(primary_key=True)  # As the file names it.
    data: Mapped[bytes] = mapped_column(LargeBinary)
