"""Run tree-sitter, and copy its tree into `SyntaxNode`s."""

import re
from importlib import import_module

from reference.syntax._node import SyntaxNode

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
    for macro in [*root.find("preproc_def", "preproc_function_def")]:
        if body := macro.child("value"):
            # The grammar would take the operators # and ## for directives.
            block = "{" + body.text.replace("#", "_") + "\n;}"
            _parse_into(body, block, body.start - 1, language, comments)
    return root


def _parse_into(top: SyntaxNode, code: str, offset: int, language: str, comments: bool) -> None:
    """Give `top` the nodes of `code`, moved by `offset` and cut down to the span of `top`."""
    from tree_sitter import Language, Parser

    parser = Parser(Language(import_module(GRAMMARS[language]).language()))
    # With one byte for each character, the parser's byte offsets are character positions.
    tree = parser.parse(re.sub(r"[^\x01-\x7f]", "_", code).encode())
    pending = [(top, tree.root_node)]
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
