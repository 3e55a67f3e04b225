"""Generating the LALR tables and the trees of common skeletons from the grammar.

The build runs `precompile`. After a change to `grammar/` or to an op's `assembly_format`, run
`python -m memrefkit.syntax.precompile`: it writes the formats' rules to `grammar/`, and brings back
the fast start of an editable install. The results are the same without it.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterator
from pathlib import Path

from memrefkit.ir import registry
from memrefkit.ir.source import Source
from memrefkit.syntax import grammar
from memrefkit.syntax.chunks import split_for_checking
from memrefkit.syntax.formats.rules import regular_ops, samples_of, with_generated_rules
from memrefkit.syntax.reader import read


def outdated_files() -> dict[Path, str]:
    """The grammar files that lack the rules of their formats, and what each should hold."""
    outdated = {}
    for dialect in registry.dialect_modules:
        text = grammar.file_text(dialect)
        if (wanted := with_generated_rules(dialect, text)) != text:
            outdated[Path(grammar.GRAMMAR_FOLDER, f"{dialect}.lark")] = wanted
    grammar.file_text.cache_clear()
    return outdated


def precompile() -> None:
    grammars = [grammar.grammar_of_dialect(name) for name in grammar.dialects()]
    trees = [_record_trees(one) for one in grammars]
    for text in _common_texts():
        for chunk in split_for_checking(text):
            read(Source(text), chunk.start, chunk.end)
    for one, recorded in zip(grammars, trees, strict=True):
        _write(f"{one.name}.tables", one.parser.tables())
        _write(f"{one.name}.trees", grammar.packed(one.text, recorded))
    index = grammar.index()
    _write(index.FILE, grammar.packed(index.text, index.facts))


def _record_trees(one: grammar.Grammar) -> dict[str, bytes]:
    one.common.clear()
    parse, trees = one.parser.parse, {}

    def record(rule: str, skeleton: str) -> grammar.Tree:
        tree = parse(rule, skeleton)
        trees[f"{rule} {skeleton}"] = marshal.dumps(tree)
        return tree

    one.parser.parse = record  # type: ignore[method-assign]
    return trees


def _common_texts() -> Iterator[str]:
    for path in sorted(Path(grammar.GRAMMAR_FOLDER, "common").glob("*.mlir")):
        yield path.read_text(encoding="utf-8")
    for dialect in registry.dialect_modules:
        for op in regular_ops(dialect):
            yield from samples_of(op)
    for name, directive in list(registry.bodies.items()):
        kind = "type" if name[0] == "!" else "attribute"
        yield from (f"{name[0]}{kind} = {name}{sample}" for sample in directive.samples)


def _write(name: str, data: bytes) -> None:
    path = Path(grammar.COMPILED_FOLDER, name)
    path.parent.mkdir(exist_ok=True)
    written = path.with_name(f"{name}.{os.getpid()}")
    written.write_bytes(data)
    written.replace(path)


if __name__ == "__main__":
    for file, content in outdated_files().items():
        file.write_text(content, encoding="utf-8")
    precompile()
