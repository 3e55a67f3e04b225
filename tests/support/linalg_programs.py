"""Random programs of linalg ops. Each is a `@main` that prints what its op has written."""

from math import prod

from support.linalg_ops import NAMED, random_named_op

_PRINTERS = {"f32": "F32", "i32": "I32"}
_ON_FLOATS = "addf", "subf", "mulf", "maximumf", "minimumf"
_ON_INTEGERS = "addi", "subi", "muli", "maxsi", "minui", "xori", "andi"


def _type(kind, shape, element):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


class _Program:
    def __init__(self, chance):
        self.chance, self.globals, self.lines = chance, [], []

    def number(self, element):
        if element == "i1":
            return self.chance.choice(["true", "false"])
        if element[0] == "f":
            return f"{self.chance.uniform(0.1, 9):.3f}"
        return str(self.chance.choice([-1, 1, 1]) * self.chance.randint(1, 9))

    def _literal(self, shape, element):
        if not shape:
            return self.number(element)
        return f"[{', '.join(self._literal(shape[1:], element) for _ in range(shape[0]))}]"

    def operand(self, name, kind, shape, element):
        if shape is None:
            typed = "" if element == "i1" else f" : {element}"
            self.lines.append(f"{name} = arith.constant {self.number(element)}{typed}")
            return element
        type, data = _type(kind, shape, element), f"dense<{self._literal(shape, element)}>"
        if kind == "tensor":
            self.lines.append(f"{name} = arith.constant {data} : {type}")
        else:
            self.globals.append(f'memref.global "private" @g{name[1:]} : {type} = {data}')
            self.lines.append(f"{name} = memref.get_global @g{name[1:]} : {type}")
        return type

    def slipped_operand(self, name, kind, shape, element):
        """Its sizes are hidden by a cast, and some are not those of the `shape`."""
        sizes = [max(size + self.chance.choice([-1, 1, *[0] * 12]), 1) for size in shape]
        static = self.operand(f"{name}_s", kind, sizes, element)
        type = _type(kind, "?" * len(shape), element)
        self.lines.append(f"{name} = {kind}.cast {name}_s : {static} to {type}")
        return type

    def show(self, name, kind, shape, element):
        tag, memref = f"%shown{len(self.lines)}", _type("memref", shape, element)
        if kind == "tensor":  # into a buffer of its own, whose layout is printed too
            self.lines += [
                f"{tag}_b = memref.alloc() : {memref}",
                f"bufferization.materialize_in_destination {name} in writable {tag}_b"
                f" : ({_type(kind, shape, element)}, {memref}) -> ()",
            ]
            name = f"{tag}_b"
        self.lines += [
            f"{tag} = memref.cast {name} : {memref} to memref<*x{element}>",
            f"func.call @printMemref{_PRINTERS[element]}({tag}) : (memref<*x{element}>) -> ()",
        ]

    def text(self):
        printers = [
            f"func.func private @printMemref{name}(memref<*x{element}>)"
            for element, name in _PRINTERS.items()
        ]
        main = ["func.func @main() {", *[f"  {line}" for line in self.lines], "  return", "}"]
        return "\n".join([*printers, *self.globals, *main]) + "\n"


def named_program(name, chance):
    sample = random_named_op(name, chance, chance.choice(["f32", "i32"]))
    program, kind = _Program(chance), chance.choice(["memref", "tensor"])
    for at, (shape, element) in enumerate(zip(sample.shapes, sample.elements, strict=True)):
        program.operand(f"%a{at}", kind, shape, element)
    program.lines.append(sample.statement(kind))
    result = "%r" if kind == "tensor" else f"%a{len(sample.shapes) - 1}"
    program.show(result, kind, sample.shapes[-1], sample.elements[-1])
    return program.text()


def named_programs(chance):
    # The runner has no `erff`.
    return [named_program(name, chance) for name in NAMED if name != "linalg.erf"]


