"""A grade on the server is right or withheld, and the table agrees with every file."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta

import pytest

from serving import TESTS, WRONG, form_in, judged, rows_of, settled
from support import PYTHON_SUM, edit, make_problem, write

TO_THE_FIRST_MIGRATION = """
import pathlib
from django.core.management import call_command
from grader.web.database import Database, set_up_django
set_up_django(Database(pathlib.Path("server/judge.sqlite"), None), SECRET_KEY="x")
call_command("migrate", "web", "0001", verbosity=0, skip_checks=True)
"""


def totals(school, contest, *students):
    """Return the grades in the CSV, after checking that they agree with the table."""
    text = school.teacher.post(contest + "grades", {"download": "csv"}).text
    found = {row["id"]: row["total"] for row in csv.DictReader(io.StringIO(text))}
    table = rows_of(school.teacher.get(contest + "grades").text)
    for each in students:
        start = f"{each.name} {each.username} {found[each.username] or 'Ungraded'} "
        assert any(row.startswith(start) for row in table)
    return [found[each.username] for each in students]


def zip_of(school, contest, **files):
    reply = school.teacher.post(contest + "grades", {"download": "zip"}, files)
    archive = zipfile.ZipFile(io.BytesIO(reply.body))
    return {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}


def class_of(school, how_many, name, **settings):
    students = school.students(how_many, name)
    return students, school.contest(group=school.group_key(name), **settings)


def test_a_download_saves_nothing_and_a_stale_save_is_refused(school):
    [ana], contest = class_of(school, 1, "Policy")
    to, teacher = contest + "grades", school.teacher
    judged(ana, contest, PYTHON_SUM)
    stale = form_in(teacher.get(to), "policy")
    assert [teacher.post(to, stale | {"policy": "scale: 10"}).status for _ in range(2)] == [303] * 2
    for policy in (stale["policy"], "scale: 7"):
        assert teacher.post(to, stale | {"policy": policy, "download": "csv"}).text.endswith(
            ",10\n"
        )
    refused = teacher.post(to, stale | {"policy": "scale: 20"})
    assert (refused.status, "scale: 10" in refused.text) == (409, True)
    assert totals(school, contest, ana) == ["10"]
    assert teacher.post(to, form_in(refused, "policy")).status == 303
    assert totals(school, contest, ana) == ["20"]
    mistyped = teacher.post(to, {"policy": "scael: 5"})
    assert rows_of(mistyped.text) == [f"{ana.name} {ana.username} 20 100"]
    signed_out = school.server.visitor().post(to, {"policy": "scale: 321"})
    assert (signed_out.status, "scale: 321" in signed_out.text) == (403, True)


def store_policy(school, contest, policy):
    school.sql("UPDATE web_contest SET policy = ? WHERE id = ?", policy, contest.split("/")[2])


def test_a_stored_override_that_is_now_refused_withholds_only_its_own_grades(school):
    students, contest = class_of(school, 5, "Overridden", problems=["soma", "partes"])
    ana, bia, caio, dora, eva = (each.username for each in students)
    store_policy(
        school,
        contest,
        f"""scale: 10\noverrides:
        {ana}: {{soma: +10, partes: 40, accept: true}}
        {bia}: {{total: 11}}
        {caio}: {{soma: 50}}
        {dora}: {{soma: 100}}
        {eva}: {{soma: 1}}
        {students[4].name}: {{soma: 2}}""",
    )
    school.sql("UPDATE web_account SET is_active = false WHERE username = ?", dora)
    files = zip_of(school, contest)
    rows = {line.split(",", 1)[1] for line in files["grades.csv"].splitlines()[1:]}
    assert rows == {f"{ana},,40,", f"{bia},,,", f"{caio},50,0,2.5", f"{eva},,,"}
    assert re.search(rf"{ana} \(soma\): class.yaml, line 3.*adjust", files["warnings.txt"])
    assert totals(school, contest, *students[:3]) == ["", "", "2.5"]


@pytest.mark.parametrize("policy", ["overrides:\n  Renamed: {soma: 1}\n", "#\nweights: {a: 1}\n"])
def test_a_stored_policy_whose_fault_may_be_anybodys_is_kept_and_named(school, policy):
    store_policy(school, contest := school.contest(), policy)
    to = contest + "grades"
    for reply in (school.teacher.get(to), school.teacher.post(to, {"download": "csv"})):
        assert re.search(r"until the saved class.yaml is mended.*line 2", reply.text)
        assert form_in(reply, "policy")["policy"] == [policy.replace("\n", "\r\n")]


def test_extra_time_moves_the_late_deadline(school):
    (ana, bia), contest = class_of(school, 2, "Late")
    deadline = f"{datetime.now() - timedelta(minutes=10):%Y-%m-%d %H:%M}"
    school.teacher.post(
        contest + "grades", {"policy": f"late: {{deadline: {deadline}, penalty: 20}}"}
    )
    for student, minutes in ((ana, 30), (bia, 5)):
        judged(student, contest, PYTHON_SUM)
        school.teacher.post(
            contest + "extra-time", {"student": school.key_of(student), "minutes": minutes}
        )
    assert totals(school, contest, ana, bia) == ["100", "80"]


def test_an_id_outranks_a_name_in_an_lms_sheet(school):
    roster = {"file": ("a.csv", "name,id\nAna Sá,2030001\n".encode())}
    made, ana = (
        school.teacher.post("/accounts/roster", {"group": "Sá"}, roster),
        school.server.visitor(),
    )
    ana.sign_in(*school.passwords_from(made).popitem())
    contest = school.contest(group=school.group_key("Sá"))
    judged(ana, contest, PYTHON_SUM)
    moodle = (
        "Identifier,Full name,ID number,Grade,Maximum Grade\n",
        "Participant {},{},{},,100\n",
        3,
    )
    canvas = "Student,ID,SIS User ID,Lista (1)\nPoints Possible,,,100\n", "{1},{0},{2},\n", 3
    namesake = (5, "Ana Sá", 1990777)
    for name, (header, row, grade) in (("moodle.csv", moodle), ("canvas.csv", canvas)):
        for others in ([(6, "Ana Sá", 2030001)], [(6, "Ana Maria de Sá", 2030001)], []):
            sheet = header + "".join(row.format(*each) for each in (namesake, *others))
            files = zip_of(school, contest, gradebook=("sheet.csv", sheet.encode()))
            filled = {
                r[2]: float(r[grade])
                for r in csv.reader(io.StringIO(files[name]))
                if r[2].isdigit() and r[grade]
            }
            assert filled == ({"2030001": 100} if others else {})
            assert others or "Ana Sá" in files["warnings.txt"]


def test_an_lms_sheet_changes_no_grade_and_no_id(school):
    (ana, bia), contest = class_of(school, 2, "Unlisted")
    judged(ana, contest, PYTHON_SUM)
    sheet = f"Identifier,Full name,Grade,Maximum Grade\nParticipant 5,{bia.name},,100\n"
    files = zip_of(school, contest, gradebook=("sheet.csv", sheet.encode()))
    assert files["grades.csv"] == zip_of(school, contest)["grades.csv"]
    assert f"Participant 5,{bia.name},0.00,100" in files["moodle.csv"]
    assert f"there is no row for: {ana.name}" in files["warnings.txt"]


def test_a_full_score_with_a_failed_sample_is_put_before_the_teacher(school):
    problem = shutil.copytree(
        school.workspace / "problems/partes", school.workspace / "problems/slip"
    )
    write(problem / "data/sample/1.ans", "4\n")
    [ana], contest = class_of(school, 1, "Sample", problems=["slip"])
    judged(ana, contest, PYTHON_SUM, "slip")
    assert re.search(
        rf"fails a sample.*\n.*{ana.name}", school.teacher.get(contest + "grades").text
    )
    assert "fails a sample" in zip_of(school, contest)["warnings.txt"]


def test_results_from_before_a_change_give_no_grade_until_rejudged_or_kept(school):
    problem = make_problem(school.workspace / "problems/changing", TESTS)
    students, contest = class_of(
        school, 3, "Changing", problems=["changing"], shows_scoreboard="on"
    )
    (ana, bia, _), teacher, answer = students, school.teacher, problem / "data/secret/trick.ans"
    judged(ana, contest, PYTHON_SUM, "changing")
    judged(bia, contest, WRONG, "changing")
    write(problem / "statement/problem.en.md", "Other words.\n")
    assert totals(school, contest, *students) == ["100", "0", "0"]
    before = answer.read_text()
    write(answer, "3\n")
    assert totals(school, contest, *students) == ["", "", "0"]
    files = zip_of(school, contest)
    assert files["warnings.txt"].count("Rejudge it.") == 2
    assert {json.loads(line)["verdict"] for line in files["results.jsonl"].splitlines()} == {"JE"}
    assert ana.get(contest + "scoreboard").text.count(">outdated<") == 2
    write(answer, before)
    assert totals(school, contest, *students) == ["100", "0", "0"]

    write(answer, "4\n")
    keep = {
        "edition": re.search(r'name="edition" value="(\w+)"', teacher.get(contest + "grades").text)[
            1
        ]
    }
    teacher.post(contest + "grades/keep", keep)
    assert totals(school, contest, *students) == ["100", "0", "0"]
    assert "chose to keep: 2." in zip_of(school, contest)["warnings.txt"]
    write(answer, "3\n")
    teacher.post(contest + "grades/keep", keep)
    judged(bia, contest, WRONG + "# again", "changing")
    assert totals(school, contest, *students) == ["", "100", "0"]
    settled(teacher, teacher.post(contest + "rejudges/").location)
    assert totals(school, contest, *students) == ["0", "100", "0"]


def test_grades_outlive_an_upgrade_and_their_problems(own_school):
    school = own_school()
    names = ["same", "mixed", "rejudged", "edited", "gone", "broken", "mended", "limit", "include"]
    folders = {name: make_problem(school.workspace / "problems" / name, TESTS) for name in names}
    (ana, bia), contest = school.students(2), school.contest(problems=names)
    for name in names:
        judged(ana, contest, PYTHON_SUM, name)
    for name in ("mixed", "rejudged"):
        judged(bia, contest, PYTHON_SUM, name)
    settled(school.teacher, school.teacher.post(contest + "rejudges/", {"number": 3}).location)

    def restarted():
        school.server.start()
        return school.teacher.post(contest + "grades", {"download": "csv"}).text.splitlines()[1:]

    school.server.stop()
    subprocess.run([sys.executable, "-c", TO_THE_FIRST_MIGRATION], cwd=school.workspace, check=True)
    school.sql("UPDATE web_submission SET edition = problem || iif(id IN (2, 11), '-old', '')")
    (folders["edited"] / "data/secret/trick.in").rename(folders["edited"] / "data/secret/new.in")
    (folders["edited"] / "data/secret/trick.ans").rename(folders["edited"] / "data/secret/new.ans")
    write(folders["mended"] / "data/secret/trick.ans", "0\n")
    edit(folders["limit"] / "problem.yaml", "memory: 256", "memory: 128")
    write(folders["include"] / "include/python3/helper.py", "")
    for path in folders["same"].rglob("*"):  # as a copy would
        path.touch()
    shutil.rmtree(folders["gone"])
    edit(folders["broken"] / "problem.yaml", "time_limit", "time_limt")
    expected = [
        f"{ana.name},{ana.username},100,,100,,100,100,,,,",
        f"{bia.name},{bia.username},0,100,,0,0,0,0,0,0,",
    ]
    assert restarted() == expected

    write(folders["same"] / "data/secret/trick.ans", "0\n")
    expected[0] = expected[0].replace(",100", ",", 1)
    assert totals(school, contest, ana, bia) == ["", ""]
    school.server.stop()
    for name in ("same", "mixed"):
        shutil.rmtree(folders[name])
    edit(folders["broken"] / "problem.yaml", "time_limt", "time_limit")
    assert restarted() == expected
    files = zip_of(school, contest)
    assert "gone cannot be read" in files["warnings.txt"]
    assert len(files["results.jsonl"].splitlines()) == 11
