import time

import pytest

from grader.explaining.data import ExplanationData
from grader.repairing.screening.base import NOT_REACHED
from grader.repairing.screening.choosing import screener_for
from grader.repairing.screening.plain import PlainScreener
from support import LANGUAGES, make_exercise, make_problem, need, submission_of

SUMS = {"secret/1": ("1 2\n", "3\n"), "secret/2": ("20 0\n", "20\n")}


@pytest.fixture
def screen(session, stack, monkeypatch):
    """Give each change's last verdict, the screenings, and the lines that each case runs."""

    def screened(folder, language, text, changes, *, is_fast=True, seconds=60):
        need(language)
        data = ExplanationData(session, stack.enter_context(session.open(session.read(folder))))
        cases = sorted(data.cases, key=lambda case: case.name)
        screener = screener_for(data, submission_of(text, LANGUAGES[language]), cases)
        stack.callback(screener.close)
        if is_fast:
            monkeypatch.delattr(PlainScreener, "attempt")
        assert all(old in text for old, _ in changes)
        texts = [text.replace(old, new) for old, new in changes]

        def work(box):
            lines = screener.coverage(box, time.monotonic() + seconds, len(cases))
            return screener.screen(box, texts, time.monotonic() + seconds), lines

        found, lines = session.pool.submit(work).result()
        verdicts = [each.verdicts[-1].name if each.verdicts else "-" for each in found]
        return " ".join(verdicts), found, lines

    return screened


def test_c_candidates_share_a_build_and_do_not_harm_each_other(screen, tmp_path):
    text = """#include <stdio.h>
#define EXTRA 1
int read, total;
void main() {
    int a, b;
    scanf("%d %d", &a, &b);
    if (a > 9)
        total = a / b;
    printf("%d\\n", total + a + b + EXTRA);
}
"""
    changes = [
        ("total + a + b + EXTRA", "a + b"),
        ("a > 9", "x > 9"),
        ("total + a", "x + a"),
        ("if (a > 9)", "while (a)"),
        ("if (a > 9)", 'while (a) puts("a long line");'),
        ("a > 9", "a > 9 {"),
        ("EXTRA 1\nint read, total;", "EXTRA 0\ndouble read; int total;"),
        ("int read,", "int read, ,"),
        ("if (a > 9)", "b--; if (0)"),
        ("a + b", "a - b"),
    ]
    verdicts, found, lines = screen(make_problem(tmp_path / "p", SUMS), "c", text, changes)
    assert verdicts.replace("OLE", "TLE") == "RTE - - TLE TLE - RTE - AC WA"
    assert [each.compiles for each in found] == [word != "-" for word in verdicts.split()]
    assert (found[0].passed, found[-2].passes, found[-1].output) == ((True, False), True, b"0\n")
    assert lines == [{4, 5, 6, 7, 9}, {4, 5, 6, 7, 8}]  # The second run crashes.


def test_cpp_copies_and_lambdas(screen, tmp_path):
    text = """#include <cstdio>
const int extra = 1;
int main() {
    auto add = [](int a, int b) {
        return a + b + extra;
    };
    int a, b;
    while (scanf("%d %d", &a, &b) == 2) printf("%d\\n", add(a, b));
}
"""
    changes = [("extra = 1", "extra = 0"), ("b + extra", "b"), ("== 2", "== 1")]
    verdicts, _, lines = screen(make_problem(tmp_path / "p", SUMS), "cpp", text, changes)
    assert (verdicts, 5 in lines[0]) == ("AC AC WA", True)


