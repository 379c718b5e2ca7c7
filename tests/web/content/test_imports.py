import io
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from anno.formats import limits
from anno.formats.writing.spreadsheets import xlsx_bytes
from anno.services.content import packs
from tests.support.packs import data_of, pack_with, picture, years
from tests.support.people import words

BRITISH = Path(__file__).parents[4] / "shared" / "reference" / "british-history.csv"
TABLE = "title,date\nMagna Carta,1215\nHastings,1066 or 1067\n,1900\nArmada,1588"


def upload(visitor, data, name="cards.csv"):
    return visitor.do("/imports", file=(io.BytesIO(data), name))


def confirmed(visitor, teacher, url, **form):
    return data_of(teacher, visitor.do(f"{url}/confirm", **form).rpartition("/")[2])


def cards_in(data):
    return [card for series in data.series for card in series.cards]


def test_rows_are_mended_and_left_out_before_anything_is_stored(owner, teacher):
    url = owner.do("/imports", pasted=TABLE)
    page = words(owner.get(url).text)
    assert "Row 3: “1066 or 1067” is two dates" in page and "Row 4: The title is missing." in page
    assert "1 problem" in owner.post(f"{url}/row", row=1, **{"cell-1": "1066"}).text
    assert "No problems" in owner.post(f"{url}/row", row=2, left_out="y").text
    assert not packs.of(teacher)
    data = confirmed(owner, teacher, url, title="England")
    assert (data.title, [card.date.first for card in cards_in(data)]) == ("England", [1215, 1066, 1588])
    assert owner.post(f"{url}/confirm").status_code == 404


def test_bad_rows_are_dropped_only_with_a_yes(owner, teacher):
    url = owner.do("/imports", pasted=TABLE)
    assert "X-Confirm" in owner.post(f"{url}/confirm").headers
    assert not packs.of(teacher)
    assert len(cards_in(confirmed(owner, teacher, url, confirmed="y"))) == 2


def test_every_problem_can_be_paged_to(owner):
    url = owner.do("/imports", pasted="title,date\n" + "Good,1900\nBad,soon\n" * 30)
    last = owner.get(f"{url}?only=problems&page=2").text
    assert last.count('value="soon"') == 5 and '<b class="number">61</b>' in last


def test_cards_go_into_an_existing_pack_of_ones_own(owner, colleague, teacher):
    pack, pasted = pack_with(teacher, Kings="1066"), "1492 - Columbus\n1620 - Mayflower"
    assert colleague.post(f"{colleague.do('/imports', pasted=pasted)}/confirm", into=pack.id).status_code == 404
    url = owner.do("/imports", pasted=pasted)
    assert colleague.get(url).status_code == 404
    owner.do(f"{url}/confirm", into=pack.id, title="Ships")
    assert years(teacher, pack) == {"Kings": [1066], "Ships": [1492, 1620]}


@pytest.mark.parametrize(("first", "start"), [("day", (4, 7)), ("month", (7, 4))])
def test_the_teacher_says_whether_the_day_comes_first(owner, teacher, first, start):
    url = owner.do("/imports", pasted="title,date\nIndependence,7/4/1776")
    assert "Which comes first in 7/4/1776?" in owner.get(url).text
    owner.do(f"{url}/days", first=first)
    assert cards_in(confirmed(owner, teacher, url))[0].date.start == start


def test_a_sheet_can_be_left_out(owner, teacher):
    rows = [["Title", "Date"], ["Hastings", 1066], ["Armada", 1588]]
    url = upload(owner, xlsx_bytes({"Kings": rows, "Drafts": rows}), "a.xlsx")
    owner.do(f"{url}/sheet?sheet=1", left_out="y")
    assert [series.title for series in confirmed(owner, teacher, url).series] == ["Kings"]


@pytest.mark.skipif(not BRITISH.exists(), reason="The reference data is not beside the checkout.")
def test_british_history_with_its_columns_chosen(owner, teacher):
    url = upload(owner, BRITISH.read_bytes())
    owner.do(f"{url}/column", column=1, role="date")
    owner.do(f"{url}/column", column=2, role="end")
    cards = cards_in(confirmed(owner, teacher, url))
    assert (len(cards), cards[0].date.first, cards[0].date.last) == (99, -55, -54)


