"""What many tests share: small problems, programs, and the command."""

import functools
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

import grader
from forking import TIMEOUT_S, run_forked
from grader.app.session import Session
from grader.languages.submission import Submission
from grader.languages.toolchain import MissingToolchainError, find_toolchain
from grader.workspace.folders import open_workspace, shipped_folder

TESTS = Path(__file__).parent
GRADER = [sys.executable, "-m", "grader"]
LANGUAGES = open_workspace(shipped_folder(), grader.Progress()).settings.languages
USER_S_PATH = os.environ["PATH"]
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
PYTHON_SUM = "print(sum(map(int, input().split())))\n"
C_SUM = 'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);'
_C_HEADERS = (
    "stdio.h stdlib.h string.h errno.h fcntl.h signal.h time.h unistd.h pthread.h sched.h "
    "sys/mman.h sys/prctl.h sys/resource.h sys/syscall.h sys/wait.h"
)


class Warnings(grader.Progress):
    """Keeps the text of every warning. Unlike WarningCollector, it shows one that is repeated."""

    def __init__(self):
        self.said = []

    def warn(self, warning):
        self.said.append(str(warning))


def unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@functools.cache
def _missing(language):
    try:
        find_toolchain(LANGUAGES[language])
    except MissingToolchainError as error:
        return str(error)


def need(language):
    if reason := _missing(language):
        unavailable(reason)


# Debian has no .NET. Without conda-forge, .ci/run installs only Mono, and C# is tested with that.
TESTED_LANGUAGES = [key for key in LANGUAGES if key != "csharp" or not _missing(key)]
# Kotlin compiles slowly, so only `doctor` and languages/kotlin_project.py try it.
QUICK_LANGUAGES = [key for key in TESTED_LANGUAGES if key != "kotlin"]
C_SHARP = "csharp" if "csharp" in TESTED_LANGUAGES else "mono"


def path_with_a_plain_python():
    """A version manager's shim takes ten times as long to start as the system's Python."""

    def stands_in(folder):
        shims, settings = Path(folder).name == "shims", Path(folder).parent / "pyvenv.cfg"
        return os.path.exists(f"{folder}/python3") and (shims or os.path.exists(settings))

    return os.pathsep.join(sorted(USER_S_PATH.split(os.pathsep), key=stands_in))


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def make_problem(folder, tests=None, settings=""):
    """By default, the sum of two numbers, on one test."""
    limits = "limits:\n  time_limit: 5\n  memory: 256\n  output: 1\n"
    write(
        folder / "problem.yaml", f"problem_format_version: 2025-09\nname: Sum\n{limits}{settings}"
    )
    for name, (given, answer) in (
        {"secret/1": ("1 2\n", "3\n")} if tests is None else tests
    ).items():
        write(folder / f"data/{name}.in", given)
        write(folder / f"data/{name}.ans", answer)
    return folder


def make_exercise(folder, settings, solution=PYTHON_SUM, name="solucao.py"):
    """By default, its solution adds two numbers. With None, it has no solution."""
    write(folder / "enunciado.md", "# Soma\n\nLeia dois inteiros.\n")
    write(folder / "grader.yaml", settings)
    if solution is not None:
        write(folder / name, solution)
    return folder


def read_problem(folder):
    return Session(grader.Progress()).read(Path(folder).absolute())


def submission_of(text, language):
    path = Path("teacher", language.source).absolute()
    return Submission(
        files={path.name: text.encode()}, entry=path.name, language=language, path=path
    )


def c_program(body, before=""):
    headers = "".join(f"#include <{header}>\n" for header in _C_HEADERS.split())
    return f"#define _GNU_SOURCE\n{headers}{before}\nint main(void) {{ {body} }}\n"


def judge_text(problem, language, text, **options):
    need(language)
    source = write(Path("sources", "answer" + Path(LANGUAGES[language].source).suffix), text)
    return grader.judge(problem, source, language=language, **{"jobs": 1, **options})


def run(*arguments, cwd=".", env=(), prefix=(), fresh=False):
    """Forks share a hash seed and their imports, so `fresh` asks for a new Python."""
    arguments = [*map(str, arguments)]
    if fresh or env or prefix:
        done = subprocess.run(
            [*prefix, *GRADER, *arguments],
            capture_output=True,
            text=True,
            stdin=subprocess.DEVNULL,
            cwd=cwd,
            env=os.environ | dict(env),
            timeout=TIMEOUT_S,
        )
    else:
        done = run_forked(arguments, cwd)
    assert "Traceback" not in done.stderr or "no test was changed" in done.stderr
    return done


def run_in_shell(commands, folder, env):
    """Run a doc's commands, which must succeed. Return what they print, and where they end up."""
    done = subprocess.run(
        ["bash", "-ec", commands + "pwd"], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done
    return done.stdout, Path(done.stdout.splitlines()[-1])


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=30, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(pause)
    return value


def files_under(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
