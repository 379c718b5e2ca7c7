"""Backup and restore, within and between the two databases."""

import io
import os
import sqlite3
import sys
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image
from sqlalchemy import delete, select

from anno.commands.opening import opened
from anno.formats.pictures import clean_picture
from anno.models import Base, Course, db
from anno.rules.messages import Refusal
from anno.services.accounts import backups, teachers
from anno.services.content import pictures
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.support.commands import refusal, succeeds
from tests.support.lessons import lesson_with, press, put, reveal, seats_in
from tests.support.people import PASSWORD, Visitor, words
from tests.support.remote import Remote, eventually
from tests.support.server import Server


def store_picture():
    Image.frombytes("RGB", (60, 40), os.urandom(7200)).save(upload := io.BytesIO(), "PNG")
    return pictures.keep(clean_picture(upload.getvalue()))


def contents(data, database=None):
    with opened(data, ANNO_DATABASE_URL=database):
        tables = Base.metadata.sorted_tables
        return {table.name: sorted(map(repr, db.session.execute(select(table)))) for table in tables}


def unzipped(file, folder):
    with zipfile.ZipFile(file) as archive:
        return Path(archive.extract(backups.MEMBER, folder))


def zipped(file, data):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(backups.MEMBER, data)
    return file


def changed(file, folder, sql):
    with closing(sqlite3.connect(database := unzipped(file, folder))) as connection:
        connection.executescript(sql)
    return zipped(folder / "changed.zip", database.read_bytes())


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    """Data with a played round, a picture and a deleted course; and its backup."""
    folder = tmp_path_factory.mktemp("school")
    with opened(folder / "data", ANNO_DATABASE_URL=None):
        teacher = teachers.accept(teachers.invite(), "Owner", PASSWORD)
        lesson = lesson_with(teacher, ("easy", "-4000000000 1492 1789"), seats=2)
        press(lesson)
        put(lesson, seats_in(lesson)[0], "-4000000000 1789 1492")
        reveal(lesson)
        store_picture()
        gone = courses.create(teacher, "Gone").id
        with transaction():
            db.session.execute(delete(Course).where(Course.id == gone))
    succeeds("backup", folder / "backup.zip", "--data", folder / "data")
    return SimpleNamespace(data=folder / "data", backup=folder / "backup.zip", gone=gone)


def test_there_and_back_keeps_every_row_and_never_reuses_an_id(school, postgres, tmp_path):
    database = postgres.new_database()
    succeeds("restore", school.backup, "--data", tmp_path / "there", database=database)
    succeeds("backup", tmp_path / "again.zip", "--data", tmp_path / "there", database=database)
    succeeds("restore", tmp_path / "again.zip", "--data", tmp_path / "back")
    for data, url in ((tmp_path / "there", database), (tmp_path / "back", None)):
        assert contents(data, url) == contents(school.data)
        with opened(data, ANNO_DATABASE_URL=url):
            lesson = lesson_with(teachers.named("Owner"), ("easy", "1066 1492 1789"), seats=2)
            press(lesson)
            reveal(lesson)
            assert lesson.course_id == school.gone + 1


