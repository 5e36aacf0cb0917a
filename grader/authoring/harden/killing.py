"""Which mutants do the tests catch?"""

from collections.abc import Sequence
from functools import partial

from msgspec import structs

from grader.authoring.harden.exams import Exam, built_again, cases_by_size, sit, trial_of
from grader.authoring.harden.suspects import Status, Suspect
from grader.judging.submissions import Bench
from grader.judging.trial import Trial
from grader.languages.compiler import CompileError
from grader.languages.store import files_in
from grader.model.errors import JudgeError, describe_failure
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.progress import Progress
from grader.model.results import Result, Verdict
from grader.sandbox.box import Sandbox
from grader.storage.files import file_digest

# To prove a loop endless takes a whole time limit. Past a short one, only so much is spent on it.
_SHORT_LIMIT_S = 2
_PATIENCE_S = 30


def try_mutants(
    bench: Bench, solution: Suspect, result: Result, mutants: Sequence[Suspect], progress: Progress
) -> list[Suspect]:
    """`result` is the unmutated solution's."""
    original = {test.name: test for test in result.tests}
    cases, name = cases_by_size(bench), solution.source.name
    unmutated = _fingerprint(built_again(bench, solution.source))
    tried = examined(
        bench,
        [(mutant, Exam(cases, original, hurried=True)) for mutant in mutants],
        msg("Testing mutants of {name}", name=name),
        progress,
        unmutated,
    )
    slow, limit_s = (
        [n for n, m in enumerate(tried) if m.status is Status.SLOW],
        result.limits.time_s,
    )
    if limit_s > _SHORT_LIMIT_S:
        slow = slow[: max(1, int(_PATIENCE_S / limit_s))]
    again = [
        (mutant, Exam(sorted(cases, key=lambda case: case.name != mutant.failed_test), original))
        for mutant in (tried[n] for n in slow)
    ]
    doing = msg("Giving slow mutants of {name} the whole time limit", name=name)
    for n, mutant in zip(slow, examined(bench, again, doing, progress), strict=True):
        tried[n] = mutant
    return tried


def examined(
    bench: Bench,
    sittings: Sequence[tuple[Suspect, Exam]],
    doing: Message,
    progress: Progress,
    unmutated: dict[str, str] | None = None,
) -> list[Suspect]:
    waiting = [bench.pool.submit(partial(_examine, bench, *each, unmutated)) for each in sittings]
    done: list[Suspect] = []
    for future in waiting:
        progress.step(doing, len(done), len(waiting))
        done.append(future.result())
    return done


def _examine(
    bench: Bench, suspect: Suspect, exam: Exam, unmutated: dict[str, str] | None, box: Sandbox
) -> Suspect:
    became = partial(structs.replace, suspect, message=NO_MESSAGE, failed_test=None)
    try:
        trial = trial_of(bench, suspect.source, box)
        if isinstance(trial, CompileError):
            return became(status=Status.NOT_COMPILED, message=trial.message)
        if unmutated and _fingerprint(trial) == unmutated:
            return became(status=Status.SAME_PROGRAM)
        setback = sit(exam, trial, box)
    except (JudgeError, OSError) as error:
        return became(status=Status.JUDGE_ERROR, message=describe_failure(error))
    if setback is None:
        return became(status=Status.NOT_HUNTED)
    result = setback.result
    cause = msg("{path}: {cause}", path=result.name, cause=result.message)
    if result.verdict is Verdict.JE:
        return became(status=Status.JUDGE_ERROR, message=cause)
    if setback.in_doubt:
        return became(status=Status.SLOW, message=cause, failed_test=result.name)
    return became(status=Status.KILLED, failed_test=result.name)


def _fingerprint(trial: Trial) -> dict[str, str]:
    """A mutant that compiles to the same bytes is equivalent for certain."""
    files = files_in(trial.program.folder) if trial.program.folder else {}
    return {name: file_digest(path) for name, path in files.items()}
