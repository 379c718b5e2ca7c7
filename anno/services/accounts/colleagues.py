"""The first teacher removes a colleague's account, and takes over what it owned."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update

from anno.models import Course, CourseShare, Erratum, Invitation, Pack, PackShare, Teacher, db
from anno.services.access import found
from anno.services.accounts import teachers
from anno.services.transactions import Missing, transaction


def of(teacher: Teacher) -> Sequence[Teacher]:
    return db.session.scalars(select(Teacher).where(Teacher.id != teacher.id).order_by(Teacher.name_key)).all()


@transaction()
def remove(first: Teacher, colleague_id: int) -> None:
    """Open invitations go too, since the colleague could come back through any of them."""
    colleague = found(db.session.get(Teacher, colleague_id, with_for_update=True))
    if not first.first or colleague.first:
        raise Missing
    teachers.check_screens(colleague)
    _hand_over_errata(colleague, first)
    for owned, share, key in ((Course, CourseShare, CourseShare.course_id), (Pack, PackShare, PackShare.pack_id)):
        theirs = select(owned.id).where(owned.owner_id == colleague.id)
        db.session.execute(delete(share).where(share.teacher_id == first.id, key.in_(theirs)))
        db.session.execute(update(owned).where(owned.owner_id == colleague.id).values(owner_id=first.id))
    db.session.execute(delete(Invitation))
    db.session.delete(colleague)


def _hand_over_errata(colleague: Teacher, heir: Teacher) -> None:
    """Where both have corrected a card, the heir's date stands."""
    corrected = select(Erratum.card_key).filter_by(teacher_id=heir.id).correlate(None)
    others = update(Erratum).where(Erratum.teacher_id == colleague.id, Erratum.card_key.not_in(corrected))
    db.session.execute(others.values(teacher_id=heir.id))
