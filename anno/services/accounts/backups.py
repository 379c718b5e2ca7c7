"""Backups. One is a zip file around a SQLite database, whichever database it came from."""

import errno
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from flask import current_app
from sqlalchemy import Engine, exists, select, text
from sqlalchemy.exc import DBAPIError

from anno.models import Attempt, Base, Invitation, Setting, copying, db, engine, schema, soundness
from anno.rules.messages import Refusal
from anno.services.accounts import teachers
from anno.services.transactions import transaction

KEPT = 7
MEMBER = soundness.DATABASE
SCRATCH = ".unfinished-"
_REPLACED = "before-restore-"
_RENEWED_SECONDS = 15 * 60
DAY_SECONDS = 24 * 3600
# Merely starting Anno fills these.
INCIDENTAL = {Attempt.__tablename__, Invitation.__tablename__, Setting.__tablename__}


class Occupied(Refusal):
    """A restore would replace data."""


class Kept(NamedTuple):
    file: Path
    key: str
    made: datetime
    is_daily: bool


def folder() -> Path:
    return Path(current_app.instance_path) / "backups"


def has_data() -> bool:
    tables = (table for table in Base.metadata.sorted_tables if table.name not in INCIDENTAL)
    return any(db.session.scalar(select(exists().select_from(table))) for table in tables)


def write(stream: IO[bytes], scratch: Path | None = None) -> None:
    """Damage is never backed up, so it cannot take a good backup's place."""
    _check_source(thoroughly=True)
    with TemporaryDirectory(prefix=SCRATCH, dir=scratch or current_app.instance_path) as work:
        copying.snapshot(db.engine, Path(work, MEMBER))
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(Path(work, MEMBER), MEMBER)


def save(file: Path) -> None:
    """The file appears whole or not at all, and replaces nothing but an earlier backup."""
    if not file.parent.is_dir():
        raise Refusal("There is no folder called %(name)s.", name=str(file.parent))
    if file.exists() and not _replaceable(file):
        raise Refusal("%(name)s exists and is not a backup, so choose another name.", name=str(file))
    with TemporaryDirectory(prefix=SCRATCH, dir=file.parent) as work:
        unfinished = Path(work, "backup")
        unfinished.touch(0o600)  # It holds the password hashes, and the key that signs cookies.
        with unfinished.open("wb") as stream:
            write(stream, Path(work))  # Not in the data folder, whose disk may be the full one.
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(file)


def restore(file: Path, replace: bool = False) -> Path | None:
    """All or nothing. Returns the backup that was made of any data that it replaced."""
    with _unpacked(file, str(file)) as backup:
        if has_data() and not replace:
            raise Occupied("There is data here already.")
        db.session.close()
        if engine.is_served(db.engine):  # It would go on with the old key and the old cards.
            raise Refusal("Anno is running on this data: stop it, then restore.")
        return _replace_with(backup)


def restore_while_serving(file: Path, name: str) -> None:
    """For the one process that serves a SQLite file. Others would not hear of it."""
    with _unpacked(file, name) as backup:
        _replace_with(backup)
    current_app.secret_key = teachers.secret_key()
    for kept_by_id in ("anno.packs", "anno.preview"):
        current_app.extensions.pop(kept_by_id, None)
    if end_streams := current_app.extensions.get("anno.end_streams"):  # Their tickets name rows of the old data.
        end_streams()


def _replace_with(backup: Engine) -> Path | None:
    """Nobody can write between the backup of what is there and its replacement."""
    aside = None
    with transaction(), backup.connect() as source:
        if has_data():
            folder().mkdir(exist_ok=True, mode=0o700)
            aside = folder() / f"{_REPLACED}{datetime.now():%Y%m%d-%H%M%S-%f}.zip"
            save(aside)
        copying.replace_rows(source, db.session.connection())
    db.session.expunge_all()
    return aside


def kept() -> list[Kept]:
    """The daily backups, and what each restore has replaced, the latest first."""
    daily = {file: day.isoformat() for day, file in dated().items()}
    found = []
    for file in [*daily, *folder().glob(f"{_REPLACED}*.zip")]:
        with suppress(zipfile.BadZipFile, KeyError, OSError):
            found.append(Kept(file, daily.get(file, file.stem), _moment_of(file), is_daily=file in daily))
    return sorted(found, key=lambda one: (one.made, one.file.name), reverse=True)


def dated() -> dict[date, Path]:
    """The backups that Anno made by itself, the newest first."""
    files = sorted(folder().glob("anno-????-??-??.zip"), reverse=True)
    by_day = {_day_of(file): file for file in files}
    return {day: file for day, file in by_day.items() if day}


