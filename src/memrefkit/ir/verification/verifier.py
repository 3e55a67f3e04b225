"""Verifying an op and everything inside it."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from memrefkit.ir import hooks, registry
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import Diagnostic, Note, VerifyError
from memrefkit.ir.interfaces.threads import Launch
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.visibility import Visibility

_memo: ContextVar[dict[object, Any]] = ContextVar("memo")


def run_memo() -> dict[object, Any]:
    """A place for checks to keep what they worked out, for as long as this verification lasts."""
    return _memo.get({})


@contextmanager
def memoized() -> Iterator[None]:
    """Within it, `run_memo` keeps what it is given."""
    token = _memo.set({})
    try:
        yield
    finally:
        _memo.reset(token)


class _Unit:
    """The errors of an isolated op, by the stage at which MLIR would meet them."""

    def __init__(self) -> None:
        self.in_ops: list[Diagnostic] = []
        self.nested: list[_Unit] = []
        self.on_leaving: list[Diagnostic] = []
        self.in_dominance: list[Diagnostic] = []

    def first_errors(self) -> list[Diagnostic]:
        return (
            self.in_ops[:1]
            or [error for unit in self.nested for error in unit.first_errors()]
            or self.on_leaving[:1]
            or self.in_dominance[:1]
        )


class Verdict:
    """What verifying found."""

    def __init__(self) -> None:
        #: Every independent error.
        self.diagnostics: list[Diagnostic] = []
        self.ops_verified = 0
        self.ops_unchecked = 0
        self._root = _Unit()

    @property
    def as_mlir_reports(self) -> list[Diagnostic]:
        """Just the errors that MLIR would get to: one for each function."""
        errors = []
        for error in self._root.first_errors():
            errors.append(error)
            if error.op and error.message.startswith(f"'{error.op.name}' op inferred type(s)"):
                errors.append(error.op.error("failed to infer returned types").diagnostic)
        return errors


def verify(
    root: Operation,
    symbols: SymbolTables | None = None,
    skipped: Container[Operation] = (),
    uses_are_right: bool = False,
) -> Verdict:
    """`skipped` are isolated ops that are verified elsewhere.

    With `uses_are_right`, the reader has shown that each value is defined where its uses see it.
    """
    verifier = _Verifier(root, symbols or SymbolTables(), skipped, uses_are_right)
    with memoized():
        verifier.run()
    return verifier.verdict


def first_error(op: Operation, symbols: SymbolTables | None = None) -> Diagnostic | None:
    """What is wrong with this op itself, with no memo. Without `symbols`, only in its own types."""
    if isinstance(op, OpaqueOp):
        return None
    try:
        _verify_as_written(op)
        if symbols is not None:
            _verify_in_place(op, symbols)
    except VerifyError as error:
        return error.diagnostic
    return None


def _verify_as_written(op: Operation) -> None:
    """All that ops which are written alike have in common."""
    if any("." in name for name in op.attributes):
        registry.verify_dialect_attributes(op)
    op.schema.verify(op)
    op.verify_types()


def _verify_in_place(op: Operation, symbols: SymbolTables) -> None:
    _verify_place(op)
    op.schema.verify_block_counts(op)
    around = [op.parent_op, *[operand.op for operand in op.operands]]
    if all(one is None or one.is_well_formed for one in around):
        op.verify_context()
        for region in op.regions:
            for block in region.blocks:
                _verify_end(op, region, block)
        ends = [block.last for region in op.regions for block in region.blocks]
        if all(end is None or end.is_well_formed for end in ends):
            op.verify_regions()
    op.verify_symbols(symbols)


class _Verifier:
    def __init__(
        self,
        root: Operation,
        symbols: SymbolTables,
        skipped: Container[Operation],
        uses_are_right: bool,
    ) -> None:
        self.verdict = Verdict()
        self._root = root
        self._symbols = symbols
        self._skipped = skipped
        self._unit = self.verdict._root
        self._symbol_users: list[Operation] = []
        #: The values defined so far in the enclosing blocks of the current isolated op.
        self._visible: set[Value] | None = None if uses_are_right else set()
        self._visibility = Visibility(root)
        #: Ops that lack declared fields. MLIR stops at one; we only skip the checks that read it.
        self._malformed: set[Operation | Block | None] = set()

    def run(self) -> None:
        if (parent := self._root.parent_op) is not None and not parent.is_well_formed:
            self._malformed.add(parent)
        self._verify_ops(self._root, self._root.next, [])
        self._verify_symbol_users()

    def _verify_ops(self, op: Operation | None, stop: Operation | None, own: list[Value]) -> bool:
        """The hot loop, over a block that starts with its `own` values.

        Returns whether these ops themselves are right.
        """
        visible = self._visible
        if visible is not None:
            own = own.copy()
            visible.update(own)
        are_right = True
        count = 0
        while op is not stop and op is not None:
            count += 1
            origin = op.origin
            if op.regions:
                are_right &= self._verify_isolated(op) if op.is_isolated else self._verify_nest(op)
            elif not (op.is_as_written and origin and origin.is_settled):
                are_right &= self._verify_own(op)
            if visible is not None:
                if not visible.issuperset(op.operands):
                    self._verify_visibility(op, visible)
                visible.update(op.results)
                own += op.results
            op = op.next
        if visible is not None:
            visible.difference_update(own)
        self.verdict.ops_verified += count
        return are_right

    def _verify_own(self, op: Operation) -> bool:
        schema = op.schema
        origin = op.origin if op.is_as_written else None
        try:
            if origin is None:
                is_bare = not (
                    op.operands or op.results or op.attributes or op.regions or op.successors
                )
                if not (is_bare and schema.is_verified_bare) and not isinstance(op, OpaqueOp):
                    _verify_as_written(op)
                    schema.is_verified_bare |= is_bare
            elif not origin.is_verified:
                if origin.model is None or not origin.model.is_verified:
                    _verify_as_written(op)
                origin.is_verified = True
                origin.is_settled = not (schema.needs_context or op.regions)
            if not schema.needs_context:
                return True
            if op.is_terminator or (op.parents and not self._is_dumped_alone(op)):
                _verify_place(op)
            if schema.counts_blocks:
                schema.verify_block_counts(op)
            if schema.verifies_context:
                if not self._depends_on_malformed(op):
                    op.verify_context()
            elif isinstance(op, OpaqueOp):
                self.verdict.ops_verified -= 1
                self.verdict.ops_unchecked += 1
                if op.template is None and op.successors:
                    _verify_place(op)
            if schema.uses_symbols:
                self._symbol_users.append(op)
        except VerifyError as error:
            self._report(error, self._unit.in_ops)
            if not op.is_well_formed:
                self._malformed.add(op)
            return False
        return True

    def _is_dumped_alone(self, op: Operation) -> bool:
        """A pass log shows a `gpu.func` without the module that it must stand in."""
        parent = op.parent_op
        return self._symbols.is_partial and parent is not None and parent.parent is None

    def _depends_on_malformed(self, op: Operation) -> bool:
        return bool(self._malformed) and not self._malformed.isdisjoint(
            [op.parent_op, *[operand.owner for operand in op.operands]]
        )

    def _verify_isolated(self, op: Operation) -> bool:
        if op in self._skipped:
            self.verdict.ops_verified -= 1
            return True
        unit, visible, users = self._unit, self._visible, self._symbol_users
        self._unit, self._visible = _Unit(), None if visible is None else set()
        unit.nested.append(self._unit)
        if op.is_symbol_table:
            self._symbol_users = []
        is_right = self._verify_nest(op)
        if op.is_symbol_table:
            self._verify_symbol_names(op)
            self._verify_symbol_users()
        self._unit, self._visible, self._symbol_users = unit, visible, users
        return is_right

    def _verify_nest(self, op: Operation) -> bool:
        """Verify an op that has regions."""
        origin = op.origin
        if self._visible is None and origin is not None and (body := _plain_body(op)) is not None:
            if origin.model is not None and origin.model.is_settled:
                origin.is_verified = origin.is_settled = True
            if origin.is_settled:
                self.verdict.ops_verified += 1
                self._verify_ops(body.first, body.last, body.arguments)
                return True
            errors = len(self.verdict.diagnostics)
            is_right = self._verify_any_nest(op)
            origin.is_settled = len(self.verdict.diagnostics) == errors
            return is_right
        return self._verify_any_nest(op)

    def _verify_any_nest(self, op: Operation) -> bool:
        is_right = is_whole = self._verify_own(op)
        for region in op.regions:
            for block in region.blocks:
                own = block.arguments
                if self._visible is not None and isinstance(op, OpaqueOp):
                    own = [*own, *op.bindings]
                is_whole &= self._verify_ops(block.first, None, own)
                last = block.last
                if is_right and not (last and last.is_terminator and not last.successors):
                    is_whole &= self._attempt(self._unit.in_ops, _verify_end, op, region, block)
        if is_whole and op.schema.verifies_regions and not self._depends_on_malformed(op):
            try:
                op.verify_regions()
            except VerifyError as error:
                self._report(error, self._unit.on_leaving if op.is_isolated else self._unit.in_ops)
                return False
        return is_right

    def _verify_visibility(self, op: Operation, visible: set[Value]) -> None:
        for position, value in enumerate(op.operands):
            if value in visible:
                continue
            if error := self._visibility.isolation_error(op, value):
                return self._report(error, self._unit.on_leaving)
            if error := self._visibility.dominance_error(op, position):
                return self._report(error, self._unit.in_dominance)
        return None

    def _verify_symbol_names(self, table: Operation) -> None:
        first: dict[str, Operation] = {}
        for block in table.regions[0].blocks:
            for op in block:
                name = None if isinstance(op, OpaqueOp) and op.template else op.symbol_name
                if name is not None and first.setdefault(name, op) is not op:
                    note = Note("see existing symbol definition here", first[name].span)
                    error = op.error(f"redefinition of symbol named '{name}'", note, prefixed=False)
                    error.diagnostic.op = table  # the op itself may well be right
                    self._report(error, self._unit.on_leaving)

    def _verify_symbol_users(self) -> None:
        for user in self._symbol_users:
            # MLIR checks launches as it enters their module.
            stage = self._unit.in_ops if isinstance(user, Launch) else self._unit.on_leaving
            self._attempt(stage, user.verify_symbols, self._symbols)

    def _attempt(
        self, stage: list[Diagnostic], check: Callable[..., None], *values: object
    ) -> bool:
        try:
            check(*values)
        except VerifyError as error:
            self._report(error, stage)
            return False
        return True

    def _report(self, error: VerifyError, stage: list[Diagnostic]) -> None:
        stage.append(error.diagnostic)
        self.verdict.diagnostics.append(error.diagnostic)


def _plain_body(op: Operation) -> Block | None:
    """For an op with local checks, just as it was read: its one block, if the reader ended it."""
    if not (op.has_local_checks and op.is_as_written) or len(op.regions[0].blocks) != 1:
        return None
    block = op.regions[0].blocks[0]
    last = block.last
    return block if last and last.origin is op.origin and not last.is_as_written else None


def _verify_place(op: Operation) -> None:
    block = op.parent
    parent = block.parent.parent if block and block.parent else None
    if op.parents and parent and parent.name not in op.parents and not isinstance(parent, OpaqueOp):
        choice = "to be one of " if len(op.parents) > 1 else ""
        raise op.error(f"expects parent op {choice}'{', '.join(op.parents)}'")
    if op.next is not None and op.successors:
        message = "operation with block successors must terminate its parent block"
        raise op.error(message, prefixed=False)
    if op.next is not None and op.is_terminator:
        raise op.error("must be the last operation in the parent block")


def _verify_end(op: Operation, region: Region, block: Block) -> None:
    """A block ends with a terminator, which does not go back to the entry or to another region."""
    last = block.last
    is_opaque = isinstance(op, OpaqueOp)
    if isinstance(op, OpaqueOp) and op.template:
        return
    for successor in last.successors if last else ():
        if successor is region.blocks[0]:
            raise op.error("entry block of region may not have predecessors", prefixed=False)
        if last and successor.parent not in (region, None):
            raise last.error("branching to block of a different region")
    if (is_opaque or op.has_graph_regions) and len(region.blocks) == 1:
        return
    if last is None:
        raise op.error("empty block: expect at least a terminator", prefixed=False)
    is_misplaced = any(other.is_terminator for other in block) if not last.is_terminator else True
    if not is_misplaced and not isinstance(last, OpaqueOp):
        text = hooks.print_op(last, generic=True, local_scope=True)
        raise last.error(f"block with no terminator, has {text}", prefixed=False)
