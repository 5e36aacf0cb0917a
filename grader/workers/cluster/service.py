"""What a worker does at the coordinator's request. It knows nothing of Dask."""

import time
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct, structs

from grader.context import Context
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.selftest import self_test
from grader.languages.sources import Source
from grader.languages.submission import Submission
from grader.languages.toolchain import find_toolchain
from grader.model.errors import GraderError, JudgeError, describe_os_error
from grader.model.language import Language
from grader.model.limits import MIB
from grader.model.messages import Message
from grader.model.results import Result
from grader.programs.jury import JuryProgram
from grader.programs.running import build_programs
from grader.programs.scripts import scripted
from grader.storage.entries import trim
from grader.workers.backend import JudgeTask
from grader.workers.cluster.blob_cache import BlobCache
from grader.workers.cluster.bundles import FileChunk, unpack, with_paths
from grader.workers.cluster.pace import measure_pace
from grader.workers.local import LocalBackend

_IDLE_S = 600
_Program = TypeVar("_Program", Source, Submission)


class _OpenProblem(Struct):
    snapshot: ProblemSnapshot
    blobs: BlobCache
    used: float  # when, by time.monotonic()
    ready: bool = False  # All its files have arrived.


class WorkerService:
    def __init__(self, context: Context) -> None:
        self._context, self.cache = context, context.cache
        self._cache_bytes = context.settings.cache_size * MIB
        self._backend = LocalBackend(context)
        self.capacity = self._backend.capacity
        self._script = scripted(Path(), {"run": b""}, context.languages).language
        self._problems: dict[str, _OpenProblem] = {}

    def answer(self, request: str, *arguments: object) -> object:
        """Call the method named `request`. Return its value, or a Message if it fails."""
        try:
            return getattr(self, request)(*arguments)
        except GraderError as error:
            return error.message
        except OSError as error:
            return describe_os_error(error)

    def try_language(self, language: Language) -> Message | None:
        language = self._own_language(language)
        test = partial(
            self_test,
            cache=self.cache,
            language=language,
            toolchain=find_toolchain(language),
            limits=self._context.settings.limits,
        )
        return self._context.pool.submit(test).result()

    def open_problem(self, key: str, packed: bytes) -> list[str]:
        """Unpack a problem and build its programs. Return the checksums of the missing files."""
        self.release(_IDLE_S)
        snapshot: ProblemSnapshot = unpack(packed)
        validator = self._built(snapshot.validator, snapshot)
        grader = self._built(snapshot.grader, snapshot)
        blobs = BlobCache(self.cache, snapshot.checksums)
        snapshot = structs.replace(
            with_paths(snapshot, lambda name: str(blobs.folder / name)),
            validator=validator,
            grader=grader,
            checksums={str(blobs.folder / name): sha for name, sha in snapshot.checksums.items()},
        )
        self._problems[key] = _OpenProblem(snapshot, blobs, time.monotonic())
        return blobs.collect_cached()

    def receive(self, key: str, chunks: list[FileChunk]) -> str | None:
        """Store chunks. Return the checksum of a file that does not match it, if any."""
        problem = self._problems[key]
        problem.used = time.monotonic()
        return next((chunk.checksum for chunk in chunks if not problem.blobs.add(chunk)), None)

    def complete_problem(self, key: str) -> None:
        problem = self._problems[key]
        problem.blobs.link_copies()
        problem.blobs.clean_up()
        problem.ready = True
        trim(self.cache, self._cache_bytes)

    def drop_problem(self, key: str) -> None:
        if problem := self._problems.pop(key, None):
            problem.blobs.clean_up()

    def pace(self) -> float:
        return measure_pace()

    def judge(
        self, key: str, submission: Submission, options: dict[str, Any], slowdown: float = 1
    ) -> Result | None:
        """Judge with `slowdown` times the limit, and with `options` as JudgeTask's other fields.
        Return None if the problem must be sent again."""
        problem = self._problems.get(key)
        if not problem or not problem.ready or not problem.blobs.folder.is_dir():
            return None
        problem.used, snapshot = time.monotonic(), problem.snapshot
        if slowdown != 1:
            snapshot = _with_more_time(snapshot, slowdown)
        task = JudgeTask(snapshot=snapshot, submission=self._own(submission), **options)
        return self._backend.judge(task)

    def release(self, idle_s: float = 0) -> None:
        """Drop the idle problems and trim the cache. Only those in use may exceed its cap."""
        for key, problem in list(self._problems.items()):
            if time.monotonic() - problem.used >= idle_s:
                self.drop_problem(key)
            del problem  # Its lease must be gone before the trimming.
        trim(self.cache, self._cache_bytes)

    def _built(self, program: JuryProgram | None, snapshot: ProblemSnapshot) -> JuryProgram | None:
        """Build a jury's program here: only that shows whether a script finds its compilers."""
        if program:
            program = structs.replace(program, source=self._own(program.source))
            if fault := self.try_language(program.source.language):
                raise JudgeError(fault)
            build_programs(self._context, [program], snapshot.problem.limits)
        return program

    def _own(self, source: _Program) -> _Program:
        return structs.replace(source, language=self._own_language(source.language))

    def _own_language(self, language: Language) -> Language:
        """Swap a script's language for ours, since it holds another machine's toolchain paths."""
        is_script = (language.key, language.source) == (self._script.key, self._script.source)
        return self._script if is_script else language


def _with_more_time(snapshot: ProblemSnapshot, factor: float) -> ProblemSnapshot:
    problem = snapshot.problem
    limits = structs.replace(problem.limits, time_limit=problem.limits.time_limit * factor)
    allowances = {
        key: structs.replace(each, extra_time_s=each.extra_time_s * factor)
        for key, each in problem.allowances.items()
    }
    slower = structs.replace(problem, limits=limits, allowances=allowances)
    return structs.replace(snapshot, problem=slower)
