"""`grader class`, from a download to its folder."""

import csv
import json
import os
import random
import shutil
import signal
import sqlite3
import time
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from forking import ForkedCommand
from grader.classroom.store import open_store
from support import (
    C_SUM,
    PYTHON_SUM,
    c_program,
    edit,
    make_problem,
    run,
    unavailable,
    wait_for,
    write,
)

PRODUCT = "a, b = map(int, input().split())\nprint(a * b)\n"
COMMAND = ("class", "turma.zip", "--problem", "soma", "--problem", "produto", "--out", "notas")
FILES = {
    "Ana Exemplo_11_assignsubmission_file/soma.c": c_program(C_SUM),
    "Ana Exemplo_11_assignsubmission_file/Produto.py": PRODUCT,
    "Ana Exemplo_12_assignsubmission_file/soma.py": "print(3)",
    "Ana Exemplo_12_assignsubmission_file/ex2.py": PRODUCT,
    "Bia Exemplo_13_assignsubmission_file/soma.c": "int main( {",
    "Bia Exemplo_13_assignsubmission_file/ex2.py": "a, b = map(int, input().split())\nprint(a * b + 9)",
}


def hand_in(files):
    for name, text in files.items():
        write(f"turma/{name}", text)
    shutil.make_archive("turma", "zip", "turma")


def grades(folder="notas"):
    with open(f"{folder}/grades.csv", encoding="utf-8-sig", newline="") as file:
        return [
            [row["id"], row["soma"], row["produto"], row["total"]] for row in csv.DictReader(file)
        ]


