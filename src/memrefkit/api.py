"""The names that `import memrefkit` offers."""

from importlib import import_module
from typing import TYPE_CHECKING

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.builtin.attributes import (
    AffineMapAttr,
    ArrayAttr,
    DenseArrayAttr,
    DictionaryAttr,
    FloatAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    UnitAttr,
)
from memrefkit.ir.builtin.locations import CallSiteLoc, FileLoc, FusedLoc, Loc, NameLoc, UnknownLoc
from memrefkit.ir.builtin.memref_type import (
    BaseMemRefType,
    MemRefType,
    StridedLayout,
    UnrankedMemRefType,
)
from memrefkit.ir.builtin.types import (
    BF16,
    F16,
    F32,
    F64,
    I1,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    BaseTensorType,
    ComplexType,
    FloatType,
    FunctionType,
    IndexType,
    IntegerType,
    TensorType,
    UnrankedTensorType,
    VectorType,
)
from memrefkit.ir.constraints import (
    ANY_ATTR,
    ANY_MEMREF,
    ANY_TENSOR,
    ANY_TYPE,
    I64_ARRAY_ATTR,
    I64_ATTR,
    INDEX_TYPE,
    RANKED_MEMREF,
    RANKED_TENSOR,
    STRING_ATTR,
    UNIT_ATTR,
    Constraint,
    exactly,
)
from memrefkit.ir.core import Block, Operation, Region, Use, Value
from memrefkit.ir.diagnostics import (
    Diagnostic,
    MemrefkitError,
    Note,
    ParseError,
    RewriteError,
    VerifyError,
)
from memrefkit.ir.directives import Derived, Directive, element_type_of, same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum, DialectFlags, IntegerEnum
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import (
    BranchLike,
    Comparison,
    Edge,
    Flow,
    Forwarding,
    LoopLike,
    Range,
    Reduction,
    RegionChoice,
    WhileLike,
)
from memrefkit.ir.interfaces.effects import (
    Access,
    Allocate,
    Barrier,
    Borrow,
    Burst,
    Capture,
    Effect,
    Elements,
    Free,
    FreeOwned,
    MemoryEffect,
    Read,
    Require,
    SameSize,
    UnknownEffect,
    Write,
)
from memrefkit.ir.interfaces.quantities import (
    AffineResult,
    Largest,
    OffsetOf,
    SizeOf,
    Smallest,
    StrideOf,
)
from memrefkit.ir.interfaces.running import Runnable
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, GlobalLike, SymbolReference
from memrefkit.ir.interfaces.transforms import (
    Cast,
    Collapse,
    Expand,
    Reinterpret,
    Slice,
    Transform,
    Transpose,
    Within,
)
from memrefkit.ir.interfaces.values import Computation, DestinationStyle, ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import (
    Attr,
    DefaultAttr,
    Operand,
    OptionalAttr,
    OptionalOperand,
    OptionalResult,
    RegionField,
    Result,
    VariadicOperand,
    VariadicResult,
)
from memrefkit.ir.source import Location
from memrefkit.ir.syntax_fault import SyntaxFault
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout
from memrefkit.parsing import parse, parse_attribute, parse_file, parse_type

#: These import much that working with types alone does not need.
_LAZY = {
    "print_op": "syntax.printer",
    "DenseElementsAttr": "ir.builtin.dense",
    "ThreadBody": "ir.interfaces.threads",
    "Launch": "ir.interfaces.threads",
    "check": "checking",
    "compare": "comparing",
    "Facts": "facts.queries",
    "LiveRange": "facts.survey",
    "analyze": "facts.queries",
    "Builder": "rewriting.builder",
    "register_op": "rewriting.registration",
    "register_pass": "pass_manager.catalog",
    "PassError": "pass_manager.manager",
    "PassManager": "pass_manager.manager",
    "Pattern": "rewriting.patterns",
    "apply_patterns": "rewriting.patterns",
    "pattern": "rewriting.patterns",
    "Rewriter": "rewriting.rewriter",
    "clone": "rewriting.cloning",
}

