"""Tables, typed lists and other programs' exports, from bytes to cards."""

import json

import pytest

from anno.formats.interpreting.reading import read
from anno.formats.laying_out.loading import load
from anno.formats.laying_out.source import Source
from anno.rules.messages import Refusal


def imported(text, encoding="utf-8"):
    return read(load(text.encode(encoding), "My_cards.csv"))


def cards(reading):
    return [(card.title, card.date.first) for series in reading.pack.series for card in series.cards]


def said(notes):
    return [(note.row, str(note.message)) for note in notes]


TWO = [("Siège d'Alésia", -52), ("Dürer", 1515)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_separators_and_encodings(separator, encoding):
    text = "ANNÉE,Événement\r\n52 av. J.-C.,Siège d'Alésia\r\n,\r\n1515,Dürer\r\n".replace(",", separator)
    reading = imported(text, encoding)
    assert (cards(reading), reading.problems, reading.warnings) == (TWO, [], [])


@pytest.mark.parametrize(
    "text",
    [
        "sep=:\nTitel:Jahr\nSiège d'Alésia:-52\nDürer:1515",
        "My list,\n\nDate (year),Events\n-52,Siège d'Alésia\r1515,Dürer",
        "Siège d'Alésia,52 BC\nDürer,1515",
        "1;Siège d'Alésia;52 BC\n2;Dürer;1515",
        "Cosa,Cuando\nSiège d'Alésia,52 BC\nDürer,1515",
        "Siège d'Alésia\t52 BC\n1515\tDürer",
        "Siège d'Alésia,52 BC;Dürer,1515;",
        "1. 52 BC: Siège d'Alésia\n2. Dürer, 1515",
        "#separator:Semicolon\n#html:true\n#notetype column:1\nBasic;<b>Siège</b> d'Alésia;52 BC\nBasic;Dürer;1515",
    ],
)
def test_shapes(text):
    reading = imported(text)
    assert (cards(reading), reading.problems) == (TWO, [])


@pytest.mark.parametrize(
    ("line", "title", "span"),
    [
        ("1789 - Storming of the Bastille", "Storming of the Bastille", (1789, 1789)),
        ("1066 The Normans land", "The Normans land", (1066, 1066)),
        ("1914 - 1918 The Great War", "The Great War", (1914, 1918)),
        ("The Great War 1914 - 1918", "The Great War", (1914, 1918)),
        ("The Great War - 28 July 1914 - 11 November 1918", "The Great War", (1914, 1918)),
        ("Augustus rules - 27 BC - AD 14", "Augustus rules", (-27, 14)),
        ("1914 - 18 nations meet", "18 nations meet", (1914, 1914)),
        ("July 4, 1776 - Independence", "Independence", (1776, 1776)),
        ("Independence, July 4, 1776", "Independence", (1776, 1776)),
        ("Apollo 11 - 1969", "Apollo 11", (1969, 1969)),
        ("Boeing 747 - 1969", "Boeing 747", (1969, 1969)),
        ("Salt March - 1930", "Salt March", (1930, 1930)),
        ("Salt March, 1930", "Salt March", (1930, 1930)),
        ("1963 March on Washington", "March on Washington", (1963, 1963)),
        ("1984 is published (1949)", "1984 is published", (1949, 1949)),
        ("12 Angry Men 1957", "12 Angry Men", (1957, 1957)),
        ("1949: Orwell publishes 1984", "Orwell publishes 1984", (1949, 1949)),
        ("The Bastille falls in 1789.", "The Bastille falls", (1789, 1789)),
        ("-44 Caesar dies", "Caesar dies", (-44, -44)),
        ("- 44 av. J.-C. : mort de César", "mort de César", (-44, -44)),
        ("1. September 1939 – Überfall auf Polen", "Überfall auf Polen", (1939, 1939)),
        ("XIIe siècle Notre-Dame", "Notre-Dame", (1101, 1200)),
        ("1859 - Darwin, Wallace and evolution", "Darwin, Wallace and evolution", (1859, 1859)),
    ],
)
def test_typed_lines(line, title, span):
    (card,) = imported(line).pack.series[0].cards
    assert (card.title, (card.date.first, card.date.last)) == (title, span)


def test_a_typed_list_has_headings_and_problems():
    reading = imported(
        "Rome\n79 - Pompeii\nApollo 11\n14/07/89 - Bastille\n1918 - 1914: War\n\nLater:\nSalt March 1930"
    )
    assert [series.title for series in reading.pack.series] == ["Rome", "Later"]
    assert [note.row for note in reading.problems] == [3, 4, 5]
    assert (8, "Check that the date is “March 1930”.") in said(reading.warnings)


def test_every_bad_row_is_reported_with_the_number_in_the_spreadsheet():
    reading = imported(f'title,date\n"Two\nlines",1215\n\nNo date,\n,1492\n{"x" * 201},1\n"Open quote,1900\nLast,1901')
    assert cards(reading) == [("Two lines", 1215), ('"Open quote', 1900), ("Last", 1901)]
    assert [note.row for note in reading.problems] == [4, 5, 6]


def test_a_first_row_without_a_date_is_not_dropped_in_silence():
    assert [note.row for note in imported("Hastings,\nMagna Carta,1215\nBastille,1789").warnings] == [1]


def test_the_preview_can_remap_mend_and_leave_out():
    source = load(b"what,x,y\nWar,1914,1918\nPeace,19l9,\nJunk,,\nTreaty,1919,\n", "list.csv")
    assert "The column “y” is not used." in dict(said(read(source).warnings)).values()
    source = Source.from_json(source.to_json())
    (grid,) = source.grids
    grid.roles = ["title", "date", "end"]
    grid.rows[1].cells[1] = " 1920 "
    grid.rows[2].left_out = True
    reading = read(source)
    assert [row.card and row.card.date.last for row in reading.rows] == [1918, 1920, None, 1919]
    assert not reading.problems


def test_day_and_month_are_settled_by_other_rows_or_asked():
    def start(reading):
        return reading.pack.series[0].cards[0].date.start

    assert start(imported("title,date\nA,7/4/1776\nB,7/14/1789")) == (7, 4)
    assert start(imported("title,date\nA,7/4/1776\nB,14/7/1789")) == (4, 7)
    open_question = imported("title,date\nA,7/4/1776\nB,1789")
    assert (start(open_question), open_question.ambiguous_date, open_question.problems) == ((0, 0), "7/4/1776", [])
    source = load(b"title,date,to_the_day\nA,7/4/1776,yes\nB,1789,")
    assert [note.row for note in read(source).problems] == [2]
    source.day_first = False
    assert start(read(source)) == (7, 4)


def test_a_long_list_is_split_in_order():
    reading = imported("\n".join(f"{1500 + n} - Event" for n in range(20)))
    assert [(s.title, len(s.cards)) for s in reading.pack.series] == [
        ("My cards (1)", 6),
        ("My cards (2)", 7),
        ("My cards (3)", 7),
    ]
    assert [year for _, year in cards(reading)] == list(range(1500, 1520))


def test_series_gather_their_rows_and_fill_down():
    reading = imported("series,title,date\nA,a,1\n,b,2\nB,c,3\nA,d,4")
    assert [[card.title for card in series.cards] for series in reading.pack.series] == [["a", "b", "d"], ["c"]]


def test_warnings():
    reading = imported("title,date,level\nWar of 1812,1812,9\nApollo 11,1800-1900,\nApollo 11,1800-1900,,stray")
    text = " ".join(message for _, message in said(reading.warnings))
    for words in ("gives the year away: 1812", "level “9”", "wrong order", "same card", "more cells than"):
        assert words in text
    assert text.count("gives the year away") == 1


def test_timelinejs_json():
    event = {"start_date": {"year": "-44", "month": "03", "day": 15}, "text": {"headline": "<i>Caesar</i> dies"}}
    timeline = {"title": {"text": {"headline": "Rome"}}, "events": [event, {}], "eras": [event]}
    source = load(json.dumps(timeline).encode())
    assert Source.from_json(source.to_json()) == source
    reading = read(source)
    assert (reading.pack.title, cards(reading)) == ("Rome", [("Caesar dies", -44)])
    assert reading.pack.series[0].cards[0].date.start == (3, 15)
    assert {note.row for note in reading.problems} == {2}
    assert {3, 4} <= {note.row for note in reading.warnings}


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "cannot be read"),
        (b"<html><table>", "web page"),
        (b'{"events": [', "damaged at line 1"),
        (b"[[1]]", "not a TimelineJS"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_unusable_files(data, reason):
    with pytest.raises(Refusal, match=reason):
        load(data)


@pytest.mark.parametrize(
    "line", ["17x9 - Bastille", "17x9 Bastille", "Bastille (l789)", "Bastille, 178g", "14 Jully 1789 - Bastille"]
)
def test_a_mistyped_date_makes_a_row_to_mend_and_not_a_title(line):
    source = load(f"{line}\n1792 - Valmy\n1799 - Brumaire\n\n{line}\n1804 - Empire".encode())
    assert [note.row for note in read(source).problems] == [1, 5]
    assert source.grids[0].rows[0].cells[0] == "Bastille"


@pytest.mark.parametrize("title", ["Unit 3 - Revolutions", "7B - France", "HIST101 - France", "WW2 in France"])
def test_a_title_may_hold_a_number(title):
    reading = imported(f"{title}\n1792 - Valmy\n1799 - Brumaire")
    assert (reading.pack.title, reading.problems) == (title, [])


def test_a_row_that_is_left_out_still_names_the_series_of_the_rows_below():
    source = load(b"series,title,date,tags\nKings,A,1066\n,B,1215\nFlight,C,1783,air\n,D,1852\n,E,1903\nSea,F,1492")
    for index in (0, 2, 3, 5):
        source.grids[0].rows[index].left_out = True
    found = [(one.title, one.tags, [card.title for card in one.cards]) for one in read(source).pack.series]
    assert found == [("Kings", (), ["B"]), ("Flight", ("air",), ["E"])]
