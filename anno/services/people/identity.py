"""How a device shows which pupil it belongs to: it made the name, gave the personal code, or had the teacher's tap."""

import re
import secrets

from sqlalchemy import bindparam, select

from anno.models import Course, Device, Lesson, Objects, Phone, Pupil, db
from anno.models.courses import JOINED
from anno.rules.messages import Refusal
from anno.services.accounts.throttling import WrongGuess, guarded
from anno.services.names import pupil_key, read_code, tidy
from anno.services.people import devices, roster
from anno.services.transactions import Notice, announce, transaction

MOST_NAMES = 8  # That one device may make: a table's worth, and a few slips.

_RECOGNISED = Objects(
    select(Device)
    .join(Pupil)
    .where(Device.token == bindparam("token"), Pupil.course_id == bindparam("course"))
    .order_by(Device.trusted.desc(), Pupil.id)
)


def recognised(course_id: int, token: str) -> list[Device]:
    return _RECOGNISED.all(token=token, course=course_id)


def unproven(lesson: Lesson) -> dict[int, Phone]:
    """By pupil, the phones that picked a name but have not shown that it is theirs."""
    query = select(Phone).join(Device, (Device.token == Phone.token) & (Device.pupil_id == Phone.pupil_id))
    query = query.where(Phone.lesson_id == lesson.id, ~Device.trusted, Phone.asked_team_id.is_(None))
    return {phone.pupil_id: phone for phone in db.session.scalars(query)}


def prove(pupil: Pupil, token: str, typed: str) -> None:
    """The personal code makes this device the pupil's own."""
    with guarded({f"personal:{token}": 5, f"pupil:{pupil.id}": 20}):
        if not secrets.compare_digest(read_code(typed), pupil.code):
            raise WrongGuess("That is not the personal code of %(name)s.", name=pupil.name)
    trust(pupil, token)


def read_slip(token: str, address: str, name: str, typed: str) -> Pupil:
    """The pupil of any course who has this name and this personal code."""
    with guarded({f"personal:{token}": 5, f"slips:{address}": 300}):
        query = select(Pupil).where(Pupil.name_key.in_(_keys(name)), Pupil.code == read_code(typed))
        pupil = db.session.scalar(query.join(Course).where(Course.hidden.is_(None)))
        if pupil is None:
            raise WrongGuess("That name and personal code do not match. Type both as they stand on your slip.")
    trust(pupil, token)
    return pupil


def identify(course: Course, token: str, name: str, typed: str, *, may_be_new: bool = True) -> Pupil:
    """Outside a lesson nobody vouches for a name, so a known one takes its personal code."""
    name = tidy(name)
    pupils = roster.pupils_of(course.id)
    namesakes = [pupil for pupil in pupils if pupil.name_key in _keys(name)]
    if namesakes and not typed.strip():
        raise Refusal("%(name)s is in this class already. Type their personal code.", name=namesakes[0].name)
    if not namesakes and any(_is_part_of(name, pupil) for pupil in pupils):
        raise Refusal(
            "Someone in this class is called %(name)s. If that is you, type your whole name and your personal code. "
            "If you are new, type your whole name.",
            name=name,
        )
    if namesakes:
        pupil = next((one for one in namesakes if one.code == read_code(typed)), namesakes[0])
        prove(pupil, token, typed)
        return pupil
    if course.roster_only or typed.strip() or not may_be_new:
        raise Refusal("That name is not on the class list. Type it as your teacher wrote it.")
    with transaction():
        if len(recognised(course.id, token)) >= MOST_NAMES:
            raise Refusal("This phone has made too many names. Ask your teacher to add yours.")
        pupil = roster.new_pupil(course.id, name, status=JOINED)
        trust(pupil, token)
    return pupil


def _is_part_of(name: str, pupil: Pupil) -> bool:
    return set(pupil_key(name).split()) <= set(pupil.name_key.split())


def _keys(typed: str) -> set[str]:
    """A slip numbers namesakes, and a pupil may type that number too."""
    name = tidy(typed)
    return {pupil_key(name), pupil_key(re.sub(r"\(\d+\)$", "", name))}


@transaction()
def trust(pupil: Pupil, token: str) -> None:
    devices.remember(token, pupil, trusted=True)
    devices.forget_merge(token)
    doubted = select(Phone).filter_by(token=token, pupil_id=pupil.id, waiting=True, asked_team_id=None)
    for phone in db.session.scalars(doubted):
        phone.waiting = False
        announce(Notice(phone.lesson_id, "seating"))


def trusted(token: str) -> list[tuple[Pupil, Course]]:
    """The pupils whose past results this device may see."""
    query = select(Pupil, Course).join(Course).join(Device).where(Device.token == token, Device.trusted, ~Course.casual)
    return [(pupil, course) for pupil, course in db.session.execute(query.order_by(Pupil.id.desc()))]
