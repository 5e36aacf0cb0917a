"""The shape of text on standard input."""

import random
from collections.abc import Iterator, Sequence

from grader.stress.shapes.base import Shape


def learn_text_shape(inputs: Sequence[bytes]) -> Shape | None:
    """Learn what these inputs have in common, or return None if no grammar fits them."""
    rows = [_integers(given) if len(given) < 200 else None for given in inputs]
    known = [row for row in rows if row]
    if not known or len(known) < len(rows) or len({len(row) for row in known}) > 1:
        return None
    return _Integers(len(known[0]), min(map(min, known)), max(map(max, known)))


def _integers(given: bytes) -> list[int] | None:
    try:
        return [int(token) for token in given.split()]
    except ValueError:
        return None


def _line(values: Sequence[int]) -> bytes:
    return " ".join(map(str, values)).encode() + b"\n"


class _Integers(Shape):
    """A fixed number of integers in one range."""

    def __init__(self, count: int, low: int, high: int) -> None:
        self._count, self._low, self._high = count, low, high

    def draw(self, rng: random.Random, size: int, constants: Sequence[int] = ()) -> bytes:
        return _line([rng.randint(self._low, self._high) for _ in range(self._count)])

    def admits(self, given: bytes) -> bool:
        values = _integers(given) or []
        return len(values) == self._count and self._low <= min(values) <= max(values) <= self._high

    def simpler(self, given: bytes) -> Iterator[bytes]:
        values = _integers(given) or []
        for index, value in enumerate(values):
            if value and self.admits(
                line := _line([*values[:index], int(value / 2), *values[index + 1 :]])
            ):
                yield line

    def size_of(self, given: bytes) -> int | None:
        return None

    def of_size(self, rng: random.Random, size: int) -> bytes | None:
        return None
