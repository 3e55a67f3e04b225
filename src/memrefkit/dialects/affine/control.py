"""`affine.for`, `affine.if` and their terminator."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from memrefkit.dialects.affine.application import (
    Application,
    WrittenApplication,
    check_operand_counts,
    show_dims_and_symbols,
)
from memrefkit.dialects.affine.validity import verify_dims_and_symbols
from memrefkit.dialects.common import Attributes, ReturnLike, types_of, with_inherent
from memrefkit.dialects.control_flow import (
    Carried,
    Conditional,
    SequentialLoop,
    carried_values,
    show_arrow_types,
)
from memrefkit.dialects.regions import new_body, terminator_of, verify_single_block
from memrefkit.ir.builtin.attributes import AffineMapAttr, IntegerAttr, IntegerSetAttr
from memrefkit.ir.builtin.types import INDEX, IndexType
from memrefkit.ir.constraints import AFFINE_MAP_ATTR, INDEX_ATTR, INDEX_TYPE, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Comparison, Guard, Range
from memrefkit.ir.interfaces.quantities import Largest, Smallest, affine_results
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, VariadicOperand, segment_sizes
from memrefkit.layout.affine import AffineConstant, AffineMap, IntegerSet, symbol

_SYMBOL = AffineMapAttr(AffineMap(0, 1, [symbol(0)]))
_WrittenBound = str | int | WrittenApplication


@register_op
class YieldOp(ReturnLike):
    name = "affine.yield"

    def verify_context(self) -> None:
        parent = self.parent_op
        if parent is None or isinstance(parent, OpaqueOp):
            return
        if parent.implicit_terminator != "affine.yield":
            raise self.error("only terminates affine.if/for/parallel regions")
        if len(parent.results) != len(self.operands):
            raise self.error(
                "parent of yield must have same number of results as the yield operands"
            )
        if self.operands and types_of(parent.results) != types_of(self.operands):
            raise self.error("types mismatch between yield op and its parent")


@lru_cache(maxsize=1024)
def _constant_map(number: int) -> AffineMapAttr:
    return AffineMapAttr(AffineMap(0, 0, [number]))


@lru_cache(maxsize=256)
def _step(number: int) -> IntegerAttr:
    return IntegerAttr(number, INDEX)


def _loop_attributes(
    written: Attributes | None, lower: AffineMapAttr, upper: AffineMapAttr, step: int, inits: int
) -> Attributes:
    return {
        **(written or {}),
        "lowerBoundMap": lower,
        "upperBoundMap": upper,
        "step": _step(step),
        "operandSegmentSizes": segment_sizes(lower.map.num_inputs, upper.map.num_inputs, inits),
    }


def _parse_bound(
    bound: _WrittenBound, prefix: str | None, side: str, keyword: str
) -> tuple[AffineMapAttr, Sequence[str]]:
    if isinstance(bound, str):
        return _SYMBOL, (bound,)
    if isinstance(bound, int):
        return _constant_map(bound), ()
    attribute, dims, symbols = bound
    if not isinstance(attribute, AffineMapAttr):
        raise SyntaxFault("expected valid affine map representation for loop bounds", in_op=True)
    check_operand_counts(bound, attribute.map.num_dims, attribute.map.num_symbols, "affine map")
    if len(attribute.map.results) > 1 and not prefix:
        message = f"{side} loop bound affine map with multiple results requires '{keyword}' prefix"
        raise SyntaxFault(message, in_op=True)
    return attribute, (*dims, *(symbols or ()))


def as_application(bound: int | Value | Application) -> Application:
    if isinstance(bound, int):
        return Application(_constant_map(bound).map)
    return Application(_SYMBOL.map, (bound,)) if isinstance(bound, Value) else bound


def _show_bound(
    printer: OpPrinter, attribute: AffineMapAttr, operands: Sequence[Value], prefix: str
) -> str:
    map = attribute.map
    if len(map.results) == 1:
        if not operands and isinstance(map.results[0], AffineConstant):
            return str(map.results[0].value)
        if attribute == _SYMBOL:
            return printer.value(operands[0])
        prefix = ""
    return prefix + printer.show(attribute) + show_dims_and_symbols(printer, operands, map.num_dims)


@register_op
class ForOp(SequentialLoop):
    """It runs from the largest result of `lower_bound` to the smallest of `upper_bound`."""

    name = "affine.for"
    implicit_terminator = "affine.yield"

    lower_bound_operands = VariadicOperand(INDEX_TYPE)
    upper_bound_operands = VariadicOperand(INDEX_TYPE)
    inits = VariadicOperand()
    lower_bound_attr = Attr(AFFINE_MAP_ATTR, "lowerBoundMap")
    upper_bound_attr = Attr(AFFINE_MAP_ATTR, "upperBoundMap")
    step_attr = Attr(INDEX_ATTR, "step")

    @classmethod
    def build(
        cls,
        lower_bound: int | Value | Application,
        upper_bound: int | Value | Application,
        step: int = 1,
        inits: Sequence[Value] = (),
    ) -> ForOp:
        """With `inits`, the caller ends the body with a yield; without, the yield is there."""
        lower, upper = as_application(lower_bound), as_application(upper_bound)
        maps = AffineMapAttr(lower.map), AffineMapAttr(upper.map)
        return cls(
            [*lower.operands, *upper.operands, *inits],
            types_of(inits),
            _loop_attributes(None, *maps, step, len(inits)),
            [new_body([INDEX, *types_of(inits)], None if inits else YieldOp())],
        )

    @property
    def lower_bound(self) -> Application:
        return Application(self.lower_bound_attr.map, self.lower_bound_operands)

    @property
    def upper_bound(self) -> Application:
        return Application(self.upper_bound_attr.map, self.upper_bound_operands)

    @property
    def step(self) -> int:
        return self.step_attr.value

    def ranges(self) -> Sequence[Range]:
        lower, upper = self.lower_bound.results, self.upper_bound.results
        return (Range(Largest(lower), Smallest(upper), self.step),)

    @classmethod
    def parse(
        cls,
        variable: str,
        lower_prefix: str | None,
        lower_bound: _WrittenBound,
        upper_prefix: str | None,
        upper_bound: _WrittenBound,
        step: int | None,
        carried: Carried | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        lower, lower_names = _parse_bound(lower_bound, lower_prefix, "lower", "max")
        upper, upper_names = _parse_bound(upper_bound, upper_prefix, "upper", "min")
        if step is not None and step < 0:
            message = "expected step to be representable as a positive signed integer"
            raise SyntaxFault(message, in_op=True)
        arguments, inits, types = carried_values(
            carried, "mismatch between the number of loop-carried values and results"
        )
        return Draft(
            (*lower_names, *upper_names, *inits),
            (*[INDEX] * (len(lower_names) + len(upper_names)), *types),
            types,
            _loop_attributes(written, lower, upper, 1 if step is None else step, len(inits)),
            (body,),
            (Argument(variable, INDEX), *arguments),
        )

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 18 the maps had other names, and told where the operands belong."""
        attributes = dict(draft.attributes)
        lower, upper = attributes.pop("lower_bound", None), attributes.pop("upper_bound", None)
        step = attributes.get("step")
        if not (isinstance(lower, AffineMapAttr) and isinstance(upper, AffineMapAttr)):
            return draft
        if not isinstance(step, IntegerAttr) or "lowerBoundMap" in attributes:
            return draft
        inits = len(draft.result_types)
        return draft.replace(
            attributes=_loop_attributes(attributes, lower, upper, step.value, inits)
        )

    def verify_types(self) -> None:
        for side, (map, operands) in ("lower", self.lower_bound), ("upper", self.upper_bound):
            if not map.results:
                raise self.error(f"expected {side} bound map to have at least one result")
            if len(operands) != map.num_inputs:
                raise self.error(
                    f"expected as many {side} bound operands as its map has dims and symbols"
                )

    def verify_context(self) -> None:
        blocks = self.regions[0].blocks
        if len(blocks) != 1 or blocks[0].last is None:
            verify_single_block(self, 0, "region")
        if not blocks[0].arguments or type(blocks[0].arguments[0].type) is not IndexType:
            raise self.error(
                "expected body to have a single index argument for the induction variable"
            )

    def verify_regions(self) -> None:
        body = self.regions[0].blocks[0]
        if type(body.last) is not YieldOp:
            terminator_of(self, self.region)
        if self.operands or self.results or len(body.arguments) > 1:
            attributes: Any = self.attributes
            lower, upper = attributes["lowerBoundMap"].map, attributes["upperBoundMap"].map
            middle = lower.num_inputs
            end = middle + upper.num_inputs
            if self.results or len(body.arguments) > 1 or len(self.operands) > end:
                self.verify_carried_values(self.operands[end:])
            verify_dims_and_symbols(self, self.operands[:middle], lower.num_dims)
            verify_dims_and_symbols(self, self.operands[middle:end], upper.num_dims)

    def print(self, printer: OpPrinter) -> None:
        lower = _show_bound(printer, self.lower_bound_attr, self.lower_bound_operands, "max ")
        upper = _show_bound(printer, self.upper_bound_attr, self.upper_bound_operands, "min ")
        step = "" if self.step == 1 else f" step {self.step}"
        counter = self.induction_variable
        printer.write(
            f" {printer.value(counter)}{printer.location(counter)} = {lower} to {upper}{step}"
            f"{self.show_carried_values(printer)} "
        )
        self.print_region(printer, self.schema.attribute_names)


