"""A contest's rows, as the students and attempts that grading takes."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta

from django.db.models import QuerySet

from grader.grading.attempts import Attempt, Origin
from grader.grading.lateness import Lateness
from grader.grading.policy import AttemptRule
from grader.grading.students import Student
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Verdict
from grader.web.models import Account, Contest, ContestKind, Mode, SubmissionRecord
from grader.web.problems.states import ProblemState
from grader.web.stored import groups_of

RULED = msg("The jury set this verdict.")


def counting_in(contest: Contest, mode: Mode = Mode.OFFICIAL) -> QuerySet[SubmissionRecord]:
    """Select the submissions that count, in the order of receipt."""
    found = SubmissionRecord.objects.filter(
        contest=contest, trial=False, mode=mode, is_void=False, problem__in=contest.problems
    )
    return found.order_by("received", "pk")


def rule_of(contest: Contest) -> AttemptRule:
    is_icpc = contest.kind == ContestKind.ICPC
    return AttemptRule.BEST if is_icpc else AttemptRule.BEST_OF_EACH_SUBTASK


def student_of(account: Account, extra_time: timedelta | None = None) -> Student:
    extra = extra_time or timedelta()
    return Student(key=account.username, name=account.name, id=account.roster_id, extra_time=extra)


def lateness_of(contest: Contest) -> Lateness | None:
    """Return the rule of the list's late period, if it has one."""
    if not contest.late_end:
        return None
    assert contest.end
    deadline = contest.end.astimezone().replace(tzinfo=None)  # So days are this machine's.
    return Lateness(deadline=deadline, penalty=contest.late_penalty, per_day=contest.late_per_day)


def doubt_about(submission: SubmissionRecord, problem: ProblemState) -> Message:
    """Say why its stored result, if it has one, cannot be used."""
    if submission.is_ruled and problem.outdates(submission):
        return msg("The jury set its points before the problem's maximum changed. Set them again.")
    if submission.is_ruled:
        return NO_MESSAGE
    if submission.waiting:
        return msg("It has not been judged yet.")
    if submission.verdict == Verdict.JE and problem.edition:
        return msg("The judge failed. Mend the cause, and rejudge it under 'Manage'.")
    if problem.is_being_read:
        return msg("The problem is being read, and may have changed. Wait a moment.")
    if problem.outdates(submission):
        return msg("It was judged before the problem changed. Rejudge it.")
    return NO_MESSAGE


def attempts_of(
    submissions: Sequence[SubmissionRecord],
    accounts: Mapping[int, Account],
    doubt_of: Callable[[SubmissionRecord], Message] = lambda _: NO_MESSAGE,
) -> Iterator[Attempt]:
    """Convert these accounts' submissions, which are in the order of receipt.

    One that is in doubt gets no result, so that no output can show one."""
    later = Counter((each.account_id, each.problem) for each in submissions)
    for each in (each for each in submissions if each.account_id in accounts):
        later[each.account_id, each.problem] -= 1
        username, doubt = accounts[each.account_id].username, doubt_of(each)
        yield Attempt(
            student=username,
            problem=each.problem,
            origin=Origin(
                path=f"{username}/{each.pk}/{each.file_name}",
                name=each.file_name,
                time=each.received,
                kept=each.kept_share,
                later_attempts=later[each.account_id, each.problem],
            ),
            key=str(each.pk),
            number=each.pk,
            language=each.language,
            verdict=Verdict.JE if doubt else Verdict(each.verdict),
            score=0 if doubt else each.score,
            groups=() if doubt else groups_of(each),
            failed_sample=each.failed_sample and not doubt,
            doubt=doubt,
            worker=each.worker,
        )
