"""`linalg.pack` and `linalg.unpack`, between a tensor and its tiles."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from memrefkit.dialects.arith.constant import constant_integer
from memrefkit.dialects.linalg.causes import PartialTile, WrongShape
from memrefkit.dialects.linalg.indexing import Shape, element_of, shape_of
from memrefkit.dialects.shaped.mixed import Mixed, join_mixed, split_mixed, static_array
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import I64, TensorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE, RANKED_TENSOR
from memrefkit.ir.core import Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.effects import Effect, Read, SameSize, Write
from memrefkit.ir.interfaces.quantities import AffineResult, SizeOf, sizes_of
from memrefkit.ir.interfaces.structured import everywhere, size_of
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalAttr,
    OptionalOperand,
    Result,
    VariadicOperand,
    segment_sizes,
)
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout import affine
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal

_COUNT_OF_TILES = AffineMap(1, 1, [affine.dim(0).ceildiv(affine.symbol(0))])
_WHOLE_TILES = AffineMap(1, 1, [_COUNT_OF_TILES.results[0] * affine.symbol(0)])
_TILING = """
    (`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos
    `inner_tiles` `=` custom<DynamicIndexList>($inner_tiles, $static_inner_tiles)
    `into` $dest attr-dict `:` qualified(type($source)) `->` qualified(type($dest))
"""


def _tiling_attributes(
    dims: Iterable[int], tiles: Iterable[Size], outer_order: Sequence[int]
) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {
        "inner_dims_pos": DenseArrayAttr(I64, dims),
        "static_inner_tiles": static_array(tiles),
    }
    if outer_order:
        attributes["outer_dims_perm"] = DenseArrayAttr(I64, outer_order)
    return attributes


class RelayoutOp(DestinationStyle):
    """The packed tensor has a dim for each of the plain one's, in `outer_order`, and then one for
    each of the `tiles`. These cut up the `tiled_dims`.
    """

    #: Which operand is the packed tensor; the other of the first two is the plain one.
    packed_position: ClassVar[int]

    source = Operand(RANKED_TENSOR)
    dest = Operand(RANKED_TENSOR)
    outer_dims_perm = OptionalAttr(I64_ARRAY_ATTR, default=DenseArrayAttr(I64, ()))
    inner_dims_pos = Attr(I64_ARRAY_ATTR)
    static_inner_tiles = Attr(I64_ARRAY_ATTR)
    result = Result(RANKED_TENSOR, same_as("dest", check="result type matches type of dest"))
    inner_tiles: VariadicOperand

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.dest,)

    @property
    def packed(self) -> Value:
        return self.operands[self.packed_position]

    @property
    def plain(self) -> Value:
        return self.operands[1 - self.packed_position]

    @property
    def tiles(self) -> Sequence[Mixed]:
        return join_mixed(self.static_inner_tiles, self.inner_tiles)

    @property
    def tiled_dims(self) -> Sequence[int]:
        return self.inner_dims_pos.values

    @property
    def outer_order(self) -> Sequence[int]:
        written = self.outer_dims_perm
        return (
            written.values if written and written.values else range(len(shape_of(self.plain.type)))
        )

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        for type in cls.complete_generic(draft).operand_types[:2]:
            if not isinstance(type, TensorType):
                message = "invalid kind of type specified: expected builtin.tensor"
                raise SyntaxFault(f"{message}, but found '{type}'", str(type), in_op=True)
        return draft

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """After release 22 it takes memrefs too."""
        if sum(isinstance(type, MemRefType) for type in draft.operand_types[:2]) == 2:
            raise IsOpaque
        return draft

    def size_effects(self) -> Iterable[Effect]:
        """What the packed sizes must be. The verifier has seen to those that are static."""
        counts = sizes_of(self.plain)
        for dim, tile in zip(self.tiled_dims, self.tiles, strict=True):
            counts[dim] = AffineResult(_COUNT_OF_TILES, 0, (counts[dim], tile))
        is_static = DYNAMIC not in shape_of(self.plain.type) + shape_of(self.packed.type)
        sizes = () if is_static else (*[counts[dim] for dim in self.outer_order], *self.tiles)
        return [SameSize(SizeOf(self.packed, dim), size) for dim, size in enumerate(sizes)]

    def effects(self) -> Iterable[Effect]:
        yield from self.size_effects()
        yield Read(self.source, everywhere(self.source))
        yield Write(self.dest, everywhere(self.dest), self.source)

    def result_names(self) -> Iterable[str | None]:
        return (self.name.partition(".")[2],)

    def verify_context(self) -> None:
        rank, packed = len(shape_of(self.plain.type)), shape_of(self.packed.type)
        tiles, dims, order = self.tiles, self.tiled_dims, self.outer_order
        if 0 in map(_constant, tiles):
            message = "invalid zero tile factor"
        elif not _are_distinct_dims(dims, rank):
            message = "invalid inner_dims_pos vector"
        elif not _are_distinct_dims(order, rank):
            message = "invalid outer_dims_perm vector"
        elif len(order) != rank:
            message = "outer_dims_perm must be a permutation or empty"
        elif len(tiles) > rank:
            message = (
                "tiling factors must be less than or equal to the input rank for pack or output "
                "rank for unpack"
            )
        elif len(tiles) != len(dims):
            message = "tiling factors must equal the number of dimensions to tile"
        elif len(packed) != rank + len(tiles):
            message = (
                "packed rank != (unpacked rank + num tiling factors), got "
                f"{len(packed)} != {rank + len(tiles)}"
            )
        else:
            return self._verify_packed_shape(packed)
        raise self.error(message, prefixed=False)

    def _verify_packed_shape(self, packed: Shape) -> None:
        tiles = tuple([tile if isinstance(tile, int) else DYNAMIC for tile in self.tiles])
        counts = list(shape_of(self.plain.type))
        for dim, tile in zip(self.tiled_dims, tiles, strict=True):
            size = counts[dim]
            is_static = isinstance(size, int) and isinstance(tile, int)
            counts[dim] = -(-size // tile) if is_static else DYNAMIC  # type: ignore[operator]
        expected = (*[counts[dim] for dim in self.outer_order], *tiles)
        cause = WrongShape(self.packed_position, 1 - self.packed_position, expected)
        if packed[len(counts) :] != tiles:
            raise self.error(
                "mismatch in inner tile sizes specified and shaped of tiled dimension in the "
                "packed type",
                prefixed=False,
                cause=cause,
            )
        if not all(map(may_equal, expected, packed)):
            type = TensorType(expected, element_of(self.plain.type))
            message = f"expected '{type}' for the packed domain value, got '{self.packed.type}'"
            raise self.error(message, prefixed=False, cause=cause)


def _constant(tile: Mixed) -> int | None:
    return tile if isinstance(tile, int) else constant_integer(tile)


def _are_distinct_dims(dims: Sequence[int], rank: int) -> bool:
    return len(set(dims)) == len(dims) and all(0 <= dim < rank for dim in dims)


@register_op
class PackOp(RelayoutOp):
    name = "linalg.pack"
    packed_position = 1

    padding_value = OptionalOperand()
    inner_tiles = VariadicOperand(INDEX_TYPE)
    assembly_format = (
        f"$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? {_TILING}"
    )

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        dims: Iterable[int],
        tiles: Iterable[Mixed],
        padding: Value | None = None,
        outer_order: Sequence[int] = (),
    ) -> Self:
        literals, values = split_mixed(tiles)
        paddings = [] if padding is None else [padding]
        attributes = _tiling_attributes(dims, literals, outer_order)
        attributes[SEGMENT_SIZES] = segment_sizes(1, 1, len(paddings), len(values))
        return cls([source, dest, *paddings, *values], [dest.type], attributes)

    def size_effects(self) -> Iterable[Effect]:
        yield from super().size_effects()
        for dim, tile in zip(self.tiled_dims, self.tiles, strict=True):
            size = size_of(self.source, dim)
            if self.padding_value is None and not (isinstance(size, int) and isinstance(tile, int)):
                whole = AffineResult(_WHOLE_TILES, 0, (size, tile))
                yield SameSize(SizeOf(self.source, dim), whole)

    def verify_context(self) -> None:
        super().verify_context()
        padding, element = self.padding_value, element_of(self.source.type)
        if padding is not None:
            if padding.type != element:
                raise self.error(
                    f"expected padding_value has '{element}' but got: '{padding.type}'"
                )
            return
        sizes = shape_of(self.source.type)
        counts = dict(zip(self.outer_order, shape_of(self.dest.type), strict=False))
        for dim, tile in zip(self.tiled_dims, map(_constant, self.tiles), strict=True):
            size, divisor = sizes[dim], tile or counts[dim]
            if isinstance(size, int) and isinstance(divisor, int) and divisor and size % divisor:
                raise self.error(
                    "invalid tile factor or output size provided. Only full tiles are supported "
                    "when padding_value is not set",
                    cause=tile and PartialTile(dim, tile),
                )


@register_op
class UnPackOp(RelayoutOp):
    name = "linalg.unpack"
    packed_position = 0

    inner_tiles = VariadicOperand(INDEX_TYPE)
    assembly_format = f"$source {_TILING}"

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        dims: Iterable[int],
        tiles: Iterable[Mixed],
        outer_order: Sequence[int] = (),
    ) -> Self:
        literals, values = split_mixed(tiles)
        attributes = _tiling_attributes(dims, literals, outer_order)
        return cls([source, dest, *values], [dest.type], attributes)
