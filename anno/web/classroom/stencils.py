"""HTML that is drawn once with holes in it, and filled in for each team.

A template for each of 500 teams would take most of a second. Filling a stencil is one string operation.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat

from markupsafe import Markup

_HOLE = re.compile(r"<\?(\w+)>")


def hole(name: str) -> Markup:
    """People's text is escaped, so it can never look like this."""
    return Markup(f"<?{name}>")


def stencil(html: Markup) -> str:
    """As a %-format of its holes, to be filled with HTML."""
    escaped = str(html).replace("%", "%%")
    return _HOLE.sub(r"%(\1)s", escaped)


def fill(html: Markup, parts: Mapping[str, Iterable[str]]) -> Iterator[tuple[str, ...]]:
    """Once for each team, given every team's part for each hole. Left in pieces, so that nothing is copied."""
    pieces = _HOLE.split(str(html))  # With the name of a hole between each two.
    columns = [parts[piece] if place % 2 else repeat(piece) for place, piece in enumerate(pieces)]
    return zip(*columns, strict=False)
