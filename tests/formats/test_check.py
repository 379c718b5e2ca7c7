"""`anno check`, and the pack folders that it reads."""

import json

import pytest
from click.testing import CliRunner

from anno.commands.check import check
from anno.formats.interpreting.packs import read_pack
from anno.rules.messages import Refusal


@pytest.fixture
def folder(tmp_path):
    files = {
        "pack.toml": 'title = "More"\nextends = "base"\n[titles]\nfr = "Plus"\n[tags]\nFlight = ["science"]',
        "cards.csv": "id,series,number,title,date,picture\nf1,Flight,A,Balloon over Łódź,1783,../outside.png",
        "cards.fr.csv": "id,series,title,description\nf1,Vol,Ballon,\ngone,Vol,Avion,",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_a_pack_folder(folder):
    reading = read_pack(folder)
    (series,) = reading.pack.series
    assert (reading.pack.title, reading.pack.extends, reading.pack.translations) == ("More", "base", {"fr": "Plus"})
    assert (series.tags, series.translations) == (("science",), {"fr": "Vol"})
    assert (series.cards[0].is_extra, series.cards[0].translations) == (True, {"fr": {"title": "Ballon"}})
    assert [(note.sheet, note.row) for note in reading.warnings] == [("cards.fr.csv", 3), ("", 2)]


@pytest.mark.parametrize("settings", ["title = ", "title = 3", "[tags]\nFlight = 1"])
def test_bad_settings(folder, settings):
    (folder / "pack.toml").write_text(settings)
    with pytest.raises(Refusal, match=r"pack\.toml"):
        read_pack(folder)


def test_json(tmp_path):
    path = tmp_path / "Flight.csv"
    path.write_text("title,date\nBalloon,1783\nKite,\nPlane,1903")
    result = CliRunner().invoke(check, [str(path), "--json"])
    report = json.loads(result.stdout)
    balloon = {"title": "Balloon", "first": 1783, "last": 1783, "category": "", "level": 1, "description": ""}
    assert (result.exit_code, report["series"][0]["title"], report["series"][0]["cards"][0]) == (1, "Flight", balloon)
    assert (report["problems"], report["warnings"]) == ([{"row": 3, "message": "The date is missing."}], [])


def test_a_console_that_lacks_letters(folder):
    result = CliRunner(charset="cp850").invoke(check, [str(folder)])
    assert (result.exit_code, "Balloon over ?ód?" in result.output) == (0, True)


@pytest.mark.parametrize("name", ["missing.csv", "."])
def test_a_failure_is_one_sentence(tmp_path, name):
    result = CliRunner().invoke(check, [str(tmp_path / name)])
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
