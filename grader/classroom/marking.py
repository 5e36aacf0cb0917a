"""Judging what a class handed in. Whatever the store has is not judged again."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path

from msgspec import Struct, structs

from grader.classroom.gradebook import Attempt
from grader.classroom.handed_in import Handin, Leftover
from grader.classroom.store import Store
from grader.farm.tasks import TRIES, Judges, Outcome, Prepared, Task, samples_of, unjudged
from grader.languages.sources import Source, language_named, language_of, read_source
from grader.model.errors import InputError
from grader.model.language import Language
from grader.model.messages import Message, msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.problem.package import require_allowed
from grader.storage.files import read_small_file
from grader.storage.text import clean_text
from grader.testdata.included import with_included

_PROGRESS_S = 0.5
_SHOWN_BYTES = 1 << 20
_Wanted = tuple[Handin, Prepared]


class Tally(Struct):
    judged: int = 0
    reused: int = 0


class Marking:
    def __init__(
        self,
        problems: Mapping[str, Prepared],
        languages: Mapping[str, Language],
        judges: Judges,
        store: Store,
        *,
        run_all: bool,
        progress: Progress,
    ) -> None:
        self._problems, self._languages, self._judges, self._store = (
            problems,
            languages,
            judges,
            store,
        )
        self._run_all, self._progress = run_all, progress
        self._unstored: dict[
            str, Outcome
        ] = {}  # A JE is not kept, so that the next run tries again.
        self.tally = Tally()

    def settle(self, handins: Sequence[Handin]) -> tuple[list[Handin], list[Leftover]]:
        """A source whose name says nothing goes to the one problem whose samples it passes."""
        samples = {
            name: only for name, each in self._problems.items() if (only := samples_of(each))
        }
        unnamed = [handin for handin in handins if handin.problem is None]
        wanted = [(handin, only) for handin in unnamed for only in samples.values()]
        keys = iter(self._judge(wanted, msg("Trying the samples on files with other names")))
        settled, leftovers = [handin for handin in handins if handin.problem], []
        for handin in unnamed:
            verdicts = {name: self._outcome(next(keys)).result.verdict for name in samples}
            passed = [name for name, verdict in verdicts.items() if verdict is Verdict.AC]
            if len(passed) == 1 and Verdict.JE not in verdicts.values():
                settled.append(structs.replace(handin, problem=passed[0], matched_by_samples=True))
            else:
                why = _why_unsettled(passed, [*verdicts.values()])
                leftovers.append(
                    Leftover(path=handin.path, student=handin.student, why=why, unsettled=True)
                )
        return settled, leftovers

    def attempts(self, handins: Sequence[Handin]) -> list[Attempt]:
        wanted = [(handin, self._problems[handin.problem or ""]) for handin in handins]
        self.tally = Tally()
        attempts = []
        for handin, key in zip(handins, self._judge(wanted, msg("Judging")), strict=True):
            outcome = self._outcome(key)
            result = outcome.result
            attempts.append(
                Attempt(
                    handin=handin,
                    key=key,
                    language=result.language,
                    verdict=result.verdict,
                    score=result.score,
                    groups=result.groups,
                    worker=outcome.worker,
                )
            )
        return attempts

    def result_of(self, attempt: Attempt) -> Result:
        """Students with the same file share one stored result."""
        assumed = self._problems[attempt.handin.problem or ""].problem.assumptions
        result = self._outcome(attempt.key).result
        return structs.replace(result, path=attempt.handin.path, assumptions=assumed)

    def source_of(self, attempt: Attempt) -> Source:
        task = self._task(attempt.handin, self._problems[attempt.handin.problem or ""])
        if not isinstance(task, Task) or task.key != attempt.key:
            raise InputError(msg("the file changed after it was judged"))
        return task.source

    def faults(self) -> dict[str, Message]:
        return {key: outcome.result.message for key, outcome in self._unstored.items()}

    def _outcome(self, key: str) -> Outcome:
        outcome = self._unstored.get(key) or self._store.get(key)
        assert outcome
        return outcome

    def _judge(self, wanted: Sequence[_Wanted], what: Message) -> list[str]:
        """The key of each one's result. Sources are read twice, to keep few in memory."""
        keys, new = [], dict[str, list[int]]()
        for number, (handin, prepared) in enumerate(wanted):
            self._progress.step(msg("Reading the sources"), number, len(wanted))
            keys.append(key := self._key_of(self._task(handin, prepared), handin, prepared))
            if key in new or (key not in self._unstored and key not in self._store):
                new.setdefault(key, []).append(number)
        self.tally.judged += (fresh := sum(map(len, new.values())))
        self.tally.reused += len(wanted) - fresh

        def tasks() -> Iterator[Task]:
            for numbers in new.values():
                for number in numbers:  # Its file may have changed since, so its key is taken anew.
                    task = self._task(*wanted[number])
                    before = [keys[other] for other in numbers[:1] if other != number]
                    keys[number] = self._key_of(task, *wanted[number])
                    if isinstance(task, Task) and keys[number] not in before:
                        yield task

        self._run(tasks(), what, len(new))
        return keys

    def _run(self, tasks: Iterator[Task], what: Message, total: int) -> None:
        running: dict[Future[Outcome], tuple[Task, int]] = {}
        done = 0
        while True:
            while len(running) < self._judges.capacity and (task := next(tasks, None)):
                running[self._judges.submit(task)] = task, 1
            if not running:
                return
            self._progress.step(what, done, total)
            for future in wait(running, _PROGRESS_S, FIRST_COMPLETED).done:
                (task, tries), outcome = running.pop(future), future.result()
                if outcome.result.verdict is not Verdict.JE:
                    self._store.put(task.key, outcome)
                elif tries < TRIES:
                    running[self._judges.submit(task)] = task, tries + 1
                    continue
                else:
                    self._unstored[task.key] = outcome
                done += 1

    def _key_of(self, task: Task | Result, handin: Handin, prepared: Prepared) -> str:
        if isinstance(task, Task):
            return task.key
        self._unstored[key := f"{prepared.key} {handin.path}"] = Outcome(task, "")
        return key

    def _task(self, handin: Handin, prepared: Prepared) -> Task | Result:
        """A result where it cannot be run: CE if that is the student's doing, else JE."""
        problem, key, verdict = prepared.problem, "", Verdict.JE
        try:
            chosen = language_named(handin.language, self._languages) if handin.language else None
            key = (
                known.key
                if (known := chosen or language_of(Path(handin.name), self._languages))
                else ""
            )
            read_small_file(handin.file, 0)
            verdict = Verdict.CE
            source = read_source(
                handin.file, self._languages, chosen, problem.limits.code, Path(handin.name)
            )
            require_allowed(problem, source.language)
            verdict = Verdict.JE
            return Task(
                prepared=prepared, source=with_included(problem, source), run_all=self._run_all
            )
        except InputError as error:
            return structs.replace(
                unjudged(prepared, handin.path, key, verdict, error.message), source=handin.name
            )


def text_of(attempt: Attempt) -> str:
    try:
        with attempt.handin.file.open("rb") as stream:
            return clean_text(stream.read(_SHOWN_BYTES))
    except OSError:  # Its result says so.
        return ""


def _why_unsettled(passed: list[str], verdicts: list[Verdict]) -> Message:
    if Verdict.JE in verdicts or not verdicts:
        return msg("Its name says no problem, and it could not be tried on samples.")
    if passed:
        return msg(
            "Its name says no problem, and it passes the samples of {names}.",
            names=", ".join(passed),
        )
    if Verdict.CE in verdicts:
        return msg("Its name says no problem, and it does not compile.")
    return msg("Its name says no problem, and it passes no problem's samples.")
