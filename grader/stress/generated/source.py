"""The source of inputs for a problem whose plan has generators."""

import random

from grader.context import Context
from grader.model.messages import Message
from grader.model.progress import Progress
from grader.problem.package import Problem
from grader.stress.generated.drawing import Generators
from grader.stress.generated.search import search_generated
from grader.stress.input_source import InputSource, StressOptions, StressResult
from grader.stress.small_test import SmallTest
from grader.stress.tester import SolutionTester
from grader.testdata.plan import Plan

_FRESH_LEVELS = (0, 1, 2)
_FRESH_EACH_LEVEL = 40


class GeneratorSource(InputSource):
    resembles_tests = False

    def __init__(self, context: Context, problem: Problem, plan: Plan) -> None:
        self._pool, self._drawing = context.pool, Generators(context, problem, plan)

    def search(
        self, tester: SolutionTester, options: StressOptions, progress: Progress
    ) -> StressResult:
        return search_generated(self._pool, self._drawing, tester, options, progress)

    def fresh_tests(self) -> list[SmallTest]:
        tests = self._drawing.draw_levels(_FRESH_LEVELS, _FRESH_EACH_LEVEL)
        return [*random.Random(0).sample(tests, len(tests))]

    def why_none(self) -> Message:
        return self._drawing.why_none()

    def warnings(self) -> list[Message]:
        return self._drawing.warnings()
