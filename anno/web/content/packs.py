"""The shelf of packs: looking, searching, copying, exporting, and a pack's settings."""

from collections import Counter
from collections.abc import Sequence

from flask import flash, redirect, render_template, request, url_for
from flask_babel import gettext
from werkzeug import Response
from wtforms import BooleanField

from anno.formats.drawings import drawings, is_drawing
from anno.formats.writing import exports
from anno.rules.scoring import SCALES
from anno.rules.table import Card
from anno.services.access import found
from anno.services.accounts import teachers
from anno.services.content import browsing, copying, eras, packs, series
from anno.services.content.browsing import Box
from anno.services.content.library import ShelvedSeries
from anno.services.names import name_key
from anno.web.content.card_forms import titles_given
from anno.web.shared.downloads import download, separator
from anno.web.shared.forms import Form, beside, flag, number, one_of, text
from anno.web.shared.guards import back, for_teachers, me
from anno.web.shared.languages import LANGUAGES, language
from anno.web.shared.paging import Page
from anno.web.shared.templating import local

bp = for_teachers("packs", "/packs")

SERIES_A_PAGE = 24
CARDS_A_PAGE = 48


class PackForm(Form):
    title = text()
    language = text()
    licence = text()
    credits = text()
    extends = text()
    keep_translations = BooleanField()
    scale = one_of("", *SCALES, default="")
    points = one_of("", "yes", "no", default="")


class ShareForm(Form):
    name = text()
    teacher = number(required=False)


class _SearchQuery(Form):
    q = text()


class _SpreadQuery(Form):
    series = text()
    backs = flag()


def _title_key(card: Card) -> str:
    return name_key(local(card.front.title, card.front.titles))


def alphabetical(cards: Sequence[Card]) -> list[Card]:
    """An order that tells nothing of their dates."""
    return sorted(cards, key=_title_key)


@bp.app_template_global()
def fronts_found(cards: Sequence[Card], query: str) -> list[tuple[Card, bool]]:
    """Each with whether the search found it. Those that it found come first, so that a long series shows them."""
    words = name_key(query).split()
    marked = [(card, any(word in _title_key(card) for word in words)) for card in alphabetical(cards)]
    return sorted(marked, key=lambda pair: not pair[1])


def listing(template: str, shown: list[Box], box: Box | None = None, **more: object) -> str:
    query = _SearchQuery.from_query().q.data.strip()
    if query:
        listed = browsing.search(shown, query)
        page = Page.asked(SERIES_A_PAGE, len(listed))
        listed = listed[page.part]
    else:
        page = Page.asked(SERIES_A_PAGE, box.series if box else 0)
        listed = [(box, one) for one in browsing.some_series(box, page.start, page.size)] if box else []
    return render_template(template, boxes=shown, box=box, found=listed, page=page, query=query, **more)


@bp.get("")
def shelf() -> str:
    ours = eras.in_language(language())
    others = eras.in_other_languages(language())
    return listing("content/packs/shelf.html", browsing.of(me()), eras=ours, other_eras=others)


@bp.post("")
def create() -> Response:
    with beside("title"):
        first = series.begin_pack(me(), PackForm.checked().title.data, language())
    return redirect(url_for("series.editor", series_id=first.id))


@bp.get("/<pack_key>")
def pack(pack_key: str) -> str:
    box = browsing.find(me(), pack_key)
    cards = browsing.contents(box).cards if box.pack is None else []
    artists = Counter(drawings()[card.front.picture].artist for card in cards if is_drawing(card.front.picture))
    return listing("content/packs/pack.html", [box], box, artists=[name for name, _ in artists.most_common()])


@bp.get("/<pack_key>/cards")
def spread(pack_key: str) -> str:
    box = browsing.find(me(), pack_key)
    asked = _SpreadQuery.from_query()
    backs = asked.backs.data
    one = browsing.one_series(box, asked.series.data) if asked.series.data else _first_series(box)
    cards = alphabetical(one.cards + one.extras)
    if backs:
        cards.sort(key=lambda card: card.back.date.middle)
    page = Page.asked(CARDS_A_PAGE, len(cards))
    return render_template(
        "content/packs/spread.html", box=box, series=one, cards=cards[page.part], page=page, backs=backs
    )


def _first_series(box: Box) -> ShelvedSeries:
    series = browsing.some_series(box, start=0, count=1)
    return found(next(iter(series), None))


@bp.post("/<pack_key>/copy")
def copy(pack_key: str) -> Response:
    box = browsing.find(me(), pack_key)
    twin = copying.copy(box, me(), gettext("Copy of %(title)s", title=local(box.title, box.titles)))
    flash(gettext("This copy is yours to change."))
    return redirect(url_for(".pack", pack_key=twin.id))


@bp.get("/<pack_key>/export.<any(csv, xlsx, zip):kind>")
def export(pack_key: str, kind: str) -> Response:
    box = browsing.find(me(), pack_key)
    pack = copying.data_of(box, with_pictures=kind == "zip")
    if kind == "csv":
        data = exports.pack_csv(pack, separator())
    elif kind == "zip":
        data = exports.pack_zip(pack)
    else:
        data = exports.pack_xlsx(pack)
    return download(data, pack.title, kind)


@bp.post("/<pack_key>/leave")
def leave(pack_key: str) -> Response:
    shared = found(browsing.find(me(), pack_key).pack)
    packs.unshare(shared.id, me().id)
    return redirect(url_for(".shelf"))


@bp.route("/<int:pack_id>/settings", methods=["GET", "POST"])
def settings(pack_id: int) -> str | Response:
    own = packs.owned(me(), pack_id)
    if request.method == "GET":
        return render_template(
            "content/packs/settings.html",
            box=browsing.find(me(), str(pack_id)),
            extendable=packs.extendable(own),
            shared_with=packs.shared_with(own),
            colleagues=teachers.colleagues(me()),
        )
    form = PackForm.checked()
    for name, check in (("title", packs.heading), ("licence", packs.line), ("credits", packs.paragraph)):
        with beside(name):
            check(form[name].data)
    written_in = form.language.data if form.language.data in LANGUAGES else own.language
    with beside("extends"):
        packs.change(
            own,
            title=form.title.data,
            language=written_in,
            licence=form.licence.data,
            credits=form.credits.data,
            extends=form.extends.data,
            titles=titles_given(),
            keep_translations=form.keep_translations.data,
            scale=form.scale.data or None,
            points={"yes": True, "no": False}.get(form.points.data),
        )
    return redirect(url_for(".pack", pack_key=pack_id))


@bp.post("/<int:pack_id>/share")
def share(pack_id: int) -> Response:
    own = packs.owned(me(), pack_id)
    with beside("name"):
        packs.share(own, me(), ShareForm.checked().name.data)
    return back()


@bp.post("/<int:pack_id>/unshare")
def unshare(pack_id: int) -> Response:
    own = packs.owned(me(), pack_id)
    packs.unshare(own.id, ShareForm.checked().teacher.data or 0)
    return back()


@bp.post("/<int:pack_id>/delete")
def delete(pack_id: int) -> Response:
    packs.remove(packs.owned(me(), pack_id))
    return redirect(url_for(".shelf"))
