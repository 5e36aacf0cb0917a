"""Syntax trees in a form that compares quickly, whatever the variables are called.

Two terms mean the same if their shapes are equal and their names correspond. A shape sees through
brackets, the order of a comparison, and `i++` against `i += 1` or `i = i + 1`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.repairing.alignment.names import Name, NameTable
from reference.syntax import SyntaxNode

BINARY = ("binary_expression", "binary_operator", "boolean_operator", "comparison_operator")
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!=", "*": "*"}
STRINGS = ("string", "string_literal", "char_literal", "character_literal", "raw_string_literal")
ASSIGNMENTS = ("assignment", "augmented_assignment", "assignment_expression")
_WRAPPERS = ("parenthesized_expression", "condition_clause", "expression_statement")
_ATOMS = (*STRINGS, "string_content", "format_specifier", "not in", "is not", "preproc_arg")
_PUNCTUATION = frozenset("(),;")
_VARIABLE = hash("a variable")
_ONE = hash("1")


@dataclass(eq=False, slots=True)
class Term:
    """A node, which spans `tokens[first:last]` of its program."""

    node: SyntaxNode
    parts: Sequence["Term"]
    first: int
    last: int
    shape: int
    names: tuple[Name, ...] = ()  # In the order that the shape gives them.

    @property
    def kind(self) -> str:
        return self.node.type

    @property
    def size(self) -> int:
        return self.last - self.first

    @property
    def name(self) -> Name | None:
        """The variable or function that this token is."""
        return self.names[0] if self.names and not self.parts else None

    @property
    def bare(self) -> "Term":
        """The expression without its brackets or its semicolon."""
        term = self
        while term.kind in _WRAPPERS:
            inner = [part for part in term.parts if part.kind not in _PUNCTUATION]
            if len(inner) != 1:
                break
            term = inner[0]
        return term

    @property
    def operator(self) -> str | None:
        """The operator of a binary expression."""
        return self.parts[1].kind if self.kind in BINARY and len(self.parts) == 3 else None

    def part(self, role: str) -> "Term | None":
        return next((part for part in self.parts if part.node.role == role), None)


class TermBuilder:
    """Makes the terms of one program, and lists its tokens."""

    def __init__(self, table: NameTable, constants: dict[str, SyntaxNode]) -> None:
        self.tokens: list[Term] = []
        self.terms: dict[SyntaxNode, Term] = {}
        self._table = table
        self._constants = constants

    def build(self, node: SyntaxNode) -> Term:
        first = len(self.tokens)
        is_atom = node.type in _ATOMS and all(c.type != "interpolation" for c in node.children)
        if is_atom or not node.children:
            term = self.terms[node] = self._token(node, first)
            self.tokens.append(term)
            return term
        parts = [self.build(child) for child in node.children]
        term = self.terms[node] = Term(node, parts, first, len(self.tokens), 0)
        term.shape, term.names = _meaning(term)
        return term

    def _token(self, node: SyntaxNode, index: int) -> Term:
        text = node.text
        if node.type in ("identifier", "type_identifier"):
            # C++ reads `vector<int> v(n)` as a function that takes the type n.
            if name := self._table.resolve(node):
                return Term(node, (), index, index + 1, _VARIABLE, (name,))
            if text in self._constants:
                text = self._constants[text].text
        elif node.type in ("string", "string_start", "string_end"):
            text = text.replace("'", '"')
        return Term(node, (), index, index + 1, hash(text))


def _meaning(term: Term) -> tuple[int, tuple[Name, ...]]:
    kind, parts = term.kind, term.parts
    if (bare := term.bare) is not term:
        return bare.shape, bare.names
    if operator := term.operator:
        left, _, right = parts
        is_symmetric = MIRRORED.get(operator) == operator
        if operator in (">", ">=") or (is_symmetric and _sort_key(left) > _sort_key(right)):
            left, operator, right = right, MIRRORED[operator], left
        return hash((operator, left.shape, right.shape)), left.names + right.names
    if kind == "update_expression" and len(parts) == 2 and _is_discarded(term.node):
        sign, target = parts if parts[0].kind in ("++", "--") else parts[::-1]
        return hash((sign.kind[0] + "=", target.shape, _ONE)), target.names
    if kind in (*ASSIGNMENTS, "init_declarator", "variable_declarator") and len(parts) == 3:
        target, operator, value = parts[0], parts[1].kind, parts[2].bare
        if operator == "=" and value.operator:
            left = value.parts[0]
            if (left.shape, left.names) == (target.shape, target.names):
                operator, value = value.operator + "=", value.parts[2]
        return hash((operator, target.shape, value.shape)), target.names + value.names
    if kind == "qualified_identifier" and parts[0].node.text == "std":
        return parts[-1].shape, parts[-1].names
    parts = [part for part in parts if part.kind not in _PUNCTUATION]
    if kind == "argument_list" and len(parts) == 2 and _is_range_from_zero(term.node):
        parts = parts[1:]
    names = tuple(name for part in parts for name in part.names)
    return hash((kind, *[part.shape for part in parts])), names


def _sort_key(term: Term) -> tuple[int, str]:
    """Order the operands of `==` the same way in every run, which their hashes would not."""
    bare = term.bare
    return bare.size, bare.kind


def _is_discarded(node: SyntaxNode) -> bool:
    return node.role == "update" or node.is_child_of("expression_statement")


def _is_range_from_zero(arguments: SyntaxNode) -> bool:
    call = arguments.parent
    return bool(call and call.children[0].text == "range" and arguments.children[1].text == "0")
