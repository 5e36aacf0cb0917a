"""A contest under load, on loopback, with the server killed once midway."""

import argparse
import os
import signal
import socket
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import psutil

from benchmarks.contest_students import INTERRUPTED, MOST_S, SOURCES, Run, Sent, play_student
from benchmarks.online import Server, Visitor, passwords_in

TARGET_MS = 300  # For each kind of request, at the 95th percentile.
TARGET_WAIT_S, AIM_WAIT_S = 10, 2  # For the median wait for a verdict.
_JOIN_S = 60
_GRADER = (sys.executable, "-m", "grader")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.contest", description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=300, help="over which they submit")
    parser.add_argument(
        "--workers",
        type=int,
        default=0,
        help="judge on so many 'grader worker's on loopback, which share this machine's cores",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as folder, ExitStack() as stack:
        workspace = Path(folder, "workspace")
        env = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
        env |= {"XDG_CACHE_HOME": f"{folder}/cache", "LANGUAGE": "en"}
        subprocess.run([*_GRADER, "init", str(workspace)], env=env, check=True, capture_output=True)
        cluster = ["--cluster", _free_address()] if options.workers else []
        server = stack.enter_context(closing(Server(workspace, *cluster, env=env)))
        cores = len(os.sched_getaffinity(0))
        jobs = max(1, cores // max(1, options.workers))
        for number in range(options.workers):
            stack.enter_context(_worker(Path(folder, f"worker-{number}"), cluster[1], jobs, env))
        if options.workers:
            print(
                f"Workers: {options.workers}, with {jobs} job(s) each. They share this machine's "
                f"{cores} cores with the server, so they add no capacity."
            )
        return _play(server, options.students, options.seconds)


def _free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


@contextmanager
def _worker(home: Path, address: str, jobs: int, env: Mapping[str, str]) -> Iterator[None]:
    """Run a worker with a cache of its own, as on another machine, and wait until it has joined."""
    home.mkdir()
    with (log := home / "log").open("w") as said:
        process = subprocess.Popen(
            [*_GRADER, "worker", address, f"--name={home.name}", f"--jobs={jobs}"],
            cwd=home,
            env={**env, "XDG_CACHE_HOME": f"{home}/cache"},
            stdin=subprocess.DEVNULL,
            stdout=said,
            stderr=said,
        )
    try:
        deadline = time.monotonic() + _JOIN_S
        while "Joined" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(log.read_text())
            time.sleep(0.1)
        yield
    finally:
        process.terminate()
        process.wait(_JOIN_S)


def _play(server: Server, students: int, seconds: float) -> int:
    teacher = server.first_instructor()
    roster = "name,id\n" + "".join(f"Sample Student {n},{n}\n" for n in range(students))
    slips = teacher.post("/accounts/roster", {}, {"file": ("class.csv", roster.encode())})
    slips = teacher.get(slips.location)
    run = Run(_open_contest(teacher), students, seconds)
    machine_s, server_s, students_s = -_machine_cpu_s(), -_cpu_s(server), -time.process_time()
    with ThreadPoolExecutor(students) as threads:
        room = [
            threads.submit(play_student, run, server.visitor(), name, password)
            for name, password in passwords_in(slips.text).items()
        ]
        run.halfway.wait(MOST_S)
        server_s += _cpu_s(server)
        run.killed = time.monotonic()
        server.stop(signal.SIGKILL)
        server.start()
        run.back = time.monotonic()
        for each in room:
            each.result()
    whole_s = time.monotonic() - run.started
    machine_ms, server_ms, students_ms = (
        1000 * each / len(run.sent)
        for each in (
            machine_s + _machine_cpu_s(),
            server_s + _cpu_s(server),
            students_s + time.process_time(),
        )
    )
    memory_mib = psutil.Process(server.process.pid).memory_info().rss >> 20
    start = time.monotonic()
    assert teacher.post(run.contest + "grades", {"download": "zip"}).body.startswith(b"PK")
    reports_s = time.monotonic() - start
    stored, expected = _verdicts_in(server, run), {k: v.source.verdict for k, v in run.sent.items()}
    wrong = sum(stored.get(address, verdict) != verdict for address, verdict in expected.items())
    print(
        f"Acknowledged: {len(expected)}. Lost: {len(expected.keys() - stored.keys())}. "
        f"Doubled: {len(stored.keys() - expected.keys())}. Wrong verdicts: {wrong}.\n"
        f"Down for {run.back - run.killed:.1f} s; requests sent again: {len(run.unanswered)}.\n"
        f"All judged after {whole_s:.0f} s.\n"
        f"CPU time a submission: {machine_ms:.0f} ms, of which the server's own process "
        f"{server_ms:.0f} and the simulated students {students_ms:.0f}.\n"
        f"Memory at the end: {memory_mib} MiB. Reports: {reports_s:.1f} s.\n"
    )
    are_met = _print_waits([*run.sent.values()]), _print_times(run.times)
    return int(not all(are_met) or stored != expected)


def _open_contest(teacher: Visitor) -> str:
    now = datetime.now()
    times = {"start": now.isoformat(), "end": (now + timedelta(hours=2)).isoformat()}
    settings = {"title": "Sample contest", "kind": "obi", "shows_scoreboard": "on", **times}
    reply = teacher.post("/contests/new", {**settings, "problems": ["estojo", "penalidade"]})
    while "Being prepared" in teacher.get(reply.location, part=True).text:
        time.sleep(0.5)
    return reply.location.removesuffix("manage")


def _verdicts_in(server: Server, run: Run) -> dict[str, str]:
    with closing(sqlite3.connect(server.workspace / "server/judge.sqlite")) as database:
        rows = database.execute("SELECT id, verdict FROM web_submission").fetchall()
    return {f"{run.contest}submissions/{number}": verdict for number, verdict in rows}


def _cpu_s(server: Server) -> float:
    times = psutil.Process(server.process.pid).cpu_times()
    return float(times.user + times.system)


def _machine_cpu_s() -> float:
    times = psutil.cpu_times()
    return float(times.user + times.nice + times.system + times.irq + times.softirq)


def _print_waits(sent: Sequence[Sent]) -> bool:
    """Gives whether the target is met."""
    rows = {
        "all": sent,
        "a student's first to a problem": [each for each in sent if each.is_first],
        "their later ones": [each for each in sent if not each.is_first],
    }
    for source in SOURCES:
        rows[f"{source.problem}, {source.language}"] = [e for e in sent if e.source == source]
    _print_table("submissions", "s", 1, {k: [e.wait_s for e in v] for k, v in rows.items()})
    median_s = statistics.median(each.wait_s for each in sent)
    print(
        f"The median wait for a verdict is {median_s:.1f} s. "
        f"At most {TARGET_WAIT_S} s: {_met(median_s <= TARGET_WAIT_S)}. "
        f"The aim of {AIM_WAIT_S} s: {_met(median_s <= AIM_WAIT_S)}.\n"
    )
    return median_s <= TARGET_WAIT_S


def _print_times(times: Sequence[tuple[str, float]]) -> bool:
    """Gives whether the target is met. It is for a server that is up."""
    usual = [(kind, seconds) for kind, seconds in times if kind != INTERRUPTED]
    rows = {
        kind: [seconds * 1000 for each, seconds in usual if kind in (each, "all")]
        for kind in (*sorted({kind for kind, _ in usual}), "all")
    }
    interrupted = [seconds * 1000 for kind, seconds in times if kind == INTERRUPTED]
    _print_table("request", "ms", 0, rows | {INTERRUPTED: interrupted})
    is_met = all(_p95(each) <= TARGET_MS for each in rows.values())
    print(
        f"At most {TARGET_MS} ms at the 95th percentile, in every row but the restart's: "
        f"{_met(is_met)}."
    )
    return is_met


def _print_table(what: str, unit: str, digits: int, rows: Mapping[str, Sequence[float]]) -> None:
    print(f"| {what} | count | median, {unit} | 95th percentile, {unit} | longest, {unit} |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, values in rows.items():
        if values:
            figures = statistics.median(values), _p95(values), max(values)
            print(f"| {name} | {len(values)} |", *(f"{each:.{digits}f} |" for each in figures))
    print()


def _p95(values: Sequence[float]) -> float:
    return sorted(values)[len(values) * 95 // 100]


def _met(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


if __name__ == "__main__":
    sys.exit(main())
