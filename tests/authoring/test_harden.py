"""`grader harden`."""

import json
import shutil
from pathlib import Path

import pytest

from support import c_program, edit, make_problem, run, run_json, write

REFERENCE = "submissions/accepted/reference.py"
# The smallest of a list that may have one number, where every test starts with its smallest.
SMALLEST = "input()\nfirst, *rest = eval(input().replace(' ', ',') + ',')\nfor x in rest: first = min(first, x)\nprint(first)\n"
WEAK = """\
groups:
  secret:
    tests:
      - {name: 01-rising, input: "2\\n3 4\\n"}
stress: [{generator: lists.py, args: [numbers, n=2..4]}]
"""
NO_NEW_INPUTS = "args: [secret]\n"
UNTIL_FOUND = ("--seed", 1, "--budget", 60)


@pytest.fixture
def weak(sound):
    shutil.rmtree(sound / "data")
    (sound / "generators/tests.sha256").unlink()
    write(sound / "generators/plan.yaml", WEAK)
    write(sound / REFERENCE, SMALLEST)
    return sound


def with_reference(text, tests=None, settings=""):
    """A problem with no plan."""
    folder = make_problem(write("bare/" + REFERENCE, text).parents[2], tests, settings)
    return folder.resolve()


def statuses(report):
    return [
        (s["mutant"]["after"] if s["mutant"] else s["path"], s["status"])
        for s in report["survivors"]
    ]


def test_the_holes_of_a_weak_test_set_are_found_and_closed_by_one_test(weak):
    write("class/a/first.py", "input()\nprint(input().split()[0])")
    write("class/wrong.py", "print(0)")
    write("class/notes.pdf", "")
    done = run("harden", weak, "class", "--apply", "--json", *UNTIL_FOUND)
    report = json.loads(done.stdout)
    assert statuses(report) == [
        ("first", "closed"),
        ("class/a/first.py", "closed"),
    ]
    assert (done.returncode, report["added"]) == (0, ["secret/02-found"])
    assert report["submissions"] == {"accepted": 1, "not_accepted": 1, "not_sources": 1}
    found = report["survivors"][0]["counterexample"]
    _, *values = map(int, found["input"].split())
    assert (int(found["expected"]), int(found["output"])) == (min(values), values[0])
    assert (weak / "data/secret/02-found.in").read_text() == found["input"]
    assert report["survivors"][1]["closed_by"] == "secret/02-found"


def test_a_right_program_is_no_hole(weak):
    write("class/right.py", "input()\nprint(min(map(int, input().split())))")
    report = run_json("harden", weak, "class", "--max-mutants", 0, "--budget", 0.01, "--seed", 1)
    assert (report["ok"], statuses(report)) == (True, [("class/right.py", "maybe_equivalent")])


def test_an_interactive_hole_is_shown_as_text_and_nothing_changes_without_apply(weak):
    edit(weak / "problem.yaml", "type: scoring", "type: interactive")
    write(
        weak / "output_validator/talk.py",
        "import sys\ntext = open(sys.argv[1]).read()\nprint(text, end='', flush=True)\n"
        "exit(42 if input() == str(min(map(int, text.split()[1:]))) else 43)",
    )
    write("\x1b[2J.py", "input()\nprint(3 if input() == '3 4' else '\\x1b[2J')")
    plan = (weak / "generators/plan.yaml").read_text()
    done = run("harden", weak, "\x1b[2J.py", *UNTIL_FOUND)
    assert done.returncode == 1
    change = "line 3, column 24: 'min(first, x)' to 'first'"
    assert f"{REFERENCE}, {change} WA" in " ".join(done.stdout.split())
    assert "    | >\\x1b[2J\n" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    assert (weak / "generators/plan.yaml").read_text() == plan


def test_without_inputs_survivors_are_listed_and_not_called_equivalent():
    problem = with_reference("print(max(3, len('ab')))")
    write(
        problem / "submissions/accepted/a.c", 'int main() { puts(sizeof(char) < 9 ? "3" : "0"); }'
    )
    write(problem / "data/secret/test_group.yaml", NO_NEW_INPUTS)
    report = run_json("harden", problem)
    assert statuses(report) == [("3", "not_hunted")]
    assert "arguments or files" in report["why_not_hunted"]
    assert (report["mutants"]["killed"], report["mutants"]["same_program"]) == (5, 3)


def test_a_partial_score_kills_and_a_failure_of_the_judge_does_not():
    problem = with_reference("print(3)", settings="type: scoring\n")
    write(
        problem / "output_validator/check.py",
        "import sys\nshare = {3: '1', 2: '0.5'}[int(input())]\n"
        "open(sys.argv[3] + 'score_multiplier.txt', 'w').write(share)\nexit(42)",
    )
    done = run("harden", problem, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["mutants"]["killed"]) == (3, 1)
    assert statuses(report) == [("4", "judge_error")]


def test_a_slow_mutant_is_not_killed_and_not_every_one_gets_a_long_limit():
    busy = 'while (0 && isless(clock(), atof("4e5"))); puts("3");'
    problem = make_problem(Path("bare"))
    write(problem / "submissions/accepted/a.c", c_program(busy, "#include <math.h>"))
    edit(problem / "problem.yaml", "time_limit: 5", "time_limit: 30")
    write(problem / "data/secret/test_group.yaml", NO_NEW_INPUTS)
    assert statuses(run_json("harden", problem)) == [("-1", "not_hunted"), ("1", "slow")]


def test_an_endless_loop_is_killed_at_the_real_limit():
    problem = with_reference("while 0: pass\nprint(len('abc'))")
    edit(problem / "problem.yaml", "time_limit: 5", "time_limit: 0.4")
    assert run_json("harden", problem, "--max-mutants", 1)["mutants"]["killed"] == 1


def test_a_sample_of_the_mutants_follows_the_seed():
    problem = with_reference("a = 5, 6, 7, 8\nprint(len('abc'))")
    write(problem / "data/secret/test_group.yaml", NO_NEW_INPUTS)
    first, second = (run("harden", problem, "--max-mutants", 2, "--seed", 4).stdout for _ in "12")
    assert "2 of 8 mutants" in first
    assert first.partition("seed 4")[2] == second.partition("seed 4")[2]
    assert first.count("line 1") == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "must be accepted with a full score"),
        (("--apply",), "--apply has no inputs"),
        (("--solution", "Main.java"), "Python, C or C++"),
        (("nobody",), "does not exist"),
        (("bare/data",), "no source to judge"),
    ],
)
def test_a_bad_call_is_refused(arguments, words):
    write("Main.java", "")
    done = run("harden", with_reference("print(4)"), *arguments)
    assert done.returncode == 2
    assert words in done.stderr
