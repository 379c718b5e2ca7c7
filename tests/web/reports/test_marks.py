"""Marks in the teacher's scale, in the shapes that gradebooks take."""

import csv
import json
import re
from html import unescape

import pytest

from anno.formats.interpreting.roster import read_class_list
from anno.models import Pupil, db
from anno.services.game import lessons
from anno.services.game.ways import solo
from anno.services.people import roster, teams
from anno.services.reports import marking
from anno.services.teaching import courses, homework
from tests.support.lessons import game_in, lesson_with, press, put, reveal, seats_in
from tests.support.people import Visitor, words

RIGHT, SWAPPED = "1066 1492 1789 1914 1969", "1492 1066 1914 1789 1969"
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Essay (77)
    Points Possible,,,,,10
"Abbot, Zoe",41,S1,zoe,9B,7
"Brook, Ana",42,,ana,9B,8
"Cole, Max",43,S3,max,9B,
"Student, Test",99,,f00,9B,
"""
MOODLE = """Prénom,"Nom de famille","Numéro d’identification",Institution,"Adresse de courriel"
Zoe,Abbot,S1,,zoe@school.example
Ana,Brook,,,
Max,Cole,S3,,max@school.example
"""


def ticket(teacher, course, **rows):
    lesson = lesson_with(teacher, ("easy", RIGHT, {"own": True}), seats=1, course=course)
    here = {pupil.name.split()[0]: pupil for pupil in roster.pupils_of(course.id)}
    for name in rows:
        teams.place(lesson, here[name], seats_in(lesson)[0])
    press(lesson)
    for name, row in rows.items():
        put(lesson, solo.seat_of(lesson.id, here[name].id), row)
    reveal(lesson)
    return lesson


@pytest.fixture
def course(teacher, owner):
    """Zoe knows all, Ana 60%, and Max is absent. Joiner is on no list."""
    course = courses.create(teacher, "History")
    for names in (CANVAS, MOODLE):
        owner.do(f"/courses/{course.id}/pupils", names=names)
    Visitor(owner.client.application).join(lesson_with(teacher, course=course), "Aaron")
    ticket(teacher, course, Zoe=RIGHT, Ana=SWAPPED, Aaron=RIGHT)
    return course


def column(visitor, course, query=""):
    page = visitor.get(f"/courses/{course.id}/marks?{query}").text
    return json.loads(unescape(re.search(r'data-copy="([^"]*)"', page)[1]))


def rows(owner, course, name):
    return list(csv.reader(owner.get(f"/courses/{course.id}/marks/{name}").data.decode("utf-8-sig").splitlines()))


def test_the_column_is_in_class_list_order_with_absence_blank(app, owner, course):
    assert column(owner, course) == "100\n60\n\n100\n"
    french = Visitor(app, language="fr").sign_in("Owner")
    assert column(french, course, "out_of=7,5") == "7,5\n4,5\n\n7,5\n"
    assert "at the end: Aaron" in words(owner.get(f"/courses/{course.id}/marks").text)


@pytest.mark.parametrize("take_out", [roster.anonymise, roster.remove])
def test_the_page_says_whose_marks_have_moved_up_until_the_list_is_added_again(owner, course, take_out):
    def page():
        return words(owner.get(f"/courses/{course.id}/marks").text)

    assert "moved up" not in page()
    take_out(next(pupil for pupil in roster.pupils_of(course.id) if "Zoe" in pupil.name))
    assert "the marks from Ana Brook on have moved up" in page()
    owner.do(f"/courses/{course.id}/pupils", names="Newcomer")
    assert "the marks from Ana Brook on have moved up" in page()
    owner.do(f"/courses/{course.id}/pupils", names=CANVAS)
    assert "moved up" not in page()
    assert column(owner, course) == "\n60\n\n\n100\n"


def test_a_newcomer_goes_to_the_end_and_a_whole_list_gives_the_order(owner, course):
    def order():
        return [pupil.name.split()[0] for pupil in roster.in_list_order(roster.pupils_of(course.id))]

    owner.do(f"/courses/{course.id}/pupils", names="Bea Abel")
    assert order() == ["Zoe", "Ana", "Max", "Bea", "Aaron"]
    owner.do(f"/courses/{course.id}/pupils", names="Bea Abel\nZoe Abbot\nMax Cole")
    assert order() == ["Bea", "Zoe", "Max", "Ana", "Aaron"]


def test_moodle_gets_only_pupils_that_it_can_match(owner, course):
    assert rows(owner, course, "moodle.csv?by=email&out_of=20&title=Test") == [
        ["Email address", "Name", "Test"],
        ["zoe@school.example", "Zoe Abbot", "20.0"],
        ["max@school.example", "Max Cole", "-"],
    ]
    assert "left out: Ana Brook, Aaron" in words(owner.get(f"/courses/{course.id}/marks").text)


def test_canvas_gets_its_own_columns_and_points_possible(owner, course):
    assert rows(owner, course, "canvas.csv?out_of=20&title==Test") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "'=Test"],
        ["Points Possible", "", "", "", "", "20.0"],
        ["Zoe Abbot", "41", "S1", "zoe", "9B", "20.0"],
        ["Ana Brook", "42", "", "ana", "9B", "12.0"],
        ["Max Cole", "43", "S3", "max", "9B", ""],
    ]


def test_several_pieces_make_one_mark_or_one_each(teacher, owner, course):
    ticket(teacher, course, Ana=RIGHT, Max=SWAPPED)
    both = "&".join(f"pieces={piece.key}" for piece in marking.pieces(course))
    assert column(owner, course, both) == "100\n80\n60\n100\n"
    assert column(owner, course, f"{both}&apart=y") == "\t100\n100\t60\n60\t\n\t100\n"
    assert len(set(rows(owner, course, f"canvas.csv?{both}&apart=y")[0])) == 7


@pytest.mark.parametrize(("counts", "mark"), [("first", 0), ("best", 20)])
def test_homework_is_marked_by_the_attempt_that_counts(teacher, course, counts, mark):
    series = homework.offered_packs(teacher)[0].series[0]
    assignment = homework.set_series(course, teacher, [series.key], "easy", "Home", None, counts)
    zoe = roster.in_list_order(roster.pupils_of(course.id))[0]
    for backwards in (True, False):
        attempt = homework.attempt(assignment, zoe, "token")
        years = sorted((card.back.date.first for card in game_in(attempt).table.dealt), reverse=backwards)
        put(attempt, seats_in(attempt)[0], " ".join(map(str, years)))
        press(attempt, "next", "next")
    assert marking.sheet(course, marking.pieces(course)[-1:], 20).lines[0].marks == [mark]


def test_what_does_not_count_cannot_be_marked(teacher, course):
    lessons.change(ticket(teacher, course, Ana=RIGHT), practice=True)
    assert len(marking.pieces(course)) == 1


@pytest.mark.parametrize("out_of", ["0", "nan", "twenty", "1e9", "-5"])
def test_a_bad_scale_is_refused_in_words(owner, course, out_of):
    assert "Give the highest mark" in owner.get(f"/courses/{course.id}/marks?out_of={out_of}").text
    assert owner.get(f"/courses/{course.id}/marks/canvas.csv?out_of={out_of}").status_code == 422


def test_anonymising_erases_the_identifiers_and_a_merge_keeps_them(course):
    zoe, ana, _, aaron = roster.in_list_order(roster.pupils_of(course.id))
    roster.anonymise(zoe)
    roster.merge(ana, aaron)
    assert (db.session.get(Pupil, zoe.id).identifiers, zoe.school_id) == ({}, "")
    assert (aaron.identifiers["canvas_id"], aaron.position) == ("42", 1)


@pytest.mark.parametrize(
    "headings", ["Name,Email address,Username", "Name;E-Mail-Adresse;Anmeldename", "Nom;Courriel;Nom d'utilisateur"]
)
def test_identifiers_are_read_under_each_languages_headings(headings):
    text = headings + "\n" + re.search("[,;]", headings)[0].join(["Ana Brook", "a@school.example", "007"])
    assert read_class_list(text.encode())[0].identifiers == {"email": "a@school.example", "username": "007"}