def results():
    return [json.loads(line) for line in Path("notas/results.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def _problems():
    make_problem(Path("soma"), {"sample/1": ("1 2\n", "3\n"), "secret/1": ("20 22\n", "42\n")})
    make_problem(Path("produto"), {"sample/1": ("1 2\n", "2\n"), "secret/1": ("6 7\n", "42\n")})


def test_an_evening():
    hand_in(FILES)
    first = run(*COMMAND)
    assert first.returncode == 0
    assert grades() == [
        ["11", "100", "100", "200"],
        ["12", "0", "100", "100"],
        ["13", "", "", ""],
    ]
    assert [(each["student"], each["source"], each["verdict"]) for each in results()] == [
        ("Ana Exemplo", "soma.c", "AC"),
        ("Ana Exemplo", "Produto.py", "AC"),
        ("Ana Exemplo", "soma.py", "WA"),
        ("Ana Exemplo", "ex2.py", "AC"),
        ("Bia Exemplo", "soma.c", "CE"),
    ]
    assert "13_assignsubmission_file/ex2.py" in Path("notas/mapping.yaml").read_text()
    assert all(
        Path("notas", name).exists() for name in ("index.html", "grades.xlsx", "feedback.zip")
    )

    write("notas/mapping.yaml", "files: {Bia Exemplo_13_assignsubmission_file/ex2.py: ignore}")
    write(
        "notas/class.yaml",
        "scale: 10\noverrides: {Bia Exemplo: {soma: 50}, 11: {note: Muito bem}}\n",
    )
    hand_in({"Ana Exemplo_12_assignsubmission_file/soma.py": PYTHON_SUM})
    second = run(*COMMAND).stdout
    page = Path("notas/feedback/ana-exemplo-11.html").read_text()
    assert "Muito bem" in page
    assert (">produto<" in page, ">Sum<" in page) == (True, False)  # Both have that title.
    assert "judged now: 1; unchanged: 4" in second
    assert "Ana Exemplo (12), soma: 0 -> 100" in second
    assert [row[3] for row in grades()] == ["10", "10", "2.5"]

    write("produto/data/secret/1.ans", "41\n")
    third = run(*COMMAND).stdout
    assert "judged now: 2; unchanged: 3" in third
    assert grades()[2] == ["13", "50", "0", "2.5"]
    write("notas/class.yaml", "late: {deadline: 2000-01-01, penalty: 100}\n")
    again = run("class", "turma", *COMMAND[2:], "--regrade")
    assert "judged now: 5" in again.stdout
    assert grades()[0] == ["11", "", "0", ""]


def test_a_fault_of_ours_is_ungraded_and_tried_again_next_time():
    write(
        "config.yaml",
        "languages: {zig: {extensions: [.zig], source: a.zig, run: [no-such-zig, '{program}/a.zig']}}",
    )
    hand_in({"ana/soma.zig": PYTHON_SUM, "bia/soma.py": PYTHON_SUM, "caio/soma.py": "#" * 200_000})
    done = run(*COMMAND)
    assert (done.returncode, "no-such-zig" in done.stdout) == (0, True)
    assert [row[1:] for row in grades()] == [["", "0", ""], ["100", "0", "100"], ["", "0", ""]]
    assert [each["verdict"] for each in results()] == ["JE", "AC"]
    edit(Path("config.yaml"), "no-such-zig", "/usr/bin/python3")
    assert "ana, soma: ungraded -> 100" in run(*COMMAND).stdout


def stored():
    with closing(sqlite3.connect("notas/results.sqlite", timeout=10)) as database:
        return dict(database.execute("SELECT key, rowid FROM results"))


def test_twenty_kills_lose_and_double_nothing():
    count, rng = 60, random.Random(1)
    command = (*COMMAND[:4], *COMMAND[6:])  # With one problem, no source is tried on samples.
    hand_in(
        {f"aluno{n:02}/soma.py": f"{PYTHON_SUM}print('x' * {n % 3})  # {n}" for n in range(count)}
    )
    write("notas/class.yaml", "")
    with open_store(Path("notas")):
        pass
    seen = {}
    for kill in range(20):
        with ForkedCommand(command) as process:
            if kill % 4 and len(seen) < count:  # The others fall in starting, and in writing.
                wait_for(lambda before=seen: len(stored()) > len(before), 20)
            time.sleep(rng.uniform(0, 0.05 if kill % 4 and len(seen) < count else 0.3))
            process.send_signal(signal.SIGKILL)
        now = stored()
        assert seen.items() <= now.items()  # A result that is judged again gets a new row.
        seen = now
    assert f"unchanged: {len(seen)}." in run(*command).stdout
    assert [(each["student"], each["verdict"]) for each in results()] == [
        (f"aluno{n:02}", "WA" if n % 3 else "AC") for n in range(count)
    ]
    assert len(stored()) == len(results()) == count
    assert not list(Path("notas").rglob(".*"))


def test_after_a_full_disk_the_same_command_carries_on():
    hand_in({f"aluno{n}/soma.py": f"{PYTHON_SUM}# {n}" for n in range(8)})
    Path("notas").mkdir()
    # A small disk that only this shell sees.
    script = 'mount -t tmpfs -o size=40k small notas; "$@"; echo "status $?"; mount -o remount,size=9m notas; "$@"; cp -r notas after'
    done = run(*COMMAND, prefix=("unshare", "-rm", "sh", "-c", script, "sh"))
    if "unshare" in done.stderr:
        unavailable(done.stderr)
    assert "the disk is full" in done.stderr
    assert "status 3" in done.stdout
    assert [row[3] for row in grades("after")] == ["100"] * 8


def test_nothing_of_the_teacher_s_is_replaced_and_one_runs_at_a_time():
    hand_in(FILES)
    mine = write("notas/grades.csv", "mine")
    done = run(*COMMAND)
    assert (done.returncode, mine.read_text()) == (2, "mine")
    with open_store(Path("notas")):
        assert "Another grader" in run(*COMMAND).stderr
    write("notas/results.sqlite", "junk" * 100)
    assert "move it away" in run(*COMMAND).stderr


WORKSHEET = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Last modified (grade)\n"
    "Participant 5,Ana Exemplo,Submitted for grading,Team A,,10.00,-\n"
    "Participant 7,Bia Exemplo,Submitted for grading,Team A,,10.00,-\n"
    "Participant 8,Caio Exemplo,Submitted for grading,Team B,,10.00,-\n"
)


def test_a_group_s_grade_and_feedback_and_a_rerun_without_the_worksheet():
    hand_in({"Team A_7_assignsubmission_file/soma.py": PYTHON_SUM})
    write("notas/class.yaml", "overrides: {Ana Exemplo: {adjust: -20, note: only-for-ana}}")
    said = run(*COMMAND, "--gradebook", write("own.csv", WORKSHEET)).stdout
    assert grades() == [["5", "100", "0", "80"], ["7", "100", "0", "100"], ["8", "", "", ""]]
    index = Path("notas/index.html").read_text()
    assert "has no file of theirs" in " ".join(said.split())
    assert ("has no file of theirs" in index, "Everything was graded" in index) == (True, False)
    with zipfile.ZipFile("notas/feedback.zip") as archive:
        [name] = [name for name in archive.namelist() if "assignsubmission" in name]
        page = archive.read(name).decode()
    assert name == "Team A_7_assignsubmission_file/feedback.html"
    assert [word for word in ("Team A", "Exemplo", "only-for-ana") if word in page] == ["Team A"]

    assert run(*COMMAND, "--gradebook", "notas/moodle.csv").returncode == 2
    write("notas/class.yaml", "")
    os.utime(write("notas/canvas.csv", "mine"), (0, 0))
    run(*COMMAND)
    assert sorted(path.name for path in Path("notas").glob("*.csv*")) == [
        "canvas.csv.old",
        "grades.csv",
    ]


def test_the_output_is_private():
    def open_to_others(*paths):
        return [str(path) for path in paths if path.stat().st_mode & 0o077]

    hand_in({"ana/soma.py": PYTHON_SUM, "bia/soma.py": "print(3)"})
    write("notas/class.yaml", "").parent.chmod(0o755)
    run(*COMMAND)
    assert open_to_others(Path("notas"), *Path("notas").rglob("*")) == []
    Path().chmod(0o755)
    before = set(Path().iterdir())
    assert run(*COMMAND[:-1], ".").returncode == 0
    assert open_to_others(Path(), *set(Path().iterdir()) - before) == ["."]


def test_a_full_score_with_a_failed_sample_is_put_before_the_teacher():
    write("soma/problem.yaml", Path("soma/problem.yaml").read_text() + "type: scoring\n")
    hand_in({"ana/soma.py": "print(42)", "bia/soma.py": PYTHON_SUM})
    said = " ".join(run(*COMMAND[:4], "--out", "notas").stdout.split())
    assert Path("notas/grades.csv").read_text().splitlines()[1] == "ana,,100,100"
    assert "ana, soma: It has the full score, but fails a sample" in said
    attention = Path("notas/index.html").read_text().partition('id="attention"')[2]
    assert "fails a sample" in attention.partition("</section>")[0]
    notes = [row[-1] for row in openpyxl.load_workbook("notas/grades.xlsx").active.values]
    assert ("fails a sample" in notes[1], notes[2]) == (True, None)


def test_a_killed_runs_half_written_files_are_removed():
    hand_in({"Ana Exemplo_11_assignsubmission_file/soma.py": PYTHON_SUM})
    write("notas/.index.html.0123456789ab.partial", "x")
    assert run(*COMMAND).returncode == 0
    assert list(Path("notas").glob(".*.partial")) == []
