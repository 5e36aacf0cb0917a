"""What a C or C++ file includes, defines and mentions."""

import re
from collections.abc import Iterator

from msgspec import Struct

from grader.languages.c_text import code_only, directives

_INCLUDE = re.compile(r'[ \t]*#[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)')
_OPENS_A_SCOPE = re.compile(r'\s*(?:namespace\b([\w:\s]*)|extern\s*"+\s*)')
_FUNCTION = re.compile(r"(?<![\w:~])((?>(?:\w+::)*)(?:operator[^\w(]+|~?\w+))\s*+\(([^()]*)")
_NOT_SHARED = re.compile(r"\b(?:static|inline|template|typedef|extern|using|constexpr)\b")
_VARIABLE = re.compile(r"[\s*&,]((?>(?:\w+::)*)[A-Za-z_]\w*+)\s*+(?=[=,\[]|$)")
_ONLY_A_TYPE = re.compile(r"\s*(?:(?:struct|class|union|enum)\s+\w+\s*)?")
_MAIN = re.compile(r"(?<![\w.:>])(main)\s*+\([^(){};]*+\)(?:\s*+(?:\w|->)[^(){}]{0,200})?\s*+\{")
_LONGEST_HEAD = 2000


class Include(Struct, frozen=True):
    start: int
    end: int
    written: str  # With its quotes or angle brackets.


class COutline(Struct, frozen=True, kw_only=True):
    includes: tuple[Include, ...]
    main: tuple[int, int] | None  # Where its main function's name stands.
    # Each function that other files can call, and the word by which they would mention it.
    functions: dict[str, str]
    variables: frozenset[str]
    declared: frozenset[str]  # Functions with a prototype, and `extern` variables.
    words: frozenset[str]
    called: frozenset[str]  # Within functions.


def outline(text: str, *, is_cpp: bool) -> COutline:
    code, lines = code_only(text), [*directives(text)]
    includes = (found for line in lines if (found := _INCLUDE.match(text, *line.span())))
    macros = " ".join(line[0] for line in lines if not _INCLUDE.match(line[0]))
    functions, variables, declared, called = {}, set(), set(), set()
    for scope, head, body in _declarations(code):
        called.update(re.findall(r"\b(\w++)\s*+\(", body or ""))
        function = _FUNCTION.search(head.partition("=")[0] if "operator" not in head else head)
        if function and body is None:
            declared.add(function[1])
        elif function and not _NOT_SHARED.search(head.replace('extern "', "")):
            name = function[1].strip()
            types = re.sub(r"\s+|(?<=[\s*&])\w+\s*(?=,|$)", "", function[2])
            functions[f"{scope}{name}({types})" if is_cpp else name] = name.split("::")[-2:][0]
        elif not function and not _ONLY_A_TYPE.fullmatch(head):
            names = {name.split("::")[0] for name in _VARIABLE.findall(head)}
            if re.search(r"\bextern\b", head):
                declared |= names
            elif not _NOT_SHARED.search(head):
                variables |= names
    main = _MAIN.search(code)
    return COutline(
        includes=tuple(Include(*found.span(1), found[1]) for found in includes),
        main=main.span(1) if main and "main" in functions.values() else None,
        functions={key: word for key, word in functions.items() if word != "main"},
        variables=frozenset(variables),
        declared=frozenset(declared),
        words=frozenset(re.findall(r"\w+", f"{code} {macros}")),
        called=frozenset(called),
    )


def _declarations(code: str) -> Iterator[tuple[str, str, str | None]]:
    """Yield each declaration outside functions and classes: its namespace, its head, and what its
    braces hold, if it has any."""
    scopes: list[str] = []
    depth, start, head = 0, 0, ""
    for mark in re.finditer(r"[{};]", code):
        if depth:
            depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
            if depth:
                continue
            yield "".join(scopes), head, code[start : mark.start()]
        else:
            head = " ".join(code[start : mark.start()].split())[-_LONGEST_HEAD:]
            if mark[0] == ";":
                yield "".join(scopes), head, None
            elif mark[0] == "}":
                del scopes[-1:]
            elif len(scopes) < 20 and (scope := _OPENS_A_SCOPE.fullmatch(head)):
                scopes.append(f"{scope[1].strip()}::" if scope[1] else "")
            else:
                depth = 1
        start = mark.end()
    if depth:  # A brace is missing, which the compiler will say.
        yield "".join(scopes), head, code[start:]
