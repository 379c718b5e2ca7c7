"""What Anno holds of a browser: whom it is trusted as, and why it has lost its seat."""

from typing import Literal

from sqlalchemy import ColumnElement, bindparam, case, delete, exists, select, update

from anno.models import Device, Lesson, Phone, Prepared, Pupil, Visit, by_key, db
from anno.models.lessons import PODIUM
from anno.services.names import new_code
from anno.services.transactions import Notice, announce

PERSONAL_CODE_LENGTH = 6

Farewell = Literal["", "removed", "absent", "replaced", "turned away", "not now", "merged", "moved"]

_FAREWELL = Prepared(
    select(Visit.farewell).where(Visit.lesson_id == bindparam("lesson"), Visit.token == bindparam("token"))
)


def visit(lesson_id: int, token: str) -> Visit:
    found = by_key(Visit, lesson_id, token)
    if found is None:
        found = Visit(lesson_id=lesson_id, token=token, names_made=0, farewell="")
        db.session.add(found)
    return found


def farewell(token: str) -> str:
    """Why this device was last put out of a lesson that is still going, or by a merge out of its homework."""
    still_matters = (~Lesson.alone & (Lesson.stage != PODIUM)) | (Visit.farewell == "merged")
    is_inside = exists().where(Phone.lesson_id == Visit.lesson_id, Phone.token == token)
    why = case(((Visit.farewell == "not now") & is_inside, ""), else_=Visit.farewell)
    query = select(why).select_from(Visit).join(Lesson).where(Visit.token == token, still_matters)
    return db.session.scalar(query.order_by(Lesson.id.desc()).limit(1)) or ""


def was_told_to_wait(lesson_id: int, token: str) -> bool:
    """It asked to enter a team, and the teacher said not now."""
    return bool(_FAREWELL.scalar(lesson=lesson_id, token=token) == "not now")


def forget_merge(token: str) -> None:
    db.session.execute(update(Visit).filter_by(token=token, farewell="merged").values(farewell=""))


def unseat(why: Farewell, *where: ColumnElement[bool]) -> None:
    """Take these names off their phones. A shared tablet plays on with the others."""
    for phone in db.session.scalars(select(Phone).where(*where)).all():
        visit(phone.lesson_id, phone.token).farewell = why
        db.session.delete(phone)
        reload_pages(Phone.lesson_id == phone.lesson_id, Phone.token == phone.token)
        announce(Notice(phone.lesson_id, "seating"))


def reload_pages(*where: ColumnElement[bool]) -> None:
    """A phone's names stand outside its live screen. Its ticket now lapses at the next notice of seating."""
    db.session.execute(update(Phone).where(*where).values(edition=Phone.edition + 1))


def remember(token: str, pupil: Pupil, trusted: bool) -> Device:
    device = by_key(Device, token, pupil.id) or Device(token=token, pupil_id=pupil.id, trusted=False)
    device.trusted = device.trusted or trusted
    db.session.add(device)
    return device


def disown(pupil: Pupil, *where: ColumnElement[bool], keep_code: bool = False) -> None:
    """These devices are not the pupil's. One that was trusted has seen the personal code, so there is a new one."""
    forgotten = delete(Device).where(Device.pupil_id == pupil.id, *where)
    was_trusted = any(db.session.scalars(forgotten.returning(Device.trusted)).all())
    if was_trusted and not keep_code:
        pupil.code = new_code(PERSONAL_CODE_LENGTH)
    close_homework(pupil)


def close_homework(pupil: Pupil, why: Farewell = "") -> None:
    """On the devices that are no longer trusted as this pupil."""
    attempts = select(Lesson.id).where(Lesson.pupil_id == pupil.id)
    trusted = select(Device.token).where(Device.pupil_id == pupil.id, Device.trusted)
    unseat(why, Phone.lesson_id.in_(attempts), Phone.token.not_in(trusted))
