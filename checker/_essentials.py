"""An answer without the parts that the exercise's tests show to be form. See `survey`."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from checker._fixed import units_in, without_units
from checker._matching import Expected
from checker._statements import statements_of_answer
from checker._wording import Phrase, is_a_number, without_numbers, words_in


def essential_words(expected: Expected) -> list[Phrase]:
    """List an answer's lines without its frame and its echo of the input."""
    lines = [words_in(line.text) for line in statements_of_answer(expected.answer)]
    body = [line for line in lines if " ".join(line) not in expected.frame]
    if not expected.echo:
        return body
    return without_echo(body, words_in(expected.given), expected.echo, expected.fixed) or body


def essential_numbers(expected: Expected, output: str) -> tuple[str, str]:
    """Return the answer and the output, without the frame and any units that every answer has."""
    answer = expected.answer
    if expected.frame:
        lines = answer.split("\n")
        answer = "\n".join(each for each in lines if " ".join(words_in(each)) not in expected.frame)
    units = units_in(answer)
    is_fixed = units and all(words_in(str(unit))[0] in expected.fixed for unit in units)
    if is_fixed and units_in(output) in ([], units):
        return without_units(answer, units), without_units(output, units)
    return answer, output


def without_echo(
    lines: Sequence[Phrase], given: Phrase, echo: Sequence[int], fixed: Collection[str]
) -> list[Phrase] | None:
    """Drop the input's words, and the fixed words that introduce them, as in "O número 7".

    `echo` is as in `Expected`. Return None unless sentences repeat that part whole and in order.
    """
    start, end = echo[0], len(given) - echo[1]
    if start >= end or not all(map(is_a_number, given[:start] + given[end:])):
        return None
    due, rest = list(given[start:end][::-1]), []
    for line in lines:
        kept: list[str] = []
        for word in line:
            if not (due and word == due[-1] and without_numbers(line)):
                kept.append(word)
                continue
            due.pop()
            if all(each in fixed for each in kept):
                kept.clear()
        if kept:
            rest.append(tuple(kept))
    return None if due else rest
