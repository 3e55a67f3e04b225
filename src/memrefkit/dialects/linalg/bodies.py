"""The bodies that named ops imply, as MLIR builds them from the operands' element types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memrefkit.dialects.arith.modifiers import FASTMATH
from memrefkit.dialects.arith.traits import is_undecidable
from memrefkit.dialects.common import types_of
from memrefkit.dialects.linalg.attributes import BINARY, UNARY
from memrefkit.dialects.linalg.generic import IndexOp, YieldOp, yield_fault
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DictionaryAttr, FloatAttr, IntegerAttr
from memrefkit.ir.builtin.types import F64, I32, ComplexType, FloatType, IndexType, IntegerType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.verifier import first_error

# For floats, integers, `i1` and complex numbers: the op, or why there is none.
_UNSIGNED = "unsupported operation: unsigned {} not on uint"
_BINARY_OPS = {
    "add": ("arith.addf", "arith.addi", "arith.ori", "complex.add"),
    "sub": ("arith.subf", "arith.subi", "unsupported operation: sub with bools", "complex.sub"),
    "mul": ("arith.mulf", "arith.muli", "arith.andi", "complex.mul"),
    "div": ("arith.divf", "arith.divsi", "unsupported operation: div with bools", "complex.div"),
    "div_unsigned": (_UNSIGNED.format("div"), "arith.divui", *[_UNSIGNED.format("div")] * 2),
    "max_signed": ("arith.maximumf", *["arith.maxsi"] * 3),
    "min_signed": ("arith.minimumf", *["arith.minsi"] * 3),
    "max_unsigned": (_UNSIGNED.format("max"), "arith.maxui", *[_UNSIGNED.format("max")] * 2),
    "min_unsigned": (_UNSIGNED.format("min"), "arith.minui", *[_UNSIGNED.format("min")] * 2),
    "powf": ("math.powf",) * 4,
}
_UNARY_OPS = {"abs": "math.absf", "negf": "arith.negf"}
_MULTIPLY_ADD = {(_BINARY_OPS["mul"][kind], _BINARY_OPS["add"][kind]) for kind in range(4)}


def new_op(
    name: str,
    operands: Sequence[Value],
    result: Type,
    attributes: dict[str, Attribute] | None = None,
) -> Operation:
    """An op of any dialect, be it valid or not."""
    definition = registry.lookup(name)
    if definition is not None:
        return definition(operands, [result], attributes)
    op = OpaqueOp(operands, [result], attributes)
    op.name = name
    return op


def _is_float(type: Type) -> bool:
    return isinstance(type, FloatType) or is_undecidable(type)


class Scalars:
    """Adds ops to a body. Raises `VerifyError` for a function that the types do not have."""

    def __init__(self, block: Block, is_unsigned: bool) -> None:
        self._block, self._is_unsigned = block, is_unsigned

    def _emit(self, name: str, *operands: Value, type: Type | None = None) -> Value:
        op = new_op(name, operands, type or operands[-1].type)
        if isinstance(op, OpaqueOp) and name != "complex.create":
            op.properties = DictionaryAttr({"fastmath": FASTMATH.attribute("none")})
        return self._block.insert(op).results[0]

    def constant(self, number: IntegerAttr | FloatAttr) -> Value:
        op = new_op("arith.constant", (), number.type, {"value": number})
        return self._block.insert(op).results[0]

    def index(self, loop: int) -> Value:
        return self._block.insert(IndexOp.build(loop)).result

    def cast(self, value: Value, to: Type) -> Value:
        """The value as it is, if there is no such cast."""
        source, sign = value.type, "u" if self._is_unsigned else "s"
        if isinstance(to, ComplexType) and source != to:
            return self._to_complex(value, to)
        name = None
        if source != to and (is_undecidable(source) or is_undecidable(to)):
            name = "builtin.unrealized_conversion_cast"
        elif isinstance(to, IntegerType) and isinstance(source, IndexType):
            name = "arith.index_cast"
        elif isinstance(to, IntegerType) and isinstance(source, FloatType):
            name = f"arith.fpto{sign}i"
        elif isinstance(to, FloatType) and isinstance(source, IntegerType):
            name = f"arith.{sign}itofp"
        elif isinstance(to, IntegerType) and isinstance(source, IntegerType):
            name = _by_width(source.width, to.width, f"arith.ext{sign}i", "arith.trunci")
        elif isinstance(to, FloatType) and isinstance(source, FloatType):
            name = _by_width(source.width, to.width, "arith.extf", "arith.truncf")
        return self._emit(name, value, type=to) if name else value

    def _to_complex(self, value: Value, to: ComplexType) -> Value:
        source, part = value.type, to.element_type
        if not isinstance(part, FloatType):
            return value
        if isinstance(source, (FloatType, IntegerType)):
            parts = [self.cast(value, part), self.constant(FloatAttr.of(0, part))]
        elif isinstance(source, ComplexType) and isinstance(source.element_type, FloatType):
            names = "complex.re", "complex.im"
            parts = [self._emit(name, value, type=source.element_type) for name in names]
            parts = [self.cast(one, part) for one in parts]
        else:
            return value
        return self._emit("complex.create", *parts, type=to)

    def unary(self, function: str, value: Value) -> Value:
        if not _is_float(value.type):
            raise VerifyError("unsupported non numeric type")
        if function == "square":
            return self._emit("arith.mulf", value, value)
        if function == "reciprocal":
            one = FloatAttr.of(1, value.type if isinstance(value.type, FloatType) else F64)
            return self._emit("arith.divf", self.cast(self.constant(one), value.type), value)
        return self._emit(_UNARY_OPS.get(function, f"math.{function}"), value)

    def binary(self, function: str, lhs: Value, rhs: Value) -> Value:
        for_floats, for_integers, for_bools, for_complex = _BINARY_OPS[function]
        left, right = lhs.type, rhs.type
        if _is_float(left) and _is_float(right):
            name = for_floats
        elif isinstance(left, IntegerType) and isinstance(right, IntegerType):
            name = for_bools if left.width == right.width == 1 else for_integers
        elif isinstance(left, ComplexType) and isinstance(right, ComplexType):
            name = for_complex
        else:
            raise VerifyError(
                "Cannot build binary Linalg operation: expects allComplex, allFloatingPoint, or "
                f"allInteger, got '{left}' and '{right}'"
            )
        if " " in name:
            raise VerifyError(name)
        return self._emit(name, lhs, rhs, type=left)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self._emit("arith.select", condition, if_true, if_false)


def _by_width(source: int, target: int, wider: str, narrower: str) -> str | None:
    return wider if target > source else narrower if target < source else None


class Body(NamedTuple):
    """`compute` gets a `Scalars` and `arity` elements, the output's last, and gives the new one."""

    arity: int
    compute: Callable[..., Value]
    #: It reads integers as unsigned, whatever the op's `cast` says.
    is_unsigned: bool = False

    def block(self, types: Sequence[Type], is_unsigned: bool) -> Block:
        if len(types) != self.arity:
            raise VerifyError(
                "[parseNamedStructuredOpRegion] ods-gen generated region expects "
                f"{self.arity} args, got {len(types)}"
            )
        block = Block(types)
        result = self.compute(Scalars(block, is_unsigned or self.is_unsigned), *block.arguments)
        block.insert(YieldOp([result]))
        return block


