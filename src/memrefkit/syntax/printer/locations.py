"""The locations that `--mlir-print-debuginfo` shows, and their aliases."""

from __future__ import annotations

from itertools import count

from memrefkit.ir.builtin.locations import UNKNOWN_LOC, Loc
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.syntax.places.locations import argument_loc, loc_of
from memrefkit.syntax.printer.aliases import AliasState


class Locations:
    """MLIR numbers them by depth, so a first printing only collects them."""

    def __init__(self) -> None:
        self._of: dict[Operation | Value, Loc] = {}
        #: In the order met, each with how deeply it nests.
        self._depths: dict[Loc, int] = {}
        #: Only an op's location may be defined after its use.
        self._needed_first: set[Loc] = set()

    def of_op(self, op: Operation) -> Loc:
        if op not in self._of:
            self._visit(self._of.setdefault(op, loc_of(op)), False)
        return self._of[op]

    def of_argument(self, value: Value) -> Loc:
        if value not in self._of:
            owner = value.owner.parent_op if isinstance(value.owner, Block) else value.owner
            loc = argument_loc(value, owner) if owner else UNKNOWN_LOC
            self._visit(self._of.setdefault(value, loc), True)
        return self._of[value]

    def _visit(self, loc: Loc, is_needed_first: bool) -> int:
        if loc not in self._depths or (is_needed_first and loc not in self._needed_first):
            self._depths.setdefault(loc, 0)
            if is_needed_first:
                self._needed_first.add(loc)
            inner = [self._visit(part, is_needed_first) for part in loc.parts]
            self._depths[loc] = 1 + max(inner, default=0)
        return self._depths[loc]

    def name_in(self, aliases: AliasState, earlier: AliasState) -> None:
        """Give each an alias, other than those of the attributes in the `earlier` printing."""
        numbered = (f"#loc{number or ''}" for number in count())
        names = (name for name in numbered if not earlier.has_alias(name))
        for loc in sorted(self._depths, key=self._depths.__getitem__):
            aliases.define_location(next(names), loc, loc not in self._needed_first)
