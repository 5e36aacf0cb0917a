"""What the forgiving comparisons take and give."""

from __future__ import annotations

from typing import NamedTuple


class Expected(NamedTuple):
    """What is known of a test."""

    answer: str
    given: str = ""  # Its input.
    tolerance: float | None = None
    patterns: tuple[str, ...] = ()  # For `regex`.
    # For `words` and `numbers`, what `survey` finds in all the exercise's tests:
    rivals: tuple[str, ...] = ()  # Lines that are the answer to some test.
    picks: bool = False  # Every answer is a choice among its input's numbers.
    fixed: tuple[str, ...] = ()  # The words that every answer has.
    unrounded: bool = False  # The solution does not round to one place, so its 7.5 is exact.
    # What a program may leave out of the answers that a solution gave:
    farewell: str = ""  # The words of the line that closes them all.
    units: tuple[str, ...] = ()  # Such as the 100 of "3 notas de 100".
    # They repeat the input, but for so many numbers at its start and at its end.
    echo: tuple[int, ...] = ()


class Reads(NamedTuple):
    """When a program read its input."""

    offsets: tuple[int, ...]  # How much it had printed each time that it waited for input.
    source: str = ""  # The program's text, in which its fixed prompts are spelt out.


class Mismatch(NamedTuple):
    """Why an output is wrong.

    Its `kind` is differs, missing, extra, order, spaces, case, ending, negated, several, echoed,
    long or regex.
    """

    kind: str
    expected: str = ""
    found: str = ""
    line: int = 0  # Of the output, from 1. It is 0 where no one line is to blame.
    may_be_prompts: bool = False  # The output may yet be right, once its `Reads` are known.
