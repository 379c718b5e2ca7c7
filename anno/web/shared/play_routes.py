"""The routes that a whole room uses at once, which the live bridge gives threads of their own."""

import re
from collections.abc import Callable
from typing import TypeVar

from flask import Flask

_View = TypeVar("_View", bound=Callable[..., object])

_views: set[Callable[..., object]] = set()
_door_views: set[Callable[..., object]] = set()


def on_play_thread(view: _View) -> _View:
    """For a short write that a room waits for. On SQLite these share one thread, so a slow view would stop play."""
    _views.add(view)
    return view


def on_door_thread(view: _View) -> _View:
    """For a short step of joining. A hall that comes in then holds up neither play nor anybody's other pages."""
    _door_views.add(view)
    return view


def install(app: Flask) -> None:
    """After the blueprints. The event loop asks at every request, and Flask's router takes forty times as long."""
    for name, views in (("anno.is_play", _views), ("anno.is_door", _door_views)):
        rules = [rule for rule in app.url_map.iter_rules() if app.view_functions[rule.endpoint] in views]
        app.extensions[name] = re.compile("|".join(_pattern(rule.rule) for rule in rules)).fullmatch


def _pattern(rule: str) -> str:
    fixed_parts = re.split(r"<[^>]+>", rule)
    return "[^/]+".join(map(re.escape, fixed_parts))
