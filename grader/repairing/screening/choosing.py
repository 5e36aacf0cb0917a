"""Choosing the quickest screener that suits a submission."""

import sys
from collections.abc import Sequence

from grader.explaining.data import ExplanationData
from grader.judging.task_types import TASK_TYPES
from grader.judging.task_types.batch import Batch
from grader.judging.task_types.code import Code
from grader.judging.task_types.echo import Echo
from grader.judging.task_types.function import Function
from grader.languages.gcc import links_with_gcc
from grader.languages.submission import Submission
from grader.model.language import Language
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.repairing.screening.base import Screener
from grader.repairing.screening.c_family import CFamilyHarness
from grader.repairing.screening.fast import FastScreener
from grader.repairing.screening.harness import Harness
from grader.repairing.screening.java import JavaHarness
from grader.repairing.screening.plain import PlainScreener
from grader.repairing.screening.python import PythonHarness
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
    subject = Subject(judge=data.judge, submission=submission, file=file, cases=cases)
    harness_type = _harness_for(data.problem, submission.language)
    return FastScreener(subject, harness_type) if harness_type else PlainScreener(subject)


def _harness_for(problem: Problem, language: Language) -> type[Harness] | None:
    task_type = TASK_TYPES[problem.task.name]
    if type(task_type) not in (Batch, Echo, Function, Code):
        return None
    if language.is_python:
        return PythonHarness
    if isinstance(task_type, Code):
        return None
    if links_with_gcc(language.compile) and sys.platform == "linux":
        return CFamilyHarness
    return JavaHarness if language.source.endswith(".java") else None
