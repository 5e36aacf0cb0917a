"""Every task type gives the same results through every front end."""

import csv
import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import grader
from grader.judging.task_types import TASK_TYPES
from serving import School, make_workspace, send, verdict_of
from support import GRADER, PYTHON_SUM, TESTS, edit, free_port, make_problem, run, run_json, write

INTERACTOR = """
import sys
print(open(sys.argv[1]).read().strip(), flush=True)
sys.exit(42 if sys.stdin.readline().split() == open(sys.argv[2]).read().split() else 43)
"""
TWO_PASSES = """
import sys
given = open(sys.argv[1]).read()
if sys.stdin.readline().split() != [str(sum(map(int, given.split())))]:
    sys.exit(43)
if given != "20 22\\n":
    open(sys.argv[3] + "nextpass.in", "w").write("20 22\\n")
sys.exit(42)
"""
PROGRAMS = {"AC": PYTHON_SUM, "WA": "input(); print(0)", "RTE": "input(); 1 / 0", "CE": "print("}
# For each type: its line in problem.yaml, its other files, and a program for each verdict.
EXAMPLES = {
    "batch": ("", {}, PROGRAMS),
    "echo": ("type: echo\n", {}, PROGRAMS | {"AC": "print(sum(map(int, open(0).read().split())))"}),
    "named-files": (
        "",
        {"grader.yaml": "output_file: sum.out\n"},
        PROGRAMS | {"AC": "print(eval(input().replace(' ', '+')), file=open('sum.out', 'w'))"},
    ),
    "multi-pass": ("type: multi-pass\n", {"output_validator/check.py": TWO_PASSES}, PROGRAMS),
    "interactive multi-pass": (
        "type: [interactive, multi-pass]\n",
        {
            "output_validator/talk.py": "print(open(__import__('sys').argv[1]).read(), flush=True)"
            + TWO_PASSES
        },
        PROGRAMS,
    ),
    "code": (
        None,
        {"grader.yaml": "languages: python\ntests: [{code: print(f()), output: 3}]\n"},
        {"AC": "f = lambda: 3", "WA": "f = int", "RTE": "print(3)", "CE": "print("},
    ),
    "unit-tests": (
        None,
        {
            "grader.yaml": "unit_tests: test_f.py\n",
            "test_f.py": "import unittest, f\nclass T(unittest.TestCase):\n def test(_): assert f.f()",
            "f.py": "f = lambda: 3",
        },
        {"AC": "f = lambda: 3", "WA": "f = int", "RTE": "print(3)", "CE": "print("},
    ),
    "function": (
        None,
        {"grader.yaml": "function: f(a)\ntests: [{args: [2], returns: 3}]\n"},
        {"AC": "f = lambda a: 3", "WA": "f = lambda a: '3'", "RTE": "f = len", "CE": "g = abs"},
    ),
    "terminal": ("type: terminal\n", {}, PROGRAMS),
    "interactive": ("type: interactive\n", {"output_validator/talk.py": INTERACTOR}, PROGRAMS),
}


# A front end takes each problem's programs, by verdict, and returns each problem's verdicts.
def by_the_command(problems):
    def verdicts(name):
        lines = run("judge", name, *saved(problems[name]), "--json").stdout.splitlines()
        return [json.loads(line)["verdict"] for line in lines]

    return {name: verdicts(name) for name in problems}


def by_the_api(problems):
    return {
        name: [result.verdict for result in grader.judge_many(name, saved(programs))]
        for name, programs in problems.items()
    }


def saved(programs):
    return [write(f"{verdict}.py", text) for verdict, text in programs.items()]


def by_class(problems):
    """One at a time, since a program that fails its own problem may solve another."""
    return {name: graded({name: programs})[name] for name, programs in problems.items()}


