"""Submissions that are already built, on one job."""

import shutil
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import baseline, ours, problems
from benchmarks.bench import CHECKOUT, Bench
from benchmarks.problems import Problem
from benchmarks.table import Row, compare
from benchmarks.timing import Contender, in_turn, run

TIERS = ("namespaces", "landlock")


def small(bench: Bench) -> Iterator[Row]:
    few, lots = problems.sums(bench, 5), problems.sums(bench, bench.size(2005, quick=105))
    more = len(lots.inputs) - len(few.inputs)
    source = problems.new_source(bench, "sum.c")
    for tier in TIERS:
        work = f"one more small test, {tier}; bare loop"
        # Status 3 with no result means that this kernel lacks the tier.
        if not run(bench, ours.command(few.folder, [source], 1, tier), statuses=(0, 3)).stdout:
            yield Row(work, result=f"{tier} cannot run here")
            continue
        ours_few, bare_few, ours_lots, bare_lots = _beside_bare(bench, source, few, lots, tier)
        yield compare(work, (ours_lots - ours_few) / more, (bare_lots - bare_few) / more, 2.5)


def large(bench: Bench) -> Iterator[Row]:
    penalidade = bench.folder / "penalidade"
    shutil.copytree(CHECKOUT / "problems/penalidade", penalidade)
    source = penalidade / "submissions/accepted/two_passes.cpp"
    run(bench, ours.command(penalidade, [source], jobs=2))  # generates what the checkout lacks
    tests = [
        (path.read_bytes(), path.with_suffix(".ans").read_bytes())
        for path in sorted(penalidade.glob("data/secret/3-large/*.in"))
    ]
    tiny = problems.write(bench, [min(tests, key=lambda test: len(test[0]))])
    boards = [test for test in tests if test[0].startswith(b"1000\n")]
    full = problems.write(bench, boards[: bench.size(len(boards), quick=1)])
    ours_tiny, bare_tiny, mine, bare = _beside_bare(bench, source, tiny, full)
    work = f"Penalidade's {len(full.inputs)} tests of N = 1000"
    yield compare(f"{work}, whole process; bare runs", mine, bare, 1.1)
    yield compare(f"{work}, less start-up; bare runs", mine - ours_tiny, bare - bare_tiny, 1.1)


def output(bench: Bench) -> Iterator[Row]:
    size, more = bench.size(14_000_000, quick=1_400_000), bench.size(4, quick=2)
    reference = baseline.build(bench, problems.numbers_source(bench, "\n"))
    for name, separator in (("spaces for newlines", " "), ("a space ending each line", " \n")):
        one, several = (
            problems.numbers(bench, reference, count, size, separator) for count in (1, 1 + more)
        )
        source = problems.numbers_source(bench, separator)
        ours_one, bare_one, ours_several, bare_several = _beside_bare(bench, source, one, several)
        mine, bare = (ours_several - ours_one) / more, (bare_several - bare_one) / more
        work = f"{size / 1e6:g} MB with {name}"
        yield compare(f"{work}, one more test; bare run", mine, bare, 1.5)
        yield compare(f"{work}, whole process; bare run", ours_one, bare_one)


def startup(bench: Bench) -> Iterator[Row]:
    problem, source = problems.sums(bench, 3), problems.new_source(bench, "sum.c")
    contenders: list[Contender] = [
        lambda: ours.judge(bench, problem, [source], jobs=2),
        lambda: run(bench, [sys.executable, "-c", "import click, yaml"]).seconds,
    ]
    bench.settle()
    in_turn(1, *contenders)  # builds the source, and writes bytecode
    mine, imports = in_turn(bench.repetitions(51), *contenders)
    yield compare(
        'a built submission on 3 tests; `python -c "import click, yaml"`', mine, imports, 2.5
    )


def _beside_bare(
    bench: Bench, source: Path, less: Problem, more: Problem, tier: str = "auto"
) -> list[float]:
    """Our time and the bare loop's on the smaller problem, then both on the larger."""
    bare = baseline.prepare(bench, source)
    contenders: list[Contender] = []
    for problem in (less, more):
        contenders.append(partial(ours.judge, bench, problem, [source], tier=tier))
        contenders.append(partial(baseline.time_runs, bench, bare, problem))
    ours.judge(bench, less, [source], tier=tier)  # builds the source
    bench.settle()
    return in_turn(bench.repetitions(9), *contenders)
