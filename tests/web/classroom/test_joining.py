"""Getting a seat, keeping it, and proving a name."""

import re

import pytest

from anno.models import Attempt, Lesson, db
from anno.services import addresses
from anno.services.game import lessons, play
from anno.services.people import register, roster, teams
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.support.lessons import lesson_with, press, seats_in
from tests.support.people import Visitor, words

ROUND = ("easy", "1066 1492 1789")


@pytest.fixture
def lesson(teacher):
    return lesson_with(teacher, ROUND)


def test_the_lobby_shows_the_code_and_an_address_that_phones_can_reach(owner):
    url = owner.do("/play-now")
    lesson = db.session.get(Lesson, int(url.split("/")[-1]))
    assert f"Scan the code, or open 192.168.1.20:8000 and type {lesson.code}" in words(owner.screen(url))


def test_typing_the_code_again_leads_back_to_the_seat_and_the_draft(app, lesson):
    ana = Visitor(app).join(lesson, "Ana")
    press(lesson)
    assert ana.answer(row=[2, 1, 0]).status_code == 200
    assert ana.get(ana.do("/join", code=f" {lesson.code.lower()} ")).location == ana.page
    assert re.findall(r'data-card="(\d)"', ana.screen()) == ["2", "1", "0"]


def test_teammates_share_an_answer_and_see_who_moved_last(app, lesson):
    ana = Visitor(app).join(lesson, "Ana")
    bo = Visitor(app).join(lesson, "Bo", seats_in(lesson)[0])
    press(lesson)
    before = bo.draft()
    ana.answer(row=[2, 1, 0])
    assert "last move: Ana" in words(bo.screen())
    late = bo.answer(before, row=[0, 1, 2])
    assert (late.status_code, late.json["answer"]["row"]) == (409, [2, 1, 0])


def test_a_phone_cannot_answer_or_step_for_others(app, lesson):
    ana, bo = Visitor(app).join(lesson, "Ana"), Visitor(app).join(lesson, "Bo")
    press(lesson)
    assert ana.answer(bo.draft(), row=[0, 1, 2]).status_code == 422
    for kind in ("next", "finish", "skip-round"):
        assert ana.post(f"{ana.page}/move", revision=lesson.revision, kind=kind).status_code == 422


@pytest.mark.parametrize("proof", ["code", "tap"])
def test_a_claimed_name_takes_the_personal_code_or_the_teachers_tap(app, owner, lesson, proof):
    Visitor(app).join(lesson, "Zoé")
    other, (pupil,) = Visitor(app).join(lesson, "zoe", team=None), roster.pupils_of(lesson.course_id)
    assert "Is that really you?" in other.screen()
    assert other.post(f"{other.page}/code", code="WRONG").status_code == 422
    assert pupil.code not in other.get(f"/me/{pupil.id}").text
    if proof == "code":
        other.do(f"{other.page}/code", code=pupil.code.lower())
    else:
        owner.do("/" + re.search(r"lessons/\d+/phones/\d+", owner.screen(f"/lessons/{lesson.id}"))[0], on="y")
    assert "Rabbits" in other.screen()
    assert pupil.code in other.get(f"/me/{pupil.id}").text


def test_an_unclaimed_name_is_free_to_pick_but_opens_no_past(app, lesson):
    roster.enrol(lesson.course, [("Ana", ""), ("Bo", "")])
    ana, phone = roster.pupils_of(lesson.course_id)[0], Visitor(app)
    phone.do(f"/j/{lesson.code}", pupil=ana.id)
    assert "Pick your team" in phone.screen(f"/play/{lesson.id}")
    assert "type your personal code" in phone.get(f"/me/{ana.id}").text
    assert "Who are you? Bo Not on the list?" in words(Visitor(app).get(f"/j/{lesson.code}").text)


def test_a_name_picked_by_mistake_is_given_back(app, lesson):
    roster.enrol(lesson.course, [("Ana", "")])
    phone = Visitor(app).join(lesson, "Ana")
    phone.do(f"{phone.page}/leave")
    assert (register.places(lesson), "Ana" in words(phone.get(f"/j/{lesson.code}").text)) == ({}, True)


def test_the_lobby_offers_other_addresses_and_follows_the_network(app, owner, lesson, monkeypatch):
    url, found = f"/lessons/{lesson.id}", ["192.168.1.20", "10.8.0.2"]
    monkeypatch.setitem(app.config, "ANNO_HOST", "0.0.0.0")
    monkeypatch.setattr(addresses, "local_addresses", lambda: found)
    assert "addresses http://10.8.0.2:8000" in words(owner.screen(url))
    owner.do(f"{url}/address", name="http://10.8.0.2:8000")
    assert "open 10.8.0.2:8000" in words(owner.screen(url))
    found[:] = ["172.20.10.3"]
    assert "open 172.20.10.3:8000" in words(owner.screen(url))
    found.clear()
    assert "This computer is on no network" in owner.screen(url)


