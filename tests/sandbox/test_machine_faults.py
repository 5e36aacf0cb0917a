"""What the machine does to a run is never the student's verdict."""

import os
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import psutil
import pytest
from msgspec import structs

from grader.model.errors import JudgeError
from grader.sandbox.command import Command, RunResult, Stop
from grader.sandbox.machine import check_machine
from support import (
    C_SUM,
    LANGUAGES,
    c_program,
    edit,
    judge_text,
    run,
    run_json,
    wait_for,
    write,
)

NAME = "waits-a-while"
NAMED = f'prctl(PR_SET_NAME, "{NAME}");'


def ours(name):
    for process in psutil.Process().children(recursive=True):
        try:
            if process.name() == name and process.status() != psutil.STATUS_ZOMBIE:
                return process
        except psutil.Error:
            continue


@contextmanager
def meanwhile(name, act):
    """Calls `act` on the first of our descendants to have that name."""
    acted = []
    thread = threading.Thread(target=lambda: acted.append(act(wait_for(lambda: ours(name)))))
    thread.start()
    yield
    thread.join()
    assert acted


def pause(who, seconds):
    def act(program):
        family = {"program": [program], "launcher": [program.parent()]}
        stopped = family.get(who, [program, program.parent()])
        for process in stopped:
            process.suspend()
        time.sleep(seconds)
        for process in stopped:
            process.resume()

    return act


@pytest.mark.parametrize("who", ["program", "launcher", "both"])
def test_a_pause_is_no_tle(who, problem):
    program = c_program(f"{NAMED} for (int i = 0; i < 30; i++) usleep(10000); {C_SUM}")
    with meanwhile(NAME, pause(who, 1.4)):
        result = judge_text(problem, "c", program, time_limit=0.1)
    assert (result.verdict, result.tests[0].wall_s < 1.2) == ("AC", True)


def test_a_program_that_stops_itself_is_tle(problem):
    assert judge_text(problem, "c", c_program("raise(SIGSTOP);"), time_limit=0.05).verdict == "TLE"


def test_a_program_that_kills_itself_is_rte(isolating_tier, problem):
    result = judge_text(problem, "c", c_program("raise(SIGKILL);"), isolation=isolating_tier)
    assert result.verdict == "RTE"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_program_that_something_else_kills_is_run_again(number, problem):
    with meanwhile(NAME, lambda program: program.send_signal(number)):
        result = judge_text(problem, "c", c_program(f"{NAMED} usleep(300000); {C_SUM}"))
    assert result.verdict == "AC"


def test_a_compiler_that_something_else_kills_is_run_again(problem):
    source = f'#include <regex>\n// {os.getpid()}\nint main() {{ __builtin_puts("3"); }}'
    with meanwhile("cc1plus", lambda compiler: compiler.kill()):
        assert judge_text(problem, "cpp", source).verdict == "AC"


def test_time_charged_during_a_pause_is_in_doubt():
    sizes = dict.fromkeys(["memory_bytes", "output_bytes", "scratch_bytes"], 1 << 20)
    command = Command(argv=(), cpu_s=1, wall_s=3, **sizes)
    with pytest.raises(JudgeError, match="paused"):
        check_machine(command, RunResult(cpu_s=60.2, paused_s=60, stopped=Stop.CPU))
    check_machine(command, RunResult(cpu_s=1.5, paused_s=0.3, stopped=Stop.CPU))
    fork = structs.replace(command, fork_at="main.py")  # A new start follows it.
    check_machine(fork, RunResult(cpu_s=60.2, paused_s=60, stopped=Stop.CPU))


def under(limit):
    return ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh"]


WRITES = 'static char b[1 << 22]; if (write(creat("f", 0600), b, sizeof b) + write(3, b, 1) < 0) return 1;'
ALLOCATES = "*(volatile char *)malloc(3L << 30) = 1;"


@pytest.mark.parametrize(
    ("limit", "body", "verdict"),
    [
        ("-f 500", "ttyname(0); /* The linker is needed, and cannot write. */", "JE"),
        ("-f 4000", WRITES, "JE"),
        ("-v 2500000", ALLOCATES, "JE"),
        ("-Sv 2500000", ALLOCATES, "AC"),
        ("-v 2500000", "return 1;", "RTE"),
        ("-v 2500000", "oops", "CE"),
        (
            "-s 8192",
            "volatile char a[30 << 20]; for (int i = 0; i < 30 << 20; i++) a[i] = 1;",
            "JE",
        ),
    ],
)
def test_a_limit_of_the_teacher_s_shell(limit, body, verdict, problem):
    source = write("a.c", c_program(f"{{ {body} }} {C_SUM}"))
    result = run_json("judge", problem, source, "--jobs", 1, prefix=under(limit))
    assert result["verdict"] == verdict, result
    assert verdict != "JE" or f"ulimit -H{limit[1]}" in result["message"]


@pytest.mark.parametrize("words", ["", "ld: final link failed: No space left on device"])
def test_a_toolchain_that_broke_after_the_example_was_cached_is_je(words, problem, tmp_path):
    header = write(tmp_path / "library/needed.h", "")
    write(
        "config.yaml",
        f"languages:\n  c:\n    readable: [{header.parent}]\n    compile: [sh, -c, "
        f"'test -e {header} || ! echo {words} >&2 && gcc main.c -o main']\n",
    )
    assert run_json("judge", problem, write("a.c", LANGUAGES["c"].example))["verdict"] == "AC"
    assert run_json("judge", problem, write("b.c", "oops"))["verdict"] == "CE"
    header.unlink()
    done = run("judge", problem, write("c.c", c_program(C_SUM)))
    assert (done.returncode, "C does not work" in done.stdout) == (3, True)


def test_a_paused_party_to_an_interaction_is_no_tle(problem):
    edit(problem / "problem.yaml", "name: Sum", "name: Sum\ntype: interactive")
    judge = f'{NAMED} usleep(200000); puts("1 2"); fflush(stdout); int n; scanf("%d", &n); return 39 + n;'
    write(problem / "output_validator/judge.c", c_program(judge))
    with meanwhile(NAME, pause("program", 1.6)):
        assert judge_text(problem, "c", c_program(C_SUM), time_limit=0.1).verdict == "AC"


@pytest.mark.parametrize("isolating_tier", ["landlock"], indirect=True)
def test_a_write_that_a_full_disk_cuts_short_is_je(isolating_tier, problem, tmp_path):
    (small := tmp_path / "small").mkdir()
    mounted = f'mount -t tmpfs -o size=2m tmpfs {small} && TMPDIR={small} exec "$@"'
    prefix = ["unshare", "--map-root-user", "--mount", "sh", "-c", mounted, "sh"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("no small disk can be made here")
    source = write("a.py", "print(open('x', 'wb', 0).write(bytes(3 << 20)) >> 20)")
    result = run_json("judge", problem, source, "--isolation", isolating_tier, prefix=prefix)
    assert (result["verdict"], "no space left" in result["message"]) == ("JE", True)
