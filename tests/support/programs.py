"""Seeded random programs made of view chains: valid, in bounds, and runnable from `@main`."""

import json
import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np

import memrefkit as mk
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout

VIEWS = ("subview", "collapse", "expand", "transpose", "cast", "reinterpret_cast")

_PRELUDE = """\
func.func private @printMemrefI32(memref<*xi32>)
func.func private @printMemrefF32(memref<*xf32>)
func.func private @printI64(i64)
func.func private @printNewline()
func.func private @hide(%n: index) -> index {
  return %n : index
}
"""


def random_program(seed, *, strip_layouts=False, views=VIEWS, affine=False, vectors=False):
    """The text of one program, which prints views and elements of them.

    With `strip_layouts` it is the same program, but each view's type is written with no layout,
    wherever it occurs. A cast's result keeps its layout: that one is chosen, not inferred.
    With `affine`, loops and accesses are the affine dialect's, and layouts are maps where they can.
    With `vectors`, the views are read and written by vector ops.
    """
    writer = _VectorWriter if vectors else _Writer
    return writer(random.Random(seed), strip_layouts, views, affine).program()


class _View(NamedTuple):
    name: str
    type: mk.MemRefType
    written: str
    actual: Layout
    """The descriptor at run time. Its offset is `?` if it depends on a loop."""
    capacity: int


class _Number(NamedTuple):
    """An entry of a view op's list: its text, what types know of it, and its value."""

    text: str
    static: object
    actual: object


def _listed(entries):
    return "[" + ", ".join(getattr(entry, "text", entry) for entry in entries) + "]"


def _static(numbers):
    return [number.static for number in numbers]


def _actual(numbers):
    return [number.actual for number in numbers]


