"""Holding values against types, and against each other."""

import math
from collections.abc import Iterator
from typing import Any

from grader.problem.functions.literals import INTEGER, Foreign, Value, integer_from, spelt
from grader.problem.functions.signature import ANY, VARIADIC, ValueType

TOLERANCE = 1e-6
_SINGLE_TOLERANCE = 1e-5
_CLASSES: dict[str, Any] = {"int": int, "float": float, "bool": bool, "str": str}
_CLASSES |= {"None": type(None)}
_CLASSES |= {"list": list, "tuple": tuple, VARIADIC: tuple, "dict": dict, "set": frozenset}


class Single(float):
    """A real that a program held in 32 bits."""


class Flag(int):
    """An integer from C or C++, where it may stand for a boolean."""

    __repr__ = int.__repr__


class Array(list[Value]):
    """A JavaScript array, which may stand for a tuple."""


class Record(dict[Value, Value]):
    """A JavaScript object, whose keys are strings even where they stand for integers."""


def conformed(value: Value, wanted: ValueType) -> Value:
    """Turn what a language has in place of a type into that type. The rest stays as it is."""
    if wanted.kind == "optional":
        return conformed(value, wanted.items[0])
    if isinstance(value, Flag):
        value = bool(value) if wanted.kind == "bool" else int(value)
    if wanted.kind == "float" and type(value) is int and value.bit_length() < 1000:
        return float(value)
    if isinstance(value, Array) and wanted.kind != "any":
        value = tuple(value) if _CLASSES[wanted.kind] is tuple else list(value)
    if isinstance(value, dict) and wanted.kind == "dict":
        keys, items = wanted.items
        if isinstance(value, Record) and keys.kind == "int":
            value = {_as_integer(key): item for key, item in value.items()}
        rebuilt = Record if isinstance(value, Record) and keys == ANY else dict
        return rebuilt({conformed(k, keys): conformed(v, items) for k, v in value.items()})
    kind = _CLASSES.get(wanted.kind)
    if kind and type(value) is kind and (pairs := _with_types(value, wanted)):
        return kind(conformed(*pair) for pair in pairs)
    return value


def _as_integer(key: str) -> int | str:
    return integer_from(key) if INTEGER.fullmatch(key) and spelt(integer_from(key)) == key else key


def _with_types(value: Value, wanted: ValueType) -> list[tuple[Value, ValueType]]:
    """Pair each item of a container with its type."""
    if wanted.kind == "dict":
        return [pair for item in value.items() for pair in zip(item, wanted.items, strict=True)]
    if wanted.kind == "tuple":
        return [*zip(value, wanted.items, strict=True)] if len(value) == len(wanted.items) else []
    return [(item, wanted.items[0]) for item in value] if wanted.items else []


def fits(value: Value, wanted: ValueType) -> bool:
    """Tell whether a conformed value is of a type."""
    if wanted.kind == "any":
        return not any(isinstance(each, Foreign) for each in leaves(value))
    if wanted.kind == "optional":
        return value is None or fits(value, wanted.items[0])
    if not isinstance(value, _CLASSES[wanted.kind]):
        return False
    if wanted.kind == "tuple" and len(value) != len(wanted.items):
        return False
    is_a_bool_for_an_int = wanted.kind == "int" and isinstance(value, bool)
    return not is_a_bool_for_an_int and all(fits(*pair) for pair in _with_types(value, wanted))


def leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, list | tuple | frozenset | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def has_big_integer(value: Value) -> bool:
    return any(type(each) is int and not -(2**63) <= each < 2**63 for each in leaves(value))


def same(expected: Value, found: Value, tolerance: float | None = None) -> bool:
    """Compare with types. An integer may stand for a real, and nothing else for anything."""
    if isinstance(expected, float):
        return _is_near(expected, found, tolerance)
    if isinstance(expected, list | tuple):
        return (
            isinstance(found, type(expected) | Array)
            and len(expected) == len(found)
            and all(same(*pair, tolerance) for pair in zip(expected, found, strict=True))
        )
    if isinstance(expected, dict):
        if not isinstance(found, dict) or len(expected) != len(found):
            return False
        if isinstance(found, Record):
            expected = {spelt(k) if type(k) is int else k: v for k, v in expected.items()}
        keys = {key: key for key in found}  # To Python, the keys 1, 1.0 and True are equal.
        return len(expected) == len(found) and all(
            key in keys and same(key, keys[key]) and same(item, found[key], tolerance)
            for key, item in expected.items()
        )
    if isinstance(expected, frozenset):
        return isinstance(found, frozenset) and same(dict.fromkeys(expected), dict.fromkeys(found))
    return type(expected) is type(found) and bool(expected == found)


def _is_near(expected: float, found: Value, tolerance: float | None) -> bool:
    if not isinstance(found, float) and not (type(found) is int and found.bit_length() < 1000):
        return False
    if math.isnan(expected):
        return math.isnan(found)
    if tolerance is None:
        tolerance = _SINGLE_TOLERANCE if isinstance(found, Single) else TOLERANCE
    return math.isclose(expected, found, rel_tol=tolerance, abs_tol=tolerance)
