"""Lists that could be misread without a word."""

import pytest

from anno.formats.interpreting.reading import read
from anno.formats.interpreting.roster import read_rows
from anno.formats.laying_out.class_lists import load_class_list
from anno.formats.laying_out.loading import load
from anno.rules.messages import Refusal

KEY_DATES = "Key dates\n1066\nHastings\n1215\nMagna Carta\n1415"
PAIRS = {"Hastings": 1066, "Magna Carta": 1215}
WAR = "1916\nJuly 1: Somme\n{}\nMarch 15: Tsar abdicates"
DAYS = {"Somme": 1916, "Tsar abdicates": 1917}
TWO = "1066 - Hastings\n1215 - Magna Carta"
TABLE = "| Date | Event |\n|--|--|\n| 476 AD[^1] | Rome falls[1][^2] |\n\n[^1]: Gibbon, 1776."


@pytest.mark.parametrize(
    ("text", "years", "said"),
    [
        (KEY_DATES, PAIRS, "line below"),
        (f"{KEY_DATES}\nAgincourt\n4", PAIRS | {"Agincourt": 1415}, "line below"),
        (f"{KEY_DATES}\nAgincourt\nSlide 4 / 12", PAIRS | {"Agincourt": 1415}, "line below"),
        (f"{KEY_DATES}\nAgincourt\nSlide 4\n12", PAIRS | {"Agincourt": 1415}, "line below"),
        ("Hastings\n1066\nMagna Carta\n1215", PAIRS, "line above"),
        (WAR.format("1917 – Revolutions"), DAYS | {"Revolutions": 1917}, "gives its year"),
        (WAR.format("1917: Revolutions"), DAYS | {"Revolutions": 1917}, "gives its year"),
        (WAR.format("1917 (continued)"), DAYS, ""),
        (TABLE, {"Rome falls": 476}, "left out"),
        ("Hastings[1]\t1066\nMagna Carta[citation needed]\t1215", PAIRS, ""),
        (f"Name: ______ Class 8B, 2025/26\n{TWO}\nSource: Smith, Cold War, 2004", PAIRS, "remark"),
        ("2001: A Space Odyssey (1968)", {"A Space Odyssey (1968)": 2001}, "Check that"),
        ("Marie Curie (1867–1934) wins a prize", {"Marie Curie wins a prize": 1867}, "life dates"),
        ("1915\nApril 25 – January 9, 1916: Gallipoli\n1918 - Peace", {"Gallipoli": 1915, "Peace": 1918}, ""),
        (f"Sure! Here is a timeline:\n{TWO}", PAIRS, "remark"),
        (f"{TWO}\n'69 - Moon landing", PAIRS, "century is missing"),
        (f"{TWO}\nAños 60 – Beatles", PAIRS, "century is missing"),
        (f"{TWO}\nanni '60 – Beatles", PAIRS, "century is missing"),
    ],
)
def test_cards_are_read_and_doubts_are_named(text, years, said):
    reading = read(load(text.encode()))
    assert {card.title: card.date.first for series in reading.pack.series for card in series.cards} == years
    notes = " ".join(note.message.template for note in reading.problems + reading.warnings)
    assert said in notes if said else not notes


def rows_of(text):
    return [listed for grid in load_class_list(text.encode()) for listed in read_rows(grid)]


@pytest.mark.parametrize(
    ("text", "problems"),
    [
        ("givenName,familyName,status\nAnn,Ash,active\nCarl,Dunn,tobedeleted", 0),
        ("givenName,familyName,enabledUser\nAnn,Ash,true\nCarl,Dunn,false", 0),
        ("First Name,Last Name,Status\nAnn,Ash,Active\nCarl,Dunn,Inactive", 0),
        ('Student,ID,Section,Quiz\n,,,Manual Posting\n"Ash, Ann",1,7A,9', 0),
        ("Name,Email\nAnn Ash,a@s.org\n#REF!,#REF!\nBirch, Bob,b@s.org", 2),
        ('First name,Last name,Email\nAnn,Ash,a@s.org\n"Bob,Birch,b@s.org', 1),
    ],
)
def test_rows_that_are_no_pupils(text, problems):
    kept = [listed for listed in rows_of(text) if not listed.row.left_out]
    assert [listed.entry.name for listed in kept if not listed.problem] == ["Ann Ash"]
    assert len(kept) == 1 + problems


def test_a_suffix_and_a_spanish_school_id():
    (listed,) = rows_of("Alumno/a;Nº Id. Escolar\nKing, Jr., Martin;111")
    assert listed.entry[:2] == ("Martin King, Jr.", "111")


def test_cards_are_no_class_list():
    with pytest.raises(Refusal, match="list of cards"):
        rows_of("title,date\nBattle of Hastings,1066")