def test_next_week_a_phone_is_recognised(app, lesson):
    ana = Visitor(app).join(lesson, "Ana")
    lessons.open_room(later := lessons.create(lesson.course))
    assert "I am Ana" in ana.get(f"/j/{later.code}").text


def test_the_list_offers_each_free_name_once_and_a_namesake_keeps_their_number(app, lesson):
    roster.enrol(lesson.course, [("Sam Lee", "1"), ("Sam Lee", "2"), ("<b>Zoë</b>", "3")])
    first, second, zoe = sorted(pupil.id for pupil in roster.pupils_of(lesson.course_id))

    def offered():
        page = Visitor(app).get(f"/j/{lesson.code}").text
        return {int(pupil): label for pupil, label in re.findall(r'"pupil": (\d+)}\'>([^<]+)', page)}

    assert offered() == {first: "Sam Lee (1)", second: "Sam Lee (2)", zoe: "&lt;b&gt;Zoë&lt;/b&gt;"}
    Visitor(app).do(f"/j/{lesson.code}", pupil=first)
    assert offered() == {second: "Sam Lee (2)", zoe: "&lt;b&gt;Zoë&lt;/b&gt;"}


@pytest.mark.parametrize(("pupils", "is_box_first"), [(30, False), (200, True)])
def test_a_long_list_of_names_comes_after_the_box(app, lesson, pupils, is_box_first):
    roster.enrol(lesson.course, [(f"Pupil {number}", "") for number in range(pupils)])
    page = Visitor(app).get(f"/j/{lesson.code}").text
    assert page.count('"pupil": ') == pupils
    assert (page.index('name="name"') < page.index('"pupil": ')) == is_box_first


def test_wrong_codes_from_the_school_do_not_lock_out_a_phone_that_has_played(app, lesson):
    ana = Visitor(app).join(lesson, "Ana")
    with transaction():
        db.session.add_all(Attempt(key="codes:127.0.0.1") for _ in range(300))
    assert [phone.post("/join", code=lesson.code).status_code for phone in (ana, Visitor(app))] == [200, 429]


def test_a_pupils_cookie_lasts_but_does_not_keep_a_teacher_signed_in(app):
    shared = Visitor(app)
    assert shared.client.get_cookie("anno_session").expires
    shared.sign_in("Owner").get("/join")
    assert not shared.client.get_cookie("anno_session").expires
    shared.do("/sign-out")
    assert shared.client.get_cookie("anno_session").expires


def test_a_locked_room_a_changed_code_and_a_closed_class_list(app, owner, lesson):
    ana, old = Visitor(app).join(lesson, "Ana"), lesson.code
    owner.do(f"/lessons/{lesson.id}/code")
    assert "No lesson has that code" in Visitor(app).post("/join", code=old).text
    owner.do(f"/lessons/{lesson.id}/room", setting="locked", on="y")
    assert "locked" in Visitor(app).post(f"/j/{lesson.code}", name="Bo").text
    owner.do(f"/lessons/{lesson.id}/room", setting="locked")
    courses.change(lesson.course, "History", roster_only=True)
    assert "not on the class list" in Visitor(app).post(f"/j/{lesson.code}", name="Bo").text
    assert "You’re in!" in ana.screen()


def test_made_up_names_keep_what_pupils_type_off_the_wall(app, owner, lesson):
    owner.do(f"/lessons/{lesson.id}/room", setting="made_names", on="y")
    for _ in range(2):
        Visitor(app).join(lesson, "Something rude")
    assert len({pupil.name for pupil in roster.pupils_of(lesson.course_id)} - {"Something rude"}) == 2


def test_splitting_deals_evenly_keeps_a_tablet_together_and_seats_latecomers(app, owner, lesson):
    phones = [Visitor(app).join(lesson, name, team=None) for name in "ABCD"]
    phones[0].do(f"{phones[0].page}/share", name="E")
    owner.do(f"/lessons/{lesson.id}/grouping", how="split", count=2)
    Visitor(app).join(lesson, "F", team=None)
    seat = {presence.pupil.name: presence.team_id for presence in teams.present(lesson)}
    assert seat["A"] == seat["E"]
    assert [list(seat.values()).count(team) for team in seats_in(lesson)] == [3, 3]
    owner.do(f"/lessons/{lesson.id}/grouping", how="alone")
    assert len(seats_in(lesson)) == 5


