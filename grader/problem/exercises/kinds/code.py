"""Exercises whose tests may have `code`, which runs after the student's."""

import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.model.language import Language
from grader.model.messages import msg
from grader.problem.exercises.folder import ExerciseFolder
from grader.problem.exercises.kinds.base import ExerciseKind
from grader.problem.exercises.model import ExerciseTest
from grader.problem.exercises.solution_folder import solution_files
from grader.problem.rules import grammar_of
from grader.storage.text import clean_text
from grader.storage.yamlfile import Node

PRELUDE, ECHO_INPUT = "prelude", "echo_input"  # Keys, and also names in Problem.task_files.
PRINTING_NAMES = "printing_names"  # In Problem.task_files.
_DATA_FILES = (".txt", ".csv", ".json", ".md", ".dat", ".bin", ".xml")
_TAKE_A_PRELUDE = ("c", "cpp")
_DEFINES_MAIN = re.compile(r"(?m)^[ \t]*(?:\w+[ \t]+)*(?:int|void)[ \t]+main[ \t]*\(")


class CodeKind(ExerciseKind):
    keys = (PRELUDE,)

    def choosing_key(self, settings: Node) -> Node | None:
        return next(iter(_snippets(settings)), None) or super().choosing_key(settings)

    def task_type(self, settings: Node) -> str:
        return "code"

    def task_files(self, settings: Node, folder: ExerciseFolder) -> dict[str, bytes]:
        files = {PRELUDE: f"{settings[PRELUDE].text()}\n".encode()} if settings[PRELUDE] else {}
        return files | ({ECHO_INPUT: b""} if super().task_type(settings) else {})

    def about_solution(
        self,
        settings: Node,
        tests: Sequence[ExerciseTest],
        solution: Path | None,
        included: Mapping[str, bytes],
    ) -> dict[str, bytes]:
        """Name the functions that are meant to print. With no solution, the answers tell."""
        from grader.problem.exercises.printing import names_that_may_print, printing_names

        own = solution_files(solution) if solution else {}
        files = {**included, **own}.items()
        texts = [clean_text(data) for name, data in files if not name.lower().endswith(_DATA_FILES)]
        texts += [settings[PRELUDE].text()] if settings[PRELUDE] else []
        is_python = settings["languages"].words()[0].startswith("py")
        names = printing_names(texts, is_python=is_python)
        for test in () if solution else tests:
            output = (test.output or b"").decode(errors="replace")
            names |= names_that_may_print(test.code, output, is_python=is_python)
        return {PRINTING_NAMES: " ".join(sorted(names)).encode()}

    def with_languages(
        self, settings: Node, solution: Path | None, languages: Mapping[str, Language]
    ) -> Node:
        """Allow only the snippets' language: the solution's, or else the one that is listed."""
        listed = settings["languages"].words()
        allowed = [
            each
            for each in languages.values()
            if listed in ((), ("all",)) or not {each.key, *each.aliases}.isdisjoint(listed)
        ]
        if solution:
            names = [path.name.lower() for path in (solution, *solution.rglob("*"))]
            own = {
                grammar_of(each)
                for each in languages.values()
                if any(name.endswith(each.extensions) for name in names)
            }
            allowed = [each for each in allowed if grammar_of(each) in own]
        grammars = {grammar_of(each) for each in allowed}
        if len(grammars) != 1 or None in grammars:
            cause = msg(
                "the tests' code must be in one language, which is the solution's: Python, C, C++, "
                "Java or JavaScript. Name it, as in 'languages: python'."
            )
            raise (settings["languages"] or self.choosing_key(settings) or settings).error(cause)
        [grammar] = grammars
        if settings[PRELUDE] and grammar not in _TAKE_A_PRELUDE:
            raise settings[PRELUDE].error(msg("'prelude' is for C and C++ only. Remove it."))
        for node in (each for each in _snippets(settings) if each.is_text):
            _check_snippet(node, is_python=allowed[0].is_python)
        keys = settings["languages"].with_value([each.key for each in allowed])
        return settings.with_value(settings.entries() | {"languages": keys})


def _snippets(settings: Node) -> list[Node]:
    lists = (settings[key] for key in ("examples", "tests"))
    tests = (test for each in lists if not (each.is_map or each.is_text) for test in each.items())
    return [test["code"] for test in tests if test.is_map and test["code"]]


def _check_snippet(node: Node, *, is_python: bool) -> None:
    """Refuse a snippet that no student's code could pass."""
    if not is_python:
        if _DEFINES_MAIN.search(node.text()):
            raise node.error(msg("'code' holds only statements. Remove the main around them."))
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(node.text(), "code", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise node.error(msg("'code' is not valid Python: {why}.", why=str(error))) from None


KIND = CodeKind()
