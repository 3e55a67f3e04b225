"""Making any op, by its name."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from numbers import Integral, Real
from typing import Any

from memrefkit.dialects import arith
from memrefkit.dialects.common import types_of
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import (
    FALSE,
    TRUE,
    ArrayAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    TypeAttr,
)
from memrefkit.ir.builtin.types import F64, INDEX, TensorType, VectorType
from memrefkit.ir.core import Block, Operation, OpT, Region, Value
from memrefkit.ir.diagnostics import RewriteError, VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.phrasing import did_you_mean
from memrefkit.rewriting.arguments import (
    as_list,
    as_name,
    as_op,
    as_type,
    as_types,
    as_value,
    wrong_argument,
)
from memrefkit.rewriting.insertion import Inserter
from memrefkit.syntax.op_names import check_unknown_op

#: A region; its one block; or the types of that block's arguments.
RegionLike = Region | Block | Iterable[Type | str]


class OpBuilder(Inserter):
    def emit(self, op: OpT) -> OpT:
        """Check an op's operands, results and attributes against each other, and insert it."""
        try:
            self._locate(as_op(op))
            if not isinstance(op, OpaqueOp):
                op.schema.verify(op)
                op.verify_types()
        except VerifyError:
            op.erase()  # or it would still count as a user of its operands
            raise
        return self.insert(op)

    def op(self, name: str, *arguments: Any, **options: Any) -> Any:
        """Any op by name, from the arguments of its `build`. Gives its one result, or the op.

        In the place of a value, a number is like the other operand of arithmetic. Elsewhere an
        integer is an index, and a float an element, as is any input of a linalg op.
        """
        from memrefkit.rewriting.coercion import call_with_coercion

        definition = registry.lookup(as_name(name))
        if definition is None:
            hint = did_you_mean(name, registry.ops_of(name.partition(".")[0]))
            raise RewriteError(f"no op '{name}' is registered{hint or '; see `generic`'}")
        if (build := getattr(definition, "build", None)) is None:
            raise RewriteError(f"the op '{name}' has no `build` method; see `generic`")
        constant = partial(
            self._number_for, definition, _values_in([*arguments, *options.values()])
        )
        try:
            op = call_with_coercion(build, arguments, options, constant)
        except (TypeError, AttributeError) as error:
            raise RewriteError(f"cannot build '{name}' from these arguments: {error}") from error
        self.emit(op)
        return op.results[0] if len(op.results) == 1 and not op.regions else op

    def _number_for(self, definition: type[Operation], values: list[Value], number: float) -> Value:
        if values and issubclass(definition, Arithmetic):
            return self._of_type(number, values[-1].type)
        if isinstance(number, Integral) and not issubclass(definition, StructuredOp):
            return self._of_type(number, INDEX)
        elements = (getattr(value.type, "element_type", None) for value in values)
        return self.constant(number, next(filter(None, elements), None))

    def generic(
        self,
        name: str,
        operands: Iterable[Value | int] = (),
        result_types: Iterable[Type | str] = (),
        attributes: Mapping[str, object] | None = None,
        regions: Iterable[RegionLike] | int = (),
        successors: Iterable[Block] = (),
    ) -> Operation:
        """An op of any dialect, from the parts of its generic form.

        An attribute may be a bool, a number, a string, a type or a list of those. A number of
        regions gives each an empty block.
        """
        values = [
            self.index(one) if isinstance(one, int) else as_value(one) for one in as_list(operands)
        ]
        types = as_types(result_types)
        if not isinstance(attributes, Mapping | None):
            raise wrong_argument("a dict of attributes", attributes)
        named = {as_name(key): _as_attribute(one) for key, one in (attributes or {}).items()}
        listed = [()] * regions if isinstance(regions, int) else as_list(regions)
        targets = as_list(successors)
        if not all(isinstance(one, Block) for one in targets):
            raise wrong_argument("blocks as successors", targets)
        draft = Draft([""] * len(values), types_of(values), types, named, range(len(listed)))
        definition, draft = _completed(as_name(name), draft)
        op = definition(
            values, draft.result_types, draft.attributes, list(map(_as_region, listed)), targets
        )
        if isinstance(op, OpaqueOp):
            op.name = name
        return self.emit(op)

    def constant(self, value: Attribute | float, type: Type | str | None = None) -> Value:
        """With no type, a bool is an `i1`, an int an `index` and a float an `f64`."""
        given = None if type is None else as_type(type)
        return self.insert(arith.ConstantOp.build(_as_literal(value, given), given)).result

    def _of_type(self, value: Value | float, type: Type) -> Value:
        if isinstance(value, Value | Operation):
            return as_value(value)
        is_index = type == INDEX and isinstance(value, Integral)
        return self.index(int(value)) if is_index else self.constant(value, type)

    def _value(self, op: Operation) -> Value:
        return self.emit(op).results[0]


def _values_in(arguments: Iterable[object]) -> list[Value]:
    items = (
        item for one in arguments for item in (one if isinstance(one, list | tuple) else [one])
    )
    return [item for item in items if isinstance(item, Value)]


def _completed(name: str, draft: Draft) -> tuple[type[Operation], Draft]:
    """The op's class, and the op with what its generic form may leave out."""
    try:
        if "." not in name:
            raise wrong_argument("a name with its dialect, such as 'my.op'", name)
        if definition := registry.lookup(name):
            return definition, definition.complete_generic(draft)
        check_unknown_op(name, True)
    except SyntaxFault as fault:
        raise VerifyError(fault.message) from None
    except IsOpaque:
        pass
    return OpaqueOp, draft


def _as_region(given: RegionLike) -> Region:
    if isinstance(given, Region | Block) and given.parent is not None:
        raise RewriteError("that belongs to an op already; see `clone_region` and `move_region`")
    if isinstance(given, Region):
        return given
    return Region([given if isinstance(given, Block) else Block(as_types(given))])


def _as_attribute(value: object) -> Attribute:
    match value:
        case Attribute():
            return value
        case Type():
            return TypeAttr(value)
        case bool():
            return TRUE if value else FALSE
        case str():
            return StringAttr(value)
        case Integral():
            return IntegerAttr(int(value))
        case Real():
            return FloatAttr.of(float(value), F64)
        case list() | tuple():
            return ArrayAttr(map(_as_attribute, value))
    raise wrong_argument("an attribute", value)


def _as_literal(value: Any, type: Type | None) -> Attribute | float:
    """NumPy's numbers will do. For a vector or a tensor, it is the number of every element."""
    if isinstance(value, Attribute):
        return value
    if not isinstance(value, Real):
        raise wrong_argument("a number or a value", value)
    kind: Any = bool if isinstance(value, bool) else int if isinstance(value, Integral) else float
    number: float = kind(value)
    if not isinstance(type, VectorType | TensorType):
        return number
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    return DenseElementsAttr.from_values([number], type)
