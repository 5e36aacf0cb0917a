"""Relations between the fields of a record, such as a function's arguments.

A path leads into a record: each step is a field's place, or EACH for all of a container's items. A
dictionary's items are its pairs. A last step of LENGTH takes the lengths of what was reached.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations

from msgspec import Struct

from grader.problem.functions.literals import Value, spelt

EACH, LENGTH = "each", "length"
ValuePath = tuple[int | str, ...]
Check = Callable[[list[Value], list[Value]], bool]
_MOST_PATHS, _MOST_STEPS, _MOST_FIELDS = 24, 4, 4
_EVIDENCE = 3  # A value that is among others in so many tests, or in none, is so by design.


class ValueRelation(Struct, frozen=True):
    left: ValuePath
    right: ValuePath
    check: Check

    @property
    def fields(self) -> set[int | str]:
        return {self.left[0], self.right[0]}

    def holds(self, record: Sequence[Value]) -> bool:
        left, right = reached(record, self.left), reached(record, self.right)
        return self.check(left, right)


def items_of(value: Value) -> list[Value]:
    if isinstance(value, frozenset):
        return sorted(value, key=spelt)  # A set's own order differs from one process to the next.
    if isinstance(value, dict):
        return [*value.items()]
    return [*value] if isinstance(value, list | tuple) else []


def reached(record: Sequence[Value], path: ValuePath) -> list[Value]:
    found: list[Value] = [record]
    for step in path:
        if isinstance(step, int):
            found = [v[step] for v in found if isinstance(v, list | tuple) and step < len(v)]
        elif step == EACH:
            found = [item for value in found for item in items_of(value)]
        else:
            found = [len(v) for v in found if isinstance(v, str | list | tuple | dict | frozenset)]
    return [each for each in found if each is not None]


def columns_of(records: Sequence[Sequence[Value]]) -> dict[ValuePath, list[list[Value]]]:
    """Find the paths to lengths, numbers and strings, and what each reaches in each record."""

    def paths(path: ValuePath) -> Iterator[ValuePath]:
        values = [v for record in records for v in reached(record, path)]
        kinds = set(map(type, values))
        if kinds and (kinds <= {int, float} or kinds == {str}):
            yield path
        if kinds == {str} and len(path) == 1:
            yield (*path, LENGTH)
        if kinds and kinds <= {list, tuple, dict, frozenset} and len(path) < _MOST_STEPS:
            lengths = set(map(len, values))
            is_record = kinds <= {list, tuple} and len(lengths) == 1
            if is_record and max(lengths) <= _MOST_FIELDS and (list not in kinds or len(path) > 1):
                for place in range(max(lengths)):
                    yield from paths((*path, place))
            else:
                yield from paths((*path, EACH))
            yield (*path, LENGTH)

    found = (path for place in range(len(records[0])) for path in paths((place,)))
    return {path: [reached(each, path) for each in records] for path in islice(found, _MOST_PATHS)}


def learn_relations(records: Sequence[Sequence[Value]]) -> list[ValueRelation]:
    """Return the relations that hold in every record, of the kinds that statements promise."""
    columns, relations = columns_of(records), []
    for left, right in permutations(columns, 2):
        pairs = [*zip(columns[left], columns[right], strict=True)]
        if full := [(a, b) for a, b in pairs if a and b]:
            for check in _candidates(left, right, full):
                if all(check(a, b) for a, b in pairs):
                    relations.append(ValueRelation(left, right, check))
    return relations


def _candidates(
    left: ValuePath, right: ValuePath, pairs: list[tuple[list[Value], list[Value]]]
) -> Iterator[Check]:
    lefts, rights = [v for a, _ in pairs for v in a], [v for _, b in pairs for v in b]
    is_text = isinstance(lefts[0], str)
    if is_text != isinstance(rights[0], str):
        return
    is_one, is_to_one = EACH not in left, EACH not in right
    if left[-1] == LENGTH:
        if right[-1] == LENGTH:
            yield _equal
        elif is_one and is_to_one and min(rights) >= 0:
            yield _at_most  # A capacity.
    elif right[-1] == LENGTH:
        if all(type(each) is int for each in lefts) and min(lefts) >= -max(rights):
            yield from (_below, _at_most, _from_the_end, _equal)
    elif is_to_one:
        if is_one:
            yield _apart
            if not is_text:
                yield _at_most
        elif all(type(each) is int and each >= 0 for each in (*lefts, *rights)):
            yield from (_below, _at_most)  # Vertices, and their number.
    elif is_one or len(pairs) >= _EVIDENCE:
        yield _among
        if is_one and len(pairs) >= _EVIDENCE:
            yield _apart


def _bounding(compare: Callable[[Value, Value], bool]) -> Check:
    return lambda left, right: not (left and right) or compare(max(left), min(right))


_below, _at_most = _bounding(operator.lt), _bounding(operator.le)


def _from_the_end(indexes: list[Value], lengths: list[Value]) -> bool:
    return not (indexes and lengths) or -min(indexes) <= min(lengths)


def _equal(left: list[Value], right: list[Value]) -> bool:
    return not (left and right) or len({*left, *right}) == 1


def _among(left: list[Value], right: list[Value]) -> bool:
    return set(left) <= set(right)


def _apart(left: list[Value], right: list[Value]) -> bool:
    return set(left).isdisjoint(right)
