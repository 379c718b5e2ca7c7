"""Seeded random games of any mode, with illegal moves, absences and skipped cards mixed in."""

from dataclasses import fields, is_dataclass, replace
from random import Random

from anno.rules.answers import Answer
from anno.rules.game import CLASS, Move, Room
from anno.rules.messages import Refusal
from anno.rules.table import Back, Options, Table
from anno.services.game.serializing import dump_game, dump_table, read_game
from tests.support.cards import cards

GAMES = 200
_KINDS = ("next", "all", "skip", "turn", "say", "bid", "pass", "add", "doubt", "nonsense")


def _some_cards(random, count, name):
    spellings = ("{}", "{}", "{}", "around {}", "{} BCE")
    return cards(", ".join(random.choice(spellings).format(random.randint(1800, 1990)) for _ in range(count)), name)


def _new_game(mode, random):
    room = Room(tuple(range(1, random.randint(3, 5))), phones=random.random() < 0.7)
    switches = frozenset(switch for switch in mode.switches if random.random() < 0.4)
    options = Options(mode.cooperative and random.random() < 0.4, switches=switches, hand=random.randint(3, 4))
    count = len(room.seats) * options.hand + random.randint(10, 22) if mode.deck else random.randint(3, 6)
    timeline = sorted(
        _some_cards(random, random.choice((0, 2, 5)) * mode.keeps_timeline, "Old"),
        key=lambda card: card.back.date.middle,
    )
    table = Table(mode.deal(_some_cards(random, count, "New"), options, room, random), tuple(timeline), options)
    return mode.start(table, room), room


def _some_answer(game, question, random):
    row = [*question.row, *random.sample(question.hand, min(1, len(question.hand)))]
    row = list(game.table.by_date(row)) if random.random() < 0.6 else random.sample(row, len(row))
    fixed = iter(question.fixed)
    years = {card: random.randint(1700, 2000) for card in question.years if question.move or random.random() < 0.9}
    bid = random.choice([None, *question.bids])
    choices = {cards[0]: random.choice(cards) for cards in question.choices if random.random() < 0.9}
    return Answer(tuple(next(fixed) if card in question.fixed else card for card in row), years, bid, choices)


def _legal_moves(game, random):
    moves = [Move(step.kind, None, step.value) for step in game.steps() if step.kind != "time"]
    moves += [Move(offer.kind, random.choice([None, game.turn]), offer.value) for offer in game.offers()]
    if game.turn and (question := game.question(game.turn)) and question.move:
        moves += [Move(question.move, game.turn, answer=_some_answer(game, question, random))] * 4
    return moves


def _backs_in(value):
    if isinstance(value, Back):
        yield value
    elif is_dataclass(value):
        for part in fields(value):
            yield from _backs_in(getattr(value, part.name))
    elif isinstance(value, tuple):
        for part in value:
            yield from _backs_in(part)


def _check(game, room):
    open_backs = {id(game.table.cards[card].back) for card in game.turned + game.table.face_up}
    for viewer in (None, *room.seats[:2]):
        assert {id(back) for back in _backs_in(game.view(viewer, room))} <= open_backs
    assert read_game(game.name, dump_table(game.table), dump_game(game)) == game
    assert len(set(game.turned)) == len(game.turned)
    for marks in game.marks.values():
        scored = [mark.card for mark in marks if mark.card is not None]
        assert len(scored) == len(set(scored)) and set(scored) <= set(game.table.in_play)
        assert all(mark.most is None or mark.points <= mark.most for mark in marks)


def _upset(game, room, random):
    """A team goes away, comes back, joins or is removed, or a card is skipped."""
    seat = random.choice((*room.seats, 9))
    if random.random() < 0.3 and len(game.mendable) > 2:
        game = replace(game, table=replace(game.table, void=game.table.void | {random.choice(game.mendable)}))
    elif random.random() < 0.6:
        room = replace(room, idle=room.idle ^ {seat})
    else:
        room = replace(room, seats=tuple(sorted(set(room.seats) ^ {seat})))
    return game.settle(room), room


def play(mode, seed, tally, check=_check):
    """The game at its end. `check` sees every state on the way."""
    random = Random(seed)
    game, room = _new_game(mode, random)
    made = []
    for _ in range(2000):
        asked = {seat: question for seat in (CLASS, *room.seats) if (question := game.question(seat))}
        room = replace(
            room, drafts={seat: _some_answer(game, one, random) for seat, one in asked.items() if random.random() < 0.8}
        )
        check(game, room)
        if game.over:
            return game
        stray = Move(
            random.choice(_KINDS), random.choice((None, 1, 2, 7)), random.choice((None, 0, 3, 40)), Answer((0, 0))
        )
        for move in (stray, *made[-1:], *random.sample(made, min(1, len(made)))):
            before = dump_game(game)
            try:
                game.apply(move, room)
                assert move.seat in (None, game.turn)
            except Refusal:
                tally["refused"] += 1
            assert dump_game(game) == before
        if random.random() < 0.04:
            game, room = _upset(game, room, random)
        else:
            made.append(random.choice(_legal_moves(game, random)))  # Fails if there is none.
            game = game.apply(made[-1], room)
    raise AssertionError(f"Game {seed} did not end.")
