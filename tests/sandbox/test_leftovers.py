"""However a run or the judge ends, no process and no scratch folder is left."""

import contextlib
import json
import os
import signal
import subprocess

import psutil
import pytest

from grader.workers.backend import TRIES
from support import C_SUM, GRADER, c_program, judge_text, make_exercise, wait_for, write

NAME = f"left{os.getpid()}"
STAYS = f'prctl(PR_SET_NAME, "{NAME}"); if (!fork()) {{ setsid(); sleep(40); }}'


def alive(processes):
    def running(process):
        with contextlib.suppress(psutil.Error):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(running, processes))


def named(name):
    return alive(p for p in psutil.process_iter(["name"]) if p.info["name"] == name)


@contextlib.contextmanager
def judging(problem, source, tier, tmp_path):
    (tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        [*GRADER, "judge", problem, source, "--isolation", tier, "--time-limit", "30", "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        start_new_session=True,
    ) as judge:
        try:
            yield judge
        finally:
            judge.kill()


def test_after_a_verdict(tier, problem):
    assert judge_text(problem, "c", c_program(STAYS + C_SUM), isolation=tier).verdict == "AC"
    assert not named(NAME)
    assert not [child for child in psutil.Process().children() if child.name() == "launcher"]


@pytest.mark.parametrize(
    "stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda s: s.name
)
@pytest.mark.parametrize("during", ["run", "compilation"])
def test_after_the_judge_is_stopped(stop, during, tier, problem, tmp_path):
    if during == "run":
        source, name = write(tmp_path / "stay.c", c_program(STAYS + "sleep(40);")), NAME
    else:
        slow = "constexpr long f() { long s = 0; for (int i = 0; i < 200000; i++) s += i; return s; }\n"
        text = "".join(f"namespace n{n} {{ {slow} constexpr long v = f(); }}\n" for n in range(200))
        source, name = write(tmp_path / "slow.cpp", text), "cc1plus"

    def family():
        with contextlib.suppress(psutil.Error):
            below = psutil.Process(judge.pid).children(recursive=True)
            return below if any(process.name() == name for process in below) else []

    with judging(problem, source, tier, tmp_path) as judge:
        assert (started := wait_for(family))
        os.killpg(judge.pid, stop)  # as a terminal sends it
        output, errors = judge.communicate(timeout=10)
    assert wait_for(lambda: not alive(started) and not named(NAME), 5)
    assert not list((tmp_path / "tmp").iterdir())
    assert not output
    assert b"Traceback" not in errors
    assert judge.returncode == (-stop if stop == signal.SIGKILL else 130)


@pytest.mark.parametrize(("kills", "verdict", "status"), [(1, "AC", 0), (2 * TRIES, "JE", 3)])
def test_a_killed_launcher_is_retried_and_then_je(
    kills, verdict, status, isolating_tier, problem, tmp_path
):
    source = write(tmp_path / "nap.c", c_program(f"{STAYS} sleep(2); {C_SUM}"))
    with judging(problem, source, isolating_tier, tmp_path) as judge:
        for _ in range(kills):
            [program] = wait_for(lambda: named(NAME))
            program.parent().kill()
            assert wait_for(lambda: not alive([program]), 1.5)  # noqa: B023
        output, _ = judge.communicate(timeout=30)
    assert (json.loads(output)["verdict"], judge.returncode) == (verdict, status)
    assert not list((tmp_path / "tmp").iterdir())


def test_sleeping_children_end_with_a_killed_launcher(isolating_tier, tmp_path):
    exercise = make_exercise(tmp_path / "ex", "tests: [{input: 1 2, output: 3}]\n", None)
    source = write(tmp_path / "nap.c", c_program(f"{STAYS} sleep(40);"))
    with judging(exercise, source, isolating_tier, tmp_path):
        family = wait_for(lambda: len(found := named(NAME)) == 2 and found)
        [launcher] = [each.parent() for each in family if each.parent() not in family]
        launcher.kill()
        assert wait_for(lambda: not alive(family), 5)
    assert wait_for(lambda: not named(NAME), 5)
