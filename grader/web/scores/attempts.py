"""A contest's rows as the values that `grader class` grades."""

from pathlib import Path

from django.db.models import QuerySet

from grader.classroom.gradebook import Attempt
from grader.classroom.handed_in import Handin, Student
from grader.classroom.policy import Attempts
from grader.model.results import Verdict
from grader.web.models import Account, Contest, Kind, Submission
from grader.web.stored import groups_of


def counting_in(contest: Contest) -> QuerySet[Submission]:
    """In the order of receipt."""
    found = Submission.objects.filter(contest=contest, trial=False, problem__in=contest.problems)
    return found.order_by("received", "pk")


def rule_of(contest: Contest) -> Attempts:
    return Attempts.BEST if contest.kind == Kind.ICPC else Attempts.BEST_OF_EACH_SUBTASK


def student_of(account: Account) -> Student:
    return Student(key=account.username, name=account.name, id=account.roster_id)


def attempt_of(submission: Submission, username: str, order: int) -> Attempt:
    """One that has no result yet is ungraded, as a JE is. A student's attempts at a problem all get
    its name, so that `order` alone tells which is last."""
    return Attempt(
        handin=Handin(
            student=username,
            path=f"{username}/{submission.pk}/{submission.file_name}",
            name=submission.problem,
            file=Path(submission.file_name),
            problem=submission.problem,
            language=submission.language,
            resubmission=order,
            time=submission.received,
            named=True,
        ),
        key=str(submission.pk),
        language=submission.language,
        verdict=Verdict(submission.verdict or Verdict.JE),
        score=submission.score,
        groups=groups_of(submission),
        worker=submission.worker,
    )
