"""What every checker provides."""

from typing import IO, TYPE_CHECKING, ClassVar, Protocol

from msgspec import Struct

from grader.judging.inputs import AS_STORED, InputForm
from grader.model.messages import NO_MESSAGE, Message
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.sandbox.box import Sandbox

if TYPE_CHECKING:
    from checker import Mismatch


class CheckResult(Struct, frozen=True):
    """The verdict on an output alone, whatever the run that gave it: AC, WA or JE."""

    verdict: Verdict
    message: Message = NO_MESSAGE
    score: float | None = None
    judge_message: str = ""
    team_message: str = ""
    may_be_prompts: bool = False  # The verdict may change once it is known when the program read.
    wants_next_pass: bool = False  # A JE only because one pass alone was checked.
    mismatch: "Mismatch | None" = None  # The fault that `message` tells of, under a `matching`.


ACCEPTED = CheckResult(Verdict.AC)


class Checker(Protocol):
    """Judges one output."""

    is_custom: ClassVar[bool]  # It is the problem's own program, which may give scores.

    def check(
        self, box: Sandbox, case: TestCase, output: IO[bytes], form: InputForm = AS_STORED
    ) -> CheckResult:
        """Judge what a program printed when it was given the test in that `form`."""
