"""A lesson's score table, and corrections to it."""

from flask import render_template
from werkzeug import Response

from anno.models import Lesson, Round
from anno.services import access
from anno.services.game import results
from anno.services.reports import scores
from anno.web.shared.forms import Form, number, text
from anno.web.shared.guards import back, for_teachers

bp = for_teachers("scores", "/lessons/<int:lesson_id>")


class CorrectionForm(Form):
    round = number()
    seat = number()
    points = number(-results.LARGEST_CORRECTION, results.LARGEST_CORRECTION)
    reason = text()


@bp.get("/scores")
def table(lesson: Lesson) -> str:
    return render_template("reports/scores/table.html", lesson=lesson, table=scores.lesson_table(lesson))


@bp.post("/corrections")
def correct(lesson: Lesson) -> Response:
    form = CorrectionForm.checked()
    round = access.round_of(lesson, form.round.data)
    results.correct(lesson, round, form.seat.data, form.points.data, form.reason.data)
    return back()


@bp.post("/rounds/<int:round_id>/corrections/<int:result_id>/delete")
def withdraw(lesson: Lesson, round: Round, result_id: int) -> Response:
    results.withdraw(lesson, round, result_id)
    return back()
