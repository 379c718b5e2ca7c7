"""A course's pupils: adding, renaming, merging and forgetting them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from flask_babel import gettext
from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, select, update

from anno.formats.interpreting.roster import Entry
from anno.models import (
    Course,
    Device,
    Lesson,
    Member,
    PendingList,
    Phone,
    Prepared,
    Presence,
    Pupil,
    Seat,
    Team,
    db,
    write_changes,
)
from anno.models.courses import ANONYMISED, JOINED, LISTED, SENT_OUT
from anno.models.lessons import PLAN, PODIUM
from anno.rules.messages import Refusal
from anno.services.access import lock
from anno.services.game import play
from anno.services.names import new_code, pupil_key, tidy
from anno.services.people import devices, merging, teams
from anno.services.people.devices import PERSONAL_CODE_LENGTH
from anno.services.transactions import Notice, announce, transaction

_NEW = [column.name for column in Pupil.__table__.c if not column.primary_key]
_OURS = Pupil.course_id == bindparam("course")
_SHARED_NAMES = select(Pupil.name_key).where(_OURS).group_by(Pupil.name_key).having(func.count() > 1).correlate(None)
_NAMESAKES = Prepared(select(Pupil.id, Pupil.name, Pupil.name_key).where(_OURS, Pupil.name_key.in_(_SHARED_NAMES)))


class Named(NamedTuple):
    """As much of a pupil as a list of names needs."""

    id: int
    name: str
    name_key: str


def pupils_of(course_id: int) -> list[Pupil]:
    query = select(Pupil).where(Pupil.course_id == course_id)
    return list(db.session.scalars(query.order_by(Pupil.name_key, Pupil.id)))


def named(pupils: Iterable[Pupil]) -> list[Pupil]:
    """Those who can be chosen from a list: not the anonymised."""
    return [pupil for pupil in pupils if pupil.status != ANONYMISED]


def labels(pupils: Sequence[Pupil | Named]) -> dict[int, str]:
    """Each pupil's name, by id. Namesakes are numbered in the order in which they were added."""
    namesakes = defaultdict(list)
    for pupil in sorted(pupils, key=lambda pupil: pupil.id):
        namesakes[pupil.name_key].append(pupil)
    return {
        pupil.id: f"{pupil.name} ({number})" if len(alike) > 1 else pupil.name
        for alike in namesakes.values()
        for number, pupil in enumerate(alike, 1)
    }


def labels_among(course_id: int, pupils: Sequence[Pupil | Named]) -> dict[int, str]:
    """Those of `labels` that these need, without reading a whole hall's."""
    namesakes = _NAMESAKES.many(Named, course=course_id) if pupils else []
    return {pupil.id: pupil.name for pupil in pupils} | labels(namesakes)


def strays(course_id: int) -> list[Pupil]:
    """Names that a phone made, under which nobody has played, and which are in no lesson that is still going."""
    going = select(Lesson.id).where(Lesson.course_id == course_id, Lesson.stage != PODIUM)
    in_the_room = exists().where(Presence.pupil_id == Pupil.id, Presence.lesson_id.in_(going))
    return list(db.session.scalars(select(Pupil).where(Pupil.course_id == course_id, *_unplayed(), ~in_the_room)))


def new_pupil(course_id: int, name: str, school_id: str = "", status: str = LISTED) -> Pupil:
    pupil = Pupil(course_id=course_id, name=name, name_key=pupil_key(name), school_id=school_id, status=status)
    pupil.code = new_code(PERSONAL_CODE_LENGTH)
    db.session.add(pupil)
    write_changes()
    return pupil


def enrol(course: Course, entries: Iterable[Entry | tuple[str, str]]) -> int:
    """Add those who are not on the list yet, and say how many that was. Namesakes in one list stay two pupils."""
    return admit(course, candidates_for(course, entries))


def candidates_for(course: Course, entries: Iterable[Entry | tuple[str, str]]) -> list[Pupil]:
    """Each as they would be stored if they are new. A long list is slow to prepare, and no class should wait for it."""
    candidates = []
    for written, school_id, identifiers in (Entry(*entry) for entry in entries):
        name = tidy(written)
        pupil = Pupil(course_id=course.id, name=name, name_key=pupil_key(name), school_id=school_id, status=LISTED)
        pupil.code = new_code(PERSONAL_CODE_LENGTH)
        pupil.identifiers = dict(identifiers)
        candidates.append(pupil)
    return candidates


