"""The memory of a global, with its first contents."""

from __future__ import annotations

import numpy as np

from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.interfaces.symbols import GlobalLike
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.values.cells import dense_values
from memrefkit.runtime.interpreter.values.layouts import layout_for, strided_reading
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref


def _initialize(memref: MemRef, elements: DenseElementsAttr) -> None:
    window = memref.window
    if elements.element_size == window.size and window.readable:
        rows = window.allocation.memory.reshape(-1, window.size)
        rows[:] = np.frombuffer(elements.stored_data, np.uint8).reshape(-1, window.size)
    else:
        for position, value in enumerate(dense_values(elements)):
            window.cells[position] = value
    window.allocation.mark_written()


def new_global(definition: GlobalLike, value: DenseElementsAttr | None) -> MemRef:
    type = strided_reading(definition.type)
    name, layout = f"@{definition.symbol_name}", Layout.row_major(type.shape)
    if definition.contents is not None and value is None:
        raise Unsupported(f"the value of {name} is not in the file as dense elements")
    if layout_for(type, layout.sizes) != layout:
        raise Unsupported(f"{name} is not laid out row by row")
    memref = new_memref(layout, type.element_type, "global", definition, definition.alignment)
    if value is not None:
        _initialize(memref, value)
    if definition.is_constant:
        memref.window.allocation.protect()
    return memref