if TYPE_CHECKING:
    from memrefkit.checking import check
    from memrefkit.comparing import compare
    from memrefkit.facts.queries import Facts, analyze
    from memrefkit.facts.survey import LiveRange
    from memrefkit.ir.builtin.dense import DenseElementsAttr
    from memrefkit.ir.interfaces.threads import Launch, ThreadBody
    from memrefkit.pass_manager.catalog import register_pass
    from memrefkit.pass_manager.manager import PassError, PassManager
    from memrefkit.rewriting.builder import Builder
    from memrefkit.rewriting.cloning import clone
    from memrefkit.rewriting.patterns import Pattern, apply_patterns, pattern
    from memrefkit.rewriting.registration import register_op
    from memrefkit.rewriting.rewriter import Rewriter
    from memrefkit.syntax.printer import print_op
else:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(import_module(f"memrefkit.{_LAZY[name]}"), name)


__all__ = [
    "ANY_ATTR",
    "ANY_MEMREF",
    "ANY_TENSOR",
    "ANY_TYPE",
    "BF16",
    "DYNAMIC",
    "F16",
    "F32",
    "F64",
    "I1",
    "I8",
    "I16",
    "I32",
    "I64",
    "I64_ARRAY_ATTR",
    "I64_ATTR",
    "INDEX",
    "INDEX_TYPE",
    "RANKED_MEMREF",
    "RANKED_TENSOR",
    "STRING_ATTR",
    "UNIT_ATTR",
    "Access",
    "AffineMap",
    "AffineMapAttr",
    "AffineResult",
    "Allocate",
    "Arithmetic",
    "ArrayAttr",
    "Attr",
    "Attribute",
    "Barrier",
    "BaseMemRefType",
    "BaseTensorType",
    "Block",
    "Borrow",
    "BranchLike",
    "Builder",
    "Burst",
    "CallLike",
    "CallSiteLoc",
    "Capture",
    "Cast",
    "Collapse",
    "Comparison",
    "ComplexType",
    "Computation",
    "ConstantLike",
    "Constraint",
    "DefaultAttr",
    "DenseArrayAttr",
    "DenseElementsAttr",
    "Derived",
    "DestinationStyle",
    "Diagnostic",
    "DialectEnum",
    "DialectFlags",
    "DictionaryAttr",
    "Directive",
    "Draft",
    "Edge",
    "Effect",
    "Elements",
    "Expand",
    "Facts",
    "FileLoc",
    "FloatAttr",
    "FloatType",
    "Flow",
    "Forwarding",
    "Free",
    "FreeOwned",
    "FunctionLike",
    "FunctionType",
    "FusedLoc",
    "GlobalLike",
    "IndexType",
    "IndexedAccess",
    "IntegerAttr",
    "IntegerEnum",
    "IntegerType",
    "Largest",
    "Launch",
    "Layout",
    "LiveRange",
    "Loc",
    "Location",
    "LoopIndex",
    "LoopLike",
    "MemRefType",
    "MemoryEffect",
    "MemrefkitError",
    "ModuleOp",
    "NameLoc",
    "Note",
    "OffsetOf",
    "OpPrinter",
    "OpaqueOp",
    "Operand",
    "Operation",
    "OptionalAttr",
    "OptionalOperand",
    "OptionalResult",
    "ParseError",
    "PassError",
    "PassManager",
    "Pattern",
    "Range",
    "Read",
    "Reduction",
    "Region",
    "RegionChoice",
    "RegionField",
    "Reinterpret",
    "Require",
    "Result",
    "RewriteError",
    "Rewriter",
    "Runnable",
    "SameSize",
    "SizeOf",
    "Slice",
    "Smallest",
    "StrideOf",
    "StridedLayout",
    "StringAttr",
    "StructuredOp",
    "SymbolRefAttr",
    "SymbolReference",
    "SyntaxFault",
    "TensorType",
    "ThreadBody",
    "Transform",
    "Transpose",
    "Type",
    "TypeAttr",
    "UnitAttr",
    "UnknownEffect",
    "UnknownLoc",
    "UnrankedMemRefType",
    "UnrankedTensorType",
    "Use",
    "Value",
    "VariadicOperand",
    "VariadicResult",
    "VectorType",
    "VerifyError",
    "ViewLike",
    "WhileLike",
    "Within",
    "Write",
    "analyze",
    "apply_patterns",
    "check",
    "clone",
    "compare",
    "element_type_of",
    "exactly",
    "parse",
    "parse_attribute",
    "parse_file",
    "parse_type",
    "pattern",
    "print_op",
    "register_op",
    "register_pass",
    "same_as",
]
