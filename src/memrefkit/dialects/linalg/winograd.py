"""The three transforms of Winograd's convolution F(m, r): m outputs a tile, a filter of size r."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, Self

from memrefkit.dialects.linalg.causes import WrongShape
from memrefkit.dialects.linalg.indexing import Shape, element_of, shape_of
from memrefkit.dialects.linalg.operands import verify_destinations
from memrefkit.ir.builtin.types import I32, TensorType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.enums import IntegerEnum
from memrefkit.ir.interfaces.effects import Effect, Read, Write
from memrefkit.ir.interfaces.structured import everywhere
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal

_SIZES = {"F_2_3": (2, 3), "F_4_3": (4, 3), "F_2_5": (2, 5)}
_FMR = IntegerEnum(list(_SIZES), type=I32)


def _tensor(rank: int) -> Constraint[Type]:
    summary = f"{rank}D tensor of any type values"
    return Constraint(summary, TensorType, lambda type: type.rank == rank)


class WinogradOp(DestinationStyle):
    #: What MLIR's messages call the input.
    input_name: ClassVar[str]
    #: It adds to what its output holds.
    accumulates: ClassVar[bool] = False

    input = Operand(_tensor(4))
    output = Operand(_tensor(4))
    fmr = Attr(_FMR)
    result = Result(_tensor(4))
    assembly_format = """
        attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)`
        `outs` `(` $output `:` type($output) `)` `->` type($result)
    """

    @classmethod
    def build(cls, input: Value, output: Value, m: int, r: int) -> Self:
        if (word := f"F_{m}_{r}") not in _SIZES:
            raise VerifyError(f"'{cls.name}' op has no transform F({m}, {r})")
        return cls([input, output], [output.type], {"fmr": _FMR.attribute(word)})

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.output,)

    @property
    def m_and_r(self) -> tuple[int, int]:
        return _SIZES[_FMR.word(self.fmr)]

    def effects(self) -> Iterable[Effect]:
        yield Read(self.input, everywhere(self.input))
        if self.accumulates:
            yield Read(self.output, everywhere(self.output))
        yield Write(self.output, everywhere(self.output))

    def output_shape(self, source: Shape, written: Shape) -> Shape:
        """What the output's shape must fit. Raises `VerifyError` if the input's is wrong."""
        raise NotImplementedError

    def verify_types(self) -> None:
        if element_of(self.input.type) != element_of(self.output.type):
            raise self.error(
                f"failed to verify that all of {{{self.input_name}, output}} have same element type"
            )
        written = shape_of(self.output.type)
        expected = self.output_shape(shape_of(self.input.type), written)
        if not all(map(may_equal, expected, written)):
            raise self.error("the output shape is not expected", cause=WrongShape(1, 0, expected))
        verify_destinations(self)


@register_op
class WinogradFilterTransformOp(WinogradOp):
    name = "linalg.winograd_filter_transform"
    input_name = "filter"

    def output_shape(self, source: Shape, written: Shape) -> Shape:
        (filters, height, width, channels), (m, r) = source, self.m_and_r
        for noun, size in ("height", height), ("width", width):
            if size not in (r, 1):
                raise self.error(f"expect filter {noun} either equals to r or 1")
        if r not in (height, width):
            raise self.error("expect either filter height or width equals to r")
        return *[m + r - 1 if size == r else 1 for size in (height, width)], channels, filters


@register_op
class WinogradInputTransformOp(WinogradOp):
    name = "linalg.winograd_input_transform"
    input_name = "input"

    output = Operand(_tensor(6))
    result = Result(_tensor(6))

    def output_shape(self, source: Shape, written: Shape) -> Shape:
        (batch, *image, channels), (m, r) = source, self.m_and_r
        tile: list[Size] = []
        counts: list[Size] = []
        for size, written_tile in zip(image, written, strict=False):
            if not isinstance(size, int):
                tile.append(m + r - 1)
                counts.append(DYNAMIC)
            else:
                tile.append(1 if written_tile == 1 else m + r - 1)
                counts.append(size if written_tile == 1 else int((size - r + 1) / m))
        return *tile, *counts, batch, channels


@register_op
class WinogradOutputTransformOp(WinogradOp):
    name = "linalg.winograd_output_transform"
    input_name = "value"
    accumulates = True

    input = Operand(_tensor(6))

    def output_shape(self, source: Shape, written: Shape) -> Shape:
        m, r = self.m_and_r
        image: list[Size] = []
        for noun, tile, count in zip(("height", "width"), source, source[2:], strict=False):
            if not (isinstance(tile, int) and isinstance(count, int)):
                image.append(DYNAMIC)
            elif tile in (1, m + r - 1):
                image.append(count if tile == 1 else m * count)
            else:
                raise self.error(f"expect input {noun} equals to input tile size")
        return source[4], *image, source[5]
