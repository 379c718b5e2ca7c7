"""Practice, for the teacher: who has done it, what is due, and setting it for home or for class."""

from flask import render_template
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Course, Lesson
from anno.services.game.ways import practice_time
from anno.services.people import roster
from anno.services.practice import overview, sittings
from anno.services.teaching import giving, homework
from anno.services.transactions import transaction
from anno.web.shared.forms import Form
from anno.web.shared.guards import back, for_teachers, me
from anno.web.teaching.giving import GivingForm, say_given
from anno.web.teaching.homework import AssignmentForm, to_assignment

bp = for_teachers("practice")


class _TimeForm(Form):
    on = BooleanField()


@bp.get("/courses/<int:course_id>/practice")
def _overview(course: Course) -> str:
    pupils = roster.in_list_order(roster.named(roster.pupils_of(course.id)))
    return render_template(
        "teaching/homework/practice.html",
        course=course,
        pupils=pupils,
        labels=roster.labels(pupils),
        overview=overview.of(course, pupils),
        other_classes=giving.other_classes(me(), course),
    )


@bp.post("/courses/<int:course_id>/practice")
def _set_as_homework(course: Course) -> Response:
    form = AssignmentForm.checked()
    days = GivingForm.checked().chosen(but=course, required=False)
    with transaction():
        assignment = homework.set_practice(course, form.due.data)
        giving.give_homework(assignment, days)
    say_given(days)
    return to_assignment(assignment)


@bp.post("/lessons/<int:lesson_id>/practice")
def _in_class(lesson: Lesson) -> Response:
    if _TimeForm.checked().on.data:
        sittings.give_time(lesson)
    else:
        practice_time.end(lesson)
    return back()
