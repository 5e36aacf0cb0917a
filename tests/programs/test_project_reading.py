"""Which files of a project count, and which one starts it. Nothing here is built."""

import zipfile
from pathlib import Path

import pytest

from grader.judging.admission import admit_files, admit_path
from grader.model.errors import AmbiguousProjectError, InputError
from support import LANGUAGES, make_exercise, read_problem, write

PY, USES = "print(input())\n", "import util\nprint(util.f(input()))\n"
UTIL = "def f(x): return x\n"
C = 'int f(int);\nint main() { int n; scanf("%d", &n); return f(n); }\n'
F = "int f(int n) { return n; }\n"
JAVA = "public class %s { public static void main(String[] a) { System.in.read(); %s } }"
LONG = "".join(f"print(input() * {n})\n" for n in range(9))


@pytest.fixture(scope="module")
def problem(tmp_path_factory):
    folder = tmp_path_factory.mktemp("projects") / "soma"
    return read_problem(make_exercise(folder, "tests: [{input: 1, output: 1}]", None))


def admitted(problem, files):
    given = {name: text.encode() for name, text in files.items()}
    return admit_files(problem, LANGUAGES, Path("ana.zip"), given)


@pytest.mark.parametrize(
    ("entry", "files"),
    [
        ("a.py", {"x/y/a.py": USES, "x/y/util.py": UTIL + "if __name__ == '__main__': print(f(input()))"}),
        ("a.py", {"a.py": "import main\nmain.f()", "main.py": UTIL}),
        ("a.py", {"a.py": USES, "util.py": UTIL, "unused.py": UTIL, "setup.py": "setup()"}),
        ("a.py", {"a.py": PY, "test_a.py": "import a\nprint(a)", "tests/b.py": "import pytest\nf()"}),
        ("main.py", {"main.py": USES, "util.py": UTIL, "outro.py": "import util\nprint(input(), 2)"}),
        ("main.py", {"main.py": PY, "gerador.py": "print(1)"}),
        ("main.py", {"main.py": PY, "copia/main.py": PY}),
        ("soma.py", {"soma.py": PY, "media.py": PY + "#"}),
        ("soma/main.c", {"soma/main.c": C, "soma/f.c": F, "media/main.c": C + "//", "media/f.c": F + "//"}),
        ("main.py", {"main.py": "from build import f\nprint(input())", "build/f.py": UTIL, "dist/main.py": PY}),
        ("a.c", {"a.c": C, "f.c": F + "int main() {}", "teste.c": C + "//", "build/x.c": C}),
        ("b.c", {"a.c": C + F, "b.c": "int main() { getchar(); }", "Makefile": "b: b.c"}),
        ("main.c", {"main.c": C, "f.c": F, "grafico.py": "plot()"}),
        ("TesteConta.java", {"TesteConta.java": JAVA % ("TesteConta", "new Conta();"), "Conta.java": "class Conta { public static void main(String[] a) {} }"}),
        ("B.java", {"A.java": JAVA % ("A", ""), "B.java": JAVA % ("B", ""), "nbproject/project.properties": "main.class=B"}),
        ("main.c", {"main.c": C + F, "static/main.js": "document.write(1)"}),
        ("b.js", {"a.js": "a()", "b.js": "b()", "package.json": '{"main": "b.js"}', "node_modules/c.js": "c()"}),
    ],
)  # fmt: skip
def test_the_entry_is_found(problem, entry, files):
    submission = admitted(problem, files)
    assert submission.entry == entry == next(iter(submission.texts))
    again = admit_files(problem, LANGUAGES, Path("ana.zip"), submission.files)
    assert again == submission


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": PY, "b.py": PY + "#"},
        {"main.py": PY, "ex2.py": PY + "#"},
        {"soma.py": PY, "soma_v2.py": PY + "#"},
        {"soma.py": PY, "main.py": PY + "#"},
        {"soma.py": LONG, "agora_vai.py": LONG + PY},
        {"main.py": USES, "main (1).py": USES + "#", "util.py": UTIL},
        {"main.py": "import util\n" + LONG, "certo.py": USES + LONG, "util.py": UTIL},
        {"v1/main.py": USES, "v1/util.py": UTIL, "v2/main.py": USES, "v2/util.py": UTIL + "#"},
        {"v1/soma.c": C + F, "v2/soma.c": F + C},
        {"main.c": C, "f.c": F, "f_novo.c": F.replace("n;", "-n;")},
        {"a.c": "int main() { int f; getchar(); }", "b.c": F + C},
        {"main.c": C + F, "main.py": PY},
        {"A.java": JAVA % ("A", ""), "B.java": JAVA % ("B", "")},
        {"Main.java": JAVA % ("Main", "new B();"), "B.java": "class B {}", "old/B.java": "class B { int n; }"},
    ],
)  # fmt: skip
def test_several_programs_or_versions_are_not_one_project(problem, files):
    with pytest.raises(AmbiguousProjectError) as raised:
        admitted(problem, files)
    assert sum(name in str(raised.value) for name in files) >= 2


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({f"m{n}.py": "" for n in range(201)}, "the limit is 200"),
        ({"a.py": "#" * 200_000}, "larger than the size limit of 128 KiB"),
        ({f"m{n}.py": "#" * 120_000 for n in range(9)}, "limit of 1024 KiB"),
        ({"a.py": "open('d.txt')", "d.txt": "x" * 9_000_000}, "limit of 8 MiB"),
        ({"a.py": "", "d/" * 17 + "b.py": ""}, "16 levels"),
        ({"../a.py": ""}, "leads outside"),
        ({"a.py": "", "a.py/b.py": ""}, "two things called"),
        ({"a.exe": "", "a.h": ""}, "holds no source"),
    ],
)
def test_what_passes_a_limit_is_refused(problem, files, said):
    with pytest.raises(InputError, match=said):
        admitted(problem, files)


