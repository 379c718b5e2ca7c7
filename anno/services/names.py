"""Names that people type, names that Anno makes up, and codes."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Collection
from itertools import count

from flask_babel import gettext

from anno.rules.messages import Message, Refusal

LONGEST_NAME = 60
# No vowels, so no words; and nothing that looks like something else on a washed-out projector.
CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"

EMBLEMS = {
    "rabbit": Message("Rabbits"),
    "rocket": Message("Rockets"),
    "turtle": Message("Turtles"),
    "crown": Message("Crowns"),
    "cat": Message("Cats"),
    "anchor": Message("Anchors"),
    "squirrel": Message("Squirrels"),
    "flame": Message("Flames"),
    "bird": Message("Robins"),
    "mountain": Message("Mountains"),
    "fish": Message("Salmon"),
    "star": Message("Stars"),
    "panda": Message("Pandas"),
}
COLOURS = 10  # With 13 emblems, the first 130 teams all look different.
_FROM_HISTORY = (
    "Ada Archimedes Basho Cleo Curie Darwin Frida Galileo Hatshepsut Hokusai Hypatia Leonardo Mandela "
    "Marco Murasaki Nefertiti Newton Nzinga Pascal Rosa Rumi Sappho Sejong Tesla Valentina Wangari Zheng"
)

# Control characters, marks that would reorder the text around them, and letters and signs that are drawn as nothing.
_BLANKS = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\u115f\u1160\u3164\uffa0\u2800]")
# Phones and word processors each type these in their own way.
_SIGNS = str.maketrans(dict.fromkeys("’‘ʼ`´′", "'") | dict.fromkeys("‐‑‒–—−", "-"))


def tidy(text: str, longest: int = LONGEST_NAME) -> str:
    """One line, in which something can be seen."""
    line = " ".join(_BLANKS.sub(" ", text).split())
    if len(line) > longest:
        raise Refusal("That is too long: the limit is %(limit)s characters.", limit=longest)
    if not any(unicodedata.category(sign)[0] in "LNPS" for sign in line):
        raise Refusal("Please give a name.")
    return unicodedata.normalize("NFC", line)


def name_key(name: str) -> str:
    """The same for "Zoé" and "zoe". Marks that change the letter in other scripts are kept."""
    decomposed = unicodedata.normalize("NFKD", " ".join(name.split()))
    return re.sub("[\u0300-\u036f]", "", decomposed).casefold()


def pupil_key(name: str) -> str:
    """Also the same for "O’Neil" and "O'Neil", and for two names that differ only in what cannot be seen."""
    return name_key("".join(sign for sign in name.translate(_SIGNS) if unicodedata.category(sign) != "Cf"))


def emblem(look: int) -> str:
    return list(EMBLEMS)[look % len(EMBLEMS)]


def team_name(look: int) -> str:
    name = gettext(EMBLEMS[emblem(look)].template)
    lap = look // len(EMBLEMS)
    return f"{name} {lap + 1}" if lap else str(name)


def made_name(taken: Collection[str]) -> str:
    """A name from history for a pupil, whose key is not among those taken."""
    for lap in count(1):
        candidates = (f"{name} {lap}" if lap > 1 else name for name in _FROM_HISTORY.split())
        free = [name for name in candidates if name_key(name) not in taken]
        if free:
            return secrets.choice(free)
    raise AssertionError


def new_code(length: int) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def read_code(typed: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", unicodedata.normalize("NFKC", typed).upper())[:12]


def digest(token: str) -> str:
    """Stands for a secret where the secret itself must not be stored or sent."""
    return hashlib.sha256(token.encode()).hexdigest()[:16]
