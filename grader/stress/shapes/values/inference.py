"""From the values that the tests have in one place to a domain."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from grader.problem.functions.literals import Value, spelt
from grader.stress.shapes.values.containers import CollectionDomain, RecordDomain
from grader.stress.shapes.values.domain import UnionDomain, ValueDomain, VocabularyDomain
from grader.stress.shapes.values.numbers import learn_integers, learn_reals
from grader.stress.shapes.values.relations import EACH, LENGTH, columns_of, items_of
from grader.stress.shapes.values.strings import learn_strings

_MOST_FIELDS = 4  # A longer tuple of one type is a sequence.
_MOST_MIXED_FIELDS = 12


def learn_arguments(calls: Sequence[Sequence[Value]], keywords: Collection[str]) -> RecordDomain:
    """Learn a domain of argument lists. `keywords` are the strings that the solution names."""
    rows = [*{spelt([*call]): [*call] for call in calls}.values()]
    columns, fields = columns_of(rows), []
    for values in zip(*rows, strict=True):
        # A string that is looked for among others may be any of them.
        others = [
            item
            for path, column in columns.items()
            if EACH in path and path[-1] != LENGTH
            if any(isinstance(v, str) and v in each for v, each in zip(values, column, strict=True))
            for each in column
            for item in each
        ]
        fields.append(_learn([*values, *others], keywords, is_nested=bool(others)))
    return RecordDomain(fields, rows)


def _learn(values: Sequence[Value], keywords: Collection[str], *, is_nested: bool) -> ValueDomain:
    groups: dict[type, list[Value]] = defaultdict(list)
    for value in values:
        groups[_family(value)].append(value)
    if len(groups) != 1:
        parts = [_learn(group, keywords, is_nested=is_nested) for group in groups.values()]
        return UnionDomain(parts, [*map(len, groups.values())])
    [family] = groups
    if family is int:
        return learn_integers(values)
    if family is float:
        return learn_reals(values)
    if family is str:
        return learn_strings(values, keywords, is_nested=is_nested)
    if family not in (list, dict, frozenset):
        return VocabularyDomain(values)
    if family is dict and (names := _field_names(values, keywords)):
        columns = ([value[name] for value in values] for name in names)
        return RecordDomain([_learn(c, keywords, is_nested=True) for c in columns], values, names)
    if family is list and _are_records(values, is_nested=is_nested):
        return _record(values, keywords)
    items = [item for value in values for item in items_of(value)]
    if family is dict and items:
        return CollectionDomain(_record(items, keywords), values)
    return CollectionDomain(_learn(items, keywords, is_nested=True), values)


def _record(values: Sequence[Value], keywords: Collection[str]) -> RecordDomain:
    columns = zip(*values, strict=True)
    return RecordDomain([_learn(each, keywords, is_nested=True) for each in columns], values)


def _family(value: Value) -> type:
    return list if isinstance(value, tuple) else type(value)


def _are_records(values: Sequence[Value], *, is_nested: bool) -> bool:
    """Tell records, whose places each have a meaning, from sequences."""
    length = len(values[0])
    if not 2 <= length <= _MOST_MIXED_FIELDS or any(len(value) != length for value in values):
        return False
    families = {frozenset(map(_family, column)) for column in zip(*values, strict=True)}
    if len(families) > 1:
        return True
    is_flat = families.pop().isdisjoint((list, dict, frozenset))
    return is_flat and length <= _MOST_FIELDS and (is_nested or isinstance(values[0], tuple))


def _field_names(values: Sequence[Value], keywords: Collection[str]) -> list[str]:
    """Return the keys of dictionaries that all have the same ones, as records do."""
    names = [*values[0]]
    if len(names) > _MOST_MIXED_FIELDS or not all(isinstance(name, str) for name in names):
        return []
    is_telling = len(values) > 1 or any(name in keywords for name in names)
    return names if is_telling and all(set(value) == set(names) for value in values) else []
