"""The builtin types, except memrefs (see `memref_type`)."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Final, SupportsIndex

from memrefkit import limits
from memrefkit.frozen import Unchecked
from memrefkit.ir.builtin import tensor_rules
from memrefkit.ir.builtin.sizes import as_sizes
from memrefkit.ir.builtin.view_rules import Conflict, Sizes
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute, Foreign, Show, Type
from memrefkit.layout.dynamic import DYNAMIC, Dynamic, Size
from memrefkit.layout.strided import Groups, product

_WIDEST_INTEGER = 2**24 - 1

FLOAT_WIDTHS = {
    "f4E2M1FN": 4,
    "f6E2M3FN": 6,
    "f6E3M2FN": 6,
    "f8E3M4": 8,
    "f8E4M3": 8,
    "f8E4M3B11FNUZ": 8,
    "f8E4M3FN": 8,
    "f8E4M3FNUZ": 8,
    "f8E5M2": 8,
    "f8E5M2FNUZ": 8,
    "f8E8M0FNU": 8,
    "bf16": 16,
    "f16": 16,
    "tf32": 19,
    "f32": 32,
    "f64": 64,
    "f80": 80,
    "f128": 128,
}


class IntegerType(Type):
    """`i32`; `si32` and `ui32` have the signedness "s" and "u"."""

    def __init__(self, width: SupportsIndex, signedness: Unchecked[str] = "") -> None:
        self.width = operator.index(width)
        if not 0 <= self.width <= _WIDEST_INTEGER:
            raise VerifyError(f"integer bitwidth is limited to {_WIDEST_INTEGER} bits")
        if not isinstance(signedness, str) or signedness not in ("", "s", "u"):
            raise VerifyError(f"signedness must be '', 's' or 'u', not {signedness!r}")
        self.signedness = signedness

    def _fields(self) -> tuple[object, ...]:
        return self.width, self.signedness

    def format(self, show: Show) -> str:
        return f"{self.signedness}i{self.width}"


class IndexType(Type):
    #: The width and signedness with which MLIR stores constants of this type.
    width: Final = 64
    signedness: Final = ""

    def format(self, show: Show) -> str:
        return "index"


class FloatType(Type):
    def __init__(self, name: Unchecked[str]) -> None:
        if not isinstance(name, str) or name not in FLOAT_WIDTHS:
            raise VerifyError(f"'{name}' is not a floating-point type")
        self.name = name

    def _fields(self) -> tuple[object, ...]:
        return (self.name,)

    @property
    def width(self) -> int:
        return FLOAT_WIDTHS[self.name]

    def format(self, show: Show) -> str:
        return self.name


class NoneType(Type):
    def format(self, show: Show) -> str:
        return "none"


class DialectType(Type, Foreign):
    """A type such as `!llvm.ptr`."""


class UnknownType(Type):
    """The type of an opaque op's value until a use states it. Compare with `is UNKNOWN`."""

    def format(self, show: Show) -> str:
        return "<<UNKNOWN TYPE>>"

    def __reduce__(self) -> str:
        return "UNKNOWN"


class ComplexType(Type):
    def __init__(self, element_type: Unchecked[Type]) -> None:
        if not isinstance(element_type, (IntegerType, FloatType)):
            raise VerifyError("invalid element type for complex")
        self.element_type = element_type

    def _fields(self) -> tuple[object, ...]:
        return (self.element_type,)

    def format(self, show: Show) -> str:
        return f"complex<{show(self.element_type)}>"


class TupleType(Type):
    def __init__(self, types: Iterable[Type]) -> None:
        self.types = tuple(types)

    def _fields(self) -> tuple[object, ...]:
        return (self.types,)

    def format(self, show: Show) -> str:
        return f"tuple<{', '.join(map(show, self.types))}>"


class FunctionType(Type):
    def __init__(self, inputs: Iterable[Type], results: Iterable[Type]) -> None:
        self.inputs = tuple(inputs)
        self.results = tuple(results)

    def _fields(self) -> tuple[object, ...]:
        return self.inputs, self.results

    def format(self, show: Show) -> str:
        return format_signature(self.inputs, self.results, show)


