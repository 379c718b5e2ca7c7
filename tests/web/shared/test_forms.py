"""One way to read what a browser sends, and one way to talk to htmx."""

import ast
import re
from io import BytesIO

import pytest

from anno.paths import PACKAGE
from anno.web.shared import forms
from anno.web.shared.paging import Page

RAW = {"form", "args", "values", "files", "query_string"}


def done_by_hand(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        reads_raw = isinstance(node, ast.Attribute) and node.attr in RAW and ast.unparse(node.value).endswith("request")
        names_header = isinstance(node, ast.Constant) and re.match(r"(?i)(http_)?hx[-_]", str(node.value))
        if reads_raw or names_header:
            found.append(ast.unparse(node))
    return found


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("request.args.get('q')", 1),
        ("Form(flask.request.form)", 1),
        ("request.headers.get('HX-Target')", 1),
        ("Response(headers={'hx-refresh': 'true'})", 1),
        ("request.htmx.target, request.method, sheets.values()", 0),
    ],
)
def test_what_counts_as_done_by_hand(source, count):
    assert len(done_by_hand(source)) == count


def test_only_the_forms_read_a_request_and_only_htmx_flask_names_its_headers():
    web = PACKAGE / "web"
    found = {path.relative_to(web).as_posix(): done_by_hand(path.read_bytes()) for path in web.rglob("*.py")}
    assert set(found.pop("shared/forms.py")) == {"request.args", "request.form"}
    assert {name: uses for name, uses in found.items() if uses} == {}


class Sample(forms.Form):
    sheet = forms.loose_number()
    day = forms.optional_text()
    backs = forms.flag()
    file = forms.upload()
    cells = forms.numbered_texts("cell-", most=25)
    titles = forms.translated_texts("title:")


@pytest.mark.parametrize(("asked", "number"), [("2", 2), ("99", 3), ("-1", 1), ("two", 1), ("", 1), ("9" * 5000, 1)])
def test_a_bad_page_number_gives_the_nearest_page(app, asked, number):
    with app.test_request_context(query_string={"q": "é", "page": asked}):
        page = Page.asked(size=10, total=25)
        assert page.number == number
        assert page.query(3) == "?q=%C3%A9&page=3"


def test_a_query_tells_what_is_blank_from_what_is_not_sent(app):
    with app.test_request_context("/?sheet=x&day=&backs"):
        sent = Sample.from_query()
    with app.test_request_context("/", method="POST", data={"sheet": "1", "day": "today", "backs": "1"}):
        unsent = Sample.from_query()
    assert (sent.sheet.data, sent.day.data, sent.backs.data) == (None, "", True)
    assert (unsent.sheet.data, unsent.day.data, unsent.backs.data) == (None, None, False)


def test_keyed_texts_take_only_their_own_keys_and_only_texts(app):
    data = {"cell-0": "", "cell-25": "z", "cell-26": "?", "cell-²": "?", "3": "?", "title:fr": "Été", "title:xx": "?"}
    data["cell-1"] = (BytesIO(b"?"), "cell.txt")
    with app.test_request_context(method="POST", data=data):
        form = Sample.checked()
    assert form.cells.data == {0: "", 25: "z"}
    assert form.titles.data == {"fr": "Été"}


@pytest.mark.parametrize(("name", "chosen"), [("list.csv", True), ("", False)])
def test_a_file_input_that_is_left_empty_gives_no_file(app, name, chosen):
    with app.test_request_context(method="POST", data={"file": (BytesIO(b"Ada"), name)}):
        assert (Sample.checked().file.data is not None) == chosen
