"""An op that lacks some of its fields is reported, and no check of another op trips over it."""

import pytest

import memrefkit as mk
from memrefkit.ir.core import Region
from support.oracle import ROOT

SAMPLES = sorted((ROOT / "tests" / "lit").rglob("*.mlir"))


def valid_modules():
    for case in (case for path in SAMPLES for case in path.read_bytes().split(b"// -----")):
        try:
            module = mk.parse(case.decode(errors="replace"))
        except mk.ParseError:
            continue
        if not module.verify():
            yield module


def damages(op):
    for name in op.attributes:
        yield "attributes", {key: value for key, value in op.attributes.items() if key != name}
        yield "attributes", {**op.attributes, name: mk.UnitAttr()}
    if op.operands:
        yield "operands", ()
        yield "operands", op.operands[:-1]
    if op.regions:
        yield "regions", ()
        yield "regions", tuple(Region() for _ in op.regions)
    if op.successors:
        yield "successors", ()


def test_verifying_goes_on_around_a_malformed_op():
    seen, malformed = set(), 0
    for module in valid_modules():
        for op in module.walk()[1:]:
            users = frozenset(user.name for result in op.results for user in result.users)
            if (key := (op.name, op.parent_op.name, users)) in seen:
                continue
            seen.add(key)
            for field, value in list(damages(op)):
                whole = getattr(op, field)
                setattr(op, field, value)
                op.is_as_written = False
                errors = module.verify()
                if not op.is_well_formed:
                    malformed += 1
                    assert any(error.op is op for error in errors)
                setattr(op, field, whole)
    assert malformed > 500


def test_a_fault_in_a_check_is_not_hidden_by_an_earlier_error():
    @mk.register_op
    class Faulty(mk.Operation):
        name = "malformed.faulty"

        def verify_types(self):
            return self.missing

    module = mk.parse('"memref.dealloc"() : () -> ()\n"malformed.faulty"() : () -> ()')
    with pytest.raises(AttributeError, match="missing"):
        module.verify()
