"""Who sits where."""

import itertools
from collections.abc import Collection
from dataclasses import replace
from random import Random, SystemRandom

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, select, update
from sqlalchemy.orm import aliased

from anno.models import (
    Draft,
    Lesson,
    Member,
    Phone,
    Prepared,
    Presence,
    Pupil,
    Result,
    Round,
    Seat,
    Team,
    Total,
    Visit,
    by_key,
    db,
)
from anno.models.lessons import PLAN
from anno.models.rounds import PLAYING
from anno.rules.game import CLASS
from anno.rules.messages import Refusal
from anno.services.access import found, lock
from anno.services.game import latecomers, play
from anno.services.game.rounds import answers_are_open, game_of, is_on_their_own, on_table, room_of
from anno.services.game.ways import solo
from anno.services.names import name_key, team_name, tidy
from anno.services.transactions import Notice, announce, transaction

MOST_TEAMS = 500
USUAL_TEAMS = 4

_SIZE = select(func.count()).where(Presence.lesson_id == Seat.lesson_id, Presence.team_id == Seat.team_id)
_SMALLEST = Prepared(
    select(Seat.team_id)
    .where(Seat.lesson_id == bindparam("lesson"), ~Seat.away)
    .order_by(_SIZE.scalar_subquery(), Seat.team_id)
    .limit(1)
)
_SHARER = aliased(Phone)
# Each pupil on this one's devices, and whether either of the two still waits to be let in there.
_TOGETHER = Prepared(
    select(_SHARER.pupil_id, Phone.waiting | _SHARER.waiting)
    .join(Phone, (Phone.lesson_id == _SHARER.lesson_id) & (Phone.token == _SHARER.token))
    .where(Phone.lesson_id == bindparam("lesson"), Phone.pupil_id == bindparam("pupil"))
)


def seats_of(lesson: Lesson) -> list[Seat]:
    return list(db.session.scalars(select(Seat).where(Seat.lesson_id == lesson.id).order_by(Seat.team_id)))


def present(lesson: Lesson) -> list[Presence]:
    found = db.session.scalars(select(Presence).where(Presence.lesson_id == lesson.id))
    return sorted(found, key=lambda presence: presence.pupil.name_key)


def seat_of(lesson: Lesson, team_id: int) -> Seat:
    return found(by_key(Seat, lesson.id, team_id))


@transaction()
def add(lesson: Lesson, pupil: Pupil | None = None, unplayed: bool = False) -> Team:
    """Seat one more team, or a pupil's team of one. The course's earlier teams come back first, so scores add up."""
    lock(lesson)
    team = _earlier_team(lesson, pupil, unplayed)
    if team and db.session.get(Seat, (lesson.id, team.id)):
        return team
    seats = db.session.scalar(select(func.count()).where(Seat.lesson_id == lesson.id)) or 0
    if seats >= MOST_TEAMS:
        raise Refusal("A lesson can have at most 500 teams.")
    if team is None:
        team = _new_team(lesson.course_id, pupil)
    db.session.add(Seat(lesson_id=lesson.id, team_id=team.id, by_pupil=unplayed))
    announce(Notice(lesson.id, "team", team.id))
    return team


def _earlier_team(lesson: Lesson, pupil: Pupil | None, unplayed: bool) -> Team | None:
    query = select(Team).where(Team.course_id == lesson.course_id, Team.merged_into.is_(None))
    if pupil:
        query = query.where(Team.pupil_id == pupil.id)
    else:
        seated = select(Seat.team_id).where(Seat.lesson_id == lesson.id)
        query = query.where(Team.pupil_id.is_(None), Team.id.not_in(seated))
    if unplayed:  # Pupils who start a team must not inherit the points of one that was removed today.
        scored = exists().where(Total.team_id == Team.id, Total.round_id == Round.id, Round.lesson_id == lesson.id)
        query = query.where(~scored)
    return db.session.scalar(query.order_by(Team.id).limit(1))


def _new_team(course_id: int, pupil: Pupil | None) -> Team:
    if pupil:
        return solo.add_teams_of_one([pupil])[0]
    others = db.session.execute(select(Team.look, Team.name).filter_by(course_id=course_id, pupil_id=None)).all()
    looks = {look for look, _ in others}
    names = {name for _, name in others}
    look = next(look for look in itertools.count() if look not in looks and team_name(look) not in names)
    team = Team(course_id=course_id, look=look, name=team_name(look))
    db.session.add(team)
    db.session.flush()
    return team


@transaction()
def add_several(lesson: Lesson, count: int) -> None:
    for _ in range(count):
        add(lesson)


@transaction()
def without_phones(lesson: Lesson, together: bool, boards: bool = False) -> None:
    lock(lesson)
    lesson.options = replace(lesson.options, together=together, own=False, boards=boards)
    add_several(lesson, 0 if together else USUAL_TEAMS - len(seats_of(lesson)))
    announce(Notice(lesson.id))


