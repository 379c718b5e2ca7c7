"""A class list between its upload and the teacher's yes, and the undoing of the last one that was added."""

from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import delete, exists, select

from anno.formats.interpreting.roster import Entry
from anno.formats.laying_out.source import Grid, Source
from anno.models import Course, Device, Member, PendingList, Presence, Pupil, db
from anno.models.base import now
from anno.rules.messages import Message, Refusal
from anno.services.names import pupil_key
from anno.services.people import roster
from anno.services.transactions import transaction

_KEPT_FOR = timedelta(days=1)
_TOUCHED = ("school_id", "identifiers", "status", "position")  # What a list changes in a pupil who is there already.


@transaction()
def begin(course: Course, grids: list[Grid]) -> None:
    """It takes the place of any that was being looked over."""
    discard(course)
    db.session.execute(delete(PendingList).where(PendingList.touched < now() - _KEPT_FOR))
    db.session.add(PendingList(course_id=course.id, source=Source("", grids).to_json()))


def waiting(course: Course) -> PendingList | None:
    return _latest(course, is_added=False)


def last_added(course: Course) -> PendingList | None:
    return _latest(course, is_added=True)


def _latest(course: Course, is_added: bool) -> PendingList | None:
    state = PendingList.source == "" if is_added else PendingList.source != ""
    query = select(PendingList).filter_by(course_id=course.id).where(state, PendingList.touched >= now() - _KEPT_FOR)
    return db.session.scalar(query)


def grids_of(pending: PendingList) -> list[Grid]:
    return Source.from_json(pending.source).grids


def choose(grids: Sequence[Grid], roles: Mapping[int, str], left_out: Collection[int]) -> None:
    """Columns and rows are counted on through all the grids."""
    columns = count()
    rows = count()
    for grid in grids:
        for column, role in enumerate([roles.get(next(columns)) for _ in grid.roles]):
            if role is not None:
                grid.roles[column] = role
        for row in grid.rows:
            row.left_out = next(rows) in left_out


class Outlook(NamedTuple):
    """What adding a row would do."""

    is_new: bool
    doubt: Message | None = None


def foresee(course: Course, entries: Sequence[Entry]) -> list[Outlook]:
    pupils = roster.pupils_of(course.id)
    by_words = {_words_of(pupil.name): pupil for pupil in pupils}
    candidates = [
        Pupil(name=name, name_key=pupil_key(name), school_id=school_id, identifiers=dict(identifiers))
        for name, school_id, identifiers in entries
    ]
    return [
        Outlook(known is None, _doubt_about(one, known, by_words.get(_words_of(one.name))))
        for one, known in roster.recognise(candidates, pupils)
    ]


def _words_of(name: str) -> tuple[str, ...]:
    return tuple(sorted(map(pupil_key, name.split())))


def _doubt_about(one: Pupil, known: Pupil | None, alike: Pupil | None) -> Message | None:
    if known and known.name_key != one.name_key:
        return Message(
            "%(name)s already has this ID, so this row adds nobody. If it is another pupil, do not use the ID column.",
            name=known.name,
        )
    if not known and alike and alike.name_key != one.name_key:
        return Message("%(name)s is already in the course. If this is the same pupil, leave it out.", name=alike.name)
    return None


@transaction()
def discard(course: Course) -> None:
    db.session.execute(delete(PendingList).filter_by(course_id=course.id).where(PendingList.source != ""))


def add(course: Course, entries: Sequence[Entry], pending_id: int | None = None) -> int:
    """Says how many of the pupils are new. A list that changes nothing leaves the last one to be undone."""
    candidates = roster.candidates_for(course, entries)
    with transaction():
        lists = delete(PendingList).filter_by(course_id=course.id)
        gone = db.session.scalars(lists.where(PendingList.source != "").returning(PendingList.id)).all()
        if pending_id and pending_id not in gone:
            raise Refusal("This list has been added or replaced in the meantime.")
        pupils = roster.pupils_of(course.id)
        before = list(map(_state_of, pupils))
        added = roster.admit(course, candidates)
        states = zip((pupil.id for pupil in pupils), before, map(_state_of, pupils), strict=True)
        ids = set(db.session.scalars(select(Pupil.id).filter_by(course_id=course.id)))
        undo = {
            "added": sorted(ids.difference(pupil.id for pupil in pupils)),
            "changed": [(key, old, new) for key, old, new in states if old != new],
        }
        if added or undo["changed"]:
            db.session.execute(lists)
            db.session.add(PendingList(course_id=course.id, source="", undo=undo))
    return added


def _state_of(pupil: Pupil) -> dict[str, Any]:
    return {name: getattr(pupil, name) for name in _TOUCHED}


@transaction()
def undo(course: Course, list_id: int) -> int:
    """What has been done since stays. Says how many of the new pupils are kept, since they have joined or played."""
    last = last_added(course)
    if not last or last.id != list_id:
        raise Refusal("This list can no longer be undone.")
    changed = select(Pupil).where(Pupil.id.in_([key for key, _, _ in last.undo["changed"]]))
    pupils = {pupil.id: pupil for pupil in db.session.scalars(changed)}
    for key, before, after in last.undo["changed"]:
        for name in _TOUCHED if key in pupils else ():
            if getattr(pupils[key], name) == after[name]:
                setattr(pupils[key], name, before[name])
    added = set(db.session.scalars(select(Pupil.id).filter_by(course_id=course.id))).intersection(last.undo["added"])
    signs = (Member.pupil_id, Presence.pupil_id, Device.pupil_id)
    unseen = select(Pupil.id).filter_by(course_id=course.id).where(*(~exists().where(one == Pupil.id) for one in signs))
    removable = added & set(db.session.scalars(unseen))
    db.session.execute(delete(PendingList).filter_by(id=list_id))
    roster.remove_several(course.id, removable)
    return len(added - removable)
