"""Ops that imply their maps and their body. The body is made only when someone asks for it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar, Self

from memrefkit.dialects.arith.traits import is_undecidable
from memrefkit.dialects.common import Attributes, types_of
from memrefkit.dialects.linalg import bodies, indexing
from memrefkit.dialects.linalg.attributes import (
    ELEMENTWISE_KIND,
    MAPS,
    MEMOIZED_MAPS,
    TYPE_FN,
    maps_attribute,
    maps_in,
)
from memrefkit.dialects.linalg.base import LinalgOp, SegmentedOp
from memrefkit.dialects.linalg.bodies import Body, Survey
from memrefkit.dialects.linalg.causes import ElementConflict
from memrefkit.dialects.linalg.indexing import element_of, shape_of
from memrefkit.dialects.linalg.operands import (
    Items,
    Operands,
    merged,
    show_operands,
    show_results,
    tensor_types,
    verify_structure,
)
from memrefkit.ir.builtin.attributes import ArrayAttr, DialectAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Region, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import SEGMENT_SIZES, Attr, OptionalAttr, VariadicRegion, segment_sizes
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.layout.affine import AffineMap
from memrefkit.syntax.formats.parser import check_inherent

_UNSIGNED = TYPE_FN.attribute("cast_unsigned")


class ImplicitBodyOp(LinalgOp):
    """It has a region only if it was written in the generic form."""

    scalar_body: ClassVar[Body]
    written_regions = VariadicRegion()

    @classmethod
    def body_for(cls, attributes: Attributes) -> Body:
        return cls.scalar_body

    @classmethod
    def survey_for(cls, types: Sequence[Type], outputs: int, attributes: Attributes) -> Survey:
        elements = tuple(map(element_of, types))
        return bodies.survey(
            cls.body_for(attributes), elements, outputs, cls._is_unsigned(attributes)
        )

    @classmethod
    def _is_unsigned(cls, attributes: Attributes) -> bool:
        return "cast" in cls.schema.attribute_names and attributes.get("cast") == _UNSIGNED

    @property
    def survey(self) -> Survey:
        return self.survey_for(types_of(self.operands), len(self.destinations), self.attributes)

    def implicit_regions(self) -> Sequence[Region]:
        if self.regions or not self.is_well_formed or self.survey.refusal:
            return ()
        elements = [element_of(value.type) for value in self.operands]
        block = self.body_for(self.attributes).block(elements, self._is_unsigned(self.attributes))
        for op in block:
            op.locate_at(self)
        region = Region([block])
        region.parent = self
        return (region,)

    def uses_elements(self) -> Sequence[bool]:
        return super().uses_elements() if self.regions else self.survey.uses_elements

    def passed_on(self) -> Sequence[Value | None]:
        if self.regions:
            return super().passed_on()
        return [self.operands[0] if self.survey.is_move else None]

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        if len(draft.regions) != 1:
            raise SyntaxFault(f"'{cls.name}' op requires one region", rule="verify")
        return draft

    @classmethod
    def check_body(cls, operands: Operands, attributes: Attributes) -> None:
        """MLIR builds the body as it parses."""
        survey = cls.survey_for(operands.types, operands.output_count, attributes)
        if survey.refusal and not any(map(is_undecidable, operands.types)):
            raise SyntaxFault(survey.refusal, in_op=True, rule="verify")

    def verify_own(self) -> None:
        """What MLIR checks of this kind of op before it looks into the body."""

    def verify_body(self, survey: Survey) -> None:
        """What it checks last of all."""

    def verify_types(self) -> None:
        if self.has_foreign_output:
            return
        self.verify_own()
        if not self.regions:
            survey = self.survey
            if not any(is_undecidable(value.type) for value in self.operands):
                if survey.refusal:
                    raise self.error(survey.refusal)
                if survey.error:
                    raise self.error(survey.error, prefixed=False, cause=self._odd_element())
            verify_structure(self)
            if not survey.refusal:
                self.verify_body(survey)

    def _odd_element(self) -> ElementConflict | None:
        """The last input whose elements are not the output's."""
        *inputs, output = [element_of(value.type) for value in self.operands]
        odd = [position for position, element in enumerate(inputs) if element != output]
        return ElementConflict(odd[-1]) if odd else None

    def verify_regions(self) -> None:
        if self.regions:
            super().verify_regions()
            if not self.has_foreign_output:
                self.verify_body(Survey(is_multiply_add=bodies.is_multiply_add(self.body)))