@transaction()
def split(lesson: Lesson, count: int | None, random: Random | None = None) -> None:
    """Deal the pupils who are here into so many teams, or with no count into teams of one. Latecomers follow suit."""
    lock(lesson)
    pupils = present(lesson)
    (random or SystemRandom()).shuffle(pupils)
    _clear(lesson)
    lesson.grouping = "alone" if count is None else "dealt"
    dealt = [add(lesson).id for _ in range(count or 0)]
    phones = db.session.execute(select(Phone.pupil_id, Phone.token).where(Phone.lesson_id == lesson.id, ~Phone.waiting))
    device = dict(phones.all())
    team_of: dict[str | int, int] = {}
    for presence in pupils:
        group = device.get(presence.pupil_id, presence.pupil_id)  # Pupils who share a tablet stay together.
        if group not in team_of:
            team_of[group] = dealt[len(team_of) % count] if count else add(lesson, presence.pupil).id
        presence.team_id = team_of[group]
    _reseated(lesson)


@transaction()
def let_choose(lesson: Lesson) -> None:
    lock(lesson)
    _clear(lesson)
    lesson.grouping = "choose"
    _reseated(lesson)


def last_lesson(lesson: Lesson) -> Lesson | None:
    earlier = select(Lesson).where(Lesson.course_id == lesson.course_id, Lesson.id != lesson.id)
    earlier = earlier.where(Lesson.stage != PLAN, ~Lesson.alone, exists().where(Seat.lesson_id == Lesson.id))
    return db.session.scalar(earlier.order_by(Lesson.day.desc(), Lesson.id.desc()).limit(1))


@transaction()
def keep_last(lesson: Lesson) -> None:
    """The teams of the last lesson, with everyone back where they were."""
    lock(lesson)
    last = found(last_lesson(lesson))
    _clear(lesson)
    kept = [seat.team_id for seat in seats_of(last) if not seat.team.pupil_id]  # A team of one comes with its pupil.
    lesson.grouping = "kept" if kept else "alone"
    db.session.add_all(Seat(lesson_id=lesson.id, team_id=team_id) for team_id in kept)
    for presence in present(lesson):
        presence.team_id = team_for(lesson, presence.pupil)
    _reseated(lesson)


def team_for(lesson: Lesson, pupil: Pupil) -> int | None:
    """Where a pupil who comes in is seated, unless pupils choose."""
    if lesson.grouping == "alone":
        return add(lesson, pupil).id
    if lesson.grouping == "kept":
        return _last_team_of(lesson, pupil)
    if lesson.grouping == "dealt":
        return _smallest_team(lesson)
    return None


def _last_team_of(lesson: Lesson, pupil: Pupil) -> int | None:
    """Of those that are seated in this lesson."""
    query = (
        select(Seat.team_id)
        .join(Presence, Presence.team_id == Seat.team_id)
        .join(Lesson, Lesson.id == Presence.lesson_id)
        .where(Seat.lesson_id == lesson.id, Presence.pupil_id == pupil.id, Lesson.id != lesson.id)
        .order_by(Lesson.day.desc(), Lesson.id.desc())
    )
    return db.session.scalar(query.limit(1))


def _smallest_team(lesson: Lesson) -> int | None:
    team_id: int | None = _SMALLEST.scalar(lesson=lesson.id)
    return team_id


@transaction()
def place(lesson: Lesson, pupil: Pupil, team_id: int | None) -> None:
    """Mark a pupil present and in this team, with whoever shares their tablet."""
    lock(lesson)
    if team_id is not None:
        seat_of(lesson, team_id)
    put_in(lesson, pupil, team_id)


def put_in(lesson: Lesson, pupil: Pupil, team_id: int | None) -> None:
    """`place`, for one who holds the lesson's lock and has found the team in it."""
    together = _TOGETHER.rows(lesson=lesson.id, pupil=pupil.id)
    if any(is_waiting for _pupil, is_waiting in together):
        latecomers.stop_asking(lesson, Phone.pupil_id == pupil.id)
        together = _TOGETHER.rows(lesson=lesson.id, pupil=pupil.id)
    presence = by_key(Presence, lesson.id, pupil.id) or Presence(lesson_id=lesson.id, pupil_id=pupil.id)
    left = presence.team_id
    presence.team_id = team_id
    db.session.add(presence)
    if sharing := {other for other, is_waiting in together if not is_waiting} - {pupil.id}:
        moved = update(Presence).where(Presence.lesson_id == lesson.id, Presence.pupil_id.in_(sharing))
        db.session.execute(moved.values(team_id=team_id))
    seat_if_on_their_own(lesson)
    if left not in (None, team_id):
        drop_if_deserted(lesson, left)
    announce(Notice(lesson.id, "seating") if left else Notice(lesson.id, "team", team_id))


