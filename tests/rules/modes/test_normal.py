import pytest
from hypothesis import given
from hypothesis import strategies as st

from anno.rules.answers import Answer
from anno.rules.game import CLASS, Move
from anno.rules.messages import Refusal
from anno.rules.modes.normal import Normal
from anno.rules.scoring import Syllabus, turn_card
from tests.support.cards import table
from tests.support.games import THREE, A, B, C, finish, points, with_drafts, years_of

DEALT, TIMELINE = "1789 1776 1912 -44", "1066 1492 1914 1969"
EXAMPLE = "1066 1789 1492 1776 1914 1912 1969 -44"


@pytest.mark.parametrize(
    ("options", "card_by_card", "silent"),
    [
        ({}, [0, 2, 4, -2], -2),
        ({"switches": ["relative"]}, [3, 3, 3, 0], 0),
        ({"syllabus": Syllabus(negatives=False)}, [0, 2, 4, 0], 0),
        ({"syllabus": Syllabus("strict")}, [-2, 0, 3, -2], -4),
    ],
)
def test_the_example_and_what_silence_earns_beside_it(options, card_by_card, silent):
    game = Normal.start(table(DEALT, TIMELINE, **options), THREE)
    game = finish(game, with_drafts(game, {A: EXAMPLE, B: "-44 1066 1492 1776 1789 1912 1914 1969"}))
    assert [mark.points for mark in game.marks[A]] == card_by_card
    assert (points(game)[B], points(game)[C]) == (20, silent)


def test_the_series_starts_at_the_timelines_end():
    game = Normal.start(table(DEALT, TIMELINE), THREE)
    assert years_of(game, game.question(A).row) == f"{TIMELINE} {DEALT}"


def test_together_the_class_chooses_which_card_turns():
    game = Normal.start(table(DEALT, TIMELINE, together=True), THREE)
    room = with_drafts(game, {A: EXAMPLE})
    game = game.apply(Move("next"), room).apply(Move("next"), room).apply(Move("turn", value=1), room)
    assert [(mark.card, mark.points) for mark in game.marks[CLASS]] == [(1, 5)]


def test_in_teams_cards_turn_in_dealt_order():
    game = Normal.start(table(DEALT, TIMELINE), THREE).apply(Move("next"), THREE)
    assert game.turned == (0,)
    with pytest.raises(Refusal):
        game.apply(Move("turn", value=3), THREE)


@given(
    st.lists(st.sampled_from(["1066", "1492", "1495", "1490s", "15th century", "1789"]), min_size=7, max_size=7),
    st.data(),
)
def test_a_row_is_played_as_turn_card_plays_it(written, data):
    laid = table(", ".join(written[:4]), ", ".join(written[4:]))
    row = tuple(data.draw(st.permutations(range(7))))
    turned = tuple(data.draw(st.permutations(range(4))))
    found_row, marks = Normal(laid, "reveal", turned).play(row)
    for turn, card in enumerate(turned):
        up = [row.index(other) for other in laid.face_up + turned[:turn]]
        judged = turn_card(laid.dates(row), up, row.index(card))
        assert (marks[card].points, marks[card].off) == (judged.absolute, judged.gap)
        row = tuple(row[place] for place in judged.order)
    assert found_row == row


@given(st.permutations(range(7)), st.lists(st.permutations(range(4)), min_size=2, max_size=2), st.data())
def test_going_on_from_the_last_move_gives_what_a_fresh_start_would_also_after_an_undo(row, orders, data):
    def played(laid, turned):
        return Normal(laid, "reveal", turned, answers={A: Answer(tuple(row))}).played[A]

    written = ("1066 1492 1490s 1789", "1200 1495 1900")
    kept = table(*written)
    for _move in range(6):
        turned = tuple(data.draw(st.sampled_from(orders))[: data.draw(st.integers(0, 4))])
        assert played(kept, turned) == played(table(*written), turned)
