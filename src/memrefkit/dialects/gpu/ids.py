"""Ops that tell a thread which one it is, and how many there are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.dialects.common import with_inherent
from memrefkit.dialects.gpu.older import with_word
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import INDEX_ATTR, INDEX_TYPE
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.threads import Coordinate, ThreadQuery
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, OptionalAttr, Result

DIMENSION = DialectEnum(
    "gpu.dim",
    ("x", "y", "z"),
    "a dimension, either 'x', 'y', or 'z'",
    "::mlir::gpu::Dimension",
    is_bare=True,
)
_BOUND = "(`upper_bound` $upper_bound^)? attr-dict"


class QueryOp(ThreadQuery):
    upper_bound = OptionalAttr(INDEX_ATTR)
    result = Result(INDEX_TYPE)
    assembly_format = _BOUND

    @classmethod
    def build(cls, *, upper_bound: int | None = None) -> Self:
        return cls._bounded(upper_bound)

    @classmethod
    def _bounded(cls, limit: int | None, **others: Attribute) -> Self:
        bound = None if limit is None else IntegerAttr(limit, INDEX)
        return cls((), [INDEX], with_inherent(others, upper_bound=bound))

    @property
    def limit(self) -> int | None:
        return None if self.upper_bound is None else self.upper_bound.value


class SubgroupQueryOp(QueryOp):
    assembly_format = f"{_BOUND} `:` type($result)"


class AxisQueryOp(QueryOp):
    dimension = Attr(DIMENSION)
    assembly_format = f"$dimension {_BOUND}"

    @classmethod
    def build(cls, axis: str = "x", *, upper_bound: int | None = None) -> Self:
        return cls._bounded(upper_bound, dimension=DIMENSION.attribute(axis))

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        return with_word(draft, "dimension", DIMENSION)

    @property
    def axis(self) -> int:
        return DIMENSION.words.index(DIMENSION.word(self.dimension))

    def result_names(self) -> Iterable[str | None]:
        return (f"{self.coordinate}_{DIMENSION.word(self.dimension)}",)


def _query(base: type[QueryOp], coordinate: Coordinate) -> type[QueryOp]:
    members = {"name": f"gpu.{coordinate}", "coordinate": coordinate, "__module__": __name__}
    return register_op(type(f"{coordinate.title().replace('_', '')}Op", (base,), members))


ThreadIdOp = _query(AxisQueryOp, "thread_id")
BlockDimOp = _query(AxisQueryOp, "block_dim")
BlockIdOp = _query(AxisQueryOp, "block_id")
GridDimOp = _query(AxisQueryOp, "grid_dim")
GlobalIdOp = _query(AxisQueryOp, "global_id")
ClusterIdOp = _query(AxisQueryOp, "cluster_id")
ClusterDimOp = _query(AxisQueryOp, "cluster_dim")
ClusterBlockIdOp = _query(AxisQueryOp, "cluster_block_id")
ClusterDimBlocksOp = _query(AxisQueryOp, "cluster_dim_blocks")
LaneIdOp = _query(QueryOp, "lane_id")
SubgroupIdOp = _query(SubgroupQueryOp, "subgroup_id")
SubgroupSizeOp = _query(SubgroupQueryOp, "subgroup_size")
NumSubgroupsOp = _query(SubgroupQueryOp, "num_subgroups")
