"""The attributes that tell bufferization about an op, or about a function's arguments."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import AffineMapAttr, DialectAttr, StringAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, StridedLayout
from memrefkit.ir.constraints import BOOL_ATTR
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.effects import Allocate, Free
from memrefkit.ir.interfaces.symbols import FunctionLike

_ACCESSES = "none", "read", "write", "read-write"


def verify_argument_attribute(function: FunctionLike, name: str, value: Attribute) -> None:
    problem = None
    if name == "bufferization.writable":
        if not BOOL_ATTR.holds(value):
            problem = f"'{name}' is expected to be a boolean attribute"
        elif function.is_declaration:
            problem = f"'{name}' is invalid on external functions"
    elif name == "bufferization.access":
        if not isinstance(value, StringAttr):
            problem = f"'{name}' is expected to be a string attribute"
        elif value.value not in _ACCESSES:
            problem = f"invalid value for '{name}'"
    elif name == "bufferization.buffer_layout":
        is_layout = isinstance(value, AffineMapAttr | StridedLayout | DialectAttr)
        problem = None if is_layout else f"'{name}' is expected to be a memref layout attribute"
    else:
        # MLIR names this attribute whichever it has met.
        problem = (
            "attribute 'bufferization.buffer_layout' not supported as a region arg attribute by "
            "the bufferization dialect"
        )
    if problem:
        raise function.error(problem, prefixed=False)


def verify_dialect_attribute(op: Operation, name: str) -> None:
    if name == "bufferization.manual_deallocation":
        if op.is_well_formed and not op.regions and not _allocates_or_frees(op):
            raise op.error(
                f"attribute '{name}' can be used only on ops that have an allocation and/or free "
                "side effect"
            )
    elif name != "bufferization.escape":  # which earlier releases have
        raise op.error(
            f"attribute '\"{name}\"' not supported as an op attribute by the bufferization dialect",
            prefixed=False,
        )


def _allocates_or_frees(op: Operation) -> bool:
    try:
        op.verify_types()
    except VerifyError:
        return True  # its effects are not defined, and it has an error of its own
    return any(
        isinstance(effect, Allocate | Free) and isinstance(effect.value.type, BaseMemRefType)
        for effect in op.effects()
    )
