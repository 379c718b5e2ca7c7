"""The long file that was last looked over, kept for a while so that mending a row does not read it all again."""

import threading
from typing import NamedTuple

from flask import current_app

from anno.formats.interpreting.reading import Memory
from anno.formats.laying_out.source import Source

FEWEST_ROWS = 500
_KEPT_SECONDS = 900
_NAME = "anno.preview"


class Preview(NamedTuple):
    edition: int
    source: Source  # Whoever changes it takes a copy.
    memory: Memory


def recall(import_id: int) -> Preview | None:
    kept_id, preview, _ = current_app.extensions.get(_NAME, (None, None, None))
    return preview if kept_id == import_id else None


def keep(import_id: int, preview: Preview) -> None:
    """Only one, since the longest takes some 50 MB."""
    if sum(len(grid.rows) for grid in preview.source.grids) >= FEWEST_ROWS:
        forget()
        timer = threading.Timer(_KEPT_SECONDS, current_app.extensions.pop, [_NAME, None])
        timer.daemon = True
        current_app.extensions[_NAME] = (import_id, preview, timer)
        timer.start()


def forget(import_id: int | None = None) -> None:
    kept_id, _, timer = current_app.extensions.get(_NAME, (None, None, None))
    if timer and import_id in (None, kept_id):
        timer.cancel()
        current_app.extensions.pop(_NAME, None)
