"""Attributes that are one of a few words. Each class is the constraint for an op's field."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DialectAttr, IntegerAttr, unescape
from memrefkit.ir.builtin.types import I64, IntegerType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.directives import Directive
from memrefkit.ir.element import Attribute
from memrefkit.ir.syntax_fault import SyntaxFault


class IntegerEnum(Constraint[IntegerAttr]):
    """Written `slt` and stored as the word's number, `2 : i64`.

    `renamed` has the words of other releases. If it `may_be_absent`, another word is no mistake in
    it, but the start of what follows.
    """

    def __init__(
        self,
        words: Sequence[str],
        summary: str = "",
        type: IntegerType = I64,
        renamed: Mapping[str, str] | None = None,
        may_be_absent: bool = False,
    ) -> None:
        cases = ", ".join([str(number) for number in range(len(words))])
        super().__init__(
            summary or f"allowed {type.width}-bit signless integer cases: {cases}",
            IntegerAttr,
            lambda case: case.type == type and 0 <= case.value < len(words),
            type,
            is_class=True,
        )
        self.words = words
        self._type = type
        self._renamed = renamed or {}
        self._may_be_absent = may_be_absent

    def attribute(self, word: str) -> IntegerAttr:
        return IntegerAttr(self.words.index(word), self._type)

    def word(self, attribute: IntegerAttr) -> str:
        return self.words[attribute.value]

    def directive(self, name: str) -> Directive:
        """How a format writes the attribute of this name."""
        words = [f'word{{"{word}"}}' for word in self.words] if self._may_be_absent else ["NAME"]
        rule = f"({' | '.join(words)} | STRING)"
        return Directive(rule, partial(self._parse, name), self._print, self.words)

    def _parse(self, name: str, written: str) -> IntegerAttr:
        is_quoted = written.startswith('"')
        word = unescape(written) if is_quoted else written
        word = self._renamed.get(word, word)
        if word in self.words:
            return self.attribute(word)
        message = f"invalid {name} attribute specification: {written}"
        if not is_quoted:
            message = (
                "expected string or keyword containing one of the following enum values for "
                f"attribute '{name}' [{', '.join(self.words)}]"
            )
        raise SyntaxFault(message, written, in_op=True)

    def _print(self, printer: object, attribute: IntegerAttr) -> str:
        return self.word(attribute)


class DialectEnum(Constraint[DialectAttr]):
    """Stored as `#vector.kind<add>`, which a format writes `<add>`.

    `name` is `vector.kind`, and `cpp_name` is the enum's name in MLIR's messages. One that
    `is_bare` is stored as `#gpu<dim x>`, and written ` x` with its space. The words
    `of_other_releases` are read, but are valid on no op: it must bring them up to date.
    """

    def __init__(
        self,
        name: str,
        words: Sequence[str],
        summary: str,
        cpp_name: str,
        is_bare: bool = False,
        of_other_releases: Iterable[str] = (),
    ) -> None:
        super().__init__(summary, DialectAttr, self._is_valid, is_class=True)
        self.name = name
        self.words = words
        self._cpp_name = cpp_name
        self._is_bare = is_bare
        self._attributes = {word: self._spelt(word) for word in words}
        self._words = {attribute: word for word, attribute in self._attributes.items()}
        self.other_words: dict[object, str] = {self._spelt(one): one for one in of_other_releases}
        if not is_bare:
            samples = [f"<{word}>" for word in words]
            registry.register_body(f"#{name}", Directive("enum_body", self._parse, None, samples))

    def _spelt(self, body: str) -> DialectAttr:
        dialect, _, mnemonic = self.name.partition(".")
        text = f"#{dialect}<{mnemonic} {body}>" if self._is_bare else f"#{self.name}<{body}>"
        return DialectAttr(text)

    def _is_valid(self, attribute: DialectAttr) -> bool:
        return attribute in self._words

    def attribute(self, word: str) -> DialectAttr:
        return self._attributes[word]

    def word(self, attribute: DialectAttr) -> str:
        return self._words[attribute]

    def directive(self, name: str) -> Directive:
        """How a format writes the attribute of this name."""
        if self._is_bare:
            return Directive("NAME", self._parse, self._print, self.words)
        samples = [f"<{word}>" for word in self.words]
        return Directive("enum_attribute", self._parse, self._print, samples)

    def _parse(self, written: Any) -> Attribute:
        if isinstance(written, Attribute):
            if not self.holds(written) and written not in self.other_words:
                raise SyntaxFault("invalid kind of attribute specified", "#", in_op=True)
            return written
        words = [written] if isinstance(written, str) else list(written)
        if len(words) == 1 and words[0] in self.other_words.values():
            return self._spelt(words[0])
        for word in words:
            if word not in self._attributes:
                message = f"expected {self._cpp_name} to be one of: {', '.join(self.words)}"
                raise SyntaxFault(message, word, in_op=True)
        return self._of_words(words)

    def _of_words(self, words: Sequence[str]) -> DialectAttr:
        if len(words) > 1:
            raise SyntaxFault("expected '>'", words[1])
        return self._attributes[words[0]]

    def _print(self, printer: object, attribute: DialectAttr) -> str:
        word = self.word(attribute)
        return f" {word}" if self._is_bare else f"<{word}>"


class DialectFlags(DialectEnum):
    """A set of words, such as `#arith.fastmath<nnan,ninf>`.

    The first of `words` stands for none of them, and `every` for all.
    """

    def __init__(
        self,
        name: str,
        words: Sequence[str],
        summary: str,
        cpp_name: str,
        separator: str = ", ",
        every: str = "",
    ) -> None:
        super().__init__(name, [*words, every] if every else words, summary, cpp_name)
        self._flags = list(words[1:])
        self._separator = separator
        self._every = every

    def _is_valid(self, attribute: DialectAttr) -> bool:
        return attribute in self._words or (
            attribute.key.startswith(f"#{self.name}<")
            and all(word in self._attributes for word in _words_in(attribute))
        )

    def of(self, words: Iterable[str]) -> Attribute:
        return self._parse(tuple(words))

    def word(self, attribute: DialectAttr) -> str:
        return self._words.get(attribute) or self._joined(_words_in(attribute))

    def _of_words(self, words: Sequence[str]) -> DialectAttr:
        body = self._joined(words)
        return self._attributes.get(body) or self._spelt(body)

    def _joined(self, words: Sequence[str]) -> str:
        flags = [flag for flag in self._flags if flag in words]
        if self._every and (self._every in words or flags == self._flags):
            return self._every
        return self._separator.join(flags) or self.words[0]


def _words_in(attribute: DialectAttr) -> list[str]:
    return attribute.key.partition("<")[2].removesuffix(">").split(",")
