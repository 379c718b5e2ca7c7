"""From a list or a pack to a lesson, and from one class to the others."""

import re
from datetime import date, timedelta

import pytest

from anno.models import Lesson, db
from anno.models.lessons import LOBBY, PLAN, PODIUM
from anno.services.content import browsing, library, packs
from anno.services.game import lessons, plans
from anno.services.game.rounds import on_table, options_for, rounds_of
from anno.services.people import teams
from anno.services.teaching import courses, homework
from anno.services.transactions import transaction
from tests.support.lessons import lesson_with, press, reveal
from tests.support.packs import pack_with
from tests.support.people import words

SOON = date.today() + timedelta(days=3)
LATER = date.today() + timedelta(days=5)


def lesson_at(address):
    return db.session.get_one(Lesson, int(address.split("/")[2]))


def unit(teacher, count):
    rows = {f"S{part}": f"{1900 + part} {1920 + part} {1940 + part}" for part in range(count)}
    return pack_with(teacher, "Unit", **rows)


def rounds_in(lesson):
    return [f"{round.mode} {round.title}" for round in rounds_of(lesson)]


def play_through(lesson):
    teams.add_several(lesson, 1)
    for _ in range(20):
        press(lesson)
        if lesson.stage == PODIUM:
            return rounds_in(lesson)
        reveal(lesson)
        press(lesson)
    raise AssertionError("It never ends.")


def test_the_page_after_a_pasted_list_plays_it(teacher, owner):
    preview = owner.do("/imports", pasted="1914 - Marne\n1916 - Verdun\n1918 - Armistice")
    assert 'value="play"' in owner.get(preview).text
    lesson = lesson_at(owner.do(f"{preview}/confirm", title="War", then="play"))
    assert lesson.stage == LOBBY
    assert play_through(lesson) == ["easy War", "normal War", "hard War"]


def test_a_list_that_is_added_to_a_pack_is_played_first_and_a_short_one_is_kept(teacher, owner):
    pack = unit(teacher, 2)
    preview = owner.do("/imports", pasted="1914 - Marne\n1916 - Verdun\n1918 - Armistice")
    lesson = lesson_at(owner.do(f"{preview}/confirm", title="War", into=pack.id, then="play"))
    assert plans.upcoming(lesson).title == "War"
    preview = owner.do("/imports", pasted="1914 - Marne\n1916 - Verdun")
    page = words(owner.get(owner.do(f"{preview}/confirm", then="play")).text)
    assert "once it has 3 cards" in page
    assert "Verdun" in page


def test_an_unplanned_lesson_stays_in_the_pack_that_it_began_with(teacher, owner):
    pack = unit(teacher, 3)
    lesson = lesson_at(owner.do(f"/packs/{pack.id}/play", series=f"{pack.id}/{pack.series[1].id}"))
    guest = library.shipped()[0].series[4]
    plans.add_series(lesson, teacher.id, guest.key, "easy")
    assert "Round 1 " in words(owner.screen(f"/lessons/{lesson.id}"))
    played = play_through(lesson)
    assert played[:5] == ["easy S1", f"easy {guest.title}", "easy S2", "easy S0", "normal S1"]
    assert len(played) == 3 * 3 + 1


def test_a_series_within_one_year_is_never_dealt_for_its_years(teacher, owner):
    pack = pack_with(teacher, July="28 June 1914, 23 July 1914, 4 August 1914")
    lesson = lesson_at(owner.do(f"/packs/{pack.id}/play"))
    assert "within one year" in owner.post(f"/lessons/{lesson.id}/next", mode="hard").text
    assert play_through(lesson) == ["easy July", "normal July"]


def test_every_shipped_pack_can_be_played_and_made_into_a_lesson(teacher, owner):
    course = courses.create(teacher, "9A")
    for pack in library.shipped():
        titles = {series.title for series in pack.series}
        assert plans.upcoming(lesson_at(owner.do(f"/packs/{pack.key}/play"))).title in titles
        made = lesson_at(owner.do(f"/packs/{pack.key}/lesson", minutes=25, course=course.id))
        assert {round.title for round in rounds_of(made)} <= titles


def test_a_plan_counts_its_rounds_and_ends_on_the_podium(teacher, owner):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"), ("hard", "1914 1916 1918"), seats=1)

    def wall():
        return words(owner.screen(f"/lessons/{lesson.id}"))

    for number in (1, 2):
        assert f"Up next · Round {number} of 2" in wall()
        press(lesson)
        assert f"Round {number} of 2" in wall()
        reveal(lesson)
        press(lesson)
    assert "To the podium" in wall()
    press(lesson)
    assert (lesson.stage, on_table(lesson)) == (PODIUM, None)


