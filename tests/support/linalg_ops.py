"""Random named linalg ops whose shapes fit."""

from typing import NamedTuple

from memrefkit.dialects import linalg
from memrefkit.dialects.linalg.attributes import UNARY
from memrefkit.dialects.linalg.named import PointwiseOp
from memrefkit.ir import registry

#: But for the two whose maps or function are attributes.
NAMED = {
    name: op
    for name, op in registry.ops_of("linalg").items()
    if issubclass(op, linalg.NamedOp) and op not in (linalg.ContractOp, linalg.ElementwiseOp)
}
_ELEMENTS = "f16", "bf16", "f32", "f64", "i1", "i8", "i32", "ui8", "complex<f32>", "complex<f64>"


class Sample(NamedTuple):
    """`shapes` has None for a scalar."""

    name: str
    attributes: str
    shapes: list
    elements: list

    def types(self, kind="memref"):
        return [
            element if shape is None else f"{kind}<{''.join(f'{n}x' for n in shape)}{element}>"
            for shape, element in zip(self.shapes, self.elements, strict=True)
        ]

    def statement(self, kind="memref"):
        """Its operands are `%a0`, `%a1` and so on; on tensors its result is `%r`."""
        *inputs, output = self.types(kind)
        names = ", ".join(f"%a{at}" for at in range(len(inputs)))
        ins, outs = f"{names} : {', '.join(inputs)}", f"%a{len(inputs)} : {output}"
        text = f"{self.name} {self.attributes} ins({ins}) outs({outs})"
        return f"%r = {text} -> {output}" if kind == "tensor" else text

    def function(self):
        arguments = ", ".join(f"%a{at}: {type}" for at, type in enumerate(self.types()))
        return f"func.func @f({arguments}) {{\n  {self.statement()}\n  return\n}}\n"


def random_named_op(name, chance, element):
    """Its elements are `element` where the op allows; with None, of any types, valid or not."""
    op = NAMED[name]
    arity, attributes = op.scalar_body.arity, []
    if issubclass(op, PointwiseOp):
        shapes = [[chance.randint(1, 4) for _ in range(chance.randint(0, 3))]] * arity
        if op is linalg.FillOp:
            shapes = [None, shapes[1]]
    else:
        factors = []
        for key in sorted(op.schema.attribute_names & {"strides", "dilations"}, reverse=True):
            factors.append(tuple(chance.randint(1, 3) for _ in range(op.nest.window_rank)))
            attributes.append(f"{key} = dense<{list(factors[-1])}> : tensor<{len(factors[0])}xi64>")
        last = [chance.randint(0, 2) for _ in op.nest.loops]
        shapes = [[end + 1 for end in one.evaluate(last)] for one in op.nest.maps(*factors)]
        shapes = [shape or None for shape in shapes[:-1]] + shapes[-1:]
    if "cast" in op.schema.attribute_names and chance.random() < 0.5:
        attributes.append("cast = #linalg.type_fn<cast_unsigned>")
    if element is not None:
        elements = _fitting_elements(name.removeprefix("linalg."), element, arity)
    elif chance.random() < 0.5:
        elements = [chance.choice(_ELEMENTS)] * arity
    else:
        elements = chance.choices(_ELEMENTS, k=arity)
    return Sample(name, f"{{{', '.join(attributes)}}}" if attributes else "", shapes, elements)


def _fitting_elements(name, element, arity):
    if name == "fill_rng_2d":
        return ["f64", "f64", "i32", element]
    if name == "select":
        return ["i1", *[element] * 3]
    if name.endswith("unsigned") and element[0] != "i":
        return ["i32"] * arity
    return ["f32" if name in (*UNARY, "powf") and element[0] == "i" else element] * arity
