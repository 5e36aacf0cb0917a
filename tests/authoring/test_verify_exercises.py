"""`grader verify` on exercises and lists."""

import json
import shutil
from pathlib import Path

import pytest

from support import PYTHON_SUM, make_exercise, make_problem, run, run_json, write

TESTS = "examples:\n  - input: 1 2\ntests:\n  - input: 5 6\n  - input: 7 8\n"
LIST = """\
exercises:
  soma:
    statement: |
      Leia dois inteiros.

      ![figura](falta.png)
    solution: lista/soma.py
    tests: [input: 1 2, input: 3 4]
  dobro:
    statement: Dobre.
    tests: [{input: 1, output: 2}, {input: 2, output: 4}]
  errado:
    tests: [{input: 1, output: 2, points: many}]
"""


def findings(report):
    return [(each["level"], each["path"], each["message"]) for each in report["findings"]]


def test_a_sound_exercise_is_asked_nothing_more():
    report = run_json("verify", make_exercise(Path("Minha soma"), TESTS))
    assert (report["ok"], report["findings"]) == (True, [])
    assert [(e["path"], e["score"]) for e in report["submissions"]] == [("solucao.py", 100)]
    assert "Tests: 2. Examples: 1. solucao.py takes" in run("verify", cwd="Minha soma").stdout


def test_a_workspace_s_lists_are_reported_by_exercise():
    write("config.yaml", "format: 1\n")
    write("problems/lista.yaml", LIST)
    write("problems/lista/soma.py", PYTHON_SUM)
    write("problems/quebrada.yaml", "exercises: [\n")
    done = run("verify", "--json")
    reports = {each["problem"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert {name: each["ok"] for name, each in reports.items()} == {
        "lista:soma": False,
        "lista:dobro": True,
        "lista:errado": False,
        "quebrada": False,
    }
    [(_, path, message)] = findings(reports["lista:soma"])
    assert path == "lista.yaml" and message.startswith("lista.yaml, line 6: the image 'falta.png'")
    assert "line 13" in findings(reports["lista:errado"])[0][2]
    assert (done.returncode, "exercise-" in done.stdout) == (1, False)


def test_faults_of_the_solution_and_of_the_statement_are_both_told():
    folder = make_exercise(Path("soma"), TESTS, "print(1 // 0)")
    write(folder / "enunciado.md", "# Soma\n\nLeia $\\nada{x}$.\n")
    first, second = findings(run_json("verify", folder))
    assert first[:2] == ("error", "grader.yaml") and "solucao.py fails" in first[2]
    assert second[:2] == ("error", "enunciado.md") and second[2].startswith("enunciado.md, line 3")


@pytest.mark.parametrize(
    ("settings", "solution", "said"),
    [
        ("tests:\n- input: 1 3\n- input: 2 2\n", PYTHON_SUM, "line 1: every test takes the same"),
        (TESTS + "  - input: 1 2\n", PYTHON_SUM, "line 6: this test repeats the example of line 2"),
        (TESTS + "  - input: 5 6\n", PYTHON_SUM, "line 6: this test repeats that of line 4"),
        ("tests:\n- input: 1\n- input: 0\n", "print('*' * int(input()))", "line 3: a program that"),
        (
            "limits: {time_limit: 1}\n" + TESTS,
            "import time\na = input()\nwhile a == '7 8' and time.process_time() < .4: 0\nprint(a)",
            "line 6: solucao.py takes",
        ),
    ],
)
def test_weak_tests_are_warnings(settings, solution, said):
    report = run_json("verify", make_exercise(Path("soma"), settings, solution))
    [(level, path, message)] = findings(report)
    assert (report["ok"], level, path, said in message) == (True, "warning", "grader.yaml", True)


def test_a_solution_that_breaks_a_rule_is_a_warning():
    folder = make_exercise(Path("soma"), "rules: {forbid: [sum]}\n" + TESTS)
    package = make_problem(Path("pacote"))
    write(package / "grader.yaml", "rules: {forbid: [sum]}\n")
    write(package / "submissions/accepted/solucao.py", PYTHON_SUM)
    for each in (folder, package):
        found = findings(run_json("verify", each))
        assert any(f[0] == "warning" and "line 1 uses sum()" in f[2] for f in found)


def test_a_zipped_exercise_and_vpl_s_cases_are_verified():
    zipped = shutil.make_archive("soma", "zip", make_exercise(Path("pasta"), TESTS))
    cases = write("vpl/vpl_evaluate.cases", "case = a\ninput = 1\noutput = 2\n")
    assert [run_json("verify", each)["ok"] for each in (zipped, cases, "vpl")] == [True] * 3


def test_hello_world_may_have_one_answer():
    folder = make_exercise(Path("ola"), "tests: [output: oi]\n", "print('oi')")
    assert findings(run_json("verify", folder)) == []
    (folder / "enunciado.md").unlink()
    assert "no statement" in findings(run_json("verify", folder))[0][2]


@pytest.mark.parametrize(
    ("settings", "solution"),
    [("tests: [{input: 1, points: many}]", PYTHON_SUM), (TESTS, "raise ValueError")],
)
def test_a_zipped_exercise_s_faults_name_the_zip(tmp_path, settings, solution):
    archive = shutil.make_archive("soma", "zip", make_exercise(tmp_path / "e", settings, solution))
    [(_, path, message)] = findings(run_json("verify", archive))
    assert "archives" not in path
    assert "archives" not in message
    assert "soma.zip/grader.yaml" in run("judge", archive, write("a.py", PYTHON_SUM)).stderr


def test_vpl_s_cases_with_no_statement_are_named_themselves():
    write("vpl/vpl_evaluate.cases", "case = a\ninput = 1\noutput = 1\n")
    found = findings(run_json("verify", "vpl"))
    [message] = [message for _, _, message in found if "no statement" in message]
    assert "grader.yaml, line" not in message
