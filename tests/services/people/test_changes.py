"""Teams and pupils change in mid-lesson, and the points must stay with those who earned them."""

import pytest

from anno.models import Device, db
from anno.rules.messages import Refusal
from anno.services.game import drafts, game_master, lessons, play, results
from anno.services.game.rounds import on_table, room_of
from anno.services.people import joining, register, roster, teams
from anno.services.reports import scores, standings
from tests.support.lessons import game_in, lesson_with, place_of, press, put, reveal, seats_in

ROW = "1066 1492 1789"
EASY = ("easy", ROW)


def points(lesson):
    return {line.who.name: line.overall for line in standings.of(lesson.course).pupils}


def pupil(lesson, name):
    return next(one for one in roster.pupils_of(lesson.course_id) if one.name == name)


def answered(teacher, *rounds, alone=False):
    """Ana's team has the right answer to the first round, which is still open. Bo's has none."""
    lesson = lesson_with(teacher, *(rounds or [EASY]))
    teams.split(lesson, None if alone else 2)
    for name in ("Ana", "Bo"):
        joining.join(lesson, name, name)
    press(lesson)
    put(lesson, seats_in(lesson)[0], ROW)
    return lesson, *seats_in(lesson)


def test_points_go_to_those_in_the_team_when_answers_closed(teacher):
    lesson, _, b = answered(teacher)
    press(lesson)
    register.set_place(lesson, pupil(lesson, "Ana"), True, b)
    reveal(lesson)
    teams.let_choose(lesson)
    play.undo(lesson, lesson.revision)
    reveal(lesson)
    assert points(lesson) == {"Ana": 3, "Bo": 0}


def test_a_removed_teams_points_stay_with_its_pupils_and_pass_to_no_newcomer(teacher):
    lesson, a, b = answered(teacher)
    reveal(lesson)
    teams.remove(lesson, a)
    joining.choose_team(lesson, "Ana", None)
    assert a not in seats_in(lesson)
    register.set_place(lesson, pupil(lesson, "Ana"), True, b)
    assert points(lesson)["Ana"] == 3


def test_removing_the_assigned_team_opens_the_round_to_all(teacher):
    lesson, a, b = answered(teacher)
    game_master.assign(lesson, on_table(lesson), [a])
    teams.remove(lesson, a)
    assert put(lesson, b, ROW) == 1


def test_a_copied_lesson_lets_pupils_choose_again(teacher):
    lesson, *_ = answered(teacher)
    assert (lesson.grouping, lessons.copy(lesson, lesson.course).grouping) == ("dealt", "choose")


def test_last_weeks_teams_of_one_come_only_with_their_pupils(teacher):
    lesson, a, _ = answered(teacher, alone=True)
    later = lesson_with(teacher, course=lesson.course)
    teams.keep_last(later)
    joining.join(later, "Ana", "Ana")
    assert seats_in(later) == [a]


def test_a_shared_tablet_is_not_trusted_as_the_guest_and_keeps_the_guests_points(teacher):
    lesson, *_ = answered(teacher, alone=True)
    joining.join(lesson, "Ana", "Cy", sharing=True)
    assert not db.session.get(Device, ("Ana", pupil(lesson, "Cy").id)).trusted
    reveal(lesson)
    roster.remove(pupil(lesson, "Ana"))
    assert points(lesson) == {"Cy": 3, "Bo": 0}
    assert "Ana" not in [line.who.name for line in standings.of(lesson.course).teams]


def test_a_merged_pupil_has_one_team_of_one(teacher):
    lesson, *_ = answered(teacher, alone=True)
    reveal(lesson)
    roster.merge(pupil(lesson, "Bo"), pupil(lesson, "Ana"))
    assert len(seats_in(lesson)) == 1
    assert [(line.who.name, line.overall) for line in standings.of(lesson.course).teams] == [("Ana", 3)]


def test_an_absentee_cannot_tick_themselves_present_afterwards(teacher):
    lesson, *_ = answered(teacher)
    press(lesson, "finish")
    with pytest.raises(Refusal, match="has ended"):
        joining.join(lesson, "Cy", "Cy")


def test_a_tick_for_one_round_can_be_taken_back(teacher):
    lesson, a, _ = answered(teacher)
    reveal(lesson)
    roster.enrol(lesson.course, [("Cy", "")])
    for here in (True, False):
        register.set_place(lesson, pupil(lesson, "Cy"), here, a, on_table(lesson))
        assert (pupil(lesson, "Cy").id in register.places(lesson)) == here


def test_retyping_one_year_keeps_the_others(teacher):
    lesson = lesson_with(teacher, ("hard", ROW), seats=1)
    press(lesson)
    place = place_of(lesson, seats_in(lesson)[0])
    drafts.type_in(place, "", {0: "1000", 1: "1100", 2: ""}, None)
    drafts.type_in(place, "", {0: "", 1: "1250", 2: ""}, None)
    assert room_of(lesson, on_table(lesson), place.slot).drafts[place.seat].years == {0: 1000, 1: 1250}


def test_going_back_to_the_votes_and_skipping_a_card(teacher):
    lesson, _, b = answered(teacher, ("easy", ROW, {"together": True}))
    put(lesson, b, ROW)
    press(lesson)
    put(lesson, 0, "1789 1492 1066")
    revision = lesson.revision
    drafts.discard(lesson, place_of(lesson, 0))
    game_master.void_card(lesson, on_table(lesson), game_in(lesson).table.by_date(range(3))[0])
    splits = game_in(lesson).view(None, room_of(lesson, on_table(lesson), "row")).detail
    assert (lesson.revision, [split.agreeing for split in splits]) == (revision + 1, [2, 2])


def test_taking_a_round_back_takes_its_corrections_too(teacher):
    lesson, a, _ = answered(teacher)
    reveal(lesson)
    results.correct(lesson, on_table(lesson), a, 2, "Well argued")
    while lesson.stage != "lobby":
        play.undo(lesson, lesson.revision, confirmed=True)
    press(lesson)
    reveal(lesson)
    assert [line.total for line in scores.lesson_table(lesson).lines] == [0, 0]
