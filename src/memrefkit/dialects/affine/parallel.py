"""`affine.parallel`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, Self, cast

from memrefkit.dialects.affine.application import Application
from memrefkit.dialects.affine.control import YieldOp, as_application
from memrefkit.dialects.affine.validity import verify_dims_and_symbols
from memrefkit.dialects.common import Attributes, with_inherent
from memrefkit.dialects.constraints import I64_LIST_ATTR
from memrefkit.dialects.control_flow import Loop, show_result_list
from memrefkit.dialects.memref.atomics import ATOMIC_KINDS, RENAMED_KINDS
from memrefkit.dialects.regions import new_body, terminator_of
from memrefkit.ir.builtin.attributes import AffineMapAttr, ArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I32, INDEX, FloatType, IntegerType, TensorType
from memrefkit.ir.constraints import AFFINE_MAP_ATTR, I64_ATTR, INDEX_TYPE, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.control import Range, Reduction
from memrefkit.ir.interfaces.quantities import Largest, Smallest
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, VariadicOperand
from memrefkit.layout.affine import AffineConstant, AffineExpr, AffineMap, dim, symbol
from memrefkit.syntax.affine_actions import Written, bind_values

if TYPE_CHECKING:
    from memrefkit.ir.builtin.dense import DenseElementsAttr

_WrittenBounds = Sequence[Written | Sequence[Written]]
#: A map, the number of its results for each dim, and its operands or their names.
_Bounds = tuple[AffineMapAttr, Attribute, list[Any]]


def _is_groups(attribute: Attribute) -> bool:
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    return isinstance(attribute, DenseElementsAttr) and attribute.element_type == I32


_GROUPS = cast(
    "Constraint[DenseElementsAttr]",
    Constraint("32-bit signless integer elements attribute", Attribute, _is_groups),
)
_REDUCTIONS = Constraint(
    "Reduction ops",
    ArrayAttr,
    lambda array: all(I64_ATTR.holds(i) and 0 <= i.value < len(ATOMIC_KINDS) for i in array.items),
)


def _numbers(array: ArrayAttr) -> list[int]:
    return [cast("IntegerAttr", item).value for item in array.items]


def _parse_bounds(bounds: _WrittenBounds) -> _Bounds:
    return _joined_bounds(bind_values([bound] if callable(bound) else bound) for bound in bounds)


def _joined_bounds(bounds: Iterable[tuple[AffineMap, Sequence[Any]]]) -> _Bounds:
    """One map for the bounds of all dims, the number of results of each, and the operands."""
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    dims: dict[Any, AffineExpr] = {}
    symbols: dict[Any, AffineExpr] = {}
    results: list[AffineExpr] = []
    counts: list[int] = []
    for map, names in bounds:
        own_dims = [dims.setdefault(name, dim(len(dims))) for name in names[: map.num_dims]]
        own_symbols = [
            symbols.setdefault(name, symbol(len(symbols))) for name in names[map.num_dims :]
        ]
        results += [result.substitute(own_dims, own_symbols) for result in map.results]
        counts.append(len(map.results))
    groups = DenseElementsAttr.from_values(counts, TensorType([len(counts)], I32))
    return AffineMapAttr(AffineMap(len(dims), len(symbols), results)), groups, [*dims, *symbols]


def _parse_steps(steps: Sequence[Written]) -> list[int]:
    results = bind_values(steps)[0].results
    numbers = [result.value for result in results if isinstance(result, AffineConstant)]
    if len(numbers) != len(results):
        raise SyntaxFault("steps must be constant integers", in_op=True)
    return numbers


def _parse_kind(name: str) -> IntegerAttr:
    kind = RENAMED_KINDS.get(name, name)
    if kind not in ATOMIC_KINDS:
        raise SyntaxFault(f'invalid reduction value: "{name}"', f'"{name}"', in_op=True)
    return IntegerAttr(ATOMIC_KINDS.index(kind))


def _attributes(
    written: Attributes | None,
    lower: _Bounds,
    upper: _Bounds,
    steps: Iterable[int],
    kinds: Iterable[str],
) -> Attributes:
    return with_inherent(
        written,
        lowerBoundsMap=lower[0],
        lowerBoundsGroups=lower[1],
        upperBoundsMap=upper[0],
        upperBoundsGroups=upper[1],
        steps=ArrayAttr(map(IntegerAttr, steps)),
        reductions=ArrayAttr(map(_parse_kind, kinds)),
    )


def _suits(kind: str, type: Type) -> bool:
    if kind == "assign":
        return True
    if kind.endswith("f"):
        return isinstance(type, FloatType)
    return isinstance(type, IntegerType) and kind[-1] in ("i", type.signedness)


@register_op
class ParallelOp(Loop):
    """Each dim runs from the largest result of its lower bound to the smallest of its upper."""

    name = "affine.parallel"
    is_parallel = True
    implicit_terminator = "affine.yield"

    map_operands = VariadicOperand(INDEX_TYPE)
    reductions_attr = Attr(_REDUCTIONS, "reductions")
    lower_bounds_map = Attr(AFFINE_MAP_ATTR, "lowerBoundsMap")
    lower_bounds_groups = Attr(_GROUPS, "lowerBoundsGroups")
    upper_bounds_map = Attr(AFFINE_MAP_ATTR, "upperBoundsMap")
    upper_bounds_groups = Attr(_GROUPS, "upperBoundsGroups")
    steps_attr = Attr(I64_LIST_ATTR, "steps")

    @classmethod
    def build(
        cls,
        lower_bounds: Sequence[int | Value | Application],
        upper_bounds: Sequence[int | Value | Application],
        steps: Sequence[int] | None = None,
        reductions: Sequence[tuple[str, Type]] = (),
    ) -> Self:
        """A reduction is a kind, such as `addf`, and a type; then the caller adds the yield."""
        lower, upper = (
            _joined_bounds(map(as_application, bounds)) for bounds in (lower_bounds, upper_bounds)
        )
        numbers = [1] * len(upper_bounds) if steps is None else steps
        try:
            attributes = _attributes(None, lower, upper, numbers, [kind for kind, _ in reductions])
        except SyntaxFault as fault:
            raise VerifyError(fault.message) from None
        body = new_body([INDEX] * len(numbers), None if reductions else YieldOp())
        return cls([*lower[2], *upper[2]], [type for _, type in reductions], attributes, [body])

    @property
    def lower_bounds(self) -> list[Application]:
        return _split(self._all_bounds()[0], self.lower_bounds_groups.values)

    @property
    def upper_bounds(self) -> list[Application]:
        return _split(self._all_bounds()[1], self.upper_bounds_groups.values)

    @property
    def steps(self) -> list[int]:
        return _numbers(self.steps_attr)

    @property
    def reductions(self) -> list[str]:
        """How each result combines the yielded values: `addf`, `maxs`, ..."""
        return [ATOMIC_KINDS[number] for number in _numbers(self.reductions_attr)]

    def _all_bounds(self) -> tuple[Application, Application]:
        lower, upper = self.lower_bounds_map.map, self.upper_bounds_map.map
        middle = lower.num_inputs
        return Application(lower, self.operands[:middle]), Application(
            upper, self.operands[middle:]
        )

    def ranges(self) -> Sequence[Range]:
        dims = zip(self.lower_bounds, self.upper_bounds, self.steps, strict=True)
        return [Range(Largest(low.results), Smallest(high.results), n) for low, high, n in dims]

    def result_reductions(self) -> Sequence[Reduction]:
        return list(map(Reduction, self.reductions))

    @classmethod
    def parse(
        cls,
        variables: Sequence[str],
        lower: _WrittenBounds,
        upper: _WrittenBounds,
        steps: Sequence[Written] | None,
        kinds: Sequence[str] | None,
        results: Sequence[Type] | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        lows, highs = _parse_bounds(lower), _parse_bounds(upper)
        numbers = [1] * len(variables) if steps is None else _parse_steps(steps)
        attributes = _attributes(written, lows, highs, numbers, kinds or ())
        names = lows[2] + highs[2]
        arguments = [Argument(name, INDEX) for name in variables]
        return Draft(names, (INDEX,) * len(names), results or (), attributes, (body,), arguments)

    def verify_context(self) -> None:
        super().verify_context()
        lower, upper = self.lower_bounds_groups, self.upper_bounds_groups
        rank, steps = len(self.body.arguments), len(self.steps)
        if not rank == lower.count == upper.count == steps:
            raise self.error(
                f"the number of region arguments ({rank}) and the number of map groups for lower "
                f"({lower.count}) and upper bound ({upper.count}), and the number of steps "
                f"({steps}) must all match"
            )
        bounds = self._all_bounds()
        for side, groups, (map, _) in ("lower", lower, bounds[0]), ("upper", upper, bounds[1]):
            if min(groups.values, default=1) < 1:
                raise self.error(f"expected {side} bound map to have at least one result")
            if sum(groups.values) != len(map.results):
                raise self.error(f"expected {side} bounds map to have {sum(groups.values)} results")
        if len(self.operands) != sum(bound.map.num_inputs for bound in bounds):
            raise self.error("expected as many operands as the bounds have dims and symbols")
        if len(self.reductions) != len(self.results):
            raise self.error("a reduction must be specified for each output")
        for kind, result in zip(self.reductions, self.results, strict=True):
            if not _suits(kind, result.type):
                raise self.error("result type cannot match reduction attribute")
        for map, operands in bounds:
            verify_dims_and_symbols(self, operands, map.num_dims)

    def verify_regions(self) -> None:
        terminator_of(self, self.region)

    def print(self, printer: OpPrinter) -> None:
        lower = _show_bounds(printer, self.lower_bounds, "max")
        upper = _show_bounds(printer, self.upper_bounds, "min")
        printer.write(f" ({printer.values(self.body.arguments)}) = ({lower}) to ({upper})")
        if set(self.steps) - {1}:
            printer.write(f" step ({', '.join(map(str, self.steps))})")
        if self.results:
            kinds = ", ".join(f'"{kind}"' for kind in self.reductions)
            printer.write(f" reduce ({kinds}){show_result_list(printer, self)}")
        printer.write(" ")
        self.print_region(printer, self.schema.attribute_names)


def _split(bounds: Application, counts: Sequence[int]) -> list[Application]:
    map, operands = bounds
    return [
        Application(AffineMap(map.num_dims, map.num_symbols, map.results[start:end]), operands)
        for start, end in pairwise(accumulate(counts, initial=0))
    ]


def _show_bounds(printer: OpPrinter, bounds: Sequence[Application], keyword: str) -> str:
    return ", ".join(
        bound.show_results(printer)
        if len(bound.map.results) == 1
        else f"{keyword}({bound.show_results(printer)})"
        for bound in bounds
    )
