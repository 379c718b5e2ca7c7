"""How a pupil gets a seat with no account: a code, a name, and a device token in a signed cookie."""

from dataclasses import dataclass

from sqlalchemy import and_, bindparam, exists, func, select

from anno.models import (
    Assignment,
    Device,
    Draft,
    Lesson,
    Objects,
    Phone,
    Prepared,
    Presence,
    Pupil,
    Seat,
    Visit,
    by_key,
    db,
    write_changes,
)
from anno.models.courses import ANONYMISED, JOINED, LISTED
from anno.models.lessons import PODIUM
from anno.rules.messages import Refusal
from anno.services.access import course_of, found, lock
from anno.services.accounts.throttling import WrongGuess, check, guarded
from anno.services.game import latecomers, members
from anno.services.game.rounds import answers_are_open
from anno.services.names import made_name, pupil_key, read_code, tidy
from anno.services.people import devices, identity, register, roster, teams
from anno.services.transactions import Notice, announce, transaction

MOST_PHONES = 5000
_TABLEFUL = 6  # Pupils on one device.


@dataclass(frozen=True)
class Seated:
    phone: int
    pupil: int
    team: int | None
    waiting: bool
    asked_team: int | None = None
    edition: int = 0


_SEATED = Prepared(
    select(Phone.id, Phone.pupil_id, Presence.team_id, Phone.waiting, Phone.asked_team_id, Phone.edition)
    .outerjoin(Presence, and_(Presence.lesson_id == Phone.lesson_id, Presence.pupil_id == Phone.pupil_id))
    .where(Phone.token == bindparam("token"), Phone.lesson_id == bindparam("lesson"))
    .order_by(Phone.id)
    .limit(1)
)
_HOLDS_NAME = (Phone.lesson_id == bindparam("lesson")) & (~Phone.waiting | Phone.asked_team_id.is_not(None))
_IS_CLAIMED = Prepared(select(exists().where(_HOLDS_NAME, Phone.pupil_id == bindparam("pupil"))))
_HAS_PLAYED = Prepared(select(exists().where(Device.token == bindparam("token"))))
_WITH_CODE = Objects(select(Lesson).where(Lesson.code == bindparam("code")))
_PHONES = Prepared(select(func.count()).where(Phone.lesson_id == bindparam("lesson")))
_OURS = select(Pupil).where(Pupil.course_id == bindparam("course"), Pupil.status != ANONYMISED)
_FREE_NAMES = (
    _OURS.where(Pupil.status.in_((LISTED, JOINED)), Pupil.id.not_in(select(Phone.pupil_id).where(_HOLDS_NAME)))
).order_by(Pupil.name_key, Pupil.id)
_NAMES_TO_PICK = Prepared(_FREE_NAMES.with_only_columns(Pupil.id, Pupil.name, Pupil.name_key))
_PICKED = Objects(_OURS.where(Pupil.id == bindparam("pupil")))
_NAMED = Objects(_OURS.where(Pupil.name_key == bindparam("key")))


def seated(lesson_id: int, token: str) -> Seated | None:
    row = _SEATED.first(token=token, lesson=lesson_id)
    if row is None:
        return None
    phone, pupil, team, waiting, asked_team, edition = row
    return Seated(phone, pupil, None if waiting else team, waiting, asked_team, edition)


def sharing(lesson: Lesson, token: str) -> list[Pupil]:
    """Everyone that this device stands for."""
    return register.on_device(lesson, token)


def running_lesson(token: str) -> Lesson | None:
    """The lesson in class that this device was last in, if it is still going."""
    query = select(Lesson).join(Phone, Phone.lesson_id == Lesson.id).where(Phone.token == token)
    lesson = db.session.scalar(query.where(~Lesson.alone).order_by(Phone.id.desc()).limit(1))
    return lesson if lesson and lesson.stage != PODIUM else None


def look_up(typed: str, token: str, address: str, scanned: bool = False) -> Lesson | Assignment:
    """A school shares one address. Its limit is wide, and spares signed QR codes and phones that have played."""
    code = read_code(typed)
    target = _WITH_CODE.first(code=code) or db.session.scalar(select(Assignment).where(Assignment.code == code))
    limits = {} if scanned else _limits_on(token, address)
    if target is None:
        with guarded(limits):
            raise WrongGuess("No lesson has that code. Check it against the projector.")
    check(limits)
    return target


def _limits_on(token: str, address: str) -> dict[str, int]:
    own = {f"code:{token}": 10}
    return own if _HAS_PLAYED.scalar(token=token) else own | {f"codes:{address}": 300}


def free_names(lesson: Lesson) -> list[Pupil]:
    return list(db.session.scalars(_FREE_NAMES, {"course": lesson.course_id, "lesson": lesson.id}))


