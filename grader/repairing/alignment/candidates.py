"""Gathers the patches that donors suggest for one program, and puts a cost on each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import log2, sqrt
from statistics import fmean

from grader.repairing.alignment.comparison import Comparison
from grader.repairing.alignment.differences import StatementDifference, changed_lines, combine
from grader.repairing.alignment.element_loops import across_loop_styles
from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import renamings
from grader.repairing.alignment.outline import ProgramOutline
from grader.repairing.edits import Edit, Patch

_SMALL = 3  # Lines. Differences are combined up to this size.
_COMBINED = 7  # How many of a donor's differences are tried in pairs and triples.
_COMBINED_ACROSS = 12  # Likewise for the best differences of all donors, in pairs.
_MAX_REPEATED_WORK = 1000  # A longer comparison is not made again under other renamings.
_SEARCHED_THROUGH = 12  # The nearest donors also give statements from other places.

# What is added to the cost of a patch, by where it comes from.
_WHOLE = -1.5  # All the differences from a donor: it is as right as the donor.
_NEARLY_WHOLE = -0.5
_GROUP = -0.3  # All those of one function, or of the types, or of the strings.
_PART = 0.4  # Of a statement's difference.
_ACROSS_DONORS = 0.4
_SECOND_RENAMING = 0.5
_UNALIGNED = 0.7


@dataclass(slots=True)
class _Candidate:
    differences: Sequence[StatementDifference]
    lines: int
    doubt: float  # How far it is from what one donor plainly suggests.
    voters: set[ProgramOutline] = field(default_factory=set)


class Candidates:
    def __init__(self, student: ProgramOutline) -> None:
        self.work = 0
        self._student = student
        self._layout = StudentLayout(student)
        self._found: dict[tuple[Edit, ...], _Candidate] = {}
        self._given: set[tuple[Edit, ...]] = set()
        self._shapes: Counter[int] = Counter()
        self._donors: list[ProgramOutline] = []
        self._comparisons: list[tuple[Comparison, ProgramOutline, float]] = []

    def compare(self, donor: ProgramOutline) -> None:
        self._donors.append(donor)
        self._shapes.update(donor.shapes)
        found = renamings(self._student, donor)
        if across := across_loop_styles(found[0]):
            found.insert(0, across)
        comparisons = [Comparison(found[0], self._layout)]
        if comparisons[0].differences and comparisons[0].work < _MAX_REPEATED_WORK:
            comparisons += [Comparison(renaming, self._layout) for renaming in found[1:]]
        comparisons.sort(key=lambda one: sum(4 + d.size for d in one.differences))
        for rank, comparison in enumerate(comparisons):
            self.work += comparison.work + len(donor.tokens) // 5
            self._comparisons.append((comparison, donor, _SECOND_RENAMING if rank else 0.0))

    def take(self) -> list[Patch]:
        """Return the patches that have not been given yet, the cheapest first."""
        for comparison, donor, doubt in self._comparisons:
            self._add_all(comparison, donor, doubt)
        self._comparisons.clear()
        self._add_pairs_across_donors()
        patches = [
            Patch(edits, self._cost(candidate), _is_borrowed(edits, candidate.differences))
            for edits, candidate in self._found.items()
            if edits not in self._given
        ]
        self._given.update(self._found)
        return sorted(patches, key=lambda patch: patch.cost)

    def _add_all(self, comparison: Comparison, donor: ProgramOutline, doubt: float) -> None:
        small = []
        for difference in comparison.differences:
            single = self._add(comparison.completed([difference]), donor, doubt)
            if single and single.lines <= _SMALL:
                small.append((difference, single.lines))
            for part in difference.parts:
                self._add([part], donor, doubt + _PART)
        if comparison.is_complete:
            self._add(comparison.differences, donor, _WHOLE)
            # A special case that the student handles apart is mostly harmless, and dear to remove.
            kept = [one for one in comparison.differences if not _removes_special_case(one)]
            self._add(kept, donor, _NEARLY_WHOLE)
            for group in comparison.groups:
                self._add(comparison.completed(group), donor, doubt + _GROUP)
        self._add([*_literals(comparison.differences)], donor, doubt + _GROUP)
        if doubt or not comparison.differences:
            return
        if self._donors.index(donor) < _SEARCHED_THROUGH:
            for difference in comparison.unaligned():
                for one in (difference, *difference.parts):
                    self._add([one], donor, _UNALIGNED)
        best = sorted(small, key=lambda one: self._innocence(one[0]))[:_COMBINED]
        best = [one for one in small if one in best]
        for chosen in (*combinations(best, 2), *combinations(best, 3)):
            if sum(lines for _, lines in chosen) <= _SMALL + 1:
                self._add(comparison.completed([one for one, _ in chosen]), donor, 0)

    def _add_pairs_across_donors(self) -> None:
        singles = [c for c in self._found.values() if len(c.differences) == 1 and c.lines < _SMALL]
        best = sorted(singles, key=self._cost)[:_COMBINED_ACROSS]
        for one, other in combinations(best, 2):
            pair = [*one.differences, *other.differences]
            if pair[0].own and pair[0].own is pair[1].own:
                continue
            # The order of two insertions at one place is known only within one donor.
            if {e.start for e in pair[0].edits}.isdisjoint(e.start for e in pair[1].edits):
                self._add(pair, None, _ACROSS_DONORS)

    def _add(
        self, differences: Sequence[StatementDifference], donor: ProgramOutline | None, doubt: float
    ) -> _Candidate | None:
        edits = tuple(combine(differences, self._layout) or ())
        if not edits:
            return None
        if not (candidate := self._found.get(edits)):
            lines = changed_lines(self._student.source, edits)
            candidate = self._found[edits] = _Candidate(differences, lines, doubt)
        candidate.doubt = min(candidate.doubt, doubt)
        if donor:
            candidate.voters.add(donor)
        return candidate

    def _innocence(self, difference: StatementDifference) -> float:
        """Score a difference: low if it is small, and no donor has what it takes away."""
        own = difference.own
        shared = self._shapes[own.shape] / len(self._donors) if own else 0.1
        return 0.2 * log2(max(difference.size, 1)) + sqrt(shared)

    def _cost(self, candidate: _Candidate) -> float:
        lines = max(candidate.lines, 1)
        size = 0.3 * min(lines, _SMALL + 1) + 0.4 * log2(lines)
        innocence = fmean(map(self._innocence, candidate.differences))
        support = 0.2 * log2(len(candidate.voters) or 1)
        cost = 1.3 + size + innocence + candidate.doubt - support
        return max(cost, 0.6 + 0.15 * cost)


def _is_borrowed(edits: Sequence[Edit], differences: Sequence[StatementDifference]) -> bool:
    """A removal may write `pass`, or move the student's own lines, and borrows nothing by that."""
    only_removes = all(one.own and not one.its for one in differences)
    return not only_removes and any(edit.text for edit in edits)


def _literals(differences: Sequence[StatementDifference]) -> Iterator[StatementDifference]:
    """Yield the changes of strings alone: a wrong output format is often wrong in many places."""
    for difference in differences:
        yield from (one for one in difference.parts or [difference] if one.is_literal)


def _removes_special_case(difference: StatementDifference) -> bool:
    return any(one.kind in ("if", "elif") and one.always_jumps for one in difference.removes)
