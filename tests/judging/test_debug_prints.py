"""A print in a student's function, where a code test prints what the function returns."""

import json

import pytest

from grader.problem.exercises.printing import names_that_may_print, printing_names
from support import judge_text, make_exercise

SOLUTION = """\
def dobro(n): return 2 * n
def avisa(): print("sem saldo")
def saque(n):
    if n > 9: avisa()
    return n <= 9
if __name__ == "__main__":
    print(dobro(int(input())))
"""
CHATTY = """\
def dobro(n):
    print("print(n)", n, end="")
    return 2 * n if n < 9 else print(2 * n)
def saque(n):
    print("sem saldo")
    return n <= 9
"""
TESTS = {
    "print(dobro(2))": ("4", "AC"),
    "r = dobro(3)\nprint(r, dobro(1))": ("6 2", "AC"),
    "print(dobro(9))": ("18", "WA"),
    "print(saque(10))": ("sem saldo\nFalse", "AC"),
    "print(saque(1))": ("True", "WA"),
}


def verdicts(folder, language, text):
    return [test.verdict for test in judge_text(folder, language, text).tests]


def exercise(folder, tests, solution=None, **settings):
    listed = [{"code": code, "output": output} for code, output in tests]
    return make_exercise(folder / "e", json.dumps({"tests": listed} | settings), solution)


@pytest.mark.parametrize("solution", [SOLUTION, None], ids=["by its solution", "by its answers"])
def test_only_a_function_that_is_not_meant_to_print_is_forgiven(solution, tmp_path):
    tests = [(code, output) for code, (output, _) in TESTS.items()]
    folder = exercise(tmp_path, tests, solution, languages="python")
    assert verdicts(folder, "python", CHATTY) == [verdict for _, verdict in TESTS.values()]


def test_nothing_is_forgiven_without_habits(tmp_path):
    folder = exercise(tmp_path, [("print(dobro(2))", "4")], SOLUTION, habits=False)
    assert verdicts(folder, "python", CHATTY) == ["WA"]


@pytest.mark.parametrize(
    ("language", "code", "text"),
    [
        (
            "c",
            'printf("%d\\n", f({}))',
            '#include <stdio.h>\nint f(int n) { puts("f"); printf("%d", n); return 2; }',
        ),
        ("javascript", "console.log(f({}))", "const f = (n) => { console.log(n); return 2 }"),
    ],
)
def test_other_languages(language, code, text, tmp_path):
    tests = [(code.format(1), "2"), (code.format(2), "4")]
    folder = exercise(tmp_path, tests, languages=language)
    assert verdicts(folder, language, text) == ["AC", "WA"]


@pytest.mark.parametrize(
    ("text", "is_python", "names"),
    [
        (SOLUTION, True, {"avisa", "saque", "main"}),
        ("def f():\n  return 'print(1)'  # print\n", True, set()),
        ("class A:\n  def __init__(self):\n    print(1)\n", True, {"*"}),
        ("class A:\n  def a(s):\n    print(1)\n\n  def b(s): return 1\n", True, {"a"}),
        ("def f(): print(1)\nT = {\n 1: f,\n}\ndef g(): T[1]()", True, {"f", "*"}),
        ("f = lambda: print(1)\ndef g(): f()", True, {"f", "g"}),
        ('void a(void);\nint f() { return 1; }\nint main() { printf("{"); }', False, {"main"}),
        ('#define DIZ(x) puts(x)\nint f() { DIZ("a"); }', False, {"*"}),
        ("class A { int f() { return 1; } void g() { System.out.println(); } }", False, {"g"}),
        ("const a = 1\nfunction f() { console.log(a) }", False, {"a", "f"}),
    ],
)
def test_the_functions_that_may_print(text, is_python, names):
    assert printing_names([text], is_python=is_python) == names


def test_an_answer_with_more_lines_than_the_code_prints_names_its_functions():
    assert names_that_may_print("print(f(1))", "2\n", is_python=True) == set()
    assert names_that_may_print("print(f(1))", "oi\n2\n", is_python=True) == {"f"}
    assert names_that_may_print("f(1)", "2\n", is_python=True) == {"f"}
