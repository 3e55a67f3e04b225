"""What the vector ops share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeAlias

from memrefkit.dialects.messages import incompatible_results
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I1, I64, VectorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.schema import Operand
from memrefkit.ir.syntax_fault import IsOpaque

#: The size of a dim, and whether it is scalable.
Dim: TypeAlias = tuple[int, bool]

VECTOR = Constraint("vector of any type values", VectorType)
VECTOR_WITH_DIMS = Constraint(VECTOR.summary, VectorType, lambda type: type.shape)
FIXED_VECTOR = Constraint(
    f"fixed-length {VECTOR.summary}", VectorType, lambda type: not type.scalable
)
MASK = Constraint(
    "vector of 1-bit signless integer values", VectorType, lambda type: type.element_type == I1
)
MASK_WITH_DIMS = Constraint(MASK.summary, VectorType, lambda type: type.shape and MASK.holds(type))

#: A position that gives poison.
POISON = -1


def vector_type(value: Value) -> VectorType:
    if not isinstance(value.type, VectorType):
        raise VerifyError(f"expected a vector, but got '{value.type}'")
    return value.type


def element_of(type: Type) -> Type:
    """A scalar is its own element."""
    element: Type = getattr(type, "element_type", type) if hasattr(type, "rank") else type
    return element


def dims_of(type: Type) -> list[Dim]:
    """A scalar has none."""
    if not isinstance(type, VectorType):
        return []
    return [(size, dim in type.scalable) for dim, size in enumerate(type.shape)]


def vector_of(dims: Sequence[Dim], element: Type) -> VectorType:
    scalable = [position for position, (_, is_scalable) in enumerate(dims) if is_scalable]
    return VectorType([size for size, _ in dims], element, scalable)


def vector_or_scalar(dims: Sequence[Dim], element: Type) -> Type:
    return vector_of(dims, element) if dims else element


def with_element(type: VectorType, element: Type) -> VectorType:
    return VectorType(type.shape, element, type.scalable)


def shown(dim: Dim) -> str:
    return f"[{dim[0]}]" if dim[1] else str(dim[0])


def unmet(op: Operation, claim: str, cause: object = None) -> VerifyError:
    return op.error(f"failed to verify that {claim}", cause=cause)


def check_same_element(op: Operation, model: Value, value: Value, subject: str) -> None:
    """`subject` names the two, as in "operand and result"."""
    element = element_of(model.type)
    if element_of(value.type) != element:
        raise unmet(op, f"{subject} have same element type", other_element(value, element))


def other_element(value: Value, element: Type) -> WrongType | None:
    rule = "the op does not convert elements"
    if not isinstance(value.type, VectorType):
        return WrongType(value, element, rule)
    try:
        return WrongType(value, with_element(value.type, element), rule)
    except VerifyError:
        return None


def check_same_type(op: Operation, names: str, model: Value, others: Iterable[Value]) -> None:
    for value in others:
        if value.type != model.type:
            cause = WrongType(value, model.type, f"these have one type: {names}")
            raise unmet(op, f"all of {{{names}}} have same type", cause)


def not_as_inferred(op: Operation, inferred: Type, rule: str) -> VerifyError:
    return op.error(
        incompatible_results([inferred], [op.results[0].type]),
        cause=WrongType(op.results[0], inferred, rule),
    )


def integers_in(array: Attribute) -> list[int]:
    """Those of an older op's plain array."""
    items = getattr(array, "items", ())
    numbers = [item.value for item in items if isinstance(item, IntegerAttr)]
    if not isinstance(array, ArrayAttr) or len(numbers) != len(items):
        raise IsOpaque
    return numbers


class ListingOp(Operation):
    """An op with one dense array, which was a plain one under its `earlier_properties`."""

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        draft, (old, *_) = super().complete_generic(draft), cls.earlier_properties
        written = draft.attributes.get(old)
        (name,) = [one.name for one in cls.schema.attributes if one.constraint is I64_ARRAY_ATTR]
        if written is None or (name in draft.attributes and not isinstance(written, ArrayAttr)):
            return draft
        if not isinstance(written, DenseArrayAttr):
            written = DenseArrayAttr(I64, integers_in(written))
        attributes = {key: value for key, value in draft.attributes.items() if key != old}
        problem = f"has '{name}' as a dense array"
        return draft.replace(attributes={**attributes, name: written}, outdated=problem)


class Masking(Operation):
    """An op that masks the one in its region."""

    # An annotation only, so that the subclass orders its operands.
    mask: Operand


class Maskable(Operation):
    """An op that may stand in a `vector.mask`."""

    #: The mask may say what the lanes that are off give.
    takes_passthru: ClassVar[bool] = False
    mask_rule: ClassVar[str] = "the mask has a lane for each lane of the result"

    def mask_type(self) -> VectorType:
        return with_element(vector_type(self.results[0]), I1)

    @property
    def enclosing_mask(self) -> Value | None:
        parent = self.parent_op
        return parent.mask if isinstance(parent, Masking) else None
