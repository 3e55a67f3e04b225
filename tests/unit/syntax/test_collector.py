"""Reading hides a large module from the garbage collector, which must still free it."""

import gc
import weakref

import memrefkit as mk

LARGE = "".join(f"%v{n} = memref.alloc() : memref<4xf32>\n" for n in range(20_000))


def test_large_modules_do_not_pile_up():
    modules = [weakref.ref(mk.parse(LARGE)) for _ in range(20)]
    assert sum(module() is not None for module in modules) < 10


def test_the_collector_is_left_as_it_was():
    mk.parse(LARGE)
    assert (gc.isenabled(), gc.get_freeze_count()) == (True, 0)
    gc.disable()
    try:
        mk.parse(LARGE)
        assert not gc.isenabled()
    finally:
        gc.enable()
