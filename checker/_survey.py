"""What an exercise's tests show together: which parts of an answer are form, and which vary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Any

from checker._essentials import without_echo
from checker._fixed import is_a_remark
from checker._results import picks_from_input
from checker._statements import statements_of_answer
from checker._wording import Phrase, without_numbers, words_in

_MOST_RIVALS, _RIVAL_WORDS, _FIRST_LINES = 100, 8, 20
# How many numbers an echo may leave out at each end of the input: a count, a sentinel, some grades.
_ECHOES = ((0, 0), (1, 0), (0, 1), (0, 2), (0, 3), (0, 4))


def survey(tests: Iterable[tuple[str, str | None]]) -> dict[str, Any]:
    """Work out the fields of `Expected` that depend on all the tests, which are (answer, input).

    For a long test, give the start of its answer and no input.
    """
    tests = list(tests)
    short = [(answer, given) for answer, given in tests if given is not None]
    texts = [[line.text for line in statements_of_answer(answer)] for answer, _ in short]
    answers = [[*map(words_in, lines)] for lines in texts]
    fixed: set[str] = set()
    frame: list[Phrase] = []
    if len({*map(tuple, answers)}) > 1:
        fixed = set.intersection(*({word for line in each for word in line} for each in answers))
        frame = _frame(answers, texts[0])
    bodies = [[line for line in each if line not in frame] for each in answers]
    echo, unechoed = _echo([(b, words_in(given)) for b, (_, given) in zip(bodies, short)], fixed)
    starts = [_start_of(answer) for answer, given in tests if given is None]
    lines = (line for each in (*unechoed, *bodies, *starts) for line in each if line not in frame)
    rivals = dict.fromkeys(" ".join(line) for line in lines if len(line) <= _RIVAL_WORDS)
    return {
        "rivals": tuple(rivals)[:_MOST_RIVALS],
        "picks": picks_from_input(short),
        "fixed": tuple(sorted(fixed)),
        "frame": tuple(map(" ".join, frame)),
        "echo": echo,
    }


def _start_of(answer: str) -> list[Phrase]:
    start = "\n".join(answer.split("\n")[:_FIRST_LINES])
    return [words_in(line.text) for line in statements_of_answer(start)]


def _frame(answers: Sequence[list[Phrase]], first: Sequence[str]) -> list[Phrase]:
    """Find the remarks that open or close every answer. `first` is the first one's text."""
    counts = [Counter(each) for each in answers]
    remarks = {words_in(text) for text in first if is_a_remark(text)}

    def is_shared(row: tuple[Phrase, ...]) -> bool:
        return len(set(row)) == 1 and row[0] in remarks and all(n[row[0]] == 1 for n in counts)

    ends = (zip(*answers), zip(*map(reversed, answers)))
    frame = [row[0] for rows in ends for row in takewhile(is_shared, rows)]
    # A line that is all of some answer is a result.
    return frame if len(frame) < min(map(len, answers)) else []


def _echo(
    tests: Sequence[tuple[list[Phrase], Phrase]], fixed: set[str]
) -> tuple[tuple[int, ...], list[list[Phrase]]]:
    """Find the part of the input that every answer repeats, and the answers without it.

    Other words must vary, or else repeating the input is the exercise.
    """
    for echo in _ECHOES:
        rests, outcomes = [], set()
        for lines, given in tests:
            rest = without_echo(lines, given, echo, fixed)
            if not rest:
                break
            rests.append(rest)
            words = {word for line in rest for word in without_numbers(line)}
            outcomes.add(frozenset(words - fixed - {*given}))
        if len(rests) == len(tests) and len(outcomes) > 1:
            return echo, rests
    return (), []
