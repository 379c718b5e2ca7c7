"""Long jobs run in short transactions, so that no class waits for one. To the teacher they are still all or nothing.

What a job makes is hidden until its last transaction, and what it deletes is hidden by its first.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from sqlalchemy import Column, ColumnElement, LargeBinary, Table, delete, exists, select, tuple_, update
from sqlalchemy.exc import DBAPIError

from anno.models import Base, Course, Lesson, Pack, PendingImport, db
from anno.models.base import DELETED, UNFINISHED
from anno.rules.messages import Refusal
from anno.services.transactions import give_way, transaction

Steps = Iterator[None]  # A job yields wherever its transaction may end.
Whole = Course | Pack | PendingImport

SLICE_SECONDS = 0.015
_WHOLES: tuple[type[Whole], ...] = (Course, Pack, PendingImport)
_FEW_ROWS = 20  # At once, of a table whose rows have parts or pictures.
_MANY_ROWS = 250
_END = object()


def run(steps: Steps, seconds: float = float("inf")) -> bool:
    """Says whether they came to their end within that time."""
    last_start = time.monotonic() + seconds
    while not _run_slice(steps):
        if time.monotonic() > last_start:
            return False
        give_way()
    return True


@transaction()
def _run_slice(steps: Steps) -> bool:
    end = time.perf_counter() + SLICE_SECONDS
    while next(steps, _END) is not _END:
        db.session.flush()
        if time.perf_counter() > end:
            return False
    return True


@contextmanager
def making(whole: Whole, steps: Steps) -> Iterator[None]:
    """Stores it hidden, and runs the steps that fill it. The block shares the transaction that shows it."""
    with transaction():
        whole.hidden = UNFINISHED
        db.session.add(whole)
    table = type(whole)
    this = update(table).filter_by(id=whole.id, hidden=UNFINISHED)
    try:
        run(steps)
        with transaction():
            if not db.session.scalar(this.values(hidden=None).returning(table.id)):
                raise Refusal("Not saved: someone changed that at the same moment. Try again.")
            yield
    except Exception:
        with suppress(DBAPIError, TimeoutError), transaction():  # Or else the next start gives it up.
            db.session.execute(this.values(hidden=DELETED))
        raise


def give_up_unfinished() -> None:
    """At a start. A job that is still running on another host is then refused at its end."""
    for table in _WHOLES:
        if db.session.scalar(select(exists().where(table.hidden == UNFINISHED))):
            with transaction():
                db.session.execute(update(table).filter_by(hidden=UNFINISHED).values(hidden=DELETED))


def erase_deleted(seconds: float = float("inf")) -> bool:
    """Says whether there was anything to erase, and all of it has gone within that time."""
    tables = [table for table in _WHOLES if db.session.scalar(select(exists().where(table.hidden == DELETED)))]
    return bool(tables) and run((step for table in tables for step in _erase_wholes(table)), seconds)


def _erase_wholes(table: type[Whole]) -> Steps:
    if table is Course:  # A round's rows lie together on the disk, and a team's do not.
        deleted = select(Course.id).filter_by(hidden=DELETED)
        yield from _erase(Base.metadata.tables[Lesson.__tablename__], Lesson.course_id.in_(deleted))
    yield from _erase(Base.metadata.tables[table.__tablename__], table.hidden == DELETED)


def _erase(table: Table, which: ColumnElement[bool]) -> Steps:
    """A row's parts go before it, so that no one statement has much to delete."""
    chosen = select(*table.primary_key).where(which)
    if links := _links_to(table):
        while ids := db.session.scalars(chosen.limit(_FEW_ROWS)).all():
            for link in links:
                yield from _erase(link.table, link.in_(ids))
            db.session.execute(delete(table).where(table.c.id.in_(ids)))
            yield
        return
    at_once = _FEW_ROWS if any(isinstance(column.type, LargeBinary) for column in table.c) else _MANY_ROWS
    some = delete(table).where(tuple_(*table.primary_key).in_(chosen.limit(at_once).correlate(None)))
    while db.session.connection().execute(some).rowcount:
        yield


@cache
def _links_to(table: Table) -> list[Column[int]]:
    """From the rows that are deleted with its own. Those with no parts come first: phones go before rounds."""
    keys = [key for other in Base.metadata.sorted_tables for key in other.foreign_keys]
    links = [key.parent for key in keys if key.column.table is table and key.ondelete == "CASCADE"]
    return sorted(links, key=lambda link: bool(_links_to(link.table)))
