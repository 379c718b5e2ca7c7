"""A lesson's plan: which cards, in which mode, in which order."""

from collections.abc import Sequence
from dataclasses import replace

from flask_babel import gettext
from sqlalchemy import bindparam, case, func, select
from sqlalchemy.orm import defer

from anno.models import Lesson, Objects, Prepared, Round, db
from anno.models.planning import (
    ChosenOptions,
    DeckSource,
    Fields,
    PracticeSource,
    SeriesSource,
    TicketSource,
    source_of,
)
from anno.models.rounds import DONE, PLANNED
from anno.rules.game import FEWEST_CARDS, MOST_CARDS, Game
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.practice import MOST_ROUNDS, second_try
from anno.rules.table import Card
from anno.services.access import found, lock
from anno.services.content import library, shipped_packs
from anno.services.game import sources
from anno.services.game.rounds import options_for, rounds_of
from anno.services.game.serializing import read_table

# Whoever plans a round finds these here too.
from anno.services.game.sources import cards_source as cards_source
from anno.services.game.sources import named_cards as named_cards
from anno.services.game.sources import packs_for as packs_for
from anno.services.game.sources import series_source as series_source
from anno.services.game.ways import exit_tickets
from anno.services.transactions import Notice, announce, transaction

FIRST_MODE = next(iter(MODES))
FIRST_PACK = shipped_packs.FIRST_PACK

# Built once, since they run at every deal, and at every drawing between rounds.
_ID_OF_NEXT_OR_LAST = (
    select(Round.id)
    .where(Round.lesson_id == bindparam("lesson"))
    .order_by(Round.status != PLANNED, case((Round.status == PLANNED, Round.position), else_=-Round.position))
    .limit(1)
    .correlate(None)
)
_NEXT_OR_LAST = Objects(select(Round).where(Round.id == _ID_OF_NEXT_OR_LAST.scalar_subquery()))
_PLACES = Prepared(
    select(Round.position, Round.unplanned).where(Round.lesson_id == bindparam("lesson")).order_by(Round.position)
)
_IN_OUTLINE = (
    select(Round)
    .options(defer(Round.dealt), defer(Round.state))  # Those of a hall's long lesson come to megabytes.
    .where(Round.lesson_id == bindparam("lesson"))
    .order_by(Round.position)
)
_DEALT_SINCE = Prepared(
    select(Round.dealt)
    .where(Round.lesson_id == bindparam("lesson"), Round.status == DONE, Round.position > bindparam("after"))
    .where(Round.mode.in_(bindparam("modes")))
    .order_by(Round.position)
)
# The course's earlier lessons count too, so that week two goes on where week one stopped.
_SERIES_PLAYED = (
    select(Round.source["series"].as_string(), Round.source["teacher"].as_integer())
    .join(Lesson)
    .where(Lesson.course_id == bindparam("course"), ~Lesson.spaced, Round.status != PLANNED)
    .order_by(Lesson.id == bindparam("lesson"), Round.id)
)


def cards_of(lesson: Lesson, source: Fields) -> list[Card]:
    """As they are now: an edit after planning still reaches the lesson."""
    source = source_of(source)
    if isinstance(source, TicketSource) and not source.cards:
        source = cards_source(exit_tickets.worst_cards(lesson, source.worst))
    return sources.cards_from(lesson, source)


def timeline_of(lesson: Lesson) -> tuple[Card, ...]:
    """The cards of the earlier rounds that keep a timeline, sorted by the middle of their spans."""
    modes = [name for name, mode in MODES.items() if mode.keeps_timeline]
    tables = map(read_table, _DEALT_SINCE.scalars(lesson=lesson.id, after=lesson.timeline_after, modes=modes))
    cards = (table.cards[card] for table in tables for card in table.in_play)
    return tuple(sorted(cards, key=lambda card: card.back.date.middle))


@transaction()
def add(lesson: Lesson, mode: str, title: str, source: Fields, options: Fields | None = None) -> Round:
    lock(lesson)
    last = db.session.scalar(select(func.max(Round.position)).where(Round.lesson_id == lesson.id)) or 0
    round = Round(lesson_id=lesson.id, position=last + 1, title=title, source=source, assigned=[], status=PLANNED)
    _set_mode(lesson, round, mode, options or {})
    db.session.add(round)
    if ticket := exit_ticket(lesson, PLANNED):
        put_ticket_last(lesson, ticket)
    db.session.flush()
    return round


@transaction()
def add_exit_ticket(lesson: Lesson) -> Round:
    """It stays the last of the plan. Asked for again before it is dealt, it is the same round."""
    lock(lesson)
    on_their_own = ChosenOptions(together=False, own=True)
    return exit_ticket(lesson, PLANNED) or add(lesson, FIRST_MODE, gettext("Exit ticket"), TicketSource(), on_their_own)


def put_ticket_first(lesson: Lesson, ticket: Round) -> None:
    """The rounds that were to come before it stay in the plan, after it."""
    others = [round for round in rounds_of(lesson, PLANNED) if round is not ticket]
    _put_in_order([ticket, *others])
    ticket.source = replace(TicketSource.of(ticket.source), is_early=bool(others))


