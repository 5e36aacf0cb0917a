"""Judging what a class handed in. Whatever the store has is not judged again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import structs

from grader.classroom.admitting import admit_source, file_of, identity_of, is_readable
from grader.classroom.fallbacks import Tried, counting, may_be_better
from grader.classroom.handed_in import SubmittedFile
from grader.classroom.placing import (
    first_tests_of,
    misnamed,
    placed_by_samples,
    unsettled,
)
from grader.classroom.store import ResultStore
from grader.context import Context
from grader.grading.attempts import Attempt
from grader.grading.doubts import SkippedFile
from grader.judging.snapshot import ProblemSnapshot
from grader.languages.sources import language_of
from grader.languages.toolchain import MissingToolchainError
from grader.model.errors import InputError
from grader.model.language import ANSWERS
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Judgement, Result, Verdict
from grader.workers.backend import JudgeBackend, JudgeTask

_Settled = SubmittedFile | SkippedFile
_Wanted = tuple[SubmittedFile, ProblemSnapshot]


class ClassJudge:
    """Turns submitted files into attempts. Results are read from the store and saved in it."""

    def __init__(
        self,
        problems: Mapping[str, ProblemSnapshot],
        context: Context,
        backend: JudgeBackend,
        store: ResultStore,
        *,
        run_all: bool,
        on_new: Callable[[list[SubmittedFile]], None],
    ) -> None:
        """`on_new` is told of the sources that the store lacks, once their judging has begun."""
        self._problems, self._backend, self._store = problems, backend, store
        self._languages, self._progress = context.languages, context.progress
        self._run_all, self._on_new = run_all, on_new
        self._samples = {name: first_tests_of(each) for name, each in problems.items()}
        self._titles = {n: {c.name: c.title for c in p.suite.cases} for n, p in problems.items()}
        # A JE is not kept, so that the next run tries again.
        self._unstored: dict[str, Judgement] = {}
        self._keys: dict[object, str] = {}  # Each source's, when it was last read.
        self._fresh: set[str] = set()  # The keys that were judged in this run.
        self.judged = self.reused = 0  # How many attempts were judged now, and how many not.

    def settle(
        self, sources: Sequence[SubmittedFile]
    ) -> tuple[list[SubmittedFile], list[SkippedFile]]:
        """Return the sources whose problem is sure, and the others as unsettled files.

        A source whose name says nothing goes to the one problem whose samples it passes. A name is
        not trusted if the source fails that problem's samples and passes another's."""
        unnamed = [source for source in sources if source.problem is None]
        verdicts = self._try(unnamed, msg("Trying the samples on files with other names"))
        results = [each for source in sources if source.problem for each in self._admitted(source)]
        results = self._with_best_files([*results, *map(placed_by_samples, unnamed, verdicts)])
        judged = (each for each in results if isinstance(each, SubmittedFile))
        programs = (each for each in judged if each.language != ANSWERS.key)
        by_name = [each for each in programs if not (each.mapped or each.matched_by_samples)]
        suspects = self._failing_their_samples(by_name)
        verdicts = self._try(suspects, msg("Trying other problems' samples on wrong programs"))
        doubted = {
            (source.student, source.path): doubt
            for source, tried in zip(suspects, verdicts, strict=True)
            if (doubt := misnamed(source, tried))
        }
        results = [doubted.get((each.student or "", each.path), each) for each in results]
        return (
            [each for each in results if isinstance(each, SubmittedFile)],
            [each for each in results if isinstance(each, SkippedFile)],
        )

    def attempts(self, sources: Sequence[SubmittedFile]) -> list[Attempt]:
        wanted = [(source, self._problems[source.problem or ""]) for source in sources]
        keys = self._judge(wanted, msg("Judging"))
        self.judged = sum(key in self._fresh for key in keys)
        self.reused = len(keys) - self.judged
        return [*map(self._attempt, sources, keys)]

    def result_of(self, attempt: Attempt) -> Result:
        """Fetch an attempt's result. Students with the same file share a stored one, which also
        outlasts a change in the problem's assumptions or in its tests' titles."""
        assumed = self._problems[attempt.problem].problem.assumptions
        result, titles = self._judgement(attempt.key).result, self._titles[attempt.problem]
        tests = tuple(
            each
            if each.title == (title := titles.get(each.name, each.title))
            else structs.replace(each, title=title)
            for each in result.tests
        )
        return structs.replace(result, path=attempt.origin.path, assumptions=assumed, tests=tests)

    def task_of(self, attempt: Attempt) -> JudgeTask:
        task = self._task(file_of(attempt), self._problems[attempt.problem])
        if not isinstance(task, JudgeTask) or task.key != attempt.key:
            raise InputError(msg("the file changed after it was judged"))
        return task

    def faults(self) -> dict[str, Message]:
        return {key: judgement.result.message for key, judgement in self._unstored.items()}

    def _attempt(self, source: SubmittedFile, key: str) -> Attempt:
        judgement = self._judgement(key)
        result = judgement.result
        return Attempt(
            student=source.student,
            problem=source.problem or "",
            origin=source,
            key=key,
            language=result.language,
            verdict=result.verdict,
            score=result.score,
            groups=result.groups,
            worker=judgement.worker,
            failed_sample=result.score > 0 and result.full_score_with_failed_sample,
            doubt=_doubt(source, result),
        )

    def _try(self, sources: list[SubmittedFile], what: Message) -> list[dict[str, Verdict]]:
        """Return each one's verdict on the samples of every problem that would take it."""
        wanted = [
            (at, name, (source, samples))
            for at, handed_in in enumerate(sources)
            for source in (handed_in, *handed_in.other_choices())
            for name, samples in self._samples.items()
            if not self._not_admitted(structs.replace(source, problem=name))
        ]
        verdicts: list[dict[str, Verdict]] = [{} for _ in sources]
        keys = self._judge([pair for _, _, pair in wanted], what)
        for (at, name, _), key in zip(wanted, keys, strict=True):
            verdict = self._judgement(key).result.verdict_of_tests
            if name not in verdicts[at] or verdict is Verdict.AC:
                verdicts[at][name] = verdict
        return verdicts

    def _admitted(self, source: SubmittedFile) -> Iterator[SubmittedFile | SkippedFile]:
        """Yield the source or, if it is not taken, why not, with the next choice of its files."""
        if not (refused := self._not_admitted(source)):
            yield source
            return
        yield refused
        if others := self._fallbacks(source):
            yield structs.replace(others[0], fallbacks=source.fallbacks)

    def _fallbacks(self, source: SubmittedFile) -> list[SubmittedFile]:
        return [each for each in source.other_choices() if not self._not_admitted(each)]

    def _with_best_files(self, files: Sequence[_Settled]) -> list[_Settled]:
        """Try the other choices of each program's files, where one may earn more."""
        firsts = {n: e for n, e in enumerate(files) if isinstance(e, SubmittedFile) and e.fallbacks}
        results = zip(firsts.items(), self._results([*firsts.values()]), strict=True)
        tried = {at: [Tried(source, result)] for (at, source), result in results}
        others = [
            (at, each)
            for at, source in firsts.items()
            for each in self._fallbacks(source)
            if may_be_better(each, tried[at][0])
        ]
        for (at, other), result in zip(others, self._results([e for _, e in others]), strict=True):
            tried[at].append(Tried(other, result))
        work = defaultdict[object, list[SubmittedFile]](list)
        for source in (each for each in files if isinstance(each, SubmittedFile)):
            work[source.student, source.problem].append(source)
        chosen = {at: counting(tried[at], work[e.student, e.problem]) for at, e in firsts.items()}
        return [each for at, file in enumerate(files) for each in chosen.get(at, [file])]

    def _results(self, sources: Sequence[SubmittedFile]) -> list[Result]:
        wanted = [(source, self._problems[source.problem or ""]) for source in sources]
        return [self._judgement(key).result for key in self._judge(wanted, msg("Judging"))]

    def _failing_their_samples(self, sources: list[SubmittedFile]) -> list[SubmittedFile]:
        """Find the sources that fail the samples of the problem in their names. They are judged in
        full first, which must be done anyway, and clears all that are right."""
        if len(self._problems) < 2:
            return []
        for problems in (self._problems, self._samples):
            wanted = [(source, problems[source.problem or ""]) for source in sources]
            keys = self._judge(wanted, msg("Judging"))
            sources = [
                source
                for source, key in zip(sources, keys, strict=True)
                if self._judgement(key).result.verdict_of_tests
                not in (Verdict.AC, Verdict.CE, Verdict.JE)
            ]
        return sources

    def _not_admitted(self, source: SubmittedFile) -> SkippedFile | None:
        """Skip a source that the problem does not take. Never judged, it has not earned a 0."""
        snapshot = self._problems[source.problem or ""]
        try:
            self._keys[snapshot.key, identity_of(source)] = self._admit(source, snapshot).key
        except MissingToolchainError:
            return None  # It is the problem's gap, so it will be a JE too.
        except InputError as error:
            if is_readable(source):  # Else it will be a JE.
                return unsettled(source, error.message, [snapshot.problem.name])
        return None

    def _admit(self, source: SubmittedFile, snapshot: ProblemSnapshot) -> JudgeTask:
        submission = admit_source(source, snapshot.problem, self._languages)
        return JudgeTask(snapshot=snapshot, submission=submission, run_all=self._run_all)

    def _judgement(self, key: str) -> Judgement:
        judgement = self._unstored.get(key) or self._store.get(key)
        assert judgement
        return judgement

    def _judge(self, wanted: Sequence[_Wanted], what: Message) -> list[str]:
        """Judge what the store lacks, and return each one's key. Those sources are read again, to
        keep few in memory."""
        keys, new = [], dict[str, list[int]]()
        for number, (source, snapshot) in enumerate(wanted):
            self._progress.step(msg("Reading the sources"), number, len(wanted))
            if not (key := self._keys.get((snapshot.key, identity_of(source)))):
                key = self._key_of(self._task(source, snapshot), source, snapshot)
            keys.append(key)
            if key in new or (key not in self._unstored and key not in self._store):
                new.setdefault(key, []).append(number)

        def tasks() -> Iterator[JudgeTask]:
            for numbers in new.values():
                for number in numbers:  # Its file may have changed since, so its key is taken anew.
                    task = self._task(*wanted[number])
                    keys[number] = self._key_of(task, *wanted[number])
                    is_a_copy = number != numbers[0] and keys[number] == keys[numbers[0]]
                    if isinstance(task, JudgeTask) and not is_a_copy:
                        yield task

        self._run(tasks(), what, [wanted[numbers[0]][0] for numbers in new.values()])
        self._fresh |= {keys[number] for numbers in new.values() for number in numbers}
        return keys

    def _run(self, tasks: Iterator[JudgeTask], what: Message, new: list[SubmittedFile]) -> None:
        done = 0

        def on_wait() -> None:
            self._store.save_if_due()
            self._on_new(new)
            self._progress.step(what, done, len(new))

        for task, judgement in self._backend.judge_all(tasks, on_wait):
            if judgement.result.verdict is Verdict.JE:
                self._unstored[task.key] = judgement
            else:
                self._store.put(task.key, judgement)
            done += 1
        self._store.save()

    def _key_of(
        self, task: JudgeTask | Result, source: SubmittedFile, snapshot: ProblemSnapshot
    ) -> str:
        self._keys.pop((snapshot.key, identity_of(source)), None)
        if isinstance(task, JudgeTask):
            self._keys[snapshot.key, identity_of(source)] = task.key
            return task.key
        self._unstored[key := f"{snapshot.key} {source.path}"] = Judgement(task, "")
        return key

    def _task(self, source: SubmittedFile, snapshot: ProblemSnapshot) -> JudgeTask | Result:
        """Return what to judge, or a JE where the source cannot be read or made ready."""
        try:
            return self._admit(source, snapshot)
        except InputError as error:
            known = language_of(Path(source.name), self._languages)
            language = source.language or (known.key if known else "")
            result = snapshot.judge_error(source.path, language, error.message)
            return structs.replace(result, source=source.name)


def _doubt(source: SubmittedFile, result: Result) -> Message:
    if not source.pasted or source.mapped or result.verdict is not Verdict.CE:
        return NO_MESSAGE
    return msg(
        "{path} does not compile, perhaps for what the editor did to it or for words around the "
        "code. Grade it yourself, or give its problem in mapping.yaml to let it count.",
        path=source.path,
    )
