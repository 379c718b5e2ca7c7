"""Each limit holds, and its refusal names it."""

import http.client
from contextlib import closing

import pytest
from sqlalchemy import func, insert, select

from anno.formats.limits import MAX_UPLOAD, MEGABYTE
from anno.models import Attempt, Phone, Presence, db
from anno.services.people import roster, teams
from anno.services.transactions import transaction
from anno.web.shared.links import seal
from tests.support.lessons import lesson_with
from tests.support.people import Visitor
from tests.support.remote import Remote, stalled

SCHOOL = "10.1.1.1"


@pytest.fixture
def lesson(teacher):
    return lesson_with(teacher)


def count(table):
    return db.session.scalar(select(func.count()).select_from(table))


def test_300_pupils_join_from_one_address_while_wrong_codes_are_throttled(app, lesson):
    guesser, code, guesses = Visitor(app, SCHOOL), lesson.code, []
    for number in range(300):
        pupil = Visitor(app, SCHOOL)
        if number % 10 == 0:
            guesses.append(guesser.post("/join", code="WRONG").status_code)
            assert pupil.post("/join", code="TYPO").status_code == 422
        pupil.do(pupil.do("/join", code=code), name=f"Pupil {number}")
    assert count(Presence) == 300
    assert guesses == [422] * 10 + [429] * 20
    assert guesser.post("/join", code=code).status_code == 429


def test_a_guesser_who_clears_cookies_is_stopped_and_the_qr_code_still_works(app, lesson):
    with transaction():
        db.session.execute(insert(Attempt), [{"key": f"codes:{SCHOOL}"}] * 299)
    assert [Visitor(app, SCHOOL).get("/j/WRONG").status_code for _ in range(2)] == [422, 429]
    assert Visitor(app, SCHOOL).get(f"/j/{lesson.code}?s=guessed").status_code == 429
    assert Visitor(app, SCHOOL).do(f"/j/{lesson.code}?s={seal(lesson.code)}", name="Ada") == f"/play/{lesson.id}"
    assert Visitor(app, "10.2.2.2").get(f"/j/{lesson.code}").status_code == 200


def test_500_teams(app, owner, lesson):
    owner.do(f"/lessons/{lesson.id}/grouping", how="add", count=499)
    Visitor(app).join(lesson, "Ada")
    late = Visitor(app).join(lesson, "Late", None)
    for reply in (late.post(f"{late.page}/team"), owner.post(f"/lessons/{lesson.id}/grouping", how="add")):
        assert reply.status_code == 422 and "500 teams" in reply.text
    assert len(teams.seats_of(lesson)) == 500
    late.do(f"{late.page}/team", team=teams.seats_of(lesson)[0].team_id)


def test_5000_phones(app, lesson):
    with transaction():
        pupil = roster.new_pupil(lesson.course_id, "Many")
        phones = [{"lesson_id": lesson.id, "pupil_id": pupil.id, "token": str(number)} for number in range(4999)]
        db.session.execute(insert(Phone), phones)
    last = Visitor(app).join(lesson, "Last", None)
    reply = Visitor(app).post(f"/j/{lesson.code}", name="One more")
    assert reply.status_code == 422 and "5,000 phones" in reply.text
    assert last.do(f"/j/{lesson.code}", name="Last") == last.page
    assert count(Phone) == 5000


def test_a_title_of_200_characters(owner, lesson):
    lessons = f"/courses/{lesson.course_id}/lessons"
    assert "200 characters" in owner.post(lessons, title="x" * 201).text
    assert owner.do(lessons, title="x" * 200)


def test_an_upload_that_declares_too_much_is_refused_before_it_is_sent(running):
    with closing(http.client.HTTPConnection("127.0.0.1", running.port, timeout=10)) as connection:
        headers = {"Content-Length": str(2 * MAX_UPLOAD), "Content-Type": "multipart/form-data; boundary=b"}
        connection.request("POST", "/courses", headers=headers | {"HX-Request": "true"})
        reply = connection.getresponse()
        assert reply.status == 413 and b"50 MB" in reply.read()


@pytest.mark.parametrize("chunked", [False, True])
def test_an_upload_of_50_mb_arrives_and_a_larger_one_is_refused(running, chunked):
    def upload(megabytes):
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="big"\r\n\r\n'
        tail = b'\r\n--b\r\nContent-Disposition: form-data; name="title"\r\n\r\nHistory\r\n--b--\r\n'
        parts = [head, *[b"x" * MEGABYTE] * megabytes, tail]
        headers = {"Content-Type": "multipart/form-data; boundary=b", "X-CSRFToken": running.master.csrf}
        headers |= {} if chunked else {"Content-Length": str(sum(map(len, parts)))}
        return running.master.open("/courses", "POST", headers, body=iter(parts))

    assert upload(50).status_code == 302  # The field after the file was read.
    refused = upload(52)
    assert refused.status_code == 413 and "50 MB" in refused.text


def test_only_a_signed_in_teacher_may_send_much_and_the_rest_is_refused_unread(running):
    master = running.master
    (phone,) = master.open_room(1)
    gone = Remote(running).sign_in("Owner")
    copied = gone.cookie
    gone.do("/sign-out")
    form, upload = "application/x-www-form-urlencoded", "multipart/form-data; boundary=b"
    for cookie, path, kind, size, limit in (
        ("", f"{phone.page}/draft", form, 70_000, "64 kB"),
        (phone.cookie, f"{phone.page}/draft", "application/json", 70_000, "64 kB"),
        (phone.cookie, f"/j/{master.lesson.code}", form, 2_000_000, "64 kB"),
        (phone.cookie, "/imports", upload, 70_000, "64 kB"),
        (copied, "/imports", upload, 70_000, "64 kB"),
        (master.cookie, f"{phone.page}/draft", upload, 70_000, "64 kB"),
        (master.cookie, "/courses", form, 2_000_000, "1 MB"),
    ):
        headers = {"Cookie": cookie, "Content-Type": kind, "Content-Length": str(size), "HX-Request": "true"}
        reply = Remote(running).open(path, "POST", headers)  # The body never comes.
        assert reply.status_code == 413 and f"the limit is {limit}" in reply.text, path
    unannounced = phone.open(f"{phone.page}/draft", "POST", {"Content-Type": form}, body=iter([b"a=&" * 40_000]))
    assert unannounced.status_code == 413
    with stalled(running.port, f"GET /join HTTP/1.1\r\nCookie: {'x' * 70_000}") as connection:
        assert b"64 kB" in connection.makefile("rb").read()


def test_deeply_nested_json_is_refused(app, teacher):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"))
    phone = Visitor(app).join(lesson, "Ada")
    nested = '{"unknown": ' + "[" * 15_000
    headers = {"X-CSRFToken": phone.csrf, "Content-Type": "application/json"}
    assert phone.open(f"{phone.page}/draft", method="POST", headers=headers, data=nested).status_code in (400, 422)
    assert phone.post(f"{phone.page}/move", revision=0, kind="next", answer=nested).status_code in (400, 422)


def test_20000_names_are_refused_and_nobody_is_added(owner, lesson):
    names = "\n".join(f"Pupil {number}" for number in range(20_000))
    assert "at most 5,000 names" in owner.post(f"/courses/{lesson.course_id}/pupils", names=names).text
    assert roster.pupils_of(lesson.course_id) == []
