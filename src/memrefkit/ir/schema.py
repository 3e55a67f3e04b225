"""The fields that an op class declares. Each is also a named accessor."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from memrefkit.ir.accessors import SEGMENT_SIZES as SEGMENT_SIZES
from memrefkit.ir.accessors import Accessor, AttributeAccessor
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I32
from memrefkit.ir.constraints import ANY_TYPE, Constraint
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.directives import Derived
from memrefkit.ir.element import Attribute, Type

A = TypeVar("A", bound=Attribute)
T = TypeVar("T")
if TYPE_CHECKING:
    import typing_extensions

    from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
    from memrefkit.ir.builtin.types import TensorType, VectorType

    Kind_co = typing_extensions.TypeVar("Kind_co", bound=Type, covariant=True, default=Type)
else:
    Kind_co = TypeVar("Kind_co")


@lru_cache(maxsize=1024)
def segment_sizes(*sizes: int) -> DenseArrayAttr:
    """The `operandSegmentSizes` of an op with several operand fields of varying length."""
    return DenseArrayAttr(I32, sizes)


class Field(Accessor, Generic[T]):
    """Some of an op's operands, results, regions or successors.

    `type` says what their type is where the op's assembly format does not write it.
    """

    part: str
    is_variadic = False
    is_optional = False

    def __init__(
        self, constraint: Constraint[Type] = ANY_TYPE, type: Derived | None = None
    ) -> None:
        super().__init__(self.part, self.is_optional, self.is_variadic)
        self.constraint = constraint
        self.derived = type
        self.name = ""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def copy(self) -> Self:
        """The same field, with a place of its own."""
        field = type(self).__new__(type(self))
        Field.__init__(field)
        vars(field).update(vars(self))
        return field

    if TYPE_CHECKING:

        def __get__(self, op: Operation | None, owner: object = None) -> T: ...

    def __set__(self, op: Operation, value: object) -> None:
        raise RewriteError(f"cannot assign to '{self.name}'; operands change with `set_operand`")


if TYPE_CHECKING:

    class TypedValue(Value, Generic[Kind_co]):
        """To a type checker, a value of a field whose constraint says what kind of type it has."""

        type: Kind_co


class _OneValue(Field[Value], Generic[Kind_co]):
    if TYPE_CHECKING:

        @overload
        def __init__(self: _OneValue[Type], *, type: Derived | None = None) -> None: ...
        @overload
        def __init__(
            self, constraint: Constraint[Kind_co], type: Derived | None = None
        ) -> None: ...
        def __init__(self, constraint: Any = ..., type: Derived | None = None) -> None: ...

        @overload
        def __get__(
            self: _OneValue[MemRefType], op: Any, owner: Any = None
        ) -> TypedValue[MemRefType]: ...
        @overload
        def __get__(
            self: _OneValue[BaseMemRefType], op: Any, owner: Any = None
        ) -> TypedValue[BaseMemRefType]: ...
        @overload
        def __get__(
            self: _OneValue[TensorType], op: Any, owner: Any = None
        ) -> TypedValue[TensorType]: ...
        @overload
        def __get__(
            self: _OneValue[VectorType], op: Any, owner: Any = None
        ) -> TypedValue[VectorType]: ...
        @overload
        def __get__(self, op: Any, owner: Any = None) -> Value: ...
        def __get__(self, op: Any, owner: Any = None) -> Value: ...


class Operand(_OneValue[Kind_co]):
    part = "operands"


class OptionalOperand(Field[Value | None]):
    part, is_variadic, is_optional = "operands", True, True


class VariadicOperand(Field[tuple[Value, ...]]):
    part, is_variadic = "operands", True


class Result(_OneValue[Kind_co]):
    part = "results"


class OptionalResult(Field[Value | None]):
    part, is_variadic, is_optional = "results", True, True


class VariadicResult(Field[tuple[Value, ...]]):
    part, is_variadic = "results", True


class RegionField(Field[Region]):
    """A region, which must have exactly `blocks` blocks, or at most `most`, if these are given."""

    part = "regions"

    def __init__(self, blocks: int | None = None, most: int | None = None, name: str = "") -> None:
        super().__init__()
        self.blocks, self.most, self.mlir_name = blocks, most, name


class VariadicRegion(RegionField):
    is_variadic = True

    if TYPE_CHECKING:

        def __get__(self, op: Any, owner: object = None) -> tuple[Region, ...]: ...  # type: ignore[override]


class Successor(Field[Block]):
    part = "successors"


class VariadicSuccessor(Field[tuple[Block, ...]]):
    part, is_variadic = "successors", True


class OptionalAttr(AttributeAccessor, Generic[A]):
    """An inherent attribute. `name` is MLIR's name for it, if that is not the field's.

    The custom form leaves it out if it is the `default`.
    """

    is_required = False
    _is_defaulted = False

    def __init__(self, constraint: Constraint[A], name: str = "", default: A | None = None) -> None:
        super().__init__(name, self.is_required, default if self._is_defaulted else None)
        self.default = default
        self.constraint = constraint

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.name or name

    if TYPE_CHECKING:

        def __get__(self, op: Operation | None, owner: object = None) -> A | None: ...

    def __set__(self, op: Operation, value: object) -> None:
        raise RewriteError(f"cannot assign to '{self.name}'; use `set_attribute`")


class DefaultAttr(OptionalAttr[A]):
    """One that has its `default` wherever it is not given, in the generic form too."""

    _is_defaulted = True

    if TYPE_CHECKING:

        def __get__(self, op: Operation | None, owner: object = None) -> A: ...


class Attr(OptionalAttr[A]):
    is_required = True

    if TYPE_CHECKING:

        def __get__(self, op: Operation | None, owner: object = None) -> A: ...
