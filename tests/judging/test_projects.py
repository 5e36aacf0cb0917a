"""Programs of several files, built and run as students hand them in."""

import zipfile
from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.judging.admission import admit
from grader.languages.projects.python_imports import importable
from grader.programs.included import assembled
from grader.workspace.folders import shipped_folder
from support import LANGUAGES, make_exercise, need, read_problem, run, write

TESTS = "examples: [{input: 1 2, output: 3}]\ntests: [{input: 5 6, output: 11}]\n"
C_MAIN = '#include <stdio.h>\n#include "conta.h"\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", mais(a, b)); }\n'
C_HEADER, C_SUM = "int mais(int, int);\n", "int mais(int a, int b) { return a + b; }\n"
GO_MAIN = "func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(um() * conta.Mais(a, b)) }\n"
RIGHT = {
    "c": {
        "src/Programa.c": '#include <conio.h>\n#include "..\\include\\CONTA.H"\n#include "ler.c"\nvoid main() { int a = ler(); mostra(mais(a, ler())); }\n'.encode("utf-16"),
        "src/ler.c": '#include <stdio.h>\nint ler(void) { int n; scanf("%d", &n); return n; }\n',
        "src/@x.c": '#include <conta.h>\r\n// adição\r\nint mais(int a, int b) { return a + b; }\r\nint main() { return mais(1, 1); }\r\n'.encode("cp1252"),
        "src/-o.c": '#include <stdio.h>\n#include <windows.h>\nvoid mostra(int n) { system("cls"); printf("%d\\n", n); getch(); }\n',
        "src/rascunho.c": "not C at all",
        "include/conta.h": C_HEADER + "void mostra(int);\n",
        "cmake-build-debug/CMakeFiles/CMakeCCompilerId.c": "int main() {}",
        "Makefile": "all:\n\tfalse\n",
    },
    "cpp": {
        "main.cpp": '#include <iostream>\n#include "pilha.hpp"\nextern "C" int mais(int, int);\nint main() { Pilha<int> p; int b; std::cin >> p.v >> b; std::cout << mais(p.topo(), b); }\n',
        "pilha.hpp": 'template <class T> struct Pilha { T v; T topo(); };\n#include "pilha.cpp"\n',
        "pilha.cpp": "template <class T> T Pilha<T>::topo() { return v; }\n",
        "conta.c": "int mais(int new, int b) { return new + b; }\n",
    },
    "python": {
        "calc/__init__.py": "",
        "calc/rodar.py": "from .main import mais\nfrom calc.io import ler\nUM = 1\nif __name__ == '__main__':\n    print(mais(*ler.dois()))\n    ler.pausa()\n",
        "calc/main.py": "# adição\r\ndef mais(a, b):\r\n    from . import rodar\r\n    return rodar.UM * (a + b)\r\n".encode("cp1252"),
        "calc/io/ler.py": "import msvcrt\ndef dois(): return map(int, input().split())\ndef pausa():\n    msvcrt.getch()\n    input('Enter')\n".encode("utf-16"),
        "venv/lib/six.py": "print(1)",
    },
    "java": {
        "pom.xml": "<project/>",
        "src/main/java/module-info.java": "module app { requires missing; }",
        "src/main/java/app/Main.java": "package app;\nimport util.*;\npublic class Main { public static void main(String[] x) { System.out.println(Conta.soma()); } }\n",
        "src/main/java/util/Conta.java": "package util; // adição\npublic class Conta { public static int soma() { var in = new java.util.Scanner(System.in); int s = in.nextInt() + in.nextInt(); in.nextLine(); in.nextLine(); return s; }\npublic static void main(String[] x) {} }\n".encode("cp1252"),
        "src/test/java/ContaTest.java": "import org.junit.Test;\nclass ContaTest {}",
    },
    "javascript": {
        "package.json": '{"name": "x"}',
        "src/app.js": "import fs from 'fs';\nimport { mais } from './Lib/conta';\nconst um = +fs.readFileSync('um.txt', 'utf8');\nconsole.log(um * mais(...fs.readFileSync(0, 'utf8').split(' ').map(Number)));\n",
        "src/lib/conta.js": "export const mais = (a, b) => a + b;\n".encode("utf-16"),
        "src/um.txt": "1",
    },
    "rust": {
        "Cargo.toml": '[package]\nname = "minha-conta"\nedition = "2018"\n',
        "build.rs": "fn main() { panic!() }",
        "src/main.rs": 'mod ler;\nuse minha_conta::conta::mais;\nfn main() { let v = ler::dois(); println!("{}", mais(v[0], v[1])); }\n',
        "src/Ler.rs": "pub fn dois() -> Vec<i32> { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); s.split_whitespace().map(|w| w.parse().unwrap()).collect() }\n",
        "src/lib.rs": "pub mod conta;\nconst ZERO: i32 = 0;\n",
        "src/conta/mod.rs": "pub fn mais(a: i32, b: i32) -> i32 { crate::ZERO + a + b }\n",
    },
    "go": {
        "go.mod": "module example.com/ana/soma\n\ngo 1.21.0\n",
        "cmd/soma/main.go": 'package main\nimport (\n"fmt"\n"example.com/ana/soma/internal/conta"\n)\n' + GO_MAIN,
        "cmd/soma/um.go": "package main\nfunc um() int { return 1 }\n",
        "internal/conta/conta.go": 'package conta\nimport raiz "example.com/ana/soma"\nfunc Mais(a, b int) int { return raiz.Zero + a + b }\n',
        "internal/conta/conta_test.go": 'package conta\nimport "github.com/stretchr/testify"\n',
        "zero.go": "package soma\nconst Zero = 0\n",
    },
}  # fmt: skip


