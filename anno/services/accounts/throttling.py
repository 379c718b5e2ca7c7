"""Limits on guessing passwords and codes, counted in a table that all processes share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import bindparam, delete, func, select

from anno.models import Attempt, Prepared, db
from anno.models.base import now
from anno.rules.messages import Refusal
from anno.services.transactions import catch_up, transaction

WINDOW = timedelta(minutes=5)
COUNTING_LOCK = 0xA221

_COUNTS = Prepared(
    select(Attempt.key, func.count())
    .where(Attempt.key.in_(bindparam("keys")), Attempt.at > bindparam("since"))
    .group_by(Attempt.key)
)


class WrongGuess(Refusal):
    pass


class Throttled(Refusal):
    pass


@contextmanager
def guarded(limits: Mapping[str, int]) -> Iterator[None]:
    """Count a WrongGuess against each key, and refuse to look at all while any key is at its limit."""
    check(limits)
    try:
        yield
    except WrongGuess:
        with transaction():
            if db.engine.dialect.name == "postgresql":
                db.session.execute(select(func.pg_advisory_xact_lock(COUNTING_LOCK)))
            check(limits)  # Guesses that were sent together have all passed the first check.
            db.session.execute(delete(Attempt).where(Attempt.at < now() - WINDOW))
            db.session.add_all(Attempt(key=key) for key in limits)
        raise
    catch_up()
    check(limits)  # Or a right guess among them would stand out.


def check(limits: Mapping[str, int]) -> None:
    """Refuses if any key is at its limit."""
    counts = _COUNTS.rows(keys=list(limits), since=now() - WINDOW) if limits else ()
    if any(count >= limits[key] for key, count in counts):
        raise Throttled("Too many wrong tries. Wait five minutes, then try again.")
