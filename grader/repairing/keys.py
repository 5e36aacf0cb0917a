"""Naming a change, so that it is known again in a program with other names and spacing."""

import builtins
import keyword
from collections.abc import Iterable

from grader.model.patterns import lazy_pattern
from grader.repairing.changes import changed_blocks
from grader.repairing.edits import Edit
from grader.storage.files import digest

_TOKEN = lazy_pattern(
    r"""(?://|#(?!include|define))[^\n]*|/\*[\s\S]*?\*/"""
    r"""|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+(?:\.\d+)?|[-+*/%<>=!&|]=|&&|\|\||\+\+|--|\S)"""
)
_PYTHON_TOKEN = lazy_pattern(
    r"""#[^\n]*|("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+(?:\.\d+)?|[-+*/%<>=!]=|//|\*\*|\S)"""
)
_KEYWORDS = frozenset(
    [
        *keyword.kwlist,
        *("int", "long", "float", "double", "char", "void", "unsigned"),
        *("do", "true", "false", "cout", "cin", "endl"),
    ]
)
_FUNCTIONS = frozenset([*dir(builtins), "printf", "scanf", "puts"])


def key_of_repair(before: str, after: str, *, is_python: bool) -> str:
    """Digest the tokens that change, each run of them with the token before it. The same change
    in two places counts as one."""
    old, new = _tokens(before, is_python), _tokens(after, is_python)
    changes = set()
    for start, end, new_start, new_end in changed_blocks(old, new):
        is_statement = bool({";", "return", ":"} & {*old[start:end], *new[new_start:new_end]})
        context = [] if is_statement or end - start > 3 else old[max(start - 1, 0) : start]
        changes.add(_described([*context, *old[start:end]], [*context, *new[new_start:new_end]]))
    return digest(*sorted(changes) or ["indentation"])


def key_of_patch(text: str, edits: Iterable[Edit], *, is_python: bool) -> str:
    """Describe a patch by its edits alone, which is quick."""
    pairs = ((_tokens(text[e.start : e.end], is_python), _tokens(e.text, is_python)) for e in edits)
    return "\n".join(sorted({_described(old, new) for old, new in pairs}))


def _tokens(text: str, is_python: bool) -> list[str]:
    return [*filter(None, (_PYTHON_TOKEN if is_python else _TOKEN).findall(text))]


def _described(old: list[str], new: list[str]) -> str:
    """Number the names in their order, and forget what the old strings said."""
    tokens, names = [*old, "=>", *new], dict[str, str]()
    described = []
    for place, token in enumerate(tokens):
        is_known_call = token in _FUNCTIONS and tokens[place + 1 : place + 2] == ["("]
        is_method = place > 0 and tokens[place - 1] == "."
        if token.isidentifier() and not (token in _KEYWORDS or is_known_call or is_method):
            described.append(names.setdefault(token, f"${len(names)}"))
        else:
            described.append('""' if token[0] in "\"'" and place < len(old) else token)
    return " ".join(described)
