"""Where the parts of an op, a block and an alias are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from memrefkit.ir.builtin.attributes import TypeAttr
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.source import Source, Span
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.custom_forms import custom_form
from memrefkit.syntax.forms import Form, type_tokens
from memrefkit.syntax.generic import generic_draft
from memrefkit.syntax.mixed import MixedList
from memrefkit.syntax.opaque.mentions import OpaqueForm
from memrefkit.syntax.places.nodes import (
    Branch,
    Node,
    Token,
    alias_node,
    covering,
    loose_nodes,
    parse,
    type_node,
)
from memrefkit.syntax.tokens import tokens_at

_ATOMS = ("type", "named_attribute", "location")
#: For each operand, and then for each result: which of a statement's types is its own.
_TypeNumbers = list[list[int | None]]


def _types_by_token(source: Source) -> dict[str, list[tuple[int, int]]]:
    return {}


def _known_type_numbers(source: Source) -> dict[object, _TypeNumbers]:
    return {}


class Statement:
    """An op as it is written. Each answer is None for a part that the text does not spell out.

    No op needs code for this. Each node of the tree has a value of its own, so the op's `parse`
    shows which node became which operand, type or attribute. Values that share a written type,
    as in `arith.addi %a, %b : i32`, get the same node.
    """

    def __init__(self, op: Operation, form: Form) -> None:
        self.op, self._form = op, form
        pairs = zip(form.tokens, form.token_spans(op), strict=True)
        self._tokens = [Token(text, span) for text, span in pairs]
        #: From its results to its location, regions included.
        self.span = covering(self._tokens)
        self.name = self._tokens[form.name_position].span
        self.is_generic = form.is_generic

    @property
    def head(self) -> Span:
        """The statement up to its first region."""
        texts = [token.text for token in self._tokens]
        return covering(self._tokens[: texts.index(kind.BRACES) if kind.BRACES in texts else None])

    @property
    def outside_regions(self) -> list[list[Span]]:
        """The tokens from its name up to its location, in runs that its regions part."""
        runs: list[list[Span]] = [[]]
        end = self.location.span.start if self.location else self.span.end
        for text, span in self._tokens[self._form.name_position :]:
            if text == kind.BRACES:
                runs.append([])
            elif span.start < end:
                runs[-1].append(span)
        return runs

    @property
    def location(self) -> Node | None:
        """The `loc(...)` at its end."""
        count = len(location_tokens(self._form.tokens))
        return parse(self._form.fragments, "location", self._tokens[-count:]) if count else None

    @cached_property
    def tree(self) -> Node:
        """The op's rule, from its name up to its location. An opaque op has a child per token."""
        form, fragments = self._form, self._form.fragments
        name, *rest = self._tokens[form.name_position :]
        if rest and fragments.kinds.of(rest[-1].text) == kind.LOCATION:
            rest.pop()
        node = None
        if self.is_generic and not isinstance(form, OpaqueForm):
            node = parse(fragments, "operation", [name, *rest])
        elif custom := custom_form(form.reader):
            tokens = [name._replace(text=custom.name), *rest]
            node = parse(fragments, "operation", tokens, grammar=custom.grammar)
        if node is None:
            own = [name, *rest]
            return Branch(fragments, "opaque_op", covering(own), loose_nodes(fragments, rest), own)
        return node.children[0] if node.rule == "operation" else node

    def operand(self, position: int) -> Node | None:
        if isinstance(self._form, OpaqueForm):
            name = self.op.operands[position].name
            return next((one for one in self.tree.find_all("VALUE") if one.text == name), None)
        return self._node_of(self._draft.operands, position)

    def operand_type(self, position: int) -> Node | None:
        return self._type_at(self._type_numbers[0], position)

    def result(self, position: int) -> Node | None:
        """The `%a` that names it, or the `%a` of `%a:2`."""
        names = self._form.result_names[position : position + 1]
        written = self._tokens[: self._form.name_position]
        for node in loose_nodes(self._form.fragments, written):
            if names and names[0] and node.text == names[0].partition("#")[0]:
                return node
        return None

    def result_type(self, position: int) -> Node | None:
        return self._type_at(self._type_numbers[1], position)

    def argument(self, position: int) -> Node | None:
        """An argument of the first region that the op names, such as a function's."""
        return self._node_of([one.name for one in self._draft.arguments], position)

    def argument_type(self, position: int) -> Node | None:
        return self._node_of([one.type for one in self._draft.arguments], position)

    def signature(self, attribute: str = "function_type") -> tuple[list[Node], list[Node]] | None:
        """The input and result types of the function type that an attribute holds."""
        held = self._draft.attributes.get(attribute)
        if not (isinstance(held, TypeAttr) and isinstance(held.type, FunctionType)):
            return None
        nodes, inputs, results = self._nodes, held.type.inputs, held.type.results
        if not all(id(type) in nodes for type in inputs + results):
            return None
        return [nodes[id(type)] for type in inputs], [nodes[id(type)] for type in results]

    def attribute(self, name: str) -> Node | None:
        """Its value, in a dictionary or in the op's own syntax. For a mixed list, the list."""
        if (entry := self.entries.get(name)) is not None:
            return entry.parts[1]
        held = self._draft.attributes.get(name)
        return self._node_of([held], 0) or (
            self._node_of([held.type], 0) if isinstance(held, TypeAttr) else None
        )

    @cached_property
    def dictionaries(self) -> list[Node]:
        """The op's attributes in braces, and the properties of the generic form."""
        return [node for node in self.tree.children if node.rule == "attribute_list"]

    @cached_property
    def entries(self) -> dict[str, Node]:
        """Each `attribute_entry` of those, by its name as written. Its parts: name and value."""
        entries = [entry for one in self.dictionaries for entry in one.children]
        return {one.children[0].value: one for one in entries if one.rule == "attribute_entry"}

    @cached_property
    def types(self) -> list[Node]:
        """The outermost types, in the order written, less those in dictionaries."""
        fragments, found, depth = self._form.fragments, [], 0
        known = self.span.source.derived(_types_by_token)
        for token, (source, start, _) in self._tokens:
            depth += (token == "{") - (token == "}")
            if token not in known:
                known[token] = [(at, at + len(text)) for text, at in type_tokens(fragments, token)]
            for first, last in () if depth else known[token]:
                found.append(type_node(fragments, Span(source, start + first, start + last)))
        return found

    @cached_property
    def _type_numbers(self) -> _TypeNumbers:
        """Statements with the same skeleton, lengths of lists and kinds of operands share these."""
        form = self._form
        counts = tuple([token.count("%") for token in form.tokens])
        kinds = tuple([type(one) for one in form.draft.operand_types])
        skeleton = form.fragments.kinds.skeleton(list(form.tokens))
        key = form.definition, skeleton, counts, kinds, len(self.types), len(self.op.results)
        known = self.span.source.derived(_known_type_numbers)
        if key not in known:
            numbers = {node.span: number for number, node in enumerate(self.types)}
            known[key] = [
                [numbers.get(node.span) if node else None for node in map(self._nodes.get, ids)]
                for ids in (map(id, self._draft.operand_types), map(id, self._draft.result_types))
            ]
        return known[key]

    def _type_at(self, numbers: list[int | None], position: int) -> Node | None:
        number = numbers[position] if position < len(numbers) else None
        return None if number is None else self.types[number]

    @cached_property
    def type_values(self) -> dict[Node, Type]:
        """What each of `types` means, less those that an opaque op spells in its own way."""
        found = {}
        for node in self.types:
            with suppress(SyntaxFault):
                found[node] = node.fragments.read("type", node.text)
        return found

    @property
    def typed_values(self) -> list[tuple[Node, Value]]:
        """The operands and then the results whose types are written, each with that type."""
        op = self.op
        nodes = [self.operand_type(position) for position in range(len(op.operands))]
        nodes += [self.result_type(position) for position in range(len(op.results))]
        pairs = zip(nodes, (*op.operands, *op.results), strict=True)
        return [(node, value) for node, value in pairs if node]

    @cached_property
    def _draft(self) -> Draft:
        definition = self._form.reader
        if self.tree.rule == "opaque_op":
            return Draft()
        if self.is_generic:
            return generic_draft(definition, *self.tree.value)[0]
        custom = custom_form(definition)
        return custom.parse(self.tree.value) if custom else Draft()

    @cached_property
    def _nodes(self) -> dict[int, Node]:
        """The innermost node for each value, by the value's identity."""
        nodes = {}
        for node in _down_to_atoms(self.tree) if self.tree.rule != "opaque_op" else ():
            value = node.value
            nodes[id(value.static if isinstance(value, MixedList) else value)] = node
        return nodes

    def _node_of(self, values: Sequence[object], position: int) -> Node | None:
        if position >= len(values) or values[position] is None:
            return None
        return self._nodes.get(id(values[position]))


