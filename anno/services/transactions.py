"""Every change runs in one transaction: commit, then notify."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import msgspec
from flask import current_app
from sqlalchemy import func, select

from anno.models import db
from anno.rules.messages import Refusal

CHANNEL = "anno"
WAIT_SECONDS = 5
_LULL_SECONDS = 0.01
_MOST_LULLS = 10

# SQLite's own waiting sleeps for longer and longer. Threads that queue here take their turn at once.
_sqlite_writer = threading.Lock()
_written = threading.Event()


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


Notify = Callable[[Notice], None]


def announce(notice: Notice) -> None:
    """The screens hear of it once the transaction has committed, and only then."""
    db.session.info["notices"][notice] = None


def catch_up() -> None:
    """Let the next read see what others have committed. SQLite shows a request the data as its first read found it."""
    if "notices" not in db.session.info:
        db.session.commit()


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
    session.rollback()  # Ends the read that found the signed-in teacher, and lets nothing stale be written back.
    sqlite = db.engine.dialect.name == "sqlite"
    if sqlite and not _sqlite_writer.acquire(timeout=WAIT_SECONDS):
        raise TimeoutError("The database is busy.")
    notices: dict[Notice, None] = {}  # A set that keeps its order.
    session.info["notices"] = notices
    try:
        session.connection(execution_options={"writes": True})
        yield
        if not sqlite:
            _notify_at_commit(notices)
        session.commit()
    except BaseException:
        session.rollback()
        raise
    finally:
        del session.info["notices"]
        _written.set()
        if sqlite:
            _sqlite_writer.release()
    if sqlite:
        _notify_this_process(notices)


def _notify_at_commit(notices: Iterable[Notice]) -> None:
    """PostgreSQL holds them back until then, and tells every process."""
    for notice in notices:
        db.session.execute(select(func.pg_notify(CHANNEL, msgspec.json.encode(notice).decode())))


def _notify_this_process(notices: Iterable[Notice]) -> None:
    if notify := current_app.extensions.get("anno.notify"):
        for notice in notices:
            notify(notice)
