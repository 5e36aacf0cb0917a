"""Drawing inputs from what was learnt."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from math import ceil, inf
from typing import Any

from grader.stress.shapes.stdin.grammar import (
    POSITION,
    Alternatives,
    FieldRow,
    FieldTerm,
    InputField,
    Part,
    Repetition,
    RowList,
    Sentinel,
    new_row,
)
from grader.stress.shapes.stdin.invariants import (
    Bound,
    Invariant,
    KnownValue,
    ListPlan,
    RowInvariant,
)
from grader.stress.shapes.stdin.model import InputModel
from grader.stress.shapes.stdin.numbers import DrawStyle, NumberDomain
from grader.stress.shapes.stdin.words import WordDomain

_ROW_TRIES = 12
_MOST_RETRIES = 200  # Of rows in one input, besides a few for each row that was kept.


class DeadEndError(Exception):
    """The values drawn so far leave none for a later field."""


class DrawingRules:
    """A model's invariants, with or without some soft ones, sorted by when they apply."""

    def __init__(self, model: InputModel, dropped: Set[Invariant] = frozenset()) -> None:
        self.bounds: dict[InputField, list[Bound]] = defaultdict(list)
        self.known: dict[InputField, KnownValue] = {}
        self.of_rows: dict[Repetition, list[RowInvariant]] = defaultdict(list)
        self.of_lists: dict[Repetition, list[Invariant]] = defaultdict(list)
        for repetition, invariants in model.invariants.items():
            for invariant in invariants:
                if invariant in dropped:
                    continue
                if isinstance(invariant, Bound):
                    self.bounds[invariant.field].append(invariant)
                elif isinstance(invariant, KnownValue):
                    self.known[invariant.field] = invariant
                else:
                    self.of_lists[repetition].append(invariant)
                    if isinstance(invariant, RowInvariant):
                        self.of_rows[repetition].append(invariant)


