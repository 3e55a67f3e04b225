"""`arith.constant`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from memrefkit.dialects.arith import traits
from memrefkit.ir.builtin.attributes import (
    DialectAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
    TypedDialectAttr,
)
from memrefkit.ir.builtin.types import F64, I1, INDEX, FloatType, IntegerType, NoneType, VectorType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Derived
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Result


def _type_of(attribute: Attribute) -> Type | None:
    if isinstance(attribute, (StringAttr, DialectAttr)):
        return getattr(attribute, "type", None) or NoneType()
    return None if isinstance(attribute, TypeAttr) else getattr(attribute, "type", None)


def _written_type(attribute: Attribute) -> Type:
    type = _type_of(attribute)
    if type is None:
        raise SyntaxFault("invalid kind of attribute specified", in_op=True)
    return type


@register_op
class ConstantOp(ConstantLike):
    name = "arith.constant"

    value = Attr(Constraint("TypedAttr instance", Attribute, _type_of, is_class=True))
    result = Result(type=Derived(_written_type, "value"))
    assembly_format = "attr-dict $value"

    @classmethod
    def build(cls, value: Attribute | float, type: Type | None = None) -> ConstantOp:
        """With no type, a bool is an `i1`, an int an `index` and a float an `f64`."""
        if isinstance(value, Attribute):
            attribute = value
        elif isinstance(value, float) or isinstance(type, FloatType):
            attribute = FloatAttr.of(value, type or F64)
        else:
            attribute = IntegerAttr(value, type or (I1 if isinstance(value, bool) else INDEX))
        op = cls((), [type or _type_of(attribute) or NoneType()], {"value": attribute})
        cls.schema.verify(op)
        op.verify_types()
        return op

    @property
    def constant(self) -> Attribute:
        return self.value

    def verify_types(self) -> None:
        value: Any = self.value
        type = self.result.type
        if _type_of(value) != type:
            raise self.error("failed to verify that all of {value, result} have same type")
        if isinstance(type, IntegerType) and type.signedness:
            raise self.error("integer return type must be signless")
        # Another dialect's attribute may well hold the elements of a shaped type.
        if isinstance(value, (StringAttr, DialectAttr)) or (
            isinstance(value, TypedDialectAttr)
            and not (isinstance(type, traits.SHAPED) or traits.is_undecidable(type))
        ):
            raise self.error("value must be an integer, float, or elements attribute")
        if isinstance(type, VectorType) and type.scalable and not getattr(value, "is_splat", False):
            raise self.error(
                "intializing scalable vectors with elements attribute is not supported unless "
                "it's a vector splat"
            )

    def result_names(self) -> Iterable[str | None]:
        value = self.attributes["value"]
        if not isinstance(value, IntegerAttr):
            return ("cst",)
        if not isinstance(value.type, IntegerType):
            return (f"c{value.value}",)
        return (str(value) if value.type.width == 1 else f"c{value.value}_{value.type}",)


def constant_integer(value: Value) -> int | None:
    """The number, if the value is an integer or index `arith.constant`."""
    op = value.owner
    attribute = op.attributes.get("value") if isinstance(op, ConstantOp) else None
    return attribute.value if isinstance(attribute, IntegerAttr) else None
