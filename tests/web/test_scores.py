"""Scoreboards and grades."""

import csv
import io
import json
import shutil
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from serving import WRONG, judged, minutes_from_now, only_for, rows_of
from support import PYTHON_SUM, files_under, run, write


def test_icpc_counts_problems_then_minutes_and_wrong_tries(school):
    ana, bia, caio, davi = school.students(4, "Maratona")
    start = datetime.now(UTC) - timedelta(hours=2)
    timed = {
        "start": start.isoformat(),
        "end": minutes_from_now(9),
        "penalty_minutes": 20,
        "shows_scoreboard": "on",
    }
    contest = school.contest(
        kind="icpc", problems=["soma", "partes"], group=school.group_key("Maratona"), **timed
    )
    for student, minute, problem, source in (
        (ana, 5, "soma", WRONG), (ana, 6, "soma", "("), (ana, 10.9, "soma", PYTHON_SUM), (ana, 11, "soma", WRONG),
        (bia, 30, "soma", PYTHON_SUM), (bia, 31, "partes", only_for(2)),
        (caio, 50, "soma", PYTHON_SUM), (caio, 60, "partes", PYTHON_SUM),
        (school.teacher, 1, "soma", PYTHON_SUM),
    ):  # fmt: skip
        address = judged(student, contest, source, problem)
        received = (start + timedelta(minutes=minute)).replace(tzinfo=None)
        school.sql(
            "UPDATE web_submission SET received = ? WHERE id = ?",
            str(received),
            address.split("/")[-1],
        )
    assert rows_of(davi.get(contest + "scoreboard").text) == [
        f"1 {caio.name} 2 110 50 1 try ★ 60 1 try",
        f"2 {ana.name} 1 30 ★ 10 2 tries",
        f"3 {bia.name} 1 30 30 1 try \N{EN DASH} 1 try",
        f"4 {davi.name} 0 0",
    ]


def test_obi_adds_the_best_of_each_subtask_and_gives_the_files_of_grader_class(school):
    students = ana, bia, caio, davi = school.students(4, "Olimpiada")
    contest = school.contest(
        problems=["soma", "partes"], group=school.group_key("Olimpiada"), shows_scoreboard="on"
    )
    work = [
        (ana, "partes", only_for(2)),
        (ana, "partes", only_for(5)),
        (bia, "soma", PYTHON_SUM),
        (caio, "partes", only_for(2)),
    ]
    for number, (student, problem, source) in enumerate(work):
        judged(student, contest, source, problem)
        write(f"turma/{student.name}/{problem}_{number}.py", source)
    assert rows_of(ana.get(contest + "scoreboard").text) == [
        f"1 {each.name} 100 100" for each in sorted((ana, bia), key=lambda each: each.name)
    ] + [f"3 {caio.name} 30 30", f"4 {davi.name} 0"]

    policy = f"scale: 10\nweights: {{soma: 3}}\noverrides:\n  {caio.username}: {{soma: 50}}\n"
    assert school.teacher.post(contest + "grades", {"policy": policy}).status == 303
    reply = school.teacher.post(contest + "grades", {"download": "zip"})
    archive = zipfile.ZipFile(io.BytesIO(reply.body))
    write(
        "roster.csv", "name,id\n" + "".join(f"{each.name},{each.username}\n" for each in students)
    )
    write("policy.yaml", policy + "attempts: best-of-each-subtask\n")
    problems = [f"--problem={school.workspace}/problems/{name}" for name in ("soma", "partes")]
    assert (
        run(
            "class",
            "turma",
            *problems,
            "--out=notas",
            "--roster=roster.csv",
            "--policy=policy.yaml",
        ).returncode
        == 0
    )
    assert archive.read("grades.csv") == Path("notas/grades.csv").read_bytes()
    assert {*files_under(Path("notas"))} - {*archive.namelist()} <= {
        "results.sqlite",
        "marking.zip",
        "mapping.yaml",
    }
    lines = [*map(json.loads, archive.read("results.jsonl").splitlines())]
    assert sorted(line["score"] for line in lines) == [30, 30, 70, 100]

    def totals():
        text = school.teacher.post(contest + "grades", {"download": "csv"}).text
        return {row["id"]: row["total"] for row in csv.DictReader(io.StringIO(text))}

    assert totals()[caio.username] == "4.5"
    school.teacher.post(contest + "grades", {"policy": "attempts: last"})
    assert totals()[ana.username] == "70"
    refused = school.teacher.post(contest + "grades", {"policy": "scael: 10"})
    assert (refused.status, "class.yaml" in refused.text, "scael: 10" in refused.text) == (
        400,
        True,
        True,
    )
    assert totals()[ana.username] == "70"

    worksheet = (
        f"Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 77,{bia.name},,,10.00\n"
    )
    reply = school.teacher.post(
        contest + "grades", {"download": "zip"}, {"gradebook": ("w.csv", worksheet.encode())}
    )
    archive = zipfile.ZipFile(io.BytesIO(reply.body))
    assert f"Participant 77,{bia.name},,5.00,10.00" in archive.read("moodle.csv").decode()
    assert ana.name in archive.read("warnings.txt").decode()


def test_results_from_before_a_subtask_was_renamed_are_not_added_to_later_ones(school):
    problem = shutil.copytree(
        school.workspace / "problems/partes", school.workspace / "problems/renamed"
    )
    [ana], contest = school.students(1), school.contest(problems=["renamed"])
    before = judged(ana, contest, PYTHON_SUM, "renamed")
    (problem / "data/secret/b").rename(problem / "data/secret/big")
    judged(ana, contest, PYTHON_SUM, "renamed")
    assert rows_of(ana.get(contest).text) == ["A. Sum 100 outdated"]
    assert "has changed since" in ana.get(before).text
    assert "problem changed: 1." in school.teacher.get(contest + "grades").text
