"""What an exercise's tests show together: which parts of an answer are form, and which vary."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from checker._essentials import without_echo, without_names
from checker._fixed import units_in
from checker._results import picks_from_input
from checker._rounding import is_unrounded
from checker._statements import statements_of_answer
from checker._wording import Phrase, is_a_farewell, is_a_number, words_in

_MOST_RIVALS, _RIVAL_WORDS, _FIRST_LINES = 100, 8, 20
_SENTINELS = ("0", "-1")

_Test = tuple[str, "str | None"]


def survey(
    tests: Iterable[_Test], written: Iterable[_Test] = (), source: str = ""
) -> dict[str, Any]:
    """Work out the fields of `Expected` that depend on all the tests, which are (answer, input).

    A solution, whose text is `source`, gave the answers of `tests`. A person wrote those of
    `written`, and nothing in them is optional. For a long test, give the start of its answer and
    no input.
    """
    tests, written = list(tests), list(written)
    short = [(answer, given) for answer, given in tests + written if given is not None]
    answers = [_phrases(answer) for answer, _ in short]
    fixed: set[str] = set()
    if len({*map(tuple, answers)}) > 1:
        fixed = set.intersection(*({word for line in each for word in line} for each in answers))
    farewell, units, echo = _optional_parts(tests, written)
    bodies = [[line for line in each if line != farewell] for each in answers]
    unechoed = [
        without_echo(body, words_in(given), echo, fixed) or []
        for body, (_, given) in zip(bodies, short)
        if echo
    ]
    starts = [_start_of(answer) for answer, given in tests + written if given is None]
    unnamed = [
        [without_names(line, words_in(given)) for line in body if any(map(is_a_number, line))]
        for body, (_, given) in zip(bodies, short)
    ]
    groups = (*unechoed, *bodies, *starts, *unnamed)
    lines = (line for each in groups for line in each if line != farewell)
    rivals = dict.fromkeys(" ".join(line) for line in lines if len(line) <= _RIVAL_WORDS)
    return {
        "rivals": tuple(rivals)[:_MOST_RIVALS],
        "picks": picks_from_input(short),
        "fixed": tuple(sorted(fixed)),
        "unrounded": is_unrounded(source, [answer for answer, _ in written]),
        "farewell": " ".join(farewell),
        "units": units,
        "echo": echo,
    }


def _optional_parts(
    tests: Sequence[_Test], written: Sequence[_Test]
) -> tuple[Phrase, tuple[str, ...], tuple[int, ...]]:
    """Find the farewell, units and echo that all the solution's answers have, and none written."""
    solved = [(answer, given) for answer, given in tests if given is not None]
    answers = [_phrases(answer) for answer, _ in solved]
    # Answers that are all alike cannot show what is form, and a long one is not seen whole.
    if len({*map(tuple, answers)}) < 2 or any(given is None for _, given in written):
        return (), (), ()
    farewell = _farewell(answers)
    if any(farewell in _phrases(answer) for answer, _ in written):
        farewell = ()
    each_units = {tuple(map(str, units_in(answer))) for answer, _ in solved}
    is_fixed = len(each_units) == 1 and not any(units_in(answer) for answer, _ in written)
    bodies = [[line for line in each if line != farewell] for each in answers]
    echo = _echo([(body, words_in(given)) for body, (_, given) in zip(bodies, solved)])
    if any(_quotes(answer, given or "") for answer, given in written):
        echo = ()
    return farewell, each_units.pop() if is_fixed else (), echo


def _quotes(answer: str, given: str) -> bool:
    return not {*words_in(given)}.isdisjoint(words_in(answer))


def _phrases(answer: str) -> list[Phrase]:
    return [words_in(line.text) for line in statements_of_answer(answer)]


def _start_of(answer: str) -> list[Phrase]:
    return _phrases("\n".join(answer.split("\n")[:_FIRST_LINES]))


def _farewell(answers: Sequence[list[Phrase]]) -> Phrase:
    """Find a usual farewell that closes every answer. One that is all of an answer is a result."""
    last = answers[0][-1] if answers[0] else ()
    closes_all = all(len(a) > 1 and a[-1] == last and a.count(last) == 1 for a in answers)
    return last if closes_all and is_a_farewell(last) else ()


def _echo(tests: Sequence[tuple[list[Phrase], Phrase]]) -> tuple[int, ...]:
    """Find the part of the input that every answer repeats: all, or all but a count or a sentinel.

    Any other part may have been picked, as the largest number is. Other words must vary, or else
    repeating the input is the exercise.
    """
    echoes = [(0, 0)]
    if all(given[:1] == (str(len(given) - 1),) for _, given in tests):
        echoes.append((1, 0))
    if any(all(given[-1:] == (sentinel,) for _, given in tests) for sentinel in _SENTINELS):
        echoes.append((0, 1))
    fixed = set.intersection(*({word for line in lines for word in line} for lines, _ in tests))
    for echo in echoes:
        rests = [without_echo(lines, given, echo, fixed) or [] for lines, given in tests]
        words = [{word for line in rest for word in line} for rest in rests]
        outcomes = {frozenset(each - fixed - {*given}) for each, (_, given) in zip(words, tests)}
        # Beside computed numbers, the input's may be one of a series: "Faltam 3", "Faltam 2".
        if all(words) and len(outcomes) > 1 and not any(map(is_a_number, set().union(*words))):
            return echo
    return ()
