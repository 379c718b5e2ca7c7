"""Copying every table from one database to another, of either kind, with its ids."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, LargeBinary, NullPool, Table, create_engine, func, select, text
from sqlalchemy.exc import OperationalError

from anno.models import Base, schema

ROWS_AT_ONCE = 500
PICTURES_AT_ONCE = 20
_SEQUENCE = "CAST(pg_get_serial_sequence(:table, :column) AS regclass)"


@contextmanager
def sqlite_file(file: Path) -> Iterator[Engine]:
    engine = create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool)
    try:
        yield engine
    finally:
        engine.dispose()


def snapshot(engine: Engine, file: Path) -> None:
    """The database as it is at one moment, in a new SQLite file. Nobody who writes has to wait."""
    if engine.dialect.name == "sqlite":
        try:
            with closing(sqlite3.connect(str(engine.url.database))) as connection:
                connection.execute("VACUUM INTO ?", (str(file),))
        except sqlite3.Error as error:
            raise OperationalError(None, None, error) from error
        return
    with sqlite_file(file) as copy:
        schema.migrate(copy)
        with engine.connect().execution_options(isolation_level="REPEATABLE READ") as source, copy.begin() as target:
            replace_rows(source, target)


def replace_rows(source: Connection, target: Connection) -> None:
    tables = Base.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        _copy_rows(source, target, table)
    # Last, since PostgreSQL does not roll a sequence back. Ids of deleted rows are still in links and round states.
    for table in tables:
        if table.autoincrement_column is not None:
            _set_last_id(target, table, max(_last_id(source, table), _last_id(target, table)))


def _copy_rows(source: Connection, target: Connection, table: Table) -> None:
    has_pictures = any(isinstance(column.type, LargeBinary) for column in table.columns)
    at_once = PICTURES_AT_ONCE if has_pictures else ROWS_AT_ONCE
    query = table.select().order_by(*table.primary_key).execution_options(yield_per=at_once)
    with source.execute(query) as found:
        for rows in found.mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])


def _names(table: Table) -> dict[str, str]:
    assert table.autoincrement_column is not None
    return {"table": table.name, "column": table.autoincrement_column.name}


def _last_id(connection: Connection, table: Table) -> int:
    if connection.dialect.name == "sqlite":
        counted = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        counted = f"SELECT pg_sequence_last_value({_SEQUENCE})"
    names = _names(table)
    handed_out = connection.scalar(text(counted), names) or 0
    largest = connection.scalar(select(func.max(table.c[names["column"]]))) or 0
    return max(handed_out, largest)


def _set_last_id(connection: Connection, table: Table, last: int) -> None:
    values = {**_names(table), "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence (name, seq) VALUES (:table, :last)"), values)
    elif last:
        connection.execute(text(f"SELECT setval({_SEQUENCE}, :last)"), values)
