"""From the children of a format's rule to the op.

Each operand, type and attribute of the op has a numbered slot. The first slots are the rule's
children; constants follow, and then what directives and derived types fill in. Fields with the
same type share its slot.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Final

from memrefkit.ir.builtin import types
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.directives import identity
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.schema import SEGMENT_SIZES, Field, OptionalAttr, segment_sizes
from memrefkit.syntax.formats.elements import (
    Dictionary,
    Part,
    Variable,
    elements_of,
    format_error,
    parts_of,
)

#: The kinds that MLIR checks as it parses a type, and the names that it then gives them.
_KIND_NAMES: Final[dict[object, str]] = {
    MemRefType: "builtin.memref",
    BaseMemRefType: "",
    types.VectorType: "builtin.vector",
    types.TensorType: "builtin.tensor",
    types.IntegerType: "builtin.integer",
    types.IndexType: "builtin.index",
    types.FunctionType: "builtin.function",
}


def of_kind(type: Any, kind: Any) -> Any:
    """The type, in a place where the custom form takes only one of this kind."""
    if isinstance(type, kind):
        return type
    name = _KIND_NAMES.get(kind)
    detail = f": expected {name}, but found '{type}'" if name else ""
    raise SyntaxFault(f"invalid kind of type specified{detail}", str(type), in_op=True)


def check_type_count(names: Sequence[str], types: Sequence[Type]) -> None:
    if len(names) != len(types):
        raise SyntaxFault(
            f"number of operands and types do not match: got {len(names)} operands and "
            f"{len(types)} types",
            names[0] if names else "",
            in_op=True,
        )


def check_inherent(definition: type[Operation], written: Mapping[str, Attribute]) -> None:
    """MLIR checks the op's own attributes in its `{...}` as it parses."""
    for declared in definition.schema.attributes:
        if declared.name in written and not declared.constraint.holds(written[declared.name]):
            raise SyntaxFault(
                f"'{definition.name}' op attribute '{declared.name}' failed to satisfy "
                f"constraint: {declared.constraint.summary}",
                "{",
                in_op=True,
                rule="verify",
            )


class _Step:
    """Checks a slot, or fills others from it."""

    def run(self, slots: list[Any]) -> None:
        raise NotImplementedError


class _CheckKind(_Step):
    def __init__(self, slot: int, kind: Any) -> None:
        self._slot, self._kind = slot, kind

    def run(self, slots: list[Any]) -> None:
        written = slots[self._slot]
        if type(written) is not self._kind and written is not None:
            of_kind(written, self._kind)


class _CheckInherent(_Step):
    def __init__(self, slot: int, definition: type[Operation]) -> None:
        self._slot, self._definition = slot, definition

    def run(self, slots: list[Any]) -> None:
        if slots[self._slot] is not None:
            check_inherent(self._definition, slots[self._slot])


class _Parse(_Step):
    def __init__(self, slot: int, parse: Any, first: int, count: int, is_always: bool) -> None:
        self._slot, self._parse, self._is_always = slot, parse, is_always
        self._first, self._count = first, count

    def run(self, slots: list[Any]) -> None:
        written = slots[self._slot]
        if written is None and not self._is_always:
            return
        if self._count == 1:
            slots[self._first] = self._parse(written)
        else:
            slots[self._first : self._first + self._count] = self._parse(written)


class _Derive(_Step):
    def __init__(self, slot: int, function: Callable[..., Any], sources: list[int]) -> None:
        self._slot, self._function, self._sources = slot, function, sources

    def run(self, slots: list[Any]) -> None:
        if slots[self._slot] is None:
            slots[self._slot] = self._function(*[slots[source] for source in self._sources])


class _Operands:
    """An operand field. A type that `is_shared` holds for however many values it has."""

    def __init__(self, names: int, types: int, is_shared: bool) -> None:
        self.names, self.types, self.is_shared = names, types, is_shared


class _Attribute:
    def __init__(self, name: str, slot: int) -> None:
        self.name, self.slot = name, slot