def newest_good(data: Path) -> Path | None:
    """In this data folder. What a restore once replaced is not offered."""

    def age(file: Path) -> tuple[date, float]:
        written = file.stat().st_mtime
        return _day_of(file) or date.fromtimestamp(written), written  # Copying a folder changes its files' times.

    files = (file for file in (data / "backups").glob("*.zip") if not file.name.startswith(_REPLACED))
    newest_first = sorted(files, key=age, reverse=True)
    return next((file for file in newest_first if _is_good(file, file.stat().st_mtime)), None)


def name_for(day: date) -> str:
    return f"anno-{day.isoformat()}.zip"


def keep_daily(today: date | None = None) -> None:
    """One for each of the last few days on which Anno ran. On SQLite, today's follows the day's work."""
    file = folder() / name_for(today or date.today())
    if file.exists() and not _is_behind(file):
        return
    _check_source()
    if not has_data():
        return
    folder().mkdir(exist_ok=True, mode=0o700)
    _clear_scratch()
    if shutil.disk_usage(folder()).free < 3 * _size():  # A backup must not take the room that answers need.
        raise Refusal("The disk is too full for today's backup.")
    db.session.rollback()
    save(file)
    others = [other for other in dated().values() if other != file]
    for old in others[KEPT - 1 :]:
        old.unlink(missing_ok=True)


def _is_behind(backup: Path) -> bool:
    made = backup.stat().st_mtime
    if db.engine.dialect.name != "sqlite" or time.time() < made + _RENEWED_SECONDS:
        return False
    written = soundness.with_journals(Path(str(db.engine.url.database)))
    return any(part.stat().st_mtime > made for part in written if not part.name.endswith("-shm"))


def made_at(backup: Path) -> str:
    return f"{_moment_of(backup):%Y-%m-%d %H:%M}"


def _moment_of(backup: Path) -> datetime:
    """By its content, since copying a file changes its time."""
    with zipfile.ZipFile(backup) as archive:
        return datetime(*archive.getinfo(MEMBER).date_time)


def _clear_scratch() -> None:
    """What a process that was killed has left behind."""
    for left in (*folder().glob(f"{SCRATCH}*"), *folder().parent.glob(f"{SCRATCH}*")):
        if left.stat().st_mtime < time.time() - DAY_SECONDS:
            shutil.rmtree(left, ignore_errors=True)


def _check_source(thoroughly: bool = False) -> None:
    if db.engine.dialect.name == "sqlite":
        soundness.check_whole(Path(str(db.engine.url.database)), thoroughly)


def _day_of(file: Path) -> date | None:
    try:
        return date.fromisoformat(file.stem.removeprefix("anno-"))
    except ValueError:
        return None


@lru_cache(maxsize=32)
def _is_good(file: Path, _written: float) -> bool:
    """Unpacked outside the data folder, which may be read-only."""
    try:
        with _checked(file, file.name, None):
            return True
    except (Refusal, OSError):
        return False


def _size() -> int:
    if db.engine.dialect.name == "sqlite":
        return int(db.session.scalar(text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")))
    return int(db.session.scalar(text("SELECT pg_database_size(current_database())")))


def _replaceable(file: Path) -> bool:
    if not file.is_file() or not zipfile.is_zipfile(file):
        return file.is_file() and file.stat().st_size == 0
    try:
        with zipfile.ZipFile(file) as archive:
            return archive.namelist() == [MEMBER]
    except zipfile.BadZipFile:
        return False


@contextmanager
def _unpacked(file: Path, name: str) -> Iterator[Engine]:
    """The backup's database, checked and brought up to this version of Anno."""
    with _checked(file, name, current_app.instance_path) as backup:
        schema.migrate(backup)
        yield backup


@contextmanager
def _checked(file: Path, name: str, scratch: str | None) -> Iterator[Engine]:
    damaged = Refusal("%(name)s is damaged, or is not a backup of Anno.", name=name)
    with file.open("rb") as stream, TemporaryDirectory(prefix=SCRATCH, dir=scratch) as work:
        try:
            with zipfile.ZipFile(stream) as archive:
                if archive.getinfo(MEMBER).file_size > shutil.disk_usage(work).free:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), work)
                archive.extract(MEMBER, work)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError) as error:
            raise damaged from error
        with copying.sqlite_file(Path(work, MEMBER)) as backup:
            if not _is_sound(backup):
                raise damaged
            yield backup


def _is_sound(backup: Engine) -> bool:
    try:
        with backup.connect() as connection:
            return (
                connection.scalar(text("PRAGMA integrity_check")) == "ok"
                and connection.execute(text("PRAGMA foreign_key_check")).first() is None
                and schema.revision_of(connection) is not None
            )
    except DBAPIError:
        return False