@register_op
class IfOp(Conditional):
    name = "affine.if"
    implicit_terminator = "affine.yield"

    condition_operands = VariadicOperand()
    condition_attr = Attr(Constraint("IntegerSet attribute", IntegerSetAttr), "condition")

    @classmethod
    def build(
        cls,
        condition: IntegerSet,
        operands: Iterable[Value] = (),
        result_types: Sequence[Type] = (),
        *,
        with_else: bool = False,
    ) -> IfOp:
        """With results it has both blocks, and the caller ends each with a yield."""
        regions = cls.new_regions(result_types, with_else)
        return cls(operands, result_types, {"condition": IntegerSetAttr(condition)}, regions)

    @property
    def condition(self) -> IntegerSet:
        """The operands are its dims, then its symbols."""
        return self.condition_attr.set

    def guards(self) -> Sequence[Guard]:
        condition = self.condition
        map = AffineMap(condition.num_dims, condition.num_symbols, condition.constraints)
        pairs = zip(affine_results(map, self.operands), condition.is_equality, strict=True)
        return [Comparison(result, 0, is_equality) for result, is_equality in pairs], None

    @classmethod
    def parse(
        cls,
        condition: WrittenApplication,
        results: Sequence[Type] | None,
        then: int,
        otherwise: int | None,
        written: Attributes | None,
    ) -> Draft:
        attribute, dims, symbols = condition
        if not isinstance(attribute, IntegerSetAttr):
            raise SyntaxFault("invalid kind of attribute specified", in_op=True)
        counts = attribute.set.num_dims, attribute.set.num_symbols
        check_operand_counts(condition, *counts, "integer set")
        names = (*dims, *(symbols or ()))
        attributes = with_inherent(written, condition=attribute)
        return Draft(names, (INDEX,) * len(names), results or (), attributes, (then, otherwise))

    def verify_types(self) -> None:
        if len(self.operands) != self.condition.num_inputs:
            raise self.error(
                "operand count and condition integer set dimension and symbol count must match"
            )

    def verify_context(self) -> None:
        super().verify_context()
        verify_dims_and_symbols(self, self.operands, self.condition.num_dims)

    def print(self, printer: OpPrinter) -> None:
        printer.write(
            f" {printer.show(self.condition_attr)}"
            f"{show_dims_and_symbols(printer, self.operands, self.condition.num_dims)}"
            f"{show_arrow_types(printer, self)} "
        )
        self.print_regions(printer, ["condition"])
