"""Each category has an icon and a colour, so that a card without a picture still looks finished."""

import zlib
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from anno.rules.messages import Message
from anno.services.names import COLOURS, name_key
from anno.web.shared.languages import LANGUAGES, catalogue, say

KNOWN = {
    "politics": (Message("Politics"), "landmark", 1),
    "war": (Message("War"), "swords", 0),
    "science": (Message("Science"), "flask-conical", 5),
    "technology": (Message("Technology"), "cog", 8),
    "art": (Message("Art"), "palette", 6),
    "sport": (Message("Sport"), "trophy", 4),
    "ideas": (Message("Ideas"), "lightbulb", 3),
    "daily life": (Message("Daily life"), "utensils", 7),
    "exploration": (Message("Exploration"), "compass", 9),
    "nature": (Message("Nature"), "leaf", 2),
    "person": (Message("Person"), "user-round", 0),
    "sound": (Message("Sound"), "volume-2", 5),
    "light": (Message("Light"), "spotlight", 7),
    "scenography": (Message("Scenography"), "drama", 6),
    "mechanics": (Message("Mechanics"), "wrench", 8),
    "sources": (Message("Sources"), "scroll-text", 2),
    "architecture": (Message("Architecture"), "building-2", 1),
}


class Category(NamedTuple):
    name: str
    icon: str
    colour: int


def category(written: str) -> Category:
    """A teacher's own category keeps its name, and takes a known one's look if it is that one in any language."""
    if known := KNOWN.get(written):
        return Category(say(known[0]), *known[1:])
    key = _kind(written)
    if key in KNOWN:
        return Category(written, *KNOWN[key][1:])
    return Category(written, "hourglass", (zlib.crc32(key.encode()) + 8) % COLOURS)


def each_once(written: Iterable[str]) -> list[str]:
    """One spelling of each category, for a list to choose from. "Politics", "politique" and "politics" are one."""
    chosen: dict[str, str] = {}
    for name in sorted(set(written) - {""}):
        kind = _kind(name)
        chosen.setdefault(kind, kind if kind in KNOWN else name)
    return sorted(chosen.values(), key=lambda name: name_key(category(name).name))


def every_spelling(chosen: Collection[str], written: Iterable[str]) -> list[str]:
    """The categories that were chosen from such a list, and the other ways in which cards have them."""
    kinds = set(map(_kind, chosen))
    return sorted({*chosen, *(name for name in set(written) if _kind(name) in kinds)})


def _kind(written: str) -> str:
    key = name_key(written)
    return _known_by_name().get(key, key)


@cache
def _known_by_name() -> dict[str, str]:
    return {
        name_key(catalogue(code).gettext(label.template)): key
        for key, (label, *_) in KNOWN.items()
        for code in LANGUAGES
    }
