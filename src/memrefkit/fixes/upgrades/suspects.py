"""Finding what may be an old spelling, at little cost."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from memrefkit.ir import registry
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.origin import Origin
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.forms import Form
from memrefkit.syntax.opaque.mentions import OpaqueForm
from memrefkit.syntax.spellings import FULL_NAMES, OTHER_RELEASES, SHORT_NAMES, UNMODELLED

#: For the custom form of an op: a pattern that its tokens have only if they are old.
_OLD_CUSTOM_FORMS = {
    "memref.expand_shape": r"^(?!.* output_shape )",
    "tensor.expand_shape": r"^(?!.* output_shape )",
    "memref.atomic_rmw": r"\bm(ax|in)f\b",
    "affine.parallel": r"\bm(ax|in)f\b",
}
#: Likewise for the generic form.
_OLD_GENERIC_FORMS = {
    "func.func": r"^(?!.*function_type)",
    "memref.assume_alignment": "",
    "memref.expand_shape": "",
    "tensor.expand_shape": "",
}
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
    from memrefkit.fixes.source_index import FreshNames
    from memrefkit.fixes.upgrades.forms import upgraded_form
    from memrefkit.fixes.upgrades.layouts import old_layouts
    from memrefkit.fixes.upgrades.names import OldNames
    from memrefkit.fixes.upgrades.other_releases import of_opaque, of_other_form
    from memrefkit.syntax import places

    chunk = Span(source, start, end)
    old_names, names = OldNames(suspects), FreshNames(chunk)
    found = []
    for statement in filter(None, map(places.of, suspects)):
        op, form = statement.op, cast("Form", statement.op.origin)
        if _is_other_form(form):
            upgrades = [of_other_form(statement, form)]
        elif _is_unread(op, form) and op.name != "gpu.module_end":
            upgrades = [of_opaque(statement, form)]
        else:
            upgrades = [*old_names.upgrades(statement), *upgraded_form(statement, names)]
        for upgrade in upgrades:
            found.append(warning := upgrade.warning(op))
            if op.dialect in registry.changing_dialects:
                warning.once_for = form.written_name.strip('"')
    if may_have_old_layout:
        found += (upgrade.warning() for upgrade in old_layouts(chunk))
    return sorted(found, key=lambda one: one.offset)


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
                elif written in _OLD_BODIES:
                    if _OLD_BODIES[written](op) or _may_be_old(op, origin, written):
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
    return any(getattr(end, "replaced", None) for end in ends)


def _has_added_argument(op: Operation) -> bool:
    blocks = [block for region in op.regions for block in region.blocks]
    return any(argument.name is None for block in blocks for argument in block.arguments)


#: The ops of which only the body tells whether they are old.
_OLD_BODIES = {
    "scf.parallel": _has_merged_end,
    '"scf.parallel"': _has_merged_end,
    '"linalg.map"': _has_added_argument,
}


def _is_other_form(form: Form) -> bool:
    return form.reader is not form.definition or bool(form.draft.outdated)


def _is_unread(op: Operation, form: Form) -> bool:
    """Whether it is opaque only because release 22 has no such op or form."""
    if not isinstance(op, OpaqueOp) or (isinstance(form, OpaqueForm) and form.is_broken):
        return False
    is_ours = FULL_NAMES.get(op.name, op.name).partition(".")[0] in registry.changing_dialects
    return is_ours and "." in op.name and op.name not in UNMODELLED


def _may_be_old(op: Operation, origin: Origin, written: str) -> bool:
    name = op.name
    if isinstance(origin, Form) and (_is_other_form(origin) or _is_unread(op, origin)):
        return True
    if isinstance(op, OpaqueOp):
        return name in OTHER_RELEASES or written in _OPAQUE_OF_2021
    if written == name:
        mark = _OLD_CUSTOM_FORMS.get(name)
    else:
        mark = _OLD_GENERIC_FORMS.get(name, _OLD_ATTRIBUTES) if written == f'"{name}"' else ""
    if mark is None:
        return "alignment" in origin.tokens
    return re.search(mark, " ".join(origin.tokens), re.DOTALL) is not None
