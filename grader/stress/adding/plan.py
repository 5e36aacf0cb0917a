"""Adding tests to a problem's plan."""

from collections.abc import Sequence

from grader.context import Context
from grader.model.errors import InputError
from grader.problem.cases import case_factory
from grader.problem.package import Problem
from grader.storage.locks import FolderLock
from grader.stress.adding.base import Adder, groups_to_try
from grader.stress.small_test import SmallTest
from grader.stress.validators import Validators
from grader.testdata.generation import generate
from grader.testdata.plan import PLAN, read_plan
from grader.testdata.plan_edit import add_test, entry_for, next_name


class PlanAdder(Adder):
    def __init__(self, context: Context, problem: Problem, group: str | None) -> None:
        super().__init__(context, problem)
        self._require_writable(problem.folder)
        settings = {case.group: case.settings for case in read_plan(problem).cases}
        self._models = {
            name: case_factory(layers, problem)(name=name, input="", answer="")
            for name, layers in groups_to_try(settings, group, problem.folder / PLAN).items()
        }

    def _add_all(self, tests: Sequence[SmallTest]) -> list[str]:
        context, problem, names = self._context, self._problem, []
        validators = Validators(context, problem)
        try:
            for test in tests:
                if group := self._group_for(test, self._models, validators):
                    names.append(self._add(test, group))
                    generate(context, problem)
        except InputError as error:
            context.progress.warn(error.message)
        return names

    def _add(self, test: SmallTest, group: str) -> str:
        context, folder, generator, args = self._context, self._problem.folder, "", None
        if call := test.generator_call:
            generator, args = str(call[0].relative_to(folder / "generators")), call[1]
        with FolderLock(folder, context.cache, context.progress) as lock:
            lock.hold(exclusive=True)
            name = next_name(folder, read_plan(self._problem), group)
            add_test(folder, group, entry_for(name, test.input, generator, args))
        return f"{group}/{name}"
