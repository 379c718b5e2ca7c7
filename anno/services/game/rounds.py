"""Reading a lesson's rounds, and the room that they are played in."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sqlalchemy import bindparam, exists, select

from anno.models import Draft, Lesson, Phone, Prepared, Round, Seat, db, get
from anno.models.lessons import LOBBY, PLAN, ROUND
from anno.models.planning import Fields, Settings
from anno.models.rounds import DONE, PLAYING
from anno.rules.game import CROWD, Game, Room
from anno.rules.modes import MODES
from anno.rules.scoring import Syllabus
from anno.rules.showing.terms import Terms
from anno.rules.table import Card, Options, to_the_day
from anno.services.game.serializing import load_answer, load_game, load_table
from anno.services.game.sources import cards_from
from anno.services.game.ways import solo

DEFAULTS = Settings()
_SEATS = Prepared(select(Seat.team_id, Seat.away).where(Seat.lesson_id == bindparam("lesson")))
_DRAFTS = Prepared(
    select(Draft.seat, Draft.answer).where(Draft.round_id == bindparam("round"), Draft.slot == bindparam("slot"))
)
_HAS_PHONES = Prepared(select(exists().where(Phone.lesson_id == bindparam("lesson"))))
_ROUNDS = select(Round).where(Round.lesson_id == bindparam("lesson")).order_by(Round.position)
_ROUNDS_THAT_ARE = _ROUNDS.where(Round.status.in_(bindparam("statuses")))


def rounds_of(lesson: Lesson, *statuses: str) -> Sequence[Round]:
    query = _ROUNDS_THAT_ARE if statuses else _ROUNDS
    return db.session.scalars(query, {"lesson": lesson.id, "statuses": statuses}).all()


def on_table(lesson: Lesson) -> Round | None:
    return get(Round, lesson.round_id) if lesson.stage == ROUND and lesson.round_id else None


def game_of(round: Round) -> Game:
    assert round.dealt and round.state, "The round has not been dealt."
    return load_game(round.mode, round.dealt, round.state, round.lesson_id)


def answers_are_open(lesson: Lesson) -> bool:
    """The teams' answers. Those of pupils on their own depend on no team."""
    round = on_table(lesson)
    return round is not None and round.status == PLAYING and not round.own and game_of(round).slot is not None


def is_on_their_own(lesson: Lesson) -> bool:
    round = on_table(lesson)
    return round is not None and round.own


def settings(lesson: Lesson, round: Round | None = None) -> Settings:
    """A round's own choices come first, then its lesson's, then those of its cards' pack."""
    if round is None:
        return DEFAULTS.updated(lesson.options)
    return _settings_with(lesson, round, _cards_in(lesson, round))


def _cards_in(lesson: Lesson, round: Round) -> Sequence[Card]:
    """An exit ticket that is not yet dealt stands for all the cards that it will be chosen from."""
    if round.dealt:
        return load_table(round.dealt, round.lesson_id).dealt
    if round.is_exit_ticket and not round.is_fixed_ticket:
        return [card for played in rounds_of(lesson, DONE) for card in _cards_in(lesson, played)]
    return cards_from(lesson, round.source)


def _settings_with(lesson: Lesson, round: Round, cards: Sequence[Card]) -> Settings:
    """Cards of several packs keep a scale only if all have it, and are played for points only if all are."""
    scales = {card.scale for card in cards}
    of_packs = Settings(
        scale=scales.pop() if len(scales) == 1 else DEFAULTS.scale, points=all(card.points for card in cards)
    )
    chosen = of_packs.updated(lesson.options).updated(round.options)
    # Homework asks for points whatever the lesson did, but nobody has chosen that for a sober pack.
    return replace(chosen, points=False) if lesson.alone and not of_packs.points else chosen


def rule_options(chosen: Fields, cooperative: bool) -> Options:
    chosen = Settings.of(chosen)
    syllabus = Syllabus(chosen.scale, chosen.negatives)
    together = chosen.together and cooperative
    own = chosen.own and cooperative and not together
    boards = chosen.boards and cooperative and not together and not own
    if boards:  # Points are entered with one tap, from 0 up.
        syllabus = replace(syllabus, negatives=False)
    return Options(together, chosen.points, syllabus, frozenset(chosen.switches), chosen.hand, own=own, boards=boards)


def options_for(lesson: Lesson, round: Round, cards: Sequence[Card] | None = None) -> Options:
    """For a deal now. In a room whose pupils Anno does not know, a round on their own is played like the others."""
    return _options_with(lesson, round, _cards_in(lesson, round) if cards is None or round.is_exit_ticket else cards)


def _options_with(lesson: Lesson, round: Round, cards: Sequence[Card]) -> Options:
    chosen = _settings_with(lesson, round, cards)
    if chosen.own and lesson.stage not in (PLAN, LOBBY) and not solo.has_pupils(lesson):
        chosen = replace(chosen, own=False, together=settings(lesson).together, boards=settings(lesson).boards)
    mode = MODES[round.mode]
    options = rule_options(chosen, mode.cooperative)
    if options.boards:
        options = replace(options, switches=options.switches | mode.switches_with_boards)
    if mode.crowd_switch and not chosen.in_turns and len(teams_playing(lesson, round)) >= CROWD:
        options = replace(options, switches=options.switches | {mode.crowd_switch})
    return replace(options, paired=True) if chosen.paired and has_too_many_teams(lesson, round) else options


def teams_playing(lesson: Lesson, round: Round) -> list[int]:
    return sorted(seat for seat, away in teams_seated(lesson).items() if not is_idle(seat, away, round.assigned))


def has_too_many_teams(lesson: Lesson, round: Round) -> bool:
    deck = MODES[round.mode].deck
    return deck is not None and len(teams_playing(lesson, round)) > deck.most_teams


def terms_of(lesson: Lesson, round: Round) -> Terms:
    """As they were fixed at the deal, or as they would be if the round were dealt now."""
    mode = MODES[round.mode]
    if round.dealt:
        table = load_table(round.dealt, round.lesson_id)
        return Terms(mode, table.options, bool(table.extent and table.extent.days))
    cards = _cards_in(lesson, round)
    return Terms(mode, _options_with(lesson, round, cards), to_the_day(cards))


def is_idle(seat: int | None, away: bool, assigned: Sequence[int]) -> bool:
    return away or (bool(assigned) and seat not in assigned)


def idle_players(players: Iterable[solo.Player], round: Round) -> frozenset[int]:
    """Pupils on their own sit out with their team."""
    return frozenset(player.seat for player in players if is_idle(player.team, player.away, round.assigned))


def teams_seated(lesson: Lesson) -> dict[int, bool]:
    """Whether each is away."""
    return dict(_SEATS.many(tuple[int, bool], lesson=lesson.id))


def room_of(lesson: Lesson, round: Round, slot: str | None = None) -> Room:
    if round.own:
        players = solo.players(lesson.id)
        seats = tuple(players)
        idle = idle_players(players.values(), round)
    else:
        teams = teams_seated(lesson)
        seats = tuple(sorted(teams))
        idle = frozenset(seat for seat, away in teams.items() if is_idle(seat, away, round.assigned))
    written = _DRAFTS.many(tuple[int, str], round=round.id, slot=slot) if slot else []
    return Room(
        seats=seats,
        idle=idle,
        drafts={seat: load_answer(answer) for seat, answer in written},
        phones=bool(round.state or _HAS_PHONES.scalar(lesson=lesson.id)),
    )
