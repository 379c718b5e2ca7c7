"""Python's garbage is collected between presses. Left alone, it would stop most of a hall's for some 5 ms."""

import gc

_DUE = 5_000  # New objects.
_OVERDUE = 30_000  # More than a hall's press makes.
_OLDER_EVERY = 10  # As Python has it.


def take_over() -> None:
    """At the start. A full collection of all that was imported would take longer than a press, so that is left out."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(_OVERDUE)


def collect_if_due() -> None:
    new, young_collections, middle_collections = gc.get_count()
    if new < _DUE:
        return
    if middle_collections >= _OLDER_EVERY:
        gc.collect()
    else:
        gc.collect(1 if young_collections >= _OLDER_EVERY else 0)