class NamedOp(SegmentedOp, ImplicitBodyOp):
    """`linalg.name {attributes} ins(...) outs(...) -> results`"""

    written_like = "linalg.add"

    @classmethod
    def build(cls, inputs: Sequence[Value], outputs: Sequence[Value], **attributes: Any) -> Self:
        """Attributes are given plainly, as in `strides=[2, 2]` or `cast="cast_unsigned"`."""
        given = {name: cls.attribute_for(name, value) for name, value in attributes.items()}
        given[SEGMENT_SIZES] = segment_sizes(len(inputs), len(outputs))
        return cls([*inputs, *outputs], tensor_types(outputs), given)

    @classmethod
    def attribute_for(cls, name: str, value: Any) -> Attribute:
        if isinstance(value, Attribute):
            return value
        if name in cls.schema.attribute_names:
            if name == "indexing_maps":
                return maps_attribute(value)
            enum = ELEMENTWISE_KIND if name == "kind" else TYPE_FN
            if value in enum.words:
                return enum.attribute(value)
        raise VerifyError(f"'{cls.name}' op has no attribute {name}={value!r}")

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return cls.draft(None, *parts)

    @classmethod
    def draft(
        cls,
        spelt: Attributes | None,
        properties: Attributes | None,
        before: Attributes | None,
        groups: Sequence[Items | None],
        after: Attributes | None,
        results: Sequence[Type] | None,
    ) -> Draft:
        """`spelt` has the attributes for which the op has syntax of its own."""
        operands = Operands(groups)
        attributes = merged(spelt, properties, before, after)
        if before and not properties:
            check_inherent(cls, before)
        cls.check_body(operands, attributes)
        return operands.draft(results, attributes)

    def print(self, printer: OpPrinter) -> None:
        self.print_rest(printer)

    def print_rest(self, printer: OpPrinter, elided: Collection[str] = ()) -> None:
        printer.write(
            printer.attributes(self, (MEMOIZED_MAPS, *elided))
            + show_operands(printer, self)
            + show_results(printer, self)
        )


