"""A contest under load, on loopback, with the server killed once midway.

Each student is a thread with a connection of its own. They sign in, read, submit, watch the verdict
as the page's script does, and look at the scoreboard.
"""

import argparse
import http.client
import os
import random
import re
import signal
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import psutil

from benchmarks.bench import CHECKOUT
from benchmarks.online import Reply, Server, Visitor, passwords_in

# Each with its share of the submissions, and its verdict.
SOURCES = (
    ("estojo", "cpp", "tests/plain/estojo/plain.cpp", 3, "AC"),
    ("estojo", "c", "tests/plain/estojo/plain.c", 4, "AC"),
    ("estojo", "python", "tests/plain/estojo/plain.py", 1, "AC"),
    ("penalidade", "c", "tests/plain/penalidade/plain.c", 1, "AC"),
    ("penalidade", "cpp", "problems/penalidade/submissions/wrong_answer/zero_is_free.cpp", 1, "WA"),
)
EACH = 5
TARGET_MS = 300
NEWS_S = 20
MOST_S = 3600


@dataclass
class Run:
    """`times` has each request's kind and seconds. `expected` is by a submission's address."""

    contest: str
    seconds: float
    started: float = field(default_factory=time.monotonic)
    times: list[tuple[str, float]] = field(default_factory=list)
    expected: dict[str, str] = field(default_factory=dict)
    waits: list[float] = field(default_factory=list)
    unanswered: list[str] = field(default_factory=list)
    halfway: threading.Event = field(default_factory=threading.Event)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.contest", description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=300, help="over which they submit")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as folder:
        workspace = Path(folder, "workspace")
        env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        env["XDG_CACHE_HOME"] = f"{folder}/cache"
        init = [sys.executable, "-m", "grader", "init", str(workspace)]
        subprocess.run(init, env=env, check=True, capture_output=True)
        with closing(Server(workspace, env=env)) as server:
            return _play(server, options.students, options.seconds)


def _play(server: Server, students: int, seconds: float) -> int:
    teacher = server.first_instructor()
    roster = "name,id\n" + "".join(f"Sample Student {n},{n}\n" for n in range(students))
    slips = teacher.post("/accounts/roster", {}, {"file": ("class.csv", roster.encode())})
    slips = teacher.get(slips.location)
    run = Run(_open_contest(teacher), seconds)
    with ThreadPoolExecutor(students) as threads:
        room = [
            threads.submit(_student, run, server.visitor(), name, password, students)
            for name, password in passwords_in(slips.text).items()
        ]
        run.halfway.wait(MOST_S)
        server.stop(signal.SIGKILL)
        killed = time.monotonic()
        server.start()
        down_s = time.monotonic() - killed
        for each in room:
            each.result()
    whole_s = time.monotonic() - run.started
    memory_mib = psutil.Process(server.process.pid).memory_info().rss >> 20
    start = time.monotonic()
    assert teacher.post(run.contest + "grades", {"download": "zip"}).body.startswith(b"PK")
    reports_s = time.monotonic() - start
    with closing(sqlite3.connect(server.workspace / "server/judge.sqlite")) as database:
        rows = database.execute("SELECT id, verdict FROM web_submission").fetchall()
    stored = {f"{run.contest}submissions/{number}": verdict for number, verdict in rows}
    wrong = sum(
        stored.get(address, verdict) != verdict for address, verdict in run.expected.items()
    )
    print(
        f"Acknowledged: {len(run.expected)}. Lost: {len(run.expected.keys() - stored.keys())}. "
        f"Doubled: {len(stored.keys() - run.expected.keys())}. Wrong verdicts: {wrong}.\n"
        f"Down for {down_s:.1f} s; requests sent again: {len(run.unanswered)}.\n"
        f"All judged after {whole_s:.0f} s. Wait for a verdict: median "
        f"{statistics.median(run.waits):.0f} s, longest {max(run.waits):.0f} s.\n"
        f"Memory at the end: {memory_mib} MiB. Reports: {reports_s:.1f} s.\n"
    )
    return int(_print_times(run.times) > TARGET_MS or stored != run.expected)


