"""A test that comes from a call of a generator."""

from pathlib import Path

from grader.problem.cases import TestCase, case_factory, nearest
from grader.problem.package import Problem
from grader.stress.generated.patterns import Pattern
from grader.stress.small_test import SmallTest


class GeneratedTest(SmallTest, frozen=True):
    """With no input yet, it is a request to the generator."""

    pattern: Pattern
    args: tuple[str, ...]  # Of the generator's call from which it comes.
    plain: bool = True  # That call alone makes it again: it was not skewed, replayed or edited.
    draws: tuple[int, ...] | None = None  # The generator's random choices, if they make it again.

    def like(self, problem: Problem) -> TestCase:
        return case_factory(self.pattern.settings, problem)(name="", input="", answer="")

    @property
    def generator_call(self) -> tuple[Path, tuple[str, ...] | None]:
        return self.pattern.generator, self.args if self.plain else None

    @property
    def call(self) -> str:
        return " ".join((self.pattern.generator.name, *self.args))

    @property
    def solution_args(self) -> tuple[str, ...]:
        return nearest(self.pattern.settings, "args").texts()


def edited(test: GeneratedTest, given: bytes) -> GeneratedTest:
    return GeneratedTest(test.pattern, test.args, plain=False, input=given)
