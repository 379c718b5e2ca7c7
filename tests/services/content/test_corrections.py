"""A corrected card reaches everything that is not yet dealt, and nothing that is."""

from dataclasses import replace
from random import Random

import pytest

from anno.models import db
from anno.rules import parse_date
from anno.rules.dating.spelling import spell_date
from anno.services.accounts import teachers
from anno.services.content import cards, library, packs
from anno.services.game import game_master, lessons, plans
from anno.services.game.rounds import game_of, rounds_of
from anno.services.people import roster, teams
from anno.services.teaching import courses, dealing, homework, rematch
from tests.support.lessons import game_in, lesson_with, press, put, reveal, seats_in
from tests.support.packs import pack_with
from tests.support.people import words

ROW = "1066 1492 1789"


def years(some):
    return sorted(card.back.date.first for card in some)


def deal(lesson):
    lessons.open_room(lesson)
    teams.add_several(lesson, 1)
    press(lesson)
    return years(game_in(lesson).table.dealt)


def edit(pack, date):
    card = pack.series[0].cards[0]
    cards.change(card, replace(library.card_data(card), date=parse_date(date)))


def missed(teacher, key):
    """A lesson in which this series was put backwards."""
    lesson = lesson_with(teacher, seats=1)
    plans.add_series(lesson, teacher.id, key, "easy")
    press(lesson)
    put(lesson, seats_in(lesson)[0], " ".join(map(str, years(game_in(lesson).table.dealt)[::-1])))
    reveal(lesson)
    return lesson


def everything_undealt(teacher, lesson, key):
    """Sets up one of each, and gives a function that deals them all."""
    course = lesson.course
    roster.enrol(course, [("Ana", "")])
    planned, hand = lessons.create(course), lessons.create(course)
    round = plans.add_series(planned, teacher.id, key, "easy")
    plans.add(hand, "easy", "A mixed hand", plans.cards_source(plans.cards_of(planned, round.source)))
    prepared = rematch.prepare(course)
    works = [homework.set_series(course, teacher, [key], "easy", "", None, "first"), homework.for_absentees(lesson)]
    copied = courses.lessons_of(courses.copy_plans(course, teacher, "Next year"))[0]

    def deal_all():
        (ana,) = roster.pupils_of(course.id)
        later_copy = courses.lessons_of(courses.copy_plans(course, teacher, "The year after"))[0]
        dealt = [deal(one) for one in (rematch.prepare(course), planned, hand, prepared, copied, later_copy)]
        dealt += [years(game_in(homework.attempt(work, ana, "token")).table.dealt) for work in works]
        return dealt + [years(homework.on_paper(work)[0][1]) for work in works]

    return deal_all


def key_of(pack):
    return f"{pack.id}/{pack.series[0].id}"


def test_an_edit_in_the_pack(teacher):
    pack = pack_with(teacher, Kings=ROW)
    lesson = missed(teacher, key_of(pack))
    deal_all = everything_undealt(teacher, lesson, key_of(pack))
    edit(pack, "1067")
    assert deal_all() == [[1067, 1492, 1789]] * 10
    assert years(game_in(lesson).table.dealt) == [1066, 1492, 1789]


@pytest.mark.parametrize("whose", ["own", "shipped", "a colleague's", "deleted"])
def test_a_correction_in_the_review(teacher, whose):
    colleague = teachers.named("Colleague")
    pack = pack_with(colleague if whose == "a colleague's" else teacher, Kings=ROW)
    if whose == "a colleague's":
        packs.share(pack, colleague, "Owner")
    key = library.shipped()[0].series[0].key if whose == "shipped" else key_of(pack)
    lesson = missed(teacher, key)
    deal_all = everything_undealt(teacher, lesson, key)
    if whose == "deleted":
        packs.remove(pack)
    table = game_in(lesson).table
    for date in ("999", "1001"):  # The first was a slip.
        game_master.correct_date(lesson, rounds_of(lesson)[0], table.by_date(table.in_play)[0], date)
    assert deal_all() == [[1001, *years(table.dealt)[1:]]] * 10
    if whose in ("own", "a colleague's"):
        db.session.expire_all()
        assert pack.series[0].cards[0].date == ("1001" if whose == "own" else "1066")


def test_the_owners_later_edit_wins_over_a_colleagues_correction(teacher):
    colleague = teachers.named("Colleague")
    pack = pack_with(colleague, Kings=ROW)
    packs.share(pack, colleague, "Owner")
    lesson = missed(teacher, key_of(pack))
    game_master.correct_date(lesson, rounds_of(lesson)[0], game_in(lesson).table.by_date(range(3))[0], "1001")
    edit(pack, "1002")
    assert deal(lessons.copy(lesson, lesson.course)) == [1002, 1492, 1789]


def test_the_stored_copy_serves_once_a_pack_is_no_longer_shared(teacher):
    colleague = teachers.named("Colleague")
    pack = pack_with(colleague, Kings=ROW)
    packs.share(pack, colleague, "Owner")
    lesson = lesson_with(teacher)
    plans.add_series(lesson, teacher.id, key_of(pack), "easy")
    packs.unshare(pack.id, teacher.id)
    edit(pack, "1002")
    assert deal(lesson) == [1066, 1492, 1789]


def test_a_worksheet_keeps_its_order_when_a_date_is_corrected(teacher):
    pack = pack_with(teacher, Kings=ROW)
    course = courses.create(teacher, "History")
    works = [homework.set_series(course, teacher, [key_of(pack)], "easy", "", None, "first") for _ in range(12)]

    def orders():
        return [[card.key for card in homework.on_paper(work)[0][1]] for work in works]

    printed = orders()
    edit(pack, "1900")
    assert orders() == printed


def test_cards_added_to_a_planned_series_are_not_dealt_as_new(teacher):
    pack = pack_with(teacher, Kings=ROW, Ships="1500 1600 1700")
    lesson = lesson_with(teacher)
    plans.add_series(lesson, teacher.id, key_of(pack), "easy")
    cards.add(pack.series[0], replace(library.card_data(pack.series[0].cards[0]), title="New", date=parse_date("1900")))
    hand = dealing.deal(lesson, library.shelf(teacher.id), dealing.Wish(packs=[str(pack.id)]), Random(1))
    assert years(hand) == [1500, 1600, 1700]


def test_a_far_date_is_questioned_and_the_review_keeps_the_cards_own(teacher, owner):
    lesson = missed(teacher, library.shipped()[0].series[1].key)
    (round,) = rounds_of(lesson)
    year = game_of(round).table.dealt[0].back.date.first

    def correct(date, **more):
        reply = owner.post(f"/lessons/{lesson.id}/rounds/{round.id}/date", card=0, date=date, careful="y", **more)
        db.session.rollback()
        db.session.refresh(round)
        return "X-Confirm" in reply.headers, game_of(round).table.dealt[0].back.date.first

    def review():
        return words(owner.get(f"/lessons/{lesson.id}/review").text)

    own = spell_date(game_of(round).table.dealt[0].back.date)
    assert correct("18") == (True, year)
    assert "The card itself says" not in review()
    assert correct("18", confirmed="y") == (False, 18)
    assert correct("68") == (False, 68)
    assert f"The card itself says {own}." in review()
    assert correct(own) == (False, year)
