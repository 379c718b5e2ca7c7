"""After class: a lesson's review, the course's, and the rematch."""

from flask import redirect, render_template, url_for
from werkzeug import Response

from anno.models import Course, Lesson
from anno.services.reports import insights, reviews
from anno.services.teaching import rematch
from anno.web.shared.guards import back, for_teachers

bp = for_teachers("reviews")


@bp.get("/lessons/<int:lesson_id>/review")
def lesson(lesson: Lesson) -> str:
    return render_template("reports/reviews/lesson.html", lesson=lesson, review=reviews.of(lesson))


@bp.get("/courses/<int:course_id>/review")
def course(course: Course) -> str:
    return render_template(
        "reports/reviews/course.html", course=course, insights=insights.of(course), periods=insights.PERIODS
    )


@bp.post("/courses/<int:course_id>/rematch")
def prepare_rematch(course: Course) -> Response:
    prepared = rematch.prepare(course)
    return redirect(url_for("plans.plan", lesson_id=prepared.id))


@bp.post("/lessons/<int:lesson_id>/rematch")
def add_rematch(lesson: Lesson) -> Response:
    rematch.add_to(lesson)
    return back()
