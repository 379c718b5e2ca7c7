"""Saving a team's answer while it is being made. This is the hottest path, so it builds no ORM objects."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from sqlalchemy import Integer, and_, bindparam, delete, select

from anno.models import Draft, Lesson, Prepared, Round, Seat, db
from anno.models.lessons import ROUND
from anno.models.rounds import PLAYING
from anno.rules import lines
from anno.rules.answers import Answer, Question
from anno.rules.game import CLASS
from anno.rules.messages import Refusal
from anno.rules.showing.views import Sheet
from anno.services.access import found, lock
from anno.services.game import undoing
from anno.services.game.rounds import game_of, is_idle, room_of
from anno.services.game.serializing import dump_answer, load_answer, load_game
from anno.services.game.ways import solo
from anno.services.transactions import Notice, Unconfirmed, announce, transaction


@dataclass(frozen=True)
class Place:
    """Whose answer, and to which question."""

    lesson: int
    round: int
    slot: str
    seat: int


@dataclass(frozen=True)
class Writer:
    """The page that saves: the version that it last saw, and its own count of its saves."""

    name: str = ""
    serial: int = 0
    version: int | None = None  # None writes over whatever is there.
    pupil_id: int | None = None


class _Stored(NamedTuple):
    version: int
    writer: str
    answer: str
    pupil_id: int | None


class _OpenRound(NamedTuple):
    mode: str
    dealt: str
    state: str
    assigned: list[int]
    own: bool
    away: bool | None  # Of the team that saves. None if it has no seat.


class Closed(Refusal):
    pass


class Overtaken(Refusal):
    """A teammate's draft is newer."""

    version: int
    answer: Answer


# Sharing the lesson's row lets teams answer side by side, while a reveal waits for them and they wait for a reveal.
_HOLD = Prepared(select(Lesson.id).where(Lesson.id == bindparam("lesson")).with_for_update(read=True))
_OPEN = Prepared(
    select(Round.mode, Round.dealt, Round.state, Round.assigned, Round.own, Seat.away)
    .join(Lesson, and_(Lesson.round_id == Round.id, Lesson.stage == ROUND))
    .outerjoin(Seat, and_(Seat.lesson_id == Lesson.id, Seat.team_id == bindparam("seat")))
    .where(Lesson.id == bindparam("lesson"), Round.id == bindparam("round"), Round.status == PLAYING)
)
_THIS = (Draft.round_id == bindparam("round"), Draft.slot == bindparam("slot"), Draft.seat == bindparam("seat"))
_STORED = Prepared(select(Draft.version, Draft.writer, Draft.answer, Draft.pupil_id).where(*_THIS))


@cache
def _upsert(database: str) -> Prepared:
    """One statement decides between two teammates. Only that database's dialect is imported: each takes megabytes."""
    insert = import_module(f"sqlalchemy.dialects.{database}").insert(Draft)
    new = insert.excluded
    seen = bindparam("seen", type_=Integer)
    changes = {name: new[name] for name in ("answer", "done", "pupil_id", "writer", "serial")}
    follows = (Draft.writer == new.writer) & (Draft.serial < new.serial)
    leads = (Draft.writer != new.writer) & (Draft.version == seen)
    upsert = insert.on_conflict_do_update(
        index_elements=["round_id", "slot", "seat"],
        set_={**changes, "version": Draft.version + 1},
        where=follows | leads | (new.writer == ""),
    )
    return Prepared(upsert.returning(Draft.version))


def save(place: Place, answer: Answer, done: bool, writer: Writer, edited: Collection[int] | None = None) -> int:
    """The draft's new version. It is refused only if answers have closed or a teammate's draft is newer.

    A page may say which cards were `edited` since its last save, so that the class's answer overrules only those.
    """
    if place.seat == CLASS:
        return _overrule(place, answer, writer, edited)
    return _save(place, lambda _question, _void: answer, done, writer)


def type_in(place: Place, line: str, years: Mapping[int, str], bid: int | str | None, confirmed: bool = False) -> None:
    """What a team with no phone holds up. A blank keeps what was typed before, since the cells forget on a reload.

    The cells that can be read are saved, and then the first that cannot is refused.
    """
    typed = lines.Typed(line, years, str(bid or ""))
    if typed.blank:
        return
    refusals: list[Refusal] = []

    def read(question: Question, void: frozenset[int]) -> Answer:
        stored = _stored(place)
        if stored and stored.pupil_id and not confirmed:
            raise Unconfirmed("This team has answered on its phone. Write over its answer?")
        answer, unread = typed.onto(load_answer(stored.answer) if stored else Answer(), question, void)
        refusals.extend(unread)
        return answer

    _save(place, read, True, Writer())
    if refusals:
        raise refusals[0]


