"""Which of a source's facts a rule is about. Nothing here does input or output."""

import re
from collections.abc import Iterator, Sequence

from grader.problem.rules import LOOP_KEYWORDS, LOOPS, Rule, RuleKind
from reference.syntax.survey import Fact, FactKind

_Path = tuple[str, ...]
_USES = (FactKind.CALL, FactKind.METHOD, FactKind.NAME, FactKind.PERHAPS_IMPORTED)
# In Python and JavaScript a value's type is unknown, so `list.sort` is any method called sort.
_BUILT_IN_TYPES = frozenset(["list", "str", "dict", "set", "tuple", "Array", "String"])
_C_HEADERS = frozenset(
    [
        *("assert", "ctype", "float", "limits", "math", "stdint", "stdio", "stdlib", "string"),
        *("time",),
    ]
)
# A bare name is a header's too, unless a function or a type has that name.
_ONLY_HEADERS = frozenset(["math", "algorithm", "numeric", "stdlib", "ctype"])
_OPTIONAL = ("std", "ranges", "builtins", "__builtins__", "prototype")
# JavaScript's methods that do the same to a copy.
COPYING = {"toSorted": "sort", "toReversed": "reverse", "toSpliced": "splice"}
_EVERY_HEADER = "bits/stdc++.h"
# No program can do without reading and printing, so `imports` is not about these.
_FOR_INPUT_AND_OUTPUT = re.compile(
    r"stdio\.h|cstdio|iostream|iomanip|sys(\.std\w+)?|fs|readline|process"
    r"|java\.io\..*|java\.util\.(Scanner|Locale|\*)"
)


def facts_about(rule: Rule, facts: Sequence[Fact], grammar: str) -> Iterator[Fact]:
    """Yield the facts that break the rule if it forbids, or that meet it if it requires."""
    return (fact for fact in facts if _is_about(rule, fact, grammar))


def _is_about(rule: Rule, fact: Fact, grammar: str) -> bool:
    match rule.kind:
        case RuleKind.USE if fact.kind is FactKind.IMPORT:
            return _import_is_a_use(rule, fact.name, grammar)
        case RuleKind.USE:
            return fact.kind in _USES and _is_used(path_of(rule), fact, grammar)
        case RuleKind.IMPORT:
            return _is_imported(rule, fact, grammar)
        case RuleKind.KEYWORD:
            keywords = LOOP_KEYWORDS if rule.name == LOOPS else (rule.name,)
            return fact.kind is FactKind.KEYWORD and fact.name[0] in keywords
        case RuleKind.RECURSION:
            return fact.kind is FactKind.RECURSION
        case RuleKind.FUNCTION if not rule.name:
            return fact.kind is FactKind.FUNCTION and fact.name != ("main",)
        case RuleKind.FUNCTION:
            return fact.kind is FactKind.FUNCTION and fact.name == (rule.name,)
        case RuleKind.CLASS:
            return fact.kind is FactKind.CLASS and fact.name == (rule.name,)


def path_of(rule: Rule) -> _Path:
    return _plain(tuple(re.split(r"[./]|::", rule.name)))


def _plain(path: _Path) -> _Path:
    """Drop what may be written or left out alike, and spell the class Math as math."""
    kept = tuple(part for part in path if part not in _OPTIONAL)
    return tuple(
        "math" if part == "Math" else part.removeprefix("__builtin_") for part in kept or path
    )


def _import_is_a_use(rule: Rule, imported: _Path, grammar: str) -> bool:
    """Tell whether it is a header or a `from ... import *`, whose names do not show their home."""
    if grammar not in ("c", "cpp"):
        return grammar == "python" and imported == (*path_of(rule), "*")
    is_that_header = _header(rule.name, grammar) == _header(imported[0], grammar)
    return is_that_header and rule.name in _ONLY_HEADERS


def _is_used(wanted: _Path, fact: Fact, grammar: str) -> bool:
    used = _plain(fact.name)
    if grammar == "javascript" and COPYING.get(used[-1]) == wanted[-1]:
        used = (*used[:-1], wanted[-1])
    if fact.kind is FactKind.PERHAPS_IMPORTED:  # Only a rule that names both can tell.
        return len(wanted) > 1 and used[-len(wanted) :] == wanted
    if len(wanted) == 2 and used == wanted[1:]:
        is_untyped = fact.kind is FactKind.METHOD and grammar in ("python", "javascript")
        return wanted[0] in _BUILT_IN_TYPES if is_untyped else _is_c_math(wanted, grammar)
    if grammar == "java":  # With java.lang, or a package's `*`, the package is not written.
        wanted = wanted[next((n for n, part in enumerate(wanted) if part[0].isupper()), 0) :]
    return any(used[at : at + len(wanted)] == wanted for at in range(len(used)))


def _is_c_math(wanted: _Path, grammar: str) -> bool:
    return wanted[0] == "math" and grammar in ("c", "cpp")


def _is_imported(rule: Rule, fact: Fact, grammar: str) -> bool:
    is_import, wanted = fact.kind is FactKind.IMPORT, path_of(rule)
    if not rule.name:
        return is_import and not _FOR_INPUT_AND_OUTPUT.fullmatch(".".join(fact.name))
    if grammar in ("c", "cpp"):
        header = _header(rule.name, grammar)
        is_standard = "." not in header or header.removesuffix(".h") in _C_HEADERS
        names = (header, _EVERY_HEADER) if is_standard else (header,)
        return is_import and _header(fact.name[0], grammar) in names
    if is_import or fact.kind is FactKind.PERHAPS_IMPORTED:
        return _plain(fact.name)[: len(wanted)] == wanted and (
            is_import or len(wanted) == len(fact.name)
        )
    # Java and JavaScript have it without an import.
    return wanted == ("math",) and fact.kind in _USES and fact.name[0] == "Math"


def _header(name: str, grammar: str) -> str:
    """Give one spelling to math, math.h and cmath. In C++, string is a header of its own."""
    stem = name[1:] if name[0] == "c" and name[1:] in _C_HEADERS else name
    is_cpp_string = name == "string" and grammar == "cpp"
    return f"{stem}.h" if stem in _C_HEADERS and not is_cpp_string else name
