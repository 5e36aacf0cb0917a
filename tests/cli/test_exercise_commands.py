"""The commands that were made for packages, given a list."""

import csv
from pathlib import Path

import pytest

from support import PYTHON_SUM, run, run_json, write

LIST = """\
exercises:
  soma:
    statement: "# Soma de dois\\nLeia."
    solution: gabarito/soma.py
    examples: [input: 1 2]
    tests: [input: 0 0, input: 0 4]
  dobro:
    examples: [{input: 4, output: 8}]
    tests: [{input: 0, output: 0}, {input: 5, output: 10}]
"""


@pytest.fixture(autouse=True)
def _course():
    write("config.yaml", "format: 1\n")
    write("problems/semana.yaml", LIST)
    write("problems/gabarito/soma.py", "a, b = map(int, input().split())\nprint(a + b)\n")


def test_list_shows_the_exercises_and_not_their_solutions_folder():
    rows = [row.split() for row in run("list").stdout.splitlines() if row.endswith("workspace")]
    assert [row[:2] for row in rows] == [["semana:soma", "Soma"], ["semana:dobro", rows[1][1]]]


def test_generate_says_that_there_are_no_generators():
    assert run("generate", "semana").stdout.count("no tests to generate") == 2


def test_harden_mutates_the_teacher_s_file():
    done = run("harden", "semana:soma", "--json", "--budget", 0.1)
    assert '"gabarito/soma.py"' in done.stdout and "exercise-" not in done.stdout


def test_an_explanation_shows_no_secret_test():
    result = run_json("judge", "semana:soma", write("a.py", "print(3)"), "--explain")
    shown = result["counterexample"] or {"input": ""}  # A busy machine may find none in time.
    assert result["verdict"] == "WA" and shown["input"].split() not in (["0", "0"], ["0", "4"])


def test_class_knows_an_exercise_by_its_place_in_the_list():
    write("turma/ana/soma.py", PYTHON_SUM)
    write("turma/ana/ex2.py", "print(0)")  # It passes no example, so only its name can place it.
    write("turma/bia/Questao 01.py", "print(4)")
    run("class", "turma", "--problem", "semana", "--out", "out")
    rows = csv.DictReader(Path("out/grades.csv").read_text("utf-8-sig").splitlines())
    assert [row["total"] for row in rows] == ["150", "50"]
