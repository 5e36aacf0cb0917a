"""Which of a student's files make one submission, in every layout."""

import csv
from datetime import datetime
from pathlib import Path

import pytest
from downloads import MAPPING, C, read, unsettled, work, zipped
from msgspec import structs

from grader.app.session import Session
from grader.classroom.similar import read_starters
from grader.judging.task_types.batch import Batch
from grader.model.errors import InputError
from grader.model.progress import Progress
from grader.problem.included import read_included
from support import PYTHON_SUM, make_exercise, make_problem, run, write

MAIN_PY = "import conta\nprint(conta.mais(*map(int, input().split())))\n"
CONTA_PY = "def mais(a, b):\n    return a + b\n"
MAIN_C = '#include <stdio.h>\n#include "conta.h"\nint main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", mais(a, b)); }\n'
CONTA_H = "int mais(int, int);\n"
CONTA_C = '#include "conta.h"\nint mais(int a, int b) { return a + b; }\n'
PYTHON = {"main.py": MAIN_PY, "conta.py": CONTA_PY}
IN_C = {"main.c": MAIN_C, "conta.h": CONTA_H, "conta.c": CONTA_C}
JAVA_MAIN = "public static void main(String[] a)"
LIBRARY = structs.replace(Batch.traits, needs_main=False)


def under(prefix, files):
    return {prefix + name: text for name, text in files.items()}


def programs(intake):
    """List the names of each submission's files, but for Bia's, who only makes it a class."""
    own = (each for each in intake.sources if "bia" not in each.path.lower())
    return sorted(sorted(each.files or [each.name]) for each in own)


def of_ana(files, names=("soma",), **options):
    return read({**under("ana/", files), "bia/soma.c": C}, names, **options)


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": "import util\nf()", "util.py": "x = 1"},
        {"main.py": "from pacote.conta import (\n  a)\nf()", "pacote/conta.py": "a = 1", "pacote/__init__.py": ""},
        {"main.py": "from a.b import conta\nf()", "a/b/conta.py": "from . import x", "a/b/x.py": "", "a/b/__init__.py": ""},
        {"main.py": "import os, util as u\nf()", "util.py": "import fila", "fila.py": "x = 1"},
        {"main.py": "from queue import Fila\nf()", "queue.py": "class Fila: pass"},
        {**PYTHON, "sem_uso.py": "def f(): pass"},
        {"main.py": MAIN_PY + "open('dados/taxas.csv')", "conta.py": CONTA_PY + "if __name__ == '__main__':\n  f()", "dados/taxas.csv": "1"},
        {"Main.java": f"class Main {{ Aluno a; {JAVA_MAIN} {{}} }}", "Aluno.java": "public class Aluno { int x = Main.y; }"},
        {"pom.xml": "<p/>", "src/a/Main.java": f"package a; import u.*; class Main {{ Conta c; {JAVA_MAIN} {{}} }}", "src/u/Conta.java": "package u; class Conta { v.Conta c; }", "src/v/Conta.java": "package v; class Conta {}"},
        IN_C,
        {"src/main.c": MAIN_C, "include/conta.h": CONTA_H, "lib/conta.c": CONTA_C, "Makefile": "all:"},
        {"main.c": "int f(); int main() { f(); }", "conta.c": "int f() { return g(); }", "g.c": "int g() {}"},
        {"main.cpp": '#include "x/conta.cpp"\nint main() {}', "x/conta.cpp": "int x;"},
        {"app/main.cpp": '#include "../p.hpp"\nint main() { P p; }', "p.hpp": 'class P { P(); };\n#include "p.tpp"', "p.tpp": "x", "lib/ponto.cpp": '#include "../p.hpp"\nP::P() : x(0) {}'},
        {"main.js": "require('./conta')", "conta.js": "module.exports = 1"},
        {"index.js": "import {a} from './c.mjs'", "c.mjs": "export const a = 1"},
        {"src/main.rs": "fn main() { calc::f() }", "src/lib.rs": "pub fn f() {}", "Cargo.toml": "[package]"},
        {"Aluno.java": "class Aluno extends P {}", "Prof.java": "class Prof extends P {}", "P.java": "class P {}"},
        {"main.go": "func main() { mais() }", "conta.go": "func mais() {}", "go.mod": "module x"},
        {"main.rs": "mod conta;\nfn main() {}", "conta/mod.rs": "fn f() {}"},
        {"main.pas": "uses crt, Conta;", "conta.pas": "unit conta;"},
    ],
)  # fmt: skip
def test_a_program_of_several_files_is_one_submission(files):
    inside = under("ana/estojo/", files)
    intake = read({**inside, "ana/penalidade.c": C, "bia/estojo.c": C}, ["estojo", "penalidade"])
    own = [each for each in intake.sources if each.problem == "estojo" and "ana" in each.path]
    assert [sorted(each.files) for each in own] == [sorted(files)]
    assert (len(work(intake)), unsettled(intake)) == (3, {})


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import math\nmath.sqrt(2)  # import b", "math.py": "x = f()", "b.py": "'''\nimport a\n'''\nf()"},
        {"A.java": "class A { /* B b */ class No {} No n; }", "B.java": 'class B { class No {} String s = "A a"; }'},
        {"A.java": "import java.util.Stack; class A { Stack<Integer> s; }", "Stack.java": "class Stack {}"},
        {"a.c": "int f() {} int main() { f(); g(); }", "b.c": "int g() {} int main() {}"},
        {"a.c": '#include "stdio.h"\nint main() {}', "b.c": "int main( {"},
        {"soma.py": PYTHON_SUM, "soma_v2.py": PYTHON_SUM},
    ],
)  # fmt: skip
def test_independent_programs_are_each_judged(files):
    intake = of_ana(files)
    assert (programs(intake), intake.skipped) == ([[name] for name in sorted(files)], ())


