"""Erasing what has been deleted, or left unfinished. It is hidden already, so nobody needs to wait for this."""

from contextlib import suppress

from sqlalchemy.exc import DBAPIError

from anno.services import jobs
from anno.services.content import pictures

_WHILE_WAITING_SECONDS = 1


def clear(seconds: float = float("inf")) -> None:
    if jobs.erase_deleted(seconds):
        pictures.delete_unused()


def clear_some() -> None:
    """All of anything small. The server clears the rest by itself, and whatever fails here."""
    with suppress(DBAPIError, TimeoutError):
        clear(_WHILE_WAITING_SECONDS)
