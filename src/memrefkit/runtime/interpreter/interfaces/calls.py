"""Running calls, and the ops that name a function or a global."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from functools import partial
from typing import Any

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, GlobalLike, SymbolReference
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.host.library import Call, library_function
from memrefkit.runtime.interpreter.host.python_functions import PythonFunction
from memrefkit.runtime.interpreter.interfaces.allocations import belongs_to_block
from memrefkit.runtime.interpreter.values.globals import new_global


def _function(compiler: Compiler, definition: Operation | None, name: str) -> str:
    if not isinstance(definition, FunctionLike):
        raise Unsupported(f"it is not known what @{name} is")
    if not definition.is_declaration:
        return compiler.program.function(definition, compiler.mode)
    signature = definition.signature
    call: Call
    if external := compiler.program.options.externals.get(name):
        call = PythonFunction(external, definition, signature.inputs, signature.results)
    else:
        call = library_function(
            name, signature, compiler.program.output, compiler.program.options.clock
        )

    def frame(*arguments: Any) -> Generator[Any, Any, Sequence[Any]]:
        yield from ()
        return call(arguments)

    return compiler.code.constant(frame)


@runs(CallLike, alone=True)
def _call(compiler: Compiler, op: CallLike) -> None:
    if isinstance(target := op.call_target, Value):
        function = compiler.name(target)
    else:
        definition = compiler.program.symbols.lookup(op, target.root)
        function = _function(compiler, definition, target.root)
    compiler.call(function, compiler.names(op.call_arguments), op.results)


@runs(SymbolReference)
def _reference(compiler: Compiler, op: SymbolReference) -> None:
    program = compiler.program
    definition = op.definition(program.symbols)
    if not isinstance(definition, GlobalLike):
        compiler.define(op.results[0], _function(compiler, definition, op.reference.root))
        return
    if belongs_to_block(compiler, op.results[0]):
        new = partial(new_global, definition, None)
        new()  # to refuse it now, if it cannot be made
        compiler.apply(op, partial(compiler.device.of_block, definition, new))
    else:
        compiler.define(op.results[0], compiler.code.constant(program.memory_of(definition)))
