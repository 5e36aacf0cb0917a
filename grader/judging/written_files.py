"""Checking the files that a test asks a program to write."""

from collections.abc import Mapping

from msgspec import structs

from grader.judging.checkers.base import CheckResult
from grader.judging.executable import Executable
from grader.judging.inputs import InputForm
from grader.model.messages import msg
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file

# A student reads only these of a secret test, whose input may be what names the file.
_MISSING = msg("it did not write a required file")
_WRONG = msg("it wrote a file with the wrong content")


def wrong_files(
    box: Sandbox,
    executable: Executable,
    case: TestCase,
    form: InputForm,
    written: Mapping[str, bytes],
) -> dict[str, CheckResult]:
    """Compare each required file with its answer, as an output is. Return those that fail."""
    failures = {}
    for name, answer in case.writes:
        if name not in written:
            cause = msg("{remark}: {name}", remark=_MISSING, name=name)
            failures[name] = CheckResult(Verdict.WA, cause)
            continue
        with anonymous_file() as content:
            content.write(written[name])
            content.seek(0)
            found = executable.check(box, case_for_file(case, answer), content, form)
        if found.verdict is Verdict.WA:
            where = msg("{name}, {place}", name=name, place=found.message)
            cause = msg("{remark}: {name}", remark=_WRONG, name=where)
            failures[name] = structs.replace(found, message=cause)
        elif found.verdict is Verdict.JE:
            failures[name] = found
    return failures


def case_for_file(case: TestCase, answer: str) -> TestCase:
    """Return the test whose output is one of its files. A pattern is only for what it prints."""
    matching = None if case.matching and case.matching.patterns else case.matching
    if matching:  # What is optional in the output is demanded in a file.
        matching = structs.replace(matching, farewell="", units=(), echo=())
    return structs.replace(case, answer=answer, matching=matching)