@cache
def elementwise(function: str) -> Body:
    if function in UNARY:
        return Body(2, lambda make, value, _: make.unary(function, value))
    if function in BINARY:
        return Body(3, lambda make, lhs, rhs, _: make.binary(function, lhs, rhs))
    return Body(4, lambda make, *values: make.select(*values[:3]))


@cache
def pooling(function: str) -> Body:
    def compute(make: Scalars, value: Value, window: Value, out: Value) -> Value:
        return make.binary(function, out, make.cast(value, out.type))

    return Body(3, compute, function.endswith("_unsigned"))


def _multiply_add(make: Scalars, lhs: Value, rhs: Value, out: Value) -> Value:
    product = make.binary("mul", make.cast(lhs, out.type), make.cast(rhs, out.type))
    return make.binary("add", out, product)


def _quantized(make: Scalars, lhs: Value, rhs: Value, *rest: Value) -> Value:
    *zero_points, out = rest
    factors = [
        make.binary("sub", make.cast(value, out.type), make.cast(zero, out.type))
        for value, zero in zip((lhs, rhs), zero_points, strict=True)
    ]
    return make.binary("add", out, make.binary("mul", *factors))


def _random(make: Scalars, low: Value, high: Value, seed: Value, out: Value) -> Value:
    """Two steps of a linear congruential generator, scaled to lie between the bounds."""

    def step(state: Value) -> Value:
        product = make.binary("mul", state, make.cast(make.constant(IntegerAttr(1103515245)), I32))
        return make.binary("add", product, make.cast(make.constant(IntegerAttr(12345)), I32))

    offset = make.cast(make.constant(IntegerAttr(2**31 - 1)), F64)
    column, row = (make.cast(make.index(loop), I32) for loop in (1, 0))
    state = step(make.binary("add", column, step(make.binary("add", row, seed))))
    number = make.binary("add", offset, make.cast(state, F64))
    width = make.binary("sub", high, low)
    scale = make.binary("mul", width, make.constant(FloatAttr.of(2.3283064e-10)))
    return make.cast(make.binary("add", make.binary("mul", number, scale), low), out.type)


