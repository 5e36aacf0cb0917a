"""An answer without the parts that the exercise's tests show to be form. See `survey`."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from checker._fixed import units_in, without_units
from checker._matching import Expected
from checker._statements import statements_of_answer
from checker._wording import COPULAS, Phrase, is_a_number, without_numbers, words_in

_PREDICATES = frozenset([*COPULAS, "nao", "no", "isnt"])


def essential_words(expected: Expected) -> list[Phrase]:
    """List an answer's lines without its farewell and its echo of the input."""
    lines = [words_in(line.text) for line in statements_of_answer(expected.answer)]
    body = [line for line in lines if " ".join(line) != expected.farewell]
    if not expected.echo:
        return body
    return without_echo(body, words_in(expected.given), expected.echo, expected.fixed) or body


def essential_numbers(expected: Expected, output: str) -> tuple[str, str]:
    """Return the answer and the output, without any units that every answer has."""
    answer, units = expected.answer, units_in(expected.answer)
    if units and [*map(str, units)] == [*expected.units] and units_in(output) in ([], units):
        return without_units(answer, units), without_units(output, units)
    return answer, output


def without_echo(
    lines: Sequence[Phrase], given: Phrase, echo: Sequence[int], fixed: Collection[str]
) -> list[Phrase] | None:
    """Drop the input's words, and the fixed words that introduce them, as in "O número 7".

    `echo` is as in `Expected`. Return None unless sentences repeat that part whole and in order.
    A text counts only as a subject, as in "arara é palíndromo": in "Olá, Ana" it is a result.
    """
    start, end = echo[0], len(given) - echo[1]
    if start >= end or not all(map(is_a_number, given[:start] + given[end:])):
        return None
    due, rest = list(given[start:end][::-1]), []
    for line in lines:
        kept: list[str] = []
        has_a_subject = False
        for word in line:
            if not (due and word == due[-1] and without_numbers(line)):
                kept.append(word)
                continue
            due.pop()
            if all(each in fixed for each in kept):
                kept.clear()
            if not is_a_number(word):
                if kept:
                    return None
                has_a_subject = True
        if has_a_subject and _PREDICATES.isdisjoint(kept[:1]):
            return None
        if kept:
            rest.append(tuple(kept))
    return None if due else rest


def without_names(line: Phrase, given: Phrase) -> Phrase:
    """Drop the words of the input that are no numbers, as the name in "Ana 22.5 normal"."""
    names = set(without_numbers(given))
    return tuple(word for word in line if word not in names)
