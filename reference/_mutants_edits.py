"""The mistakes that are the same in every language."""

import math
import re
from typing import NamedTuple

COMPARISON = "comparison"
BOUND = "bound"
CONSTANT = "constant"
MIN_MAX = "min_max"
NARROWING = "narrowing"

OTHER_COMPARISONS = {
    "<": ("<=", ">"),
    "<=": ("<", ">="),
    ">": (">=", "<"),
    ">=": (">", "<="),
    "==": ("!=", "<=", ">="),
    "!=": ("==", "<", ">"),
}
_LONG_ENOUGH_TO_LOSE_A_DIGIT = 100
_MAX_BITS = 256
Span = tuple[int, int, str]  # A start, an end, and the text to put between them.


class MutantEdit(NamedTuple):
    """The replacement of `text[start:end]` that makes one mutant."""

    start: int
    end: int
    kind: str
    after: str
    also: tuple[Span, ...] = ()  # Changes elsewhere that keep this the only mistake.


def line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]


def other_numbers(value: float, *, only_smaller: bool = False) -> list[float]:
    """Return numbers that are off by one, or by a digit.

    `only_smaller` is for an array's size, where too large is no mistake.
    """
    if isinstance(value, float):
        others = [float(f"{value * factor:.15g}") for factor in (0.1, 10)] if value else [1.0]
        others = list(filter(math.isfinite, others))
    elif value.bit_length() > _MAX_BITS:
        return []
    else:
        others = [value - 1, value + 1]
        if value >= _LONG_ENOUGH_TO_LOSE_A_DIGIT:
            others.append(value // 10)
    return [other for other in others if not only_smaller or 0 <= other < value]


def opposite(name: str) -> str:
    return name.replace("min", "max") if "min" in name else name.replace("max", "min")
