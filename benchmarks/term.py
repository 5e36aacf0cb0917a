"""The gradebook and the marking pages of a large course, on loopback.

Some programs are really judged, and their rows are then copied to random students and times. Each
problem has three subtasks, a tenth of the work is late, and half of the problems have a rubric.
"""

import argparse
import json
import os
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.online import Server, Visitor

TARGET_S = 1
_SUBTASKS = {"a": 20, "b": 30, "c": 50}
_PROGRAMS = ("abc", "ab", "bc", "a", "c", "", None)  # The subtasks that each solves, or a CE.
_RESULT = (
    "language, file_name, trial, ticket, round, verdict, score, max_score, groups, failed_sample,"
    " kept_for, worker, failure, mode, is_void, is_ruled"
)


def write_problem(folder: Path) -> None:
    files = {
        "problem.yaml": "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 5}\n"
    }
    files["statement/problem.en.md"] = "Print the input.\n"
    for name, points in _SUBTASKS.items():
        files[f"data/secret/{name}/test_group.yaml"] = f"max_score: {points}\n"
        files[f"data/secret/{name}/1.in"] = files[f"data/secret/{name}/1.ans"] = f"{name}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def fill_course(
    workspace: Path, teacher: Visitor, lists: Sequence[Sequence[str]], students: int, count: int
) -> list[str]:
    """Give the teacher's newest course these lists of problems, with students, `count` submissions
    and marks. Return the lists' addresses."""
    end = datetime.now().replace(second=0, microsecond=0) - timedelta(days=10)
    times = {"start": end - timedelta(days=9), "end": end, "late_end": end + timedelta(days=3)}
    fields = {name: each.isoformat() for name, each in times.items()}
    addresses = []
    for number, names in enumerate(lists, 1):
        for name in names:
            write_problem(workspace / "problems" / name)
        own = {
            "title": f"Lista {number}",
            "kind": "practice",
            "problems": names,
            "late_per_day": "10",
        }
        addresses.append(
            teacher.post("/contests/new", fields | own).location.removesuffix("manage")
        )
        for name in names[::2]:
            rubric = {"title-new0": "Style", "worth-new0": "20"}
            assert teacher.post(f"{addresses[-1]}marking/{name}/rubric", rubric).location
    judged = [_judge(teacher, f"{addresses[0]}problems/{lists[0][0]}", each) for each in _PROGRAMS]
    for address in addresses:
        while "Being prepared" in teacher.get(address + "manage", part=True).text:
            time.sleep(0.05)
    keys = [int(each.split("/")[2]) for each in addresses]
    with (
        closing(sqlite3.connect(workspace / "server/judge.sqlite", timeout=30)) as database,
        database,
    ):
        cells = [(key, name) for key, names in zip(keys, lists, strict=True) for name in names]
        accounts = _add_students(database, keys[0], students)
        _copy_submissions(database, judged, cells, accounts, count, end.astimezone(UTC))
        _add_marks(database, keys)
    return addresses


def _judge(teacher: Visitor, page: str, solved: str | None) -> int:
    text = "(" if solved is None else f"x = input()\nprint(x if x in {solved!r} else 'no')\n"
    address = teacher.post(page, {"text": text, "language": "python"}).location
    while teacher.get(address, part=True).headers["X-Again"] != "0":
        time.sleep(0.05)
    return int(address.split("/")[-1])


def _add_students(database: sqlite3.Connection, contest: int, count: int) -> list[int]:
    query = "SELECT course_id FROM web_contest WHERE id = ?"
    [course], keys = database.execute(query, [contest]).fetchone(), []
    for number in range(count):
        [key] = database.execute(
            "INSERT INTO web_account (password, username, name, roster_id, is_instructor, is_admin,"
            " is_active) VALUES ('!', ?, ?, ?, 0, 0, 1) RETURNING id",
            [f"t{course}-{number}", f"Sample Student {number:04}", number],
        ).fetchone()
        database.execute(
            "INSERT INTO web_membership (course_id, account_id, role, used_code, is_team,"
            " institution, members, location) VALUES (?, ?, 1, 0, 0, '', '', '')",
            [course, key],
        )
        keys.append(key)
    return keys


