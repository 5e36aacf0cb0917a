"""Reading the code that a program spells out for `eval` or `exec`."""

import codecs
import re

from reference.syntax._node import SyntaxNode
from reference.syntax._parse import parse
from reference.syntax.survey._dialect import listed, text_of

EVALUATED = "evaluated"  # The type of the node that holds such code, under its string.
# Which argument is the code.
_EVALUATORS = {
    "python": {"eval": 0, "exec": 0, "compile": 0, "builtins.eval": 0, "builtins.exec": 0},
    "javascript": {"eval": 0, "globalThis.eval": 0, "Function": -1},
}
_STRINGS = ("string", "template_string")
_SUMS = ("binary_operator", "binary_expression")
_DEFINITIONS = ("function_definition", "function_declaration")
_ASSIGNMENTS = ("assignment", "variable_declarator")
_ESCAPE = re.compile(r"""\\(?:[\nnrt\\'"]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[0-3][0-7]{2})""")
_UNKNOWN = "_"  # Stands for a part that is computed.


def add_evaluated_code(root: SyntaxNode, language: str) -> None:
    """Put under each string that is evaluated the tree of its code."""
    if not (evaluators := _EVALUATORS.get(language)):
        return
    own = {text_of(each.child("name")) for each in root.find(*_DEFINITIONS) if each.parent is root}
    values: dict[str, list[SyntaxNode]] = {}
    for each in root.find(*_ASSIGNMENTS):
        if value := each.child("right") or each.child("value"):
            values.setdefault(each.children[0].text, []).append(value)
    read: set[SyntaxNode] = set()
    for call in [*root.find("call", "call_expression", "new_expression")]:
        name = text_of(call.child("function") or call.child("constructor"))
        if name in own or name not in evaluators or not (given := listed(call.child("arguments"))):
            continue
        argument = given[evaluators[name]]
        for string in {*values.get(argument.text, [argument])} - read:
            read.add(string)
            if (code := _spelled(string).strip()).strip(_UNKNOWN):
                string.children.append(_tree(code, string, language))


def _spelled(node: SyntaxNode) -> str:
    """Return the text that an expression gives, as far as literals show it."""
    if node.type in _STRINGS:
        return "".join(map(_piece, node.children))
    operator, callee = text_of(node.child("operator")), node.child("function")
    if node.type in ("concatenated_string", "parenthesized_expression"):
        return "".join(map(_spelled, listed(node)))
    if node.type in _SUMS and operator == "+":
        return "".join(map(_spelled, node.children[::2]))
    if node.type in _SUMS and operator == "%":
        return re.sub(r"%\w", _UNKNOWN, _spelled(node.children[0]))
    if callee and text_of(callee.child("attribute")) == "format":
        return _spelled(callee.children[0])
    return _UNKNOWN


def _piece(node: SyntaxNode) -> str:
    if node.type in ("interpolation", "template_substitution"):
        return _UNKNOWN
    if node.type not in ("string_content", "string_fragment", "escape_sequence"):
        return ""
    if node.parent and "r" in node.parent.children[0].text.lower():  # Python's raw string.
        return node.text
    return _ESCAPE.sub(lambda found: codecs.decode(found[0], "unicode_escape"), node.text)


def _tree(code: str, string: SyntaxNode, language: str) -> SyntaxNode:
    """Parse the code, and move it to where its string is, for the lines and the order of names."""
    tree = parse(code, language)
    add_evaluated_code(tree, language)
    start = string.start + max(string.text.find(code.partition("\n")[0]), 0)
    padded: dict[str, str] = {}
    for node in tree.walk():
        if node.source not in padded:
            padded[node.source] = " " * start + node.source
        node.start, node.end, node.source = (
            node.start + start,
            node.end + start,
            padded[node.source],
        )
    tree.type, tree.parent = EVALUATED, string
    return tree
