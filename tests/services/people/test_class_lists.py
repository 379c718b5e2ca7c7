"""Undoing a class list takes back what it did, and nothing that has been done since."""

import pytest

from anno.formats.interpreting.roster import Entry
from anno.rules.messages import Refusal
from anno.services.people import class_lists, roster
from tests.support.lessons import lesson_with, seats_in
from tests.support.people import Visitor


def test_undo_keeps_earlier_pupils_and_those_who_have_joined(app, teacher):
    lesson = lesson_with(teacher, ("easy", "1900 1950 2000"), seats=1)
    course = lesson.course
    roster.enrol(course, [("Ada", "")])
    class_lists.add(course, [Entry("Ada", "7", {"email": "a@example.org"}), Entry("Bo"), Entry("Cy")])
    last = class_lists.last_added(course).id
    Visitor(app).join(lesson, "Cy", seats_in(lesson)[0])

    assert class_lists.undo(course, last) == 1
    pupils = roster.pupils_of(course.id)
    assert [(pupil.name, pupil.school_id, pupil.identifiers) for pupil in pupils] == [("Ada", "", {}), ("Cy", "", {})]
    with pytest.raises(Refusal, match="no longer"):
        class_lists.undo(course, last)


def test_a_canvas_list_finds_pupils_whose_school_ids_it_does_not_have(teacher):
    course = lesson_with(teacher).course
    roster.enrol(course, [("Ada", "101")])
    assert roster.enrol(course, [Entry("Ada", "s1", {"canvas_id": "9"})]) == 0
    assert roster.enrol(course, [Entry("Ada", "s2", {"canvas_id": "10"})]) == 1


def test_a_list_that_changes_nothing_leaves_the_undo(teacher):
    course = lesson_with(teacher).course
    class_lists.add(course, [Entry("Ada")])
    class_lists.add(course, [Entry("Ada")])
    class_lists.undo(course, class_lists.last_added(course).id)
    assert roster.pupils_of(course.id) == []


def test_the_preview_knows_who_is_new_known_or_doubtful(teacher):
    course = lesson_with(teacher).course
    roster.enrol(course, [("Amy Brown", "1"), ("Carl Dunn", "2")])
    entries = [Entry("Zoe Young", "1"), Entry("Carl Dunn", "2"), Entry("Brown Amy"), Entry("Will Xu", "3")]
    outlooks = [(is_new, doubt and doubt.values["name"]) for is_new, doubt in class_lists.foresee(course, entries)]
    assert outlooks == [(False, "Amy Brown"), (False, None), (True, "Amy Brown"), (True, None)]
