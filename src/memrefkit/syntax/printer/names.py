"""The names that MLIR's printer gives to values and blocks."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.opaque import OpaqueOp

#: The next number for a value, for an argument, and for telling equal names apart.
_Counters = tuple[int, int, int]


class Names:
    """Names for everything in an op.

    A region's values are named before those of the regions inside it. In the custom form each inner
    region counts on from there; in the generic form no number is used twice.
    """

    def __init__(self, root: Operation, generic: bool, is_custom: Callable[[Operation], bool]):
        self.values: dict[Value, str] = {}
        self.blocks: dict[Block, str] = {}
        #: What stands before the `=` of an op with several results.
        self.definitions: dict[Operation, str] = {}
        #: Those of each op that is printed in the generic form.
        self.implicit_regions: dict[Operation, Sequence[Region]] = {}
        self._generic = generic
        #: The suggested names, which ops written alike share.
        self._hints: dict[object, list[str | None]] = {}
        self._is_custom = is_custom
        self._next_value = self._next_argument = self._next_conflict = 0
        #: The suggested names of the enclosing regions, innermost last.
        self._taken: dict[str, None] = {}
        if root.results:
            self._name_results(root)
        pending: list[tuple[Operation | Region, _Counters, int]] = [(root, *self._scope())]
        while pending:
            item, counters, taken = pending.pop()
            if not generic:
                self._next_value, self._next_argument, self._next_conflict = counters
            while len(self._taken) > taken:
                self._taken.popitem()
            inner: Sequence[Operation | Region]
            if isinstance(item, Region):
                inner = self._name_region(item)
            else:
                self._name_arguments(_bindings(item))
                inner = item.regions or self._implicit_regions(item)
            if inner:
                counters, taken = self._scope()
                for part in inner:
                    pending.append((part, counters, taken))

    def _scope(self) -> tuple[_Counters, int]:
        return (self._next_value, self._next_argument, self._next_conflict), len(self._taken)

    def _name_region(self, region: Region) -> list[Operation | Region]:
        """Name what the region itself defines. Return its inner regions, and ops with bindings."""
        inner: list[Operation | Region] = []
        for number, block in enumerate(region.blocks):
            self.blocks[block] = f"^bb{number}" if number else "^bb0"
            if number == 0:
                self._name_arguments(block.arguments, self._argument_hints(region))
            else:
                for argument in block.arguments:
                    self.values[argument] = self._numbered()
            op = block.first
            while op is not None:
                results, schema = op.results, op.schema
                if len(results) == 1 and not schema.suggests_names:
                    self.values[results[0]] = self._numbered()
                elif results:
                    self._name_results(op)
                if schema.is_opaque and not op.name:  # the header of this region
                    self._name_arguments(_bindings(op))
                elif schema.is_opaque and _bindings(op):
                    inner.append(op)
                elif op.regions:
                    inner += op.regions
                elif schema.has_implicit_regions:
                    inner += self._implicit_regions(op)
                op = op.next
        return inner

    def _implicit_regions(self, op: Operation) -> Sequence[Region]:
        if not op.schema.has_implicit_regions or self._is_custom(op):
            return ()
        regions = self.implicit_regions[op] = op.implicit_regions()
        return regions

    def _argument_hints(self, region: Region) -> list[str]:
        op = region.parent
        if op is None or not op.schema.suggests_argument_names or region is not op.regions[0]:
            return []
        return list(op.argument_names()) if self._is_custom(op) else []

    def _name_arguments(self, arguments: Sequence[Value], hints: Sequence[str] = ()) -> None:
        for position, argument in enumerate(arguments):
            if position < len(hints):
                self.values[argument] = self._unique("%" + hints[position])
            else:
                self.values[argument] = self._unique(f"%arg{self._next_argument}")
                self._next_argument += 1

    def _name_results(self, op: Operation) -> None:
        results = op.results
        hints = self._hints.get(op.origin) if op.is_as_written else None
        if hints is None:
            names = op.result_names() if self._is_custom(op) else ()
            hints = [name and _sanitized(name) for name in names]
            if op.is_as_written and not (op.regions or op.is_named_after_operands):
                self._hints[op.origin] = hints
        if len(results) == 1:
            hint = hints[0] if hints else None
            self.values[results[0]] = self._unique(hint) if hint else self._numbered()
            return
        # A named result starts a group, which the unnamed results after it join.
        starts = {at: hint for at, hint in enumerate(hints[: len(results)]) if hint is not None}
        starts = {0: "", **starts}
        groups = []
        for (start, hint), end in zip(starts.items(), [*starts, len(results)][1:], strict=True):
            name = self._unique(hint) if hint else self._numbered()
            groups.append(name if end - start == 1 else f"{name}:{end - start}")
            for number, result in enumerate(results[start:end]):
                self.values[result] = name if end - start == 1 else f"{name}#{number}"
        self.definitions[op] = ", ".join(groups)

    def _numbered(self) -> str:
        self._next_value += 1
        return f"%{self._next_value - 1}"

    def _unique(self, wanted: str) -> str:
        name = wanted
        while name in self._taken:
            name = f"{wanted}_{self._next_conflict}"
            self._next_conflict += 1
        self._taken[name] = None
        return name


def _bindings(op: Operation) -> tuple[Value, ...]:
    return op.bindings if isinstance(op, OpaqueOp) else ()


def _sanitized(hint: str) -> str:
    """The hint as a value's name, in the characters that this may have."""
    if hint.isascii() and hint.isidentifier():
        return "%" + hint
    name = re.sub(
        r"[^A-Za-z0-9$._-]", lambda odd: odd[0].encode().hex().upper(), hint.replace(" ", "_")
    )
    return f"%_{name}" if name[0].isdigit() else f"%{name}"
