"""The names that `import memrefkit` offers."""

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Block, Operation, Region, Use, Value
from memrefkit.ir.diagnostics import (
    Diagnostic,
    MemrefkitError,
    ParseError,
    RewriteError,
    VerifyError,
)
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.memref_type import MemRefType, StridedLayout, UnrankedMemRefType
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.registry import register_op
from memrefkit.ir.source import Location
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.parsing import parse, parse_attribute, parse_file, parse_type

__all__ = [
    "DYNAMIC",
    "Attribute",
    "Block",
    "Diagnostic",
    "Location",
    "MemRefType",
    "MemrefkitError",
    "ModuleOp",
    "OpaqueOp",
    "Operation",
    "ParseError",
    "Region",
    "RewriteError",
    "StridedLayout",
    "Type",
    "UnrankedMemRefType",
    "Use",
    "Value",
    "VerifyError",
    "parse",
    "parse_attribute",
    "parse_file",
    "parse_type",
    "register_op",
]
