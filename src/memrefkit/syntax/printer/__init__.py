"""IR to text, byte for byte as `mlir-opt` 22 prints it."""

from memrefkit.syntax.printer.ops import print_op

__all__ = ["print_op"]
