"""Java's names."""

import re
from collections.abc import Iterator
from typing import ClassVar

from reference.syntax._node import SyntaxNode
from reference.syntax.survey._dialect import (
    ANY_NUMBER,
    Binding,
    Grammar,
    Meaning,
    NameUse,
    enclosing,
    listed,
    text_of,
)

_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
_VARIABLES = (
    *("variable_declarator", "formal_parameter", "catch_formal_parameter", "resource"),
    *("enhanced_for_statement", "instanceof_expression", "enum_constant"),
)
_UNNAMED = ("inferred_parameters", "type_pattern", "record_pattern_component")
_QUALIFIED = ("field_access", "method_reference", "scoped_type_identifier")
_WITH_ITS_PACKAGE = re.compile(r"javax?(\.[a-z]\w*)+\.[A-Z]\w*")
_LABELLED = ("labeled_statement", "break_statement", "continue_statement")


class Java(Grammar):
    scopes = frozenset(
        [*_CLASSES, *_METHODS, "class_body", "block", "lambda_expression", "for_statement"]
    )
    library_values = frozenset(["string_literal"])
    keywords: ClassVar = {"lambda_expression": "lambda"}
    sees_members = True
    shares_names = True
    starts_at_main = True
    calls_variables = False

    def is_ignored(self, node: SyntaxNode) -> bool:
        return node.type in ("package_declaration", "annotation") or node.is_child_of(
            "import_declaration"
        )

    def bindings(self, node: SyntaxNode) -> Iterator[Binding]:
        name = node.child("name")
        if node.type in _CLASSES and name:
            root = [*node.ancestors()][-1]
            yield Binding(name, Meaning.CLASS, root, definition=node, owner=_class_of(node))
        elif node.type in _METHODS and name:
            given = listed(node.child("parameters"))
            is_open = any(each.type == "spread_parameter" for each in given)
            yield Binding(
                name,
                Meaning.FUNCTION,
                self.scope_of(node) if node.type == "method_declaration" else None,
                definition=node,
                owner=_class_of(node) or "",
                arity=ANY_NUMBER if is_open else range(len(given), len(given) + 1),
            )
        elif node.type in _VARIABLES and name and node.parent:
            scope = self.scope_of(node)
            declared = node.child("type") or node.parent.child("type")
            binding = Binding(name, Meaning.VARIABLE, scope, type=declared)
            if scope.type in (*_CLASSES, "class_body"):
                binding.owner = _class_of(node) or ""
            yield binding
            if scope.type == "record_declaration":  # Its accessor.
                yield Binding(name, Meaning.FUNCTION, scope, owner=binding.owner, arity=range(1))
        elif node.type == "identifier" and (
            node.is_child_of(*_UNNAMED) or node.role == "parameters"
        ):
            yield Binding(node, Meaning.VARIABLE, self.scope_of(node))
        elif node.type == "type_parameter":
            for each in (child for child in node.children if child.type == "type_identifier"):
                yield Binding(each, Meaning.VARIABLE, self.scope_of(node))
        elif node.type == "import_declaration" and (path := next(self.imports(node)))[-1] != "*":
            *_, last = node.find("identifier")
            yield Binding(last, Meaning.IMPORT, node.parent, path=path)

    def mention(self, node: SyntaxNode) -> NameUse | None:
        parent = node.parent
        if node.type not in ("identifier", "type_identifier") or not parent:
            return None
        if parent.type in _LABELLED or node.text == "var":
            return None
        if parent.type == "method_invocation" and node.role == "name":
            return NameUse(node, parent, parent.child("object"), listed(parent.child("arguments")))
        is_type = node.type == "type_identifier"
        if parent.type in _QUALIFIED and node is not parent.children[0]:
            return NameUse(node, parent, parent.children[0], None, is_type)
        return NameUse(node, parent if parent.type == "generic_type" else node, None, None, is_type)

    def imports(self, node: SyntaxNode) -> Iterator[tuple[str, ...]]:
        if node.type == "import_declaration":
            parts = (each.text for each in node.find("identifier", "asterisk"))
            yield tuple(parts) or ("*",)
        elif node.type in _QUALIFIED and _WITH_ITS_PACKAGE.fullmatch(node.text):
            yield tuple(node.text.split("."))  # It does the work of an import.


def _class_of(member: SyntaxNode) -> str | None:
    around = enclosing(member, *_CLASSES, "object_creation_expression")
    return text_of(around.child("name")) if around else None
