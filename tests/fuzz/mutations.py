"""Samples, and seeded damage to them."""

import re
import tempfile
from pathlib import Path

from support.mutants import SHAPED, other_type

_LONGEST_SAMPLE = 6000
_TOKEN = re.compile(rb'\s+|//.*|"[^"\n]*"|[%^@#!]?[A-Za-z_][\w$.]*|%?\d+|->|.')
_NUMBERS = b"0 1 2 3 7 -1 ? 64 4294967296 9223372036854775807 -9223372036854775808".split()
_ODD_TOKENS = [
    *b'{ } ( ) [ ] < > , : = -> " * x + - ^bb0 %0#1 %0:2 @f #a !a {-# #-} // 0x 1.0e999'.split(),
    *b"index i0 i1 f32 none unit true loc(unknown) dense<1> array<i64> strided<[]>".split(),
    *b"memref<*xf32> memref<f32> tensor<?xf32> vector<[2]xi1> floordiv mod func module".split(),
    *(b"\n", b"\r\n", b"\x1b", b"\xe9", b"\0", "\u0663\u00b2\u00a0".encode(), b"9" * 30),
]
_DIGITS = r"\d{1,20}(?!\d)"
_NUMBER = rf"(?<![\w%#^.@]){_DIGITS}(?!\.)"
_WORDS_ALIKE = [
    "f16 bf16 f32 f64 f80 f8E5M2 f4E2M1FN tf32",
    "i0 i1 i4 i8 i16 i32 i64 i128 si8 ui32 index",
    "f32 i32 index complex<f32> vector<2xf32>",
    "addf subf mulf divf remf maximumf minnumf",
    "addi subi muli divsi divui remsi ceildivsi shli shrui minsi maxui xori",
    "add mul minsi maxui maximumf minnumf and xor",
    "eq ne slt sle sgt ult uge",
    "d0 d1 d2 s0",
    "floordiv ceildiv mod",
    "true false",
    "parallel reduction",
    "alloc alloca",
    "tensor memref",
]


def text_samples(folders):
    """The short cases of all `.mlir` files, without their comments."""
    paths = sorted(path for folder in folders for path in Path(folder).rglob("*.mlir"))
    cases = (case for path in paths for case in path.read_bytes().split(b"// -----"))
    cases = (re.sub(rb"(?m)^\s*//.*\n", b"", case) for case in cases)
    parts = (part for case in cases for part in _short_parts(case))
    return [part for part in parts if 20 < len(part) < _LONGEST_SAMPLE]


def _short_parts(case):
    """Of a long case, each function or module at the top, with the aliases that it names."""
    if len(case) < _LONGEST_SAMPLE:
        return [case]
    aliases = re.findall(rb"(?m)^([#!][\w.]+)( = .*\n)", case)
    return [
        b"".join(name + rest for name, rest in aliases if name in part) + part
        for part in re.findall(rb"(?m)^(?:func|module|gpu).*\n(?:[ ^].*\n|\n)+\}\n", case)
    ]


def saved_samples():
    """Files that `runtime.save` wrote."""
    import numpy as np

    from memrefkit.runtime import Buffer, save

    matrix = Buffer.from_numpy(np.arange(12, dtype=np.float32).reshape(3, 4))
    flags = Buffer.from_numpy(np.array([True, False]))
    contents = [
        {"a": matrix, "same": matrix, "flags": flags},
        {"turned": matrix.transpose().with_origin([1, -2]), "empty": matrix[:0]},
        {"scalar": Buffer.from_numpy(np.array(1j)), "v": Buffer.allocate([2], "vector<4xi8>")},
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sample.safetensors")
        return [save(path, buffers) or path.read_bytes() for buffers in contents]


def mutate_program(data, random):
    """Half of the changes are slips after which a program may well verify, and so is run."""
    text = data.decode("latin-1")
    slip = random.choice([_retyped, _resized, _renumbered, _with_other_word])
    changed = slip(text, random) if random.random() < 0.5 else text
    return mutate_text(data, random) if changed == text else changed.encode("latin-1")


def _replaced(text, pattern, random, new, *, everywhere):
    if not (spots := list(re.finditer(pattern, text))):
        return text
    spot = random.choice(spots)
    replacement = new(spot)
    if everywhere:
        return re.sub(pattern, lambda one: replacement if one[0] == spot[0] else one[0], text)
    return text[: spot.start()] + replacement + text[spot.end() :]


def _retyped(text, random):
    def new(old):
        return other_type(*old.groups(), random)

    return _replaced(text, SHAPED, random, new, everywhere=random.random() < 0.7)


def _resized(text, random):
    """One number changes wherever it is written, so that sizes still agree."""
    size = random.choice([*"0123579", "33", "100000", str(2**31), str(2**62), str(2**63 - 1)])
    return _replaced(text, rf"(?<=\dx){_DIGITS}|{_NUMBER}", random, lambda _: size, everywhere=True)


def _renumbered(text, random):
    def new(old):
        extreme = random.choice([0, -1, 2**31 - 1, 2**32, 2**63 - 1, -(2**63)])
        return str(random.choice([int(old[0]) - 1, int(old[0]) + 1, int(old[0]) * 2, extreme]))

    return _replaced(text, _NUMBER, random, new, everywhere=False)


def _with_other_word(text, random):
    words = random.choice(_WORDS_ALIKE).split()
    pattern = rf"(?<![A-Za-wyz_%@])(?:{'|'.join(words)})\b"
    everywhere = random.random() < 0.7
    return _replaced(text, pattern, random, lambda _: random.choice(words), everywhere=everywhere)


def mutate_text(data, random):
    """Cut the text short, or change a few of its tokens or lines."""
    if random.random() < 0.1:
        return data[: random.randrange(len(data) + 1)]
    parts = data.splitlines(True) if random.random() < 0.15 else _TOKEN.findall(data)
    places = [place for place, part in enumerate(parts) if not part.isspace()]
    for _ in range(random.choice([1, 1, 1, 2, 4]) if places else 0):
        here, there = random.choice(places), random.choice(places)
        # Damage that keeps the syntax gets as far as the verifier, the rules and the fixes.
        alike = [parts[place] for place in places if parts[place][:1] == parts[here][:1]]
        numbered = [place for place in places if re.match(rb"x?[\d?]", parts[place])] or [here]
        match random.randrange(10):
            case 0:
                parts[here] = b""
            case 1:
                parts[here] += parts[there]
            case 2:
                parts[here], parts[there] = parts[there], parts[here]
            case 3:
                parts[here] = random.choice(_ODD_TOKENS) + random.choice([b"", parts[here]])
            case 4 | 5 | 6:
                parts[here] = random.choice(alike)
            case _:
                here = random.choice(numbered)
                parts[here] = re.sub(rb"\d+|\?", random.choice(_NUMBERS), parts[here], count=1)
    return b"".join(parts)


def mutate_saved(data, random):
    """Damage the header, and mostly keep its length field right."""
    if random.random() < 0.1:
        return data[: random.randrange(len(data) + 1)]
    end = 8 + int.from_bytes(data[:8], "little")
    # Escaped quotes are hidden, so that the JSON within the header's strings is mutated too.
    header = mutate_text(data[8:end].replace(b'"', b"'"), random).replace(b"'", b'"')
    return len(header).to_bytes(8, "little") + header + data[end:]
