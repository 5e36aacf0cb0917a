"""How well `grader judge --explain` does on the wrong programs in programs/wrong/.

Each program's line goes to stderr, with its mistake and its hint side by side; the table goes to
stdout. A counterexample is checked here again, without grader.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from benchmarks.bench import CHECKOUT

EXTENSIONS = {"c": "c", "cpp": "cpp", "python": "py", "java": "java", "javascript": "js"}
SLIPS = ("extra_text", "no_output", "past_the_end", "waiting")
VALID = 42


@dataclass(frozen=True)
class Trial:
    program: dict[str, Any]
    result: dict[str, Any]
    seconds: float

    @property
    def size(self) -> int | None:
        found = self.result["counterexample"]
        return int(found["input"].split()[0]) if found else None

    def advice(self, kind: str) -> dict[str, Any] | None:
        return next((each for each in self.result["advice"] if each["kind"] == kind), None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.explaining", description=__doc__)
    parser.add_argument("only", nargs="*", help="names of problems or of programs")
    only = parser.parse_args().only
    columns = {}
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as folder:
        workspace = Path(folder, "workspace")
        _grader(Path(folder), "init", workspace)
        for path in sorted(CHECKOUT.glob("benchmarks/programs/wrong/*.yaml")):
            programs = yaml.safe_load(path.read_text())
            if wanted := [p for p in programs if not only or {path.stem, p["name"]} & {*only}]:
                _grader(workspace, "generate", path.stem)
                columns[path.stem] = _figures([_try(workspace, path.stem, p) for p in wanted])
    print(f"| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(column[row] for column in columns.values())} |")


def _grader(folder: Path, *words: str | Path) -> str:
    command = [Path(sys.executable).with_name("grader"), *words]
    environment = os.environ | {"LANGUAGE": "en"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode > 1 or "Warning" in done.stderr:
        sys.exit(done.stderr)
    return done.stdout


def _try(workspace: Path, problem: str, program: dict[str, Any]) -> Trial:
    """The time is what --explain adds to a judging of the program, already built."""
    source = workspace / f"Main.{EXTENSIONS[program['language']]}"
    source.write_text(program["source"])
    times = []
    for options in (["--samples"], [], ["--explain"]):
        start = time.perf_counter()
        printed = _grader(workspace, "judge", problem, source, "--json", *options)
        times.append(time.perf_counter() - start)
    trial = Trial(program, json.loads(printed), max(times[2] - times[1], 0))
    if found := trial.result["counterexample"]:
        _check(workspace / "problems" / problem, found)
    print(
        f"{problem} {program['name']} ({program['language']}, {program['kind']}): "
        f"{trial.result['verdict']}, {trial.seconds:.1f} s, {found and found['input'][:80]!r}\n"
        f"  mistake: {program['mistake']} {program.get('line', '')}\n"
        f"  advice: {[(each['label'], each['line']) for each in trial.result['advice']]}",
        file=sys.stderr,
    )
    return trial


def _check(problem: Path, found: dict[str, str]) -> None:
    def run(program: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(problem / program)]
        return subprocess.run(command, input=found["input"], capture_output=True, text=True)

    words = found["input"].split()
    tests = (path for path in problem.glob("data/**/*.in") if path.stat().st_size < 1 << 20)
    if (
        run("input_validators/validate.py").returncode != VALID
        or run("submissions/accepted/reference.py").stdout != found["expected"]
        or any(path.read_text().split() == words for path in tests)
    ):
        sys.exit(f"A false counterexample: {found}")


def _figures(trials: list[Trial]) -> dict[str, str]:
    def share(some: list[Trial], counts: Any) -> str:
        return f"{sum(bool(counts(each)) for each in some)} of {len(some)}"

    failing = [each for each in trials if each.result["verdict"] in ("WA", "RTE")]
    large = [each for each in failing if each.program["kind"] == "large_only"]
    small = [each for each in failing if each not in large]
    sizes = Counter(each.size for each in failing if each.size)
    seconds = [each.seconds for each in failing if each.size] or [0]
    slipped = [each for each in trials if each.program["kind"] in SLIPS]
    native = [each for each in failing if each.program["language"] in ("c", "cpp")]
    crashed = [
        each for each in native if each.result["verdict"] == "RTE" and "line" in each.program
    ]
    return {
        "programs": str(len(trials)),
        "a counterexample, of the WA and RTE": share(small, lambda each: each.size),
        "the same, of those labelled as needing a large input": share(
            large, lambda each: each.size
        ),
        "its N, and how often": ", ".join(f"{n} ({sizes[n]})" for n in sorted(sizes)),
        "seconds where one is found, median": f"{statistics.median(seconds):.1f}",
        "seconds, the most of any": f"{max(each.seconds for each in trials):.1f}",
        "the author's hint is shown": share(failing, lambda each: each.advice("author")),
        "a slip is named as labelled": share(slipped, lambda t: t.advice(t.program["kind"])),
        "a slip is named that is not labelled": str(
            sum(bool(t.advice(kind)) for t in trials for kind in SLIPS if kind != t.program["kind"])
        ),
        "a C or C++ crash gets the labelled line": share(
            crashed, lambda t: (t.advice("sanitizer") or {}).get("line") == t.program["line"]
        ),
    }


if __name__ == "__main__":
    main()