def test_what_tools_leave_is_not_counted(problem):
    junk = ("node_modules/m", ".git/m", "ambiente/lib/m", "target/m", "__pycache__/m")
    files = {f"{start}{n}.py": PY for start in junk for n in range(201)}
    files |= {"a.py": PY, "ambiente/pyvenv.cfg": "", "relatorio.pdf": "x" * 9_000_000}
    assert [*admitted(problem, files).files] == ["a.py"]


def test_a_link_out_of_the_folder_is_not_followed(problem):
    write(Path("ana/a.py"), "print(open('resposta.txt').read())")
    Path("ana/resposta.txt").symlink_to(write(Path("decoy.txt"), "secret").absolute())
    assert [*admit_path(problem, LANGUAGES, Path("ana")).files] == ["a.py"]


def test_a_zip_has_its_names_decoded_or_is_refused(problem):
    with zipfile.ZipFile("ana.zip", "w") as packed:
        packed.writestr("aXYo.py", PY)
    data = Path("ana.zip").read_bytes()
    Path("ana.zip").write_bytes(data.replace(b"XY", "çã".encode("cp850")))
    assert admit_path(problem, LANGUAGES, Path("ana.zip")).entry == "ação.py"
    Path("ana.zip").write_bytes(data[:40])
    with pytest.raises(InputError, match="damaged"):
        admit_path(problem, LANGUAGES, Path("ana.zip"))


def test_data_that_the_code_may_name_is_taken_but_not_the_students_trials(problem):
    code = "open('input.txt'); open('dados/Nomes.csv'); open(input() + '.txt')"
    data = ["input.txt", "dados/nomes.csv", "outro.csv", "fonte.txt"]
    submission = admitted(problem, {"a.py": code} | dict.fromkeys(data, ""))
    assert submission.source.data_files.keys() == {"dados/nomes.csv", "fonte.txt"}
