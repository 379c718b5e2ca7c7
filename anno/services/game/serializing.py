"""The rules' values as the text that the database keeps."""

from dataclasses import replace
from functools import lru_cache

import msgspec

from anno.rules.answers import Answer
from anno.rules.game import Game
from anno.rules.messages import Refusal
from anno.rules.modes import MODES
from anno.rules.table import Table

VERSION = 1
HALL_STATE = 4000  # Characters: the answers of some sixty teams.


class _Versioned(msgspec.Struct):
    version: int
    value: msgspec.Raw


def dump_table(table: Table) -> str:
    return _dump(table)


def dump_game(game: Game) -> str:
    """Without its table, which is stored once and not with every move."""
    return _dump(replace(game, table=Table()))


def read_table(text: str) -> Table:
    """Past the cache, which is for the rounds that are being played."""
    return msgspec.json.decode(_value(text), type=Table)


def load_table(text: str, lesson_id: int | None = None) -> Table:
    return _latest(lesson_id).table(text)


def read_game(mode: str, table: str, state: str, lesson_id: int | None = None) -> Game:
    return replace(msgspec.json.decode(_value(state), type=MODES[mode]), table=load_table(table, lesson_id))


class _Latest:
    """Games are immutable, so the round on the table is read once for all the drafts and screens that ask for it."""

    def __init__(self) -> None:
        self.table = lru_cache(maxsize=2)(read_table)
        self.game = lru_cache(maxsize=2)(read_game)


@lru_cache(maxsize=128)
def _latest(_lesson_id: int | None) -> _Latest:
    """By lesson, so that a long one keeps no more than a short one."""
    return _Latest()


_in_halls = lru_cache(maxsize=2)(read_game)  # Such a game takes a megabyte once it is marked.


def load_game(mode: str, table: str, state: str, lesson_id: int | None = None) -> Game:
    return (_in_halls if len(state) > HALL_STATE else _latest(lesson_id).game)(mode, table, state, lesson_id)


def dump_answer(answer: Answer) -> str:
    return msgspec.json.encode(answer).decode()


load_answer = msgspec.json.Decoder(Answer).decode


def _dump(value: Table | Game) -> str:
    return msgspec.json.encode({"version": VERSION, "value": value}).decode()


def _value(text: str) -> msgspec.Raw:
    stored = msgspec.json.decode(text, type=_Versioned)
    if stored.version > VERSION:
        raise Refusal("This data was written by a newer Anno: upgrade Anno to open it.")
    return stored.value
