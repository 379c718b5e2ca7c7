"""What others see and can do between a long job's transactions."""

import sys
import threading
from contextvars import Context

import pytest
from sqlalchemy import func, select

from anno.models import Base, Course, Lesson, Pupil, db
from anno.models.base import UNFINISHED
from anno.rules.messages import Refusal
from anno.services import jobs
from anno.services.content import leftovers, library
from anno.services.game import lessons
from anno.services.people import identity
from anno.services.teaching import courses, homework
from anno.services.transactions import transaction
from anno.web.shared.giving_way import giving_way
from tests.support.people import Visitor


def count(table):
    return db.session.scalar(select(func.count()).select_from(table))


def opens(visitor, path):
    reply = visitor.get(path, follow_redirects=True)
    return reply.status_code == 200 and reply.request.path != "/join"


def test_another_writes_before_the_job_has_ended(app, teacher):
    made = Course(owner_id=teacher.id, title="Slow")
    seen = []

    def write():
        with app.app_context():
            courses.create(teacher, "Quick")
            seen.extend(course.title for course in courses.of(teacher))

    other = threading.Thread(target=Context().run, args=[write])

    def steps():
        other.start()
        while other.is_alive():
            yield

    db.session.expunge(teacher)
    with jobs.making(made, steps()):
        assert seen == ["Quick"]
    assert [course.title for course in courses.of(teacher)] == ["Quick", "Slow"]


@pytest.mark.parametrize("mishap", ["a refusal", "another host's start"])
def test_a_job_that_fails_leaves_nothing(teacher, monkeypatch, mishap):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    made = Course(owner_id=teacher.id, title="Slow")

    def steps():
        lessons.create(made)
        yield
        if mishap == "a refusal":
            courses.create(teacher, "")
        jobs.give_up_unfinished()

    with pytest.raises(Refusal), jobs.making(made, steps()):
        pass
    assert (courses.of(teacher), count(Lesson)) == ([], 1)
    leftovers.clear()
    assert count(Course) == count(Lesson) == 0


def test_a_deleted_course_is_shut_to_everyone_before_it_is_erased(app, teacher, owner, colleague):
    empty = {table.name: count(table) for table in Base.metadata.sorted_tables if table.name != "attempts"}
    course = courses.create(teacher, "History")
    courses.share(course, teacher, "Colleague")
    courses.set_board(course, on=True)
    lesson = lessons.create(course)
    lessons.open_room(lesson)
    ada = Visitor(app).join(lesson, "Ada")
    series = library.shipped()[0].series[0].key
    work = homework.set_series(course, teacher, [series], "easy", "", None, "first")
    personal_code = db.session.scalar(select(Pupil.code))
    wall = f"/lessons/{lesson.id}"
    ticket = owner.get(wall).text.split('data-ticket="')[1].split('"')[0]
    doors = [
        (owner, wall),
        (owner, f"/screen?ticket={ticket}"),
        (colleague, f"/courses/{course.id}"),
        (ada, ada.page),
        (Visitor(app), f"/j/{lesson.code}"),
        (Visitor(app), f"/j/{work.code}"),
        (Visitor(app), f"/board/{course.board_token}"),
    ]
    assert [path for who, path in doors if not opens(who, path)] == []
    assert identity.read_slip("phone", "127.0.0.1", "Ada", personal_code)

    lessons.hide_course(course.id)
    assert count(Lesson) == 1
    assert [path for who, path in doors if opens(who, path)] == []
    assert identity.trusted("phone") == []
    with pytest.raises(Refusal):
        identity.read_slip("phone", "127.0.0.1", "Ada", personal_code)

    leftovers.clear()
    assert {name: count(Base.metadata.tables[name]) for name in empty} == empty


def test_the_usual_switch_interval_comes_back_whichever_work_ends_first(owner):
    usual = sys.getswitchinterval()
    first, second = giving_way(), giving_way()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert sys.getswitchinterval() < usual
    second.__exit__(None, None, None)
    assert owner.get("/courses/999999").status_code == 404
    assert sys.getswitchinterval() == pytest.approx(usual, abs=2e-6)


def test_a_sample_course_that_is_being_made_is_not_begun_again(teacher, owner):
    with transaction():
        db.session.add(Course(owner_id=teacher.id, title="Sample", simulated=True, hidden=UNFINISHED))
    assert "is being made" in owner.post("/courses/demo").text
