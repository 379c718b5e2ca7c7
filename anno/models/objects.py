"""The objects that every press and every join needs, read and written by prepared statements."""

from collections.abc import Sequence
from functools import cache
from typing import Any, Generic, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, insert, inspect, select, update
from sqlalchemy.orm import InstanceState, make_transient_to_detached

from anno.models.base import Base, db
from anno.models.prepared import Prepared

_Model = TypeVar("_Model", bound=Base)


class Objects(Generic[_Model]):
    """`session.scalars` for a query of one model, in half the time. What they refer to is read when it is needed."""

    def __init__(self, query: Select[_Model]) -> None:
        self._mapper = inspect(query.column_descriptions[0]["entity"])
        columns = self._mapper.local_table.columns
        self._names = columns.keys()
        self._rows = Prepared(query.with_only_columns(*columns))

    def all(self, **values: object) -> list[_Model]:
        return [self._in_session(dict(zip(self._names, row, strict=True))) for row in self._rows.rows(**values)]

    def first(self, **values: object) -> _Model | None:
        return next(iter(self.all(**values)), None)

    def _in_session(self, columns: dict[str, Any]) -> _Model:
        session = db.session()
        key = self._mapper.identity_key_from_primary_key([columns[one.key] for one in self._mapper.primary_key])
        found: _Model | None = session.identity_map.get(key)
        if found is None:
            found = self._mapper.class_manager.new_instance()
            vars(found).update(columns)
            make_transient_to_detached(found)
            session.add(found)
        return found


def by_key(model: type[_Model], *key: object) -> _Model | None:
    """`session.get`, except that it always asks whether the row is there."""
    return _by_key(model).first(**_named(key))


def get(model: type[_Model], *key: object) -> _Model | None:
    """`by_key`, unless the session has the row already."""
    session = db.session()
    found: _Model | None = session.identity_map.get(session.identity_key(model, key))
    if found is None or found in session.deleted or inspect(found).expired:
        found = by_key(model, *key)
    session.info[model] = found  # Or the session would let go of it between two calls.
    return found


def write_changes() -> None:
    """`session.flush`, in a third of the time, for a transaction that holds the lock on the rows that it changes.

    It writes objects whose columns were set. Deletions, and links that were set as objects, go the plain way.
    """
    session = db.session()
    new = list(session.new)
    changed = [inspect(one) for one in session.dirty]
    if session.deleted or not all(map(_has_only_columns_set, [*map(inspect, new), *changed])):
        session.flush()
        return
    updates = [(state, _take_changes(state)) for state in changed]
    for one in new:
        session.expunge(one)
    for one in new:
        _insert(one)
    for state, columns in updates:
        if columns:
            _update(state.class_).run(**_named(state.identity or ()), **columns)


def _has_only_columns_set(state: InstanceState[Any]) -> bool:
    return state.committed_state.keys().isdisjoint(state.mapper.relationships.keys())


def _take_changes(state: InstanceState[Any]) -> dict[str, object]:
    now = state.dict
    columns = {name: now[name] for name, before in state.committed_state.items() if now[name] != before}
    state._commit_all(now, db.session.identity_map)  # The session has no public way to hear that they are written.
    return columns


def _insert(one: Base) -> None:
    columns = one.__table__.columns.keys()
    given = {name: value for name in columns if (value := vars(one).get(name)) is not None}
    vars(one).update(zip(columns, _inserting(type(one)).first(**given), strict=True))
    make_transient_to_detached(one)
    db.session.add(one)


def _named(key: Sequence[object]) -> dict[str, object]:
    return {f"key_{place}": part for place, part in enumerate(key)}


def _has_key(model: type[Base]) -> list[ColumnElement[bool]]:
    return [column == bindparam(f"key_{place}") for place, column in enumerate(inspect(model).primary_key)]


@cache
def _by_key(model: type[_Model]) -> Objects[_Model]:
    return Objects(select(model).where(*_has_key(model)))


@cache
def _update(model: type[Base]) -> Prepared:
    return Prepared(update(model).where(*_has_key(model)))


@cache
def _inserting(model: type[Base]) -> Prepared:
    return Prepared(insert(model).returning(*model.__table__.columns))
