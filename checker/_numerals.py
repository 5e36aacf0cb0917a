"""Numbers as people print them, and when two are the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Context, Decimal
from typing import NamedTuple

# A hyphen after a number or another hyphen is no sign: 5-3, ---3---.
_NUMERAL = re.compile(
    r"(?P<sign>(?<![0-9)-])[-\u2212])?"
    r"(?P<digits>[0-9]+(?:[.,][0-9]+)*|(?<![\w.])\.[0-9]+)"
    r"(?P<exponent>(?:[eE][-+]|E|(?<=\.[0-9])e)[0-9]{1,3}(?![0-9]))?"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,]([0-9]+))?")
_PART = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_PLAIN = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_ARITHMETIC = Context(prec=60, Emax=10**9, Emin=-(10**9))
_NOISE = Decimal("5e-7")  # A few roundings of a C float.
_LEAST_PLACES = 2


class Numeral(NamedTuple):
    """A number in a text."""

    value: Decimal  # It keeps its decimal places.
    start: int
    end: int


def numerals(text: str, *, decimal_comma: bool = True) -> Iterator[Numeral]:
    """Yield a text's numbers. Without `decimal_comma`, 7,5 is a list of two."""
    for found in _NUMERAL.finditer(text):
        sign, digits = "-" if found["sign"] else "", found["digits"]
        if plain := _one_number(digits, decimal_comma):
            yield Numeral(Decimal(sign + plain + (found["exponent"] or "")), *found.span())
            continue
        for part in _PART.finditer(text, *found.span("digits")):
            is_first = part.start() == found.start("digits")
            value = Decimal(sign + part[0] if is_first else part[0])
            yield Numeral(value, found.start() if is_first else part.start(), part.end())


def _one_number(digits: str, decimal_comma: bool) -> str | None:
    """Spell digits and their marks as Python would, or return None if they are several numbers."""
    if "," in digits and not decimal_comma:
        return None
    if digits.count(",") + digits.count(".") <= 1:
        return digits.replace(",", ".")
    if not (grouped := _GROUPED.fullmatch(digits)):
        return None
    return digits.replace(grouped[1], "").replace(",", ".")


def same_number(wanted: Decimal, found: Decimal, tolerance: float | None) -> bool:
    """Tell whether two numbers agree. With no tolerance, one may be the other, rounded."""
    if wanted == found:
        return True
    error, both = _ARITHMETIC.subtract(wanted, found).copy_abs(), (places(wanted), places(found))
    noise = _ARITHMETIC.multiply(wanted.copy_abs(), _NOISE) if min(both) > 0 else Decimal(0)
    if tolerance is not None:
        return bool(tolerance) and error <= max(Decimal(repr(tolerance)), noise)
    if min(both) <= 0:
        return error <= _NOISE
    shorter = (wanted, found)[both[1] < both[0]]
    if not shorter and min(both) < _LEAST_PLACES:
        return error <= _NOISE  # 0.0 is no rounding of 0.004.
    half_a_unit = Decimal((0, (5,), -max(min(both), _LEAST_PLACES) - 1))
    if both[0] == both[1] <= _LEAST_PLACES:
        return False  # A cent is a cent, however large the sum.
    return error <= max(half_a_unit, noise)


def same_token(wanted: str, found: str, tolerance: float | None) -> bool:
    """Tell whether two tokens are the same, or numbers within the tolerance, if there is one."""
    if wanted == found or tolerance is None:
        return wanted == found
    if not (_PLAIN.fullmatch(wanted) and _PLAIN.fullmatch(found)):
        return False
    return same_number(Decimal(wanted), Decimal(found), tolerance)


def rounds_to(longer: Decimal, shorter: Decimal) -> bool:
    """Tell whether one number, rounded to the fewer places of another, may give that other."""
    error = _ARITHMETIC.subtract(longer, shorter).copy_abs()
    return 0 <= places(shorter) < places(longer) and error <= Decimal(
        (0, (5,), -places(shorter) - 1)
    )


def places(number: Decimal) -> int:
    """Count the decimal places with which a number was written."""
    return -int(number.as_tuple().exponent)
