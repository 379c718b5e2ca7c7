"""Files that are kept outside the repository."""

from pathlib import Path

import pytest

from anno.formats.interpreting.packs import read_path
from anno.formats.interpreting.reading import read
from anno.formats.laying_out.loading import load

SHARED = Path(__file__).parents[3] / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "samples").exists(), reason="the samples are not here")


def spans(reading):
    return [(card.date.first, card.date.last) for series in reading.pack.series for card in series.cards]


@pytest.mark.parametrize(
    ("name", "dates", "problems"),
    [
        ("clean.csv", [-44, 1515, 1789, (1920, 1929)], []),
        ("french-excel.csv", [-52, 1789, (1101, 1200)], []),
        ("unicode-text.txt", [9, (1449, 1459), 1989], []),
        ("notes.txt", [(1948, 1949), 1957, 1969, 1989], []),
        ("anki.txt", [1215, 1666, 1066], []),
        ("timelinejs.csv", [(-218, -201), 79, 330], []),
        ("bad-rows.csv", [1215, 1900], [3, 4, 5]),
    ],
)
def test_samples(name, dates, problems):
    reading = read_path(SHARED / "samples" / name)
    assert spans(reading) == [date if isinstance(date, tuple) else (date, date) for date in dates]
    assert [note.row for note in reading.problems] == problems


def test_a_real_timelinejs_sheet():
    reading = read_path(SHARED / "reference" / "women_in_computing.csv")
    assert (len(spans(reading)), spans(reading)[0], reading.problems) == (10, (1815, 1852), [])
    assert "title slide" in str(reading.warnings[0].message)


def test_a_real_table_with_unknown_headings():
    source = load((SHARED / "reference" / "british-history.csv").read_bytes())
    source.grids[0].roles[1:3] = ["date", "end"]
    reading = read(source)
    assert (len(spans(reading)), spans(reading)[0], reading.problems) == (99, (-55, -54), [])
