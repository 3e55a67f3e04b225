"""Values, operations, blocks and regions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Final, NamedTuple, Self, TypeVar, overload

from mypy_extensions import mypyc_attr

from memrefkit import limits
from memrefkit.ir import hooks
from memrefkit.ir.diagnostics import Diagnostic, Note, RewriteError, VerifyError
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.effects import Effect, UnknownEffect
from memrefkit.ir.origin import GivenOrigin, Origin
from memrefkit.ir.source import Location, Span

if TYPE_CHECKING:
    from memrefkit.ir.builtin.locations import Loc
    from memrefkit.ir.draft import Draft
    from memrefkit.ir.printing import OpPrinter
    from memrefkit.ir.schema_checks import Schema
    from memrefkit.ir.symbols import SymbolTables

OpT = TypeVar("OpT", bound="Operation")

NO_ATTRIBUTES: Final[Mapping[str, Attribute]] = MappingProxyType({})


class Use(NamedTuple):
    """One operand of one op."""

    op: Operation
    position: int


class Value:
    """An op's result or a block's argument. `name` is how it was written, such as `%tile`.

    Change a type with `set_type`, which tells the ops around it to be verified again.
    """

    __slots__ = ("_log", "_user_set", "name", "owner", "type")

    def __init__(self, type: Type, owner: Operation | Block, name: str | None = None) -> None:
        self.type = type
        self.owner = owner
        self.name = name
        #: Ops that may use it, and are not yet among its users. See `log_operands`.
        self._log: list[Operation] | None = None
        self._user_set: dict[Operation, None] | None = None

    @property
    def _users(self) -> dict[Operation, None]:
        self._read_log()
        return self._known_users()

    def _known_users(self) -> dict[Operation, None]:
        if self._user_set is None:
            self._user_set = {}
        return self._user_set

    def _read_log(self) -> None:
        log = self._log
        if log:
            for op in log:
                for operand in op.operands:
                    operand._known_users()[op] = None
            log.clear()

    @property
    def op(self) -> Operation | None:
        """The op that defines this value; None for a block argument."""
        return self.owner if isinstance(self.owner, Operation) else None

    @property
    def position(self) -> int:
        """Which result or argument of its owner this is."""
        owner = self.owner
        return (owner.results if isinstance(owner, Operation) else owner.arguments).index(self)

    @property
    def users(self) -> list[Operation]:
        return list(self._users)

    @property
    def is_used(self) -> bool:
        return bool(self._users)

    @property
    def uses(self) -> list[Use]:
        return [
            Use(op, position)
            for op in self._users
            for position, operand in enumerate(op.operands)
            if operand is self
        ]

    def replace_all_uses_with(self, other: Value) -> None:
        for op, position in self.uses:
            op.set_operand(position, other)

    def set_type(self, type: Type) -> None:
        self.type = type
        for op in (self.owner, *self._users):
            if isinstance(op, Operation):
                op.is_as_written = False

    def __repr__(self) -> str:
        return f"<Value {self.name or '%?'}: {self.type}>"


@mypyc_attr(allow_interpreted_subclasses=True, serializable=True)
class Operation:
    """The base of all ops. A subclass declares its fields with `memrefkit.ir.schema`.

    `operands` and `attributes` are read-only, and ops read from equal text share their
    attributes: change them with `set_operands` and `set_attribute`.
    """

    __slots__ = (
        "attributes",
        "is_as_written",
        "next",
        "offset",
        "operands",
        "origin",
        "parent",
        "previous",
        "regions",
        "results",
        "successors",
    )

    name: ClassVar[str]
    schema: ClassVar[Schema]

    is_terminator: ClassVar[bool] = False
    #: It has no effect but its results, so it may be erased when they are unused.
    is_pure: ClassVar[bool] = False
    #: Its regions may not use values from outside.
    is_isolated: ClassVar[bool] = False
    is_symbol_table: ClassVar[bool] = False
    #: Stack allocations in its regions may end where the region does.
    is_allocation_scope: ClassVar[bool] = True
    #: In its regions order does not matter, and blocks need no terminator.
    has_graph_regions: ClassVar[bool] = False
    #: The op that the custom form may leave out at the end of a region.
    implicit_terminator: ClassVar[str | None] = None
    #: The ops that it may stand in directly; any, if empty.
    parents: ClassVar[tuple[str, ...]] = ()
    #: The dialect whose ops need no prefix directly inside its regions.
    default_dialect: ClassVar[str] = ""
    #: With one block and its implicit terminator, `verify_context` and `verify_regions` see nothing
    #: but what the op's statement says. Ops written alike then share their verdicts too.
    has_local_checks: ClassVar[bool] = False
    #: Its `result_names` depend on the ops that define its operands.
    is_named_after_operands: ClassVar[bool] = False
    #: `finish_parsing` is called for the generic form too.
    finishes_generic: ClassVar[bool] = False
    #: Properties that release 22 would drop, and later ones need. An op that has one is opaque.
    later_properties: ClassVar[tuple[str, ...]] = ()
    #: Those that earlier releases have as plain arrays. They are left to `complete_generic`.
    earlier_properties: ClassVar[tuple[str, ...]] = ()
    #: Its custom form after the name, in MLIR's notation. It then needs no `parse` or `print`.
    assembly_format: ClassVar[str | None] = None
    #: For a user's op with a `parse`: its custom form after the name, as the body of a lark rule.
    syntax: ClassVar[str | None] = None
    #: Another op of its dialect, whose rule in the grammar serves for its custom form too.
    written_like: ClassVar[str] = ""

    def __init__(
        self,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: Mapping[str, Attribute] | None = None,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
    ) -> None:
        self.operands: tuple[Value, ...] = ()
        self.results = tuple([Value(type, self) for type in result_types]) if result_types else ()
        self.attributes = MappingProxyType(dict(attributes)) if attributes else NO_ATTRIBUTES
        self.regions = tuple(regions)
        self.successors = tuple(successors)
        self.parent: Block | None = None
        self.previous: Operation | None = None
        self.next: Operation | None = None
        #: The statement that it was read from, or derived from, and where that starts.
        self.origin: Origin | None = None
        self.offset = 0
        #: Its types and attributes are still its origin's, so the origin's verdict holds for it.
        self.is_as_written = False
        if operands:
            self.set_operands(operands)
        for region in self.regions:
            region.parent = self

    # What a subclass defines. The classes of `ir.interfaces` say more of its meaning.

    def effects(self) -> Iterable[Effect]:
        """What the op does besides giving its results, in order. Undeclared, that is unknown."""
        return () if self.is_pure or self.is_terminator else (UnknownEffect(),)

    @classmethod
    def parse(cls, *parts: Any, **unused: Any) -> Draft:
        """Describe the op from the children of its grammar rule."""
        raise NotImplementedError

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Adjust what the generic form gave: supply defaults, upgrade older attributes."""
        return draft

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        """Adjust or refuse what the `assembly_format` gave."""
        return draft

    @classmethod
    def fault_since_earlier_releases(cls, draft: Draft) -> bool:
        """Whether it has a fault that was none in an earlier release.

        In a file that shows itself to be of such a release, the op is then opaque.
        """
        return False

    def finish_parsing(self) -> None:
        """Supply what the custom form leaves out. The op is in its block, with its regions."""

    def verify_types(self) -> None:
        """Raise `self.error(...)` if operand types, result types and attributes do not agree.

        It must look at nothing else: ops written alike share one verdict.
        """

    def verify_context(self) -> None:
        """Check what `verify_types` may not see: parents, block arguments, defining ops."""

    def verify_regions(self) -> None:
        """Check the regions as a whole, once the ops in them have verified."""

    def verify_symbols(self, symbols: SymbolTables) -> None:
        """Check the symbols that the op refers to."""

    def print(self, printer: OpPrinter) -> None:
        """Write the custom form from just after the op's name. Without it, the form is generic."""
        raise NotImplementedError

    def attributes_with_defaults(self) -> Mapping[str, Attribute]:
        """The attributes as the generic form has them, with those that go without saying."""
        defaults = self.schema.defaults
        return {**defaults, **self.attributes} if defaults else self.attributes

    def result_names(self) -> Iterable[str | None]:
        """The names that MLIR's printer suggests for the results, without `%`."""
        return ()

    def argument_names(self) -> Iterable[str]:
        """The same for the entry arguments of its first region."""
        return ()

    def implicit_regions(self) -> Sequence[Region]:
        """For an op with no `regions`: those that its generic form has, made anew."""
        return ()

    # Reading.

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent_op if self.parent else None

    @property
    def span(self) -> Span | None:
        """Where the op's name is written."""
        return self.origin.name_span(self) if self.origin else None

    @property
    def location(self) -> Location | None:
        """Where its errors are reported: its place in the text, unless it was given another."""
        return self.span.location if self.span else None

    @property
    def loc(self) -> Loc:
        """The `loc(...)` that it was written with or given; else its place in the text."""
        loc: Loc = hooks.loc_of(self)
        return loc

    @property
    def symbol_name(self) -> str | None:
        """The symbol that this op defines, without `@`."""
        name = getattr(self.attributes.get("sym_name"), "value", None)
        return name if isinstance(name, str) else None

    @property
    def is_well_formed(self) -> bool:
        """Whether it has the fields that its class declares, which a generic form may lack."""
        if self.is_as_written and self.origin is not None and self.origin.is_verified:
            return True
        try:
            self.schema.verify(self)
        except VerifyError:
            return False
        return True

    def ancestors(self) -> Iterator[Operation]:
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    @overload
    def walk(self, kind: type[OpT]) -> list[OpT]: ...
    @overload
    def walk(self, kind: str | None = None) -> list[Operation]: ...
    def walk(self, kind: str | type[Operation] | None = None) -> list[Any]:
        """This op and all inside it, in the order written; or just those of one name or class."""
        found: list[Operation] = []
        pending: list[Operation] = [self]
        while pending:
            op = pending.pop()
            found.append(op)
            if op.next is not None and op is not self:
                pending.append(op.next)
            for region in reversed(op.regions):
                pending.extend(block.first for block in reversed(region.blocks) if block.first)
        if isinstance(kind, str):
            return [op for op in found if op.name == kind]
        return [op for op in found if isinstance(op, kind)] if kind else found

    def error(
        self, message: str, *notes: Note, prefixed: bool = True, cause: object = None
    ) -> VerifyError:
        """An error at this op, to raise. MLIR starts most messages with `'name' op`."""
        text = f"'{self.name}' op {message}" if prefixed else message
        return VerifyError(Diagnostic(text, self.span, op=self, notes=notes, cause=cause))

    def verify(self, symbols: SymbolTables | None = None) -> list[Diagnostic]:
        """Every independent error in this op and the ops inside it.

        Several calls on a module that does not change may share its `symbols`.
        """
        self._notice_assignments()
        try:
            return hooks.verify_op(self, symbols)
        except RecursionError:
            raise self.error(limits.OUT_OF_FRAMES, prefixed=False) from None

    def _notice_assignments(self) -> None:
        """A user may have assigned to a field such as `value.type`, which tells no op."""
        for op in self.walk():
            if op.is_as_written and op.origin is not None and not op.origin.describes(op):
                op.is_as_written = False

    def __str__(self) -> str:
        self._notice_assignments()
        try:
            return hooks.print_op(self)
        except RecursionError:
            raise self.error(limits.OUT_OF_FRAMES, prefixed=False) from None

    def __deepcopy__(self, memo: object) -> Operation:
        raise RewriteError("to copy an op, use `memrefkit.clone(op)`")

    def __repr__(self) -> str:
        return f"<{self.name} at {self.location}>" if self.span else f"<{self.name}>"

    # Changing.

    def set_operands(self, operands: Iterable[Value]) -> None:
        replacements = tuple(operands)
        for operand in self.operands:
            operand._users.pop(self, None)
        for operand in replacements:
            operand._users[self] = None
        self.operands = replacements
        self.is_as_written = False

    def set_operand(self, position: int, value: Value) -> None:
        operands = list(self.operands)
        old, operands[position] = operands[position], value
        old._read_log()
        self.operands = tuple(operands)
        if old not in operands:
            del old._users[self]
        value._users[self] = None
        self.is_as_written = False

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """Set an attribute, or remove it with None."""
        attributes = {key: old for key, old in self.attributes.items() if key != name}
        if value is not None:
            attributes[name] = value
        self.attributes = MappingProxyType(attributes)
        self.is_as_written = False

    def locate_at(self, other: Operation) -> Self:
        """Report this op's findings at the place of `other`."""
        self.origin, self.offset, self.is_as_written = other.origin, other.offset, False
        return self

    def set_location(self, where: Location | Loc | str) -> Self:
        """Give it a `loc`, at whose first file and line its errors are reported. Text is a name."""
        from memrefkit.ir.builtin.locations import as_loc

        self.origin, self.is_as_written = GivenOrigin(as_loc(where), self), False
        return self

    def detach(self) -> Self:
        """Take the op out of its block; it keeps its operands and uses."""
        if self.parent is not None:
            self.parent._link(self.previous, self.next)
            self.parent = self.previous = self.next = None
        return self

    def erase(self) -> None:
        """Remove the op and all inside it. Nothing outside may still use its results."""
        inside = self.walk()
        members = set(inside)
        for result in self.results:
            for user in result._users:
                if user not in members:
                    message = f"cannot erase '{self.name}': '{user.name}' still uses its result"
                    raise RewriteError(Diagnostic(message, self.span, op=self))
        for op in inside:
            op.set_operands(())
        self.detach()


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple([value.type for value in values])