def names_to_pick(lesson: Lesson) -> list[roster.Named]:
    """`free_names`, quickly enough for each pupil of a hall to be shown its class list."""
    return _NAMES_TO_PICK.many(roster.Named, course=lesson.course_id, lesson=lesson.id)


@transaction()
def join(
    lesson: Lesson,
    token: str,
    name: str = "",
    pupil_id: int | None = None,
    sharing: bool = False,
    *,
    returning: bool = False,
) -> None:
    """A name that nobody has claimed in this lesson is free to pick. A claimed one waits for proof.

    A pupil who is `returning` says that they have a name here already, so none is made for them.
    """
    lock(lesson)
    mine = seated(lesson.id, token)
    if mine and not sharing:
        return
    pupil = _meant(lesson, name, pupil_id)
    if returning and pupil is None:
        raise Refusal("Nobody here has that name. Type it as it stood on your phone.")
    presence = by_key(Presence, lesson.id, pupil.id) if pupil else None
    _check_door(lesson, is_present=presence is not None)
    is_new = pupil is None
    if is_new and course_of(lesson).roster_only:
        raise Refusal("That name is not on the class list. Pick yours from the list, or ask your teacher.")
    visit = devices.visit(lesson.id, token)
    pupil = pupil or _enrol(lesson, visit, name)
    device = devices.remember(token, pupil, trusted=is_new and not sharing)
    if mine:
        _share(lesson, token, mine, pupil, presence)
    else:
        _enter(lesson, device, visit, pupil, presence)
        teams.seat_if_on_their_own(lesson)
    write_changes()


def _meant(lesson: Lesson, name: str, pupil_id: int | None) -> Pupil | None:
    """Of namesakes, the first whose name is still free."""
    if pupil_id:
        return _PICKED.first(course=lesson.course_id, pupil=pupil_id)
    namesakes = _NAMED.all(course=lesson.course_id, key=pupil_key(name))
    return min(namesakes, key=lambda pupil: (_is_claimed(lesson, pupil), pupil.id), default=None)


def _check_door(lesson: Lesson, is_present: bool) -> None:
    if _PHONES.scalar(lesson=lesson.id) >= MOST_PHONES:
        raise Refusal("A lesson can have at most 5,000 phones.")
    if lesson.stage == PODIUM and not is_present:
        raise Refusal("This lesson has ended.")
    if lesson.locked and not is_present:
        raise Refusal("The room is locked. Ask your teacher to open it.")


def _enrol(lesson: Lesson, visit: Visit, name: str) -> Pupil:
    if visit.names_made >= identity.MOST_NAMES:
        raise Refusal("This phone has made too many names. Pick yours from the list, or ask your teacher to add it.")
    visit.names_made += 1
    if lesson.made_names:
        taken = db.session.scalars(select(Pupil.name_key).where(Pupil.course_id == lesson.course_id))
        name = made_name(set(taken))
    return roster.new_pupil(lesson.course_id, tidy(name), status=JOINED)


def _is_claimed(lesson: Lesson, pupil: Pupil) -> bool:
    return bool(_IS_CLAIMED.scalar(lesson=lesson.id, pupil=pupil.id))


def _share(lesson: Lesson, token: str, owner: Seated, guest: Pupil, presence: Presence | None) -> None:
    if owner.waiting or len(register.on_device(lesson, token)) >= _TABLEFUL:
        raise Refusal("At most %(count)s pupils can share a device.", count=_TABLEFUL)
    if _is_claimed(lesson, guest):
        raise Refusal("%(name)s is already in this lesson.", name=guest.name)
    if presence and presence.team_id not in (None, owner.team) and register.play_has_begun(lesson):
        raise Refusal("%(name)s is in another team. Only your teacher can move them now.", name=guest.name)
    db.session.add(Phone(lesson_id=lesson.id, token=token, pupil_id=guest.id, waiting=False, ticked=not presence))
    teams.place(lesson, guest, owner.team)


def _enter(lesson: Lesson, device: Device, visit: Visit, pupil: Pupil, presence: Presence | None) -> None:
    waits_for_name = not device.trusted and (lesson.locked or _is_claimed(lesson, pupil))
    is_own_seat = device.trusted and presence is not None and presence.team_id is not None
    phone = Phone(
        lesson_id=lesson.id, token=device.token, pupil_id=pupil.id, waiting=waits_for_name, ticked=not presence
    )
    presence = presence or Presence(lesson_id=lesson.id, pupil_id=pupil.id)
    db.session.add_all([phone, presence])
    visit.farewell = ""
    write_changes()
    team_id = None
    if not waits_for_name and not is_own_seat:
        team_id = presence.team_id or _team_left(lesson, visit) or teams.team_for(lesson, pupil)
        if team_id and _must_ask(lesson, visit, pupil, team_id):
            phone.waiting = True
            phone.asked_team_id = team_id
        elif team_id:
            presence.team_id = team_id
            visit.left_team_id = None
    announce(Notice(lesson.id, "team", team_id or presence.team_id))


