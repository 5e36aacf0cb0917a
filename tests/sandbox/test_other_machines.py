"""Machines that lack something, imitated by a filter around the judge."""

import subprocess
from pathlib import Path

import pytest

from grader.sandbox.box import Sandbox
from grader.sandbox.command import Command, Stop, Tier
from grader.sandbox.connection import LAUNCHER, SandboxError
from grader.storage.files import anonymous_file
from support import C_SUM, PYTHON_SUM, c_program, make_exercise, run, run_json, write


@pytest.fixture(scope="module")
def refuse(tmp_path_factory):
    binary = tmp_path_factory.mktemp("refuse") / "refuse"
    subprocess.run(["cc", Path(__file__).with_name("refuse.c"), "-o", binary], check=True)
    return binary


@pytest.mark.parametrize("isolating_tier", ["landlock"], indirect=True)
@pytest.mark.parametrize("lacking", ["n", "m"], ids=["as in Docker", "as in Ubuntu 24.04"])
def test_without_namespaces_landlock_is_chosen(lacking, isolating_tier, refuse, problem):
    result = run_json("judge", problem, write("a.py", PYTHON_SUM), prefix=[refuse, lacking])
    assert (result["verdict"], result["isolation"]) == ("AC", "landlock")


def test_it_never_falls_to_none_unasked(refuse, problem):
    source = write("a.py", PYTHON_SUM)
    done = run("judge", problem, source, prefix=[refuse, "nl"])
    assert (done.returncode, done.stdout) == (3, "")
    assert "--isolation none" in done.stderr
    asked = run("judge", problem, source, "--isolation", "none", prefix=[refuse, "nl"])
    assert asked.returncode == 0
    assert "Warning: Isolation is off" in asked.stderr
    doctor = run("doctor", prefix=[refuse, "nl"])
    assert doctor.returncode == 1
    assert "namespaces: does not work here (create a user namespace" in doctor.stdout


def test_without_the_listener_threads_are_still_capped(isolating_tier, refuse, problem):
    def verdict(threads):
        body = (
            f"pthread_t t; for (int i = 0; i < {threads}; i++)"
            f" pthread_create(&t, 0, (void *(*)(void *))pause, 0); usleep(200000); {C_SUM}"
        )
        source = write("a.c", c_program(body))
        options = ("--isolation", isolating_tier)
        return run_json("judge", problem, source, *options, prefix=[refuse, "g"])["verdict"]

    assert (verdict(10), verdict(600)) == ("AC", "RTE")


@pytest.mark.parametrize(("start", "verdict"), [("vfork()", "AC"), ("fork()", "MLE")])
def test_without_kcmp_lent_memory_counts_once(start, verdict, isolating_tier, refuse):
    exercise = make_exercise(
        Path("ex"), "limits: {memory: 64}\ntests: [{input: 1 2, output: 3}]\n", None
    )
    touch = "for (int k = 0; k < 40 << 20; k += 4096) p[k] = 1;"
    child = f"{touch} usleep(300000); _exit(0);"
    body = f"volatile char *p = malloc(40 << 20); {touch} if (!{start}) {{ {child} }} wait(0);"
    arguments = (exercise, write("a.c", c_program(body + C_SUM)), "--isolation", isolating_tier)
    assert run_json("judge", *arguments, prefix=[refuse, "k"])["verdict"] == verdict


def test_without_ptrace_processes_still_work(isolating_tier, refuse):
    exercise = make_exercise(Path("ex"), "tests: [{input: 1 2, output: 3}]\n", None)
    body = f"signal(SIGCHLD, SIG_IGN); alarm(9); if (!fork()) {{ {C_SUM} }} else wait(0);"
    arguments = (exercise, write("a.c", c_program(body)), "--isolation", isolating_tier)
    assert run_json("judge", *arguments, prefix=[refuse, "p"])["verdict"] == "AC"


def test_the_portable_build_gives_the_none_tier(tmp_path):
    sources = LAUNCHER.parent.parent.glob("launcher/*.c")
    subprocess.run(["cc", "-DPORTABLE", *sources, "-o", tmp_path / "portable"], check=True)
    sandbox = Sandbox(Tier.NONE, launcher=tmp_path / "portable")

    def ran(*argv):
        limits = dict.fromkeys(["memory_bytes", "output_bytes", "scratch_bytes"], 64 << 20)
        with anonymous_file() as output:
            facts = sandbox.run(Command(argv=argv, cpu_s=0.2, wall_s=9, **limits), [b"hi"], output)
            output.seek(0)
            return facts.exit_code, facts.stopped, output.read()

    assert ran("/bin/sh", "-c", "cat; exit 7") == (7, None, b"hi")
    assert ran("/bin/sh", "-c", "while :; do :; done") == (None, Stop.CPU, b"")
    with pytest.raises(SandboxError, match="absent"):
        ran("/absent")
