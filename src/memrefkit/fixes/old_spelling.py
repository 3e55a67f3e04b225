"""The rule `old-spelling`: syntax that we read and release 22 does not.

This module runs on every file, so it only finds the suspects; `upgrades` judges and rewrites them.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.origin import Origin
from memrefkit.ir.source import Source
from memrefkit.syntax.spellings import OTHER_RELEASES, SHORT_NAMES

RULE = "old-spelling"

_HAVE_KINDS = ("memref.atomic_rmw", "affine.parallel")
_CHANGED_GENERIC_FORM = frozenset(("memref.assume_alignment", "memref.expand_shape"))
_OLD_ATTRIBUTES = r"operand_segment_sizes|static_\w+\s*=\s*\[|lower_bound\b"
_OPAQUE_OF_2021 = frozenset(
    (
        "dim",
        "rank",
        '"module_terminator"',
        "splat",
        "extract_element",
        "tensor_cast",
        "tensor_load",
        "tensor_store",
        "tensor_to_memref",
    )
)


def old_spellings(module: Operation, source: Source, start: int, end: int) -> list[Diagnostic]:
    """A warning for each such spelling in a chunk, with its fix if there is one."""
    suspects = list(_suspects_in(module))
    may_have_old_layout = _may_have_old_layout(source.text, start, end)
    if not suspects and not may_have_old_layout:
        return []
    from memrefkit.fixes.upgrades import Upgrades

    upgrades = Upgrades(source, start, end, suspects)
    found = [*upgrades.of_ops(), *(upgrades.of_layouts() if may_have_old_layout else ())]
    return sorted(found, key=lambda one: one.span.start if one.span else start)


def _may_have_old_layout(text: str, start: int, end: int) -> bool:
    if text.find("strides", start, end) < 0:
        return False
    # In `strided<>` a `>` follows the offset, and in `reinterpret_cast` the offset is a list.
    old_offset = re.compile(r"offset\s*+(?:/|:[\s\w?-]*+[,/])")
    return old_offset.search(text, start, end) is not None


def _suspects_in(module: Operation) -> Iterator[Operation]:
    """Ops written alike share an origin, so one look at it clears them all."""
    cleared: set[Origin | None] = {None}
    pending: list[Operation | None] = [module]
    while pending:
        op = pending.pop()
        while op is not None:
            origin = op.origin
            if origin not in cleared:
                assert origin is not None
                written = origin.written_name
                if SHORT_NAMES.get(written) == op.name:
                    if _is_out_of_its_dialect(op):
                        yield op
                elif written == "scf.parallel":
                    if _has_merged_end(op):
                        yield op
                elif _may_be_old(op, origin, written):
                    yield op
                else:
                    cleared.add(origin)
            if op.regions:
                pending += [block.first for region in op.regions for block in region.blocks]
            op = None if op is module else op.next


def _is_out_of_its_dialect(op: Operation) -> bool:
    parent = op.parent_op
    return parent is not None and parent.default_dialect != op.dialect


def _has_merged_end(loop: Operation) -> bool:
    """Whether the reader has put one `scf.reduce` in the place of ops that were written."""
    ends = (block.last for region in loop.regions for block in region.blocks)
    return any(end and not end.is_as_written and end.origin is not loop.origin for end in ends)


def _may_be_old(op: Operation, origin: Origin, written: str) -> bool:
    name = op.name
    if isinstance(op, OpaqueOp):
        return name in OTHER_RELEASES or written in _OPAQUE_OF_2021
    if written == name:
        if name == "memref.expand_shape":
            return "output_shape" not in origin.tokens
        if name in _HAVE_KINDS:
            return re.search(r"\bm(?:ax|in)f\b", " ".join(origin.tokens)) is not None
        return "alignment" in origin.tokens
    if written != f'"{name}"' or name in _CHANGED_GENERIC_FORM:
        return True
    text = " ".join(origin.tokens)
    if name == "func.func":
        return "function_type" not in text
    return re.search(_OLD_ATTRIBUTES, text) is not None