class FormatParser:
    def __init__(self, definition: type[Operation]) -> None:
        self._definition = definition
        schema = definition.schema
        parts = parts_of(elements_of(definition))
        self._child_count = len(parts)
        self._further: list[Any] = []
        self._steps: list[_Step] = []
        self._values: dict[str, int] = {}
        self._types: dict[str, int] = {}
        self._attributes: list[_Attribute] = []
        self._dictionary = 0
        #: The slots of `type(operands)` and `type(results)`, by those words.
        self._all_types: dict[str, int] = {}
        for slot, part in enumerate(parts):
            self._add_part(slot, part)
        self._written = set(self._types)
        self._resolved: set[str] = set()
        self._operand_types = self._all_types.get("operands", -1)
        self._operands = [self._operands_of(field) for field in schema.fields["operands"]]
        if "results" in self._all_types:
            self._results = [self._all_types["results"]]
        else:
            self._results = [self._type_slot(field) for field in schema.fields["results"]]
        self._regions = [self._value_slot(field) for field in schema.fields["regions"]]
        self._successors = [self._value_slot(field) for field in schema.fields["successors"]]
        self._defaults = schema.defaults
        self._has_segments = schema.has_segments
        self._complete = definition.complete_custom if schema.completes_custom else None

    def _new_slot(self, value: object = None) -> int:
        self._further.append(value)
        return self._child_count + len(self._further) - 1

    def _add_part(self, slot: int, part: Part) -> None:
        if isinstance(part, Dictionary):
            self._dictionary = slot
            self._steps.append(_CheckInherent(slot, self._definition))
        elif part.directive is None or part.directive.parse is identity:
            variable = part.variables[0]
            self._add_variable(slot, variable)
            kind = variable.field.constraint.kind if variable.field else None
            if part.checks_kind and kind in _KIND_NAMES:
                self._steps.append(_CheckKind(slot, kind))
        else:
            outputs = [self._new_slot() for _ in part.variables]
            parse, is_always = part.directive.parse, part.directive.rule.startswith("[")
            self._steps.append(_Parse(slot, parse, outputs[0], len(outputs), is_always))
            for output, variable in zip(outputs, part.variables, strict=True):
                self._add_variable(output, variable)

    def _add_variable(self, slot: int, variable: Variable) -> None:
        if variable.attribute is not None:
            self._attributes.append(_Attribute(variable.attribute.name, slot))
        if not variable.is_type:
            self._values[variable.name] = slot
        else:
            (self._types if variable.field else self._all_types)[variable.name] = slot

    def _value_slot(self, field: Field[Any]) -> int:
        if field.name not in self._values:
            raise format_error(self._definition, f"lacks '${field.name}'")
        return self._values[field.name]

    def _operands_of(self, field: Field[Any]) -> _Operands:
        types = -1 if self._operand_types >= 0 else self._type_slot(field)
        return _Operands(self._value_slot(field), types, field.name not in self._written)

    def _type_slot(self, field: Field[Any]) -> int:
        """Where the type is written, or else derived; a derived one stands in if it is left out."""
        name, derived = field.name, field.derived
        if name not in self._resolved:
            self._resolved.add(name)
            if derived is not None:
                sources = [self._source_slot(source) for source in derived.sources]
                if derived.function is identity and name not in self._types:
                    self._types[name] = sources[0]
                else:
                    slot = self._types.setdefault(name, self._new_slot())
                    self._steps.append(_Derive(slot, derived.function, sources))
            elif field.part == "operands" and self._operand_types >= 0:
                fields = self._definition.schema.fields["operands"]
                sources = [self._operand_types, *[self._value_slot(one) for one in fields]]
                self._types[name] = self._new_slot()
                pick = partial(_types_of_field, field, fields.index(field))
                self._steps.append(_Derive(self._types[name], pick, sources))
            elif name not in self._types and field.constraint.type is not None:
                self._types[name] = self._new_slot(field.constraint.type)
        if name not in self._types:
            raise format_error(self._definition, f"lacks 'type(${name})', which is not derived")
        return self._types[name]

    def _source_slot(self, name: str) -> int:
        member = getattr(self._definition, name, None)
        if isinstance(member, Field):
            return self._type_slot(member)
        if not isinstance(member, OptionalAttr):
            raise format_error(self._definition, f"derives a type from '{name}', which is no field")
        slot = self._values.get(name, self._new_slot())
        self._steps.append(_Derive(slot, _in_dictionary(member), [self._dictionary]))
        return slot

    def parse(self, children: Sequence[Any]) -> Draft:
        slots = [*children, *self._further]
        for step in self._steps:
            step.run(slots)

        names: list[str] = []
        operand_types: list[Type] = []
        sizes: list[int] = []
        for operands in self._operands:
            written = slots[operands.names]
            start = len(names)
            if isinstance(written, str):
                names.append(written)
            elif written is not None:
                names += written
            count = len(names) - start
            sizes.append(count)
            if operands.types < 0:
                continue
            found = slots[operands.types]
            if isinstance(found, Type) and (count == 1 or operands.is_shared):
                for _ in range(count):
                    operand_types.append(found)
            else:
                listed = _as_list(found)
                check_type_count(names[start:], listed)
                operand_types += listed
        if self._operand_types >= 0:
            operand_types = _as_list(slots[self._operand_types])
            check_type_count(names, operand_types)

        result_types: list[Type] = []
        for slot in self._results:
            result_types += _as_list(slots[slot])

        attributes = dict(self._defaults) if self._defaults else {}
        for attribute in self._attributes:
            if slots[attribute.slot] is not None:
                attributes[attribute.name] = slots[attribute.slot]
        if slots[self._dictionary] is not None:
            attributes.update(slots[self._dictionary])
        if self._has_segments:
            attributes[SEGMENT_SIZES] = segment_sizes(*sizes)

        regions = [slots[slot] for slot in self._regions] if self._regions else ()
        successors = [slots[slot] for slot in self._successors] if self._successors else ()
        draft = Draft(names, operand_types, result_types, attributes, regions, (), successors)
        return draft if self._complete is None else self._complete(draft)


def _as_list(found: Any) -> list[Type]:
    return [found] if isinstance(found, Type) else [] if found is None else list(found)


def _types_of_field(field: Field[Any], number: int, types: Any, *written: Any) -> Any:
    """One field's share of `type(operands)`, given the names that each field has."""
    groups = [[names] if isinstance(names, str) else list(names or ()) for names in written]
    check_type_count([name for group in groups for name in group], types)
    start = sum([len(group) for group in groups[:number]])
    own = tuple(types[start : start + len(groups[number])])
    return own if field.is_variadic and not field.is_optional else own[0] if own else None


def _in_dictionary(field: OptionalAttr[Any]) -> Callable[..., Any]:
    def look_up(written: Mapping[str, Attribute] | None) -> Any:
        found = (written or {}).get(field.name, field.default)
        if found is None and field.is_required:
            raise SyntaxFault(f"requires attribute '{field.name}'", in_op=True)
        return found

    return look_up
