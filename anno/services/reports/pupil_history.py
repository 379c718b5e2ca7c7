"""What a pupil may see of their own past: their points and the cards that they met. Never anyone's answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from anno.models import Lesson, Member, Presence, Pupil, Round, db
from anno.models.lessons import ROUND
from anno.models.rounds import DONE, PLAYING
from anno.rules.table import Card
from anno.services.game import points
from anno.services.game.serializing import read_game


@dataclass(frozen=True)
class Portfolio:
    lessons: Sequence[tuple[Lesson, int, int | None]]  # Each with the pupil's points, and the most possible.
    cards: list[Card]


def of(pupil: Pupil) -> Portfolio:
    earned = points.of_pupils(Member.pupil_id == pupil.id)[pupil.id]
    lessons = db.session.scalars(select(Lesson).where(Lesson.id.in_(earned)).order_by(Lesson.day, Lesson.id))
    scores = [(lesson, earned[lesson.id].points, earned[lesson.id].most) for lesson in lessons]
    attended = select(Round.dealt, Round.state, Round.mode, Round.status).join(Lesson).join(Presence)
    attended = attended.where(
        Presence.pupil_id == pupil.id, (Round.status == DONE) | ((Round.status == PLAYING) & (Lesson.stage == ROUND))
    )
    met, in_play = dict[str, Card](), set[str]()
    for dealt, state, mode, status in db.session.execute(attended.order_by(Round.id)):
        game = read_game(mode, str(dealt), str(state))
        if status == PLAYING:  # Its dates are hidden for now, though the pupil has seen them before.
            in_play.update(card.key for card in game.table.dealt)
        else:
            met |= {game.table.cards[card].key: game.table.cards[card] for card in game.table.without_void(game.turned)}
    cards = sorted((card for key, card in met.items() if key not in in_play), key=lambda card: card.back.date.middle)
    return Portfolio(scores, cards)
