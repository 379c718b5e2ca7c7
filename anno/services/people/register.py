"""Who was at a lesson and in which team: filled in by joining, and mended by the teacher."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, bindparam, delete, exists, select

from anno.models import Device, Lesson, Member, Objects, Phone, Presence, Pupil, Round, Seat, Team, Total, db
from anno.models.courses import JOINED, LISTED, SENT_OUT
from anno.models.lessons import LOBBY, PLAN, PODIUM
from anno.models.rounds import DONE, PLAYING
from anno.rules.messages import Refusal
from anno.services.access import lock
from anno.services.game import points
from anno.services.game.rounds import answers_are_open, rounds_of
from anno.services.people import devices, roster, teams
from anno.services.transactions import Missing, Notice, Unconfirmed, announce, transaction

_ON_DEVICE = Objects(
    select(Pupil)
    .join(Phone)
    .where(Phone.lesson_id == bindparam("lesson"), Phone.token == bindparam("token"))
    .order_by(Phone.id)
)


def teams_of(lesson: Lesson) -> list[Team]:
    """Those that are seated, and those that scored and left."""
    seated = select(Seat.team_id).where(Seat.lesson_id == lesson.id)
    scored = select(Total.team_id).join(Round).where(Round.lesson_id == lesson.id)
    return list(db.session.scalars(select(Team).where(Team.id.in_(seated) | Team.id.in_(scored)).order_by(Team.id)))


def places(lesson: Lesson, round: Round | None = None) -> dict[int, int | None]:
    """Each present pupil's team, in the lesson as it stands or in one round."""
    if round:
        query = select(Member.pupil_id, Member.team_id).where(Member.round_id == round.id, ~Member.void)
        return dict(db.session.execute(query).all())
    present = select(Presence.pupil_id, Presence.team_id).where(Presence.lesson_id == lesson.id)
    return dict(db.session.execute(present).all())


def attendance(lesson: Lesson) -> dict[int, int | None]:
    """All who were there at some time, each with the team of their last round, or else the one that they sit in."""
    played = select(Member.pupil_id, Member.team_id).join(Round).where(Round.lesson_id == lesson.id, ~Member.void)
    on_their_own = dict.fromkeys(db.session.scalars(played.where(Round.own)))
    in_teams = dict(db.session.execute(played.where(~Round.own).order_by(Round.position)).all())
    return on_their_own | places(lesson) | in_teams


def play_has_begun(lesson: Lesson) -> bool:
    return lesson.stage not in (PLAN, LOBBY)


@transaction()
def set_place(
    lesson: Lesson,
    pupil: Pupil,
    here: bool,
    team_id: int | None,
    round: Round | None = None,
    *,
    whole: bool = False,
    ask: bool = False,
) -> None:
    """From now on, unless one round or the whole lesson is meant. Once a lesson has ended, there is no "from now on".

    With `ask`, a change that takes away points or a phone's seat is not made, but put as a question.
    """
    lock(lesson)
    if team_id and team_id not in {team.id for team in teams_of(lesson)}:
        raise Missing
    earned = _points_of(lesson, pupil)
    loses_seat = not here and not round and lesson.stage != PODIUM and _has_phone(lesson, pupil)
    if round:
        _mend_round(lesson, pupil, here, team_id, round)
    elif whole or lesson.stage == PODIUM:
        _mend_lesson(lesson, pupil, here, team_id)
    elif here:
        if ask and team_id and not _if_seated(lesson, team_id):
            raise Refusal("That team has left the lesson. Choose one that is playing.")
        teams.place(lesson, pupil, _if_seated(lesson, team_id))
    else:
        _mark_absent(lesson, pupil, "absent")
    if here and pupil.status == SENT_OUT:
        pupil.status = LISTED
    if ask:
        _question_losses(pupil, earned, _points_of(lesson, pupil), loses_seat)
    announce(Notice(lesson.id, "seating"))


@transaction()
def send_out(lesson: Lesson, pupil: Pupil) -> None:
    """Their phone loses its seat and its trust, and lets go of all who share it. The rounds played stay theirs."""
    lock(lesson)
    theirs = select(Phone.token).filter_by(lesson_id=lesson.id, pupil_id=pupil.id)
    team_id = places(lesson).get(pupil.id)
    for token in db.session.scalars(theirs).all():
        owner, *guests = on_device(lesson, token)
        devices.disown(pupil, Device.token == token)
        if owner.id == pupil.id:
            devices.visit(lesson.id, token).left_team_id = team_id if play_has_begun(lesson) else None
            for guest in guests:
                give_up(lesson, guest, token)
    _mark_absent(lesson, pupil, "removed")
    teams.drop_if_unused(lesson, team_id)
    if not roster.forget_if_unplayed(pupil) and pupil.status == JOINED:
        pupil.status = SENT_OUT


def give_up(lesson: Lesson, pupil: Pupil, token: str) -> None:
    """Take a name off a device. If the device put it in the register, and it has not played, that is undone too."""
    this_phone = (Phone.lesson_id == lesson.id, Phone.token == token, Phone.pupil_id == pupil.id)
    ticked = db.session.scalar(select(Phone.ticked).where(*this_phone))
    devices.unseat("", *this_phone)
    devices.disown(pupil, Device.token == token, keep_code=pupil.status == LISTED)
    if ticked and not _has_phone(lesson, pupil) and not _members(lesson, pupil):
        team_id = places(lesson).get(pupil.id)
        db.session.execute(delete(Presence).filter_by(lesson_id=lesson.id, pupil_id=pupil.id))
        teams.drop_if_unused(lesson, team_id)
        roster.forget_if_unplayed(pupil)


