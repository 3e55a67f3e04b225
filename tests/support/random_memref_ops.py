"""A Hypothesis strategy for valid and nearly valid memref ops, each in a module of its own."""

from functools import reduce
from typing import NamedTuple

from hypothesis import strategies as st

from memrefkit.dialects.memref.atomics import ATOMIC_KINDS
from support.random_types import (
    ELEMENTS,
    SIZES,
    SPACES,
    Types,
    dense_strides,
    plus,
    spell,
    times,
)


class Op(NamedTuple):
    """`custom` is the text after the name, and `$` in it stands for the next operand."""

    custom: str
    operands: list
    results: list
    properties: str = ""
    region: str = ""
    before: str = ""


def _values(count):
    return ", ".join("$" * count)


def _mixed(numbers):
    return f"[{', '.join('$' if number is None else str(number) for number in numbers)}]"


def _static(numbers):
    stored = ", ".join(str(-(2**63) if number is None else number) for number in numbers)
    return f"array<i64: {stored}>" if numbers else "array<i64>"


def _segments(*sizes):
    return f"operandSegmentSizes = array<i32: {', '.join(map(str, sizes))}>"


def _conversion(text, source, result, indices=0, properties="", word="to"):
    custom = f"{text} : {source} {word} {result}"
    return Op(custom, [source, *["index"] * indices], [result], properties)


