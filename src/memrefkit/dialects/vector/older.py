"""The vector ops as earlier releases write them."""

from __future__ import annotations

from memrefkit.dialects.shaped.mixed import static_array
from memrefkit.dialects.vector.base import VECTOR, VECTOR_WITH_DIMS, integers_in
from memrefkit.dialects.vector.elements import POSITION, ExtractOp, InsertOp, part_type
from memrefkit.dialects.vector.reductions import ReductionOp
from memrefkit.dialects.vector.shapes import BroadcastOp, InterleaveOp, doubled
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, StringAttr
from memrefkit.ir.builtin.types import INDEX, VectorType
from memrefkit.ir.constraints import ANY_TYPE
from memrefkit.ir.directives import Derived, Directive, element_type_of
from memrefkit.ir.element import Type
from memrefkit.ir.releases import other_form
from memrefkit.ir.schema import Operand, Result
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout.dynamic import DYNAMIC


def _extracted(source: VectorType, position: DenseArrayAttr) -> Type:
    return part_type(source, len(position.values))


def _literals(written: ArrayAttr) -> DenseArrayAttr:
    return static_array(integers_in(written))


def _lone_index(written: tuple[str | None, Type | None]) -> tuple[list[str], DenseArrayAttr]:
    name, type = written
    if name is None:
        return [], static_array(())
    if type != INDEX:  # it would need a cast
        raise IsOpaque
    return [name], static_array([DYNAMIC])


_TYPED_POSITION = Directive("array_attribute", lambda written: ((), _literals(written)))
_LONE_INDEX = Directive("vector_lone_index", _lone_index)
_OLD_POSITION = "custom<old_position>($dynamic_position, $static_position)"


@other_form("needs the result type too")
class _ExtractWithOneType(ExtractOp):
    result = Result(ANY_TYPE, Derived(_extracted, "source", "static_position"))
    assembly_format = f"$source {POSITION} attr-dict `:` type($source)"


@other_form("needs the result type too, and has no types in its position")
class _ExtractAtTypedPosition(ExtractOp):
    result = Result(ANY_TYPE, Derived(_extracted, "source", "static_position"))
    old_position = _TYPED_POSITION
    assembly_format = f"$source {_OLD_POSITION} attr-dict `:` type($source)"


@other_form("has no types in its position")
class _InsertAtTypedPosition(InsertOp):
    old_position = _TYPED_POSITION
    assembly_format = (
        f"$value `,` $dest {_OLD_POSITION} attr-dict `:` type($value) `into` type($dest)"
    )


@other_form()
class _ExtractElement(ExtractOp):
    name = "vector.extractelement"
    result = Result(ANY_TYPE, element_type_of("source"))
    old_position = _LONE_INDEX
    assembly_format = f"$source {_OLD_POSITION} attr-dict `:` type($source)"


@other_form()
class _InsertElement(InsertOp):
    name = "vector.insertelement"
    value = Operand(ANY_TYPE, element_type_of("dest"))
    old_position = _LONE_INDEX
    assembly_format = f"$value `,` $dest {_OLD_POSITION} attr-dict `:` type($dest)"


@other_form()
class _Splat(BroadcastOp):
    name = "vector.splat"
    source = Operand(ANY_TYPE, element_type_of("result"))
    result = Result(VECTOR)
    assembly_format = "$source attr-dict `:` type($result)"


@other_form("needs the result type too")
class _InterleaveWithOneType(InterleaveOp):
    result = Result(VECTOR_WITH_DIMS, Derived(doubled, "lhs"))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"


@other_form("has its kind in angle brackets")
class _ReductionByString(ReductionOp):
    quoted = Directive("string", StringAttr)
    assembly_format = """
        custom<quoted>($kind_attr) `,` $source (`,` $acc^)? attr-dict
        `:` type($source) `into` type($result)
    """
