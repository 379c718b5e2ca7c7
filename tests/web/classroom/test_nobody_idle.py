"""Calls, crowds, boards, and whom the scoreboard names."""

import json
import re
from html import unescape

import pytest

from anno.rules.answers import Answer
from anno.rules.game import Move
from anno.services.content import library
from anno.services.game import plans, play, points, results
from anno.services.game.rounds import on_table, rounds_of
from anno.services.people import teams
from anno.services.reports import knowing
from anno.services.screens import scoreboard
from anno.services.screens.tickets import Audience
from anno.services.teaching import decks
from anno.web.classroom import screens
from tests.support import pages
from tests.support.lessons import THEATRE, game_in, lesson_with, plan_any, press, put, reveal, seats_in
from tests.support.people import Visitor, words

RIGHT, BACKWARDS = "1066 1492 1789 1914", "1914 1789 1492 1066"


def phones_in(app, lesson):
    return [Visitor(app).join(lesson, f"Pupil {seat}", seat) for seat in seats_in(lesson)]


def call(phone, answer, screen=None):
    button = re.search(rf"id=\"call-{answer}\".*?hx-vals='(.*?)'", screen or phone.screen())
    return phone.post(f"{phone.page}/call", **json.loads(unescape(button[1])))


def wall(owner, lesson):
    return owner.screen(f"/lessons/{lesson.id}")


def test_a_bid_is_called_in_secret_and_scores_nothing(app, teacher, owner):
    lesson = lesson_with(teacher, ("betting", RIGHT), seats=3)
    bidder, sure, doubtful = phones_in(app, lesson)
    press(lesson)
    assert "call-yes" not in sure.screen()
    press(lesson, Move("bid", seats_in(lesson)[0], 4))
    assert "call-yes" not in bidder.screen()
    others = [wall(owner, lesson), bidder.screen(), doubtful.screen()]
    call(sure, "no"), call(sure, "yes")
    assert [wall(owner, lesson), bidder.screen(), doubtful.screen()] == others
    late = doubtful.screen()
    call(doubtful, "no")
    put(lesson, seats_in(lesson)[0], RIGHT)
    press(lesson)
    assert "Yes 1 · No 1" in words(wall(owner, lesson)) and "You called it" not in sure.screen()
    assert call(doubtful, "yes", late).status_code == 422
    reveal(lesson)
    assert "You called it!" in sure.screen() and "Not this time." in doubtful.screen()
    assert "Called best Rockets 1 right call" in words(wall(owner, lesson))
    assert [earned.points for _, earned in sorted(points.in_lesson(lesson.id).items())] == [4, 0, 0]


def test_a_call_holds_for_a_whole_chain_and_not_for_the_next(app, teacher, owner):
    lesson = lesson_with(teacher, seats=3)
    *_, last = phones_in(app, lesson)
    plan_any(lesson, "doubt", (), {"hand": 5})
    press(lesson)
    call(last, "yes")
    game = game_in(lesson)
    row = game.table.by_date((*game.chain, game.hands[game.turn][0]))
    press(lesson, Move("add", answer=Answer(row)), "doubt")
    assert "You called it!" in last.screen()
    press(lesson)
    assert 'aria-pressed="true"' not in last.screen()
    press(lesson, "time")
    assert "Called best Turtles" in words(wall(owner, lesson))


def chain_in_order(lesson):
    game = game_in(lesson)
    press(lesson, Move("add", answer=Answer(game.table.by_date((*game.chain, game.hands[game.turn][0])))))


def test_a_team_that_doubts_has_withdrawn_its_call(app, teacher, owner):
    lesson = lesson_with(teacher, seats=3)
    _, doubter, other = phones_in(app, lesson)
    plan_any(lesson, "doubt", (), {"hand": 5})
    press(lesson)
    call(doubter, "yes"), call(other, "no")
    chain_in_order(lesson)
    press(lesson, "doubt")
    assert "Yes 0 · No 1" in words(wall(owner, lesson)) and "You said" not in doubter.screen()
    press(lesson, "time")
    assert "Called best" not in wall(owner, lesson)


