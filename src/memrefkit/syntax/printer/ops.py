"""Printing ops, regions and blocks."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import pairwise
from typing import TYPE_CHECKING, Final, NamedTuple

from memrefkit.ir.builtin.attributes import format_entries, quote
from memrefkit.ir.builtin.types import format_signature
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.ir.element import Attribute, Element
from memrefkit.ir.opaque import AliasSlot, OpaqueOp, Template
from memrefkit.ir.schema import SEGMENT_SIZES
from memrefkit.syntax.formats.elements import per_class, uses_format
from memrefkit.syntax.formats.printer import FormatPrinter
from memrefkit.syntax.printer.aliases import AliasState
from memrefkit.syntax.printer.names import Names

if TYPE_CHECKING:
    from memrefkit.syntax.printer.locations import Locations

_UNKNOWN_VALUE: Final = "<<UNKNOWN SSA VALUE>>"


def print_op(
    op: Operation,
    *,
    generic: bool = False,
    local_scope: bool = False,
    debug_info: bool = False,
    is_verified: bool = False,
) -> str:
    """The text of an op.

    For a top-level module it is all that `mlir-opt` writes: aliases, resources and the final line
    breaks. Any other op stands alone, with no aliases, and with the names it has in its function.
    An op that does not verify is written in the generic form, which loses nothing;
    `is_verified` says that there is none.
    """
    is_file = op.parent is None and op.name == "builtin.module"
    inline = local_scope or not is_file
    printer = Printer(op, generic, inline, is_verified)
    if debug_info:
        from memrefkit.syntax.printer.locations import Locations

        printer.locations = locations = Locations()
        if not inline:
            first = Printer(op, generic, inline, is_verified)
            first.locations = locations
            first.op(op)
            first.finish()
            locations.name_in(printer.aliases, first.aliases)
    printer.op(op)
    pieces, deferred = printer.finish()
    if not inline:
        pieces += ["\n", deferred]
        if metadata := getattr(op, "metadata", ()):
            from memrefkit.syntax.printer.resources import format_resources

            pieces.append(format_resources(metadata, pieces))
    if is_file:
        pieces.append("\n")
    return printer.aliases.renumber_distinct("".join(pieces))


def print_around_regions(
    op: Operation, generic: bool, names: Mapping[Value, str], spellings: Mapping[Element, str]
) -> list[str] | None:
    """Its text from the name on, cut at each region; None if it has no valid custom form."""
    printer = Printer(OpaqueOp(), generic, True, False)
    if not (generic or printer._is_custom(op)):
        return None
    printer._value_names.update(names)
    printer.aliases.spell_as(spellings)
    printer._cuts = cuts = [0]
    printer.op_after_results(op)
    printer.write_late_pieces()
    return ["".join(printer.pieces[a:b]) for a, b in pairwise([*cuts, len(printer.pieces)])]


class _LatePiece(NamedTuple):
    """A piece that can be written only once all aliases are known."""

    position: int
    template: str
    attribute: Attribute


class _Printed:
    """The text of an op with these operand `names`, where `dialect` needs no prefix."""

    def __init__(self, dialect: str, names: list[str], text: str) -> None:
        self.dialect, self.names, self.text = dialect, names, text


class Printer:
    """Implements `memrefkit.ir.printing.OpPrinter`."""

    def __init__(self, op: Operation, generic: bool, inline: bool, is_verified: bool) -> None:
        self._is_verified = is_verified
        self._generic = generic
        self._well_formed: set[object] = set()
        self._names = Names(_naming_scope(op), generic, self._is_custom)
        self._value_names = self._names.values
        self.aliases = AliasState(inline)
        self._printed: dict[object, _Printed] = {}
        self.pieces: list[str] = [""]  # the aliases will stand first
        self._syntaxes: dict[type[Operation], _Syntax] = {}
        self._late: list[_LatePiece] = []
        self._line_start = "\n"
        self._default_dialect = "builtin"
        self.locations: Locations | None = None
        #: Where regions were left out, if they are to be.
        self._cuts: list[int] | None = None

    def finish(self) -> tuple[list[str], str]:
        """The text, and the aliases that follow it."""
        self.write_late_pieces()
        self.pieces[0], deferred = self.aliases.definitions()
        return self.pieces, deferred

    def write_late_pieces(self) -> None:
        for position, template, attribute in self._late:
            shown = self.aliases.show_without_new_aliases(attribute)
            self.pieces[position] = template.format(shown)

    # What an op's `print` calls.

    def write(self, text: str) -> None:
        self.pieces.append(text)

    def show(self, element: Element) -> str:
        return self.aliases.show(element)

    def newline(self) -> None:
        self.write(self._line_start)

    @contextmanager
    def indented(self) -> Iterator[None]:
        outer = self._line_start
        self._line_start += "  "
        yield
        self._line_start = outer

    def without_new_aliases(self, template: str, attribute: Attribute) -> None:
        self._late.append(_LatePiece(len(self.pieces), template, attribute))
        self.write("")

    def value(self, value: Value) -> str:
        return self._value_names.get(value, _UNKNOWN_VALUE)

    def values(self, values: Iterable[Value]) -> str:
        names = self._value_names
        return ", ".join([names.get(value, _UNKNOWN_VALUE) for value in values])

    def location(self, argument: Value) -> str:
        if self.locations is None:
            return ""
        return f" {self.locations.of_argument(argument).format(self.show)}"

    def block(self, block: Block) -> str:
        return self._names.blocks.get(block, "^INVALIDBLOCK")

    def types(self, values: Iterable[Value]) -> str:
        return ", ".join([self.show(value.type) for value in values])

    def dictionary(self, entries: Mapping[str, Attribute]) -> str:
        return f" {format_entries(sorted(entries.items()), self.show)}" if entries else ""

    def attributes(self, op: Operation, elided: Collection[str] = ()) -> str:
        attributes = op.attributes
        kept = {}
        for name in attributes:
            if name not in elided and not (name == SEGMENT_SIZES and op.schema.has_segments):
                kept[name] = attributes[name]
        return self.dictionary(kept) if kept else ""

    def region(self, region: Region, *, arguments: bool = True, terminators: bool = True) -> None:
        has_label = bool(arguments and region.blocks and region.blocks[0].arguments)
        self._region(region, has_label, terminators)

    # Ops.

    def op(self, op: Operation) -> None:
        if self.locations is None or not op.name:
            return self._up_to_location(op)
        location = self.locations.of_op(op)
        self._up_to_location(op)
        text = self.show(location)
        return self.write(f" loc({text})" if text[0] == "#" else f" {text}")

    def _up_to_location(self, op: Operation) -> None:
        results = op.results
        if results:
            is_single = len(results) == 1
            self.write(self._value_names[results[0]] if is_single else self._names.definitions[op])
            self.write(" = ")
        is_simple = op.is_as_written and not (op.regions or op.successors or self._generic)
        if is_simple and op.schema.has_custom_form and op not in self._names.implicit_regions:
            self._simple_op(op)
        else:
            self.op_after_results(op)

    def _simple_op(self, op: Operation) -> None:
        """Equal statements print alike, if their operands have the same names."""
        names = [self.value(value) for value in op.operands]
        last = self._printed.get(op.origin)
        if last is not None and last.dialect == self._default_dialect and last.names == names:
            self.write(last.text)
            return
        first = len(self.pieces)
        self.op_after_results(op)
        text = "".join(self.pieces[first:])
        self._printed[op.origin] = _Printed(self._default_dialect, names, text)

    def op_after_results(self, op: Operation) -> None:
        if self._is_custom(op):
            syntax = self._syntaxes.get(type(op))
            if syntax is None:
                syntax = self._syntaxes[type(op)] = _syntax_of(type(op))
            is_short = syntax.dialect == self._default_dialect
            self.pieces.append(syntax.short_name if is_short else op.name)
            if syntax.format is None:
                op.print(self)
            else:
                syntax.format.print(op, self)
        elif isinstance(op, OpaqueOp) and op.template is not None:
            self.write(op.name)
            self._template(op, op.template())
        else:
            self.write(quote(op.name))
            self._generic_form(op)

    def _is_custom(self, op: Operation) -> bool:
        if self._generic or not op.schema.has_custom_form:
            return False
        # Ops written alike are well formed alike, but for their regions.
        kind = op.origin if op.is_as_written else op
        is_verified = op.is_as_written and op.origin is not None and op.origin.is_verified
        try:
            if not is_verified and kind not in self._well_formed:
                op.schema.verify(op)
                op.verify_types()
                self._well_formed.add(kind)
            if op.regions and not self._is_verified:
                op.schema.verify_block_counts(op)
                op.verify_context()
        except MemrefkitError:
            return False
        return True

    def _template(self, op: OpaqueOp, template: Template) -> None:
        for number, part in enumerate(template):
            if isinstance(part, str):
                # `%0-1` is two tokens, but `%arg0-1` would be one.
                follows_name = number > 0 and not isinstance(template[number - 1], str)
                joins = follows_name and (part[0].isalnum() or part[0] in "_$.-")
                self.write(f" {part}" if joins else part)
            elif isinstance(part, AliasSlot):
                self.write(self.aliases.mention(part.name, part.value))
            elif part.kind == "operand":
                self.write(self.value(op.operands[part.position]))
            elif part.kind == "binding":
                self.write(self.value(op.bindings[part.position]))
            elif part.kind == "successor":
                self.write(self.block(op.successors[part.position]))
            else:
                region = op.regions[part.position]
                self._region(region, _needs_label(region))

    def _generic_form(self, op: Operation) -> None:
        successors = f"[{', '.join(map(self.block, op.successors))}]" if op.successors else ""
        self.write(f"({self.values(op.operands)}){successors}")
        # MLIR numbers aliases from the regions first, then the types, then the attributes.
        position = len(self.pieces)
        self.write("")
        regions = op.regions or self._names.implicit_regions.get(op, ())
        for number, region in enumerate(regions):
            self.write(", " if number else " (")
            self._region(region, _needs_label(region))
        inputs, results = ([value.type for value in part] for part in (op.operands, op.results))
        signature = format_signature(inputs, results, self.show)
        inherent: dict[str, Attribute] = {}
        others: dict[str, Attribute] = {}
        for name, value in sorted(op.attributes_with_defaults().items()):
            self.show(value)
            (inherent if name in op.schema.attribute_names else others)[name] = value
        if inherent:
            self.pieces[position] = f" <{format_entries(inherent.items(), self.show)}>"
        elif isinstance(op, OpaqueOp) and op.properties is not None:
            self._late.append(_LatePiece(position, " <{}>", op.properties))
        self.write(f"{')' if regions else ''}{self.dictionary(others)} : {signature}")

    # Regions.

    def _region(self, region: Region, has_label: bool, terminators: bool = True) -> None:
        if self._cuts is not None:
            self._cuts.append(len(self.pieces))
            return
        outer_start, outer_dialect = self._line_start, self._default_dialect
        line_start = self._line_start = outer_start + "  "
        self._default_dialect = region.parent.default_dialect if region.parent else ""
        predecessors = _predecessors(region) if has_label or len(region.blocks) > 1 else {}
        self.write("{")
        for number, block in enumerate(region.blocks):
            if number or has_label:
                self.write(
                    outer_start + self._label(block, predecessors.get(block, ()), number == 0)
                )
            end = None if terminators or number else _implied_terminator(block)
            op = block.first
            while op is not None and op is not end:
                self.pieces.append(line_start)
                self.op(op)
                op = op.next
        self.write(outer_start + "}")
        self._line_start, self._default_dialect = outer_start, outer_dialect

    def _label(self, block: Block, predecessors: Collection[Block], is_entry: bool) -> str:
        arguments = [
            f"{self.value(one)}: {self.show(one.type)}{self.location(one)}"
            for one in block.arguments
        ]
        label = (
            f"{self.block(block)}({', '.join(arguments)}):"
            if arguments
            else f"{self.block(block)}:"
        )
        if not predecessors:
            return label if is_entry else f"{label}  // no predecessors"
        count = "pred" if len(predecessors) == 1 else f"{len(predecessors)} preds"
        return f"{label}  // {count}: {', '.join(map(self.block, predecessors))}"


class _Syntax:
    def __init__(self, definition: type[Operation]) -> None:
        self.dialect, _, short = definition.name.partition(".")
        #: Its name where its dialect is the default one.
        self.short_name = definition.name if "." in short or not short else short
        self.format = FormatPrinter(definition) if uses_format(definition, "print") else None


_syntax_of: Final = per_class(_Syntax)


def _naming_scope(op: Operation) -> Operation:
    """The op itself or the nearest one around it that no outer value reaches into."""
    while not (op.is_isolated and not op.operands and not op.results) and op.parent_op:
        op = op.parent_op
    return op


def _needs_label(region: Region) -> bool:
    """Whether the entry block would read back differently without its label."""
    return any(
        block.arguments or block.first is None or (block.name and block in _predecessors(region))
        for block in region.blocks[:1]
    )


def _implied_terminator(block: Block) -> Operation | None:
    """The block's last op, if reading would put just that op back."""
    last, owner = block.last, block.parent_op
    if last is None or owner is None or last.operands or last.attributes:
        return None
    return last if last.name == owner.implicit_terminator else None


def _predecessors(region: Region) -> dict[Block, list[Block]]:
    predecessors: dict[Block, list[Block]] = {}
    for block in region.blocks:
        for op in block:
            for successor in op.successors:
                predecessors.setdefault(successor, []).append(block)
    return predecessors
