"""The result of one unit test, from its runner's reports. Nothing here does input or output."""

import re

from msgspec import Struct, structs

from grader.judging.checkers.base import ACCEPTED
from grader.judging.executable import Executable, result_of
from grader.judging.unit_tests.reports import Ended, RunnerRun, TestedProgram, TestId
from grader.model.messages import NO_MESSAGE, Message, joined, msg, verbatim
from grader.model.results import CaseResult, Verdict
from grader.problem.cases import TestCase

_STDERR_BYTES = 2000
_QUOTED_CHARACTERS = 200
_LEFT = msg("it ended the program before the test was over. Remove any call that exits")
_LACKED_SYMBOL = re.compile(r"cannot find symbol\s+symbol: +\w+ +(\w+)")
# What may be said of any test, as it holds nothing from the run.
_FAULTS: dict[str, tuple[Verdict, Message]] = {
    "failed": (Verdict.WA, msg("a check of the test failed")),
    "error": (Verdict.RTE, msg("the test ended with an exception")),
    "skipped": (Verdict.WA, msg("it made the test be skipped, which counts as a failure")),
    "left": (Verdict.RTE, _LEFT),
    "absent": (Verdict.RTE, msg("the test could not be run with this code")),
    "tampered": (Verdict.WA, msg("it changed the tests or their framework")),
    "always_equal": (Verdict.WA, msg("it gave a value that claims to equal everything")),
    "out_of_memory": (Verdict.MLE, msg("it ran out of memory")),
    "timed_out": (Verdict.TLE, msg("it passed the test's own time limit")),
    "unbuilt": (
        Verdict.RTE,
        msg(
            "the test does not compile with this code. Check the names, the types and the "
            "visibility of its classes and methods"
        ),
    ),
}


class UnitTest(Struct, frozen=True, kw_only=True):
    """What a test's input file holds, as JSON."""

    id: TestId
    is_visible: bool = False
    message: Message = NO_MESSAGE  # The teacher's, for a student who fails it.


def result_of_test(
    executable: Executable, case: TestCase, test: UnitTest, run: RunnerRun
) -> CaseResult:
    program, run_result, ended = executable.program, run.run_result, run.ended
    assert isinstance(program, TestedProgram)
    result = result_of(executable, case, run_result, ACCEPTED)
    verdict, plain, full = result.verdict, result.message, result.message
    has_ended_itself = verdict in (Verdict.AC, Verdict.RTE) and run_result.exit_code is not None
    if has_ended_itself and ended and ended.outcome == "passed":
        return structs.replace(result, is_visible=test.is_visible)
    if has_ended_itself and ended:
        verdict, plain = _FAULTS[ended.outcome]
        plain = _about_a_missing_name(program, ended) or plain
        full = _in_full(program, ended, plain, is_quoted=test.is_visible)
    elif has_ended_itself:
        verdict, plain, full = Verdict.RTE, _LEFT, _LEFT
    elif verdict is Verdict.RTE:  # The program chooses its signal, and what its stderr says.
        plain = msg("it crashed")
    if own := test.message:
        plain, full = msg("{fault}. {remark}", fault=plain, remark=own), joined([full, own])
    return structs.replace(
        result,
        verdict=verdict,
        # Of a hidden test, a student is shown the remark alone.
        message=Message("{cause}", {"cause": full, "remark": plain}),
        stderr=run_result.stderr[-_STDERR_BYTES:].decode(errors="replace"),
        is_visible=test.is_visible,
    )


def _about_a_missing_name(program: TestedProgram, ended: Ended) -> Message | None:
    """Name what is missing only if the solution has it: another name could carry a test's data."""
    symbol = _LACKED_SYMBOL.search(ended.text) if ended.outcome == "unbuilt" else None
    if (name := symbol[1] if symbol else ended.missing) not in program.interface:
        return None
    return msg(
        "the test uses '{interface_name}', which was not found in the code. Check that it is "
        "defined, and how its name is spelt",
        interface_name=name,
    )


def _in_full(program: TestedProgram, ended: Ended, plain: Message, *, is_quoted: bool) -> Message:
    parts = [plain]
    if ended.text and ended.outcome != "left":
        says_more = ended.outcome in ("failed", "error") and not plain.arguments
        parts = [*([] if says_more else parts), verbatim(ended.text)]
    if ended.file:
        name = program.own_names.get(ended.file, ended.file)
        parts.append(msg("at line {line} of {name}", line=ended.line, name=name))
    if ended.test_file:
        lines = program.texts.get(ended.test_file, "").split("\n") if is_quoted else []
        code = "".join(lines[ended.test_line - 1 : ended.test_line]).strip()[:_QUOTED_CHARACTERS]
        place = msg("at line {line} of {name}", line=ended.test_line, name=ended.test_file)
        parts.append(msg("{place}: {text}", place=place, text=code) if code else place)
    return joined(parts)
