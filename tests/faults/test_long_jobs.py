"""A long job that is cut off is all or nothing, and lets others write while it runs."""

import subprocess
import sys
import time

from sqlalchemy import func, select

from anno.commands.opening import opened
from anno.models import Base, db
from anno.services.accounts import teachers
from anno.services.content import browsing, imports, library
from anno.services.teaching import courses
from tests.support.server import Server

# Every step is a transaction, and the process dies after so many of them.
CUT_OFF = """
import itertools, os, sys
from anno.commands.opening import opened
from anno.services import jobs
from anno.services.accounts import teachers
from anno.services.content import imports, packs
from anno.services.teaching import courses, demo

def until_cut(slices, job):
    left = itertools.count(slices, -1)
    jobs.give_way = lambda: next(left) or os._exit(9)
    job()

jobs.SLICE_SECONDS = 0
with opened(sys.argv[1], ANNO_DATABASE_URL=sys.argv[2] or None):
    teacher = teachers.placeholder()
    until_cut({})
"""
CARDS = "\n".join(["series,title,date", *(f"Series {one // 4},Event {one},{1500 + one}" for one in range(40))]).encode()


def row_counts():
    db.session.rollback()
    tables = (table for table in Base.metadata.sorted_tables if table.name != "invitations")
    return {table.name: db.session.scalar(select(func.count()).select_from(table)) for table in tables}


def test_jobs_that_are_killed_leave_nothing_to_see_and_the_next_start_erases_the_rest(new_database, tmp_path):
    url, data = new_database(), tmp_path / "data"

    def cut_off(job):
        command = [sys.executable, "-c", CUT_OFF.format(job), data, url or ""]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        assert done.returncode == 9, done.stderr

    with opened(data, ANNO_DATABASE_URL=url):
        teacher = teachers.placeholder()
        kept = imports.confirm(imports.begin(teacher, CARDS, "Kept.csv", ""), teacher, "")
        pending = imports.begin(teacher, CARDS, "More.csv", "")
        before = row_counts()
        doomed = imports.confirm(imports.begin(teacher, CARDS, "Doomed.csv", ""), teacher, "")

        cut_off("70, lambda: demo.add(teacher)")
        cut_off(f"6, lambda: imports.confirm(imports.owned(teacher, {pending.id}), teacher, '', packs.of(teacher)[-1])")
        cut_off(f"0, lambda: packs.remove(packs.owned(teacher, {doomed.id}))")

        left = row_counts()
        assert left["results"]
        assert left["cards"] > before["cards"]
        assert left["packs"] == 3
        assert courses.of(teacher) == courses.recent_lessons(teacher) == []
        assert [(box.title, box.cards) for box in browsing.of(teacher) if box.pack] == [("Kept", 40)]
        assert [pack.key for pack in library.shelf(teacher.id) if not pack.shipped] == [str(kept.id)]
        db.session.rollback()

        with Server(data, ANNO_DATABASE_URL=url):
            deadline = time.monotonic() + 60
            while row_counts() != before:
                assert time.monotonic() < deadline, row_counts()
                time.sleep(0.1)
        imports.confirm(imports.owned(teacher, pending.id), teacher, "", kept)
        assert browsing.find(teacher, str(kept.id)).cards == 80
