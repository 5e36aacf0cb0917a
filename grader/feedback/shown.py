"""A result as a page shows it. Templates get these values and never a Result, so they cannot show
what was left out."""

from msgspec import Struct

from grader.model.explanation import Explanation, Repair
from grader.model.limits import RunLimits
from grader.model.messages import NO_MESSAGE, Message
from grader.model.results import CaseResult, GroupResult, Result, Verdict
from grader.model.samples import SampleRun
from grader.problem.cases import SAMPLE
from grader.problem.groups import Suite, TestGroup


class ShownTest(Struct, frozen=True, kw_only=True):
    """One test's result. What is withheld is empty or None."""

    number: int  # Its place in its group, from 1.
    verdict: Verdict
    cpu_s: float | None = None
    memory_kib: int | None = None
    name: str = ""
    message: Message = NO_MESSAGE
    team_message: str = ""
    stderr: str = ""
    title: str = ""
    lost: float = 0
    sample: SampleRun | None = None


class ShownGroup(Struct, frozen=True, kw_only=True):
    title: Message
    samples: bool
    verdict: Verdict | None  # None if no test ran.
    score: float | None
    max_score: float | None
    size: int  # How many tests it has.
    tests: tuple[ShownTest, ...]  # Those that ran.

    @property
    def passed(self) -> list[ShownTest]:
        return [each for each in self.tests if each.verdict is Verdict.AC]

    @property
    def failed(self) -> list[ShownTest]:
        return [each for each in self.tests if each.verdict is not Verdict.AC]


class Shown(Struct, frozen=True, kw_only=True):
    verdict: Verdict
    limits: RunLimits | None  # None for files of answers, where no program is run.
    message: Message = NO_MESSAGE
    plain_words: Message = NO_MESSAGE
    compile_log: str = ""
    notes: tuple[Message, ...] = ()
    groups: tuple[ShownGroup, ...] = ()
    explanation: Explanation | None = None

    @property
    def repair(self) -> Repair | None:
        return self.explanation.repair if self.explanation else None


def by_group(
    result: Result, suite: Suite
) -> list[tuple[TestGroup, GroupResult | None, list[tuple[int, CaseResult]]]]:
    """List each group with its score and its numbered tests; nothing if no test ran."""
    tests = {test.name: test for test in result.tests}
    scores = {group.name: group for group in result.groups}
    return [
        (
            group,
            scores.get(group.name),
            [(n, tests[case.name]) for n, case in enumerate(group.cases, 1) if case.name in tests],
        )
        for group in (suite.groups if tests else ())
    ]


def shown_group(
    title: Message, group: TestGroup, scored: GroupResult | None, tests: list[ShownTest]
) -> ShownGroup:
    failure = next((test.verdict for test in tests if test.verdict is not Verdict.AC), Verdict.AC)
    return ShownGroup(
        title=title,
        samples=group.name == SAMPLE,
        verdict=None if not tests else scored.verdict if scored else failure,
        score=scored.score if scored and scored.max_score else None,
        max_score=scored.max_score if scored else None,
        size=len(group.cases),
        tests=tuple(tests),
    )
