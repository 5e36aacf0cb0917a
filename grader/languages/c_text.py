"""Small searches and edits in C and C++ text, which skip comments and literals."""

import re
from collections.abc import Iterable, Iterator

from grader.model.patterns import lazy_pattern

_NOT_CODE = lazy_pattern(
    r"//[^\n]*|/\*.*?(?:\*/|\Z)"  # comments
    r"""|"(?>(?:\\.|[^"\\\n])*)"?|'(?:\\.|[^'\\\n]){1,4}'"""  # literals
    r"|^[ \t]*#(?>(?:\\\n|[^\n])*)",  # directives
    re.DOTALL | re.MULTILINE,
)
_WRONG_TYPE_OF_MAIN = lazy_pattern(r"\b(?:void|float|double|char|short|long)(?=\s+main\s*\()")
# Old C declares the parameters between the parenthesis and the brace.
_START_OF_MAIN = lazy_pattern(r"\bmain\s*\([^(){};]*\)\s*(?:\w[^(){}]*)?\{")
_NEXT_DIMENSION = lazy_pattern(r"\s*\[")
_BARE_RETURN = lazy_pattern(r"\breturn(?=\s*;)")


def code_only(text: str) -> str:
    """Blank out comments, literals and directives. All the rest keeps its place."""
    return _NOT_CODE.sub(lambda found: ('"' if found[0][0] in "\"'" else " ") * len(found[0]), text)


def with_main_returning_zero(text: str, *, is_c89: bool) -> str:
    """Make a C program's `main` return 0 wherever it would return no value.

    Its exit status would otherwise be what the last call left behind, such as printf's count.
    """
    code = code_only(text)
    if not (start := _START_OF_MAIN.search(code)):
        return text
    end = closing_bracket(code, start.end() - 1, "{}")
    edits = [(*found.span(), "int") for found in _WRONG_TYPE_OF_MAIN.finditer(code)]
    edits += [
        (*found.span(), "return 0") for found in _BARE_RETURN.finditer(code, start.end(), end)
    ]
    if is_c89:  # Later standards return 0 at the closing brace.
        edits.append((end, end, "return 0;"))
    return edited(text, edits)


def with_attribute(
    text: str, attribute: str, variables: Iterable[tuple[int, int, str]]
) -> str | None:
    """Put an attribute on variables' declarations, or return None if one cannot be found.

    Each is given by its line, a column at or before its name, and that name. Both count from 1.
    """
    code, edits = code_only(text), set()
    lines = [found.span() for found in re.finditer(r"(?m)^.*", text)]
    for line, column, name in variables:
        start, end = lines[min(line, len(lines)) - 1]
        if not (found := re.compile(rf"\b{name}\b").search(code, start + column - 1, end)):
            return None
        after = found.end()
        while bracket := _NEXT_DIMENSION.match(code, after):
            after = closing_bracket(code, bracket.end() - 1, "[]") + 1
        edits.add((after, after, f" __attribute__(({attribute}))"))
    return edited(text, edits)


def closing_bracket(code: str, opening: int, pair: str) -> int:
    """Find the bracket that closes the one at `opening`, or else the end of the code."""
    depth = 0
    for found in re.compile(f"[{re.escape(pair)}]").finditer(code, opening):
        depth += 1 if found[0] == pair[0] else -1
        if not depth:
            return found.start()
    return len(code)


def edited(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Apply edits that do not overlap, each a start, an end and the text to put between them."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def directives(text: str) -> Iterator[re.Match[str]]:
    """Find the preprocessor's lines, but for those within comments."""
    return (found for found in _NOT_CODE.finditer(text) if found[0].lstrip().startswith("#"))
