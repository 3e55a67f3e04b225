"""The scf dialect: structured loops and conditionals."""

from typing import TYPE_CHECKING

from memrefkit.ir import registry

if TYPE_CHECKING:
    from memrefkit.dialects.scf.branches import ExecuteRegionOp, IfOp, IndexSwitchOp, YieldOp
    from memrefkit.dialects.scf.forall import ForallOp, InParallelOp
    from memrefkit.dialects.scf.loops import ConditionOp, ForOp, WhileOp
    from memrefkit.dialects.scf.parallel import ParallelOp, ReduceOp, ReduceReturnOp

__all__ = [
    "ConditionOp",
    "ExecuteRegionOp",
    "ForOp",
    "ForallOp",
    "IfOp",
    "InParallelOp",
    "IndexSwitchOp",
    "ParallelOp",
    "ReduceOp",
    "ReduceReturnOp",
    "WhileOp",
    "YieldOp",
]

if not TYPE_CHECKING:
    __getattr__ = registry.load_lazily(__name__, __all__, "loops branches forall parallel")
