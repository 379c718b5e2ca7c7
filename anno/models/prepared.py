"""The statements of a press, an answer and a join.

SQLAlchemy takes many times as long to hand one over as SQLite takes to run it. So each is compiled once, and then goes
straight to the driver. PostgreSQL gets them the plain way.
"""

import re
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeVar, cast

import msgspec
from sqlalchemy import BindParameter, Connection, Delete, Insert, Select, Update, func, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from anno.models.base import db

_Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
_Values = Mapping[str, object]
_Result = TypeVar("_Result")

_SQLITE = sqlite.dialect(dbapi=sqlite3.dbapi2, json_deserializer=msgspec.json.decode)
_JSON = msgspec.json.Encoder(decimal_format="number")
_LIST = re.compile(r"__\[POSTCOMPILE_\w+\]")


class Prepared:
    """It runs in the session's transaction and sees the session's changes, but reads and refreshes no objects.

    An insert or an update sets the columns that its values name, and an insert also any that have a default.
    """

    def __init__(self, statement: _Statement) -> None:
        self._statement = statement
        self._compiled: dict[frozenset[str], _Compiled] = {}

    def rows(self, **values: object) -> Sequence[Any]:
        session = self._flushed_session()
        if driver := sqlite_driver(session):
            return self._for_sqlite(values).rows(driver, values)
        return [tuple(row) for row in session.connection().execute(self._statement, values)]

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
        return msgspec.json.decode(self.as_json(**values), type=list[shape], strict=False)  # type: ignore[valid-type]

    def as_json(self, **values: object) -> str:
        if sqlite_driver(db.session()):
            return str(self._as_one_text.scalar(**values))
        return _JSON.encode(self.rows(**values)).decode()

    def run(self, **values: object) -> int:
        """How many rows it has changed."""
        return self.run_for_each([values])

    def run_for_each(self, rows: Sequence[_Values]) -> int:
        if not rows:
            return 0
        session = self._flushed_session()
        if driver := sqlite_driver(session):
            return self._for_sqlite(rows[0]).run(driver, rows)
        return session.connection().execute(self._statement, rows).rowcount

    def _flushed_session(self) -> Session:
        """Changes to rows that it does not name can wait, so that a press writes its lesson and its round only once."""
        session = db.session()
        if session.new or session.deleted or (session.identity_map.check_modified() and self._names_changes(session)):
            session.flush()
        return session

    def _names_changes(self, session: Session) -> bool:
        return any(session.is_modified(one) for one in session.dirty if one.__tablename__ in self._words)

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
        compiler = _SQLITE.statement_compiler(_SQLITE, statement, column_keys=list(given))
        binds = compiler.bind_names
        self._text = _LIST.sub("SELECT value FROM json_each(?)", compiler.string)  # The same for a list of any length.
        self._order = compiler.positiontup or []
        self._fixed = {name: bind.effective_value for bind, name in binds.items() if not bind.required}
        self._defaults: list[tuple[str, Any]] = [(one.key, one.default) for one in compiler.insert_prefetch]
        self._writers = [(name, write) for bind, name in binds.items() if (write := _writer(bind))]
        types = [column.type.dialect_impl(_SQLITE) for column in statement.exported_columns]
        readers = [type_.result_processor(_SQLITE, None) for type_ in types]
        self._readers = [(place, read) for place, read in enumerate(readers) if read]

    def rows(self, driver: sqlite3.Connection, values: _Values) -> Sequence[Any]:
        with _as_sqlalchemy_fails(self._text):
            rows = driver.execute(self._text, self._filled(values)).fetchall()
        return list(map(self._read, rows)) if self._readers else rows

    def run(self, driver: sqlite3.Connection, rows: Sequence[_Values]) -> int:
        is_as_given = len(self._order) > 1 and not (self._fixed or self._defaults or self._writers)
        filled = itemgetter(*self._order) if is_as_given else self._filled
        with _as_sqlalchemy_fails(self._text):
            return driver.executemany(self._text, map(filled, rows)).rowcount

    def _filled(self, values: _Values) -> Sequence[object]:
        sent = {**self._fixed, **values}
        for name, default in self._defaults:
            sent[name] = default.arg(None) if default.is_callable else default.arg
        for name, write in self._writers:
            sent[name] = write(sent[name])
        return [sent[name] for name in self._order]

    def _read(self, row: Sequence[object]) -> tuple[object, ...]:
        cells = list(row)
        for place, read in self._readers:
            cells[place] = read(cells[place])
        return tuple(cells)


def _writer(bind: BindParameter[Any]) -> Callable[[Any], object] | None:
    """A list for IN holds whole numbers or texts."""
    if bind.expanding:
        return lambda items: _JSON.encode(items).decode()
    return bind.type.dialect_impl(_SQLITE).bind_processor(_SQLITE)


def sqlite_driver(session: Session) -> sqlite3.Connection | None:
    """The one that runs the session's transaction, which this begins if need be. None on PostgreSQL."""
    known_for, driver = session.info.get("driver", (None, None))
    transaction = session.get_transaction()
    if not (transaction and transaction.is_active and known_for and known_for() is transaction):
        connection = session.connection()
        driver = connection.connection.dbapi_connection if connection.dialect.name == "sqlite" else None
        session.info["driver"] = weakref.ref(session.get_transaction()), driver
    return cast(sqlite3.Connection | None, driver)


def on_driver(connection: Connection, text: str) -> None:
    with _as_sqlalchemy_fails(text):
        cast(sqlite3.Connection, connection.connection.dbapi_connection).execute(text)


@contextmanager
def _as_sqlalchemy_fails(text: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise DBAPIError.instance(text, None, error, sqlite3.Error) from error