def log_operands(op: Operation, operands: tuple[Value, ...], log: list[Operation]) -> None:
    """Give a new op its operands, and only note it in a `log` that many ops share.

    Most values are never asked for their users. The first that is reads the log for them all.
    """
    op.operands = operands
    for operand in operands:
        if operand._log is not log:
            operand._read_log()
            operand._log = log
    log.append(op)


class Block:
    """Arguments and a list of ops. Iterating it is safe while the current op is erased or moved."""

    __slots__ = ("arguments", "first", "last", "name", "offset", "parent")

    def __init__(self, argument_types: Iterable[Type] = (), name: str | None = None) -> None:
        self.arguments = [Value(type, self) for type in argument_types] if argument_types else []
        #: Its label and where that is, if it was written with one.
        self.name, self.offset = name, 0
        self.first: Operation | None = None
        self.last: Operation | None = None
        self.parent: Region | None = None

    @property
    def parent_op(self) -> Operation | None:
        return self.parent.parent if self.parent else None

    def __iter__(self) -> Iterator[Operation]:
        op = self.first
        while op is not None:
            following = op.next
            yield op
            op = following

    def add_argument(self, type: Type) -> Value:
        self.arguments.append(Value(type, self))
        return self.arguments[-1]

    def insert(self, op: OpT, before: Operation | None = None) -> OpT:
        """Put an op before another of this block, or at the end. An op in a block is moved."""
        if before is not None and before.parent is not self:
            raise RewriteError(f"cannot insert before '{before.name}': it is not in this block")
        if op is not before:
            if op.parent is not None:
                op.detach()
            op.parent = self
            self._link(before.previous if before else self.last, op)
            self._link(op, before)
        return op

    def _link(self, earlier: Operation | None, later: Operation | None) -> None:
        if earlier is None:
            self.first = later
        else:
            earlier.next = later
        if later is None:
            self.last = earlier
        else:
            later.previous = earlier


class Region:
    """A list of blocks. `start` and `end` are the offsets of its braces, if it was read."""

    __slots__ = ("blocks", "end", "last_symbols", "parent", "start")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks = list(blocks) if blocks else []
        self.parent: Operation | None = None
        self.start = self.end = 0
        #: The symbols of its op when `SymbolTables` last read them. Any may be out of date.
        self.last_symbols: dict[str, Operation] | None = None
        for block in self.blocks:
            block.parent = self

    def append(self, block: Block) -> Block:
        block.parent = self
        self.blocks.append(block)
        return block
