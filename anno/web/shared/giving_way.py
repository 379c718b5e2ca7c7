"""While a teacher's own work runs, it hands over the interpreter's lock sooner.

A save or a press lets go of that lock at each of a few hundred rows and statements. Beside a thread that only
computes, it waits for a whole switch interval every time.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from flask import Flask, g, request

from anno.web.shared.guards import is_teacher_at_work

_INTERVAL_SECONDS = 0.0001

_lock = threading.Lock()
_earlier: list[float] = []  # One for each piece of work that is running. The first is the usual interval.


@contextmanager
def giving_way() -> Iterator[None]:
    with _lock:
        _earlier.append(sys.getswitchinterval())
        sys.setswitchinterval(_INTERVAL_SECONDS)
    try:
        yield
    finally:
        with _lock:
            sys.setswitchinterval(_earlier.pop())


def install(app: Flask) -> None:
    @app.before_request
    def begin() -> None:
        if not app.extensions["anno.is_play"](request.path) and is_teacher_at_work():
            g.giving_way = ExitStack()
            g.giving_way.enter_context(giving_way())

    @app.teardown_request
    def end(_error: BaseException | None) -> None:
        if stack := g.pop("giving_way", None):
            stack.close()
