"""Whether a source prints a line whatever its input. Such a line is no answer to a test."""

from __future__ import annotations

import re

_STRING_OR_COMMENT = re.compile(
    r"""(?s:/\*.*?\*/)|(?://|\#)[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)
# What stands before and after the string, in a statement that does nothing but print it.
_PRINT = re.compile(
    r"[\w.:]{0,30}(?:print|put|write|cout|log)[\w!]{0,9}\s*(?:\(|<<(?:\s*[\w:]+\s*<<)?)\s*f?"
)
_PRINT_END = re.compile(r"\s*(?:(?:, *end *=\s*)?\)[ \t\r]*(?:[;}\n]|\Z)|(?:<<[\w:\s]*)*;)")
_FOR_HEADER = re.compile(r"\bfor\s*\([^;{}]*;[^;{}]*;")
_EXIT = re.compile(r"\b(?:_?exit|quit|halt|goto|abort)\b")
# What a statement may lie within, and still run once in every run.
_PLAIN_BLOCK = re.compile(r"\b(?:main|class|namespace|try|finally|__name__)\b")
_LONGEST_SOURCE = 50_000


def is_always_printed(line: str, source: str) -> bool:
    """Tell whether the source spells the line out once, and its main code prints it in every run.

    That is, under no condition and with no way out before it.
    """
    text = line.strip()
    if len(source) > _LONGEST_SOURCE or source.count(text) != 1:
        return False
    code, at = _code_of(source), source.index(text)
    before, after = code[:at], code[at:]
    has_braces = bool(re.search(r"\)[\w\s,.]*\{", before))
    statement, blocks = (_within_braces if has_braces else _within_indents)(before)
    _, main, in_main = before.rpartition("main")
    may_leave = _EXIT.search(before) or (main and re.search(r"\breturn\b", in_main))
    is_plain = all(_PLAIN_BLOCK.search(header) for header in blocks) and not may_leave
    return bool(is_plain and _PRINT.fullmatch(statement.strip()) and _PRINT_END.match(after))


def _code_of(source: str) -> str:
    """Blank the strings and comments, and lower the rest. Everything keeps its place."""
    code = _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)
    return re.sub(r"[A-Z]+", lambda found: found[0].lower(), code)


def _within_braces(before: str) -> tuple[str, list[str]]:
    """Return the statement that `before` breaks off in, and the headers of the blocks around it."""
    before = _FOR_HEADER.sub("for (", before)
    blocks, start = [], 0
    for mark in re.finditer(r"[;{}]", before):
        if mark[0] == "{":
            blocks.append(before[start : mark.start()])
        elif mark[0] == "}":
            del blocks[-1:]
        start = mark.end()
    return before[start:], blocks


def _within_indents(before: str) -> tuple[str, list[str]]:
    """Do as `_within_braces` does, for Python or Pascal."""
    *earlier, statement = before.expandtabs().split("\n")
    earlier = [line.rstrip() for line in earlier if line.strip()]
    blocks, indent = [], _indent(statement)
    for line in reversed(earlier):
        if _indent(line) < indent:
            indent = _indent(line)
            blocks += [] if line == "begin" else [line]
    # Pascal need not be indented.
    words = re.findall(r"\w+", "\n".join(earlier))
    if words[-1:] in (["then"], ["else"], ["do"]) or words.count("begin") > words.count("end") + 1:
        blocks.append(words[-1])
    return statement, blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
