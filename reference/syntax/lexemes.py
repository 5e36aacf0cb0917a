"""A source as a list of lexemes: the leaves of its syntax tree, with each string as one."""

from typing import TYPE_CHECKING

from reference.syntax._parse import MACROS, macro_block, raw_tree

if TYPE_CHECKING:
    from tree_sitter import Node

# The categories of lexemes. A SYMBOL is a keyword, an operator or a punctuation mark.
WORD, SYMBOL, STRING, COMMENT = range(4)

_STRINGS = frozenset(
    {"string", "string_literal", "raw_string_literal", "template_string", "regex"}
    | {"char_literal", "character_literal"}
)
_IMPORTS = frozenset(
    {"preproc_include", "preproc_call", "using_declaration", "package_declaration"}
    | {"import_declaration", "import_statement", "import_from_statement"}
)
_STATEMENT = "expression_statement"


def lexemes_of(text: str, language: str, most: int) -> list[int]:
    """List the category, start and end of each of the first lexemes, all in one list.

    Imports are left out, and a string that stands alone, such as a docstring, is a comment.
    """
    found: list[int] = []
    _add_lexemes(found, raw_tree(text, language), text, language, 3 * most, None)
    return found


def _add_lexemes(
    found: list[int],
    root: "Node",
    text: str,
    language: str,
    most: int,
    body: tuple[int, int] | None,
) -> bool:
    """Add the lexemes of a file, or of the macro's `body` that is there. Tell if it has any nodes.

    This walks tree-sitter's own tree, since copying it into `SyntaxNode`s is three times as slow.
    """

    def children_of(parent: "Node") -> "list[tuple[Node, int, int]]":
        if not body:
            return [(e, a, b) for e in parent.children if (a := e.start_byte) < (b := e.end_byte)]
        low, high = body
        moved = ((e, e.start_byte + low - 1, e.end_byte + low - 1) for e in parent.children)
        return [(e, c, d) for e, a, b in moved if (c := max(a, low)) < (d := min(b, high))]

    pending, bodies = children_of(root)[::-1], set[int]()
    has_nodes = bool(pending)
    while pending and len(found) < most:
        node, start, end = pending.pop()
        if (kind := node.type) in _STRINGS:
            found += STRING, start, end
        elif kind.endswith("comment"):
            found += COMMENT, start, end
        elif kind in _IMPORTS:
            continue
        elif node.child_count and (children := children_of(node)):
            if kind in MACROS and not body and (value := node.child_by_field_name("value")):
                bodies.add(value.id)
            if kind == _STATEMENT and len(children) == 1 and children[0][0].type in _STRINGS:
                found += COMMENT, *children[0][1:]
            else:
                pending += reversed(children)
        elif bodies and node.id in bodies:
            block = raw_tree(macro_block(text[start:end]), language)
            if not _add_lexemes(found, block, text, language, most, (start, end)):
                found += WORD, start, end
        else:
            found += SYMBOL if kind == text[start:end] else WORD, start, end
    return has_nodes