def put_ticket_last(lesson: Lesson, ticket: Round) -> None:
    others = [round for round in rounds_of(lesson, PLANNED) if round is not ticket]
    _put_in_order([*others, ticket])
    ticket.source = replace(TicketSource.of(ticket.source), is_early=False)


def _put_in_order(rounds: Sequence[Round]) -> None:
    for round, position in zip(rounds, sorted(one.position for one in rounds), strict=True):
        round.position = position


@transaction()
def fix_exit_ticket(lesson: Lesson, round: Round, is_fixed: bool) -> None:
    """Chooses its cards now, so that slips can be printed ahead. Or leaves them to the deal again."""
    _planned(lesson, round)
    source = TicketSource.of(round.source)
    cards = exit_tickets.cards_ahead(lesson, source.worst, MODES[round.mode]) if is_fixed else []
    round.source = replace(source, cards=cards_source(cards).cards)


def add_second_try(lesson: Lesson, round: Round, game: Game) -> None:
    """What was missed in this round of practice comes again after the others."""
    if cards := second_try(game):
        source = PracticeSource(cards=cards_source(cards).cards, second_try=True)
        position = round.position + MOST_ROUNDS
        db.session.add(Round(lesson_id=lesson.id, position=position, mode=round.mode, title=round.title, source=source))


def exit_ticket(lesson: Lesson, *statuses: str) -> Round | None:
    return next((one for one in rounds_of(lesson, *statuses) if one.is_exit_ticket), None)


@transaction()
def add_series(lesson: Lesson, teacher_id: int, key: str, mode: str, options: Fields | None = None) -> Round:
    series = found(library.find_series(packs_for(lesson, teacher_id), key))
    return add(lesson, mode, series.title, series_source(series, teacher_id), options)


@transaction()
def change(
    lesson: Lesson, round: Round, mode: str, options: Fields, assigned: list[int], cards: Sequence[Card] | None = None
) -> None:
    """Cards are given only for a round that names its own."""
    _planned(lesson, round)
    if cards is not None:
        if not FEWEST_CARDS <= len(cards) <= MOST_CARDS:
            raise Refusal("Tick from 3 to 20 cards.")
        round.source = replace(cards_source(cards), titles=round.source.titles)
    offered = options_for(lesson, round).switches if mode == round.mode else ()
    chosen = ChosenOptions(paired=round.options.paired, in_turns=round.options.in_turns).updated(options)
    if MODES.get(mode, Game).crowd_switch in set(offered).difference(chosen.switches or ()):
        chosen = replace(chosen, in_turns=True)
    _set_mode(lesson, round, mode, chosen)
    round.assigned = assigned


@transaction()
def remove(lesson: Lesson, round: Round) -> None:
    _planned(lesson, round)
    db.session.delete(round)


@transaction()
def shift(lesson: Lesson, round: Round, by: int) -> None:
    _planned(lesson, round)
    planned = list(rounds_of(lesson, PLANNED))
    place = planned.index(round) + by
    if 0 <= place < len(planned):
        earlier, later = sorted((round, planned[place]), key=lambda one: one.position)
        if later.is_exit_ticket:
            raise Refusal("The exit ticket comes last.")
        if earlier.is_exit_ticket:
            put_ticket_last(lesson, earlier)
        else:
            _put_in_order([later, earlier])


@transaction()
def bring_forward(lesson: Lesson, round: Round) -> None:
    """So that it is up next."""
    while rounds_of(lesson, PLANNED)[0] is not round:
        shift(lesson, round, -1)


@transaction()
def clear_timeline(lesson: Lesson) -> None:
    lock(lesson)
    last_played = select(func.max(Round.position)).where(Round.lesson_id == lesson.id, Round.status == DONE)
    lesson.timeline_after = db.session.scalar(last_played) or 0
    announce(Notice(lesson.id))


@transaction()
def switch_upcoming(lesson: Lesson, mode: str, without: str = "", options: Fields | None = None) -> None:
    """Play the round that is up next in this mode, and perhaps with other options or without one of its switches."""
    lock(lesson)
    _keep_way_of_playing(lesson, ChosenOptions.of(options or {}))
    round = upcoming(lesson, mode)
    if round is None:
        raise Refusal("No series is left to play in that mode. Choose cards, or another mode.")
    switches = [switch for switch in round.options.switches or () if switch != without]
    chosen = replace(round.options.updated(options or {}), switches=switches)
    if without and without == MODES[mode].crowd_switch:
        chosen = replace(chosen, in_turns=True)
    _set_mode(lesson, round, mode, chosen)
    db.session.add(round)
    announce(Notice(lesson.id))


def _keep_way_of_playing(lesson: Lesson, chosen: ChosenOptions) -> None:
    """A room that plays as a class, in teams or with boards goes on so. "On your own" is for one round."""
    if chosen.together is not None and not chosen.own:
        lesson.options = replace(lesson.options, together=chosen.together, own=False, boards=bool(chosen.boards))


