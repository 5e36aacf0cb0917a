"""problemtools and DMOJ as contenders, each with its own default compiler flags."""

import json
import os
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import problems
from benchmarks.bench import Bench
from benchmarks.problems import MEMORY_MIB, TIME_LIMIT_S, Problem
from benchmarks.timing import Failure, Run, run

Peer = Callable[[Problem, Sequence[Path]], float]
_EXECUTORS = {".c": "C11", ".cpp": "CPP17", ".java": "JAVA", ".py": "PY3"}
_TOOLS = {"gcc11": "gcc", "g++17": "g++", "java": "java", "javac": "javac", "python3": "python3"}


def available(bench: Bench) -> tuple[dict[str, Peer], dict[str, str]]:
    """Those that work here, and why the others do not. Trying one also warms it up."""
    working: dict[str, Peer] = {}
    absent: dict[str, str] = {}
    for name, script, judge in (
        ("problemtools", "verifyproblem", _problemtools),
        ("DMOJ", "dmoj-cli", _dmoj),
    ):
        if bench.peers is None:
            absent[name] = "was left out"
        elif not (path := bench.peers / "bin" / script).exists():
            absent[name] = "is not installed"
        else:
            try:
                judge(bench, path, problems.sums(bench, 1), [problems.new_source(bench, "sum.c")])
            except Failure as failure:
                print(f"{name}: {failure}", file=sys.stderr)
                absent[name] = "cannot run here"
            else:
                working[name] = partial(judge, bench, path)
    return working, absent


def _package(bench: Bench, problem: Problem) -> Path:
    """The same tests, in a folder that can take a peer's own files."""
    package = Path(tempfile.mkdtemp(dir=bench.folder), "problem")
    shutil.copytree(problem.folder / "data", package / "data")
    return package


def _halves(sources: Sequence[Path]) -> list[Sequence[Path]]:
    """Neither peer compiles two sources at once, so two processes take half each."""
    return [half for half in (sources[::2], sources[1::2]) if half]


def _together(calls: Sequence[Callable[[], Run]]) -> Run:
    start = time.perf_counter()
    with ThreadPoolExecutor() as pool:
        said = "".join(pool.map(lambda call: call().stdout, calls))
    return Run(time.perf_counter() - start, said)


def _problemtools(bench: Bench, script: Path, problem: Problem, sources: Sequence[Path]) -> float:
    packages = [_problemtools_package(bench, problem, half) for half in _halves(sources)]
    options = ["-p", "submissions", "-t", str(TIME_LIMIT_S), "-j", "2"]
    done = _together([partial(run, bench, [script, package, *options]) for package in packages])
    if done.stdout.count(" OK: AC ") != len(sources):
        raise Failure(f"problemtools did not accept every source:\n{done.stdout[-1000:]}")
    return done.seconds


def _problemtools_package(bench: Bench, problem: Problem, sources: Sequence[Path]) -> Path:
    package = _package(bench, problem)
    # The legacy format, since this release refuses version 2025-09.
    (package / "problem.yaml").write_text(f"name: Benchmark\nlimits: {{memory: {MEMORY_MIB}}}\n")
    (package / "data/sample").mkdir()
    (package / "submissions/accepted").mkdir(parents=True)
    for source in sources:
        shutil.copy(source, package / "submissions/accepted")
    return package


def _dmoj(bench: Bench, script: Path, problem: Problem, sources: Sequence[Path]) -> float:
    shell = partial(_dmoj_shell, bench, script, _dmoj_config(bench, problem))
    done = _together([partial(shell, half) for half in _halves(sources)])
    if len(re.findall(r"Test case +\d+ AC ", done.stdout)) != len(sources) * len(problem.inputs):
        raise Failure(f"DMOJ did not accept every test:\n{done.stdout[-1000:]}")
    return done.seconds


def _dmoj_config(bench: Bench, problem: Problem) -> Path:
    package = _package(bench, problem)
    names = [path.relative_to(problem.folder).with_suffix("") for path in problem.inputs]
    cases = [{"in": f"{name}.in", "out": f"{name}.ans", "points": 1} for name in names]
    (package / "init.yml").write_text(json.dumps({"test_cases": cases}))
    settings = {
        "problem_storage_globs": [str(package)],
        "runtime": {
            name: os.path.realpath(shutil.which(tool) or tool) for name, tool in _TOOLS.items()
        },
        "compiler_time_limit": 60,
    }
    config = package.with_name("judge.yml")
    config.write_text(json.dumps(settings))
    return config


def _dmoj_shell(bench: Bench, script: Path, config: Path, sources: Sequence[Path]) -> Run:
    executor = _EXECUTORS[sources[0].suffix]
    limits = f"-tl {TIME_LIMIT_S} -ml {MEMORY_MIB * 1024}"
    lines = [f"submit problem {executor} {shlex.quote(str(s))} {limits}\n" for s in sources]
    options = ["--no-ansi", "--skip-self-test", "--only-executors", executor]
    history = sources[0].with_suffix(".history")  # or it would write in the user's home
    return run(bench, [script, "-c", config, "--history", history, *options], "".join(lines))
