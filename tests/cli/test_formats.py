"""`grader judge --format junit` and `--format gradescope`."""

import json
from xml.etree import ElementTree

import pytest

from support import PYTHON_SUM, make_problem, run, write

EXERCISE = """\
examples: [{input: 1 2, output: 3}]
tests:
  - {input: 70707 1, output: 70708}
  - {input: 2 1, output: 3, points: 3}
"""
ECHOES = "line = input()\nprint(3 if line == '2 1' else '<\\x01é> ' + line)"


@pytest.fixture
def exercise():
    return write("soma/grader.yaml", EXERCISE).parent


def test_junit_has_a_suite_for_each_source_and_no_secret(exercise):
    sources = write("a.py", PYTHON_SUM), write("b.py", ECHOES), write("c.py", "(")
    done = run("judge", exercise, *sources, "--format", "junit")
    root = ElementTree.fromstring(done.stdout.encode())
    counts = [(each.get("tests"), each.get("failures"), each.get("errors")) for each in root]
    assert (done.returncode, counts) == (1, [("4", "0", "0"), ("4", "3", "0"), ("1", "1", "0")])
    assert root[1].find(".//property[@name='score']").get("value") == "75"
    assert "<\\x01é> 1 2" in "".join(root[1].itertext())
    assert "7070" not in done.stdout


def test_gradescope_gets_the_score_and_no_secret(exercise):
    done = run("judge", exercise, write("sent/b.py", ECHOES).parent, "--format", "gradescope")
    report = json.loads(done.stdout)
    assert report["score"] == 75
    assert [each["status"] for each in report["tests"]] == ["failed", "failed", "passed"]
    assert "7070" not in done.stdout
    assert (
        run("judge", exercise, "sent/b.py", "sent/b.py", "--format", "gradescope").returncode == 2
    )


def test_a_judge_error_is_no_zero_and_no_failure(tmp_path):
    problem = make_problem(tmp_path / "broken", {"secret/1": ("1 2\n", "3\n")})
    write(problem / "output_validator/check.py", "raise SystemExit(1)")
    reports = [run("judge", problem, write("a.py", PYTHON_SUM), "--format", each) for each in ("gradescope", "junit")]  # fmt: skip
    assert [each.returncode for each in reports] == [3, 3]
    assert json.loads(reports[0].stdout).keys().isdisjoint({"score", "tests"})
    root = ElementTree.fromstring(reports[1].stdout.encode())
    assert (root.get("failures"), root.get("errors")) == ("0", "1")
