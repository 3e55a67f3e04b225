"""Ops that multiply two vectors: contractions and outer products."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.vector.base import (
    VECTOR_WITH_DIMS,
    Dim,
    Maskable,
    check_same_element,
    dims_of,
    vector_of,
    vector_type,
)
from memrefkit.dialects.vector.causes import LoopMismatch, WrongType
from memrefkit.dialects.vector.kinds import KIND, Combining
from memrefkit.ir.builtin.attributes import (
    AffineMapAttr,
    ArrayAttr,
    DialectAttr,
    DictionaryAttr,
    StringAttr,
)
from memrefkit.ir.builtin.types import I1, IntegerType, VectorType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.lanes import Contraction, Factor
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, DefaultAttr, Operand, OptionalOperand, Result
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout.affine import AffineDim, AffineMap

ITERATOR_TYPE = DialectEnum(
    "vector.iterator_type",
    ("parallel", "reduction"),
    "Iterator type",
    "::mlir::vector::IteratorType",
)
_ITERATOR_TYPES = Constraint(
    "Iterator type should be an enum.",
    ArrayAttr,
    lambda array: all(map(ITERATOR_TYPE.holds, array.items)),
)
_ADD = KIND.attribute("add")
_TRAITS = "indexing_maps", "iterator_types", "kind"


class _ProductOp(Combining, Maskable, Contraction):
    kind_attr = DefaultAttr(KIND, "kind", _ADD)

    @property
    def accumulator(self) -> Value | None:
        return self.operands[2] if len(self.operands) > 2 else None


def _as_enums(written: ArrayAttr) -> ArrayAttr:
    """The custom form has strings for the iterator types."""
    items: list[Attribute] = []
    for item in written.items:
        if isinstance(item, StringAttr):
            if item.value not in ITERATOR_TYPE.words:
                raise SyntaxFault(f"unexpected iterator_type ({item.value})", in_op=True)
            item = ITERATOR_TYPE.attribute(item.value)
        items.append(item)
    return ArrayAttr(items)


def _loops(map: AffineMap) -> list[int]:
    return [result.position for result in map.results if isinstance(result, AffineDim)]


@register_op
class ContractionOp(_ProductOp):
    name = "vector.contract"
    mask_rule = "the mask has a dim for each loop, in the order of `iterator_types`"

    lhs = Operand(VECTOR_WITH_DIMS)
    rhs = Operand(VECTOR_WITH_DIMS)
    acc = Operand()
    maps_attr = Attr(Constraint("array attribute", ArrayAttr), "indexing_maps")
    iterators_attr = Attr(_ITERATOR_TYPES, "iterator_types")
    result = Result()

    @classmethod
    def build(
        cls,
        lhs: Value,
        rhs: Value,
        acc: Value,
        indexing_maps: Sequence[AffineMap],
        iterator_types: Sequence[str],
        kind: str = "add",
    ) -> ContractionOp:
        attributes = {
            "indexing_maps": ArrayAttr(map(AffineMapAttr, indexing_maps)),
            "iterator_types": ArrayAttr(map(ITERATOR_TYPE.attribute, iterator_types)),
            "kind": KIND.attribute(kind),
        }
        return cls([lhs, rhs, acc], [acc.type], attributes)

    @classmethod
    def parse(
        cls,
        traits: Attributes | Attribute,
        names: Sequence[str],
        written: Attributes | None,
        types: Sequence[Type],
        result: Type,
    ) -> Draft:
        if len(names) == 5:  # it had operands for masks before release 17
            raise IsOpaque
        if isinstance(traits, Attribute) and not isinstance(traits, DictionaryAttr):
            raise SyntaxFault("invalid kind of attribute specified", in_op=True)
        attributes = {"kind": _ADD, **(written or {}), **dict(traits.items())}
        iterators = attributes.get("iterator_types")
        if not isinstance(iterators, ArrayAttr):
            raise SyntaxFault('expected "iterator_types" array attribute', in_op=True)
        attributes["iterator_types"] = _as_enums(iterators)
        if len(names) < 3:
            raise SyntaxFault("expected ','", ":")
        if len(names) > 3:
            raise SyntaxFault("expected zero or exactly 2 vector mask operands", in_op=True)
        if len(types) < 2:
            raise SyntaxFault("expected the types of both vectors", in_op=True)
        return cls.complete_custom(Draft(names, [*types[:2], result], [result], attributes))

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 16 the generic form had strings for the iterator types too."""
        draft, written = super().complete_generic(draft), draft.attributes.get("iterator_types")
        items = written.items if isinstance(written, ArrayAttr) else ()
        if not items or not {*items} <= {*map(StringAttr, ITERATOR_TYPE.words)}:
            return draft
        if len(draft.operands) == 5:
            raise IsOpaque
        attributes = {**draft.attributes, "iterator_types": _as_enums(ArrayAttr(items))}
        return draft.replace(attributes=attributes, outdated="has enums for its iterator types")

    def print(self, printer: OpPrinter) -> None:
        traits = {name: self.attributes_with_defaults()[name] for name in _TRAITS}
        traits["iterator_types"] = ArrayAttr(map(StringAttr, self.iterator_types))
        printer.write(
            f"{printer.dictionary(traits)} {printer.values(self.operands)}"
            f"{printer.attributes(self, _TRAITS)} : {printer.types(self.operands[:2])} "
            f"into {printer.show(self.result.type)}"
        )

    @property
    def indexing_maps(self) -> list[AffineMap]:
        return [item.map for item in self.maps_attr.items if isinstance(item, AffineMapAttr)]

    @property
    def iterator_types(self) -> list[str]:
        return [ITERATOR_TYPE.word(cast("DialectAttr", one)) for one in self.iterators_attr.items]

    def factors(self) -> Sequence[Factor]:
        return list(map(Factor, self.operands[:2], map(_loops, self.indexing_maps)))

    def result_loops(self) -> Sequence[int]:
        return _loops(self.indexing_maps[2])

    def _loop_dims(self) -> dict[int, Dim]:
        return {
            loop: dim
            for value, loops in self.factors()
            for loop, dim in zip(loops, dims_of(value.type), strict=False)
        }

    def mask_type(self) -> VectorType:
        return vector_of([dim for _, dim in sorted(self._loop_dims().items())], I1)

    def verify_types(self) -> None:
        check_same_element(self, self.lhs, self.rhs, "lhs and rhs")
        check_same_element(self, self.acc, self.result, "third operand acc and result")
        element = vector_type(self.lhs).element_type
        if isinstance(element, IntegerType) and element.signedness:
            raise self.error("only supports signless integer types")
        self._verify_maps()
        (_, left), (_, right) = self.factors()
        shared, iterators = sorted({*left} & {*right}), self.iterator_types
        contracted = [loop for loop in shared if iterators[loop] == "reduction"]
        if not contracted:
            raise self.error("expected at least one contracting dimension pair")
        for loop in sorted(shared, key=lambda one: one not in contracted):
            ours, theirs = left.index(loop), right.index(loop)
            if vector_type(self.lhs).shape[ours] != vector_type(self.rhs).shape[theirs]:
                raise self.error(
                    f"invalid {'contracting' if loop in contracted else 'batch'} dimension map",
                    cause=LoopMismatch(loop, self.lhs, ours, self.rhs, theirs),
                )
        self._verify_result(is_scalar=len({*left, *right}) == len(contracted))
        if not self.suits_its_kind:
            raise self.error("unsupported contraction type")
        if len(self._loop_dims()) != len(iterators):
            shown = ", ".join(str(one) for map in self.indexing_maps for one in map.results)
            whole = f"{str(AffineMap(len(iterators), 0, ()))[:-1]}{shown})"
            raise self.error(f"invalid indexing maps are non-invertible: ({whole})")

    def _verify_maps(self) -> None:
        maps, count = self.indexing_maps, len(self.iterators_attr.items)
        if not len(maps) == len(self.maps_attr.items) == 3:
            raise self.error("expected an indexing map for each vector operand")
        for position, (map, operand) in enumerate(zip(maps, self.operands, strict=True)):
            rank = len(dims_of(operand.type))
            if map.num_symbols:
                wanted = "have no symbols"
            elif map.num_dims != count:
                wanted = f"have {count} number of inputs"
            elif len(map.results) != rank:
                wanted = f"have {rank} number of outputs"
            elif len({*_loops(map)}) != rank:
                wanted = "be a projected permutation of its inputs"
            else:
                continue
            raise self.error(f"expected indexing map {position} to {wanted}")

    def _verify_result(self, is_scalar: bool) -> None:
        result, message = self.result.type, "invalid accumulator/result vector shape"
        if any(isinstance(type, VectorType) == is_scalar for type in (result, self.acc.type)):
            raise self.error(message)
        if not isinstance(result, VectorType):
            return
        dims = self._loop_dims()
        if len(dims) != len(self.iterators_attr.items):
            raise self.error("expected all dimensions to be either a LHS or a RHS dimension")
        shape = [dims[loop][0] for loop in self.result_loops()]
        expected = VectorType(shape, result.element_type, result.scalable)
        for value in (self.result, self.acc):
            if value.type != expected:
                loops = ", ".join(f"d{loop} = {dims[loop][0]}" for loop in self.result_loops())
                cause = WrongType(value, expected, f"its map has the loops {loops or 'none'}")
                raise self.error(f"{message}, expected: '{expected}'", cause=cause)


