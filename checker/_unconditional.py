"""Whether a source prints a line whatever its input. Such a line is no answer to a test."""

from __future__ import annotations

import re

_STRING_OR_COMMENT = re.compile(
    r"""(?s:/\*.*?\*/)|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)
_CONDITION = re.compile(r"\b(?:if|elif|else|then|case|default|while|for|do|and|or)\b|\?|&&|\|\|")
# What a statement may lie within, and still run once in every run.
_PLAIN_BLOCK = re.compile(r"\b(?:main|class|namespace|try|finally|__name__)\b", re.IGNORECASE)
_LONGEST_SOURCE = 50_000


def is_always_printed(line: str, source: str) -> bool:
    """Tell whether the source spells the line out once, in its main code and under no condition."""
    text = line.strip()
    if len(source) > _LONGEST_SOURCE or source.count(text) != 1:
        return False
    at = source.index(text)
    code = _STRING_OR_COMMENT.sub(lambda found: re.sub(r"[^\n]", " ", found[0]), source)
    rest_of_line = code[at:].partition("\n")[0]
    has_braces = "{" in code[:at] and ";" in code
    statement, blocks = (_within_braces if has_braces else _within_indents)(code[:at])
    is_plain = all(_PLAIN_BLOCK.search(header) for header in blocks)
    return is_plain and not _CONDITION.search(f"{statement} {rest_of_line}".lower())


def _within_braces(before: str) -> tuple[str, list[str]]:
    """Return the statement that `before` breaks off in, and the headers of the blocks around it."""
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
    earlier = [line for line in earlier if line.strip() and not line.lstrip().startswith("#")]
    blocks, indent = [], _indent(statement)
    for line in reversed(earlier):
        if _indent(line) < indent:
            indent = _indent(line)
            blocks += [] if line.lower().rstrip() == "begin" else [line]
    leads_here = earlier and earlier[-1].lower().rstrip().endswith(("then", "else"))
    return (earlier[-1] if leads_here else statement), blocks


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
