"""The fields that an op class declares. Each is also a named accessor."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, overload

from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I32
from memrefkit.ir.constraints import ANY_TYPE, Constraint
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.directives import Derived
from memrefkit.ir.element import Attribute, Type

SEGMENT_SIZES = "operandSegmentSizes"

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


class Field(Generic[T]):
    """Some of an op's operands, results, regions or successors.

    `type` says what their type is where the op's assembly format does not write it.
    """

    part: str
    is_variadic = False
    is_optional = False

    def __init__(
        self, constraint: Constraint[Type] = ANY_TYPE, type: Derived | None = None
    ) -> None:
        self.constraint = constraint
        self.derived = type
        self.name = ""
        #: Where it lies, unless `operandSegmentSizes` says so; the schema sets these.
        self.key: int | slice = 0
        self.segment: int | None = None

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def members(self, op: Operation) -> Sequence[Any]:
        items: Sequence[Any] = getattr(op, self.part)
        if self.segment is not None:
            sizes = cast("Any", op.attributes[SEGMENT_SIZES]).values
            start = sum(sizes[: self.segment])
            return items[start : start + sizes[self.segment]]
        return items[self.key] if isinstance(self.key, slice) else (items[self.key],)

    def __get__(self, op: Operation | None, owner: type | None = None) -> T:
        if op is None:
            return cast("T", self)
        found: Any
        if self.segment is None and not self.is_optional:
            found = getattr(op, self.part)[self.key]
        else:
            found = self.members(op)
            if self._is_single:
                found = found[0] if found else None
        return found  # type: ignore[no-any-return]

    def __set__(self, op: Operation, value: object) -> None:
        raise RewriteError(f"cannot assign to '{self.name}'; operands change with `set_operand`")

    @property
    def _is_single(self) -> bool:
        return self.is_optional or not self.is_variadic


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

        def __get__(self, op: Any, owner: type | None = None) -> tuple[Region, ...]: ...  # type: ignore[override]


class Successor(Field[Block]):
    part = "successors"


class VariadicSuccessor(Field[tuple[Block, ...]]):
    part, is_variadic = "successors", True


class OptionalAttr(Generic[A]):
    """An inherent attribute. `name` is MLIR's name for it, if that is not the field's.

    The custom form leaves it out if it is the `default`.
    """

    is_required = False

    def __init__(self, constraint: Constraint[A], name: str = "", default: A | None = None) -> None:
        self.default = default
        self.constraint = constraint
        self.name = name

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = self.name or name

    def __get__(self, op: Operation | None, owner: type | None = None) -> A | None:
        return self if op is None else op.attributes.get(self.name)  # type: ignore[return-value]

    def __set__(self, op: Operation, value: object) -> None:
        raise RewriteError(f"cannot assign to '{self.name}'; use `set_attribute`")


class DefaultAttr(OptionalAttr[A]):
    """One that has its `default` wherever it is not given, in the generic form too."""

    def __get__(self, op: Operation | None, owner: type | None = None) -> A:
        return self if op is None else op.attributes.get(self.name) or self.default  # type: ignore[return-value]


class Attr(OptionalAttr[A]):
    is_required = True

    def __get__(self, op: Operation | None, owner: type | None = None) -> A:
        return self if op is None else op.attributes[self.name]  # type: ignore[return-value]