def location_tokens(texts: Sequence[str]) -> Sequence[str]:
    """Those of the `loc(...)` at the end of a statement's tokens."""
    start = len(texts) - 1
    if texts[-1] == ")" and "loc" in texts:  # too deep or too long to be one token
        start -= texts[::-1].index("loc")
    return texts[start:] if texts[start] == "loc" or texts[start].startswith("loc(") else ()


def _down_to_atoms(node: Node) -> Iterator[Node]:
    for child in node.children:
        yield child
        if child.rule not in _ATOMS:
            yield from _down_to_atoms(child)


def of(op: Operation) -> Statement | None:
    """None for an op that is not in the text, such as an implicit terminator or a pass's op."""
    form = op.origin
    return Statement(op, form) if isinstance(form, Form) and form.definition is type(op) else None


def declaration(value: Value) -> tuple[Node | None, Node | None]:
    """Where a result or a block argument gets its name, and where its type."""
    owner = value.owner
    op = owner.parent_op if isinstance(owner, Block) else owner
    statement = of(op) if op else None
    if statement is None:
        return None, None
    if isinstance(owner, Operation):
        if value in owner.results:
            return statement.result(value.position), statement.result_type(value.position)
        names = statement.tree.find_all("VALUE")  # what an opaque op binds
        return next((node for node in names if node.text == value.name), None), None
    if owner.name is not None:
        arguments = [one.children for one in _label(owner, statement.tree).find_all("argument")]
        name, type, *_ = arguments[value.position] if arguments else (None, None)
        return name, type
    if owner.parent is not statement.op.regions[0]:
        return None, None
    return statement.argument(value.position), statement.argument_type(value.position)