def upcoming(lesson: Lesson, wanted_mode: str = "") -> Round | None:
    """The next planned round. A lesson with no plan gets, not yet stored, its pack's next series in the last mode."""
    last = _NEXT_OR_LAST.first(lesson=lesson.id)
    if last and last.status == PLANNED:
        return last
    rounds = db.session.scalars(_IN_OUTLINE, {"lesson": lesson.id}).all()
    if lesson.alone or (last and (last.is_exit_ticket or not rounds[0].unplanned)):
        return None
    mode = MODES[wanted_mode or (last.mode if last else FIRST_MODE)]
    options = _carried_on(last.options) if last else ChosenOptions()
    round = Round(lesson_id=lesson.id, position=last.position + 1 if last else 1, mode=mode.name, options=options)
    round.assigned = []
    round.status = PLANNED
    round.unplanned = True
    if last and mode.deck:
        round.title = last.title
        round.source = last.source
        return round
    teacher_id, in_turn = _series_in_turn(lesson, rounds[0] if rounds else None)
    for next_mode, series in _choices(mode, in_turn, rounds, is_wanted=bool(wanted_mode)):
        timeline = timeline_of(lesson) if next_mode.keeps_timeline else ()
        if len(next_mode.playable(series.cards, timeline)) >= FEWEST_CARDS:
            round.mode = next_mode.name
            round.title = series.title
            round.source = series_source(series, teacher_id)
            return round
    return None


def _carried_on(last: ChosenOptions) -> ChosenOptions:
    """From one unplanned round to the next."""
    return ChosenOptions(switches=last.switches, hand=last.hand, in_turns=last.in_turns, paired=last.paired)


def place_in_lesson(round: Round) -> tuple[int, int | None]:
    """The round's number, and how many the plan has if there is a plan."""
    rounds = _PLACES.rows(lesson=round.lesson_id)
    number = 1 + sum(position < round.position for position, _ in rounds)
    has_plan = rounds and not rounds[0][1]
    return number, len(rounds) if has_plan else None


def _choices(
    mode: type[Game], in_turn: Sequence[library.ShelvedSeries], rounds: Sequence[Round], is_wanted: bool
) -> list[tuple[type[Game], library.ShelvedSeries]]:
    """Once its pack is played out, a lesson goes on to the next mode, unless the teacher asks for this one again."""
    played = {(one.mode, one.source.series) for one in rounds if isinstance(one.source, SeriesSource)}
    modes = list(MODES.values())
    later = [] if is_wanted else [one for one in modes[modes.index(mode) + 1 :] if one.cooperative]
    new = [(one, series) for one in (mode, *later) for series in in_turn if (one.name, series.key) not in played]
    return new + [(mode, series) for series in in_turn if is_wanted]


def _series_in_turn(lesson: Lesson, first: Round | None) -> tuple[int | None, list[library.ShelvedSeries]]:
    """On whose shelf the lesson's pack is, and its series from the last one played on, the unplayed first."""
    in_course = db.session.execute(_SERIES_PLAYED, {"course": lesson.course_id, "lesson": lesson.id})
    history = [row for row in in_course if row[0]]
    opening, teacher_id = history[-1] if history else ("", None)
    if first and isinstance(first.source, SeriesSource):
        opening = first.source.series
        teacher_id = first.source.teacher
    packs = {pack.key: pack for pack in packs_for(lesson, teacher_id)}
    # A series that has been deleted still names its pack. One of an extension lies in the pack that it extends.
    pack = next((pack for pack in packs.values() if library.find_series([pack], opening)), None)
    pack = pack or packs.get(opening.partition("/")[0])
    if pack is None and first:
        return teacher_id, []
    pack = pack or packs[FIRST_PACK]
    places = {series.key: place for place, series in enumerate(pack.series)}
    played = [key for key, _ in history if key in places]
    after = places[played[-1]] + 1 if played else 0
    return teacher_id, sorted([*pack.series[after:], *pack.series[:after]], key=lambda series: series.key in played)


def _planned(lesson: Lesson, round: Round) -> None:
    lock(lesson)
    if round.status != PLANNED:
        raise Refusal("This round has been dealt, so it can no longer be changed.")
    announce(Notice(lesson.id, "room"))


def _set_mode(lesson: Lesson, round: Round, mode: str, options: Fields) -> None:
    if mode not in MODES or bool(MODES[mode].deck) != isinstance(round.source, DeckSource):
        raise Refusal("That mode cannot be played with these cards.")
    if round.is_exit_ticket:
        if not MODES[mode].cooperative or MODES[mode].keeps_timeline:
            raise Refusal("An exit ticket is for sorting the cards or guessing their years.")
    elif not MODES[mode].deck:
        MODES[mode].check_size(MODES[mode].playable(cards_of(lesson, round.source)))
    chosen = ChosenOptions.of(options)
    switches = [switch for switch in chosen.switches or () if switch in MODES[mode].switches]
    round.mode = mode
    round.options = replace(chosen, switches=switches)
    announce(Notice(lesson.id, "room"))
