"""Planning a lesson: browsing the packs, and choosing each round's series, mode and options."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from flask import redirect, render_template, url_for
from htmx_flask import request
from werkzeug import Response
from wtforms import BooleanField, DateField
from wtforms.validators import Optional

from anno.models import Lesson, Round
from anno.models.base import LARGEST_ID
from anno.models.planning import PACK_OPTIONS, ChosenOptions, DeckSource
from anno.models.rounds import PLANNED
from anno.rules.messages import Refusal
from anno.rules.modes import DECKS, MODES
from anno.rules.scoring import SCALES
from anno.rules.showing.terms import Terms
from anno.rules.table import Card
from anno.services.access import found
from anno.services.content import library
from anno.services.game import game_master, lessons, plans
from anno.services.game.rounds import rounds_of, settings, terms_of
from anno.services.names import digest
from anno.services.people import teams
from anno.services.teaching import courses, decks, giving, rematch
from anno.web.content.packs import alphabetical
from anno.web.shared.categories import each_once, every_spelling
from anno.web.shared.forms import Form, beside, loose_number, number, numbers, one_of, text, texts
from anno.web.shared.guards import back, for_teachers, me

bp = for_teachers("plans", "/lessons/<int:lesson_id>")

PAGE = 40
_YES_OR_NO = {"yes": True, "no": False}
_BY_PACK = "pack"
_DECK_PARTS = {"count": "teaching/plans/deck_count.html", "categories": "teaching/plans/deck_categories.html"}


class OptionsForm(Form):
    """An option that is left blank is inherited."""

    together = one_of("", "yes", "no", "own", "boards", default="")
    points = one_of("", "yes", "no", default="")
    negatives = one_of("", "yes", "no", default="")
    scale = one_of("", *SCALES, default="")
    timer = number(0, 3600, required=False)
    hand = number(3, 9, required=False)
    paired = BooleanField()

    def options(self) -> ChosenOptions:
        return ChosenOptions(
            together=self.together.data == "yes" if self.together.data else None,
            own=self.together.data == "own" if self.together.data else None,
            boards=self.together.data == "boards" if self.together.data else None,
            paired=self.paired.data or None,
            points=_YES_OR_NO.get(self.points.data),
            negatives=_YES_OR_NO.get(self.negatives.data),
            scale=self.scale.data if self.scale.data in SCALES else None,
            timer=self.timer.data,
            hand=self.hand.data,
        )


class _PlanQuery(Form):
    pack = text()
    q = text()
    start = loose_number(default=0)
    series = text()
    mode = text()


class LessonForm(OptionsForm):
    points = one_of("", _BY_PACK, "yes", "no", default="")
    scale = one_of("", _BY_PACK, *SCALES, default="")
    title = text()
    day = DateField(validators=[Optional()])
    extension = BooleanField()
    practice = BooleanField()

    def left_to_packs(self) -> list[str]:
        return [name for name in PACK_OPTIONS if self[name].data == _BY_PACK]


class RoundForm(OptionsForm):
    mode = one_of(*MODES)
    series = text()
    switches = texts()
    assigned = numbers()

    def options(self) -> ChosenOptions:
        return replace(super().options(), switches=self.switches.data)


class _CardsForm(RoundForm):
    cards = texts()
    lists_cards = BooleanField()  # Or a form with every card unticked would say nothing of them.


class DeckForm(RoundForm):
    packs = texts()
    categories = texts()
    levels = numbers()
    is_next = BooleanField()  # It was chosen as the round that is up next, and not for the end of the plan.

    def source(self) -> DeckSource:
        return DeckSource(
            teacher=me().id, packs=self.packs.data, categories=self.categories.data, levels=self.levels.data
        )

    def offer_categories(self, packs: list[library.ShelvedPack]) -> list[str]:
        """Those of the ticked packs, each once. Any other is dropped, or it would narrow the deck unseen."""
        written = decks.categories(packs, self.packs.data)
        offered = each_once(written)
        self.categories.data = every_spelling([name for name in self.categories.data if name in offered], written)
        return offered


class _TicketForm(Form):
    is_next = BooleanField()


class ShiftForm(Form):
    by = number(-1, 1)


class _NextForm(OptionsForm):
    mode = one_of(*MODES)
    without = text()  # One of the round's switches.


@dataclass(frozen=True)
class _Line:
    """One round of the plan."""

    round: Round
    terms: Terms
    cards: list[Card]


def _line(lesson: Lesson, round: Round) -> _Line:
    terms = terms_of(lesson, round)
    listed = round.status == PLANNED and not terms.mode.deck and not round.is_exit_ticket
    return _Line(round, terms, plans.cards_of(lesson, round.source) if listed else [])


def _in_pack(
    packs: list[library.ShelvedPack], extensions: list[library.ShelvedPack], key: str, query: str
) -> Iterator[library.ShelvedSeries]:
    """An extension's series lie in the pack that it extends. With no such pack, as once it is off, all series."""
    chosen = next((pack for pack in packs + extensions if pack.key == key), None)
    holding = [pack for pack in packs if chosen is None or pack.key in (chosen.key, chosen.extends)]
    if query.strip():
        found = (series for _, series in library.search(holding, query))
    else:  # No more units are read than the page shows.
        found = (series for pack in holding for series in pack.series)
    keys = {series.key for series in chosen.series} if chosen else None
    return (series for series in found if keys is None or series.key in keys)


