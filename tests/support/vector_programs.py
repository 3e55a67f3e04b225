"""Random programs of vector ops."""

import random
import re
from math import prod

_KINDS = {
    "i32": ["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"],
    "f32": ["add", "minnumf", "maxnumf", "minimumf", "maximumf"],
}


def _type(shape, element, kind="vector"):
    return f"{kind}<{'x'.join(map(str, [*shape, element]))}>"


def _map(count, dims):
    names = ", ".join(f"d{dim}" for dim in range(count))
    return f"affine_map<({names}) -> ({', '.join('0' if d is None else f'd{d}' for d in dims)})>"


class _Writer:
    def __init__(self, seed):
        self.chance, self.lines = random.Random(seed), []
        self.element = self.chance.choice(list(_KINDS))

    def op(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def index(self, number):
        return self.op(f"arith.constant {number} : index")

    def shape(self, rank=None):
        return [self.chance.randint(1, 4) for _ in range(rank or self.chance.randint(1, 3))]

    def type(self, shape):
        return _type(shape, self.element) if shape else self.element

    def dense(self, shape, element, low=-4, high=4):
        if not shape:
            return f"{self.chance.randint(low, high)}{'.0' * (element == 'f32')}"
        return f"[{', '.join(self.dense(shape[1:], element, low, high) for _ in range(shape[0]))}]"

    def value(self, shape, element=None, *limits):
        element = element or self.element
        text = self.dense(shape, element, *limits)
        return self.op(
            f"arith.constant dense<{text}> : {_type(shape, element)}"
            if shape
            else f"arith.constant {text} : {element}"
        )

    def mask(self, shape):
        if self.chance.random() < 0.5:
            return self.value(shape, "i1", 0, 1)
        bounds = ", ".join(self.index(self.chance.randint(-1, size + 1)) for size in shape)
        return self.op(f"vector.create_mask {bounds} : {_type(shape, 'i1')}")

    def transfer(self, sizes, is_write):
        """The vector's shape, its mask's, and the dim of the memref that each of its dims has."""
        dims = self.chance.sample(range(len(sizes)), self.chance.randint(1, len(sizes)))
        if not is_write and self.chance.random() < 0.3:
            dims.insert(self.chance.randint(0, len(dims)), None)
        shape = self.shape(len(dims))
        return (
            shape,
            [n for _, n in sorted(p for p in zip(dims, shape, strict=True) if p[0] is not None)],
            dims,
        )


class _Printer(_Writer):
    """Each method that starts with `try_` prints what some ops give."""

    def show(self, text, shape):
        self.lines.append(f"vector.print {self.op(text)} : {self.type(shape)}")

    def masked(self, text, shape, loops):
        # Release 22 takes the floats next to 0 for the neutral values of these two.
        if self.chance.random() < 0.5 and not re.search("reduction <(max|min)imumf>", text):
            mask = self.mask(loops)
            text = f"vector.mask {mask} {{ {text} }} : {_type(loops, 'i1')} -> {self.type(shape)}"
        self.show(text, shape)

    def try_reshaping(self):
        old = self.shape()
        v, t, order = self.value(old), self.type(old), self.chance.sample(range(len(old)), len(old))
        new = [old[dim] for dim in order]
        self.show(f"vector.transpose {v}, {order} : {t} to {self.type(new)}", new)
        self.show(f"vector.shape_cast {v} : {t} to {self.type([prod(old)])}", [prod(old)])
        new = [2, *[3 if size == 1 else size for size in old]]
        self.show(f"vector.broadcast {v} : {t} to {self.type(new)}", new)

    def try_elements(self):
        shape = self.shape()
        count, v, t = self.chance.randint(1, len(shape)), self.value(shape), self.type(shape)
        position = [self.chance.randrange(size) for size in shape[:count]]
        if count == len(shape):
            position[-1] = self.index(position[-1])
        at, part = ", ".join(map(str, position)), shape[count:]
        self.show(f"vector.extract {v}[{at}] : {self.type(part)} from {t}", part)
        self.show(
            f"vector.insert {self.value(part)}, {v}[{at}] : {self.type(part)} into {t}", shape
        )
        scalars = ", ".join(self.value([]) for _ in range(prod(shape)))
        self.show(f"vector.from_elements {scalars} : {t}", shape)

    def try_slices(self):
        shape = self.shape()
        sizes = [self.chance.randint(1, size) for size in shape]
        offsets = [self.chance.randint(0, n - m) for n, m in zip(shape, sizes, strict=True)]
        v, t, part = self.value(shape), self.type(shape), sizes[self.chance.randrange(len(shape)) :]
        lists = f"offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(shape)}"
        self.show(
            f"vector.extract_strided_slice {v} {{{lists}}} : {t} to {self.type(sizes)}", sizes
        )
        lists = f"offsets = {offsets}, strides = {[1] * len(part)}"
        types = f"{self.type(part)} into {t}"
        self.show(
            f"vector.insert_strided_slice {self.value(part)}, {v} {{{lists}}} : {types}", shape
        )

    def try_shuffles(self):
        shape = self.shape(self.chance.randint(1, 2))
        pair, t = f"{self.value(shape)}, {self.value(shape)}", self.type(shape)
        rows = [self.chance.randrange(2 * shape[0]) for _ in range(self.chance.randint(1, 5))]
        self.show(f"vector.shuffle {pair} {rows} : {t}, {t}", [len(rows), *shape[1:]])
        wide = [*shape[:-1], 2 * shape[-1]]
        self.show(f"vector.interleave {pair} : {t} -> {self.type(wide)}", wide)
        name, source = f"%halves{len(self.lines)}", self.value(wide)
        self.lines.append(f"{name}:2 = vector.deinterleave {source} : {self.type(wide)} -> {t}")
        self.lines += [f"vector.print {name}#{half} : {t}" for half in (0, 1)]

    def try_bits(self):
        *outer, lanes = self.shape(self.chance.randint(1, 2))
        width = self.chance.choice([1, 4, 8, 16])
        wide, narrow = (
            _type([*outer, lanes], "i32"),
            _type([*outer, lanes * 32 // width], f"i{width}"),
        )
        source = self.value([*outer, lanes], "i32", -(2**31), 2**31 - 1)
        parts = self.op(f"vector.bitcast {source} : {wide} to {narrow}")
        back = self.op(f"vector.bitcast {parts} : {narrow} to {wide}")
        self.lines += [f"vector.print {parts} : {narrow}", f"vector.print {back} : {wide}"]

    def try_reductions(self):
        kind, row, shape = self.chance.choice(_KINDS[self.element]), self.shape(1), self.shape()
        operands = f"{self.value(row)}, {self.value([])}"
        self.masked(
            f"vector.reduction <{kind}>, {operands} : {self.type(row)} into {self.element}", [], row
        )
        dims = sorted(self.chance.sample(range(len(shape)), self.chance.randint(1, len(shape))))
        kept = [size for dim, size in enumerate(shape) if dim not in dims]
        operands = f"{self.value(shape)}, {self.value(kept)} {dims}"
        types = f"{self.type(shape)} to {self.type(kept)}"
        self.show(f"vector.multi_reduction <{kind}>, {operands} : {types}", kept)

    def try_products(self):
        sizes = self.shape(3)
        loops = [self.chance.sample(one, 2) for one in ([0, 2], [2, 1], [0, 1])]
        shapes = [[sizes[loop] for loop in one] for one in loops]
        a, b, c = map(self.type, shapes)
        maps = ", ".join(_map(3, one) for one in loops)
        traits = f'indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]'
        operands = ", ".join(map(self.value, shapes))
        self.show(f"vector.contract {{{traits}}} {operands} : {a}, {b} into {c}", shapes[2])
        shapes = [sizes[:1], sizes[1:2], sizes[:2]]
        operands, kind = (
            ", ".join(map(self.value, shapes)),
            self.chance.choice(_KINDS[self.element]),
        )
        types = ", ".join(map(self.type, shapes[:2]))
        text = f"vector.outerproduct {operands} {{kind = #vector.kind<{kind}>}} : {types}"
        self.masked(text, shapes[2], shapes[2])

    def memory(self, sizes):
        """A filled memref, its type, and the op that reads all of it."""
        type, zeros = _type(sizes, self.element, "memref"), ", ".join([self.index(0)] * len(sizes))
        memref = self.op(f"memref.alloca() : {type}")
        place, types = f"{memref}[{zeros}]", f"{type}, {self.type(sizes)}"
        value = self.value(sizes)
        if len(sizes) == 1:
            self.lines.append(f"vector.store {value}, {place} : {types}")
            return memref, type, f"vector.load {place} : {types}"
        self.lines.append(f"vector.transfer_write {value}, {place} : {self.type(sizes)}, {type}")
        return memref, type, f"vector.transfer_read {place}, {self.value([])} : {types}"

    def try_transfers(self):
        sizes = self.shape()
        memref, type, whole = self.memory(sizes)
        for is_write in (False, True):
            shape, lanes, dims = self.transfer(sizes, is_write)
            place = f"{memref}[{', '.join(self.index(self.chance.randrange(n)) for n in sizes)}]"
            flags = ", ".join("true" if dim is None else "false" for dim in dims)
            # Release 22 lowers the mask of any other transfer wrongly.
            is_plain = len(dims) == 1 or dims == [*range(len(sizes))][-len(dims) :]
            is_masked = is_plain and self.chance.random() < 0.5
            tail = f", {self.mask(lanes)}" if is_masked else ""
            tail += f" {{in_bounds = [{flags}], permutation_map = {_map(len(sizes), dims)}}}"
            t = self.type(shape)
            if is_write:
                value = self.value(shape)
                self.lines.append(f"vector.transfer_write {value}, {place}{tail} : {t}, {type}")
            else:
                self.show(
                    f"vector.transfer_read {place}, {self.value([])}{tail} : {type}, {t}", shape
                )
        self.show(whole, sizes)

    def try_masked_accesses(self):
        (memref, type, whole), row = self.memory([8]), self.shape(1)
        read, write = self.chance.choice(
            [("maskedload", "maskedstore"), ("expandload", "compressstore"), ("gather", "scatter")]
        )
        place = f"{memref}[{self.index(self.chance.randint(2, 4))}]"
        if read == "gather":
            place += f"[{self.value(row, 'i8', -2, 3)}]"
            type += f", {_type(row, 'i8')}"
        operands = f"{place}, {self.mask(row)}, {self.value(row)}"
        types = f"{type}, {_type(row, 'i1')}, {self.type(row)}"
        self.show(f"vector.{read} {operands} : {types} into {self.type(row)}", row)
        self.lines.append(f"vector.{write} {operands} : {types}")
        self.show(whole, [8])


def printing_program(seed):
    """A `@main` that has no fault."""
    writer = _Printer(seed)
    for name in writer.chance.sample([one for one in dir(writer) if one.startswith("try_")], 3):
        getattr(writer, name)()
    return "\n".join(["func.func @main() {", *writer.lines, "return", "}"])


class _Kernel(_Writer):
    def bound(self, size):
        less = self.op(
            f"arith.subi {self.index(size + self.chance.choice([0, 0, 0, 1]))}, %i : index"
        )
        return self.chance.choice([less, less, less, self.index(self.chance.randint(0, 4))])

    def lanes_below(self, count, bound):
        type = _type([count], "index")
        spread = self.op(f"vector.broadcast {bound} : index to {type}")
        return self.op(f"arith.cmpi slt, {self.op(f'vector.step : {type}')}, {spread} : {type}")

    def tail_mask(self, shape, sizes):
        """One that is often right for the tile at `%i`."""
        type, way = _type(shape, "i1"), self.chance.randrange(7)
        if way == 0:
            return self.mask(shape)
        if way == 1:
            return self.op(
                f"arith.andi {self.tail_mask(shape, sizes)}, {self.mask(shape)} : {type}"
            )
        if way == 2 and len(shape) == 2:
            source = (
                f"{self.tail_mask(shape[::-1], sizes[::-1])}, [1, 0] : {_type(shape[::-1], 'i1')}"
            )
            return self.op(f"vector.transpose {source} to {type}")
        if way == 3 and len(shape) == 1:
            return self.lanes_below(shape[0], self.bound(sizes[0]))
        if way == 4 and len(shape) < 3:
            source = f"{self.tail_mask([2, *shape], [20, *sizes])}[1]"
            return self.op(f"vector.extract {source} : {type} from {_type([2, *shape], 'i1')}")
        return self.op(f"vector.create_mask {', '.join(map(self.bound, sizes))} : {type}")

    def access(self, sizes, type):
        place = f"%a[{', '.join(['%i'] * len(sizes))}]"
        if self.chance.random() < 0.5:
            shape, lanes, dims = self.transfer(sizes, is_write=False)
            flags = ", ".join(self.chance.choice(["true", "true", "false"]) for _ in dims)
            moved = [sizes[dim] for dim in sorted(one for one in dims if one is not None)]
            mask, vector = self.tail_mask(lanes, moved), self.type(shape)
            read = f"vector.transfer_read {place}, {self.value([])}"
            tail = f"{{in_bounds = [{flags}], permutation_map = {_map(len(sizes), dims)}}}"
            tail += f" : {type}, {vector}"
            around = f"vector.mask {mask} {{ {read} {tail} }} : {_type(lanes, 'i1')} -> {vector}"
            return self.op(self.chance.choice([around, f"{read}, {mask} {tail}", f"{read} {tail}"]))
        row, name = self.shape(1), self.chance.choice(["maskedload", "expandload", "gather"])
        if name == "gather":
            steps = self.op(f"vector.step : {_type(row, 'index')}")
            place += f"[{self.chance.choice([steps, self.value(row, 'index', 0, 3)])}]"
            type += f", {_type(row, 'index')}"
        operands = f"{place}, {self.tail_mask(row, sizes[-1:])}, {self.value(row)}"
        types = f"{type}, {_type(row, 'i1')}, {self.type(row)} into {self.type(row)}"
        return self.op(f"vector.{name} {operands} : {types}")


def masked_kernel(seed):
    """A `@main` whose one access, in a loop, may be out of bounds."""
    writer = _Kernel(seed)
    sizes = [writer.chance.randint(5, 9) for _ in range(writer.chance.randint(1, 2))]
    type = _type(sizes, writer.element, "memref")
    bounds = [writer.index(one) for one in (0, min(sizes), writer.chance.randint(1, 4))]
    writer.lines += [
        f"%a = memref.get_global @a : {type}",
        "scf.for %i = {} to {} step {} {{".format(*bounds),
    ]
    writer.access(sizes, type)
    head = f"memref.global @a : {type} = dense<{writer.dense([], writer.element)}>"
    return "\n".join([head, "func.func @main() {", *writer.lines, "}", "return", "}"])
