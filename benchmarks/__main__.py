"""Runs the sections that were asked for, and prints a Markdown table."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import installation, table
from benchmarks.bench import Bench
from benchmarks.sections import (
    classroom,
    compiling,
    everyday,
    exercises,
    growth,
    running,
    steadiness,
    stress,
)
from benchmarks.table import Row
from benchmarks.timing import Failure

SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "c": everyday.c_class,
    "cpp": everyday.cpp_class,
    "java": everyday.java_class,
    "python": everyday.python_class,
    "exercises": exercises.exercises,
    "rerun": everyday.rerun,
    "small": running.small,
    "many": compiling.many,
    "header": compiling.header,
    "class": compiling.whole_class,
    "large": running.large,
    "output": running.output,
    "startup": running.startup,
    "growth": growth.growth,
    "steadiness": steadiness.steadiness,
    "stress": stress.stress,
    "classroom": classroom.classroom,
}
WITH_PEERS = {"c", "cpp", "java", "python", "many", "class"}


def main() -> int:
    options = _options()
    names = options.sections or list(SECTIONS)
    peers = None
    if WITH_PEERS.intersection(names) and not options.no_peers:
        peers = options.peers.absolute() if options.peers else installation.install()
    if options.quick:
        print("A quick run only tries the harness: its figures mean nothing.\n")
    print(table.HEADING, flush=True)
    finished = [_run(name, options.quick, peers) for name in names]
    return 0 if all(finished) else 1


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Exits 1 if a contender fails. A missed target is only reported.",
    )
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--quick", action="store_true", help="tiny sizes and one repetition")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--no-peers", action="store_true", help="leave out problemtools and DMOJ")
    peers.add_argument("--peers", type=Path, metavar="VENV", help="where they are installed")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"no such section: {', '.join(unknown)}")
    return options


def _run(name: str, quick: bool, peers: Path | None) -> bool:
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="grader-benchmark-") as folder:
        try:
            for row in SECTIONS[name](Bench(Path(folder), quick, peers)):
                print(table.line(name, row), flush=True)
        except Failure as failure:
            print(table.line(name, Row("the rest of this section", result="**error**")), flush=True)
            print(f"{name}: {failure}", file=sys.stderr)
            return False
    if not sys.stdout.isatty():  # On a terminal this would cut into the table.
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


if __name__ == "__main__":
    sys.exit(main())
