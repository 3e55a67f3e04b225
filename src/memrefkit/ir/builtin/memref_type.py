"""Memref types, and the types of their views.

A view's type is one that MLIR 22 accepts for that op. Where there is none, `VerifyError` says why.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, TypeGuard

from memrefkit import limits
from memrefkit.frozen import Unchecked
from memrefkit.ir.builtin import memref_layouts as layouts
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import AffineMapAttr, DialectAttr, without_default_type
from memrefkit.ir.builtin.memref_parts import (
    StridedLayout,
    element_bytes,
    may_be_layout,
    normal_layout,
    normal_space,
    sort_written,
)
from memrefkit.ir.builtin.sizes import as_groups, as_size, as_sizes
from memrefkit.ir.builtin.types import (
    I8,
    ComplexType,
    DialectType,
    FloatType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.builtin.view_rules import Conflict, Sizes
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute, Show, Type
from memrefkit.layout import rank_reduction, strided, symbolic
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.rank_reduction import Dims
from memrefkit.layout.strided import Groups, Layout

if TYPE_CHECKING:
    import sympy

__all__ = [
    "BaseMemRefType",
    "Conflict",
    "MemRefType",
    "StridedLayout",
    "UnrankedMemRefType",
    "element_bytes",
]


class BaseMemRefType(Type):
    """A ranked or an unranked memref."""

    element_type: Type
    memory_space: Attribute | None

    def readings(self) -> tuple[BaseMemRefType, ...]:
        """What the written type may mean: itself, and perhaps its memory space as a layout."""
        return (self,)

    def _format_space(self, show: Show) -> str:
        space = self.memory_space
        return "" if space is None else f", {without_default_type(space, show)}"

    def with_layout(self, layout: Layout) -> MemRefType:
        """The type with this one's elements and memory space, and these sizes and strides."""
        attribute = StridedLayout(layout.strides, layout.offset)
        return MemRefType(layout.sizes, self.element_type, attribute, self.memory_space)

    def with_shape(self, shape: Iterable[Size]) -> MemRefType:
        """The type with this one's elements and memory space, this shape and no layout."""
        return MemRefType(shape, self.element_type, None, self.memory_space)

    def reinterpret(self, offset: Unchecked[Size], sizes: Sizes, strides: Sizes) -> MemRefType:
        """The result type of `memref.reinterpret_cast`."""
        start, sizes = as_size(offset, "the offset"), as_sizes(sizes, "sizes")
        rules.check_non_negative("offsets", [start])
        rules.check_non_negative("sizes", sizes)
        strides = as_sizes(strides, "strides")
        return self.with_layout(strided.reinterpret_cast(start, sizes, strides))

    def cast_conflict(self, target: Unchecked[BaseMemRefType]) -> Conflict | None:
        """The field that forbids a `memref.cast` to `target`, taking both types as they stand."""
        if not isinstance(target, BaseMemRefType):
            raise VerifyError(f"expected a memref type, but got {target!r}")
        if self.element_type != target.element_type:
            return Conflict("element type", self.element_type, target.element_type)
        if self.memory_space != target.memory_space:
            return Conflict("memory space", self.memory_space, target.memory_space)
        if isinstance(self, MemRefType) and isinstance(target, MemRefType):
            return layouts.ranked_cast_conflict(self, target)
        return Conflict("rank", "*", "*") if type(self) is type(target) else None

    def is_cast_compatible(self, target: Unchecked[BaseMemRefType]) -> bool:
        """Whether `memref.cast` to `target` is valid, under some reading of the two types."""
        if self.cast_conflict(target) is None:
            return True
        assert isinstance(target, BaseMemRefType)
        return any(
            ours.cast_conflict(theirs) is None
            for ours in self.readings()
            for theirs in target.readings()
        )


def _is_element(type: object) -> TypeGuard[Type]:
    return isinstance(
        type,
        (FloatType, IntegerType, IndexType, VectorType, ComplexType, DialectType, BaseMemRefType),
    )