def format_signature(inputs: Iterable[Type], results: Sequence[Type], show: Show) -> str:
    """`(i32, f32) -> index`"""
    return f"({', '.join(map(show, inputs))}) -> {format_results(results, show)}"


def format_results(results: Sequence[Type], show: Show) -> str:
    """What follows an arrow: one type bare, any other number in parentheses."""
    if len(results) == 1 and not isinstance(results[0], FunctionType):
        return show(results[0])
    return f"({', '.join(map(show, results))})"


class VectorType(Type):
    """`vector<2x[4]xf32>` has the shape (2, 4), and `scalable` is (1,)."""

    def __init__(
        self, shape: Iterable[int], element_type: Unchecked[Type], scalable: Iterable[int] = ()
    ) -> None:
        sizes: tuple[Any, ...] = _within_rank_limit(as_sizes(shape, "sizes"))
        if not isinstance(element_type, (IntegerType, IndexType, FloatType, DialectType)):
            raise VerifyError("failed to verify 'elementType': VectorElementTypeInterface instance")
        if any(isinstance(size, Dynamic) or size <= 0 for size in sizes):
            listed = ", ".join(map(str, sizes))
            raise VerifyError(f"vector types must have positive constant sizes but got {listed}")
        self.shape: tuple[int, ...] = sizes
        self.element_type: Type = element_type
        self.scalable = tuple(sorted(map(operator.index, scalable)))

    def _fields(self) -> tuple[object, ...]:
        return self.shape, self.element_type, self.scalable

    @property
    def rank(self) -> int:
        return len(self.shape)

    def format(self, show: Show) -> str:
        sizes = "".join(
            f"[{size}]x" if dim in self.scalable else f"{size}x"
            for dim, size in enumerate(self.shape)
        )
        return f"vector<{sizes}{show(self.element_type)}>"


class BaseTensorType(Type):
    """A ranked or an unranked tensor."""

    element_type: Type

    def cast_conflict(self, target: Unchecked[BaseTensorType]) -> Conflict | None:
        """The field that forbids a `tensor.cast` to `target`."""
        if not isinstance(target, BaseTensorType):
            raise VerifyError(f"expected a tensor type, but got {target!r}")
        if self.element_type != target.element_type:
            return Conflict("element type", self.element_type, target.element_type)
        shapes = getattr(self, "shape", None), getattr(target, "shape", None)
        return tensor_rules.shape_conflict(*shapes)

    def is_cast_compatible(self, target: Unchecked[BaseTensorType]) -> bool:
        return self.cast_conflict(target) is None


