"""Running the ops of the func dialect."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from memrefkit.dialects import func
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.memref_type import BaseMemRefType
from memrefkit.runtime.interpreter.compiler import ALLOCAS, Compiler, Frame, Function, Step, runs
from memrefkit.runtime.interpreter.faults import ExecutionError, Fault, Unsupported
from memrefkit.runtime.interpreter.library import library_function

_MOST_NOTES = 8


def _function(compiler: Compiler, user: Operation, name: str) -> Function:
    program = compiler.program
    definition = program.symbols.lookup(user, name)
    if not isinstance(definition, func.FuncOp):
        raise Unsupported(f"@{name} is not a 'func.func'")
    if not definition.is_declaration:
        return program.function(definition)
    function = Function()
    function.call = library_function(name, definition.signature, program.output)
    return function


def _calling(op: Operation) -> Callable[[Function, Sequence[Any]], Sequence[Any]]:
    def call(function: Function, arguments: Sequence[Any]) -> Sequence[Any]:
        try:
            return function.call(arguments)
        except ExecutionError as error:
            if len(error.diagnostic.notes) < _MOST_NOTES:
                error.diagnostic.notes.append(Note("called from here", op.span))
            raise error.with_traceback(None) from None

    return call


@runs("func.call")
def _call(compiler: Compiler, op: func.CallOp) -> Step:
    function, call = _function(compiler, op, op.callee.root), _calling(op)
    read = compiler.reader(op.operands)
    return compiler.step(op, lambda frame: call(function, read(frame)))


@runs("func.call_indirect")
def _call_indirect(compiler: Compiler, op: func.CallIndirectOp) -> Step:
    callee, read, call = compiler.slot(op.callee), compiler.reader(op.arguments), _calling(op)
    return compiler.step(op, lambda frame: call(frame[callee], read(frame)))


@runs("func.constant")
def _constant(compiler: Compiler, op: func.ConstantOp) -> None:
    compiler.define(op.result, _function(compiler, op, op.value.root))


@runs("func.return")
def _return(compiler: Compiler, op: func.ReturnOp) -> Step | None:
    memrefs = [value for value in op.operands if isinstance(value.type, BaseMemRefType)]
    read = compiler.reader(memrefs)

    def step(frame: Frame) -> None:
        for memref in read(frame):
            allocation = memref.window.allocation
            if allocation in (frame[ALLOCAS] or ()):
                message = "returns the function's own stack memory"
                raise Fault("escaping-alloca", message, *allocation.history)

    return step if memrefs else None
