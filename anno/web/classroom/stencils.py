"""HTML that is drawn once with holes in it, and filled in for each team.

A template for each of 500 teams would take most of a second. Filling a stencil is one string operation.
"""

import re
from collections.abc import Mapping

from markupsafe import Markup

_HOLE = re.compile(r"<\?(\w+)>")


def hole(name: str) -> Markup:
    """People's text is escaped, so it can never look like this."""
    return Markup(f"<?{name}>")


def stencil(html: Markup) -> str:
    """As a %-format of its holes, to be filled with HTML."""
    escaped = str(html).replace("%", "%%")
    return _HOLE.sub(r"%(\1)s", escaped)


def cut(html: Markup) -> list[str]:
    """The fixed pieces, with the name of a hole between each two."""
    return _HOLE.split(str(html))


def fill(pieces: list[str], parts: Mapping[str, str]) -> list[str]:
    """Left in pieces, so that nothing is copied."""
    filled = pieces.copy()
    filled[1::2] = map(parts.__getitem__, pieces[1::2])
    return filled
