"""What a runner is given for a case, and the verdict on what comes back. It is all done outside the
sandbox, and once for each distinct output."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import IO

import checker
from grader.judging.checkers.base import CheckResult
from grader.judging.checkers.modes import compare_by_mode, output_text
from grader.judging.console import check_without_console_text
from grader.judging.executable import Executable
from grader.judging.functions.exchange import new_token, request_for, split_output
from grader.judging.functions.outcomes import CallJudge
from grader.judging.inputs import AS_STORED, InputForm, mended_forms
from grader.judging.prompts import find_reads
from grader.judging.task_types import TASK_TYPES
from grader.languages.snippets.base import JOB_FILE
from grader.model.results import Verdict
from grader.problem.cases import TestCase
from grader.problem.functions.calls import outcome_text, parse_call, parse_outcome
from grader.problem.functions.signature import spec_in
from grader.sandbox.box import Sandbox
from grader.storage.files import anonymous_file
from grader.storage.text import clean_text


class CaseCheck(ABC):
    files: Mapping[str, bytes] = {}  # For the working folder.

    def __init__(self, executable: Executable, case: TestCase) -> None:
        self._executable, self._case = executable, case

    def forms(self) -> list[InputForm]:
        """List the forms of the input that judging might try, the cleanest first."""
        return [AS_STORED]

    @abstractmethod
    def given(self, form: InputForm) -> bytes:
        """Return the standard input."""

    @abstractmethod
    def verdict(self, box: Sandbox, output: bytes, form: InputForm) -> tuple[Verdict, bytes]:
        """Judge what a run printed, if it ended well. Also return the output as judging has it."""


class Prompts:
    """The texts that the unchanged program prints before it reads. Judging finds a program's reads
    by running it again; a candidate is taken to read after each of these."""

    def __init__(self, executable: Executable) -> None:
        self._executable, self._source = executable, ""
        self._texts: set[str] = set()
        self._outputs: dict[str, bytes] = {}  # By a case's name, until it has been studied.

    def note(self, case: TestCase, output: bytes) -> None:
        """Keep what the unchanged program printed."""
        self._outputs[case.name] = output

    def reads_in(
        self, box: Sandbox, case: TestCase, output: bytes, form: InputForm
    ) -> checker.Reads:
        own = self._outputs.pop(case.name, None)
        if own and (reads := find_reads(box, self._executable, case, own, form)):
            text, self._source = output_text(own), reads.source
            spans = zip((0, *reads.offsets), reads.offsets, strict=False)
            self._texts |= {_last_line(text[start:end]) for start, end in spans} - {""}
        text, offsets = output_text(output), {0}
        for prompt in self._texts:
            at = -1
            while (at := text.find(prompt, at + 1)) >= 0:
                offsets.add(at + len(prompt))
        return checker.Reads(tuple(sorted(offsets)), self._source)


def _last_line(printed: str) -> str:
    return printed[printed.rstrip().rfind("\n") + 1 :] if printed.strip() else ""


class PrintedCheck(CaseCheck):
    """For a program that reads its standard input."""

    def __init__(self, executable: Executable, case: TestCase, prompts: Prompts) -> None:
        super().__init__(executable, case)
        self._prompts = prompts

    def forms(self) -> list[InputForm]:
        with_answer = self._executable.checker.is_custom
        return [*mended_forms(self._case, with_answer=with_answer)[-1:], AS_STORED]

    def given(self, form: InputForm) -> bytes:
        return b"".join(form.input_of(self._case))

    def verdict(self, box: Sandbox, output: bytes, form: InputForm) -> tuple[Verdict, bytes]:
        with anonymous_file() as file:
            file.write(output)
            file.flush()
            check = partial(self._check, box, file, form)
            if self._executable.conduct.allows_habits:
                return check_without_console_text(check, file, self._case).verdict, output
            return check().verdict, output

    def _check(self, box: Sandbox, file: IO[bytes], form: InputForm) -> CheckResult:
        case, executable = self._case, self._executable
        file.seek(0)
        if executable.checker.is_custom:
            return executable.check(box, case, file, form)
        if not (result := executable.checker.check(box, case, file, form)).may_be_prompts:
            return result
        file.seek(0)
        return compare_by_mode(case, file, self._prompts.reads_in(box, case, file.read(), form))


class SnippetCheck(PrintedCheck):
    """For a test whose code runs after the student's. See judging/snippets/running.py."""

    def __init__(self, executable: Executable, case: TestCase, prompts: Prompts) -> None:
        super().__init__(executable, case, prompts)
        self._mark = os.urandom(16).hex().encode()
        self.files = {JOB_FILE: b"%b 0\n%b" % (self._mark, case.code.encode())}

    def verdict(self, box: Sandbox, output: bytes, form: InputForm) -> tuple[Verdict, bytes]:
        printed, end, _ = output.partition(self._mark + b"<")[2].partition(self._mark + b">")
        return super().verdict(box, printed, form) if end else (Verdict.RTE, printed)


class CallCheck(CaseCheck):
    """For a call of a function. See judging/functions/running.py."""

    def __init__(self, executable: Executable, case: TestCase) -> None:
        super().__init__(executable, case)
        self._spec, self._token = spec_in(executable.task_files), new_token()
        self._judge = CallJudge(
            spec=self._spec,
            program=executable.program,
            call="",
            printed="",
            expected=parse_outcome(Path(case.answer).read_bytes().decode()),
            tolerance=case.matching.tolerance if case.matching else None,
        )

    def given(self, form: InputForm) -> bytes:
        call = clean_text(Path(self._case.input).read_bytes())
        with request_for(self._spec, parse_call(self._spec.signature, call), self._token) as file:
            return file.read()

    def verdict(self, box: Sandbox, output: bytes, form: InputForm) -> tuple[Verdict, bytes]:
        check, found = self._judge.judge(split_output(io.BytesIO(output), self._token)[1])
        text = outcome_text(self._spec.signature, found) if found else ""
        return check.verdict, text.encode(errors="replace")


def check_for(executable: Executable, case: TestCase, prompts: Prompts) -> CaseCheck:
    if TASK_TYPES[executable.task_type].traits.takes_calls:
        return CallCheck(executable, case)
    return (SnippetCheck if case.code else PrintedCheck)(executable, case, prompts)
