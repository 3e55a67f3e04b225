"""The affine ops that compute indices."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Self

from memrefkit.dialects.affine.application import (
    Application,
    WrittenApplication,
    show_dims_and_symbols,
    written_map,
)
from memrefkit.dialects.affine.validity import first_invalid, is_valid_dim, is_valid_symbol
from memrefkit.dialects.common import Attributes, with_inherent
from memrefkit.dialects.control_flow import show_paren_mixed
from memrefkit.dialects.shaped.mixed import join_mixed, split_mixed, static_array
from memrefkit.ir.builtin.attributes import FALSE, TRUE, UNIT, AffineMapAttr, DenseArrayAttr
from memrefkit.ir.builtin.types import INDEX, VectorType
from memrefkit.ir.constraints import (
    AFFINE_MAP_ATTR,
    ANY_ATTR,
    I64_ARRAY_ATTR,
    INDEX_TYPE,
    Constraint,
)
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Derived
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.quantities import Largest, Quantity, Smallest, affine_results
from memrefkit.ir.interfaces.values import Computation
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalAttr,
    Result,
    VariadicOperand,
    VariadicResult,
    segment_sizes,
)
from memrefkit.layout.affine import AffineExpr, AffineMap, constant, dim, symbol
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL
from memrefkit.layout.strided import row_major_strides
from memrefkit.syntax.mixed import MixedList


class MapOp(Computation):
    """An op whose result comes from the results of a map."""

    map_attr = Attr(AFFINE_MAP_ATTR, "map")
    map_operands = VariadicOperand(INDEX_TYPE)
    result = Result(INDEX_TYPE)

    @classmethod
    def build(cls, map: AffineMap, operands: Iterable[Value] = ()) -> Self:
        """The operands are the map's dims, then its symbols."""
        return cls(operands, (INDEX,), {"map": AffineMapAttr(map)})

    @property
    def map(self) -> AffineMap:
        return self.map_attr.map

    @property
    def application(self) -> Application:
        return Application(self.map, self.operands)

    @classmethod
    def parse(cls, application: WrittenApplication, written: Attributes | None) -> Draft:
        attribute, dims, symbols = application
        written_map(attribute)
        names = (*dims, *symbols) if symbols else dims
        attributes = {**written, "map": attribute} if written else {"map": attribute}
        return Draft(names, (INDEX,) * len(names), (INDEX,), attributes)

    def verify_types(self) -> None:
        map = self.map
        if len(self.operands) != map.num_inputs:
            raise self.error("operand count and affine map dimension and symbol count must match")
        self._verify_result_count(len(map.results))

    def _verify_result_count(self, count: int) -> None:
        if not count:
            raise self.error("affine map expect at least one result")

    def print(self, printer: OpPrinter) -> None:
        attribute = self.map_attr
        operands = show_dims_and_symbols(printer, self.operands, attribute.map.num_dims)
        printer.write(f" {printer.show(attribute)}{operands}{printer.attributes(self, ('map',))}")


@register_op
class MinOp(MapOp):
    name = "affine.min"

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: Smallest(self.application.results)}


@register_op
class MaxOp(MapOp):
    name = "affine.max"

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: Largest(self.application.results)}


@register_op
class ApplyOp(MapOp):
    name = "affine.apply"

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: self.application.results[0]}

    @classmethod
    def parse(cls, application: WrittenApplication, written: Attributes | None) -> Draft:
        map = written_map(application[0])
        if map.num_dims != len(application[1]) or map.num_symbols != len(application[2] or ()):
            raise SyntaxFault("dimension or symbol index mismatch", in_op=True)
        draft = super().parse(application, written)
        count = len(map.results)
        return draft if count == 1 else draft.replace(result_types=(INDEX,) * count)

    def _verify_result_count(self, count: int) -> None:
        if count != 1:
            raise self.error("mapping must produce one value")

    def verify_context(self) -> None:
        attribute: Any = self.attributes["map"]
        if not attribute.map.num_symbols:
            return
        symbols = self.operands[attribute.map.num_dims :]
        if first_invalid(self, symbols, 0) is None:
            return
        for value in symbols:
            if is_valid_dim(value, self, if_unknown=False) and not is_valid_symbol(value, self):
                raise self.error("dimensional operand cannot be used as a symbol", prefixed=False)


