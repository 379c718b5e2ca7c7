"""Whether a SQLite file is whole, and can be written to. Nothing here changes it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from anno.rules.messages import Message, Refusal

DATABASE = "anno.sqlite3"
_SMALLEST_PAGE = 512


class Unsound(Refusal):
    """A fault that waiting will not cure."""

    def __init__(self, template: str, file: Path) -> None:
        super().__init__(template, file=str(file))
        self.file = file

    def briefly(self) -> Message:
        """Without its folder, for a page that anyone may see."""
        return Message(self.message.template, file=self.file.name)


class ReadOnly(Unsound):
    """The data is still good."""


def with_journals(file: Path) -> list[Path]:
    """SQLite keeps the latest changes in files beside the database."""
    parts = [file.with_name(file.name + ending) for ending in ("", "-wal", "-shm")]
    return [part for part in parts if part.exists()]


def check_whole(file: Path, thoroughly: bool = False) -> None:
    """Reads every page, and if thorough also compares indexes and links. A file that is not there yet is no fault."""
    if not file.exists():
        return
    size = file.stat().st_size
    if size == 0:  # SQLite would take it for a new database.
        raise Unsound("Anno’s database %(file)s is empty: it has lost its data.", file)
    check = "integrity_check" if thoroughly else "quick_check"
    try:
        with closing(sqlite3.connect(file)) as connection:
            (verdict,) = connection.execute(f"PRAGMA {check}(1)").fetchone()
            dangling = thoroughly and connection.execute("PRAGMA foreign_key_check").fetchone()
    except sqlite3.Error as error:
        if _kind(error) == sqlite3.SQLITE_NOTADB:
            raise Unsound("%(file)s is not a database, or its start is damaged.", file) from error
        if _kind(error) == sqlite3.SQLITE_CORRUPT:
            raise _damaged(file) from error
        return  # Busy, or a failing disk, which whoever uses the database next is told.
    if verdict != "ok" or dangling or size % _SMALLEST_PAGE:
        raise _damaged(file)


def check_writable(file: Path) -> None:
    for part in (*with_journals(file), file.parent):
        if part.exists() and not os.access(part, os.W_OK):
            raise _read_only(part)
    if not file.exists() or not file.stat().st_size:
        return
    try:  # Permissions do not tell all, least of all on Windows.
        with closing(sqlite3.connect(file, timeout=0, isolation_level=None)) as connection:
            connection.execute("BEGIN")
            connection.execute("PRAGMA user_version = 0")
            connection.execute("ROLLBACK")
    except sqlite3.Error as error:
        if _kind(error) == sqlite3.SQLITE_READONLY:
            raise _read_only(file) from error


def is_suspect(error: BaseException) -> bool:
    """Whether a fault of the file could be behind this error. A file that was emptied lacks its tables."""
    if not isinstance(error, sqlite3.Error):
        return isinstance(error, PermissionError)
    is_cut = getattr(error, "sqlite_errorname", "") == "SQLITE_IOERR_SHORT_READ"
    return is_cut or _kind(error) not in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def _damaged(file: Path) -> Unsound:
    return Unsound("Anno’s database %(file)s is damaged or cut short.", file)


def _read_only(file: Path) -> ReadOnly:
    return ReadOnly("Anno cannot save, because %(file)s is read-only: make it writable.", file)


def _kind(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The higher bits give details.
