"""Calling a project's files by the student's names for them, in what a compiler or a run says."""

import re
from collections.abc import Mapping

from grader.model.patterns import lazy_pattern

_JAVA_FRAME = lazy_pattern(r"(?m)^\tat ((?:[\w$]+\.)*?)[\w$]+\.[\w$<>]+\(([^:()]+\.java):")
_FOLDER = r"(?:\./|file://(?=/))?(?:/[^\s\"':]*?/)?"


def with_own_names(text: str, own_names: Mapping[str, str]) -> str:
    """Replace the paths of the saved files. `own_names` is as in a Layout."""
    if not own_names:
        return text
    pattern = rf"(?<![\w/.-]){_FOLDER}({_any_of(own_names)})(?![\w-])"
    return re.sub(pattern, lambda found: own_names[found[1]], text)


def place_of_error(stderr: str, own_names: Mapping[str, str]) -> tuple[str, str] | None:
    """Find the file and the line, among the project's, nearest to where a run failed."""
    if any(name.endswith(".java") for name in own_names):
        stderr = _JAVA_FRAME.sub(lambda found: f"{found[1].replace('.', '/')}{found[2]}:", stderr)
    pattern = rf'(?<![\w/.-]){_FOLDER}({_any_of(own_names)})(?:(", line )|:(?:line )?)(\d{{1,9}})'
    if not (places := re.findall(pattern, stderr)):
        return None
    # Python lists the innermost call last, and all others list it first.
    name, _, line = places[-1] if places[-1][1] else places[0]
    return own_names[name], line


def _any_of(names: Mapping[str, str]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