MOVE = Body(2, lambda make, value, out: value)
CAST = Body(2, lambda make, value, out: make.cast(value, out.type))
MULTIPLY_ADD = Body(3, _multiply_add)
QUANTIZED = Body(5, _quantized)
RANDOM = Body(4, _random)


def is_multiply_add(block: Block) -> bool:
    """Whether it adds the product of its first two arguments to the third, but for casts."""

    def source(value: Value) -> Value:
        seen = set()  # an op may wrongly use its own result
        while value.op and len(value.op.operands) == 1 and value not in seen:
            seen.add(value)
            value = value.op.operands[0]
        return value

    yielded = block.last.operands if block.last else ()
    total = source(yielded[0]).op if len(yielded) == 1 and len(block.arguments) == 3 else None
    terms = list(map(source, total.operands)) if total else []
    if total is None or len(terms) != 2 or block.arguments[2] not in terms:
        return False
    product = terms[terms[0] is block.arguments[2]].op
    return (
        product is not None
        and (product.name, total.name) in _MULTIPLY_ADD
        and set(map(source, product.operands)) == set(block.arguments[:2])
    )


class Survey(NamedTuple):
    """What is known of an implied body without making it again."""

    #: Why it cannot be made.
    refusal: str | None = None
    #: The first error of an op in it.
    error: str | None = None
    is_multiply_add: bool = False
    uses_elements: tuple[bool, ...] = ()
    #: Whether it yields its first argument as it is.
    is_move: bool = False


@lru_cache(maxsize=1024)
def survey(body: Body, types: tuple[Type, ...], outputs: int, is_unsigned: bool) -> Survey:
    """`types` are the operands' element types, of which the last are those of the `outputs`."""
    try:
        block = body.block(types, is_unsigned)
    except VerifyError as refusal:
        return Survey(refusal.diagnostic.message)
    uses = tuple([argument.is_used for argument in block.arguments])
    *ops, end = block
    is_move = end.operands[0] is block.arguments[0]
    if any(map(is_undecidable, types)):
        return Survey(None, None, True, uses, is_move)
    errors = [error.message for op in ops if (error := _first_error(op))]
    if fault := yield_fault(types_of(end.operands), types[len(types) - outputs :]):
        errors.append(f"'{end.name}' op {fault}")
    return Survey(None, errors[0] if errors else None, is_multiply_add(block), uses, is_move)


def _first_error(op: Operation) -> Diagnostic | None:
    """Of the complex dialect, which is opaque, only what its arithmetic needs is checked."""
    if not isinstance(op, OpaqueOp) or len(op.operands) != 2 or op.name == "complex.create":
        return first_error(op)
    types = types_of(op.operands)
    for position, type in enumerate(types):
        if not isinstance(getattr(type, "element_type", None), FloatType):
            message = "must be complex type with floating-point elements"
            return op.error(f"operand #{position} {message}, but got '{type}'").diagnostic
    if types[0] != types[1]:
        return op.error("requires the same type for all operands and results").diagnostic
    return None
