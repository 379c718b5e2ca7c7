"""Adding a class list: its upload, its preview, and the undo."""

from flask import flash, redirect, render_template, url_for
from flask_babel import gettext, ngettext
from werkzeug import Response
from wtforms import BooleanField

from anno.formats.interpreting.roster import ListedRow, entries_in, read_rows
from anno.formats.laying_out.class_lists import load_class_list
from anno.formats.laying_out.name_columns import CANVAS_ROLES, ROLES
from anno.formats.laying_out.source import Grid
from anno.models import Course, PendingList
from anno.models.base import LARGEST_ID
from anno.rules.messages import Message, Refusal
from anno.services.people import class_lists
from anno.web.shared.forms import Form, beside, number, numbered_texts, numbers, text, upload
from anno.web.shared.guards import back, for_teachers
from anno.web.shared.languages import say
from anno.web.teaching.roster import to_list

bp = for_teachers("class_lists", "/courses/<int:course_id>/pupils")

_PROBLEMS_SHOWN = 3
_SAME_ROLE = Message("Two columns are said to hold the same thing. Change one of them.")


class ListForm(Form):
    names = text()
    file = upload()
    preview = BooleanField()


class _ChoicesForm(Form):
    pending = number()
    roles = numbered_texts("role-", most=LARGEST_ID)
    left_out = numbers()


class _UndoForm(Form):
    added = number()


@bp.post("")
def enrol(course: Course) -> Response:
    """Goes on to the preview if asked to, as the page does, and otherwise adds the pupils at once."""
    form = ListForm.checked()
    pasted = form.names.data
    file = form.file.data
    with beside("file" if file else "names"):
        grids = load_class_list(file.read(), file.filename) if file else []
        if pasted.strip():
            grids += load_class_list(pasted.encode())
        rows = [listed for grid in grids for listed in read_rows(grid)]
        if not (form.preview.data and rows):
            _add(course, rows)
            return back()
    class_lists.begin(course, grids)
    return redirect(url_for("._preview", course_id=course.id))


def _add(course: Course, rows: list[ListedRow], pending_id: int | None = None) -> None:
    entries = entries_in(rows)
    added = class_lists.add(course, entries, pending_id)
    flash(
        ngettext(
            "%(num)s new pupil, of %(read)s in the list.",
            "%(num)s new pupils, of %(read)s in the list.",
            added,
            read=len(entries),
        )
    )
    for problem in _problems_in(rows)[:_PROBLEMS_SHOWN]:
        flash(say(problem))


def _problems_in(rows: list[ListedRow]) -> list[Message]:
    return [problem for row, _, problem in rows if problem and not row.left_out]


@bp.get("/list")
def _preview(course: Course) -> str | Response:
    pending = class_lists.waiting(course)
    if not pending:
        return to_list(course)
    return _looked_over("preview", course, pending, class_lists.grids_of(pending))


def _looked_over(template: str, course: Course, pending: PendingList, grids: list[Grid]) -> str:
    readings = [read_rows(grid) for grid in grids]
    rows = [listed for reading in readings for listed in reading]
    entries = {at: entry for at, (row, entry, problem) in enumerate(rows) if entry and not (row.left_out or problem)}
    outlooks = dict(zip(entries, class_lists.foresee(course, list(entries.values())), strict=True))
    doubts = {at: doubt for at, outlook in outlooks.items() if (doubt := outlook.doubt or rows[at].row.note)}
    clashes = [_SAME_ROLE] if _repeat_a_role(grids) else []
    return render_template(
        f"teaching/roster/{template}.html",
        course=course,
        pending=pending,
        sheets=list(zip(grids, readings, strict=True)),
        roles=ROLES,
        count=len(entries),
        outlooks=outlooks,
        doubts=doubts,
        new=sum(outlook.is_new for outlook in outlooks.values()),
        known=sum(not (outlook.is_new or outlook.doubt) for outlook in outlooks.values()),
        clashes=clashes,
        left_out=sum(listed.row.left_out for listed in rows),
        problems=clashes + _problems_in(rows),
    )


def _repeat_a_role(grids: list[Grid]) -> bool:
    return any(grid.roles.count(role) > 1 for grid in grids for role in ROLES)


def _as_chosen(course: Course) -> tuple[PendingList, list[Grid]]:
    form = _ChoicesForm.checked()
    pending = class_lists.waiting(course)
    if not pending or pending.id != form.pending.data:
        raise Refusal("This list has been added or replaced in the meantime.")
    grids = class_lists.grids_of(pending)
    roles = {column: role for column, role in form.roles.data.items() if role in ("", *ROLES, *CANVAS_ROLES)}
    class_lists.choose(grids, roles, set(form.left_out.data))
    return pending, grids


@bp.post("/list")
def _choose(course: Course) -> str:
    return _looked_over("reading", course, *_as_chosen(course))


@bp.post("/list/add")
def _add_as_chosen(course: Course) -> Response:
    pending, grids = _as_chosen(course)
    if _repeat_a_role(grids):
        raise Refusal(_SAME_ROLE.template)
    _add(course, [listed for grid in grids for listed in read_rows(grid)], pending.id)
    return to_list(course)


@bp.post("/list/discard")
def _discard(course: Course) -> Response:
    class_lists.discard(course)
    return to_list(course)


@bp.post("/list/undo")
def _undo(course: Course) -> Response:
    kept = class_lists.undo(course, _UndoForm.checked().added.data)
    flash(gettext("The list is undone."))
    if kept:
        flash(
            ngettext(
                "%(num)s pupil has already joined, and stays.", "%(num)s pupils have already joined, and stay.", kept
            )
        )
    return to_list(course)