def argument_declaration(value: Value) -> tuple[Node | None, Node | None]:
    """The name and the location of a block's argument, even if a pass has changed the block."""
    block = value.owner
    op = block.parent_op if isinstance(block, Block) and block.parent and block.parent.end else None
    if op is None or value.name is None or (statement := of(op)) is None:
        return None, None
    tree = _label(block, statement.tree) if isinstance(block, Block) and block.offset else None
    tree = tree or statement.tree
    for node in tree.find_all("argument", "parameter", "bound_name", "VALUE"):
        name, *rest = node.children or [node]
        if name.text == value.name:
            return name, next((one for one in rest if one.rule == "location"), None)
    return None, None


def _label(block: Block, owner: Node) -> Node:
    source, tokens, depth = owner.span.source, [], 0
    end = block.parent.end if block.parent else block.offset
    for text, start in tokens_at(source.text, block.offset, end, end):
        tokens.append(Token(text, Span(source, start, start + len(text))))
        depth += (text == "(") - (text == ")")
        if text == ":" and not depth:
            break
    broken = Node(owner.fragments, "label", covering(tokens))
    return parse(owner.fragments, "label", tokens) or broken


def alias_definitions(op: Operation) -> list[Node]:
    """Each `alias_definition` that was read with the op. Its children: name and value."""
    *_, root = op, *op.ancestors()
    first = root.regions[0].blocks[0].first if root.regions and root.regions[0].blocks else None
    form = op.origin or root.origin or (first.origin if first else None)
    if not isinstance(form, Form):
        return []
    written = sorted(one for alike in form.fragments.definitions.values() for one in alike)
    return [alias_node(form.fragments, form.source, offset, tokens) for offset, tokens in written]


def written_ops(module: Operation) -> Iterator[Operation]:
    """The ops that stand in the text, in order: not the terminators that were left out."""
    for op in module.walk():
        parent = op.parent_op
        if op.origin and not (parent and parent.origin is op.origin and parent.offset == op.offset):
            yield op


def op_at(module: Operation, offset: int) -> Operation | None:
    """The innermost op whose statement, regions included, holds the offset."""
    latest = None
    for op in written_ops(module):
        if op.offset > offset:
            break
        latest = op
    for op in [latest, *latest.ancestors()] if latest else []:
        if op.origin and offset <= op.origin.token_spans(op)[-1].end:
            return op
    return None
