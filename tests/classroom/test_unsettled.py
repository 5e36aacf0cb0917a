"""Which files hold a grade back, and that one student's bad file affects nothing else."""

import csv
import io
import stat
import struct
import warnings
import zipfile
from pathlib import Path

import pytest
from downloads import C, read, unsettled, work, zipped

from grader.classroom.intake import related_files
from grader.model.errors import InputError
from support import PYTHON_SUM, make_problem, run, write

PRODUCT = "a, b = map(int, input().split())\nprint(a * b)\n"
WRONG = "print(0)\n"


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def packed(entries, edit=None):
    """`edit` is a place in the last entry's record, and a value to put there."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive, warnings.catch_warnings(action="ignore"):
        for entry, content in entries:
            archive.writestr(entry, content)
    data = bytearray(stream.getvalue())
    if edit:
        struct.pack_into("<H", data, data.rindex(b"PK\1\2") + edit[0], edit[1])
    return bytes(data)


@pytest.mark.parametrize("where", ["the class's zip", "the student's zip"])
@pytest.mark.parametrize(
    ("entries", "edit", "judged", "held"),
    [
        ([(link("bia/python"), "/usr/bin/python3")], None, [], []),
        ([(link("bia/a.c"), "/decoy")], None, [], ["a.c"]),
        ([(link("bia/a.c"), "../ana/estojo.c")], None, [], ["a.c"]),
        ([(link("bia/a.c"), "a.c")], None, [], ["a.c"]),
        ([(link("bia/x/a.c"), "../estojo.c")], None, ["a.c"], []),
        ([(link("bia/x"), "."), ("bia/x/a.c", C)], None, ["a.c"], []),
        ([("bia/a.c", C), ("bia/a.c", C)], None, ["a.c"], []),
        ([("bia/a.c", C), ("bia/a.c", "other")], None, [], ["a.c"]),
        ([("bia/a.log", "1"), ("bia/a.log", "2")], None, [], []),
        ([("bia/" + "é" * 300 + "/a.c", C)], None, ["a.c"], []),
        ([("bia/" + "d/" * 40 + "a.c", C)], None, [], ["d"]),
        ([("bia/a.c", C)], (8, 1), [], ["a.c"]),
        ([("bia/a.exe", "MZ")], (8, 1), [], []),
        ([("bia/a.c", C)], (10, zipfile.ZIP_BZIP2), [], ["a.c"]),
        ([("bia/a.c", C)], (16, 0), [], ["a.c"]),
        ([("bia/a.c", C)], (42, 7), [], ["a.c"]),
        ([("bia/l/a.c", C), ("bia/l/pyvenv.cfg", ""), ("bia/l/lib/x.py", C)], None, ["a.c"], []),
        ([("bia/venv/Scripts/a.py", C), ("bia/venv/bin/rst.py", "#!/x/python")], None, ["a.py"], []),
        ([("bia/.vscode/a.c", C), ("bia/.vscode/tasks.json", "{}")], None, ["a.c"], []),
    ],
)  # fmt: skip
def test_a_bad_entry_affects_itself_alone(where, entries, edit, judged, held):
    own = [("bia/estojo.c", C), *entries]
    if where == "the class's zip":
        download = packed([("ana/estojo.c", C), *own], edit)
    else:
        download = zipped({"ana/estojo.c": C, "bia/work.zip": packed(own, edit)})
    intake = read(path=write("a.zip", download))
    assert sorted(each.name for each in intake.sources) == [*judged, "estojo.c", "estojo.c"]
    assert [(Path(path).name, key) for path, key in unsettled(intake).items()] == [
        (name, "folder:bia") for name in held
    ]


@pytest.mark.parametrize(
    "path", ["../decoy.c", "/x/decoy.c", "C:\\x\\decoy.c", "bia/../ana/decoy.c"]
)
def test_an_odd_path_is_written_nowhere_and_makes_no_student(path):
    intake = read(path=write("a/b.zip", zipped(["ana/estojo.c", "bia/estojo.c", path])))
    assert work(intake) == [("ana", "estojo"), ("bia", "estojo")]
    assert (len(intake.students), len(unsettled(intake))) == (2, 1)
    assert not list(Path().rglob("decoy.c"))


def test_a_virtual_environment_is_listed_once_and_never_unpacked():
    library = {f"env/lib/python3/m{n}.py": "" for n in range(25_000)}
    intake = read({"ana/a.zip": zipped({"estojo.c": C, "env/pyvenv.cfg": "", **library}), "bia/estojo.c": C})  # fmt: skip
    assert (len(intake.sources), len(intake.skipped), unsettled(intake)) == (2, 2, {})
    assert len(list(Path("cache").rglob("*"))) < 10


@pytest.mark.parametrize(
    ("name", "content", "alone", "beside_a_source"),
    [
        ("estojo.rar", "Rar!", ("estojo",), ("estojo",)),
        ("estojo/foto.jpg", "x", ("estojo",), ("estojo",)),
        ("estojo 1-3.rar", "Rar!", (), ()),
        ("estojo e penalidade.pdf", "%PDF", (), ()),
        ("penalidade.ipynb", "{}", ("penalidade",), ("penalidade",)),
        ("penalidade.c", "{\\rtf1 int main", ("penalidade",), ("penalidade",)),
        ("trabalho", "%PDF", (), ()),
        ("Relatório.pdf", "%PDF", (), None),
        ("enunciado.docx", "PK", (), None),
        ("link.txt", "Está em https://example.com/a?b=c", (), None),
        ("compila.sh", "gcc a.c", (), None),
        ("saida.txt", "x = 3", (), None),
        ("lista.h", "int f(void);", (), None),
        ("penalidade.bak", C, ("penalidade",), ("penalidade",)),
        ("estojo.bak", C, ("estojo",), None),
        ("README.md", "Rode `f(x)`", None, None),
        ("requirements.txt", "numpy==2", None, None),
        ("estojo.exe", "MZ", ("estojo",), None),
        ("__init__.py", "", None, None),
        ("testar.py", "import subprocess\nsubprocess.run(['make'])", None, None),
        ("estojo1.res", "3", None, None),
        ("test_estojo.py", "import unittest", None, None),
    ],
)
def test_what_might_earn_points(name, content, alone, beside_a_source):
    intake = read({f"ana/{name}": content, f"bia/{name}": content, "bia/estojo.c": C})
    held = {each.student: each.problems for each in intake.skipped if each.unsettled}
    assert (held.get("folder:ana"), held.get("folder:bia")) == (alone, beside_a_source)


def test_too_many_sources_are_not_judged(monkeypatch):
    monkeypatch.setattr(related_files, "MAX_SOURCES", 3)
    intake = read(["ana/estojo.c", *(f"ana/x/m{n}.c" for n in range(4)), "bia/a.c"])
    assert (work(intake), len(unsettled(intake))) == ([("ana", "estojo"), ("bia", None)], 4)


def test_a_download_that_is_all_locked_is_refused():
    with pytest.raises(InputError, match=r"a\.zip: it has a password"):
        read(path=write("a.zip", packed([("ana/estojo.c", C)], (8, 1))))


def test_a_copy_of_the_statement_holds_no_grade_back_under_any_name():
    write("problems/estojo/statement/problem.pt.pdf", "%PDF statement")
    files = {f"{name}/{file}": text for name in ("bia", "caio", "davi") for file, text in [("l1.pdf", "%PDF list"), ("estojo.c", C)]}  # fmt: skip
    assert unsettled(read({"ana/estojo.pdf": "%PDF statement", **files})) == {}


def graded(files, *problems):
    write("turma.zip", zipped(files))
    flags = [word for name in problems for word in ("--problem", name)]
    done = run("class", "turma.zip", *flags, "--out", "notas")
    assert done.returncode == 0, done.stderr
    with open("notas/grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: [row[name] for name in problems] for row in csv.DictReader(file)}


@pytest.mark.parametrize("group", ["sample", "secret"])
def test_a_name_is_not_trusted_against_the_samples(group):
    for name, answer in [("ex1", "5\n"), ("ex2", "6\n")]:
        make_problem(Path(name), dict.fromkeys([f"{group}/1", "secret/2"], ("2 3\n", answer)))
    files = {
        "ana/ex1_1.py": PYTHON_SUM, "ana/ex1_2.py": PRODUCT,
        "bia/ex1.py": PRODUCT, "bia/ex2.py": PYTHON_SUM,
        "caio/ex1.py": WRONG, "caio/ex3.py": WRONG, "caio/main.py": PRODUCT,
    }  # fmt: skip
    assert graded(files, "ex1", "ex2") == {
        "ana": ["100", ""],
        "bia": ["", ""],
        "caio": ["0", "100"],
    }
    write("notas/mapping.yaml", "files: {ana/ex1_2.py: ex2, bia/ex1.py: ex1, bia/ex2.py: ignore}")
    assert graded(files, "ex1", "ex2") == {"ana": ["100", "100"], "bia": ["0", "0"], "caio": ["0", "100"]}  # fmt: skip


def test_only_a_program_that_was_judged_earns_a_zero():
    make_problem(Path("soma"), settings="languages: [python3]\n")
    files = {
        "Grande_1_assignsubmission_file/soma.py": PYTHON_SUM + "#" * 200_000,
        "Outra_2_assignsubmission_file/soma.c": C,
        "Digitou_3_assignsubmission_onlinetext/textoonline.html": "<p>Segue o código</p><p>print(3)</p>",
        "Partes_4_assignsubmission_file/main.py": "import conta",
        "Partes_4_assignsubmission_file/conta.py": PYTHON_SUM,
        "Errou_5_assignsubmission_file/soma.py": "print(",
        "Errou_5_assignsubmission_file/enunciado.pdf": "%PDF",
        f"Longo_6_assignsubmission_file/{'s' * 300}.py": PYTHON_SUM,
    }  # fmt: skip
    withheld = {name: [""] for name in ("Grande", "Outra", "Digitou")}
    assert graded(files, "soma") == withheld | {"Partes": ["100"], "Errou": ["0"], "Longo": ["100"]}


def test_the_last_whole_attempt_counts():
    make_problem(Path("soma"))
    first, last = "2030-05-10-21-00-00", "2030-05-10-21-00-30"
    files = {
        f"Um Aluna 1 um/{first}/soma.py": PYTHON_SUM, f"Um Aluna 1 um/{last}/main.py": WRONG,
        f"Dois Aluno 2 dois/{first}/soma.rar": "Rar!", f"Dois Aluno 2 dois/{last}/soma.py": WRONG,
        f"Tres Aluno 3 tres/{first}/soma.py": PYTHON_SUM, f"Tres Aluno 3 tres/{last}/soma.rar": "Rar!",
    }  # fmt: skip
    assert graded(files, "soma") == {"Um Aluna": ["0"], "Dois Aluno": ["0"], "Tres Aluno": [""]}


def test_a_download_with_no_known_student_gives_no_grade():
    make_problem(Path("soma"))
    assert graded({f"submission_{n}/soma.py": PYTHON_SUM for n in (1, 2)}, "soma") == {}
    assert 'submission_1/soma.py": {student: "?"}' in Path("notas/mapping.yaml").read_text()
