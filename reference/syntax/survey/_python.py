"""Python's names."""

import builtins
import re
import unicodedata
from collections.abc import Iterator
from typing import ClassVar

from reference.syntax._node import SyntaxNode
from reference.syntax.survey._dialect import (
    Binding,
    Grammar,
    Meaning,
    NameUse,
    arguments_of,
    enclosing,
    listed,
    text_of,
)

_COMPREHENSIONS = frozenset(
    ["list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression"]
)
_FUNCTIONS = ("function_definition", "lambda")
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_IMPORTERS = ("__import__", "import_module", "importlib.import_module")
_TARGETS = {"assignment": "left", "for_statement": "left", "for_in_clause": "left"}
_TARGETS |= {"named_expression": "name", "as_pattern": "alias", "augmented_assignment": "left"}
_STARTS_THE_PROGRAM = re.compile(r"__name__\s*==|==\s*__name__")


class Python(Grammar):
    scopes = frozenset([*_FUNCTIONS, "class_definition", *_COMPREHENSIONS])
    library_values = _COMPREHENSIONS | {
        *("list", "tuple", "set", "dictionary", "string", "integer", "float", "binary_operator")
    }
    keywords: ClassVar = dict.fromkeys(_COMPREHENSIONS, "comprehension") | {
        "match_statement": "switch",
        "elif": "if",
    }

    def __init__(self) -> None:
        super().__init__()
        self._outer: dict[tuple[SyntaxNode, str], SyntaxNode] = {}  # By `global` or `nonlocal`.

    def name_of(self, node: SyntaxNode) -> str:
        return unicodedata.normalize("NFKC", node.text)

    def keyword(self, node: SyntaxNode) -> str:
        if node.type == "if" and node.parent:
            condition = text_of(node.parent.child("condition"))
            return "" if _STARTS_THE_PROGRAM.search(condition) else "if"
        return super().keyword(node)

    def is_ignored(self, node: SyntaxNode) -> bool:
        return node.type == "type" and node.role in ("type", "return_type")

    def is_inside(self, node: SyntaxNode) -> bool:
        return node.role == "body" or node.is_child_of(*_COMPREHENSIONS)

    def is_predefined(self, mention: NameUse, is_declared_elsewhere: bool) -> bool:
        name = self.name_of(mention.node)
        return hasattr(builtins, name) or name == "__builtins__"

    def bindings(self, node: SyntaxNode) -> Iterator[Binding]:
        if node.type in ("function_definition", "class_definition") and (
            name := node.child("name")
        ):
            meaning = Meaning.CLASS if node.type == "class_definition" else Meaning.FUNCTION
            yield self._bound(name, meaning, node, definition=node)
        if node.type in _FUNCTIONS:
            for parameter in listed(node.child("parameters")):
                for name in _names_in(parameter.child("name") or parameter):
                    yield Binding(name, Meaning.VARIABLE, node)
        elif node.type in _TARGETS and (target := node.child(_TARGETS[node.type])):
            yield from self._assigned(node, target)
        elif node.type == "case_pattern":
            for name in (each for each in node.find("dotted_name") if len(each.children) == 1):
                if not name.is_child_of("class_pattern"):
                    yield self._bound(name.children[0], Meaning.VARIABLE, node)
        elif node.type in ("global_statement", "nonlocal_statement"):
            scope = self.scope_of(node)
            outer = [*node.ancestors()][-1] if node.type[0] == "g" else self.scope_of(scope)
            self._outer |= {(scope, name.text): outer for name in node.find("identifier")}
        elif node.type in _IMPORTS:
            for name, path in _imported(node):
                binding = self._bound(name, Meaning.IMPORT, node)
                binding.path = path[:1] if _is_top(name) else path
                yield binding

    def _assigned(self, node: SyntaxNode, target: SyntaxNode) -> Iterator[Binding]:
        is_plain = node.type == "assignment" and target.type in ("identifier", "attribute")
        value = node.child("right") if is_plain else None
        function = value if value and value.type == "lambda" else None
        meaning = Meaning.FUNCTION if function else Meaning.VARIABLE
        for name in _names_in(target):
            if name.is_child_of("attribute"):
                yield Binding(name, meaning, None, definition=function, owner="", value=value)
                continue
            binding = self._bound(name, meaning, node, definition=function)
            binding.value = node.child("right") if node.type == "augmented_assignment" else value
            if node.type == "for_statement":
                binding.since = min(binding.since, (node.child("right") or node).end)
            while node.type == "named_expression" and binding.scope:
                if binding.scope.type not in _COMPREHENSIONS:
                    break
                binding.scope = self.scope_of(binding.scope)
            yield binding

    def _bound(
        self,
        name: SyntaxNode,
        meaning: Meaning,
        statement: SyntaxNode,
        definition: SyntaxNode | None = None,
    ) -> Binding:
        scope = self.scope_of(statement)
        binding = Binding(name, meaning, self._outer.get((scope, name.text), scope), definition)
        if scope.type == "class_definition":
            binding.owner = text_of(scope.child("name"))
        elif scope.parent is None:  # In `max = max(v)`, the built-in function is still in force.
            loops = [a for a in statement.ancestors() if a.type.startswith(("for_", "while_"))]
            body = loops[-1].child("body") if loops else None
            binding.since = body.start if body else statement.end
        return binding

    def mention(self, node: SyntaxNode) -> NameUse | None:
        parent = node.parent
        if node.type == "string_content" and parent:
            return _looked_up(node, parent)
        if node.type != "identifier" or not parent or _is_a_label(node, parent):
            return None
        if node.role == "attribute":
            return NameUse(node, parent, parent.child("object"), arguments_of(parent, "call"))
        return NameUse(node, node, None, arguments_of(node, "call"))

    def imports(self, node: SyntaxNode) -> Iterator[tuple[str, ...]]:
        if node.type in _IMPORTS[:2]:
            yield from (path for _, path in _imported(node))
            if any(node.find("wildcard_import")):
                yield (*_path(node.child("module_name")), "*")
        elif node.type == "call" and text_of(node.child("function")) in _IMPORTERS:
            for given in listed(node.child("arguments"))[:1]:
                if given.type == "string":
                    yield from map(_path, given.find("string_content"))
        elif node.type == "subscript" and text_of(node.child("value")) == "sys.modules":
            yield from map(_path, node.find("string_content"))


