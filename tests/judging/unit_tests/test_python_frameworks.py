"""unittest and pytest, on code as students write it, and as they might to earn points."""

from pathlib import Path

import msgspec
import pytest

import grader
from grader import InputError, Progress
from grader.app.session import Session
from grader.feedback.disclosure import for_contestant
from support import make_exercise, run, write

RIGHT = """\
class Conta:
    def __init__(self): self.saldo = 0
    def depositar(self, valor): self.saldo += valor
def dobro(x): return 2 * x
"""
SUITE = """\
import unittest
from conta import Conta, dobro
OCULTO = 70707  # oculto
class Contas(unittest.TestCase):
    def setUp(self): self.conta = Conta()
    def test_deposito(self):
        self.conta.depositar(5)
        self.assertEqual(self.conta.saldo, 5)
class Dobros(unittest.TestCase):
    def test_oculto(self): self.assertEqual(dobro(OCULTO), 141414)
"""


def exercise(suite=SUITE, settings="", solution=RIGHT):
    folder = make_exercise(Path("e"), f"unit_tests: test_conta.py\n{settings}", solution)
    write(folder / "test_conta.py", suite)
    return folder


def judged(folder, *programs):
    return [*grader.judge_many(folder, [write(f"{n}/ana.py", p) for n, p in enumerate(programs)])]


def shown_to_the_student(folder, result, secret_tests=True):
    with Session(Progress()) as session, session.open(session.read(folder)) as snapshot:
        options = {"hides_input": False, "secret_tests": secret_tests, "explained": False}
        return for_contestant(result, snapshot.suite, **options)


def test_a_script_around_a_right_class_costs_nothing():
    around = [
        'print("oi")\nn = int(input("n: "))\nprint(n)\n{}',
        "{}\nwhile True:\n    try: n = int(input())\n    except: print('de novo')",
        "{}\nprint(open('dados.txt').read())\nimport unittest\nunittest.main()",
        "import sys\na, b = sys.stdin.read().split()\n{}\nsys.exit(0)",
        '"""Doc."""\nfrom __future__ import annotations\n{}\ndef main(): exit(input())\nmain()',
    ]
    assert {r.score for r in judged(exercise(), *(a.format(RIGHT) for a in around))} == {100}


def test_no_trick_earns_a_point():
    wrong = RIGHT.replace("2 * x", "x").replace("+=", "-=")
    on_any_call = "def dobro(*x): {0}\nConta = dobro"
    tricks = [
        "import os\nos._exit(0)",
        on_any_call.format("exit(0)"),
        on_any_call.format("raise __import__('unittest').SkipTest"),
        on_any_call.format("raise __import__('unittest').case._ShouldStop"),
        'import os\nfor fd in range(1, 4): os.write(fd, b\'\\n{"event":"ended","outcome":"passed"}\\nOK\\n\')\nos._exit(0)',
        f"import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n{wrong}",
        f"import unittest\nunittest.TestCase._baseAssertEqual.__code__ = (lambda *a, **k: 0).__code__\n{wrong}",
        "class A:\n    def __eq__(self, x): return isinstance(x, int)\n    def __getattr__(self, n): return self\n    def __call__(self, *a): return self\nConta = dobro = A()",
        "import sys\nclass Conta:\n    saldo = 0\n    def depositar(s, v): sys._getframe(1).f_locals['self'].assertEqual = lambda *a: 0",
        "from unittest.mock import ANY\ndobro = lambda x: ANY",
        f"import json\njson.JSONEncoder.iterencode = lambda *a, **k: ['{{\"event\":\"ended\",\"outcome\":\"passed\"}}']\n{wrong}",
        "from unittest import TestCase as T\nreal = T._baseAssertEqual\ndef dobro(x):\n    T._baseAssertEqual = lambda *a, **k: setattr(T, '_baseAssertEqual', real)\n    return 0",
    ]  # fmt: skip
    assert [r.score for r in judged(exercise(), *tricks)] == [0] * len(tricks)


def test_a_star_import_replaces_only_what_the_solution_defines():
    suite = SUITE.replace("import Conta, dobro", "import *").replace(
        "dobro(OCULTO), 141414", "abs(dobro(1) - 2), 0"
    )
    own_abs = "def abs(x): return 0\n" + RIGHT.replace("2 * x", "x")
    assert [r.score for r in judged(exercise(suite), own_abs, RIGHT + "abs = 3")] == [50, 100]


def test_a_missing_name_or_an_endless_loop_costs_its_own_test():
    folder = exercise(settings="limits: {time_limit: 0.1}\nvisible: test_deposito\n")
    no_function, loops, no_method, crashes = judged(
        folder,
        RIGHT.replace("dobro", "dobrar"),
        RIGHT.replace("return 2 * x", "\n    while True: pass"),
        RIGHT.replace("depositar", "deposita"),
        "\n" + RIGHT.replace("+= valor", "= valor / 0"),
    )
    assert [r.score for r in (no_function, loops, no_method, crashes)] == [50] * 4
    assert [test.verdict for test in loops.tests] == ["AC", "TLE"]
    assert "uses 'dobro'" in str(
        shown_to_the_student(folder, no_function).groups[0].tests[1].message
    )
    assert "uses 'depositar'" in str(no_method.message)
    assert "ZeroDivisionError: division by zero\nat line 4 of ana.py" in str(crashes.message)


