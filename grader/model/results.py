"""The result of judging one source. Every view of it starts from this value."""

from enum import StrEnum
from typing import Any

from msgspec import Struct, structs

from grader.model.limits import Allowance, RunLimits
from grader.model.messages import NO_MESSAGE, Message

JSON_FORMAT = 1


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RTE = "RTE"
    CE = "CE"
    JE = "JE"


class CaseResult(Struct, frozen=True, kw_only=True):
    """One test. `stderr` is the end of what the program wrote there, if it failed."""

    name: str
    verdict: Verdict
    cpu_s: float = 0.0
    wall_s: float = 0.0
    memory_kib: int = 0
    message: Message = NO_MESSAGE
    stderr: str = ""


class GroupResult(Struct, frozen=True, kw_only=True):
    """A group that did not run has the verdict of whatever kept it from running."""

    name: str
    verdict: Verdict
    score: float
    max_score: float
    ran: bool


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
    groups: tuple[GroupResult, ...]
    tests: tuple[CaseResult, ...]

    def as_dict(self) -> dict[str, Any]:
        """What `grader judge --json` prints."""
        return {
            "format": JSON_FORMAT,
            **structs.asdict(self),
            "verdict": self.verdict.value,
            "limits": structs.asdict(self.limits),
            "allowance": structs.asdict(self.allowance) if self.allowance else None,
            "message": str(self.message),
            "groups": [
                {**structs.asdict(group), "verdict": group.verdict.value} for group in self.groups
            ],
            "tests": [
                {
                    "name": test.name,
                    "verdict": test.verdict.value,
                    "cpu_s": test.cpu_s,
                    "wall_s": test.wall_s,
                    "memory_kib": test.memory_kib,
                    "message": str(test.message),
                }
                for test in self.tests
            ],
        }
