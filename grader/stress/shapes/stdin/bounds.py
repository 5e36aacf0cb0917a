"""Finding the bounds that earlier fields put on a field: K <= N, l <= r, a row of M characters."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from itertools import combinations_with_replacement, permutations
from operator import ge, le
from typing import Any

from grader.stress.shapes.stdin.evidence import CHANCE, ENOUGH, firm_if
from grader.stress.shapes.stdin.grammar import (
    POSITION,
    FieldRow,
    FieldTerm,
    InputField,
    RowList,
    same,
)
from grader.stress.shapes.stdin.invariants import Bound
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain
from grader.stress.shapes.stdin.words import WordDomain

_MOST_COMBINED = 4  # Only the first fields in scope are tried in products and differences.


class BoundFinder:
    """Finds the bounds of one field. `counts` are the fields that count lists."""

    def __init__(
        self,
        field: InputField,
        lists: Sequence[RowList],
        domains: Mapping[InputField, Domain],
        counts: Set[InputField],
        tests: int,
    ) -> None:
        self._has_many_tests = tests >= ENOUGH
        self._field, self._lists, self._domains, self._counts = field, lists, domains, counts
        self._domain = domains[field]
        self._of_length = isinstance(self._domain, WordDomain)
        self._rows: list[FieldRow] = []
        self._extremes: list[FieldRow] = []  # Enough to compare with a field outside the list.
        for found in lists:
            if rows := [row for row in found.rows if field in row]:
                self._rows += rows
                self._extremes += [min(rows, key=self._size), max(rows, key=self._size)][
                    : len(rows)
                ]

    def _size(self, row: FieldRow) -> Any:
        return len(row[self._field]) if self._of_length else row[self._field]

    def bounds(self, scope: Sequence[InputField]) -> Iterator[Bound]:
        if not self._rows or not isinstance(self._domain, NumberDomain | WordDomain):
            return
        for other in scope:
            yield from self._by_field(other)
        if len(self._rows) >= len(self._lists) + ENOUGH:
            yield from self._by_position()
        integers = [f for f in scope if not self._numbers(f).decimals][:_MOST_COMBINED]
        terms = [FieldTerm(name, (f,)) for f in integers for name in ("twice", "half", "pairs")]
        terms += [FieldTerm("product", pair) for pair in combinations_with_replacement(integers, 2)]
        terms += [FieldTerm("difference", p, d) for p in permutations(integers, 2) for d in (0, 1)]
        for term in terms:
            yield from self._by_formula(term)

    def _numbers(self, field: InputField) -> NumberDomain:
        domain = self._domains[field]
        assert isinstance(domain, NumberDomain)
        return domain

    def _range(self) -> tuple[Any, Any]:
        if isinstance(self._domain, WordDomain):
            return self._domain.shortest, self._domain.longest
        return self._numbers(self._field).low, self._numbers(self._field).high

    def _bound(self, term: FieldTerm, is_upper: bool, is_firm: bool = True) -> Bound:
        return firm_if(is_firm, Bound(self._field, term, is_upper, self._of_length))

    def _rows_for(self, fields: Sequence[InputField]) -> list[FieldRow]:
        return self._rows if any(field in self._rows[0] for field in fields) else self._extremes

    def _by_field(self, other: InputField) -> Iterator[Bound]:
        rows = self._rows_for([other])
        gaps = [self._size(row) - row[other] for row in rows]
        least, most = min(gaps), max(gaps)
        varies = len({row[other] for row in rows}) > 1
        if least == most and abs(most) <= 1 and (varies or (most == 0 and len(self._rows) > 1)):
            yield from (self._bound(same(other, int(most)), upper) for upper in (True, False))
            return
        if self._of_length and varies and most == 0 and len(set(self._range())) > 1:
            yield self._bound(same(other), True)
        if self._of_length and varies and least in (0, 1):  # The number may be a place in it.
            yield self._bound(same(other, int(least)), False, self._is_clear(rows, other, ge))
        if self._of_length or not (varies or 0 in gaps or -1 in gaps):
            return
        (low, high), theirs = self._range(), self._numbers(other)
        are_integers = not (theirs.decimals or self._numbers(self._field).decimals)
        is_count = are_integers and not self._counts.isdisjoint((other, self._field))
        # The values of a list that reach an earlier number are most likely vertices or places.
        is_count |= are_integers and other not in rows[0] and most in (0, -1)
        is_strict = self._is_strict(gaps) or (is_count and other in rows[0])
        if high > theirs.low:
            if most <= 0:
                yield self._bound(same(other), True, is_count or self._is_clear(rows, other, le))
            elif most == 1 and other in self._counts and gaps.count(1) > 1:
                yield self._bound(same(other, 1), True)
        if high >= theirs.low and most <= -1 and are_integers:
            yield self._bound(same(other, -1), True, (is_count and low <= 0) or is_strict)
        if low < theirs.high and varies:
            if least >= 0:
                yield self._bound(same(other), False, self._is_clear(rows, other, ge))
            elif least == -1 and is_count and self._field in self._counts:
                yield self._bound(same(other, -1), False, self._has_many_tests)
        if low <= theirs.high and varies and least >= 1 and are_integers:
            yield self._bound(same(other, 1), False, self._is_strict(gaps))

    def _is_clear(
        self, rows: Sequence[FieldRow], other: InputField, keeps: Callable[[Any, Any], bool]
    ) -> bool:
        """Tell whether the bound would have broken, had the values been paired at random."""
        is_reached = any(self._size(row) == row[other] for row in rows)
        if self._has_many_tests or (is_reached and len(rows) >= 4 and self._range()[0] >= 0):
            return True
        some = rows[:: 1 + len(rows) // 30]
        share = sum(keeps(self._size(a), b[other]) for a in some for b in some) / len(some) ** 2
        return share ** len(rows) < CHANCE

    def _is_strict(self, gaps: Sequence[float]) -> bool:
        """Tell whether two fields are so often close that they would have been equal."""
        return self._has_many_tests or sum(abs(gap) == 1 for gap in gaps) >= 4

    def _by_position(self) -> Iterator[Bound]:
        """Find the bounds of a parent in a tree, or of a row's own number."""
        gaps = [self._size(row) - row[POSITION] for row in self._rows]
        least, most = min(gaps), max(gaps)
        if isinstance(most, int) and -1 <= most <= 2 and self._range()[1] > 2:
            yield self._bound(same(POSITION, most), True)
        if isinstance(least, int) and 0 <= least <= 2 and gaps.count(least) > len(self._lists):
            yield self._bound(same(POSITION, least), False)

    def _by_formula(self, term: FieldTerm) -> Iterator[Bound]:
        """Keep a formula only if the field reaches it, since so many would hold by chance."""
        reached, telling = set(), set()
        is_exact = True
        for row in self._rows_for(term.fields):
            gap = self._size(row) - (limit := term.of(row))
            if gap > 0:
                return
            if gap == 0:
                reached.add(limit)
                if limit > 1 and all(1 != row[field] != limit for field in term.fields):
                    telling.add(limit)
            is_exact = is_exact and gap == 0
        if is_exact and len(reached) > 1:
            yield from (self._bound(term, is_upper) for is_upper in (True, False))
        elif not self._of_length and len(telling) >= (1 if term.formula == "pairs" else 2):
            yield self._bound(term, True, len(telling) > 1 or self._has_many_tests)
