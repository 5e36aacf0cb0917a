"""`grader stress`."""

import json

import pytest

from grader.storage.yamlfile import read_yaml
from grader.stress.generated.patterns import derived_patterns
from grader.testdata.plan import read_plan
from grader.testdata.plan_edit import add_test
from support import c_program, edit, read_problem, run, run_json, write

READ = 'int n, x, sum = 0; scanf("%d", &n); for (int i = 0; i < n; i++) scanf("%d", &x), sum += x;'


def solution(body=""):
    return write("mine.c", c_program(f'{READ} {body} printf("%d\\n", sum);'))


def test_a_right_solution_is_tried_on_many_inputs(sound):
    done = run("stress", sound, solution(), "--budget", 1, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["verdict"], report["counterexample"]) == (0, "AC", None)
    assert report["cases"] > 0


def test_a_small_failure_is_found_and_added_to_the_first_group_that_takes_it(sound):
    source, plan = solution("sum += n >= 4 && n < 50;"), sound / "generators/plan.yaml"
    before = plan.read_text()
    report = run_json("stress", sound, source, "--add", "--seed", 1)
    found = report["counterexample"]
    count, *values = map(int, found["input"].split())
    assert (report["verdict"], count, report["added"]) == ("WA", 4, "secret/2-large/02-found")
    assert values == [1] * 4
    assert (int(found["expected"]), int(found["output"])) == (sum(values), sum(values) + 1)
    assert plan.read_text().startswith(before)
    assert run_json("judge", sound, source)["score"] == 40
    assert run("generate", "--check", sound).returncode == 0


def test_a_crash_is_shown_and_a_group_that_refuses_it_is_left_alone(sound):
    before = (sound / "generators/plan.yaml").read_text()
    done = run("stress", sound, solution("if (n > 3) abort();"), "--group", "1-small")
    assert done.returncode == 1
    assert "  | 4\n" in done.stdout
    assert "RTE" in done.stdout
    assert "not valid in secret/1-small" in done.stderr
    assert (sound / "generators/plan.yaml").read_text() == before


def test_the_plan_can_say_what_to_draw(sound):
    edit(
        sound / "generators/plan.yaml",
        "groups:",
        "edit_inputs: false\nstress: [{generator: lists.py, args: [numbers, n=7..9, low=99]}]\ngroups:",
    )
    found = run_json("stress", sound, solution("sum++;"))["counterexample"]
    count, *values = map(int, found["input"].split())
    assert (count, values) == (7, [99] * 7)


@pytest.mark.parametrize(
    "reference",
    [
        "import os\nos.write(1, b'%d' % sum(map(int, open(0).read().split()[1:])))\nos._exit(0)",
        # In one process, this one would go wrong from its fifth job on, but not in the last.
        "import sys\nsys.runs = getattr(sys, 'runs', 0) + 1\ninput()\nprint(sum(map(int, input().split())) + (sys.runs == 5))",
    ],
)
def test_running_python_in_one_process_blames_nobody(reference, sound):
    write(sound / "submissions/accepted/reference.py", reference)
    report = run_json("stress", sound, solution(), "--budget", 0.7)
    assert report["verdict"] == "AC"
    assert report["cases"] > 0


def test_an_output_validator_and_an_interactor_are_obeyed(sound):
    start = "import sys\nnumbers = open(sys.argv[1]).read()\n"
    write(sound / "output_validator/check.py", start + "exit(42 if int(input()) % 7 else 43)")
    found = run_json("stress", sound, solution("sum = n == 1 ? 7 : 1;"), "--budget", 99)[
        "counterexample"
    ]
    assert found["output"] == "7\n"
    edit(sound / "problem.yaml", "type: scoring", "type: [scoring, interactive]")
    edit(sound / "output_validator/check.py", "exit(", "print(numbers, end='', flush=True)\nexit(")
    found = run_json("stress", sound, solution("sum = 7;"))["counterexample"]
    assert found["transcript"].endswith(">7\n")


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (
            "input_validators/validate.py",
            "integer(1, most",
            "integer(500, 600",
            "N must be in 500..600",
        ),
        (
            "submissions/accepted/reference.py",
            "input()\n",
            "1 / (int(input()) - 2)\n",
            "ZeroDivisionError",
        ),
        (
            "generators/plan.yaml",
            "groups:",
            "stress: [{generator: lists.py, args: [n=9..2]}]\ngroups:",
            "is empty",
        ),
    ],
)
def test_a_problem_that_gives_no_tests_says_why(file, old, new, words, sound):
    edit(sound / file, old, new)
    done = run("stress", sound, solution(), "--budget", 0.5)
    assert done.returncode == 2
    assert words in done.stderr


@pytest.mark.parametrize("given", ["1\n\n2 \n", "  indented\n", "# no comment: [\n", "é\n\n"])
@pytest.mark.parametrize(
    "group",
    [
        "\n    tests:\n    - name: a\n      input: |\n        1\n\n  # Next.\n",
        "\n    tests:\n      - {name: a, input: 1}  # One.\n    settings: {}\n",
        " {tests: [{name: a, input: 1}, ]}\n",
        "\n    include: [sample]\n",
    ],
)
def test_a_plan_keeps_its_layout_and_comments(group, given, tmp_path):
    text = f"# Top.\ngroups:\n  secret/a:{group}  secret/b: {{}}".replace("\n", "\r\n")
    plan = write(tmp_path / "generators/plan.yaml", text)
    add_test(tmp_path, "secret/a", {"name": "new", "input": given})
    assert read_yaml(plan)["groups"]["secret/a"]["tests"].items()[-1]["input"].text() == given
    characters = iter(plan.read_bytes().decode())
    assert all(character in characters for character in text)


def test_a_generator_that_hangs_on_the_smallest_size_is_named_and_passed(sound):
    edit(
        sound / "generators/lists.py",
        "    return",
        "    while n == 1 and time.process_time() < 20: pass\n    return",
    )
    edit(sound / "generators/lists.py", "from", "import time\nfrom")
    done = run("stress", sound, solution("sum += n == 5;"), "--seed", 1, "--budget", 24)
    assert done.returncode == 1
    assert "n=1 " in done.stderr


def test_sizes_are_told_from_values_where_one_hides_the_other(sound):
    write(
        sound / "generators/plan.yaml",
        "groups: {secret: {tests: [{name: a, generator: lists.py, args: [90000, 200000, 1000000000]}]}}",
    )
    plan = read_plan(read_problem(sound))

    def length(_generator, args):
        n, m, heaviest = map(int, args)
        return max(n - 1, m) * (2 * len(str(n)) + len(str(heaviest)) + 3)

    [pattern] = derived_patterns(plan, length)
    assert [arg.kind.name for arg in pattern.args] == ["SIZE", "SIZE", "VALUE"]
