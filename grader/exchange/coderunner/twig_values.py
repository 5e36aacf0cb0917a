"""Twig's operators and filters, which follow PHP's rules and not Python's.

Each raises TypeError or ValueError where PHP would convert a value in a way that is not known here.
"""

import json
import math
import operator
import re
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

_NUMERIC = re.compile(r"\s*[-+]?\.?\d[\d.eE+-]*\s*")
_LARGEST = 2**53


def as_text(value: object) -> str:
    if value is None or isinstance(value, bool):
        return "1" if value else ""
    if isinstance(value, str | int):
        return str(value)
    if isinstance(value, float) and "e" not in (text := f"{value:.14g}"):
        return text
    raise TypeError(value)


def as_key(value: object) -> str:
    """Spell a hash's key. PHP would make a whole number of a real or a boolean."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise TypeError(value)
    return str(value)


def is_true(value: object) -> bool:
    return bool(value) and value != "0"


def as_number(value: object) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < _LARGEST:
        raise TypeError(value)
    return value


def as_list(value: object) -> list[Any]:
    if not isinstance(value, list | dict):
        raise TypeError(value)
    return [*value.values()] if isinstance(value, dict) else value


def parts_of(value: object) -> Iterator[object]:
    """Yield a value, and every key and value within it."""
    pending = [value]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, list | dict):
            pending += [*part, *part.values()] if isinstance(part, dict) else part
        elif isinstance(part, SimpleNamespace):
            pending.append(vars(part))


def compare(name: str, left: object, right: object) -> bool:
    """Apply `eq`, `lt` and so on. PHP compares texts that look like numbers as numbers."""
    are_words = all(isinstance(x, str) and not _NUMERIC.fullmatch(x) for x in (left, right))
    if not are_words:
        left, right = as_number(left), as_number(right)
    return bool(getattr(operator, {"lteq": "le", "gteq": "ge"}.get(name, name))(left, right))


def inclusive_range(first: int, last: int, step: int = 1) -> range:
    return (
        range(first, last + 1, abs(step)) if first <= last else range(first, last - 1, -abs(step))
    )


def _as_json(value: object) -> str:
    for part in parts_of(value):
        # PHP writes a hash whose keys count from 0 as a list.
        if isinstance(part, float) or (isinstance(part, dict) and next(iter(part), "0") == "0"):
            raise TypeError(value)
    return json.dumps(value, separators=(",", ":"), default=vars).replace("/", r"\/")


ARITHMETIC: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a // b if a % b == 0 else a / b,
    "//": lambda a, b: math.floor(a / b),
    "%": lambda a, b: int(math.fmod(int(a), int(b))),
}
FILTERS: dict[str, Callable[..., object]] = {
    "raw": lambda value: value,
    "upper": lambda value: as_text(value).upper(),
    "lower": lambda value: as_text(value).lower(),
    "length": lambda value: len(value),
    "first": lambda value: (value if isinstance(value, str) else as_list(value))[0],
    "last": lambda value: (value if isinstance(value, str) else as_list(value))[-1],
    "json_encode": _as_json,
}
