"""A course's lessons and settings."""

from datetime import date

from flask import redirect, render_template, url_for
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Course, Lesson
from anno.rules.messages import Refusal
from anno.services.accounts import teachers
from anno.services.game import lessons
from anno.services.teaching import courses, giving
from anno.services.teaching import demo as sample
from anno.web.shared.forms import Form, beside, text
from anno.web.shared.guards import back, for_teachers, me
from anno.web.teaching.giving import GivingForm, say_given
from anno.web.teaching.plans import ShiftForm

bp = for_teachers("courses")


class CourseForm(Form):
    title = text()
    roster_only = BooleanField()
    archived = BooleanField()


class LessonForm(Form):
    title = text()
    together = BooleanField()
    prepare = BooleanField()


class ShareForm(Form):
    name = text()


def to_course(course: Course) -> Response:
    return redirect(url_for("courses.course", course_id=course.id))


@bp.post("/courses")
def create() -> Response:
    with beside("title"):
        return to_course(courses.create(me(), CourseForm.checked().title.data))


@bp.post("/courses/demo")
def demo() -> Response:
    if sample.is_being_added(me()):
        raise Refusal("The sample course is being made. Load this page again in a few seconds.")
    added = sample.add(me())
    return redirect(url_for("standings.table", course_id=added.id))


@bp.get("/courses/<int:course_id>")
def course(course: Course) -> str:
    return render_template(
        "teaching/courses/lessons.html", course=course, lessons=courses.lessons_of(course), today=date.today()
    )


@bp.post("/courses/<int:course_id>/lessons")
def add_lesson(course: Course) -> Response:
    form = LessonForm.checked()
    with beside("title"):
        lesson = lessons.create(course, form.title.data, form.together.data)
    if form.prepare.data:
        return redirect(url_for("plans.plan", lesson_id=lesson.id))
    lessons.open_room(lesson)
    return redirect(url_for("master.projector", lesson_id=lesson.id))


@bp.post("/lessons/<int:lesson_id>/copy")
def reuse(lesson: Lesson) -> Response:
    twin = lessons.copy(lesson, lesson.course)
    return redirect(url_for("plans.plan", lesson_id=twin.id))


@bp.post("/lessons/<int:lesson_id>/give")
def give_plan(lesson: Lesson) -> Response:
    days = GivingForm.checked().chosen(but=lesson.course)
    giving.give_plan(lesson, days)
    say_given(days)
    return back()


@bp.post("/lessons/<int:lesson_id>/shift")
def shift(lesson: Lesson) -> Response:
    courses.shift(lesson, ShiftForm.checked().by.data)
    return back()


@bp.get("/courses/<int:course_id>/settings")
def settings(course: Course) -> str:
    co_teachers = courses.co_teachers(course)
    colleagues = teachers.colleagues(me())
    return render_template(
        "teaching/courses/settings.html", course=course, co_teachers=co_teachers, colleagues=colleagues
    )


@bp.post("/courses/<int:course_id>/settings")
def change(course: Course) -> Response:
    form = CourseForm.checked()
    with beside("title"):
        courses.change(course, form.title.data, form.roster_only.data, form.archived.data)
    return to_course(course)


@bp.post("/courses/<int:course_id>/copy")
def copy(course: Course) -> Response:
    with beside("title"):
        return to_course(courses.copy_plans(course, me(), CourseForm.checked().title.data))


@bp.post("/courses/<int:course_id>/shares")
def share(course: Course) -> Response:
    with beside("name"):
        courses.share(course, me(), ShareForm.checked().name.data)
    return back()


@bp.post("/courses/<int:course_id>/shares/<int:teacher_id>/delete")
def unshare(course: Course, teacher_id: int) -> Response:
    courses.unshare(course, me(), teacher_id)
    return redirect(url_for("home.home")) if teacher_id == me().id else back()


@bp.post("/courses/<int:course_id>/delete")
def delete(course: Course) -> Response:
    courses.remove(course, me())
    return redirect(url_for("home.home"))
