"""Writing the input of a difference to files, and the `memref run` commands that repeat it."""

from __future__ import annotations

import os
import re
import shlex
from typing import NamedTuple

from memrefkit.comparing.data import is_float
from memrefkit.comparing.differences import Changed, Difference
from memrefkit.comparing.execution import Inputs
from memrefkit.comparing.findings import number_text
from memrefkit.comparing.signatures import Slot
from memrefkit.comparing.stages import Stage
from memrefkit.comparing.vector_elements import as_elements
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.runtime.interpreter.host.npy import save_array
from memrefkit.syntax.files import encode
from memrefkit.writing import write_file


class Side(NamedTuple):
    """A function, with the file that has its module; or, if there is none, the module's text."""

    function: FunctionLike
    path: str | None
    text: str = ""

    @classmethod
    def of(cls, stage: Stage, function: FunctionLike, folder: str | None) -> Side:
        if stage.path not in (None, "<stdin>") and os.path.isfile(str(stage.path)):
            return cls(function, stage.path)
        return cls(function, None, "" if folder is None else stage.symbols.text)


def advice(difference: Difference, first: Side, second: Side, folder: str | None) -> list[str]:
    has_arrays = any(hasattr(type, "element_type") for type in second.function.signature.inputs)
    if folder is None and (has_arrays or second.path is None):
        return [
            "to save the inputs and get the command that repeats this, add --save-inputs FOLDER"
        ]
    what = difference.what
    old, new = (what.place.old, what.place.new) if isinstance(what, Changed) else (None, None)
    vscale = difference.second.vscale
    lines = [f"to repeat it: {_command(second, difference.inputs, vscale, new, folder, 'after')}"]
    if folder is not None:
        command = _command(first, difference.case.inputs, vscale, old, folder, "before")
        lines.append(f"for the first side: {command}")
    return lines


def _command(
    side: Side, inputs: Inputs, vscale: int, slot: Slot | str | None, folder: str | None, when: str
) -> str:
    function, signature = side.function, side.function.signature
    name = str(function.symbol_name)
    stem = os.path.join(folder or "", re.sub(r"\W", "_", name)[:100] + f"-{when}")
    if folder is not None:
        os.makedirs(folder, exist_ok=True)
    if side.path is None:
        write_file(f"{stem}.mlir", [encode(side.text)])
    words = []
    for at, (array, type) in enumerate(zip(inputs.arguments, signature.inputs, strict=True)):
        if hasattr(type, "element_type"):
            words.append(f"{stem}-in{at + 1}.npy")
            save_array(words[-1], as_elements(array, type))
        else:
            words.append(repr(float(array)) if is_float(array) else number_text(array[()]))
    options = [f"--entry={name}", *[f"--vscale={vscale}"] * (vscale > 1)]
    if isinstance(slot, Slot) and not slot.is_result:  # only `-o` shows an argument
        earlier = signature.inputs[: slot.position + 1]
        count = len(signature.results) + sum(isinstance(one, BaseMemRefType) for one in earlier)
        options += [word for at in range(count) for word in ("-o", f"{stem}-out{at + 1}.npy")]
    dashes = ["--"] * any(word.startswith("-") for word in words)
    return shlex.join(["memref", "run", *options, *dashes, side.path or f"{stem}.mlir", *words])
