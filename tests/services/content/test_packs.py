from dataclasses import replace

import pytest

from anno.formats.cards import CardData
from anno.rules import parse_date
from anno.rules.messages import Refusal
from anno.services.accounts import teachers
from anno.services.content import browsing, cards, copying, library, packs, series, shipped_packs
from anno.services.game import plans
from anno.services.transactions import Missing
from tests.support.lessons import game_in, lesson_with, press
from tests.support.packs import data_of, pack_with, years


@pytest.fixture
def pack(teacher):
    pack = pack_with(teacher, Kings="1066 1215 1485", Ships="1492 1620 1912")
    assert years(teacher, pack) == {"Kings": [1066, 1215, 1485], "Ships": [1492, 1620, 1912]}
    return pack


def card(year):
    return CardData("New", parse_date(year))


KINGS, SHIPS = [1066, 1215, 1485], [1492, 1620, 1912]
EDITS = {
    "add": (lambda kings, ships: cards.add(kings, card("1603")), {"Kings": [*KINGS, 1603], "Ships": SHIPS}),
    "change": (
        lambda kings, ships: cards.change(kings.cards[0], card("1087")),
        {"Kings": [1087, 1215, 1485], "Ships": SHIPS},
    ),
    "later": (lambda kings, ships: cards.shift(kings.cards[0], 1), {"Kings": [1215, 1066, 1485], "Ships": SHIPS}),
    "earlier": (lambda kings, ships: cards.shift(kings.cards[2], -1), {"Kings": [1066, 1485, 1215], "Ships": SHIPS}),
    "past the end": (lambda kings, ships: cards.shift(kings.cards[2], 1), {"Kings": KINGS, "Ships": SHIPS}),
    "duplicate": (lambda kings, ships: cards.duplicate(kings.cards[0]), {"Kings": [1066, *KINGS], "Ships": SHIPS}),
    "move": (lambda kings, ships: cards.move(kings.cards[0], ships), {"Kings": KINGS[1:], "Ships": [*SHIPS, 1066]}),
    "remove": (lambda kings, ships: cards.remove(kings.cards[1]), {"Kings": [1066, 1485], "Ships": SHIPS}),
    "new series": (lambda kings, ships: series.create(kings.pack, "Art"), {"Kings": KINGS, "Ships": SHIPS, "Art": []}),
    "rename series": (lambda kings, ships: series.change(kings, "Queens"), {"Queens": KINGS, "Ships": SHIPS}),
    "shift series": (lambda kings, ships: series.shift(kings, 1), {"Ships": SHIPS, "Kings": KINGS}),
    "duplicate series": (
        lambda kings, ships: series.duplicate(kings, "Twin"),
        {"Kings": KINGS, "Twin": KINGS, "Ships": SHIPS},
    ),
    "remove series": (lambda kings, ships: series.remove(kings), {"Ships": SHIPS}),
}


@pytest.mark.parametrize("name", EDITS)
def test_every_edit_reaches_the_shelf(teacher, pack, name):
    edit, expected = EDITS[name]
    edit(*pack.series)
    assert list(years(teacher, pack).items()) == list(expected.items())


def test_a_move_changes_both_packs(teacher, pack):
    other = pack_with(teacher, Art="1503")
    assert years(teacher, other) == {"Art": [1503]}
    cards.move(pack.series[0].cards[0], other.series[0])
    series.move(pack.series[1], other)
    assert years(teacher, pack) == {"Kings": [1215, 1485]}
    assert years(teacher, other) == {"Art": [1503, 1066], "Ships": SHIPS}


def test_ids_stay_unique_in_a_pack(teacher):
    one, other = (copying.copy(browsing.find(teacher, "theatre"), teacher, title) for title in ("One", "Other"))
    cards.duplicate(one.series[0].cards[0])
    series.duplicate(one.series[1], "Twin")
    cards.move(other.series[0].cards[1], one.series[0])
    series.move(other.series[2], one)
    ids = [card.id for part in data_of(teacher, one.id).series for card in part.cards if card.id]
    assert len(ids) == len(set(ids)) == 130


