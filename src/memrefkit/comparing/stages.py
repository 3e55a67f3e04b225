"""The whole module at each stage, from files, modules and the dumps of pass logs."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from memrefkit.comparing import stage_name
from memrefkit.comparing.symbols import Symbols
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.source import Source
from memrefkit.syntax.chunks import Chunk, may_be_log, split_as_mlir_does, split_for_checking
from memrefkit.syntax.logs import as_log
from memrefkit.syntax.reader import Reading, read

_MOST_SAMPLES, _MOST_SAMPLED_CHARACTERS = 64, 2_000_000


class Stage(NamedTuple):
    """It holds until the next one is asked for, which may change the module."""

    #: A path, or the words of a dump's header.
    name: str
    symbols: Symbols
    is_dump: bool = False
    #: The file that has this module and nothing else.
    path: str | None = None
    #: The op that a dump has put into the module; None if all of it is new.
    shown: Operation | None = None
    #: Why it cannot be compared at all.
    problem: str | None = None

    @property
    def function(self) -> str | None:
        """The name of the function of the outermost module, if it is a dump of just that."""
        is_outermost = self.shown and self.shown.parent_op is self.symbols.module
        return (
            self.shown.symbol_name
            if is_outermost and isinstance(self.shown, FunctionLike)
            else None
        )

    def shows(self, name: str) -> bool:
        """Whether it has anything to say of a function: a dump of another one has not."""
        functions = self.symbols.named(name)
        if not (functions and self.shown) or self.shown in functions[0].ancestors():
            return True
        around = {self.shown, *self.shown.ancestors()}
        return not around.isdisjoint(self.symbols.reached(functions[0]))


class _Text(NamedTuple):
    source: Source
    chunk: Chunk
    name: str
    is_dump: bool = False

    @property
    def text(self) -> str:
        return self.source.text[self.chunk.start : self.chunk.end].strip()

    def read(self) -> Reading:
        return read(self.source, self.chunk.start, self.chunk.end, self.is_dump)


class Pipeline:
    def __init__(self, steps: Sequence[_Text | Operation]) -> None:
        self._steps = steps
        self._readings: dict[int, Reading] = {}

    def __len__(self) -> int:
        return len(self._steps)

    def sample(self) -> Iterator[Operation]:
        """The IR of some stages, spread over all of them."""
        stride, room = -(-len(self) // _MOST_SAMPLES), _MOST_SAMPLED_CHARACTERS
        for at, step in list(enumerate(self._steps))[:: -max(stride, 1)]:
            if isinstance(step, Operation):
                yield step
            elif room > 0:
                room -= step.chunk.end - step.chunk.start
                yield self._readings.setdefault(at, step.read()).module

    def __iter__(self) -> Iterator[Stage]:
        symbols: Symbols | None = None
        previous, stage = None, None
        for at, step in enumerate(self._steps):
            if isinstance(step, Operation):
                symbols, previous = Symbols(step), None
                yield Stage(stage_name(at, len(self)), symbols)
            elif stage and step.is_dump and previous == step.text and not _has_failed(step):
                yield stage._replace(name=step.name)
            else:
                stage = self._stage(at, step, symbols)
                symbols = stage.symbols if not stage.problem else symbols
                previous = step.text if step.is_dump and not _has_failed(step) else None
                yield stage

    def _stage(self, at: int, step: _Text, symbols: Symbols | None) -> Stage:
        reading = self._readings.pop(at, None) or step.read()
        module = reading.module
        is_file = not step.is_dump and step.chunk[:2] == (0, len(step.source.text))
        stage = Stage(
            step.name, Symbols(module), step.is_dump, step.source.path if is_file else None
        )
        if _has_failed(step):
            return stage._replace(problem="the pass failed")
        if reading.diagnostics:
            return stage._replace(problem=str(reading.as_mlir_reports[0]))
        part = _part_in(module, symbols) if step.is_dump else None
        if part is None:
            return stage
        symbols = symbols or self._first_module(at)
        problem = symbols.put(part)
        return stage._replace(symbols=symbols, shown=part, problem=problem)

    def _first_module(self, start: int) -> Symbols:
        """For a log that begins with dumps of functions: its earliest form of each symbol."""
        parts: dict[str | None, Operation] = {}
        heads, whole = set(), ModuleOp.build()
        for step in self._steps[start:]:
            if isinstance(step, Operation) or (head := step.text.partition("\n")[0]) in heads:
                continue
            heads.add(head)
            reading = step.read()
            if reading.diagnostics:
                continue
            if (part := _part_in(reading.module, None)) is None:
                whole = reading.module  # type: ignore[assignment]
                break
            parts.setdefault(part.symbol_name, part)
        symbols = Symbols(whole)
        for part in parts.values():
            symbols.put(part)
        symbols.borrow_all()
        return symbols


def _has_failed(step: _Text) -> bool:
    return step.is_dump and "Failed" in step.name.split()


def _part_in(module: Operation, current: Symbols | None) -> Operation | None:
    """The one function or inner module that a dump shows; None if it shows the whole."""
    if module.origin is None:  # no module was written
        ops = list(module.regions[0].blocks[0])
        return ops[0] if len(ops) == 1 else None
    is_inner = current and module.symbol_name != current.module.symbol_name
    return module if current and is_inner and current.named(module.symbol_name) else None


def pipelines(inputs: Sequence[Source | Operation]) -> list[Pipeline]:
    """One; or, for lit tests that are split alike, one for each case."""
    sources = [one for one in inputs if isinstance(one, Source) and not may_be_log(one.text)]
    if len(sources) == len(inputs) and len(split_for_checking(sources[0].text)) > 1:
        cases = [split_as_mlir_does(source.text) for source in sources]
        if len({len(chunks) for chunks in cases}) == 1:
            return [
                Pipeline(
                    [_Text(s, chunk, s.path) for s, chunk in zip(sources, chunks, strict=True)]
                )
                for chunks in zip(*cases, strict=True)
            ]
    return [Pipeline([step for one in inputs for step in _steps_in(one)])]


def _steps_in(given: Source | Operation) -> Collection[_Text | Operation]:
    if isinstance(given, Operation):
        return [given]
    log = as_log(given) if may_be_log(given.text) else None
    if log is None:
        return [_Text(given, Chunk(0, len(given.text)), given.path)]
    chunks = split_for_checking(log.text)
    # The output of one compilation among several cannot be told from another's.
    is_single = sum(chunk.dump is None for chunk in chunks[1:]) == 1
    return [
        _Text(log, chunk, chunk.dump or ("the output" if at else "the input"), True)
        for at, chunk in enumerate(chunks)
        if chunk.dump or not at or is_single
    ]
