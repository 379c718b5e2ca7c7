"""One Anno at a time on a SQLite folder. A second would never hear of the first one's moves, nor tell its phones."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from anno.models import soundness

_LOCK = "running.lock"
_ADDRESS = "running.txt"


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """The lock is a transaction on an empty database: SQLite locks alike on every system, and a crash lets go."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        lock = _lock(folder / _LOCK)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise click.ClickException(_taken(folder)) from None
        soundness.check_writable(folder / soundness.DATABASE)
        raise click.ClickException(f"Cannot use {folder / _LOCK}: {error}.") from None
    with closing(lock):
        with suppress(OSError):
            (folder / _ADDRESS).unlink()
        yield


def note_address(folder: Path, address: str) -> None:
    with suppress(OSError):  # A full disk must not keep Anno from starting.
        (folder / _ADDRESS).write_text(address, encoding="utf-8")


def _lock(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=0.5, isolation_level=None)
    try:
        connection.execute("PRAGMA journal_mode=OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _taken(folder: Path) -> str:
    try:
        where = f", at {(folder / _ADDRESS).read_text(encoding='utf-8')}"
    except OSError:  # It is still starting.
        where = ""
    return f"Anno is already running on the data in {folder}{where} (use that one, or stop it first)."
