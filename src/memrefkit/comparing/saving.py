"""Writing the input of a difference to files, and the `memref run` commands that repeat it."""

from __future__ import annotations

import os
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from memrefkit.comparing import Settings
from memrefkit.comparing.differences import Changed, Difference
from memrefkit.comparing.execution import Inputs
from memrefkit.comparing.findings import number_text
from memrefkit.comparing.signatures import Slot
from memrefkit.comparing.stages import Stage
from memrefkit.comparing.vector_elements import as_elements
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.runtime.dtypes import is_float
from memrefkit.runtime.interpreter.host.npy import save_array
from memrefkit.syntax.files import encode
from memrefkit.writing import write_file


class Side(NamedTuple):
    """A function, with the file that has its module; or, if there is none, the module's text."""

    function: FunctionLike
    path: str | None
    text: str = ""


class Saver:
    """For all the differences of one comparison."""

    def __init__(self, settings: Settings) -> None:
        self._folder, self._loaded_modules = settings.save_inputs, settings.loaded_modules
        self._name_counts = Counter[str]()

    def side(self, stage: Stage, function: FunctionLike) -> Side:
        if stage.path not in (None, "<stdin>") and os.path.isfile(str(stage.path)):
            return Side(function, stage.path)
        return Side(function, None, "" if self._folder is None else stage.symbols.text)

    def save(self, difference: Difference, first: Side, second: Side) -> list[str]:
        """Gives the lines of help that say how to repeat it."""
        function, what, vscale = second.function, difference.what, difference.second.vscale
        has_arrays = any(hasattr(type, "element_type") for type in function.signature.inputs)
        if self._folder is not None:
            os.makedirs(self._folder, exist_ok=True)
        elif has_arrays or second.path is None:
            return [
                "to save the inputs and get the command that repeats this, add --save-inputs FOLDER"
            ]
        old, new = (what.place.old, what.place.new) if isinstance(what, Changed) else (None, None)
        stem = self._new_stem(str(function.symbol_name))
        options = [f"--entry={function.symbol_name}", *[f"--vscale={vscale}"] * (vscale > 1)]
        options += [f"--load={one}" for one in self._loaded_modules]
        command = _saved_command(second, difference.inputs, new, f"{stem}-after", options)
        lines = [f"to repeat it: {command}"]
        if self._folder is not None:
            command = _saved_command(first, difference.case.inputs, old, f"{stem}-before", options)
            lines.append(f"for the first side: {command}")
        return lines

    def _new_stem(self, function: str) -> str:
        """The cases of a lit test may have functions of one name, and some systems ignore case."""
        name = re.sub(r"\W", "_", function)[:100]
        self._name_counts[name.lower()] += 1
        count = self._name_counts[name.lower()]
        return os.path.join(self._folder or "", name if count == 1 else f"{name}-{count}")


def _saved_command(
    side: Side, inputs: Inputs, slot: Slot | str | None, stem: str, options: Sequence[str]
) -> str:
    """Writes the files that it names."""
    signature = side.function.signature
    if side.path is None:
        write_file(f"{stem}.mlir", [encode(side.text)])
    words = []
    for at, (array, type) in enumerate(zip(inputs.arguments, signature.inputs, strict=True)):
        if hasattr(type, "element_type"):
            words.append(f"{stem}-in{at + 1}.npy")
            save_array(words[-1], as_elements(array, type))
        else:
            words.append(repr(float(array)) if is_float(array) else number_text(array[()]))
    outputs = []
    if isinstance(slot, Slot) and not slot.is_result:  # only `-o` shows an argument
        earlier = signature.inputs[: slot.position + 1]
        count = len(signature.results) + sum(isinstance(one, BaseMemRefType) for one in earlier)
        outputs = [word for at in range(count) for word in ("-o", f"{stem}-out{at + 1}.npy")]
    dashes = ["--"] * any(word.startswith("-") for word in words)
    path = side.path or f"{stem}.mlir"
    return shlex.join(["memref", "run", *options, *outputs, *dashes, path, *words])