class _Views(Types):
    """A method named like an op makes one."""

    def _slicing(self, form, source, result, lists):
        if self.chance(0.04):
            wrong = self.pick(lists)
            wrong[:] = wrong[1:] if self.chance(0.5) else [*wrong, 1]
        counts = [numbers.count(None) for numbers in lists]
        names = "static_offsets", "static_sizes", "static_strides"
        statics = [f"{name} = {_static(each)}" for name, each in zip(names, lists, strict=True)]
        properties = ", ".join([_segments(1, *counts), *statics])
        text = form.format(*map(_mixed, lists))
        return _conversion(text, source, result, sum(counts), properties)

    def subview(self):
        source = self.memref()
        offsets = self.numbers((0,) * 12 + (1, 1, 2, None, None, None), source.rank)
        sizes = [self.number((1, 1, 1, 1, extent, extent, 2, 0, None)) for extent in source.shape]
        steps = self.numbers((1,) * 8 + (2, 0, -1, None, None), source.rank)
        strides = list(map(times, source.strides, steps))
        units = [dim for dim, size in enumerate(sizes) if size == 1]
        dropped = [dim for dim in units if self.chance(0.5)]
        # The strides may tell of other dropped dims than the shape does.
        unstrided = self.random.sample(units, len(dropped)) if self.chance(0.15) else dropped
        result = source._replace(
            shape=[size for dim, size in enumerate(sizes) if dim not in dropped],
            strides=[stride for dim, stride in enumerate(strides) if dim not in unstrided],
            offset=reduce(plus, map(times, source.strides, offsets), source.offset),
            spelling="strided",
        )
        lists = [offsets, sizes, steps]
        if self.chance(0.04):
            wrong = self.pick(lists)
            wrong[:] = self.changed(wrong, (-1, -2))
        return self._slicing("${} {} {}", source, self.nearly(result, 0.35), lists)

    def reinterpret_cast(self):
        source = self.any_memref()
        result = self.memref()._replace(element=source.element, space=source.space)
        lists = [[result.offset], list(result.shape), list(result.strides)]
        form = "$ to offset: {}, sizes: {}, strides: {}"
        return self._slicing(form, source, self.nearly(result), lists)

    def _groups(self, rank):
        groups = []
        for dim in range(rank):
            if not groups or self.chance(0.4):
                groups.append([])
            groups[-1].append(dim)
        return [] if self.chance(0.05) else groups

    def _nearly_groups(self, groups):
        """No group is ever empty, since MLIR 22 can crash on that."""
        if not groups or self.chance(0.9):
            return groups
        last = groups[-1][-1]
        changed = [self.changed(group, (0, 1, -1, 7)) for group in groups]
        return self.pick((groups[:-1], [*groups, [last + 1]], groups[::-1], changed))

    def _collapsed(self, type, groups):
        shape, strides = [], []
        for group in groups:
            sizes = [type.shape[dim] for dim in group]
            shape.append(None if None in sizes else reduce(times, sizes))
            inner = next((dim for dim in group[::-1] if type.shape[dim] != 1), group[0])
            is_known = type.shape[inner] is not None or inner == group[0]
            strides.append(type.strides[inner] if is_known else None)
        spelling = "plain" if type.spelling == "plain" else "strided"
        return type._replace(shape=shape, strides=strides, spelling=spelling)

    def collapse_shape(self):
        source = self.memref()
        groups = self._groups(source.rank)
        result = self.nearly(self._collapsed(source, groups), 0.3)
        groups = self._nearly_groups(groups)
        return _conversion(f"$ {groups}", source, result, 0, f"reassociation = {groups}", "into")

    def expand_shape(self):
        result = self.memref()
        groups = self._groups(result.rank)
        source = self._collapsed(result, groups)
        strides = [] if groups else [1] * result.rank
        for group, stride in zip(groups, source.strides, strict=True):
            strides += dense_strides([result.shape[dim] for dim in group], stride)
        sizes = self.changed(result.shape, (*SIZES, -3)) if self.chance(0.15) else result.shape
        sizes = sizes[self.chance(0.03) :]
        result = self.nearly(result._replace(strides=strides, spelling=source.spelling), 0.3)
        groups = self._nearly_groups(groups)
        text = f"$ {groups} output_shape {_mixed(sizes)}"
        properties = f"reassociation = {groups}, static_output_shape = {_static(sizes)}"
        source = self.nearly(source, 0.05)
        return _conversion(text, source, result, sizes.count(None), properties, "into")

    def transpose(self):
        source = self.memref()
        order = self.random.sample(range(source.rank), source.rank)
        result = source._replace(
            shape=[source.shape[dim] for dim in order],
            strides=[source.strides[dim] for dim in order],
            spelling="strided",
        )
        if self.chance(0.1):
            order = self.pick(([*order, len(order)], [0] * len(order)))
        dims = ", ".join(f"d{dim}" for dim in range(len(order)))
        symbols = "[s0]" * self.chance(0.03)
        map = f"({dims}){symbols} -> ({', '.join(f'd{dim}' for dim in order)})"
        properties = f"permutation = affine_map<{map}>"
        return _conversion(f"$ {map}", source, self.nearly(result, 0.3), 0, properties)

    def cast(self):
        source = self.any_memref()

        def forget(number):
            return None if self.chance(0.3) else number

        result = source._replace(
            shape=list(map(forget, source.shape)),
            strides=list(map(forget, source.strides)),
            offset=forget(source.offset),
        )
        result = result._replace(spelling="unranked") if self.chance(0.1) else self.nearly(result)
        return _conversion("$", *self.random.sample([source, result], 2))

    def memory_space_cast(self):
        source = self.any_memref()
        result = source._replace(space=self.pick(SPACES))
        return _conversion("$", source, self.nearly(result) if self.chance(0.5) else result)

    def count(self, right):
        return self.random.randrange(3) if self.chance(0.2) else right

    def view(self):
        source = self.plain(1)._replace(element="i8")
        result = self.nearly(self.plain()._replace(space=source.space), 0.2)
        count = self.count(result.shape.count(None))
        return _conversion(f"$[$][{_values(count)}]", self.nearly(source, 0.2), result, count + 1)

    def reshape(self):
        source = self.any_memref() if self.chance(0.3) else self.plain()
        result = self.any_memref() if self.chance(0.3) else self.plain()
        result = result._replace(element=source.element) if self.chance(0.9) else result
        length = spell(self.pick((result.rank,) * 5 + (2, None)))
        shape = f"memref<{length}x{self.pick(('index', 'i32') * 4 + ('ui8', 'f32', '2xi8'))}>"
        return Op(f"$($) : ({source}, {shape}) -> {result}", [source, shape], [result])

    def extract_strided_metadata(self):
        source = self.memref()
        base = self.nearly(source._replace(shape=[], strides=[], offset=0, spelling="plain"), 0.2)
        results = [base, *["index"] * self.count(1 + 2 * source.rank)]
        return Op(f"$ : {source} -> {', '.join(map(str, results))}", [source], results)

    def assume_alignment(self):
        type, alignment = self.memref(), self.pick((1, 16, 64, 64, 12, 0, -4))
        properties = f"alignment = {alignment} : i32"
        return Op(f"$, {alignment} : {type}", [type], [self.nearly(type, 0.2)], properties)


