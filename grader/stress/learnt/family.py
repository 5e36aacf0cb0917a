"""The tests that new ones are to resemble."""

import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

from msgspec import Struct, structs

from grader.model.messages import Message, msg
from grader.problem.cases import TestCase
from grader.problem.package import Problem
from grader.storage.files import file_digest
from grader.storage.text import clean_chunks
from grader.stress.shapes.base import Shape
from grader.stress.shapes.learning import learn_shape
from grader.stress.shapes.text import TextShape
from grader.stress.small_test import SmallTest


class LearntTest(SmallTest, frozen=True):
    """A test in the shape of the problem's own."""

    model: TestCase  # Gives its code, its arguments, its files and its comparison.
    drawn: bytes  # As its shape spells it. Where tests have code, that is a call and no input.

    def like(self, problem: Problem) -> TestCase:
        return self.model

    @property
    def shown(self) -> bytes:
        return self.model.code.encode() or self.input

    @property
    def spelling(self) -> bytes:
        return self.drawn


class Family(Struct, frozen=True):
    """Tests that differ only in what a shape can vary, the smallest first."""

    cases: Sequence[TestCase]
    model: TestCase
    shape: Shape

    def test_of(self, drawn: bytes) -> LearntTest:
        model = self.shape.as_test(structs.replace(self.model, code=""), drawn)
        return LearntTest(
            model, drawn, input=b"" if model.code else drawn, as_call=self.shape.call_in(drawn)
        )

    def smallest_text(self) -> LearntTest | None:
        """Return the smallest of the problem's own tests, if it is only an input and an answer."""
        case = self.cases[0]
        if case.writes or not isinstance(self.shape, TextShape):
            return None
        given, answer = (b"".join(clean_chunks(path)) for path in (case.input, case.answer))
        return LearntTest(case, given, input=given, answer=answer)


def family_of(problem: Problem, cases: Sequence[TestCase]) -> Family | Message:
    """Choose some tests and learn their shape, or say why no new test can be made like them."""
    task = problem.task
    if not task.takes_input or task.takes_answers:
        return msg("the tests have no input")
    if task.hides_input or task.has_passes or not task.has_answers:
        return msg("a problem of its type needs a generator")
    compared = [case for case in cases if not (case.matching and case.matching.patterns)]
    if not compared:
        return msg("the outputs are checked by patterns, which a new test would lack")
    # Only the input is shown, so whatever else a program gets must be known to students.
    setups = {_setup(case) for case in cases}
    if len(setups) > 1 or not any(case.is_sample for case in cases):
        compared = [case for case in compared if not (case.args or case.files)]
    if not compared:
        return msg("the tests have arguments or files of their own")
    compared.sort(key=lambda case: os.path.getsize(case.input))
    alike = defaultdict(list)
    for case in compared:
        alike[_checking(case)].append(case)
    # Of subtasks, that of the largest test most likely allows the most.
    model = max(alike.values(), key=len)[-1]
    members = [case for case in compared if _written(case) == _written(model)]
    bare = [structs.replace(case, files=(), writes=()) for case in members]  # `model` has those.
    shape = learn_shape(problem, bare)
    return Family(members, model, shape) if shape else msg("no common shape was found in the tests")


def _setup(case: TestCase) -> Hashable:
    return case.args, tuple((name, file_digest(Path(path))) for name, path in case.files)


def _checking(case: TestCase) -> Hashable:
    return case.comparison, case.matching, case.output_args, _written(case)


def _written(case: TestCase) -> tuple[str, ...]:
    return tuple(name for name, _ in case.writes)
