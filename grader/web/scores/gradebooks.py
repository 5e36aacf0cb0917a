"""A contest's grades. The page's table and every download are views of the same value."""

from collections.abc import Sequence

from msgspec import structs

from grader.grading.attempts import Attempt
from grader.grading.gradebook import Gradebook
from grader.grading.grades import make_gradebook
from grader.model.limits import Limits, with_allowance
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Result, Verdict
from grader.web.access import extra_times_in, students_of
from grader.web.models import Contest, Details, SubmissionRecord
from grader.web.problems.states import ProblemState
from grader.web.scores.attempts import attempts_of, counting_in, student_of
from grader.web.scores.policies import saved_policy
from grader.web.stored import result_in, texts_in


def gradebook_of(
    contest: Contest, problems: Sequence[ProblemState], default_limits: Limits
) -> Gradebook:
    """Work out the grades, by the contest's saved policy."""
    submissions, extra_times = list(counting_in(contest)), extra_times_in(contest)
    accounts = {account.pk: account for account in students_of(contest)}
    students = [student_of(each, extra_times.get(each.pk)) for each in accounts.values()]
    policy, doubts = saved_policy(contest, problems, students)
    states = {each.name: each for each in problems}
    attempts = attempts_of(submissions, accounts, lambda each: _doubt(each, states[each.problem]))

    def result_of(attempt: Attempt) -> Result:
        result = result_in(Details.objects.get(pk=int(attempt.key)))
        # A stored JE has no score to mislead, and tells the instructor its cause.
        if not result or (attempt.doubt and result.verdict is not Verdict.JE):
            return _no_result(attempt, states[attempt.problem], default_limits)
        explanation = result.explanation if contest.explains else None
        return structs.replace(result, path=attempt.origin.path, explanation=explanation)

    def texts_of(attempt: Attempt) -> dict[str, str]:
        details = Details.objects.only("source", "texts").get(pk=int(attempt.key))
        return texts_in(details, attempt.origin.name)

    columns = [each.column for each in problems]
    return make_gradebook(
        students, attempts, columns, policy, result_of=result_of, texts_of=texts_of, doubts=doubts
    )


def _doubt(submission: SubmissionRecord, problem: ProblemState) -> Message:
    """Say why its stored result, if it has one, cannot be used."""
    if submission.waiting:
        return msg("It has not been judged yet.")
    if submission.verdict == Verdict.JE:
        return msg("The judge failed. Mend the cause, and rejudge it under 'Manage'.")
    if problem.is_being_read:
        return msg("The problem is being read, and may have changed. Wait a moment.")
    if problem.outdates(submission):
        return msg("It was judged before the problem changed. Rejudge it.")
    return NO_MESSAGE


def _no_result(attempt: Attempt, problem: ProblemState, default_limits: Limits) -> Result:
    loaded = problem.entry.loaded
    limits = loaded.snapshot.problem.limits if loaded else default_limits
    return Result(
        problem=problem.name,
        source=attempt.origin.name,
        path=attempt.origin.path,
        language=attempt.language,
        verdict=Verdict.JE,
        score=0,
        max_score=problem.column.max_score,
        isolation="",
        limits=with_allowance(limits, None),
        allowance=None,
        compile_log="",
        message=attempt.doubt,
        assumptions=(),
        groups=(),
        tests=(),
    )