class _Others(_Views):
    def _hints(self, *others):
        choices = ("alignment = 64", "alignment = 1", "alignment = 24", "alignment = 8 : i32")
        return self.pick((*choices, *others)) if self.chance(0.3) else ""

    def alloc(self):
        type, hints = self.memref(), self._hints()
        unknown = [] if type.spelling == "plain" else [*type.strides, type.offset]
        sizes, symbols = self.count(type.shape.count(None)), self.count(unknown.count(None))
        return Op(
            f"({_values(sizes)})[{_values(symbols)}] {{{hints}}} : {type}",
            ["index"] * (sizes + symbols),
            [type],
            ", ".join(filter(None, (hints, _segments(sizes, symbols)))),
        )

    alloca = alloc

    def realloc(self):
        source, hints = self.plain(1), self._hints()
        result = self.nearly(source._replace(shape=self.numbers(SIZES, 1)))
        count = min(self.count(result.shape.count(None)), 1)
        text = f"${'($)' * count} {{{hints}}}"
        return _conversion(text, self.nearly(source, 0.1), result, count, hints)

    def dealloc(self):
        type = self.any_memref()
        return Op(f"$ : {type}", [type], [])

    def rank(self):
        return self.dealloc()._replace(results=["index"])

    def dim(self):
        type = self.any_memref()
        return Op(f"$, $ : {type}", [type, "index"], ["index"])

    def extract_aligned_pointer_as_index(self):
        type, result = self.any_memref(), self.pick(("index", "index", "i64"))
        return Op(f"$ : {type} -> {result}", [type], [result])

    def distinct_objects(self):
        types = [self.any_memref() for _ in range(self.pick((1, 2, 3)))]
        return Op(f"{_values(len(types))} : {', '.join(map(str, types))}", types, types)

    def copy(self):
        source = self.any_memref()
        target = self.nearly(source, 0.7)
        return Op(f"$, $ : {source} to {target}", [source, target], [])

    def _place(self):
        type = self.memref()
        count = self.count(type.rank)
        return type, f"$[{_values(count)}]", [type, *["index"] * count]

    def load(self):
        type, place, operands = self._place()
        hints = self._hints("nontemporal = true", "nontemporal = false", "nontemporal = 1")
        return Op(f"{place} {{{hints}}} : {type}", operands, [type.element], hints)

    def store(self):
        load = self.load()
        return Op(f"$, {load.custom}", [*load.results, *load.operands], [], load.properties)

    def prefetch(self):
        type, place, operands = self._place()
        access, cache = self.pick(("read", "write") * 4 + ("data",)), self.pick(("data", "instr"))
        locality = self.random.randint(-1, 4)
        properties = f"isDataCache = true, isWrite = false, localityHint = {locality} : i32"
        custom = f"{place}, {access}, locality<{locality}>, {cache} : {type}"
        return Op(custom, operands, [], properties)

    def _element_of(self, type):
        return self.pick(ELEMENTS) if self.chance(0.1) else type.element

    def atomic_rmw(self):
        type, place, operands = self._place()
        value, result, kind = self._element_of(type), self._element_of(type), self.pick(range(17))
        custom = f"{(*ATOMIC_KINDS, 'subi')[kind]} $, {place} : ({value}, {type}) -> {result}"
        return Op(custom, [value, *operands], [result], f"kind = {kind}")

    def generic_atomic_rmw(self):
        type, place, operands = self._place()
        element = self._element_of(type)
        inside = self.pick(("",) * 4 + ("%b = memref.alloc() : memref<f32>",))
        region = f"{{\n^bb0(%x: {element}):\n{inside}\nmemref.atomic_yield %x : {element}\n}}"
        return Op(f"{place} : {type} {region}", operands, [type.element], "", region)

    def alloca_scope(self):
        type = self.plain(0)
        given = [type] * self.pick((0, 1, 1, 2))
        results = [self.nearly(type, 0.2) for _ in range(self.count(len(given)))]
        values = f"{', '.join(['%x'] * len(given))} : {', '.join(map(str, given))}" if given else ""
        region = f"{{\n%x = memref.alloca() : {type}\nmemref.alloca_scope.return {values}\n}}"
        return Op(f"-> ({', '.join(map(str, results))}) {region}", [], results, "", region)

    def dma_start(self):
        types, places, operands = zip(*[self._place() for _ in range(3)], strict=True)
        extra = self.pick((0, 0, 0, 2, 2, 1))
        return Op(
            f"{places[0]}, {places[1]}, $, {places[2]}{', $' * extra}"
            f" : {', '.join(map(str, types))}",
            [*operands[0], *operands[1], "index", *operands[2], *["index"] * extra],
            [],
        )

    def dma_wait(self):
        type, place, operands = self._place()
        return Op(f"{place}, $ : {type}", [*operands, "index"], [])

    def get_global(self):
        type = self.memref(self.pick((0, 1, 2)))
        is_small = all(size is not None and 0 < size < 99 for size in type.shape)
        dense = {"f32": " = dense<1.5>", "i32": " = dense<7>"}.get(type.element, "") * is_small
        flags = self.pick(("", '"private"', '"private" constant', "constant", '"hidden"'))
        value = self.pick(("", " = uninitialized", dense, dense))
        before = f"memref.global {flags} @g : {type}{value} {{{self._hints()}}}\n"
        name, result = self.pick("ggggggfh"), self.nearly(type, 0.2)
        return Op(f"@{name} : {result}", [], [result], f"name = @{name}", before=before)