def on_device(lesson: Lesson, token: str) -> list[Pupil]:
    """Its owner first, then whoever shares it."""
    return _ON_DEVICE.all(lesson=lesson.id, token=token)


def _mend_round(lesson: Lesson, pupil: Pupil, here: bool, team_id: int | None, round: Round) -> None:
    if round.own:
        raise Missing
    member = db.session.get(Member, (round.id, pupil.id))
    if member:
        member.void = not here or not (team_id or member.void)
        if here and team_id:
            member.team_id = team_id
    elif here:
        team_id = team_id or attendance(lesson).get(pupil.id)
        if team_id:
            db.session.add(Member(round_id=round.id, pupil_id=pupil.id, team_id=team_id))
    if here and pupil.id not in places(lesson):
        _mark_present(lesson, pupil, team_id)
    elif not here and not _members(lesson, pupil, ~Member.void) and not _has_phone(lesson, pupil):
        _mark_absent(lesson, pupil, "absent")


def _mend_lesson(lesson: Lesson, pupil: Pupil, here: bool, team_id: int | None) -> None:
    """A move covers the rounds that the pupil was in, or all if they were in none. Unticked rounds come back whole."""
    played = _members(lesson, pupil, ~Member.void)
    unticked = _members(lesson, pupil, Member.void.is_(True))
    comes_back = here and pupil.id not in attendance(lesson)
    if played and not (here and team_id):
        for member in unticked:  # One by one, earlier. They must not come back with the others.
            db.session.delete(member)
        for member in played:
            member.void = True
    elif unticked and comes_back:
        for member in unticked:
            member.void = False
        team_id = next((member.team_id for member in reversed(_members(lesson, pupil, ~Round.own))), team_id)
    elif here and team_id:
        in_teams = _members(lesson, pupil, ~Round.own)
        for member in [one for one in in_teams if not one.void] or in_teams:
            member.team_id = team_id
            member.void = False
        if not in_teams:
            db.session.add_all(Member(round_id=one, pupil_id=pupil.id, team_id=team_id) for one in _closed(lesson))
    if here:
        _mark_present(lesson, pupil, team_id)
    else:
        _mark_absent(lesson, pupil, "absent")


def _closed(lesson: Lesson) -> list[int]:
    """The rounds whose answers the teams have given."""
    still_open = lesson.round_id if answers_are_open(lesson) else None
    return [one.id for one in rounds_of(lesson, DONE, PLAYING) if one.id != still_open and not one.own]


def _mark_present(lesson: Lesson, pupil: Pupil, team_id: int | None) -> None:
    if lesson.stage == PODIUM:
        db.session.merge(Presence(lesson_id=lesson.id, pupil_id=pupil.id, team_id=team_id))
    elif not team_id or _if_seated(lesson, team_id) or pupil.id not in places(lesson):
        teams.place(lesson, pupil, _if_seated(lesson, team_id))


def _mark_absent(lesson: Lesson, pupil: Pupil, why: devices.Farewell) -> None:
    left = places(lesson).get(pupil.id)
    db.session.execute(delete(Presence).filter_by(lesson_id=lesson.id, pupil_id=pupil.id))
    devices.unseat(why, Phone.lesson_id == lesson.id, Phone.pupil_id == pupil.id)
    teams.drop_if_deserted(lesson, left)
    announce(Notice(lesson.id, "seating"))


def _question_losses(pupil: Pupil, before: int | None, after: int | None, loses_seat: bool) -> None:
    if before is not None and after is None:
        raise Unconfirmed(
            "%(name)s will have no points in this lesson, in place of %(before)s. Go ahead?",
            name=pupil.name,
            before=before,
        )
    if before is not None and after is not None and after < before:
        raise Unconfirmed(
            "The points of %(name)s in this lesson will go from %(before)s to %(after)s. Go ahead?",
            name=pupil.name,
            before=before,
            after=after,
        )
    if loses_seat:
        raise Unconfirmed("The phone of %(name)s will leave the lesson. Their points stay. Go ahead?", name=pupil.name)


def _points_of(lesson: Lesson, pupil: Pupil) -> int | None:
    db.session.flush()
    earned = points.of_pupils(Round.lesson_id == lesson.id, Member.pupil_id == pupil.id)[pupil.id]
    return earned[lesson.id].points if earned else None


def _members(lesson: Lesson, pupil: Pupil, *where: ColumnElement[bool]) -> Sequence[Member]:
    query = select(Member).join(Round).where(Round.lesson_id == lesson.id, Member.pupil_id == pupil.id, *where)
    return db.session.scalars(query.order_by(Round.position)).all()


def _has_phone(lesson: Lesson, pupil: Pupil) -> bool:
    return bool(db.session.scalar(select(exists().where(Phone.lesson_id == lesson.id, Phone.pupil_id == pupil.id))))


def _if_seated(lesson: Lesson, team_id: int | None) -> int | None:
    return team_id if team_id and db.session.get(Seat, (lesson.id, team_id)) else None