METADATA = "".join(f"submission_{n}:\n  :submitters:\n  - :name: {name}\n" for n, name in [(1, "Ana"), (2, "Bia")])  # fmt: skip
AT = "2030-05-10-21-00-00"


@pytest.mark.parametrize(
    ("ana", "others"),
    [
        ("Ana_1_assignsubmission_file/", {"Bia_2_assignsubmission_file/a.c": C}),
        ("Ana_1_assignsubmission_file_", {"Bia_2_assignsubmission_file_a.c": C}),
        (f"Sá Ana 1 ana/{AT}/", {f"Luz Bia 2 bia/{AT}/a.c": C}),
        (f"L1_ana_attempt_{AT}_", {f"L1_bia_attempt_{AT}_a.c": C}),
        ("saana_11_901_", {"luzbia_12_902_a.c": C}),
        ("1-7 - Ana Sá - May 10, 2030 900 PM - ", {"2-7 - Bia Luz - May 10, 2030 900 PM - a.c": C}),
        ("l1-submissions/l1-ana/", {"l1-submissions/l1-bia/a.c": C}),
        ("submission_1/", {"submission_2/bia.c": C, "submission_metadata.yml": METADATA}),
        ("ana/", {"bia/a.c": C}),
    ],
)
@pytest.mark.parametrize("is_zipped", [False, True])
def test_every_layout(ana, others, is_zipped):
    files = {"trabalho.zip": zipped(under("t/", IN_C))} if is_zipped else IN_C
    intake = read(under(ana, files) | others, ["soma"])
    assert (programs(intake), unsettled(intake)) == ([sorted(IN_C)], {})


