"""A course's standings, their exports, and the leaderboard that pupils may see."""

from dataclasses import replace

from flask import render_template, request
from flask_babel import gettext
from werkzeug import Response
from wtforms import BooleanField, DateField
from wtforms.validators import Optional

from anno.models import Course
from anno.rules.modes import MODES
from anno.services.people import roster
from anno.services.reports import exports, scores, standings
from anno.services.reports.standings import Measure
from anno.services.teaching import courses
from anno.web.reports.plots import race
from anno.web.shared.downloads import long_spreadsheet, spreadsheet
from anno.web.shared.forms import Form, number, one_of, query_with
from anno.web.shared.guards import back, for_teachers
from anno.web.shared.languages import language
from anno.web.shared.links import entrance

bp = for_teachers("standings", "/courses/<int:course_id>")


class MeasureForm(Form):
    since = DateField(validators=[Optional()])
    until = DateField(validators=[Optional()])
    mode = one_of("", *MODES, default="")
    how = one_of("total", "average", "best", default="total")
    best = number(1, 1000, required=False)
    percent = BooleanField()


class BoardForm(Form):
    on = BooleanField()
    top = number(1, 500, required=False)
    pupils = BooleanField()


def asked_measure() -> Measure:
    chosen = MeasureForm.checked_query().data
    return Measure(**{name: value for name, value in chosen.items() if value})


@bp.get("/standings")
def table(course: Course) -> str:
    measure = asked_measure()
    table = standings.of(course, measure)
    in_points = standings.of(course, replace(measure, percent=False)) if measure.percent else table
    return render_template(
        "reports/standings/standings.html",
        course=course,
        measure=measure,
        is_another_way=measure != Measure(),
        query=query_with(),
        labels=roster.labels([line.who for line in table.pupils]),
        overall=exports.measure_name(measure),
        table=table,
        race=race(in_points.teams) if in_points.teams else None,
        corrections=scores.corrections(*standings.counted(course, measure)),
        entrance=entrance(None),
    )


@bp.get("/standings.<any(csv, xlsx):kind>")
def export(course: Course, kind: str) -> Response:
    rows = exports.standings_rows(course, asked_measure())
    return spreadsheet(rows, f"{course.title} - {gettext('Standings')}", kind)


@bp.get("/answers.<any(csv, xlsx):kind>")
def export_answers(course: Course, kind: str) -> Response:
    measure = asked_measure()
    rows = exports.answer_rows(course, measure, language())
    return long_spreadsheet(
        rows, exports.count_answers(course, measure), f"{course.title} - {gettext('Answers')}", kind
    )


@bp.route("/leaderboard", methods=["GET", "POST"])
def leaderboard(course: Course) -> str | Response:
    if request.method == "GET":
        return render_template("reports/pupils/leaderboard.html", course=course, board=standings.leaderboard(course))
    form = BoardForm.checked()
    courses.set_board(course, form.on.data, form.top.data, form.pupils.data)
    return back()
