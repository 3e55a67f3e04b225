"""Looking up what a symbol such as `@main` names."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import SymbolRefAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp


class SymbolTables:
    """Finds symbols. It remembers each table that it has read, so make a new one after a change."""

    def __init__(self, is_partial: bool = False) -> None:
        """`is_partial` says that the outermost module has further symbols, which we do not see."""
        self.is_partial = is_partial
        self._tables: dict[Operation, dict[str, Operation]] = {}

    def lookup(self, user: Operation, name: str) -> Operation | None:
        """The op that `@name` means to `user`.

        An opaque op around `user` may or may not be a symbol table, so it is searched, and then
        so is what lies around it. An `OpaqueOp` in return means that we cannot tell what the
        symbol is, or that its op is malformed. That is never the user's error.
        """
        doubt = None
        for scope in user.ancestors():
            is_opaque = isinstance(scope, OpaqueOp)
            if is_opaque or scope.is_symbol_table:
                found = self._find(scope, name)
                if found is None and self.is_partial and scope.parent is None:
                    return OpaqueOp()
                if found is not None and not isinstance(found, OpaqueOp):
                    return found if found.is_well_formed else OpaqueOp()
                if found is not None or not is_opaque:
                    return found or doubt
                if scope.symbol_name is None and _holds_function(scope, user):
                    doubt = scope
        return doubt

    def resolve(self, user: Operation, reference: SymbolRefAttr) -> Operation | None:
        """As `lookup`, for a reference that may be nested, such as `@kernels::@fill`."""
        found = self.lookup(user, reference.root)
        for name in reference.nested:
            if found is None or isinstance(found, OpaqueOp):
                break
            found = self._find(found, name) if found.is_symbol_table else None
            if found is not None and not found.is_well_formed:
                return OpaqueOp()
        return found

    def replace(self, op: Operation) -> None:
        """For an op that is new in its table, or has taken the place of the one of its name."""
        if op.parent_op in self._tables and op.symbol_name is not None:
            self._tables[op.parent_op][op.symbol_name] = op

    def _find(self, scope: Operation, name: str) -> Operation | None:
        if scope not in self._tables:
            # A pass that asks about each function in turn must not read the module each time.
            last = scope.regions[0].last_symbols if scope.regions else None
            op = last.get(name) if last else None
            is_there = op is not None and op.parent_op is scope and op.symbol_name == name
            if is_there and not isinstance(op, OpaqueOp):
                return op
            self._tables[scope] = _read_table(scope)
        return self._tables[scope].get(name)


def _read_table(scope: Operation) -> dict[str, Operation]:
    table: dict[str, Operation] = {}
    for region in scope.regions:
        for block in region.blocks:
            for op in block:
                name = op.symbol_name
                # That an opaque op defines a symbol is only a guess.
                if name is not None and isinstance(table.setdefault(name, op), OpaqueOp):
                    table[name] = op
    if scope.regions:
        scope.regions[0].last_symbols = table
    return table


def _holds_function(scope: Operation, user: Operation) -> bool:
    """Whether `scope` acts as a module, which may bring in symbols in ways of its own."""
    return any(op.parent_op is scope and op.symbol_name for op in user.ancestors())


def verify_symbol(op: Operation, *, is_declaration: bool = False) -> None:
    """The rules for any op that defines a symbol; call it from `verify_context`."""
    written = op.attributes.get("sym_visibility")
    visibility = getattr(written, "value", "public")
    if visibility not in ("public", "private", "nested"):
        raise op.error(
            f'visibility expected to be one of ["public", "private", "nested"], but got {written}'
        )
    if is_declaration and visibility == "public":
        raise op.error("symbol declaration cannot have public visibility")
    parent = op.parent_op
    if parent is not None and not parent.is_symbol_table and not isinstance(parent, OpaqueOp):
        raise op.error("symbol's parent must have the SymbolTable trait")
