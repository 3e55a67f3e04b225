"""`--pack-constants`"""

from __future__ import annotations

from itertools import count
from typing import NamedTuple, cast

from memrefkit import limits
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.dialects.memref import GetGlobalOp, GlobalOp, ViewOp
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.memref_type import MemRefType, element_bytes
from memrefkit.ir.builtin.types import I8, ComplexType, TensorType, VectorType
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Attribute
from memrefkit.ir.symbols import SymbolTables
from memrefkit.passes.common.views import keep_attributes
from memrefkit.rewriting.rewriter import Rewriter
from memrefkit.syntax.blobs import Resources
from memrefkit.syntax.symbol_uses import symbols_named_by

_POOL_NAME = "__constant_pool"
_LEAST_ALIGNMENT = 8
#: Splats and padding are short as text and long in a pool, and we must read back what we write.
_MOST_GROWTH = limits.FILE_BYTES // 4
_SLIGHT_GROWTH = 4096


def pack_constants(module: ModuleOp) -> None:
    """Move private constant globals into one aligned byte pool for each memory space."""
    ops = module.walk()
    symbols = SymbolTables()
    readers: dict[Operation, list[GetGlobalOp]] = {}
    named_elsewhere: set[str] = set()
    for op in ops:
        if isinstance(op, GetGlobalOp) and (definition := op.definition(symbols)):
            readers.setdefault(definition, []).append(op)
            named_elsewhere.update(symbols_named_by(op, besides="name"))
        else:
            named_elsewhere.update(symbols_named_by(op))

    resources, room = Resources(module), _MOST_GROWTH
    pools: dict[tuple[Operation | None, Attribute | None], dict[GlobalOp, _Content]] = {}
    contents: dict[tuple[object, ...], _Content] = {}
    for op in module.walk(GlobalOp):
        is_free = op.symbol_name not in named_elsewhere and _is_packable(op)
        if not is_free or (value := resources.elements(op.initial_value)) is None:
            continue
        pool = op.parent_op, op.type.memory_space
        key = pool, value.type, value.stored_data
        is_spelt_out = key in contents or not value.is_splat
        growth = _alignment(op) + (0 if is_spelt_out else cast("int", op.type.byte_size))
        if growth <= max(room, _SLIGHT_GROWTH):
            room -= growth
            contents[key] = contents.get(key) or _content(op.type, value)
            pools.setdefault(pool, {})[op] = contents[key]

    taken = named_elsewhere | {op.symbol_name for op in ops}
    names = (f"{_POOL_NAME}_{number}" if number else _POOL_NAME for number in count())
    rewriter = Rewriter()
    for members in pools.values():
        if len(members) > 1 or not next(iter(members)).sym_name.value.startswith(_POOL_NAME):
            _pack(members, next(name for name in names if name not in taken), readers, rewriter)


def _is_packable(op: GlobalOp) -> bool:
    type = op.type
    return (
        op.is_constant
        and getattr(op.sym_visibility, "value", None) == "private"
        and isinstance(op.parent_op, ModuleOp)
        and not isinstance(type.element_type, VectorType)
        and isinstance(type.byte_size, int)
        and element_bytes(type.element_type) is not None
        and len(type.readings()) == 1
        and type.canonical().layout is None
        # Another attribute may ask for a section or a linkage.
        and op.schema.attribute_names.issuperset(op.attributes)
    )


def _alignment(op: GlobalOp) -> int:
    size = element_bytes(op.type.element_type) or 1
    return max(_LEAST_ALIGNMENT, size & -size, op.alignment or 1)


class _Content(NamedTuple):
    type: MemRefType
    data: bytes


def _content(type: MemRefType, value: DenseElementsAttr) -> _Content:
    """The bytes as they lie in memory, where an `i24` takes four."""
    element = type.element_type
    parts = 2 if isinstance(element, ComplexType) else 1
    stored, wanted = value.element_size // parts, (element_bytes(element) or 0) // parts
    data = value.data
    if stored != wanted:
        spread = bytearray(len(data) // stored * wanted)
        for byte in range(stored):
            spread[byte::wanted] = data[byte::stored]
        data = bytes(spread)
    return _Content(type.with_shape(type.shape), data)


def _pack(
    members: dict[GlobalOp, _Content],
    name: str,
    readers: dict[Operation, list[GetGlobalOp]],
    rewriter: Rewriter,
) -> None:
    equals: dict[_Content, list[GlobalOp]] = {}
    for op, content in members.items():
        equals.setdefault(content, []).append(op)
    alignments = {content: max(map(_alignment, ops)) for content, ops in equals.items()}
    data, offsets = bytearray(), {}
    # The strictest first, which wastes least.
    for content in sorted(equals, key=lambda content: -alignments[content]):
        data += bytes(-len(data) % alignments[content])
        offsets.update(dict.fromkeys(equals[content], len(data)))
        data += content.data or b"\0"  # an empty constant still has a place of its own

    first = next(iter(members))
    pool = GlobalOp.build(
        name,
        MemRefType([len(data)], I8, None, first.type.memory_space),
        DenseElementsAttr.from_bytes(bytes(data), TensorType([len(data)], I8)),
        is_constant=True,
        visibility="private",
        alignment=max(alignments.values()),
    )
    rewriter.before(first).insert(pool)
    for op in members:
        for reader in readers.get(op, ()):
            whole = rewriter.before(reader).insert(GetGlobalOp.build(pool)).result
            shape = cast("tuple[int, ...]", op.type.shape)
            view = ViewOp.build(whole, rewriter.index(offsets[op]), shape, op.type.element_type)
            keep_attributes(reader, rewriter.insert(view))
            rewriter.replace(reader, rewriter.cast(view.result, op.type))
        rewriter.erase(op)
