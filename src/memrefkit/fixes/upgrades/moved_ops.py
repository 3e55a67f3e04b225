"""The ops on tensors and vectors that have left the standard and memref dialects.

In these forms they are opaque, so each is rewritten from its text, if that is the usual one.
"""

from __future__ import annotations

from memrefkit.fixes.upgrades.upgrade import Upgrade
from memrefkit.ir.diagnostics import Edit
from memrefkit.syntax.edits import insertion, replacement
from memrefkit.syntax.places import Node, Statement, type_parts

_TO_TENSOR = "bufferization.to_tensor"
_TO_BUFFER = "bufferization.to_buffer"
_MATERIALIZE = "bufferization.materialize_in_destination"

MOVED_TO = {
    "tensor_load": _TO_TENSOR,
    "tensor_to_memref": _TO_BUFFER,
    "tensor_store": _MATERIALIZE,
    "memref.tensor_store": _MATERIALIZE,
    "tensor_cast": "tensor.cast",
    "extract_element": "tensor.extract",
    "splat": "tensor.splat",
}
#: For a vector: the op, and the word that follows the type of an element.
_OF_VECTORS = {"splat": ("vector.broadcast", "to"), "extract_element": ("vector.extract", "from")}


def of_moved_op(statement: Statement) -> Upgrade:
    old, edits = statement.op.name, None
    name = MOVED_TO[old]
    type = None if statement.is_generic else next(iter(statement.types), None)
    if type and (parts := type_parts(type)):
        element = parts.element_type.text
        if type.alone.rule == "vector_type" and old in _OF_VECTORS:
            name, word = _OF_VECTORS[old]
            edits = [insertion(type.span.start, f"{element} {word} ")]
        elif name.startswith("tensor."):
            edits = [] if type.alone.rule == "tensor_type" else None
        elif type.alone.rule == "memref_type":
            tensor = f"tensor<{''.join(f'{size.text}x' for size in parts.sizes)}{element}>"
            edits = _with_tensor(name, statement.tree, type, tensor)
    problem = f"release 22 has no op '{old}'; it is now '{name}'"
    edits = [] if edits is None else [replacement(statement.name, name), *edits]
    return Upgrade(statement.name, problem, f"write {name}", edits)


def _with_tensor(name: str, op: Node, memref: Node, tensor: str) -> list[Edit] | None:
    _, start, end = memref.span
    if name == _TO_TENSOR:
        return [insertion(end, f" to {tensor}")]
    if name == _TO_BUFFER:
        return [insertion(start, f"{tensor} to ")]
    if (comma := op.word(",")) is None:
        return None
    types = [insertion(start, f"({tensor}, "), insertion(end, ") -> ()")]
    return [replacement(comma, " in writable"), *types]
