"""Function exercises in the commands, and what a student may see of them."""

from pathlib import Path

import pytest

import grader
from grader.app.session import Session
from grader.feedback.disclosure import for_student
from support import judge_text, make_exercise, need, run, write

SETTINGS = """
function: "dobro(v: list[int]) -> list[int]"
examples: [args: [[1, 2]]]
tests: [args: [[31337]], args: [[41414]], args: [[51515]]]
"""
SOLUTION = "def dobro(v): return [2 * x for x in v]"


@pytest.fixture
def problem(tmp_path):
    return make_exercise(tmp_path / "dobro", SETTINGS, SOLUTION)


def test_a_crash_costs_one_test_and_nothing_of_a_secret_one_is_shown(problem):
    text = "import os\ndef dobro(v):\n print(v)\n if v[0] == 31337: os.abort()\n if v[0] == 41414: raise KeyError(v)\n return [2 * x for x in v] if v[0] > 9 else None"
    result, session = judge_text(problem, "python", text), Session(grader.Progress())
    assert [test.verdict for test in result.tests] == ["WA", "RTE", "RTE", "AC"]
    with session, session.open(session.read(problem)) as snapshot:
        shown = for_student(result, snapshot.suite)
    assert not any(number in repr(shown) for number in ("31337", "41414", "51515", "82828"))
    assert "raised an exception" in str(shown.groups[1].tests[1].message)
    assert shown.groups[0].tests[0].sample.printed.text == "[1, 2]\n"


def test_the_function_may_be_in_any_file_of_a_project(problem):
    write("p/main.py", "from lib import util\nprint(util.dobro([int(input())]))")
    write("p/lib/util.py", f"{SOLUTION}\ninput()")
    assert grader.judge(problem, "p").score == 100
    write("q/dobro/dobro.py", "from dobro.util import K\ndef dobro(v): return [K * x for x in v]")
    write("q/dobro/util.py", "K = 2")
    assert grader.judge(problem, "q").score == 100


def test_explain_finds_the_line_of_a_crash_in_c(problem):
    need("c")
    source = write("a.c", "int dobro(int *v, int n, int *r) {\n  return v[n + 100000000];\n}")
    result = grader.judge(problem, source, explain=True)
    assert [each.line for each in result.explanation.advice] == [2]


def test_run_takes_a_call_and_the_statement_shows_calls(problem):
    source = write("a.py", f"{SOLUTION}\nprint(dobro([1]))")
    done = run("run", problem, source, "--input", write("call", "dobro([5, -1])\n"))
    assert (done.returncode, done.stdout) == (0, "[10, -2]\n")
    done = run("run", problem, source, "--input", write("call", "dobro('5')"))
    assert (done.returncode, "'5' is not of the type list[int]" in done.stderr) == (2, True)
    assert run("statement", problem, "--out", "a.html").returncode == 0
    page = Path("a.html").read_text()
    assert all(
        each in page for each in ("Exemplo de chamada", "dobro([1, 2])", "[2, 4]", "int v_len")
    )


def test_a_new_one_verifies_and_its_starters_compile():
    assert run("new", "maior", "--kind", "function").returncode == 0
    done = run("verify", "maior")
    assert (done.returncode, "warnings: 0" in done.stdout) == (0, True)
    files = run("starter", "maior").stdout.split()
    assert sorted(Path(each).suffix for each in files) == [".c", ".cpp", ".java", ".js", ".py"]
    for language in ("c", "cpp", "java", "javascript"):
        need(language)
    assert [result.verdict for result in grader.judge_many("maior", files)] == ["WA"] * 5
    write(files[0], "edited")
    assert "already exists" in run("starter", "maior").stderr


@pytest.mark.parametrize(
    ("solution", "words"),
    [
        ("def f(a): print(a)", "printed 1 but returned nothing"),
        ("def f(a): pass", "returns nothing on any test"),
        ("def f(a): return iter([])", "gave <list_iterator object>"),
    ],
)
def test_a_solution_that_gives_no_answer_stops_the_judging(solution, words, tmp_path):
    problem = make_exercise(tmp_path / "e", "function: f(a)\ntests: [args: [1]]", solution)
    with pytest.raises(grader.InputError, match=f"line 2.*{words}"):
        judge_text(problem, "python", "def f(a): return a")


def test_a_language_that_cannot_express_it_is_refused(tmp_path):
    problem = make_exercise(
        tmp_path / "e", "function: f(a)\ntests: [{args: [1], returns: 1}]", None
    )
    done = run("judge", problem, write("a.c", "int f(int a) { return a; }"))
    assert (done.stdout, "does not take C" in " ".join(done.stderr.split())) == ("", True)
