"""After class: a lesson's review, who knows what in the course, and the rematch."""

from datetime import date

from flask import redirect, render_template, url_for
from werkzeug import Response

from anno.models import Course, Lesson, Pupil
from anno.services.access import pupil_of
from anno.services.content import errata
from anno.services.people import roster
from anno.services.practice import overview
from anno.services.reports import insights, knowing, pupil_reports, reviews, tomorrow
from anno.services.teaching import homework, rematch
from anno.web.shared.forms import Form, text
from anno.web.shared.guards import back, for_teachers

bp = for_teachers("reviews")


class _GridQuery(Form):
    answers = text()


@bp.get("/lessons/<int:lesson_id>/review")
def lesson(lesson: Lesson) -> str:
    review = reviews.of(lesson)
    return render_template(
        "reports/reviews/lesson.html",
        lesson=lesson,
        review=review,
        tomorrow=tomorrow.after(lesson, review),
        published_dates=errata.published_dates(lesson.course),
    )


@bp.get("/courses/<int:course_id>/review")
def course(course: Course) -> str:
    alone = {"alone": True, "team": False}.get(_GridQuery.from_query().answers.data)
    return render_template("reports/knowledge/grid.html", course=course, grid=knowing.grid(course, alone))


@bp.get("/courses/<int:course_id>/review/cards")
def _not_learned(course: Course) -> str:
    found = insights.of(course)
    fronts = insights.fronts_of(outing for outing, _ in found.hardest)
    return render_template(
        "reports/reviews/course.html", course=course, insights=found, fronts=fronts, periods=insights.PERIODS
    )


@bp.get("/courses/<int:course_id>/review/<int:pupil_id>")
def _pupil(course: Course, pupil_id: int) -> str:
    return _pages_of(course, [pupil_of(course.id, pupil_id)])


@bp.get("/courses/<int:course_id>/review/all")
def _every_pupil(course: Course) -> str:
    return _pages_of(course, roster.in_list_order(roster.named(roster.pupils_of(course.id))))


def _pages_of(course: Course, pupils: list[Pupil]) -> str:
    return render_template(
        "reports/knowledge/pupils.html",
        course=course,
        reports=pupil_reports.of(course, pupils),
        tasks={pupil.id: homework.tasks_of(pupil) for pupil in pupils},
        practice=overview.of(course, pupils).pupils,
        today=date.today(),
    )


@bp.post("/courses/<int:course_id>/rematch")
def prepare_rematch(course: Course) -> Response:
    prepared = rematch.prepare(course)
    return redirect(url_for("plans.plan", lesson_id=prepared.id))


@bp.post("/lessons/<int:lesson_id>/rematch")
def add_rematch(lesson: Lesson) -> Response:
    rematch.add_to(lesson)
    return back()
