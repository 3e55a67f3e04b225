"""The rewriter, and its changes that reach through a function and its calls."""

from __future__ import annotations

from collections.abc import Callable

from memrefkit.fixes.retyping.assumptions import retype_signature
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.rewriting import functions
from memrefkit.rewriting.arguments import as_type, as_value
from memrefkit.rewriting.regions import RegionEditor


class Rewriter(RegionEditor):
    """A builder that also replaces, changes, moves and erases ops."""

    # Functions

    def insert_argument(
        self,
        function: FunctionLike,
        position: int,
        type: Type | str,
        passed: Callable[[Operation], Value] | None = None,
    ) -> Value:
        """Gives the new argument. `passed(call)` makes the value for each call, just before it.

        Without `passed`, the calls are left to you.
        """
        position, type = functions.argument_position(function, position, 1), as_type(type)
        calls = functions.calls_of(function) if passed else []
        functions.splice_signature(function, position, position, [type])
        entry = function.regions[0].blocks[0] if function.regions[0].blocks else Block()
        entry.arguments.insert(position, argument := Value(type, entry))
        self.changed(function)
        for call in calls:
            with self._returning():
                self.before(call)
                values = [as_value(passed(call))] if passed else []
            functions.splice_call(call, position, position, values)
            self.changed(call)
        return argument

    def erase_argument(self, function: FunctionLike, position: int) -> None:
        """One that is unused, from the function and from its calls."""
        position = functions.argument_position(function, position)
        if function.arguments and function.arguments[position].is_used:
            raise functions.refusal(function, f"argument {position} is still used")
        for call in functions.calls_of(function):
            self.release(call.operands)
            functions.splice_call(call, position, position + 1, [])
            self.changed(call)
        functions.splice_signature(function, position, position + 1, [])
        for entry in function.regions[0].blocks[:1]:
            del entry.arguments[position]
        self.changed(function)

    def set_argument_type(self, function: FunctionLike, position: int, type: Type | str) -> None:
        """The views below it are inferred again. The calls are left to you."""
        position, type = functions.argument_position(function, position), as_type(type)
        for argument in function.arguments[position : position + 1]:
            self.replace_buffer(argument, placeholder := Value(type, Block()))
            argument.set_type(type)
            self.replace_uses(placeholder, argument)
        functions.splice_signature(function, position, position + 1, [type])
        self.changed(function)

    # Buffers

    def replace_buffer(self, old: Value, new: Value) -> None:
        """As `replace_uses`, for a buffer of another layout or memory space.

        The views below it are inferred again, and so are the values of loops, branches and private
        functions that they reach. If some op cannot take its new type, nothing is changed.
        """
        from memrefkit.rewriting.buffers import retyped

        users = [user for user in as_value(old).users if user is not as_value(new).owner]
        placeholder, types = Value(old.type, Block(), old.name), {}

        def swap(before: Value, after: Value) -> None:
            for user in users:
                user.set_operands([after if one is before else one for one in user.operands])

        swap(old, placeholder)
        try:
            types = dict(retyped(placeholder, new.type)) if users else {}
        finally:
            swap(placeholder, old)
        for value, type in types.items():
            if value is not placeholder:
                self.set_type(value, type)
                if function := retype_signature(value, type):
                    function.is_as_written = False
                    self.changed(function)
        self.replace_uses(old, new)
