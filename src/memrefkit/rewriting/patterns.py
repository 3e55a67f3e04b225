"""Rewrite patterns, and the driver that applies them until nothing changes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.rewriting.arguments import as_list, as_op, wrong_argument
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.rewriter import Rewriter

Rewrite = Callable[[Any, Rewriter], object]

_REWRITES_PER_OP = 50
_SPARE_REWRITES = 10_000


class Pattern(NamedTuple):
    """A function of an op and a rewriter, and the op classes or names that it is tried on."""

    rewrite: Rewrite
    kinds: tuple[type[Operation] | str, ...]

    def is_for(self, op: Operation) -> bool:
        return not self.kinds or any(
            op.name == kind if isinstance(kind, str) else isinstance(op, kind)
            for kind in self.kinds
        )


def pattern(*kinds: type[Operation] | str) -> Callable[[Rewrite], Pattern]:
    """Decorator for `def name(op, rewriter)`. With no kinds it is tried on every op.

    The rewriter stands before the op. The pattern has applied if it changed something through it.
    """
    if not all(isinstance(kind, type | str) for kind in kinds):
        raise RewriteError('`pattern` takes op classes or names, as in `@pattern("memref.cast")`')
    return lambda rewrite: Pattern(rewrite, kinds)


def apply_patterns(
    root: Operation, patterns: Iterable[Pattern], *, max_rewrites: int | None = None
) -> bool:
    """Apply patterns to the ops inside `root` until none applies. Says whether any did.

    Pure ops that a rewrite leaves unused are erased. Patterns that undo each other raise
    `RewriteError` after `max_rewrites`, which by default grows with the number of ops.
    """
    listed = [patterns] if isinstance(patterns, Pattern) else as_list(patterns)
    for one in listed:
        if not isinstance(one, Pattern):
            raise wrong_argument("a function that is decorated with `@pattern(...)`", one)
    return _Driver(as_op(root), listed).run(max_rewrites)


class _Driver(Rewriter):
    def __init__(self, root: Operation, patterns: list[Pattern]) -> None:
        super().__init__()
        self._root = root
        self._patterns = patterns
        self._by_name: dict[str, list[Pattern]] = {}
        #: A stack, so that what a rewrite makes has settled before later ops look at it.
        self._worklist = in_definition_order(root)[::-1]
        self._listed = set(self._worklist)
        self._left_out = set(root.walk()) - self._listed
        self._touched: list[Operation] = []

    def changed(self, op: Operation) -> None:
        self._touched.append(op)

    def run(self, limit: int | None) -> bool:
        if limit is None:
            limit = _SPARE_REWRITES + _REWRITES_PER_OP * len(self._worklist)
        count = 0
        while self._worklist:
            op = self._worklist.pop()
            self._listed.remove(op)
            applied = self._try_patterns(op)
            if applied is None:
                continue
            count += 1
            if count > limit:
                name = getattr(applied.rewrite, "__name__", applied.rewrite)
                message = f"patterns do not settle: '{name}' still applies after {limit} rewrites"
                raise RewriteError(Diagnostic(message, op.span, op=op))
            self.erase_orphans()
            self._revisit([*self._touched, op])
            self._touched.clear()
        return count > 0

    def _try_patterns(self, op: Operation) -> Pattern | None:
        candidates = self._by_name.get(op.name)
        if candidates is None:
            candidates = self._by_name[op.name] = [one for one in self._patterns if one.is_for(op)]
        if candidates and self._is_inside(op):
            for candidate in candidates:
                candidate.rewrite(op, self.before(op))
                if self._touched:
                    return candidate
        return None

    def _is_inside(self, op: Operation) -> bool:
        """An op that was erased, even along with one around it, no longer is."""
        return self._root in op.ancestors()

    def _revisit(self, ops: list[Operation]) -> None:
        """Try the changed ops again, and their users, whose patterns may look through them."""
        changed = [op for op in dict.fromkeys(ops) if op.parent and op not in self._listed]
        users = [user for op in changed for result in op.results for user in result.users]
        for op in reversed(dict.fromkeys([*changed, *users])):
            if op not in self._listed and op not in self._left_out:
                self._listed.add(op)
                self._worklist.append(op)
