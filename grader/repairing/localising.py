"""Which lines are likely to hold the fault."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from grader.repairing.changes import lines_of

# What the cost of a patch is multiplied by.
_NAMED, _MOST_SUSPECT, _LEAST_SUSPECT, _NEVER_FAILS = 0.7, 0.9, 1.2, 2.4
_NEAR = 2  # Lines that run nothing, such as `else`, are judged by those so near them.


class LineWeights:
    """How unlikely each line of a file is to be at fault: about 1 where nothing is known."""

    def __init__(
        self,
        text: str,
        passing: Sequence[frozenset[int]],
        failing: Sequence[frozenset[int]],
        named: Iterable[int],
    ) -> None:
        """`passing` and `failing` hold the lines that each test runs. `named` are those that a
        sanitizer, an exception or the compiler points to."""
        lines, scores = lines_of(text), ochiai(passing, failing)
        top = max(scores.values(), default=0)
        self._text, self._weights = text, [1.0] * len(lines)
        for index in range(len(lines)) if top else ():
            number = index + 1
            near = [scores[n] for n in range(number - _NEAR, number + _NEAR + 1) if n in scores]
            if score := scores.get(number):
                self._weights[index] = (
                    _LEAST_SUSPECT - (_LEAST_SUSPECT - _MOST_SUSPECT) * score / top
                )
            elif number in scores or (near and not any(near)):
                self._weights[index] = _NEVER_FAILS
            elif near or not lines[index].startswith((" ", "\t")):  # It may be a declaration.
                self._weights[index] = _LEAST_SUSPECT
            else:
                self._weights[index] = _NEVER_FAILS
        for number in (number for number in named if 0 < number <= len(lines)):
            self._weights[number - 1] = _NAMED
        ranked = sorted(zip(self._weights, lines, strict=True), reverse=True)
        self._by_text = {line: weight for weight, line in ranked}

    def of(self, text: str) -> list[float]:
        """Return a weight for each line of the file, or of a variant of it."""
        if text == self._text:
            return self._weights
        # A change may bring failing tests to lines that they did not reach.
        return [min(self._by_text.get(line, _MOST_SUSPECT), 1.8) for line in lines_of(text)]


def ochiai(
    passing: Sequence[frozenset[int]], failing: Sequence[frozenset[int]]
) -> dict[int, float]:
    """Score each line that is run: 1 if all failing tests and no others run it, 0 if none does."""
    passed = Counter(line for lines in passing for line in lines)
    failed = Counter(line for lines in failing for line in lines)
    return {
        line: failed[line] / math.sqrt(max(len(failing), 1) * (failed[line] + passed[line]))
        for line in sorted({*passed, *failed})
    }
