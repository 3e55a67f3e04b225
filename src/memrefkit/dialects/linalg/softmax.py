"""`linalg.softmax`"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from memrefkit.dialects.linalg import base
from memrefkit.dialects.linalg.attributes import SHAPED
from memrefkit.dialects.linalg.causes import WrongShape
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import DialectType
from memrefkit.ir.constraints import I64_ATTR, RANKED_TENSOR
from memrefkit.ir.core import Value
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
        return cls([input, output], base.tensor_types([output]), attributes)

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.output,)

    def verify_types(self) -> None:
        types = self.input.type, self.output.type
        if any(isinstance(type, DialectType) for type in types):
            return
        if len({getattr(type, "element_type", None) for type in types}) > 1:
            raise self.error("failed to verify that input and output have same element type")
        source, output = (getattr(type, "shape", ()) for type in types)
        if len(source) != len(output) or not all(map(may_equal, source, output)):
            raise self.error("incompatible output shape", cause=WrongShape(1, 0, source))
        if not 0 <= self.dimension.value < len(source):
            raise self.error("incorrect dimension specified")
        base.verify_destinations(self)
