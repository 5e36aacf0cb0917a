"""The bare loop as a contender, on programs built as grader builds them."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

from benchmarks.bench import CHECKOUT, Bench
from benchmarks.problems import Problem
from benchmarks.timing import Failure, run


@dataclass(frozen=True)
class Bare:
    loop: Path
    program: Path


def build(bench: Bench, source: Path) -> Path:
    """With the shipped compile command, so that both sides run the same code."""
    languages = yaml.safe_load((CHECKOUT / "config.yaml").read_text())["languages"]
    language = languages[source.suffix.removeprefix(".")]
    folder = Path(tempfile.mkdtemp(dir=bench.folder))
    (folder / language["source"]).write_bytes(source.read_bytes())
    done = subprocess.run(language["compile"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise Failure(f"{source.name} does not compile:\n{done.stderr}")
    return folder / "main"


def prepare(bench: Bench, source: Path) -> Bare:
    return Bare(build(bench, CHECKOUT / "benchmarks/bare.c"), build(bench, source))


def time_runs(bench: Bench, bare: Bare, problem: Problem) -> float:
    # On a disk, truncating the output would cost more than a small test does.
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.NamedTemporaryFile(dir=memory) as output:
        done = run(bench, [bare.loop, bare.program, output.name, *problem.inputs])
        # The loop checks each exit status, but only the last output is left.
        if output.read().split() != problem.inputs[-1].with_suffix(".ans").read_bytes().split():
            raise Failure(f"the bare run gave a wrong answer on {problem.folder.name}")
    return done.seconds