@pytest.mark.parametrize("key", ["base", "extension", "theatre"])
def test_a_copy_of_a_shipped_pack_is_whole(teacher, key):
    twin = copying.copy(browsing.find(teacher, key), teacher, "Twin")
    assert data_of(teacher, twin.id) == replace(library.shipped_data()[key], title="Twin", translations={})


def test_an_upgrade_leaves_a_copy_alone(teacher, monkeypatch):
    twin = copying.copy(browsing.find(teacher, "theatre"), teacher, "Twin")
    shipped = library.shipped_data()["theatre"]
    monkeypatch.setattr(shipped_packs, "read", lambda _key: replace(shipped, series=shipped.series[1:]))
    assert data_of(teacher, twin.id).series == shipped.series != data_of(teacher, "theatre").series


def test_edits_leave_copies_and_played_games_alone(teacher, pack):
    twin, lesson = copying.copy(browsing.find(teacher, str(pack.id)), teacher, "Twin"), lesson_with(teacher, seats=2)
    plans.add_series(lesson, teacher.id, f"{pack.id}/{pack.series[0].id}", "easy")
    press(lesson)
    cards.change(pack.series[0].cards[0], card("1999"))
    packs.remove(pack)
    assert sorted(one.back.date.first for one in game_in(lesson).table.dealt) == KINGS
    assert years(teacher, twin) == {"Kings": KINGS, "Ships": SHIPS}


def test_a_copied_extension_does_not_double_the_extras(teacher):
    def first_series():
        return next(one for one in library.playable(library.shelf(teacher.id), True) if one.key == "base").series[0]

    before = [one.front.title for one in first_series().cards]
    copying.copy(browsing.find(teacher, "extension"), teacher, "Twin")
    assert [one.front.title for one in first_series().cards] == before


def test_a_colleague_may_use_a_shared_pack_but_not_change_it(teacher, pack):
    colleague = teachers.named("Colleague")
    packs.share(pack, teacher, "colleague")
    assert browsing.find(colleague, str(pack.id)).shared_by == "Owner"
    for owned, thing in ((packs.owned, pack), (series.owned, pack.series[0]), (cards.owned, pack.series[0].cards[0])):
        with pytest.raises(Missing):
            owned(colleague, thing.id)
    packs.unshare(pack.id, colleague.id)
    with pytest.raises(Missing):
        browsing.find(colleague, str(pack.id))


@pytest.mark.parametrize("key", ["", "0", "01", "٣", "9" * 30, "../base"])
def test_a_key_that_names_nothing_is_missing(teacher, key):
    with pytest.raises(Missing):
        browsing.find(teacher, key)


def test_a_pack_extends_only_one_that_stands_alone(teacher, pack):
    for key in (str(pack.id), "extension", "nothing"):
        with pytest.raises(Refusal, match="cannot be extended"):
            packs.change(pack, "Mine", extends=key)
    packs.change(pack, "Mine", extends="base")
    assert data_of(teacher, pack.id).extends == "base"


@pytest.mark.parametrize(
    ("row", "said"),
    [("1066 1215 1485", ""), ("1066 1215", "once it has 3 cards"), ("1920s, 1925, 20th century", "wrong order")],
)
def test_a_series_is_warned_about(teacher, row, said):
    warnings = series.warnings(pack_with(teacher, Kings=row).series[0])
    assert [said in str(warning) for warning in warnings] == [True] * bool(said)


def test_an_edit_builds_only_its_own_series_again(teacher, pack):
    def shelved():
        return [series.cards[0] for series in library.shelf(teacher.id)[0].series]

    kings, ships = shelved()
    cards.change(pack.series[0].cards[0], card("1087"))
    assert shelved()[0] != kings
    assert shelved()[1] is ships
    packs.change(pack, pack.title, points=False)
    assert [one.points for one in shelved()] == [False, False]