def test_a_backup_during_a_lesson_gives_the_same_standings_and_pictures_on_both(running, postgres, tmp_path):
    master, source = running.master, running.environment.get("ANNO_DATABASE_URL")
    with opened(running.data, ANNO_DATABASE_URL=source):
        picture = f"/pictures/{store_picture()}"
    phones = master.open_room(3)
    master.press()
    for phone in phones:
        phone.answer(row=phone.row())
    master.press("next", "all", "next", "next")
    ((course,),) = running.rows("SELECT course_id FROM lessons WHERE id = :it", it=master.lesson.id)
    standings = f"/courses/{course}/standings.csv"
    place, row, done = phones[0].draft(), phones[0].row(), threading.Event()
    assert phones[0].answer(place, row=row).status_code == 200

    def keep_playing():
        # Each newcomer is a row in several tables, which a backup that is not of one moment would tear apart.
        for number in range(400):
            if not done.is_set():
                Remote(running).join(master.lesson, f"Latecomer {number}")
                assert phones[0].answer(place, row=row).status_code == 200

    with ThreadPoolExecutor(1) as pool:
        playing = pool.submit(keep_playing)
        try:
            eventually(lambda: "Latecomer" in master.get(f"{master.page}/people").text)
            succeeds("backup", tmp_path / "backup.zip", "--data", running.data, database=source)
        finally:
            done.set()
        playing.result()

    def scored(reply):
        return [line for line in reply.text.splitlines() if "Latecomer" not in line]

    assert any("Pupil 2" in line for line in scored(master.get(standings)))
    for number, target in enumerate((None, postgres.new_database())):
        succeeds("restore", tmp_path / "backup.zip", "--data", tmp_path / str(number), database=target)
        with opened(tmp_path / str(number), ANNO_DATABASE_URL=target) as app:
            owner, pupil = Visitor(app).sign_in("Owner"), Visitor(app)
            assert scored(owner.get(standings)) == scored(master.get(standings))
            assert owner.get(picture).data == master.get(picture).data
            pupil.client.set_cookie("anno_session", phones[0].cookies["anno_session"])
            assert pupil.draft(phones[0].page)["seat"] == place["seat"]


def test_restore_replaces_data_only_when_asked_and_keeps_what_it_replaced(school, new_database, tmp_path):
    data, database = tmp_path / "data", new_database()
    with opened(data, ANNO_DATABASE_URL=database):
        courses.create(teachers.placeholder(), "Mine")
    mine = contents(data, database)
    assert "--replace" in refusal("restore", school.backup, "--data", data, database=database)
    assert contents(data, database) == mine
    succeeds("restore", school.backup, "--data", data, "--replace", database=database)
    assert contents(data, database) == contents(school.data)
    (aside,) = (data / "backups").iterdir()
    succeeds("restore", aside, "--data", tmp_path / "undone")
    assert contents(tmp_path / "undone") == mine


def test_restore_is_refused_under_a_running_server(school, running):
    database = running.environment.get("ANNO_DATABASE_URL")
    assert "stop it" in refusal("restore", school.backup, "--data", running.data, "--replace", database=database)
    assert running.master.get("/home").status_code == 200


def test_a_restore_that_fails_halfway_changes_nothing(school, postgres, tmp_path):
    database = postgres.new_database()
    succeeds("restore", school.backup, "--data", tmp_path, database=database)
    unfit = changed(school.backup, tmp_path / "unfit", "UPDATE courses SET title = ''; UPDATE totals SET most = 1e12")
    assert "out of range" in refusal("restore", unfit, "--data", tmp_path, "--replace", database=database)
    assert contents(tmp_path, database) == contents(school.data)


def test_a_damaged_or_newer_backup_is_refused_in_one_sentence(school, tmp_path):
    whole, bad, data = school.backup.read_bytes(), tmp_path / "bad.zip", tmp_path / "data"
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes(255 - byte for byte in whole[middle : middle + 200]) + whole[middle + 200 :]
    for damaged in (b"", b"title,date\n", whole[:middle], flipped):
        bad.write_bytes(damaged)
        assert "is damaged" in refusal("restore", bad, "--data", data)
    for inside in (b"", b"not a database" * 100):
        assert "is damaged" in refusal("restore", zipped(bad, inside), "--data", data)
    for sql in ("DELETE FROM teachers", "DELETE FROM alembic_version"):
        assert "is damaged" in refusal("restore", changed(school.backup, tmp_path, sql), "--data", data)
    newer = changed(school.backup, tmp_path, "UPDATE alembic_version SET version_num = 'future'")
    assert "newer Anno" in refusal("restore", newer, "--data", data)
    assert "no file" in refusal("restore", tmp_path / "nothing.zip", "--data", data)
    succeeds("restore", school.backup, "--data", data)  # They left nothing in the way.


def test_an_older_backup_is_migrated(school, new_database, upgrade_anno, tmp_path):
    upgrade_anno()
    database = new_database()
    succeeds("restore", school.backup, "--data", tmp_path / "data", database=database)
    with opened(tmp_path / "data", ANNO_DATABASE_URL=database):
        assert db.session.scalars(select(Course.title)).all() == ["History, upgraded"]


