"""The elements behind `dense_resource<handle>`, which lie in a block at the end of the file."""

from __future__ import annotations

from memrefkit.ir.builtin.attributes import DenseResourceAttr
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Attribute
from memrefkit.syntax import places

#: A blob is written as `"0x`, four bytes of alignment, the data and `"`.
_DATA = slice(len('"0x') + 8, -1)


class Resources:
    """The blobs of the file that an op is in."""

    def __init__(self, op: Operation) -> None:
        *_, root = op, *op.ancestors()
        self._blobs = {
            key: blob
            for section, owner, key, blob in places.resources(root)
            if (section, owner) == ("dialect_resources", "builtin")
        }

    def elements(self, attribute: Attribute | None) -> DenseElementsAttr | None:
        """Dense elements, written in place or as a blob. None if the blob is missing or unfit."""
        if not isinstance(attribute, DenseResourceAttr):
            return attribute if isinstance(attribute, DenseElementsAttr) else None
        blob = self._blobs.get(attribute.handle)
        try:
            data = bytes.fromhex(blob.text[_DATA] if blob else "")
            elements = DenseElementsAttr.from_bytes(data, attribute.type)
        except ValueError:  # a `VerifyError` is one
            return None
        return elements if len(data) == elements.count * elements.element_size else None
