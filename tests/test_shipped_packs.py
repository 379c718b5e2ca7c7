"""The packs in the box: their sizes, the rules that their cards are written by, and what their credits claim."""

import json
import re
from collections import Counter

import pytest
from click.testing import CliRunner

from anno.commands.check import check
from anno.paths import bundled
from anno.services.content.library import shipped_data
from anno.services.names import name_key

PACKS = ("base", "extension", "theatre")


def checked(name):
    result = CliRunner().invoke(check, [str(bundled("series") / name), "--json"])
    report = json.loads(result.output)
    assert (result.exit_code, report["problems"], report["warnings"]) == (0, [], [])
    return report["series"]


def cards_of(*names):
    return [card for name in names for series in shipped_data()[name].series for card in series.cards]


def test_the_base_pack():
    series = checked("base")
    assert len(series) == 60
    assert {len(one["cards"]) for one in series} <= {5, 6, 7}
    assert all(one.tags for one in shipped_data()["base"].series)


def test_the_extension():
    series, base = checked("extension"), {one.title for one in shipped_data()["base"].series}
    new = [one for one in series if one["title"] not in base]
    assert sum(len(one["cards"]) for one in series) >= 200
    assert len(new) == 35 and all(len(one["cards"]) >= 4 for one in new)
    assert sum(len(one["cards"]) for one in series if one["title"] in base) >= 50
    assert all(card.is_extra == (one.title in base) for one in shipped_data()["extension"].series for card in one.cards)


def test_the_theatre_pack():
    series = checked("theatre")
    cards = [card for one in series for card in one["cards"]]
    categories = Counter(card["category"] for card in cards)
    assert (len(cards), len(categories), {card["level"] for card in cards}) == (130, 7, {1, 2, 3})
    assert min(categories.values()) >= 12
    assert min(len(one["cards"]) for one in series) >= 3
    assert {"decade", "century", "around"} <= {card.date.form for card in cards_of("theatre")}


@pytest.mark.parametrize("name", PACKS)
def test_every_card_is_written_by_the_rules(name):
    def broken(card):
        filled = card.id and card.category and card.description and card.subject and card.confirmed_by
        return not filled or len(card.title) > 70 or "is invented" in card.title

    assert [card.title for card in cards_of(name) if broken(card)] == []


def test_no_title_or_id_comes_twice():
    names = Counter(name for card in cards_of(*PACKS) for name in (name_key(card.title), card.id))
    assert [name for name, times in names.items() if times > 1] == []


@pytest.mark.parametrize("name", PACKS)
def test_the_credits_count_what_confirmed_the_cards(name):
    credits, sources = shipped_data()[name].credits, [card.confirmed_by for card in cards_of(name)]
    wikidata = sum("Wikidata" in source for source in sources)
    web = sum("http" in source and "Wikidata" not in source for source in sources)
    claim = r"(\d+) of the (\d+) cards were confirmed .*?\((\d+) by Wikidata, (\d+) by a web page\).*? other (\d+) rest"
    assert credits.startswith("Model-written.")
    claimed = list(map(int, re.search(claim, credits).groups()))
    assert claimed == [wikidata + web, len(sources), wikidata, web, sources.count("blind check")]