def test_the_copy_of_an_unplanned_lesson_is_a_plan(teacher, owner):
    lesson = lesson_at(owner.do(f"/packs/{unit(teacher, 3).id}/play"))
    lessons.open_room(twin := lessons.copy(lesson, lesson.course))
    assert play_through(twin) == ["easy S0"]


@pytest.mark.parametrize(
    ("minutes", "count", "expected"),
    [
        (10, 6, "easy S0, normal S1, hard S0"),
        (25, 6, "easy S0, normal S1, normal S2, hard S0, hard S1"),
        (45, 6, "easy S0, easy S1, normal S2, normal S3, normal S4, hard S0, hard S1, hard S2, hard S3"),
        (25, 2, "easy S0, normal S1, normal S0, hard S0, hard S1"),
        (45, 1, "easy S0, normal S0, hard S0"),
    ],
)
def test_a_lesson_sorts_builds_the_timeline_and_asks_years(teacher, owner, minutes, count, expected):
    plan = owner.do(f"/packs/{unit(teacher, count).id}/lesson", minutes=minutes, new_course="9A")
    assert ("too few series" in owner.get(plan).text) == (count == 1)
    lesson = lesson_at(plan)
    assert (lesson.title, lesson.course.title, lesson.stage) == ("Unit", "9A", PLAN)
    lessons.open_room(lesson)
    assert ", ".join(play_through(lesson)) == expected


@pytest.mark.parametrize(("minutes", "count"), [(10, 4), (25, 5), (45, 9)])
def test_a_lesson_can_end_with_an_exit_ticket(teacher, owner, minutes, count):
    plan = owner.do(f"/packs/{unit(teacher, 6).id}/lesson", minutes=minutes, new_course="9A", exit_ticket="y")
    lessons.open_room(lesson := lesson_at(plan))
    assert len(play_through(lesson)) == count
    assert rounds_of(lesson)[-2].mode == "hard"
    assert rounds_of(lesson)[-1].is_exit_ticket


def test_the_next_lesson_begins_with_what_the_class_has_not_played(teacher, owner):
    address = f"/packs/{unit(teacher, 4).id}/lesson"
    lessons.open_room(first := lesson_at(owner.do(address, minutes=10, new_course="9A")))
    play_through(first)
    second = lesson_at(owner.do(address, minutes=10, course=first.course_id))
    assert rounds_in(second) == ["easy S2", "normal S3", "hard S2"]


def test_a_lesson_that_cannot_be_made_leaves_nothing(teacher, owner, colleague):
    short = pack_with(teacher, Two="1914 1918")
    refused = owner.post(f"/packs/{short.id}/lesson", minutes=25, new_course="9A")
    assert (refused.status_code, "3 cards" in refused.text) == (422, True)
    assert owner.post(f"/packs/{short.id}/play").status_code == 422
    assert owner.post("/packs/base/lesson", minutes=25).headers["X-Field"] == "new_course"
    assert owner.post("/packs/base/lesson", minutes=7, new_course="9A").status_code == 422
    assert db.session.query(Lesson).count() == len(courses.of(teacher)) == 0
    theirs = courses.create(teacher, "9A")
    assert colleague.post("/packs/base/lesson", minutes=25, course=theirs.id).status_code == 404


def test_a_shared_pack_can_be_played(teacher, colleague):
    pack = unit(teacher, 2)
    packs.share(pack, teacher, "Colleague")
    assert plans.upcoming(lesson_at(colleague.do(f"/packs/{pack.id}/play"))).title == "S0"


def test_one_action_gives_a_plan_to_several_classes_each_with_its_date(teacher, owner):
    lesson = lesson_at(owner.do(f"/packs/{unit(teacher, 3).id}/lesson", minutes=25, new_course="9A"))
    b, c, d, left_out = (courses.create(teacher, title) for title in ("9B", "9C", "9D", "9E"))
    days = {f"day-{b.id}": SOON, f"day-{c.id}": LATER, f"day-{d.id}": "", f"day-{left_out.id}": ""}
    owner.do(f"/lessons/{lesson.id}/give", classes=[b.id, d.id], **days)
    given = [twin for course in (b, c, d, left_out) for twin in courses.lessons_of(course)]
    assert [(twin.course, twin.day) for twin in given] == [(b, SOON), (c, LATER), (d, date.today())]
    assert all(rounds_in(twin) == rounds_in(lesson) for twin in given)
    assert f"{LATER:%B} {LATER.day}" in words(owner.get(f"/courses/{c.id}").text)


