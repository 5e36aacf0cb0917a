"""The names of C and C++."""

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
    arguments_of,
    enclosing,
    listed,
    text_of,
)

_CLASSES = ("struct_specifier", "class_specifier", "union_specifier")
_MACROS = ("preproc_def", "preproc_function_def")
_NAMES = ("identifier", "field_identifier", "type_identifier", "namespace_identifier")
_OWN_NAMES = (*_NAMES, "operator_name", "destructor_name", "operator_cast")
_TEMPLATES = ("template_function", "template_method", "template_type")
_PARAMETERS = (
    *("parameter_declaration", "optional_parameter_declaration", "variadic_parameter_declaration"),
)
_DECLARATIONS = ("declaration", "field_declaration", "for_range_loop", *_PARAMETERS)
_ALSO_NAMED = (
    "enumerator",
    "enum_specifier",
    "alias_declaration",
    "optional_type_parameter_declaration",
)


class C(Grammar):
    """C, whose functions cannot be overloaded."""

    scopes = frozenset(
        [
            *("function_definition", "lambda_expression", "compound_statement", "for_statement"),
            *("for_range_loop", "field_declaration_list", *_MACROS),
        ]
    )
    keywords: ClassVar = {"lambda_expression": "lambda"}
    shares_names = True
    starts_at_main = True

    def __init__(self) -> None:
        super().__init__()
        self._first_arguments: set[tuple[str, int]] = set()  # Of macros: a text, and where in it.

    def is_predefined(self, mention: NameUse, is_declared_elsewhere: bool) -> bool:
        is_a_template = mention.node.is_child_of("template_type")  # As in `stack<int> stack`.
        return is_a_template or super().is_predefined(mention, is_declared_elsewhere)

    def keyword(self, node: SyntaxNode) -> str:
        loop = node.parent
        if loop and loop.type == "do_statement" and _is_zero(loop.child("condition")):
            return ""  # A macro's `do { ... } while (0)` is only a block.
        return super().keyword(node)

    def is_ignored(self, node: SyntaxNode) -> bool:
        branch = node.parent
        if branch and branch.type == "preproc_if" and node.role != "alternative":
            return _is_zero(branch.child("condition"))
        return node.type == "using_declaration" or node.role == "designator"

    def arity(self, declarator: SyntaxNode) -> range:
        return ANY_NUMBER

    def bindings(self, node: SyntaxNode) -> Iterator[Binding]:
        name = node.child("name")
        if node.type == "function_definition":
            yield from self._function(node)
        elif node.type in _DECLARATIONS:
            for declarator in (child for child in node.children if child.role == "declarator"):
                yield from self._declared(node, declarator)
        elif node.type == "type_definition":
            yield from self._type_names(node)
        elif node.type in _CLASSES and name and node.child("body"):
            yield Binding(name, Meaning.CLASS, _root(node), definition=node)
        elif node.type in _MACROS and name:
            yield Binding(name, Meaning.MACRO, _root(node), definition=node, since=node.start)
            for each in listed(node.child("parameters")):
                yield Binding(each, Meaning.VARIABLE, node)
            uses = re.finditer(rf"\b{re.escape(name.text)}\s*\(\s*(?=\w+\s*,)", node.source)
            self._first_arguments.update((node.source, each.end()) for each in uses)
        elif node.type in (*_ALSO_NAMED, "namespace_definition") and name:
            yield Binding(name, Meaning.VARIABLE, _root(node), owner="")
        elif node.type == "type_parameter_declaration":
            yield from (Binding(n, Meaning.VARIABLE, _root(node)) for n in node.find(*_NAMES))
        elif node.type == "identifier" and node.role == "left":
            yield Binding(node, Meaning.OPERAND, None)
        elif node.type in _NAMES and (node.source, node.start) in self._first_arguments:
            yield Binding(node, Meaning.OPERAND, None)  # `rep(count, n)` may declare it.

    def _function(self, node: SyntaxNode) -> Iterator[Binding]:
        chain = _declarators(node.child("declarator"))
        name, qualifier = _declared_name(chain)
        if not chain or (name is None and node.child("type") is None):
            return
        if chain[0].type == "parenthesized_declarator" and len(chain) == 2:
            name = node.child("type")  # As in `f(n) { ... }`, with no types at all.
        signatures = [each for each in chain if each.type == "function_declarator"]
        is_nested = enclosing(node, "function_definition", *_MACROS) and _class_of(node) is None
        if name is None or (is_nested and not (signatures and node.child("type"))):
            return  # It is a macro with a block, such as `rep(i, n) { ... }`.
        owner = text_of(qualifier) if qualifier else _class_of(node)
        scope = _root(node) if node.is_child_of("friend_declaration") else self.scope_of(node)
        yield Binding(
            name,
            Meaning.FUNCTION,
            None if qualifier else scope,
            definition=node,
            owner=owner,
            arity=self.arity(signatures[-1]) if signatures else ANY_NUMBER,
        )

    def _declared(self, node: SyntaxNode, declarator: SyntaxNode) -> Iterator[Binding]:
        chain, scope = _declarators(declarator), self.scope_of(node)
        if chain[-1].type == "structured_binding_declarator":
            yield from (Binding(n, Meaning.VARIABLE, scope) for n in chain[-1].find("identifier"))
        if (name := _declared_name(chain)[0]) is None:
            return
        is_member = node.type == "field_declaration"
        binding = Binding(name, Meaning.VARIABLE, scope, type=node.child("type"))
        binding.owner, binding.since = (_class_of(node), 0) if is_member else (None, name.start)
        value = declarator.child("value")
        if value and value.type == "lambda_expression":
            binding.meaning, binding.definition = Meaning.FUNCTION, value
        elif len(chain) > 1 and chain[-2].type == "function_declarator":
            # Or a variable: `vector<int> v(n);` reads the same.
            binding.meaning = Meaning.VARIABLE if node.type in _PARAMETERS else Meaning.PROTOTYPE
            binding.arity = self.arity(chain[-2])
        elif node.type in _PARAMETERS and scope.type not in self.scopes - {"compound_statement"}:
            binding.scope = None  # It is only a prototype's.
        yield binding

    def _type_names(self, node: SyntaxNode) -> Iterator[Binding]:
        named = node.child("type")
        is_class = named is not None and named.type in _CLASSES
        for declarator in (child for child in node.children if child.role == "declarator"):
            if name := _declared_name(_declarators(declarator))[0]:
                meaning = Meaning.CLASS if is_class else Meaning.VARIABLE
                yield Binding(name, meaning, _root(node), definition=node if is_class else None)

    def mention(self, node: SyntaxNode) -> NameUse | None:
        if node.type not in _NAMES:
            return None
        whole = node.parent if node.parent and node.is_child_of(*_TEMPLATES) else node
        receiver, parent = None, whole.parent
        if parent and parent.type == "field_expression" and whole.role == "field":
            receiver, whole = parent.child("argument"), parent
        elif parent and parent.type == "qualified_identifier" and whole.role == "name":
            receiver = parent.child("scope")
            while whole.parent and whole.parent.type == "qualified_identifier":
                whole = whole.parent
        if text_of(receiver).startswith("numeric_limits"):
            return None  # Its max() and min() are constants, not the functions of those names.
        is_type = node.type in ("type_identifier", "namespace_identifier")
        return NameUse(node, whole, receiver, arguments_of(whole, "call_expression"), is_type)

    def imports(self, node: SyntaxNode) -> Iterator[tuple[str, ...]]:
        if node.type == "preproc_include":
            yield (text_of(node.child("path")).strip('<>" '),)


