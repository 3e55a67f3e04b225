"""Which values may be the dims and the symbols of an affine op.

An op of another dialect may be an affine scope, a constant or pure. Each question takes the answer
that is to be given where that matters, `if_unknown`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from memrefkit.dialects.control_flow import constant_integer
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import IndexType
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.verifier import run_memo
from memrefkit.layout.dynamic import DYNAMIC

_SCOPES = frozenset({"func.func", "builtin.module", "gpu.func", "gpu.launch"})
_LOOPS = frozenset({"affine.for", "affine.parallel"})
_INDEX_ARITHMETIC = frozenset(
    {"affine.apply", "affine.delinearize_index", "affine.linearize_index"}
)
#: The dialects of which we know each op that is a scope, and each that is pure.
_KNOWN_DIALECTS = (
    *("affine.", "scf.", "memref.", "arith.", "math.", "cf.", "func.", "builtin."),
    *("gpu.", "index.", "ub."),
)
#: The divisors with which these ops cannot be speculated, besides any that is no constant.
_UNSAFE_DIVISORS = {
    "arith.divui": (0,),
    "arith.ceildivui": (0,),
    "arith.divsi": (0, -1),
    "arith.ceildivsi": (0, -1),
}
_DIVISIONS = frozenset({"divs", "divu", "ceildivs", "ceildivu", "floordivs", "rems", "remu"})


def is_valid_dim(value: Value, user: Operation, if_unknown: bool = True) -> bool:
    """Whether `user` may take the value as a dim of an affine map."""
    return _Scope(user, if_unknown).allows(value, as_symbol=False)


def is_valid_symbol(value: Value, user: Operation, if_unknown: bool = True) -> bool:
    """Whether `user` may take the value as a symbol of an affine map."""
    return _Scope(user, if_unknown).allows(value, as_symbol=True)


def first_invalid(user: Operation, operands: Sequence[Value], dims: int) -> int | None:
    """The position of the first operand that is not a valid dim, or after `dims`, symbol."""
    scope = None
    for position, value in enumerate(operands):
        # Most are induction variables, or are defined directly in the function.
        owner: Any = value.owner
        try:
            if type(value.owner) is Block:
                holder = owner.parent.parent.name
                if holder in _LOOPS and position < dims and owner.arguments[0] is value:
                    continue
            else:
                holder = owner.parent.parent.parent.name
            if holder in _SCOPES and type(value.type) is IndexType:
                continue
        except AttributeError:  # it is not in a function yet
            pass
        scope = scope or _Scope(user, if_unknown=True)
        if not scope.allows(value, as_symbol=position >= dims):
            return position
    return None


def verify_dims_and_symbols(user: Operation, operands: Sequence[Value], dims: int) -> None:
    position = first_invalid(user, operands, dims)
    if position is not None:
        role = "dimension id" if position < dims else "symbol"
        raise user.error(f"operand cannot be used as a {role}")


def _is_unknown(op: Operation) -> bool:
    return isinstance(op, OpaqueOp) or not op.name.startswith(_KNOWN_DIALECTS)


def _region_of(value: Value) -> Region | None:
    block = value.owner if isinstance(value.owner, Block) else value.owner.parent
    return block.parent if block else None


class _Scope:
    """The nearest affine scope around an op."""

    def __init__(self, user: Operation, if_unknown: bool) -> None:
        self._if_unknown = if_unknown
        #: The regions between the op and the scope. What is defined elsewhere is a symbol.
        self._inner: set[Region | None] = set()
        block = user.parent
        while block and block.parent and not self._is_scope(block.parent.parent):
            self._inner.add(block.parent)
            block = cast("Operation", block.parent.parent).parent
        #: Without it, each link of a long chain of applies would walk the whole chain again.
        self._verdicts: dict[tuple[Value, bool], bool] = run_memo().setdefault(
            (_Scope, block and block.parent, if_unknown), {}
        )

    def _is_scope(self, op: Operation | None) -> bool:
        return op is None or op.name in _SCOPES or (self._if_unknown and _is_unknown(op))

    def allows(self, value: Value, as_symbol: bool) -> bool:
        verdicts = self._verdicts
        pending = [(value, as_symbol)]
        seen = set(pending)
        while pending:
            claim = pending.pop()
            if verdicts.get(claim):
                continue
            needs = None if claim in verdicts else self._needs(*claim)
            if needs is None:
                verdicts[value, as_symbol] = False
                return False
            pending += [need for need in needs if need not in seen]
            seen.update(needs)
        verdicts.update(dict.fromkeys(seen, True))
        return True

    def _needs(self, value: Value, as_symbol: bool) -> list[tuple[Value, bool]] | None:
        """What else must be valid, and as what, for the value to be; None if it cannot be."""
        op = value.owner
        if isinstance(op, Operation) and _is_unknown(op):
            is_index = isinstance(value.type, IndexType)
            return [] if is_index and self._if_unknown else None
        if not isinstance(value.type, IndexType):
            return None
        if _region_of(value) not in self._inner:
            return []
        if isinstance(op, Block):
            loop = op.parent_op
            is_variable = loop and loop.name in _LOOPS
            if is_variable and cast("Operation", loop).name == "affine.for":
                is_variable = op.arguments[0] is value
            return [] if is_variable and not as_symbol else None
        if op.name in _INDEX_ARITHMETIC:
            return [(operand, as_symbol) for operand in op.operands]
        if op.name == "memref.dim" and len(op.operands) == 2:
            sizes = self._sizes_behind(*op.operands)
            return None if sizes is None else [(size, True) for size in sizes]
        return [(operand, True) for operand in op.operands] if self._is_pure(op) else None

    def _sizes_behind(self, memref: Value, index: Value) -> Sequence[Value] | None:
        """The operand, if any, that gave a memref the size that `memref.dim` asks for."""
        region = _region_of(memref)
        if region is None or self._is_scope(region.parent):
            return ()
        op, dim = memref.op, constant_integer(index)
        while op and op.name == "memref.cast" and op.operands:
            op = op.operands[0].op if isinstance(op.operands[0].type, MemRefType) else None
        if op is None:
            return None
        if _is_unknown(op) or (index.op and _is_unknown(index.op)):
            return () if self._if_unknown else None
        if op.name not in ("memref.alloc", "memref.view", "memref.subview") or dim is None:
            return None
        type = op.results[0].type if op.results else None
        if not isinstance(type, MemRefType) or not 0 <= dim < type.rank:
            return None
        if type.shape[dim] is not DYNAMIC:
            return ()
        return _dynamic_sizes(op)[type.shape[:dim].count(DYNAMIC) :][:1]

    def _is_pure(self, op: Operation) -> bool:
        if op.regions:
            return all(
                self._if_unknown if _is_unknown(inner) else _is_speculatable(inner)
                for inner in op.walk()
            )
        return _is_speculatable(op)


def _dynamic_sizes(op: Operation) -> Sequence[Value]:
    if op.name == "memref.view":
        return op.operands[2:]
    segments = getattr(op.attributes.get("operandSegmentSizes"), "values", ())
    position = 0 if op.name == "memref.alloc" else 2
    return op.operands[sum(segments[:position]) : sum(segments[: position + 1])]


def _is_speculatable(op: Operation) -> bool:
    """Whether the op itself, apart from the ops in its regions, may run where it did not."""
    if op.name in _UNSAFE_DIVISORS and op.operands:
        return constant_integer(op.operands[-1]) not in (None, *_UNSAFE_DIVISORS[op.name])
    if op.dialect == "index" and isinstance(op, Arithmetic) and op.computes in _DIVISIONS:
        return False
    if op.name == "scf.for":
        return len(op.operands) > 2 and constant_integer(op.operands[2]) == 1
    if op.name == "affine.for":
        return getattr(op.attributes.get("step"), "value", None) == 1
    return op.is_pure or op.is_terminator or op.name in ("scf.if", "affine.if", "affine.parallel")
