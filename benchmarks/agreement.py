"""Judges sources with every speed-up and with none, on all tests, and lists those that differ."""

import argparse
import os
import re
import statistics
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import grader
from grader.model.results import Result

_TEMPORARY = re.compile(r"\S*/cc\w{6}\.o")  # gcc's name for an object, which is new each time.


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.agreement", description=__doc__)
    parser.add_argument("problem", type=Path)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("--time-limit", type=float)
    parser.add_argument("--isolation")
    options = parser.parse_args()
    judged = []
    for plain in ("", "1"):
        os.environ["GRADER_PLAIN"] = plain
        results = grader.judge_many(
            options.problem,
            options.sources,
            run_all=True,
            time_limit=options.time_limit,
            isolation=options.isolation,
        )
        judged.append([*results])
    pairs = [*zip(*judged, strict=True)]
    for quick, slow in pairs:
        for difference in _differences(quick, slow):
            print(f"{quick.path}: {difference}")
    changed = sum(_grade(quick) != _grade(slow) for quick, slow in pairs)
    print(f"Sources: {len(pairs)}. With another verdict or score: {changed}. {_figures(pairs)}")
    return int(changed > 0)


def _grade(result: Result) -> object:
    return result.verdict, result.score, [test.verdict for test in result.tests]


def _differences(quick: Result, plain: Result) -> Iterator[str]:
    """Yield what a student could see to differ: only the first test's, of all that do."""
    if (quick.verdict, quick.score) != (plain.verdict, plain.score):
        yield f"{quick.verdict} {quick.score}, but plainly {plain.verdict} {plain.score}"
    if _TEMPORARY.sub("", quick.compile_log) != _TEMPORARY.sub("", plain.compile_log):
        yield f"log {quick.compile_log[:200]!r}, but plainly {plain.compile_log[:200]!r}"
    for tests in zip(quick.tests, plain.tests, strict=False):
        one, other = ((t.verdict.value, str(t.message), t.output_digest, t.stderr) for t in tests)
        if one != other:
            yield f"{tests[0].name}: {one}, but plainly {other}"
            return


def _figures(pairs: Sequence[tuple[Result, Result]]) -> str:
    """Say by how much the accepted runs' reported time and memory are above the plain ones."""
    runs = [
        (one, other)
        for quick, plain in pairs
        for one, other in zip(quick.tests, plain.tests, strict=False)
        if one.verdict == other.verdict == "AC"
    ]
    if not runs:
        return ""
    ms = statistics.median((one.cpu_s - other.cpu_s) * 1000 for one, other in runs)
    kib = statistics.median(one.memory_kib - other.memory_kib for one, other in runs)
    return (
        f"Over {len(runs)} accepted runs, the median difference is {ms:+.1f} ms and {kib:+.0f} KiB."
    )


if __name__ == "__main__":
    sys.exit(main())
