"""From the children of a format's rule to the op.

Each operand, type and attribute of the op has a numbered slot. The first slots are the rule's
children; constants follow, and then what directives and derived types fill in. Fields with the
same type share its slot.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, Final

from memrefkit.ir.builtin import types
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, UnrankedMemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.directives import Directive, identity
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
    UnrankedMemRefType: "builtin.unranked_memref",
    BaseMemRefType: "",
    types.VectorType: "builtin.vector",
    types.TensorType: "builtin.tensor",
    types.BaseTensorType: "",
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


class _Kind:
    def __init__(self, slot: int, kind: Any) -> None:
        self.slot, self.kind = slot, kind


class _Parse:
    """A directive, which fills the slots `start` up to `stop`; with no `parse`, from a tuple."""

    def __init__(self, slot: int, directive: Directive, start: int, stop: int) -> None:
        self.slot, self.start, self.stop = slot, start, stop
        self.parse: Any = None if directive.parse is identity else directive.parse
        self.takes_none = directive.rule.startswith("[")


class _Derive:
    def __init__(self, slot: int, function: Any, sources: list[int]) -> None:
        self.slot, self.function, self.sources = slot, function, sources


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
        self._directives: list[_Parse] = []
        self._kinds: list[_Kind] = []
        self._derived: list[_Derive] = []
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
        self._constants = tuple(self._further)
        self._defaults = MappingProxyType(schema.defaults)
        self._has_segments = schema.has_segments
        self._complete = definition.complete_custom if schema.completes_custom else None

    def _new_slot(self, value: object = None) -> int:
        self._further.append(value)
        return self._child_count + len(self._further) - 1

    def _add_part(self, slot: int, part: Part) -> None:
        if isinstance(part, Dictionary):
            self._dictionary = slot
        elif part.directive is None or (
            part.directive.parse is identity and not part.variables[1:]
        ):
            variable = part.variables[0]
            self._add_variable(slot, variable)
            kind = variable.field.constraint.kind if variable.field else None
            if part.checks_kind and kind in _KIND_NAMES:
                self._kinds.append(_Kind(slot, kind))
        else:
            outputs = [self._new_slot() for _ in part.variables]
            self._directives.append(_Parse(slot, part.directive, outputs[0], outputs[-1] + 1))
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
                    self._derived.append(_Derive(slot, derived.function, sources))
            elif field.part == "operands" and self._operand_types >= 0:
                fields = self._definition.schema.fields["operands"]
                sources = [self._operand_types, *[self._value_slot(one) for one in fields]]
                self._types[name] = self._new_slot()
                pick = partial(_types_of_field, field, fields.index(field))
                self._derived.append(_Derive(self._types[name], pick, sources))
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
        if name not in self._values or not member.is_required:
            self._derived.append(_Derive(slot, _in_dictionary(member), [self._dictionary]))
        return slot

    def parse(self, children: tuple[Any, ...]) -> Draft:
        slots = list(children + self._constants)
        self._fill(slots)
        names: list[str] = []
        types: list[Type] = []
        sizes: list[int] = []
        for operands in self._operands:
            written, start = slots[operands.names], len(names)
            if isinstance(written, str):
                names.append(written)
            elif written:
                names.extend(written)
            count = len(names) - start
            found = slots[operands.types] if operands.types >= 0 else None
            if isinstance(found, Type) and (operands.is_shared or count == 1):
                for _ in range(count):
                    types.append(found)
            elif operands.types >= 0:
                check_type_count(names[start:], _as_list(found))
                types += _as_list(found)
            if self._has_segments:
                sizes.append(count)
        if self._operand_types >= 0:
            types = _as_list(slots[self._operand_types])
            check_type_count(names, types)
        results: list[Type] = []
        for slot in self._results:
            if isinstance(found := slots[slot], Type):
                results.append(found)
            elif found is not None:
                results.extend(found)

        draft = Draft(names, types, results)
        draft.attributes = self._attributes_in(slots, sizes)
        if self._regions or self._successors:
            draft.regions = tuple([slots[slot] for slot in self._regions])
            draft.successors = tuple([slots[slot] for slot in self._successors])
        return draft if self._complete is None else self._complete(draft)

    def _fill(self, slots: list[Any]) -> None:
        for directive in self._directives:
            value = slots[directive.slot]
            if value is not None or directive.takes_none:
                if directive.parse is not None:
                    value = directive.parse(value)
                if directive.stop == directive.start + 1:
                    slots[directive.start] = value
                elif value is not None:
                    for number, one in enumerate(value):
                        slots[directive.start + number] = one
        if slots[self._dictionary] is not None:
            check_inherent(self._definition, slots[self._dictionary])
        for check in self._kinds:
            if type(slots[check.slot]) is not check.kind and slots[check.slot] is not None:
                of_kind(slots[check.slot], check.kind)
        for derived in self._derived:
            if slots[derived.slot] is None:
                sources = derived.sources
                if len(sources) == 1:
                    slots[derived.slot] = derived.function(slots[sources[0]])
                else:
                    slots[derived.slot] = derived.function(*[slots[one] for one in sources])

    def _attributes_in(self, slots: list[Any], sizes: list[int]) -> Mapping[str, Attribute]:
        """Ops with only their defaults share one mapping."""
        attributes: dict[str, Attribute] = {}
        for attribute in self._attributes:
            if slots[attribute.slot] is not None:
                attributes[attribute.name] = slots[attribute.slot]
        if slots[self._dictionary] is not None:
            attributes.update(slots[self._dictionary])
        if self._has_segments:
            attributes[SEGMENT_SIZES] = segment_sizes(*sizes)
        if not attributes:
            return self._defaults
        return MappingProxyType({**self._defaults, **attributes} if self._defaults else attributes)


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
