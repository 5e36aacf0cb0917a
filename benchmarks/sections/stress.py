"""How many small cases `grader stress` tries in a second."""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import CHECKOUT, Bench
from benchmarks.table import Row, compare, outcome
from benchmarks.timing import Command, in_turn, run

TARGET = 200
SOLUTION = "submissions/accepted/two_passes.cpp"


def stress(bench: Bench) -> Iterator[Row]:
    problem = bench.folder / "penalidade"
    shutil.copytree(CHECKOUT / "problems/penalidade", problem)
    plan = problem / "generators/plan.yaml"
    plan.write_text(plan.read_text().replace("submissions/accepted/reference.py", SOLUTION))
    script, budget = Path(sys.executable).with_name("grader"), bench.size(5, quick=1)
    command: Command = [script, "stress", problem, problem / SOLUTION, "--json", "--jobs=2"]

    def one_case() -> float:
        report = json.loads(run(bench, [*command, f"--budget={budget}"]).stdout)
        return float(report["seconds"] / report["cases"])

    def one_start() -> float:
        return run(bench, [sys.executable, "-c", "pass"]).seconds

    each, start = in_turn(bench.repetitions(5), one_case, one_start)
    work = "a small case of Penalidade, C++ solution and reference, two jobs"
    yield compare(f"{work}; one start of Python", each, start)
    rate = round(1 / each)
    yield Row(
        "the same, in cases a second", str(rate), target=str(TARGET), result=outcome(rate >= TARGET)
    )