class UnrankedMemRefType(BaseMemRefType):
    """`memref<*xf32>`"""

    def __init__(
        self, element_type: Unchecked[Type], memory_space: Unchecked[Attribute | int | None] = None
    ) -> None:
        if not _is_element(element_type):
            raise VerifyError("invalid memref element type")
        space = None if memory_space is None else normal_space(memory_space)
        self.element_type = element_type
        self.memory_space = space

    def _fields(self) -> tuple[object, ...]:
        return self.element_type, self.memory_space

    @classmethod
    def from_written(cls, element_type: Type, attributes: list[Attribute]) -> UnrankedMemRefType:
        """The type that is written with these attributes after its element type."""
        bare = cls(element_type)
        return (
            cls(element_type, sort_written(attributes, is_ranked=False)[1]) if attributes else bare
        )

    def format(self, show: Show) -> str:
        return f"memref<*x{show(self.element_type)}{self._format_space(show)}>"


class MemRefType(BaseMemRefType):
    """`memref<4x?xf32, strided<[?, 1]>, 3>`

    `layout` is None, a `StridedLayout`, an `AffineMapAttr`, or a `DialectAttr` of unknown meaning.
    """

    __iter__: ClassVar[None] = None  # or Python would iterate by `__getitem__`

    def __init__(
        self,
        shape: Iterable[Size],
        element_type: Unchecked[Type],
        layout: Unchecked[Attribute | None] = None,
        memory_space: Unchecked[Attribute | int | None] = None,
    ) -> None:
        sizes = as_sizes(shape, "sizes")
        if len(sizes) > limits.RANK:
            raise VerifyError(limits.exceeded("rank", limits.RANK))
        if not _is_element(element_type):
            raise VerifyError("invalid memref element type")
        for size in sizes:
            if isinstance(size, int) and size < 0:
                raise VerifyError("invalid memref size")
        self.shape = sizes
        self.element_type = element_type
        self.layout = None if layout is None else normal_layout(layout, len(sizes))
        self.memory_space = None if memory_space is None else normal_space(memory_space)
        self._strided: Layout | None = None

    def _fields(self) -> tuple[object, ...]:
        return self.shape, self.element_type, self.layout, self.memory_space

    @classmethod
    def from_written(
        cls, shape: Iterable[Size], element_type: Type, attributes: list[Attribute]
    ) -> MemRefType:
        """The type that is written with these attributes after its element type.

        A lone dialect attribute is stored as the memory space; `readings` gives the other meaning.
        """
        if not attributes or not _is_element(element_type):
            return MemRefType(shape, element_type)
        layout, space = sort_written(attributes, is_ranked=True)
        return MemRefType(shape, element_type, layout, space)

    def readings(self) -> tuple[MemRefType, ...]:
        if self.layout is None and may_be_layout(self.memory_space):
            return self, MemRefType(self.shape, self.element_type, self.memory_space)
        return (self,)

    def format(self, show: Show) -> str:
        layout = self.layout
        is_shown = layout is not None and not (
            isinstance(layout, AffineMapAttr) and layout.map.is_identity
        )
        written = f", {show(layout)}" if layout is not None and is_shown else ""
        sizes = "".join([f"{size}x" for size in self.shape])
        return f"memref<{sizes}{show(self.element_type)}{written}{self._format_space(show)}>"

    # Shape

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
        count: Size = strided.product(self.shape)
        return count

    @property
    def byte_size(self) -> Size:
        """The bytes that the elements take, gaps left out."""
        return self.num_elements * (element_bytes(self.element_type) or DYNAMIC)

    # Layout

    @property
    def has_identity_layout(self) -> bool:
        """MLIR's test, which `strided<[1]>` passes and `strided<[2, 1]>` does not."""
        layout = self.layout
        if isinstance(layout, StridedLayout):
            return layout.strides == (1,) and layout.offset == 0
        return layout is None or (isinstance(layout, AffineMapAttr) and layout.map.is_identity)

    @property
    def strided(self) -> Layout | None:
        """Sizes, strides and offset; None for a layout that is not strided or not known."""
        if self._strided is None:
            self._strided = layouts.find_strides(self)
        return self._strided

    def _require_strided(self) -> Layout:
        if (layout := self.strided) is None:
            raise VerifyError(f"base type '{self}' is not strided")
        return layout

    @property
    def is_strided(self) -> bool:
        return self.strided is not None

    @property
    def strides(self) -> tuple[Size, ...]:
        return self._require_strided().strides

    @property
    def offset(self) -> Size:
        offset: Size = self._require_strided().offset
        return offset

    @property
    def is_contiguous(self) -> bool:
        """Whether the elements are known to lie in row-major order with no gaps."""
        return self.has_identity_layout or (self.strided is not None and self.strided.is_contiguous)

    @property
    def span(self) -> Size:
        """How many elements lie from the lowest address to the highest, gaps included."""
        span: Size = self._require_strided().span
        return span

    @property
    def affine_map(self) -> AffineMap:
        """The layout as MLIR's map from indices; no layout is the identity map."""
        if isinstance(self.layout, DialectAttr):
            raise VerifyError(f"the meaning of the layout {self.layout} is not known")
        if isinstance(self.layout, StridedLayout):
            return symbolic.strided_map(self.layout.strides, self.layout.offset)
        return AffineMap.identity(self.rank) if self.layout is None else self.layout.map

    def to_sympy(self) -> sympy.Expr:
        """An element's address over the symbols `d0`, `d1`, ...; each `?` is an `s0`, `s1`, ..."""
        is_default = self.has_identity_layout
        layout = symbolic.strided_map(self.strides) if is_default else self.affine_map
        return symbolic.address_expression(layout)

    def address(self, indices: Sizes) -> Size:
        """Where an element lies, counted in elements from the base pointer."""
        indices = as_sizes(indices, "indices")
        if len(indices) != self.rank:
            raise VerifyError(f"expected {self.rank} indices, but got {len(indices)}")
        rules.check_indices(self.shape, indices)
        if self.strided is None:
            return rules.address_in_map(self.affine_map, indices)
        address: Size = self.strided.address(indices)
        return address

    def canonical(self) -> MemRefType:
        """The type with no layout if that means the same, else `strided<>`, else a simpler map."""
        if self.has_identity_layout:
            return self.with_shape(self.shape)
        if (layout := self.strided) is None:
            return self.simplified()
        is_default = DYNAMIC not in layout.strides and layout == rules.default_layout(self.shape)
        return self.with_shape(self.shape) if is_default else self.with_layout(layout)

    def simplified(self) -> MemRefType:
        """MLIR's own canonical form, an affine map or no layout, by which `transpose` compares."""
        if (layout := layouts.simplified_layout(self)) is self.layout:
            return self
        return MemRefType(self.shape, self.element_type, layout, self.memory_space)

    # Views

    def subview(
        self, offsets: Sizes, sizes: Sizes, strides: Sizes | None = None, drop: Iterable[int] = ()
    ) -> MemRefType:
        """The result type of `memref.subview`, without the unit dims in `drop`."""
        layout = self._subview_layout(offsets, sizes, strides)
        if dropped := as_sizes(drop, "the dims to drop"):
            layout = rules.reduced_layout(layout, dropped)
        return self.with_layout(layout)

    def _subview_layout(self, offsets: Sizes, sizes: Sizes, strides: Sizes | None) -> Layout:
        if strides is None:
            strides = (1,) * len(self.shape)
        source = self.strided
        if source is not None and rules.is_everyday_slice(source, offsets, sizes, strides):
            return strided.subview(source, offsets, sizes, strides)
        offsets, sizes = as_sizes(offsets, "offsets"), as_sizes(sizes, "sizes")
        strides = as_sizes(strides, "strides")
        rules.check_slice_lists(len(self.shape), offsets, sizes, strides)
        source = self._require_strided()
        rules.check_slice_bounds(self.shape, offsets, sizes, strides)
        return rules.subview_layout(source, offsets, sizes, strides)

    def __getitem__(self, key: object) -> MemRefType:
        """NumPy's slicing, as a subview: `t[2:6, 3]`. An integer drops its dim."""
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
    ) -> Iterator[MemRefType]:
        """Each valid result type of a subview once, highest rank first; or those of one rank."""
        full = self._subview_layout(offsets, sizes, strides)
        wanted: Any = None if rank is None else as_sizes([rank], "the rank")[0]
        choices = rank_reduction.rank_reductions(full, None if wanted is DYNAMIC else wanted)
        return self._reduced_types(full, choices)

    def _reduced_types(self, full: Layout, choices: Iterable[Dims]) -> Iterator[MemRefType]:
        """There may be exponentially many, and a compiled generator expression is a list."""
        for dropped in choices:
            layout = strided.drop_dims(full, dropped)
            if rank_reduction.mlir_dropped_dims(full, layout) is not None:
                yield self.with_layout(layout)

    def dropped_dims(
        self, offsets: Sizes, sizes: Sizes, strides: Sizes, result: Unchecked[MemRefType]
    ) -> tuple[int, ...]:
        """The dims that a subview with this result type drops, by its sizes and its strides."""
        full = self._subview_layout(offsets, sizes, strides)
        if isinstance(result, MemRefType) and (reduced := result.strided) is not None:
            dropped = rank_reduction.dropped_dims(full, reduced)
            is_alike = self.with_layout(reduced) == result.with_layout(reduced)
            if dropped is not None and is_alike and reduced.offset == full.offset:
                return dropped
        raise VerifyError(
            f"expected result type to be '{self.with_layout(full)}' or a rank-reduced version, "
            f"but got '{result}'"
        )

    def collapse(self, groups: Groups) -> MemRefType:
        """The result type of `memref.collapse_shape`: each group of dims becomes one."""
        groups = as_groups(groups)
        rules.check_reassociation(None, self.shape, groups)
        source = self.strided
        if source is None or (not self.has_identity_layout and rules.collapse_gap(source, groups)):
            raise VerifyError("invalid source layout map or collapsing non-contiguous dims")
        layout = rules.collapsed_layout(source, groups)
        rules.check_reassociation(layout.sizes, self.shape, groups)  # a product may wrap to `?`
        return self._reshaped(layout)

    def expand(self, groups: Groups, shape: Sizes) -> MemRefType:
        """The result type of `memref.expand_shape`: dim `i` becomes `groups[i]` of `shape`."""
        groups, shape = as_groups(groups), as_sizes(shape, "sizes")
        rules.check_reassociation(self.shape, shape, groups)
        if self.strided is None:
            raise VerifyError("invalid source layout map")
        return self._reshaped(rules.expanded_layout(self.strided, groups, shape))

    def _reshaped(self, layout: Layout) -> MemRefType:
        is_plain = self.has_identity_layout
        return self.with_shape(layout.sizes) if is_plain else self.with_layout(layout)

    def transpose(self, permutation: Sequence[int] | None = None) -> MemRefType:
        """The result type of `memref.transpose`: its dim `i` is dim `permutation[i]` of this one.

        With no permutation the dims are reversed.
        """
        (order,) = as_groups([range(self.rank)[::-1] if permutation is None else permutation])
        rules.check_permutation(self.rank, order)
        return self.with_layout(strided.transpose(self._require_strided(), order))

    def view(self, shape: Sizes, element_type: Unchecked[Type]) -> MemRefType:
        """The result type of `memref.view` on this buffer of bytes."""
        if self.rank != 1 or self.element_type != I8:
            raise VerifyError(f"expected a 1D memref of 8-bit signless integers, but got '{self}'")
        if not self.has_identity_layout:
            raise VerifyError(f"unsupported map for base memref type '{self}'")
        return MemRefType(shape, element_type, None, self.memory_space)
