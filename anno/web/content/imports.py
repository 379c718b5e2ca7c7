"""Importing cards: paste or upload, look over the preview, mend it, and confirm."""

from typing import TypedDict

from flask import flash, redirect, render_template, session, url_for
from flask_babel import gettext
from werkzeug import Response
from wtforms import BooleanField

from anno.formats.interpreting.reading import Reading
from anno.formats.interpreting.rows import RowReading
from anno.formats.laying_out.columns import ROLES
from anno.formats.laying_out.source import Grid, Source
from anno.formats.writing.exports import template_rows
from anno.models import PendingImport
from anno.models.base import LARGEST_ID
from anno.rules.game import FEWEST_CARDS
from anno.services.content import browsing, imports, packs
from anno.services.content.browsing import Box
from anno.services.teaching import units
from anno.services.transactions import Missing
from anno.web.shared.downloads import spreadsheet
from anno.web.shared.forms import Form, Invalid, beside, loose_number, number, numbered_texts, one_of, text, upload
from anno.web.shared.guards import for_teachers, me
from anno.web.shared.languages import LANGUAGES, language, say
from anno.web.shared.paging import Page

bp = for_teachers("imports", "/imports")

ROWS_A_PAGE = 25
SPARE_COLUMNS = 60
_LAST_CLOSED = "import"  # In the session: the one that was last confirmed.


class StartForm(Form):
    pasted = text()
    file = upload()
    into = number(required=False)


class ColumnForm(Form):
    column = number()
    role = text()


class RowForm(Form):
    row = number()
    left_out = BooleanField()
    shown = text()
    cells = numbered_texts("cell-", most=LARGEST_ID)


class SheetForm(Form):
    left_out = BooleanField()


class DaysForm(Form):
    first = one_of("day", "month")


class _SplitForm(Form):
    split = one_of("across", "runs")


class ConfirmForm(Form):
    title = text()
    into = number(required=False)
    confirmed = BooleanField()
    then = one_of("", "play", "lesson", default="")


class _PreviewQuery(Form):
    sheet = loose_number()
    only = text()
    into = loose_number()


class _Preview(TypedDict):
    """What the preview's templates are given."""

    pending: PendingImport
    source: Source
    reading: Reading
    sheet: int
    grid: Grid
    columns: list[int]
    roles: dict[str, str]
    every: list[RowReading]  # Of this sheet.
    kinds: dict[str, list[RowReading]]
    only: str  # The kind that is shown alone.
    rows: list[RowReading]  # On this page.
    page: Page
    count: int  # Of cards.
    to_the_day: int  # How many of the series are.
    into: int | None  # The pack that the teacher came from.


def sheet_asked() -> int:
    return _PreviewQuery.from_query().sheet.data or 0


def roles_for(grid: Grid) -> dict[str, str]:
    roles = {"": gettext("Not used")} | {role: say(label) for role, label in ROLES.items()}
    usual = [f"{part}:{code}" for code in LANGUAGES for part in ("title", "description", "series")]
    for role in (*usual, *grid.roles):
        part, _, code = role.partition(":")
        roles.setdefault(role, f"{roles.get(part, part)} ({LANGUAGES.get(code, code)})")
    return roles


def looked_over(pending: PendingImport, sheet: int | None = None) -> _Preview:
    source, reading = imports.look_over(pending)
    if sheet is None:
        sheet = next((place for place, grid in enumerate(source.grids) if not grid.left_out), 0)
    grid = imports.grid_of(source, sheet)
    only = _PreviewQuery.from_query().only.data
    every = [row for row in reading.rows if row.grid == sheet]
    kinds = {"problems": [row for row in every if row.problems], "warnings": [row for row in every if row.warnings]}
    rows = kinds.get(only, every)
    page = Page.asked(ROWS_A_PAGE, len(rows))
    return {
        "pending": pending,
        "source": source,
        "reading": reading,
        "sheet": sheet,
        "grid": grid,
        "columns": [column for column, role in enumerate(grid.roles) if role or column < SPARE_COLUMNS],
        "roles": roles_for(grid),
        "every": every,
        "kinds": kinds,
        "only": only if only in kinds else "",
        "rows": rows[page.part],
        "page": page,
        "count": sum(len(series.cards) for series in reading.pack.series),
        "to_the_day": sum(series.to_the_day for series in reading.pack.series),
        "into": _PreviewQuery.from_query().into.data,
    }


def again(pending: PendingImport) -> str:
    return render_template("content/imports/reading.html", **looked_over(pending, sheet_asked()))