class TensorType(BaseTensorType):
    """A ranked tensor. Its methods for views are those of `MemRefType`, less the layouts."""

    __iter__: ClassVar[None] = None  # or Python would iterate by `__getitem__`

    def __init__(
        self,
        shape: Iterable[Size],
        element_type: Unchecked[Type],
        encoding: Attribute | None = None,
    ) -> None:
        sizes = _within_rank_limit(as_sizes(shape, "sizes"))
        if any(not isinstance(size, Dynamic) and size < 0 for size in sizes):
            raise VerifyError("invalid tensor dimension size")
        self.shape = sizes
        self.element_type = _tensor_element(element_type)
        self.encoding = encoding

    def _fields(self) -> tuple[object, ...]:
        return self.shape, self.element_type, self.encoding

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        return DYNAMIC not in self.shape

    @property
    def num_dynamic_dims(self) -> int:
        return self.shape.count(DYNAMIC)

    @property
    def num_elements(self) -> Size:
        count: Size = product(self.shape)
        return count

    def with_shape(self, shape: Iterable[Size]) -> TensorType:
        """The type with this one's elements and encoding, and this shape."""
        return TensorType(shape, self.element_type, self.encoding)

    def subview(
        self, offsets: Sizes, sizes: Sizes, strides: Sizes | None = None, drop: Iterable[int] = ()
    ) -> TensorType:
        """The result type of `tensor.extract_slice`, without the unit dims in `drop`."""
        return self.with_shape(tensor_rules.sliced(self.shape, offsets, sizes, strides, drop))

    def extract_slice(
        self, offsets: Sizes, sizes: Sizes, strides: Sizes | None = None, drop: Iterable[int] = ()
    ) -> TensorType:
        """Another name for `subview`."""
        return self.subview(offsets, sizes, strides, drop)

    def __getitem__(self, key: object) -> TensorType:
        """NumPy's slicing: `t[2:6, 3]`. An integer drops its dim."""
        from memrefkit.layout.indexing import select

        try:
            return self.subview(*select(self.shape, key))
        except IndexError as error:
            raise VerifyError(str(error)) from None

    def rank_reduced_types(
        self,
        offsets: Sizes,
        sizes: Sizes,
        strides: Sizes | None = None,
        rank: SupportsIndex | None = None,
    ) -> Iterator[TensorType]:
        """Each valid type of a slice once, highest rank first; or those of one rank."""
        full = tensor_rules.sliced(self.shape, offsets, sizes, strides)
        return map(self.with_shape, tensor_rules.reduced_shapes(full, rank))

    def dropped_dims(
        self, offsets: Sizes, sizes: Sizes, strides: Sizes, result: Unchecked[TensorType]
    ) -> tuple[int, ...]:
        """The dims that a slice of this result type drops."""
        full = self.subview(offsets, sizes, strides)
        if isinstance(result, TensorType) and result.element_type == self.element_type:
            dropped = tensor_rules.dropped_dims(full.shape, result.shape)
            if dropped is not None:
                return dropped
        raise VerifyError(
            f"expected type to be '{full}' or a rank-reduced version, but got '{result}'"
        )

    def collapse(self, groups: Groups) -> TensorType:
        """The result type of `tensor.collapse_shape`: each group of dims becomes one."""
        return self.with_shape(tensor_rules.collapsed(self.shape, groups))

    def expand(self, groups: Groups, shape: Sizes) -> TensorType:
        """The result type of `tensor.expand_shape`: dim `i` becomes `groups[i]` of `shape`."""
        return self.with_shape(tensor_rules.expanded(self.shape, groups, shape))

    def pad(self, low: Sizes, high: Sizes) -> TensorType:
        """The result type of `tensor.pad`."""
        return self.with_shape(tensor_rules.padded(self.shape, low, high))

    def format(self, show: Show) -> str:
        sizes = "".join("?x" if size is DYNAMIC else f"{size}x" for size in self.shape)
        element = show(self.element_type)
        encoding = "" if self.encoding is None else f", {show(self.encoding)}"
        return f"tensor<{sizes}{element}{encoding}>"


class UnrankedTensorType(BaseTensorType):
    def __init__(self, element_type: Unchecked[Type]) -> None:
        self.element_type = _tensor_element(element_type)

    def _fields(self) -> tuple[object, ...]:
        return (self.element_type,)

    def format(self, show: Show) -> str:
        return f"tensor<*x{show(self.element_type)}>"


def _within_rank_limit(sizes: tuple[Size, ...]) -> tuple[Size, ...]:
    if len(sizes) > limits.RANK:
        raise VerifyError(limits.exceeded("rank", limits.RANK))
    return sizes


def _tensor_element(type: object) -> Type:
    if isinstance(type, (IntegerType, IndexType, FloatType, ComplexType, VectorType, DialectType)):
        return type
    raise VerifyError("invalid tensor element type")


UNKNOWN: Final = UnknownType()
INDEX: Final = IndexType()
I1: Final = IntegerType(1)
I8: Final = IntegerType(8)
I16: Final = IntegerType(16)
I32: Final = IntegerType(32)
I64: Final = IntegerType(64)
F16, BF16, F32, F64 = map(FloatType, ("f16", "bf16", "f32", "f64"))

_COMMON: dict[str, Type] = {
    str(type): type for type in (INDEX, I1, I8, I16, I32, I64, F16, BF16, F32, F64, NoneType())
}


def scalar_type(name: str) -> Type:
    """The type that is spelt as one word: `i32`, `ui8`, `f32`, `index`, `none`."""
    if name in _COMMON:
        return _COMMON[name]
    if name in FLOAT_WIDTHS:
        return FloatType(name)
    signedness, _, width = name.partition("i")
    if signedness not in ("", "s", "u") or not (width.isascii() and width.isdigit()):
        raise VerifyError("expected non-function type")
    if len(width) > limits.NUMBER_LENGTH or int(width) >= 2**32:
        raise VerifyError("invalid integer width")
    return IntegerType(int(width), signedness)
