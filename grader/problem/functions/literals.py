"""Values as text. They are spelt as in Python, whatever the language of the program."""

import ast
import warnings
from decimal import Decimal
from typing import Any

from msgspec import Struct

from grader.model.patterns import lazy_pattern

Value = Any  # None, a bool, int, float or str; a list, tuple, dict or frozenset; or a Foreign.
MAX_DIGITS = 20_000
MAX_DEPTH = 64
INTEGER = lazy_pattern(rf"[+-]?[0-9]{{1,{MAX_DIGITS}}}")
REAL = lazy_pattern(r"[+-]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]+)?|inf|nan)")
WORDS = {"None": None, "null": None, "True": True, "true": True, "False": False, "false": False}
_TOKEN = lazy_pattern(r"""set\(\)|'(?>(?:\\.|[^'\\])*)'|"(?>(?:\\.|[^"\\])*)"|[\w.+-]+|\S""")
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_SHOWN_CHARACTERS = 200


class Foreign(Struct, frozen=True):
    """A value of no type that a signature can have, such as a generator."""

    description: str


def integer_from(text: str) -> int:
    """Unlike int(), it takes more than 4,300 digits."""
    return int(text) if len(text) < 100 else int(Decimal(text))


def spelt(value: Value) -> str:
    if isinstance(value, list | tuple):
        inner = ", ".join(map(spelt, value))
        if isinstance(value, list):
            return f"[{inner}]"
        return f"({inner},)" if len(value) == 1 else f"({inner})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{spelt(k)}: {spelt(v)}" for k, v in value.items()) + "}"
    if isinstance(value, frozenset):
        items = sorted(map(spelt, value), key=lambda text: (len(text), text))
        return "{" + ", ".join(items) + "}" if items else "set()"
    if isinstance(value, Foreign):
        return f"<{value.description}>"
    return f"{Decimal(value):f}" if type(value) is int and value.bit_length() > 64 else repr(value)


def shortened(text: str) -> str:
    if len(text) <= _SHOWN_CHARACTERS:
        return text
    return f"{text[: _SHOWN_CHARACTERS - 30]} […] {text[-20:]}"


def parse_values(text: str) -> list[Value]:
    """Read values with commas between them. Raises ValueError."""
    tokens = ["", *reversed(_TOKEN.findall(text))]
    try:
        return _items(tokens, "", 0)[0]
    except (IndexError, TypeError, SyntaxError) as error:  # A TypeError is for a list as a key.
        raise ValueError(text) from error


def parse_value(text: str) -> Value:
    [value] = parse_values(text)
    return value


def _items(tokens: list[str], closer: str, depth: int) -> tuple[list[Value], str]:
    """Take values from the end of `tokens`. Return them, and the signs that followed each."""
    values, signs = [], []
    while tokens[-1] != closer:
        values.append(_value(tokens, depth))
        if tokens[-1] != closer:
            signs.append(tokens.pop())
    tokens.pop()
    usual = ":," if closer == "}" and signs[:1] == [":"] else ","
    if any(sign != usual[index % len(usual)] for index, sign in enumerate(signs)):
        raise ValueError(signs)
    return values, "".join(signs)


def _value(tokens: list[str], depth: int) -> Value:
    token = tokens.pop()
    if INTEGER.fullmatch(token):
        return integer_from(token)
    if token in WORDS:
        return WORDS[token]
    if token == "set()":
        return frozenset()
    if token[0] in "'\"" and len(token) > 1:
        if "\\" not in token:
            return token[1:-1]
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(token)
    if REAL.fullmatch(token) and len(token) < MAX_DIGITS:
        return float(token)
    if token not in _CLOSERS or depth > MAX_DEPTH:
        raise ValueError(token)
    values, signs = _items(tokens, _CLOSERS[token], depth + 1)
    if token == "[":
        return values
    if token == "(":
        return values[0] if values and not signs else tuple(values)
    if values and ":" not in signs:
        return frozenset(values)
    return dict(zip(values[::2], values[1::2], strict=True))