class InputDrawer:
    """Makes one try at an input. `sizes` sets some counts, and the lengths of lists or words."""

    def __init__(
        self,
        model: InputModel,
        rules: DrawingRules,
        style: DrawStyle,
        most_rows: int,
        sizes: Mapping[object, int],
    ) -> None:
        self._model, self._rules, self._style, self._sizes = model, rules, style, sizes
        self._rows_left = most_rows
        self._retries_left = _MOST_RETRIES

    def draw(self) -> bytes:
        """Return an input that most likely keeps the invariants, or raise DeadEndError."""
        outer = new_row({}, 0)
        self._list(self._model.root, outer)
        return self._model.write(outer[self._model.root][0])

    def _list(self, repetition: Repetition, outer: FieldRow) -> None:
        count = self._length(repetition, outer)
        self._rows_left -= count
        if count < 0 or self._rows_left < 0:
            raise DeadEndError
        rows: list[FieldRow] = []
        outer[repetition] = rows
        invariants = self._rules.of_lists[repetition]
        plan = ListPlan(outer, count, self._style, lambda f: self._range(repetition, f, outer), {})
        for invariant in invariants:
            invariant.plan(plan)
        tallies: list[tuple[RowInvariant, Counter[Any]]] = [
            (invariant, Counter()) for invariant in self._rules.of_rows[repetition]
        ]
        for position in range(count):
            rows.append(row := self._row(repetition, plan, position, tallies))
            for invariant, tally in tallies:
                invariant.note(row, tally)
        for invariant in invariants:
            invariant.arrange(RowList(outer, rows), self._style)

    def _length(self, repetition: Repetition, outer: FieldRow) -> int:
        if isinstance(repetition.end, FieldTerm):
            return int(repetition.end.of(outer))
        if repetition in self._sizes:
            return self._sizes[repetition]
        lengths = self._model.lengths[repetition]
        return lengths[(self._style.count(lengths[0], lengths[-1]) - lengths[0]) // lengths.step]

    def _row(
        self,
        repetition: Repetition,
        plan: ListPlan,
        position: int,
        tallies: Sequence[tuple[RowInvariant, Counter[Any]]],
    ) -> FieldRow:
        self._retries_left += 3
        spread = self._style.spread
        for tried in range(_ROW_TRIES):
            row = new_row(plan.outer, position)
            for field, values in plan.columns.items():
                if position < len(values):
                    row[field] = values[position]
            try:
                self._parts(repetition.body, row)
            except DeadEndError:
                if self._retries_left < 0 or self._rows_left < 0:
                    raise
            else:
                if all(one.allows(row, tally) for one, tally in tallies) and not (
                    isinstance(repetition.end, Sentinel) and self._looks_last(repetition, row)
                ):
                    self._style.spread = spread
                    return row
            self._retries_left -= 1
            if tried >= 2:  # The small values may be used up.
                self._style.spread = self._style.rng.random()
        raise DeadEndError

    def _looks_last(self, repetition: Repetition, row: FieldRow) -> bool:
        fields = [field for field in self._model.fields[repetition] if field in row]
        tokens = [self._model.domains[field].spell(row[field]) for field in fields]
        return isinstance(end := repetition.end, Sentinel) and all(tokens) and end.is_at(tokens)

    def _parts(self, parts: Sequence[Part], row: FieldRow) -> None:
        for part in parts:
            if isinstance(part, InputField):
                if part not in row:
                    row[part] = self._value(part, row)
            elif isinstance(part, Repetition):
                self._list(part, row)
            elif isinstance(part, Alternatives):
                row[part.key] = self._value(part.key, row)
                self._parts(part.branches[row[part.key]], row)

    def _value(self, field: InputField, row: FieldRow) -> Any:
        domain, style = self._model.domains[field], self._style
        low, high = -inf, inf
        for bound in self._rules.bounds[field]:
            if bound.is_upper:
                high = min(high, bound.term.of(row))
            else:
                low = max(low, bound.term.of(row))
        if field in self._rules.known:
            choices = self._rules.known[field].choices(row)
            value = style.rng.choice(choices) if choices else None
        elif isinstance(domain, NumberDomain):
            if field in self._sizes or field in self._model.counts:
                value = self._count(field, domain, *domain.units(low, high))
            elif self._is_a_parameter(field, domain):
                value = domain.nearest(int(domain.high), *domain.units())
            else:
                value = domain.draw_between(style, low, high)
        elif isinstance(domain, WordDomain) and (low == high or field in self._sizes):
            value = domain.of_length(style, int(low) if low == high else self._sizes[field])
        elif isinstance(domain, WordDomain) and (low > domain.shortest or high < domain.longest):
            least, most = int(max(low, domain.shortest)), int(min(high, domain.longest))
            value = domain.of_length(style, style.count(least, most)) if least <= most else None
        else:
            value = domain.draw(style)
        if value is None:
            raise DeadEndError
        return value

    def _is_a_parameter(self, field: InputField, domain: NumberDomain) -> bool:
        """Tell whether, in an input of a given size, it is a free number that the time may depend
        on too, as a knapsack's capacity is. Drawn at random, it would hide how the time grows."""
        is_free = field in self._model.root.body and not self._rules.bounds[field]
        is_natural = not domain.decimals and domain.low >= 0
        return is_free and is_natural and any(each in self._sizes for each in self._model.counts)

    def _count(self, field: InputField, domain: NumberDomain, low: int, high: int) -> int | None:
        if low > high:
            return None
        wanted = self._sizes[field] if field in self._sizes else self._style.count(low, high)
        return domain.nearest(min(max(wanted, low), high), low, high)

    def _range(self, repetition: Repetition, field: InputField, outer: FieldRow) -> range:
        domain = self._model.domains[field]
        if not isinstance(domain, NumberDomain) or field not in repetition.body:
            return range(0)
        low, high = domain.low, domain.high
        inner = {POSITION, *self._model.fields[repetition]}
        for bound in self._rules.bounds[field]:
            if bound.term.fields == (POSITION,) and not bound.is_upper:
                continue  # It follows from the list being sorted.
            if not inner.isdisjoint(bound.term.fields):
                return range(0)
            limit = bound.term.of(outer)
            low, high = (low, min(high, limit)) if bound.is_upper else (max(low, limit), high)
        is_free = not domain.decimals and field not in self._rules.known
        return domain.integers(ceil(low), int(high)) if is_free else range(0)
