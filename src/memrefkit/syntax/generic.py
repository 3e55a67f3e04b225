"""The generic form of an op: `"name"(operands)[successors] <{...}> (regions) {...} : type`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from memrefkit.ir.builtin.attributes import DenseArrayAttr, DictionaryAttr
from memrefkit.ir.builtin.types import I32, FunctionType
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
    if definition is not OpaqueOp:
        attributes = _with_properties(attributes, properties, definition)
    draft = Draft(
        operands, type.inputs, type.results, attributes, regions or (), (), successors or ()
    )
    if definition is not OpaqueOp:
        draft = definition.complete_generic(draft)
        schema = definition.schema
        if schema.has_segments and not draft.operands and SEGMENT_SIZES not in draft.attributes:
            empty = segment_sizes(*[0] * len(schema.fields["operands"]))
            draft = draft.replace(attributes={**draft.attributes, SEGMENT_SIZES: empty})
        if properties and (problem := _inconvertible(properties, draft, definition)):
            message = f"invalid properties {DictionaryAttr(properties)} for op {definition.name}"
            raise SyntaxFault(f"{message}: {problem}", rule="verify")
    return draft, properties


def _inconvertible(properties: Attributes, draft: Draft, op: type[Operation]) -> str | None:
    """What MLIR refuses as it stores the properties, of those that were not brought up to date."""
    for declared in op.schema.attributes:
        value, constraint = properties.get(declared.name), declared.constraint
        if value is None or value is not draft.attributes.get(declared.name):
            continue
        if not (
            constraint.holds(value) if constraint.is_class else isinstance(value, constraint.kind)
        ):
            return f"Invalid attribute `{declared.name}` in property conversion: {value}"
    sizes = draft.attributes.get(SEGMENT_SIZES)
    if op.schema.has_segments and sizes is not None and SEGMENT_SIZES in properties:
        if not (isinstance(sizes, DenseArrayAttr) and sizes.element_type == I32):
            return "expected DenseI32ArrayAttr for key `value`"
        if len(sizes.values) != (count := len(op.schema.fields["operands"])):
            return f"size mismatch in attribute conversion: {len(sizes.values)} vs {count}"
    return None


def _with_properties(
    written: Attributes | None, properties: Attributes | None, op: type[Operation]
) -> Attributes:
    """Merge a modelled op's properties into its attributes. MLIR drops those it does not know."""
    attributes, inherent = dict(written) if written else {}, op.schema.attribute_names
    if properties:
        earlier = op.earlier_properties
        if any(name in properties for name in op.later_properties):
            raise IsOpaque
        for name, value in properties.items():
            if name in inherent or name in earlier or name == "operand_segment_sizes":
                attributes[name] = value
    if SEGMENT_SIZES in inherent and "operand_segment_sizes" in attributes:
        attributes[SEGMENT_SIZES] = _as_array(attributes.pop("operand_segment_sizes"))
    return attributes


def _as_array(sizes: Attribute) -> Attribute:
    """Before release 16 the sizes were `dense<[...]> : vector<Nxi32>`."""
    if isinstance(sizes, DenseArrayAttr):
        return sizes
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    return segment_sizes(*sizes.values) if isinstance(sizes, DenseElementsAttr) else sizes
