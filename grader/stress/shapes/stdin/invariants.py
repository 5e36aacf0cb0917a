"""What the rows of a list may have in common, and how to draw rows that keep it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import ge, gt, le, lt
from typing import Any

from grader.stress.shapes.stdin.grammar import FieldRow, FieldTerm, InputField, Repetition, RowList
from grader.stress.shapes.stdin.keywords import is_date
from grader.stress.shapes.stdin.numbers import DrawStyle, NumberDomain


@dataclass
class ListPlan:
    """Values chosen for whole columns of a list, before its rows are drawn."""

    outer: FieldRow
    count: int
    style: DrawStyle
    range_of: Callable[[InputField], range]  # The integers that a field may have in any row.
    columns: dict[InputField, list[Any]]


class Invariant(ABC):
    """Something that holds for a list in every test. It is `firm` unless that may be chance."""

    firm = True

    @property
    def bars_ties(self) -> bool:
        """Tell whether all it asks is that some values differ."""
        return False

    @abstractmethod
    def holds(self, found: RowList) -> bool: ...

    def plan(self, plan: ListPlan) -> None:
        """Choose values before the rows are drawn, where chance would seldom keep this."""
        return

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        """Change rows that were drawn, so that they keep this."""
        return


class RowInvariant(Invariant):
    """One that each row keeps or breaks, given a `tally` of the rows before it."""

    @abstractmethod
    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool: ...

    def note(self, row: FieldRow, tally: Counter[Any]) -> None:
        return

    def holds(self, found: RowList) -> bool:
        tally: Counter[Any] = Counter()
        for row in found.rows if found.whole else found.rows[:-1]:
            if not self.allows(row, tally):
                return False
            self.note(row, tally)
        return True


@dataclass(eq=False)
class Bound(Invariant):
    """A number, or the length of a word, is at most or at least what earlier fields give."""

    field: InputField
    term: FieldTerm
    is_upper: bool
    of_length: bool = False

    @property
    def bars_ties(self) -> bool:
        return self.term.formula == "same" and self.term.offset == (-1 if self.is_upper else 1)

    def holds(self, found: RowList) -> bool:
        field, limit, keeps = self.field, self.term.of, le if self.is_upper else ge
        for row in found.rows:
            if field in row and not keeps(
                len(row[field]) if self.of_length else row[field], limit(row)
            ):
                return False
        return True


@dataclass(eq=False)
class Unequal(RowInvariant):
    """A field differs from a term, such as zero or an edge's other end."""

    field: InputField
    term: FieldTerm

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        return self.field not in row or row[self.field] != self.term.of(row)


@dataclass(eq=False)
class UnequalGroups(RowInvariant):
    """Two groups of a row's fields differ, such as two names or a segment's two ends."""

    one: Sequence[InputField]
    other: Sequence[InputField]
    bars_ties = True

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        return self.other[-1] not in row or any(
            row[a] != row[b] for a, b in zip(self.one, self.other, strict=True)
        )


@dataclass(eq=False)
class CalendarDate(RowInvariant):
    """Three fields are a day that exists."""

    fields: Sequence[InputField]
    order: Sequence[int]

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        return self.fields[-1] not in row or is_date([row[f] for f in self.fields], self.order)


@dataclass(eq=False)
class Distinct(RowInvariant):
    """No two rows agree in these fields, even in another order if `unordered`."""

    fields: Sequence[InputField]
    unordered: bool = False
    bars_ties = True

    def _key(self, row: FieldRow) -> object:
        values = [row.get(field) for field in self.fields]
        return frozenset(values) if self.unordered else tuple(values)

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        return self._key(row) not in tally

    def note(self, row: FieldRow, tally: Counter[Any]) -> None:
        if self.fields[-1] in row:
            tally[self._key(row)] = 1

    def plan(self, plan: ListPlan) -> None:
        field = self.fields[0]
        if len(self.fields) == 1 and field not in plan.columns:
            values = plan.range_of(field)[: 1 << 40]
            if plan.count <= len(values) and (plan.count > 20 or len(values) < 3 * plan.count):
                plan.columns[field] = plan.style.rng.sample(values, plan.count)


