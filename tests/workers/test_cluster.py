"""Real schedulers and real `grader worker` processes, on loopback."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest
from msgspec import structs

import grader
from grader.app.session import Session
from grader.context import Context
from grader.model.errors import InputError, JudgeError
from grader.workers.backend import JudgeTask
from grader.workers.cluster import connect, dispatch, remote_worker
from grader.workers.cluster.bundles import BATCH_BYTES, batches_of, bundle_of
from grader.workers.cluster.keys import make_keys
from grader.workers.cluster.pace import measure_pace
from grader.workers.cluster.service import WorkerService
from support import (
    C_SUM,
    GRADER,
    LANGUAGES,
    PYTHON_SUM,
    Warnings,
    c_program,
    edit,
    files_under,
    make_problem,
    need,
    run,
    submission_of,
    wait_for,
    write,
)

WAIT_S = 90
# All of one machine's paths are in a worker's reach, so it logs those that it uses.
SPY = """
import os, sys
log = os.open("audit.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
def spy(event, args):
    if event in ("open", "os.scandir", "os.listdir", "os.link", "os.rename", "socket.connect", "socket.bind"):
        os.write(log, f"{event} {args[1] if event.startswith('socket') else args[:2]}\\n".encode())
sys.addaudithook(spy)
import grader._version
grader._version.__version__ = os.environ.get("PRETENDED_VERSION", grader._version.__version__)
from grader.cli.main import main
main()
"""
SHELL = structs.replace(
    LANGUAGES["python"],
    key="rare",
    name="Rare",
    source="main.sh",
    compile=(),
    keep=("main.sh",),
    locate=(),
    run=("rare-shell", "{program}/main.sh"),
    example="read a b; echo $((a + b))",
)


class WorkerProcess:
    def __init__(self, name, address, *options, env=()):
        self.home = Path(name).resolve()
        self.log = write(self.home / "stderr.log", "")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-c", SPY, "worker", address, "--name", name, "-j1", *options],
                cwd=self.home,
                env=os.environ | {"XDG_CACHE_HOME": str(self.home / "cache")} | dict(env),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def audit(self, event=""):
        lines = (self.home / "audit.log").read_text().splitlines()
        return [line for line in lines if line.startswith(event)]

    def received(self):
        """How many times each file arrived."""
        moves = [line for line in self.audit("os.rename") if ".arriving-" in line]
        return Counter(line.split("'")[1].rpartition("/")[2] for line in moves)


@pytest.fixture
def start(stack):
    def started(*arguments, **options):
        worker = WorkerProcess(*arguments, **options)
        stack.callback(worker.process.wait)
        stack.callback(worker.process.kill)
        return worker

    return started


@pytest.fixture
def address():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{free.getsockname()[1]}"


def task(snapshot, text, language=LANGUAGES["python"]):
    return JudgeTask(snapshot=snapshot, submission=submission_of(text, language))


def graded(folder):
    """The results without their measurements, and who gave them."""
    results = [*map(json.loads, Path(folder, "results.jsonl").read_text().splitlines())]
    for result in results:
        result["tests"] = [(t["name"], t["verdict"], t["message"]) for t in result["tests"]]
    return results, {result.pop("worker") for result in results}


def workers_so_far(folder):
    uri = f"file:{folder}/results.sqlite?mode=ro"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(uri, uri=True)) as store:
        return [worker for [worker] in store.execute("SELECT worker FROM results")]
    return []


def listeners(pid):
    connections = psutil.Process(pid).net_connections()
    return [each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN]


def test_two_workers_grade_as_one_machine_does_though_one_is_killed(
    start, stack, address, snapshot_of, capfd
):
    need("c")
    tests = {f"secret/{n}": (f"{n} 2\n", f"{n + 2}\n") for n in (1, 2)}
    large = {"secret/3": ("20 22" + " " * (2 * BATCH_BYTES) + "\n", "42\n")}
    plain = make_problem(Path("teacher/plain"), tests | large | {"secret/4": tests["secret/1"]})
    write(plain / "data/secret/2.files/extra.txt", "beside")
    scripted = make_problem(Path("teacher/scripted"), tests)
    write(scripted / "output_validator/build", "#!/bin/sh\ngcc -o run check.c\n")
    over_two = 'int n; return scanf("%d", &n) == 1 && n > 2 ? 42 : 43;'
    write(scripted / "output_validator/check.c", c_program(over_two))
    make_keys(keys := Path("keys").resolve())
    ana, bia = (start(name, address, "--keys", keys) for name in ("ana", "bia"))
    problems = [snapshot_of(plain), snapshot_of(scripted)]
    reads = (
        f"import os\nif os.path.exists('extra.txt'): print(open('extra.txt').read())\n{PYTHON_SUM}"
    )
    texts = [PYTHON_SUM, "print(3)", "print(0)", "1 / 0", "def", reads]
    sources = [
        *((".py", f"{text}\n# {n}") for n in (1, 2) for text in texts),
        (".c", c_program(C_SUM)),
    ]
    for number, (extension, text) in enumerate(sources):
        for each in (plain, scripted):
            write(f"teacher/class/student{number}/{each.name}{extension}", text)
    command = ["class", "teacher/class", "--problem", plain, "--problem", scripted, "--out"]
    assert run(*command, "here").returncode == 0
    expected, _ = graded("here")
    assert {each["verdict"] for each in expected} == {"AC", "WA", "RTE", "CE"}

    assert wait_for(lambda: all("Waiting" in each.log.read_text() for each in (ana, bia)), WAIT_S)
    far = [*GRADER, *command, "there", "--cluster", address, "--keys", keys]
    # They take turns, so that each has judged something, whichever connects first.
    ana.process.send_signal(signal.SIGSTOP)
    stack.callback(ana.process.send_signal, signal.SIGCONT)
    teacher = stack.enter_context(
        subprocess.Popen(far, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    )
    stack.callback(teacher.kill)
    assert wait_for(lambda: "bia" in workers_so_far("there"), WAIT_S)
    bia.process.send_signal(signal.SIGSTOP)
    ana.process.send_signal(signal.SIGCONT)
    assert wait_for(lambda: "ana" in workers_so_far("there"), WAIT_S)
    assert teacher.poll() is None
    bia.process.kill()
    _, shown = teacher.communicate(timeout=WAIT_S)
    assert (teacher.returncode, "distributed" in shown) == (0, False)
    assert graded("there") == (expected, {"ana", "bia"})
    assert Path("there/grades.csv").read_bytes() == Path("here/grades.csv").read_bytes()

    # The next run finds the worker again, and sends only the file that was damaged meanwhile.
    once = Counter({checksum for each in problems for checksum in each.checksums.values()})
    assert ana.received() == once
    damaged = problems[0].checksums[str(plain.resolve() / "data/secret/3.ans")]
    next(ana.home.rglob(damaged)).write_text("41\n")
    with connect(address, keys, Session(warnings := Warnings())) as backend:
        assert backend.submit(task(problems[0], PYTHON_SUM)).result(WAIT_S).result.score == 100
        assert [listeners(pid) for pid in (os.getpid(), ana.process.pid)] == [["127.0.0.1"]] * 2
        # Even a toolchain that lies around the keys and the cache does not show them.
        wide = structs.replace(LANGUAGES["python"], readable=(str(keys.parent),))
        paths = [write("decoy", "x").resolve(), keys / "key.pem", next(ana.home.rglob(damaged))]
        peek = f"import sys\nfor path in {[*map(str, paths)]}:\n try: open(path)\n except OSError: print('hidden', file=sys.stderr)\n else: print('seen', file=sys.stderr)"
        [seen] = backend.submit(task(problems[0], peek, wide)).result(WAIT_S).result.tests
        assert seen.stderr.split() == ["seen", "hidden", "hidden"]
        stranger = Path("stranger")
        make_keys(stranger)
        for wrong in (stranger, None):
            with (
                pytest.raises(InputError, match="keys differ"),
                connect(address, wrong, Session(warnings)),
            ):
                pass
        refused = run("worker", address, "--keys", stranger)
        assert (refused.returncode, "keys differ" in refused.stderr) == (2, True)
    assert ana.received() == once + Counter([damaged])

    assert [line for line in ana.audit() + bia.audit() if "/teacher" in line] == []
    assert {line.split("'")[1] for line in ana.audit("socket")} == {"127.0.0.1"}
    ana.process.terminate()
    assert ana.process.wait(WAIT_S) == 130
    said = ana.log.read_text()
    assert "python" in said and said.count("Joined") == 2 and "distributed" not in said
    assert capfd.readouterr() == ("", "")


def test_a_list_of_exercises_is_graded_on_a_worker(start, address):
    write("teacher/soma.py", PYTHON_SUM + "open('a.txt', 'w').write('feito')\n")
    listed = write(
        "teacher/lista.yaml",
        "exercises:\n"
        "  soma: {solution: soma.py, tests: [{input: 1 2, writes: [a.txt]}, input: 3 4]}\n"
        "  dobro: {compare: numbers, rules: {forbid: [sum]}, tests: [{input: 4, output: 8}]}\n",
    )
    write("class/ana/soma.py", PYTHON_SUM)
    write("class/ana/dobro.py", "print('Dobro:', 2 * int(input('Digite 1 valor: ')))")
    write("class/bia/dobro.py", "print(sum([4, 4]))")
    worker = start("ana", address)
    assert wait_for(lambda: "Waiting" in worker.log.read_text(), WAIT_S)
    done = run(
        "class", "class", "--problem", listed, "--out", "out", "--cluster", address, fresh=True
    )
    results, workers = graded("out")
    assert (done.returncode, workers) == (0, {"ana"})
    assert [(e["verdict"], e["score"]) for e in results] == [("WA", 50), ("AC", 100), ("RV", 0)]
    assert [line for line in worker.audit() if "/teacher" in line] == []


def test_a_standing_scheduler_with_workers_that_cannot_take_everything(
    start, stack, address, snapshot_of, problem, monkeypatch
):
    monkeypatch.setattr(dispatch, "GRACE_S", 0.3)
    host, port = address.split(":")
    scheduler = subprocess.Popen(
        [
            *(sys.executable, "-m", "distributed.cli.dask_scheduler", "--host", host),
            *("--port", port, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
        ],
        stderr=subprocess.DEVNULL,
    )
    stack.callback(scheduler.wait)
    stack.callback(scheduler.kill)
    old = start("old", address, env={"PRETENDED_VERSION": "0.0.1"})
    tools = Path("tools/bin").resolve()
    tools.mkdir(parents=True)
    shutil.copy("/bin/sh", tools / "rare-shell")
    rich = start("rich", address, env={"PATH": f"{tools}:{os.environ['PATH']}"})
    poor = start("poor", address)
    snapshot = snapshot_of(problem)
    rare = task(snapshot, SHELL.example, SHELL)
    assert wait_for(lambda: all("Joined" in w.log.read_text() for w in (old, rich, poor)), WAIT_S)

    with connect(address, None, Session(warnings := Warnings())) as backend:
        futures = [backend.submit(rare) for _ in range(5)]
        outcomes = [each.result(WAIT_S) for each in futures]
        assert {(each.worker, each.result.verdict.value) for each in outcomes} == {("rich", "AC")}
        [warning] = warnings.said
        assert "old" in warning and "0.0.1" in warning
        assert not poor.received()
        assert backend.capacity == 4

        rich.process.send_signal(signal.SIGINT)
        assert rich.process.wait(WAIT_S) == 130
        result = backend.submit(rare).result(WAIT_S).result
        assert (result.verdict.value, backend.capacity) == ("JE", 2)
        assert "On poor: Rare needs 'rare-shell'" in str(result.message)

        write(problem / "data/secret/1.ans", "4\n")
        result = backend.submit(task(snapshot, PYTHON_SUM)).result(WAIT_S).result
        assert (result.verdict.value, "1.ans changed" in str(result.message)) == ("JE", True)

        # Beside a teacher's machine five times as fast, a TLE is tried again with more time.
        monkeypatch.setattr(remote_worker, "measure_pace", lambda: measure_pace() / 5)
        edit(problem / "problem.yaml", "time_limit: 5", "time_limit: 0.2")
        busy = "import time\nwhile time.process_time() < 0.3: pass\nprint(4)"
        result = backend.submit(task(snapshot_of(problem), busy)).result(WAIT_S).result
        assert (result.verdict.value, "is slower" in str(result.notes[0])) == ("AC", True)

        old.process.kill()
        poor.process.kill()
        assert wait_for(
            lambda: backend.capacity == 1 and poor.process.poll() and old.process.poll()
        )
        waiting = backend.submit(rare)
        assert wait_for(lambda: f"grader worker {address}" in "".join(warnings.said))
        scheduler.kill()
        for future in (waiting, backend.submit(rare)):
            with pytest.raises(JudgeError, match="connection to the scheduler"):
                future.result(WAIT_S)


def test_a_worker_s_cache_keeps_to_its_cap_once_a_problem_is_done(snapshot_of, session, problem):
    settings = structs.replace(session.settings, cache_size=1)
    write(problem / "data/secret/1.in", "1 2" + " " * (3 * BATCH_BYTES - 3))
    bundle = bundle_of(snapshot := snapshot_of(problem))
    (cache := Path("small").resolve()).mkdir()
    context = Context(settings, cache, grader.Progress(), lambda: session.pool)
    service, source = WorkerService(context), task(snapshot, PYTHON_SUM).submission
    assert service.open_problem("key", bundle.packed) == list(bundle.paths)
    for batch in batches_of(bundle.paths):
        assert sum(len(chunk.data) for chunk in batch) <= BATCH_BYTES
        assert service.receive("key", batch) is None
    service.complete_problem("key")
    assert service.judge("key", source, {}).verdict.value == "AC"
    assert service.judge("key", source, {}, 2).limits.time_s == 10
    service.release()
    assert list(cache.glob("received/*")) == []
    assert service.judge("key", source, {}) is None


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        *((far, "needs keys") for far in ("192.0.2.1:8786", "0.0.0.0", "[::]:1", "lab.invalid:1")),
        *((odd, "needs keys") for odd in ("127.0.0.1.invalid", "tls://127.0.0.1:1")),
        *((bad, "not an address") for bad in ("", ":8786", "127.0.0.1:0", "a:70000", "ws://a:1")),
    ],
)
def test_an_address_is_refused_before_any_use_of_the_network(given, complaint, monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.delattr(socket, name)
    with pytest.raises(InputError, match=complaint):
        connect(given, None, Session(grader.Progress()))


def test_keys_are_private_and_never_replaced():
    assert run("keys", "keys", fresh=True).returncode == 0
    made = files_under(keys := Path("keys"))
    assert {path.stat().st_mode & 0o077 for path in (keys, *keys.iterdir())} == {0}
    assert (run("keys", "keys").returncode, files_under(keys)) == (2, made)
    write(keys / "key.pem", made["key.pem"][:99])
    with pytest.raises(InputError, match="damaged"):
        connect("127.0.0.1:1", keys, Session(grader.Progress()))


def test_a_worker_refuses_to_do_without_isolation(address):
    done = run("worker", address, "--isolation", "none")
    assert (done.returncode, "needs isolation" in done.stderr) == (2, True)


def test_a_missing_extra_is_named(address):
    without = "import sys; sys.modules.update(distributed=None, dask=None, cryptography=None)\n"
    program = f"{without}from grader.cli.main import main\nmain()"
    done = subprocess.run(
        [sys.executable, "-c", program, "worker", address], capture_output=True, text=True
    )
    assert (done.returncode, "pip install" in done.stderr) == (2, True)
