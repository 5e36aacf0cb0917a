"""Calling an output validator once a pass, with what it left from the pass before."""

from grader.judging.checkers.base import ACCEPTED, CheckResult
from grader.judging.checkers.feedback import RIGHT, SCORE_FILES, WRONG, checker_failure
from grader.judging.checkers.validator import (
    FEEDBACK,
    INPUT,
    NEXT_PASS,
    OutputValidator,
    Validation,
)
from grader.judging.inputs import ENDED
from grader.model.messages import msg
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox
from grader.sandbox.command import RunResult


class ValidationInPasses(Validation):
    """The validator's calls on one test. Its feedback folder is carried from each to the next, and
    nextpass.in becomes the input, for it and for the submission."""

    def __init__(self, validator: OutputValidator, case: TestCase, most_passes: int) -> None:
        super().__init__(validator, case, ENDED)
        self._passes_left = most_passes
        self._most_passes = most_passes
        self.next_input: bytes | None = None  # Set if the last call asked for another pass.

    def conclude(self, box: Sandbox, run_result: RunResult) -> CheckResult:
        before, left = self.carried, box.read_folder(FEEDBACK)
        self._passes_left -= 1
        asked, self.next_input = left.pop(FEEDBACK + NEXT_PASS, None), None
        status = None if run_result.stopped else run_result.exit_code
        if asked is not None and status == WRONG:
            return checker_failure(msg("it rejected the output, but wrote {file}", file=NEXT_PASS))
        if asked is not None and status == RIGHT:
            if not self._passes_left:
                cause = msg(
                    "it asked for more than {limit} passes. Raise 'validation_passes' under "
                    "'limits' in problem.yaml",
                    limit=self._most_passes,
                )
                return checker_failure(cause)
            self.next_input, self.carried = asked, left | {INPUT: asked}
            return ACCEPTED
        if status == WRONG:  # The score of an earlier pass says nothing of this one.
            stale = [FEEDBACK + name for name in SCORE_FILES]
            left = {n: data for n, data in left.items() if n not in stale or data != before.get(n)}
        return self.verdict_from(run_result, left)
