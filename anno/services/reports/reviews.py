"""One lesson after class: what each team answered, and what went worst."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select

from anno.models import Lesson, Round, Team, db
from anno.models.rounds import DONE
from anno.rules.game import CLASS, Game
from anno.rules.rows import wrong_pairs
from anno.rules.table import Card
from anno.rules.terms import Terms
from anno.services.game.rounds import game_of, rounds_of

LISTED = 5


@dataclass(frozen=True)
class Replay:
    round: Round
    game: Game

    @property
    def terms(self) -> Terms:
        return Terms(type(self.game), self.game.table.options)

    @property
    def voided(self) -> list[int]:
        """The cards that were played and taken out later, which can be restored."""
        return sorted(self.game.table.void.intersection(self.game.turned))

    @property
    def discussion(self) -> tuple[int, int] | None:
        """Together: what the first votes would have scored, and what the class scored after talking."""
        if not (first := self.game.first_votes()):
            return None
        before, after = (sum(mark.points for mark in game.marks[CLASS]) for game in (first, self.game))
        return before, after


@dataclass(frozen=True)
class Review:
    replays: list[Replay]
    teams: dict[int, Team]
    hardest: list[tuple[Card, int, int]]  # Each with how many answers missed it, out of how many.
    swapped: list[
        tuple[Card, Card, int]
    ]  # The earlier card, the later one, and how often they lay the wrong way round.


def of(lesson: Lesson) -> Review:
    replays = [Replay(round, game_of(round)) for round in rounds_of(lesson, DONE)]
    cards: dict[str, Card] = {}
    missed, answered, swaps = Counter[str](), Counter[str](), Counter[tuple[str, str]]()
    for game in (replay.game for replay in replays):
        table = game.table
        cards |= {card.key: card for card in table.cards}
        for mark in (mark for marks in game.marks.values() for mark in marks):
            if mark.card is not None and mark.missed is not None:
                answered[table.cards[mark.card].key] += 1
                missed[table.cards[mark.card].key] += mark.missed
        for row in (table.without_void(answer.row) for answer in game.given().values() if answer):
            swaps.update((table.cards[row[b]].key, table.cards[row[a]].key) for a, b in wrong_pairs(table.dates(row)))
    worst = sorted(+missed, key=lambda key: (-missed[key] / answered[key], -missed[key]))[:LISTED]
    return Review(
        replays,
        {team.id: team for team in db.session.scalars(select(Team).where(Team.course_id == lesson.course_id))},
        [(cards[key], missed[key], answered[key]) for key in worst],
        [(cards[earlier], cards[later], times) for (earlier, later), times in swaps.most_common(LISTED)],
    )
