"""Classes of small programs, where building and starting runtimes is all the work."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import coursework, ours, peers
from benchmarks.bench import Bench
from benchmarks.coursework import TESTS, grade, handed_in
from benchmarks.problems import Problem
from benchmarks.table import Row, compare, duration
from benchmarks.timing import Failure, in_turn, run


def c_class(bench: Bench) -> Iterator[Row]:
    yield from _beside_a_loop(bench, "median.c", 100, "gcc -O2 -w median.c", "./a.out", 1.0)


def cpp_class(bench: Bench) -> Iterator[Row]:
    yield from _beside_a_loop(bench, "median.cpp", 20, "g++ -O2 median.cpp", "./a.out", 0.5)


def java_class(bench: Bench) -> Iterator[Row]:
    yield from _beside_a_loop(bench, "Main.java", 16, "javac Main.java", "java Main", 0.4)


def python_class(bench: Bench) -> Iterator[Row]:
    start, few, more = f"{python(bench)} median.py", 5, bench.size(500, quick=5)
    small, large = coursework.medians(bench, few), coursework.medians(bench, few + more)
    [source] = handed_in(bench, "median.py.txt", 1)
    bench.settle()
    ours.judge(bench, small, [source])
    judge = partial(ours.judge, bench, sources=[source])
    bare = partial(coursework.bare_loop, bench, sources=[source], build=":", start=start)
    times = in_turn(
        bench.repetitions(3), *(partial(f, p) for f in (judge, bare) for p in (large, small))
    )
    mine, theirs = (times[0] - times[1]) / more, (times[2] - times[3]) / more
    yield compare("one more Python test; a bare start", mine, theirs, 0.25)
    yield from _beside_a_loop(bench, "median.py.txt", 40, ":", start, None)


def rerun(bench: Bench) -> Iterator[Row]:
    problem, count = coursework.medians(bench), bench.size(300, quick=3)
    grade(bench, problem.folder, handed_in(bench, "median.c", 3))
    sources = handed_in(bench, "median.c", count)
    bench.settle()
    first = grade(bench, problem.folder, sources)

    def after_one_edit() -> float:
        sources[0].write_text(coursework.text_of("median.c"))
        return grade(bench, problem.folder, sources)

    [same] = in_turn(bench.repetitions(5), partial(grade, bench, problem.folder, sources))
    [edited] = in_turn(bench.repetitions(3), after_one_edit)
    yield compare(
        f"{count} C programs again, with nothing changed; the first run", same, first, 0.05
    )
    yield compare("the same with one source changed; the first run", edited, first)


def python(bench: Bench) -> str:
    """The interpreter that grader runs programs with, past any shim or virtual environment."""
    return run(
        bench, ["python3", "-I", "-c", "import sys; print(sys._base_executable)"]
    ).stdout.strip()


def _beside_a_loop(
    bench: Bench, program: str, students: int, build: str, start: str, target: float | None
) -> Iterator[Row]:
    problem, count = coursework.medians(bench), bench.size(students, quick=2)
    fresh = partial(handed_in, bench, program, count)
    work = f"{count} new {_NAMES[Path(program.removesuffix('.txt')).suffix]} programs"
    bench.settle()
    cold = grade(bench, problem.folder, fresh())
    mine, bare = in_turn(
        bench.repetitions(5),
        lambda: grade(bench, problem.folder, fresh()),
        lambda: coursework.bare_loop(bench, problem, fresh(), build, start),
    )
    yield compare(f"{work} on {TESTS} tests, `grader class`; bare loop", mine, bare, target)
    yield compare("the same as the first class, cold cache; bare loop", cold, bare)
    yield from _beside_peers(bench, problem, fresh, work, mine)


_NAMES = {".c": "C", ".cpp": "C++", ".java": "Java", ".py": "Python"}


def _beside_peers(
    bench: Bench, problem: Problem, fresh: Callable[[], list[Path]], work: str, mine: float
) -> Iterator[Row]:
    working, absent = peers.available(bench)
    for name, judge in working.items():
        sources = []
        for number, source in enumerate(fresh()):  # The peers take files, whose names must differ.
            sources.append(source.rename(source.with_stem(f"s{number}")))
            if source.suffix == ".java":
                sources[-1].write_text(
                    sources[-1].read_text().replace("class Main", f"class s{number}")
                )
        try:
            yield compare(f"{work}; {name}", mine, judge(problem, sources))
        except Failure as failure:  # as problemtools does before Java 21
            print(f"{name}: {failure}", file=sys.stderr)
            absent[name] = "cannot judge these here"
    for name, reason in absent.items():
        yield Row(f"{work}; {name}", duration(mine), result=f"{name} {reason}")
