"""Reading a lesson's rounds, and the room that they are played in."""

from collections.abc import Sequence

from sqlalchemy import bindparam, exists, select

from anno.models import Draft, Lesson, Phone, Round, Seat, db
from anno.models.lessons import ROUND
from anno.models.planning import Fields, Settings
from anno.models.rounds import PLAYING
from anno.rules.game import Game, Room
from anno.rules.modes import MODES
from anno.rules.scoring import Syllabus
from anno.rules.table import Options
from anno.rules.terms import Terms
from anno.services.game.serializing import load_answer, load_game, load_table

DEFAULTS = Settings()
_SEATS = select(Seat.team_id, Seat.away).where(Seat.lesson_id == bindparam("lesson"))
_DRAFTS = select(Draft.seat, Draft.answer).where(Draft.round_id == bindparam("round"), Draft.slot == bindparam("slot"))


def rounds_of(lesson: Lesson, *statuses: str) -> Sequence[Round]:
    query = select(Round).where(Round.lesson_id == lesson.id).order_by(Round.position)
    return db.session.scalars(query.where(Round.status.in_(statuses)) if statuses else query).all()


def on_table(lesson: Lesson) -> Round | None:
    return db.session.get(Round, lesson.round_id) if lesson.stage == ROUND and lesson.round_id else None


def game_of(round: Round) -> Game:
    assert round.dealt and round.state, "The round has not been dealt."
    return load_game(round.mode, round.dealt, round.state)


def answers_are_open(lesson: Lesson) -> bool:
    round = on_table(lesson)
    return round is not None and round.status == PLAYING and game_of(round).slot is not None


def settings(lesson: Lesson, round: Round | None = None) -> Settings:
    of_lesson = DEFAULTS.updated(lesson.options)
    return of_lesson.updated(round.options) if round else of_lesson


def rule_options(chosen: Fields, cooperative: bool) -> Options:
    chosen = Settings.of(chosen)
    syllabus = Syllabus(chosen.scale, chosen.negatives)
    together = chosen.together and cooperative
    return Options(together, chosen.points, syllabus, frozenset(chosen.switches), chosen.hand)


def terms_of(lesson: Lesson, round: Round) -> Terms:
    """As they were fixed at the deal, or as they would be if the round were dealt now."""
    mode = MODES[round.mode]
    if round.dealt:
        return Terms(mode, load_table(round.dealt).options)
    return Terms(mode, rule_options(settings(lesson, round), mode.cooperative))


def is_idle(seat: int, away: bool, assigned: Sequence[int]) -> bool:
    return away or (bool(assigned) and seat not in assigned)


def room_of(lesson: Lesson, round: Round, slot: str | None = None) -> Room:
    seats = db.session.execute(_SEATS, {"lesson": lesson.id}).all()
    written = db.session.execute(_DRAFTS, {"round": round.id, "slot": slot}).all() if slot else []
    return Room(
        seats=tuple(sorted(seat for seat, _ in seats)),
        idle=frozenset(seat for seat, away in seats if is_idle(seat, away, round.assigned)),
        drafts={seat: load_answer(answer) for seat, answer in written},
        phones=bool(round.state or db.session.scalar(select(exists().where(Phone.lesson_id == lesson.id)))),
    )
