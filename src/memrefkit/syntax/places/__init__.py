"""Where each part of a statement is written.

Reading keeps only an op's offset. The parse tree of its statement is made again here, on demand,
with a span for each node:

    statement = places.of(op)
    memref = places.type_parts(statement.result_type(0))
    memref.strides[1].span
"""

from memrefkit.syntax.places.locations import location_of
from memrefkit.syntax.places.nodes import Node, loose_node, parsed_node
from memrefkit.syntax.places.resources import Resource, resources
from memrefkit.syntax.places.statements import (
    Statement,
    alias_definitions,
    declaration,
    of,
    op_at,
    written_ops,
)
from memrefkit.syntax.places.types import Term, TypeParts, layout_parts, map_terms, type_parts

__all__ = [
    "Node",
    "Resource",
    "Statement",
    "Term",
    "TypeParts",
    "alias_definitions",
    "declaration",
    "layout_parts",
    "location_of",
    "loose_node",
    "map_terms",
    "of",
    "op_at",
    "parsed_node",
    "resources",
    "type_parts",
    "written_ops",
]
