"""Screening Python in one warm interpreter. See runtime/grader_screen.py."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from msgspec import structs

from grader.judging.executable import Executable, plain_commands
from grader.judging.task_types.echo import Echo, echoing
from grader.languages.sources import decode_source
from grader.languages.store import files_in
from grader.repairing.screening.harness import Harness, Loaded, Runnable, runtime_file
from grader.repairing.screening.worker import RawRun, ScreenWorker, Trial
from grader.sandbox.box import Sandbox

_COPY = ".program"  # The built files, in the working folder, where they can be changed.
_RUNNER = ".grader_screen.py"
_CANDIDATE = ".candidate"


class PythonHarness(Harness):
    least_s = 0.004
    slow_s = float("inf")
    seconds_per_byte = 2e-6
    _worker: ScreenWorker | None = None

    def original(self, box: Sandbox) -> Runnable | None:
        cases = self._subject.cases
        own = [self._executable.for_test(case) for case in cases]
        executables = [each for each in own if isinstance(each, Executable)]
        if len(executables) < len(cases):
            return None
        programs = {each.program.folder: each.program for each in executables}
        built = {n: path for f in programs if f for n, path in files_in(f).items()}
        text = self._saved(self._subject.text)
        if not (targets := [name for name, path in built.items() if path.read_bytes() == text]):
            return None
        command = self._command(self._executable)
        starts = [self._start_of(each) for each in executables]
        flags = command.argv[: command.argv.index(_first_of_the_program(command.argv))]
        environment = ((name, _moved(value)) for name, value in command.environment)
        command = structs.replace(
            command, argv=(*flags, _RUNNER), environment=tuple(environment), program=None
        )
        files: dict[str, bytes | Path] = {f"{_COPY}/{name}": path for name, path in built.items()}
        files |= self._executable.program.data_files
        files[_RUNNER] = runtime_file("grader_screen.py")
        files[".job"] = json.dumps({"targets": targets, "starts": starts}).encode()
        self._worker = ScreenWorker(box, command, files)
        return partial(self._run, text)

    def load(self, box: Sandbox, texts: Sequence[str], deadline: float) -> Loaded:
        for place, text in enumerate(texts):
            yield place, partial(self._run, self._saved(text))

    def close(self) -> None:
        if self._worker:
            self._worker.close()

    def _run(self, text: bytes, trial: Trial) -> RawRun:
        assert self._worker
        return self._worker.run(_CANDIDATE, trial.place, trial, {_CANDIDATE: text})

    def _saved(self, text: str) -> bytes:
        """Return a text as a build saves it."""
        data, submission = text.encode(errors="surrogateescape"), self._subject.submission
        if "coding" not in text:
            return data
        return decode_source(data, submission.path, submission.language).text.encode()

    def _start_of(self, executable: Executable) -> Sequence[str]:
        """Return the words of a command that follow the interpreter's own flags."""
        words = plain_commands(executable)[0].argv
        if isinstance(self._subject.judge.task_type, Echo):
            words = echoing(executable.program.language, words)
        return words[words.index(_first_of_the_program(words)) :]


def _first_of_the_program(words: Sequence[str]) -> str:
    return next(word for word in words if word == "-c" or word.startswith("{program}/"))


def _moved(text: str) -> str:
    return text.replace("{program}", f"{{scratch}}/{_COPY}")
