"""Habits that ruff has no rule for."""

import ast

import pytest

from anno.paths import PACKAGE


def paired_assignments(source):
    """The lines that give several names a value each. A swap needs its one line, and one value may be unpacked."""
    lines = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple):
            values = sorted(map(ast.unparse, node.value.elts))
            tuples = [target for target in node.targets if isinstance(target, ast.Tuple)]
            if any(sorted(map(ast.unparse, target.elts)) != values for target in tuples):
                lines.append(node.lineno)
    return lines


@pytest.mark.parametrize(
    ("source", "paired"),
    [
        ("a, b = 1, 2", True),
        ("a, self.b = self.b, None", True),
        ("row[a], row[b] = row[b], row[a]", False),
        ("a, b = divmod(7, 2)", False),
        ("pair = 1, 2", False),
    ],
)
def test_what_counts_as_paired(source, paired):
    assert bool(paired_assignments(source)) == paired


def test_each_value_is_named_on_a_line_of_its_own():
    files = [path for path in PACKAGE.rglob("*.py") if "migrations" not in path.relative_to(PACKAGE).parts]
    assert [f"{path}:{line}" for path in files for line in paired_assignments(path.read_bytes())] == []
