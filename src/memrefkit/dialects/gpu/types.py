"""The types of the gpu dialect, and its memory spaces."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from memrefkit.dialects.gpu_attributes import ADDRESS_SPACE
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import quote
from memrefkit.ir.builtin.types import DialectType
from memrefkit.ir.constraints import exactly
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import Directive
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Show, Type

ASYNC_TOKEN = DialectType("!gpu.async.token")
ASYNC_TOKEN_TYPE = exactly(ASYNC_TOKEN, "async token type")

# The last three are from before release 17.
_HANDLES = "dntensor", "spgemmop", "spmat", "dnmat", "dnvec", "env"
registry.names_without_body.update(
    [ASYNC_TOKEN.text, *[f"!gpu.sparse.{kind}_handle" for kind in _HANDLES]]
)

WORKGROUP = ADDRESS_SPACE.attribute("workgroup")
PRIVATE = ADDRESS_SPACE.attribute("private")


class MMAMatrixType(Type):
    """A matrix that the lanes of a subgroup hold together. `operand` is its role in `A * B + C`."""

    name = "gpu.mma_matrix"

    def __init__(self, shape: Iterable[int], element_type: Type, operand: str) -> None:
        self.shape = tuple(shape)
        self.element_type = element_type
        self.operand = operand
        if operand not in ("AOp", "BOp", "COp"):
            raise VerifyError("operand expected to be one of AOp, BOp or COp")
        if len(self.shape) != 2:
            raise VerifyError("MMAMatrixType must have exactly two dimensions")
        if str(element_type) not in ("si8", "ui8", "i32", "si32", "ui32", "f16", "f32", "f64"):
            raise VerifyError("MMAMatrixType elements must be SI8, UI8, I32, F16, F32, or F64")

    def _fields(self) -> tuple[object, ...]:
        return self.shape, self.element_type, self.operand

    def format(self, show: Show) -> str:
        rows, columns = self.shape
        return f"!gpu.mma_matrix<{rows}x{columns}x{show(self.element_type)}, {quote(self.operand)}>"


def _parse_matrix(body: Any) -> MMAMatrixType:
    dimensions, element_type, operand = body
    shape = dimensions.shape if dimensions else ()
    if not all(isinstance(size, int) for size in shape) or (dimensions and dimensions.scalable):
        raise SyntaxFault("expected static shape", "<")
    return MMAMatrixType(shape, element_type, operand)


registry.register_body(
    "!gpu.mma_matrix", Directive("gpu_matrix_body", _parse_matrix, None, ['<1x1xf32, "AOp">'])
)
