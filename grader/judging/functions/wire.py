"""What the judge and a driver send each other.

A value is a letter, a number or nothing, and a space: `n `, `b1 `, `i-5 `, `f2.5 `. For a string,
`s3 abc`, the number counts its bytes. For a list `l`, tuple `t`, set `e` or dictionary `d`, it
counts the items that follow. A driver may also send the letters of _STAND_INS, and `x` with the
description of a value of any other type.

A driver reads one list: a token, the function's name, whether only to look for the function, the
arguments, and the places of those to send back. It prints one report, between two copies of the
token, after whatever the student's code has printed. The report is one of:

    ["returned", value, [argument, ...]]
    ["raised", [class, base class, ...], message, file, line]
    ["ready"]                                    if it was only to look
    ["missing", [name of another function, ...], why the program did not load]
    ["count", number of parameters]
    ["misfit", place of an argument]
    ["instance", class]                          if it has no constructor to call
"""

import math
from collections.abc import Callable

from grader.problem.functions.literals import (
    MAX_DEPTH,
    MAX_DIGITS,
    Foreign,
    Value,
    integer_from,
    spelt,
)
from grader.problem.functions.values import Array, Flag, Record, Single

_TAGS: dict[type, bytes] = {list: b"l", tuple: b"t", frozenset: b"e"}
_STAND_INS: dict[str, Callable[[Value], Value]] = {"g": Single, "j": Flag, "a": Array, "o": Record}
_READERS: dict[str, Callable[[Value], Value]] = {"n": lambda _: None, "b": "1".__eq__, "f": float}
_READERS |= {"l": list, "t": tuple, "d": dict, **_STAND_INS}


def encoded(value: Value) -> bytes:
    if value is None:
        return b"n "
    if isinstance(value, bool):
        return b"b%d " % value
    if isinstance(value, int):
        return b"i%s " % spelt(value).encode()
    if isinstance(value, float):
        text = "NaN" if math.isnan(value) else repr(value).replace("inf", "Infinity")
        return b"f%s " % text.encode()
    if isinstance(value, str):
        data = value.encode(errors="replace")
        return b"s%d %s" % (len(data), data)
    if isinstance(value, dict):
        pairs = (encoded(key) + encoded(item) for key, item in value.items())
        return b"d%d %s" % (len(value), b"".join(pairs))
    # A set's own order differs from one process to the next.
    items = sorted(value, key=spelt) if isinstance(value, frozenset) else value
    return b"%s%d %s" % (_TAGS[type(value)], len(value), b"".join(map(encoded, items)))


def decoded(data: bytes) -> Value:
    """Read a value that a student's process may have written. Raises ValueError."""
    at = 0

    def take(depth: int) -> Value:
        nonlocal at
        end = data.index(b" ", at)
        tag, text, at = chr(data[at]), data[at + 1 : end].decode(), end + 1
        if depth > MAX_DEPTH + 4:
            raise ValueError(depth)
        if tag == "i":
            if len(text) > MAX_DIGITS:
                return Foreign(f"{len(text)} digits")
            return integer_from(text)
        if tag in "sx":
            start, at = at, at + abs(int(text))
            string = data[start:at].decode(errors="replace")
            return string if tag == "s" else Foreign(" ".join(string.split()))
        if tag == "e":
            return frozenset(_hashable(take(depth + 1)) for _ in range(int(text)))
        content: Value = text
        if tag in "lta":
            content = [take(depth + 1) for _ in range(int(text))]
        elif tag in "do":
            content = [(_hashable(take(depth + 1)), take(depth + 1)) for _ in range(int(text))]
        return _READERS[tag](content)

    try:
        return take(0)
    except (KeyError, ArithmeticError) as error:
        raise ValueError(at) from error


def _hashable(value: Value) -> Value:
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    return Foreign("dict") if isinstance(value, dict) else value
