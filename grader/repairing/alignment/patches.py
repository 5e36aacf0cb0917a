"""Patches for a wrong program, from the programs that are known to be right."""

from collections import Counter
from collections.abc import Iterator, Sequence

from grader.repairing.edits import Edit, Patch
from reference.syntax import SyntaxNode


class Donors:
    """The right programs of one problem, in one language. Make it once, and use it for all."""

    def __init__(self, roots: Sequence[SyntaxNode], grammar: str) -> None:
        self._counts = Counter(_tokens(node) for root in roots for node in _statements(root))

    def patches(self, root: SyntaxNode) -> Iterator[Patch]:
        """Yield patches for a wrong program, the likelier first."""
        names = {node.text for node in root.find("identifier")}
        for tokens, _ in self._counts.most_common(200):
            if all(text in names for kind, text in tokens if kind == "identifier"):
                for node in _statements(root):
                    own = _tokens(node)
                    if own != tokens and own[0] == tokens[0]:
                        edit = Edit(node.start, node.end, " ".join(text for _, text in tokens))
                        yield Patch((edit,), 2.0, is_borrowed=True)


def aligned_patches(
    root: SyntaxNode, donors: Sequence[SyntaxNode], grammar: str
) -> Iterator[Patch]:
    """Yield patches for one program. For several, keep a `Donors`."""
    return Donors(donors, grammar).patches(root)


def _statements(root: SyntaxNode) -> Iterator[SyntaxNode]:
    return root.find("expression_statement", "return_statement")


def _tokens(top: SyntaxNode) -> tuple[tuple[str, str], ...]:
    strings = ("string", "string_literal", "char_literal")
    nodes = top.walk(skip=lambda node: node.is_child_of(*strings))
    return tuple((n.type, n.text) for n in nodes if n.type in strings or not n.children)
