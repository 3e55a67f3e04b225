"""The generic form of an op: `"name"(operands)[successors] <{...}> (regions) {...} : type`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, DictionaryAttr
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.schema import SEGMENT_SIZES, segment_sizes
from memrefkit.ir.syntax_fault import IsOpaque

Attributes = Mapping[str, Attribute]


def generic_draft(
    definition: type[Operation],
    name: str,
    operands: Sequence[str],
    successors: Sequence[str] | None,
    properties: Attributes | None,
    regions: Sequence[int] | None,
    attributes: Attributes | None,
    type: FunctionType,
) -> tuple[Draft, Attributes | None]:
    """The op, and its properties, which only a modelled op has among its attributes."""
    if len(operands) != len(type.inputs):
        plural = "" if len(operands) == 1 else "s"
        raise SyntaxFault(
            f"expected {len(operands)} operand type{plural} but had {len(type.inputs)}", ":"
        )
    draft = Draft(
        operands, type.inputs, type.results, attributes or {}, regions or (), (), successors or ()
    )
    if definition is not OpaqueOp:
        draft = definition.complete_generic(_with_properties(draft, properties, definition))
    return draft, properties


def _with_properties(draft: Draft, properties: Attributes | None, op: type[Operation]) -> Draft:
    """Merge a modelled op's properties into its attributes. MLIR drops those it does not know."""
    attributes, inherent = dict(draft.attributes), op.schema.attribute_names
    if properties:
        earlier = op.earlier_properties
        if not properties.keys().isdisjoint(op.later_properties):
            raise IsOpaque
        for declared in op.schema.attributes:
            value = properties.get(declared.name)
            if declared.name in earlier and isinstance(value, ArrayAttr):
                continue
            if value is not None and not isinstance(value, declared.constraint.kind):
                raise SyntaxFault(
                    f"invalid properties {DictionaryAttr(properties)} for op {op.name}: "
                    f"Invalid attribute `{declared.name}` in property conversion: {value}",
                    rule="verify",
                )
        for name, value in properties.items():
            if name in inherent or name in earlier or name == "operand_segment_sizes":
                attributes[name] = value
    if SEGMENT_SIZES in inherent and "operand_segment_sizes" in attributes:
        attributes[SEGMENT_SIZES] = _as_array(attributes.pop("operand_segment_sizes"))
    return draft.replace(attributes=attributes)


def _as_array(sizes: Attribute) -> Attribute:
    """Before release 16 the sizes were `dense<[...]> : vector<Nxi32>`."""
    if isinstance(sizes, DenseArrayAttr):
        return sizes
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    return segment_sizes(*sizes.values) if isinstance(sizes, DenseElementsAttr) else sizes
