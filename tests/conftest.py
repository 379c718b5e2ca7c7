import os
import time

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import delete

from anno.factory import create_app
from anno.models import Attempt, Course, Erratum, Invitation, Pack, Picture, SignOut, Teacher, db
from anno.models.packs import PendingImport
from anno.services.accounts import teachers
from anno.services.transactions import transaction
from tests.support.outside.postgres import Postgres
from tests.support.people import PASSWORD, Visitor

settings.register_profile(
    "anno", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("anno")

TEACHERS = ("Owner", "Colleague")

collect_ignore = ["plugins"]  # They only run in a copy of the project.


def pytest_configure():
    """The tests and all that they start are in the time zone where it is noon, so that today stays the same day."""
    if hasattr(time, "tzset"):
        os.environ["TZ"] = f"Etc/GMT{time.gmtime().tm_hour - 12:+}"  # These names count hours to the west.
        time.tzset()


def pytest_addoption(parser):
    parser.addoption("--kills", type=int, help="How often to kill the server under load: 3, or in CI 5.")
    parser.addoption("--windows", action="store_true", help="Try the installer in dist/. installer/check does.")
    parser.addoption("--fresh-debian", action="store_true", help="Follow the hosting recipe in a new Debian, as root.")


def pytest_ignore_collect(collection_path, config):
    """Each of these takes minutes and installs much, so it is run before a release."""
    option = {"windows": "--windows", "test_hosting.py": "--fresh-debian"}.get(collection_path.name)
    return True if option and not config.getoption(option) else None


def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(("tests/browser/", "tests/faults/", "tests/bench/")):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.close()


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def new_database(request):
    """Makes an empty database and gives its ANNO_DATABASE_URL, which for SQLite is nothing."""
    return request.getfixturevalue("postgres").new_database if request.param == "postgresql" else lambda: None


@pytest.fixture(scope="session")
def shared_app(new_database, tmp_path_factory):
    app = create_app(
        tmp_path_factory.mktemp("data"), ANNO_DATABASE_URL=new_database(), ANNO_PUBLIC_URL="", TESTING=True
    )
    app.config["ANNO_HOST"] = "192.168.1.20"
    with app.app_context():
        for name in TEACHERS:
            teachers.accept(teachers.invite(), name, PASSWORD)
    yield app
    with app.app_context():
        db.engine.dispose()


@pytest.fixture
def app(shared_app):
    """An application with two teachers and nothing else, on each database, with its context entered."""
    with shared_app.app_context():
        yield shared_app
        with transaction():
            for table in (Course, Erratum, Pack, PendingImport, Picture, Attempt, Invitation, SignOut):
                db.session.execute(delete(table))
            db.session.execute(delete(Teacher).where(Teacher.name.not_in(TEACHERS)))


@pytest.fixture
def teacher(app):
    return teachers.named("Owner")


@pytest.fixture
def owner(app):
    """That teacher's browser."""
    return Visitor(app).sign_in("Owner")


@pytest.fixture
def colleague(app):
    return Visitor(app).sign_in("Colleague")