def test_calling_time_turns_the_open_chain_and_judges_its_calls_and_nobody_draws(app, teacher, owner):
    lesson = lesson_with(teacher, seats=3)
    first, _, last = phones_in(app, lesson)
    plan_any(lesson, "doubt", (), {"hand": 5})
    press(lesson)
    call(last, "yes")
    chain_in_order(lesson)
    press(lesson, "time")
    game = game_in(lesson)
    assert [seen.index for seen in game.recap] == list(game.chain) and list(map(game.held, game.hands)) == [4, 5, 5]
    assert wall(owner, lesson).count('class="year') == 2 and "The chain is in order!" in wall(owner, lesson)
    assert "You called it!" in last.screen()
    assert ["You have won!" in phone.screen() for phone in (first, last)] == [True, False]


def ticked_packs(owner, lesson):
    return re.findall(r'name="packs" value="([^"]+)" checked', owner.get(f"/lessons/{lesson.id}/deck").text)


@pytest.mark.parametrize(
    ("key", "seats", "pack"), [("cold-war", 3, "cold-war"), ("cold-war", 10, "base"), ("holocaust", 3, "base")]
)
def test_the_deck_is_the_lessons_pack_if_that_has_enough_cards(teacher, owner, key, seats, pack):
    lesson = lesson_with(teacher, seats=seats)
    assert ticked_packs(owner, lesson) == ["base"]
    unit = next(one for one in library.shipped() if one.key == key)
    plans.add_series(lesson, teacher.id, unit.series[0].key, "easy")
    assert ticked_packs(owner, lesson) == [pack]
    assert 'class="good"' in owner.get(f"/lessons/{lesson.id}/deck").text


def test_the_usual_deck_leaves_out_its_grave_series_and_is_played_for_points(teacher):
    lesson = lesson_with(teacher, seats=2)
    decks.add(lesson, "doubt", THEATRE | {"packs": ["base"]}, {})
    press(lesson)
    assert not all(card.points for card in library.shipped()[0].cards)
    assert game_in(lesson).table.options.points


def test_the_deck_page_says_first_how_a_hall_shares_its_hands(teacher, owner):
    page = words(owner.get(f"/lessons/{lesson_with(teacher, seats=30).id}/deck").text)
    assert page.index("up to 3 teams share each of 10 hands") < page.index("Only these levels")


def test_doubt_comes_before_a_round_whose_deal_has_just_been_taken_back(teacher):
    lesson = lesson_with(teacher, seats=2)
    press(lesson)
    play.undo(lesson, lesson.revision)
    decks.add(lesson, "doubt", THEATRE, {})
    assert [one.mode for one in rounds_of(lesson)] == ["doubt", "easy"]


def test_doubt_chosen_as_up_next_is_up_next(teacher, owner):
    lesson = lesson_with(teacher, ("easy", RIGHT), ("hard", RIGHT), seats=2)
    url = owner.post(f"/lessons/{lesson.id}/next", mode="doubt").headers["HX-Redirect"]
    is_next = re.search('name="is_next" value="(.*?)"', owner.get(url).text)[1]
    owner.do(url, mode="doubt", packs="base", is_next=is_next)
    assert [one.mode for one in rounds_of(lesson)] == ["doubt", "easy", "hard"]


@pytest.mark.parametrize(("mode", "switch"), [("betting", "everyone"), ("competitive", "sealed")])
@pytest.mark.parametrize(("seats", "declined", "at_once"), [(8, False, False), (9, False, True), (9, True, False)])
def test_a_crowd_starts_all_at_once_unless_the_teacher_says_no(teacher, owner, mode, switch, seats, declined, at_once):
    lesson = lesson_with(teacher, (mode, RIGHT), seats=seats)
    if declined:
        owner.do(f"/lessons/{lesson.id}/next", mode=mode, without=switch)
    press(lesson)
    assert (game_in(lesson).turn is None) == at_once


