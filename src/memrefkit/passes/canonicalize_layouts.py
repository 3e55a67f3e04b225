"""`--canonicalize-layouts`

Values that must have one type, such as a call's operand and the callee's argument, form a class.
A class changes as a whole, unless it reaches an op whose rules we do not know.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache

from memrefkit.dialects import affine, func, memref
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.graphs import connected
from memrefkit.ir.builtin.attributes import TypeAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.control import Forwarding, LoopLike
from memrefkit.ir.interfaces.effects import Access, Free
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables
from memrefkit.layout.symbolic import is_same_function
from memrefkit.passes.common.folding import verifies
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.rewriter import Rewriter
from memrefkit.syntax.symbol_uses import symbols_named_by

#: The member of the class that stays as it is.
_FIXED = "fixed"


def canonicalize_layouts(module: ModuleOp) -> None:
    """Write strided affine maps as strided<>, and identities as no layout."""
    ordered = in_definition_order(module)
    classes = _Classes(module, ordered)
    for op in module.walk():
        for value in _defined_by(op):
            if (type := classes.new_type(value, value.type)) != value.type:
                value.set_type(type)
        if isinstance(op, func.FuncOp):
            inputs, results = (
                [classes.new_type((op, side, at), type) for at, type in enumerate(types)]
                for side, types in (("in", op.signature.inputs), ("out", op.signature.results))
            )
            op.set_attribute("function_type", TypeAttr(FunctionType(inputs, results)))
        elif isinstance(op, memref.GlobalOp):
            op.set_attribute("type", TypeAttr(classes.new_type(op, op.type)))
    rewriter = Rewriter()
    for op in ordered:
        if isinstance(op, memref.ReassociatingOp | memref.TransposeOp):
            _respell(op, classes.is_alone(op.result), rewriter)


@lru_cache(maxsize=4096)
def _canonical(type: Type) -> Type:
    return type.canonical() if isinstance(type, MemRefType) and type.is_strided else type


def _respell(op: memref.RankedViewOp, is_alone: bool, rewriter: Rewriter) -> None:
    """These ops take just one spelling of their result type, and it follows from the source's."""
    try:
        op.verify_types()
    except VerifyError:
        wanted, required = op.result_type, op.infer_result_type(op.source_type)
        assert isinstance(required, MemRefType)
        if not (is_alone and required.strided == wanted.strided):
            cast = rewriter.after(op).insert(memref.CastOp([op.result], [wanted]))
            rewriter.replace_uses(op.result, cast.result)
        op.result.set_type(required)


def _hands_values_on(op: Operation | None) -> bool:
    """To its results, its regions or its successors; or, as a terminator, to such an op."""
    if isinstance(op, Forwarding | memref.AssumeAlignmentOp):
        return True
    return op is not None and op.is_terminator and _hands_values_on(op.parent_op)


def _respelled(values: Iterable[Value]) -> dict[Value, Type]:
    """Those whose type is not canonical, and that type."""
    return {value: value.type for value in values if _canonical(value.type) != value.type}


def _accessed_alike(op: Operation) -> Collection[Value]:
    """The operands that it only reads, writes or frees, if it verifies with their new types."""
    if not _respelled(op.operands):
        return ()
    effects = op.accesses() if isinstance(op, IndexedAccess) else op.effects()
    accessed = [one.value for one in effects if isinstance(one, Access | Free)]
    written = _respelled(op.operands if isinstance(op, StructuredOp) else accessed)
    for value, type in written.items():
        value.type = _canonical(type)
    is_alike = verifies(op)
    for value, type in written.items():
        value.type = type
    return written if is_alike else ()


def _defined_by(op: Operation) -> Iterator[Value]:
    yield from op.results
    for region in op.regions:
        for block in region.blocks:
            yield from block.arguments


