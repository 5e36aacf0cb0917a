"""Run tree-sitter, and copy its tree into `SyntaxNode`s."""

import re
from importlib import import_module
from typing import TYPE_CHECKING

from reference.syntax._node import SyntaxNode

if TYPE_CHECKING:
    from tree_sitter import Node

MACROS = "preproc_def", "preproc_function_def"
GRAMMARS = {name: f"tree_sitter_{name}" for name in ("c", "cpp", "python", "java", "javascript")}


def parse(text: str, language: str, comments: bool = False) -> SyntaxNode:
    """Return the root of the tree of any text. `language` is a key of GRAMMARS.

    Macros are not expanded, but the body of each `#define` is parsed as statements.
    With `comments`, those are nodes too, whose type ends in "comment".
    """
    if language not in GRAMMARS:
        raise ValueError(f"the language must be one of {', '.join(GRAMMARS)}, not {language!r}")
    root = SyntaxNode("source", None, 0, len(text), text, None)
    _parse_into(root, text, 0, language, comments)
    for macro in [*root.find(*MACROS)]:
        if body := macro.child("value"):
            _parse_into(body, macro_block(body.text), body.start - 1, language, comments)
    return root


def macro_block(body: str) -> str:
    """Return a macro's body as a block of statements, which starts one character sooner."""
    # The grammar would take the operators # and ## for directives.
    return "{" + body.replace("#", "_") + "\n;}"


def raw_tree(code: str, language: str) -> "Node":
    """Return the root of tree-sitter's own tree."""
    from tree_sitter import Language, Parser

    parser = Parser(Language(import_module(GRAMMARS[language]).language()))
    # With one byte for each character, the parser's byte offsets are character positions.
    return parser.parse(re.sub(r"[^\x01-\x7f]", "_", code).encode()).root_node


def _parse_into(top: SyntaxNode, code: str, offset: int, language: str, comments: bool) -> None:
    """Give `top` the nodes of `code`, moved by `offset` and cut down to the span of `top`."""
    pending = [(top, raw_tree(code, language))]
    while pending:
        parent, original = pending.pop()
        cursor = original.walk()
        more = cursor.goto_first_child()
        while more and (child := cursor.node):
            start = max(child.start_byte + offset, top.start)
            end = min(child.end_byte + offset, top.end)
            if start < end and (comments or not child.type.endswith("comment")):
                node = SyntaxNode(child.type, cursor.field_name, start, end, top.source, parent)
                parent.children.append(node)
                pending.append((node, child))
            more = cursor.goto_next_sibling()
