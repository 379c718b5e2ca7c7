"""Who may do what, on a network where pupils can reach every address."""

import csv
import io
import time
from datetime import timedelta
from html import unescape

import pytest
from sqlalchemy import func, select, update

from anno.commands.opening import opened
from anno.models import Attempt, Invitation, Lesson, Phone, db
from anno.models.base import now
from anno.services.accounts import teachers
from anno.services.content import library
from anno.services.people import roster
from anno.services.teaching import courses, homework
from anno.services.transactions import transaction
from anno.web.shared.links import seal
from tests.support.lessons import lesson_with
from tests.support.people import PASSWORD, Visitor, words
from tests.support.remote import Remote, Stream

MARKUP = '<img src=x>"=1+1'


@pytest.fixture
def lesson(teacher):
    return lesson_with(teacher, ("easy", "1066 1492 1789"))


def pupil_in(lesson):
    (pupil,) = roster.pupils_of(lesson.course_id)
    return pupil


def fail_often(visitor, name, times):
    return [visitor.post("/sign-in", name=name, password="a guess").status_code for _ in range(times)]


def test_a_first_start_has_its_own_key_no_password_and_a_link_that_works_once(tmp_path):
    with opened(tmp_path / "other", ANNO_DATABASE_URL=None) as other:
        other_key = other.secret_key
    with opened(tmp_path / "data", ANNO_DATABASE_URL=None) as app:
        assert app.secret_key != other_key and len(app.secret_key) >= 32
        teachers.placeholder()  # As `anno demo` leaves it.
        printed, visitor = [teachers.invite(), teachers.invite()], Visitor(app)
        assert visitor.post("/sign-in", name="", password="").status_code == 422
        assert visitor.post("/welcome/guessed", name="Pupil", password=PASSWORD).status_code == 404
        assert visitor.do(f"/welcome/{printed[1]}", name="Owner", password=PASSWORD) == "/home"
        for token in printed:
            assert Visitor(app).post(f"/welcome/{token}", name="Pupil", password=PASSWORD).status_code == 404


def test_a_later_teacher_needs_a_fresh_invitation_and_sees_only_what_is_shared(app, teacher, lesson):
    stale, newcomer = teachers.invite(), Visitor(app)
    with transaction():
        db.session.execute(update(Invitation).values(created=now() - timedelta(days=15)))
    assert newcomer.post(f"/welcome/{stale}", name="New", password=PASSWORD).status_code == 404
    newcomer.do(f"/welcome/{teachers.invite()}", name="New", password=PASSWORD)
    assert not teachers.named("New").first
    assert newcomer.get(f"/lessons/{lesson.id}").status_code == 404
    courses.share(lesson.course, teacher, "New")
    assert newcomer.get(f"/lessons/{lesson.id}").status_code == 200


def test_the_cookie_keeps_a_seat_and_a_forged_one_does_not(app, lesson):
    ada, back = Visitor(app).join(lesson, "Ada"), Visitor(app, "10.0.0.9")
    cookie = ada.client.get_cookie("anno_session")
    assert cookie.expires and cookie.http_only
    back.client.set_cookie("anno_session", cookie.value)
    assert back.get(f"/j/{lesson.code}").location == ada.page and back.get(ada.page).status_code == 200
    back.client.set_cookie("anno_session", cookie.value.rpartition(".")[0] + ".forged")
    assert back.get(ada.page).location == "/join"


@pytest.mark.parametrize("proof", ["code", "tap"])
def test_a_claimed_name_takes_the_personal_code_or_the_teachers_tap(app, owner, lesson, proof):
    ada = Visitor(app).join(lesson, "Ada")
    other = Visitor(app).join(lesson, "ada", None)
    owner.do(f"/lessons/{lesson.id}/move", kind="next", revision=0)
    place = ada.draft()  # The tap takes the seat from this phone.
    assert other.answer(place, row=[0, 1, 2]).status_code == 422
    assert other.post(f"{other.page}/code", code="WRONG").status_code == 422
    if proof == "code":
        other.do(f"{other.page}/code", code=pupil_in(lesson).code.lower())
    else:
        owner.do(f"/lessons/{lesson.id}/phones/{db.session.scalar(select(Phone.id).where(Phone.waiting))}", on="y")
    assert other.answer(place, row=[0, 1, 2]).status_code == 200


def test_a_free_name_gives_a_seat_but_neither_past_results_nor_homework(app, teacher, lesson):
    roster.enrol(lesson.course, [("Ada", "")])
    series = library.shipped()[0].series[0].key
    work = homework.set_series(lesson.course, teacher, [series], "easy", "", None, "first")
    phone, ada = Visitor(app).join(lesson, "Ada"), pupil_in(lesson)
    assert Visitor(app).get(f"/me/{ada.id}").status_code == 404
    assert work.title not in words(phone.get(f"/me/{ada.id}").text)
    assert phone.post(f"/h/{work.code}", name="Ada").status_code == 422
    assert phone.post(f"/h/{work.code}", pupil=ada.id).status_code == 422
    assert phone.do(f"/h/{work.code}", name="Ada", code=ada.code).startswith("/play/")
    assert work.title in words(phone.get(f"/me/{ada.id}").text)


def test_the_teacher_renames_locks_and_changes_the_code(app, owner, lesson):
    room, ada, code = f"/lessons/{lesson.id}", Visitor(app).join(lesson, "Rude"), lesson.code
    owner.do(f"{room}/pupils/{pupil_in(lesson).id}/name", name="Ada")
    assert "Rude" not in owner.screen(room) and "Ada" in owner.screen(room)
    owner.do(f"{room}/room", setting="locked", on="y")
    assert "locked" in Visitor(app).post(f"/j/{code}", name="Late").text
    owner.do(f"{room}/room", setting="locked")
    owner.do(f"{room}/code")
    assert "No lesson has that code" in Visitor(app).post(f"/j/{code}?s={seal(code)}", name="Late").text
    assert ada.get(ada.page).status_code == 200
    Visitor(app).join(db.session.get(Lesson, lesson.id), "Late")