def test_python_candidates_start_afresh(screen, tmp_path):
    text = "import sys\na, b = map(int, input().split())\nif b:\n    a += 1\nprint(a + b)\n"
    right = ("a += 1", "pass")
    harmful = [
        "import builtins; builtins.print = None",
        "sys.stdout.close()",
        "open(0).close(); exit(3)",
        "while True: pass",
        "while True: print('a long line')",
        "while True:\n        try:\n            while True: pass\n        except: pass",
        "sum(range(10 ** 10))",
        "(",
    ]
    changes = [change for line in harmful for change in (("a += 1", line), right)]
    changes += [("if b:", "import os; os.write(1, b'%d' % (a + b)); os._exit(0)\nif b:")]
    verdicts, _, lines = screen(make_problem(tmp_path / "p", SUMS), "python", text, changes)
    words = verdicts.replace("OLE", "TLE").split()
    assert words[0:-1:2] == ["RTE", "RTE", "RTE", "TLE", "TLE", "TLE", "TLE", "-"]
    assert {*words[1::2], words[-1]} == {"AC"}
    assert [each - {0} for each in lines] == [{1, 2, 3, 4, 5}, {1, 2, 3, 5}]


def test_java_candidates_have_their_own_statics_and_can_be_stopped(screen, tmp_path):
    text = """public class Sum {
    static int calls;
    static int add(int a, int b) {
        return a + b + ++calls;
    }
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        System.out.println(add(in.nextInt(), in.nextInt()));
        System.exit(0);
    }
}
"""
    changes = [
        ("++calls", "calls++"),
        ("++calls", '"a"'),
        ("return a + b + ++calls;", ""),
        ("return a", "while (calls == 0); return a"),
        ("int calls;", "int calls = -1;"),
    ]
    verdicts, _, lines = screen(make_problem(tmp_path / "p", SUMS), "java", text, changes)
    assert (verdicts, lines[0]) == ("AC - RTE TLE AC", {3, 4, 6, 7, 8, 9})


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "def add(a, b):\n    return a - b\nprint(add(1, int(input())))\n"),
        ("c", "int add(int a, int b) {\n    return a - b;\n}\n"),
    ],
)
def test_functions_are_called_as_judging_calls_them(screen, tmp_path, language, text):
    settings = 'function: "add(a: int, b: int) -> int"\ntests:\n  - {args: "1, 2", returns: 3}\n'
    folder = make_exercise(tmp_path / "e", settings, None)
    changes = [("a - b", "a * b"), ("a - b", "a + b")]
    verdicts, found, lines = screen(folder, language, text, changes)
    assert (verdicts, found[0].output, 2 in lines[0]) == ("WA AC", b"2\n", True)


def test_python_code_tests(screen, tmp_path):
    settings = "languages: [python]\ntests:\n  - {code: 'print(twice(2))', output: 4}\n"
    text = "def twice(n):\n    return n + 1\nprint('hello')\n"
    changes = [("n + 1", "n + n"), ("n + 1", "exit()"), ("n + 1", "n")]
    verdicts, found, _ = screen(
        make_exercise(tmp_path / "e", settings, None), "python", text, changes
    )
    assert (verdicts, found[2].output) == ("AC RTE WA", b"2\n")


def test_prompts_and_a_last_pause_are_forgiven(screen, tmp_path):
    settings = 'compare: numbers\ntests:\n  - {input: "1\\n2\\n", output: "3"}\n'
    text = 'a = int(input("Valor 1: "))\nb = int(input("Valor 3: "))\nprint(a - b)\ninput()\n'
    changes = [("a - b", "a * b"), ("a - b", "a + b"), ("a - b", "b + a")]
    folder = make_exercise(tmp_path / "e", settings, None)
    assert screen(folder, "python", text, changes)[0] == "WA AC AC"


def test_a_program_that_does_otherwise_in_the_runner_is_screened_plainly(screen, tmp_path):
    text = "import sys\nprint(sum(map(int, input().split())) + hasattr(sys, 'tracebacklimit'))\n"
    changes = [("import sys", "import os, sys")]
    folder = make_problem(tmp_path / "p", SUMS)
    assert screen(folder, "python", text, changes, is_fast=False)[0] == "AC"


def test_nothing_is_tried_after_the_deadline(screen, tmp_path):
    _, found, lines = screen(make_problem(tmp_path / "p"), "python", "1", [("1", "2")], seconds=0)
    assert (found, lines) == ([NOT_REACHED], [None])
