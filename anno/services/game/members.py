"""Writing down who was in which team when a round's answers closed. Its points go to them."""

import msgspec
from sqlalchemy import bindparam, delete, insert, select

from anno.models import Lesson, Member, OwedMembers, Prepared, Presence, Pupil, Round, Team, db
from anno.services.access import lock
from anno.services.game.ways import solo
from anno.services.transactions import transaction

_Place = tuple[int, int]  # A pupil and their team.

_SEATING = Prepared(
    select(Presence.pupil_id, Presence.team_id).where(
        Presence.lesson_id == bindparam("lesson"), Presence.team_id.is_not(None)
    )
)
_FORGET = Prepared(delete(Member).where(Member.round_id == bindparam("round"), Member.pupil_id.in_(bindparam("ids"))))
_ADD = Prepared(insert(Member))
_OWED = Prepared(select(OwedMembers.round_id))
_OWED_IN = Prepared(select(OwedMembers.round_id).join(Round).where(Round.lesson_id == bindparam("lesson")))
_OWE = Prepared(insert(OwedMembers))
_TAKE_OWED = Prepared(
    delete(OwedMembers).where(OwedMembers.round_id == bindparam("round")).returning(OwedMembers.seating)
)
_PUPILS = Prepared(select(Pupil.id).where(Pupil.id.in_(bindparam("ids"))))
_TEAMS = Prepared(select(Team.id).where(Team.id.in_(bindparam("ids"))))


def record(lesson: Lesson, round: Round, *, may_owe: bool = False) -> None:
    """With `may_owe`, it is kept as one text, so that a hall does not wait for thousands of rows."""
    if round.own:
        solo.record_members(lesson, round)
        return
    _write_if_owed(round.id)  # From an earlier question of this round.
    if may_owe:
        _OWE.run(round_id=round.id, seating=_SEATING.as_json(lesson=lesson.id))
    else:
        _write(round.id, _SEATING.many(tuple[int, int], lesson=lesson.id))


def record_owed() -> None:
    for round_id in _OWED.scalars():
        _record_owed(round_id)


def record_owed_in(lesson: Lesson) -> None:
    """For a transaction that holds the lesson, and is about to ask who has played in it."""
    for round_id in _OWED_IN.scalars(lesson=lesson.id):
        _write_if_owed(round_id)


@transaction()
def _record_owed(round_id: int) -> None:
    if round := db.session.get(Round, round_id):
        lock(db.session.get_one(Lesson, round.lesson_id))
        _write_if_owed(round_id)


def _write_if_owed(round_id: int) -> None:
    """Without the pupils and the teams that have been deleted since."""
    if text := _TAKE_OWED.scalar(round=round_id):
        seating = msgspec.json.decode(text, type=list[_Place])
        pupils = set(_PUPILS.many(tuple[int], ids=[pupil for pupil, _team in seating]))
        teams = set(_TEAMS.many(tuple[int], ids=[team for _pupil, team in seating]))
        _write(round_id, [(pupil, team) for pupil, team in seating if (pupil,) in pupils and (team,) in teams])


def _write(round_id: int, seating: list[_Place]) -> None:
    """A pupil who has left, or whose team was removed, stays in the team for which they have answered."""
    _FORGET.run(round=round_id, ids=[pupil for pupil, _team in seating])
    _ADD.run_for_each([{"round_id": round_id, "pupil_id": pupil, "team_id": team} for pupil, team in seating])
