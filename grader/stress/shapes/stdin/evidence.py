"""What the tests show of a list, and how much it takes to rule out chance."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    InputField,
    Repetition,
    RowList,
)
from grader.stress.shapes.stdin.invariants import (
    Bound,
    Invariant,
)
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain

MOST_FIELDS = 12
ENOUGH = 6  # So many tests that keep a relation are no coincidence.
CHANCE = 0.02  # Nor is what is less likely than this.

_Invariant = TypeVar("_Invariant", bound=Invariant)


def firm_if(is_firm: bool, invariant: _Invariant) -> _Invariant:
    invariant.firm = is_firm
    return invariant


class ListEvidence(NamedTuple):
    """A list of a grammar, with all its rows in the tests."""

    repetition: Repetition
    lists: Sequence[RowList]
    domains: Mapping[InputField, Domain]
    scope: Sequence[InputField]  # The numbers that come before the list.
    earlier: Sequence[Repetition]
    bounds: Sequence[Bound]
    tests: int

    def keeps(self, invariant: Invariant) -> bool:
        return all(map(invariant.holds, self.lists))

    def columns(self, field: InputField) -> list[list[Any]]:
        return [column for found in self.lists if (column := found.column(field))]

    def groups(self) -> Iterator[list[InputField]]:
        """Yield the fields that occur together: the row's own, and each command's."""
        body = self.repetition.body
        branches = [
            b for part in body if isinstance(part, Alternatives) for b in part.branches.values()
        ]
        for parts in (body, *branches):
            yield [part for part in parts if isinstance(part, InputField)][:MOST_FIELDS]

    def integers(self, field: InputField) -> NumberDomain | None:
        domain = self.domains[field]
        return domain if isinstance(domain, NumberDomain) and not domain.decimals else None
