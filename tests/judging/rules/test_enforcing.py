"""RV and a problem's own flags, from the command to the grade."""

import csv

import pytest

import grader
from grader.judging import parser_runs
from support import (
    C_SUM,
    LANGUAGES,
    PYTHON_SUM,
    judge_text,
    make_exercise,
    make_problem,
    run,
    run_json,
    write,
)

TESTS = "examples: [{input: 1 2}]\ntests: [{input: 5 6}, {input: -4 1}]\n"
FORBIDDEN = "line 1 uses sum(), which this exercise forbids"
C_MAIN = "#include <stdio.h>\nint main(void) { %s " + C_SUM.replace("%", "%%") + " return 0; }\n"


@pytest.fixture
def no_sum(tmp_path):
    """Its own solution uses sum()."""
    return make_exercise(tmp_path / "soma", TESTS + "rules: {forbid: [sum]}")


def test_a_breach_is_rv_with_its_line(no_sum, isolating_tier):
    source = write("a.py", PYTHON_SUM)
    result = run_json("judge", no_sum, source, "--isolation", isolating_tier)
    assert (result["verdict"], result["score"], result["groups"][0]["score"]) == ("RV", 0, 0)
    assert result["breaches"] == [{"line": 1, "message": FORBIDDEN}]
    done = run("judge", no_sum, source, "--explain")
    assert done.returncode == 1
    assert FORBIDDEN in done.stdout
    assert "RV Rule violation: 0/100" in done.stdout


@pytest.mark.parametrize("language", ["c", "cpp", "java", "javascript"])
def test_every_grammar_loads_in_the_sandbox(tmp_path, language):
    exercise = make_exercise(tmp_path / "ex", "tests: [{input: 1 2}]\nrules: {require: loops}")
    assert judge_text(exercise, language, LANGUAGES[language].example).verdict == "RV"


def test_a_deduction_comes_off_what_the_tests_give(tmp_path):
    exercise = make_exercise(tmp_path / "ex", TESTS + "rules: {forbid: [sum, abs], deduct: 30}")
    half = write("a.py", "print(abs(sum(map(int, input().split()))))")
    result = run_json("judge", exercise, half)
    assert (result["verdict"], result["score"], result["groups"][0]["score"]) == ("RV", 20, 20)
    assert "secret/2" in run("judge", exercise, half).stdout


def test_run_tells_of_a_breach(no_sum):
    done = run("run", no_sum, write("a.py", PYTHON_SUM), "--input", write("mine.txt", "20 22"))
    assert (done.returncode, done.stdout) == (0, "42\n")
    assert FORBIDDEN in done.stderr


def test_every_file_of_a_solution_is_read(tmp_path):
    problem = make_problem(tmp_path / "p")
    write(problem / "grader.yaml", "rules: {forbid: [abs, imports]}")
    write(problem / "submissions/accepted/two/a.c", '#include "b.inc"\n' + C_MAIN % "")
    write(problem / "submissions/accepted/two/b.inc", "int abs(int);\nint f() { return abs(1); }")
    said = " ".join(run("verify", problem).stdout.split())
    assert "b.inc: line 2 uses abs()" in said
    assert "includes" not in said


def test_a_source_that_does_not_compile_is_ce(no_sum):
    assert judge_text(no_sum, "python", "print(sum(").verdict == "CE"


def test_a_language_without_a_grammar_is_refused(no_sum):
    with pytest.raises(grader.InputError, match="cannot be checked in Pascal"):
        grader.judge(no_sum, write("a.pas", "begin end."))


def test_a_check_that_fails_gives_no_grade(no_sum, monkeypatch):
    monkeypatch.setattr(parser_runs, "MEMORY_MIB", 2)
    result = judge_text(no_sum, "python", PYTHON_SUM)
    assert result.verdict == "JE"
    assert "could not be checked against the rules" in str(result.message)


def test_verify_warns_of_the_solution_and_export_of_the_loss(no_sum):
    done = run("verify", no_sum)
    assert done.returncode == 0
    assert f"would get RV: {FORBIDDEN}" in " ".join(done.stdout.split())
    done = run("export", no_sum, "--format", "icpc", "--out", "soma.zip")
    assert "do not check its rules" in done.stdout + done.stderr


def test_a_package_may_have_rules(problem):
    write(problem / "grader.yaml", "rules: {forbid: [sum]}")
    assert judge_text(problem, "python", PYTHON_SUM).verdict == "RV"


def test_in_a_class_a_breach_is_placed_by_its_samples_and_shown(no_sum, tmp_path):
    other = make_exercise(tmp_path / "zero", TESTS, "print(0)")
    write("turma/ana/trabalho.py", PYTHON_SUM)
    run("class", "turma", "--problem", no_sum, "--problem", other, "--out", "out")
    [row] = csv.DictReader((tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines())
    assert row["total"] == "0"
    pages = [page.read_text() for page in (tmp_path / "out").rglob("ana*.html")]
    assert pages
    assert all(FORBIDDEN in page and "Rule violation" in page for page in pages)


@pytest.mark.parametrize(
    ("flags", "code", "verdict"),
    [
        ("-Wall -Wextra -Werror -ansi -pedantic", "", "AC"),
        ("-Wall", "int unused;", "AC"),
        ("-Wall -Werror", "int unused;", "CE"),
        ("-Wall -Werror", 'int unset; printf("%d", unset);', "CE"),
        ("-Werror", "int *p = 1; (void)p;", "CE"),
        (
            "-Wall -Werror",
            "int v[1] = {0}, i = 1; if (feof(stdin)) return v[i];",
            "AC",
        ),  # Not at -O2.
        ("-ansi", "// comment\n", "CE"),
        ("-DN=1", "int v[N]; (void)v;", "AC"),
    ],
)
def test_a_problem_s_own_flags(problem, flags, code, verdict):
    write(problem / "grader.yaml", f"flags: {{c: {flags}}}")
    assert judge_text(problem, "c", C_MAIN % code).verdict == verdict


def test_a_build_is_not_reused_under_other_flags(problem):
    source = C_MAIN % "int unused;"
    assert judge_text(problem, "c", source).verdict == "AC"
    write(problem / "grader.yaml", "flags: {c: -Werror=unused-variable}")
    assert judge_text(problem, "c", source).verdict == "CE"
