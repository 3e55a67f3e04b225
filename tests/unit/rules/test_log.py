"""The log of a function's effects."""

import memrefkit as mk
from memrefkit.analysis.calls.callees import Callees
from memrefkit.analysis.events import Access, Allocate, Expose, Release
from memrefkit.analysis.integers.atoms import Trip
from memrefkit.analysis.integers.path import steps_to
from memrefkit.analysis.walk import walk_unit
from memrefkit.ir.symbols import SymbolTables

TEXT = """func.func @f(%flag: i1, %x: f32) {
  %a = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    scf.if %flag {
      memref.store %x, %a[%i] : memref<8xf32>
    }
  }
  "other.maybe"() ({
    affine.store %x, %a[0] : memref<8xf32>
    "other.end"() : () -> ()
  }) : () -> ()
  "other.use"(%a) : (memref<8xf32>) -> ()
  memref.dealloc %a : memref<8xf32>
  return
}"""


def test_entries_know_when_they_may_and_must_happen():
    (function,) = mk.parse(TEXT).walk("func.func")
    symbols = SymbolTables()
    state = walk_unit(function, symbols, Callees(symbols, [function]), frozenset())
    log, flag = state.log, state.condition(function.arguments[0])
    assert list(map(type, log.entries)) == [Allocate, Access, Access, Expose, Release]
    allocation = log.entries[0].buffer.places[0].allocation
    guarded, unsure = log.on(allocation, Access)

    trip, test = steps_to(guarded.path)
    assert (test, type(trip), trip.span, guarded.indices) == (flag, Trip, 8, [trip])
    happened = [log.has_happened(one, allocation) for one in (guarded, unsure, log.entries[-1])]
    assert happened == [flag, False, True]
