"""Atomic read-modify-write ops."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memrefkit.dialects.common import ValueYield
from memrefkit.dialects.memref.access import AccessOp
from memrefkit.dialects.memref.base import (
    MemRefOp,
    ranked_type,
)
from memrefkit.dialects.regions import terminator_of, verify_optional_block
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import DialectType, FloatType, IntegerType
from memrefkit.ir.constraints import INDEX_TYPE, Constraint
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import element_type_of
from memrefkit.ir.element import Type
from memrefkit.ir.enums import IntegerEnum
from memrefkit.ir.interfaces.effects import Effect, Read, Write
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, RegionField, Result, VariadicOperand

#: In the order of their numbers in the generic form.
ATOMIC_KINDS = (
    *("addf", "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu"),
    *("minimumf", "minnumf", "mins", "minu", "mulf", "muli", "ori", "xori"),
)
#: The names that two kinds had before release 18.
RENAMED_KINDS = {"maxf": "maximumf", "minf": "minimumf"}
# MLIR does not check the type for the last two.
_KINDS_FOR_ANY_NUMBER = "assign", "maxnumf", "minnumf"

# A dialect's type may be a floating-point type.
_FLOAT_TYPES = FloatType, DialectType


def _is_number(type: Type) -> bool:
    return isinstance(type, _FLOAT_TYPES) or (isinstance(type, IntegerType) and not type.signedness)


_NUMBER = Constraint("signless integer or floating-point", Type, _is_number)
_NUMBERS = Constraint(
    f"memref of {_NUMBER.summary} values", MemRefType, lambda type: _is_number(type.element_type)
)
_KIND_ATTR = IntegerEnum(ATOMIC_KINDS, renamed=RENAMED_KINDS)


@register_op
class AtomicRMWOp(AccessOp):
    """Combines `value` into an element, and gives what the element was before."""

    name = "memref.atomic_rmw"

    kind_attr = Attr(_KIND_ATTR, "kind")
    value = Operand(_NUMBER)
    memref = Operand(_NUMBERS)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(_NUMBER)
    assembly_format = """
        $kind_attr $value `,` $memref `[` $indices `]` attr-dict `:` `(` type($value) `,`
        type($memref) `)` `->` type($result)
    """

    @classmethod
    def build(
        cls, kind: str, value: Value, memref: Value, indices: Iterable[Value] = ()
    ) -> AtomicRMWOp:
        if kind not in ATOMIC_KINDS:
            raise VerifyError(f"expected one of {', '.join(ATOMIC_KINDS)}, but got {kind!r}")
        attributes = {"kind": _KIND_ATTR.attribute(kind)}
        return cls([value, memref, *indices], [value.type], attributes)

    @property
    def kind(self) -> str:
        """One of `ATOMIC_KINDS`."""
        return ATOMIC_KINDS[self.kind_attr.value]

    def effects(self) -> Iterable[Effect]:
        yield Read(self.memref, self.element, self.result, is_atomic=True)
        yield Write(self.memref, self.element, is_atomic=True)

    def verify_types(self) -> None:
        type = self.value.type
        if type != self.result.type:
            raise self.error("failed to verify that all of {value, result} have same type")
        if type != self.memref_type.element_type:
            raise self.error("failed to verify that value type matches element type of memref")
        if len(self.indices) != self.memref_type.rank:
            message = "expects the number of subscripts to be equal to memref rank"
            raise self.wrong_index_count(message)
        if self.kind in _KINDS_FOR_ANY_NUMBER:
            return
        if self.kind.endswith("f") and not isinstance(type, _FLOAT_TYPES):
            raise self.error(f"with kind '{self.kind}' expects a floating-point type")
        if not self.kind.endswith("f") and not isinstance(type, IntegerType):
            raise self.error(f"with kind '{self.kind}' expects an integer type")


@register_op
class GenericAtomicRMWOp(AccessOp):
    """Replaces an element with what its body yields for the element's present value."""

    name = "memref.generic_atomic_rmw"
    is_allocation_scope = False

    memref = Operand(_NUMBERS)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(_NUMBER, element_type_of("memref"))
    body_region = RegionField(name="atomic_body")
    assembly_format = "$memref `[` $indices `]` `:` type($memref) $body_region attr-dict"

    @classmethod
    def build(cls, memref: Value, indices: Iterable[Value] = ()) -> GenericAtomicRMWOp:
        """An op with an empty body, which must end in an `AtomicYieldOp`."""
        element = ranked_type(memref).element_type
        return cls([memref, *indices], [element], None, [Region([Block([element])])])

    @property
    def body(self) -> Block:
        return self.body_region.blocks[0]

    @property
    def current_value(self) -> Value:
        return self.body.arguments[0]

    def effects(self) -> Iterable[Effect]:
        yield Read(self.memref, self.element, self.result, is_atomic=True)
        yield Write(self.memref, self.element, is_atomic=True)

    def verify_types(self) -> None:
        if self.result.type != self.memref_type.element_type:
            raise self.error("failed to verify that result type matches element type of memref")

    def verify_context(self) -> None:
        verify_optional_block(self)
        if not self.body_region.blocks or len(self.body.arguments) != 1:
            raise self.error("expected single number of entry block arguments")
        if self.current_value.type != self.result.type:
            raise self.error("expected block argument of the same type result type")
        for op in _effects_in(self):
            message = f"body of '{self.name}' should contain only operations with no side effects"
            raise op.error(message, prefixed=False)

    def verify_regions(self) -> None:
        terminator_of(self, self.body_region, AtomicYieldOp.name)


def _effects_in(parent: Operation) -> Iterator[Operation]:
    """The ops inside that are known to touch memory. An op with regions does what they do."""
    for op in parent.walk()[1:]:
        is_free = op.is_pure or op.is_terminator or isinstance(op, OpaqueOp)
        if isinstance(op, GenericAtomicRMWOp) or not (is_free or op.regions):
            yield op


@register_op
class AtomicYieldOp(ValueYield, MemRefOp):
    name = "memref.atomic_yield"
    parents = ("memref.generic_atomic_rmw",)

    def verify_context(self) -> None:
        parent = self.parent_op
        if not isinstance(parent, GenericAtomicRMWOp) or not parent.results:
            return
        if self.value.type != parent.result.type:
            raise self.error(
                f"types mismatch between yield op: '{self.value.type}' and its parent: "
                f"'{parent.result.type}'"
            )
