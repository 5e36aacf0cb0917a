"""Choosing the quickest screener that suits a submission."""

from collections.abc import Sequence

from grader.explaining.data import ExplanationData
from grader.languages.submission import Submission
from grader.problem.cases import TestCase
from grader.repairing.screening.base import Screener
from grader.repairing.screening.plain import PlainScreener
from grader.repairing.screening.subject import Subject


def screener_for(
    data: ExplanationData,
    submission: Submission,
    cases: Sequence[TestCase],
    file: str | None = None,
) -> Screener:
    """Return a screener of variants of `file`, or else of the main file. Put first the cases that
    the submission fails, and small ones before large."""
    file = file or submission.entry
    return PlainScreener(Subject(judge=data.judge, submission=submission, file=file, cases=cases))
