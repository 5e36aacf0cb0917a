"""Decides from a source's verdicts on every problem's samples which problem it is for."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from grader.classroom.handed_in import SubmittedFile
from grader.classroom.intake.matching import is_another_exercise, stem_of
from grader.grading.doubts import SkippedFile
from grader.judging.snapshot import ProblemSnapshot
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.cases import SECRET
from grader.problem.groups import Suite, TestGroup

_FIRST_TESTS = 3  # They stand in for the samples of a problem that has none.


def first_tests_of(snapshot: ProblemSnapshot) -> ProblemSnapshot:
    """Return the problem with only its samples or, where it has none, its first few tests."""
    if snapshot.samples:
        return snapshot.samples
    first = snapshot.suite.cases[:_FIRST_TESTS]
    suite = Suite(groups=(TestGroup(name=SECRET, cases=tuple(first)),))
    return snapshot.with_suite(suite)


def placed_by_samples(
    source: SubmittedFile, verdicts: Mapping[str, Verdict]
) -> SubmittedFile | SkippedFile:
    """Give a source whose name says nothing to the one problem whose samples it passes."""
    passed = _passed(verdicts)
    if not verdicts or Verdict.JE in verdicts.values():
        why = msg("Its name says no problem, and it could not be tried on samples.")
        return unsettled(source, why)
    if len(passed) == 1:
        return structs.replace(source, problem=passed[0], matched_by_samples=True)
    if source.is_extra:
        why = msg("It is a test or a helper, and is for no problem of its own.")
        return structs.replace(unsettled(source, why), unsettled=False)
    if passed:
        why = msg(
            "Its name says no problem, and it passes the samples of {names}.",
            names=", ".join(passed),
        )
        return unsettled(source, why, passed)
    if len(verdicts) > 1 and is_another_exercise(stem_of(source.name), [*verdicts]):
        why = msg("It is named for an exercise that is not being graded.")
        return structs.replace(unsettled(source, why), unsettled=False)
    if Verdict.CE in verdicts.values():
        return unsettled(source, msg("Its name says no problem, and it does not compile."))
    return unsettled(source, msg("Its name says no problem, and it passes no problem's samples."))


def misnamed(source: SubmittedFile, verdicts: Mapping[str, Verdict]) -> SkippedFile | None:
    """Doubt a source that fails the samples of the problem in its name, but may be another's."""
    if passed := _passed(verdicts):
        why = msg(
            "Its name says {problem}, but it passes only the samples of {names}.",
            problem=source.problem,
            names=", ".join(passed),
        )
        return unsettled(source, why, [source.problem or "", *passed])
    return None


def unsettled(source: SubmittedFile, why: Message, problems: Sequence[str] = ()) -> SkippedFile:
    return SkippedFile(
        path=source.path,
        student=source.student,
        why=why,
        unsettled=True,
        problems=tuple(problems),
        time=source.time,
        stamped=source.stamped,
        later_attempts=source.later_attempts,
    )


def _passed(verdicts: Mapping[str, Verdict]) -> list[str]:
    return [name for name, each in verdicts.items() if each is Verdict.AC]
