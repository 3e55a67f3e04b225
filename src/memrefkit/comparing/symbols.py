"""The functions of a module that are compared, and all that each of them uses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.builtin.attributes import SymbolRefAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike, GlobalLike
from memrefkit.ir.interfaces.threads import is_kernel
from memrefkit.ir.symbols import SymbolTables


class _Summary(NamedTuple):
    text: int
    uses: frozenset[str]


class Symbols:
    """A module, into which the dumps of single functions can be put back."""

    def __init__(self, module: Operation) -> None:
        self.module, self.tables = module, SymbolTables()
        self._summaries: dict[Operation, _Summary] = {}
        #: What a log has not shown yet, and was taken from a later dump.
        self._borrowed: set[Operation] = set()

    @cached_property
    def _by_name(self) -> dict[str | None, list[Operation]]:
        """The least deep come first."""
        table: dict[str | None, list[Operation]] = {}
        level = [self.module]
        while level:
            for op in level:
                table.setdefault(op.symbol_name, []).append(op)
            level = [inner for op in level if op.is_symbol_table for inner in _children(op)]
        table.pop(None, None)
        return table

    @cached_property
    def text(self) -> str:
        return str(self.module)

    def named(self, name: str | None) -> list[Operation]:
        return self._by_name.get(name, [])

    def put(self, part: Operation) -> str | None:
        """Replace the op of its name. If that cannot be done, says why."""
        name, old = part.symbol_name, self.named(part.symbol_name)
        if name is None:
            return f"it shows a '{part.name}', which has no name to tell its place"
        if len(old) > 1 and len(old := [op for op in old if op.name == part.name]) != 1:
            return f"the module has several symbols @{name}"
        block = old[0].parent if old else self.module.regions[0].blocks[0]
        if block is None:
            return f"the module is @{name} itself"
        block.insert(part, old[0] if old else None)
        self.tables.replace(part)
        vars(self).pop("text", None)
        for op in (*old, *part.ancestors()):
            self._summaries.pop(op, None)
        if part.is_symbol_table or len(self.named(name)) != 1:
            del self._by_name
        else:
            self._by_name[name] = [part]
        for op in old:
            op.detach()
        return None

    def borrow_all(self) -> None:
        self._borrowed = {op for ops in self._by_name.values() for op in ops}

    def entries(self) -> list[str]:
        """The public functions; with none, those that no other calls; or else the kernels.

        A pass may change a private function in any way that its callers do not notice.
        """
        functions = {str(op.symbol_name): op for op in self._functions()}
        chosen = [name for name, op in functions.items() if _is_public(op)]
        if not chosen:
            used = {
                use for name, op in functions.items() for use in self._summary(op).uses - {name}
            }
            chosen = [name for name in functions if name not in used]
        chosen = chosen or [
            name for name, (op, *_) in self._by_name.items() if name and is_kernel(op)
        ]
        return [name for name in chosen if self.is_known(name)]

    def is_entry(self, name: str) -> bool:
        """For a function of the outermost module."""
        function = self.named(name)[0]
        if _is_public(function):
            return isinstance(function, FunctionLike) and not function.is_declaration
        return not any(map(_is_public, self._functions())) and name in self.entries()

    def _functions(self) -> Iterator[FunctionLike]:
        for op, *_ in self._by_name.values():
            is_in_module = op.parent is None or isinstance(op.parent_op, ModuleOp)
            if isinstance(op, FunctionLike) and not op.is_declaration and is_in_module:
                yield op

    def names_needed_by(self, name: str) -> set[str]:
        """Of all symbols that a function depends on, defined or not, and its own."""
        reached = [op for function in self.named(name)[:1] for op in self.reached(function)]
        return {name}.union(*(self._summary(op).uses for op in reached))

    def is_known(self, name: str) -> bool:
        return any(op not in self._borrowed for op in self.named(name))

    def reached(self, function: Operation) -> list[Operation]:
        """The function, and each symbol that it may use, however indirectly."""
        found, seen = [function], {function}
        for op in found:
            for name in sorted(self._summary(op).uses):
                found += [one for one in self.named(name) if one not in seen]
                seen.update(self.named(name))
        return found

    def fingerprint(self, function: Operation) -> int:
        """Equal for functions that are the same in all that they use."""
        return hash((self._blobs, *(self._summary(op).text for op in self.reached(function))))

    @cached_property
    def _blobs(self) -> int:
        return hash(tuple(span.text for span in getattr(self.module, "metadata", ())))

    def _summary(self, op: Operation) -> _Summary:
        if op not in self._summaries:
            attributes = (value for inner in op.walk() for value in inner.attributes.values())
            uses = frozenset(one.root for one in attributes if isinstance(one, SymbolRefAttr))
            # To print a global would name the values of the whole module.
            is_global = isinstance(op, GlobalLike)
            text = [f"{name} = {one}" for name, one in op.attributes.items()] if is_global else op
            self._summaries[op] = _Summary(hash(str(text)), uses)
        return self._summaries[op]


def _children(op: Operation) -> Iterator[Operation]:
    return (inner for region in op.regions for block in region.blocks for inner in block)


def _is_public(op: Operation) -> bool:
    return getattr(op.attributes.get("sym_visibility"), "value", "public") == "public"
