"""Zorbish, a made-up language. With a catalogue, this file is all that it takes."""

from anno.rules.languages import Language, Reading, Writing

_PARTS = {"early": "fropp {}", "mid": "mipp {}", "late": "lapp {}"}

LANGUAGE = Language(
    name="Zorbish",
    writing=Writing(
        months=[f"zu{letter}embar" for letter in "bcdfghklmnpr"],
        bce="vorz",
        ce="nachz",
        thousands=".",
        point=",",
        around="ish {}",
        decade="{}zor",
        century="{} hundo",
        parts_of_century=_PARTS,
        parts_of_decade=_PARTS,
        ago=("gon {} yorb", "gon {} yorbs"),
        millions_ago=("gon {} mega yorb", "gon {} mega yorbs"),
        billions_ago=("gon {} giga yorb", "gon {} giga yorbs"),
        ordinal="{}z".format,
    ),
    reading=Reading(
        bce="vorz",
        ce="nachz",
        century="hundo",
        around="ish",
        early="fropp",
        mid="mipp",
        late="lapp",
        ordinal_suffix="z",
        decade="{}zor",
        to="tilz",
        ago_first="gon",
        years="yorbs?",
        million="mega",
        billion="giga",
        last_word="0zor|yorbs?",
    ),
    card_headings={"title": "zitle", "date": "zate"},
)