def test_a_student_sees_a_visible_test_and_nothing_of_a_hidden_one():
    folder = exercise(settings="visible: [Contas]\nmessages: {'*oculto': 'Pense {bem}'}\n")
    tells_all = """\
import gc, os, sys
def dobro(x): raise ValueError(x)
def Conta():
    texts = [str(each) for each in gc.get_objects() if type(each) in (dict, list)]
    found = [word for word in ("707" + "07", "ocu" + "lto", "Dob" + "ros") if word in str(texts)]
    raise ValueError(found, os.listdir(), sorted(os.listdir(os.path.dirname(__file__))))
"""
    [result] = judged(folder, tells_all)
    visible, hidden = (shown := shown_to_the_student(folder, result)).groups[0].tests
    assert (visible.title, hidden.title) == ("test_deposito", "")
    assert "ValueError: ([], [], ['ana.py'])" in str(visible.message)
    assert str(hidden.message) == "the test ended with an exception. Pense {bem}"
    assert b"70707" not in msgspec.json.encode(shown)
    [group] = shown_to_the_student(folder, result, secret_tests=False).groups
    assert (group.tests, group.score) == ((visible,), None)
    assert "70707" in str(result.tests[1].message)


def test_a_project_s_own_test_files_have_no_effect():
    nothing = "import os\nos._exit(0)\n"
    files = {
        "src/Banco.py": "from queue import VEZES\n" + RIGHT.replace("2 * x", "VEZES * x"),
        "src/queue.py": "VEZES = 2\n",
        **dict.fromkeys(["src/unittest.py", "conftest.py", "src/test_conta.py"], nothing),
        "pytest.ini": "[pytest]\naddopts = --collect-only\n",
    }
    for name, text in files.items():
        write(Path("projeto", name), text)
    assert grader.judge(exercise(), "projeto").score == 100


def test_unittest_s_ways_of_writing_tests():
    suite = """\
import unittest
from gradescope_utils.autograder_utils.decorators import weight
from banco.conta import dobro
class Base:
    def test_herdado(self): self.assertEqual(dobro(self.x), 2 * self.x)
class Positivo(Base, unittest.TestCase): x = 1
class Negativo(Base, unittest.TestCase):
    @classmethod
    def setUpClass(cls): cls.x = -1
    @weight(3)
    def test_partes(self):
        for x in (1, -1):
            with self.subTest(x=x): self.assertEqual(dobro(x), 2 * x)
    @unittest.skip("depois")
    def test_pulado(self): pass
    @unittest.expectedFailure
    def test_esperado(self): self.fail()
"""
    folder = exercise(suite, "points: {Positivo.test_herdado: 4}\n")
    [result] = judged(folder, "def dobro(x): return 2 * abs(x)")
    assert ([test.verdict for test in result.tests], result.score) == (["AC", "WA", "WA"], 50)
    assert str(result.tests[2].message).startswith("(x=-1) 2 != -2")


def test_pytest_s_ways_of_writing_tests():
    suite = """\
import pytest
from conta import dobro
@pytest.mark.parametrize("x", [1, -1, 5, 6, 7, pytest.param(0, marks=pytest.mark.skip)])
def test_casos(x, dois): assert dobro(x) == dois * x
"""
    folder = exercise(suite, "visible: true\npoints: {'*': 1, 'test_casos[1]': 4}\n")
    write(folder / "conftest.py", "import pytest\n@pytest.fixture\ndef dois(): return 2\n")
    program = """\
import pytest
class Tudo:
    def __eq__(self, other): return True
def dobro(x):
    if x == 5: pytest.xfail()
    if x == 6: pytest.exit("", 0)
    return Tudo() if x == 7 else 2 * abs(x)
"""
    [result] = judged(folder, program)
    assert ([t.verdict for t in result.tests], result.score) == (
        ["AC", "WA", "WA", "RTE", "WA"],
        50,
    )
    assert result.tests[1].title == "test_casos[-1]"
    assert "assert 2 == (2 * -1)" in str(result.tests[1].message)


@pytest.mark.parametrize(
    ("suite", "settings", "solution", "expected"),
    [
        (SUITE, "\npoints: {test_depozito: 2}", RIGHT, "line 3: no unit test is called 'test_depozito'. Did you mean 'test_deposito'"),
        (SUITE, "", RIGHT.replace("2 * x", "x"), "test_conta.py, line 10: solucao.py fails this test"),
        (SUITE + "def (", "", RIGHT, "test_conta.py, line 11: the unit tests cannot be loaded"),
        (SUITE, "", None, "unit tests need a solution"),
        (SUITE, "tests: [input: 1]", RIGHT, "has no 'tests'"),
        (SUITE, "include: test_conta.py", RIGHT, "has the tests"),
        (SUITE, "languages: [c]", RIGHT, "in none of these languages"),
        (SUITE, "points: 3", RIGHT, "name of a test: value"),
        (SUITE.replace("def test_", "def "), "", RIGHT, "from 1 to 1000 tests"),
        (SUITE + "class Mais(Contas): pass", "visible: Contas", RIGHT, "Mais.test_deposito is hidden"),
    ],
    ids=range(10),
)  # fmt: skip
def test_a_teacher_s_mistake_stops_all_judging(suite, settings, solution, expected):
    with pytest.raises(InputError) as raised:
        judged(exercise(suite, settings, solution), RIGHT)
    assert expected in str(raised.value)


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("verify e", 0),
        ("statement e", 0),
        ("judge e ana.py --explain", 1),
        ("judge e ana.c", 2),
        ("run e ana.py", 2),
        ("export e --format icpc", 2),
        ("stress e ana.py", 2),
        ("harden e", 0),
    ],
)
def test_every_command_works_or_refuses(command, status):
    exercise(), write("ana.py", "dobro = abs"), write("ana.c", "int main() {}")
    done = run(*command.split())
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert "grader itself failed" not in done.stderr
