"""Deciding whether an input is valid, and what its answer is."""

import re
from collections.abc import Sequence

from msgspec import structs

from grader.context import Context
from grader.languages.failures import describe_crash
from grader.model.errors import InputError
from grader.model.limits import with_allowance
from grader.model.messages import msg
from grader.problem.package import Problem
from grader.programs.solutions import read_reference
from grader.sandbox.box import Sandbox
from grader.stress.generated.generated_test import GeneratedTest, edited
from grader.stress.runner import JOB_S, runner_for
from grader.stress.validators import Validators
from grader.testdata.plan import Plan
from reference.shrinking import numbers_in

_TINY_BYTES = 4096
_NEGATIVE_BOUND = re.compile(r"[(,=<]\s*-\s*(\d[\d*e]|[A-Z(])")


class Oracle:
    """Runs a problem's input validators and its reference solution."""

    def __init__(self, context: Context, problem: Problem, plan: Plan) -> None:
        self._problem, self.validators = problem, Validators(context, problem)
        text = self.validators.text
        self.limits = numbers_in(text)  # The numbers that the validators mention.
        self.signed = bool(_NEGATIVE_BOUND.search(text))  # One of those is negative.
        self._reference, self._reference_path = None, plan.reference
        if reference := read_reference(problem, plan.reference, context.languages):
            allowance = problem.allowances.get(reference.source.language.key)
            time_s = with_allowance(problem.limits, allowance).time_s
            self._reference = runner_for(context, problem, reference, max(JOB_S, time_s))
        self._strict = None if plan.edit_inputs and self.validators.are_complete else False

    def may_edit(self, box: Sandbox, valid: GeneratedTest) -> bool:
        """Tell whether inputs may be edited as text. That needs a validator to check the edits, and
        one that refuses at least some broken inputs."""
        if self._strict is None:
            broken = (b"", b"-", valid.input.rstrip().rpartition(b"\n")[0], b"?" + valid.input)
            tests = [edited(valid, given) for given in broken]
            self._strict = not all(self._is_valid(box, t) for t in tests)
        return self._strict

    def with_answers(self, box: Sandbox, tests: Sequence[GeneratedTest]) -> list[GeneratedTest]:
        """Return the tests with the reference's answers, for as many as there is time for."""
        if not self._reference:
            return list(tests)
        answers = self._reference.run_many(box, [(t.solution_args, t.input) for t in tests])
        solved = (
            structs.replace(test, answer=answer.output)
            if answer.status == 0
            else self.recheck(box, test)
            for test, answer in zip(tests, answers, strict=False)
            if answer.status == 0 or test.plain
        )
        return [test for test in solved if test]

    def recheck(self, box: Sandbox, test: GeneratedTest) -> GeneratedTest | None:
        """Validate and answer a test by ordinary runs, which a batch only imitates. Return None if
        it turns out to be invalid, or to have no answer."""
        if not self._is_valid(box, test):
            return None
        if not self._reference:
            return test
        answer = self._reference.run_one(box, (test.solution_args, test.input))
        run_result = answer.run_result
        # An edited input may break a promise that the validator does not check.
        failed = test.plain and run_result and run_result.failed
        if run_result and failed and (not run_result.stopped or len(test.input) <= _TINY_BYTES):
            cause = msg("it does not finish")
            if not run_result.stopped:
                cause = describe_crash(self._reference.program, run_result)
            raise InputError(
                msg(
                    "{path} fails on the valid input from '{call}': {cause}. Correct it, or make "
                    "the validator refuse that input.",
                    path=self._reference_path,
                    call=test.call,
                    cause=cause,
                )
            )
        return structs.replace(test, answer=answer.output) if answer.status == 0 else None

    def disable_batches(self) -> None:
        self.validators.disable_batches()
        if self._reference:
            self._reference.disable_batches()

    def _is_valid(self, box: Sandbox, test: GeneratedTest) -> bool:
        return self.validators.accept(box, test.input, test.like(self._problem))
