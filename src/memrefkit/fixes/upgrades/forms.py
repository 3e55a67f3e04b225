"""The ops whose syntax or attributes have changed between releases."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import prod
from typing import cast

from memrefkit.dialects.memref.atomics import RENAMED_KINDS
from memrefkit.dialects.shaped.reassociation import Expanding
from memrefkit.dialects.shaped.slices import STATIC_LISTS
from memrefkit.fixes.source_index import FreshNames
from memrefkit.fixes.upgrades.reductions import merged_reductions
from memrefkit.fixes.upgrades.upgrade import Upgrade, addition_to, insertion_before
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.interfaces.values import RankedType
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.schema import SEGMENT_SIZES
from memrefkit.ir.source import Span
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL
from memrefkit.syntax.edits import insertion, replacement
from memrefkit.syntax.places import Statement, declaration


def upgraded_form(statement: Statement, names: FreshNames) -> Iterator[Upgrade]:
    if not isinstance(statement.op, OpaqueOp):
        if upgrade := UPGRADES.get(statement.op.name):
            yield from upgrade(statement, names)
        yield from _attributes(statement) if statement.is_generic else _alignment(statement)


def _output_shape(statement: Statement, names: FreshNames) -> Iterator[Upgrade]:
    op, tree = cast("Expanding", statement.op), statement.tree
    if tree.word("output_shape") or "static_output_shape" in statement.entries:
        return
    if not (op.operands and op.results and isinstance(op.result_type, RankedType)):
        return
    problem = f"release 22 needs an 'output_shape' on '{op.name}'"
    shape = op.result_type.shape
    # The reader has supplied the dynamic sizes if they follow from the source's.
    is_known = len(op.dynamic_sizes) == shape.count(DYNAMIC)
    has_faulty_source = DYNAMIC in shape and isinstance(op.operands[0], UnresolvedValue)
    if not is_known or has_faulty_source or (statement.is_generic and not statement.dictionaries):
        advice = "add output_shape [...], with a value for each dynamic size"
        yield Upgrade(statement.name, problem, advice, ())
        return
    added: list[str] = []
    values = list(_dynamic_sizes(statement, op, names, added)) if op.dynamic_sizes else []
    edits = [insertion_before(statement, added)] if added else []
    if statement.is_generic:
        numbers = ", ".join(str(DYNAMIC_SENTINEL if size is DYNAMIC else size) for size in shape)
        clause = f"static_output_shape = array<i64{': ' * bool(shape)}{numbers}>"
        edits.append(addition_to(statement.dictionaries[0], clause))
        if values:
            operands, types = tree.children[1], tree.children[-1].children[0]
            edits.append(addition_to(operands, ", ".join(values)))
            edits.append(addition_to(types, ", ".join(["index"] * len(values))))
    else:
        pending = iter(values)
        sizes = [next(pending) if size is DYNAMIC else str(size) for size in shape]
        clause = f"output_shape [{', '.join(sizes)}]"
        edits.append(insertion(tree.children[1].span.end, f" {clause}"))
    yield Upgrade(statement.name, problem, f"add {clause}", edits)


def _dynamic_sizes(
    statement: Statement, op: Expanding, names: FreshNames, added: list[str]
) -> Iterator[str]:
    """The name of each dynamic size; the statements that compute them are added to the list."""

    def define(stem: str, expression: str) -> str:
        name = names.new(stem)
        added.append(f"{name} = {expression}")
        return name

    source, written = op.operands[0].name, statement.operand_type(0)
    type = written.text if written else op.source_type
    for dim, group in enumerate(op.reassociation):
        sizes = [op.as_ranked(op.result_type).shape[inner] for inner in group]
        if DYNAMIC in sizes:
            index = define(f"c{dim}", f"arith.constant {dim} : index")
            size = define("dim", f"{op.dialect}.dim {source}, {index} : {type}")
            if (divisor := prod(size for size in sizes if isinstance(size, int))) > 1:
                constant = define(f"c{divisor}", f"arith.constant {divisor} : index")
                size = define("size", f"arith.divsi {size}, {constant} : index")
            yield size


def _attributes(statement: Statement) -> Iterator[Upgrade]:
    """Attributes of the generic form that the reader has brought up to date."""
    op = statement.op
    entries = {name: one.children for name, one in statement.entries.items() if one.parts[1]}
    edits: list[Edit] = []
    old = []

    def rewrite(name: str, new: str, value: object = None, after: str = "") -> None:
        key, written = entries[name]
        old.append(f"'{name}'")
        spelt = f"{new} = {written.text if value is None else value}{after}"
        edits.append(Edit(key.span.start, written.span.end, spelt))

    segments = op.attributes.get(SEGMENT_SIZES)
    entry = entries.get("operand_segment_sizes")
    # Release 22 passes over the old value, which does no harm if there are no operands.
    if entry and entry[1].text.startswith("dense") and segments and op.operands:
        rewrite("operand_segment_sizes", SEGMENT_SIZES, segments)
    for name in STATIC_LISTS:
        is_array = name in entries and entries[name][1].text[0] == "["
        if is_array and str(value := op.attributes.get(name)).startswith("array"):
            rewrite(name, name, value)
    has_old_bounds = "lower_bound" in entries and "upper_bound" in entries
    if op.name == "affine.for" and has_old_bounds and "lower_bound" not in op.attributes:
        rewrite("lower_bound", "lowerBoundMap")
        rewrite("upper_bound", "upperBoundMap", None, f", {SEGMENT_SIZES} = {segments}")
    if op.name == "func.func" and "type" in entries and "function_type" not in entries:
        rewrite("type", "function_type")
    if edits:
        problem = f"release 22 does not take this spelling of {', '.join(old)}"
        advice = f"write {', '.join(edit.text for edit in edits)}"
        yield Upgrade(
            Span(statement.span.source, edits[0].start, edits[0].end), problem, advice, edits
        )


def _missing_result(statement: Statement, names: FreshNames) -> Iterator[Upgrade]:
    if statement.is_generic and len(statement.types) == 1:
        results, type = statement.tree.children[-1].children[1].children[0], statement.types[0].text
        if results.rule == "type_list":
            problem = "in release 22 'memref.assume_alignment' has a result"
            yield Upgrade(
                results.span, problem, f"write -> {type}", [replacement(results.span, type)]
            )


def _output_argument(statement: Statement, names: FreshNames) -> Iterator[Upgrade]:
    arguments = [
        one for region in statement.op.regions for b in region.blocks for one in b.arguments
    ]
    if arguments and arguments[-1].name is None:
        added = f"{names.new('init')}: {arguments[-1].type}"
        written = declaration(arguments[-2])[1] if arguments[1:] else None
        edits = [insertion(written.span.end, f", {added}")] if written else []
        problem = "in release 22 'linalg.map' has an argument for the element of its output too"
        yield Upgrade(statement.name, problem, f"add the argument {added}", edits)


def _atomic_kinds(statement: Statement, names: FreshNames) -> Iterator[Upgrade]:
    parts = (
        [] if statement.is_generic else statement.tree.find_all("NAME", "STRING", "attribute_list")
    )
    for kind in parts:
        if new := RENAMED_KINDS.get(old := kind.text.strip('"')):
            problem = f"release 22 has no kind '{old}'; it is now '{new}'"
            edit = replacement(kind.span, kind.text.replace(old, new))
            yield Upgrade(kind.span, problem, f"write {new}", [edit])


def _alignment(statement: Statement) -> Iterator[Upgrade]:
    keyword = statement.tree.word("alignment") if "alignment" in statement.op.attributes else None
    if keyword is None:
        return
    number, *rest = [one for one in statement.tree.children if one.span.end > keyword.end]
    clause = keyword._replace(end=number.span.end)
    edit = replacement(clause, f"{{{clause.text}}}")
    if rest and (following := rest[0]).rule == "attribute_list":
        gap = clause.source.text[clause.end : following.span.start].lstrip(" \t")
        comma = ", " if following.children else ""
        edit = Edit(clause.start, following.span.start + 1, f"{gap}{{{clause.text}{comma}")
    problem = "release 22 takes the alignment only in braces; later releases write it so"
    edits = [] if "alignment" in statement.entries else [edit]
    yield Upgrade(clause, problem, f"write {{{clause.text}}}", edits)


#: What is particular to an op, in either of its forms.
UPGRADES: dict[str, Callable[[Statement, FreshNames], Iterator[Upgrade]]] = {
    "affine.parallel": _atomic_kinds,
    "linalg.map": _output_argument,
    "memref.assume_alignment": _missing_result,
    "memref.atomic_rmw": _atomic_kinds,
    "memref.expand_shape": _output_shape,
    "scf.parallel": merged_reductions,
    "tensor.expand_shape": _output_shape,
}
