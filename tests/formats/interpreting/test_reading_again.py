"""Reading a file again after a change gives what reading it afresh would."""

from hypothesis import given, settings
from hypothesis import strategies as st

from anno.formats.interpreting.reading import Memory, read
from anno.formats.laying_out.source import Grid, Source
from anno.formats.unpacking.sheets import Row

COLUMNS = {
    "series": ["", "", "", "", "Kings", "Rome (509-27 BC)"],
    "title": ["", "Hastings", "War of 1812", "A treaty"],
    "date": ["", "1066", "1812", "1813", "44 BC", "40", "300", "-5", "7/4/1776", "14/7/1789", "14 July", "18 June 40"],
    "year": ["", "", "1789"],
    "id": ["", "", "", "a"],
    "tags": ["", "", "war"],
    "to_the_day": ["", "", "", "yes", "perhaps"],
}
CELLS = st.tuples(*map(st.sampled_from, COLUMNS.values())).map(list)
PLACES = st.integers(0, 15)
CHANGES = st.one_of(
    st.tuples(st.just("row"), PLACES, st.tuples(CELLS, st.booleans())),
    st.tuples(st.just("role"), st.integers(0, len(COLUMNS) - 1), st.booleans()),
    st.tuples(st.sampled_from(["day_first", "across"]), st.none(), st.booleans()),
    st.tuples(st.just("title"), st.none(), st.sampled_from(["Mine", "Kings"])),
)


@settings(max_examples=80)
@given(st.lists(CELLS, min_size=16, max_size=16), st.lists(CHANGES, min_size=6, max_size=6))
def test_after_any_changes(rows, changes):
    grid = Grid("", [Row(number, cells) for number, cells in enumerate(rows, 2)], [*COLUMNS], [*COLUMNS])
    source, memory = Source("Cards", [grid]), Memory()
    read(source, memory)
    for what, where, value in changes:
        if what == "row":
            grid.rows[where] = Row(where + 2, *value)
        elif what == "role":
            grid.roles[where] = [*COLUMNS][where] if value else ""
        else:
            setattr(source, what, value)
        assert read(source, memory) == read(source)


def test_only_the_series_of_a_mended_row_is_built_again():
    rows = [Row(number, [f"Series {number // 3}", f"Event {number}", f"{1500 + number}"]) for number in range(9)]
    source, memory = Source("Cards", [Grid("", rows, [""] * 3, ["series", "title", "date"])]), Memory()
    before = read(source, memory).pack.series
    rows[4] = Row(4, ["Series 1", "Mended", "1600"])
    after = read(source, memory).pack.series
    assert [one is other for one, other in zip(before, after, strict=True)] == [True, False, True]
    assert after[1].cards[0] is before[1].cards[0]


def test_a_source_with_half_a_surrogate_pair_can_be_stored():
    assert Source.from_json(Source("\ud83d", []).to_json()).title == "\ud83d"
