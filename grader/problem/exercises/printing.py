"""Which functions of a program may print, as far as its text tells. In doubt, they may.

A student's text is read here too, so every search takes linear time.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from grader.model.patterns import lazy_pattern

_Span = tuple[list[str], int, int]  # The names that a function may have, its start and its end.
_MOST_NAMES = 8
ANY_NAME = "*"  # Something prints that code need not name to run, such as a constructor.
_STRING = r"""|"(?>(?:\\.|[^"\\\n])*)"?|'(?>(?:\\.|[^'\\\n])*)'?"""
_PYTHON_NOT_CODE = lazy_pattern(r'''(?s)#[^\n]*|""".*?(?:"""|\Z)|'{3}.*?(?:'{3}|\Z)''' + _STRING)
_NOT_CODE = lazy_pattern(r"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|`[^`]*`?" + _STRING)
_OUTPUT = lazy_pattern(
    r"\b(?:[a-z]{0,3}print(?:f|ln|f_s)?|f?puts|f?putc(?:har)?|w?cout|stdout|f?write"
    r"|(?<=System\.)out|console|logging|system|input(?=\s*\())\b"
)
_WORD = lazy_pattern(r"[\w$]+")
_CALLED = lazy_pattern(r"(?<![\w$@])([\w$]++)\s*+\(")
_NAMED = lazy_pattern(r"(?<![\w$@])([\w$]++)\s*+[(=]")
_PYTHON_FUNCTION = lazy_pattern(
    r"(?m)^([ \t]*+)(?:async +)?def +(\w+).*+(?>(?:\n(?:\1[ \t)].*+|[ \t]*+$))*)"
)
_RUNS_UNNAMED = lazy_pattern(r"__\w+__|[A-Z]\w*|operator|constructor|toString|compareTo|equals")
_IS_A_FUNCTION = lazy_pattern(r"\s*+(?:(?:const|let|var|auto) +)?([\w$]++) *=.*(?:\blambda\b|=>)")
# Such a line gives no test a function: an import, a call, or a read of the main part.
_OF_THE_MAIN_PART = lazy_pattern(
    r"\s*+(?:import|from|using|export +\{|module\.exports *= *\{.*\}|#\s*include)"
    r"|(?!\s*#)[^(=]*+(?:==[^(]*+)?\(|.*\binput\(|[^=]*+=\s*+(?:puts|printf?)\("
)
_ENDS_A_LINE = lazy_pattern(r"\b(?:print|println|puts|console\.log)\s*\(|\\n|%n|\bendl\b")


def only_code(text: str, *, is_python: bool) -> str:
    """Blank out comments and literals. All the rest keeps its place."""
    pattern = _PYTHON_NOT_CODE if is_python else _NOT_CODE
    return pattern.sub(lambda found: " " * len(found[0]), text)


def printing_names(texts: Iterable[str], *, is_python: bool) -> set[str]:
    """Return the names of the functions that print, or that use one which does."""
    users: dict[str, set[str]] = defaultdict(set)
    printing: list[str] = []
    for text in texts:
        code = only_code(text, is_python=is_python)
        for name, body in _parts(code, _python_spans(code) if is_python else _braced_spans(code)):
            printing += [name] if _OUTPUT.search(body) else []
            for word in _WORD.findall(body):
                users[word].add(name)
    for name in printing:
        printing += users.pop(name, ())
    return {ANY_NAME if _RUNS_UNNAMED.fullmatch(name) else name for name in printing}


def names_that_may_print(code: str, output: str, *, is_python: bool) -> set[str]:
    """Return the names that a test calls, unless its own code prints every line of its output."""
    lines = max(len(_ENDS_A_LINE.findall(code)), 1)
    plain = only_code(code, is_python=is_python)
    if prints(plain) and lines == len(output.rstrip("\n").split("\n")):
        return set()
    return {name for name in _CALLED.findall(plain) if not prints(name) and name != "log"}


def prints(code: str) -> bool:
    return bool(_OUTPUT.search(code))


def uses_any(code: str, names: Collection[str]) -> bool:
    return ANY_NAME in names or any(word in names for word in _WORD.findall(code))


def _parts(code: str, spans: Iterable[_Span]) -> Iterator[tuple[str, str]]:
    """Yield each function's name and text, and each other line with the name that may reach it."""
    rest, done = [], 0
    for names, start, end in spans:
        yield from ((name, code[start:end]) for name in names)
        rest.append(code[done:start])
        done = end
    for line in "\n".join([*rest, code[done:]]).split("\n"):
        if function := _IS_A_FUNCTION.match(line):
            yield function[1], line
        else:
            yield "main" if _OF_THE_MAIN_PART.match(line) else ANY_NAME, line


def _python_spans(code: str) -> Iterator[_Span]:
    return (([found[2]], *found.span()) for found in _PYTHON_FUNCTION.finditer(code))


def _braced_spans(code: str) -> Iterator[_Span]:
    names, start, depth = list[str](), 0, 0
    for sign in re.finditer(r"(?m)[{};]|^[ \t]*#.*", code):
        if depth:
            depth += {"{": 1, "}": -1}.get(sign[0], 0)
            if not depth:
                yield names, start, sign.end()
                start = sign.end()
            continue
        header = code[start : sign.start()]
        if sign[0] == "{" and re.search(r"\(|=>", header):
            # With no semicolons, the statements before a function are in its header too.
            names, depth = _NAMED.findall(header), 1
            if "operator" in header or not 0 < len(names) <= _MOST_NAMES:
                names = [ANY_NAME]
        else:
            start = sign.end()
    if depth:
        yield names, start, len(code)