def _copy_submissions(
    database: sqlite3.Connection,
    judged: Sequence[int],
    cells: Sequence[tuple[int, str]],
    accounts: Sequence[int],
    count: int,
    end: datetime,
) -> None:
    draw, editions = (
        random.Random(1),
        dict(database.execute("SELECT name, edition FROM web_problemrecord")),
    )
    for days in sorted(draw.uniform(-9, 1) for _ in range(count)):
        (contest, name), model = draw.choice(cells), draw.choice(judged)
        received = str(end.replace(tzinfo=None) + timedelta(days=days * (3 if days > 0 else 1)))
        [key] = database.execute(
            "INSERT INTO web_submission (account_id, contest_id, problem, edition, received,"
            f" receipt, {_RESULT}) SELECT ?, ?, ?, ?, ?, hex(randomblob(16)), {_RESULT}"
            " FROM web_submission WHERE id = ? RETURNING id",
            [draw.choice(accounts), contest, name, editions[name], received, model],
        ).fetchone()
        parts = "source, uploaded, files, texts, result, explanation"
        database.execute(
            f"INSERT INTO web_details (submission_id, {parts}) SELECT ?, {parts} FROM web_details"
            " WHERE submission_id = ?",
            [key, model],
        )


def _add_marks(database: sqlite3.Connection, contests: Sequence[int]) -> None:
    """Mark nearly all work that has a rubric, some of it before its last submission."""
    draw = random.Random(2)
    found = database.execute(
        "SELECT s.contest_id, s.problem, account_id, max(s.id), c.id FROM web_submission s JOIN"
        " web_criterion c ON c.contest_id = s.contest_id AND c.problem = s.problem"
        " WHERE s.contest_id BETWEEN ? AND ? GROUP BY 1, 2, 3, 5",
        [min(contests), max(contests)],
    )
    for contest, name, account, last, criterion in found.fetchall():
        shares = json.dumps({criterion: draw.randint(0, 4) / 4})
        if (contest != contests[-1] or draw.random() < 0.9) and contest in contests:
            database.execute(
                "INSERT INTO web_reviewrecord (contest_id, problem, account_id, last_seen, shares,"
                " adjustment, reason, comment) VALUES (?, ?, ?, ?, ?, ?, 'Reason.', 'Comment.')",
                [
                    contest,
                    name,
                    account,
                    last - (draw.random() < 0.01),
                    shares,
                    draw.choice([0] * 9 + [-5]),
                ],
            )


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.term", description=__doc__)
    parser.add_argument("--students", type=int, default=1000)
    parser.add_argument("--submissions", type=int, default=100_000)
    parser.add_argument("--lists", type=int, default=10, help="of five problems each")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as folder:
        workspace = Path(folder, "workspace")
        env = os.environ | {"XDG_CACHE_HOME": f"{folder}/cache"}
        init = [sys.executable, "-m", "grader", "init", str(workspace)]
        subprocess.run(init, env=env, check=True, capture_output=True)
        with closing(Server(workspace, env=env)) as server:
            teacher = server.first_instructor()
            lists = [[f"l{n}-{letter}" for letter in "abcde"] for n in range(options.lists)]
            last = fill_course(workspace, teacher, lists, options.students, options.submissions)[-1]
            _time_pages(teacher, last, lists[-1][0])
    return 0


def _time_pages(teacher: Visitor, contest: str, problem: str) -> None:
    """Print each page's first time and its median. No page is cached, so they differ by little."""
    queue = f"{contest}marking/{problem}/"
    pages = {"the gradebook": "/courses/1/gradebook/", "a list's Marking": contest + "marking/"}
    pages["a problem's students"] = queue
    pages["marking one student"] = queue + "2"
    pages |= {"a student's term": "/courses/1/gradebook/2", "Progress": "/courses/1/progress"}
    pages["a list's Grades"] = contest + "grades"
    print(f"| page | first | median of 5 | over {TARGET_S} s |\n| --- | ---: | ---: | --- |")
    for name, path in pages.items():
        times = []
        for _ in range(5):
            start = time.monotonic()
            assert teacher.get(path).status == 200
            times.append(time.monotonic() - start)
        over = "**yes**" if max(times) > TARGET_S else "no"
        print(f"| {name} | {times[0]:.2f} s | {statistics.median(times):.2f} s | {over} |")


if __name__ == "__main__":
    sys.exit(main())
