"""All that alignment needs to know of one program, worked out once."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property

from grader.repairing.alignment.names import FUNCTIONS, Name, NameTable, is_member
from grader.repairing.alignment.statements import Block, Statement, read_block
from grader.repairing.alignment.terms import MIRRORED, Term, TermBuilder
from reference.syntax import SyntaxNode

MAX_NODES = 40_000
MAX_DEPTH = 150  # Terms and statements are read by recursion.
IMPORTS = ("preproc_include", "import_declaration", "import_statement", "import_from_statement")
_NAMED_TYPES = (
    *("struct_specifier", "class_specifier", "enum_specifier", "alias_declaration"),
    *("class_definition", "class_declaration", "record_declaration", "enum_declaration"),
)
_MACROS = ("preproc_def", "preproc_function_def")
_UNTELLING = frozenset(map(hash, "(),;"))


def structure(root: SyntaxNode) -> frozenset[int] | None:
    """Return the features by which programs are ranked. None if it is too large or too deep."""
    counts: Counter[Hashable] = Counter()
    level, seen = [root], 0
    for _ in range(MAX_DEPTH):
        if not level:
            return _numbered(counts)
        seen += len(level)
        if seen > MAX_NODES:
            break
        for node in level:
            if node.children:
                counts[node.type, *[child.type for child in node.children[:4]]] += 1
                counts[node.type, node.parent and node.parent.type] += 1
        level = [child for node in level for child in node.children]
    return None


def overlap(one: frozenset[int], other: frozenset[int]) -> float:
    """Return the share of their features that two things have in common, from 0 to 1."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def _numbered(counts: Counter[Hashable]) -> frozenset[int]:
    """Turn a multiset into a set, which intersects several times faster."""
    return frozenset(hash((key, copy)) for key, count in counts.items() for copy in range(count))


class ProgramOutline:
    """A program's tokens, names and statements. `structure` must have accepted it."""

    def __init__(self, root: SyntaxNode, grammar: str) -> None:
        self.root = root
        self.source = root.source
        self.grammar = grammar
        self.is_python = grammar == "python"
        self.table = NameTable(root, grammar)
        self.constants = dict(_constants(root))  # The macros that stand for one literal.
        builder = TermBuilder(self.table, self.constants)
        top = builder.build(root)
        self.tokens, self.terms = builder.tokens, builder.terms
        self.words = {token.node.text for token in self.tokens}
        self.bodies: dict[SyntaxNode | None, Block] = {
            node: read_block(body)
            for node, term in self.terms.items()
            if node.type in FUNCTIONS and (body := term.part("body"))
        }
        if self.is_python:
            self.bodies[None] = read_block(top)
        self.statements = {
            owner: [inner for statement in body.statements for inner in statement.walk()]
            for owner, body in self.bodies.items()
        }
        self.features = {statement: self._features(statement) for statement in self._all()}
        self.shapes = {statement.shape for statement in self._all()}

    @cached_property
    def imports(self) -> list[SyntaxNode]:
        kinds = (*IMPORTS, "using_declaration")
        return [node for node in self.root.children if node.type in kinds]

    @cached_property
    def definitions(self) -> dict[str, SyntaxNode]:
        """The macros and types, by name."""
        found = {}
        for node in self.terms:
            if node.type == "type_definition":
                name = node.child("declarator")
            elif node.type in (*_MACROS, "alias_declaration") or (
                node.type in _NAMED_TYPES and node.child("body")
            ):
                name = node.child("name")
            else:
                continue
            if name:
                found[name.text] = node
        return found

    @cached_property
    def members(self) -> set[str]:
        """The fields and methods of the program's own types."""
        return {
            token.node.text
            for node in self.definitions.values()
            for token in self.tokens_of(self.terms[node])
            if token.kind == "field_identifier"
            or (is_member(token.node) and token.node.text in self._own_spellings)
            or token.node.is_child_of("enumerator")
        }

    @cached_property
    def uses(self) -> dict[Name, frozenset[int]]:
        """For each name, features of its role and of the places where it is used."""
        counts: dict[Name, Counter[Hashable]] = {name: Counter() for name in self.table}
        for owner, statements in self.statements.items():
            first_seen: dict[Name, int] = {}
            for statement in statements:
                around = statement.block.owner
                for head in statement.heads:
                    for index, name in enumerate(head.names):
                        counts[name][head.shape, index] += 1
                        counts[name][head.bare.kind, index == 0, around and around.kind] += 1
                        if name.position is None and name.owner is owner:
                            first_seen.setdefault(name, len(first_seen))
            for name, order in first_seen.items():
                counts[name]["order", order] += 1
        read: dict[Name, int] = {}
        for token in self.tokens:
            if (used := token.name) and token.node.parent:
                parent = self.terms[token.node.parent]
                counts[used].update(_contexts(token, parent))
                if parent.kind == "pointer_expression" or parent.operator == ">>":
                    read.setdefault(used, len(read))
        for name, order in read.items():
            counts[name]["read", order] += 3
        for name, count in counts.items():
            if name.type:
                count["type", name.type.text] += 1
        return {name: _numbered(count) for name, count in counts.items()}

    def tokens_of(self, term: Term) -> list[Term]:
        return self.tokens[term.first : term.last]

    @cached_property
    def _own_spellings(self) -> set[str]:
        return {name.text for name in self.table}

    def _all(self) -> Iterator[Statement]:
        return (statement for statements in self.statements.values() for statement in statements)

    def _features(self, statement: Statement) -> frozenset[int]:
        counts: Counter[Hashable] = Counter()
        for head in statement.heads:
            counts[head.bare.kind] += 1
            for token in self.tokens_of(head):
                if not token.names and token.shape not in _UNTELLING:
                    counts[token.shape] += 1
        return _numbered(counts)


def _contexts(token: Term, parent: Term) -> list[Hashable]:
    if operator := parent.operator:
        is_left = token is parent.parts[0]
        if operator in (">", ">="):
            operator, is_left = MIRRORED[operator], not is_left
        side = is_left or MIRRORED.get(operator) == operator
        return [(operator.rstrip("="), side), (parent.shape, side)]
    above = parent.node.parent
    callee = above.children[0].text if above and parent.kind == "argument_list" else None
    return [(parent.kind, token.node.role, callee), (parent.shape, token.node.role)]


def _constants(root: SyntaxNode) -> Iterator[tuple[str, SyntaxNode]]:
    for node in root.children:
        name, value = node.child("name"), node.child("value")
        if node.type == "preproc_def" and name and value:
            literals = value.find("number_literal", "string_literal", "char_literal")
            if (literal := next(literals, None)) and literal.text == value.text.split("/*")[
                0
            ].strip():
                yield name.text, literal
