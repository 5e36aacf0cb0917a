"""Drawing and shrinking a function's whole list of arguments."""

import random
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from grader.problem.functions.literals import Value, spelt
from grader.problem.functions.values import leaves
from grader.stress.shapes.values.containers import CollectionDomain
from grader.stress.shapes.values.domain import ValueDraw
from grader.stress.shapes.values.inference import learn_arguments
from grader.stress.shapes.values.numbers import IntegerDomain
from grader.stress.shapes.values.relations import items_of
from grader.stress.shapes.values.strings import FreeTextDomain

_TRIES = 40
_TRIES_EACH_SIZE = 5
_MOST_RENAMED = 12  # different values; with more, an input is first to be made shorter


class ArgumentLists:
    """The lists of arguments that keep what the tests' have in common."""

    def __init__(self, calls: Sequence[list[Value]], keywords: Collection[str]) -> None:
        self._domain = learn_arguments(calls, keywords)
        self._shortest = min(calls, key=lambda call: len(spelt(call)))
        sizes = {
            place: max(_size(call[place]) for call in calls)
            for place, field in enumerate(self._domain.fields)
            if isinstance(field, IntegerDomain | FreeTextDomain)
            or (isinstance(field, CollectionDomain) and not field.lengths.is_fixed)
        }
        # A value that is looked for is often greater than the sequence is long.
        lengths = [n for n in sizes if not isinstance(self._domain.fields[n], IntegerDomain)]
        self._growing = max(lengths or sizes, key=sizes.__getitem__, default=None)

    def draw(self, rng: random.Random, size: int, constants: Sequence[int]) -> list[Value]:
        """Where no new list is hit upon, return a test's own, which the search then leaves out."""
        for attempt in range(_TRIES):
            draw = ValueDraw(rng, size + attempt // _TRIES_EACH_SIZE, constants)
            arguments: list[Value] = self._domain.draw(draw)
            if self.admits(arguments):
                return arguments
        return self._shortest

    def admits(self, arguments: list[Value]) -> bool:
        return self._domain.admits(arguments)

    def simpler(self, arguments: list[Value]) -> Iterator[list[Value]]:
        if self.admits(arguments):
            alone = self._domain.simpler(arguments)
            together = chain(_shortened_together(arguments), _renamed(arguments))
            yield from filter(self.admits, chain(alone, together))

    def size_of(self, arguments: list[Value]) -> int | None:
        return None if self._growing is None else _size(arguments[self._growing])

    def of_size(self, rng: random.Random, size: int) -> list[Value] | None:
        if self._growing is None:
            return None
        for _ in range(_TRIES_EACH_SIZE):
            draw = ValueDraw(rng, size, is_ordinary=True)
            arguments = self._domain.grown(draw, self._growing, size)
            if arguments is not None and self.size_of(arguments) == size:
                return arguments
        return None


def _size(value: Value) -> int:
    return abs(value) if isinstance(value, int) else len(value)


def _shortened_together(arguments: list[Value]) -> Iterator[list[Value]]:
    """Take one place out of all sequences of one length, and lower the counts and indexes too."""
    sequences = [each for each in arguments if isinstance(each, list | tuple | str)]
    for length in sorted({*map(len, sequences)}, reverse=True):
        for place in reversed(range(length)):
            cut = [_cut(each, length, place) for each in arguments]
            yield cut
            yield [n - 1 if type(n) is int and place < n <= length else n for n in cut]


def _cut(value: Value, length: int, place: int) -> Value:
    is_one = type(value) in (list, tuple, str) and len(value) == length
    return value[:place] + value[place + 1 :] if is_one else value


def _renamed(arguments: list[Value]) -> Iterator[list[Value]]:
    """Change a value wherever it stands, which keeps its ties."""
    found = [each for each in leaves(arguments) if type(each) in (int, str)]
    values = [*dict.fromkeys(found)]
    if len(values) > _MOST_RENAMED:
        return
    numbers = sorted(each for each in values if type(each) is int)
    for first in (0, 1):  # Their ranks keep their order too.
        ranks = {each: rank for rank, each in enumerate(numbers, first)}
        if sum(ranks.values()) < sum(map(abs, numbers)):
            yield _with_leaves(arguments, ranks)
    for old in (each for each in values if found.count(each) > 1):
        if type(old) is int:
            others: list[Value] = [n for n in (0, 1, 2, abs(old) // 2) if abs(n) < abs(old)]
        else:
            others = [s for s in values if type(s) is str and (len(s), s) < (len(old), old)]
        for new in others:
            yield _with_leaves(arguments, {old: new})


def _with_leaves(value: Value, new: dict[Value, Value]) -> Value:
    if isinstance(value, list | tuple | dict | frozenset):
        return type(value)(_with_leaves(item, new) for item in items_of(value))
    return new.get(value, value) if type(value) in (int, str) else value