@pytest.mark.parametrize(
    ("path", "form", "status"),
    [
        ("column", {"column": 9, "role": "date"}, 404),
        ("column", {"column": 0, "role": "pack_title"}, 422),
        ("row", {"row": 9}, 404),
        ("row", {"row": 0, "cell-9": "x"}, 404),
        ("row?sheet=-1", {"row": 0}, 404),
    ],
)
def test_a_place_that_the_file_does_not_have(owner, path, form, status):
    assert owner.post(f"{owner.do('/imports', pasted=TABLE)}/{path}", **form).status_code == status


def test_a_discarded_import_is_gone(owner):
    url = owner.do("/imports", pasted=TABLE)
    owner.do(f"{url}/discard")
    assert owner.get(url).status_code == 404


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_template_imports(owner, teacher, kind):
    url = upload(owner, owner.get(f"/imports/template.{kind}").data, f"a.{kind}")
    assert len(cards_in(confirmed(owner, teacher, url))) == 4


@pytest.mark.parametrize("kind", ["csv", "xlsx", "zip"])
def test_export_then_import_gives_the_same_pack(owner, teacher, kind):
    here = owner.do("/packs/theatre/copy")
    editor = owner.do(f"{here}/series", title="=Odd  ones")
    owner.do(editor, title="=Odd  ones", to_the_day="y", tags="a, b; c", **{"title:fr": "Bizarres"})
    typed = {"title": '-"Quoted", too', "date": "14 juillet 1789", "description": "Two\r\nlines ", "alt": "Red"}
    owner.do(f"{editor}/cards", picture=(io.BytesIO(picture()), "a.png"), **typed, **{"description:de": "Zwei"})
    owner.do(f"{editor}/duplicate")
    owner.do(f"{here}/series", title="Empty")
    before = data_of(teacher, here.rpartition("/")[2])
    after = confirmed(owner, teacher, upload(owner, owner.get(f"{here}/export.{kind}").data, f"a.{kind}"))
    if kind != "zip":

        def without_file(card):
            return replace(card, picture="") if card.picture in before.pictures else card

        bare = [replace(one, cards=tuple(map(without_file, one.cards))) for one in before.series]
        before = replace(before, series=tuple(bare), pictures={})
    assert after == before


def unpacks_to_too_much():
    output = io.BytesIO()
    with (
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("cards.csv", "w") as file,
    ):
        for _ in range(limits.MAX_UNPACKED // limits.MEGABYTE + 1):
            file.write(bytes(limits.MEGABYTE))
    return output.getvalue()


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: b"x" * (limits.MAX_UPLOAD + 1), "50 MB"),
        (lambda: b"x" * (limits.MAX_UPLOAD + 2 * limits.MEGABYTE), "50 MB"),
        (lambda: b"title,date\n" + b"Card,1900\n" * (limits.MAX_CARDS + 1), "20,000"),
        (unpacks_to_too_much, "500 MB"),
    ],
)
def test_a_file_past_a_limit_is_refused_by_name(owner, make, why):
    # Encoded here, since the test client would spill so large a body into a file that it never closes.
    _, body = encode_multipart({"file": FileStorage(io.BytesIO(make()), "cards.csv")}, "edge")
    headers = {"X-CSRFToken": owner.csrf, "HX-Request": "true", "Content-Type": "multipart/form-data; boundary=edge"}
    response = owner.open("/imports", method="POST", data=body, headers=headers)
    assert response.status_code in (413, 422)
    assert why in response.text


def test_a_second_import_is_warned_of_and_going_back_leads_to_the_packs(owner):
    cards = b"1066 - Hastings\n1215 - Magna Carta"
    url = upload(owner, cards)
    assert "already holds" not in words(owner.get(url).text)
    owner.do(f"{url}/confirm", title="Kings")
    assert owner.get(url).status_code == 302
    assert "“Kings” already holds 2 of these cards" in words(owner.get(upload(owner, cards)).text)
