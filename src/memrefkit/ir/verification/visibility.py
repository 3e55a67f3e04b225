"""Whether an op may use a value: isolation and dominance."""

from __future__ import annotations

from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import Note, VerifyError
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.ir.verification.dominance import Dominators


class Visibility:
    """Judges the operands that were not plainly defined earlier in an enclosing block."""

    def __init__(self, root: Operation) -> None:
        self._root = root
        self._dominators: dict[Region, Dominators] = {}

    def isolation_error(self, op: Operation, value: Value) -> VerifyError | None:
        home = _home(value)
        for scope in op.ancestors() if _is_judged(op, value) else ():
            if home is not None and home.parent_op is scope:
                return None
            if scope is value.owner and isinstance(scope, OpaqueOp):
                return None
            if scope.is_isolated and not (home and _is_inside(home, scope)):
                note = Note("required by region isolation constraints", scope.span)
                return op.error("using value defined outside the region", note)
        return None

    def dominance_error(self, op: Operation, position: int) -> VerifyError | None:
        value = op.operands[position]
        if not _is_judged(op, value):
            return None
        home = _home(value)
        if self._root.parent is None and not (home and _is_inside(home, self._root)):
            return None  # that depends on where the detached op will be put
        if home is None or home.parent is None:
            return op.error(f"operand #{position} is defined by an op that is in no block")
        user: Operation | None = op
        while user is not None and user.parent is not None:
            region = user.parent.parent
            if user is value.owner and isinstance(user, OpaqueOp) and value in user.bindings:
                return None
            if region is home.parent:
                if self._reaches(value, home, user, user.parent, region):
                    return None
                break
            if region is not None and not self._tree(region).is_reachable(user.parent):
                return None
            user = user.parent_op
        message = f"operand #{position} does not dominate this use"
        return op.error(message, _definition_note(op, value, home), prefixed=False)

    def _tree(self, region: Region) -> Dominators:
        if region not in self._dominators:
            self._dominators[region] = Dominators(region)
        return self._dominators[region]

    def _reaches(
        self, value: Value, home: Block, user: Operation, block: Block, region: Region
    ) -> bool:
        owner = region.parent
        if isinstance(owner, OpaqueOp) and (owner.template or len(region.blocks) == 1):
            return True
        if owner is not None and owner.has_graph_regions:
            return True
        if home is not block:
            return self._tree(region).dominates(home, block)
        if isinstance(value.owner, Block) or not self._tree(region).is_reachable(block):
            return True
        # The verifier has seen all that comes earlier, unless it began inside this block.
        if _is_inside(block, self._root):
            return False
        earlier = user.previous
        while earlier is not None and earlier is not value.owner:
            earlier = earlier.previous
        return earlier is not None


def _is_judged(op: Operation, value: Value) -> bool:
    return not isinstance(value, UnresolvedValue) and not (isinstance(op, OpaqueOp) and op.template)


def _home(value: Value) -> Block | None:
    return value.owner if isinstance(value.owner, Block) else value.owner.parent


def _is_inside(block: Block, op: Operation) -> bool:
    parent = block.parent_op
    return parent is not None and (parent is op or op in parent.ancestors())


def _definition_note(user: Operation, value: Value, home: Block) -> Note:
    region, users_region = home.parent, user.parent.parent if user.parent else None
    assert region is not None
    if home is user.parent:
        place = "in the same block"
    elif region is users_region:
        place = "in the same region"
    elif any(op.parent and op.parent.parent is region for op in user.ancestors()):
        place = "in a parent region"
    elif (owner := home.parent_op) and any(
        op.parent and op.parent.parent is users_region for op in (owner, *owner.ancestors())
    ):
        place = "in a child region"
    else:
        place = "is " * (value.op is not None) + "neither in a parent nor in a child region"
    if value.op is not None:
        return Note(f"operand defined here (op {place})", value.op.span)
    span = home.parent_op.span if home.parent_op else None
    number = region.blocks.index(home)
    return Note(f"operand defined as a block argument (block #{number} {place})", span)