def test_a_moved_or_removed_pupils_ticket_stops_working(app, owner, lesson):
    ana, _bo = Visitor(app).join(lesson, "Ana"), Visitor(app).join(lesson, "Bo")
    pupil, url = roster.pupils_of(lesson.course_id)[0], f"/lessons/{lesson.id}/pupils"
    ticket = {"ticket": re.search(r'data-ticket="([^"]+)"', ana.get(ana.page).text)[1]}
    owner.do(f"{url}/{pupil.id}/place", here="y", team=seats_in(lesson)[1])
    assert (ana.get("/screen", query_string=ticket).status_code, "Rockets" in ana.screen()) == (410, True)
    owner.do(f"{url}/{pupil.id}/delete")
    assert (ana.get(ana.page).location, len(register.places(lesson))) == ("/join", 1)


def test_a_hint_reaches_only_its_team_and_a_pause_blanks_the_phones(app, owner, lesson):
    ana, bo, url = Visitor(app).join(lesson, "Ana"), Visitor(app).join(lesson, "Bo"), f"/lessons/{lesson.id}"
    press(lesson)
    assert "“Event0 aa” comes before “Event0 ab”." in words(owner.screen(f"{url}/console"))
    owner.do(f"{url}/rounds/{lesson.round_id}/hint", hint="Think of ships", seat=seats_in(lesson)[0])
    assert ["ships" in html for html in (ana.screen(), bo.screen(), owner.screen(url))] == [True, False, False]
    owner.do(f"{url}/pause", paused="y")
    assert "Event0" not in ana.screen()


def test_peoples_text_stays_text(app, owner, lesson):
    name = "<img src=x onerror=1>\"'{{7*7}}%s"
    ana = Visitor(app).join(lesson, f"{name}\r\u202e")
    owner.do(f"/lessons/{lesson.id}/teams/{seats_in(lesson)[0]}/name", name=name)
    url = f"/lessons/{lesson.id}"
    for html in (ana.screen(), ana.get(ana.page).text, owner.screen(url), owner.get(f"{url}/people").text):
        assert "<img src=x" not in html
        assert "&lt;img src=x" in html
    assert roster.pupils_of(lesson.course_id)[0].name == name
    for bad, cause in (("", "give a name"), ("x" * 61, "60 characters"), ("a\0b", "control character")):
        assert cause in Visitor(app).post(f"/j/{lesson.code}", name=bad).text


def test_a_class_picks_its_teams_by_their_members_and_a_hall_from_a_list_that_stays_still(app, lesson):
    Visitor(app).join(lesson, "Ana")
    ben = Visitor(app).join(lesson, "Ben", team=None)
    assert "Rabbits Ana" in words(ben.screen())
    teams.add_several(lesson, 60)
    listed = ben.screen()
    assert list(map(int, re.findall(r'"team": (\d+)', listed))) == seats_in(lesson)
    Visitor(app).join(lesson, "Cem", team=seats_in(lesson)[-1])
    assert ben.screen() == listed


def test_between_rounds_a_phone_fetches_the_rules_of_the_next(app, lesson):
    ana = Visitor(app).join(lesson, "Ana")
    address = "/" + re.search(r'hx-get="([^"]+/rules)"', ana.screen())[1]
    assert "Easy: sort the cards" in ana.get(address).text
    assert Visitor(app).get(address).status_code == 404
    press(lesson, "next", "skip-round")
    assert ana.get(address).text == "No round is up next."


def test_a_pupil_who_tapped_the_wrong_team_picks_again(app, lesson):
    Visitor(app).join(lesson, "Ana")
    bo = Visitor(app).join(lesson, "Bo")
    first, _by_mistake = seats_in(lesson)
    assert "Change team" in bo.screen()
    for _tap in range(2):
        bo.do(f"{bo.page}/team/leave")
    assert "Pick your team" in bo.screen()
    assert list(seats_in(lesson)) == [first]
    bo.do(f"{bo.page}/team", team=first)
    assert list(register.places(lesson).values()) == [first, first]


@pytest.mark.parametrize("why", ["begun", "locked", "dealt"])
def test_only_the_teacher_changes_a_team_that_is_settled(app, owner, lesson, why):
    ana = Visitor(app).join(lesson, "Ana")
    if why == "begun":
        press(lesson)
    elif why == "locked":
        with transaction():
            lesson.locked = True
    else:
        owner.do(f"/lessons/{lesson.id}/grouping", how="split", count=2)
    places = register.places(lesson)
    assert "Change team" not in ana.screen()
    assert "Only your teacher" in ana.post(f"{ana.page}/team/leave").text
    assert register.places(lesson) == places


def test_a_latecomer_is_let_in_when_the_deal_is_taken_back(app, lesson):
    Visitor(app).join(lesson, "Ana")
    press(lesson)
    bo = Visitor(app).join(lesson, "Bo", seats_in(lesson)[0])
    assert "Waiting to join" in bo.screen()
    play.undo(lesson, lesson.revision)
    assert "You’re in!" in bo.screen()