def graded(problems, *options, file="{}.py"):
    for folder in ("class", "out"):
        shutil.rmtree(folder, ignore_errors=True)
    for name, programs in problems.items():
        for number, text in enumerate(programs.values()):
            write(f"class/Sample Student {number}/{file.format(name)}", text)
    named = [f"--problem={name}" for name in problems]
    assert run("class", "class", *named, "--out", "out", *options).returncode == 0
    rows = [*csv.DictReader(Path("out/grades.csv").read_text().splitlines())]
    for name, programs in problems.items():
        assert [row[name] for row in rows] == ["100" if v == "AC" else "0" for v in programs]
    results = [*map(json.loads, Path("out/results.jsonl").read_text().splitlines())]
    return {name: [r["verdict"] for r in results if r["problem"] == name] for name in problems}


def by_a_cluster(problems, file="{}.py"):
    address, own_cache = f"127.0.0.1:{free_port()}", {"XDG_CACHE_HOME": os.path.abspath("worker")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [*GRADER, "worker", address, "-j1"]
    with subprocess.Popen(command, env=os.environ | own_cache, **quiet) as worker:
        try:
            return graded(problems, "--cluster", address, file=file)
        finally:
            worker.terminate()


def by_the_server(problems):
    with closing(School(Path.cwd())) as school:
        students, contest = school.students(len(problems)), school.contest(problems=[*problems])
        sent = {
            (student, name): [send(student, contest, t, name).location for t in programs.values()]
            for student, (name, programs) in zip(students, problems.items(), strict=True)
        }
        return {name: [verdict_of(who, a) for a in each] for (who, name), each in sent.items()}


@pytest.mark.parametrize(
    "front_end", [by_the_command, by_the_api, by_class, by_a_cluster, by_the_server]
)
def test_every_type_through_every_front_end(front_end, tmp_path):
    folder, problems = make_workspace(tmp_path) / "problems", {}
    for type_name in (n for n, each in TASK_TYPES.items() if not each.traits.takes_answers):
        name = re.sub(r"\W", "", type_name)
        settings, files, problems[name] = EXAMPLES[type_name]
        if settings is not None:  # Else it is an exercise.
            make_problem(folder / name, settings=settings)
        if front_end is by_a_cluster:  # It grades all at once, and these solve no other problem.
            problems[name] = {verdict: problems[name][verdict] for verdict in ("AC", "WA")}
        for path, text in files.items():
            write(folder / name / path, text)
    assert front_end(problems) == {name: [*programs] for name, programs in problems.items()}


def test_answers_are_judged_on_a_cluster(tmp_path):
    make_problem(make_workspace(tmp_path) / "problems/example", settings="type: submit-answer\n")
    assert by_a_cluster({"example": {"AC": "3", "WA": "4"}}, "1.out") == {"example": ["AC", "WA"]}


def test_the_tour_s_type_needs_one_file_and_one_line(tmp_path):
    [code] = re.findall(
        r"```python\n(.*?)```", (TESTS.parent / "docs/development.md").read_text(), re.S
    )
    copy = shutil.copytree(Path(grader.__file__).parent, tmp_path / "copy/grader")
    shutil.copy(TESTS.parent / "config.yaml", copy.parent)
    write(copy / "judging/task_types/from_file.py", code)
    edit(copy / "judging/task_types/__init__.py", '"interactive",', '"interactive", "from_file",')
    problem = make_problem(tmp_path / "p", settings="type: from-file\n")
    programs = {"AC": "print(sum(map(int, open('input.txt').read().split())))", "RTE": PYTHON_SUM}
    for verdict, text in programs.items():
        result = run_json(
            "judge", problem, write("a.py", text), env={"PYTHONPATH": str(copy.parent)}
        )
        assert result["verdict"] == verdict
    done = run("export", problem, "--format=icpc", env={"PYTHONPATH": str(copy.parent)})
    assert "cannot hold type: from-file" in done.stderr
    assert run("new", "planned").returncode == 0
    [settings] = tmp_path.glob("**/planned/problem.yaml")
    write(settings, re.sub("(?m)^type:.*", "type: [scoring, from-file]", settings.read_text()))
    done = run("generate", settings.parent, env={"PYTHONPATH": str(copy.parent)})
    assert (done.returncode, "a plan and the type from-file" in " ".join(done.stderr.split())) == (
        2,
        True,
    )
