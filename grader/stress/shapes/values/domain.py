"""What every domain of values can do, and the state of one draw."""

import random
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from grader.problem.functions.literals import Value


class ValueDraw:
    """The drawing of one input. Its values tend to repeat, since beginners fail on ties."""

    def __init__(
        self,
        rng: random.Random,
        size: int,
        constants: Sequence[int] = (),
        *,
        is_ordinary: bool = False,
    ) -> None:
        self.rng, self.size, self.constants = rng, size, constants
        self.is_ordinary = (
            is_ordinary  # An ordinary input for timing, with no more ties than chance gives.
        )
        self.is_narrow = not is_ordinary and rng.random() < 0.6  # Numbers lie close together.
        self._tie_chance = 0 if is_ordinary else rng.choice((0.1, 0.1, 0.35, 0.6, 0.95))
        self._earlier: list[Value] = []

    def remember(self, value: Value) -> Value:
        self._earlier.append(value)
        return value

    def tie(self, domain: "ValueDomain") -> Value:
        """Now and then, return an earlier value that is in the domain. Otherwise None."""
        if self._earlier and self.rng.random() < self._tie_chance:
            return next(filter(domain.admits, self.rng.choices(self._earlier, k=4)), None)
        return None


class ValueDomain(ABC):
    """The values that one place in the arguments may take."""

    @abstractmethod
    def draw(self, draw: ValueDraw) -> Value:
        """Return a value, which is admitted unless the domain is too tight to hit."""

    def of_size(self, draw: ValueDraw, size: int) -> Value:
        """Return a value of this length or amount, even one beyond the tests'. None if it fails."""
        return None

    @abstractmethod
    def admits(self, value: Value) -> bool: ...

    @abstractmethod
    def simpler(self, value: Value) -> Iterator[Value]:
        """Yield simpler values than an admitted one, the boldest first. Not all are admitted."""


class ScalarDomain(ValueDomain):
    """Numbers or strings, which may repeat earlier ones of the same input."""

    def draw(self, draw: ValueDraw) -> Value:
        tie = draw.tie(self)
        return draw.remember(self.fresh(draw) if tie is None else tie)

    @abstractmethod
    def fresh(self, draw: ValueDraw) -> Value: ...


class VocabularyDomain(ScalarDomain):
    """Only the values that the tests have."""

    def __init__(self, values: Sequence[Value]) -> None:
        self._values = sorted(set(values), key=lambda value: (len(str(value)), value))
        self._places = {(type(value), value): n for n, value in enumerate(self._values)}

    def fresh(self, draw: ValueDraw) -> Value:
        return draw.rng.choice(self._values)

    def admits(self, value: Value) -> bool:
        return type(value) is type(self._values[0]) and (type(value), value) in self._places

    def simpler(self, value: Value) -> Iterator[Value]:
        return iter(self._values[: min(self._places[type(value), value], 3)])


class UnionDomain(ValueDomain):
    """Values of several types, each about as often as in the tests."""

    def __init__(self, parts: Sequence[ValueDomain], weights: Sequence[int]) -> None:
        self._parts, self._weights = parts, weights

    def draw(self, draw: ValueDraw) -> Value:
        if not self._parts:  # The items of a container that is empty in every test.
            return None
        return draw.rng.choices(self._parts, self._weights)[0].draw(draw)

    def admits(self, value: Value) -> bool:
        return any(part.admits(value) for part in self._parts)

    def simpler(self, value: Value) -> Iterator[Value]:
        return next(part for part in self._parts if part.admits(value)).simpler(value)


class LengthRange:
    """The lengths of a sequence or a string."""

    _SHORT = 3  # A sequence may be so short even if the tests' are all longer.
    _EVIDENCE = 4  # So many lengths of one parity are no accident.

    def __init__(self, lengths: Sequence[int]) -> None:
        seen = set(lengths)
        least = min(seen) if len(seen) == 1 else min(*seen, self._SHORT)
        step = 2 if len(seen) >= self._EVIDENCE and len({n % 2 for n in seen}) == 1 else 1
        self._allowed = range(least + (max(seen) - least) % step, max(seen) + 1, step)

    def __contains__(self, length: int) -> bool:
        return length in self._allowed

    @property
    def is_fixed(self) -> bool:
        return len(self._allowed) == 1

    def draw(self, draw: ValueDraw) -> int:
        allowed = self._allowed
        if draw.is_ordinary:
            return draw.rng.choice(allowed[:20])
        short = allowed[: max((draw.size - allowed.start) // allowed.step + 1, 1)]
        return draw.rng.choice(short if draw.rng.random() < 0.7 else short[-1:])


def shorter(items: Sequence[Value]) -> Iterator[list[Value]]:
    """Yield the items without one run of them, the longest runs first."""
    width = len(items)
    while width:
        for start in range(0, len(items), width):
            yield [*items[:start], *items[start + width :]]
        width = 2 if width == 3 else width // 2