class Cpp(C):
    sees_members = True

    def takes(self, function: Binding, arguments: list[SyntaxNode]) -> bool:
        """Tell `sort(v, v + n)` from a call of the program's `sort(int v[], int n)`."""
        signature = enclosing(function.node, "function_declarator")
        parameters = listed(signature.child("parameters")) if signature else []
        if len(parameters) < 2 or len(arguments) < 2:
            return True
        first, second = ("".join(each.text.split()) for each in arguments[:2])
        is_a_range = second.startswith(f"{first}+") and re.search(r"[*\[]", parameters[0].text)
        wants_a_number = re.fullmatch(r"(?:int|long|unsigned|size_t)[\w ]*", parameters[1].text)
        return not (wants_a_number and (is_a_range or second.endswith(".end()")))

    def arity(self, declarator: SyntaxNode) -> range:
        given = [each for each in listed(declarator.child("parameters")) if each.text != "void"]
        if any("..." in each.text for each in given):
            return ANY_NUMBER
        return range(sum(each.type == "parameter_declaration" for each in given), len(given) + 1)


def _declarators(node: SyntaxNode | None) -> list[SyntaxNode]:
    """List a declarator's layers, from the outermost to the name."""
    chain = []
    while node:
        chain.append(node)
        inner = (c for c in node.children if c.type in _OWN_NAMES or c.type.endswith("declarator"))
        wraps = node.type.startswith(("reference_", "parenthesized_", "variadic_", "attributed_"))
        node = next(inner, None) if wraps else node.child("declarator")
    return chain


def _declared_name(chain: list[SyntaxNode]) -> tuple[SyntaxNode | None, SyntaxNode | None]:
    """Return the name that is declared, and the class that qualifies it."""
    name, qualifier = chain[-1] if chain else None, None
    while name and name.type in ("qualified_identifier", *_TEMPLATES):
        if scope := name.child("scope"):
            qualifier = scope.child("name") or scope
        name = name.child("name")
    return name if name and name.type in _OWN_NAMES else None, qualifier


def _class_of(member: SyntaxNode) -> str | None:
    around = enclosing(member, *_CLASSES, "compound_statement", "friend_declaration")
    return text_of(around.child("name")) if around and around.type in _CLASSES else None


def _root(node: SyntaxNode) -> SyntaxNode:
    return [node, *node.ancestors()][-1]


def _is_zero(condition: SyntaxNode | None) -> bool:
    return text_of(condition).strip("() ") in ("0", "false")