@pytest.mark.parametrize(
    ("sent", "own"),
    [
        ({"main-2.py": MAIN_PY, "conta-1.py": CONTA_PY}, ["conta.py", "main.py"]),
        ({"main.py": MAIN_PY, "conta (1).py": CONTA_PY}, ["conta.py", "main.py"]),
        ({"main.py": MAIN_PY, "conta.py.txt": CONTA_PY}, ["conta.py", "main.py"]),
        (
            {"main.js": "require('./aula-1')", "aula-1.js": "exports.a = 1"},
            ["aula-1.js", "main.js"],
        ),
        ({"main.c": '#include "ex-1.h"\n' + C, "ex-1-1.h": "int x;"}, ["ex-1.h", "main.c"]),
    ],
)
def test_canvas_s_files_get_their_names_back(sent, own):
    files = {f"saana_11_90{n}_{name}": text for n, (name, text) in enumerate(sent.items())}
    assert programs(read(files | {"luzbia_12_909_a.c": C}, ["soma"])) == [own]


def test_attempts_do_not_share_files():
    files = under(f"Sá Ana 1 ana/{AT}/", PYTHON) | {"Sá Ana 1 ana/2030-05-11-21-00-00/main.py": MAIN_PY}  # fmt: skip
    assert programs(read(files, ["soma"])) == [["conta.py", "main.py"], ["main.py"]]


def test_versions_in_folders_keep_to_their_own_files():
    intake = of_ana(under("v1/", IN_C) | under("v2/", IN_C))
    assert [sorted(each.paths) for each in intake.sources[:2]] == [
        sorted(under(f"ana/{version}/", IN_C)) for version in ("v1", "v2")
    ]


def test_an_upload_that_replaces_a_file_is_a_later_attempt():
    first, second = (f"1-7 - Ana Sá - May {day}, 2030 900 PM/" for day in (10, 12))
    intake = read(under(first, PYTHON) | {second + "conta.py": CONTA_PY}, ["soma"])
    seen = [(each.time.day, sorted(each.files), second + "conta.py" in each.paths) for each in intake.sources]  # fmt: skip
    assert seen == [(10, ["conta.py", "main.py"], False), (12, ["conta.py", "main.py"], True)]


def test_a_project_is_as_new_as_its_newest_file():
    files = under("ana/", PYTHON) | {"bia/a.c": C, "ana/README.md": "x"}
    dates = {"ana/conta.py": (2030, 4, 2, 9, 0, 0), "ana/README.md": (2030, 5, 1, 9, 0, 0), "bia/a.c": (2030, 1, 1, 9, 0, 0)}  # fmt: skip
    intake = read(names=["soma"], path=write("t.zip", zipped(files, dates)))
    assert intake.sources[0].time == datetime(2030, 4, 2, 9)


def test_the_exercises_of_a_list_share_a_module_and_keep_their_own():
    pilha = {"pilha.h": CONTA_H, "pilha.c": CONTA_C.replace("conta", "pilha")}
    files = {
        "ex1.c": MAIN_C,
        "ex2.c": MAIN_C,
        "ex3.c": MAIN_C.replace("conta", "pilha"),
        "ex4.c": C,
    }
    intake = of_ana(files | pilha | {"conta.h": CONTA_H, "conta.c": CONTA_C}, ["ex1", "ex2", "ex3", "ex4"])  # fmt: skip
    assert {each.problem: sorted(each.files) for each in intake.sources if "ana" in each.path} == {
        "ex1": ["conta.c", "conta.h", "ex1.c"],
        "ex2": ["conta.c", "conta.h", "ex2.c"],
        "ex3": ["ex3.c", "pilha.c", "pilha.h"],
        "ex4": [],
    }


def test_a_module_s_name_can_say_the_problem():
    files = {"main.py": "import estojo\nestojo.f()", "estojo.py": "def f(): pass"}
    assert work(of_ana(files, ["soma", "estojo"])) == [("ana", "estojo"), ("bia", "soma")]


def test_the_student_s_own_test_is_no_attempt():
    script = "import subprocess\nsubprocess.run(['make'])"
    assert programs(of_ana(IN_C | {"teste_conta.c": MAIN_C, "testar.py": script})) == [sorted(IN_C)]


