"""Building IR from text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from memrefkit import limits
from memrefkit.ir import registry
from memrefkit.ir.core import NO_ATTRIBUTES, Block, Operation, Region, Value, log_operands
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.fault_places import fault_diagnostic
from memrefkit.syntax.forms import Form, Label, find_tokens
from memrefkit.syntax.hints import UNCLOSED_STRING
from memrefkit.syntax.names import BlockNames, Undeclared, ValueNames
from memrefkit.syntax.opaque.mentions import OpaqueForm, describe_opaque
from memrefkit.syntax.scanner import Braces, Piece, Scanner
from memrefkit.syntax.statements import StatementCache, Statements
from memrefkit.syntax.tokens import PastLimit

_new_op: Final[Any] = Operation.__new__


class Reading(NamedTuple):
    """What was read. A statement with a syntax error is in the module as an opaque op."""

    module: Operation
    #: The errors that MLIR finds while it parses, in the order of reading.
    diagnostics: list[Diagnostic]
    #: Braces do not match, so ops may be in the wrong regions.
    is_garbled: bool
    #: Each value was defined before its uses, in their block or one around it, and in their
    #: function. Then dominance and isolation need no second look.
    uses_are_right: bool = False
    #: The ops that have an error in their text.
    faulty: Sequence[Operation] = ()

    @property
    def as_mlir_reports(self) -> list[Diagnostic]:
        """MLIR stops at the first error; only at the very end does it list undeclared names."""
        at_once = [one for one in self.diagnostics if not isinstance(one.cause, Undeclared)]
        return at_once[:1] or self.diagnostics


def read(
    source: Source,
    start: int = 0,
    end: int | None = None,
    is_dump: bool = False,
    skipped: Sequence[tuple[int, int]] = (),
    cache: StatementCache | None = None,
) -> Reading:
    """Read a source or a chunk of it, less the `skipped` ranges, whatever errors it has."""
    if start == 0 and source.text.startswith("\ufeff"):
        start = 1
    end = len(source.text) if end is None else end
    statements = cache.statements_for(source, start, end) if cache and is_dump else None
    return _Reader(statements or Statements(source, is_dump)).read(start, end, skipped)


class _Reader:
    def __init__(self, statements: Statements) -> None:
        self._source, self._diagnostics = statements.source, statements.diagnostics
        self._statements = statements
        self._names = ValueNames(self._source, self._diagnostics)
        self._blocks: BlockNames | None = None
        self._uses_are_right = True
        self._faulty: list[Operation] = []
        self._terminators: dict[str, type[Operation]] = {}
        self._most_results = self._opaque_results = 0

    def read(self, start: int, end: int, skipped: Sequence[tuple[int, int]]) -> Reading:
        source = self._source
        # `%x:N` is short, and an opaque op need write no type for each of those results.
        length = end - start - sum([stop - first for first, stop in skipped])
        is_whole = length + 1 >= len(source.text)
        self._most_results = max(length, limits.RESULTS if is_whole else limits.RESULTS_OF_A_PART)
        module_class = registry.lookup("builtin.module")
        assert module_class is not None
        module = module_class(regions=[Region([Block()])])
        scanner = Scanner(source.text, start, end, self._statements.fragments.kinds)
        try:
            pieces = scanner.scan(self._statements.known_lines(), skipped)
            self._read_pieces(pieces, module.regions[0], None)
        except PastLimit as fault:
            span = Span(source, fault.offset, fault.offset + 1)
            empty = module_class(regions=[Region([Block()])])
            earlier = [one for one in self._diagnostics if one.rule == "syntax"]
            return Reading(empty, [*earlier, Diagnostic(fault.message, span, rule="syntax")], True)
        self._finish_blocks()
        self._names.report_undeclared()
        body = module.regions[0].blocks[0]
        if body.first is body.last and isinstance(body.first, module_class):
            module = body.first.detach()
        if self._statements.metadata:
            module.metadata = self._statements.metadata  # type: ignore[attr-defined]
        self._report_unmatched(scanner)
        uses_are_right = self._uses_are_right and not self._names.has_forward_uses
        is_garbled = bool(scanner.unclosed or scanner.unopened)
        faulty = self._faulty + [one.op for one in self._diagnostics if one.op]
        return Reading(module, self._diagnostics, is_garbled, uses_are_right, faulty)

    def _report_unmatched(self, scanner: Scanner) -> None:
        no_op = "expected operation name in quotes"
        faults = [(at, f"{no_op}: this '}}' closes nothing") for at in scanner.unopened[:1]]
        if scanner.unclosed and not scanner.unclosed_strings:
            faults.append((scanner.likeliest_unclosed(), f"{no_op}: this '{{' is never closed"))
        diagnostics = self._diagnostics
        if scanner.unclosed and scanner.unclosed_strings:
            # The string has taken in a brace, and what was read after it means nothing.
            at = scanner.unclosed_strings[0]
            line = self._source.text.rfind("\n", 0, at)
            diagnostics[:] = [one for one in diagnostics if one.span and one.span.start <= line]
            faults.append((at, UNCLOSED_STRING))
        for offset, message in faults:
            span = Span(self._source, offset, offset + 1)
            diagnostics.append(Diagnostic(message, span, rule="syntax"))

    def _read_pieces(self, pieces: list[Piece], region: Region, parent: Operation | None) -> None:
        """The hot loop."""
        names = self._names
        scope = names.scope
        block = region.blocks[0] if region.blocks else None
        index = 0
        while index < len(pieces):  # which grows when a piece turns out to be two
            piece = pieces[index]
            form, offset, braces = piece.phrase.form, piece.offset, piece.braces
            if form is not None:
                index += 1
            else:
                try:
                    statement, braces, index = self._statements.read(pieces, index, parent)
                except RecursionError:
                    raise PastLimit(limits.OUT_OF_FRAMES, offset) from None
                if not isinstance(statement, Form):
                    if statement is not None:
                        block = self._begin_block(statement, offset, region, parent) or block
                    continue
                form = statement
            if block is None:
                block = region.append(Block())

            op = _append(form.definition, block, form, offset)
            op.is_as_written = True
            draft = form.draft
            op.attributes = draft.attributes
            if draft.operands:
                log_operands(op, self._operands(op, draft), names.log)
            if not form.is_plain:
                try:
                    self._read_rest(op, form, braces)
                except RecursionError:
                    raise PastLimit(limits.OUT_OF_FRAMES, offset) from None
            if draft.result_types:
                op.results = tuple(Value(type, op) for type in draft.result_types)
                for position, name in enumerate(form.result_names):
                    value = op.results[position]
                    value.name = name
                    if name in scope or names.pending:
                        names.define(name, value)
                    else:
                        scope[name] = value
            if not form.is_plain and op.schema.finishes_parsing:
                self._finish(op, form)

    def _operands(self, op: Operation, draft: Draft) -> tuple[Value, ...]:
        names, types = self._names, draft.operand_types
        found: tuple[Any, ...] = tuple(names.scope.get(name) for name in draft.operands)
        is_plain = len(found) == len(types)
        for position in range(len(found) if is_plain else 0):
            value: Value | None = found[position]
            if value is None or value.type is not types[position]:
                is_plain = False
        if is_plain:
            return found
        return tuple([names.use(name, type, op) for name, type in zip(draft.operands, types)])

    def _read_rest(self, op: Operation, form: Form, braces: Sequence[Braces]) -> None:
        """Successors and regions, and all that is particular to an opaque op."""
        draft, names = form.draft, self._names
        if draft.successors:
            self._blocks = self._blocks or BlockNames()
            op.successors = tuple([self._blocks.use(name, op) for name in draft.successors])
        if op.schema.is_opaque and isinstance(op, OpaqueOp):
            self._opaque_results += len(draft.result_types)
            if self._opaque_results > self._most_results:
                what = "the number of results of unknown ops"
                raise PastLimit(limits.exceeded(what, self._most_results), op.offset)
            size, hidden = len(names.scope), len(names.hidden)
            describe_opaque(op, form, braces, names)
            if isinstance(form, OpaqueForm) and form.is_broken:
                self._faulty.append(op)
            if op.name or not isinstance(form, OpaqueForm):  # else it is a region's header
                self._read_regions(op, form, braces)
                names.leave(size, hidden)
        elif op.is_isolated:
            self._uses_are_right &= not names.scope
            outer, names.pending = names.pending, {}
            log, names.log = names.log, []
            self._read_regions(op, form, braces)
            names.report_undeclared()
            names.pending, names.log = outer, log
        else:
            self._read_regions(op, form, braces)

    def _read_regions(self, op: Operation, form: Form, written: Sequence[Braces]) -> None:
        names, outer_blocks = self._names, self._blocks
        size, hidden = len(names.scope), len(names.hidden)
        arguments = form.draft.arguments
        for number in form.draft.regions:
            region = Region()
            region.parent = op
            op.regions = op.regions + (region,) if op.regions else (region,)  # noqa: RUF005
            if number is not None:
                braces = written[number]
                region.start, region.end = braces.start, braces.end
                self._blocks = None
                if arguments:
                    self._add_arguments(region.append(Block()), arguments)
                self._read_pieces(braces.pieces, region, op)
                braces.pieces.clear()
                self._finish_blocks()
                names.leave(size, hidden)
                if not form.is_generic and (terminator := op.implicit_terminator):
                    self._terminate(region, terminator, form, op.offset)
            arguments = ()
        self._blocks = outer_blocks

    def _add_arguments(self, block: Block, arguments: tuple[Argument, ...]) -> None:
        for argument in arguments:
            value = Value(argument.type, block, argument.name)
            block.arguments.append(value)
            self._names.define(argument.name, value)

    def _begin_block(
        self, label: Label, offset: int, region: Region, parent: Operation | None
    ) -> Block | None:
        self._blocks = self._blocks or BlockNames()
        block = self._blocks.define(label.name)
        entry = region.blocks[0] if region.blocks else None
        self._uses_are_right &= entry is None
        problem = None
        if parent is None:
            problem = "expected operation name in quotes"
        elif entry is not None and entry.first is None and entry.name is None:
            problem = "invalid block name in region with named arguments"
        elif block is None:
            problem = f"redefinition of block '{label.name}'"
        if problem is not None:
            span = next(find_tokens(self._source, offset, [label.name], {}))
            self._diagnostics.append(Diagnostic(problem, span, rule="syntax"))
        if parent is None:
            return None
        if problem is not None or label.is_broken:
            self._faulty.append(parent)
        block = region.append(block or Block(name=label.name))
        block.offset = offset
        self._add_arguments(block, tuple(label.arguments))
        return block

    def _finish_blocks(self) -> None:
        if self._blocks is not None:
            self._diagnostics += self._blocks.undefined(self._names.mentions)

    def _finish(self, op: Operation, form: Form) -> None:
        try:
            if not form.is_generic or op.finishes_generic:
                op.finish_parsing()
        except SyntaxFault as fault:
            self._diagnostics.append(fault_diagnostic(fault, op.span, op.name))
            self._faulty.append(op)

    def _terminate(self, region: Region, name: str, form: Form, offset: int) -> None:
        """Add the terminator that a custom form may leave out."""
        block = region.blocks[-1] if region.blocks else region.append(Block())
        last = block.last
        if last is None or not (last.is_terminator or last.name == name):
            definition = self._terminators.get(name) or registry.lookup(name)
            assert definition is not None
            self._terminators[name] = definition
            _append(definition, block, form, offset)


def _append(definition: type[Operation], block: Block, form: Form, offset: int) -> Operation:
    """A bare op at the end of a block. Filling its slots here saves the constructor's checks."""
    op: Operation = _new_op(definition)
    op.origin, op.offset, op.is_as_written = form, offset, False
    op.attributes = NO_ATTRIBUTES
    op.operands = op.results = op.regions = op.successors = ()
    op.parent, op.next = block, None
    last = op.previous = block.last
    if last is None:
        block.first = op
    else:
        last.next = op
    block.last = op
    return op
