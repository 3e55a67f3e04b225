"""Modules of device code, and their functions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from memrefkit.dialects.builtin import ModuleLike
from memrefkit.dialects.common import Attributes, with_inherent
from memrefkit.dialects.func import DICTIONARIES, FunctionOp, FunctionReturn, SignatureMismatch
from memrefkit.dialects.gpu.attributions import WORKGROUP_COUNT, AttributingOp, attributions
from memrefkit.dialects.signatures import (
    Parameter,
    Results,
    dictionaries_of,
    function_draft,
    signature_attributes,
)
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import (
    UNIT,
    ArrayAttr,
    DenseArrayAttr,
    DialectAttr,
    IntegerAttr,
    StringAttr,
)
from memrefkit.ir.builtin.types import I32
from memrefkit.ir.constraints import I32_ARRAY_ATTR, STRING_ATTR, Constraint
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import Note, VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.threads import KERNEL, KNOWN_SIZES, is_kernel
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, OptionalAttr
from memrefkit.ir.symbols import verify_symbol

CONTAINER = "gpu.container_module"

_SIZES = Constraint(
    f"{I32_ARRAY_ATTR.summary} with 3 elements (if present)",
    DenseArrayAttr,
    lambda sizes: sizes.element_type == I32 and len(sizes.values) == 3,
)


def _may_be_target(attribute: Attribute) -> bool:
    return isinstance(attribute, DialectAttr) and not attribute.name.startswith("gpu.")


_TARGETS = Constraint(
    "array of GPU target attributes with at least 1 elements",
    ArrayAttr,
    lambda array: array.items and all(map(_may_be_target, array.items)),
)
_HANDLER = Constraint(
    "any attribute with the `OffloadingTranslationAttrTrait` trait.",
    Attribute,
    lambda one: _may_be_target(one) or getattr(one, "name", "") == "gpu.select_object",
)


@register_op
class ModuleOp(ModuleLike):
    name = "gpu.module"

    sym_name = Attr(STRING_ATTR)
    targets = OptionalAttr(_TARGETS)
    handler = OptionalAttr(_HANDLER, "offloadingHandler")
    assembly_format = """
        $sym_name (`<` $handler^ `>`)? ($targets^)? attr-dict-with-keyword $body_region
    """

    @classmethod
    def build(cls, name: str) -> Self:
        return cls((), (), {"sym_name": StringAttr(name)}, [Region([Block()])])

    def verify_context(self) -> None:
        if self.body.arguments:
            raise self.error("region should have no arguments")
        verify_symbol(self)


@register_op
class FuncOp(FunctionOp, AttributingOp):
    name = "gpu.func"
    parents = ("gpu.module",)
    later_properties = "kernel", "sym_name", WORKGROUP_COUNT

    workgroup_attrib_attrs = OptionalAttr(DICTIONARIES)
    private_attrib_attrs = OptionalAttr(DICTIONARIES)
    known_block_size = OptionalAttr(_SIZES)
    known_grid_size = OptionalAttr(_SIZES)
    known_cluster_size = OptionalAttr(_SIZES)

    @classmethod
    def build(
        cls,
        name: str,
        inputs: Sequence[Type] = (),
        results: Sequence[Type] = (),
        *,
        kernel: bool = False,
        workgroup: Sequence[Type] = (),
        private: Sequence[Type] = (),
    ) -> Self:
        """A function with an empty entry block."""
        attributes = signature_attributes(name, inputs, results, None)
        body = Region([Block([*inputs, *workgroup, *private])])
        return cls((), (), {**attributes, **_kernel_attributes(kernel, len(workgroup))}, [body])

    @property
    def first_attribution(self) -> int:
        return len(self.signature.inputs)

    @property
    def arguments(self) -> Sequence[Value]:
        return super().arguments[: self.first_attribution]

    @property
    def is_kernel(self) -> bool:
        return is_kernel(self)

    @classmethod
    def parse(
        cls,
        name: str,
        parameters: Sequence[Parameter],
        results: Results,
        workgroup: Sequence[Parameter] | None,
        private: Sequence[Parameter] | None,
        kernel: str | None,
        written: Attributes | None,
        body: int,
    ) -> Draft:
        if parameters and not parameters[0][0]:
            raise SyntaxFault("gpu.func requires named arguments", "(", in_op=True)
        workgroup, private = workgroup or (), private or ()
        own = with_inherent(
            _kernel_attributes(bool(kernel), len(workgroup)),
            workgroup_attrib_attrs=dictionaries_of(workgroup),
            private_attrib_attrs=dictionaries_of(private),
        )
        draft = function_draft(None, name, parameters, results, own, body)
        for key in written or ():
            if key in draft.attributes:
                message = f"attribute '{key}' occurs more than once in the attribute list"
                raise SyntaxFault(message, "attributes", in_op=True)
        return draft.replace(
            attributes={**(written or {}), **draft.attributes},
            arguments=[*draft.arguments, *attributions([*workgroup, *private])],
        )

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        current = super().complete_generic(draft)
        return draft if current is draft else current.replace(outdated="has a 'function_type'")

    def verify_types(self) -> None:
        if not isinstance(self.attributes.get("sym_name"), StringAttr):
            raise self.error("requires string attribute 'sym_name'")
        super().verify_types()
        if self.is_kernel and self.signature.results:
            raise self.error("expected void return type for kernel function")

    def verify_context(self) -> None:
        verify_symbol(self)
        self.verify_argument_attributes()
        if not self.body.blocks:
            raise self.error("expected body with at least one block")
        arguments, inputs = self.body.blocks[0].arguments, self.signature.inputs
        if len(arguments) < (least := len(inputs) + self.workgroup_count):
            raise self.error(f"expected at least {least} arguments to body region")
        for position, type in enumerate(inputs):
            if arguments[position].type != type:
                raise self.error(
                    f"expected body region argument #{position} to be of type '{type}', "
                    f"got '{arguments[position].type}'"
                )
        self.verify_attributions()

    def print(self, printer: OpPrinter) -> None:
        self.print_signature(printer)
        lists = self.workgroup_attrib_attrs, self.private_attrib_attrs
        printer.write(self.show_attributions(printer, *lists) + " kernel" * self.is_kernel)
        self.print_body(
            printer, (KERNEL, WORKGROUP_COUNT, "workgroup_attrib_attrs", "private_attrib_attrs")
        )


def _kernel_attributes(is_kernel: bool, workgroup_count: int) -> Attributes:
    return {WORKGROUP_COUNT: IntegerAttr(workgroup_count), **({KERNEL: UNIT} if is_kernel else {})}


@register_op
class ReturnOp(FunctionReturn):
    name = "gpu.return"
    parents = ("gpu.func",)

    def wrong_count(self, function: FunctionOp) -> VerifyError:
        note = Note("return type declared here", function.span)
        return self.error(f"expected {len(function.signature.results)} result operands", note)

    def wrong_type(self, position: int, cause: SignatureMismatch) -> VerifyError:
        return self.error(
            f"unexpected type `'{cause.value.type}'' for operand #{position}", cause=cause
        )


def _verify_dialect_attribute(op: Operation, name: str) -> None:
    if name == CONTAINER and op.name != "builtin.module" and op.attributes[name] == UNIT:
        message = f"expected '{name}' attribute to be attached to 'builtin.module'"
        raise op.error(message, prefixed=False)
    if name.removeprefix("gpu.") in KNOWN_SIZES.values():
        if not I32_ARRAY_ATTR.holds(op.attributes[name]):
            raise op.error(f"{name} must be a dense i32 array")
        if not _SIZES.holds(op.attributes[name]):
            raise op.error(f"{name} must contain exactly 3 elements")


registry.attribute_checks["gpu"] = _verify_dialect_attribute
