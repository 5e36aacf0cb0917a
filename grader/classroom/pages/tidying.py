"""Removing what an earlier run wrote and this one did not. The teacher's own files stay."""

import os
from collections.abc import Collection
from pathlib import Path

from grader.model.patterns import lazy_pattern

STUDENTS, ALIKE, FEEDBACK = "students", "alike", "feedback"
_PARTIAL = lazy_pattern(r"\..*\.html\.[0-9a-f]{12}\.partial")
_OUR_MARK = b'<meta name="generator" content="grader class">'
_HEAD_BYTES = 300


def remove_other_pages(out: Path, kept: Collection[str]) -> None:
    """Remove our pages that are not `kept`, by their paths in `out`, and the half-written ones that
    a killed run left."""
    for folder in (STUDENTS, ALIKE, FEEDBACK):
        for name in os.listdir(out / folder) if (out / folder).is_dir() else ():
            if f"{folder}/{name}" not in kept and _is_ours(path := out / folder / name):
                path.unlink(missing_ok=True)


def _is_ours(path: Path) -> bool:
    if not (path.name.endswith(".html") and path.is_file()):
        return bool(_PARTIAL.fullmatch(path.name))
    with path.open("rb") as stream:
        return _OUR_MARK in stream.read(_HEAD_BYTES)
