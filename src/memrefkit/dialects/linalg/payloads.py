"""`linalg.map` and `linalg.reduce`, whose body may be written as the name of one op."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.linalg import bodies, indexing
from memrefkit.dialects.linalg.attributes import RANKED
from memrefkit.dialects.linalg.base import LinalgOp
from memrefkit.dialects.linalg.causes import SizeConflict
from memrefkit.dialects.linalg.generic import YieldOp
from memrefkit.dialects.linalg.indexing import Shape, element_of, shape_of, stored_sizes
from memrefkit.dialects.linalg.operands import (
    Operands,
    merged,
    new_region,
    show_operands,
    tensor_types,
)
from memrefkit.dialects.regions import verify_optional_block
from memrefkit.dialects.shaped.refusals import first_difference
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, DictionaryAttr, StringAttr
from memrefkit.ir.builtin.types import I64
from memrefkit.ir.constraints import ANY_TENSOR, Constraint
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, RegionField, VariadicOperand, VariadicResult
from memrefkit.layout.affine import AffineMap
from memrefkit.syntax.spellings import FULL_NAMES

#: Under this name the op of a short form waits, from `parse` until `finish_parsing`.
_PAYLOAD = "payload op"


def _listed(shape: Shape) -> str:
    return ", ".join(map(str, stored_sizes(shape)))


def _conflict(operand: int, shape: Shape, other: Shape) -> SizeConflict | None:
    dim = first_difference(shape, other) if len(shape) == len(other) else None
    return None if dim is None else SizeConflict(operand, dim)


class PayloadOp(LinalgOp):
    """A body of one op, which takes the arguments in their usual order, is written `{ name }`."""

    region: RegionField

    def payload_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        raise NotImplementedError

    @classmethod
    def draft(cls, form: Sequence[Any], listed: Attributes | None = None) -> Draft:
        """`form` is the short one or the long one, less any list of dims."""
        if isinstance(form[-1], int):
            groups, attributes, arguments, body = form
            attributes = merged(listed, attributes)
        else:
            payloads, before, groups, after = form
            if not payloads:
                raise SyntaxFault("expected bare identifier or keyword", "{")
            if len(payloads) > 1:
                raise SyntaxFault("expected '}'", "{")
            ((name, own),) = payloads
            payload = ArrayAttr([StringAttr(name), DictionaryAttr(own or {})])
            attributes = merged(listed, before, after, {_PAYLOAD: payload})
            arguments, body = (), None
        operands = Operands(groups)
        results = operands.tensor_outputs
        return Draft(operands.names, operands.types, results, attributes, [body], arguments)

    def finish_parsing(self) -> None:
        payload: Any = self.attributes.get(_PAYLOAD)
        if payload is None:
            return
        self.set_attribute(_PAYLOAD, None)
        name, attributes = payload.items[0].value, dict(payload.items[1].entries)
        block = self.regions[0].append(Block([element_of(one.type) for one in self.operands]))
        operands, result = self.payload_operands(block.arguments), block.arguments[-1].type
        op = bodies.new_op(FULL_NAMES.get(name, name), operands, result, attributes)
        block.insert(op.locate_at(self))
        block.insert(YieldOp(op.results).locate_at(self))

    @property
    def _payload(self) -> Operation | None:
        block = self.body
        op, end = block.first, block.last
        if op is None or end is None or op.next is not end or op.regions:
            return None
        if isinstance(op, OpaqueOp) and op.template:
            return None
        has_order = list(op.operands) == list(self.payload_operands(block.arguments))
        yields_it = len(end.operands) == 1 and end.operands[0].owner is op
        return op if op.operands and has_order and yields_it else None

    def print_with(self, printer: OpPrinter, listed: str = "") -> None:
        payload = self._payload
        if payload is not None:
            attributes = dict(payload.attributes_with_defaults())
            if isinstance(payload, OpaqueOp) and payload.properties:
                attributes.update(payload.properties.entries)
            if str(attributes.get("fastmath")) == "#arith.fastmath<none>":
                del attributes["fastmath"]
            printer.write(f" {{ {payload.name}{printer.dictionary(attributes)} }}")
        printer.write(show_operands(printer, self) + listed)
        printer.write(printer.attributes(self, self.schema.attribute_names))
        if payload is None:
            arguments = self.body.arguments
            typed = [f"{printer.value(one)}: {printer.show(one.type)}" for one in arguments]
            with printer.indented():
                printer.newline()
                printer.write(f"({', '.join(typed)}) ")
                printer.region(self.region, arguments=False)

    def verify_context(self) -> None:
        verify_optional_block(self)

    def argument_names(self) -> Iterable[str]:
        return ["in"] * len(self.inputs) + ["init"] * len(self.destinations)


@register_op
class MapOp(PayloadOp):
    name = "linalg.map"
    finishes_generic = True

    ins = VariadicOperand(RANKED)
    init = Operand(RANKED)
    result = VariadicResult(ANY_TENSOR)
    region = RegionField(blocks=1, name="mapper")

    @classmethod
    def build(cls, inputs: Sequence[Value], output: Value) -> Self:
        """Its body is empty: fill it, and end it with a `linalg.yield`."""
        operands = [*inputs, output]
        return cls(operands, tensor_types([output]), None, [new_region(operands)])

    @property
    def destinations(self) -> Sequence[Value]:
        return self.operands[-1:]

    @property
    def iterator_types(self) -> Sequence[str]:
        return ("parallel",) * len(shape_of(self.init.type))

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return (indexing.identity(len(self.iterator_types)),) * len(self.operands)

    def payload_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        return arguments[:-1]

    @classmethod
    def parse(cls, form: Sequence[Any]) -> Draft:
        draft = cls.draft(form)
        elements = list(map(element_of, draft.operand_types))
        if draft.regions == (None,) or [one.type for one in draft.arguments] != elements[:-1]:
            return draft
        return draft.replace(
            arguments=[*draft.arguments, Argument("%unused_init", elements[-1])],
            outdated="has an argument for the element of its output too",
        )

    def finish_parsing(self) -> None:
        super().finish_parsing()
        # In the generic form, only now is it known whether the body is that of an older release.
        elements = [element_of(value.type) for value in self.operands]
        for block in self.regions[0].blocks[:1] if self.regions and elements else ():
            if [one.type for one in block.arguments] == elements[:-1]:
                block.add_argument(elements[-1])

    def print(self, printer: OpPrinter) -> None:
        self.print_with(printer)

    def result_names(self) -> Iterable[str | None]:
        return ("mapped",)

    def verify_context(self) -> None:
        super().verify_context()
        arguments, output = self.body.arguments, shape_of(self.init.type)
        if len(arguments) != len(self.operands):
            raise self.error(
                "expects number of operands to match the arity of mapper, but got: "
                f"{len(self.operands)} and {len(arguments)}"
            )
        for value, argument in zip(self.ins, arguments, strict=False):
            if (element := element_of(value.type)) != argument.type:
                raise self.error(
                    f"expected element type of input '{element}' to match bbArg type "
                    f"'{argument.type}'"
                )
        shapes = [shape_of(value.type) for value in self.operands]
        odd = next(at for at, shape in enumerate([*shapes, None]) if shape != shapes[0])
        for shape in shapes:
            if shape != output:
                is_ranked_alike = len(set(map(len, shapes))) == 1
                raise self.error(
                    f"expected shape of input ({_listed(shape)}) to match shape of output "
                    f"({_listed(output)})",
                    cause=_conflict(odd, shapes[odd], shapes[0]) if is_ranked_alike else None,
                )


@register_op
class ReduceOp(PayloadOp):
    name = "linalg.reduce"

    #: The inputs, and then as many outputs.
    values = VariadicOperand(RANKED)
    dimensions = Attr(
        Constraint(
            "i64 dense array attribute should be in increasing order",
            DenseArrayAttr,
            lambda dims: dims.element_type == I64 and list(dims.values) == sorted({*dims.values}),
        )
    )
    result_tensors = VariadicResult(ANY_TENSOR)
    region = RegionField(blocks=1, name="combiner")

    @classmethod
    def build(
        cls, inputs: Sequence[Value], outputs: Sequence[Value], dimensions: Iterable[int]
    ) -> Self:
        """Its body is empty: fill it, and end it with a `linalg.yield`."""
        operands, attributes = [*inputs, *outputs], {"dimensions": DenseArrayAttr(I64, dimensions)}
        return cls(operands, tensor_types(outputs), attributes, [new_region(operands)])

    @property
    def inputs(self) -> Sequence[Value]:
        return self.operands[: len(self.operands) // 2]

    @property
    def destinations(self) -> Sequence[Value]:
        half = len(self.operands) // 2
        return self.operands[half : 2 * half]

    @property
    def iterator_types(self) -> Sequence[str]:
        loops = range(len(shape_of(self.operands[0].type)) if self.operands else 0)
        return ["reduction" if loop in self.dimensions.values else "parallel" for loop in loops]

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        loops, count = len(self.iterator_types), len(self.inputs)
        kept = tuple([loop for loop in range(loops) if loop not in self.dimensions.values])
        return (indexing.identity(loops),) * count + (indexing.projection(loops, kept),) * count

    def payload_operands(self, arguments: Sequence[Value]) -> Sequence[Value]:
        return [*arguments[-1:], *arguments[:-1]]

    @classmethod
    def parse(cls, form: Sequence[Any]) -> Draft:
        at = 1 if isinstance(form[-1], int) else 3
        listed = {"dimensions": DenseArrayAttr(I64, form[at])}
        return cls.draft([*form[:at], *form[at + 1 :]], listed)

    def print(self, printer: OpPrinter) -> None:
        self.print_with(printer, f" dimensions = {list(self.dimensions.values)} ")

    def result_names(self) -> Iterable[str | None]:
        return ("reduced",)

    def verify_context(self) -> None:
        super().verify_context()
        if not self.inputs:
            raise self.error("expected at least one input and one output")
        self._verify_shapes()
        arguments, count = self.body.arguments, len(self.inputs)
        if len(arguments) != len(self.operands):
            raise self.error("mismatching number of operands and block arguments")
        for noun, values, own in (
            ("input", self.inputs, arguments[:count]),
            ("output", self.destinations, arguments[-count:]),
        ):
            for value, argument in zip(values, own, strict=True):
                if (element := element_of(value.type)) != argument.type:
                    raise self.error(
                        f"{noun} element type '{element}' does not match corresponding block "
                        f"argument type '{argument.type}'"
                    )

    def _verify_shapes(self) -> None:
        shapes, count = [shape_of(value.type) for value in self.operands], len(self.inputs)
        for noun, first in ("input", 0), ("output", count):
            for number, shape in enumerate(shapes[first : first + count]):
                if shape != shapes[first]:
                    raise self.error(
                        f"expects all {noun}s to have the same shapes. Shape at {noun}-index "
                        f"{number} is not equal to the shape at {noun}-index 0."
                    )
        source, output, dims = shapes[0], shapes[count], self.dimensions.values
        if not all(0 <= dim < len(source) for dim in dims):
            raise self.error(
                f"dimensions for reduction should be in the range [0, {len(source) - 1}]."
            )
        kept = tuple([size for dim, size in enumerate(source) if dim not in dims])
        if len(kept) != len(output):
            raise self.error(
                f"number of dimensions after reduction {len(kept)} doesn't match the init rank "
                f"{len(output)}"
            )
        if kept != output:
            raise self.error(
                f"init dimensions [{_listed(output)}] doesn't match input dimensions after "
                f"reduction [{_listed(kept)}]",
                cause=_conflict(count, output, kept),
            )