def _random_map(chance, sizes, is_plain):
    """The results of a map, and the shape that they need."""
    loops = chance.sample(range(len(sizes)), chance.randint(0, len(sizes)))
    results = [(f"d{loop}", sizes[loop]) for loop in loops]
    for _ in range(0 if is_plain else chance.randint(0, 2)):
        one, other = chance.choices(range(len(sizes)), k=2)
        odd = [
            (f"d{one} * 2 + d{other}", 2 * sizes[one] + sizes[other]),
            (f"{sizes[one]} - d{one}", sizes[one] + 1),
            (f"d{one} floordiv 2", sizes[one]),
            (f"(d{one} + d{other}) mod 3", 3),
            (f"d{one}", sizes[one]),
            ("1", 3),
        ]
        results.insert(chance.randint(0, len(results)), chance.choice(odd))
    return [text for text, _ in results], [size for _, size in results]


def _random_body(chance, element, inputs, outputs, loops, table):
    """`table` is the type of a `%table` of 5 elements that the body may look into."""
    is_float = element == "f32"
    operators, lines = _ON_FLOATS if is_float else _ON_INTEGERS, []
    is_reduction = chance.random() < 0.5
    values = inputs + ([] if is_reduction else outputs)
    for number in range(chance.randint(0, 4)):
        name, first, second = f"%v{number}", *chance.choices(values, k=2)
        index = f"{name}_i = linalg.index {chance.randrange(loops)} : index"
        compare = f"{name}_c = arith.{'cmpf olt' if is_float else 'cmpi slt'}, {first}, {second}"
        match chance.randrange(8):
            case 0:
                lines += [index, f"{name}_n = arith.index_cast {name}_i : index to i32"]
                widen = (
                    f"sitofp {name}_n : i32 to f32" if is_float else f"addi {name}_n, {first} : i32"
                )
                lines.append(f"{name} = arith.{widen}")
            case 1:
                load = "tensor.extract" if table.startswith("tensor") else "memref.load"
                lines += [
                    index,
                    f"{name}_j = affine.apply affine_map<(i) -> ((i * 3 + 1) mod 5)>({name}_i)",
                    f"{name} = {load} %table[{name}_j] : {table}",
                ]
            case 2:
                lines += [
                    f"{compare} : {element}",
                    f"{name} = arith.select {name}_c, {first}, %outer : {element}",
                ]
            case 3 if chance.random() < 0.4:
                branch = "{{ scf.yield {} : " + element + " }}"
                lines += [
                    f"{compare} : {element}",
                    f"{name} = scf.if {name}_c -> {element} {branch.format(second)}"
                    f" else {branch.format(first)}",
                ]
            case _:
                lines.append(
                    f"{name} = arith.{chance.choice(operators)} {first}, {second} : {element}"
                )
        values.append(name)
    yielded = chance.choices(values[-3:], k=len(outputs))
    for at, output in enumerate(outputs if is_reduction else ()):
        pair = ", ".join(chance.sample([output, yielded[at]], 2))
        operator = chance.choice([one for one in operators if one != "mulf"])
        lines.append(f"%total{at} = arith.{operator} {pair} : {element}")
        yielded[at] = f"%total{at}"
    return [*lines, f"linalg.yield {', '.join(yielded)} : {', '.join([element] * len(outputs))}"]


def _view_of_pool(program, name, shape, element):
    """A view with any strides of one buffer of 400 elements, so that operands overlap."""
    chance, strides, step = program.chance, [], program.chance.choice([1, 1, 2])
    for size in reversed(shape):
        strides.insert(0, step)
        step *= max(size + chance.choice([0, 0, 0, 1, -1]), 1)
    reach = sum(stride * (size - 1) for size, stride in zip(shape, strides, strict=True))
    if reach > 390:
        return None
    offset = chance.choice([0, 0, 1, 4, 399 - reach])
    type = _type("memref", shape, f"{element}, strided<{strides}, offset: {offset}>")
    program.lines.append(
        f"{name} = memref.reinterpret_cast %pool to offset: [{offset}], sizes: {shape}, "
        f"strides: {strides} : memref<400x{element}> to {type}"
    )
    return type


