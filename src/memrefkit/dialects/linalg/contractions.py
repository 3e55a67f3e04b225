"""The contractions that may say their own maps, and what MLIR checks of every contraction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, ClassVar

from memrefkit.dialects.constraints import SHAPED
from memrefkit.dialects.linalg import bodies
from memrefkit.dialects.linalg.attributes import MAPS, TYPE_FN
from memrefkit.dialects.linalg.bodies import Survey
from memrefkit.dialects.linalg.causes import RankConflict
from memrefkit.dialects.linalg.indexing import is_projected_permutation, mentions, plain_dims
from memrefkit.dialects.linalg.loop_nests import LoopNest
from memrefkit.dialects.linalg.named import NamedOp, OwnMapsOp
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, OptionalAttr, VariadicResult
from memrefkit.layout.affine import AffineMap


class Contraction(NamedOp):
    scalar_body = bodies.MULTIPLY_ADD

    def verify_body(self, survey: Survey) -> None:
        if len(self.ins) != 2 or len(self.outs) != 1:
            message = "expected op with 2 inputs and 1 output"
        elif not all(map(is_projected_permutation, self.indexing_maps)):
            message = "expected indexing maps to be projected permutations"
        elif not survey.is_multiply_add:
            message = "expected add/mul op in the body"
        else:
            return
        raise self.error(message, prefixed=False)


class MatmulLikeOp(OwnMapsOp, Contraction):
    """Its own maps may transpose an input, or leave out dims that are repeated."""

    written_like = "linalg.matmul"
    nest: ClassVar[LoopNest]

    cast = OptionalAttr(TYPE_FN)

    @property
    def usual_maps(self) -> tuple[AffineMap, ...]:
        return self.nest.maps()

    @property
    def iterator_types(self) -> Sequence[str]:
        return self.nest.iterator_types


@register_op
class MatmulOp(MatmulLikeOp):
    name = "linalg.matmul"
    nest = LoopNest("mnK", "m K, K n, m n")

    def verify_own(self) -> None:
        for map, usual in zip(self.indexing_maps[:2], self.usual_maps, strict=False):
            if not set(map.results) <= set(usual.results):
                raise self.error("Unexpected dim expression in map result.")
            if len(map.results) < 2 and plain_dims(map) != [map.num_dims - 1]:
                raise self.error("Invalid broadcast requested, should be (d2).")


class BatchedOp(MatmulLikeOp):
    #: For each input, the loops that it may keep if it does not keep them all.
    _BROADCASTS = ([3], [0, 3], [1, 3]), ([3], [0, 3], [3, 2])

    def verify_own(self) -> None:
        maps, usual = self.indexing_maps, self.usual_maps
        if len(maps) != 3:
            raise self.error("Indexing_map attribute must have 3 affine maps.")
        for position, allowed in enumerate(self._BROADCASTS):
            results, loops = maps[position].results, plain_dims(maps[position])
            if not set(results) <= set(usual[position].results):
                raise self.error(
                    "Unexpected result dim expression (outside the set of default result dims)."
                )
            if len(results) > 3:
                raise self.error("no. of result dim expressions exceeds 3.")
            if len(results) < 3 and loops not in allowed:
                raise self.error("Invalid broadcast requested.")
            if len(results) == 3 and loops[0] != 0:
                raise self.error("Invalid batch dimension expression.")
        results, loops = maps[2].results, plain_dims(usual[2])
        if len(results) != len(loops):
            raise self.error(f"expects {len(loops)} dims, but got ({len(results)}).")
        if not all(map(mentions, results, loops)):
            raise self.error("Invalid output map result dimension.")


@register_op
class BatchMatmulOp(BatchedOp):
    name = "linalg.batch_matmul"
    nest = LoopNest("bmnK", "b m K, b K n, b m n")


@register_op
class BatchReduceMatmulOp(BatchedOp):
    name = "linalg.batch_reduce_matmul"
    nest = LoopNest("BmnK", "B m K, B K n, m n")


@register_op
class ContractOp(OwnMapsOp, Contraction):
    name = "linalg.contract"
    written_like = "linalg.matmul"

    maps = Attr(MAPS, "indexing_maps")
    cast = OptionalAttr(TYPE_FN)
    result_tensors = VariadicResult(SHAPED)

    @property
    def iterator_types(self) -> Sequence[str]:
        if not self.indexing_maps:
            return ()
        output = self.indexing_maps[-1]
        kept = plain_dims(output)
        return ["parallel" if loop in kept else "reduction" for loop in range(output.num_dims)]

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        if parts[0] is None:
            raise SyntaxFault("expected 'indexing_maps' attribute", in_op=True)
        return super().parse(*parts)

    def print_maps(self, printer: OpPrinter) -> None:
        printer.write(f" indexing_maps = {printer.show(self.maps)}")

    def verify_own(self) -> None:
        maps = self.indexing_maps[: min(3, len(self.operands))]
        for position, map in enumerate(maps):
            self._verify_map(position, map, maps[0].num_dims)
        inputs = Counter(loop for map in maps[:2] for loop in plain_dims(map))
        kept = [loop for map in maps[2:] for loop in plain_dims(map)]
        for loop in range(maps[0].num_dims if maps else 0):
            if loop not in kept and inputs[loop] < 2:
                why = "not used to access any operand"
                if inputs[loop]:
                    why = "is neither a contracting dim nor of parallel iteration type"
                raise self.error(f"iteration space dim at index {loop} {why}", prefixed=False)
        if set(inputs) <= set(kept):
            message = "'indexing_maps' do not specify a contracting dimension"
            raise self.error(message, prefixed=False)

    def _verify_map(self, position: int, map: AffineMap, loops: int) -> None:
        shape, cause = getattr(self.operands[position].type, "shape", None), None
        if not is_projected_permutation(map):
            message = "provided affine_map is not a projected permutation"
        elif shape is not None and len(shape) != len(map.results):
            message = "ranks of shaped operand and results of corresponding affine_map differ"
            cause = RankConflict(position)
        elif shape is None and map.results:
            message = "affine_map specifies shaped access while operand has non-shaped type"
        elif map.num_dims != loops:
            message = "iteration spaces of provided affine_maps differ"
        else:
            return
        raise self.error(message, prefixed=False, cause=cause)