def _extensions(packs: list[library.ShelvedPack]) -> list[library.ShelvedPack]:
    """Those that have been folded into these packs."""
    keys = {pack.key for pack in packs}
    return [pack for pack in library.shelf(me().id) if pack.extends in keys and pack.key not in keys]


@bp.get("/plan")
def plan(lesson: Lesson) -> str:
    packs = plans.packs_for(lesson, me().id)
    extensions = _extensions(packs) if lesson.extension else []
    asked = _PlanQuery.from_query()
    start = min(max(asked.start.data, 0), LARGEST_ID)
    matching = list(islice(_in_pack(packs, extensions, asked.pack.data, asked.q.data), start + PAGE + 1))
    rounds = rounds_of(lesson)
    return render_template(
        "teaching/plans/found.html" if request.htmx.target in ("found", "more") else "teaching/plans/plan.html",
        lesson=lesson,
        asked=asked,
        rounds=rounds,
        lines=(_line(lesson, round) for round in rounds),  # Not worked out for a search, which does not show them.
        packs=packs + extensions,
        from_extension={series.key for pack in extensions for series in pack.series},
        found=matching[start : start + PAGE],
        more=start + PAGE if len(matching) > start + PAGE else None,
        played=courses.series_played(lesson.course_id),
        settings=replace(ChosenOptions.of(settings(lesson)), scale=lesson.options.scale, points=lesson.options.points),
        has_exit_ticket=plans.exit_ticket(lesson, PLANNED) is not None,
        other_classes=giving.other_classes(me(), lesson.course),
        timeline=len(plans.timeline_of(lesson)),
    )


@bp.get("/backs")
def backs(lesson: Lesson) -> str:
    series = found(library.find_series(plans.packs_for(lesson, me().id), _PlanQuery.from_query().series.data))
    return render_template(
        "teaching/plans/backs.html", cards=sorted(series.cards, key=lambda card: card.back.date.middle)
    )


@bp.post("/settings")
def change(lesson: Lesson) -> Response:
    form = LessonForm.checked()
    day = form.day.data or lesson.day
    with beside("title"):
        lessons.change(
            lesson, form.options(), form.left_to_packs(), title=form.title.data, practice=form.practice.data, day=day
        )
    return back()


@bp.post("/extension")
def extension(lesson: Lesson) -> Response:
    lessons.change(lesson, extension=LessonForm.checked().extension.data)
    return back()


@bp.post("/rounds")
def add(lesson: Lesson) -> Response:
    form = RoundForm.checked()
    plans.add_series(lesson, me().id, form.series.data, form.mode.data, form.options())
    return back()