def test_the_wall_names_all_who_share_the_hand_that_is_up(teacher, owner):
    lesson = lesson_with(teacher, seats=30)
    decks.add(lesson, "doubt", THEATRE, {"hand": 3, "paired": True})
    press(lesson)
    assert "Rabbits & Co Add a card With Rockets, Turtles" in words(wall(owner, lesson))


def test_too_many_teams_play_doubt_in_pairs_and_share_its_points(app, teacher, owner):
    lesson = lesson_with(teacher, seats=11)
    first, second, *_ = seats = seats_in(lesson)
    partner = Visitor(app).join(lesson, "Ana", second)
    decks.add(lesson, "doubt", THEATRE, {"hand": 3})
    assert "Too many teams: pair them up" in wall(owner, lesson)
    owner.do(f"/lessons/{lesson.id}/next", mode="doubt", paired="y")
    press(lesson)
    game = game_in(lesson)
    assert list(game.hands) == seats[::2] and "Rabbits & Rockets" in words(wall(owner, lesson))
    assert "You play with Rabbits, as Rabbits & Rockets." in words(partner.screen())
    row = [*game.chain, game.hands[first][0]]
    assert partner.answer(row=row).status_code == 200
    partner.do(f"{partner.page}/move", revision=lesson.revision, kind="add", answer=json.dumps({"row": row}))
    press(lesson, "time")
    earned = points.in_lesson(lesson.id)
    assert [earned[seat].points for seat in seats] == [6, 6] + [0] * 9


@pytest.mark.parametrize(("mode", "most"), [("easy", 4), ("normal", 20), ("hard", 20)])
def test_a_round_on_boards_has_points_and_no_knowledge(teacher, owner, mode, most):
    lesson = lesson_with(teacher, (mode, RIGHT, {"boards": True, "timer": 30}), seats=3)
    first, second, _ = seats_in(lesson)
    phone = Audience("team", first, "en")
    press(lesson)
    assert "On your board" in wall(owner, lesson) and "Type answers" not in wall(owner, lesson)
    url = f"/lessons/{lesson.id}/rounds/{lesson.round_id}/points"
    assert owner.post(url, seat=first, points=1).status_code == 422
    press(lesson, "next", "all", "next")
    assert lesson.deadline is None
    for seat, count in ((first, 1), (second, most), (first, 3)):
        owner.do(url, seat=seat, points=count)
    assert f"from 0 to {most}" in owner.post(url, seat=first, points=most + 1).text
    assert "Some teams have no points yet" in wall(owner, lesson)
    press(lesson)
    assert [(one.points, one.most) for _, one in sorted(points.in_lesson(lesson.id).items())] == [
        (3, most),
        (most, most),
        (0, most),
    ]
    assert f"Rockets out of {most} +{most} Rabbits out of {most} +3" in words(wall(owner, lesson))
    assert "This round: 3 points" in words(screens.draw(lesson.id, [phone], []).views[phone])
    assert knowing.of_teams(lesson.course) == {}
    assert "No answer" not in owner.get(f"/lessons/{lesson.id}/review").text
    play.undo(lesson, lesson.revision)
    owner.do(url, seat=first, points=2)
    press(lesson)
    assert points.in_lesson(lesson.id)[first].points == 2


def test_slips_have_the_letters_that_the_ticket_is_dealt_with(teacher, owner):
    lesson = lesson_with(teacher, ("easy", RIGHT), seats=2)
    slips = f"/lessons/{lesson.id}/rounds/{plans.add_exit_ticket(lesson).id}/slips"
    assert "Answer key" not in owner.get(slips).text
    press(lesson)
    reveal(lesson)
    press(lesson)
    before = words(owner.get(slips).text)
    press(lesson)
    assert " ".join(f"{seen.letter} {seen.front.title}" for seen in game_in(lesson).table.fronts) in before
    assert re.search("Answer key .* 1066 .* 1492 .* 1789 .* 1914", before)


