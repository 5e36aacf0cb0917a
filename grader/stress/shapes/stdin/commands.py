"""Invariants of the order of commands."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any

from grader.stress.shapes.stdin.evidence import ENOUGH, ListEvidence, firm_if
from grader.stress.shapes.stdin.grammar import (
    Alternatives,
    FieldRow,
    InputField,
)
from grader.stress.shapes.stdin.invariants import (
    Invariant,
    RowInvariant,
)


@dataclass(eq=False)
class NeverAhead(RowInvariant):
    """One command never outnumbers another, as `pop` and `push`. If not `counted`, it only
    never comes before the first of the other."""

    key: InputField
    later: str
    earlier: str
    counted: bool

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        if row.get(self.key) != self.later:
            return True
        return tally[self.earlier] > (tally[self.later] if self.counted else 0)

    def note(self, row: FieldRow, tally: Counter[Any]) -> None:
        tally[row.get(self.key)] += 1


@dataclass(eq=False)
class NeverEmpty(RowInvariant):
    """A command comes only while more was added than removed, as `top` on a stack."""

    key: InputField
    command: str
    adding: str
    removing: str

    def allows(self, row: FieldRow, tally: Counter[Any]) -> bool:
        return row.get(self.key) != self.command or tally[self.adding] > tally[self.removing]

    def note(self, row: FieldRow, tally: Counter[Any]) -> None:
        tally[row.get(self.key)] += 1


def command_invariants(evidence: ListEvidence) -> Iterator[Invariant]:
    """Yield what the order of the commands has in common in all these lists."""
    for part in evidence.repetition.body:
        if not isinstance(part, Alternatives):
            continue
        uses = Counter(key for column in evidence.columns(part.key) for key in column)
        for later, earlier in permutations(part.branches, 2):
            candidates = (
                NeverAhead(part.key, later, earlier, counted) for counted in (True, False)
            )
            if not (kept := next(filter(evidence.keeps, candidates), None)):
                continue
            # What comes first in every test is more likely needed than what comes second.
            is_first = all(column[0] == earlier for column in evidence.columns(part.key))
            yield firm_if(is_first or len(evidence.lists) >= ENOUGH, kept)
            if kept.counted and is_first and uses[later] > 1:
                others = (key for key in part.branches if key not in (earlier, later))
                needing = (NeverEmpty(part.key, key, earlier, later) for key in others)
                yield from filter(evidence.keeps, needing)