@bp.get("")
def start() -> str:
    return render_template("content/imports/start.html", into=_PreviewQuery.from_query().into.data)


@bp.get("/template.<any(csv, xlsx):kind>")
def template(kind: str) -> Response:
    return spreadsheet(template_rows(language()), gettext("Cards"), kind)


@bp.post("")
def begin() -> Response:
    form = StartForm.checked()
    file = form.file.data
    if bool(file) == bool(form.pasted.data.strip()):
        raise Invalid("pasted", gettext("Either paste a list or choose a file."))
    data = file.read() if file else form.pasted.data.encode()
    name = file.filename if file else ""
    with beside("file" if file else "pasted"):
        pending = imports.begin(me(), data, name, gettext("My cards"), language())
    return redirect(url_for(".preview", import_id=pending.id, into=form.into.data))


@bp.get("/<int:import_id>")
def preview(import_id: int) -> str | Response:
    try:
        pending = imports.owned(me(), import_id)
    except Missing:
        if session.get(_LAST_CLOSED) != import_id:
            raise
        return redirect(url_for("packs.shelf"))  # The teacher has gone back after importing it.
    looked = looked_over(pending, _PreviewQuery.from_query().sheet.data)
    held = imports.held_already(me(), looked["reading"].pack)
    return render_template("content/imports/preview.html", packs=packs.of(me()), held=held, **looked)


@bp.post("/<int:import_id>/column")
def column(import_id: int) -> str:
    pending = imports.owned(me(), import_id)
    form = ColumnForm.checked()
    grid = imports.grid_of(imports.source_of(pending), sheet_asked())
    if form.role.data not in roles_for(grid):
        raise Invalid("role", gettext("Choose what this column holds."))
    imports.assign(pending, sheet_asked(), form.column.data, form.role.data)
    return again(pending)


@bp.post("/<int:import_id>/row")
def row(import_id: int) -> str:
    """Answers with the verdicts alone, so that what is being typed in the next row stays."""
    pending = imports.owned(me(), import_id)
    form = RowForm.checked()
    imports.mend(pending, sheet_asked(), form.row.data, form.cells.data, form.left_out.data)
    looked = looked_over(pending, sheet_asked())
    shown = {str(form.row.data), *form.shown.data.split(",")}
    looked["rows"] = [one for one in looked["every"] if str(one.index) in shown]
    return render_template("content/imports/mended.html", **looked)


@bp.post("/<int:import_id>/sheet")
def sheet(import_id: int) -> str:
    pending = imports.owned(me(), import_id)
    imports.leave_out_sheet(pending, sheet_asked(), SheetForm.checked().left_out.data)
    return again(pending)


@bp.post("/<int:import_id>/days")
def days(import_id: int) -> str:
    pending = imports.owned(me(), import_id)
    imports.settle_days(pending, DaysForm.checked().first.data == "day")
    return again(pending)


@bp.post("/<int:import_id>/split")
def split(import_id: int) -> str:
    pending = imports.owned(me(), import_id)
    imports.choose_split(pending, across=_SplitForm.checked().split.data == "across")
    return again(pending)


@bp.post("/<int:import_id>/confirm")
def confirm(import_id: int) -> Response:
    pending = imports.owned(me(), import_id)
    form = ConfirmForm.checked()
    into = packs.owned(me(), form.into.data) if form.into.data else None
    with beside("title"):
        title = packs.line(form.title.data)
    earlier = browsing.find(me(), str(into.id)).series if into else 0
    pack = imports.confirm(pending, me(), title, into, form.confirmed.data)
    session[_LAST_CLOSED] = import_id
    if form.then.data == "lesson":
        return redirect(url_for("units.make_lesson", pack_key=pack.id))
    if form.then.data == "play":
        return _play(browsing.find(me(), str(pack.id)), earlier)
    flash(gettext("The cards are imported, and every lesson’s plan now offers them."))
    return redirect(url_for("packs.pack", pack_key=pack.id))


def _play(box: Box, earlier: int) -> Response:
    """From the first of the series that have just been added after the earlier ones."""
    first = next((one for one in browsing.contents(box).series[earlier:] if one.can_be_played), None)
    if first is None:
        flash(gettext("A series can be played once it has %(count)s cards.", count=FEWEST_CARDS))
        return redirect(url_for("packs.pack", pack_key=box.key))
    return redirect(url_for("master.projector", lesson_id=units.play(me(), box.key, first.key).id))


@bp.post("/<int:import_id>/discard")
def discard(import_id: int) -> Response:
    imports.discard(imports.owned(me(), import_id))
    return redirect(url_for(".start"))
