"""A list of exercises on the server."""

import csv
import io
import zipfile
from contextlib import closing

from serving import School, judged, minutes_from_now, settled, verdict_of, without_clock
from support import PYTHON_SUM, edit, files_under, run, wait_for, write

LIST = """\
exercises:
  soma:
    statement: Add them.
    solution: semana/soma.py
    examples: [{input: 1 2, files: {dados.txt: public}}]
    tests: [{input: {file: semana/grande.txt}, files: {dados.txt: whispered}}]
  média (2):
    tests: [{input: 2 2, output: 4}]
"""
SOMA, MEDIA = "semana:soma", "semana:m%C3%A9dia%20(2)"


def add_list(workspace):
    write(workspace / "problems/semana/soma.py", PYTHON_SUM + "# whispered\n")
    write(workspace / "problems/semana/grande.txt", "70707 10101\n")
    return write(workspace / "problems/semana.yaml", LIST)


def grades(school, contest):
    text = school.teacher.post(contest + "grades", {"download": "csv"}).text
    [row] = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    return row["semana:soma"], row["semana:média (2)"], row["total"]


def test_a_whole_list_is_served_graded_and_edited(workspace, own_school):
    listed, school = add_list(workspace), own_school()
    [ana], contest = school.students(1), school.contest(problems=[], lists=["semana"])
    page = ana.get(f"{contest}problems/{SOMA}").text
    assert "Add them." in page and "whispered" not in page and "70707" not in without_clock(page)
    files = f"{contest}problems/{SOMA}/files/"
    assert ana.get(files + "1/dados.txt").text == "public\n"
    for name in ("soma.py", "semana.yaml", "secret/1/dados.txt", "../semana.yaml"):
        assert ana.get(files + name).status == 404
    reads = f"import os\nprint(os.access({str(listed)!r}, os.R_OK) or 4)"
    assert verdict_of(ana, judged(ana, contest, reads, MEDIA)) == "AC"
    judged(ana, contest, PYTHON_SUM, SOMA)
    assert grades(school, contest) == ("100", "100", "200")
    policy = f"scale: 10\nweights: {{semana:soma: 3}}\noverrides:\n  {ana.username}:\n    semana:soma: 0\n"
    assert school.teacher.post(contest + "grades", {"policy": policy}).status == 303
    assert grades(school, contest)[2] == "2.5"
    school.teacher.post(contest + "grades", {"policy": ""})
    for kind in ("zip", "xlsx"):
        reply = school.teacher.post(contest + "grades", {"download": kind})
        assert not any(":" in name for name in zipfile.ZipFile(io.BytesIO(reply.body)).namelist())

    edit(listed, "Add them.", "Add both.")
    write(workspace / "problems/semana/soma.py", "print(eval(input().replace(' ', '+')))")
    assert grades(school, contest) == ("100", "100", "200")
    assert "Add both." in ana.get(f"{contest}problems/{SOMA}").text
    edit(listed, "Add both.", "Add ![both](a.svg).")
    assert wait_for(lambda: "a.svg" in school.teacher.get(contest + "manage").text)
    write(workspace / "problems/a.svg", '<svg xmlns="http://www.w3.org/2000/svg"/>')
    assert wait_for(lambda: "<img" in ana.get(f"{contest}problems/{SOMA}").text)
    write(workspace / "problems/semana/grande.txt", "5 5\n")
    assert grades(school, contest) == ("", "100", "")

    edit(listed, "exercises:", "exercises: [")
    assert wait_for(lambda: "semana.yaml, line" in school.teacher.get(contest + "manage").text)
    waiting = ana.post(f"{contest}problems/{MEDIA}", {"text": "print(4)", "language": "python"})
    edit(listed, "exercises: [", "exercises:\n  a/b: {}")
    assert wait_for(lambda: "cannot name an" in school.teacher.get(contest + "manage").text, 15)
    edit(listed, "exercises:\n  a/b: {}", "exercises:")
    assert "AC" in settled(ana, waiting.location)


def test_a_backup_holds_a_list_whole(workspace, tmp_path):
    add_list(workspace)
    with closing(School(workspace)) as school:
        school.contest(problems=[SOMA], start=minutes_from_now(5))
        assert run("backup", "problems/b.sqlite", cwd=workspace).returncode == 2
        assert run("backup", tmp_path / "b.sqlite", cwd=workspace).returncode == 0
    (new := tmp_path / "new").mkdir()
    done = run("restore", tmp_path / "b.sqlite", cwd=new)
    assert (done.returncode, "semana" in done.stdout + done.stderr) == (0, False)
    assert files_under(new / "problems") == files_under(workspace / "problems")