def seat_if_on_their_own(lesson: Lesson) -> None:
    """For when a pupil has come in."""
    if is_on_their_own(lesson):
        solo.seat_everyone(lesson)


def drop_if_deserted(lesson: Lesson, team_id: int | None) -> None:
    """A team of one goes with its pupil. Any other stays, since it may play on with no phone."""
    seat = db.session.get(Seat, (lesson.id, team_id)) if team_id else None
    inhabited = exists().where(Presence.lesson_id == lesson.id, Presence.team_id == team_id)
    if seat and seat.team.pupil_id and not db.session.scalar(select(inhabited)):
        latecomers.stop_asking(lesson, Phone.asked_team_id == team_id)
        db.session.delete(seat)
        play.settle(lesson)


def drop_if_unused(lesson: Lesson, team_id: int | None) -> None:
    """For when a pupil walks out. That ends nobody's game, and takes away no team that has answered."""
    seat = db.session.get(Seat, (lesson.id, team_id)) if team_id else None
    if seat is None or not (seat.by_pupil or seat.team.pupil_id) or game_needs(lesson, [seat.team_id]):
        return
    here = select(Round.id).where(Round.lesson_id == lesson.id)
    used = (
        exists().where(Presence.lesson_id == lesson.id, Presence.team_id == team_id)
        | exists().where(Phone.lesson_id == lesson.id, Phone.asked_team_id == team_id)
        | exists().where(Draft.round_id.in_(here), Draft.seat == team_id)
        | exists().where(Member.round_id.in_(here), Member.team_id == team_id)
    )
    if not db.session.scalar(select(used)):
        db.session.delete(seat)
        named = (exists().where(table.team_id == Team.id) for table in (Seat, Result, Member))
        db.session.execute(delete(Team).where(Team.id == team_id, *(~one for one in named)))
        play.settle(lesson)


def game_needs(lesson: Lesson, leaving: Collection[int]) -> bool:
    """Whether the game on the table would go another way without these teams."""
    round = on_table(lesson)
    if round is None or round.status != PLAYING or round.own:
        return False
    game = game_of(round)
    room = room_of(lesson, round, game.slot)
    without = replace(room, seats=tuple(seat for seat in room.seats if seat not in leaving))
    return game.settle(without) != game


@transaction()
def rename(lesson: Lesson, team_id: int, name: str) -> None:
    name = tidy(name)
    ours = select(Team).where(Team.course_id == lesson.course_id, Team.merged_into.is_(None))
    team = found(db.session.scalar(ours.where(Team.id == team_id)))
    has_played = exists().where(Seat.team_id == Team.id) | exists().where(Total.team_id == Team.id)
    others = db.session.scalars(ours.where(Team.pupil_id.is_(None) | has_played))
    taken = {name_key(other.name) for other in others} - {name_key(team.name)}
    if name_key(name) in taken:
        raise Refusal("Another team of this course has that name. Choose a different one.")
    team.name = name
    announce(Notice(lesson.id, "room"))


@transaction()
def set_away(lesson: Lesson, team_id: int, away: bool) -> None:
    lock(lesson)
    seat_of(lesson, team_id).away = away
    play.settle(lesson)
    announce(Notice(lesson.id))


@transaction()
def remove(lesson: Lesson, team_id: int) -> None:
    """What the team has scored stays. Its pupils choose another."""
    lock(lesson)
    db.session.delete(seat_of(lesson, team_id))
    db.session.execute(update(Presence).filter_by(lesson_id=lesson.id, team_id=team_id).values(team_id=None))
    latecomers.stop_asking(lesson, Phone.asked_team_id == team_id)
    _reseated(lesson)


def _clear(lesson: Lesson) -> None:
    db.session.execute(delete(Seat).where(Seat.lesson_id == lesson.id))
    db.session.execute(update(Presence).where(Presence.lesson_id == lesson.id).values(team_id=None))
    db.session.execute(update(Visit).where(Visit.lesson_id == lesson.id).values(left_team_id=None))
    latecomers.stop_asking(lesson)
    if answers_are_open(lesson):  # A team that comes back with other pupils must not hand them its answer.
        db.session.execute(delete(Draft).where(*open_drafts(lesson)))
        lesson.revision += 1  # Screens take a draft's version to grow within one revision.


def open_drafts(lesson: Lesson) -> tuple[ColumnElement[bool], ...]:
    """Picks the teams' answers to the question that is open now."""
    slot = game_of(found(on_table(lesson))).slot if answers_are_open(lesson) else None
    return Draft.round_id == lesson.round_id, Draft.slot == (slot or ""), Draft.seat != CLASS


def _reseated(lesson: Lesson) -> None:
    play.settle(lesson)
    announce(Notice(lesson.id, "seating"))
