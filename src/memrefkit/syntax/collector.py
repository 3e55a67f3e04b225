"""Keeping the garbage collector from going over a module that was only just read.

All that reading allocates lives on, so collections during it find nothing, and the one that would
follow it costs as much as the reading did.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 50_000

#: Objects that were put in the oldest generation behind the collector's back.
_uncounted = 0


@contextmanager
def collector_paused() -> Iterator[None]:
    global _uncounted
    if not gc.isenabled():
        yield
        return
    # The collector's own rule for a full collection, which it cannot apply to those objects.
    if _uncounted and _uncounted > sys.getallocatedblocks() // 4:
        gc.collect()
        _uncounted = 0
    gc.disable()
    try:
        yield
    finally:
        made = gc.get_count()[0]
        if made > _MANY_OBJECTS and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # which leaves everything in the oldest generation, unvisited
            _uncounted += made
        gc.enable()