def test_a_test_is_the_program_where_nothing_else_starts():
    files = {
        "testador.c": MAIN_C,
        "conta.h": CONTA_H,
        "conta.c": CONTA_C,
        "x.c": '#include "conta.h"',
    }
    [ana, _] = of_ana(files).sources
    assert (ana.name, sorted(ana.files)) == ("testador.c", sorted(files))


def test_classes_of_one_name_in_two_exercises_stay_apart():
    def exercise(name, definition):
        header = f'#include "{name}.h"\n'
        return {"main.cpp": header + "int main() { L l; l.f(); }", f"{name}.h": "class L { void f(); };", f"{name}.cpp": header + definition}  # fmt: skip

    one, two = exercise("a", "void L::f() {}"), exercise("b", "void f() {}\nvoid L<T>::f() {}")
    assert programs(of_ana(under("ex1/", one) | under("ex2/", two))) == [sorted(one), sorted(two)]


def test_provided_files_and_starter_code_are_not_compared():
    folder = make_exercise(Path("maior"), 'function: "maior(v: list[int]) -> int"\ntests: [{args: [[1]]}]\n', "def maior(v): return max(v)\n")  # fmt: skip
    problem = structs.replace(Session(Progress()).read(str(folder)), included=providing(IN_C))
    assert {*problem.exercise.starters.values(), MAIN_C} <= {*read_starters([], [problem])}
    assert problem.exercise.starters


IN_DOUBT = IN_C | {"conta_v2.c": CONTA_C + "// again"}


def test_two_versions_of_a_module_are_for_the_teacher_to_settle():
    intake = of_ana(IN_DOUBT)
    assert (programs(intake), sorted(unsettled(intake))) == ([], ["ana/conta.c", "ana/conta_v2.c"])


@pytest.mark.parametrize(
    ("files", "line", "judged"),
    [
        (IN_DOUBT, "ana/conta_v2.c: ignore", IN_C),
        (
            IN_DOUBT,
            "ana/main.c: {with: [conta.h, conta_v2.c]}",
            ["main.c", "conta.h", "conta_v2.c"],
        ),
        (IN_C | {"outro.c": MAIN_C}, "ana: {entry: outro.c}", ["outro.c", "conta.c", "conta.h"]),
        ({"a.py": "__import__('b')", "b.py": "print()"}, "ana: {project: true}", ["a.py", "b.py"]),
        (PYTHON, "ana/main.py: {with: conta.py}", PYTHON),
    ],
)
def test_the_mapping_says_which_files_make_the_program(files, line, judged):
    intake = of_ana(files, mapping=f"files:\n  {line}\n")
    assert (programs(intake), unsettled(intake)) == ([sorted(judged)], {})


def test_the_mapping_must_name_a_file_that_is_there():
    with pytest.raises(InputError, match=rf"{MAPPING}, line 2: 'mian.c' .* ana/main.c"):
        of_ana(IN_C, mapping="files:\n  ana: {entry: mian.c}\n")


def providing(files):
    for name, text in files.items():
        write(f"given/include/c/{name}", text)
    return read_included(Path("given").absolute(), {}, ["c"])


def test_copies_of_provided_files_are_no_attempt():
    included = providing({"main.c": MAIN_C, "conta.h": CONTA_H})
    intake = of_ana(IN_C | {"main.c": MAIN_C + "// mine"}, included=included)
    assert (programs(intake), unsettled(intake)) == ([["conta.c"]], {})