@dataclass(eq=False)
class Ordered(Invariant):
    """The values of these fields, row after row, never fall, or never rise if `falling`."""

    fields: Sequence[InputField]
    falling: bool
    strict: bool = False
    moves_rows: bool = False  # Other columns are tied to this one, and are not themselves sorted.

    def holds(self, found: RowList) -> bool:
        keeps = (gt if self.strict else ge) if self.falling else (lt if self.strict else le)
        values = (row[field] for row in found.rows for field in self.fields if field in row)
        return all(keeps(a, b) for a, b in pairwise(values))

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        if self.moves_rows:
            found.rows.sort(key=lambda row: row[self.fields[0]], reverse=self.falling)
            return
        places = [(row, field) for row in found.rows for field in self.fields if field in row]
        values = sorted((row[field] for row, field in places), reverse=self.falling)
        for (row, field), value in zip(places, values, strict=True):
            row[field] = value


@dataclass(eq=False)
class FixedEnd(Invariant):
    """A list's first value, at `place` 0, or its last, at -1, is what a term gives."""

    field: InputField
    place: int
    term: FieldTerm

    def holds(self, found: RowList) -> bool:
        if not found.rows or (self.place and not found.whole):
            return True
        return found.rows[self.place].get(self.field) in (None, self.term.of(found.outer))

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        if self.holds(found):
            return
        end, value = found.rows[self.place], self.term.of(found.outer)
        if other := next((row for row in found.rows if row.get(self.field) == value), None):
            other[self.field] = end[self.field]
        end[self.field] = value


@dataclass(eq=False)
class ColumnSum(Invariant):
    """A column adds up to a term: to at most that if `sign` is 1, and at least that if -1."""

    field: InputField
    domain: NumberDomain
    term: FieldTerm
    sign: int

    def _missing(self, found: RowList) -> int:
        missing = self.term.of(found.outer) - sum(found.column(self.field))
        return int(round(missing * self.domain.scale))  # noqa: RUF046

    def holds(self, found: RowList) -> bool:
        if not found.whole:
            return True
        missing = self._missing(found)
        return missing * self.sign >= 0 if self.sign else missing == 0

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        if self.holds(found):
            return
        missing, (low, high), scale = self._missing(found), self.domain.units(), self.domain.scale
        rows = [row for row in found.rows if self.field in row]
        for row in style.rng.sample(rows, len(rows)):
            before = round(row[self.field] * scale)
            after = min(max(before + missing, low), high)
            row[self.field] = after / scale if self.domain.decimals else after
            missing -= after - before


@dataclass(eq=False)
class KnownValue(Invariant):
    """A field repeats a value that another has had, in an earlier list or an earlier row."""

    field: InputField
    sources: Sequence[InputField]
    repetition: Repetition

    def choices(self, row: FieldRow) -> list[Any]:
        rows = row[self.repetition]
        rows = rows if len(rows) <= 64 else rows[:64]
        return [other[f] for other in rows for f in self.sources if f in other and other is not row]

    def holds(self, found: RowList) -> bool:
        earlier = found.outer[self.repetition]
        is_same_list = earlier is found.rows
        known = set() if is_same_list else {row.get(f) for row in earlier for f in self.sources}
        for row in found.rows:
            if self.field in row and row[self.field] not in known:
                return False
            if is_same_list:
                known.update(map(row.get, self.sources))
        return True


@dataclass(eq=False)
class EqualLengths(Invariant):
    """The words of a list are as long as each other, though no field says how long."""

    field: InputField

    def holds(self, found: RowList) -> bool:
        return len(set(map(len, found.column(self.field)))) <= 1

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        length = min(map(len, found.column(self.field)), default=0)
        for row in found.rows:
            if self.field in row:
                row[self.field] = row[self.field][:length]
