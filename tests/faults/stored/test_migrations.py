"""Upgrades lose nothing."""

import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine, select, text

from anno.commands.opening import opened
from anno.factory import database_url
from anno.models import Base, Course, db, engine, schema
from anno.services.accounts import teachers
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.support.commands import refusal


@pytest.fixture
def old(new_database, tmp_path):
    database = new_database()
    with opened(tmp_path / "data", ANNO_DATABASE_URL=database):
        courses.create(teachers.placeholder(), "History")
    return {"data": tmp_path / "data", "ANNO_DATABASE_URL": database}


def titles():
    return db.session.scalars(select(Course.title)).all()


@pytest.mark.parametrize("is_migrated", [True, False], ids=["migrated", "new"])
def test_a_database_has_the_tables_that_the_models_describe(new_database, tmp_path, is_migrated):
    head = ScriptDirectory.from_config(schema.alembic_config()).get_current_head()
    made = create_engine(database_url(new_database(), tmp_path), poolclass=NullPool)
    engine.configure(made)
    schema.migrate(made, head if is_migrated else "head")
    with made.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert (context.get_current_revision(), compare_metadata(context, Base.metadata)) == (head, [])
        if made.dialect.name == "sqlite":  # Alembic does not compare this, and drops it when it rebuilds a table.
            counted = connection.scalars(text("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'"))
            with_ids = {one.name for one in Base.metadata.sorted_tables if one.autoincrement_column is not None}
            assert set(counted) == with_ids


def test_an_upgrade_keeps_the_data_and_first_puts_a_sqlite_file_aside(old, upgrade_anno):
    assert not list(old["data"].glob("*before-upgrade*"))
    upgrade_anno()
    with opened(**old):
        assert titles() == ["History, upgraded"]
        with transaction():
            db.session.execute(text("DELETE FROM teachers"))
        assert titles() == []  # Links are enforced again.
    if not old["ANNO_DATABASE_URL"]:
        (copy,) = old["data"].glob("anno-before-upgrade-*.sqlite3")
        with closing(sqlite3.connect(copy)) as connection:
            assert connection.execute("SELECT title FROM courses").fetchall() == [("History",)]


def test_an_upgrade_that_fails_changes_nothing(old, upgrade_anno, monkeypatch):
    migrations = schema.MIGRATIONS
    upgrade_anno('op.execute("DROP TABLE no_such_table")')
    assert "no_such_table" in refusal("demo", "--data", old["data"], database=old["ANNO_DATABASE_URL"])
    monkeypatch.setattr(schema, "MIGRATIONS", migrations)
    with opened(**old):
        assert titles() == ["History"]


def test_data_from_a_newer_anno_is_refused(old):
    with opened(**old), transaction():
        db.session.execute(text("UPDATE alembic_version SET version_num = 'future'"))
    serve = ("serve", "--host", "127.0.0.1", "--port", 0, "--no-browser", "--data", old["data"])
    assert "newer Anno" in refusal(*serve, database=old["ANNO_DATABASE_URL"])
