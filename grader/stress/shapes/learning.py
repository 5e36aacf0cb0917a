"""Choosing how to learn a problem's inputs, by its kind."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from grader.model.limits import KIB, MIB
from grader.problem.cases import TestCase
from grader.problem.functions.literals import Value
from grader.problem.functions.signature import spec_in
from grader.problem.package import Problem
from grader.programs.dependencies import files_at
from grader.storage.text import input_chunks
from grader.stress.shapes.base import Shape
from grader.stress.shapes.call_answers import AnswerKinds
from grader.stress.shapes.call_forms import CallForm, SignatureForm
from grader.stress.shapes.calls import CallsByForm, CallShape
from grader.stress.shapes.code_templates import compiled_calls, javascript_calls, python_calls
from grader.stress.shapes.near_calls import NearCalls
from grader.stress.shapes.near_copies import NearCopies
from grader.stress.shapes.text import learn_text_shape

# Of all tests together, the smallest first. Leaving a test out only makes a shape narrower.
_MOST_TEXT_BYTES, _MOST_CALL_BYTES = 64 * MIB, 256 * KIB


def learn_shape(problem: Problem, cases: Sequence[TestCase]) -> Shape | None:
    """Learn what the tests' inputs have in common. None where no new input can be made.

    Pass each new test through the shape's `as_test`, and its answer through `admits_answer`."""
    task = problem.task
    if task.takes_answers or task.hides_input or task.has_passes or not task.takes_input:
        return None
    # A new test could not say what to write in files, or which files and arguments suit it.
    cases = [case for case in cases if not (case.writes or case.files)]
    if len({case.args for case in cases}) != 1:
        return None
    small = _smallest(cases, _MOST_CALL_BYTES)
    public = _calls(problem, [case for case in small if case.is_sample])
    found = _calls(problem, small).items()
    if calls := {form: each for form, each in found if form.is_plain or form in public}:
        if task.takes_calls:
            answers = AnswerKinds(_read(case.answer) for case in cases)
            return CallShape(calls, _keywords(problem), answers)
        return CallShape(calls, _keywords(problem), no_input=_without_input(cases)[0].input)
    whole = [] if task.takes_calls else [case for case in cases if not case.code]
    inputs = [_read(case.input) for case in _smallest(whole, _MOST_TEXT_BYTES)]
    return learn_text_shape(inputs) if inputs else None


def near_copies(problem: Problem, cases: Sequence[TestCase]) -> NearCalls | NearCopies:
    """Return the inputs that would give one of these tests away."""
    if problem.task.takes_calls:
        return NearCalls(_calls(problem, cases))
    texts = NearCopies(_read(case.input) for case in cases)
    calls = _calls(problem, cases)
    return NearCalls(calls, texts) if calls else texts


def _calls(problem: Problem, cases: Sequence[TestCase]) -> CallsByForm:
    calls: dict[CallForm, list[list[Value]]] = defaultdict(list)
    if problem.task.takes_calls:
        form: CallForm = SignatureForm(spec_in(problem.task_files).signature)
        for case in cases:
            if arguments := form.arguments_in(_read(case.input).decode(errors="replace")):
                calls[form].append(arguments)
    elif coded := _without_input(cases):
        # An exercise's tests are in one language. No reader takes another language's prints.
        is_python = all(key.startswith("py") for key in problem.languages)
        readers = (python_calls,) if is_python else (javascript_calls, compiled_calls)
        for form, arguments in (
            call for case in coded for read in readers for call in read(case.code)
        ):
            calls[form].append(arguments)
    return calls


def _without_input(cases: Sequence[TestCase]) -> list[TestCase]:
    return [case for case in cases if case.code and not _read(case.input).strip()]


def _smallest(cases: Sequence[TestCase], most_bytes: int) -> list[TestCase]:
    kept = []
    for case in sorted(cases, key=_size_of):
        if (most_bytes := most_bytes - _size_of(case)) >= 0:
            kept.append(case)
    return kept


def _size_of(case: TestCase) -> int:
    return os.path.getsize(case.input) + len(case.code)


def _read(path: str) -> bytes:
    return b"".join(input_chunks(path))


def _solution_files(problem: Problem) -> list[Path]:
    return [file for file in files_at(problem.folder / "submissions/accepted") if file.is_file()]


def _keywords(problem: Problem) -> set[str]:
    """Return the strings that the solution names, such as the words for its operations."""
    texts = (file.read_bytes().decode(errors="replace") for file in _solution_files(problem))
    return {word for text in texts for _, word in re.findall(r"""(["'])(.{0,40}?)\1""", text)}
