"""HTML that is drawn once with holes in it, and filled in for each team.

A template for each of 500 teams would take most of a second. Filling a stencil is one string operation.
"""

import re

from markupsafe import Markup


def hole(name: str) -> Markup:
    """People's text is escaped, so it can never look like this."""
    return Markup(f"<?{name}>")


def stencil(html: Markup) -> str:
    """As a %-format of its holes, to be filled with HTML."""
    escaped = str(html).replace("%", "%%")
    return re.sub(r"<\?(\w+)>", r"%(\1)s", escaped)
