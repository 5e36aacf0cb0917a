"""The differences between the student's program and one donor, under one renaming."""

from collections.abc import Iterator
from itertools import islice, pairwise

from grader.repairing.alignment.declarations import declaration_differences, missing_functions
from grader.repairing.alignment.differences import StatementDifference
from grader.repairing.alignment.editor import StatementEditor
from grader.repairing.alignment.layout import StudentLayout
from grader.repairing.alignment.mapping import Renaming
from grader.repairing.alignment.names import Name
from grader.repairing.alignment.pairing import Pair, StatementPairing
from grader.repairing.alignment.statements import Block, Position, Statement

_LEAST_LIKENESS = 0.3
_ALTERNATIVES = 2  # How many of the donor's statements are tried for one of the student's.
_MAX_DIFFERENCES = 100
_MAX_UNALIGNED_PAIRS = 2500


class Comparison:
    def __init__(self, renaming: Renaming, layout: StudentLayout) -> None:
        self._renaming = renaming
        self._pairing = StatementPairing(renaming)
        self._editor = StatementEditor(renaming, layout)
        self._counterparts: dict[Statement, Statement] = {}
        self._variants: list[StatementDifference | None] = []
        found = [*missing_functions(renaming, layout), *declaration_differences(renaming, layout)]
        self.groups = [[*found]]  # The differences of the declarations, and of each function.
        for own, its in renaming.bodies():
            bodies = renaming.student.bodies[own], renaming.donor.bodies[its]
            room = max(_MAX_DIFFERENCES - sum(map(len, self.groups)), 0)
            self.groups.append([*islice(filter(None, self._compare(*bodies)), room)])
        self.differences = [difference for group in self.groups for difference in group]
        # If so, they turn the student's program into the donor.
        self.is_complete = len(self.differences) < _MAX_DIFFERENCES
        self._first_use: dict[Name, StatementDifference] = {}
        for difference in self.differences:
            for name in difference.new_names:
                self._first_use.setdefault(name, difference)

    @property
    def work(self) -> int:
        return self._pairing.comparisons + 5 * len(self.differences)

    def completed(self, chosen: list[StatementDifference]) -> list[StatementDifference]:
        """Add the differences that first set the new variables which the chosen ones use."""
        wanted = [*chosen]
        for difference in wanted:
            firsts = {self._first_use[name] for name in difference.new_names}
            wanted += [first for first in firsts if first not in wanted]
        return sorted(wanted, key=self.differences.index) if len(wanted) > len(chosen) else chosen

    def unaligned(self) -> list[StatementDifference]:
        """List changes that take a statement from elsewhere in the donor, or keep part of one."""
        found = [*self._variants]
        for own, its in self._renaming.bodies():
            mine, theirs = (
                self._renaming.student.statements[own],
                self._renaming.donor.statements[its],
            )
            if len(mine) * len(theirs) <= _MAX_UNALIGNED_PAIRS:
                found += self._replacements(mine, theirs)
                found += self._insertions(mine, theirs)
        return [difference for difference in found if difference and not difference.new_names]

    def _compare(self, own_block: Block, its_block: Block) -> Iterator[StatementDifference | None]:
        pairs = [*_without_lost_starts(self._pairing.pairs(own_block, its_block))]
        before, index = None, 0
        while index < len(pairs):
            own, its = pairs[index]
            index += 1
            if own and its:
                yield from self._compare_pair(own, its)
            elif own:
                yield self._editor.remove(own)
                self._variants.append(self._editor.unwrap(own))
            elif its:
                added = [its]
                while index < len(pairs) and (joined := _goes_with(added[-1], pairs[index])):
                    added.append(joined)
                    index += 1
                after = next((mine for mine, _ in islice(pairs, index, None) if mine), None)
                if its.is_jump and after and after.place is Position.OWN:
                    # What follows would be left as dead code, so the jump comes after it.
                    before, after = [mine for mine, _ in pairs if mine][-1], None
                elif its.previous_branch:
                    branch = (mine for mine, theirs in pairs if theirs is its.previous_branch)
                    before = next(branch, None) or before
                yield self._editor.initialise(its) or self._editor.insert(
                    added, own_block, before, after
                )
            before = own or before

    def _compare_pair(self, own: Statement, its: Statement) -> Iterator[StatementDifference | None]:
        self._counterparts[own] = its
        yield self._editor.rebranch(own, its) if own.kind != its.kind else None
        if not self._pairing.is_same(own, its):
            yield self._editor.replace(own, its)
        if own.body and its.body:
            yield from self._compare(own.body, its.body)

    def _replacements(
        self, mine: list[Statement], theirs: list[Statement]
    ) -> Iterator[StatementDifference | None]:
        pairing = self._pairing
        for own in mine:
            likeness = {
                its: pairing.likeness(own, its)
                for its in theirs
                if its.heads and own.heads and (pairing.can_pair(own, its) or _are_tests(own, its))
            }
            others = [its for its in likeness if its is not self._counterparts.get(own)]
            for its in sorted(others, key=likeness.__getitem__, reverse=True)[:_ALTERNATIVES]:
                if _LEAST_LIKENESS <= likeness[its] < 1 and own.is_jump >= its.is_jump:
                    yield self._editor.replace(own, its)
            for its, score in likeness.items():
                guard = its.block.owner
                if score < 1 or not guard or guard.kind not in ("if", "elif"):
                    continue
                if not any(pairing.is_same(other, guard) for other in mine):
                    yield self._editor.guard(own, guard)

    def _insertions(
        self, mine: list[Statement], theirs: list[Statement]
    ) -> Iterator[StatementDifference | None]:
        """Add a statement that the student lacks, beside any that is like its neighbour."""
        pairing = self._pairing
        for block in dict.fromkeys(its.block for its in theirs):
            for left, right in pairwise(block.statements):
                for added, neighbour in ((left, right), (right, left)):
                    is_small = len([*added.walk()]) <= 2 and added.kind in ("simple", "if")
                    if not is_small or any(pairing.is_same(own, added) for own in mine):
                        continue
                    for own in mine:
                        if own.kind == neighbour.kind and pairing.likeness(own, neighbour) > 0.7:
                            if added is right and not own.is_jump:
                                yield self._editor.insert([added], own.block, own, None)
                            elif added is left and not added.is_jump:
                                yield self._editor.insert([added], own.block, None, own)


def _are_tests(own: Statement, its: Statement) -> bool:
    return {own.kind, its.kind} <= {"if", "elif", "while", "do"}


def _goes_with(last: Statement, following: Pair) -> Statement | None:
    """Return the next of the donor's statements, if it cannot be added apart from the last."""
    own, its = following
    if own or not its:
        return None
    is_joined = its is last.next_branch or (
        last.place is Position.LOOP_START and its.host is last.host
    )
    return its if is_joined else None


def _without_lost_starts(pairs: list[Pair]) -> Iterator[Pair]:
    """Unpair the start of a loop that is to be removed."""
    lost = {own.term for own, its in pairs if own and not its}
    for own, its in pairs:
        if not (own and own.place is Position.LOOP_START and own.host in lost):
            yield own, its
        elif its:
            yield None, its
