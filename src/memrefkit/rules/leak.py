from __future__ import annotations

from memrefkit.analysis.events import Allocate, End
from memrefkit.analysis.integers.conditions import FOREIGN, Unknown, inequalities
from memrefkit.analysis.integers.substitution import Substitution
from memrefkit.analysis.integers.terms import Atom
from memrefkit.analysis.memory.footprints import atoms_of
from memrefkit.analysis.memory.leaks import Leak, Leaks
from memrefkit.analysis.state import State
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import name_of, note

_NAME = "leak"


def _check(context: Context, event: End) -> None:
    state = context.state
    heap = [one for one in state.log.allocations if one.allocation.kind == "heap"]
    leaks = Leaks(state)
    # Other rules do not trust such a number, as it may be a size; but a status can go either way.
    answers = {atom for one in state.calls.answers for atom in atoms_of([], one) or ()}
    trusting = Substitution(lambda atom: _trusted(atom) if atom in answers else None)
    with context.path.set_aside():
        for made in (one for one in heap if one.scope.is_live and not one.buffer.is_suspect):
            for leak in leaks.of(made):
                if _may_be_impossible(state, leak):
                    continue
                tests = [*map(trusting.condition, leak.tests)]
                if _report(context, made, Leak(leak.end, trusting.steps(leak.steps), tests)):
                    break


def _trusted(atom: Atom) -> Unknown | None:
    if not isinstance(atom, Unknown):
        return None
    return Unknown(atom.name, FOREIGN, atom.depth, atom.low, atom.high)


def _may_be_impossible(state: State, leak: Leak) -> bool:
    """Two loads, or two tests of floats, may depend on each other in ways that we do not see."""
    arguments = state.unit.arguments if isinstance(state.unit, FunctionLike) else ()
    names = {one.name for one in arguments}
    atoms = atoms_of(leak.steps)
    unknowns = [one for one in atoms or () if isinstance(one, Unknown) and not one.is_size]
    others = [one for one in unknowns if one.name not in names]
    return atoms is None or (bool(leak.tests) and len(others) > 1)


def _report(context: Context, made: Allocate, leak: Leak) -> bool:
    shown = [term for test in leak.tests for term in inequalities(test)]
    with context.path.extended(leak.steps):
        if (witness := context.certain(True, *shown)) is None:
            return False
    is_return = isinstance(leak.end.parent_op, FunctionLike)
    where = "the function returns" if is_return else "a trip of the loop ends"
    message = f"{name_of(made.buffer)} is not freed, returned or handed on before {where}"
    with context.state.inside(made.call):
        context.report(_NAME, made.op, witness, message, note(f"{where} here", leak.end))
    return True


RULE = Rule(
    _NAME,
    "a heap buffer that is never freed",
    """
    On some path, a heap buffer is not freed, returned or handed on. It is handed on if it is stored
    in memory, if its address is taken, or if an opaque op or a function with no body gets it. A
    buffer that a callee returns is reported at the call. So is one that a callee does not free.

    IR leaks by design until deallocation has run, so the rule runs only when selected.
    """,
    bad="""
    func.func @through_scratch(%from: memref<64xi8>, %to: memref<64xi8>, %is_wanted: i1) {
      %scratch = memref.alloc() : memref<64xi8>
      scf.if %is_wanted {
        memref.copy %from, %scratch : memref<64xi8> to memref<64xi8>
        memref.copy %scratch, %to : memref<64xi8> to memref<64xi8>
        memref.dealloc %scratch : memref<64xi8>
      }
      return
    }
    """,
    good="""
    func.func @through_scratch(%from: memref<64xi8>, %to: memref<64xi8>, %is_wanted: i1) {
      %scratch = memref.alloc() : memref<64xi8>
      scf.if %is_wanted {
        memref.copy %from, %scratch : memref<64xi8> to memref<64xi8>
        memref.copy %scratch, %to : memref<64xi8> to memref<64xi8>
      }
      memref.dealloc %scratch : memref<64xi8>
      return
    }
    """,
    checks={End: _check},
    severity="warning",
    is_certain=False,
)
