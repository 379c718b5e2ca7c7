"""Writing a round's results, and mending them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, delete, exists, func, insert, select, update

from anno.models import Lesson, OwedResults, PlayedCard, Prepared, Result, Round, Team, Total, db
from anno.models.rounds import DONE
from anno.rules.dating.spelling import spell_date
from anno.rules.game import CLASS, Game
from anno.rules.marks import Mark, total
from anno.rules.messages import Refusal
from anno.rules.table import Card
from anno.services.access import found, lock
from anno.services.game import measuring, members
from anno.services.game.rounds import game_of
from anno.services.names import tidy
from anno.services.transactions import Notice, announce, transaction

LARGEST_CORRECTION = 1000

_ROUND = bindparam("round", type_=Integer)
_TEAMS = Prepared(
    select(Team.id, func.coalesce(Team.merged_into, Team.id)).where(Team.id.in_(bindparam("seats"))).order_by(Team.id)
)
_VOID = (
    update(Result)
    .where(Result.round_id == _ROUND, Result.reason.is_(None))
    .values(void=True)
    .execution_options(synchronize_session="fetch")
)
_UNMEASURED = (Round.status == DONE, Round.unit.is_(None))
_FORGET_CARDS = Prepared(delete(PlayedCard).where(PlayedCard.round_id == _ROUND))
_ADD_CARDS = Prepared(insert(PlayedCard))
_FORGET_TOTALS = Prepared(delete(Total).where(Total.round_id == _ROUND))
_HAS_RESULTS = Prepared(select(exists().where(Result.round_id == _ROUND, ~Result.void)))
_OWED = Prepared(select(OwedResults.round_id))
_OWE = Prepared(insert(OwedResults))
_FORGIVE = Prepared(delete(OwedResults).where(OwedResults.round_id == _ROUND))
_ADD_RESULTS = Prepared(insert(Result))
_ADD_TOTALS = Prepared(insert(Total))
_ADD_UP = Prepared(
    insert(Total).from_select(
        ["round_id", "team_id", "points", "most"],
        select(Result.round_id, Result.team_id, func.sum(Result.points), func.sum(Result.most))
        .where(Result.round_id == _ROUND, ~Result.void)
        .group_by(Result.round_id, Result.team_id),
    )
)


class _About(NamedTuple):
    """The columns of a result that say which card it is about."""

    card_key: str | None = None
    title: str | None = None
    date: str | None = None
    year: int | None = None
    category: str | None = None


class _Earning(NamedTuple):
    """The columns of a result that say what a team made of that card."""

    round_id: int
    team_id: int | None
    points: int
    most: int | None
    card: int | None
    place: int | None
    guess: int | None
    off: int | None
    missed: bool | None
    void: bool = False


def record(round: Round, game: Game) -> None:
    """Replace the round's results with those of this game. Corrections stay."""
    if round.is_second_try:
        return
    _forgive(round)
    if round.state and (kept := game_of(round)) == game:
        game = kept  # The screens are drawn from this copy, so a hall is marked once and not twice.
    seats = _scoring_seats(game)
    earnings = list(_earnings(round.id, game, seats))
    cards = {earning.card for earning in earnings}
    about = {card: _about(None if card is None else game.table.cards[card])._asdict() for card in cards}
    if _HAS_RESULTS.scalar(round=round.id):
        db.session.execute(_VOID, {"round": round.id})
    _ADD_RESULTS.run_for_each([earning._asdict() | about[earning.card] for earning in earnings])
    if not round.is_practice:
        measuring.record(round, game, seats)
        _record_cards(round, game)
    add_up(round)


def record_totals(round: Round, game: Game) -> None:
    """All that the screens need, so that they do not wait for the results. `record_owed` adds those."""
    if _HAS_RESULTS.scalar(round=round.id):  # Corrections, from before an Undo.
        record(round, game)
        return
    game = game_of(round)
    _FORGET_TOTALS.run(round=round.id)
    earned = {team: game.earnings[seat] for team, seat in _scoring_seats(game).items()}
    totals = [_total(round.id, team, marks) for team, marks in earned.items() if marks]
    if round.scored:
        _ADD_TOTALS.run_for_each(totals)
    _OWE.run(round_id=round.id)


def _total(round_id: int, team_id: int | None, marks: Sequence[Mark]) -> dict[str, int | None]:
    """As `add_up` will find it."""
    full_marks = [mark.most for mark in marks if mark.most is not None]
    most = sum(full_marks) if full_marks else None
    return {"round_id": round_id, "team_id": team_id, "points": total(marks), "most": most}


