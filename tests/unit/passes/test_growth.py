"""Ten times the chain takes at most twelve times the work, counted in function calls."""

import sys

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.pass_manager.catalog import find_pass, pass_names

ANY_STRIDES = "memref<?x?xf32, strided<[?, ?]>>"
LINKS = {
    "subview": lambda b, view, n, k: b.subview(view, [n, b.constant(k)], [n, n]),
    "cast": lambda b, view, n, k: b.cast(view, "memref<?x?xf32>" if k % 2 else ANY_STRIDES),
    "transpose": lambda b, view, n, k: b.subview(b.transpose(view), [n, 1], [n, n]),
    "reshape": lambda b, view, n, k: b.expand_shape(
        b.collapse_shape(view, [[0, 1]]), [[0, 1]], [b.add(n, k), b.add(n, 1)]
    ),
}


def chain(link, length):
    module = mk.ModuleOp.build()
    b = mk.Builder(module)
    with b.function("f", ["memref<?x?xf32>", "index"]) as function:
        view, n = function.arguments
        for k in range(length):
            view = LINKS[link](b, view, n, k)
            b.store(1.0, view, [b.dim(view, 0), k])
    return module


def calls(function, *arguments):
    count = 0

    def tick(frame, event, argument):
        nonlocal count
        count += 1

    sys.setprofile(tick)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize("link", LINKS)
@pytest.mark.parametrize("name", pass_names())
def test_a_pass_is_linear(name, link):
    short, long = (calls(find_pass(name), chain(link, length)) for length in (30, 300))
    assert long <= 12 * short


@pytest.mark.parametrize("link", ["subview", "transpose", "reshape"])
def test_accesses_reach_the_start_of_a_long_chain(link):
    module = chain(link, 40)
    mk.PassManager(["fold-memref-alias-ops"]).run(module)
    assert {store.memref.op for store in module.walk("memref.store")} == {None}


@pytest.mark.parametrize("name", ["fold-memref-alias-ops", "expand-strided-metadata"])
def test_a_long_chain_keeps_its_results(name):
    def spiral():
        module = mk.ModuleOp.build()
        b = mk.Builder(module)
        with b.function("f", ["memref<48x48xi32>", "index"]) as function:
            view, n = function.arguments
            for size in range(46, 20, -2):
                view = b.subview(b.transpose(view), [n, 1], [size, size])
                halves = b.expand_shape(view, [[0], [1, 2]], [size, size // 2, 2])
                view = b.collapse_shape(halves, [[0], [1, 2]])
                b.store(size, view, [1, 2])
        return module

    mk.PassManager([name]).run(module := spiral())
    assert mk.compare(spiral(), module, inputs=[np.zeros((48, 48), np.int32), 2]).agrees


def test_building_is_linear():
    assert calls(chain, "subview", 400) <= 12 * calls(chain, "subview", 40)
