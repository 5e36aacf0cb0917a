"""Forgiving what a student's function prints, in a test that only prints what functions return.

Such a test, if its output is wrong, runs again on a build whose prints go to the standard error.
"""

import re

from msgspec import structs

from grader.languages.c_text import edited
from grader.languages.commands import Program
from grader.languages.sources import Source
from grader.problem.exercises.kinds.code import PRINTING_NAMES
from grader.problem.exercises.printing import only_code, printing_names, prints, uses_any
from grader.problem.package import Problem
from grader.problem.rules import grammar_of

_C_EDITS = {
    r"(?<![\w.>])printf\s*\(": "fprintf(stderr, ",
    r"(?<![\w.>])puts\s*\(": 'fprintf(stderr, "%s\\n", ',
    r"(?<![\w.>])putchar\s*\(": 'fprintf(stderr, "%c", ',
    r"\bcout\b": "cerr",
    r"\bstdout\b": "stderr",
}
_EDITS = {
    "c": _C_EDITS,
    "cpp": _C_EDITS,
    "java": {r"\bSystem\.out\b": "System.err"},
    "javascript": {
        r"\bconsole\.(?:log|info|debug|table|dir)\b": "console.error",
        r"\bprocess\.stdout\b": "process.stderr",
    },
    "python": {
        r"(?<![\w.])(?<!def )print(?= *\()": (
            "__import__('functools').partial(print, file=__import__('sys').stderr)"
        ),
        r"\bsys\.stdout\b": "sys.stderr",
    },
}
# Such code looks at what the student's functions print.
_CAPTURES = re.compile(r"(?<!fprintf\()(?<!fflush\()stdout|\b(?:setOut|rdbuf|patch)\b|\.log\s*=")


class ProgramWithQuietForm(Program, frozen=True, kw_only=True):
    quiet: Program
    student_s_printing: frozenset[str]  # The names of its functions that may print.
    solution_s_printing: frozenset[str]

    def is_for(self, code: str) -> bool:
        """Tell whether a test runs prints of the student's where it would run none of the
        solution's."""
        return _runs_stray_prints(code, self.student_s_printing, self.solution_s_printing)


class DebugPrints:
    """The prints in one submission's functions."""

    def __init__(self, problem: Problem, source: Source) -> None:
        self._source, self._grammar = source, grammar_of(source.language) or ""
        provided = source.layout.provided if source.layout else ()
        self._others = {n: text for n, text in source.other_texts.items() if n not in provided}
        self._solution_s = frozenset(problem.task_files.get(PRINTING_NAMES, b"*").decode().split())
        self._student_s: frozenset[str] = frozenset()
        if problem.conduct.allows_habits and not source.driver:
            texts = [source.text, *self._others.values()]
            self._student_s = frozenset(printing_names(texts, is_python=self._grammar == "python"))

    def are_run_by(self, code: str) -> bool:
        return _runs_stray_prints(code, self._student_s, self._solution_s)

    def quiet_source(self) -> Source:
        others = {
            name: self._quiet(text).encode(errors="surrogateescape")
            for name, text in self._others.items()
        }
        beside = tuple((dict(self._source.beside) | others).items())
        text = self._quiet(self._source.text)
        return structs.replace(self._source, text=text, beside=beside, saved=None)

    def joined(self, program: Program, quiet: Program) -> ProgramWithQuietForm:
        return ProgramWithQuietForm(
            **structs.asdict(program),
            quiet=quiet,
            student_s_printing=self._student_s,
            solution_s_printing=self._solution_s,
        )

    def _quiet(self, text: str) -> str:
        code = only_code(text, is_python=self._grammar == "python")
        edits = _EDITS[self._grammar].items()
        return edited(
            text, ((*at.span(), new) for old, new in edits for at in re.finditer(old, code))
        )


def _runs_stray_prints(code: str, student_s: frozenset[str], solution_s: frozenset[str]) -> bool:
    is_of_values = prints(code) and not _CAPTURES.search(code) and not uses_any(code, solution_s)
    return is_of_values and uses_any(code, student_s)
