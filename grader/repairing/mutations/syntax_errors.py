"""Mending a program that does not compile, by a token or two, where the compiler points."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import accumulate
from posixpath import basename

from grader.repairing.changes import lines_of
from grader.repairing.edits import Edit, Patch
from grader.repairing.mutations.program import patch

_PLACE = re.compile(
    r'^[^\n:]+:(\d{1,7}):(?:\d+:)? (?:fatal )?error|", line (\d{1,7})', re.MULTILINE
)
_PYTHON_LINE = re.compile(r"line (\d{1,7})\)")
_CODE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?!//|#(?!\s*(?:inc|def)))[^\n])*""")
_NAME = re.compile(r"[A-Za-z_]\w*")
_SUGGESTED_HEADER = re.compile(r"#include <[\w./]+>")
_USUAL_NAMES = "printf scanf return else while include stdio int main cout cin endl System String"
_RESPELLINGS = (
    *((r"(?<![=!<>])=(?!=)", "=="), (r"\belse if\b", "elif"), (r"\belif\b", "else if")),
    *(("=<", "<="), ("=>", ">="), ("&&", "and"), (r"\|\|", "or"), (r"\+\+", " += 1")),
    *((",", ";"), (";", ","), (":", ";"), ("<<", ">>"), (">>", "<<"), (r"[;)}]", "")),
    *((r'(?<=") *(?=[\w&])', ", "), (r"(?=\) *;)", '"'), (r"(?<=\bprint) +(.*\S)", r"(\1)")),
    *((r"(?= *[:;{]\s*$)", ")"), ("[\u201c\u201d]", '"')),
)
_MOST_PLACES = 4


def files_at_fault(files: Sequence[str], log: str) -> list[str]:
    """Return the files that a compiler's log names, or else all: its lines are no other file's."""
    named = [f for f in files if re.search(rf'(?<![\w.-]){re.escape(basename(f))}[:",]', log)]
    return named or [*files]


def syntax_patches(text: str, log: str, grammar: str) -> Iterator[Patch]:
    """Yield patches at the lines that a compiler's log names, and at those just before."""
    lines = lines_of(text)
    starts = [0, *accumulate(map(len, lines))]
    named = [int(m[1] or m[2]) for m in _PLACE.finditer(log)] + [
        *map(int, _PYTHON_LINE.findall(log))
    ]
    places = (
        [*dict.fromkeys(min(max(number, 1), len(lines)) - 1 for number in named)] if lines else []
    )
    ending = ":" if grammar == "python" else ";"
    endings = []
    for rank, place in enumerate(places[:_MOST_PLACES]):
        earlier = [n for n in range(place) if _code(lines[n]).strip()][-1:]
        for number in (place, *earlier):
            for each in _on_line(text, starts[number], _code(lines[number]), ending):
                yield Patch(each.edits, each.cost + rank / 2)
        if grammar == "python":
            yield from _indents(lines, place, starts[place])
        else:
            yield patch(1.0, Edit(starts[place], starts[place], "}\n"))
        unended = (n for n in (*earlier, place) if re.search(r"""[\w)\]"'+-]$""", _code(lines[n])))
        endings += [starts[n] + len(_code(lines[n])) for n in unended][:1]
    yield patch(0.4, *(Edit(at, at, ending) for at in dict.fromkeys(endings)))
    if grammar != "python" and text.count("{") > text.count("}"):
        yield patch(0.2, Edit(len(text), len(text), "}\n" if text.endswith("\n") else "\n}"))
    headers = [*dict.fromkeys(_SUGGESTED_HEADER.findall(log))]
    if grammar == "java" and "cannot find symbol" in log:
        headers.append("import java.util.*;")
    yield from (patch(0.3, Edit(0, 0, f"{header}\n")) for header in headers)
    if (
        grammar == "cpp"
        and (includes := [*re.finditer(r"#\s*include.*\n", text)])
        and "std::" in log
    ):
        yield patch(0.4, Edit(includes[-1].end(), includes[-1].end(), "using namespace std;\n"))


def _code(line: str) -> str:
    """Return a line without its comment and its trailing space."""
    return (found[0] if (found := _CODE.match(line)) else line).rstrip()


def _on_line(text: str, start: int, code: str, ending: str) -> Iterator[Patch]:
    end = start + len(code)
    if not code.endswith((ending, "{", "}")):
        yield patch(0.3, Edit(end, end, ending))
    for opening, closing in ("()", "[]"):
        if code.count(opening) > code.count(closing):
            at = end - 1 if code.endswith((ending, "{")) else end
            yield patch(0.3, Edit(at, at, closing))
    yield patch(1.2, Edit(end, end, " {"))
    for pattern, other in _RESPELLINGS:
        for found in re.finditer(pattern, code):
            yield patch(1.0, Edit(start + found.start(), start + found.end(), found.expand(other)))
    names = _NAME.findall(text)
    for found in _NAME.finditer(code):
        if names.count(found[0]) <= 2:
            known = [
                name for name in dict.fromkeys([*names, *_USUAL_NAMES.split()]) if name != found[0]
            ]
            for other in get_close_matches(found[0], known, 2, 0.7):
                yield patch(0.8, Edit(start + found.start(), start + found.end(), other))


def _indents(lines: Sequence[str], place: int, start: int) -> Iterator[Patch]:
    def indent_of(line: str) -> str:
        return line[: len(line) - len(line.lstrip(" \t"))]

    above = [indent_of(line) for line in reversed(lines[:place]) if line.strip()]
    for indent in dict.fromkeys([*(each + "    " for each in above[:1]), *above]):
        yield patch(0.6, Edit(start, start + len(indent_of(lines[place])), indent))