class _BasisOp(Computation):
    """An op between a linear index and a tuple of indices. The outermost size may be left out."""

    static_basis = Attr(I64_ARRAY_ATTR)

    @property
    def basis(self) -> Sequence[int | Value]:
        count = self.static_basis.values.count(DYNAMIC_SENTINEL)
        return join_mixed(self.static_basis, self.operands[len(self.operands) - count :])

    def _inner_sizes(self, count: int) -> Sequence[int | Value]:
        """Of all indices but the outermost, which has no limit."""
        return self.basis[len(self.basis) - count + 1 :]

    def _within_basis(self, indices: Sequence[Quantity]) -> list[tuple[Quantity, Quantity]]:
        return list(zip(reversed(indices), reversed(self.basis), strict=False))

    def _verify_basis(self, values: Sequence[Value]) -> None:
        indices = self.operands[: len(self.operands) - len(values)] + self.results
        if any(index.type != indices[0].type for index in indices):
            raise self.error("requires the same type for the linear index and all other indices")
        if self.static_basis.values.count(DYNAMIC_SENTINEL) != len(values):
            raise self.error(
                "mismatch between dynamic and static basis (kDynamic marker but no corresponding "
                "dynamic basis entry) -- this can only happen due to an incorrect fold/rewrite"
            )


@lru_cache(maxsize=16)
def _basis_maps(count: int) -> tuple[AffineMap, AffineMap]:
    """From a linear index to `count` indices, and back. The symbols are the inner sizes."""
    sizes = [symbol(position) for position in range(count - 1)]
    strides = row_major_strides([1, *sizes], constant(1))
    outermost, *inner = (dim(0).floordiv(stride) for stride in strides)
    indices = [outermost, *map(AffineExpr.mod, inner, sizes)]
    linear = sum((dim(at) * stride for at, stride in enumerate(strides)), constant(0))
    return AffineMap(1, count - 1, indices), AffineMap(count, count - 1, [linear])


def _is_index_like(type: Type) -> bool:
    """Releases after 22 also work on vectors of indices."""
    return (type.element_type if isinstance(type, VectorType) else type) == INDEX


_INDEX_LIKE = Constraint("index", Type, _is_index_like)


def _written_index(type: Type) -> Type:
    if not _is_index_like(type):
        message = f"invalid kind of type specified: expected builtin.index, but found '{type}'"
        raise SyntaxFault(message, str(type), in_op=True)
    return type


