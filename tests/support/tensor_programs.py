"""Random programs on tensors of i64, which print each tensor that they make."""

from math import prod


def _type(shape):
    return f"tensor<{''.join(f'{size}x' for size in shape)}i64>"


class TensorProgram:
    """`shapes` has the real sizes of each tensor, and `types` what its type says of them."""

    def __init__(self, chance, steps=6):
        self.chance, self.lines, self.shapes, self.types = chance, [], {}, {}
        self.generate([chance.randint(1, 5) for _ in range(chance.randint(1, 3))])
        makers = self.extract, self.insert, self.insert_slice, self.collapse, self.expand
        makers += self.pad, self.concat, self.tiled, self.reshape, self.round_trip
        for _ in range(steps):
            chance.choice(makers)(chance.choice(list(self.shapes)))
        for name in list(self.shapes):
            self.show(name)

    @property
    def text(self):
        body = "\n".join(self.lines)
        head = "func.func private @printI64(i64)\nfunc.func private @printComma()"
        return f"{head}\nfunc.func @main() {{\n{body}\nreturn\n}}\n"

    def emit(self, op):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {op.replace('$', name + '_')}")
        return name

    def new(self, op, shape, stated):
        name = self.emit(f"{op} {_type(stated)}")
        self.shapes[name], self.types[name] = list(shape), list(stated)
        return name

    def type(self, name):
        return _type(self.types[name])

    def index(self, number):
        return self.emit(f"arith.constant {number} : index")

    def number(self):
        return self.emit(f"arith.constant {self.chance.randint(-99, -1)} : i64")

    def vague(self, shape):
        return [self.chance.choice(["?", size]) for size in shape]

    def entries(self, numbers, stated=None):
        pairs = zip(numbers, stated or self.vague(numbers), strict=True)
        return f"[{', '.join(self.index(n) if s == '?' else str(n) for n, s in pairs)}]"

    def region(self, rank):
        lines = [f"{{\n^bb0({', '.join(f'$i{dim}: index' for dim in range(rank))}):"]
        lines += [f"$s0 = arith.constant {self.chance.randrange(9)} : index"]
        for dim in range(rank):
            lines += [
                f"$s{dim + 1} = affine.apply affine_map<(a, b) -> (a * 7 + b)>($s{dim}, $i{dim})"
            ]
        lines += [f"$r = arith.index_cast $s{rank} : index to i64", "tensor.yield $r : i64\n}"]
        return "\n".join(lines)

    def generate(self, shape, stated=None):
        stated = stated or self.vague(shape)
        sizes = [self.index(n) for n, s in zip(shape, stated, strict=True) if s == "?"]
        op = f"tensor.generate {', '.join(sizes)} {self.region(len(shape))} :"
        return self.new(op, shape, stated)

    def window(self, shape):
        steps = [self.chance.choice([1, 1, 2]) for _ in shape]
        offsets = [self.chance.randrange(size) for size in shape]
        room = [(n - 1 - at) // by + 1 for n, at, by in zip(shape, offsets, steps, strict=True)]
        sizes = [self.chance.randint(1, most) for most in room]
        stated = self.vague(sizes)
        lists = f"{self.entries(offsets)} {self.entries(sizes, stated)} {self.entries(steps)}"
        drops = self.chance.random() < 0.5 and set(stated) != {1}
        kept = [dim for dim, size in enumerate(stated) if not (drops and size == 1)]
        return lists, [sizes[dim] for dim in kept], [stated[dim] for dim in kept]

    def extract(self, name):
        lists, shape, stated = self.window(self.shapes[name])
        self.new(f"tensor.extract_slice {name}{lists} : {self.type(name)} to", shape, stated)

    def insert_slice(self, name):
        lists, shape, stated = self.window(self.shapes[name])
        part = self.generate(shape, stated)
        op = f"tensor.insert_slice {part} into {name}{lists} : {self.type(part)} into"
        self.new(op, self.shapes[name], self.types[name])

    def insert(self, name):
        at = ", ".join(self.index(self.chance.randrange(size)) for size in self.shapes[name])
        op = f"tensor.insert {self.number()} into {name}[{at}] :"
        self.new(op, self.shapes[name], self.types[name])

    def collapse(self, name):
        shape, stated = self.shapes[name], self.types[name]
        flat = "?" if "?" in stated else prod(shape)
        op = f"tensor.collapse_shape {name} [{list(range(len(shape)))}] : {self.type(name)} into"
        # Release 22 reshapes a slice in place, even where it has gaps.
        self.new(op.replace(name, self.copy(name), 1), [prod(shape)], [flat])

    def expand(self, name):
        (first, *rest), (written, *others) = self.shapes[name], self.types[name]
        inner = self.chance.choice([n for n in range(1, first + 1) if first % n == 0])
        shape = [first // inner, inner, *rest]
        stated = ["?" if written == "?" else shape[0], inner, *others]
        groups = [[0, 1], *([dim] for dim in range(2, len(shape)))]
        op = f"tensor.expand_shape {name} {groups} output_shape {self.entries(shape, stated)}"
        self.new(f"{op} : {self.type(name)} into", shape, stated)

    def reshape(self, name):
        shape = self.shapes[name][::-1]
        listed = f"tensor<{len(shape)}xindex>"
        sizes = self.emit(f"tensor.from_elements {', '.join(map(self.index, shape))} : {listed}")
        op = f"tensor.reshape {name}({sizes}) : ({self.type(name)}, {listed}) ->"
        self.new(op, shape, ["?"] * len(shape))

    def pad(self, name):
        low, high = ([self.chance.randrange(3) for _ in self.shapes[name]] for _ in range(2))
        shape = list(map(sum, zip(low, self.shapes[name], high, strict=True)))
        lists = f"low{self.entries(low)} high{self.entries(high)}"
        op = f"tensor.pad {name} {lists} {self.region(len(shape))} : {self.type(name)} to"
        self.new(op, shape, shape)

    def concat(self, name):
        shape = list(self.shapes[name])
        dim = self.chance.randrange(len(shape))
        shape[dim] = self.chance.randint(1, 3)
        other = self.new(f"tensor.splat {self.number()} :", shape, shape)
        shape[dim] += self.shapes[name][dim]
        types = f"({self.type(name)}, {self.type(other)})"
        self.new(f"tensor.concat dim({dim}) {name}, {other} : {types} ->", shape, shape)

    def copy(self, name):
        return self.emit(f"bufferization.alloc_tensor() copy({name}) : {self.type(name)}")

    def round_trip(self, name):
        type, buffer = self.type(name), self.type(name).replace("tensor", "memref")
        held = self.emit(f"bufferization.to_buffer {self.copy(name)} : {type} to {buffer}")
        op = f"bufferization.to_tensor {held} restrict : {buffer} to"
        self.new(op, self.shapes[name], self.types[name])

    def tiled(self, name):
        """Each trip moves a row of the first tensor to the mirrored place of the carried one."""
        (count, *rest), type = self.shapes[name], self.type(name)
        row, others = _type([1, *rest]), ", 0" * len(rest)
        lists = f"{[1, *rest]} {[1] * (len(rest) + 1)}"
        body = f"$j = affine.apply affine_map<(i) -> ({count - 1} - i)>($i)\n"
        body += f"$row = tensor.extract_slice {name}[$i{others}] {lists} : {type} to {row}\n"
        insert = f"insert_slice $row into $to[$j{others}] {lists} : {row} into {type}"
        if self.chance.random() < 0.5:
            head = f"scf.forall ($i) in ({count}) shared_outs($to = {name})"
            body += f"scf.forall.in_parallel {{\ntensor.parallel_{insert}\n}}"
        else:
            bounds = f"{self.index(0)} to {self.index(count)} step {self.index(1)}"
            head = f"scf.for $i = {bounds} iter_args($to = {name})"
            body += f"$next = tensor.{insert}\nscf.yield $next : {type}"
        result = self.emit(f"{head} -> ({type}) {{\n{body}\n}}")
        self.shapes[result], self.types[result] = self.shapes[name], self.types[name]

    def show(self, name):
        zero, one, indices = self.index(0), self.index(1), []
        for dim in range(len(self.shapes[name])):
            size = self.emit(f"tensor.dim {name}, {self.index(dim)} : {self.type(name)}")
            indices.append(f"{size}_i")
            self.lines.append(f"scf.for {size}_i = {zero} to {size} step {one} {{")
        element = self.emit(f"tensor.extract {name}[{', '.join(indices)}] : {self.type(name)}")
        self.lines.append(f"func.call @printI64({element}) : (i64) -> ()")
        self.lines += ["func.call @printComma() : () -> ()\n}"] * len(indices)