@transaction()
def discard(lesson: Lesson, place: Place) -> None:
    """A new revision, since screens take a draft's version to grow within one."""
    lock(lesson)
    _question(place)
    if stored := _stored(place):
        undoing.log(lesson, "discard", _before(lesson, place, stored.answer))
    lesson.revision += 1
    db.session.connection().execute(delete(Draft).where(*_THIS), vars(place))
    announce(Notice(place.lesson))


@transaction()
def _overrule(place: Place, answer: Answer, writer: Writer, edited: Collection[int] | None) -> int:
    """The page sends every year and choice that it shows. The game master's own are kept; the rest follow the votes."""
    lesson = found(db.session.get(Lesson, place.lesson))
    lock(lesson)
    _question(place)
    round = db.session.get_one(Round, place.round)
    room = room_of(lesson, round, place.slot)
    if edited is None:
        edited = _changed(found(game_of(round).view(None, room).sheet), answer)
    before = room.drafts.get(CLASS, Answer())
    own = {*edited, *before.years, *before.choices}
    years = {card: year for card, year in answer.years.items() if card in own}
    choices = {first: card for first, card in answer.choices.items() if first in own}
    overruled = replace(answer, years=years, choices=choices)
    earlier = _stored(place)
    version = _save(place, lambda _question, _void: overruled, False, writer)
    _log_overrule(lesson, place, earlier.answer if earlier else None)
    return version


def _changed(shown: Sheet, answer: Answer) -> list[int]:
    """The cards whose years differ, and the first card of each choice that does."""
    years = [seen.index for seen, year in shown.years if answer.years.get(seen.index) != year]
    choices = [cards[0].index for cards, chosen in shown.choices if answer.choices.get(cards[0].index) != chosen]
    return years + choices


def _log_overrule(lesson: Lesson, place: Place, earlier: str | None) -> None:
    """Each card that is moved is one thing to undo, and so is a year, however many saves its typing took."""
    old = load_answer(earlier or "{}")
    new = load_answer(found(_stored(place)).answer)
    if old == new:
        return
    years = sorted({card for card, _year in old.years.items() ^ new.years.items()})
    last = undoing.last(lesson)
    if not (years and last and last.before.get("years") == years):
        undoing.log(lesson, "overrule", _before(lesson, place, earlier) | {"years": years})


def _before(lesson: Lesson, place: Place, answer: str | None) -> undoing.Before:
    return undoing.snapshot(lesson) | {"draft": {"slot": place.slot, "seat": place.seat, "answer": answer}}


def _stored(place: Place) -> _Stored | None:
    row = _STORED.first(**vars(place))
    return _Stored(*row) if row else None


@transaction()
def _save(place: Place, read: Callable[[Question, frozenset[int]], Answer], done: bool, writer: Writer) -> int:
    question, void = _question(place, writer.pupil_id)
    answer = question.check(read(question, void), void)
    if void and (earlier := _stored(place)):
        answer = answer.keeping(load_answer(earlier.answer), void)
    row = {
        "round_id": place.round,
        "slot": place.slot,
        "seat": place.seat,
        "version": 1,
        "answer": dump_answer(answer),
        "done": done and not question.lacks_bid(answer),
        "pupil_id": writer.pupil_id,
        "writer": "" if writer.version is None else writer.name or "-",
        "serial": writer.serial,
        "seen": writer.version or 0,
    }
    version: int | None = _upsert(db.engine.name).scalar(**row)
    if version is None:
        stored = found(_stored(place))
        if stored.writer == row["writer"]:  # A retry of a save that did arrive.
            return stored.version
        refusal = Overtaken("A teammate changed the answer just before you.")
        refusal.version = stored.version
        refusal.answer = load_answer(stored.answer)
        raise refusal
    announce(Notice(place.lesson, "room") if question.watched else Notice(place.lesson, "team", place.seat))
    return version


def _question(place: Place, pupil_id: int | None = None) -> tuple[Question, frozenset[int]]:
    if db.engine.name == "postgresql":  # SQLite has one writer at a time.
        _HOLD.rows(lesson=place.lesson)
    row = _OPEN.first(**vars(place))
    if row and _is_playing(place, round := _OpenRound(*row), pupil_id):
        game = load_game(round.mode, round.dealt, round.state, place.lesson)
        question = game.question(place.seat)
        if question and question.slot == place.slot:
            return question, game.table.void
    raise Closed("Answers have closed, so that last change does not count.")


def _is_playing(place: Place, open_round: _OpenRound, pupil_id: int | None) -> bool:
    if open_round.own:
        player = solo.player(place.lesson, place.seat)
        if player is None or pupil_id not in (None, player.pupil):
            return False
        return not is_idle(player.team, player.away, open_round.assigned)
    if place.seat == CLASS:
        return True
    return open_round.away is not None and not is_idle(place.seat, open_round.away, open_round.assigned)
