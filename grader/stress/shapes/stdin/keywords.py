"""Values from a small set of words, or of a fixed pattern."""

import datetime
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.model.patterns import lazy_pattern
from grader.stress.shapes.stdin.numbers import Domain, DrawStyle, NumberDomain

DIGITS = lazy_pattern(r"([0-9]+)")


class KeywordDomain(Domain):
    """A small set of words. One that is a single test's own is admitted, but never drawn."""

    def __init__(self, by_test: Sequence[Sequence[str]], are_commands: bool = False) -> None:
        tests = Counter(word for test in by_test for word in set(test))
        uses = Counter(word for test in by_test for word in test)
        self._words = set(tests)
        least_tests = 2 if are_commands else 2 + len(by_test) // 16
        # With one or two tests, only its many uses can tell a keyword.
        least_uses = 2 if are_commands else 4
        self.common = sorted(
            word
            for word in tests
            if tests[word] >= least_tests
            or len(word) <= 2
            or (len(by_test) <= 2 and uses[word] >= least_uses)
        )

    def read(self, token: str) -> str | None:
        return token if token in self._words else None

    def draw(self, style: DrawStyle) -> str | None:
        return style.rng.choice(self.common) if self.common else None

    def simpler(self, value: str) -> Iterator[str]:
        return (word for word in self.common[:3] if word < value)


class PatternDomain(Domain):
    """Numbers between fixed characters, such as a date or hh:mm."""

    def __init__(self, split: Sequence[Sequence[str]]) -> None:
        self._fixed = list(split[0][::2])
        columns = list(zip(*(pieces[1::2] for pieces in split), strict=True))
        self._numbers = [NumberDomain(column) for column in columns]
        rows = [[int(number) for number in pieces[1::2]] for pieces in split]
        self._date_order = date_order(rows) if len(columns) == 3 else None

    def read(self, token: str) -> str | None:
        pieces = DIGITS.split(token)
        if pieces[::2] != self._fixed:
            return None
        values = [kind.read(piece) for kind, piece in zip(self._numbers, pieces[1::2], strict=True)]
        if None in values or (self._date_order and not is_date(values, self._date_order)):
            return None
        return token

    def draw(self, style: DrawStyle) -> str | None:
        values = [kind.draw(style) for kind in self._numbers]
        return None if None in values else self.read(self._joined(values))

    def simpler(self, value: str) -> Iterator[str]:
        values = [int(number) for number in DIGITS.findall(value)]
        for index, kind in enumerate(self._numbers):
            for other in kind.simpler(values[index]):
                yield self._joined([*values[:index], other, *values[index + 1 :]])

    def _joined(self, values: Sequence[int]) -> str:
        rest = zip(self._numbers, values, self._fixed[1:], strict=True)
        return self._fixed[0] + "".join(kind.spell(value) + fixed for kind, value, fixed in rest)


def date_order(rows: Sequence[Sequence[int]]) -> tuple[int, int, int] | None:
    """Return the places of the year, month and day, if all these numbers are dates."""
    orders = ((2, 1, 0), (0, 1, 2), (2, 0, 1))
    return next((order for order in orders if all(is_date(row, order) for row in rows)), None)


def is_date(values: Sequence[int], order: Sequence[int]) -> bool:
    try:
        datetime.date(*(values[place] for place in order))
    except (ValueError, OverflowError):
        return False
    return True
