"""Making an input simpler: fewer rows, then fewer vertices, then smaller values."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from grader.stress.shapes.stdin.grammar import (
    POSITION,
    FieldRow,
    FieldTerm,
    InputField,
    Lists,
    Repetition,
    RowList,
)
from grader.stress.shapes.stdin.invariants import Bound
from grader.stress.shapes.stdin.model import InputModel
from grader.stress.shapes.stdin.numbers import NumberDomain

_MOST_PLACES = 24  # Of one length, at which rows are removed from a list.


class InputSimplifier:
    """Yields simpler inputs, which may break an invariant.

    Each has fewer rows, or as many and one value simpler and none less so. So shrinking ends."""

    def __init__(self, model: InputModel) -> None:
        self._model = model
        self._bounds: dict[InputField, dict[InputField, Bound]] = {}  # By limit, then by field.
        for invariants in model.invariants.values():
            for bound in invariants:
                if not isinstance(bound, Bound) or bound.term.formula != "same":
                    continue
                if bound.is_upper and bound.firm:
                    self._bounds.setdefault(bound.term.fields[0], {})[bound.field] = bound

    def candidates(self, lists: Lists) -> Iterator[bytes]:
        top = lists[self._model.root][0].rows[0]
        for path, row in list(_rows(top, ())):
            for key, value in row.items():
                if key in self._model.counts and isinstance(key, InputField):
                    yield from self._with_less(top, path, key, value)
                elif key in self._model.lengths:
                    for start, stop in _stretches(len(value)):
                        row[key] = value[:start] + value[stop:]
                        yield self._model.write(top)
                    row[key] = value
        for repetition, found in lists.items():
            for field in self._model.fields[repetition]:
                for one in found:
                    yield from self._with_simpler_column(top, field, one)
        yield from self._with_simpler_ties(top)
        for _, row in _rows(top, ()):
            for key, value in row.items():
                if isinstance(key, InputField) and key is not POSITION:
                    yield from self._with_simpler_value(top, [(row, key)], value)

    def _with_less(
        self, top: FieldRow, path: "_Path", count: InputField, value: int
    ) -> Iterator[bytes]:
        domain = self._model.domains[count]
        least = domain.low if isinstance(domain, NumberDomain) else 0
        for start, stop in _stretches(value):
            if value - (stop - start) < least:
                continue
            for renumber in (True, False) if count in self._bounds else (False,):
                row = copy = _copied(top, top.outer)
                for repetition, position in path:
                    row = row[repetition][position]
                row[count] = value - (stop - start)
                with suppress(LookupError):
                    self._remove(row, count, range(start, stop), renumber)
                    self._trim(row)
                    yield self._model.write(copy)

    def _remove(self, row: FieldRow, count: InputField, gone: range, renumber: bool) -> None:
        """Remove some of what a field counts: rows, characters, and vertices with their edges."""
        for field, bound in self._bounds.get(count, {}).items():
            if field not in row:
                continue
            if bound.of_length:
                row[field] = row[field][: gone.start] + row[field][gone.stop :]
            elif renumber and field not in self._model.counts:
                row[field] = _renumbered(row[field], gone, self._first(field))
            else:
                row[field] = min(row[field], bound.term.of(row))
        for key, rows in row.items():
            if not isinstance(key, Repetition):
                continue
            end = key.end if isinstance(key.end, FieldTerm) and key.end.formula == "same" else None
            if end and end.fields[0] is count:
                start = max(0, gone.start + min(end.offset, 0))
                del rows[start : start + len(gone)]
            elif renumber and (end or key in self._model.lengths):
                kept = [inner for inner in rows if not self._mentions(inner, count, gone)]
                if end and end.fields[0] in row:
                    row[end.fields[0]] -= len(rows) - len(kept)
                rows[:] = kept
            for inner in rows:
                self._remove(inner, count, gone, renumber)

    def _first(self, field: InputField) -> int:
        domain = self._model.domains[field]
        return 0 if isinstance(domain, NumberDomain) and domain.low <= 0 else 1

    def _mentions(self, row: FieldRow, count: InputField, gone: range) -> bool:
        return any(
            field in row and not bound.of_length and row[field] - self._first(field) in gone
            for field, bound in self._bounds[count].items()
        )

    def _trim(self, row: FieldRow) -> None:
        """Cut each list to the length that its count now gives."""
        for key, rows in row.items():
            if isinstance(key, Repetition):
                if isinstance(key.end, FieldTerm):
                    del rows[max(0, key.end.of(row)) :]
                for position, inner in enumerate(rows):
                    inner[POSITION] = position
                    self._trim(inner)

    def _with_simpler_column(
        self, top: FieldRow, field: InputField, found: RowList
    ) -> Iterator[bytes]:
        """Replace a column's numbers by their ranks, which keeps their order and their ties."""
        domain = self._model.domains[field]
        rows = [row for row in found.rows if field in row]
        if not isinstance(domain, NumberDomain) or field in self._model.counts or len(rows) < 2:
            return
        before = found.column(field)
        first = max(1, -int(-domain.low // 1))
        ranks = {
            v: first + rank for rank, v in enumerate(sorted({v for v in before if v >= first}))
        }
        after = [ranks.get(value, value) for value in before]
        if after != before and all(new <= old for new, old in zip(after, before, strict=True)):
            for values in (after, before):
                for row, value in zip(rows, values, strict=True):
                    row[field] = value
                if values is after:
                    yield self._model.write(top)

    def _with_simpler_ties(self, top: FieldRow) -> Iterator[bytes]:
        """Change equal values together, since the failure may need the tie."""
        places: dict[Any, list[tuple[FieldRow, InputField]]] = {}
        for _, row in _rows(top, ()):
            for key, value in row.items():
                is_value = key in self._model.domains and key not in self._model.counts
                if is_value and isinstance(key, InputField):
                    kind = type(self._model.domains[key])
                    places.setdefault((kind, value), []).append((row, key))
        for (_, value), tied in places.items():
            if len(tied) > 1:
                yield from self._with_simpler_value(top, tied, value)

    def _with_simpler_value(
        self, top: FieldRow, places: list[tuple[FieldRow, InputField]], value: Any
    ) -> Iterator[bytes]:
        before = [row[field] for row, field in places]
        for other in self._model.domains[places[0][1]].simpler(value):
            for row, field in places:
                row[field] = other
            # Another keyword may have other arguments, which the row lacks.
            with suppress(LookupError):
                yield self._model.write(top)
        for (row, field), old in zip(places, before, strict=True):
            row[field] = old


_Path = tuple[tuple[Repetition, int], ...]


def _rows(row: FieldRow, path: _Path) -> Iterator[tuple[_Path, FieldRow]]:
    yield path, row
    for key, rows in row.items():
        if isinstance(key, Repetition):
            for position, inner in enumerate(rows):
                yield from _rows(inner, (*path, (key, position)))


def _copied(row: FieldRow, outer: FieldRow) -> FieldRow:
    copy = FieldRow(row)
    copy.outer = outer
    for key, rows in row.items():
        if isinstance(key, Repetition):
            copy[key] = [_copied(inner, copy) for inner in rows]
    return copy


def _stretches(length: int) -> Iterator[tuple[int, int]]:
    """Yield the stretches to remove from a list, the longest first."""
    if length > 2:
        yield from ((1, length), (0, length - 1))
    width = max(length // 2, min(length, 1))
    while width > 0:
        step = width * (1 + length // width // (_MOST_PLACES if width > 1 else 4 * _MOST_PLACES))
        for stop in range(length, width - 1, -step):
            yield stop - width, stop
        width //= 2


def _renumbered(value: Any, gone: range, first: int) -> Any:
    """Close the gap among the vertices. One that is gone becomes its neighbour."""
    if value - first < gone.start:
        return value
    return max(value - len(gone), gone.start + first - 1, first)
