"""Every change runs in one transaction: commit, then notify."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

import msgspec
from flask import current_app
from sqlalchemy import delete, event, false, func, select
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from anno.models import Prepared, Setting, db
from anno.rules.messages import Refusal

CHANNEL = "anno"
WAIT_SECONDS = 5
_LULL_SECONDS = 0.01
_MOST_LULLS = 10

# SQLite's own waiting sleeps for longer and longer. Threads that queue here take their turn at once.
_sqlite_writer = threading.Lock()
_written = threading.Event()
_WRITE_NOTHING = Prepared(delete(Setting).where(false()))


class Missing(LookupError):
    """There is no such thing, or it is not this person's to see."""


class Unconfirmed(Refusal):
    """A question for whoever asked, who may ask again with a yes."""


@dataclass(frozen=True)
class Notice:
    """Which of a lesson's screens a commit may have changed."""

    lesson: int
    kind: Literal[
        "move",  # All of them, and someone is waiting to see it.
        "room",  # All of them.
        "seating",  # All of them, and some may have lost their seat.
        "team",  # The teacher's, one team's, and those of pupils who are choosing a team.
        "hurry",  # None, but the phones need not wait any longer for the wall's show.
    ] = "move"
    seat: int | None = None
    revision: int = 0  # Whose show was cut short.
    is_at_hand: bool = field(default=False, compare=False)  # The session holds the lesson and its round as committed.


Notify = Callable[[Notice], None]


def announce(notice: Notice) -> None:
    """The screens hear of it once the transaction has committed, and only then."""
    db.session.info["notices"][notice] = None


def catch_up() -> None:
    """Let the next read see what others have committed. SQLite shows a request the data as its first read found it."""
    if "notices" not in db.session.info:
        db.session.commit()


def is_up_to_date() -> bool:
    """Whether all that the session has read is as this transaction holds it, so that nothing need be read again."""
    return "is_up_to_date" in db.session.info


def give_way() -> None:
    """Between a long job's transactions: lets in whoever waits, and then waits a little for others to stop writing."""
    if "notices" in db.session.info:
        return
    _written.clear()
    time.sleep(0.001)
    for _ in range(_MOST_LULLS):
        if not (_written.is_set() or _sqlite_writer.locked()):
            return
        _written.clear()
        time.sleep(_LULL_SECONDS)


@contextmanager
def transaction() -> Iterator[None]:
    """Also a decorator. A service that calls another shares its transaction."""
    session = db.session()
    if "notices" in session.info:
        yield
        session.flush()
        return
    sqlite = db.engine.dialect.name == "sqlite"
    if sqlite and not _sqlite_writer.acquire(timeout=WAIT_SECONDS):
        session.rollback()
        raise TimeoutError("The database is busy.")
    notices: dict[Notice, None] = {}  # A set that keeps its order.
    session.info["notices"] = notices
    try:
        if sqlite and _goes_on_from_its_read(session):
            session.info["is_up_to_date"] = True
        else:
            session.rollback()  # Ends the read that found the teacher, and lets nothing stale be written back.
            session.connection(execution_options={"writes": True})
        yield
        if not sqlite:
            _notify_at_commit(notices)
        session.commit()
    except BaseException:
        session.rollback()
        raise
    else:
        if sqlite:  # Before the next writer's turn, so that notices come in the order of their commits.
            _notify_this_process(notices)
    finally:
        del session.info["notices"]
        session.info.pop("is_up_to_date", None)
        _written.set()
        if sqlite:
            _sqlite_writer.release()


def _goes_on_from_its_read(session: Session) -> bool:
    """SQLite lets a read become a write only if nobody has committed since it began."""
    is_changed = session.new or session.dirty or session.deleted
    if is_changed or "has_committed" in session.info or not session.in_transaction():
        return False
    try:
        _WRITE_NOTHING.run()
    except OperationalError:
        return False
    return True


@event.listens_for(db.session, "after_commit")
def _note_commit(session: Session) -> None:
    session.info["has_committed"] = True  # Its objects now outlive the read that they came from.


def _notify_at_commit(notices: Iterable[Notice]) -> None:
    """PostgreSQL holds them back until then, and tells every process."""
    for notice in notices:
        db.session.execute(select(func.pg_notify(CHANNEL, msgspec.json.encode(notice).decode())))


def _notify_this_process(notices: Iterable[Notice]) -> None:
    if notify := current_app.extensions.get("anno.notify"):
        for notice in notices:
            notify(notice)
