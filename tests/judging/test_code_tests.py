"""Tests whose code runs after the student's."""

import json

import pytest

import grader
from grader.feedback.disclosure import for_student
from grader.judging.snippets import building
from support import judge_text, make_exercise, need, read_problem, run, write


def exercise(folder, language, examples, tests, **settings):
    def listed(items):
        return [e if isinstance(e, dict) else {"code": e[0], "output": e[1]} for e in items]

    keys = {"languages": language, "examples": listed(examples), "tests": listed(tests)}
    return make_exercise(folder / "e", json.dumps(keys | settings), solution=None)


def told(result):
    return [(test.verdict, str(test.message)) for test in result.tests]


def missing(name):
    return "RTE", f"the test uses a name that the program does not define: {name}"


AC = ("AC", "")
LEFT = ("RTE", "the program ended, as with exit(), before the test's code had finished")
# Each has a main part of its own, `twice`, `leave` and `crash`, on line 3, and lacks `absent`.
STUDENTS = {
    "python": (
        "def twice(n): return 2 * n\ndef leave(): print(7); exit()\ndef crash(): return [][0]\n"
        "print('mine'); print(twice(int(input())))\ndef late(): return int(input())\n",
        "print({})",
        "IndexError: list index out of range (line 3)",
    ),
    "javascript": (
        "const twice = (n) => 2 * n;\nfunction leave() { console.log(7); process.exit(0); }\n"
        "function crash() { throw new Error('no'); }\n"
        "const late = () => Number(require('fs').readFileSync(0, 'utf8'));\n"
        "console.log('mine', late()); setTimeout(() => { console.log('x'); process.exit(); }, 1); // stdin\n",
        "console.log({})",
        "Error: no (line 3)",
    ),
    "c": (
        "#include <assert.h>\n#include <stdio.h>\nint crash(void) { assert(0); }\n#include <stdlib.h>\n"
        'int twice(int n) { return 2 * n; }\nint leave(void) { puts("7"); exit(0); }\n'
        'int late(void) { int n; scanf("%d", &n); return n; }\nvoid main() { puts("mine"); }',
        'printf("%d\\n", {})',
        "Assertion `0' failed (line 3)",
    ),
    "java": (
        "public class Ana {\n private static int twice(int n) { return 2 * n; }\n"
        " int crash() { return Other.fail(); } } class Other { static int fail() {"
        ' throw new Error("no"); } }\n',
        "System.out.println({})",
        "java.lang.Error: no (line 3)",
    ),
}
JAVA_MEMBERS = (
    'static { System.out.println("mine"); } int leave() { System.out.println(7); System.exit(0);'
    " return 0; } int late() { return new java.util.Scanner(System.in).nextInt(); } private"
)


@pytest.mark.parametrize("language", STUDENTS)
def test_each_test_stands_alone(language, tmp_path, snapshot_of):
    text, show, crash = STUDENTS[language]
    tests = [
        (show.format("twice(2)"), "5"),
        (show.format("absent(5150)"), "1"),
        (show.format("leave()"), "7"),
        (show.format("crash()"), ""),
        {"code": show.format("late()"), "input": "9", "output": "9"},
    ]
    folder = exercise(tmp_path, language, [(show.format("twice(21)"), "42")], tests)
    result = judge_text(folder, language, text.replace("private", JAVA_MEMBERS))
    assert told(result)[2:] == [missing("absent"), LEFT, ("RTE", crash), AC]
    assert [test.verdict for test in result.tests[:2]] == ["AC", "WA"]
    assert result.score == 20
    assert (result.tests[0].sample.code, result.tests[0].output) == (
        show.format("twice(21)"),
        "42\n",
    )
    shown = repr(for_student(result, snapshot_of(folder).suite)) + result.compile_log
    assert "does not define" in shown
    assert "absent" not in shown and "5150" not in shown


def test_python_s_own_main_part(tmp_path):
    folder = exercise(tmp_path, "python", [], [("print(f())", "1"), ("assert f() == 1", "")])
    right = "def f(): return 1\n"
    programs = {
        right + "if __name__ == '__main__': print(1 / 0)": 100,
        "while True:\n  try: n = int(input()); break\n  except: print('again')\n" + right: 100,
        "import sys\nn = int(sys.stdin.readline())\nprint(n)\nexit()\n" + right: 100,
        "from __future__ import annotations\ndef f() -> Later: return 1": 100,
        "print(1)\n" + right + "import os\nos._exit(0)": 0,
        "print(1)\nexit()\ndef f(): return 2": 0,
        "import atexit\natexit.register(print, 1)\ndef f(): raise SystemExit": 0,
        "def f(): return open('.grader-job').read() and 1": 0,
        "def f():\n  input('')\n  return 1": 100,
        "import absent\n" + right + "assert f() == 2\nf = f()\nexit()": 100,
    }
    files = [write(f"{number}.py", text) for number, text in enumerate(programs)]
    assert [result.score for result in grader.judge_many(folder, files)] == [*programs.values()]


