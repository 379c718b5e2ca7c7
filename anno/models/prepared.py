"""The statements of a press, an answer and a join.

SQLAlchemy takes many times as long to hand one over as SQLite takes to run it. So each is compiled once, and then goes
straight to the driver. PostgreSQL gets them the plain way.
"""

import re
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import msgspec
from sqlalchemy import Connection, Delete, Insert, Select, Update, func, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError

from anno.models.base import db

_Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
_Values = Mapping[str, object]
_Result = TypeVar("_Result")

_SQLITE = sqlite.dialect(dbapi=sqlite3.dbapi2)


class Prepared:
    """It runs in the session's transaction and sees the session's changes, but reads and refreshes no objects.

    An insert fills the columns that its values name, and any that have a default.
    """

    def __init__(self, statement: _Statement) -> None:
        self._statement = statement
        self._compiled: dict[frozenset[str], _Compiled] = {}

    def rows(self, **values: object) -> Sequence[Any]:
        connection = self._connection()
        if connection.dialect.name != "sqlite":
            return [tuple(row) for row in connection.execute(self._statement, values)]
        return self._for_sqlite(values).rows(connection, values)

    def first(self, **values: object) -> Any:
        return next(iter(self.rows(**values)), None)

    def scalars(self, **values: object) -> list[Any]:
        return [row[0] for row in self.rows(**values)]

    def scalar(self, **values: object) -> Any:
        return next(iter(self.scalars(**values)), None)

    def many(self, shape: type[_Result], /, **values: object) -> list[_Result]:
        """For a hall's rows of whole numbers and texts, as tuples of that shape.

        SQLite gives them as one text. Its driver lets go of the interpreter's lock at every cell, and beside a busy
        thread waits to get it back.
        """
        rows_type = list[shape]  # type: ignore[valid-type]
        if db.session.connection().dialect.name != "sqlite":
            return msgspec.convert(self.rows(**values), rows_type)
        return msgspec.json.decode(self._as_one_text.scalar(**values), type=rows_type, strict=False)

    def run(self, **values: object) -> int:
        """How many rows it has changed."""
        return self.run_for_each([values])

    def run_for_each(self, rows: Sequence[_Values]) -> int:
        if not rows:
            return 0
        connection = self._connection()
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, rows).rowcount
        return self._for_sqlite(rows[0]).run(connection, rows)

    def _connection(self) -> Connection:
        """Changes to rows that it does not name can wait, so that a press writes its lesson and its round only once."""
        session = db.session()
        named = (one for one in session.dirty if one.__tablename__ in self._words)
        if session.new or session.deleted or any(map(session.is_modified, named)):
            session.flush()
        return session.connection()

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+", str(self._statement.compile(db.engine))))

    @cached_property
    def _as_one_text(self) -> "Prepared":
        assert isinstance(self._statement, Select)
        return Prepared(select(func.json_group_array(func.json_array(*self._statement.subquery().columns))))

    def _for_sqlite(self, values: _Values) -> "_Compiled":
        names = frozenset(values)
        if names not in self._compiled:
            self._compiled[names] = _Compiled(self._statement, names)
        return self._compiled[names]


class _Compiled:
    """SQLite's text of a statement, with what SQLAlchemy would do to its values and its results."""

    def __init__(self, statement: _Statement, given: Iterable[str]) -> None:
        self._compiler = _SQLITE.statement_compiler(_SQLITE, statement, column_keys=list(given))
        binds = self._compiler.bind_names
        self._fixed = {name: bind.effective_value for bind, name in binds.items() if not bind.required}
        self._defaults: list[tuple[str, Any]] = [(one.key, one.default) for one in self._compiler.insert_prefetch]
        writers = {name: bind.type.dialect_impl(_SQLITE).bind_processor(_SQLITE) for bind, name in binds.items()}
        self._writers = [(name, write) for name, write in writers.items() if write]
        types = [column.type.dialect_impl(_SQLITE) for column in statement.exported_columns]
        self._readers = [type_.result_processor(_SQLITE, None) for type_ in types]

    def rows(self, connection: Connection, values: _Values) -> Sequence[Any]:
        text, sent = self._filled(values)
        rows = on_driver(connection, text, lambda driver: driver.execute(text, sent).fetchall())
        return list(map(self._read, rows)) if any(self._readers) else rows

    def run(self, connection: Connection, rows: Sequence[_Values]) -> int:
        texts, sent = zip(*map(self._filled, rows), strict=True)
        return on_driver(connection, texts[0], lambda driver: driver.executemany(texts[0], sent)).rowcount

    def _filled(self, values: _Values) -> tuple[str, Sequence[object]]:
        sent = {**self._fixed, **values}
        for name, default in self._defaults:
            sent[name] = default.arg(None) if default.is_callable else default.arg
        for name, write in self._writers:
            sent[name] = write(sent[name])
        if self._compiler.post_compile_params:  # IN takes as many blanks as its list is long.
            expanded = self._compiler.construct_expanded_state(sent)
            return expanded.statement, expanded.positional_parameters
        return self._compiler.string, [sent[name] for name in self._compiler.positiontup or ()]

    def _read(self, row: Sequence[object]) -> tuple[object, ...]:
        return tuple(read(cell) if read else cell for read, cell in zip(self._readers, row, strict=True))


def on_driver(connection: Connection, text: str, call: Callable[[sqlite3.Connection], _Result]) -> _Result:
    """A failure is raised as SQLAlchemy would raise it."""
    try:
        return call(cast(sqlite3.Connection, connection.connection.dbapi_connection))
    except sqlite3.Error as error:
        raise DBAPIError.instance(text, None, error, sqlite3.Error) from error
