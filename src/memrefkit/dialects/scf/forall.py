"""`scf.forall` and its terminator."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from memrefkit.dialects.common import Attributes, check_type_count, types_of, with_inherent
from memrefkit.dialects.control_flow import (
    Carried,
    Loop,
    carried_values,
    constant_integer,
    show_assignments,
    show_paren_mixed,
    show_result_list,
)
from memrefkit.dialects.regions import new_body, terminator_of
from memrefkit.dialects.shaped.mixed import Mixed, join_mixed, split_mixed, static_array
from memrefkit.ir.builtin.attributes import ArrayAttr, DialectAttr
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import I64_ARRAY_ATTR, INDEX_TYPE, RANKED_TENSOR, Constraint, array_of
from memrefkit.ir.core import Block, Region, Value
from memrefkit.ir.draft import Argument, Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Range, RegionChoice
from memrefkit.ir.interfaces.values import ParallelUpdate
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, OptionalAttr, RegionField, VariadicOperand, segment_sizes
from memrefkit.ir.unresolved import defined_value
from memrefkit.layout.dynamic import DYNAMIC_SENTINEL
from memrefkit.syntax.mixed import MixedList, mixed_list

_BOUND_ATTRIBUTES = ("staticLowerBound", "staticUpperBound", "staticStep")


def _may_map_loops(attribute: DialectAttr) -> bool:
    from memrefkit.dialects.gpu_attributes import MAPPINGS

    return attribute.name in MAPPINGS or not attribute.name.startswith("gpu.")


_MAPPING = array_of(Constraint("", DialectAttr, _may_map_loops), "Device Mapping array attribute")


def _are_all(entries: Sequence[int | Value], number: int) -> bool:
    return all((constant_integer(e) if isinstance(e, Value) else e) == number for e in entries)


@register_op
class ForallOp(Loop):
    name = "scf.forall"
    is_parallel = True
    implicit_terminator = "scf.forall.in_parallel"

    dynamic_lower_bounds = VariadicOperand(INDEX_TYPE)
    dynamic_upper_bounds = VariadicOperand(INDEX_TYPE)
    dynamic_steps = VariadicOperand(INDEX_TYPE)
    shared_outs = VariadicOperand(RANKED_TENSOR)
    static_lower_bounds = Attr(I64_ARRAY_ATTR, "staticLowerBound")
    static_upper_bounds = Attr(I64_ARRAY_ATTR, "staticUpperBound")
    static_steps = Attr(I64_ARRAY_ATTR, "staticStep")
    mapping = OptionalAttr(_MAPPING)

    @classmethod
    def build(
        cls,
        upper_bounds: Sequence[Mixed],
        shared_outs: Sequence[Value] = (),
        *,
        lower_bounds: Sequence[Mixed] | None = None,
        steps: Sequence[Mixed] | None = None,
        mapping: ArrayAttr | None = None,
    ) -> Self:
        """Its terminator is there, with an empty region for the updates of the `shared_outs`."""
        rank, types = len(upper_bounds), types_of(shared_outs)
        parts = list(
            map(split_mixed, (lower_bounds or [0] * rank, upper_bounds, steps or [1] * rank))
        )
        attributes = with_inherent(
            None,
            mapping=mapping,
            operandSegmentSizes=segment_sizes(*[len(values) for _, values in parts], len(types)),
            **{
                key: static_array(part[0])
                for key, part in zip(_BOUND_ATTRIBUTES, parts, strict=True)
            },
        )
        operands = [*(value for _, values in parts for value in values), *shared_outs]
        body = new_body([*[INDEX] * rank, *types], InParallelOp.build())
        return cls(operands, types, attributes, [body])

    @property
    def rank(self) -> int:
        return len(self.static_lower_bounds.values)

    @property
    def lower_bounds(self) -> Sequence[int | Value]:
        return join_mixed(self.static_lower_bounds, self.dynamic_lower_bounds)

    @property
    def upper_bounds(self) -> Sequence[int | Value]:
        return join_mixed(self.static_upper_bounds, self.dynamic_upper_bounds)

    @property
    def steps(self) -> Sequence[int | Value]:
        return join_mixed(self.static_steps, self.dynamic_steps)

    @property
    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[: self.rank]

    @property
    def shared_arguments(self) -> Sequence[Value]:
        """The block arguments that stand for `shared_outs`."""
        return self.body.arguments[self.rank :]

    def ranges(self) -> Sequence[Range]:
        return list(map(Range, self.lower_bounds, self.upper_bounds, self.steps))

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.shared_outs

    @property
    def yielded_values(self) -> Sequence[Value]:
        """Its terminator updates the shared tensors, and yields no others in their place."""
        return self.shared_arguments

    @classmethod
    def parse(
        cls,
        variables: Sequence[str],
        bounds: Sequence[MixedList],
        shared: Carried | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        if len(bounds) == 1:
            rank = len(variables)
            bounds = mixed_list(*[0] * rank), bounds[0], mixed_list(*[1] * rank)
        if shared:
            check_type_count([out for _, out in shared[0]], shared[1])
        arguments, outs, types = carried_values(shared)
        names = [name for part in bounds for name in part.names]
        attributes = with_inherent(
            written,
            operandSegmentSizes=segment_sizes(*[len(part.names) for part in bounds], len(outs)),
            **{key: part.static for key, part in zip(_BOUND_ATTRIBUTES, bounds, strict=True)},
        )
        operand_types: list[Type] = [*[INDEX] * len(names), *types]
        arguments = [*(Argument(name, INDEX) for name in variables), *arguments]
        return Draft((*names, *outs), operand_types, types, attributes, (body,), arguments)

    def finish_parsing(self) -> None:
        last = self.region.blocks[-1].last if self.region.blocks else None
        if isinstance(last, InParallelOp) and not last.regions:
            last.regions = (Region([Block()]),)
            last.regions[0].parent = last

    def verify_context(self) -> None:
        super().verify_context()
        rank, outs, arguments = self.rank, self.shared_outs, self.body.arguments
        if len(self.results) != len(outs):
            message = f"produces {len(self.results)} results, but has only {len(outs)} outputs"
            raise self.error(message)
        if len(arguments) != rank + len(outs):
            raise self.error(f"region expects {rank} arguments")
        for position, argument in enumerate(arguments[:rank]):
            if argument.type != INDEX:
                raise self.error(f"expects {position}-th block argument to be an index")
        for position, (out, argument) in enumerate(zip(outs, arguments[rank:], strict=True)):
            if out.type != argument.type:
                raise self.error(
                    f"type mismatch between {position}-th output and corresponding block argument"
                )
        self._verify_mapping()
        for noun, static, dynamic in (
            ("lower bound", self.static_lower_bounds.values, self.dynamic_lower_bounds),
            ("upper bound", self.static_upper_bounds.values, self.dynamic_upper_bounds),
            ("step", self.static_steps.values, self.dynamic_steps),
        ):
            if len(static) != rank:
                message = f"expected {rank} {noun} values, got {len(static)}"
                raise self.error(message, prefixed=False)
            if (count := static.count(DYNAMIC_SENTINEL)) != len(dynamic):
                raise self.error(f"expected {count} dynamic {noun} values", prefixed=False)

    def _verify_mapping(self) -> None:
        items = [str(item) for item in self.mapping.items] if self.mapping else []
        masks = sum(item.startswith("#gpu.mask") for item in items)
        # Another dialect's attribute may be a mask too, and a mask maps no dim.
        unknown = sum(not item.startswith("#gpu.") for item in items)
        if items and not len(items) - masks - unknown <= self.rank <= len(items) - masks:
            raise self.error("mapping attribute size must match op rank")
        if masks > 1:
            raise self.error('"mapping" supports at most one device masking attribute')

    def verify_regions(self) -> None:
        terminator_of(self, self.region)
        first = len(self.operands) - len(self.results)
        for at, (out, result) in enumerate(zip(self.shared_outs, self.results, strict=True), first):
            if out.type != result.type:
                raise self.error(
                    f"expected type of operand #{at} ('{out.type}') to match type of "
                    f"corresponding result ('{result.type}')"
                )

    def print(self, printer: OpPrinter) -> None:
        lower, steps = self.lower_bounds, self.steps
        upper = show_paren_mixed(printer, self.upper_bounds)
        if _are_all(lower, 0) and _are_all(steps, 1):
            bounds = f"in {upper}"
        else:
            bounds = f"= {show_paren_mixed(printer, lower)} to {upper}"
            bounds += f" step {show_paren_mixed(printer, steps)}"
        outs = show_assignments(printer, " shared_outs", self.shared_arguments, self.shared_outs)
        printer.write(
            f" ({printer.values(self.induction_variables)}) {bounds}{outs}"
            f"{show_result_list(printer, self)} "
        )
        self.print_region(printer, _BOUND_ATTRIBUTES)


@register_op
class InParallelOp(RegionChoice):
    name = "scf.forall.in_parallel"
    is_terminator = True
    has_graph_regions = True
    parents = ("scf.forall",)

    region = RegionField(blocks=1)
    assembly_format = "$region attr-dict"

    @classmethod
    def build(cls) -> Self:
        return cls(regions=[new_body((), None)])

    def finish_parsing(self) -> None:
        if self.regions and not self.region.blocks:
            self.region.append(Block())

    def verify_context(self) -> None:
        loop = self.parent_op
        for op in self.region.blocks[0]:
            if not isinstance(op, OpaqueOp | ParallelUpdate):
                raise self.error("expected only ParallelCombiningOpInterface ops")
            if isinstance(op, ParallelUpdate) and isinstance(loop, ForallOp) and op.is_well_formed:
                shared = loop.shared_arguments if loop.is_well_formed else op.destinations
                if any(defined_value(one) not in shared for one in op.destinations):
                    raise op.error("may only insert into an output block argument")
