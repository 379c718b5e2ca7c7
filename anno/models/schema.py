"""Bringing a database up to this version of Anno."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, Engine, MetaData, PrimaryKeyConstraint, String, Table, func, inspect, select

from anno.models.base import Base
from anno.rules.messages import Refusal

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATIONS = Path(__file__).parent.parent / "migrations"
MIGRATION_LOCK = 0xA220
_VERSION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32)),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def alembic_config() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def revision_of(connection: Connection) -> str | None:
    is_stamped = inspect(connection).has_table(_VERSION.name)
    return connection.scalar(select(_VERSION.c.version_num)) if is_stamped else None


def _revisions() -> list[str]:
    """The oldest first. Each file's name begins with its revision."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def migrate(engine: Engine, to: str = "head") -> None:
    """A SQLite file is first copied aside. Data from a newer Anno is refused."""
    known = _revisions()
    with engine.connect() as connection:
        if revision_of(connection) == known[-1]:
            return
    sqlite = engine.dialect.name == "sqlite"
    with engine.connect().execution_options(writes=True) as connection:
        connection.detach()  # Its settings must not go back into the pool.
        if sqlite:
            # SQLite alters a table by copying it and dropping the old one, which would delete all that links to it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            if not sqlite:  # Several hosts may start at once.
                connection.exec_driver_sql("SET lock_timeout = 0")
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            current = revision_of(connection)
            if current and current not in known:
                raise Refusal("This data was written by a newer Anno: upgrade Anno to open it.")
            if sqlite and current not in (None, known[-1]):
                _put_aside(Path(str(engine.url.database)))
            if current is None and to == "head":
                _create(connection, known[-1])
            else:
                _upgrade(connection, to)


def _create(connection: Connection, revision: str) -> None:
    """The tables as the migrations would leave them, in a fraction of the time."""
    Base.metadata.create_all(connection, checkfirst=False)
    _VERSION.create(connection, checkfirst=True)
    connection.execute(_VERSION.insert().values(version_num=revision))


def _upgrade(connection: Connection, to: str) -> None:
    from alembic import command  # With all that it imports it takes 15 MB, which only an upgrade should cost.

    config = alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, to)


def _put_aside(file: Path) -> None:
    copy = file.with_name(f"{file.stem}-before-upgrade-{datetime.now():%Y%m%d-%H%M%S}{file.suffix}")
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    except sqlite3.Error as error:
        copy.unlink(missing_ok=True)
        raise Refusal("The data cannot be copied aside before its upgrade: %(reason)s.", reason=str(error)) from error