def _looked_up(name: SyntaxNode, string: SyntaxNode) -> NameUse | None:
    """Return the use of an attribute that a string names, as in `getattr(v, "sort")`."""
    holder, whole = None, string.parent
    if whole and whole.type == "subscript" and string.role == "subscript":
        table = whole.children[0]
        if text_of(table.child("attribute")) == "__dict__":
            holder = table.child("object")
        elif text_of(table.child("function")) == "vars":
            holder = next(iter(listed(table.child("arguments"))), None)
        elif table.text == "__builtins__":
            holder = table
    elif whole and whole.type == "argument_list" and (call := whole.parent):
        given, callee, whole = listed(whole), call.children[0], call
        function = text_of(callee.child("attribute") or callee)
        if function == "getattr" and given[1:2] == [string]:
            holder = given[0]
        elif function == "__getattribute__" and given[-1] is string:
            holder = given[0] if given[1:] else callee.child("object")
        elif function == "methodcaller" and given[0] is string:
            return NameUse(name, call, call, given[1:])  # Its receiver is not known.
    return NameUse(name, whole, holder, arguments_of(whole, "call")) if whole and holder else None


def _is_a_label(node: SyntaxNode, parent: SyntaxNode) -> bool:
    if parent.type == "keyword_argument":
        return node.role == "name"
    if parent.type in ("dotted_name", "aliased_import"):
        return enclosing(node, *_IMPORTS) is not None
    return parent.type in ("global_statement", "nonlocal_statement", "keyword_pattern")


def _names_in(target: SyntaxNode) -> Iterator[SyntaxNode]:
    """Yield the variables and attributes that an assignment to this target sets."""
    for node in target.walk(lambda n: n.type in ("subscript", "type") or n.role == "object"):
        if node.type == "identifier":
            yield node


def _imported(statement: SyntaxNode) -> Iterator[tuple[SyntaxNode, tuple[str, ...]]]:
    """Yield each name that an import binds, and the whole path that it names."""
    module = _path(statement.child("module_name"))
    for each in (child for child in statement.children if child.role == "name"):
        if name := each.child("alias") or next(each.find("identifier"), None):
            yield name, (*module, *_path(each.child("name") or each))


def _is_top(name: SyntaxNode) -> bool:
    """Tell whether it is the `os` of `import os.path`."""
    return name.parent is not None and name.parent.is_child_of("import_statement") and not name.role


def _path(node: SyntaxNode | None) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text_of(node)))
