"""The grammar of tests that are few and long, as when one file holds all of a contest's cases.

The start of such a file shows neither its sentinel nor many cases. So it is cut into its cases,
and the values are learnt from short tests that are made of those."""

import codecs
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, cycle, islice
from typing import NamedTuple

from grader.model.limits import KIB
from grader.stress.shapes.stdin.case_layouts import CaseFile, CaseLayout, ranked_layouts
from grader.stress.shapes.stdin.grammar import FieldTerm, Sentinel, same
from grader.stress.shapes.stdin.outline_search import SAMPLE_LINES, is_usual_sentinel
from grader.stress.shapes.stdin.outlines import AnyLine, LineLoop, Outline
from grader.stress.shapes.stdin.tokens import is_count, kind_of

_MOST_FILES, _FEWEST_CASES, _MOST_CASES = 4, 3, 300
_MOST_TRIED, _START_BYTES = 3, 32 * KIB
_TELLING_COUNT = 10  # Some layout may give a smaller number of cases by chance.
_CASES_IN_A_TEST = (1, 2, 1, 3, 1, 4)


class OutlinedTests(NamedTuple):
    """An outline, and the tests to learn its values from, sorted by size."""

    outline: Outline
    tests: Sequence[bytes]


class _Frame(NamedTuple):
    """What stands around the cases: their number before them, a sentinel after them, or nothing."""

    is_counted: bool = False
    sentinel: bytes = b""

    def inside(self, lines: Sequence[bytes]) -> CaseFile:
        if self.is_counted:
            return CaseFile(lines[1:], int(lines[0]))
        return CaseFile(lines[:-1] if self.sentinel else lines)

    def around(self, cases: Sequence[bytes]) -> bytes:
        return b"".join([b"%d\n" % len(cases) if self.is_counted else b"", *cases, self.sentinel])

    def outline(self, case: Outline) -> Outline:
        line = AnyLine()
        if self.is_counted:
            return line, LineLoop(case, same(line.fields[0]), 0)
        if self.sentinel:
            return LineLoop(case, Sentinel(tuple(self.sentinel.decode().split())), 0), line
        return (LineLoop(case, None, 0),)


def find_cases(tests: Sequence[bytes]) -> Iterator[OutlinedTests]:
    """Yield the ways to read tests that are sorted by size as lists of cases."""
    if not (texts := [lines for lines in map(_lines, tests[:_MOST_FILES]) if len(lines) > 1]):
        return
    for frame in _frames(texts):
        files = [frame.inside(lines) for lines in texts]
        fewest = max(_FEWEST_CASES, len(files) + 1)
        # A long test may be a single case. A short one would fit many layouts as that.
        may_be_single = frame == _Frame() and max(map(len, texts)) > SAMPLE_LINES
        if not (found := _best_fit(files, 1 if may_be_single else fewest)):
            continue
        layout, cases = found
        outline = frame.outline(_outline(layout))
        if len(cases) < fewest:
            if len(cases) == len(files) and any(block.counts for block in layout):
                yield OutlinedTests(_outline(layout), tests)
        elif len(layout) > 1 or all(map(_counts_itself, cases)):
            yield OutlinedTests(outline, _short_tests(cases, frame))
        elif frame.sentinel:
            # These lines may be one list, whose invariants only its starts would keep.
            yield OutlinedTests(outline, [frame.around(_start(file.lines)) for file in files])
        elif len({*map(_columns, cases)}) == 1:  # No line is a heading.
            yield OutlinedTests(outline, tests)


def _best_fit(files: Sequence[CaseFile], fewest: int) -> tuple[CaseLayout, list[bytes]] | None:
    for layout in ranked_layouts(files, fewest)[:_MOST_TRIED]:
        with suppress(ValueError, LookupError):
            return layout, [case for file in files for case in _cases(file, layout)]
    return None


def _lines(test: bytes) -> list[bytes]:
    """Split a test into its lines, each with the blank ones that follow it."""
    lines: list[bytes] = []
    for line in test.removeprefix(codecs.BOM_UTF8).rstrip(b"\x1a \t\r\n").splitlines():
        if line.decode(errors="replace").strip():
            lines.append(line + b"\n")
        elif lines and not lines[-1].endswith(b"\n\n"):
            lines[-1] += b"\n"
    return lines


def _frames(texts: Sequence[Sequence[bytes]]) -> Iterator[_Frame]:
    """Yield the frames that all the tests allow, the likeliest first."""
    firsts = [lines[0].decode(errors="replace").strip() for lines in texts]
    may_be_counted = all(
        is_count(first) and int(first) < len(lines)
        for first, lines in zip(firsts, texts, strict=True)
    )
    is_likely_counted = may_be_counted and max(map(int, firsts)) >= _TELLING_COUNT
    if is_likely_counted:
        yield _Frame(is_counted=True)
    last, *others = {tuple(lines[-1].decode(errors="replace").split()) for lines in texts}
    if not others and is_usual_sentinel(last):
        yield _Frame(sentinel=texts[0][-1])
    if may_be_counted and not is_likely_counted:
        yield _Frame(is_counted=True)
    yield _Frame()


def _counts_itself(line: bytes) -> bool:
    first, *others = line.split()
    return first == b"%d" % len(others)


def _columns(line: bytes) -> tuple[bool, ...]:
    """Tell, for each token, whether it is a number."""
    return tuple(bool(kind_of(token)) for token in line.decode(errors="replace").split())


def _start(lines: Sequence[bytes]) -> Sequence[bytes]:
    sizes = accumulate(map(len, lines))
    return lines[: max(_FEWEST_CASES, sum(size <= _START_BYTES for size in sizes))]


def _cases(file: CaseFile, layout: CaseLayout) -> list[bytes]:
    """Return some of a file's cases, or raise if the layout does not fit all of them."""
    if len(layout) == 1 and file.stated in (None, len(file.lines)):
        return [*file.lines[:: 1 + len(file.lines) // _MOST_CASES]]
    spans = [(starts[0], starts[-1]) for starts in file.cases(layout)]
    chosen = spans[:: 1 + len(spans) // _MOST_CASES]
    return [b"".join(file.lines[start:end]) for start, end in chosen]


def _short_tests(cases: Sequence[bytes], frame: _Frame) -> list[bytes]:
    """Group cases of about the same size, since only the start of a long test is read."""
    left, rng, tests = iter(sorted(cases, key=len)), random.Random(0), []
    for count in cycle(_CASES_IN_A_TEST):
        if not (some := [*islice(left, count)]):
            break
        tests.append(frame.around(rng.sample(some, len(some))))
    return sorted(tests, key=len)


def _outline(layout: CaseLayout) -> Outline:
    lines = [AnyLine() for _ in layout]
    items: list[AnyLine | LineLoop] = []
    for line, block in zip(lines, layout, strict=True):
        if fields := tuple(lines[n].fields[column] for n, column in block.counts):
            count = FieldTerm("same" if len(fields) == 1 else "product", fields, block.offset)
            items.append(LineLoop(tuple(AnyLine() for _ in range(block.height)), count, 0))
        else:
            items.append(line)
    return tuple(items)
