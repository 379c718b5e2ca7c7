"""Phones that wait to enter a team, since entering would show them an answer that is still open."""

from sqlalchemy import ColumnElement, bindparam, exists, select, update

from anno.models import Lesson, Phone, Prepared, Presence, Visit, db
from anno.services.access import lock
from anno.services.transactions import Notice, announce, transaction

_ASKING = select(Phone).where(Phone.lesson_id == bindparam("lesson"), Phone.asked_team_id.is_not(None))
_WALKED_OUT = exists().where(
    Visit.lesson_id == Phone.lesson_id, Visit.token == Phone.token, Visit.left_team_id.is_not(None)
)
_NEW = Prepared(_ASKING.with_only_columns(Phone.id).where(~_WALKED_OUT))


@transaction()
def let_in(lesson: Lesson, *where: ColumnElement[bool]) -> None:
    """The teacher's tap, for all of them or for some."""
    lock(lesson)
    for phone in db.session.scalars(_ASKING.where(*where), {"lesson": lesson.id}).all():
        _seat(phone)


def let_in_newcomers(lesson: Lesson) -> None:
    """For when no answer is open. A phone that has walked out of another team goes on waiting for the teacher."""
    for phone_id in _NEW.scalars(lesson=lesson.id):
        _seat(db.session.get_one(Phone, phone_id))


def stop_asking(lesson: Lesson, *where: ColumnElement[bool]) -> None:
    """For when the teacher has seated their pupils some other way, or the team that they asked for is gone."""
    for phone in db.session.scalars(_ASKING.where(*where), {"lesson": lesson.id}).all():
        _end_wait(phone)


def _seat(phone: Phone) -> None:
    on_the_device = select(Phone.pupil_id).filter_by(lesson_id=phone.lesson_id, token=phone.token)
    theirs = update(Presence).where(Presence.lesson_id == phone.lesson_id, Presence.pupil_id.in_(on_the_device))
    db.session.execute(theirs.values(team_id=phone.asked_team_id))
    _end_wait(phone)


def _end_wait(phone: Phone) -> None:
    phone.waiting = False
    phone.asked_team_id = None
    db.session.execute(update(Visit).filter_by(lesson_id=phone.lesson_id, token=phone.token).values(left_team_id=None))
    announce(Notice(phone.lesson_id, "seating"))
