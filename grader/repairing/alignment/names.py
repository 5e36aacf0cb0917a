"""The variables and functions that a program declares, and which of them each identifier means."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from reference.syntax import SyntaxNode

FUNCTIONS = ("function_definition", "method_declaration", "constructor_declaration")
DECLARATIONS = ("declaration", "local_variable_declaration", "field_declaration")
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration", "formal_parameter")
_PYTHON_PARAMETERS = ("parameters", "lambda_parameters")
_PYTHON_TARGETS = {
    "assignment": "left",
    "for_statement": "left",
    "for_in_clause": "left",
    "named_expression": "name",
    "as_pattern": "alias",
}
_PYTHON_PATTERNS = (
    *("pattern_list", "tuple_pattern", "list_pattern", "as_pattern_target"),
    *("list_splat_pattern", "dictionary_splat_pattern"),
)
_SCOPES = (
    *FUNCTIONS,
    *("compound_statement", "block", "constructor_body", "class_body", "field_declaration_list"),
    *("for_statement", "for_range_loop", "enhanced_for_statement", "lambda_expression"),
    *("catch_clause", "switch_block"),
)


@dataclass(eq=False, slots=True)
class Name:
    """A variable or a function. Variables of one function with one spelling count as one."""

    text: str
    owner: SyntaxNode | None  # The function that it is local to.
    binder: SyntaxNode  # The identifier that first declares or assigns it.
    definition: SyntaxNode | None = None  # Set for a function.
    declaration: SyntaxNode | None = None  # The node that gives its type.
    declarator: SyntaxNode | None = None  # Its own part of that node, such as `*p = 0`.
    position: int | None = None  # Set for a parameter.
    spans: list[tuple[int, int]] = field(default_factory=list)  # Where it is in scope.

    @property
    def type(self) -> SyntaxNode | None:
        return self.declaration.child("type") if self.declaration else None

    @property
    def is_real(self) -> bool:
        return self.type is not None and self.type.text.endswith(("float", "double"))

    def is_visible_at(self, position: int) -> bool:
        return any(start <= position <= end for start, end in self.spans)


class NameTable:
    """Resolves the identifiers of one program."""

    def __init__(self, root: SyntaxNode, grammar: str) -> None:
        self.binders: set[SyntaxNode] = set()
        self._root = root
        self._is_python = grammar == "python"
        self._names: dict[tuple[SyntaxNode | None, str], Name] = {}
        nodes = [*root.walk(skip=lambda node: node.type == "preproc_arg")]
        self._shared = {
            (enclosing_function(node), child.text)
            for node in nodes
            if node.type in ("global_statement", "nonlocal_statement")
            for child in node.children
        }
        for node in nodes:
            if node.type in FUNCTIONS:
                self._add_function(node)
            elif self._is_python:
                self._add_assigned(node)
            else:
                self._add_declared(node)

    def __iter__(self) -> Iterator[Name]:
        return iter(self._names.values())

    def resolve(self, node: SyntaxNode) -> Name | None:
        """Return what an identifier means, or None for a library's name or a member."""
        if is_member(node):
            return None
        owner, text = enclosing_function(node), node.text
        while (owner, text) not in self._names and owner:
            owner = enclosing_function(owner)
        return self._names.get((owner, text))

    def _add(self, binder: SyntaxNode, owner: SyntaxNode | None, scope: SyntaxNode) -> Name:
        name = self._names.setdefault((owner, binder.text), Name(binder.text, owner, binder))
        is_hoisted = self._is_python or scope.type in ("class_body", "field_declaration_list")
        span = (scope.start if is_hoisted else binder.start, scope.end)
        if span not in name.spans:
            name.spans.append(span)
        self.binders.add(binder)
        return name

    def _add_function(self, node: SyntaxNode) -> None:
        for binder in _declared(node.child("name") or node.child("declarator")):
            owner = enclosing_function(node)
            scope = (owner or self._root) if self._is_python else self._scope(node)
            name = self._add(binder, owner, scope)
            name.definition = name.declaration = node

    def _add_assigned(self, node: SyntaxNode) -> None:
        if node.type in _PYTHON_PARAMETERS:
            targets = [child.child("name") or child for child in node.children if _is_named(child)]
        elif node.type in _PYTHON_TARGETS and (left := node.child(_PYTHON_TARGETS[node.type])):
            targets = [left]
        else:
            return
        owner = enclosing_function(node)
        for position, target in enumerate(targets):
            for binder in _assigned(target):
                if (owner, binder.text) not in self._shared:
                    name = self._add(binder, owner, owner or self._root)
                    if node.type == "parameters":
                        name.position = position

    def _add_declared(self, node: SyntaxNode) -> None:
        if node.type in (*DECLARATIONS, *_PARAMETERS, "for_range_loop"):
            declarators = [c for c in node.children if c.role in ("declarator", "name")]
        elif node.type in ("enhanced_for_statement", "catch_formal_parameter", "resource"):
            declarators = [child for child in node.children if child.role == "name"]
        else:
            return
        owner = enclosing_function(node)
        if node.type in _PARAMETERS and not owner:
            return  # Of a prototype.
        for declarator in declarators:
            for binder in _declared(declarator):
                name = self._add(binder, owner, node if node.type in _SCOPES else self._scope(node))
                if not name.declaration:
                    name.declaration, name.declarator = node, declarator
                    if node.type in _PARAMETERS and node.parent:
                        name.position = node.parent.children.index(node) // 2

    def _scope(self, node: SyntaxNode) -> SyntaxNode:
        return next((above for above in node.ancestors() if above.type in _SCOPES), self._root)


def enclosing_function(node: SyntaxNode) -> SyntaxNode | None:
    above = node.parent
    while above and above.type not in FUNCTIONS:
        above = above.parent
    return above


def is_member(node: SyntaxNode) -> bool:
    """Tell whether an identifier names a field, a method of an object or a keyword argument."""
    if node.role in ("attribute", "field"):
        return True
    parent = node.parent
    if node.role != "name" or not parent:
        return False
    return parent.type in ("keyword_argument", "qualified_identifier") or (
        parent.type == "method_invocation" and parent.child("object") is not None
    )


def _is_named(node: SyntaxNode) -> bool:
    return node.type[0].isalpha()


def _assigned(target: SyntaxNode) -> Iterator[SyntaxNode]:
    if target.type == "identifier":
        yield target
    elif target.type == "typed_parameter":
        yield from _assigned(target.children[0])
    elif target.type in _PYTHON_PATTERNS:
        for child in target.children:
            yield from _assigned(child)


def _declared(node: SyntaxNode | None) -> list[SyntaxNode]:
    while node and node.children:
        if node.type == "structured_binding_declarator":
            return [*node.find("identifier")]
        inner = next(filter(_is_named, node.children), None)
        node = node.child("declarator") or node.child("name") or inner
    return [node] if node and node.type == "identifier" else []
