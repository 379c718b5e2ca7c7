"""Setting work to be played alone, and seeing who has done it."""

from flask import redirect, render_template, request, url_for
from werkzeug import Response
from wtforms import DateField
from wtforms.validators import Optional

from anno.models import Assignment, Course, Lesson
from anno.rules.modes import MODES
from anno.services.access import assignment_of, found
from anno.services.people import roster
from anno.services.teaching import giving, homework
from anno.services.transactions import transaction
from anno.web.shared.forms import Form, beside, one_of, text, texts
from anno.web.shared.guards import back, for_teachers, me
from anno.web.shared.links import entrance
from anno.web.teaching.giving import GivingForm, say_given

bp = for_teachers("homework")


class AssignmentForm(Form):
    title = text()
    due = DateField(validators=[Optional()])
    counts = one_of("first", "best", "none", default="first")
    mode = one_of(*(name for name, mode in MODES.items() if mode.cooperative), default=next(iter(MODES)))
    series = texts()


def to_assignment(assignment: Assignment) -> Response:
    return redirect(url_for("homework.assignment", course_id=assignment.course_id, assignment_id=assignment.id))


@bp.route("/courses/<int:course_id>/homework", methods=["GET", "POST"])
def overview(course: Course) -> str | Response:
    if request.method == "GET":
        packs = homework.played_first(homework.offered_packs(me()), course)
        return render_template(
            "teaching/homework/overview.html",
            course=course,
            turnouts=homework.turnouts(course.id),
            packs=packs,
            other_classes=giving.other_classes(me(), course),
        )
    form = AssignmentForm.checked()
    chosen = (form.series.data, form.mode.data, form.title.data, form.due.data, form.counts.data)
    days = GivingForm.checked().chosen(but=course, required=False)
    with transaction():
        one = homework.set_series(course, me(), *chosen)
        giving.give_homework(one, days)
    say_given(days)
    return to_assignment(one)


@bp.get("/packs/<pack_key>/homework")
def _series_of(pack_key: str) -> str:
    """A unit's, once its fold is opened."""
    pack = found(next((pack for pack in homework.offered_packs(me()) if pack.key == pack_key), None))
    return render_template("teaching/homework/series.html", pack=pack)


@bp.post("/lessons/<int:lesson_id>/absentees")
def for_absentees(lesson: Lesson) -> Response:
    return to_assignment(homework.for_absentees(lesson))


@bp.post("/lessons/<int:lesson_id>/homework")
def _from_plan(lesson: Lesson) -> Response:
    return to_assignment(homework.set_plan(lesson))


@bp.route("/courses/<int:course_id>/homework/<int:assignment_id>", methods=["GET", "POST"])
def assignment(course: Course, assignment_id: int) -> str | Response:
    one = assignment_of(course, assignment_id)
    if request.method == "GET":
        return render_template(
            "teaching/homework/assignment.html",
            course=course,
            assignment=one,
            progress=homework.progress(one),
            labels=roster.labels(roster.pupils_of(course.id)),
            entrance=entrance(one.code),
            other_classes=giving.other_classes(me(), course),
        )
    form = AssignmentForm.checked()
    with beside("title"):
        homework.change(one, form.title.data, form.due.data, form.counts.data)
    return back()


@bp.post("/courses/<int:course_id>/homework/<int:assignment_id>/give")
def give(course: Course, assignment_id: int) -> Response:
    one = assignment_of(course, assignment_id)
    days = GivingForm.checked().chosen(but=course)
    giving.give_homework(one, days)
    say_given(days)
    return back()


@bp.get("/courses/<int:course_id>/homework/<int:assignment_id>/<any(worksheet, key):part>")
def paper(course: Course, assignment_id: int, part: str) -> str:
    one = assignment_of(course, assignment_id)
    rounds = [
        (round, cards, homework.true_places(cards), homework.right_choices(round, cards))
        for round, cards in homework.on_paper(one)
    ]
    return render_template(
        "teaching/homework/paper.html", course=course, assignment=one, rounds=rounds, key=part == "key"
    )


@bp.post("/courses/<int:course_id>/homework/<int:assignment_id>/delete")
def delete(course: Course, assignment_id: int) -> Response:
    homework.remove(assignment_of(course, assignment_id))
    return redirect(url_for(".overview", course_id=course.id))