def record_owed() -> None:
    """It runs once the screens have been served, before anything reads results, and so after a crash too."""
    members.record_owed()
    for round_id in _OWED.scalars():
        _record_owed(round_id)


@transaction()
def _record_owed(round_id: int) -> None:
    round = db.session.get(Round, round_id)
    if round:
        lock(db.session.get_one(Lesson, round.lesson_id))
        _record_if_owed(round)


def _record_if_owed(round: Round) -> None:
    if _forgive(round):
        db.session.refresh(round)
        record(round, game_of(round))


def _forgive(round: Round) -> bool:
    """Whether its results were owed."""
    return _FORGIVE.run(round=round.id) > 0


def _record_cards(round: Round, game: Game) -> None:
    keys = {game.table.cards[card].key for card in game.table.without_void(game.turned)}
    _FORGET_CARDS.run(round=round.id)
    _ADD_CARDS.run_for_each([{"round_id": round.id, "card_key": key} for key in keys])


def measure_earlier_rounds(course_id: int) -> None:
    """Those that an Anno with no knowledge figures has played. Each is a transaction, so that no class waits."""
    unmeasured = select(Round.id).join(Lesson).where(Lesson.course_id == course_id, ~Lesson.spaced, *_UNMEASURED)
    for round_id in db.session.scalars(unmeasured).all():
        _measure(round_id)


@transaction()
def _measure(round_id: int) -> None:
    round = db.session.scalar(select(Round).where(Round.id == round_id, *_UNMEASURED).with_for_update())
    if round:
        game = game_of(round)
        measuring.record(round, game, _scoring_seats(game))


def _about(card: Card | None) -> _About:
    if card is None:
        return _About()
    date = card.back.date
    middle = (date.first + date.last) // 2 or 1
    spelled = spell_date(replace(date, to_the_day=False))
    return _About(card.key, card.front.title, spelled, middle, card.front.category)


def _earnings(round_id: int, game: Game, seats: dict[int | None, int]) -> Iterator[_Earning]:
    given = game.given()
    earnings = game.earnings
    for team_id, seat in seats.items():
        answer = given.get(seat)
        row = game.table.without_void(answer.row) if answer else ()
        for mark in earnings[seat]:
            place = row.index(mark.card) + 1 if mark.card in row else None
            off = None if mark.guess is None else mark.off
            yield _Earning(round_id, team_id, mark.points, mark.most, mark.card, place, mark.guess, off, mark.missed)


def _scoring_seats(game: Game) -> dict[int | None, int]:
    """The seat whose marks each team gets, with None for the class.

    A team of one is gone once its pupil has been deleted. One that has taken over another gets the better seat.
    """
    seats: dict[int | None, int] = {None: CLASS} if CLASS in game.earnings else {}
    partners = [team for team, seat in game.table.partners.items() if seat in game.earnings]
    for team, team_id in _TEAMS.many(tuple[int, int], seats=[*game.earnings, *partners]):
        seat = game.table.side_of(team)
        if team_id not in seats or game.total(seat) > game.total(seats[team_id]):
            seats[team_id] = seat
    return seats


def void(round: Round) -> None:
    _forgive(round)
    db.session.execute(_VOID, {"round": round.id})
    add_up(round)


def add_up(round: Round) -> None:
    """Only a round that was played to its end, with points, has totals."""
    _FORGET_TOTALS.run(round=round.id)
    if round.status == DONE and round.scored:
        _ADD_UP.run(round=round.id)


@transaction()
def correct(lesson: Lesson, round: Round, seat: int, points: int, reason: str) -> None:
    """A correction is one more result, with a reason."""
    lock(lesson)
    if round.status != DONE or not round.scored:
        raise Refusal("Only a finished round with points can be corrected.")
    if round.together != (seat == CLASS):
        raise Refusal("In a round played together only the class scores, and in any other only teams do.")
    if not 0 < abs(points) <= LARGEST_CORRECTION:
        raise Refusal("Give the points to add or, with a minus, to take away: up to 1000.")
    if not reason.strip():
        raise Refusal("Give a reason. It is shown with the correction.")
    if seat != CLASS:
        found(db.session.scalar(select(Team).where(Team.id == seat, Team.course_id == lesson.course_id)))
    _record_if_owed(round)
    db.session.add(Result(round_id=round.id, team_id=seat or None, points=points, reason=tidy(reason, 200)))
    add_up(round)
    announce(Notice(lesson.id))


@transaction()
def withdraw(lesson: Lesson, round: Round, result_id: int) -> None:
    lock(lesson)
    query = select(Result).where(Result.id == result_id, Result.round_id == round.id, Result.reason.is_not(None))
    found(db.session.scalar(query)).void = True
    add_up(round)
    announce(Notice(lesson.id))
