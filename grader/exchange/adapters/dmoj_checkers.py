"""The comparisons that DMOJ has built in, by their names and with their arguments' names.

Each takes the output and the answer. It returns a verdict, or a verdict with a share of the points.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from .lines import standard_diff
from .protocol import CheckFailure, Outcome, whole


def _lines(text: bytes) -> list[bytes]:
    """Split at CR and LF, and drop the empty lines. A line of spaces stays."""
    return [line for line in text.splitlines() if line]


def _standard(output: bytes, answer: bytes, **_: Any) -> Outcome:
    return whole(not standard_diff(output, answer))


def _identical(output: bytes, answer: bytes, **_: Any) -> Outcome:
    return whole(output == answer)


def _easy(output: bytes, answer: bytes, **_: Any) -> Outcome:
    found, expected = (Counter(b"".join(text.lower().split())) for text in (output, answer))
    return whole(found == expected)


def _rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> Outcome:
    def trimmed(text: bytes) -> list[bytes]:
        lines = _lines(text) if filter_new_line else text.replace(b"\r", b"\n").split(b"\n")
        return [line.rstrip() for line in lines]

    return whole(trimmed(output) == trimmed(answer))


def _sorted(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> Outcome:
    if split_on == "whitespace":
        return whole(sorted(output.split()) == sorted(answer.split()))
    found, expected = (sorted(map(bytes.split, _lines(text))) for text in (output, answer))
    return whole(found == expected)


def _unordered(output: bytes, answer: bytes, **_: Any) -> Outcome:
    return _sorted(output, answer, "whitespace")


def _floats(
    output: bytes, answer: bytes, precision: int = 6, error_mode: str = "default", **_: Any
) -> Outcome:
    error = 10 ** -int(precision)

    def is_close(word: bytes, wanted: bytes) -> bool:
        expected, found = _number(wanted), _number(word)
        if expected is None or found is None:
            return word == wanted
        if error_mode == "relative":
            ends = (expected * (1 - error), expected * (1 + error))
            return bool(min(ends) <= found <= max(ends))
        if abs(found - expected) <= error:
            return True
        is_relative = error_mode == "default" and abs(expected) >= error
        return bool(is_relative and abs(1 - found / expected) <= error)

    def is_same_line(line: bytes, wanted: bytes) -> bool:
        found, expected = line.split(), wanted.split()
        return len(found) == len(expected) and all(map(is_close, found, expected))

    found, expected = _lines(output), _lines(answer)
    return whole(len(found) == len(expected) and all(map(is_same_line, found, expected)))


def _number(word: bytes) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def _linecount(output: bytes, answer: bytes, **_: Any) -> Outcome:
    found, expected = _lines(output), _lines(answer)
    if not expected or len(found) > len(expected):
        return whole(not found)
    right = sum(one.strip() == other.strip() for one, other in zip(found, expected))
    return Outcome(right == len(expected), right / len(expected))


def _linematches(
    output: bytes,
    answer: bytes,
    point_distribution: Sequence[float] = (1,),
    filler_lines_required: bool = True,
    **_: Any,
) -> Outcome:
    found, expected = _lines(output), _lines(answer)
    if len(expected) != len(point_distribution) or not sum(point_distribution):
        raise CheckFailure("point_distribution must share some points among the answer's lines.")
    if filler_lines_required and len(found) != len(expected):
        return whole(False)
    rows = zip(found, expected, point_distribution)
    earned = sum(points for one, other, points in rows if one == other)
    return Outcome(earned > 0, earned / sum(point_distribution))


BUILT_IN: dict[str, Callable[..., Outcome]] = {
    "standard": _standard,
    "identical": _identical,
    "easy": _easy,
    "rstripped": _rstripped,
    "sorted": _sorted,
    "unordered": _unordered,
    "floats": _floats,
    "floatsabs": partial(_floats, error_mode="absolute"),
    "floatsrel": partial(_floats, error_mode="relative"),
    "linecount": _linecount,
    "linematches": _linematches,
}