@transaction()
def admit(course: Course, candidates: Iterable[Pupil]) -> int:
    earlier = pupils_of(course.id)
    listed: dict[Pupil, None] = {}  # A set that keeps its order.
    new = []
    for one, known in recognise(candidates, earlier):
        if known:
            known.school_id = known.school_id or one.school_id
            known.identifiers = {**known.identifiers, **one.identifiers}
            known.status = LISTED
        else:
            new.append(one)
        listed[known or one] = None
    _take_order(list(listed), earlier)
    if new:  # The session would insert them one by one.
        db.session.connection().execute(insert(Pupil), [{name: vars(one)[name] for name in _NEW} for one in new])
    return len(new)


def recognise(candidates: Iterable[Pupil], pupils: Sequence[Pupil]) -> list[tuple[Pupil, Pupil | None]]:
    """Each with the pupil whom they are taken for: by school ID, or else by name. Nobody is taken twice."""
    by_id: dict[str, list[Pupil]] = defaultdict(list)
    by_name: dict[str, list[Pupil]] = defaultdict(list)
    for pupil in pupils:
        by_id[pupil.school_id].append(pupil)
        by_name[pupil.name_key].append(pupil)
    pairs = []
    taken: set[Pupil | None] = set()
    for one in candidates:
        same_id = by_id[one.school_id] if one.school_id else []
        same_name = [pupil for pupil in by_name[one.name_key] if _may_be(pupil, one.school_id, one.identifiers)]
        known = next((pupil for pupil in same_id + same_name if pupil not in taken), None)
        taken.add(known)
        pairs.append((one, known))
    return pairs


def _may_be(namesake: Pupil, school_id: str, identifiers: Mapping[str, str]) -> bool:
    """Another ID means another pupil, unless it is Canvas's own or some identifier is the same."""
    known = namesake.identifiers
    is_new_to_canvas = "canvas_id" in identifiers and "canvas_id" not in known
    has_same = any(known.get(key) == value for key, value in identifiers.items() if key != "section")
    return not (school_id and namesake.school_id) or is_new_to_canvas or has_same


def _take_order(listed: list[Pupil], earlier: list[Pupil]) -> None:
    """A list that names at least half of the class list gives it its order.

    A shorter one adds its names at the end, and keeps the gaps by which the marks page sees that a pupil has gone.
    """
    before = {pupil: pupil.position for pupil in in_list_order(earlier) if pupil.position is not None}
    if 2 * len(before.keys() & listed) >= len(before):
        placed = enumerate(dict.fromkeys([*listed, *before]))
    else:
        added = dict.fromkeys(pupil for pupil in listed if pupil not in before)
        placed = enumerate(added, max(before.values()) + 1)
    for position, pupil in placed:
        pupil.position = position


def in_list_order(pupils: Iterable[Pupil]) -> list[Pupil]:
    """As on the class list, and then by name those who were on none."""
    return sorted(pupils, key=lambda pupil: (pupil.position is None, pupil.position or 0, pupil.name_key, pupil.id))


@transaction()
def identify(pupil: Pupil, **identifiers: str) -> None:
    """A blank one is forgotten."""
    given = {key: tidy(value, 254) if value.strip() else "" for key, value in identifiers.items()}
    pupil.identifiers = {key: value for key, value in (pupil.identifiers | given).items() if value}


@transaction()
def rename(pupil: Pupil, name: str, school_id: str | None = None) -> None:
    name = tidy(name)
    taken = exists().where(Pupil.course_id == pupil.course_id, Pupil.name_key == pupil_key(name))
    if pupil_key(name) != pupil.name_key and db.session.scalar(select(taken)):
        raise Refusal("Another pupil has that name. Add an initial, or merge the two under Pupils.")
    if school_id is not None:
        pupil.school_id = tidy(school_id) if school_id.strip() else ""
    if name != pupil.name:
        pupil.status = LISTED
    _set_name(pupil, name)
    _tell_lessons(pupil.course_id)


@transaction()
def renew_code(pupil: Pupil) -> None:
    """Devices that had the old code must give the new one."""
    pupil.code = new_code(PERSONAL_CODE_LENGTH)
    db.session.execute(update(Device).where(Device.pupil_id == pupil.id).values(trusted=False))
    devices.close_homework(pupil)


