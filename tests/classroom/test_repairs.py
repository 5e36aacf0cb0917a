"""Who sees what of a repair."""

import json
from pathlib import Path

import pytest

from grader.model.explanation import Explanation, Repair
from grader.repairing.diff_lines import diff_of
from support import make_exercise, run, write

TESTS = "tests: [{input: 1 2}, {input: 10 5}, {input: 7 30}, {input: 4 4}]\n"


def test_the_teacher_sees_the_change_and_a_student_its_line_unless_it_is_shared():
    exercise = make_exercise(Path("soma"), TESTS)
    for student, (a, b) in {"ana": "ab", "bia": "xy"}.items():
        program = f"{a}, {b} = map(int, input().split())\nprint({a} - {b})  # <b>\n"
        write(f"turma/{student}/soma.py", program)
    command = ("class", "turma", "-p", exercise, "--out", "notas")
    assert run(*command).returncode == 0
    grades = Path("notas/grades.csv").read_bytes()

    assert run(*command, "--repair").returncode == 0
    [own], [teachers] = (Path("notas", each).glob("ana*") for each in ("feedback", "students"))
    assert "print(a + b)  # &lt;b&gt;" in teachers.read_text()
    assert "2 students:</b>a change to 1 line" in Path("notas/index.html").read_text()
    assert "Look at line 2" in own.read_text()
    assert ("a + b" in own.read_text(), 'class="to-change"' in own.read_text()) == (False, True)
    first = json.loads(Path("notas/results.jsonl").read_text().splitlines()[0])
    assert (first["verdict"], first["repair"]["lines"]) == ("WA", [2])
    assert Path("notas/grades.csv").read_bytes() == grades

    assert run(*command, "--share-repairs").returncode == 0
    assert "print(a + b)" in own.read_text()


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_student_never_gets_borrowed_code(is_shared):
    diff = diff_of("print(0)\n", "print(theirs)\n")
    repair = Repair(source="print(theirs)\n", lines=(1,), key="theirs", is_borrowed=True, diff=diff)
    shown = Explanation(repair=repair).for_student(shares_repair=is_shared)
    assert (shown.repair.lines, "theirs" in repr(shown)) == ((1,), False)


def test_a_diff_numbers_the_student_s_lines_whatever_their_ends():
    [hunk] = diff_of("a\r\nb\r\nc", "a\nB\nc\n")
    assert [f"{line.number}{line.sign}{line.text}" for line in hunk] == [
        *("1 a", "2-b", "None+B", "3 c")
    ]
