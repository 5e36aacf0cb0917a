"""The result of judging one source. Every view of it starts from this value."""

from enum import StrEnum
from typing import Any

from msgspec import Struct, structs

from grader.model.explanation import Explanation
from grader.model.limits import Allowance, RunLimits
from grader.model.messages import NO_MESSAGE, Message
from grader.model.samples import SampleRun

JSON_FORMAT = 1
UNBOUNDED = float("inf")


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    RV = "RV"
    JE = "JE"


class CaseResult(Struct, frozen=True, kw_only=True):
    """The result of one test. docs/api.md explains each field."""

    name: str
    verdict: Verdict
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_kib: int = 0
    message: Message = NO_MESSAGE
    stderr: str = ""
    score: float | None = None
    judge_message: str = ""
    team_message: str = ""
    transcript: str | None = None
    sample: SampleRun | None = None  # Never for a secret test.
    title: str = ""  # The name that a teacher gave it for students to read.
    lost: float = 0  # The points that it cost, where each test has its own.
    is_visible: bool = False  # It is no sample, and yet a student may see all of this.
    output_digest: str = ""  # Of a wrong answer, so that students with the same one can be found.

    @property
    def output(self) -> str | None:
        """The start of what the program printed on a sample. None for a secret test."""
        found = self.sample and self.sample.output.found
        return found.text if found else None

    @property
    def output_cut(self) -> bool:
        """Whether it printed more than `output`."""
        found = self.sample and self.sample.output.found
        return found.cut if found else False

    def as_dict(self) -> dict[str, Any]:
        """Return it as an item of `tests` in the JSON."""
        values = {
            "name": self.name,
            "verdict": self.verdict.value,
            "cpu_s": self.cpu_s,
            "wall_s": self.wall_s,
            "memory_kib": self.memory_kib,
            "message": str(self.message),
        }
        optional = {
            "score": self.score,
            "judge_message": self.judge_message or None,
            "team_message": self.team_message or None,
            "transcript": self.transcript,
            "output": self.output,
            "output_cut": self.output_cut or None,
        }
        return values | {key: value for key, value in optional.items() if value is not None}


class GroupResult(Struct, frozen=True, kw_only=True):
    """The result of one group of tests."""

    name: str
    verdict: Verdict
    score: float
    max_score: float
    ran: bool  # If not, its verdict is that of whatever kept it from running.


class Breach(Struct, frozen=True):
    """A rule of the problem that a source breaks."""

    message: Message
    line: int | None = None  # None where something that is required is missing.
    file: str = ""  # Where the program has several.

    def as_dict(self) -> dict[str, Any]:
        place = {"file": self.file} if self.file else {}
        return place | {"line": self.line, "message": str(self.message)}


class Result(Struct, frozen=True, kw_only=True):
    problem: str
    source: str
    path: str
    language: str
    verdict: Verdict
    score: float
    max_score: float
    isolation: str
    limits: RunLimits
    allowance: Allowance | None
    compile_log: str
    message: Message
    assumptions: tuple[Message, ...]
    groups: tuple[GroupResult, ...]
    tests: tuple[CaseResult, ...]
    explanation: Explanation | None = None
    notes: tuple[Message, ...] = ()
    breaches: tuple[Breach, ...] = ()  # Those that made it an RV.
    plain_words: Message = NO_MESSAGE  # What its compile error or first exception means.

    @property
    def verdict_of_tests(self) -> Verdict:
        """The verdict with the problem's rules set aside."""
        if self.verdict is not Verdict.RV:
            return self.verdict
        return next((t.verdict for t in self.tests if t.verdict is not Verdict.AC), Verdict.AC)

    @property
    def is_right(self) -> bool:
        """Whether it is accepted with every point, so that others may be compared with it."""
        return self.verdict is Verdict.AC and not self.is_explainable

    @property
    def is_explainable(self) -> bool:
        """Whether the program ran and fell short, so that there may be a reason to find."""
        if self.verdict is Verdict.AC:
            return self.score < self.max_score < UNBOUNDED
        return bool(self.tests) and self.verdict_of_tests not in (Verdict.AC, Verdict.JE)

    @property
    def is_repairable(self) -> bool:
        """Whether the program fell short or did not compile, so that a change may put it right."""
        return self.is_explainable or self.verdict is Verdict.CE

    @property
    def full_score_with_failed_sample(self) -> bool:
        """Whether it has full marks but fails a sample: the sample is wrong, or the tests weak."""
        samples = (test for test in self.tests if test.name.startswith("sample/"))
        failed = any(test.verdict is not Verdict.AC for test in samples)
        return failed and self.verdict is not Verdict.JE and 0 < self.max_score <= self.score

    def as_dict(self) -> dict[str, Any]:
        """Return what `grader judge --json` prints."""
        fields = structs.asdict(self)
        del fields["explanation"], fields["breaches"], fields["plain_words"]
        breaches = [each.as_dict() for each in self.breaches]
        return {
            "format": JSON_FORMAT,
            **fields,
            "verdict": self.verdict.value,
            "limits": structs.asdict(self.limits),
            "allowance": structs.asdict(self.allowance) if self.allowance else None,
            "message": str(self.message),
            "assumptions": [*map(str, self.assumptions)],
            "notes": [*map(str, self.notes)],
            "max_score": _none_if_unbounded(self.max_score),
            "groups": [
                structs.asdict(group)
                | {"verdict": group.verdict.value, "max_score": _none_if_unbounded(group.max_score)}
                for group in self.groups
            ],
            "tests": [test.as_dict() for test in self.tests],
            **({"plain_words": str(self.plain_words)} if self.plain_words else {}),
            **({"breaches": breaches} if breaches else {}),
            **(self.explanation.as_dict() if self.explanation else {}),
        }


def _none_if_unbounded(max_score: float) -> float | None:
    return None if max_score == UNBOUNDED else max_score


class Judgement(Struct, frozen=True):
    """A result, and the name of the machine that gave it."""

    result: Result
    worker: str