def folder_of(files, name="ana"):
    for path, content in files.items():
        Path(name, path).parent.mkdir(parents=True, exist_ok=True)
        Path(name, path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(name)


def judged(files, settings="", **options):
    return grader.judge(
        make_exercise(Path("ex"), TESTS + settings, None), folder_of(files), **options
    )


@pytest.mark.parametrize("language", RIGHT)
def test_a_right_project_gets_every_point(language):
    need(language)
    result = judged(RIGHT[language])
    assert (result.verdict, result.language) == ("AC", language), (
        result.message,
        result.compile_log,
    )


def test_a_zip_from_windows_or_macos_is_run():
    with zipfile.ZipFile("ana.zip", "w") as packed:
        packed.writestr(
            "Ana\\Trabalho\\app.py",
            "import main\nN = 2\nif __name__ == '__main__': print(main.dobro())",
        )
        packed.writestr(
            "Ana\\Trabalho\\main.py", "import app\ndef dobro(): return app.N * int(input())"
        )
        packed.writestr("__MACOSX/Ana/._app.py", "\0")
    done = run(
        "run", make_exercise(Path("ex"), TESTS), "ana.zip", "--input", write(Path("in"), "21")
    )
    assert (done.returncode, done.stdout) == (0, "42\n"), done.stderr


@pytest.mark.parametrize(
    ("files", "verdict", "said"),
    [
        ({"src/a.py": "import lib.b\ninput()", "src/lib/b.py": "\n1 / 0"}, "RTE", "(lib/b.py, line 2)"),
        ({"a.py": "import b\ninput()", "b.py": "\nx = = 1"}, "CE", 'File "b.py", line 2'),
        ({"a.js": "require('./lib/b')()", "lib/b.js": "module.exports = () =>\n null.x"}, "RTE", "(lib/b.js, line 2)"),
        ({"a.c": C_MAIN, "conta.c": C_SUM}, "CE", "a.c includes conta.h, which is not among"),
        ({"a.c": C_MAIN, "conta.h": C_HEADER, "lib/minha conta.c": "int mais(int a, int b) {\n x }"}, "CE", "lib/minha conta.c:2:"),
        ({"a.c": "#include <allegro5/none.h>\n" + C_MAIN, "conta.c": C_SUM}, "JE", "needs allegro5/none.h"),
        ({"a.js": "require('left-pad')()", "package.json": '{"dependencies": {"left-pad": "1"}}'}, "JE", "needs left-pad"),
    ],
)  # fmt: skip
def test_a_failure_names_the_students_own_file(files, verdict, said):
    result = judged(files)
    assert result.verdict == verdict
    assert said in f"{result.message} {result.compile_log}"


def test_a_java_exception_names_its_file():
    need("java")
    result = judged(
        {
            "x/Main.java": "public class Main { public static void main(String[] a) { b.Main.f(0); } }",
            "y/Main.java": "package b;\npublic class Main { public static int f(int n) { return 1 / n; } }",
        }
    )
    assert "by zero (y/Main.java, line 2)" in str(result.message)


def test_an_explanation_names_the_file_of_a_crash():
    crash = "int *p;\nint mais(int a, int b) {\n  return *p;\n}\n"
    result = judged(
        {"a.c": C_MAIN, "conta.h": C_HEADER, "lib/conta.c": crash}, explain=True, budget=1
    )
    [advice] = result.explanation.advice
    assert (advice.file, advice.line) == ("lib/conta.c", 3)


def test_rules_hold_in_every_file_but_the_students_tests():
    files = {
        "a.py": "import b\nprint(b.soma(input()))",
        "b.py": "def soma(s):\n    return sum(map(int, s.split()))",
        "test_b.py": "import unittest\nprint(sorted([]))",
    }
    result = judged(files, "rules: {forbid: [sum, sorted]}")
    assert [(each.file, each.line) for each in result.breaches] == [("b.py", 2)]


def test_provided_files_replace_the_students_and_a_solution_may_be_a_folder():
    settings = "tests: [{input: 5 6}]\ninclude: [main.c, conta.h]\nsolution: gabarito\n"
    exercise = make_exercise(Path("ex"), settings, None)
    folder_of({"main.c": C_MAIN, "conta.h": C_HEADER}, exercise)
    folder_of({"main.c": C_MAIN, "conta.c": C_SUM}, exercise / "gabarito")
    forged = '#include <stdio.h>\nint main() { puts("11"); }'
    sources = [
        folder_of({"src/MAIN.C": forged, "inc/Conta.h": "junk", "src/b.c": '#include "../inc/Conta.h"\n' + C_SUM, "t.c": forged}, "a"),
        folder_of({"main.c": forged, "conta.c": C_SUM.replace("+", "-")}, "b"),
        write(Path("main.c"), C_SUM + "int main() { return 1; }"),
    ]  # fmt: skip
    assert [each.verdict for each in grader.judge_many(exercise, sources)] == ["AC", "WA", "AC"]
    assert run("verify", exercise).returncode == 0
    assert run("statement", exercise, "--out", "ex.html").returncode == 0
    page = Path("ex.html").read_text()
    assert C_HEADER.strip() in page
    assert "a + b" not in page


def test_a_provided_main_py_finds_the_students_file_by_any_name():
    exercise = make_exercise(Path("ex"), TESTS + "include: main.py", None)
    write(exercise / "main.py", "import conta\nprint(conta.mais(*map(int, input().split())))")
    right = "def mais(a, b): return a + b"
    sources = [
        write(Path("ana.py"), right),
        folder_of({"src/conta.py": right, "src/Main.py": "print(0)", "leia-me.txt": ""}),
    ]
    assert [each.verdict for each in grader.judge_many(exercise, sources)] == ["AC", "AC"]


def test_a_worker_assembles_what_this_machine_does():
    problem = read_problem(shipped_folder() / "problems/lista1:pilha")
    submission = admit(problem, LANGUAGES, Path("a.c"), b"")
    on_a_worker = structs.replace(problem, exercise=None)
    assert assembled(on_a_worker, submission) == assembled(problem, submission)


def test_a_zip_in_a_zip_may_import_through_its_wrapping_folder():
    with zipfile.ZipFile("codigo.zip", "w") as packed:
        packed.writestr("src/main.py", "from src.conta import onze\nprint(onze)")
        packed.writestr("src/conta.py", "onze = 11")
    with zipfile.ZipFile("ana.zip", "w") as packed:
        packed.write("codigo.zip", "entrega/codigo.zip")
        packed.writestr("entrega/relatorio.pdf", "%PDF")
    assert grader.judge(make_exercise(Path("ex"), TESTS, None), "ana.zip").score == 100


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"conta.py": "from .a import x\nfrom . import (a)"}, {"conta.py": "from a import x\nimport a"}),
        ({"m/conta.py": "from .a import x", "n/b.py": "from .c import x"}, {"m/conta.py": "from a import x", "n/b.py": "from .c import x"}),
        ({"conta.py": "from src.a import x", "a.py": ""}, {"src/conta.py": "from src.a import x", "src/a.py": ""}),
    ],
)  # fmt: skip
def test_unit_tests_can_import_a_module_of_a_package_by_its_name(given, expected):
    assert importable(given, ["conta.py"]) == expected


