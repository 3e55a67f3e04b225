"""An op of your own, and a pass that lowers it: memref-opt input.mlir --load dma_dialect.py"""

from collections.abc import Mapping

import memrefkit as mk


@mk.register_op
class SendOp(mk.Operation):
    """`dma.send %source to %target channel 1 : memref<4xf32>, memref<4xf32, 1>`"""

    name = "dma.send"

    source = mk.Operand(mk.RANKED_MEMREF)
    target = mk.Operand(mk.RANKED_MEMREF)
    channel = mk.Attr(mk.I64_ATTR)

    def verify_types(self) -> None:
        source, target = self.source.type, self.target.type
        if (source.shape, source.element_type) != (target.shape, target.element_type):
            raise self.error("needs two buffers of one shape and element type")
        if not source.is_contiguous:
            raise self.error(f"needs a contiguous source, but got '{source}'")

    # The rest is optional. Without it, the op is written in the generic form.

    syntax = 'VALUE "to" VALUE "channel" integer [attribute_list] ":" type "," type'

    @classmethod
    def parse(
        cls,
        source: str,
        target: str,
        channel: int,
        attributes: Mapping[str, mk.Attribute] | None,
        source_type: mk.Type,
        target_type: mk.Type,
    ) -> mk.Draft:
        return mk.Draft(
            operands=[source, target],
            operand_types=[source_type, target_type],
            attributes={**(attributes or {}), "channel": mk.IntegerAttr(channel)},
        )

    def print(self, printer: mk.OpPrinter) -> None:
        printer.write(
            f" {printer.value(self.source)} to {printer.value(self.target)}"
            f" channel {self.channel.value}{printer.attributes(self, ['channel'])}"
            f" : {printer.types(self.operands)}"
        )


@mk.register_pass
def lower_dma(module: mk.ModuleOp) -> None:
    """Turn each dma.send into a memref.copy."""
    rewriter = mk.Rewriter()
    for op in module.walk(SendOp):
        rewriter.before(op).copy(op.source, op.target)
        rewriter.erase(op)