def test_a_lone_source_is_judged_though_it_has_the_driver_s_name():
    assert programs(of_ana({"main.c": CONTA_C}, included=providing({"main.c": MAIN_C}))) == [["main.c"]]  # fmt: skip


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (PYTHON, [["conta.py", "main.py"]]),
        ({"conta.py": CONTA_PY, "test_conta.py": "import unittest, conta"}, [["conta.py"]]),
        ({"conta.py": CONTA_PY, "banco.py": "class Banco: pass"}, [["banco.py", "conta.py"]]),
        (IN_C | {"demo.c": MAIN_C}, [sorted(IN_C)]),
        (
            {"conta.py": CONTA_PY, "conta_v2.py": CONTA_PY, "banco.py": "class Banco: pass"},
            [["banco.py", "conta.py"], ["banco.py", "conta_v2.py"]],
        ),
    ],
)
def test_a_library_is_one_submission(files, expected):
    assert programs(of_ana(files, task=LIBRARY)) == expected


def test_a_main_file_that_calls_a_whole_list_hides_no_exercise():
    files = {"ex1.py": CONTA_PY, "pilha.py": "class P: pass", "main.py": "import ex1, ex2, pilha\nf()", "ex2.py": "def g(): pass"}  # fmt: skip
    sources = of_ana(files, ["ex1", "ex2", "ex3"], task=LIBRARY).sources
    seen = {each.name: (each.problem, each.is_extra) for each in sources if "ana" in each.path}
    assert seen == {"ex1.py": ("ex1", False), "ex2.py": ("ex2", False), "pilha.py": (None, False), "main.py": (None, True)}  # fmt: skip


def test_a_helper_beside_a_list_s_exercises_holds_no_grade_back():
    files = {"ex1.py": CONTA_PY, "util.py": "def ler(): pass", "aux.py": "def g(): pass"}
    sources = of_ana(files, ["ex1", "ex2"], task=LIBRARY, task_files={"tests": b"g()"}).sources
    assert [each.name for each in sources if each.is_extra] == ["util.py"]


def test_module_info_and_an_exact_copy_are_no_attempts():
    files = {"a/Main.java": f"class Main {{ B b; {JAVA_MAIN} {{}} }}", "a/B.java": "class B {}"}
    more = {"a/B - Copia.java": "class B {}", "module-info.java": "module m {}"}
    assert programs(of_ana(files | more)) == [["B.java", "Main.java"]]


@pytest.mark.parametrize(
    "files",
    [
        {"a.c": "int f() {} int main() {}", "b.c": "int g() {} int main() {}"},
        {"a.c": "int f() {}", "b.c": "int g() {}", "t1.c": "int main() { f(); }", "t2.c": "int main() { g(); }"},
        {"a.py": "def f(): pass\ndef ler(): pass\ndef menu(): pass", "b.py": "def g(): pass\ndef ler(): pass\ndef menu(): pass"},
    ],
)  # fmt: skip
def test_modules_with_different_parts_of_what_is_tested_go_together(files):
    intake = of_ana(files, task=LIBRARY, task_files={"tests": b"f() + g()"})
    assert programs(intake) == [sorted(files)]


