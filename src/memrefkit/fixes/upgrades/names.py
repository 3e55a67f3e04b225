"""The ops that have another name in release 22."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from memrefkit.fixes.upgrades.moved_ops import MOVED_TO, of_moved_op
from memrefkit.fixes.upgrades.upgrade import Upgrade
from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.syntax.edits import removal, replacement
from memrefkit.syntax.places import Statement
from memrefkit.syntax.spellings import SHORT_NAMES

#: What took the place of ops that are gone, in another form.
_SUCCESSORS = {"scf.foreach_thread": "scf.forall"}


class OldNames:
    """For the suspects of one chunk, which together tell how old it is."""

    def __init__(self, suspects: Sequence[Operation]) -> None:
        self._suspects = suspects

    def upgrades(self, statement: Statement) -> list[Upgrade]:
        is_opaque = isinstance(statement.op, OpaqueOp)
        return self._of_opaque(statement) if is_opaque else list(self._of_modelled(statement))

    def _of_modelled(self, statement: Statement) -> Iterator[Upgrade]:
        op, written = statement.op, statement.name.text
        if written.strip('"') == op.name or "\\" in written:
            return
        problem = f"release 22 has no op '{written.strip(chr(34))}'; it is now '{op.name}'"
        if not statement.is_generic and "." not in written:
            if _may_be_foreign(op) and not self._is_of_2021:
                return
            if written in SHORT_NAMES:
                around = next(_custom_ops_around(op), None)
                if (around.default_dialect if around else "builtin") == op.dialect:
                    return
                problem = f"release 22 takes '{written}' here only as '{op.name}'"
        yield _renaming(statement, op.name, problem)

    def _of_opaque(self, statement: Statement) -> list[Upgrade]:
        name = statement.op.name
        if name in _SUCCESSORS:
            problem = f"release 22 has no op '{name}'; it is now '{_SUCCESSORS[name]}'"
            upgrade = _renaming(statement, _SUCCESSORS[name], problem)
            return [upgrade._replace(edits=())]
        if name in MOVED_TO:
            is_ours = "." in name or (self._is_of_2021 and not _may_be_foreign(statement.op))
            return [of_moved_op(statement)] if is_ours else []
        if name in ("module_terminator", "gpu.module_end"):
            edit = removal(statement.span)
            return [
                Upgrade(
                    statement.name, "release 22 has no terminator for a module", "remove it", [edit]
                )
            ]
        is_of_tensor = any(type.alone.rule == "tensor_type" for type in statement.types)
        if name in ("dim", "rank") and is_of_tensor and self._is_of_2021:
            problem = f"release 22 has no op '{name}'; for a tensor it is now 'tensor.{name}'"
            return [_renaming(statement, f"tensor.{name}", problem)]
        return []

    @cached_property
    def _is_of_2021(self) -> bool:
        """Whether a `func` with no prefix stands where no unknown dialect can own it."""
        return any(
            op.name == "func.func"
            and op.origin is not None
            and op.origin.written_name == "func"
            and not _may_be_foreign(op)
            for op in self._suspects
        )


def _custom_ops_around(op: Operation) -> Iterator[Operation]:
    """The first decides which dialect's ops need no prefix; a generic form has no say in that."""
    return (one for one in op.ancestors() if one.origin and one.origin.written_name[0] != '"')


def _may_be_foreign(op: Operation) -> bool:
    """Whether a name with no prefix may belong to the dialect of an opaque op around it."""
    for outer in _custom_ops_around(op):
        if isinstance(outer, OpaqueOp) or (outer.origin and "." in outer.origin.written_name):
            return isinstance(outer, OpaqueOp)
    return False


def _renaming(statement: Statement, name: str, problem: str) -> Upgrade:
    written = f'"{name}"' if statement.is_generic else name
    edit = replacement(statement.name, written)
    return Upgrade(statement.name, problem, f"write {name}", [edit])
