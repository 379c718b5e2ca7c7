"""One load of a lesson's state, from which every one of its screens is drawn."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, select

from anno.models import (
    Course,
    CourseShare,
    Draft,
    Hint,
    Lesson,
    Phone,
    Prepared,
    Presence,
    Pupil,
    Round,
    Seat,
    Teacher,
    Team,
    db,
    get,
)
from anno.models.lessons import LOBBY, PODIUM, SCORES
from anno.models.planning import TicketSource
from anno.models.rounds import DONE, PLANNED
from anno.rules import knowledge
from anno.rules.answering import FEWEST_ON_THE_WALL, MARKING
from anno.rules.answers import Answer
from anno.rules.calls import Calls, best_callers
from anno.rules.game import CLASS, Game, Room
from anno.rules.showing.terms import Terms
from anno.services.game import plans, points
from anno.services.game.rounds import game_of, has_too_many_teams, idle_players, is_idle, on_table, terms_of
from anno.services.game.serializing import load_answer
from anno.services.game.ways import calling, practice_time, solo
from anno.services.people.teams import last_lesson
from anno.services.ranking import places as places_by
from anno.services.screens import scoreboard
from anno.services.screens.scoreboard import Board, Praise

GREY = 8  # The look of a pupil who has no team.
_MOST_NAMED = 48

_LESSON = bindparam("lesson", type_=Integer)
_ROUND = bindparam("round", type_=Integer)
_BADGES = (
    select(Team.id, Team.name, Team.look, Seat.away).join(Seat).where(Seat.lesson_id == _LESSON).order_by(Seat.team_id)
)
_TEAMS = Prepared(_BADGES)
_SOME_TEAMS = Prepared(_BADGES.where(Seat.team_id.in_(bindparam("seats"))))
_DRAFTS = Prepared(
    select(Draft.seat, Draft.answer, Draft.version, Draft.done, Pupil.name)
    .outerjoin(Pupil, Pupil.id == Draft.pupil_id)
    .where(Draft.round_id == _ROUND, Draft.slot == bindparam("slot"))
)
_PLANNED_MODE = Prepared(
    select(Round.mode).where(Round.lesson_id == _LESSON, Round.status == PLANNED).order_by(Round.position).limit(1)
)
_SOURCE = Prepared(select(Round.source).where(Round.id == _ROUND))
_HINTS = Prepared(select(Hint.seat, Hint.text).where(Hint.round_id == _ROUND).order_by(Hint.id))
_LET_IN = select(Phone.pupil_id).where(Phone.lesson_id == _LESSON, ~Phone.waiting)
_ADMITTED = Prepared(_LET_IN)
_PEOPLE = Prepared(
    select(Pupil.name, Presence.team_id).join(Presence).where(Presence.lesson_id == _LESSON).order_by(Pupil.id)
)
_MEMBERS = Prepared(
    select(Presence.team_id, Pupil.name)
    .join(Pupil)
    .where(Presence.lesson_id == _LESSON, Presence.team_id.in_(bindparam("seats")))
    .order_by(Pupil.id)
)
_WITH_PHONES = Prepared(
    select(Presence.team_id).where(Presence.lesson_id == _LESSON, Presence.pupil_id.in_(_LET_IN)).distinct()
)
_WAITING = select(Phone).where(Phone.lesson_id == _LESSON, Phone.waiting).order_by(Phone.id)
_EDITIONS = Prepared(select(Phone.id, Phone.edition).where(Phone.id.in_(bindparam("phones"))))
_SEATS = Prepared(
    select(Phone.id, Phone.pupil_id, Presence.team_id, Phone.waiting, Phone.asked_team_id)
    .outerjoin(Presence, (Presence.lesson_id == Phone.lesson_id) & (Presence.pupil_id == Phone.pupil_id))
    .where(Phone.id.in_(bindparam("phones")), Phone.lesson_id + 0 == _LESSON)  # Or SQLite reads the whole hall.
)
_OWNER = select(Course.owner_id).where(Course.id == bindparam("course"), Course.hidden.is_(None))
_COLLEAGUES = select(CourseShare.teacher_id).where(CourseShare.course_id == bindparam("course"))
_TOKENS = Prepared(select(Teacher.token).where(Teacher.id.in_(_OWNER) | Teacher.id.in_(_COLLEAGUES)))


class Badge(NamedTuple):
    seat: int
    name: str
    look: int
    away: bool = False


def _by_seat(badges: Sequence[Badge]) -> dict[int, Badge]:
    return {badge.seat: badge for badge in badges}


class Saved(NamedTuple):
    answer: Answer
    version: int
    done: bool
    by: str | None  # The pupil who moved last.


class Person(NamedTuple):
    name: str
    seat: int | None


@dataclass
class Scene:
    """Each part is read when a screen first needs it, inside one read transaction."""

    lesson: Lesson
    round: Round | None = field(init=False)
    game: Game | None = field(init=False)

    def __post_init__(self) -> None:
        self.round = on_table(self.lesson)
        self.game = game_of(self.round).as_seen if self.round else None

    @cached_property
    def teams(self) -> dict[int, Badge]:
        return _by_seat(self.all_teams)

    @cached_property
    def all_teams(self) -> tuple[Badge, ...]:
        return tuple(_TEAMS.many(Badge, lesson=self.lesson.id))

    def teams_in(self, seats: Collection[int]) -> dict[int, Badge]:
        return _by_seat(_SOME_TEAMS.many(Badge, lesson=self.lesson.id, seats=list(seats)))

    @cached_property
    def own(self) -> bool:
        """Whether the pupils answer on their own."""
        return bool(self.round and self.round.own)

    @cached_property
    def players(self) -> dict[int, solo.Player]:
        return solo.players(self.lesson.id) if self.own else {}

    @cached_property
    def sides(self) -> dict[int, Badge]:
        """Those who have a seat in the round: the teams, or each pupil in their team's colours."""
        if not self.own:
            return self.teams
        return {
            seat: Badge(
                seat, player.name, self.teams[player.team].look if player.team in self.teams else GREY, player.away
            )
            for seat, player in self.players.items()
        }

    def hints_for(self, seat: int) -> tuple[str, ...]:
        team = self.players[seat].team if self.own else seat
        return self.hints.get(None, ()) + (self.hints.get(team, ()) if team else ())

    @cached_property
    def class_knowledge(self) -> knowledge.Figure | None:
        """At the end of a round on their own, if enough pupils answered for none of them to stand out."""
        if not (self.own and self.game and self.game.over):
            return None
        return knowledge.of_class(self.game) if len(knowledge.by_seat(self.game)) >= FEWEST_ON_THE_WALL else None

    def badge(self, seat: int) -> Badge:
        """Also of a team that has left, since the round may still name it."""
        if seat in self.teams:
            return self.teams[seat]
        team = db.session.get(Team, seat)
        return Badge(seat, team.name, team.look) if team else Badge(seat, "–", 0)

    @cached_property
    def drafts(self) -> dict[int, Saved]:
        if not (self.round and self.game and self.game.slot):
            return {}
        rows = _DRAFTS.many(tuple[int, str, int, bool, str | None], round=self.round.id, slot=self.game.slot)
        return {seat: Saved(load_answer(answer), version, done, by) for seat, answer, version, done, by in rows}

    @cached_property
    def room(self) -> Room:
        if self.round and self.own:
            idle = idle_players(self.players.values(), self.round)
        else:
            assigned = self.round.assigned if self.round else []
            idle = frozenset(seat for seat, team in self.teams.items() if is_idle(seat, team.away, assigned))
        return Room(tuple(self.sides), idle, {seat: saved.answer for seat, saved in self.drafts.items()})

    @cached_property
    def asked(self) -> list[int]:
        """The teams that have something to answer."""
        return [seat for seat in self.room.playing if self.game and self.game.question(seat)]

    @property
    def asked_by_name(self) -> list[int]:
        """Those whose progress the wall shows. It never shows a pupil's own, and has no room for a hall's."""
        return [] if self.own or len(self.asked) > _MOST_NAMED else self.asked

    @cached_property
    def is_hall(self) -> bool:
        return len(self.teams) > _MOST_NAMED

    @cached_property
    def hints(self) -> dict[int | None, tuple[str, ...]]:
        hints: dict[int | None, tuple[str, ...]] = {}
        if self.round:
            for seat, text in _HINTS.rows(round=self.round.id):
                hints[seat] = (*hints.get(seat, ()), text)
        return hints

    @cached_property
    def earned(self) -> dict[int, points.Earned]:
        return points.in_lesson(self.lesson.id)

    @cached_property
    def totals(self) -> dict[int, int]:
        return points.only_points(self.lesson.id)

    def totals_with(self, seats: Collection[int]) -> dict[int, int]:
        """At least those of these seats. A hall's answers redraw only a few teams at a time."""
        are_few = self.is_hall and 4 * len(seats) < len(self.teams)
        return points.only_points_of(self.lesson.id, seats) if are_few else self.totals

    @cached_property
    def gains(self) -> dict[int, int]:
        last_round = points.in_round(self.lesson.round_id) if self.lesson.round_id else {}
        return {seat: earned.points for seat, earned in last_round.items()}

    @cached_property
    def most(self) -> dict[int, int]:
        return {seat: earned.most or 0 for seat, earned in self.earned.items()}

    @cached_property
    def places(self) -> dict[int, int]:
        return points.ranking_of(self.totals, self.teams)

    @cached_property
    def board(self) -> Board:
        """A team that has not played yet has a place, but is not named for it."""
        return Board.of(self._places_played, is_final=self.lesson.stage == PODIUM, before=self._places_before)

    @cached_property
    def _places_played(self) -> dict[int, int]:
        return {seat: place for seat, place in self.places.items() if seat in self.totals}

    def total_before(self, seat: int) -> int:
        return self.totals.get(seat, 0) - self.gains.get(seat, 0)

    @cached_property
    def _team_totals(self) -> dict[int, int]:
        return {seat: self.totals.get(seat, 0) for seat in self.places}

    @cached_property
    def _places_before(self) -> dict[int, int]:
        return scoreboard.places_before(self._team_totals, self.gains)

    @cached_property
    def gaps(self) -> dict[int, int]:
        return scoreboard.gaps(self._team_totals)

    @cached_property
    def climber(self) -> Praise | None:
        """Among the teams that have played, so that passing a latecomer is no climb."""
        totals = {seat: self.totals[seat] for seat in self._places_played}
        gains = {seat: gain for seat, gain in self.gains.items() if seat in self.teams}
        return scoreboard.biggest_climber(places_by(totals), scoreboard.places_before(totals, self.gains), gains)

    @cached_property
    def streak(self) -> Praise | None:
        return scoreboard.longest_streak(points.winners(self.lesson.id)) if self.gains.keys() - {CLASS} else None

    @cached_property
    def _calls(self) -> Calls:
        return calling.that_count(self.game, calling.in_round(self.round.id)) if self.round and self.game else {}

    def call_of(self, team: int) -> bool | None:
        wager = self.game and self.game.wager
        return self._calls.get(wager.slot, {}).get(team) if wager else None

    @cached_property
    def called(self) -> Counter[bool]:
        """How many said yes and no, once the calls are no longer sealed."""
        wager = self.game and self.game.wager
        return Counter(self._calls.get(wager.slot, {}).values() if wager and not wager.is_open else ())

    @cached_property
    def best_callers(self) -> Praise | None:
        outcomes = self.game.outcomes if self.game and self.game.over else {}
        return Praise.of(*best_callers(self._calls, outcomes)) if outcomes else None

    @cached_property
    def unmarked(self) -> list[int]:
        """With boards: the teams whose points have yet to be entered."""
        is_marking = self.game is not None and self.game.phase == MARKING
        return [seat for seat in self.room.playing if seat not in self.drafts] if is_marking else []

    @cached_property
    def has_too_many_teams(self) -> bool:
        """For the round that is up next."""
        return self.upcoming is not None and has_too_many_teams(self.lesson, self.upcoming)

    def side(self, seat: int) -> Badge:
        """The badge of a seat in the round, which teams that are paired up share."""
        badge = self.badge(seat)
        partners = [team for team, shared in self.game.table.partners.items() if shared == seat] if self.game else []
        if not partners:
            return badge
        others = self.badge(partners[0]).name if len(partners) == 1 else "Co"
        return badge._replace(name=f"{badge.name} & {others}")

    def partners_of(self, team: int) -> list[Badge]:
        """The other teams that share its hand."""
        table = self.game.table if self.game else None
        if not (table and table.partners):
            return []
        return [
            other for seat, other in self.teams.items() if seat != team and table.side_of(seat) == table.side_of(team)
        ]

    def has_left(self, seat: int) -> bool:
        """Such a team keeps its points and its place."""
        return seat not in self.teams

    @cached_property
    def people(self) -> list[Person]:
        return _PEOPLE.many(Person, lesson=self.lesson.id)

    @cached_property
    def members(self) -> dict[int | None, list[str]]:
        members = defaultdict(list)
        for person in self.people:
            members[person.seat].append(person.name)
        return members

    def members_of(self, seats: Collection[int]) -> dict[int | None, list[str]]:
        """So that a pupil who joins a hall does not wait for the whole register."""
        members = defaultdict(list)
        for seat, name in _MEMBERS.many(tuple[int | None, str], lesson=self.lesson.id, seats=list(seats)):
            members[seat].append(name)
        return members

    @cached_property
    def phoneless(self) -> list[int]:
        """Of the teams that are asked."""
        if self.own:
            admitted = {pupil for (pupil,) in _ADMITTED.many(tuple[int], lesson=self.lesson.id)}
            return [seat for seat in self.asked if self.players[seat].pupil not in admitted]
        with_phones = {seat for (seat,) in _WITH_PHONES.many(tuple[int | None], lesson=self.lesson.id)}
        return [seat for seat in self.asked if seat not in with_phones]

    @cached_property
    def waiting(self) -> list[Phone]:
        return list(db.session.scalars(_WAITING, {"lesson": self.lesson.id}))

    @cached_property
    def upcoming(self) -> Round | None:
        return plans.upcoming(self.lesson)

    @cached_property
    def planned_mode(self) -> str:
        """Of the round that is up next, if somebody has chosen it."""
        return _PLANNED_MODE.scalar(lesson=self.lesson.id) or ""

    @cached_property
    def is_cut_short(self) -> bool:
        """Whether planned rounds are left after an exit ticket that was put ahead of them."""
        if self.lesson.stage != SCORES or not self.planned_mode:
            return False
        source = _SOURCE.scalar(round=self.lesson.round_id)
        was_early = isinstance(source, TicketSource) and source.is_early
        return was_early and not (self.upcoming and self.upcoming.is_exit_ticket)

    @cached_property
    def terms(self) -> Terms | None:
        """Of the round on the table, or else of the one that is up next."""
        round = self.round or self.upcoming
        return terms_of(self.lesson, round) if round else None

    @property
    def scored_ahead(self) -> bool:
        """The round's points are stored, but its player has not yet seen the cards turn."""
        return bool(self.round and self.game and self.round.status == DONE and not self.game.over)

    @cached_property
    def practising(self) -> int:
        return practice_time.practising(self.lesson)

    @cached_property
    def beat(self) -> str | None:
        """What kind of show leads up to this state, if any. Nobody who plays alone is kept waiting."""
        if self.lesson.alone or self.lesson.stage == LOBBY:
            return None
        if self.game:
            return self.game.beat if self.game.turned else None
        if not self.totals:
            return None
        return "podium" if self.lesson.stage == PODIUM else "scores" if self.gains else None

    @property
    def is_sober(self) -> bool:
        """A round without points, on cards that are not meant to be played for any."""
        table = self.game.table if self.game else None
        return bool(table and not table.options.points and not all(card.points for card in table.dealt))

    @cached_property
    def has_last(self) -> bool:
        return last_lesson(self.lesson) is not None

    def phone_seats(self, phones: Collection[int]) -> dict[int, tuple[int | None, bool]]:
        """The seat of each of these phones that is still in the room, and whether it still waits to be let in."""
        rows = _SEATS.rows(lesson=self.lesson.id, phones=list(phones))
        own_seats = {player.pupil: seat for seat, player in self.players.items()}
        return {
            phone: (asked if waiting else own_seats.get(pupil, team), waiting)
            for phone, pupil, team, waiting, asked in rows
        }

    def phone_editions(self, phones: Collection[int]) -> dict[int, int]:
        return dict(_EDITIONS.rows(phones=list(phones)))

    def teacher_tokens(self) -> set[str]:
        return set(_TOKENS.scalars(course=self.lesson.course_id))


def of(lesson: Lesson) -> Scene | None:
    """For a request that has just read the lesson. SQLite shows it one moment already."""
    return Scene(lesson) if db.engine.dialect.name == "sqlite" else load(lesson.id)


def load(lesson_id: int) -> Scene | None:
    """On PostgreSQL too, all the scene's reads see one moment."""
    db.session.rollback()
    if db.engine.dialect.name == "postgresql":
        db.session.connection(execution_options={"isolation_level": "REPEATABLE READ"})
    lesson = get(Lesson, lesson_id)
    return Scene(lesson) if lesson else None