def _open_contest(teacher: Visitor) -> str:
    now = datetime.now()
    times = {"start": now.isoformat(), "end": (now + timedelta(hours=2)).isoformat()}
    settings = {"title": "Sample contest", "kind": "obi", "shows_scoreboard": "on", **times}
    reply = teacher.post("/contests/new", {**settings, "problems": ["estojo", "penalidade"]})
    while "Being prepared" in teacher.get(reply.location, part=True).text:
        time.sleep(0.5)
    return reply.location.removesuffix("manage")


def _student(run: Run, visitor: Visitor, username: str, password: str, students: int) -> None:
    """They submit at their own times, whether or not their last verdict has come."""
    rng, contest, news_due = random.Random(username), run.contest, 0.0
    timed = partial(_timed, run)
    time.sleep(rng.uniform(0, run.seconds / 10))
    timed("signing in", partial(visitor.sign_in, username, password))
    timed("contest", partial(visitor.get, contest))
    due = sorted(run.started + rng.uniform(run.seconds / 10, run.seconds) for _ in range(EACH))
    watched: list[tuple[str, float]] = []
    while due or watched:
        pause = 1.0
        if due and time.monotonic() > due[0]:
            due.pop(0)
            watched.append((_submit(run, visitor, rng), time.monotonic()))
            if len(run.expected) >= students * EACH / 2:
                run.halfway.set()
        elif watched:
            reply = timed(
                "verdict, as it is polled", partial(visitor.get, watched[0][0], part=True)
            )
            if not (pause := float(reply.headers["X-Again"])):
                run.waits.append(time.monotonic() - watched.pop(0)[1])
                timed("history", partial(visitor.get, contest + "submissions/"))
                timed("scoreboard", partial(visitor.get, contest + "scoreboard"))
        if time.monotonic() > news_due:
            news_due = time.monotonic() + NEWS_S
            timed("announcements, as they are polled", partial(visitor.get, contest + "news"))
        time.sleep(pause)


def _submit(run: Run, visitor: Visitor, rng: random.Random) -> str:
    [(problem, language, path, _, verdict)] = rng.choices(SOURCES, [each[3] for each in SOURCES])
    address = f"{run.contest}problems/{problem}"
    page = _timed(run, "problem", partial(visitor.get, address))
    [ticket] = re.findall(r'name="ticket" value="(\w+)"', page.text)
    comment = "#" if language == "python" else "//"  # so that each must be compiled
    text = f"{(CHECKOUT / path).read_text()}\n{comment} {ticket}\n"
    fields = {"text": text, "language": language, "ticket": ticket}
    stored = _timed(run, "submitting", partial(visitor.post, address, fields)).location
    run.expected[stored] = verdict
    _timed(run, "submission", partial(visitor.get, stored))
    return stored


def _timed(run: Run, kind: str, request: Callable[[], Reply]) -> Reply:
    """While the server is down, it is sent again each second."""
    while (start := time.monotonic()) < run.started + MOST_S:
        try:
            reply = request()
        except (OSError, http.client.HTTPException):
            run.unanswered.append(kind)
            time.sleep(1)
        else:
            run.times.append((kind, time.monotonic() - start))
            if reply.status >= http.HTTPStatus.BAD_REQUEST:
                raise RuntimeError(f"{kind}: status {reply.status}")
            return reply
    raise TimeoutError(kind)


def _print_times(times: list[tuple[str, float]]) -> float:
    """Gives the worst 95th percentile."""
    print("| request | count | median, ms | 95th percentile, ms | longest, ms |")
    print("| --- | ---: | ---: | ---: | ---: |")
    worst = 0.0
    for kind in (*sorted({kind for kind, _ in times}), "all"):
        ms = [seconds * 1000 for each, seconds in times if kind in (each, "all")]
        worst = max(worst, p95 := statistics.quantiles(ms, n=20)[-1])
        print(f"| {kind} | {len(ms)} | {statistics.median(ms):.0f} | {p95:.0f} | {max(ms):.0f} |")
    return worst


if __name__ == "__main__":
    sys.exit(main())
