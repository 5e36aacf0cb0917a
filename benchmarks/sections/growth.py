"""Ten times the work. The baseline is grader itself, on the smaller size."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import baseline, ours, problems
from benchmarks.bench import Bench
from benchmarks.problems import Problem
from benchmarks.table import Row, compare, mebibytes
from benchmarks.timing import in_turn

# "In proportion" and "flat", each with a fifth to spare.
PROPORTIONAL = 12
FLAT = 1.2


def growth(bench: Bench) -> Iterator[Row]:
    count = bench.size(500, quick=20)
    sums = [problems.sums(bench, tests) for tests in (1, count, 10 * count)]
    source = problems.new_source(bench, "sum.c")
    yield from _tenfold(bench, f"{10 * count} tests; {count}", source, *sums)

    size = bench.size(14_000_000, quick=700_000)
    reference = baseline.build(bench, problems.numbers_source(bench, "\n"))
    outputs = [problems.numbers(bench, reference, 1, n, " ") for n in (100, size, 10 * size)]
    work = f"{10 * size / 1e6:g} MB of output; {size / 1e6:g} MB"
    yield from _tenfold(bench, work, problems.numbers_source(bench, " "), *outputs)


def _tenfold(
    bench: Bench, work: str, source: Path, tiny: Problem, once: Problem, tenfold: Problem
) -> Iterator[Row]:
    ours.judge(bench, tiny, [source])  # builds the source
    bench.settle()
    # Apart from the timed runs, which sampling would slow.
    low, high = (ours.peak_kib(bench, problem, source) for problem in (once, tenfold))
    contenders = (partial(ours.judge, bench, p, [source]) for p in (tiny, once, tenfold))
    start, short, long = in_turn(bench.repetitions(9), *contenders)
    yield compare(f"time, whole process: {work}", long, short)
    # Start-up would hide growth that is worse than linear.
    yield compare(f"time, less start-up: {work}", long - start, short - start, PROPORTIONAL)
    yield compare(f"the judge's peak memory: {work}", high, low, FLAT, show=mebibytes)