def test_a_stream_needs_a_ticket_and_ends_when_its_seat_is_moved_or_removed(running):
    master = running.master
    moved, removed = master.open_room(2)
    with Stream(running.port, moved.ticket().rpartition(".")[0] + ".forged") as forged:
        forged.wait_for("HTTP/1.1 403")
    seats = running.rows("SELECT * FROM presences WHERE lesson_id = :it ORDER BY pupil_id", it=master.lesson.id)
    for phone, seat, action in ((moved, seats[0], "place"), (removed, seats[1], "delete")):
        ticket = phone.ticket()
        with Stream(running.port, ticket) as stream:
            stream.reaches(0)
            master.do(f"{master.page}/pupils/{seat.pupil_id}/{action}", here="y", team=seats[1].team_id)
            stream.wait_for("event: gone")
        assert phone.get("/screen", query_string={"ticket": ticket}).status_code == 410


def test_wrong_passwords_are_throttled_but_the_teachers_own_browser_is_not(app, owner):
    pupil = Visitor(app)
    assert fail_often(pupil, "Owner", 11) == [422] * 10 + [429]
    assert pupil.post("/sign-in", name="Owner", password=PASSWORD).status_code == 429
    for name in ("Owner:known", "Owner:127.0.0.1"):  # A name must not be able to spell the key of another count.
        fail_often(pupil, name, 10)
    assert "current" not in owner.post("/account/password", current=PASSWORD, password="short").headers["X-Field"]
    owner.do("/sign-out")
    assert owner.sign_in("Owner").get("/home").status_code == 200
    with transaction():
        db.session.execute(update(Attempt).values(at=now() - timedelta(minutes=6)))
    assert pupil.sign_in("Owner").get("/home").status_code == 200


def test_a_personal_code_cannot_be_guessed_by_clearing_cookies(app, lesson):
    Visitor(app).join(lesson, "Ada")
    for tries in [[422] * 5 + [429]] * 4 + [[429] * 6]:
        guesser = Visitor(app).join(lesson, "Ada", None)
        assert [guesser.post(f"{guesser.page}/code", code="WRONG").status_code for _ in range(6)] == tries
    assert db.session.scalar(select(func.count()).where(~Phone.waiting)) == 1


def test_behind_a_proxy_a_guess_counts_against_the_address_that_the_proxy_added(running):
    for address in ("198.51.100.1", "198.51.100.2"):  # Only ever a header's text.
        guesser = Remote(running, headers={"X-Forwarded-For": f"203.0.113.7, {address}"})
        guesser.post("/join", code="WRONG")
    counted = {key for (key,) in running.rows("SELECT key FROM attempts WHERE key LIKE 'codes:%'")}
    assert {"codes:198.51.100.1", "codes:198.51.100.2"} <= counted and "codes:203.0.113.7" not in counted


def test_a_csrf_token_lasts_as_long_as_the_page(app, lesson, monkeypatch):
    phone, later = Visitor(app), time.time() + 30 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert phone.post(f"/j/{lesson.code}", name="Ada").status_code == 200


def test_pages_allow_no_inline_script_no_eval_and_no_other_host_and_set_only_annos_cookies(app, lesson):
    browser = Visitor(app)
    replies = [browser.post("/sign-in", name="Owner", password=PASSWORD, remember="y")]
    replies += [browser.get(path) for path in ("/home", "/join", "/nothing", f"/lessons/{lesson.id}")]
    for reply in replies:
        policy = {rule.split()[0]: rule.split()[1:] for rule in reply.headers["Content-Security-Policy"].split(";")}
        assert policy.get("script-src", policy["default-src"]) == ["'self'"]
        assert {source for rule in policy.values() for source in rule if source[0] != "'"} <= {"data:", "blob:"}
    cookies = {line.split("=")[0] for reply in replies for line in reply.headers.getlist("Set-Cookie")}
    assert cookies == {"anno_session", "anno_remember", "anno_browser"}


def test_peoples_text_stays_text_in_pages_streams_headers_and_spreadsheets(running):
    master = running.master
    master.open_room()
    ((course,),) = running.rows("SELECT course_id FROM lessons WHERE id = :it", it=master.lesson.id)
    master.do(f"/courses/{course}/settings", title=f"../{MARKUP}\r\nX-Mine: yes")
    phone = Remote(running).join(master.lesson, f"={MARKUP}")
    master.press()
    place = phone.draft()
    master.do(f"{master.page}/teams/{place['seat']}/name", name=MARKUP)
    with phone.stream() as stream:
        master.do(f"{master.page}/rounds/{place['round']}/hint", hint=f"{MARKUP}\revent: gone\r\rThe end")
        stream.wait_for("The end")
        assert b"<img src=x" not in stream.heard and b"event: gone" not in stream.heard.splitlines()
    phone.answer(row=phone.row())
    master.press("next", "all")
    for path in (master.page, f"{master.page}/people", f"{master.page}/scores", f"/courses/{course}/standings"):
        page = master.get(path).text
        assert MARKUP in unescape(page) and "<img src=x" not in page
    export = master.get(f"/courses/{course}/standings.csv")
    assert "X-Mine" not in export.headers and not {"/", "<"} & set(export.headers["Content-Disposition"])
    cells = [cell for row in csv.reader(io.StringIO(export.text)) for cell in row if MARKUP in cell]
    assert cells and not any(cell.startswith("=") for cell in cells)
