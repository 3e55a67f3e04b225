"""Why an op on memrefs or tensors is wrong, as data: the values of `Diagnostic.cause`."""

from __future__ import annotations

from typing import Literal, NamedTuple

from memrefkit.ir.builtin.memref_type import Conflict
from memrefkit.ir.interfaces.values import BufferType
from memrefkit.layout.dynamic import Size

#: "layout" is a layout of the wrong kind, or the right numbers in a spelling that is refused.
Field = Literal["rank", "sizes", "strides", "offset", "element type", "memory space", "layout"]


class ResultMismatch(NamedTuple):
    """The result type is wrong in `reason`; `dim` counts the result's dims.

    `expected` is the type to write, if one is valid. With `is_sound`, the written type describes
    the view truly and MLIR 22 refuses it all the same.
    """

    reason: Field
    expected: BufferType | None
    dim: int | None = None
    is_sound: bool = False


class SourceMismatch(NamedTuple):
    """The tensor that an op puts into a window is wrong in `reason`, and `expected` would fit."""

    reason: Field
    expected: BufferType


class OutOfBounds(NamedTuple):
    """A slice reaches `position` along the source's `dim`. With `is_sound`, it is empty there."""

    dim: int
    position: int
    extent: int
    is_sound: bool = False


class NonContiguous(NamedTuple):
    """The source dims in `group` do not touch: `dim` has the stride `actual`, not `required`."""

    group: tuple[int, ...]
    dim: int
    actual: Size
    required: Size


class BadReassociation(NamedTuple):
    """The groups do not split the dims of the larger type into runs that are not empty."""

    groups: tuple[tuple[int, ...], ...]


class UnsupportedSource(NamedTuple):
    """The op needs a source whose layout is of another kind."""

    needs: Literal["strided", "identity"]


class CastMismatch(NamedTuple):
    """The two types of a cast or a copy contradict each other."""

    conflict: Conflict


class CountMismatch(NamedTuple):
    """The op has too many or too few of `what`, such as "indices" or "dynamic sizes"."""

    what: str
    expected: int
    actual: int
