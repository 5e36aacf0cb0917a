"""Sequences, sets and dictionaries of any length, and records of fixed fields."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from grader.problem.functions.literals import Value, spelt
from grader.stress.shapes.values.domain import (
    LengthRange,
    ScalarDomain,
    ValueDomain,
    ValueDraw,
    shorter,
)
from grader.stress.shapes.values.relations import items_of, learn_relations

Key = int | None  # The place of a field in each item, or None for the whole item.
_TRIES = 12
_MOST_KEYS = 4


class RecordDomain(ValueDomain):
    """Fields that each have a domain, and relations between them. With `names`, a dictionary."""

    def __init__(
        self, fields: Sequence[ValueDomain], values: Sequence[Value], names: Sequence[str] = ()
    ) -> None:
        self.fields, self._names, self._kinds = fields, names, _kinds_of(values)
        rows = [self._row(value) for value in values]
        self.relations = learn_relations(rows)
        # Containers come first, so that an index or a key may be one of theirs.
        self._order = sorted(
            range(len(fields)), key=lambda n: not any(items_of(r[n]) for r in rows)
        )

    def draw(self, draw: ValueDraw) -> Value:
        row: list[Value] = [None] * len(self.fields)
        for count, place in enumerate(self._order, 1):
            drawn = set(self._order[:count])
            due = [each for each in self.relations if place in each.fields and each.fields <= drawn]
            for _ in range(_TRIES):
                member = _member(draw, self.fields[place], row)
                row[place] = self.fields[place].draw(draw) if member is None else member
                if all(relation.holds(row) for relation in due):
                    break
        return self._made(draw.rng.choice(self._kinds), row)

    def grown(self, draw: ValueDraw, place: int, size: int) -> list[Value] | None:
        """Return fields of which one has this size, as do those whose size must be the same."""
        row: list[Value] = [None] * len(self.fields)
        order = [place, *(n for n in self._order if n != place)]
        for count, n in enumerate(order, 1):
            due = [each for each in self.relations if each.fields <= set(order[:count])]
            for value in _choices(draw, self.fields[n], size, must_grow=n == place):
                row[n] = value
                if row[n] is not None and all(relation.holds(row) for relation in due):
                    break
            else:
                return None
        return row

    def admits(self, value: Value) -> bool:
        if type(value) not in self._kinds or len(value) != len(self.fields):
            return False
        if self._names and set(value) != set(self._names):
            return False
        row = self._row(value)
        return all(
            field.admits(item) for field, item in zip(self.fields, row, strict=True)
        ) and all(relation.holds(row) for relation in self.relations)

    def simpler(self, value: Value) -> Iterator[Value]:
        row = self._row(value)
        for place in self._order:
            for item in self.fields[place].simpler(row[place]):
                yield self._made(type(value), [*row[:place], item, *row[place + 1 :]])

    def _row(self, value: Value) -> list[Value]:
        return [value[name] for name in self._names] if self._names else [*value]

    def _made(self, kind: type, row: list[Value]) -> Value:
        return dict(zip(self._names, row, strict=True)) if self._names else kind(row)


class CollectionDomain(ValueDomain):
    """Items of one domain. They are sorted, distinct or equally long if those of every test are.
    A dictionary's items are its pairs."""

    def __init__(self, item: ValueDomain, values: Sequence[Value]) -> None:
        self._item, self._kinds = item, _kinds_of(values)
        rows = [items_of(value) for value in values]
        self.lengths = LengthRange([*map(len, rows)])
        fields = item.fields[:_MOST_KEYS] if isinstance(item, RecordDomain) else ()
        items = [each for row in rows for each in row]
        has_places = all(isinstance(each, list | tuple) for each in items)
        keys: list[Key] = [None, *range(len(fields))] if has_places else [None]
        self._distinct = [key for key in keys if all(_are_distinct(row, key) for row in rows)]
        orders = [(key, reverse) for key in keys for reverse in (False, True)]
        if self._kinds[0] in (frozenset, dict):
            orders = []
        self._orders = [each for each in orders if all(_is_sorted(row, *each) for row in rows)]
        self._is_rectangular = has_places and all(map(_is_rectangular, rows))
        is_telling = any(len(row) > 2 for row in rows) and not self._orders
        self._first = next(  # The least number of a permutation.
            (n for n in (0, 1) if is_telling and all(_is_permutation(r, n) for r in rows)), None
        )

    def draw(self, draw: ValueDraw) -> Value:
        return self.of_length(draw, self.lengths.draw(draw))

    def of_size(self, draw: ValueDraw, size: int) -> Value:
        if self.lengths.is_fixed:
            return None
        value = self.of_length(draw, size)
        return value if len(value) == size and self._is_well_formed(value) else None

    def of_length(self, draw: ValueDraw, length: int) -> Value:
        if self._first is not None:
            items = draw.rng.sample(range(self._first, self._first + length), length)
        else:
            items = self._items(draw, length)
        for key, reverse in self._orders[:1]:
            if _can_sort(items, key):
                items = sorted(items, key=lambda item: _part(item, key), reverse=reverse)
        draw.remember(len(items))
        draw.remember(len(items) - 1)
        return draw.rng.choice(self._kinds)(items)

    def _items(self, draw: ValueDraw, length: int) -> list[Value]:
        items: list[Value] = []
        taken: set[tuple[Key, str]] = set()
        rows = self._item if isinstance(self._item, CollectionDomain) else None
        for _ in range(length * _TRIES):
            if len(items) == length:
                break
            if rows and self._is_rectangular and items:
                item = rows.of_length(draw, len(items[0]))
            else:
                item = self._item.draw(draw)
            marks = {(key, spelt(_part(item, key))) for key in self._distinct}
            if taken.isdisjoint(marks):
                items.append(item)
                taken |= marks
        return items

    def admits(self, value: Value) -> bool:
        is_of_a_kind = type(value) in self._kinds and len(value) in self.lengths
        return is_of_a_kind and self._is_well_formed(value)

    def _is_well_formed(self, value: Value) -> bool:
        items = items_of(value)
        return (
            all(map(self._item.admits, items))
            and all(_are_distinct(items, key) for key in self._distinct)
            and all(_is_sorted(items, *order) for order in self._orders)
            and (not self._is_rectangular or _is_rectangular(items))
            and (self._first is None or _is_permutation(items, self._first))
        )

    def simpler(self, value: Value) -> Iterator[Value]:
        kind, items = type(value), items_of(value)
        yield from map(kind, shorter(items))
        if self._first is not None:
            for n in reversed(range(len(items))):
                yield kind(each - 1 if each > items[n] else each for each in _without(items, n))
        if self._is_rectangular and items:
            for n in range(len(items[0]) if kind is not dict else 0):
                narrower = [type(row)(_without(row, n)) for row in items]
                yield kind(_without(narrower, n))
                yield kind(narrower)
        for n, item in enumerate(items):
            for other in self._item.simpler(item):
                yield kind([*items[:n], other, *items[n + 1 :]])


