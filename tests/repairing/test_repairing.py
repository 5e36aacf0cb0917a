"""The whole search, with real builds and runs."""

from pathlib import Path

import pytest

from grader.explaining.data import ExplanationData
from grader.judging.evaluation import evaluate
from grader.model.explanation import Explanation
from grader.repairing.confirming import Confirmer
from grader.repairing.search import repair
from grader.repairing.trials import Trials
from support import LANGUAGES, make_exercise, need, submission_of

TESTS = "tests: [{input: 1 2}, {input: 10 5}, {input: 7 30}]\n"
SUM = """#include <stdio.h>
int main() {
    int a, b, v[1];
    scanf("%d %d", &a, &b);
    printf("%d\\n", a + b);
}
"""


@pytest.fixture
def data_for(session, stack):
    def opened(settings):
        need("c")
        exercise = make_exercise(Path("soma").absolute(), settings, SUM, "solucao.c")
        return ExplanationData(session, stack.enter_context(session.open(session.read(exercise))))

    return opened


def test_two_mistakes_are_mended_in_the_student_s_layout(data_for):
    data = data_for(TESTS)
    right = "\ufeff" + SUM.replace("\n", "\r\n").replace("a + b);", "b  +  a); // the sum")
    wrong = submission_of(right.replace("&b", "b").replace("%d\\n", "%f\\n"), LANGUAGES["c"])
    found = repair(data, wrong, evaluate(data.judge, wrong), Explanation(), 60).repair
    assert (found.lines, found.source.count("\r\n"), "// the sum" in found.source) == (
        (4, 5),
        6,
        True,
    )
    assert found.source.startswith("\ufeff#include")
    assert evaluate(data.judge, wrong.with_text(found.source)).verdict == "AC"


def test_passing_the_tests_is_not_enough(data_for, tmp_path):
    data = data_for(TESTS + "rules: {forbid: [while]}\n")
    submission = submission_of(SUM, LANGUAGES["c"])
    trials = Trials(data, submission, evaluate(data.judge, submission), Explanation(), tmp_path)
    confirmer = Confirmer(data, submission, trials, data.cases[:1])

    def check(old, new):
        return confirmer.check(submission.with_text(SUM.replace(old, new)))

    assert check("printf", "while (0); printf") is False
    assert check("printf", "v[a] = 1; printf") is False
    assert check("a + b", "a == 1 ? 3 : a == 10 ? 15 : 37").name.startswith("sample/fresh")