def _team_left(lesson: Lesson, visit: Visit) -> int | None:
    """Once play has begun, a phone that changes its name goes back to the same team."""
    seat = db.session.get(Seat, (lesson.id, visit.left_team_id)) if visit.left_team_id else None
    return seat.team_id if seat and not seat.team.pupil_id else None


def _must_ask(lesson: Lesson, visit: Visit, pupil: Pupil, team_id: int) -> bool:
    """Whether entering this team would change sides, or open an answer that is not this phone's."""
    if not register.play_has_begun(lesson) or visit.left_team_id == team_id:
        return False
    teammates = exists().where(
        Presence.lesson_id == lesson.id, Presence.team_id == team_id, Presence.pupil_id != pupil.id
    )
    answered = exists().where(*teams.open_drafts(lesson), Draft.seat == team_id)
    is_in_use = bool(db.session.scalar(select(teammates | answered)))
    return is_in_use and (visit.left_team_id is not None or answers_are_open(lesson))


@transaction()
def choose_team(lesson: Lesson, token: str, team_id: int | None) -> None:
    """Join this team, or with none given, form a new one. A pupil who has a team stays in it."""
    lock(lesson)
    mine = found(seated(lesson.id, token))
    if mine.team is not None or mine.waiting:
        return
    if lesson.stage == PODIUM:
        raise Refusal("This lesson has ended.")
    pupil = found(by_key(Pupil, mine.pupil))
    team_id = teams.seat_of(lesson, team_id).team_id if team_id else teams.add(lesson, unplayed=True).id
    visit = devices.visit(lesson.id, token)
    visit.farewell = ""
    if _must_ask(lesson, visit, pupil, team_id):
        phone = found(by_key(Phone, mine.phone))
        phone.waiting = True
        phone.asked_team_id = team_id
        announce(Notice(lesson.id, "team", team_id))
    else:
        teams.put_in(lesson, pupil, team_id)
        visit.left_team_id = None
    write_changes()


@transaction()
def leave_team(lesson: Lesson, token: str) -> None:
    """To pick another, after a wrong tap."""
    lock(lesson)
    mine = found(seated(lesson.id, token))
    if not lesson.lets_pupils_change_team:
        raise Refusal("Only your teacher can move you now.")
    if mine.team is not None:
        teams.put_in(lesson, found(by_key(Pupil, mine.pupil)), None)
        teams.drop_if_unused(lesson, mine.team)


@transaction()
def withdraw(lesson: Lesson, token: str) -> None:
    """Stop asking to enter a team. A name that is in that team already has to be given up too."""
    lock(lesson)
    mine = found(seated(lesson.id, token))
    if mine.asked_team and register.places(lesson).get(mine.pupil):
        leave(lesson, token)
    elif mine.asked_team:
        phone = db.session.get_one(Phone, mine.phone)
        phone.waiting = False
        phone.asked_team_id = None
        announce(Notice(lesson.id, "seating"))


@transaction()
def leave(lesson: Lesson, token: str) -> None:
    """Give up a name that was picked by mistake, with those of all who share the device."""
    lock(lesson)
    members.record_owed_in(lesson)
    mine = seated(lesson.id, token)
    devices.visit(lesson.id, token).farewell = ""
    if mine and mine.team and register.play_has_begun(lesson):
        devices.visit(lesson.id, token).left_team_id = mine.team
    for pupil in reversed(register.on_device(lesson, token)):
        register.give_up(lesson, pupil, token)


@transaction()
def decide(lesson: Lesson, phone_id: int, admit: bool) -> None:
    """The teacher's tap: on a phone that asks to enter a team, or on one that says who it is."""
    lock(lesson)
    phone = found(db.session.scalar(select(Phone).filter_by(id=phone_id, lesson_id=lesson.id)))
    if phone.asked_team_id and admit:
        latecomers.let_in(lesson, Phone.id == phone.id)
    elif phone.asked_team_id:
        token = phone.token
        withdraw(lesson, token)
        devices.visit(lesson.id, token).farewell = "not now"
    elif admit:
        _replace_others(lesson, phone)
        identity.trust(phone.pupil, phone.token)
    else:
        token = phone.token
        leave(lesson, token)
        devices.visit(lesson.id, token).farewell = "turned away"
    announce(Notice(lesson.id, "seating"))


def _replace_others(lesson: Lesson, phone: Phone) -> None:
    """Whoever made a name is trusted with it, and may have typed a classmate's. So its old devices go too."""
    rivals = (Phone.lesson_id == lesson.id, Phone.pupil_id == phone.pupil_id, Phone.token != phone.token)
    in_the_room = db.session.scalars(select(Phone.token).where(*rivals)).all()
    others = Device.token.in_(in_the_room) if phone.pupil.status == LISTED else Device.token != phone.token
    devices.disown(phone.pupil, others)
    devices.unseat("replaced", *rivals)