def generic_program(chance, slips=False):
    """With `slips`, its sizes may not fit, and it prints nothing."""
    program, element = _Program(chance), chance.choice(["f32", "i32"])
    kind, is_pooled = chance.choice([("tensor", False), ("memref", False), ("memref", True)])
    is_pooled &= not slips
    operand = program.slipped_operand if slips else program.operand
    sizes = [chance.randint(1, 5) for _ in range(chance.randint(1, 3))]
    order = chance.sample(range(len(sizes)), len(sizes))
    maps = [([f"d{loop}" for loop in order], [sizes[loop] for loop in order])]
    inputs, outputs = chance.randint(1, 3), chance.choice([1, 1, 2])
    maps += [_random_map(chance, sizes, chance.random() < 0.5) for _ in range(inputs - 1)]
    maps += [
        maps[0] if chance.random() < 0.3 else _random_map(chance, sizes, chance.random() < 0.7)
        for _ in range(outputs)
    ]
    table = program.operand("%table", kind, [5], element)
    program.operand("%outer", kind, None, element)
    if is_pooled:
        program.operand("%pool", kind, [400], element)
    types, shown = [], []
    for at, (_, shape) in enumerate(maps):
        view = _view_of_pool(program, f"%a{at}", shape, element) if is_pooled else None
        types.append(view or operand(f"%a{at}", kind, shape, element))
        if at >= inputs and not view and not slips:
            shown.append((f"%r#{at - inputs}" if kind == "tensor" else f"%a{at}", shape))
    dims = ", ".join(f"d{loop}" for loop in range(len(sizes)))
    written = ", ".join(f"affine_map<({dims}) -> ({', '.join(one)})>" for one, _ in maps)
    names, elements = ([f"%{letter}{at}" for at in range(len(maps))] for letter in "ae")
    body = _random_body(chance, element, elements[:inputs], elements[inputs:], len(sizes), table)
    for at in range(inputs, len(maps)) if kind == "tensor" else ():
        # MLIR's bufferization drops all of an output that the body ignores, written or not.
        if len({*maps[at][0]} & {*maps[0][0]}) < len(maps[at][0]):
            body.insert(0, f"%kept{at} = arith.bitcast %e{at} : {element} to {element}")
    iterators = ", ".join(['"reduction"'] * len(sizes))
    program.lines += [
        f"{f'%r:{outputs} = ' * (kind == 'tensor')}linalg.generic"
        f" {{indexing_maps = [{written}], iterator_types = [{iterators}]}}"
        f" ins({', '.join(names[:inputs])} : {', '.join(types[:inputs])})"
        f" outs({', '.join(names[inputs:])} : {', '.join(types[inputs:])}) {{",
        f"^bb0({', '.join(f'{one}: {element}' for one in elements)}):",
        *body,
        "}" + f" -> ({', '.join(types[inputs:])})" * (kind == "tensor"),
    ]
    for name, shape in shown + [("%pool", [400])] * is_pooled:
        program.show(name, kind, shape, element)
    return program.text()


def packing_program(chance):
    """It packs a tensor, and unpacks another."""
    program = _Program(chance)
    shape = [chance.randint(1, 6) for _ in range(chance.randint(1, 3))]
    dims = chance.sample(range(len(shape)), chance.randint(1, len(shape)))
    tiles, order = (
        [chance.randint(1, 3) for _ in dims],
        chance.sample(range(len(shape)), len(shape)),
    )
    counts = [-(-shape[dim] // dict(zip(dims, tiles, strict=True)).get(dim, 1)) for dim in order]
    plain = program.operand("%plain", "tensor", shape, "i32")
    packed = program.operand("%packed", "tensor", counts + tiles, "i32")
    program.operand("%pad", "tensor", None, "i32")
    padding = " padding_value(%pad : i32)" * (prod(counts + tiles) != prod(shape))
    tiling = f"outer_dims_perm = {order} inner_dims_pos = {dims} inner_tiles = {tiles}"
    program.lines += [
        f"%p = linalg.pack %plain{padding} {tiling} into %packed : {plain} -> {packed}",
        f"%u = linalg.unpack %packed {tiling} into %plain : {packed} -> {plain}",
    ]
    program.show("%p", "tensor", counts + tiles, "i32")
    program.show("%u", "tensor", shape, "i32")
    return program.text()
