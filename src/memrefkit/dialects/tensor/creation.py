"""Ops that make a tensor from its sizes, and from numbers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.common import Attributes, ValueYield
from memrefkit.dialects.regions import new_body, terminator_of, verify_single_block
from memrefkit.dialects.shaped.causes import CountMismatch
from memrefkit.dialects.shaped.mixed import Mixed, split_mixed, with_dynamic_sizes
from memrefkit.dialects.shaped.refusals import check_dynamic_size_count
from memrefkit.dialects.tensor.base import RankedResultOp, TensorOp
from memrefkit.ir.builtin.types import INDEX, FloatType, IndexType, IntegerType, TensorType
from memrefkit.ir.constraints import ANY_TYPE, INDEX_TYPE, RANKED_TENSOR, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Directive, element_type_of
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.control import LoopLike, Range
from memrefkit.ir.interfaces.effects import Allocate, Effect, Write
from memrefkit.ir.registry import register_op
from memrefkit.ir.releases import other_form
from memrefkit.ir.schema import Operand, RegionField, Result, VariadicOperand
from memrefkit.ir.syntax_fault import IsOpaque

_STATIC_TENSOR = Constraint(
    "statically shaped tensor of any type values", TensorType, lambda type: type.has_static_shape
)


class SizedOp(RankedResultOp):
    """An op with an operand for each `?` of its result."""

    dynamic_sizes: VariadicOperand

    @property
    def sizes(self) -> tuple[Mixed, ...]:
        return with_dynamic_sizes(self.result_type.shape, self.dynamic_sizes)

    def verify_types(self) -> None:
        check_dynamic_size_count(self, self.result_type, len(self.dynamic_sizes))


@register_op
class EmptyOp(SizedOp):
    name = "tensor.empty"

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    result = Result(RANKED_TENSOR)
    assembly_format = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"

    @classmethod
    def build(
        cls, sizes: Iterable[Mixed], element_type: Type, encoding: Attribute | None = None
    ) -> EmptyOp:
        shape, values = split_mixed(sizes)
        return cls(values, [TensorType(shape, element_type, encoding)])

    def effects(self) -> Iterable[Effect]:
        return (Allocate(self.result, self.sizes),)


@other_form()
class _InitTensor(EmptyOp):
    """It listed the static sizes too."""

    name = "linalg.init_tensor"
    size_list = Directive("square_mixed_list", lambda listed: listed.names)
    assembly_format = "custom<size_list>($dynamic_sizes) attr-dict `:` type($result)"


@register_op
class SplatOp(SizedOp):
    name = "tensor.splat"
    result_name = "splat"

    value = Operand(
        ANY_TYPE, element_type_of("result", check="operand type matches element type of result")
    )
    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    result = Result(RANKED_TENSOR)
    assembly_format = "$value (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)"

    @classmethod
    def build(cls, value: Value, sizes: Iterable[Mixed]) -> SplatOp:
        shape, values = split_mixed(sizes)
        return cls([value, *values], [TensorType(shape, value.type)])

    def effects(self) -> Iterable[Effect]:
        return Allocate(self.result, self.sizes), Write(self.result, data=self.value)


@register_op
class FromElementsOp(RankedResultOp):
    """The elements come in row-major order."""

    name = "tensor.from_elements"
    result_name = "from_elements"

    elements = VariadicOperand(ANY_TYPE, element_type_of("result"))
    result = Result(_STATIC_TENSOR)
    assembly_format = "$elements attr-dict `:` type($result)"

    @classmethod
    def build(cls, elements: Sequence[Value], shape: Iterable[int] | None = None) -> FromElementsOp:
        shape = [len(elements)] if shape is None else shape
        return cls(elements, [TensorType(shape, elements[0].type)])

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        (type,), count = draft.result_types, len(draft.operands)
        if not (isinstance(type, TensorType) and type.has_static_shape):
            message = f"'result' must be {_STATIC_TENSOR.summary}, but got '{type}'"
            raise SyntaxFault(message, str(type), in_op=True)
        if count != type.num_elements:
            raise SyntaxFault(
                f"number of operands and types do not match: got {count} operands and "
                f"{type.num_elements} types",
                draft.operands[0] if count else "",
                in_op=True,
            )
        return draft

    def effects(self) -> Iterable[Effect]:
        return Allocate(self.result), Write(self.result)

    def verify_types(self) -> None:
        type, count = self.result_type, len(self.elements)
        if count != type.num_elements or any(v.type != type.element_type for v in self.elements):
            raise self.error("failed to verify that operand types match result element type")


@other_form("has the tensor's type in the place of the element's")
class _FromElementsOf12(FromElementsOp):
    syntax = 'values [attribute_list] ":" type'

    @classmethod
    def parse(cls, names: Sequence[str], attributes: Attributes | None, element: Type) -> Draft:
        if not isinstance(element, IntegerType | IndexType | FloatType):
            raise IsOpaque
        count = len(names)
        return Draft(names, [element] * count, [TensorType([count], element)], attributes)


@register_op
class YieldOp(ValueYield, TensorOp):
    name = "tensor.yield"
    parents = ("tensor.generate", "tensor.pad")


class ElementRegionOp(RankedResultOp):
    """An op whose region yields an element, given its indices."""

    implicit_terminator = "tensor.yield"
    is_pure = False
    is_allocation_scope = False

    def yields_other_type(self) -> bool:
        last = terminator_of(self, self.regions[0])
        return last is not None and last.operands[0].type != self.result_type.element_type


@register_op
class GenerateOp(ElementRegionOp, SizedOp, LoopLike):
    name = "tensor.generate"
    result_name = "generated"
    is_parallel = True

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    result = Result(RANKED_TENSOR)
    region = RegionField(name="body")
    assembly_format = "$dynamic_sizes $region attr-dict `:` type($result)"

    @classmethod
    def build(cls, sizes: Iterable[Mixed], element_type: Type) -> GenerateOp:
        """Its `body` is empty, and must end with a `tensor.yield`."""
        shape, values = split_mixed(sizes)
        region = new_body([INDEX] * len(shape), None)
        return cls(values, [TensorType(shape, element_type)], regions=[region])

    def ranges(self) -> Sequence[Range]:
        return [Range(0, size) for size in self.sizes]

    def effects(self) -> Iterable[Effect]:
        return Allocate(self.result, self.sizes), Write(self.result)

    def verify_context(self) -> None:
        verify_single_block(self, 0, "body")

    def verify_regions(self) -> None:
        is_mistyped, arguments = self.yields_other_type(), self.body.arguments
        if any(argument.type != INDEX for argument in arguments):
            raise self.error("all body arguments must be index", prefixed=False)
        if len(arguments) != (rank := self.result_type.rank):
            raise self.error(
                "must have one body argument per input dimension",
                prefixed=False,
                cause=CountMismatch("block arguments", rank, len(arguments)),
            )
        if is_mistyped:
            raise self.error(
                "body must be terminated with a `yield` operation of the tensor element type"
            )
