"""Run programs under mlir-runner-22, many in one process.

Release 22 folds some chains of views wrongly, and can mistake which unit dims a subview drops.
So before lowering, each view is hidden behind a call, and the cases it gets wrong are spelled out.
That needs each view op on one line, as printers write it.
"""

import json
import re
import shutil
import subprocess

import memrefkit as mk
from memrefkit.layout.dynamic import DYNAMIC
from support.oracle import mlir_opt, runner_library

MLIR_RUNNER = shutil.which("mlir-runner-22")

_LIBRARIES = "mlir_runner_utils", "mlir_c_runner_utils"
_LOWERING = (
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-math-to-llvm",
    "--finalize-memref-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_MARKER = "// -----\n"
_END = 7_654_321_012_345
_DEFINED = re.compile(
    r"func\.func (?:\w+ )?@([\w$.]+)(?=\(.*\{$)|memref\.global [^@]*@([\w$.]+)", re.M
)
_VIEW = re.compile(
    r"^ *(%[\w$.-]+) = (memref\.(?:subview|collapse_shape|expand_shape|transpose|cast"
    r"|reinterpret_cast) .*) : (memref<.*>) (to|into) (memref<[^*].*>) *$",
    re.M,
)


def run(text):
    """What `@main` prints, with addresses masked."""
    return run_all([text])[0]


def run_all(texts):
    """What the `@main() -> ()` of each program prints, with addresses masked."""
    programs = [_with_suffix(_unfoldable(text), f"_{n}") for n, text in enumerate(texts)]
    lowered = mlir_opt(_MARKER.join(programs), "--split-input-file", *_LOWERING)
    assert lowered.returncode == 0, lowered.stderr[:3000]
    shared = [f"--shared-libs={runner_library(name)}" for name in _LIBRARIES]
    done = subprocess.run(
        [MLIR_RUNNER, "-O0", "--entry-point-result=void", *shared],
        input=_linked(lowered.stdout, len(programs)),
        capture_output=True,
        text=True,
        check=False,
    )
    *outputs, rest = mask_addresses(done.stdout).split(f"{_END}\n")
    assert done.returncode == 0, f"program {len(outputs)} failed: {rest}{done.stderr[:3000]}"
    return outputs


def mask_addresses(output):
    return re.sub(r"base@ = \S+", "base@ = ADDRESS", output)


def _with_suffix(text, suffix):
    defined = {function or variable for function, variable in _DEFINED.findall(text)}
    return re.sub(r"@([\w$.]+)", lambda m: m[0] + suffix * (m[1] in defined), text) + "\n"


def _linked(lowered, count):
    declarations = {"printI64": "llvm.func @printI64(i64)"}
    declarations["printNewline"] = "llvm.func @printNewline()"
    lines = []
    for line in lowered.splitlines():
        if (found := re.match(r"  llvm\.func @(\w+)", line)) and not line.endswith("{"):
            declarations[found[1]] = line
        elif line.startswith(" "):
            lines.append(line)
    lines += ["llvm.func @main() {", f"%end = llvm.mlir.constant({_END} : i64) : i64"]
    for number in range(count):
        lines.append(f"llvm.call @main_{number}() : () -> ()")
        lines += ["llvm.call @printI64(%end) : (i64) -> ()", "llvm.call @printNewline() : () -> ()"]
    return "\n".join([*declarations.values(), *lines, "llvm.return", "}"])


def _unfoldable(text):
    barriers = {}
    aliases = dict(re.findall(r"^(#\w+) = (affine_map<.*>)$", text, re.M))
    text = re.sub(r"(?<=.)#\w+", lambda found: aliases.get(found[0], found[0]), text)

    def hide(found):
        name, op, source, word, result = found.groups()
        stem = f"%raw{found.start()}"
        barrier = barriers.setdefault(result, f"@barrier{len(barriers)}")
        lines = _spelled_out(stem, op, source, result) or [
            f"{stem} = {op} : {source} {word} {result}"
        ]
        return "\n".join([*lines, f"{name} = func.call {barrier}({stem}) : ({result}) -> {result}"])

    text = _VIEW.sub(hide, text)
    functions = "".join(
        f"func.func private {name}(%m: {type}) -> {type} {{\n  return %m : {type}\n}}\n"
        for type, name in barriers.items()
    )
    return re.sub(r"^(?= *func\.func )", lambda _: functions, text, count=1, flags=re.M)


def _spelled_out(name, op, source, result):
    """Other ops for a view that release 22 would lower wrongly; None for any other."""
    if "#" in source + result:
        return None
    if op.startswith("memref.expand_shape") and "?" in result:
        return _expansion(name, op, mk.parse_type(source), mk.parse_type(result))
    if op.startswith("memref.subview") and source == result and "affine_map" in source:
        # It takes any such subview for the whole source.
        type = mk.parse_type(source)
        respelt = type.with_layout(type.strided)
        return [
            f"{name}.respelt = {op} : {source} to {respelt}",
            f"{name} = memref.cast {name}.respelt : {respelt} to {result}",
        ]
    if op.startswith("memref.subview"):
        return _rank_reduction(name, op, mk.parse_type(source), mk.parse_type(result))
    return None


def _rank_reduction(name, op, source, result):
    if result.rank == source.rank or 1 not in result.shape:
        return None
    lists = [
        [DYNAMIC if "%" in entry else int(entry) for entry in listed.split(",")]
        for listed in re.findall(r"\[(.*?)\]", op)
    ]
    full, dropped = source.subview(*lists), source.dropped_dims(*lists, result)
    kept = [dim for dim in range(full.rank) if dim not in dropped]
    sizes = [f"{name}.parts#{2 + dim}" for dim in kept]
    strides = [f"{name}.parts#{2 + full.rank + dim}" for dim in kept]
    return [
        f"{name}.full = {op} : {source} to {full}",
        _metadata(name, f"{name}.full", full),
        _rebuilt(name, result, sizes, strides),
    ]


def _expansion(name, op, source, result):
    """Release 22 crashes on a group with two dynamic sizes."""
    value, groups, shape = re.match(r"\S+ (\S+) (\[.*\]) output_shape \[(.*)\]", op).groups()
    sizes, strides = shape.split(", "), [None] * result.rank
    lines = [_metadata(name, value, source)]
    for position, group in enumerate(json.loads(groups)):
        stride = f"{name}.parts#{2 + source.rank + position}"
        for dim in reversed(group):
            strides[dim], size = stride, sizes[dim]
            if "%" not in size:
                size = f"{name}.size{dim}"
                lines.append(f"{size} = arith.constant {sizes[dim]} : index")
            stride = f"{name}.stride{dim}"
            lines.append(f"{stride} = arith.muli {strides[dim]}, {size} : index")
    return [*lines, _rebuilt(name, result, sizes, strides)]


def _metadata(name, value, type):
    count = 2 + 2 * type.rank
    types = f"{type} -> {type.with_shape(())}" + ", index" * (count - 1)
    return f"{name}.parts:{count} = memref.extract_strided_metadata {value} : {types}"


def _rebuilt(name, type, sizes, strides):
    def entries(numbers, values):
        pairs = zip(numbers, values, strict=True)
        return ", ".join(value if number is DYNAMIC else str(number) for number, value in pairs)

    return (
        f"{name} = memref.reinterpret_cast {name}.parts#0 to "
        f"offset: [{entries([type.offset], [f'{name}.parts#1'])}], "
        f"sizes: [{entries(type.shape, sizes)}], strides: [{entries(type.strides, strides)}] "
        f": {type.with_shape(())} to {type}"
    )
