"""What `Operation.effects` yields, in the order in which it happens."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from memrefkit.record import Record

if TYPE_CHECKING:
    from memrefkit.ir.core import Value
    from memrefkit.ir.interfaces.quantities import Quantity, SizeOf
    from memrefkit.ir.interfaces.transforms import Slice
    from memrefkit.layout.affine import AffineMap


class Elements(Record):
    """The element at `indices`; or, with `extents`, a block of lanes that starts there.

    The lanes are the points below `extents`. `map` takes a lane to its distance from `indices`,
    and without one the lanes span the last dims. Or else `offsets`, a vector of integers over the
    lanes, has the distances along the last dim.

    A lane is left out if one of the `masks`, vectors of i1 over the lanes, is off for it, or if it
    lies past the end of one of the `clipped` dims. With `is_packed`, it leaves no gap in memory.
    With `is_transposed`, the vector that is loaded or stored has these dims in another order.
    """

    __slots__ = (
        "indices",
        "extents",
        "map",
        "masks",
        "clipped",
        "offsets",
        "is_packed",
        "is_transposed",
    )

    def __init__(
        self,
        indices: Sequence[Quantity],
        extents: Sequence[Quantity] = (),
        map: AffineMap | None = None,
        masks: Sequence[Value] = (),
        clipped: Collection[int] = (),
        offsets: Value | None = None,
        is_packed: bool = False,
        is_transposed: bool = False,
    ) -> None:
        self.indices, self.extents, self.map = indices, extents, map
        self.masks, self.clipped = masks, clipped
        self.offsets, self.is_packed, self.is_transposed = offsets, is_packed, is_transposed

    @property
    def is_plain(self) -> bool:
        """Whether it is a whole block along the last dims."""
        return not (self.map or self.masks or self.clipped or self.offsets)


class Burst(Record):
    """`count` elements that follow each other in memory, from the one at `indices` on.

    With `striding`, a stride and a length, they come in runs of that length, a stride apart.
    """

    __slots__ = ("indices", "count", "striding")

    def __init__(
        self, indices: Sequence[Quantity], count: Quantity, striding: Sequence[Quantity] = ()
    ) -> None:
        self.indices, self.count, self.striding = indices, count, striding


class Effect(Record):
    __slots__ = ()


class UnknownEffect(Effect):
    """The op may read, write, free or keep its operands, and may not come back."""

    __slots__ = ()


class Require(Effect):
    """The program stops here unless the i1 `condition` is true."""

    __slots__ = ("condition", "message")

    def __init__(self, condition: Value, message: str = "") -> None:
        self.condition, self.message = condition, message


class SameSize(Effect):
    """The op has a meaning only if the `size` of a dim is the `needed` one.

    `loop` is the loop of a structured op that ties the two.
    """

    __slots__ = ("size", "needed", "loop")

    def __init__(self, size: SizeOf, needed: Quantity, loop: int | None = None) -> None:
        self.size, self.needed, self.loop = size, needed, loop


class Unreachable(Effect):
    """No run that is defined gets here."""

    __slots__ = ()


class Barrier(Effect):
    """The threads of a parallel loop wait here for each other, and then see what all wrote."""

    __slots__ = ()


class MemoryEffect(Effect):
    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


class Access(MemoryEffect):
    """A read or a write of some `elements` of `value`; with none given, of all of them.

    `data` is the value that is loaded or stored, if one holds it; for the write of a copy, the
    memref or the tensor that it comes from. `alignment` is what the op promises of the first
    address, in bytes.
    """

    __slots__ = ("elements", "data", "alignment", "is_atomic")

    def __init__(
        self,
        value: Value,
        elements: Elements | Burst | Slice | None = None,
        data: Value | None = None,
        alignment: int | None = None,
        is_atomic: bool = False,
    ) -> None:
        self.value, self.elements, self.data = value, elements, data
        self.alignment, self.is_atomic = alignment, is_atomic


class Read(Access):
    __slots__ = ()


class Write(Access):
    __slots__ = ()


class Signal(Access):
    """The element must exist, but is only the name of an event, as a DMA's tag is."""

    __slots__ = ()


class Allocate(MemoryEffect):
    """The result `value` is new memory, or a new tensor. Without `sizes`, only its type tells them.

    Memory `on_stack` ends with the nearest op around it that `is_allocation_scope`. The `symbols`
    are those of its type's layout.
    """

    __slots__ = ("sizes", "on_stack", "alignment", "symbols")

    def __init__(
        self,
        value: Value,
        sizes: Sequence[Quantity] | None = None,
        on_stack: bool = False,
        alignment: int | None = None,
        symbols: Sequence[Quantity] = (),
    ) -> None:
        self.value, self.sizes, self.on_stack, self.alignment = value, sizes, on_stack, alignment
        self.symbols = symbols


class Free(MemoryEffect):
    __slots__ = ()


class FreeOwned(Effect):
    """Frees, once, the memory of each of the `values` whose i1 in `conditions` is true.

    Memory that one of the `retained` lies in is spared, and for each of those an i1 in
    `ownerships` says whether that was so.
    """

    __slots__ = ("values", "conditions", "retained", "ownerships")

    def __init__(
        self,
        values: Sequence[Value],
        conditions: Sequence[Value],
        retained: Sequence[Value],
        ownerships: Sequence[Value],
    ) -> None:
        self.values, self.conditions = values, conditions
        self.retained, self.ownerships = retained, ownerships


class Borrow(MemoryEffect):
    """The result `value` has these `sizes`, in memory that is not known to be new."""

    __slots__ = ("sizes",)

    def __init__(self, value: Value, sizes: Sequence[Quantity] | None = None) -> None:
        self.value, self.sizes = value, sizes


class Capture(MemoryEffect):
    """The buffer can from now on be reached by other ways than its value and its views."""

    __slots__ = ()


class Distinct(Effect):
    """The op promises that no two of the `values` share an element."""

    __slots__ = ("values",)

    def __init__(self, values: Sequence[Value]) -> None:
        self.values = values
