"""Has a release of grader write each stored format, and keeps the files. See README.md."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent
sys.path.append(str(HERE.parent.parent))  # Last, so that the release's own `grader` is found first.

from benchmarks.online import PASSWORD, Server, passwords_in  # noqa: E402

COURSE = Path("/tmp/sample/course")
KEPT = (
    "*.*",
    "problems/**/*",
    "download/*",
    "grades/*.yaml",
    "grades/results.*",
    "grades/grades.csv",
    "grades/marking.zip",
    "server/*.sqlite",
    "server/*.json",
)
CLASS_CALL = ("class", "download", "--problem=maior", "--roster=roster.csv", "--out=grades")
ROSTER = "name,id\n" + "".join(f"Sample Student {n},s{n}\n" for n in range(1, 6))
RIGHT = "# Função de exemplo\ninput()\nprint(max(map(int, input().split())))\n"
PARTIAL = "input()\nprint(max(0, *map(int, input().split())))\n"
CRASHING = "print(1 / 0)\n"
NOT_C = "#error sample\n"
# Named as Canvas names them. Only the mapping tells the last one's language.
DOWNLOAD = {
    "student1sample_11_901_maior.py": RIGHT,
    "student2sample_12_902_maior.py": PARTIAL,
    "student2sample_12_903_maior-1.py": CRASHING,
    "student3sample_LATE_13_904_maior.py": RIGHT,
    "student4sample_14_905_maior.text": PARTIAL,
}
CLASS_POLICY = """
scale: 10
attempts: best
late: {penalty: 20}
overrides:
  Sample Student 5: {maior: 55, note: Graded on paper.}
"""
SERVER_POLICY = """format: 1
scale: 10
overrides:
  s3: {maior: 55, note: Graded on paper.}
"""
# By contest: who sends which file, in order.
SENT = {
    "practice": [
        ("s1", "maior.py", RIGHT),
        ("s2", "maior.py", PARTIAL),
        ("s2", "maior.py", CRASHING),
        ("s3", "maior.c", NOT_C),
    ],
    "icpc": [("s2", "maior.py", PARTIAL), ("s2", "maior.py", RIGHT), ("s1", "maior.py", CRASHING)],
}


def grader(*arguments, cwd=COURSE):
    subprocess.run([sys.executable, "-m", "grader", *arguments], cwd=cwd, check=True)


def append(path, text):
    path.write_text(path.read_text() + text)


def write_problem():
    grader("new", "maior", "--kind=subtasks")
    append(COURSE / "problems/maior/grader.yaml", "\nallowances:\n  python: {extra_time_s: 4}\n")
    grader("generate", "maior")
    grader("export", "maior", "--format=boca", "--out=boca.zip")


def grade_class():
    (COURSE / "roster.csv").write_text(ROSTER)
    (COURSE / "download").mkdir()
    for name, text in DOWNLOAD.items():
        (COURSE / "download" / name).write_text(text)
    grader(*CLASS_CALL)
    append(COURSE / "grades/class.yaml", CLASS_POLICY)
    mapping = COURSE / "grades/mapping.yaml"
    settled = r"\1\2: {problem: maior, language: python}"
    mapping.write_text(re.sub(r"(?m)^( *)# *(\S*maior.text\S*): .*", settled, mapping.read_text()))
    grader(*CLASS_CALL, "--explain")


def wait_until_settled(visitor, address):
    while visitor.get(address, part=True).headers["X-Again"] != "0":
        time.sleep(0.1)


def results_of(teacher, contest):
    """Return a contest's grades.csv, and the lines of its results.jsonl."""
    reply = teacher.post(contest + "grades", {"download": "zip"})
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        results = [json.loads(line) for line in archive.read("results.jsonl").splitlines()]
        return archive.read("grades.csv").decode(), results


def hold_contests(server):
    """Return what was sent to the server, and what it showed."""
    teacher = server.first_instructor()
    roster = {"file": ("roster.csv", ROSTER.encode())}
    slips = teacher.post("/accounts/roster", {"group": "Sample class"}, roster)
    passwords = passwords_in((teacher.get(slips.location) if slips.status == 303 else slips).text)
    students = {username: server.visitor() for username in ("s1", "s2", "s3")}
    for username, student in students.items():
        assert student.sign_in(username, passwords[username]).location == "/"

    contests = {}
    for kind, sent in SENT.items():
        settings = {
            "title": f"Sample {kind}",
            "kind": kind,
            "problems": "maior",
            "group": 1,
            "start": "2020-01-01T12:00",
            "end": "2100-01-01T12:00",
            "shows_scoreboard": "on",
        }
        settings |= {"explains": "on"} if kind == "practice" else {}
        contest = teacher.post("/contests/new", settings).location.removesuffix("manage")
        while "Being prepared" in teacher.get(contest + "manage", part=True).text:
            time.sleep(0.1)
        sources = {}
        for username, name, text in sent:
            upload = {"file": (name, text.encode())}
            address = students[username].post(contest + "problems/maior", {}, upload).location
            wait_until_settled(students[username], address)
            sources[address] = {"username": username, "text": text}
        assert teacher.post(contest + "announcements/", {"text": "Sample announcement."}).location
        assert teacher.post(contest + "grades", {"policy": SERVER_POLICY}).location
        contests[kind] = {"address": contest, "sources": sources}

    icpc = contests["icpc"]["address"]
    assert teacher.post(icpc + "extra-time", {"student": 2, "minutes": 45}).location
    rejudge = teacher.post(icpc + "rejudges/").location
    wait_until_settled(teacher, rejudge)
    for contest in contests.values():
        contest["grades"], contest["results"] = results_of(teacher, contest["address"])
        contest["scoreboard"] = scoreboard_of(teacher, contest["address"])
    grader("backup", "backup.sqlite")
    return {
        "passwords": {"teacher": PASSWORD} | {name: passwords[name] for name in students},
        "rejudge": rejudge,
        "contests": contests,
    }


def scoreboard_of(visitor, contest):
    """Return the words of each row of a contest's scoreboard."""
    body = visitor.get(contest + "scoreboard").text.split("</thead>")[1].split("</table>")[0]
    body = body.replace("★", "")  # It marks a first solution, and is no stored figure.
    return [
        " ".join(re.sub(r"<[^>]*>", " ", row).split()) for row in re.split(r"<tr\b[^>]*>", body)[1:]
    ]


def keep(target):
    """Copy the course's files, without any .gitignore, which would hide some from git."""
    for log in COURSE.glob("server/*-wal"):
        assert not log.read_bytes(), "part of the database is still in its log"
    for pattern in KEPT:
        for path in COURSE.glob(pattern):
            if path.is_file() and path.name != ".gitignore":
                copy = target / path.relative_to(COURSE)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def main():
    COURSE.parent.mkdir()
    os.environ.update(TZ="UTC", LANGUAGE="en", XDG_CACHE_HOME=str(COURSE.parent / "cache"))
    grader("init", COURSE, cwd=COURSE.parent)
    shutil.rmtree(COURSE / "problems")
    (COURSE / "problems").mkdir()
    write_problem()
    grade_class()
    with closing(Server(COURSE)) as server:
        shown = hold_contests(server)
    (COURSE / "shown.json").write_text(json.dumps(shown) + "\n")
    keep(HERE / sys.argv[1])
    shutil.rmtree(COURSE.parent)


if __name__ == "__main__":
    main()
