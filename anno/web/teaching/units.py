"""From a pack to a lesson: Play, and Make a lesson."""

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response
from wtforms import BooleanField

from anno.models import Course
from anno.services import access
from anno.services.content import browsing
from anno.services.names import name_key
from anno.services.teaching import courses, giving, units
from anno.services.transactions import transaction
from anno.web.shared.forms import Form, Invalid, beside, number, one_of, text
from anno.web.shared.guards import for_teachers, me
from anno.web.shared.templating import local

bp = for_teachers("units", "/packs/<pack_key>")


class _PlayForm(Form):
    series = text()
    together = BooleanField()


class _LessonForm(Form):
    minutes = one_of(*map(str, units.LENGTHS))
    course = number(required=False)
    new_course = text()
    exit_ticket = BooleanField()

    def for_course(self) -> Course:
        """A name that was typed wins. If a class has it already, that class is meant."""
        if typed := name_key(self.new_course.data):
            same = next((course for course in giving.classes_of(me()) if name_key(course.title) == typed), None)
            with beside("new_course"):
                return same or courses.create(me(), self.new_course.data)
        if self.course.data is None:
            raise Invalid("new_course", gettext("Say which class the lesson is for."))
        return access.course(me(), self.course.data)


@bp.post("/play")
def play(pack_key: str) -> Response:
    form = _PlayForm.checked()
    lesson = units.play(me(), pack_key, form.series.data, form.together.data)
    return redirect(url_for("master.projector", lesson_id=lesson.id))


@bp.route("/lesson", methods=["GET", "POST"])
def make_lesson(pack_key: str) -> str | Response:
    box = browsing.find(me(), pack_key)
    if request.method == "GET":
        return render_template(
            "teaching/plans/make.html", box=box, lengths=units.LENGTHS, classes=giving.classes_of(me())
        )
    form = _LessonForm.checked()
    title = local(box.title, box.titles)
    with transaction():
        made = units.make_lesson(me(), box.key, form.for_course(), title, int(form.minutes.data), form.exit_ticket.data)
    if made.is_short:
        flash(gettext("This pack has too few series to fill the time. Add rounds from other packs if you like."))
    return redirect(url_for("plans.plan", lesson_id=made.lesson.id))
