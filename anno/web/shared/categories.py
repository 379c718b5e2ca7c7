"""Each category has an icon and a colour, so that a card without a picture still looks finished."""

import zlib
from collections.abc import Collection, Iterable
from functools import cache
from typing import NamedTuple

from anno.rules.messages import Message
from anno.services.names import COLOURS, name_key
from anno.web.shared.languages import LANGUAGES, catalogue, say


class _Known(NamedTuple):
    label: Message
    icon: str
    colour: int


KNOWN = {
    "politics": _Known(Message("Politics"), "landmark", 1),
    "war": _Known(Message("War"), "swords", 0),
    "science": _Known(Message("Science"), "flask-conical", 5),
    "technology": _Known(Message("Technology"), "cog", 8),
    "art": _Known(Message("Art"), "palette", 6),
    "sport": _Known(Message("Sport"), "trophy", 4),
    "ideas": _Known(Message("Ideas"), "lightbulb", 3),
    "daily life": _Known(Message("Daily life"), "utensils", 7),
    "exploration": _Known(Message("Exploration"), "compass", 9),
    "nature": _Known(Message("Nature"), "leaf", 2),
    "person": _Known(Message("Person"), "user-round", 0),
    "sound": _Known(Message("Sound"), "volume-2", 5),
    "light": _Known(Message("Light"), "spotlight", 7),
    "scenography": _Known(Message("Scenography"), "drama", 6),
    "mechanics": _Known(Message("Mechanics"), "wrench", 8),
    "sources": _Known(Message("Sources"), "scroll-text", 2),
    "architecture": _Known(Message("Architecture"), "building-2", 1),
}


class Category(NamedTuple):
    name: str
    icon: str
    colour: int


def category(written: str) -> Category:
    """A teacher's own category keeps its name, and takes a known one's look if it is that one in any language."""
    if known := KNOWN.get(written):
        return Category(say(known.label), known.icon, known.colour)
    key = _kind(written)
    if known := KNOWN.get(key):
        return Category(written, known.icon, known.colour)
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
        name_key(catalogue(code).gettext(known.label.template)): key
        for key, known in KNOWN.items()
        for code in LANGUAGES
    }
