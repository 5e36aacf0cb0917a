"""Temporary problems, and the sources that solve them."""

import random
import subprocess
import tempfile
import uuid
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.bench import CHECKOUT, Bench

TIME_LIMIT_S = 10
MEMORY_MIB = 512
PROGRAMS = CHECKOUT / "benchmarks/programs"
DIGITS = 6  # of each number that numbers.c prints


@dataclass(frozen=True)
class Problem:
    folder: Path
    inputs: list[Path]


def write(
    bench: Bench,
    tests: Iterable[tuple[bytes, bytes]],
    time_limit: float = TIME_LIMIT_S,
    output_mib: int = 256,
) -> Problem:
    folder = Path(tempfile.mkdtemp(dir=bench.folder), "problem")
    (folder / "data/secret").mkdir(parents=True)
    (folder / "problem.yaml").write_text(
        "problem_format_version: 2025-09\nname: Benchmark\n"
        f"limits: {{time_limit: {time_limit}, memory: {MEMORY_MIB}, output: {output_mib}}}\n"
    )
    inputs = []
    for number, (given, answer) in enumerate(tests):
        inputs.append(folder / f"data/secret/{number:05}.in")
        inputs[-1].write_bytes(given)
        inputs[-1].with_suffix(".ans").write_bytes(answer)
    return Problem(folder, inputs)


def new_source(bench: Bench, program: str, prefix: str = "") -> Path:
    """Differs from every other in its code, not just in a comment, so no cache can hold it."""
    mark = uuid.uuid4().hex
    source = (bench.folder / f"s{mark}").with_suffix(Path(program).suffix)
    source.write_text(f'{prefix}{(PROGRAMS / program).read_text()}const char *mark = "{mark}";\n')
    return source


def sums(bench: Bench, count: int) -> Problem:
    """For sum.c. The tests all differ, since problemtools runs equal ones only once."""
    return write(bench, ((b"%d 7\n" % n, b"%d\n" % (n + 7)) for n in range(count)))


def rankings(bench: Bench, count: int) -> Problem:
    """For ranking.cpp."""
    return write(bench, map(_ranking, range(count)))


def _ranking(seed: int) -> tuple[bytes, bytes]:
    draw = random.Random(seed)
    entries = [(f"team{draw.randrange(50)}", draw.randint(1, 100)) for _ in range(200)]
    totals: Counter[str] = Counter()
    for name, points in entries:
        totals[name] += points
    ranked = sorted(totals.items(), key=lambda entry: (-entry[1], entry[0]))
    given = f"{len(entries)}\n" + "".join(f"{name} {points}\n" for name, points in entries)
    answer = f"{len(set(totals.values()))}\n" + "".join(f"{n} {total}\n" for n, total in ranked)
    return given.encode(), answer.encode()


def numbers_source(bench: Bench, separator: str) -> Path:
    escaped = separator.encode("unicode_escape").decode()
    return new_source(bench, "numbers.c", f'#define SEPARATOR "{escaped}"\n')


def numbers(bench: Bench, reference: Path, count: int, size: int, separator: str) -> Problem:
    """For numbers.c, which prints `size` bytes a test when it uses this separator."""
    inputs = (b"%d %d\n" % (size // (DIGITS + len(separator)), seed) for seed in range(count))
    return write(bench, ((given, answer_of(reference, given)) for given in inputs))


def answer_of(program: Path, given: bytes) -> bytes:
    return subprocess.run([program], input=given, capture_output=True, check=True).stdout