class _Writer:
    def __init__(self, rng, strip_layouts, views, affine):
        self.affine = affine
        self.access = "affine" if affine else "memref"
        self.rng = rng
        self.strip_layouts = strip_layouts
        self.views = [*views, *["subview"] * 2 * ("subview" in views)]
        self.element = rng.choice(["i32", "i32", "f32"])
        self.dynamic_share = rng.choice([0, 0.2, 0.5])
        self.lines = []
        self.depth = 1
        self.count = 0

    def program(self):
        for _ in range(self.rng.randint(1, 2)):
            rank = self.rng.choice([1, 2, 2, 3, 3, 4])
            buffer = self.filled([self.rng.choice([1, 2, 3, 4, 4, 6, 8]) for _ in range(rank)])
            for _ in range(self.rng.randint(1, 2)):
                self.use(self.chain(buffer, self.rng.randint(1, 5)))
            self.print_view(buffer)
            self.write(f"memref.dealloc {buffer.name} : {buffer.written}")
        return _PRELUDE + "\n".join(["func.func @main() {", *self.lines, "  return", "}", ""])

    # Text

    def write(self, line):
        self.lines.append("  " * self.depth + line)

    def fresh(self, stem):
        self.count += 1
        return f"%{stem}{self.count}"

    def define(self, stem, op):
        name = self.fresh(stem)
        self.write(f"{name} = {op}")
        return name

    def index(self, value):
        """A value of type index: a constant, or one that no fold sees through."""
        name = self.define("c", f"arith.constant {value} : index")
        if self.rng.random() < 0.3:
            return self.define("n", f"func.call @hide({name}) : (index) -> index")
        return name

    def number(self, value):
        if self.rng.random() < self.dynamic_share:
            return _Number(self.index(value), DYNAMIC, value)
        return _Number(str(value), value, value)

    def open_loops(self, sizes):
        counters = []
        for size in sizes:
            if self.affine:
                loop, bounds = "affine.for", f"0 to {size}"
            else:
                loop, bounds = "scf.for", "{} to {} step {}".format(*map(self.index, (0, size, 1)))
            counters.append(self.fresh("i"))
            self.write(f"{loop} {counters[-1]} = {bounds} {{")
            self.depth += 1
        return counters

    def close_loops(self, counters):
        for _ in counters:
            self.depth -= 1
            self.write("}")

    # Buffers

    def allocate(self, shape):
        sizes = [self.number(size) for size in shape]
        type = mk.MemRefType(_static(sizes), mk.parse_type(self.element))
        operands = ", ".join(size.text for size in sizes if size.static is DYNAMIC)
        name = self.define("m", f"memref.alloc({operands}) : {type}")
        return _View(name, type, str(type), Layout.row_major(shape), strided.product(shape))

    def filled(self, shape):
        """A new buffer whose elements all differ."""
        buffer = self.allocate(shape)
        counters = self.open_loops(shape)
        total = self.index(self.rng.randrange(10) * 1000)
        for counter, stride in zip(counters, buffer.actual.strides, strict=True):
            term = self.define("x", f"arith.muli {counter}, {self.index(stride)} : index")
            total = self.define("x", f"arith.addi {total}, {term} : index")
        self.store(total, buffer, counters)
        self.close_loops(counters)
        return buffer

    # Views. Each gives None where it does not apply.

    def chain(self, view, length):
        for _ in range(length):
            try:
                view = getattr(self, self.rng.choice(self.views))(view) or view
            except VerifyError:  # sound at run time, but MLIR's type rules refuse it
                continue
        return view

    def derive(self, source, op, type, actual, *, keeps_layout=False):
        if self.affine and type.layout and "_shape" not in op and "transpose" not in op:
            as_map = mk.MemRefType(type.shape, type.element_type, mk.AffineMapAttr(type.affine_map))
            type = as_map if as_map.strided == type.strided else type
        is_stripped = self.strip_layouts and not keeps_layout
        written = str(type.with_shape(type.shape) if is_stripped else type)
        word = "into" if "_shape" in op else "to"
        name = self.define("v", f"memref.{op} : {source.written} {word} {written}")
        return _View(name, type, written, actual, source.capacity)

    def slice_of(self, extent):
        if self.rng.random() < 0.3:
            return 0, extent, 1
        step = self.rng.choice([1, 1, 1, 2, 3])
        size = self.rng.randint(1, (extent - 1) // step + 1)
        return self.rng.randint(0, extent - 1 - (size - 1) * step), size, step

    def subview(self, source, counter=None):
        """With a loop's `counter`, the slice of dim 0 is that one position."""
        slices = [[self.number(n) for n in self.slice_of(size)] for size in source.actual.sizes]
        if counter:
            slices[0] = [_Number(counter, DYNAMIC, DYNAMIC), self.number(1), self.number(1)]
        lists = [[entries[position] for entries in slices] for position in range(3)]
        units = [dim for dim, size in enumerate(lists[1]) if size.static == 1]
        share = self.rng.choice([0, 0.5, 1])
        drop = [dim for dim in units if self.rng.random() < share]
        type = source.type.subview(*map(_static, lists), drop=drop)
        full = strided.subview(source.actual, *map(_actual, lists))
        # Where types cannot tell two unit dims apart, follow the one reading that tools share.
        actual = strided.drop_dims(full, source.type.dropped_dims(*map(_static, lists), type))
        op = f"subview {source.name}{' '.join(map(_listed, lists))}"
        return self.derive(source, op, type, actual)

    def collapse(self, source):
        sizes, strides, _ = source.actual
        groups = []
        for dim in range(len(sizes)):
            if groups and self.rng.random() < 0.7:
                moving = [each for each in [*groups[-1], dim] if source.type.shape[each] != 1]
                pairs = pairwise(moving)
                if all(strides[outer] == strides[inner] * sizes[inner] for outer, inner in pairs):
                    groups[-1].append(dim)
                    continue
            groups.append([dim])
        if len(groups) == len(sizes):
            return None
        type, actual = source.type.collapse(groups), strided.collapse(source.actual, groups)
        return self.derive(source, f"collapse_shape {source.name} {groups}", type, actual)

    def expand(self, source):
        groups, sizes = [], []
        for size, static in zip(source.actual.sizes, source.type.shape, strict=True):
            factor = self.rng.choice([n for n in range(1, size + 1) if size % n == 0])
            is_split = len(sizes) < 4 and self.rng.random() < 0.6
            factors = [factor, size // factor] if is_split else [size]
            group = [_Number(str(n), n, n) for n in factors]
            if static is DYNAMIC:
                for at in self.rng.sample(range(len(group)), self.rng.randint(1, len(group))):
                    group[at] = _Number(self.index(factors[at]), DYNAMIC, factors[at])
            groups.append(list(range(len(sizes), len(sizes) + len(group))))
            sizes += group
        if len(groups) == len(sizes):
            return None
        type = source.type.expand(groups, _static(sizes))
        op = f"expand_shape {source.name} {groups} output_shape {_listed(sizes)}"
        return self.derive(source, op, type, strided.expand(source.actual, groups, _actual(sizes)))

    def transpose(self, source):
        if (rank := source.type.rank) < 2:
            return None
        order = self.rng.sample(range(rank), rank)
        before, after = (", ".join(f"d{dim}" for dim in dims) for dims in (range(rank), order))
        op = f"transpose {source.name} ({before}) -> ({after})"
        actual = strided.transpose(source.actual, order)
        return self.derive(source, op, source.type.transpose(order), actual)

    def cast(self, source):
        """A true cast, which forgets some numbers and learns others."""
        share = self.rng.choice([0, 0.5, 1])

        def blurred(numbers):
            return tuple(DYNAMIC if self.rng.random() < share else n for n in numbers)

        sizes, strides, offset = source.actual
        type = source.type.with_layout(Layout(blurred(sizes), blurred(strides), *blurred([offset])))
        if source.actual == Layout.row_major(sizes) and self.rng.random() < 0.5:
            type = type.with_shape(type.shape)
        return self.derive(source, f"cast {source.name}", type, source.actual, keeps_layout=True)

    def reinterpret_cast(self, source):
        sizes = [self.rng.randint(1, 4) for _ in range(self.rng.randint(1, 3))]
        strides = list(strided.row_major_strides([n + self.rng.randint(0, 1) for n in sizes]))
        room = source.capacity - Layout(tuple(sizes), tuple(strides)).span
        if room < 0:
            return None
        actual = Layout(tuple(sizes), tuple(strides), self.rng.randint(0, room))
        offset = self.number(actual.offset)
        sizes, strides = [*map(self.number, sizes)], [*map(self.number, strides)]
        type = source.type.reinterpret(offset.static, _static(sizes), _static(strides))
        op = (
            f"reinterpret_cast {source.name} to offset: {_listed([offset])}, "
            f"sizes: {_listed(sizes)}, strides: {_listed(strides)}"
        )
        return self.derive(source, op, type, actual)

    # Uses

    def use(self, view):
        uses = [self.print_view, self.print_element, self.print_each, self.overwrite, self.copy]
        for use in self.rng.sample([*uses, self.print_rows], self.rng.randint(1, 3)):
            use(view)

    def position(self, view):
        spell = str if self.affine else self.index
        return [spell(self.rng.randrange(size)) for size in view.actual.sizes]

    def store(self, index, view, indices):
        value = self.define("x", f"arith.index_cast {index} : index to i32")
        if self.element == "f32":
            value = self.define("x", f"arith.sitofp {value} : i32 to f32")
        self.write(f"{self.access}.store {value}, {view.name}{_listed(indices)} : {view.written}")

    def print_view(self, view):
        unranked = f"memref<*x{self.element}>"
        name = self.define("u", f"memref.cast {view.name} : {view.written} to {unranked}")
        self.write(f"func.call @printMemref{self.element.upper()}({name}) : ({unranked}) -> ()")

    def print_element(self, view, indices=None):
        indices = _listed(self.position(view) if indices is None else indices)
        value = self.define("x", f"{self.access}.load {view.name}{indices} : {view.written}")
        widen = "fptosi" if self.element == "f32" else "extsi"
        value = self.define("x", f"arith.{widen} {value} : {self.element} to i64")
        self.write(f"func.call @printI64({value}) : (i64) -> ()")
        self.write("func.call @printNewline() : () -> ()")

    def print_each(self, view):
        counters = self.open_loops(view.actual.sizes)
        self.print_element(view, counters)
        self.close_loops(counters)

    def print_rows(self, view):
        if not view.type.rank or "subview" not in self.views:
            return self.print_element(view)
        counters = self.open_loops(view.actual.sizes[:1])
        try:
            row = self.subview(view, *counters)
        except VerifyError:
            row = view
        self.print_element(self.chain(row, self.rng.randint(0, 2)))
        return self.close_loops(counters)

    def overwrite(self, view):
        self.store(self.index(-self.rng.randint(1, 99)), view, self.position(view))

    def copy(self, view):
        if self.rng.random() < 0.5:
            source = other = self.filled(view.actual.sizes)
            target = view
        else:
            target = other = self.allocate(view.actual.sizes)
            source = view
        types = f"{source.written} to {target.written}"
        self.write(f"memref.copy {source.name}, {target.name} : {types}")
        self.print_view(target)
        self.write(f"memref.dealloc {other.name} : {other.written}")


class _VectorWriter(_Writer):
    def use(self, view):
        for _ in range(4):
            self.rng.choice([self.transfer, self.load_or_store])(view)

    def lanes(self, shape, element=None):
        return f"vector<{''.join(f'{size}x' for size in shape)}{element or self.element}>"

    def data(self, shape):
        numbers = -1 - np.arange(strided.product(shape)).reshape(shape)
        literal = numbers.astype(float if self.element == "f32" else int).tolist()
        return self.define("d", f"arith.constant dense<{literal}> : {self.lanes(shape)}")

    def mask(self, shape, most):
        bounds = ", ".join(self.index(self.rng.randint(0, count)) for count in most)
        return self.define("k", f"vector.create_mask {bounds} : {self.lanes(shape, 'i1')}")

    def place(self, view, counts):
        """Where a block of so many elements in each dim fits."""
        pairs = zip(view.actual.sizes, counts, strict=True)
        return view.name + _listed(self.index(self.rng.randint(0, n - k)) for n, k in pairs)

    def show(self, op, shape):
        self.write(f"vector.print {self.define('x', op)} : {self.lanes(shape)}")

    def transfer(self, view):
        rng, sizes = self.rng, view.actual.sizes
        dims = rng.sample(range(len(sizes)), min(len(sizes), rng.randint(0, 2)))
        counts = [rng.randint(1, size) if dim in dims else 1 for dim, size in enumerate(sizes)]
        is_clipped, masking = (
            rng.random() < 0.2,
            rng.choice(["", "operand", "region"]) if dims else "",
        )
        extents = [count + is_clipped for count in counts]
        shape, in_order = [extents[dim] for dim in dims], [extents[dim] for dim in sorted(dims)]
        before, after = (", ".join(f"d{dim}" for dim in some) for some in (range(len(sizes)), dims))
        attributes = (
            f"{{in_bounds = {json.dumps([not is_clipped] * len(dims))}, "
            f"permutation_map = affine_map<({before}) -> ({after})>}}"
        )
        mask, type = masking and self.mask(in_order, in_order), self.lanes(shape)
        place, tail = self.place(view, counts), f", {mask} " * (masking == "operand") + attributes
        if is_read := rng.random() < 0.6:
            zero = self.define(
                "z", f"arith.constant {'0.0' if 'f' in self.element else 0} : {self.element}"
            )
            op = f"vector.transfer_read {place}, {zero} {tail} : {view.written}, {type}"
        else:
            op = (
                f"vector.transfer_write {self.data(shape)}, {place} {tail} : {type}, {view.written}"
            )
        if masking == "region":
            op = f"vector.mask {mask} {{ {op} }} : {self.lanes(in_order, 'i1')}"
            op += f" -> {type}" * is_read
        self.show(op, shape) if is_read else self.write(op)

    def load_or_store(self, view):
        rng, sizes = self.rng, view.actual.sizes
        if not sizes or view.type.strides[-1] != 1:
            return
        kind = rng.choice(["load", "store", "maskedload", "maskedstore", "expandload"])
        is_plain = kind in ("load", "store")
        shape = [rng.randint(1, size) for size in sizes[-rng.randint(1, 1 + is_plain) :]]
        counts = [1] * (len(sizes) - len(shape)) + shape
        if not is_plain:  # lanes that are off may lie outside, even the first
            counts[-1] = rng.randint(0, shape[0])
        place, type = self.place(view, counts), self.lanes(shape)
        if kind == "store":
            op = f"{self.data(shape)}, {place} : {view.written}, {type}"
        elif kind == "load":
            op = f"{place} : {view.written}, {type}"
        else:
            op = f"{place}, {self.mask(shape, counts[-1:])}, {self.data(shape)} : {view.written}, "
            op += f"{self.lanes(shape, 'i1')}, {type}" + f" into {type}" * ("load" in kind)
        self.show(f"vector.{kind} {op}", shape) if "load" in kind else self.write(
            f"vector.{kind} {op}"
        )
