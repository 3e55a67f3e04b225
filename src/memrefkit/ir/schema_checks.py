"""The checks that follow from the fields that an op class declares."""

from __future__ import annotations

from typing import Any, Final, cast

from memrefkit.ir.accessors import members_of
from memrefkit.ir.constraints import I32_ARRAY_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    DefaultAttr,
    Field,
    OptionalAttr,
    RegionField,
    segment_sizes,
)

_MOST_ARRANGEMENTS: Final = 256
_COUNT_MESSAGES = {
    # For none, for one, for an exact count and for a least count.
    "regions": (
        "requires zero regions",
        "requires one region",
        "expected {want} regions",
        "expected {want} or more regions",
    ),
    "results": (
        "requires zero results",
        "requires one result",
        "expected {want} results",
        "expected {want} or more results",
    ),
    "successors": (
        "requires 0 successors but found {have}",
        "requires 1 successor but found {have}",
        "requires {want} successors but found {have}",
        "requires at least {want} successors but found {have}",
    ),
    "operands": (
        "requires zero operands",
        "requires a single operand",
        "expected {want} operands, but found {have}",
        "expected {want} or more operands, but found {have}",
    ),
}


class _AttributeCheck:
    def __init__(self, declared: OptionalAttr[Any]) -> None:
        self.name: str = declared.name
        self.is_required: bool = declared.is_required
        self.constraint: Constraint[Attribute] = declared.constraint


class Schema:
    """The fields of one op class, inherited ones first, in the order declared."""

    def __init__(self, definition: type[Operation]) -> None:
        members: dict[str, Any] = {}
        for base in reversed(definition.__mro__):
            if base not in (object, Operation):
                members.update(vars(base))
        self.fields: dict[str, list[Field[Any]]] = {part: [] for part in _COUNT_MESSAGES}
        for name, member in members.items():
            if isinstance(member, Field):
                # Classes that share an inherited field may have it in different places.
                field = member.copy()
                setattr(definition, name, field)
                self.fields[field.part].append(field)
        attributes = [member for member in members.values() if isinstance(member, OptionalAttr)]
        self.attributes = sorted(attributes, key=lambda attribute: attribute.name)
        self._as_declared = attributes
        self.has_segments = sum(field.is_variadic for field in self.fields["operands"]) > 1
        #: The inherent attributes, which the generic form writes in `<{...}>`.
        self.attribute_names = frozenset(
            [attribute.name for attribute in attributes] + [SEGMENT_SIZES] * self.has_segments
        )
        for fields in self.fields.values():
            _place(fields)
        self.defaults: dict[str, Attribute] = {
            one.name: one.default
            for one in attributes
            if isinstance(one, DefaultAttr) and one.default is not None
        }
        values = self.fields["operands"] + self.fields["results"]
        self._checked_types = [one for one in values if one.derived and one.derived.check]
        #: For hot loops, since a failing `isinstance` with an op class is slow.
        self.is_opaque = False
        self.has_parse = "parse" in members
        self.has_custom_form = "print" in members or definition.assembly_format is not None
        self.completes_custom = "complete_custom" in members
        self.has_earlier_rules = "fault_since_earlier_releases" in members
        self.suggests_names = "result_names" in members
        self.suggests_argument_names = "argument_names" in members
        self.has_implicit_regions = "implicit_regions" in members
        self.finishes_parsing = "finish_parsing" in members
        self.verifies_regions = "verify_regions" in members
        self.verifies_context = "verify_context" in members
        self.uses_symbols = "verify_symbols" in members
        self.counts_blocks = any(
            (field.blocks, field.most) != (None, None)
            for field in cast("list[RegionField]", self.fields["regions"])
        )
        #: Regions apart, there is more to verify than what ops written alike have in common.
        self.needs_context = bool(
            self.uses_symbols
            or self.verifies_context
            or self.counts_blocks
            or definition.parents
            or definition.is_terminator
        )
        #: An op with no operands, results or attributes, such as a bare terminator, has verified.
        self.is_verified_bare = False
        self._attribute_checks = [_AttributeCheck(one) for one in self.attributes]
        self._arrangements: dict[object, list[Constraint[Type]]] = {}
        self._counts = [
            (part, sum(not f.is_variadic for f in fields), any(f.is_variadic for f in fields))
            for part, fields in self.fields.items()
        ]

    def verify(self, op: Operation) -> None:
        """Check counts, attributes and types, in MLIR's order and words."""
        attributes, operands, results = op.attributes, op.operands, op.results
        has_segments = self.has_segments and SEGMENT_SIZES in attributes
        segments = attributes[SEGMENT_SIZES] if has_segments else None
        key = (len(operands), len(results), len(op.regions), len(op.successors), segments)
        constraints = self._arrangements.get(key)
        if constraints is None:
            constraints = self._arrange(op)
            if len(self._arrangements) < _MOST_ARRANGEMENTS and has_segments == self.has_segments:
                self._arrangements[key] = constraints
        for check in self._attribute_checks:
            name = check.name
            if (
                not check.constraint.holds(attributes[name])
                if name in attributes
                else check.is_required
            ):
                self._verify_attributes(op)
        if not (
            _all_hold(constraints, 0, operands) and _all_hold(constraints, len(operands), results)
        ):
            self._verify_values(op)
        for field in self._checked_types:
            _verify_derived(op, field)

    def _arrange(self, op: Operation) -> list[Constraint[Type]]:
        """Check how many parts the op has. Gives the constraint on each operand and result."""
        for part, want, is_open in self._counts:
            have = len(getattr(op, part))
            if have < want or (have > want and not is_open):
                message = _COUNT_MESSAGES[part][3 if is_open else min(want, 2)]
                raise op.error(message.format(want=want, have=have))
        if self.has_segments:
            self._verify_segments(op)
        fields = self.fields["operands"] + self.fields["results"]
        if any(field.is_optional and len(field.members(op)) > 1 for field in fields):
            self._verify_attributes(op)
            self._verify_values(op)
        return [field.constraint for field in fields for _ in field.members(op)]

    def _verify_values(self, op: Operation) -> None:
        _verify_values(op, "operand", self.fields["operands"])
        _verify_values(op, "result", self.fields["results"])

    def verify_block_counts(self, op: Operation) -> None:
        position = 0
        for field in cast("list[RegionField]", self.fields["regions"]):
            for region in field.members(op):
                count = len(region.blocks)
                if field.blocks is not None and count != field.blocks:
                    wanted = f"{field.blocks}"
                elif field.most is not None and count > field.most:
                    wanted = f"at most {field.most}"
                else:
                    position += 1
                    continue
                raise op.error(
                    f"region #{position} ('{field.mlir_name or field.name}') failed to verify "
                    f"constraint: region with {wanted} blocks"
                )

    def _verify_segments(self, op: Operation) -> None:
        fields = self.fields["operands"]
        attribute = op.attributes.get(SEGMENT_SIZES, segment_sizes(*[0] * len(fields)))
        if not I32_ARRAY_ATTR.holds(attribute):
            raise op.error(f"requires dense i32 array attribute '{SEGMENT_SIZES}'")
        sizes = cast("Any", attribute).values
        if len(sizes) != len(fields):
            message = f"size mismatch in attribute conversion: {len(sizes)} vs {len(fields)}"
            raise op.error(message, prefixed=False)
        if min(sizes) < 0:
            raise op.error(f"'{SEGMENT_SIZES}' attribute cannot have negative elements")
        if sum(sizes) != len(op.operands):
            raise op.error(
                f"operand count ({len(op.operands)}) does not match with the total size "
                f"({sum(sizes)}) specified in attribute '{SEGMENT_SIZES}'"
            )
        if SEGMENT_SIZES not in op.attributes:
            op.set_attribute(SEGMENT_SIZES, attribute)
        for field, size in zip(fields, sizes, strict=True):
            if size != 1 and not field.is_variadic:
                raise op.error(f"'{SEGMENT_SIZES}' must give '{field.name}' exactly one operand")

    def _verify_attributes(self, op: Operation) -> None:
        for declared in self.attributes:
            if declared.is_required and declared.name not in op.attributes:
                raise op.error(f"requires attribute '{declared.name}'")
        for declared in self._as_declared:
            value = op.attributes.get(declared.name)
            if value is not None and not declared.constraint.holds(value):
                raise op.error(
                    f"attribute '{declared.name}' failed to satisfy constraint: "
                    f"{declared.constraint.summary}"
                )


