"""The comparisons that a test may name in its `matching`."""

from collections.abc import Callable
from pathlib import Path
from typing import IO

from msgspec import Struct

import checker
from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.checkers.default import FROM_CP1252
from grader.judging.checkers.mismatches import describe_mismatch
from grader.judging.checkers.patterns import search_in_time
from grader.judging.checkers.vpl import compare_as_vpl
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.problem.matching import Matching
from grader.storage.text import clean_text


class Texts(Struct, frozen=True, kw_only=True):
    """A test and an output, decoded."""

    matching: Matching
    answer: str
    given: str  # The input.
    output: str
    reads: checker.Reads | None = None

    @property
    def expected(self) -> checker.Expected:
        settings = {name: getattr(self.matching, name) for name in checker.Expected._fields[2:]}
        return checker.Expected(self.answer, self.given, **settings)


def _by_library(texts: Texts) -> CheckResult:
    mode = texts.matching.mode
    mismatch = checker.find_mismatch(mode, texts.expected, texts.output, texts.reads)
    if not (mismatch or texts.reads) and checker.needs_reads(mode, texts.expected, texts.output):
        return CheckResult(Verdict.AC, may_be_prompts=True)
    return _result(mismatch, texts)


def _by_regex(texts: Texts) -> CheckResult:
    found = search_in_time(texts.matching.patterns, texts.output)
    return found if isinstance(found, CheckResult) else _result(found, texts)


def _result(mismatch: checker.Mismatch | None, texts: Texts) -> CheckResult:
    if mismatch is None:
        return ACCEPTED
    message = describe_mismatch(mismatch, texts.matching.mode, is_empty=not texts.output.strip())
    return CheckResult(
        Verdict.WA, message, may_be_prompts=mismatch.may_be_prompts, mismatch=mismatch
    )


MODES: dict[str, Callable[[Texts], CheckResult]] = {
    "tokens": _by_library,
    "exact": _by_library,
    "words": _by_library,
    "numbers": _by_library,
    "regex": _by_regex,
    "near-exact": _by_library,
    "vpl": lambda texts: compare_as_vpl(texts.matching.patterns, texts.output),
}


def compare_by_mode(
    case: TestCase, output: IO[bytes], reads: checker.Reads | None = None
) -> CheckResult:
    """Judge an output by the test's `matching`. The offsets of `reads` count characters."""
    assert case.matching
    output.seek(0)
    answer, given = (clean_text(Path(path).read_bytes()) for path in (case.answer, case.input))
    texts = Texts(
        matching=case.matching,
        answer=answer,
        given=given,
        output=output_text(output.read()),
        reads=reads,
    )
    return MODES[case.matching.mode](texts)


def output_text(data: bytes) -> str:
    """Decode what a program printed, which may be UTF-8, cp1252 or some of each."""
    return data.decode(errors="surrogateescape").translate(FROM_CP1252).removeprefix("\ufeff")
