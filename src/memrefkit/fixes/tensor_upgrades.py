"""The ops on tensors and vectors that have left the standard and memref dialects.

We do not model them, so each is rewritten from its text, and only if that has the usual form.
"""

from __future__ import annotations

from memrefkit.fixes.statement_text import StatementText, Upgrade
from memrefkit.fixes.type_fields import split_memref
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.source import Span

_TO_TENSOR = "bufferization.to_tensor"
_TO_BUFFER = "bufferization.to_buffer"
_MATERIALIZE = "bufferization.materialize_in_destination"

SUCCESSORS = {
    "tensor_load": _TO_TENSOR,
    "memref.tensor_load": _TO_TENSOR,
    "tensor_to_memref": _TO_BUFFER,
    "memref.buffer_cast": _TO_BUFFER,
    "tensor_store": _MATERIALIZE,
    "memref.tensor_store": _MATERIALIZE,
    "tensor_cast": "tensor.cast",
    "extract_element": "tensor.extract",
    "splat": "tensor.splat",
}


def of_moved_op(text: StatementText) -> Upgrade:
    name, colon = SUCCESSORS[text.op.name], text.index(":")
    edits = None
    if not text.is_generic and colon and colon + 1 < len(text.parts):
        type = text.parts[colon + 1]
        is_of_vector = type.text.startswith("vector")
        if is_of_vector and text.op.name in ("splat", "extract_element"):
            name = "vector.broadcast" if text.op.name == "splat" else "vector.extract"
        edits = _further_edits(name, text.parts[:colon], type)
    problem = f"release 22 has no op '{text.op.name}'; it is now '{name}'"
    renaming = Edit(text.name.start, text.name.end, name)
    return Upgrade(text.name, problem, f"write {name}", () if edits is None else [renaming, *edits])


def _further_edits(name: str, operands: list[Span], type: Span) -> list[Edit] | None:
    """None if the new form cannot be told from the old, as when its type is an alias."""
    if name.startswith("tensor."):
        return [] if type.text.startswith("tensor") else None
    if name.startswith("vector."):
        element = type.text[:-1].partition("<")[2].lstrip("0123456789x[] ")
        word = "to" if name == "vector.broadcast" else "from"
        return [Edit(type.start, type.start, f"{element} {word} ")]
    sizes, parts = split_memref(type)
    if not parts:
        return None
    tensor = f"tensor<{'x'.join(part.text for part in (*sizes, parts[0]))}>"
    if name == _TO_TENSOR:
        return [Edit(type.end, type.end, f" to {tensor}")]
    if name == _TO_BUFFER:
        return [Edit(type.start, type.start, f"{tensor} to ")]
    commas = [part for part in operands if part.text == ","]
    if len(commas) != 1:
        return None
    return [
        Edit(commas[0].start, commas[0].end, " in writable"),
        Edit(type.start, type.start, f"({tensor}, "),
        Edit(type.end, type.end, ") -> ()"),
    ]