def test_slips_printed_before_the_lesson_hold_whatever_goes_worst(teacher, owner):
    lesson = lesson_with(teacher, ("easy", RIGHT), ("hard", "1100 1200 1300 1400 1500"), seats=2)
    slips = f"/lessons/{lesson.id}/rounds/{plans.add_exit_ticket(lesson).id}/slips"
    owner.do(slips, fixed="y")
    owner.do(slips)
    assert "Choose its cards now" in owner.get(slips).text
    owner.do(slips, fixed="y")
    before = words(owner.get(slips).text)
    for _round in range(2):
        press(lesson)
        reveal(lesson)
        press(lesson)
    press(lesson)
    fronts = game_in(lesson).table.fronts
    assert " ".join(f"{seen.letter} {seen.front.title}" for seen in fronts) in before
    assert sorted(seen.front.title[:6] for seen in fronts) == ["Event0"] * 3 + ["Event1"] * 3
    assert owner.post(slips).status_code == 422


def test_slips_cannot_be_chosen_from_an_empty_plan(teacher, owner):
    lesson = lesson_with(teacher)
    slips = f"/lessons/{lesson.id}/rounds/{plans.add_exit_ticket(lesson).id}/slips"
    assert "Add a series" in owner.post(slips, fixed="y").text


def scored(teacher, *rounds):
    """Each round is the teams' points."""
    lesson = lesson_with(teacher, *[("easy", RIGHT)] * (len(rounds) + 1), seats=len(rounds[0]))
    for gains in rounds:
        press(lesson)
        reveal(lesson)
        for seat, gain in zip(seats_in(lesson), gains, strict=True):
            if gain:
                results.correct(lesson, on_table(lesson), seat, gain, "So")
        press(lesson)
    return lesson


def test_the_wall_names_the_top_five_the_climber_and_the_streak_and_never_the_last(app, teacher, owner):
    lesson = scored(teacher, (9, 8, 7, 6, 5, 4, 3), (9, 0, 0, 0, 0, 8, 0))
    shown = wall(owner, lesson)
    assert list(pages.wall(shown)) == ["Rabbits", "Anchors", "Rockets", "Turtles", "Crowns"]
    assert "Biggest climber Anchors up 4 places" in words(shown)
    assert "On a streak Rabbits 2 rounds won in a row" in words(shown)
    assert "Squirrels" not in shown
    first, *_, last = (words(phone.screen()) for phone in phones_in(app, lesson))
    assert "Place 1 of 7 6 points ahead" in first and "Place 7 of 7 2 points behind" in last


def test_only_the_winners_phones_celebrate_and_a_team_that_never_played_is_not_on_the_podium(app, teacher, owner):
    lesson = scored(teacher, (5, 0))
    teams.add(lesson)
    phones = phones_in(app, lesson)
    assert "You have won" not in phones[0].screen()
    press(lesson, "finish")
    assert ["You have won" in phone.screen() for phone in phones] == [True, False, False]
    assert list(pages.wall(wall(owner, lesson))) == ["Rabbits", "Rockets"]
    assert len(rounds_of(lesson)) == 2


def test_a_streak_ends_with_a_round_that_was_not_won():
    assert scoreboard.longest_streak([{1}, {1}, {2}]) is None
    assert scoreboard.longest_streak([{1}, set(), {1}]) is None


def test_a_team_chooses_from_a_safe_list_until_the_game_begins(app, teacher):
    lesson = lesson_with(teacher, ("easy", RIGHT), seats=3)
    one, other, named = phones_in(app, lesson)
    team = teams.seats_of(lesson)[0].team
    one.do(f"{one.page}/look", name="Vikings", emblem="anchor")
    assert (team.name, team.look % 10, "i-anchor" in one.screen()) == ("Vikings", 0, True)
    teams.rename(lesson, seats_in(lesson)[2], "Table 3")
    for phone, name in ((other, "Vikings"), (other, "Something rude"), (named, "Dragons")):
        assert phone.post(f"{phone.page}/look", name=name, emblem="cat").status_code == 422
    press(lesson)
    assert "The game has begun" in one.get(one.do(f"{one.page}/look", name="Dragons", emblem="cat")).text
