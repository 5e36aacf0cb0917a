"""Judging and explaining the server's stored submissions."""

import sys
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct, structs

from grader.app.run import OwnRun, run_on_input
from grader.app.serving.loading import LoadedProblem
from grader.app.serving.sent_files import admit_sent
from grader.app.session import Session
from grader.judging.admission import admit
from grader.judging.turns import CoreClaim as CoreClaim
from grader.languages.plain_words.wording import plain_words_for
from grader.languages.sources import language_named
from grader.model.errors import InputError, describe_failure
from grader.model.explanation import NOT_EXPLAINED, Explanation
from grader.model.messages import msg
from grader.model.results import CaseResult, Judgement, Result, Verdict
from grader.storage.text import start_of
from grader.workers.backend import JudgeBackend, JudgeTask
from grader.workers.local import IN_HAND_PER_JOB
from grader.workers.options import ExplainOptions, classmates_among

# How many submissions take turns on a core. With more slow ones, a quick one has to wait.
_TURNS_PER_JOB = 8
_ANY_SIZE_KIB = 64 * 1024  # A zip is still unpacked within bounds.
SHOWN_OUTPUT_BYTES = 64 * 1024


class StoredProgram(Struct, frozen=True, kw_only=True):
    """A submission as the server keeps it."""

    name: str
    data: bytes
    files: dict[str, bytes] = {}  # If it came as several files, a folder or a zip.
    language: str
    samples_only: bool


class ServerJudges:
    """Judges on this machine or on a cluster, and always explains on this machine. It also runs
    students' own inputs here, on at most half the cores."""

    def __init__(self, session: Session, cluster: str | None, keys: Path | None) -> None:
        self._session, self._cluster, self._keys = session, cluster, keys
        self._local = session.local_backend(_TURNS_PER_JOB)
        self._backend: JudgeBackend | None = None
        self._connection = ExitStack()
        self.own_runs_at_once = max(1, session.pool.jobs // 2)
        self._own_runs = ThreadPoolExecutor(self.own_runs_at_once)  # They end with the pool.

    def connect(self) -> JudgeBackend:
        """Return the backend, connecting to the cluster if that is not done yet."""
        if self._cluster and not self._backend:
            connecting = self._session.cluster_backend(self._cluster, self._keys)
            self._backend = self._connection.enter_context(connecting)
        return self._backend or self._local

    def disconnect(self) -> None:
        self._backend = None
        self._connection.close()

    @property
    def enough(self) -> int:
        """How many submissions keep every core busy."""
        return (
            self._backend.capacity if self._backend else IN_HAND_PER_JOB * self._session.pool.jobs
        )

    def submit(
        self, loaded: LoadedProblem, program: StoredProgram, claim: CoreClaim
    ) -> Future[Judgement]:
        try:
            task = self._task(loaded, program)
        except Exception as error:  # It was fit to be judged when it was received.
            why, failed = describe_failure(error), Future[Judgement]()
            result = loaded.snapshot.judge_error(program.name, program.language, why)
            failed.set_result(Judgement(result, ""))
            return failed
        return self.connect().submit(structs.replace(task, claim=claim))

    def run_own(self, loaded: LoadedProblem, program: StoredProgram, text: str) -> Future[OwnRun]:
        """Start a run on a student's input. A long output is cut just past what is shown."""
        return self._own_runs.submit(self._run_own, loaded, program, text)

    def _run_own(self, loaded: LoadedProblem, program: StoredProgram, text: str) -> OwnRun:
        try:
            taken, snapshot = self._task(loaded, program).submission, loaded.snapshot
            run = run_on_input(self._session, snapshot, taken, text.encode(), {})
        except Exception as error:
            return OwnRun(CaseResult(name="", verdict=Verdict.JE, message=describe_failure(error)))
        result = structs.replace(
            snapshot.judge_error(program.name, program.language, run.result.message),
            verdict=run.result.verdict,
            compile_log=run.compile_log,
            tests=(run.result,),
        )
        words = plain_words_for(result, taken.language, names_file=taken.has_several_files)
        output = start_of(run.output, SHOWN_OUTPUT_BYTES + 4)
        return structs.replace(run, output=output, plain_words=words)

    def explain(
        self,
        loaded: LoadedProblem,
        program: StoredProgram,
        result: Result,
        accepted: Sequence[StoredProgram],
    ) -> Explanation:
        """Explain and repair a program, with the help of other students' `accepted` ones."""
        try:
            task = structs.replace(self._task(loaded, program), snapshot=loaded.snapshot)
        except InputError:  # The problem no longer takes it.
            return NOT_EXPLAINED
        programs = []
        for each in accepted:
            with suppress(InputError):
                programs.append(self._task(loaded, each).submission)
        classmates = {loaded.snapshot.problem.name: classmates_among(programs)}
        options = ExplainOptions(repair=True, classmates=classmates)
        return self._local.explain(task, result, options, cores=1)

    def _task(self, loaded: LoadedProblem, program: StoredProgram) -> JudgeTask:
        snapshot = loaded.snapshot.samples if program.samples_only else loaded.snapshot
        if snapshot is None:
            raise InputError(msg("This problem has no samples."))
        languages = self._session.languages
        language = language_named(program.language, languages) if program.language else None
        # Its size was checked when it came, against the limit of that time.
        problem, name = snapshot.problem, program.name
        if program.files:
            taken = admit_sent(problem, languages, name, program.files, language, _ANY_SIZE_KIB)
        else:
            taken = admit(problem, languages, Path(name), program.data, language, sys.maxsize)
        return JudgeTask(
            snapshot=snapshot, submission=taken, run_all=program.samples_only, in_turns=True
        )