def _all_hold(constraints: list[Constraint[Type]], start: int, values: tuple[Value, ...]) -> bool:
    return all(constraints[start + at].holds(value.type) for at, value in enumerate(values))


def _verify_derived(op: Operation, field: Field[Any]) -> None:
    derived, found = field.derived, [value.type for value in members_of(field, op)]
    if derived is None or (field.is_optional and not found):
        return
    wanted = derived.function(*[_type_of(getattr(op, name)) for name in derived.sources])
    if found != ([wanted] * len(found) if isinstance(wanted, Type) else list(wanted or ())):
        raise op.error(f"failed to verify that {derived.check}")


def _type_of(member: object) -> object:
    if isinstance(member, tuple):
        return tuple([value.type for value in member])
    return member.type if isinstance(member, Value) else member


def _place(fields: list[Field[Any]]) -> None:
    variadic = [position for position, field in enumerate(fields) if field.is_variadic]
    for position, field in enumerate(fields):
        field.segment = None
        if not variadic or position < variadic[0]:
            field.key = position
        elif len(variadic) > 1:
            field.segment = position
        elif position > variadic[0]:
            field.key = position - len(fields)
        else:
            field.key = slice(position, position + 1 - len(fields) or None)


def _verify_values(op: Operation, noun: str, fields: list[Field[Any]]) -> None:
    position = 0
    for field in fields:
        values = field.members(op)
        if field.is_optional and len(values) > 1:
            raise op.error(
                f"{noun} group starting at #{position} requires 0 or 1 element, "
                f"but found {len(values)}"
            )
        for value in values:
            if not field.constraint.holds(value.type):
                many = "variadic of " if field.is_variadic and not field.is_optional else ""
                raise op.error(
                    f"{noun} #{position} must be {many}{field.constraint.summary}, "
                    f"but got '{value.type}'"
                )
            position += 1
