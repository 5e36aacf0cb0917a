"""Adding counters to the loops of a C, C++ or Java text. Its lines keep their numbers."""

import re
from collections.abc import Iterator

from msgspec import Struct

from grader.languages.c_text import closing_bracket, code_only, directives, edited

_SLOTS_A_FILE = 256
_SLOTS = 4096  # As in runtime/.
_TOKEN = re.compile(r"[{}]|\bdo\b|\b(?:for|while)\s*\(")
_DEFINITION = re.compile(r"\s*#\s*define\s+\w+")
_LOOP_PRAGMA = re.compile(r"\s*#\s*pragma\s+(?:omp|GCC\s+(?:ivdep|unroll))\b.*")
_LABEL = re.compile(r"\b(\w+)\s*:\s*\Z")
_LONGEST_LABEL = 200
_JAVA_CLASS = "grader_loops.GraderLoops"


class _Loop(Struct, frozen=True):
    start: int
    body: int  # Where its body starts.


def _loops(code: str) -> Iterator[_Loop]:
    depth, open_dos = 0, list[int]()
    for token in _TOKEN.finditer(code):
        if token[0] in "{}":
            depth += 1 if token[0] == "{" else -1
        elif token[0] == "do":
            open_dos.append(depth)
            yield _Loop(token.start(), token.end())
        elif (
            token[0].startswith("while")
            and open_dos[-1:] == [depth]
            and _follows_a_statement(code, token.start())
        ):
            open_dos.pop()
        elif (end := closing_bracket(code, token.end() - 1, "()")) < len(code):
            yield _Loop(token.start(), end + 1)


def _follows_a_statement(code: str, place: int) -> bool:
    return code[:place].rstrip(" \t\n\\").endswith((";", "}"))


def counted_c(text: str, file_number: int) -> str:
    """Return the text with grader-loops.h's macros around each loop's head, in its macros too."""
    loops, edits = [*_loops(code_only(text))], []
    for directive in directives(text):
        if pragma := _LOOP_PRAGMA.match(directive[0]):  # It must be followed by the loop itself.
            edits.append((directive.start(), directive.start() + pragma.end(), ""))
        elif name := _DEFINITION.match(directive[0]):
            start = directive.start() + name.end()
            code = code_only(text[start : directive.end()])
            loops += [
                _Loop(start + each.start, start + each.body)
                for each in _loops(code)
                if not code.startswith("do", each.start)  # do { } while (0) is no loop.
            ]
    first = file_number * _SLOTS_A_FILE
    # A body may start with a loop. That one's text must then come second, and so it sorts.
    for loop in loops:
        edits.append((loop.start, loop.start, f"__GRADER_ENTER({first}) "))
        edits.append((loop.body, loop.body, f" __GRADER_TURN({first}) "))
    return edited(text, edits)


def counted_java(text: str, file_number: int, name: str) -> str:
    """Return the text with calls of GraderLoops. They never throw, but `throw` keeps the compiler's
    view of what can be reached, as after `while (true)`."""
    code, edits = code_only(text), []
    labels = set(re.findall(r"\b(?:continue|break)\s+(\w+)", code))
    for number, loop in enumerate(_loops(code)):
        slot, start = (file_number * _SLOTS_A_FILE + number) % _SLOTS, loop.start
        line = text.count("\n", 0, start) + 1
        label = _LABEL.search(code, max(start - _LONGEST_LABEL, 0), start)
        if label and label[1] in labels:
            start = label.start()
        enter = f'if ({_JAVA_CLASS}.enter({slot}, "{name}", {line})) throw null; else '
        edits.append((start, start, enter))
        edits.append((loop.body, loop.body, f" if ({_JAVA_CLASS}.turn({slot})) throw null; else "))
    return edited(text, edits)
