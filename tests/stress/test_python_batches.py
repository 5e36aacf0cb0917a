"""Python functions and code tests that are run on many inputs in one process."""

from pathlib import Path

from grader.explaining.data import ExplanationData
from grader.stress.call_batches import outcomes_in_batch
from grader.stress.snippet_batches import outputs_of_snippets
from support import LANGUAGES, make_exercise, submission_of

SETTINGS = 'function: "add(a: int, b: int) -> int"\ntests: [{args: "1, 90"}, {args: "80, 2"}]\n'


def adding(body=""):
    return f"def add(a, b):\n    {body}\n    return a + b\n"


def data_with(session, stack, *classmates):
    exercise = make_exercise(Path("add").absolute(), SETTINGS, adding(), "solution.py")
    snapshot = stack.enter_context(session.open(session.read(exercise)))
    programs = [submission_of(text, LANGUAGES["python"]) for text in classmates]
    return ExplanationData(session, snapshot, programs)


def test_only_the_calls_that_return_have_outcomes(session, stack):
    data = data_with(session, stack)
    text = adding("print(1 // a)\n    while b == 9: pass") + "print(add(int(input()), 1))\n"
    inputs = [b"add(%d, %d)\n" % pair for pair in [(1, 2), (0, 2), (3, 4), (1, 9), (1, 1)]]

    def outcomes(box):
        built = data.judge.build(box, submission_of(text, LANGUAGES["python"]))
        return outcomes_in_batch(box, built, inputs)

    assert session.pool.submit(outcomes).result() == {0: b"3\n", 2: b"7\n"}


def test_fresh_tests_leave_out_what_classmates_answer_otherwise(session, stack):
    data = data_with(session, stack, *(adding(f"if a % 7 == 3: return {n}") for n in (-1, -2)))
    calls = {test.as_call: test.answer for test in data.fresh_tests()}
    assert len(calls) > 20
    for call, answer in calls.items():
        a, b = map(int, call[4:-1].split(","))
        assert (a % 7 != 3, answer) == (True, b"%d\n" % (a + b))


def test_only_the_snippets_that_end_well_have_outputs(session, stack):
    exercise = make_exercise(
        Path("add").absolute(), "tests: [{code: 'print(add(1, 2))'}]", adding()
    )
    data = ExplanationData(session, stack.enter_context(session.open(session.read(exercise))))
    student = submission_of(adding("1 // a\n    while b == 9: pass"), LANGUAGES["python"])
    snippets = [f"print(add{pair})" for pair in [(1, 2), (0, 2), (3, 4), (1, 9), (1, 1)]]

    def outputs(box):
        return outputs_of_snippets(box, data.judge.build(box, student), data.cases[0], snippets)

    assert session.pool.submit(outputs).result() == {0: b"3\n", 2: b"7\n"}
