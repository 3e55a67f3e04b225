"""The attributes that tell bufferization about a function's arguments."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import AffineMapAttr, DialectAttr, StringAttr
from memrefkit.ir.builtin.memref_type import StridedLayout
from memrefkit.ir.constraints import BOOL_ATTR
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.symbols import FunctionLike

_ACCESSES = "none", "read", "write", "read-write"


def verify_argument_attribute(function: FunctionLike, name: str, value: Attribute) -> None:
    """Other names pass, since other releases have them."""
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
    if problem:
        raise function.error(problem, prefixed=False)
