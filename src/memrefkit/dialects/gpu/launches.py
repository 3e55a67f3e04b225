"""Ops that start threads."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Self

from memrefkit.dialects.common import Attributes, types_of, with_inherent
from memrefkit.dialects.control_flow import Assignments, show_assignments
from memrefkit.dialects.func import SignatureMismatch
from memrefkit.dialects.gpu import kernels
from memrefkit.dialects.gpu.asynchronous import ASYNC, AsyncOp, parse_async, show_async
from memrefkit.dialects.gpu.attributions import WORKGROUP_COUNT, AttributingOp, attributions
from memrefkit.dialects.gpu.older import with_later_word, with_segments
from memrefkit.dialects.gpu.types import ASYNC_TOKEN, ASYNC_TOKEN_TYPE
from memrefkit.dialects.regions import new_body
from memrefkit.dialects.signatures import Parameter
from memrefkit.ir.builtin.attributes import UNIT, IntegerAttr, SymbolRefAttr
from memrefkit.ir.builtin.types import I32, I64, INDEX
from memrefkit.ir.constraints import FLAT_SYMBOL_ATTR, I32_TYPE, INDEX_TYPE, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.directives import Directive, same_as
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.threads import KERNEL, Coordinate, Launch, is_kernel
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    RegionField,
    VariadicOperand,
    segment_sizes,
)
from memrefkit.ir.symbols import SymbolTables

#: `(%x, %y, %z) in (%size_x = %a, %size_y = %b, %size_z = %c)`
_Level = tuple[Sequence[str], Assignments]

#: What the block arguments of a launch are, three at a time; the last two only with clusters.
_COORDINATES: Sequence[Coordinate] = (
    *("block_id", "thread_id", "grid_dim", "block_dim"),
    *("cluster_id", "cluster_dim_blocks"),
)
_SIZE = Constraint(
    "index or 32-bit signless integer or 64-bit signless integer",
    Type,
    lambda type: type in (INDEX, I32, I64),
)


def _segments(dependencies: int, has_clusters: bool, has_bytes: bool, *rest: int) -> Attributes:
    sizes = dependencies, *[1] * 6, *[int(has_clusters)] * 3, int(has_bytes), *rest
    return {SEGMENT_SIZES: segment_sizes(*sizes)}


class LaunchingOp(AsyncOp, Launch):
    grid_x = Operand(INDEX_TYPE)
    grid_y = Operand(INDEX_TYPE)
    grid_z = Operand(INDEX_TYPE)
    block_x = Operand(INDEX_TYPE)
    block_y = Operand(INDEX_TYPE)
    block_z = Operand(INDEX_TYPE)
    cluster_x = OptionalOperand(INDEX_TYPE)
    cluster_y = OptionalOperand(INDEX_TYPE)
    cluster_z = OptionalOperand(INDEX_TYPE)
    shared_size = OptionalOperand(I32_TYPE)
    token = OptionalResult(ASYNC_TOKEN_TYPE)

    @property
    def grid_size(self) -> Sequence[Value]:
        return self.grid_x, self.grid_y, self.grid_z

    @property
    def block_size(self) -> Sequence[Value]:
        return self.block_x, self.block_y, self.block_z

    @property
    def cluster_size(self) -> Sequence[Value]:
        x, y, z = self.cluster_x, self.cluster_y, self.cluster_z
        return (x, y, z) if x and y and z else ()

    @property
    def shared_bytes(self) -> Value | None:
        return self.shared_size


@register_op
class LaunchOp(LaunchingOp, AttributingOp):
    name = "gpu.launch"

    module = OptionalAttr(FLAT_SYMBOL_ATTR)
    function = OptionalAttr(FLAT_SYMBOL_ATTR)
    body = RegionField()

    @classmethod
    def build(
        cls,
        grid_size: Sequence[Value],
        block_size: Sequence[Value],
        *,
        workgroup: Sequence[Type] = (),
        private: Sequence[Type] = (),
    ) -> Self:
        """A launch whose body has only its terminator."""
        attributes = {**_segments(0, False, False), WORKGROUP_COUNT: IntegerAttr(len(workgroup))}
        body = new_body([*[INDEX] * 12, *workgroup, *private], TerminatorOp())
        return cls([*grid_size, *block_size], (), attributes, [body])

    @property
    def first_attribution(self) -> int:
        return 18 if self.cluster_size else 12

    def coordinates(self) -> Mapping[Value, tuple[Coordinate, int]]:
        arguments = self.body.blocks[0].arguments[: self.first_attribution]
        return {one: (_COORDINATES[at // 3], at % 3) for at, one in enumerate(arguments)}

    @classmethod
    def parse(
        cls,
        waiting: object,
        clusters: _Level | None,
        blocks: _Level,
        threads: _Level,
        shared_size: str | None,
        module: str | None,
        function: str | None,
        workgroup: Sequence[Parameter] | None,
        private: Sequence[Parameter] | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        token, dependencies = parse_async(waiting)
        levels = [blocks, threads, *([clusters] if clusters else [])]
        for count in [*[len(pairs) for _, pairs in levels], max(len(threads[0]), 3)]:
            if count != 3:
                raise SyntaxFault("expected ','" if count < 3 else "expected ')'", "(")
        # MLIR leaves a missing id with no name, and drops one too many for blocks and clusters.
        ids = [[*names, "", "", ""][:3] for names, _ in levels]
        counts = [[name for name, _ in pairs] for _, pairs in levels]
        names = [name for row in (*ids[:2], *counts[:2], *ids[2:], *counts[2:]) for name in row]
        memory = [*(workgroup or ()), *(private or ())]
        if any(entry[2] is not None for entry in memory):
            raise SyntaxFault("expected ')' in argument list", "{")
        sizes = [size for _, pairs in levels for _, size in pairs]
        shared = [shared_size] if shared_size else []
        attributes = with_inherent(
            written,
            module=None if module is None else SymbolRefAttr(module),
            function=None if function is None else SymbolRefAttr(function),
            workgroup_attributions=IntegerAttr(len(workgroup or ())),
            **_segments(len(dependencies), bool(clusters), bool(shared)),
        )
        return Draft(
            [*dependencies, *sizes, *shared],
            [*[ASYNC_TOKEN] * len(dependencies), *[INDEX] * len(sizes), *[I32] * len(shared)],
            [token] if token else (),
            attributes,
            (body,),
            [*[Argument(name, INDEX) for name in names], *attributions(memory)],
        )

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        if SEGMENT_SIZES not in draft.attributes and len(draft.operands) in (6, 7):
            groups = segment_sizes(*[1] * 6, len(draft.operands) - 6)
            draft = draft.replace(attributes={**draft.attributes, SEGMENT_SIZES: groups})
        return with_segments(draft, 11, {7: (*range(1, 7), 10), 8: (*range(7), 10)})

    def verify_types(self) -> None:
        if not self.cluster_size and (self.cluster_x or self.cluster_y or self.cluster_z):
            raise self.error("cluster size must be all present")

    def verify_context(self) -> None:
        least = self.first_attribution + self.workgroup_count
        if not self.body.blocks or len(self.body.blocks[0].arguments) < least:
            raise self.error("unexpected number of region arguments")

    def verify_regions(self) -> None:
        self.verify_attributions()
        for block in self.body.blocks:
            last = block.last
            if last and not last.successors and not isinstance(last, TerminatorOp | OpaqueOp):
                raise last.error(
                    "expected 'gpu.terminator' or a terminator with successors",
                    Note("in 'gpu.launch' body region", self.span),
                    prefixed=False,
                )

    def print(self, printer: OpPrinter) -> None:
        if waiting := show_async(printer, self.token, self.dependencies):
            printer.write(f" {waiting}")
        arguments = self.body.blocks[0].arguments
        for word, ids, counts, sizes in (
            ("clusters", 12, 15, self.cluster_size),
            ("blocks", 0, 6, self.grid_size),
            ("threads", 3, 9, self.block_size),
        ):
            if sizes:
                start = f" {word}({printer.values(arguments[ids : ids + 3])}) in "
                printer.write(show_assignments(printer, start, arguments[counts:], sizes))
        if self.shared_size:
            printer.write(f" dynamic_shared_memory_size {printer.value(self.shared_size)}")
        for word, symbol in ("module", self.module), ("function", self.function):
            printer.write(f" {word}({symbol})" if symbol else "")
        printer.write(f"{self.show_attributions(printer)} ")
        printer.region(self.body, arguments=False)
        printer.write(printer.attributes(self, ("module", "function", WORKGROUP_COUNT)))


@register_op
class TerminatorOp(Operation):
    name = "gpu.terminator"
    is_terminator = True
    parents = ("gpu.launch",)
    assembly_format = "attr-dict"

    @classmethod
    def build(cls) -> Self:
        return cls()


def _show_size_type(printer: OpPrinter, type: Type) -> str:
    return "" if type == INDEX else f": {printer.show(type)}"


def _parse_arguments(written: Any) -> tuple[Sequence[str], Sequence[Type]]:
    return [name for name, _ in written or ()], [type for _, type in written or ()]


def _show_arguments(printer: OpPrinter, values: Sequence[Value], types: object) -> str:
    typed = [f"{printer.value(value)} : {printer.show(value.type)}" for value in values]
    return f"args({', '.join(typed)})" if values else ""


@register_op
class LaunchFuncOp(LaunchingOp, CallLike):
    """MLIR holds its operands to the kernel's signature only directly in a function's body."""

    name = "gpu.launch_func"

    kernel = Attr(Constraint("symbol reference attribute", SymbolRefAttr))
    grid_x = Operand(_SIZE)
    grid_y = Operand(_SIZE, same_as("grid_x"))
    grid_z = Operand(_SIZE, same_as("grid_x"))
    block_x = Operand(_SIZE, same_as("grid_x"))
    block_y = Operand(_SIZE, same_as("grid_x"))
    block_z = Operand(_SIZE, same_as("grid_x"))
    cluster_x = OptionalOperand(_SIZE, same_as("grid_x"))
    cluster_y = OptionalOperand(_SIZE, same_as("grid_x"))
    cluster_z = OptionalOperand(_SIZE, same_as("grid_x"))
    arguments = VariadicOperand()
    stream = OptionalOperand()

    size_type = Directive('[":" type]', lambda type: type or INDEX, _show_size_type, [""])
    typed_arguments = Directive(
        '["args" gpu_argument_list]', _parse_arguments, _show_arguments, ["args(%v : f32)", ""]
    )
    assembly_format = f"""
        {ASYNC} (`<` $stream^ `:` type($stream) `>`)? $kernel
        (`clusters` `in` ` ` `(` $cluster_x^ `,` $cluster_y `,` $cluster_z `)`)?
        `blocks` `in` ` ` `(` $grid_x `,` $grid_y `,` $grid_z `)`
        `threads` `in` ` ` `(` $block_x `,` $block_y `,` $block_z `)`
        custom<size_type>(type($grid_x)) (`dynamic_shared_memory_size` $shared_size^)?
        accepts(`cooperative` $keyword)
        custom<typed_arguments>($arguments, type($arguments)) attr-dict
    """

    @classmethod
    def build(
        cls,
        kernel: kernels.FuncOp,
        grid_size: Sequence[Value],
        block_size: Sequence[Value],
        arguments: Sequence[Value] = (),
        *,
        after: Sequence[Value] | None = None,
    ) -> Self:
        """The kernel must be in its module. With `after`, the launch is asynchronous."""
        module, name = kernel.parent_op, kernel.symbol_name
        if not isinstance(module, kernels.ModuleOp) or name is None:
            raise kernel.error("expects parent op 'gpu.module'")
        attributes = with_inherent(
            _segments(len(after or ()), False, False, len(arguments), 0),
            kernel=SymbolRefAttr(module.sym_name.value, [name]),
        )
        return cls._after(after, [*grid_size, *block_size, *arguments], attributes)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        older = {8: (*range(7), 11), 9: (*range(7), 10, 11), 10: (*range(7), 10, 11, 12)}
        return with_segments(draft, 13, older)

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        return with_later_word(draft, "keyword", "cooperative")

    @property
    def call_target(self) -> SymbolRefAttr:
        return self.kernel

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments

    effects = Operation.effects

    def verify_types(self) -> None:
        if len(set(types_of([*self.grid_size, *self.block_size]))) > 1:
            raise self.error(
                "failed to verify that all of {gridSizeX, gridSizeY, gridSizeZ, blockSizeX, "
                "blockSizeY, blockSizeZ} have same type"
            )
        if len(set(types_of(self.cluster_size))) > 1:
            raise self.error("expects types of the cluster dimensions must be the same")

    def verify_symbols(self, symbols: SymbolTables) -> None:
        around = list(self.ancestors())
        module = next((op for op in around if op.name == "builtin.module"), None)
        if module is None:
            raise self.error("expected to belong to a module")
        if module.attributes.get(kernels.CONTAINER) == UNIT:
            if around.index(module) == 1:
                self._verify_kernel(symbols)
        elif not (symbols.is_partial and module.parent is None):
            raise self.error(
                "expected the closest surrounding module to have the "
                f"'{kernels.CONTAINER}' attribute"
            )

    def _verify_kernel(self, symbols: SymbolTables) -> None:
        name = self.kernel
        container, kernel = symbols.lookup(self, name.root), symbols.resolve(self, name)
        if isinstance(container, OpaqueOp) or isinstance(kernel, OpaqueOp):
            return
        if container is None:
            raise self.error(f"kernel container '{name.root}' is undefined")
        if not isinstance(container, kernels.ModuleOp):
            raise self.error(f"kernel module '{name.root}' is undefined")
        if kernel is None:
            raise self.error(f"kernel function '{name}' is undefined")
        if not isinstance(kernel, FunctionLike):
            note = Note("see the kernel definition here", kernel.span)
            raise self.error(f"referenced kernel '{name}' is not a function", note)
        if not is_kernel(kernel):
            raise self.error(f"kernel function is missing the '{KERNEL}' attribute")
        if not isinstance(kernel, kernels.FuncOp):
            return
        arguments, inputs = self.arguments, kernel.signature.inputs
        if len(arguments) != len(inputs):
            raise self.error(f"got {len(arguments)} kernel operands but expected {len(inputs)}")
        for position, (value, type) in enumerate(zip(arguments, inputs, strict=True)):
            if value.type != type:
                raise self.error(
                    f"type of function argument {position} does not match",
                    cause=SignatureMismatch(value, type, kernel),
                )
