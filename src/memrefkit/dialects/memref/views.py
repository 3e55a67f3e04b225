"""`memref.transpose`, `memref.view` and `memref.reshape`"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.constraints import BYTES, is_signless_or_index
from memrefkit.dialects.memref.base import (
    STRIDED_MEMREF,
    RankedViewOp,
    ViewLikeOp,
    describe_mismatch,
    has_unknown_layout,
    may_be_identity,
    memref_type,
    ranked_type,
    refuse_other_type,
    written_ranked,
)
from memrefkit.dialects.shaped.causes import ResultMismatch, UnsupportedSource
from memrefkit.dialects.shaped.mixed import (
    Mixed,
    split_mixed,
    with_dynamic_sizes,
)
from memrefkit.dialects.shaped.refusals import Refusal, check_dynamic_size_count
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, UnrankedMemRefType
from memrefkit.ir.constraints import AFFINE_MAP_ATTR, INDEX_TYPE, RANKED_MEMREF, Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect, Read
from memrefkit.ir.interfaces.quantities import Contents
from memrefkit.ir.interfaces.transforms import Reshape, Retype, Transform, Transpose
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result, VariadicOperand
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC, Size

_SHAPE = Constraint(
    "1D memref of signless integer or index values",
    MemRefType,
    lambda type: type.rank == 1 and is_signless_or_index(type.element_type),
)


@register_op
class TransposeOp(RankedViewOp):
    name = "memref.transpose"
    result_name = "transpose"

    source = Operand(STRIDED_MEMREF)
    result = Result(STRIDED_MEMREF)
    permutation_attr = Attr(AFFINE_MAP_ATTR, "permutation")

    @classmethod
    def build(cls, source: Value, permutation: Sequence[int] | None = None) -> TransposeOp:
        """With no permutation the dims are reversed."""
        type = ranked_type(source)
        result = type.transpose(permutation)
        order = range(type.rank)[::-1] if permutation is None else list(map(int, permutation))
        attribute = AffineMapAttr(AffineMap.from_permutation(order))
        return cls([source], [result], {"permutation": attribute})

    @property
    def permutation(self) -> tuple[int, ...]:
        """Dim `i` of the result is dim `permutation[i]` of the source."""
        map = self.permutation_attr.map
        if map.permutation is None or not map.is_permutation:
            raise self.error("expected a permutation map")
        return map.permutation

    def result_type_for(self, source: MemRefType) -> MemRefType:
        return source.transpose(self.permutation)

    def transform(self) -> Transform:
        return Transpose(self.permutation)

    @classmethod
    def parse(
        cls, name: str, map: AffineMap, written: Attributes | None, source: Type, result: Type
    ) -> Draft:
        if written and "permutation" in written:
            message = "attribute 'permutation' occurs more than once in the attribute list"
            raise SyntaxFault(message, in_op=True)
        attributes = {**(written or {}), "permutation": AffineMapAttr(map)}
        return Draft((name,), (written_ranked(source),), (written_ranked(result),), attributes)

    def verify_types(self) -> None:
        if len(self.permutation) != self.source_type.rank:
            raise self.error("expected a permutation map of same rank as the input")
        self.check(_refuse_transpose, self.permutation)

    def print(self, printer: OpPrinter) -> None:
        printer.write(
            f" {printer.value(self.source)} {self.permutation_attr.map}"
            f"{printer.attributes(self, ['permutation'])}"
            f" : {printer.show(self.source_type)} to {printer.show(self.result_type)}"
        )


def _refuse_transpose(
    source: MemRefType, result: MemRefType, permutation: tuple[int, ...]
) -> Refusal | None:
    plain = source.with_shape([source.shape[dim] for dim in permutation])
    expected = source.transpose(permutation) if source.is_strided else plain
    if has_unknown_layout(source) or has_unknown_layout(result):
        if plain == result.with_shape(result.shape):
            return None
    elif expected == result or expected.simplified() == result.simplified():
        return None
    message = (
        f"result type '{result}' is not equivalent to the canonical transposed input type "
        f"'{expected.simplified()}'"
    )
    return refuse_other_type(message, expected, result)


@register_op
class ViewOp(RankedViewOp):
    """Bytes seen as elements of another type, from `byte_shift` bytes in."""

    name = "memref.view"
    result_name = "view"

    source = Operand(BYTES)
    byte_shift = Operand(INDEX_TYPE)
    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    result = Result(RANKED_MEMREF)
    assembly_format = """
        $source `[` $byte_shift `]` `` `[` $dynamic_sizes `]` attr-dict `:` type($source) `to`
        qualified(type($result))
    """

    @classmethod
    def build(
        cls, source: Value, byte_shift: Value, sizes: Iterable[Mixed], element_type: Type
    ) -> ViewOp:
        shape, values = split_mixed(sizes)
        return cls([source, byte_shift, *values], [ranked_type(source).view(shape, element_type)])

    @property
    def sizes(self) -> tuple[Mixed, ...]:
        return with_dynamic_sizes(self.result_type.shape, self.dynamic_sizes)

    def result_type_for(self, source: MemRefType) -> MemRefType:
        return source.view(self.result_type.shape, self.result_type.element_type)

    def transform(self) -> Transform:
        return Retype(self.byte_shift, self.sizes)

    def verify_types(self) -> None:
        self.check(_refuse_view)
        check_dynamic_size_count(self, self.result_type, len(self.dynamic_sizes))


def _refuse_view(source: MemRefType, result: MemRefType) -> Refusal | None:
    if not may_be_identity(source):
        message = f"unsupported map for base memref type '{source}'"
        return Refusal(message, UnsupportedSource("identity"))
    if may_be_identity(result) and source.memory_space == result.memory_space:
        return None
    expected = MemRefType(result.shape, result.element_type, None, source.memory_space)
    if not may_be_identity(result):
        message = f"unsupported map for result memref type '{result}'"
        return _refuse_layout(message, expected, result)
    return Refusal(
        f"different memory spaces specified for base memref type '{source}' and view memref type "
        f"'{result}'",
        ResultMismatch("memory space", expected),
    )


def _refuse_layout(message: str, expected: MemRefType, result: MemRefType) -> Refusal:
    refusal = refuse_other_type(message, expected, result)
    is_sound = describe_mismatch(expected, result).is_sound
    return refusal._replace(
        cause=ResultMismatch("layout", expected, None, is_sound), prefixed=False
    )


@register_op
class ReshapeOp(ViewLikeOp):
    """A plain memref under the shape that another memref holds."""

    name = "memref.reshape"
    result_name = "reshape"

    shape = Operand(_SHAPE)
    assembly_format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    @classmethod
    def build(cls, source: Value, shape: Value, sizes: Iterable[Size] | None = None) -> ReshapeOp:
        """Without `sizes` each size is `?`, and a `shape` of dynamic length gives no rank."""
        type = memref_type(source)
        length = ranked_type(shape).num_elements
        if sizes is None and isinstance(length, int):
            sizes = [DYNAMIC] * length
        unranked = UnrankedMemRefType(type.element_type, type.memory_space)
        return cls([source, shape], [unranked if sizes is None else type.with_shape(sizes)])

    def result_type_for(self, source: BaseMemRefType) -> BaseMemRefType:
        return _reshaped_type(source, self.result_type)

    def transform(self) -> Transform:
        return Reshape(Contents(self.shape))

    def effects(self) -> Iterable[Effect]:
        return (Read(self.shape),)

    def verify_types(self) -> None:
        self.check(_refuse_reshape)
        if isinstance(self.result_type, MemRefType):
            (length,) = ranked_type(self.shape).shape
            if length is DYNAMIC:
                raise self.error(
                    "cannot use shape operand with dynamic length to reshape to statically-ranked "
                    "memref type"
                )
            if length != self.result_type.rank:
                raise self.error("length of shape operand differs from the result's memref rank")


def _reshaped_type(source: BaseMemRefType, written: BaseMemRefType) -> BaseMemRefType:
    if isinstance(written, MemRefType):
        return MemRefType(written.shape, source.element_type, None, written.memory_space)
    return UnrankedMemRefType(source.element_type, written.memory_space)


def _refuse_reshape(source: BaseMemRefType, result: BaseMemRefType) -> Refusal | None:
    if source.element_type != result.element_type:
        message = "element types of source and destination memref types should be the same"
        cause = ResultMismatch("element type", _reshaped_type(source, result))
        return Refusal(message, cause, prefixed=True)
    if isinstance(source, MemRefType) and not may_be_identity(source):
        message = "source memref type should have identity affine map"
        return Refusal(message, UnsupportedSource("identity"), prefixed=True)
    if isinstance(result, MemRefType) and not may_be_identity(result):
        message = "result memref type should have identity affine map"
        refusal = _refuse_layout(message, result.with_shape(result.shape), result)
        return refusal._replace(prefixed=True)
    return None
