"""A syntax tree as a flat list, which can pass from one process to another."""

from reference.syntax._node import SyntaxNode
from reference.syntax._parse import parse

# A node's type, role, start and end, and its parent's place in the list. The root is place 0.
FlatNode = tuple[str, str | None, int, int, int]


def parse_flat(text: str, language: str, comments: bool) -> list[FlatNode]:
    """List the nodes below the root of a text's tree, in source order."""
    places = {node: place for place, node in enumerate(parse(text, language, comments).walk())}
    return [(n.type, n.role, n.start, n.end, places[n.parent]) for n in places if n.parent]


def tree_of(text: str, flat: list[FlatNode]) -> SyntaxNode:
    """Build the tree that `parse_flat` listed."""
    nodes = [SyntaxNode("source", None, 0, len(text), text, None)]
    for kind, role, start, end, place in flat:
        parent = nodes[place]
        node = SyntaxNode(kind, role, start, end, text, parent)
        parent.children.append(node)
        nodes.append(node)
    return nodes[0]
