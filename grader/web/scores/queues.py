"""The students to mark on a problem, and which of them fail alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct, structs

from grader.grading.gradebook import Column
from grader.web.models import Account, SubmissionRecord
from grader.web.scores.rules import ListRules
from grader.web.scores.summaries import CellSummary, summaries_of


class MarkingQueue(Struct, frozen=True):
    column: Column
    accounts: dict[int, Account]
    cells: dict[int, CellSummary]  # By account, in the order of the names.

    @property
    def handed_in(self) -> list[int]:
        return [key for key, cell in self.cells.items() if cell.tries]

    @property
    def unmarked(self) -> list[int]:
        return [key for key, cell in self.cells.items() if cell.grade.needs_marking]

    def after(self, student: int, among: Sequence[int], step: int = 1) -> int | None:
        """Find the next other student `among` these, going round to the first. With `step` -1, find
        the previous one."""
        order, wanted = [*self.cells][::step], {*among}
        at = order.index(student) if student in order else len(order)
        return next((key for key in (*order[at + 1 :], *order[:at]) if key in wanted), None)

    def _failures(self) -> dict[int, str]:
        """Return how each student's work fails, for those whose work does."""
        owners = {cell.marked: key for key, cell in self.cells.items() if cell.marked}
        found = SubmissionRecord.objects.filter(pk__in=owners, waiting=None).exclude(failure="")
        failures = {owners[number]: each for number, each in found.values_list("pk", "failure")}
        return {key: failures[key] for key in self.cells if key in failures}

    def alike(self) -> list[list[int]]:
        """Group the untouched students who fail alike, the largest group first."""
        groups = self._untouched_by(self._failures()).values()
        return sorted((each for each in groups if each[1:]), key=len, reverse=True)

    def like(self, student: int) -> list[int]:
        """List the other untouched students who fail as this one does."""
        failures = self._failures()
        group = self._untouched_by(failures).get(failures.get(student, ""), [])
        return [key for key in group if key != student]

    def _untouched_by(self, failures: Mapping[int, str]) -> dict[str, list[int]]:
        """Group those who have no mark at all, since a shared one would replace theirs."""
        groups = defaultdict[str, list[int]](list)
        for key, failure in failures.items():
            if not self.cells[key].has_review:
                groups[failure].append(key)
        return groups


def queues_in(rules: ListRules, columns: Sequence[Column]) -> list[MarkingQueue]:
    """Make the queue of each of these problems. Excused students are in none."""
    names = {each.name for each in columns}
    problems = [each for each in rules.problems if each.name in names]
    rows = summaries_of(structs.replace(rules, problems=problems, columns=[*columns]))
    return [
        MarkingQueue(
            column,
            rules.accounts,
            {key: row.cells[at] for key, row in rows.items() if key not in rules.excused},
        )
        for at, column in enumerate(columns)
    ]
