"""The disk or the database fails in mid-lesson: a clear message, no false "saved", and recovery with no restart."""

import json
import sqlite3
from contextlib import closing, contextmanager
from functools import partial

import psutil
import psycopg
import pytest

from tests.support.remote import Master, at_once, eventually
from tests.support.server import Server

FULL, BUSY = "Not saved: the disk that holds", "Not saved: the database is busy or out of reach"
NO_SPACE = """
CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
    AS $$ BEGIN RAISE 'Auf dem Gerät ist kein Speicherplatz mehr verfügbar' USING ERRCODE = 'disk_full'; END $$;
CREATE CONSTRAINT TRIGGER no_space AFTER INSERT OR UPDATE ON drafts
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_space();
CREATE CONSTRAINT TRIGGER no_space AFTER INSERT ON moves INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION no_space();
"""


@contextmanager
def files_cannot_grow(server):
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("Only Linux can limit the files of a running process.")
    process = psutil.Process(server.process.pid)
    before = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, before[1]))  # Enough for its log, and less than one page with a header.
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, before)


@contextmanager
def full_disk(server):
    """Either way it is the commit that fails, after every statement has gone well."""
    if url := server.environment.get("ANNO_DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(NO_SPACE)
            try:
                yield
            finally:
                connection.execute("DROP FUNCTION no_space CASCADE")
    else:
        with files_cannot_grow(server):
            yield


@contextmanager
def locked(server):
    url = server.environment.get("ANNO_DATABASE_URL")
    with closing(psycopg.connect(url) if url else sqlite3.connect(server.data / "anno.sqlite3")) as connection:
        connection.execute("LOCK lessons IN EXCLUSIVE MODE" if url else "BEGIN IMMEDIATE")
        yield


@contextmanager
def stopped(postgres):
    postgres.stop()
    try:
        yield
    finally:
        postgres.start()


def rides_out(fault, message, server, master, meanwhile=lambda: None):
    (phone,) = master.open_room(1)
    revision = master.press()
    place, row = phone.draft(), phone.row()

    def stored():
        (draft,) = server.rows("SELECT answer FROM drafts WHERE round_id = :it", it=place["round"])
        return json.loads(draft.answer)["row"]

    assert phone.answer(place, row=row).status_code == 200
    with phone.stream() as stream:
        stream.reaches(revision)
        with fault:
            for reply in at_once(partial(phone.answer, place, row=row[::-1]), partial(master.move, "next", revision)):
                assert reply.status_code == 503 and reply.text.startswith(message)
            meanwhile()
        assert (stored(), master.revision()) == (row, revision)
        assert phone.answer(place, row=row[::-1]).status_code == 200
        assert stored() == row[::-1]
        stream.reaches(master.press())


def test_a_full_disk(running):
    rides_out(full_disk(running), FULL, running, running.master)


def test_a_locked_database(running):
    def screens_still_show():
        assert running.master.get(running.master.page).status_code == 200

    rides_out(locked(running), BUSY, running, running.master, screens_still_show)


def test_an_upload_with_no_room_for_it(running):
    with files_cannot_grow(running):
        reply = running.master.post("/courses", title="x" * 270_000)
    assert reply.status_code == 503 and reply.text.startswith(FULL)


def test_a_postgresql_restart(postgres, tmp_path):
    with Server(tmp_path / "data", ANNO_DATABASE_URL=postgres.new_database()) as server:
        master = Master(server)

        def pages_say_so():
            page = master.get("/home")
            assert page.status_code == 503 and BUSY in page.text
            assert master.get("/healthz").status_code == 503

        rides_out(stopped(postgres), BUSY, server, master, pages_say_so)
        revision = master.press("all", "next", "next")
        master.do(f"{master.page}/timer", seconds=1)
        eventually(lambda: master.revision() > revision)
