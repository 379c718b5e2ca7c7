"""Collecting garbage between presses."""

import gc
import weakref

from anno.live import collecting


class Knot:
    def __init__(self):
        self.itself = self


def test_garbage_that_has_grown_old_is_collected_in_the_end():
    knot = Knot()
    gone = weakref.ref(knot)
    gc.collect()  # Now it is of the oldest generation.
    del knot
    gc.disable()
    try:
        collecting.collect_if_due()
        assert gone() is not None
        for _ in range(130):
            for _ in range(6000):
                Knot()
            collecting.collect_if_due()
        assert gone() is None
    finally:
        gc.enable()
