"""Registering a user's op, unless its class could not work."""

from __future__ import annotations

from memrefkit.ir import registry
from memrefkit.ir.builtin.types import IndexType, IntegerType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.interfaces.control import BranchLike, LoopLike
from memrefkit.ir.interfaces.running import Runnable
from memrefkit.ir.interfaces.values import Computation, DestinationStyle, ViewLike
from memrefkit.ir.registry import OpClass

#: What an op of each interface must define.
_REQUIRED = {
    ViewLike: "transform",
    LoopLike: "ranges",
    BranchLike: "edges",
    Computation: "formulas",
    DestinationStyle: "destinations",
    Runnable: "run",
}


def register_op(definition: OpClass) -> OpClass:
    """Class decorator: make an op known to the reader and the verifier."""
    if not (isinstance(definition, type) and issubclass(definition, Operation)):
        raise RewriteError(f"expected a subclass of Operation, but got {definition!r}")
    refusal = f"cannot register {definition.__name__}"
    if "." not in str(getattr(definition, "name", "")):
        raise RewriteError(f'{refusal}: it needs a name, as in `name = "my.op"`')
    if any(hook in vars(definition) for hook in ("verify", "verify_")):
        raise RewriteError(f"{refusal}: its checks would never run; put them in `verify_types`")
    for interface, member in _REQUIRED.items():
        if getattr(definition, member, None) is getattr(interface, member):
            raise RewriteError(f"{refusal}: a {interface.__name__} must define `{member}`")
    if issubclass(definition, LoopLike):
        _verify_block_first(definition)
    registry.lookup(definition.name)  # else an op of ours, loaded later, would take its place
    return registry.register_op(definition)


def _verify_block_first(definition: type[LoopLike]) -> None:
    """The rules and the interpreter take a loop that verifies to have a variable for each range."""
    verify_own = definition.verify_context

    def verify_context(loop: LoopLike) -> None:
        count = len(loop.ranges())
        if not (loop.regions and loop.regions[0].blocks):
            raise loop.error("needs a body")
        types = [one.type for one in loop.induction_variables]
        if len(types) != count or not all(isinstance(t, IndexType | IntegerType) for t in types):
            raise loop.error(
                f"needs a block argument of integer type for each range, {count} in all"
            )
        verify_own(loop)

    definition.verify_context = verify_context  # type: ignore[method-assign, assignment]
