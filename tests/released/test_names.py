"""A program that was written against a release goes on working."""

import ast
import json
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from anno import moved
from anno.paths import CHECKOUT
from tests.released import surface

RELEASES = [json.loads(path.read_text()) for path in Path(__file__).parent.glob("*/names.json")]


def takes_every_call(now, then):
    """What was positional keeps its place, every name stays, and nothing new is required."""

    def bare(parameters):
        return [one.strip("*=") for one in parameters]

    positional = bare(one for one in then if not one.startswith("*"))
    still_positional = bare(one for one in now if not one.startswith("*"))
    required, was_required = (set(bare(one for one in some if not one.endswith("="))) for some in (now, then))
    keeps_places = still_positional[: len(positional)] == positional
    return keeps_places and set(bare(then)) <= set(bare(now)) and required <= was_required


@pytest.mark.parametrize(
    ("now", "fits"),
    [("a b= c=", True), ("a= b=", True), ("a", False), ("a b", False), ("b= a", False), ("a *b=", False)],
)
def test_what_counts_as_a_break(now, fits):
    assert takes_every_call(now.split(), ["a", "b="]) == fits


def test_every_released_function_and_class_takes_the_same_arguments():
    names = {name: taken.split() for release in RELEASES for name, taken in release["callables"].items()}
    broken = [
        name for name, then in names.items() if not takes_every_call(surface.parameters(resolve_name(name)), then)
    ]
    assert (broken, len(names) > 900) == ([], True)


def test_every_released_route_and_flag_is_there(app):
    for release in RELEASES:
        assert set(release["routes"]) - set(surface.routes(app)) == set()
        assert set(release["flags"]) - set(surface.flags()) == set()


def test_an_old_name_is_the_very_thing_that_it_became():
    assert [old for old, new in moved.MODULES.items() if import_module(old) is not import_module(new)] == []
    for module, names in moved.NAMES.items():
        assert [old for old, new in names.items() if getattr(import_module(module), old) != resolve_name(new)] == []


def test_an_old_import_works_as_a_programs_first_line():
    lines = "from anno.services import boxes; import anno.web.forms; print(boxes.__name__, anno.web.forms.__name__)"
    printed = subprocess.check_output([sys.executable, "-c", lines], text=True)
    assert printed.split() == ["anno.services.content.browsing", "anno.web.shared.forms"]


def test_the_project_uses_no_old_name():
    old = set(moved.MODULES)
    for module, names in moved.NAMES.items():
        old |= {f"{moved.MODULES.get(module, module)}.{name}" for name in names}
    used = []
    for path in [CHECKOUT / "app.py", *CHECKOUT.glob("anno/**/*.py"), *CHECKOUT.glob("tests/**/*.py")]:
        if path.name == "make.py":  # It runs against the release.
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                imported = {node.module, *(f"{node.module}.{one.name}" for one in node.names)}
            else:
                imported = {one.name for one in node.names} if isinstance(node, ast.Import) else set()
            used += [f"{path}: {name}" for name in imported & old]
    assert used == []