class _Classes:
    """Their members are values, globals, and the places `(function, side, position)`."""

    def __init__(self, module: Operation, ordered: Sequence[Operation]) -> None:
        self._links: list[tuple[Hashable, Hashable]] = [(_FIXED, _FIXED)]
        self._symbols = SymbolTables()
        ops, regular = module.walk(), {module, *ordered}
        self._named_elsewhere = {
            name for op in ops for name in symbols_named_by(op, besides=self._own_reference(op))
        }
        for op in ops:
            self._tie(op)
            if op not in regular:
                self._fix([*op.operands, *op.results])
        self._fixed = next(set(group) for group in connected(self._links) if _FIXED in group)
        self._linked = {member for link in self._links for member in link}

    def new_type(self, member: Hashable, type: Type) -> Type:
        return type if member in self._fixed else _canonical(type)

    def is_alone(self, value: Value) -> bool:
        return value not in self._linked

    def _join(self, first: Hashable, second: Hashable) -> None:
        self._links.append((first, second))

    def _fix(self, members: Iterable[Hashable]) -> None:
        for member in members:
            self._join(member, _FIXED)

    def _join_signature(self, function: Operation, side: str, values: Iterable[Value]) -> None:
        for position, value in enumerate(values):
            self._join(value, (function, side, position))

    def _join_by_type(self, op: Operation, values: Iterable[Value]) -> None:
        """Coarse, but right for any op that hands values on: those of one type keep one type."""
        for value in values:
            if isinstance(value.type, MemRefType):
                self._join(value, (op, value.type))

    def _target(self, op: Operation) -> Operation | None:
        """The function that a call names, or the global that a get_global does."""
        if isinstance(op, memref.GetGlobalOp):
            return op.definition(self._symbols)
        found = self._symbols.lookup(op, op.callee.root) if isinstance(op, func.CallOp) else None
        return found if isinstance(found, func.FuncOp) else None

    def _own_reference(self, op: Operation) -> str:
        if self._target(op) is None:
            return ""
        return "callee" if isinstance(op, func.CallOp) else "name"

    def _tie(self, op: Operation) -> None:
        parent = op.parent_op
        if isinstance(op, func.FuncOp):
            self._join_signature(op, "in", op.arguments)
            if op.symbol_name in self._named_elsewhere:
                self._fix((op, "in", at) for at in range(len(op.signature.inputs)))
                self._fix_results(op)
        elif isinstance(op, memref.GlobalOp):
            self._fix([op] if op.symbol_name in self._named_elsewhere else [])
        elif isinstance(op, func.ReturnOp) and isinstance(parent, func.FuncOp):
            self._join_signature(parent, "out", op.operands)
        elif isinstance(target := self._target(op), func.FuncOp):
            self._join_signature(target, "in", op.operands)
            self._join_signature(target, "out", op.results)
        elif target is not None:
            self._join(op.results[0], target)
        elif isinstance(op, OpaqueOp):
            self._tie_unknown(op)
        elif _hands_values_on(op):
            self._tie_forwarding(op)
        elif isinstance(op, memref.MemRefOp | affine.Access | affine.DmaStartOp | affine.DmaWaitOp):
            self._tie_memref_op(op)
        else:
            self._tie_unknown(op, _accessed_alike(op))

    def _tie_forwarding(self, op: Operation) -> None:
        entries = [block for region in op.regions for block in region.blocks[:1]]
        arguments = [value for block in (*entries, *op.successors) for value in block.arguments]
        self._join_by_type(op, [*op.operands, *op.results, *arguments])
        if op.is_terminator and not op.successors and op.parent_op is not None:
            self._join_by_type(op.parent_op, op.operands)
        elif isinstance(op, Forwarding):
            passed = {value for flow in op.flows() for values in flow.passed for value in values}
            reductions = op.result_reductions() if isinstance(op, LoopLike) else ()
            self._fix(set(op.operands) - passed - {one.initial for one in reductions})

    def _tie_memref_op(self, op: Operation) -> None:
        if isinstance(op, memref.AccessOp | affine.Access):
            # An element may be a memref, and nested types stay as they are.
            element = op.memref_type.element_type
            self._fix(value for value in (*op.operands, *op.results) if value.type == element)
        elif isinstance(op, memref.MemorySpaceCastOp):
            self._join(op.source, op.result)
        elif isinstance(op, memref.GetGlobalOp):
            self._fix(op.results)
        elif isinstance(op, memref.AllocLikeOp) and op.symbols:
            # The operands stand for the map's symbols, which must keep their meaning.
            canonical = _canonical(op.result_type)
            if isinstance(canonical, MemRefType) and not _has_same_symbols(
                op.result_type, canonical
            ):
                self._fix(op.results)

    def _tie_unknown(self, op: Operation, free: Collection[Value] = ()) -> None:
        self._join_by_type(op, free)
        self._fix(value for value in op.operands if value not in free)
        self._fix([*_defined_by(op), *getattr(op, "bindings", ())])
        self._fix(value for block in op.successors for value in block.arguments)
        parent = op.parent_op
        may_yield = isinstance(op, OpaqueOp) or (op.is_terminator and bool(_respelled(op.operands)))
        if may_yield and op.next is None and not op.successors and parent is not None:
            self._fix_results(parent)

    def _fix_results(self, op: Operation) -> None:
        count = len(op.signature.results) if isinstance(op, func.FuncOp) else 0
        self._fix([*op.operands, *op.results, *[(op, "out", at) for at in range(count)]])


def _has_same_symbols(first: MemRefType, second: MemRefType) -> bool:
    ours, theirs = first.affine_map, second.affine_map
    return ours.num_symbols == theirs.num_symbols and is_same_function(ours, theirs)
