"""Prints a split file with one part past each limit, in the order that limits.test expects."""


def attribute(text):
    return f'"x.op"() {{a = {text}}} : () -> ()'


PARTS = [
    "x.op {\n" * 600 + "}\n" * 600,
    attribute("[" * 300 + "]" * 300),
    attribute(f"dense<{'[' * 300}1{']' * 300}> : tensor<1xi8>"),
    attribute(f"dense<{'[]' * 300}> : tensor<0xi8>"),
    "x.op " + "(" * 300 + ")" * 300,
    attribute(f"affine_map<(i, j) -> ({'i + j mod 3 + ' * 300}i)>"),
    attribute(f"affine_map<(i) -> ({'-' * 600}i)>"),
    attribute(f"memref<{'1x' * 1001}f32>"),
    attribute("9" * 1001),
    attribute(f"dense<{'9' * 1001}> : tensor<1xi8>"),
    attribute(f"memref<{'9' * 1001}xf32>"),
    "%a:100001 = x.op",
    "%a:1001 = x.op",
    "#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(20)),
    "!a0 = i8\n" + "".join(f"!a{n + 1} = tuple<!a{n}>\n" for n in range(201)),
    "func.func @f(%v: vector<100001xi8>) {\nvector.to_elements %v : vector<100001xi8>\nreturn\n}",
    "memref.load ]\n" * 1001,
]
print("// RUN: --split-input-file", "\n// -----\n".join(PARTS), sep="\n")