def graded(files, *problems):
    write("turma.zip", zipped(files))
    flags = [word for name in problems for word in ("--problem", name)]
    done = run("class", "turma.zip", *flags, "--out", "notas")
    assert done.returncode == 0, done.stderr
    with open("notas/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: [row[name] for name in problems] for row in csv.DictReader(file)}


def test_a_class_of_projects():
    make_problem(Path("soma"))
    wrong = PYTHON | {"conta.py": CONTA_PY.replace("+", "-")}
    by_name = "print(__import__('con' + 'ta').mais(*map(int, input().split())))"
    students = {
        "ana": IN_C | {"rascunho.c": "int f( {"},
        "bia": wrong,
        "caio": PYTHON | {"main.py": by_name},
        "davi": IN_DOUBT,
        "eva": under("v1/", wrong) | under("v2/", PYTHON),
        "gil": {"soma.py": PYTHON_SUM, "soma_teste.py": "import soma\nprint(1)"},
    }
    files = {f"{who}/{name}": text for who, own in students.items() for name, text in own.items()}
    grades = {"ana": "100", "bia": "0", "caio": "100", "davi": "", "eva": "", "gil": "100"}
    assert graded(files, "soma") == {who: [grade] for who, grade in grades.items()}
    assert '"davi/conta_v2.c": ignore' in Path("notas/mapping.yaml").read_text()
    for folder in ("students", "feedback"):
        [page] = Path("notas", folder).glob("bia*")
        assert all(f"<bdi>{name}</bdi></p>" in page.read_text() for name in PYTHON)


def test_a_student_s_answers_are_one_submission():
    tests = {f"secret/{n}": (f"{n} 1\n", f"{n + 1}\n") for n in (1, 2)}
    make_problem(Path("soma"), tests, settings="type: submit-answer\n")
    right = {"1.out": "2\n", "2.out": "3\n"}
    files = {
        **under("saana_11_901_", {"1-1.out": "2\n", "2.out": "3\n"}),
        "luzbia_12_902_saidas.zip": zipped(under("x/", right | {"gera.py": PYTHON_SUM})),
        **under("reiscaio_13_903_", {"1.out": "2\n", "2.out": "0\n", "gera.py": PYTHON_SUM}),
        **under("limadavi_14_904_", {"1.out": "2\n", "dois.out": "3\n"}),
        "diaseva_15_905_gera.py": PYTHON_SUM,
    }
    grades = {"saana": "100", "luzbia": "100", "reiscaio": "0", "limadavi": "", "diaseva": ""}
    assert graded(files, "soma") == {who: [grade] for who, grade in grades.items()}
    assert not [*Path("notas/alike").glob("*.html")]


MAIOR = 'function: "maior(v: list[int]) -> int"\ntests: [{args: [[1, 2]]}, {args: [[-1]]}]\n'
RIGHT, HALF = "def maior(v): return max(v)\n", "def maior(v): return max(0, *v)\n"


def test_a_late_file_counts_only_if_it_matters():
    make_exercise(Path("soma"), "tests: [{input: 5 6}]\n", PYTHON_SUM)
    write("notas/class.yaml", "format: 1\nlate: {penalty: 50}\n")
    students = {
        "saana": (PYTHON, {"rascunho.py": "def f(): pass"}),
        "luzbia": ({"main.py": MAIN_PY}, {"conta.py": CONTA_PY}),
        "reiscaio": ({"main.py": PYTHON_SUM}, {"util.py": "def f(): pass"}),
    }
    files = {}
    for n, (who, (early, late)) in enumerate(students.items(), 1):
        files |= under(f"{who}_{n}_90{n}_", early) | under(f"{who}_LATE_{n}_91{n}_", late)
    assert graded(files, "soma") == {"saana": ["100"], "luzbia": ["50"], "reiscaio": ["100"]}


def test_other_choices_of_files_do_not_bring_back_an_earlier_attempt():
    make_exercise(Path("maior"), MAIOR, RIGHT)
    students = {
        "Ana": ({"a.py": RIGHT + "def f(): pass"}, {"b.py": HALF + "def g(): pass"}),
        "Bia": ({"maior.py": HALF}, {"util.py": "def f(): pass"}),
        "Eva": ({"x.py": "y = 1"}, {"x/maior.py": HALF, "x/backup/maior.py": RIGHT}),
    }
    files = {}
    for n, (who, uploads) in enumerate(students.items(), 1):
        for day, upload in zip((10, 12), uploads, strict=True):
            files |= under(f"{n}-7 - {who} - May {day}, 2030 900 PM/", upload)
    assert graded(files, "maior") == {"Ana": ["50"], "Bia": ["50"], "Eva": [""]}


def test_a_provided_main_is_linked_with_all_of_a_student_s_modules():
    included = providing({"main.c": MAIN_C, "conta.h": CONTA_H})
    as_an_exercise = structs.replace(included, drivers={})
    files = {"a.c": '#include "x.h"\n' + CONTA_C, "b.c": '#include "x.h"\nint f() {}', "x.h": "int n;"}  # fmt: skip
    assert programs(of_ana(files, included=as_an_exercise)) == [sorted(files)]
