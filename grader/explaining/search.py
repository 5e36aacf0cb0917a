"""The search for a counterexample that a student may see."""

from collections.abc import Container
from functools import partial

from msgspec import structs

from grader.explaining.behaviour import FAILURES, run_on
from grader.explaining.data import ExplanationData
from grader.judging.executable import Executable
from grader.languages.submission import Submission
from grader.model.errors import InputError
from grader.model.explanation import Counterexample
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.results import Result, Verdict
from grader.storage.text import clean_chunks
from grader.stress.input_source import InputSource, StressOptions
from grader.stress.small_test import MOST_EDITED_BYTES, SmallTest
from grader.stress.tester import FailingTest, SolutionTester
from reference.shrinking import numbers_in

_SEARCH_SHARE = 0.7  # of the time; the rest is kept for shrinking a late find
_MOST_DISSENT = 0.2  # A student, unlike a teacher, cannot tell that an input is invalid.
_CANNOT_SEARCH = msg("No input was looked for, since new tests cannot be made for this problem.")


def search(
    data: ExplanationData,
    submission: Submission,
    executable: Executable,
    seconds: float,
    workers: int | None,
    seed: int = 0,
) -> FailingTest | Message:
    """Find a small failing test, or say why there is none. It never starts from one of the tests,
    since an input that is shrunk from a secret test could give that test away."""
    if isinstance(source := data.input_source(), Message):
        cause = msg("No input was looked for, since {cause}.", cause=source)
        return cause if source else _CANNOT_SEARCH
    options = StressOptions(
        budget_s=seconds * _SEARCH_SHARE,
        seed=seed,
        verdicts=FAILURES,
        excluded=data.giveaways(source),
        most_bytes=MOST_EDITED_BYTES,
        constants=numbers_in(submission.source.text),
        shrink_s=seconds * (1 - _SEARCH_SHARE),
        workers=workers,
        most_dissent=_MOST_DISSENT,
    )
    tester = SolutionTester(data.judge, submission, executable)
    try:
        outcome = source.search(tester, options, data.context.progress)
    except InputError as error:
        data.warn(error)
        return _CANNOT_SEARCH
    return outcome.failure or msg(
        "No small failing input was found among {count} tried. The mistake may need a large or "
        "rare one.",
        count=outcome.tests,
    )


def note_on_input(data: ExplanationData) -> Message:
    """Say where an input that the search found comes from, if that is reason for doubt."""
    source = data.input_source()
    if not (isinstance(source, InputSource) and source.resembles_tests):
        return NO_MESSAGE
    return msg("This input was made to resemble the tests, and is none of them.")


def failed_sample(
    data: ExplanationData, executable: Executable, failed: Container[str], why_none: Message
) -> Counterexample | None:
    """Return the smallest of the `failed` tests that students may see, if its input says it all.
    `why_none` tells why the search found no other."""
    task = data.problem.task
    if task.hides_input or task.has_passes or not task.has_answers:
        return None
    samples = (case for case in data.cases if case.is_sample and case.name in failed)
    plain = (case for case in samples if not (case.args or case.files))
    if not (case := next(plain, None)) or data.sizes[case.name] > MOST_EDITED_BYTES:
        return None
    run = data.context.pool.submit(partial(run_on, executable=executable, case=case)).result()
    if run.result.verdict not in FAILURES:
        return None
    given, answer = (b"".join(clean_chunks(path)) for path in (case.input, case.answer))
    call = given.decode(errors="replace").strip() if data.problem.task.takes_calls else ""
    test = SmallTest(input=case.code.encode() + given, answer=answer, as_call=call)
    found = FailingTest(test, run.result, run.output).as_counterexample(MOST_EDITED_BYTES)
    return structs.replace(
        found, note=msg("This input is one of the examples. {why}", why=why_none)
    )


def with_short_limit(executable: Executable, result: Result) -> Executable:
    """Lower the time limit for small inputs, so that an endless loop does not use up the budget."""
    ended = [test.cpu_s for test in result.tests if test.verdict is not Verdict.TLE]
    time_s = min(executable.limits.time_s, 5 * min(ended, default=0.1) + 0.1)
    return structs.replace(
        executable, limits=structs.replace(executable.limits, time_s=time_s), overtime=1
    )
