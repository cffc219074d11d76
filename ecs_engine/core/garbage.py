"""Keeps Python's garbage collector out of the way while many lasting objects are made."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_PER_COLLECTION = 200_000
"""At the usual rate, looking for garbage takes a tenth of the time that importing or compiling does."""


@contextmanager
def collecting_rarely() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(usual[0] and max(usual[0], OBJECTS_PER_COLLECTION))
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This moves the new objects to the oldest generation without looking at them.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*usual)
