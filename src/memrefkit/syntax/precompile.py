"""Generating the LALR tables and the trees of common shapes from the grammar.

The build runs this. After a change to `grammar/`, `python -m memrefkit.syntax.precompile` brings
back the fast start of an editable install; the results are the same without it.
"""

from __future__ import annotations

import marshal
import os
from pathlib import Path

from memrefkit.ir.source import Source
from memrefkit.syntax import grammar
from memrefkit.syntax.chunks import split_for_checking
from memrefkit.syntax.reader import read


def precompile() -> None:
    folder = Path(grammar.COMPILED_FOLDER)
    folder.mkdir(exist_ok=True)
    standard = grammar.standard_grammar()
    standard.common.clear()
    parse, trees = standard.parser.parse, {}

    def record(rule: str, shape: str) -> grammar.Tree:
        tree = parse(rule, shape)
        trees[f"{rule} {shape}"] = marshal.dumps(tree)
        return tree

    standard.parser.parse = record  # type: ignore[method-assign]
    for path in sorted(Path(grammar.GRAMMAR_FOLDER, "common").glob("*.mlir")):
        source = Source(path.read_text(encoding="utf-8"), path.name)
        for chunk in split_for_checking(source.text):
            read(source, chunk.start, chunk.end)
    written = folder / f"{grammar.TREES_FILE}.{os.getpid()}"
    written.write_bytes(marshal.dumps((standard.digest, sorted(standard.keywords), trees)))
    written.replace(folder / grammar.TREES_FILE)


if __name__ == "__main__":
    precompile()