@bp.post("/exit-ticket")
def _add_exit_ticket(lesson: Lesson) -> Response:
    if _TicketForm.checked().is_next.data:
        game_master.go_to_exit_ticket(lesson)
    else:
        plans.add_exit_ticket(lesson)
    return back()


@bp.post("/next")
def next_mode(lesson: Lesson) -> Response:
    """From the projector: the round that is up next, in another mode or without one of its switches."""
    form = _NextForm.checked()
    if MODES[form.mode.data].deck and not form.paired.data:
        return redirect(url_for(".deck", lesson_id=lesson.id, mode=form.mode.data, is_next="y"))
    plans.switch_upcoming(lesson, form.mode.data, form.without.data, form.options())
    return back()


@bp.route("/rounds/<int:round_id>", methods=["GET", "POST"])
def options(lesson: Lesson, round: Round) -> str | Response:
    can_change_cards = round.status == PLANNED and round.names_its_cards
    # A tick's value is not its card's key, which could tell the order of the dates.
    offered = alphabetical(rematch.offered_for(lesson, round)) if can_change_cards else []
    ticks = {digest(card.key): card for card in offered}
    if request.method == "GET":
        line = _line(lesson, round)
        return render_template(
            "teaching/plans/round.html",
            lesson=lesson,
            round=round,
            cards=line.cards,
            ticks=ticks,
            switches=line.terms.options.switches,
            seats=teams.seats_of(lesson),
        )
    form = _CardsForm.checked()
    if not set(form.cards.data) <= set(ticks):
        raise Refusal("The cards on offer have changed. Load the page again.")
    ticked = [card for value, card in ticks.items() if value in form.cards.data] if form.lists_cards.data else None
    plans.change(lesson, round, form.mode.data, form.options(), form.assigned.data, ticked)
    return redirect(url_for(".plan", lesson_id=lesson.id))


@bp.post("/rounds/<int:round_id>/shift")
def shift(lesson: Lesson, round: Round) -> Response:
    plans.shift(lesson, round, ShiftForm.checked().by.data)
    return back()


@bp.post("/rounds/<int:round_id>/delete")
def remove(lesson: Lesson, round: Round) -> Response:
    plans.remove(lesson, round)
    return back()


@bp.post("/timeline/clear")
def clear_timeline(lesson: Lesson) -> Response:
    plans.clear_timeline(lesson)
    return back()


@bp.route("/deck", methods=["GET", "POST"])
def deck(lesson: Lesson) -> str | Response:
    """The page counts the deck again at every change to the form."""
    packs = plans.packs_for(lesson, me().id)
    if request.method == "POST":
        form = DeckForm.checked()
        form.offer_categories(packs)
        decks.add(lesson, form.mode.data, form.source(), form.options(), form.is_next.data)
        return redirect(url_for("master.projector" if form.is_next.data else ".plan", lesson_id=lesson.id))
    form = DeckForm.from_query()
    name = form.mode.data if form.mode.data in DECKS else decks.USUAL_MODE
    if not (request.htmx or form.packs.data):
        form = DeckForm(None, data=decks.suggested_for(lesson, packs, name) | {"is_next": form.is_next.data})
    form.mode.data = name
    categories = form.offer_categories(packs)
    hand = form.hand.data if form.hand.data in DECKS[name].hands else max(DECKS[name].hands)
    return render_template(
        _DECK_PARTS.get(request.htmx.target, "teaching/plans/deck.html"),
        lesson=lesson,
        packs=packs,
        form=form,
        rules=DECKS[name],
        hand=hand,
        size=decks.size(lesson, form.source(), hand, name),
        categories=categories,
    )


@bp.post("/delete")
def delete(lesson: Lesson) -> Response:
    course = lesson.course
    after = url_for("home.home") if course.casual else url_for("courses.course", course_id=course.id)
    lessons.remove(lesson)
    return redirect(after)
