"""Reading and writing elements."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.memref.base import memref_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import F32, VectorType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.effects import Access, Burst, Elements, Write
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.interfaces.quantities import numbers
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.memory import WRITTEN, Closed

#: Python compiles a sum by recursion.
_MOST_INDICES = 64
#: To compile an access that is written out takes as long as to run it some hundreds of times.
_MOST_LINES = 10_000


def access(compiler: Compiler, effect: Access) -> None:
    """One that has no data, such as the signal of a DMA, is only checked."""
    code, memref, elements, data = compiler.code, effect.value, effect.elements, effect.data
    name, is_write = compiler.name(memref), isinstance(effect, Write)
    if (is_write and data is None) or not isinstance(memref.type, BaseMemRefType):
        raise Unsupported
    if elements is None and data is None:
        code.line(f"{name}.check_all()")
        return
    if not isinstance(elements, Elements) or not elements.is_plain:
        raise Unsupported
    indices = subscripts(compiler, memref, elements)
    if effect.alignment:
        alignment = code.constant(effect.alignment)
        code.line(f"{name}.check_alignment({alignment}, {tuple_of(indices)}, {is_write})")
    if data is not None and isinstance(data.type, VectorType):
        from memrefkit.runtime.interpreter.dialects.vector.blocks import access_block

        access_block(compiler, effect, data, indices)
    elif elements.extents:
        raise Unsupported
    elif data is None:
        code.line(f"{name}.position({tuple_of(indices)})")
    elif data.type != memref.type.element_type:
        raise Unsupported
    else:
        (write_store if is_write else write_load)(compiler, memref, indices, compiler.name(data))


def subscripts(compiler: Compiler, memref: Value, elements: Elements | Burst) -> list[str]:
    if not isinstance(memref.type, MemRefType) or len(elements.indices) != memref.type.rank:
        raise Unsupported("it does not have a subscript for each dim")
    return numbers(compiler, elements.indices)


# One element. Most of a run's time is spent here, so in a loop the usual case is written out. On
# any doubt it takes the long way, through `MemRef`, which says what is wrong.


def _locate(compiler: Compiler, memref: Value, indices: Sequence[str]) -> tuple[str, str, str]:
    """The window, the element's position in it, and the start of a test that it is in bounds."""
    window, (sizes, strides, offset) = compiler.descriptor(memref)
    code, dims = compiler.code, list(zip(indices, sizes, strides, strict=True))

    def position(dims: Sequence[tuple[str, str, str]]) -> str:
        return " + ".join([offset, *(f"{index} * {stride}" for index, _, stride in dims)])

    def tests(dims: Sequence[tuple[str, str, str]]) -> list[str]:
        return [f"0 <= {index} < {size}" for index, size, _ in dims]

    fixed = [dim for dim in dims if compiler.is_invariant(dim[0])]
    if fixed and compiler.is_invariant(compiler.name(memref)):
        in_bounds, dims = " and ".join(tests(fixed)), [dim for dim in dims if dim not in fixed]
        window = compiler.before_loop(f"{window} if {in_bounds} else {code.constant(Closed)}")
        offset = compiler.before_loop(position(fixed))
    in_bounds = "".join(f"{test} and " for test in tests(dims))
    return window, code.named(position(dims)) if dims else offset, in_bounds


def _is_worth_writing_out(compiler: Compiler, indices: Sequence[str]) -> bool:
    is_small = len(indices) <= _MOST_INDICES and len(compiler.code.ops) <= _MOST_LINES
    return compiler.is_in_loop and is_small


def write_load(compiler: Compiler, memref: Value, indices: Sequence[str], result: str) -> None:
    code, load = compiler.code, f"{compiler.name(memref)}.load({tuple_of(indices)})"
    if not _is_worth_writing_out(compiler, indices):
        code.line(f"{result} = {load}")
        return
    window, position, in_bounds = _locate(compiler, memref, indices)
    is_plain = f"{in_bounds}({window}.is_written or {window}.marks[{position}] == {WRITTEN})"
    if compiler.mode == "serial":
        code.line(f"{result} = {window}.plain_cells[{position}] if {is_plain} else {load}")
    else:
        races, stamp = code.constant(compiler.program.races), code.new_name()
        with code.block(f"if {is_plain}"):
            code.line(f"{result} = {window}.plain_cells[{position}]")
            # Nothing is new if this iteration has read it, or the outermost loop has only read it.
            code.line(
                f"if ({stamp} := {window}.reads[{position}]) < {races}.own "
                f"and not {window}.writes[{position}] < {races}.start <= {stamp} < {races}.outer "
                f"and {races}.read({window}, {position}): {races}.refuse({tuple_of(indices)})"
            )
        code.line(f"else: {result} = {load}")
    if memref_type(memref).element_type == F32:
        code.line(f"if {result} != {result}: {result} = {load}")


def write_store(compiler: Compiler, memref: Value, indices: Sequence[str], value: str) -> None:
    code, store = compiler.code, f"{compiler.name(memref)}.store({tuple_of(indices)}, {value})"
    if not _is_worth_writing_out(compiler, indices):
        code.line(store)
        return
    window, position, in_bounds = _locate(compiler, memref, indices)
    is_number = f" and {value} == {value}" * (memref_type(memref).element_type == F32)
    with code.block(f"if {in_bounds}{window}.writable{is_number}"):
        if compiler.mode != "serial":
            races = code.constant(compiler.program.races)
            is_new = [f"{window}.{one}[{position}] < {races}.own" for one in ("writes", "reads")]
            code.line(
                f"if ({' or '.join(is_new)}) and {races}.write({window}, {position}, {value}): "
                f"{races}.refuse({tuple_of(indices)})"
            )
        code.line(f"{window}.plain_cells[{position}] = {value}")
        code.line(f"if not {window}.is_written: {window}.marks[{position}] = {WRITTEN}")
    code.line(f"else: {store}")
