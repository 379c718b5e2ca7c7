"""A database file that has gone bad is named, with the way back; and a folder is served by one Anno only."""

import shlex
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from anno import cli, desktop
from anno.commands.opening import opened
from anno.models import db
from anno.models.soundness import Unsound
from anno.services.accounts import backups
from tests.support.commands import refusal, succeeds
from tests.support.people import Visitor, words
from tests.support.remote import Master, eventually
from tests.support.server import Server

RELEASED = Path(__file__).parents[2] / "released" / "0d73b3c"
SERVE = ("serve", "--host", "127.0.0.1", "--port", 0, "--no-browser", "--data")
GOOD = "anno-2025-09-02.zip"


def overwrite(file, at, data):
    with file.open("r+b") as stream:
        stream.seek(at)
        stream.write(data)


def cut(file, size):
    with file.open("r+b") as stream:
        stream.truncate(size)


HARMS = {
    "overwritten": (lambda file: overwrite(file, 200_000, b"\xa5" * 200_000), "is damaged"),
    "cut": (lambda file: cut(file, 300_000), "cut short"),
    "empty": (lambda file: cut(file, 0), "is empty"),
    # Permissions would not hold back root. SQLite only reads a file whose header names a later way to write.
    "read-only": (lambda file: overwrite(file, 18, b"\x03"), "is read-only"),
}


@pytest.fixture
def data(tmp_path):
    """A school's folder, whose newest backup is itself damaged."""
    folder = shutil.copytree(RELEASED / "data", tmp_path / "a school")
    (folder / "backups").mkdir()
    (folder / "backups" / "anno-2025-09-03.zip").write_bytes((RELEASED / "backup.zip").read_bytes()[:50_000])
    for name in (GOOD, "anno-2025-09-01.zip"):
        shutil.copy(RELEASED / "backup.zip", folder / "backups" / name)
    return folder


@pytest.mark.parametrize("harm", HARMS)
def test_the_start_names_the_cause_and_a_command_that_brings_the_school_back(data, harm):
    do_harm, cause = HARMS[harm]
    do_harm(file := data / "anno.sqlite3")
    harmed = file.read_bytes()
    said = refusal(*SERVE, data)
    assert cause in said and str(file) in said and GOOD in said
    assert "not a backup" in refusal("restore", data / "backups" / "anno-2025-09-03.zip", "--data", data, "--replace")
    assert file.read_bytes() == harmed

    succeeds(*shlex.split(said[said.index("restore ") :].replace("\\", "/")))
    (aside,) = data.glob("anno-before-restore-*.sqlite3")
    assert aside.read_bytes() == harmed
    with opened(data) as app:
        assert Visitor(app).get("/healthz").status_code == 200
        assert "History, year 9" in Visitor(app).sign_in("Ms Marlowe").get("/home").text


def test_with_no_backup_it_says_how_to_start_afresh(tmp_path):
    (tmp_path / "anno.sqlite3").touch()
    assert "no good backup. Move the file away" in refusal(*SERVE, tmp_path)
    assert "is empty" in refusal("backup", tmp_path / "backup.zip", "--data", tmp_path)


@pytest.mark.parametrize("harm", ["overwritten", "cut", "empty"])
def test_damage_never_pushes_a_good_backup_out(data, harm, monkeypatch):
    monkeypatch.setattr(backups, "KEPT", 1)
    before = {file: file.read_bytes() for file in (data / "backups").iterdir()}
    with opened(data):
        db.session.remove()
        db.engine.dispose()
        HARMS[harm][0](data / "anno.sqlite3")
        for back_up in (lambda: backups.keep_daily(date(2030, 1, 1)), lambda: backups.save(data / "backups" / GOOD)):
            with pytest.raises(Unsound):
                back_up()
    assert {file: file.read_bytes() for file in (data / "backups").iterdir()} == before


@pytest.mark.parametrize("harm", ["overwritten", "empty"])
def test_harm_to_a_running_anno_shows_in_pages_backups_and_the_health_check(tmp_path, harm):
    with Server(tmp_path / "data") as server:
        master = Master(server)
        master.open_room(1)
        (server.data / "backups").mkdir()
        succeeds("backup", server.data / "backups" / GOOD, "--data", server.data)
        with closing(sqlite3.connect(file := server.data / "anno.sqlite3")) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or the journal would still hold good pages.
        if harm == "empty":
            cut(file, 0)
        else:
            overwrite(file, 40_000, b"\xa5" * 200_000)
        eventually(lambda: master.get("/healthz").status_code == 503)
        for path in ("/healthz", "/account/backup", f"{master.page}/people"):
            reply = master.get(path)
            said = words(reply.text)
            assert reply.status_code == 503, path
            assert "anno.sqlite3" in said and HARMS[harm][1] in said and GOOD in said and str(tmp_path) not in said
        assert f'anno restore "{server.data / "backups" / GOOD}"' in server.output
        assert "stop it" in refusal("restore", server.data / "backups" / GOOD, "--data", server.data)


def test_a_file_that_turns_read_only_is_not_called_busy_and_can_still_be_backed_up(data):
    with opened(data) as app:
        teacher = Visitor(app).sign_in("Ms Marlowe")
        db.session.remove()
        db.engine.dispose()
        HARMS["read-only"][0](data / "anno.sqlite3")
        for reply in (teacher.post("/courses", title="New"), teacher.get("/healthz")):
            assert reply.status_code == 503 and "anno.sqlite3 is read-only" in reply.text and GOOD in reply.text
        assert teacher.get("/account/backup").status_code == 200


def test_a_second_anno_says_where_the_first_is_and_a_crash_frees_the_folder(tmp_path):
    with Server(tmp_path / "data") as first:
        said = refusal(*SERVE, first.data)
        assert "already running" in said and first.url in said
        first.kill()
        first.start()
        assert Master(first).get("/home").status_code == 200


def test_one_window_asks_about_damage_and_a_late_yes_spares_data_that_is_good_again(data, monkeypatch):
    file, starts, questions = data / "anno.sqlite3", [], []
    good = file.read_bytes()
    cut(file, 0)

    def start(_arguments, standalone_mode):
        with opened(data):
            starts.append(file.stat().st_size)

    def ask(question, _style):
        questions.append(question)
        desktop._run([])  # The second double click.
        file.write_bytes(good)
        return desktop._YES

    shutil.rmtree(data / "backups")
    monkeypatch.setattr(cli, "main", start)
    monkeypatch.setattr(desktop, "_show", ask)
    desktop._run([])
    assert (len(questions), len(starts), list(data.glob("*before-restore*"))) == (1, 1, [])


def test_a_stopped_anno_leaves_all_its_data_in_one_file(tmp_path):
    with Server(tmp_path / "data") as server:
        Master(server).open_room(1)
        server.interrupt()
    assert [file.name for file in (tmp_path / "data").glob("anno.sqlite3*")] == ["anno.sqlite3"]
