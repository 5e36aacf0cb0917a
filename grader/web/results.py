"""What an account sees of a submission's result, on a page or through the API."""

from grader.app.serving.loading import LoadedProblem
from grader.feedback.disclosure import for_contestant, for_teacher
from grader.feedback.shown import Shown
from grader.model.results import Result
from grader.web.access import ContestAccess
from grader.web.jury.corrections import VERDICT, VOID, reasons_for
from grader.web.models import ContestKind, SubmissionRecord


def shown_to(
    access: ContestAccess,
    submission: SubmissionRecord,
    result: Result | None,
    loaded: LoadedProblem | None,
) -> Shown | None:
    if not result or not loaded:
        return None
    if not (snapshot := loaded.snapshot.samples if submission.trial else loaded.snapshot):
        return None
    if access.is_staff:
        return for_teacher(result, snapshot.suite)
    if submission.is_ruled:  # The judge's result no longer stands.
        return None
    return for_contestant(
        loaded.with_public_names(result),
        snapshot.suite,
        hides_input=snapshot.problem.task.hides_input,
        secret_tests=access.contest.kind != ContestKind.ICPC,
        explained=access.sees_explanations,
        shares_repair=access.contest.shares_repairs,
    )


def jury_notes_on(access: ContestAccess, submission: SubmissionRecord) -> dict[str, str | None]:
    """Return the reason for each correction that is in force, by its kind."""
    in_force = [VOID] * submission.is_void + [VERDICT] * submission.is_ruled
    return {e.kind: reasons_for(access.contest, e).get(str(submission.pk)) for e in in_force}
