"""`linalg.softmax`"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from memrefkit.dialects.constraints import SHAPED
from memrefkit.dialects.linalg.attributes import RANKED
from memrefkit.dialects.linalg.causes import WrongShape
from memrefkit.dialects.linalg.operands import tensor_types, verify_destinations
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import DialectType
from memrefkit.ir.constraints import I64_ATTR, RANKED_TENSOR
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.effects import Effect, Read, SameSize, UnknownEffect, Write
from memrefkit.ir.interfaces.quantities import SizeOf, sizes_of
from memrefkit.ir.interfaces.structured import everywhere, size_of
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, VariadicResult
from memrefkit.layout.dynamic import may_equal


@register_op
class SoftmaxOp(DestinationStyle):
    name = "linalg.softmax"

    input = Operand(SHAPED)
    output = Operand(SHAPED)
    dimension = Attr(I64_ATTR)
    result = VariadicResult(RANKED_TENSOR)
    assembly_format = """
        attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`
        `outs` `(` $output `:` type($output) `)` (`->` type($result)^)?
    """

    @classmethod
    def build(cls, input: Value, output: Value, dimension: int) -> Self:
        attributes = {"dimension": IntegerAttr(dimension)}
        return cls([input, output], tensor_types([output]), attributes)

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.output,)

    def effects(self) -> Iterable[Effect]:
        if not all(RANKED.holds(value.type) for value in self.operands):
            yield UnknownEffect()
            return
        for dim, size in enumerate(sizes_of(self.input)):
            if size != size_of(self.output, dim):
                yield SameSize(SizeOf(self.output, dim), SizeOf(self.input, dim))
        yield Read(self.input, everywhere(self.input))
        yield Write(self.output, everywhere(self.input))

    def verify_types(self) -> None:
        types = self.input.type, self.output.type
        if any(isinstance(type, DialectType) for type in types):
            return
        if len({getattr(type, "element_type", None) for type in types}) > 1:
            raise self.error("failed to verify that input and output have same element type")
        source, output = (getattr(type, "shape", ()) for type in types)
        if len(source) != len(output) or not all(map(may_equal, source, output)):
            cause = WrongShape(1, 0, source) if RANKED.holds(self.output.type) else None
            raise self.error("incompatible output shape", cause=cause)
        if not 0 <= self.dimension.value < len(source):
            raise self.error("incorrect dimension specified")
        verify_destinations(self)
