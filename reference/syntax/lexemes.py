"""A source as a list of lexemes: the leaves of its syntax tree, with each string as one."""

from reference.syntax._node import SyntaxNode
from reference.syntax._parse import parse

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


def lexemes_of(text: str, language: str, most: int) -> list[int]:
    """List the category, start and end of each of the first lexemes, all in one list.

    Imports are left out, and a string that stands alone, such as a docstring, is a comment.
    """
    found: list[int] = []
    pending = parse(text, language, comments=True).children[::-1]
    while pending and len(found) < 3 * most:
        node = pending.pop()
        if node.type in _STRINGS:
            found += COMMENT if _stands_alone(node) else STRING, node.start, node.end
        elif node.type.endswith("comment"):
            found += COMMENT, node.start, node.end
        elif node.type in _IMPORTS:
            continue
        elif node.children:
            pending += reversed(node.children)
        else:
            found += SYMBOL if node.type == node.text else WORD, node.start, node.end
    return found


def _stands_alone(node: SyntaxNode) -> bool:
    parent = node.parent
    return bool(parent and parent.type == "expression_statement" and len(parent.children) == 1)
