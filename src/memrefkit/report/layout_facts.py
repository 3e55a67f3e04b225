"""A memref type's layout in words: sizes, strides, offset, contiguity, span and address."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import AffineMapAttr, without_default_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, element_bytes
from memrefkit.ir.builtin.types import BaseTensorType, TensorType
from memrefkit.ir.interfaces.values import BufferType, RankedType
from memrefkit.layout import packing
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout, row_major_strides
from memrefkit.phrasing import counted
from memrefkit.report.wording import dims_named, listed

_AT_RUN_TIME = "known only at run time"


def fact_lines(type: BufferType) -> list[str]:
    facts = _facts(type) if isinstance(type, BaseMemRefType) else _tensor_facts(type)
    return [f"{name:<12}{text}" for name, text in facts.items()]


def _tensor_facts(type: BaseTensorType) -> dict[str, str]:
    if not isinstance(type, TensorType):
        return {"rank": f"{_AT_RUN_TIME}, like the sizes"}
    facts = {"sizes": _sizes(type), "layout": "none until it is bufferized"}
    return facts if type.encoding is None else facts | {"encoding": str(type.encoding)}


def _sizes(type: RankedType) -> str:
    count = type.num_elements
    return listed(type.shape) + ("" if count is DYNAMIC else f": {_amount(type, count)}")


def _facts(type: BaseMemRefType) -> dict[str, str]:
    facts = {"rank": f"{_AT_RUN_TIME}, like the sizes, strides and offset"}
    if isinstance(type, MemRefType):
        facts = {"sizes": _sizes(type)}
        facts |= (
            _unstrided_facts(type) if type.strided is None else _strided_facts(type, type.strided)
        )
    if type.memory_space is not None:
        is_unsure = len(type.readings()) > 1
        facts["space"] = without_default_type(type.memory_space, str)
        facts["space"] += ", unless that is a layout" * is_unsure
    return facts


def _amount(type: RankedType, count: object) -> str:
    width = element_bytes(type.element_type)
    in_bytes = f", {counted(count * width, 'byte')}" if width and isinstance(count, int) else ""
    return counted(count, "element") + in_bytes


def _unstrided_facts(type: MemRefType) -> dict[str, str]:
    if not isinstance(type.layout, AffineMapAttr):
        return {"layout": f"{type.layout}, whose meaning only its dialect knows"}
    return {"strides": "none: the layout is not strided", "address": str(type.layout.map)}


def _strided_facts(type: MemRefType, layout: Layout) -> dict[str, str]:
    return {
        "strides": listed(layout.strides),
        "offset": str(layout.offset),
        "contiguous": "yes" if type.is_contiguous else _why_not_contiguous(layout),
        "spans": _span(type, layout),
        "address": address_formula(type, layout),
    }


def _why_not_contiguous(layout: Layout) -> str:
    sizes, strides, _ = layout
    dense = row_major_strides(sizes)
    moving = [dim for dim in reversed(range(layout.rank)) if sizes[dim] != 1]
    wrong = [d for d in moving if DYNAMIC not in (strides[d], dense[d]) and strides[d] != dense[d]]
    if not wrong:
        return _AT_RUN_TIME
    if repeating := [dim for dim in reversed(moving) if strides[dim] == 0]:
        return f"no: stride 0 repeats the same elements along {dims_named(repeating)}"
    if backward := [d for d in reversed(moving) if strides[d] is not DYNAMIC and strides[d] < 0]:
        return f"no: it runs backwards along {dims_named(backward)}"
    if DYNAMIC not in sizes + strides:
        if packing.is_dense(layout):
            order = listed(packing.dimension_order(layout))
            return f"no: it has no gaps, but its dims lie in memory in the order {order}"
        if layout.span < layout.num_elements:
            return "no: some elements share an address"
    dim = wrong[0]
    return f"no: dim {dim} has stride {strides[dim]}, and would need {dense[dim]}"


def _span(type: MemRefType, layout: Layout) -> str:
    if type.has_identity_layout and not type.has_static_shape and 0 not in layout.sizes:
        return f"just its elements, whose number is {_AT_RUN_TIME}"
    if layout.span is DYNAMIC:
        return _AT_RUN_TIME
    if layout.span == 0:
        return "nothing"
    low, high = layout.bounds
    positions = "" if low is DYNAMIC else f", at positions {low} to {high - 1}"
    return _amount(type, layout.span) + positions


def address_formula(type: MemRefType, layout: Layout) -> str:
    """`[d0, d1] -> 8 + 4*d0 + d1`. A `?` gets the name of its field."""
    terms = (
        [] if layout.offset == 0 else ["offset" if layout.offset is DYNAMIC else str(layout.offset)]
    )
    for dim, stride in enumerate(layout.strides):
        if stride is not DYNAMIC:
            factor = {1: "", -1: "-"}.get(stride, f"{stride}*")
        elif type.has_identity_layout:
            inner = list(enumerate(layout.sizes))[dim + 1 :]
            factor = "".join(f"size{d}*" if size is DYNAMIC else f"{size}*" for d, size in inner)
        else:
            factor = f"stride{dim}*"
        if stride != 0:
            terms.append(f"{factor}d{dim}")
    indices = listed(f"d{dim}" for dim in range(layout.rank))
    return f"{indices} -> {' + '.join(terms).replace('+ -', '- ') or 0}"
