"""Running passes in order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, RewriteError, VerifyError
from memrefkit.pass_manager.catalog import Pass, find_pass, is_own, name_of
from memrefkit.pass_manager.dumps import Dumps, Order
from memrefkit.pass_manager.options import Signature
from memrefkit.pass_manager.pipeline_text import Entry, parse_options, parse_pipeline
from memrefkit.rewriting.arguments import as_list, as_name, as_op, wrong_argument
from memrefkit.rewriting.insertion import may_be_isolated

if TYPE_CHECKING:
    from memrefkit.comparing.outcome import Outcome

#: As an anchor, it stands for every op that is isolated from above.
ANY = "any"
_DEEDS = {"verify": "broke the IR", "changed-result": "changed the result"}
_NOT_ISOLATED = "trying to schedule a pass on an operation not marked as 'IsolatedFromAbove'"


class PassError(RewriteError):
    """A pass broke the IR, brought a bug or changed a result. `diagnostics` has all findings."""

    def __init__(self, pass_name: str, diagnostics: list[Diagnostic]) -> None:
        first = diagnostics[0]
        deed = _DEEDS.get(first.rule, f"brought a bug [{first.rule}]")
        message = f"pass '{pass_name}' {deed}: {first.message}"
        shown = Diagnostic(message, first.span, rule=first.rule, op=first.op, notes=first.notes)
        shown.explanation = first.explanation
        super().__init__(shown)
        self.pass_name, self.diagnostics = pass_name, diagnostics
        for diagnostic in self.diagnostic, *diagnostics:
            diagnostic.after_pass = pass_name

    def __reduce__(self) -> tuple[object, ...]:
        return PassError, (self.pass_name, self.diagnostics)


class _Step(NamedTuple):
    name: str
    function: Pass
    arguments: Mapping[str, object]
    #: The class of op that it is written for.
    target: type[Operation]


#: Adjacent pipelines by their anchors. As in MLIR they are one step, but `any` stands alone.
_Nested = dict[str, "Pipeline"]


class Pipeline:
    """Passes, and pipelines for the ops directly inside, to run on each op named `anchor`."""

    def __init__(self, anchor: str = ANY) -> None:
        self.anchor = anchor
        self._steps: list[_Step | _Nested] = []

    def add(self, one: Pass | str, /, **options: object) -> Self:
        """A function that changes an op in place, or its name; or the text of a pipeline."""
        if isinstance(one, str):
            entries = parse_pipeline(one) or [Entry("")]
            if options and (entries[1:] or entries[0].nested is not None):
                raise wrong_argument("the name of one pass, since there are options", one)
            return self._add_entries(entries, options)
        if not callable(one):
            raise wrong_argument("a pass: a function of a module, or the name of one", one)
        return self._add_pass(name_of(one), one, "", options)

    def add_named(self, name: str, options: str = "") -> Self:
        """With its options as the command line has them, such as `size=8 fast`."""
        return self._add_pass(name, find_pass(name), options, {})

    def nest(self, anchor: str) -> Pipeline:
        """The pipeline for each op of this name that is directly inside, such as `func.func`."""
        last, anchor = self._steps[-1] if self._steps else None, as_name(anchor)
        if not isinstance(last, dict) or ANY in (anchor, *last):
            self._steps.append(last := {})
        return last.setdefault(anchor, Pipeline(anchor))

    def _add_entries(self, entries: Sequence[Entry], values: Mapping[str, object]) -> Self:
        for name, options, nested in entries:
            if nested is None:
                self._add_pass(name, find_pass(name), options, values)
            else:
                self.nest(name)._add_entries(nested, {})
        return self

    def _add_pass(self, name: str, function: Pass, text: str, values: Mapping[str, object]) -> Self:
        signature = Signature(name, function)
        arguments = signature.arguments(parse_options(text), values)
        self._steps.append(_Step(name, function, arguments, signature.target))
        return self


class PassManager(Pipeline):
    """The passes for a module: functions, names, or MLIR's text such as `builtin.module(cse)`.

    After each pass the module is verified. With `check`, a pass must bring no error of the bug
    rules, or no finding of the rules that it names. With `compare`, which may hold the keyword
    arguments of `memrefkit.compare`, it must keep the results.
    """

    def __init__(
        self,
        passes: Iterable[Pass | str] | str = (),
        *,
        check: bool | str | Iterable[str] = False,
        compare: bool | Mapping[str, Any] = False,
        verify_each: bool = True,
    ) -> None:
        super().__init__()
        self.check = check if isinstance(check, bool | str) else as_list(check)
        self.compare, self.verify_each = compare, verify_each
        self.dumps: Dumps | None = None
        #: With `compare`, each pass of the latest run and what could be compared after it.
        self.comparisons: list[tuple[str, Outcome]] = []
        if isinstance(passes, str):
            match entries := parse_pipeline(passes):
                case [Entry(ModuleOp.name | "any", _, list(nested))]:
                    entries = nested
            self._add_entries(entries, {})
        else:
            for one in as_list(passes):
                self.add(one)

    def run(self, module: Operation, *, verify_input: bool = True) -> None:
        """Raises `VerifyError` for a wrong input, and `PassError` for the pass that fails."""
        as_op(module)
        if verify_input and (errors := module.verify()):
            raise VerifyError(errors[0])
        run = _Run(self, module)
        for step in self._steps:
            try:
                run.step(step, [((), module)])
            finally:
                if self.dumps:
                    self.dumps.flush()


class _Run:
    def __init__(self, manager: PassManager, module: Operation) -> None:
        self._manager, self._module = manager, module
        self._bugs = self._results = None
        manager.comparisons = []
        if manager.check or manager.compare is not False:
            from memrefkit.pass_manager.checks import NewBugs, SameResults

            self._bugs = NewBugs(module, manager.check) if manager.check else None
            if manager.compare is not False:
                self._results = SameResults(module, manager.compare)
        self._verifies = bool(manager.verify_each or self._bugs or self._results)

    def step(self, step: _Step | _Nested, ops: Sequence[tuple[Order, Operation]]) -> None:
        if isinstance(step, dict):
            for anchor, pipeline in step.items():
                inner = list(_anchors(ops, anchor))
                for number, nested in enumerate(pipeline._steps):
                    self.step(nested, [((*order, number), op) for order, op in inner])
            return
        ops = [one for order, op in ops for one in _targets(step, order, op)]
        for order, op in ops:
            self._dump("Before", step, order, op)
        errors = None
        try:
            for _, op in ops:
                _apply(step, op)
            errors = self._module.verify() if ops and self._verifies else []
        except MemrefkitError as error:
            error.diagnostic.after_pass = error.diagnostic.after_pass or step.name
            raise
        finally:
            for order, op in ops:
                self._dump("After", step, order, op, failed=errors != [])
        if ops and (found := errors or self._other_findings(step.name)):
            raise PassError(step.name, found)

    def _other_findings(self, name: str) -> list[Diagnostic]:
        if self._bugs and (bugs := self._bugs.after_pass(self._module)):
            return bugs
        if self._results is None:
            return []
        outcome = self._results.after_pass(self._module)
        self._manager.comparisons.append((name, outcome))
        return outcome.findings

    def _dump(
        self, when: str, step: _Step, order: Order, op: Operation, failed: bool = False
    ) -> None:
        if self._manager.dumps:
            self._manager.dumps.add(when, step.name, op, order, failed)


def _apply(step: _Step, op: Operation) -> None:
    result = step.function(op, **step.arguments)
    if isinstance(result, ModuleOp) and result is not op:
        raise RewriteError(f"pass '{step.name}' returned a new module; change the given one")
    if not is_own(step.function):
        # It may have assigned to `value.type`, which leaves an earlier verdict standing.
        for inner in op.walk():
            inner.is_as_written = False


def _anchors(
    ops: Iterable[tuple[Order, Operation]], anchor: str
) -> Iterator[tuple[Order, Operation]]:
    for order, outer in ops:
        inner = (op for region in outer.regions for block in region.blocks for op in block)
        for number, op in enumerate(inner):
            if op.name == anchor and not may_be_isolated(op):
                raise op.error(_NOT_ISOLATED)
            if op.name == anchor or (anchor == ANY and op.is_isolated):
                yield (*order, number), op


def _targets(step: _Step, order: Order, op: Operation) -> list[tuple[Order, Operation]]:
    """A pass that is written for functions, say, runs on each one in the op."""
    if isinstance(op, step.target):
        return [(order, op)]
    if step.target is not ModuleOp:
        return [((*order, number), one) for number, one in enumerate(op.walk(step.target))]
    if is_own(step.function):
        raise op.error(f"cannot run the pass '{step.name}', which needs a '{ModuleOp.name}'")
    return [(order, op)]
