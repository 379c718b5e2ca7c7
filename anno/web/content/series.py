"""The editor's page for one series."""

import json
from dataclasses import replace
from typing import Any

from flask import redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response
from wtforms import BooleanField

from anno.formats.cards import card_warnings
from anno.models import Series
from anno.services.content import cards, library, ordering, packs, series
from anno.web.content.card_forms import MoveForm, ShiftForm, titles_given
from anno.web.content.packs import CARDS_A_PAGE, SERIES_A_PAGE
from anno.web.shared.categories import KNOWN, category
from anno.web.shared.forms import Form, beside, text
from anno.web.shared.guards import back, for_teachers, me
from anno.web.shared.paging import Page

bp = for_teachers("series")


class SeriesForm(Form):
    title, tags = text(), text()
    to_the_day = BooleanField()
    keep_translations = BooleanField()


def laid_out(one: Series, around: int | None = None) -> dict[str, Any]:
    """A page of the series' cards: the one that was asked for, or the one that holds this card."""
    query = request.args.get("q", "")
    ids = cards.ids_in(one, query)
    page = Page.asked(CARDS_A_PAGE, len(ids), ids.index(around) // CARDS_A_PAGE + 1 if around in ids else None)
    laid = []
    for stored in cards.with_ids(ids[page.part]):
        data = replace(library.card_data(stored), translations={})
        laid.append((stored, library.as_card("", data), card_warnings(data.title, data.date)))
    return {"series": one, "laid": laid, "page": page, "query": query, "warnings": series.warnings(one)}


def category_names(one: Series) -> list[str]:
    return sorted({category(name).name for name in (*KNOWN, *cards.categories_in(one.pack_id))})


def pack_page(one: Series) -> str:
    return url_for("packs.pack", pack_key=one.pack_id, page=ordering.index_of(one) // SERIES_A_PAGE + 1)


def to_editor(one: Series) -> Response:
    return redirect(url_for("series.editor", series_id=one.id))


@bp.post("/packs/<int:pack_id>/series")
def create(pack_id: int) -> Response:
    pack = packs.owned(me(), pack_id)
    with beside("title"):
        return to_editor(series.create(pack, SeriesForm.checked().title.data))


@bp.get("/series/<int:series_id>")
def editor(series_id: int) -> str:
    one = series.owned(me(), series_id)
    return render_template(
        "content/series/editor.html",
        **laid_out(one, request.args.get("card", None, int) if "page" not in request.args else None),
        categories=category_names(one),
        packs=packs.of(me()),
        pack_page=pack_page(one),
    )


@bp.post("/series/<int:series_id>")
def change(series_id: int) -> Response:
    one, form = series.owned(me(), series_id), SeriesForm.checked()
    with beside("tags"):
        tags = packs.paragraph(form.tags.data)
    with beside("title"):
        series.change(one, form.title.data, form.to_the_day.data, tags, titles_given(), form.keep_translations.data)
    return back()


@bp.post("/series/<int:series_id>/shift")
def shift(series_id: int) -> Response:
    """The page that now holds the series is fetched in place, so that the button keeps the focus."""
    series.shift(one := series.owned(me(), series_id), ShiftForm.checked().by.data)
    where = {"path": pack_page(one), "target": "#found", "select": "#found", "swap": "outerHTML"}
    return Response(status=204, headers={"HX-Location": json.dumps(where)})


@bp.post("/series/<int:series_id>/duplicate")
def duplicate(series_id: int) -> Response:
    one = series.owned(me(), series_id)
    return to_editor(series.duplicate(one, gettext("Copy of %(title)s", title=one.title)))


@bp.post("/series/<int:series_id>/move")
def move(series_id: int) -> Response:
    one = series.owned(me(), series_id)
    series.move(one, packs.owned(me(), MoveForm.checked().to.data))
    return redirect(pack_page(one))


@bp.post("/series/<int:series_id>/delete")
def delete(series_id: int) -> Response:
    after = pack_page(one := series.owned(me(), series_id))
    series.remove(one)
    return redirect(after)
