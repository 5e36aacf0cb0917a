"""The default comparison of an output with a test's answer."""

import io
import os
from typing import IO, ClassVar

import checker
from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.checkers.differences import describe_difference
from grader.judging.inputs import AS_STORED, RECODED_BYTES, InputForm, in_cp1252
from grader.model.results import Verdict
from grader.problem.cases import TestCase, clean_answer
from grader.sandbox.box import Sandbox
from grader.storage.text import CP1252, clean_chunks, has_byte_order_mark

# From the surrogates that stand for bytes that are not UTF-8, to those bytes' letters in cp1252.
FROM_CP1252 = {0xDC00 + byte: bytes([byte]).decode(CP1252, "replace") for byte in range(128, 256)}
_SHORT_BYTES = 4096


class DefaultChecker:
    """Compares tokens, with each test's own flags."""

    is_custom: ClassVar[bool] = False

    def check(
        self, box: Sandbox, case: TestCase, output: IO[bytes], form: InputForm = AS_STORED
    ) -> CheckResult:
        return compare_output(case, output)


def compare_output(case: TestCase, output: IO[bytes]) -> CheckResult:
    if case.matching:
        from grader.judging.checkers.modes import compare_by_mode  # No ICPC package needs it.

        return compare_by_mode(case, output)
    if _is_a_short_copy(case, output):
        return ACCEPTED
    with clean_answer(case) as answer:
        difference = checker.compare(answer, output, case.comparison)
    if difference is None:
        return ACCEPTED
    size, only_case = output.seek(0, os.SEEK_END), False
    same_letters = _lower(difference.expected) == _lower(difference.found)
    plain = (difference.expected or b"").isascii() and not case.comparison.space_change_sensitive
    if (same_letters or not plain) and max(size, os.path.getsize(case.answer)) <= RECODED_BYTES:
        expected, found = _as_text(case, output)
        if case.comparison.space_change_sensitive and expected[-1:] not in "\n":
            found = found.removesuffix("\n")  # An answer that lacks its last line feed allows one.
        if not (difference := _compare(expected, found, case)):
            return ACCEPTED
        only_case = not _compare(expected.lower(), found.lower(), case)
    return CheckResult(Verdict.WA, describe_difference(difference, size, only_case=only_case))


def _is_a_short_copy(case: TestCase, output: IO[bytes]) -> bool:
    """Tell whether the output is a short, clean answer byte for byte, as most right ones are.
    Opening streams for it would take a tenth of a small test's time."""
    file = os.open(case.answer, os.O_RDONLY)
    try:
        answer = os.read(file, _SHORT_BYTES)
        is_whole = not os.read(file, 1)
    finally:
        os.close(file)
    output.seek(0)
    is_clean = not (has_byte_order_mark(answer) or b"\r" in answer or answer.endswith(b"\x1a"))
    return is_whole and is_clean and output.read(_SHORT_BYTES + 1) == answer


def _as_text(case: TestCase, output: IO[bytes]) -> tuple[str, str]:
    """Decode the answer and the output. Where the answer is in cp1252, the output may be too, or
    only in part: a program prints its own words in UTF-8, and those of the input as it got them."""
    output.seek(0)
    answer, found = b"".join(clean_chunks(case.answer)), _text(output.read())
    if in_cp1252(case.answer):
        return answer.decode(CP1252), found.translate(FROM_CP1252)
    return _text(answer), found


def _compare(expected: str, found: str, case: TestCase) -> checker.Difference | None:
    answer, output = (
        io.BytesIO(each.encode(errors="surrogateescape")) for each in (expected, found)
    )
    return checker.compare(answer, output, case.comparison)


def _lower(token: bytes | None) -> str:
    return _text(token or b"").lower()


def _text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")