def _names(maker):
    return [name for name in vars(maker) if not name.startswith("_") and name != "count"]


VIEWS, OTHERS = _names(_Views), _names(_Others)
MOSTLY_VIEWS = [*["subview"] * 20, *["collapse_shape", "expand_shape"] * 4, *VIEWS * 3, *OTHERS]


def _misassembled(types, op):
    """The op with an operand or a result added, removed or of another type."""
    part = types.pick(("operands", "results"))
    entries = list(getattr(op, part))
    position = types.random.randint(0, len(entries))
    stranger = types.pick(("f32", "index", "tensor<4xf32>", types.any_memref()))
    entries[position : position + types.chance(0.8)] = [stranger] * types.chance(0.8)
    return op._replace(**{part: entries})


def module_with(name, random):
    maker = _Others(random)
    op = getattr(maker, name)()
    is_generic = maker.chance(0.3)
    if is_generic and maker.chance(0.25):
        op = _misassembled(maker, op)
    values = [f"%v{position}" for position in range(len(op.operands))]
    if is_generic:
        inputs, results = (", ".join(map(str, types)) for types in (op.operands, op.results))
        region = f"({op.region})" if op.region else ""
        properties = f"<{{{op.properties}}}>" if op.properties else ""
        text = (
            f'"memref.{name}"({", ".join(values)}) {properties} {region}'
            f" : ({inputs}) -> ({results})"
        )
    else:
        parts = zip(op.custom.split("$"), [*values, ""], strict=True)
        text = f"memref.{name} {''.join(part + value for part, value in parts)}"
    arguments = ", ".join(f"{v}: {type}" for v, type in zip(values, op.operands, strict=True))
    return f"{op.before}func.func @f({arguments}) {{\n{text}\nreturn\n}}"


class _Batch(list):
    def __repr__(self):
        return f"<{len(self)} modules>"  # a failing test names the one module that matters


def batches(names, size):
    """Lists of modules. Hypothesis picks the seed, since it cannot draw this much data itself."""
    return st.randoms(use_true_random=True).map(
        lambda random: _Batch(module_with(random.choice(names), random) for _ in range(size))
    )