@transaction()
def merge(duplicate: Pupil, pupil: Pupil) -> None:
    """The pupil takes over all that the duplicate did. Where both were in one round, the better score stands."""
    if duplicate.id == pupil.id:
        raise Refusal("Choose two different pupils.")
    _lock_lessons(pupil.course_id)
    merging.take_over(duplicate, pupil)
    pupil.school_id = pupil.school_id or duplicate.school_id
    pupil.identifiers = duplicate.identifiers | pupil.identifiers
    pupil.position = duplicate.position if pupil.position is None else pupil.position
    _set_name(pupil, pupil.name)
    db.session.execute(delete(Pupil).where(Pupil.id == duplicate.id))
    _tell_lessons(pupil.course_id)


@transaction()
def anonymise(pupil: Pupil) -> None:
    """The scores stay, under a name that leads to nobody."""
    _anonymise(pupil)
    _tell_lessons(pupil.course_id)


def remove(pupil: Pupil) -> None:
    """With their attendance, their work alone and their team of one. Other teams keep their scores."""
    remove_several(pupil.course_id, [pupil.id])


@transaction()
def remove_several(course_id: int, pupil_ids: Collection[int]) -> None:
    chosen = (Pupil.course_id == course_id, Pupil.id.in_(pupil_ids))
    untraced = (~exists().where(link == Pupil.id) for link in (Team.pupil_id, Phone.pupil_id))
    if db.session.scalars(delete(Pupil).where(*chosen, *untraced).returning(Pupil.id)).all():
        db.session.execute(delete(PendingList).filter_by(course_id=course_id))  # It may hold their names or IDs.
    for pupil in db.session.scalars(select(Pupil).where(*chosen)).all():
        _anonymise(pupil)  # A team of one that others played in, on a shared tablet, stays under the new name.
        _delete(pupil)
    _tell_lessons(course_id)


def forget_if_unplayed(pupil: Pupil) -> bool:
    """A name that a phone made and gave up leaves no trace, unless it has been in some lesson."""
    was_there = exists().where(Presence.pupil_id == Pupil.id)
    has_a_seat = exists().where(Team.pupil_id == Pupil.id, Seat.team_id == Team.id)
    if not db.session.scalar(select(Pupil.id).where(Pupil.id == pupil.id, *_unplayed(), ~was_there, ~has_a_seat)):
        return False
    _delete(pupil)
    return True


def _unplayed() -> tuple[ColumnElement[bool], ...]:
    return (
        Pupil.status.in_((JOINED, SENT_OUT)),
        ~exists().where(Member.pupil_id == Pupil.id),
        ~exists().where(Member.team_id == Team.id, Team.pupil_id == Pupil.id),
        ~exists().where(Lesson.pupil_id == Pupil.id),
    )


def _set_name(pupil: Pupil, name: str) -> None:
    pupil.name = name
    pupil.name_key = pupil_key(name)
    db.session.execute(update(Team).where(Team.pupil_id == pupil.id).values(name=name))
    theirs = select(Phone.token).where(Phone.pupil_id == pupil.id).correlate(None)
    devices.reload_pages(Phone.token.in_(theirs))


def _anonymise(pupil: Pupil) -> None:
    db.session.execute(delete(PendingList).filter_by(course_id=pupil.course_id))  # It may hold their name or IDs.
    devices.unseat("removed", Phone.pupil_id == pupil.id)
    db.session.execute(delete(Device).where(Device.pupil_id == pupil.id))
    pupil.code = new_code(PERSONAL_CODE_LENGTH)
    pupil.school_id = ""
    pupil.identifiers = {}
    pupil.position = None
    pupil.status = ANONYMISED
    _set_name(pupil, gettext("Pupil %(code)s", code=new_code(4)))


def _delete(pupil: Pupil) -> None:
    guests = exists().where(Member.team_id == func.coalesce(Team.merged_into, Team.id), Member.pupil_id != pupil.id)
    db.session.execute(delete(Team).where(Team.pupil_id == pupil.id, ~guests))
    db.session.execute(delete(Pupil).where(Pupil.id == pupil.id))


def _lock_lessons(course_id: int) -> Sequence[Lesson]:
    """Those in class that are still going."""
    going = select(Lesson).where(Lesson.course_id == course_id, Lesson.stage.not_in((PLAN, PODIUM)))
    lessons = db.session.scalars(going.where(~Lesson.alone).order_by(Lesson.id)).all()
    for lesson in lessons:
        lock(lesson)
    return lessons


def _tell_lessons(course_id: int) -> None:
    for lesson in _lock_lessons(course_id):
        for seat in teams.seats_of(lesson):
            teams.drop_if_deserted(lesson, seat.team_id)
        play.settle(lesson)
        announce(Notice(lesson.id, "seating"))
