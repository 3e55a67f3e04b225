"""The forms that arith and math ops share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.modifiers import FASTMATH, Modifier
from memrefkit.dialects.arith.traits import FLOAT_LIKE, INTEGER_LIKE
from memrefkit.dialects.common import Attributes, types_of
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import Operand, Result

Signature = tuple[Sequence[Type], Sequence[Type]]


class Elementwise(Arithmetic):
    """An op written `name %a, %b modifiers {attributes} : types`.

    Unless a subclass says otherwise, its operands and results all have the one written type.
    """

    #: In the order in which they are written. One that is not also a field is a later release's:
    #: it is read, and printed as a plain attribute, which release 22 accepts.
    modifiers: ClassVar[tuple[Modifier[Any], ...]] = ()

    @classmethod
    def build(cls, *operands: Value, **modifiers: Any) -> Self:
        """Modifiers are given by field, as in `fastmath=["nnan"]` or `exact=True`."""
        count = len(cls.schema.fields["operands"])
        if len(operands) != count:
            raise VerifyError(f"'{cls.name}' op takes {count} operands, not {len(operands)}")
        return cls._built(operands, cls._result_types(operands[0].type), modifiers)

    @classmethod
    def _built(
        cls,
        operands: Sequence[Value],
        results: Sequence[Type],
        modifiers: dict[str, Any],
        attributes: Attributes | None = None,
    ) -> Self:
        given = {}
        for field, value in modifiers.items():
            modifier = getattr(cls, field, None)
            if not isinstance(modifier, Modifier):
                raise VerifyError(f"'{cls.name}' op has no modifier '{field}'")
            given[modifier] = value or None
        try:
            complete = cls._with_modifiers(attributes, [given.get(one) for one in cls.modifiers])
        except SyntaxFault as fault:
            raise VerifyError(fault.message) from None
        op = cls(operands, results, complete)
        try:
            cls.schema.verify(op)
            op.verify_types()
        except VerifyError:
            op.set_operands(())  # or its operands would keep it as a user
            raise
        return op

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        count = len(cls.schema.fields["operands"])
        end = count + len(cls.modifiers)
        attributes = cls._with_modifiers(parts[end], parts[count:end])
        return Draft(parts[:count], *cls._signature(*parts[end + 1 :]), attributes)

    @classmethod
    def _with_modifiers(cls, written: Attributes | None, words: Sequence[Any]) -> Attributes:
        attributes = dict(written or {})
        for modifier, word in zip(cls.modifiers, words, strict=True):
            if word is not None:
                attributes[modifier.name] = modifier.read(word)
            elif modifier.default is not None:
                attributes.setdefault(modifier.name, modifier.default)
        return attributes

    @classmethod
    def _signature(cls, *written: Type) -> Signature:
        """The operand and result types, from the types after the colon."""
        return written * len(cls.schema.fields["operands"]), cls._result_types(written[0])

    @classmethod
    def _result_types(cls, operand: Type) -> Sequence[Type]:
        return [operand] * len(cls.schema.fields["results"])

    def attributes_with_defaults(self) -> Attributes:
        """The attributes as the generic form has them."""
        attributes: dict[str, Attribute] = dict(self.attributes)
        for declared in self.schema.attributes:
            if isinstance(declared, Modifier):
                value = attributes.get(declared.name, declared.default)
                if value is not None and declared.constraint.holds(value):
                    attributes[declared.name] = declared.canonical(value)
        return attributes

    def verify_types(self) -> None:
        traits.verify_same_type(self)
        traits.verify_elementwise(self)
        inferred, result = self.operands[0].type, self.results[0].type
        if inferred != result:
            raise self.error(
                f"inferred type(s) '{inferred}' are incompatible with return type(s) of operation "
                f"'{result}'"
            )

    def print(self, printer: OpPrinter) -> None:
        words = ""
        elided = ["predicate"] if "predicate" in self.schema.attribute_names else []
        for modifier in self.modifiers:
            value = self.attributes.get(modifier.name)
            if value is not None and modifier.name in self.schema.attribute_names:
                elided.append(modifier.name)
                if value is not modifier.default:
                    words += modifier.spell(value)
        if len(self.attributes) > len(elided):
            words += printer.attributes(self, elided)
        printer.write(f" {self._show_operands(printer)}{words} : {self._show_types(printer)}")

    def _show_operands(self, printer: OpPrinter) -> str:
        return printer.values(self.operands)

    def _show_types(self, printer: OpPrinter) -> str:
        return printer.show(self.operands[0].type)

    @property
    def _is_undecidable(self) -> bool:
        return any(map(traits.is_undecidable, types_of(self.operands + self.results)))


class IntegerUnaryOp(Elementwise):
    operand = Operand(INTEGER_LIKE)
    result = Result(INTEGER_LIKE)


class IntegerBinaryOp(Elementwise):
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE)
    result = Result(INTEGER_LIKE)


class FastMathOp(Elementwise):
    fastmath = FASTMATH
    modifiers = (FASTMATH,)


class FloatUnaryOp(FastMathOp):
    operand = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE)


class FloatBinaryOp(FastMathOp):
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE)
