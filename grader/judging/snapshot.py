"""A problem as it is judged: everything that decides a result, at one moment."""

from functools import cached_property
from pathlib import Path

from msgspec import Struct, structs

from grader.judging import keys
from grader.judging.scoring.scores import unrun_groups
from grader.languages.submission import Submission
from grader.model.keys import NotInContentKey, NotInKey
from grader.model.language import Language
from grader.model.limits import with_allowance
from grader.model.messages import Message
from grader.model.results import Result, Verdict
from grader.problem.cases import SAMPLE, TestFiles
from grader.problem.groups import Suite
from grader.problem.package import Problem
from grader.programs.jury import JuryProgram


class ProblemSnapshot(Struct, frozen=True, kw_only=True, dict=True):
    """The final limits, the tests, the task type and the problem's own programs.

    It holds the programs' sources, and only the paths and checksums of the tests. A backend gives
    no result from a run during which a test differed from its checksum.
    """

    problem: Problem
    suite: Suite
    data: NotInKey[TestFiles] = TestFiles({})  # What `suite` was read from, and files for showing.
    checksums: NotInKey[dict[str, str]] = {}  # By path. In a key, each stands for its path.
    stamps_token: NotInKey[bytes] = b""  # Stands for the files' state when they were hashed.
    validator: JuryProgram | None = None
    grader: JuryProgram | None = None
    # The solutions against which a TLE is held, and PyPy if the settings have it; see timeouts.py.
    accepted: NotInContentKey[tuple[Submission, ...]] = ()
    pypy: NotInContentKey[Language | None] = None
    isolation: NotInContentKey[str] = ""

    @cached_property
    def key(self) -> str:
        """A digest that changes with whatever could change a result."""
        return keys.result_key(self, self.checksums)

    @cached_property
    def content_key(self) -> str:
        """A digest that changes only with the problem itself."""
        # A derived limit is a measurement: it may differ the next time, though the problem has not.
        stated = self.with_time_limit(0) if self.problem.time_limit_basis else self
        return keys.content_key(stated, self.checksums)

    @cached_property
    def samples(self) -> "ProblemSnapshot | None":
        """The same problem with only its samples, if it has any."""
        groups = tuple(group for group in self.suite.groups if group.name == SAMPLE)
        return self.with_suite(Suite(groups=groups)) if groups else None

    def with_suite(self, suite: Suite) -> "ProblemSnapshot":
        return structs.replace(self, suite=suite, grader=self.grader if suite.tree else None)

    def with_time_limit(self, seconds: float) -> "ProblemSnapshot":
        limits = structs.replace(self.problem.limits, time_limit=seconds)
        return structs.replace(self, problem=structs.replace(self.problem, limits=limits))

    def judge_error(self, path: str, language: str, why: Message) -> Result:
        """Return the JE of a source that could not be run."""
        problem, allowance = self.problem, self.problem.allowances.get(language)
        return Result(
            problem=problem.name,
            source=Path(path).name,
            path=path,
            language=language,
            verdict=Verdict.JE,
            score=0,
            max_score=self.suite.max_score,
            isolation="",
            limits=with_allowance(problem.limits, allowance),
            allowance=allowance,
            compile_log="",
            message=why,
            assumptions=problem.assumptions,
            groups=unrun_groups(self.suite, Verdict.JE),
            tests=(),
        )
