"""Making what a program prints into an answer, where the comparison forgives prompts."""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct, structs

import checker
from grader.judging.cases import judge_one
from grader.judging.checkers.modes import compare_by_mode, output_text
from grader.judging.executable import Executable
from grader.judging.inputs import AS_STORED
from grader.judging.prompts import find_reads
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.problem.rivals import ignores_prompts
from grader.sandbox.box import Sandbox
from grader.storage.text import clean_text
from grader.stress.small_test import MOST_EDITED_BYTES

_Run = tuple[str, checker.Reads]


class AnswerForm(Struct, frozen=True):
    """What to take from a program's output. By default, nothing."""

    prompted: Sequence[_Run] = ()  # Its runs on some tests, if they have prompts to drop.
    extra_words: frozenset[str] = frozenset()  # It always prints them, and no answer has them.

    def answer_from(
        self, box: Sandbox, executable: Executable, case: TestCase, output: bytes
    ) -> bytes:
        if not (self.prompted or self.extra_words):
            return output
        text = output_text(output)
        if self.prompted:
            text = checker.without_prompts([*self.prompted, _run(box, executable, case, output)])[
                -1
            ]
        return _without(self.extra_words, text).encode(errors="replace")


def learn_answer_form(
    box: Sandbox, executable: Executable, cases: Sequence[TestCase]
) -> AnswerForm | None:
    """Return None if the program's answers would demand more than the tests' own do."""
    if not (cases := [*filter(ignores_prompts, cases)]):
        return AnswerForm()
    outputs = [judge_one(box, executable, case, MOST_EDITED_BYTES)[1] for case in cases]
    answers = [clean_text(Path(case.answer).read_bytes()) for case in cases]
    texts, prompted = [*map(output_text, outputs)], []
    if [*map(str.split, texts)] == [*map(str.split, answers)]:
        return AnswerForm()
    if executable.flushing:
        prompted = [_run(box, executable, *each) for each in zip(cases, outputs, strict=True)]
        texts = checker.without_prompts(prompted)
    always = set.intersection(*(set(text.split()) for text in texts))
    extra = frozenset(always.difference(*map(str.split, answers)))
    made = (_without(extra, text) for text in texts)
    return AnswerForm(prompted, extra) if all(map(_is_no_stricter, made, cases)) else None


def _run(box: Sandbox, executable: Executable, case: TestCase, output: bytes) -> _Run:
    reads = find_reads(box, executable, case, output, AS_STORED)
    return output_text(output), reads or checker.Reads(())


def _without(words: frozenset[str], text: str) -> str:
    if not words:
        return text
    lines = ([word for word in line.split() if word not in words] for line in text.split("\n"))
    return "".join(" ".join(line) + "\n" for line in lines if line)


def _is_no_stricter(answer: str, case: TestCase) -> bool:
    """Tell whether a program that prints just the test's own answer would pass with this one."""
    with tempfile.NamedTemporaryFile(prefix="grader-", buffering=0) as file:
        file.write(answer.encode(errors="replace"))
        own = io.BytesIO(Path(case.answer).read_bytes())
        return compare_by_mode(structs.replace(case, answer=file.name), own).verdict is Verdict.AC
