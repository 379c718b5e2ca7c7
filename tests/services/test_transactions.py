"""A request's first write may go on from what it has read, but only while that is still true."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from anno.models import Lesson, by_key, db
from anno.services.access import lock
from anno.services.transactions import is_up_to_date, transaction
from tests.support.lessons import lesson_with


@pytest.fixture
def lesson(app, teacher):
    """As a request has it: just read, by a session that has not written."""
    lesson_id = lesson_with(teacher).id
    with app.app_context():
        yield by_key(Lesson, lesson_id)


@transaction()
def count_up(lesson):
    lock(lesson)
    lesson.revision += 1
    return is_up_to_date()


def count_up_elsewhere(app, lesson_id):
    def in_another_request():
        with app.app_context():
            count_up(by_key(Lesson, lesson_id))

    with ThreadPoolExecutor(1) as thread:
        thread.submit(in_another_request).result()


def test_on_sqlite_nothing_is_read_again_if_nobody_has_written(lesson):
    assert count_up(lesson) == (db.engine.dialect.name == "sqlite")


def test_a_write_that_came_between_is_not_lost(app, lesson):
    before = lesson.revision
    count_up_elsewhere(app, lesson.id)
    count_up(lesson)
    assert lesson.revision == before + 2


def test_nor_is_one_that_came_between_two_of_the_requests_own(app, lesson):
    before = lesson.revision
    count_up(lesson)
    count_up_elsewhere(app, lesson.id)
    by_key(Lesson, lesson.id)  # A new read, which is up to date though the object is not.
    count_up(lesson)
    assert lesson.revision == before + 3


def test_a_change_that_was_made_before_the_transaction_is_not_written(lesson):
    lesson.locked = True
    count_up(lesson)
    db.session.expire_all()
    assert not lesson.locked
