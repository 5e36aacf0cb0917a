"""Keeping what a program printed and wrote on a sample, beside the sample itself."""

from collections.abc import Mapping
from typing import IO

from grader.judging.checkers.base import CheckResult
from grader.judging.checkers.default import FROM_CP1252
from grader.judging.inputs import in_cp1252
from grader.judging.written_files import case_for_file
from grader.model.limits import KIB
from grader.model.results import Verdict
from grader.model.samples import ComparedText, Excerpt, SampleRun
from grader.problem.cases import TestCase
from grader.storage.text import clean_chunks, clean_text, start_of

KEPT_BYTES = 64 * KIB
PRINTED = ""  # Stands for the standard output, among the names of files.


def sample_run(
    case: TestCase,
    output: IO[bytes],
    written: Mapping[str, bytes],
    checks: Mapping[str, CheckResult],
    *,
    has_other_answers: bool,
) -> SampleRun:
    """`checks` has the verdict on each file and on PRINTED, unless the run failed before that."""
    output.seek(0)
    patterns = case.matching.patterns if case.matching and case.matching.mode == "regex" else ()

    def compared(name: str, test: TestCase, content: bytes | None) -> ComparedText:
        found = None if content is None else _program_text(content, case)
        if patterns and name == PRINTED:
            return ComparedText(expected=Excerpt("\n".join(patterns)), found=found)
        expected = _test_file(test.answer)
        check = checks.get(name)
        if found and not has_other_answers and not (check and check.verdict is Verdict.AC):
            from grader.judging.marking import marked  # Here, as a right program needs none.

            expected, found = marked(test, expected, found, check.mismatch if check else None)
        return ComparedText(expected=expected, found=found)

    return SampleRun(
        input=_test_file(case.input),
        output=compared(PRINTED, case, output.read(KEPT_BYTES + 1)),
        args=case.args,
        code=case.code,
        given_files={name: _test_file(path) for name, path in case.files},
        written_files={
            name: compared(name, case_for_file(case, path), written.get(name))
            for name, path in case.writes
        },
        expects_pattern=bool(patterns),
        has_other_answers=has_other_answers,
    )


def dialogue_run(case: TestCase, said: bytes) -> SampleRun:
    """Keep only what the program said to an interactor."""
    output = ComparedText(expected=Excerpt(""), found=_program_text(said, case))
    return SampleRun(input=Excerpt(""), output=output, is_dialogue=True)


def _test_file(path: str) -> Excerpt:
    data = next(clean_chunks(path), b"")
    return Excerpt(clean_text(start_of(data, KEPT_BYTES)), cut=len(data) > KEPT_BYTES)


def _program_text(data: bytes, case: TestCase) -> Excerpt:
    """Decode as the comparison does: the default one takes cp1252 only if the answer is in it."""
    start = start_of(data, KEPT_BYTES)
    try:
        text = start.decode()
    except UnicodeDecodeError:
        if case.matching or in_cp1252(case.answer):
            text = start.decode(errors="surrogateescape").translate(FROM_CP1252)
        else:
            text = start.decode(errors="replace")
    return Excerpt(text, cut=len(data) > KEPT_BYTES)
