"""Knowledge tells who knows what: shown on a simulated class, and held to the rules on small ones."""

import re
from datetime import date, timedelta
from random import Random
from statistics import correlation, fmean

import pytest
from sqlalchemy import delete, select, update

from anno.models import Knowledge, Lesson, Member, Round, db
from anno.rules.answers import Answer
from anno.services.game import drafts, game_master, lessons, plans, play, simulation
from anno.services.game.rounds import rounds_of
from anno.services.game.ways import solo
from anno.services.people import register, roster, teams
from anno.services.reports import insights, knowing, pupil_reports, reviews, tomorrow
from anno.services.teaching import courses
from anno.services.transactions import transaction
from tests.support.cards import cards
from tests.support.lessons import index_of, lesson_with, place_of, press, put, reveal, seats_in
from tests.support.people import words

RIGHT, BACKWARDS = "1066 1492 1789 1914 1969", "1969 1914 1789 1492 1066"
OWN = {"own": True}


def ranks(values):
    in_order = sorted(values)
    return [in_order.index(value) + (in_order.count(value) - 1) / 2 for value in values]


def simulate(teacher, width, seed):
    """Each pupil knows a set share of the cards, and guesses any year of the period for the others."""
    random = Random(seed)
    course = courses.create(teacher, "History")
    shares = [0] * 5 + [step / 25 for step in range(1, 26)]
    roster.enrol(course, [(f"Pupil {number:02}", "") for number in range(30)])
    pupils = roster.pupils_of(course.id)
    lesson = lesson_with(teacher, seats=1, course=course)
    for pupil in pupils:
        teams.place(lesson, pupil, seats_in(lesson)[0])
    for number, mode in enumerate(["easy", "hard"] * 3):
        years = [1600, 1600 + width, *(1600 + random.randint(0, width) for _ in range(4))]
        plans.add(lesson, mode, "Series", plans.cards_source(cards(" ".join(map(str, years)), f"S{number}")), OWN)
    with transaction():
        solo.seat_everyone(lesson)
    share_of = {solo.seat_of(lesson.id, pupil.id): share for pupil, share in zip(pupils, shares, strict=True)}
    keys = [card.key for round in rounds_of(lesson) for card in round.source.copies()]
    known = {seat: set(random.sample(keys, round(share * len(keys)))) for seat, share in share_of.items()}

    def believe(seat, card):
        return card.back.date.first if card.key in known[seat] else 1600 + random.randint(0, width)

    simulation.play_out(lesson, believe, random)
    return shares, [row.overall for row in knowing.grid(course).rows]


@pytest.mark.parametrize("width", [4, 30, 300])
def test_six_rounds_alone_rank_a_class_by_what_it_knows(teacher, width):
    shares, figures = simulate(teacher, width, seed=width)
    assert {figure.cards for figure in figures} == {36}
    assert correlation(ranks(shares), ranks([figure.share for figure in figures])) >= 0.8
    assert fmean(figure.share for figure in figures[:5]) < 0.1
    assert figures[-1].percent == 100


@pytest.fixture
def course(teacher):
    course = courses.create(teacher, "History")
    roster.enrol(course, [("Ana", ""), ("Bo", ""), ("Cy", "")])
    return course


def lesson_of(teacher, course, *rounds):
    """Ana and Bo are one team, and Cy is absent."""
    lesson = lesson_with(teacher, *rounds, seats=1, course=course)
    for pupil in roster.pupils_of(course.id)[:2]:
        teams.place(lesson, pupil, seats_in(lesson)[0])
    return lesson


def play_round(lesson, *rows):
    """The team's row, or Ana's and Bo's."""
    press(lesson)
    seats = list(solo.players(lesson.id)) if len(rows) > 1 else seats_in(lesson)
    for seat, row in zip(seats, rows, strict=True):
        put(lesson, seat, row) if row else None
    reveal(lesson)
    press(lesson)


