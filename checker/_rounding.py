"""The roundings that only the test can show to be fair. This is for `numbers`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from checker._numerals import numerals, places, same_number
from checker._prompts import Line
from checker._wording import without_numbers, words_in

_TO_TENTHS = re.compile(
    r"\.(?:1|\*|\{\w*\})l?f|round(?!\(.*, ?[2-9]\))|(?:precision|fixed|scale)\( ?(?![2-9])"
    r"|decimalformat|quantize|:\d+:1\b|[:\"]f1\b|/ ?10(?:\.0?)?f?\b",
    re.IGNORECASE,
)


def is_unrounded(source: str, written: Sequence[str]) -> bool:
    """Tell whether neither the solution's source nor a written answer may round to one place."""
    by_hand = any(places(each.value) == 1 for answer in written for each in numerals(answer))
    return bool(source) and not (by_hand or _TO_TENTHS.search(source))


def rounded_in(lines: Sequence[Line], rivals: Sequence[str]) -> set[Decimal]:
    """Find an answer's numbers that may have been rounded to one decimal place.

    Where another test's answer has more places in the same position, as 3.25 for 7.5, the solution
    does not round, and 7.5 is exact.
    """
    short = [
        (line.text, at, each.value)
        for line in lines
        for at, each in enumerate(numerals(line.text))
        if places(each.value) == 1
    ]
    exact = {
        (without_numbers(tuple(rival.split())), at)
        for rival in (rivals if short else ())
        for at, each in enumerate(numerals(rival))
        if places(each.value) > 1
    }
    wordings = {text: without_numbers(words_in(text)) for text in {text for text, _, _ in short}}
    return {value for text, at, value in short if (wordings[text], at) not in exact}


def echoed_real(
    printed: Decimal, reals: Sequence[Decimal], results: Sequence[Decimal]
) -> Decimal | None:
    """Find the real of the input that was printed with fewer places, as 7.12 or 7 for 7.125."""
    unit = Decimal((0, (1,), -max(0, places(printed))))
    for real in reals:
        is_cut = places(printed) < places(real) and printed - unit < real < printed + unit
        # Where a result is about that real, another rounding of it is a second guess.
        is_apart = results and not any(real - unit < each < real + unit for each in results)
        if same_number(real, printed, None) or (is_cut and is_apart):
            return real
    return None
