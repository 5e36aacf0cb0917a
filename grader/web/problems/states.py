"""A contest's problems as grades need them, whether or not their files can be read."""

import math

from django.db.models import QuerySet
from msgspec import Struct

from grader.grading.gradebook import Column
from grader.grading.grades import column_of
from grader.model.results import Verdict
from grader.web.course_access import students_in
from grader.web.imported import columns_in
from grader.web.models import Contest, ContestKind, Mode, ProblemRecord, SubmissionRecord
from grader.web.problems.registry import ProblemRegistry, RegistryEntry


class ProblemState(Struct, frozen=True, kw_only=True):
    """A problem as it was last read, by this server or before a restart."""

    column: Column
    edition: str  # Its content key; empty if it was never read.
    entry: RegistryEntry

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_being_read(self) -> bool:
        """Whether a reading is under way, so that nobody knows if its results still hold."""
        return not self.entry.ready and not self.entry.fault

    def outdates(self, submission: SubmissionRecord) -> bool:
        """Whether the submission's result is from before a change to the problem. Only another
        maximum outdates points that the jury gave."""
        if submission.is_ruled:
            is_same = math.isclose(submission.max_score, self.column.max_score, abs_tol=1e-3)
            return submission.score > 0 and not is_same
        editions = submission.edition, submission.kept_for
        return submission.has_result and self.edition not in editions

    def earlier_results(self, contest: Contest) -> QuerySet[SubmissionRecord]:
        """Select students' results of other editions that are not waiting for a rejudge."""
        found = SubmissionRecord.objects.filter(
            contest=contest,
            problem=self.name,
            trial=False,
            mode=Mode.OFFICIAL,
            is_void=False,
            is_ruled=False,
            waiting=None,
            account__in=students_in(contest.course_id),
        )
        return found.exclude(verdict=Verdict.JE.value).exclude(edition=self.edition)

    def outdated_results(self, contest: Contest) -> QuerySet[SubmissionRecord]:
        return self.earlier_results(contest).exclude(kept_for=self.edition)

    def results_to_keep(self, contest: Contest) -> QuerySet[SubmissionRecord]:
        """Select the outdated results that may stand. A score out of another maximum may not."""
        near = self.column.max_score - 1e-3, self.column.max_score + 1e-3
        return self.outdated_results(contest).filter(max_score__range=near)


def states_of(contest: Contest, registry: ProblemRegistry, wait_s: float = 0) -> list[ProblemState]:
    """List a contest's problems. With `wait_s`, check their files now, and wait for any reading."""
    if contest.kind == ContestKind.IMPORTED:
        ready = RegistryEntry(ready=True)
        return [ProblemState(column=each, edition="", entry=ready) for each in columns_in(contest)]
    names = contest.problems
    entries = registry.get_current(names, wait_s) if wait_s else map(registry.get, names)
    return [*map(state_of, names, entries)]


def scored_states_of(
    contest: Contest, registry: ProblemRegistry, wait_s: float = 0
) -> list[ProblemState]:
    """List those of its problems that the jury has not withdrawn."""
    found = states_of(contest, registry, wait_s)
    return [each for each in found if each.name not in contest.withdrawn]


def state_of(name: str, entry: RegistryEntry) -> ProblemState:
    if entry.loaded:
        column, edition = column_of(entry.loaded.snapshot), entry.loaded.snapshot.content_key
    elif record := ProblemRecord.objects.filter(name=name).first():
        column = Column(name=name, title=record.title or name, max_score=record.max_score)
        edition = record.edition
    else:
        column, edition = Column(name=name, title=name), ""
    return ProblemState(column=column, edition=edition, entry=entry)
