"""New submissions, where compiling counts."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import ours, peers, problems
from benchmarks.bench import Bench
from benchmarks.problems import Problem
from benchmarks.table import Row, compare, duration
from benchmarks.timing import in_turn, run


def many(bench: Bench) -> Iterator[Row]:
    count = bench.size(200, quick=5)
    problem = problems.sums(bench, count)

    def sources() -> list[Path]:
        return [problems.new_source(bench, "sum.c")]

    ours.judge(bench, problem, sources())  # Each peer gets a first run too.
    work = f"a new C submission on {count} tests, two jobs"
    mine, theirs, absent = _beside_peers(bench, problem, sources, bench.repetitions(3))
    if "problemtools" in theirs:
        yield compare(f"{work}; problemtools", mine, theirs["problemtools"], 0.2)
    if "DMOJ" in theirs:
        yield compare(f"{work}; DMOJ, which has one job", mine, theirs["DMOJ"])
    yield from _unmatched(work, mine, absent)


def header(bench: Bench) -> Iterator[Row]:
    problem = problems.rankings(bench, 3)

    def judge() -> float:
        return ours.judge(bench, problem, [problems.new_source(bench, "ranking.cpp")], jobs=2)

    def compile_only() -> float:
        return run(bench, ["g++", "-O2", problems.new_source(bench, "ranking.cpp")]).seconds

    cold = judge()
    bench.settle()
    warm, plain = in_turn(bench.repetitions(9), judge, compile_only)
    yield compare("the first `bits/stdc++.h` submission, cold cache; `g++ -O2`", cold, plain)
    yield compare("a new `bits/stdc++.h` submission on 3 tests; `g++ -O2`", warm, plain, 0.45)


def whole_class(bench: Bench) -> Iterator[Row]:
    students, tests = bench.size(30, quick=2), bench.size(20, quick=2)
    problem = problems.rankings(bench, tests)
    sources = [problems.new_source(bench, "ranking.cpp") for _ in range(students)]
    work = f"{students} new C++ submissions on {tests} tests, two cores, cold cache"
    mine, theirs, absent = _beside_peers(bench, problem, lambda: sources, repetitions=1)
    for name, seconds in theirs.items():
        target = 1 / 3 if seconds == min(theirs.values()) else None
        yield compare(f"{work}; {name}", mine, seconds, target)
    yield from _unmatched(work, mine, absent)


def _beside_peers(
    bench: Bench, problem: Problem, sources: Callable[[], list[Path]], repetitions: int
) -> tuple[float, dict[str, float], dict[str, str]]:
    """Our time, each peer's, and why a peer has none."""
    working, absent = peers.available(bench)

    def turn(judge: peers.Peer) -> float:
        return judge(problem, sources())

    judges: list[peers.Peer] = [partial(ours.judge, bench, jobs=2), *working.values()]
    bench.settle()
    mine, *theirs = in_turn(repetitions, *(partial(turn, judge) for judge in judges))
    return mine, dict(zip(working, theirs, strict=True)), absent


def _unmatched(work: str, mine: float, absent: dict[str, str]) -> Iterator[Row]:
    for name, reason in absent.items():
        yield Row(f"{work}; {name}", duration(mine), result=f"{name} {reason}")
