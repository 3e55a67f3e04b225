"""How each op's custom form is read."""

from __future__ import annotations

from typing import Any

from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Draft
from memrefkit.syntax.cache.plans import plans
from memrefkit.syntax.formats.elements import elements_of, per_class, rule_of, uses_format
from memrefkit.syntax.formats.parser import FormatParser
from memrefkit.syntax.grammar import Grammar, grammar_of_op, index


class CustomForm:
    def __init__(
        self, definition: type[Operation], grammar: Grammar, parser: FormatParser | None
    ) -> None:
        #: The name with which its rule begins.
        self.name = definition.written_like or definition.name
        self.grammar = grammar
        self.plans = plans(grammar, "operation")
        #: The scanner does not know them, so a statement's skeleton must be worked out again.
        self.has_own_keywords = grammar.keywords is not index().keywords
        self._definition, self._parser = definition, parser

    def parse(self, children: tuple[Any, ...]) -> Draft:
        parser = self._parser
        return self._definition.parse(*children) if parser is None else parser.parse(children)


@per_class
def custom_form(definition: type[Operation]) -> CustomForm | None:
    """None for an op that has only the generic form."""
    parser, body = None, definition.syntax
    if uses_format(definition, "parse"):
        parser, body = FormatParser(definition), rule_of(elements_of(definition))
    elif not definition.schema.has_parse:
        return None
    grammar = grammar_of_op(definition.written_like or definition.name, body)
    return None if grammar is None else CustomForm(definition, grammar, parser)
