"""Finding the tests of an exercise that a program can pass without solving it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.authoring.verify.outputs import start_check
from grader.judging.judge import Judge
from grader.model.findings import Finding, Level
from grader.model.messages import Message, msg
from grader.model.results import Verdict
from grader.problem.cases import SECRET, TestCase
from grader.problem.exercises.model import Exercise, ExerciseTest
from grader.storage.yamlfile import Node

_ANSWERS_TRIED = 5  # The first few: one that passes every test is like all the others.


def weak_test_findings(judge: Judge, exercise: Exercise) -> Iterator[Finding]:
    """Try outputs on the exercise's own comparison, for which `7.5` and `7,50` may be the same."""
    cases = {case.name: case for case in judge.suite.cases}
    counted = [cases[test.name] for test in exercise.tests if _counts(test)]
    # What a test that writes files prints says little of it.
    scored = [test for test in exercise.tests if _counts(test) and not test.written_files]
    empty = [test for test in scored if _all_accept(judge, [cases[test.name]], b"")]
    for test in empty:
        cause = msg("a program that prints nothing passes this test. Check its answer.")
        yield _warning(test.node, cause)
    # With no input, as in "Hello, world", a constant is the solution.
    is_filter = any(t.input or t.args or t.given_files or t.code for t in exercise.tests)
    if is_filter and len(empty) < len(scored) == len(counted):
        answers = (Path(case.answer).read_bytes() for case in counted[:_ANSWERS_TRIED])
        if any(_all_accept(judge, counted, answer) for answer in answers):
            cause = msg(
                "every test takes the same answer, so a program that always prints it gets 100. "
                "Add a test with another answer."
            )
            yield _warning(exercise.settings["tests"], cause)
    if is_filter:
        yield from _repeats(exercise, cases)


def _counts(test: ExerciseTest) -> bool:
    return test.name.startswith(SECRET) and test.points > 0


def _all_accept(judge: Judge, cases: Sequence[TestCase], output: bytes) -> bool:
    checks = (start_check(judge.context, judge.checker, case, [output]) for case in cases)
    return all(check.result().verdict is Verdict.AC for check in checks)


def _repeats(exercise: Exercise, cases: dict[str, TestCase]) -> Iterator[Finding]:
    seen: dict[object, ExerciseTest] = {}
    for test in exercise.tests:
        given = (test.input.rstrip(), test.args, test.code, *sorted(test.given_files.items()))
        first = seen.setdefault(given, test)
        if first is test or not _counts(test) or first.matching != test.matching:
            continue
        if cases[first.name].is_sample:
            cause = msg(
                "this test repeats the example of line {line}, whose answer students see. Give it "
                "another input.",
                line=first.node.line,
            )
        else:
            cause = msg(
                "this test repeats that of line {line}. Give it another input.",
                line=first.node.line,
            )
        yield _warning(test.node, cause)


def _warning(node: Node, cause: Message) -> Finding:
    return Finding(Level.WARNING, node.path, node.at(cause))