def overall(course, alone):
    """It also holds the quick way to tell who answered alone against the plain one."""
    members = select(Member.round_id, Member.pupil_id).join(Round).join(Lesson).where(Lesson.course_id == course.id)
    plain = solo.answered_alone(course.id) if alone else ~Member.void & ~solo.answered_alone(course.id)
    quickly, plainly = (
        set(db.session.execute(members.where(way))) for way in (knowing.members(course.id, alone), plain)
    )
    assert quickly == plainly
    return {row.label: (row.overall.percent, row.overall.cards) for row in knowing.grid(course, alone).rows}


def test_what_was_answered_alone_is_kept_apart_from_the_team(teacher, course):
    lesson = lesson_of(teacher, course, ("easy", RIGHT), ("easy", RIGHT, OWN))
    play_round(lesson, RIGHT)
    assert not knowing.grid(course).alone
    play_round(lesson, "1492 1066 1914 1789 1969", BACKWARDS)
    assert knowing.grid(course).alone
    assert overall(course, alone=True) == {"Ana": (60, 5), "Bo": (0, 5), "Cy": (0, 0)}
    assert overall(course, alone=False) == {"Ana": (100, 5), "Bo": (100, 5), "Cy": (0, 0)}


def test_a_team_of_one_is_alone_unless_it_has_a_guest(teacher, course):
    ana, bo, cy = roster.pupils_of(course.id)
    lesson = lesson_with(teacher, ("easy", RIGHT), course=course)
    for pupil, owner in ((ana, ana), (bo, bo), (cy, bo)):
        teams.place(lesson, pupil, teams.add(lesson, owner).id)
    press(lesson)
    for seat in seats_in(lesson):
        put(lesson, seat, RIGHT)
    reveal(lesson)
    assert overall(course, alone=True) == {"Ana": (100, 5), "Bo": (0, 0), "Cy": (0, 0)}
    assert overall(course, alone=False) == {"Ana": (0, 0), "Bo": (100, 5), "Cy": (100, 5)}


def test_it_follows_a_void_card_an_undo_the_register_and_a_lesson_that_does_not_count(teacher, course):
    lesson = lesson_of(teacher, course, ("easy", RIGHT, OWN))
    press(lesson)
    ana, _ = solo.players(lesson.id)
    put(lesson, ana, "1969 1066 1492 1789 1914")
    reveal(lesson)
    assert overall(course, True)["Ana"] == (20, 5)
    play.undo(lesson, lesson.revision, confirmed=True)
    assert overall(course, True)["Ana"] == (0, 0)
    reveal(lesson)
    game_master.void_card(lesson, rounds_of(lesson)[0], index_of(lesson, 1969))
    assert overall(course, True)["Ana"] == (100, 4)
    pupil = roster.pupils_of(course.id)[0]
    register.set_place(lesson, pupil, True, teams.add(lesson).id, whole=True)
    assert overall(course, True)["Ana"] == (100, 4)
    register.set_place(lesson, pupil, False, None, whole=True)
    assert overall(course, True)["Ana"] == (0, 0)
    register.set_place(lesson, pupil, True, None, whole=True)
    assert overall(course, True)["Ana"] == (100, 4)
    lessons.change(lesson, practice=True)
    assert overall(course, True)["Ana"] == (0, 0)


def test_rounds_that_have_no_figures_gain_them_from_their_answers(teacher, course):
    play_round(lesson_of(teacher, course, ("easy", RIGHT)), "1492 1066 1914 1789 1969")
    with transaction():
        db.session.execute(delete(Knowledge))
        db.session.execute(update(Round).values(unit=None))
    assert overall(course, False)["Ana"] == (60, 5) == overall(course, False)["Bo"]