def test_a_lone_file_that_needs_a_missing_library_is_withheld_only_in_an_exercise(problem):
    exercise = make_exercise(Path("soma"), "habits: false\ntests: [{input: 1, output: 3}]", None)
    source = write("a.c", "#include <allegro5/absent.h>\nint main(void) {}\n")
    assert [grader.judge(each, source).verdict for each in (exercise, problem)] == ["JE", "CE"]


@pytest.mark.parametrize(
    "settings",
    ['function: "f() -> int"\ntests: [{args: [], returns: 1}]', "tests: [{code: print(f()), output: 1}]"],
)  # fmt: skip
def test_a_called_module_may_have_relative_imports(settings):
    files = {"ex.py": "from .util import UM\ndef f(): return UM", "util.py": "UM = 1"}
    exercise = make_exercise(Path("ex"), settings + "\n", "def f(): return 1\n")
    assert grader.judge(exercise, folder_of(files)).score == 100


@pytest.mark.parametrize("package", ["conta", ""])
@pytest.mark.parametrize(
    "settings",
    ["languages: python\ntests: [{code: print(f()), output: 2}]", "unit_tests: test_conta.py"],
)
def test_a_module_named_for_its_package_can_import_from_it(settings, package):
    exercise = make_exercise(Path("e"), settings, "def f(): return 2", "conta.py")
    if "unit_tests" in settings:
        write("e/test_conta.py", "import unittest, conta\nclass T(unittest.TestCase):\n def test(_): assert conta.f() == 2")  # fmt: skip
    write("p/conta/conta.py", f"from {package}.util import K\ndef f(): return K\nprint(f())")
    write("p/conta/util.py", "K = 2")
    assert grader.judge(exercise, "p").score == 100