def test_backup_replaces_nothing_but_a_backup(school, tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text("Mine")
    for taken in (essay, tmp_path, school.data / "anno.sqlite3"):
        assert "is not a backup" in refusal("backup", taken, "--data", school.data)
    assert essay.read_text() == "Mine"
    assert "no folder" in refusal("backup", tmp_path / "nowhere" / "backup.zip", "--data", school.data)
    assert "no data" in refusal("backup", tmp_path / "backup.zip", "--data", tmp_path / "mistyped")
    for _ in range(2):
        succeeds("backup", tmp_path / "backup.zip", "--data", school.data)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["backup.zip", "essay.txt"]


@pytest.fixture
def kept(app, tmp_path, monkeypatch):
    monkeypatch.setattr(app, "instance_path", str(tmp_path))
    return tmp_path / "backups"


def test_the_last_seven_daily_backups_are_kept(kept):
    kept.mkdir()
    days = [date(2030, 1, 1) + timedelta(weeks=week) for week in range(9)]
    for name in (*map(backups.name_for, days[:-1]), "anno-mine.zip"):
        (kept / name).touch()
    backups.keep_daily(days[-1])
    assert list(backups.dated()) == days[:1:-1]
    assert (kept / "anno-mine.zip").exists()


def test_a_daily_backup_leaves_the_last_of_the_disk_to_answers(kept, monkeypatch):
    monkeypatch.setattr(backups.shutil, "disk_usage", lambda _folder: SimpleNamespace(free=100_000))
    with pytest.raises(Refusal, match="too full"):
        backups.keep_daily()
    assert not backups.dated()


def test_a_server_makes_its_daily_backup_by_itself(school, tmp_path):
    succeeds("restore", school.backup, "--data", tmp_path / "data")
    hasty = "from anno import cli, server; server.BACKUP_SECONDS = 0.1; cli.main()"
    with Server(tmp_path / "data", command=(sys.executable, "-c", hasty)):
        (file,) = eventually(lambda: list(tmp_path.glob("data/backups/anno-*.zip")))
    succeeds("restore", file, "--data", tmp_path / "again")
    assert contents(tmp_path / "again") == contents(school.data)


def test_only_the_first_teacher_downloads_a_backup(app, kept, teacher, owner, colleague, tmp_path):
    courses.create(teacher, "Before")
    backups.keep_daily(date(2030, 1, 2))
    courses.create(teacher, "After")
    assert "Download a backup" in words(owner.get("/account").text) and "2030" in owner.get("/account").text
    assert "backup" not in colleague.get("/account").text
    for number, (query, titles) in enumerate((("", ["Before", "After"]), ("?day=2030-01-02", ["Before"]))):
        assert colleague.get(f"/account/backup{query}").status_code == 404
        assert Visitor(app).get(f"/account/backup{query}").status_code == 302
        reply = owner.get(f"/account/backup{query}")
        assert reply.headers["Cache-Control"] == "no-store"
        (tmp_path / "download.zip").write_bytes(reply.data)
        succeeds("restore", tmp_path / "download.zip", "--data", tmp_path / str(number))
        with opened(tmp_path / str(number), ANNO_DATABASE_URL=None):
            assert db.session.scalars(select(Course.title).order_by(Course.id)).all() == titles
    assert owner.get("/account/backup?day=../anno.sqlite3").status_code == 404


def test_todays_backup_follows_the_days_work(tmp_path):
    with opened(tmp_path, ANNO_DATABASE_URL=None):
        teacher = teachers.placeholder()
        backups.keep_daily()
        (file,) = backups.dated().values()
        courses.create(teacher, "Made in the first lesson")
        early = file.read_bytes()
        backups.keep_daily()
        assert file.read_bytes() == early
        os.utime(file, (0, time.time() - 16 * 60))
        backups.keep_daily()
    with zipfile.ZipFile(file) as archive:
        assert b"Made in the first lesson" in archive.read(backups.MEMBER)