def _member(draw: ValueDraw, field: ValueDomain, row: list[Value]) -> Value:
    """For a value that may be looked for in another field, often return one that is there, and
    most often at an end. Otherwise None."""
    sequences = [items for each in row if (items := items_of(each))]
    if not (sequences and isinstance(field, ScalarDomain)) or draw.rng.random() < 0.55:
        return None
    items = draw.rng.choice(sequences)
    item = draw.rng.choice((items[0], items[-1], draw.rng.choice(items)))
    return next(filter(field.admits, (item, *items_of(item))), None)


def _choices(draw: ValueDraw, field: ValueDomain, size: int, *, must_grow: bool) -> Iterator[Value]:
    if not must_grow:
        yield from (field.draw(draw) for _ in range(_TRIES))
    yield field.of_size(draw, size)
    if not must_grow:
        yield from (field.draw(ValueDraw(draw.rng, size)) for _ in range(_TRIES))


def _kinds_of(values: Sequence[Value]) -> list[type]:
    return sorted(set(map(type, values)), key=lambda kind: kind.__name__)


def _without(items: Sequence[Value], place: int) -> list[Value]:
    return [*items[:place], *items[place + 1 :]]


def _part(item: Value, key: Key) -> Value:
    return item if key is None else item[key]


def _are_distinct(items: list[Value], key: Key) -> bool:
    return len({spelt(_part(item, key)) for item in items}) == len(items)


def _can_sort(items: list[Value], key: Key) -> bool:
    try:
        sorted(_part(item, key) for item in items)
    except TypeError:
        return False
    return True


def _is_sorted(items: list[Value], key: Key, reverse: bool) -> bool:
    parts = [_part(item, key) for item in (reversed(items) if reverse else items)]
    try:
        return all(a <= b for a, b in pairwise(parts))
    except TypeError:
        return False


def _is_rectangular(rows: list[Value]) -> bool:
    return len(set(map(len, rows))) <= 1


def _is_permutation(items: list[Value], first: int) -> bool:
    is_numeric = all(type(item) is int for item in items)
    return is_numeric and sorted(items) == [*range(first, first + len(items))]