@register_op
class DelinearizeIndexOp(_BasisOp):
    name = "affine.delinearize_index"

    linear_index = Operand(
        _INDEX_LIKE,
        Derived(lambda types: types[0] if _is_index_like(types[0]) else INDEX, "multi_index"),
    )
    dynamic_basis = VariadicOperand(INDEX_TYPE)
    multi_index = VariadicResult(_INDEX_LIKE)
    assembly_format = """
        $linear_index `into` custom<ParenIndexList>($dynamic_basis, $static_basis) attr-dict `:`
        type($multi_index)
    """

    @classmethod
    def build(
        cls, linear_index: Value, basis: Sequence[int | Value], *, has_outer_bound: bool = True
    ) -> DelinearizeIndexOp:
        sizes, dynamic = split_mixed(basis)
        static = static_array(sizes)
        types = [INDEX] * (len(basis) + (not has_outer_bound))
        return cls([linear_index, *dynamic], types, {"static_basis": static})

    @property
    def has_outer_bound(self) -> bool:
        return len(self.results) == len(self.static_basis.values)

    def formulas(self) -> Mapping[Value, Quantity]:
        count = len(self.results)
        operands = [self.linear_index, *self._inner_sizes(count)]
        indices = affine_results(_basis_maps(count)[0], operands) if count else ()
        return dict(zip(self.results, indices, strict=True))

    def promises(self) -> Sequence[tuple[Quantity, Quantity]]:
        return self._within_basis(list(self.formulas().values()))

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 20 the whole basis was values."""
        if "static_basis" in draft.attributes or len(draft.operands) < 2:
            return draft
        basis = static_array([DYNAMIC] * (len(draft.operands) - 1))
        return draft.replace(attributes={**draft.attributes, "static_basis": basis})

    def verify_types(self) -> None:
        sizes = self.static_basis.values
        if len(self.results) - len(sizes) not in (0, 1):
            raise self.error(
                "should return an index for each basis element and up to one extra index"
            )
        self._verify_basis(self.dynamic_basis)
        if any(DYNAMIC_SENTINEL < size <= 0 for size in sizes):
            raise self.error("no basis element may be statically non-positive")


@register_op
class LinearizeIndexOp(_BasisOp):
    name = "affine.linearize_index"

    multi_index = VariadicOperand(_INDEX_LIKE)
    dynamic_basis = VariadicOperand(INDEX_TYPE)
    disjoint = OptionalAttr(ANY_ATTR)
    result = Result(_INDEX_LIKE)

    @classmethod
    def build(
        cls, multi_index: Sequence[Value], basis: Sequence[int | Value], *, disjoint: bool = False
    ) -> LinearizeIndexOp:
        sizes, dynamic = split_mixed(basis)
        static = static_array(sizes)
        attributes = cls._attributes(None, static, len(multi_index), disjoint)
        return cls([*multi_index, *dynamic], (INDEX,), attributes)

    @staticmethod
    def _attributes(
        written: Attributes | None, basis: DenseArrayAttr, indices: int, disjoint: bool
    ) -> Attributes:
        sizes = segment_sizes(indices, basis.values.count(DYNAMIC_SENTINEL))
        inherent = {"static_basis": basis, SEGMENT_SIZES: sizes}
        return with_inherent(written, disjoint=UNIT if disjoint else None, **inherent)

    @property
    def is_disjoint(self) -> bool:
        """Whether the op promises that each index is within its size."""
        return self.disjoint in (UNIT, TRUE)

    @property
    def has_outer_bound(self) -> bool:
        return len(self.multi_index) == len(self.static_basis.values)

    def formulas(self) -> Mapping[Value, Quantity]:
        count = len(self.multi_index)
        operands = [*self.multi_index, *self._inner_sizes(count)]
        return {self.result: affine_results(_basis_maps(count)[1], operands)[0] if count else 0}

    def promises(self) -> Sequence[tuple[Quantity, Quantity]]:
        return self._within_basis(self.multi_index) if self.is_disjoint else ()

    def attributes_with_defaults(self) -> Mapping[str, Attribute]:
        return {**self.attributes, "disjoint": UNIT if self.is_disjoint else FALSE}

    @classmethod
    def parse(
        cls,
        disjoint: str | None,
        indices: Sequence[str],
        basis: MixedList,
        written: Attributes | None,
        type: Type,
    ) -> Draft:
        types = [_written_index(type)] * len(indices) + [INDEX] * len(basis.names)
        attributes = cls._attributes(written, basis.static, len(indices), bool(disjoint))
        return Draft((*indices, *basis.names), types, (type,), attributes)

    def verify_types(self) -> None:
        if len(self.multi_index) - len(self.static_basis.values) not in (0, 1):
            raise self.error(
                "should be passed a basis element for each index except possibly the first"
            )
        self._verify_basis(self.dynamic_basis)

    def print(self, printer: OpPrinter) -> None:
        printer.write(
            f"{' disjoint' if self.is_disjoint else ''} [{printer.values(self.multi_index)}] by "
            f"{show_paren_mixed(printer, self.basis)}"
            f"{printer.attributes(self, self.schema.attribute_names)} : "
            f"{printer.types(self.results)}"
        )