def test_a_plan_is_given_to_all_the_classes_or_to_none(teacher, owner, colleague):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"))
    other = courses.create(teacher, "9B")
    foreign = int(colleague.do("/courses", title="Theirs").split("/")[2])
    address = f"/lessons/{lesson.id}/give"
    assert owner.post(address).status_code == 422
    assert owner.post(address, **{f"day-{other.id}": "soon"}).headers["X-Field"] == f"day-{other.id}"
    assert owner.post(address, classes=[other.id, foreign]).status_code == 404
    assert courses.lessons_of(other) == []


def test_one_action_gives_homework_to_several_classes(teacher, owner):
    a, b, c, d = (courses.create(teacher, title) for title in ("9A", "9B", "9C", "9D"))
    key = browsing.contents(browsing.find(teacher, str(unit(teacher, 1).id))).series[0].key
    others = {"classes": [b.id], f"day-{c.id}": LATER}
    page = owner.do(f"/courses/{a.id}/homework", series=key, mode="hard", due=SOON, counts="best", **others)
    owner.do(f"{page}/give", **{f"day-{d.id}": LATER})
    owner.do(f"{page}/give", **{f"day-{d.id}": SOON})
    owner.do(f"{page}/give", **{f"day-{d.id}": LATER})
    works = [work for course in (a, b, c, d) for work in homework.of(course.id)]
    assert [work.due for work in works] == [SOON, SOON, LATER, LATER]
    assert all((work.plan, work.counts, work.title) == (works[0].plan, "best", "S0") for work in works)
    assert len({work.code for work in works}) == 4


def test_homework_that_has_closed_is_open_for_the_class_that_gets_it_next(teacher, owner):
    first, second = (courses.create(teacher, title) for title in ("9A", "9B"))
    key = browsing.contents(browsing.find(teacher, str(unit(teacher, 1).id))).series[0].key
    work = homework.set_series(first, teacher, [key], "easy", "", date.today() - timedelta(days=1), "first")
    owner.do(f"/courses/{first.id}/homework/{work.id}/give", classes=[second.id])
    assert [one.closed for one in homework.of(second.id)] == [False]


@pytest.mark.parametrize(
    ("way", "seats", "ways"),
    [("yes", 0, ["together"] * 2), ("boards", 2, ["boards"] * 2), ("own", 2, ["own", None])],
)
def test_the_way_of_playing_chosen_on_the_wall_lasts_unless_it_is_on_your_own(teacher, owner, way, seats, ways):
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"), ("easy", "1215 1688 1914"), seats=seats)
    owner.do(f"/lessons/{lesson.id}/next", mode="easy", together=way)
    chosen = [options_for(lesson, round) for round in rounds_of(lesson)]
    assert [
        next((name for name in ("together", "boards", "own") if getattr(one, name)), None) for one in chosen
    ] == ways


@pytest.mark.parametrize("is_sample", [False, True])
def test_a_teachers_only_class_is_chosen_for_them_unless_it_is_the_sample(teacher, owner, is_sample):
    with transaction():
        courses.create(teacher, "9A").simulated = is_sample
    page = owner.get(f"/packs/{unit(teacher, 4).id}/lesson").text
    (choice,) = re.findall(r'<input[^>]*name="course"[^>]*>', page)
    assert ("checked" in choice) != is_sample


@pytest.mark.parametrize("is_sample", [False, True])
def test_a_plan_is_offered_to_every_other_class_but_the_sample(teacher, owner, is_sample):
    with transaction():
        courses.create(teacher, "9B").simulated = is_sample
    lesson = lesson_with(teacher, ("easy", "1066 1492 1789"), course=courses.create(teacher, "9A"))
    assert ("9B" in words(owner.get(f"/lessons/{lesson.id}/plan").text)) != is_sample


def test_a_new_class_with_the_name_of_an_old_one_is_that_class(teacher, owner):
    course = courses.create(teacher, "9B")
    assert lesson_at(owner.do("/packs/base/lesson", minutes=10, new_course=" 9b ")).course_id == course.id


def test_homework_opens_on_the_unit_that_the_class_played_last(teacher, owner):
    course = courses.create(teacher, "9A")

    def folds():
        page = owner.get(f"/courses/{course.id}/homework").text
        summaries = re.findall(r"<details( open)?>(.*?)</summary>", page, re.S)
        return [(bool(is_open), words(title)) for is_open, title in summaries]

    assert folds()[0] == (False, "Anno base pack")
    earlier, last = [pack for pack in library.shelf(teacher.id) if pack.is_unit][4:6]
    for pack in (earlier, last):
        lesson = lesson_with(teacher, course=course, seats=1)
        plans.add_series(lesson, teacher.id, pack.series[0].key, "easy")
        press(lesson)
    assert folds()[:3] == [(True, last.title), (False, earlier.title), (False, "Anno base pack")]
    assert last.series[0].key in owner.get(f"/courses/{course.id}/homework").text
