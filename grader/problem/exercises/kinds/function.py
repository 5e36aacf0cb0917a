"""Exercises whose tests call a function. The work is in problem/functions/."""

from collections.abc import Mapping

from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.kinds.base import ExerciseKind
from grader.problem.exercises.model import ExerciseTest
from grader.problem.functions.calls import parse_outcome
from grader.problem.functions.dialects import dialect_of, why_not
from grader.problem.functions.literals import spelt
from grader.problem.functions.signature import NONE, task_files_for
from grader.problem.functions.tests import read_function
from grader.storage.yamlfile import Node


class FunctionKind(ExerciseKind):
    keys = ("function", "changes")

    def task_type(self, settings: Node) -> str:
        return "function"

    def read_tests(
        self, settings: Node, folder: ExerciseFolder, *, has_solution: bool
    ) -> tuple[ExerciseTest, ...]:
        tests = read_function(settings)[1]
        for test in tests:
            if test.output is None and not has_solution:
                cause = msg(
                    "this test has no answer, and the exercise has no solution to give it. Add "
                    "'returns' here, or name a program in 'solution'."
                )
                raise test.node.error(cause)
        return tests

    def entry_for(self, test: ExerciseTest, settings: Node) -> dict[str, object]:
        from grader.storage.yaml_edit import Verbatim  # Judging does not need it.

        signature, call = read_function(settings)[0].signature, test.input.decode().strip()
        entry: dict[str, object] = {}
        if signature.parameters:
            entry["args"] = call.partition("(")[2].removesuffix(")")
        if outcome := test.output and parse_outcome(test.output.decode()):
            if outcome.raised:
                entry["raises"] = outcome.raised
            elif signature.returns != NONE:
                entry["returns"] = Verbatim(spelt(outcome.returned))
            if outcome.after:
                entry["after"] = {k: Verbatim(spelt(v)) for k, v in outcome.after.items()}
        tolerance = test.node["tolerance"]
        return entry | ({"tolerance": tolerance.text()} if tolerance else {})

    def task_files(self, settings: Node, folder: ExerciseFolder) -> dict[str, bytes]:
        return task_files_for(read_function(settings)[0])

    def refusals(self, settings: Node, languages: Mapping[str, Language]) -> dict[str, Message]:
        spec = read_function(settings)[0]
        return {key: why for key, each in languages.items() if (why := why_not(spec, each))}

    def starters(self, settings: Node, languages: Mapping[str, Language]) -> dict[str, str]:
        spec = read_function(settings)[0]
        return {key: dialect_of(each).starter(spec) for key, each in languages.items()}


KIND = FunctionKind()
