"""The index dialect: arithmetic on the type `index`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.messages import incompatible_cast
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import I1, INDEX, IndexType, IntegerType
from memrefkit.ir.constraints import BOOL_ATTR, I1_TYPE, INDEX_ATTR, INDEX_TYPE, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike, Operator
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result

registry.changing_dialects.add("index")
registry.names_without_body.add("#index.cmp_predicate")

_CASTABLE = Constraint(
    "integer or index", Type, lambda type: isinstance(type, IntegerType | IndexType)
)
_PREDICATE = DialectEnum(
    "index.cmp_predicate",
    ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"),
    "index comparison predicate kind",
    "::mlir::index::IndexCmpPredicate",
    is_bare=True,
)


class BinaryOp(Arithmetic):
    lhs = Operand(INDEX_TYPE)
    rhs = Operand(INDEX_TYPE)
    result = Result(INDEX_TYPE)
    assembly_format = "$lhs `,` $rhs attr-dict"

    @classmethod
    def build(cls, lhs: Value, rhs: Value) -> Self:
        return cls([lhs, rhs], [INDEX])


def _binary(class_name: str, computes: Operator) -> type[BinaryOp]:
    name = f"index.{class_name.removesuffix('Op').lower()}"
    members = {"name": name, "computes": computes, "__module__": __name__}
    return register_op(type(class_name, (BinaryOp,), members))


AddOp = _binary("AddOp", "addi")
SubOp = _binary("SubOp", "subi")
MulOp = _binary("MulOp", "muli")
DivSOp = _binary("DivSOp", "divs")
DivUOp = _binary("DivUOp", "divu")
CeilDivSOp = _binary("CeilDivSOp", "ceildivs")
CeilDivUOp = _binary("CeilDivUOp", "ceildivu")
FloorDivSOp = _binary("FloorDivSOp", "floordivs")
RemSOp = _binary("RemSOp", "rems")
RemUOp = _binary("RemUOp", "remu")
MaxSOp = _binary("MaxSOp", "maxs")
MaxUOp = _binary("MaxUOp", "maxu")
MinSOp = _binary("MinSOp", "mins")
MinUOp = _binary("MinUOp", "minu")
ShlOp = _binary("ShlOp", "shl")
ShrSOp = _binary("ShrSOp", "shrs")
ShrUOp = _binary("ShrUOp", "shru")
AndOp = _binary("AndOp", "andi")
OrOp = _binary("OrOp", "ori")
XOrOp = _binary("XOrOp", "xori")


class CastOp(Arithmetic):
    """From an integer to an index, or back."""

    source = Operand(_CASTABLE)
    result = Result(_CASTABLE)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, type: Type = INDEX) -> Self:
        return cls([source], [type])

    def verify_types(self) -> None:
        source, result = self.source.type, self.result.type
        if (source == INDEX) == (result == INDEX):
            raise self.error(incompatible_cast([source], result))


@register_op
class CastSOp(CastOp):
    name = "index.casts"
    computes = "casts"


@register_op
class CastUOp(CastOp):
    name = "index.castu"
    computes = "castu"


@register_op
class CmpOp(Arithmetic):
    name = "index.cmp"
    computes = "cmpi"

    pred = Attr(_PREDICATE)
    lhs = Operand(INDEX_TYPE)
    rhs = Operand(INDEX_TYPE)
    result = Result(I1_TYPE)
    assembly_format = "`` $pred `(` $lhs `,` $rhs `)` attr-dict"

    @classmethod
    def build(cls, predicate: str, lhs: Value, rhs: Value) -> Self:
        if predicate not in _PREDICATE.words:
            raise VerifyError(f"'{cls.name}' op has no predicate '{predicate}'")
        return cls([lhs, rhs], [I1], {"pred": _PREDICATE.attribute(predicate)})

    @property
    def predicate(self) -> str:
        return _PREDICATE.word(self.pred)


@register_op
class SizeOfOp(ConstantLike):
    """The bits of an index, which for us are 64."""

    name = "index.sizeof"

    result = Result(INDEX_TYPE)
    assembly_format = "attr-dict"

    @classmethod
    def build(cls) -> Self:
        return cls((), [INDEX])

    @property
    def constant(self) -> Attribute:
        return IntegerAttr(64, INDEX)


@register_op
class ConstantOp(ConstantLike):
    name = "index.constant"

    value = Attr(INDEX_ATTR)
    result = Result(INDEX_TYPE)
    assembly_format = "attr-dict $value"

    @classmethod
    def build(cls, value: int) -> Self:
        return cls((), [INDEX], {"value": IntegerAttr(value, INDEX)})

    @property
    def constant(self) -> Attribute:
        return self.value

    def result_names(self) -> Iterable[str | None]:
        return (f"idx{self.value.value}",)


@register_op
class BoolConstantOp(ConstantLike):
    name = "index.bool.constant"

    value = Attr(BOOL_ATTR)
    result = Result(I1_TYPE)
    assembly_format = "attr-dict $value"

    @classmethod
    def build(cls, value: bool) -> Self:
        return cls((), [I1], {"value": IntegerAttr(value, I1)})

    @property
    def constant(self) -> Attribute:
        return self.value

    def result_names(self) -> Iterable[str | None]:
        return (str(self.value),)