def test_plain_tests_files_and_echo_go_with_code(tmp_path):
    tests = [
        {"input": "4", "output": "n? 4\n8"},
        {"code": "main()", "input": "3", "output": "n? 3\n6"},
        {"code": "copy('a', 'b')", "files": {"a": "hi"}, "writes": {"b": "hi"}, "output": ""},
    ]
    text = (
        "def main(): print(2 * int(input('n? ')))\n"
        "def copy(a, b):\n  with open(b, 'w') as f: f.write(open(a).read())\n"
        "if __name__ == '__main__': main()"
    )
    folder = exercise(tmp_path, "python", [], tests, echo_input=True)
    assert told(judge_text(folder, "python", text)) == [AC] * 3


def test_cpp_is_compiled_once_for_the_examples_and_once_for_the_rest(tmp_path, monkeypatch):
    builds, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *given: builds.append(given[2]) or build(*given))
    tests = [(f'printf("%d", Box{{{n}}}.twice())', str(2 * n)) for n in (5150, 2, 3)]
    folder = exercise(tmp_path, "cpp", [("main()", "mine")], tests, prelude="#include <cstdio>")
    text = 'struct Box { int n; int twice() { return 2 * n; } };\nint early = puts("x");\nint main() { puts("mine"); }'
    assert told(judge_text(folder, "cpp", text)) == [AC] * 4
    assert ["5150" in repr(source) for source in builds] == [False, True]


def test_a_compile_error_is_the_student_s_own(tmp_path):
    folder = exercise(tmp_path, "c", [], [("f(5150)", "")])
    result = judge_text(folder, "c", "void f(int n) {\n  n = ;\n")
    assert result.verdict == "CE"
    assert "answer.c:2:" in result.compile_log
    assert "5150" not in result.compile_log and "grader" not in result.compile_log


def test_java_methods_need_no_class(tmp_path):
    tests = [("System.out.println(Arrays.toString(pair(2)));", "[2, 2]")]
    folder = exercise(tmp_path, "java", [], tests)
    text = "import java.io.*;\nint[] pair(int n) { return new int[] {n, n}; }"
    assert told(judge_text(folder, "java", text)) == [AC]


@pytest.mark.parametrize(
    ("language", "code", "files"),
    [
        ("python", "print(f() + g())", {"a.py": "def f(): return 1", "b.py": "def g(): return 2"}),
        (
            "javascript",
            "console.log(await Promise.resolve(f() + g()))",
            {
                "main.js": "function f() { return 1; }",
                "b.js": "function g() { return 2; }\nmodule.exports = { g };",
            },
        ),
        (
            "c",
            'printf("%.0f", f() + g())',
            {
                "main.c": "double f(void) { return 1; }\nint main(void) { return 0; }",
                "g.h": "double g(void);",
                "g.c": "double g(void) { return 2; }",
            },
        ),
        (
            "java",
            "System.out.println(new F().n + G.n);",
            {
                "src/a/F.java": "package a; public class F { public int n = 1; }",
                "src/b/G.java": "package b; public class G { public static int n = 2; }",
            },
        ),
    ],
)
def test_projects(language, code, files, tmp_path):
    need(language)
    for name, text in files.items():
        write(f"project/{name}", text)
    assert told(grader.judge(exercise(tmp_path, language, [], [(code, "3")]), "project")) == [AC]


def test_the_solution_gives_the_answers_and_the_language(tmp_path):
    settings = "examples: [code: print(f(1))]\ntests: [code: print(f(2)), code: print(f(3))]\n"
    folder = make_exercise(tmp_path / "e", settings, "def f(n): return n * n\nprint('mine')")
    assert read_problem(folder).languages == ("python", "pypy")
    done = run("judge", folder, write("a.py", "def f(n): return n + n"))
    assert "print(f(1))" in done.stdout and "50/100" in done.stdout
    assert run("statement", folder, "--out", "sheet.html").returncode == 0
    assert "print(f(1))" in (sheet := (tmp_path / "sheet.html").read_text())
    assert "f(2)" not in sheet
    assert "errors: 0, warnings: 0" in run("verify", folder).stdout
    assert "tests that run code" in run("export", folder, "--format=icpc").stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("tests: [{code: f(), output: a}]", "must be in one language"),
        ("languages: go\ntests: [{code: f(), output: a}]", "must be in one language"),
        ("languages: python\ntests: [{code: f(, output: a}]", "line 2: 'code' is not valid Python"),
        ("languages: c\ntests:\n- code: int main() {}\n  output: a", "only statements"),
        ("languages: python\ntests:\n- code: f()\n    g()\n  output: a", "would join the lines"),
        ("languages: java\nprelude: x\ntests: [{code: f(), output: a}]", "C and C\\+\\+ only"),
    ],
)
def test_what_is_refused(settings, cause, tmp_path):
    with pytest.raises(grader.InputError, match=cause):
        read_problem(make_exercise(tmp_path / "e", settings, solution=None))
