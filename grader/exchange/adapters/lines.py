"""Comparing two texts line by line, and each line word by word. Case matters."""

from __future__ import annotations

import io
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

_SHOWN_BYTES = 80


class LineDifference(NamedTuple):
    line: int  # In the output.
    expected: list[bytes]
    found: list[bytes]

    def described(self, template: str) -> str:
        """Fill in a sentence, with each line from a little before the first word that differs."""
        pairs = enumerate(zip_longest(self.expected, self.found))
        start = max(0, next(place for place, (one, other) in pairs if one != other) - 2)

        def shown(words: list[bytes]) -> str:
            text = b" ".join(words[start : start + _SHOWN_BYTES])
            before, after = "... " if start else "", "..." if len(text) > _SHOWN_BYTES else ""
            return before + text[:_SHOWN_BYTES].decode(errors="replace") + after

        return template.format(
            line=self.line, expected=shown(self.expected), found=shown(self.found)
        )


def white_diff(output: bytes, answer: bytes) -> LineDifference | None:
    """Compare as CMS does: a blank line counts, unless it is at the end."""
    if output == answer:
        return None
    pairs = zip_longest(io.BytesIO(answer), io.BytesIO(output), fillvalue=b"")
    return _first((number, *pair) for number, pair in enumerate(pairs, 1))


def standard_diff(output: bytes, answer: bytes) -> LineDifference | None:
    """Compare as DMOJ's standard checker does: no blank line counts, and a CR ends a line."""
    if output == answer:
        return None
    lines = output.splitlines()
    found = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    pairs = zip_longest(filter(bytes.strip, answer.splitlines()), found)
    return _first(
        (own[0], wanted or b"", own[1]) if own else (len(lines) + 1, wanted, b"")
        for wanted, own in pairs
    )


def _first(rows: Iterable[tuple[int, bytes, bytes]]) -> LineDifference | None:
    for number, expected, found in rows:
        if expected != found and expected.split() != found.split():
            return LineDifference(number, expected.split(), found.split())
    return None