def test_the_review_says_what_was_believed_and_whom_to_talk_to(teacher, course, owner):
    lesson = lesson_of(teacher, course, ("hard", "1066 1492 1789", OWN), ("easy", RIGHT, OWN))
    press(lesson)
    for seat in solo.players(lesson.id):
        put(lesson, seat, years={1066: 1066, 1492: 1492, 1789: 1889})
    reveal(lesson)
    press(lesson)
    play_round(lesson, RIGHT, "1969 1914 1066 1492 1789")
    needed = tomorrow.after(lesson, reviews.of(lesson))
    assert (needed.cards[0].card.back.date.first, needed.cards[0].guessed) == (1789, (1889, 2))
    assert len(needed.cards) == 3
    assert [(worry.label, worry.missed, worry.cards) for worry in needed.pupils] == [("Bo", 6, 8)]
    page = owner.get(f"/lessons/{lesson.id}/review").text
    assert "2 answers said about 1889." in words(page) and "1 answer put it after" in words(page)
    assert "Bo" not in words(unfolded(page)).split() and "Bo" in words(page).split()


def unfolded(html):
    """What shows with no click."""
    parts = html.replace("</details>", "<details>").replace("<details ", "<details> <").split("<details>")
    return "".join(parts[::2])


def test_a_pupil_who_gave_no_answer_is_named_too(teacher, course):
    lesson = lesson_of(teacher, course, ("easy", RIGHT, OWN))
    play_round(lesson, RIGHT, None)
    assert [(one.label, one.cards) for one in tomorrow.after(lesson, reviews.of(lesson)).pupils] == [("Bo", 0)]


def test_silence_is_told_from_absence_and_a_team_is_not_compared_with_its_pupils(teacher, course):
    lesson = lesson_of(teacher, course, ("easy", RIGHT))
    plans.add_exit_ticket(lesson)
    play_round(lesson, BACKWARDS)
    play_round(lesson, RIGHT, None)
    assert [report.silent for report in pupil_reports.of(course, roster.pupils_of(course.id))] == [0, 1, 0]
    assert insights.of(course).again is None


def test_a_pupils_page_goes_week_by_week_and_lists_what_is_still_missed(teacher, course, owner):
    monday = date(2026, 9, 7)
    for day, row in ((0, BACKWARDS), (2, BACKWARDS), (7, "1066 1492 1789 1969 1914")):
        lesson = lesson_of(teacher, course, ("easy", RIGHT, OWN))
        play_round(lesson, row, RIGHT)
        lessons.change(lesson, day=monday + timedelta(day))
    ana, bo, cy = pupil_reports.of(course, roster.pupils_of(course.id))
    assert [(week.about, week.alone.cards) for week in ana.weeks] == [(monday, 10), (monday + timedelta(7), 15)]
    assert [card.back.date.first for card in ana.missed.cards] == [1914, 1969]
    assert (bo.alone.told, bo.missed.cards, cy.units) == (100, [], [])
    page = words(owner.get(f"/courses/{course.id}/review/{bo.pupil.id}").text)
    assert "Answered alone 100% 15 cards" in page and "Too early to tell 10 cards" in page and "Ana" not in page
    assert owner.get(f"/courses/{course.id}/review/all").text.count("pupil-report") == 3
    shown = unfolded(owner.get(f"/courses/{course.id}/review").text)
    assert not re.search(r"\bAna\b", shown)  # Its letters may be among those of the CSRF token.


def test_a_unit_is_the_pack_that_a_rounds_cards_come_from(teacher, course):
    lesson = lesson_of(teacher, course)
    for pack in [one for one in plans.packs_for(lesson) if one.key in ("theatre", "base")][::-1]:
        plans.add_series(lesson, teacher.id, pack.series[0].key, "easy")
    for _ in range(2):
        press(lesson)
        row = tuple(range(len(rounds_of(lesson, "playing")[0].source.cards)))
        drafts.save(place_of(lesson, seats_in(lesson)[0]), Answer(row), True, drafts.Writer())
        reveal(lesson)
        press(lesson)
    assert [unit.key for unit in knowing.grid(course).units] == [
        one.source.series.split("/")[0] for one in rounds_of(lesson)
    ]