class PointwiseOp(NamedOp):
    """It has a parallel loop for each dim of its output. An operand of rank 0 is repeated."""

    @property
    def iterator_types(self) -> Sequence[str]:
        outputs = self.outs
        return ("parallel",) * len(shape_of(outputs[0].type)) if outputs else ()

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        loops = len(self.iterator_types)
        whole, none = indexing.identity(loops), indexing.projection(loops, ())
        return tuple([whole if shape_of(value.type) else none for value in self.operands])

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 15, `fill` and `copy` always had one input and one output."""
        is_old = cls.name in ("linalg.fill", "linalg.copy") and len(draft.operands) == 2
        if is_old and SEGMENT_SIZES not in draft.attributes:
            if any("Permutation" in name for name in draft.attributes):
                raise IsOpaque
            attributes = {**draft.attributes, SEGMENT_SIZES: segment_sizes(1, 1)}
            draft = draft.replace(attributes=attributes, outdated=f"needs `{SEGMENT_SIZES}`")
        return super().complete_generic(draft)


@register_op
class CopyOp(PointwiseOp):
    name = "linalg.copy"
    scalar_body = bodies.CAST

    cast = OptionalAttr(TYPE_FN)


@register_op
class FillOp(PointwiseOp):
    name = "linalg.fill"
    scalar_body = bodies.MOVE

    @classmethod
    def fault_since_earlier_releases(cls, draft: Draft) -> bool:
        """Before release 22 it cast its value."""
        types = draft.operand_types
        return len(types) == 2 and element_of(types[0]) == types[0] != element_of(types[1])

    def verify_own(self) -> None:
        if len(self.ins) != 1 or len(self.outs) != 1:
            raise self.error("expected op with 1 input and 1 output", prefixed=False)
        value, output = types_of(self.operands)
        if isinstance(value, (BaseMemRefType, BaseTensorType)):
            raise self.error("expected op with scalar input", prefixed=False)
        if value != (element := getattr(output, "element_type", output)):
            raise self.error(
                f"expected fill value type ('{value}') to match output element type ('{element}')",
                cause=ElementConflict(0),
            )


def written_maps(maps: Attribute | None) -> Attributes | None:
    """The `indexing_maps = [...]` of an op that may say its own."""
    if maps is None:
        return None
    if not isinstance(maps, ArrayAttr):
        raise SyntaxFault("invalid kind of attribute specified", "#", in_op=True)
    if not MAPS.holds(maps):
        message = "element of indexing_maps array is not an affine_map"
        raise SyntaxFault(message, "[", in_op=True)
    return {"indexing_maps": maps}


class OwnMapsOp(NamedOp):
    """Its `indexing_maps` may stand in the place of the usual ones."""

    maps = OptionalAttr(MAPS, "indexing_maps")

    @property
    def usual_maps(self) -> tuple[AffineMap, ...]:
        raise NotImplementedError

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        maps = self.maps
        return self.usual_maps if maps is None else maps_in(maps)

    def attributes_with_defaults(self) -> Mapping[str, Attribute]:
        if self.regions or "indexing_maps" in self.attributes or not self.is_well_formed:
            return self.attributes
        return {**self.attributes, "indexing_maps": maps_attribute(self.usual_maps)}

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return cls.draft(written_maps(parts[0]), *parts[1:])

    def print(self, printer: OpPrinter) -> None:
        self.print_maps(printer)
        self.print_rest(printer, ["indexing_maps"])

    def print_maps(self, printer: OpPrinter) -> None:
        if self.maps is not None and self.indexing_maps != self.usual_maps:
            printer.write(f" indexing_maps = {printer.show(self.maps)}")


@lru_cache(maxsize=256)
def _identities(count: int, loops: int) -> tuple[AffineMap, ...]:
    return (indexing.identity(loops),) * count


@register_op
class ElementwiseOp(OwnMapsOp, PointwiseOp):
    name = "linalg.elementwise"
    written_like = ""

    kind = Attr(ELEMENTWISE_KIND)

    @classmethod
    def body_for(cls, attributes: Attributes) -> Body:
        return bodies.elementwise(ELEMENTWISE_KIND.word(attributes["kind"]))  # type: ignore[arg-type]

    @property
    def usual_maps(self) -> tuple[AffineMap, ...]:
        return _identities(len(self.operands), len(self.iterator_types))

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        kind, maps, *rest = parts
        cls._leave_later_kinds(kind)
        if not ELEMENTWISE_KIND.holds(kind):
            raise SyntaxFault("expected ElementwiseKind attribute", "kind", in_op=True)
        return cls.draft({"kind": kind, **(written_maps(maps) or {})}, *rest)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        cls._leave_later_kinds(draft.attributes.get("kind"))
        return super().complete_generic(draft)

    @staticmethod
    def _leave_later_kinds(kind: Attribute | None) -> None:
        is_kind = isinstance(kind, DialectAttr) and kind.name == ELEMENTWISE_KIND.name
        if kind is not None and is_kind and not ELEMENTWISE_KIND.holds(kind):
            raise IsOpaque

    def print(self, printer: OpPrinter) -> None:
        printer.write(f" kind={printer.show(self.kind)}")
        self.print_maps(printer)
        self.print_rest(printer, ["indexing_maps", "kind"])