def _outer_type(lhs: VectorType, rhs: Type) -> VectorType:
    return vector_of([*dims_of(lhs)[:1], *dims_of(rhs)[:1]], lhs.element_type)


@register_op
class OuterProductOp(_ProductOp):
    name = "vector.outerproduct"

    lhs = Operand(VECTOR_WITH_DIMS)
    rhs = Operand()
    acc = OptionalOperand(VECTOR_WITH_DIMS)
    result = Result(VECTOR_WITH_DIMS)

    @classmethod
    def build(
        cls, lhs: Value, rhs: Value, acc: Value | None = None, kind: str = "add"
    ) -> OuterProductOp:
        operands = [lhs, rhs] if acc is None else [lhs, rhs, acc]
        type = _outer_type(vector_type(lhs), rhs.type)
        return cls(operands, [type], {"kind": KIND.attribute(kind)})

    @classmethod
    def parse(cls, names: Sequence[str], written: Attributes | None, lhs: Type, rhs: Type) -> Draft:
        if len(names) < 2:
            raise SyntaxFault("expected at least 2 operands", in_op=True)
        if not isinstance(lhs, VectorType):
            raise SyntaxFault("expected vector type for operand #1", in_op=True)
        result = _outer_type(lhs, rhs)
        attributes = {"kind": _ADD, **(written or {})}
        types = [lhs, rhs, result][: len(names)]
        return cls.complete_custom(Draft(names[:3], types, [result], attributes))

    def print(self, printer: OpPrinter) -> None:
        attributes = printer.dictionary(self.attributes_with_defaults() if self.acc else {})
        types = printer.types(self.operands[:2])
        printer.write(f" {printer.values(self.operands)}{attributes} : {types}")

    def factors(self) -> Sequence[Factor]:
        return Factor(self.lhs, (0,)), Factor(self.rhs, self.result_loops()[1:])

    def result_loops(self) -> Sequence[int]:
        return range(vector_type(self.result).rank)

    def verify_types(self) -> None:
        check_same_element(self, self.lhs, self.result, "lhs operand and result")
        check_same_element(self, self.result, self.rhs, "rhs operand and result")
        lhs, rhs, result = vector_type(self.lhs), self.rhs.type, vector_type(self.result)
        vectors = [lhs, rhs] if isinstance(rhs, VectorType) else [lhs]
        for number, type in enumerate(vectors, 1):
            if type.rank != 1:
                raise self.error(f"expected 1-d vector for operand #{number}")
        cause = WrongType(self.result, _outer_type(lhs, rhs), "it has a dim for each vector")
        if result.rank != len(vectors):
            raise self.error(f"expected {len(vectors)}-d vector result", cause=cause)
        for number, type in enumerate(vectors, 1):
            if type.shape[0] != result.shape[number - 1]:
                message = f"expected #{number} operand dim to match result dim #{number}"
                raise self.error(message, cause=cause)
        if lhs.scalable and not vectors[-1].scalable:
            raise self.error("expected either both or only #2 operand dim to be scalable")
        if self.acc is not None and self.acc.type != result:
            raise self.error("expected operand #3 of same type as result type")
        if not self.suits_its_kind:
            raise self.error("unsupported outerproduct type")
