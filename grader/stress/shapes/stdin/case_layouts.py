"""Finding where each case starts, in tests that hold many.

A layout must fit its files from the first line to the last. Of those that do, the best is the one
that describes a sample of the lines in the fewest bits."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, islice
from math import log2
from typing import NamedTuple

from grader.stress.shapes.stdin.tokens import is_count, kind_of

_MOST_BLOCKS, _MOST_LISTS, _MOST_HEADING_FIELDS = 6, 3, 6
_MOST_HEIGHT = 12  # Of counted cases that all have as many lines, such as a board.
_MOST_STEPS, _MOST_LAYOUTS = 150_000, 40
_FIRST_CASES = 300  # A layout is ranked on so many of a file's.
_SAMPLE, _COLUMNS = 120, 3
_SYMBOL_BITS, _BLOCK_BITS = 4, 4

Cell = tuple[int, int]  # A block of one line, and a column of that line.


class CaseBlock(NamedTuple):
    """Lines of a case: one line or, with `counts`, as many rows as the product of those fields."""

    counts: tuple[Cell, ...] = ()
    offset: int = 0
    height: int = 1  # The lines in a row.

    @property
    def is_unusual(self) -> bool:
        return len(self.counts) > 1 or self.offset != 0 or self.height > 1


CaseLayout = tuple[CaseBlock, ...]


class CaseFile:
    """The lines of a test that hold its cases. `stated` is their number, if the test gives it."""

    def __init__(self, lines: Sequence[bytes], stated: int | None = None) -> None:
        self.lines, self.stated = lines, stated
        self._tokens: dict[int, list[str]] = {}

    def tokens(self, at: int) -> list[str]:
        if at not in self._tokens:
            self._tokens[at] = self.lines[at].decode(errors="surrogateescape").split()
        return self._tokens[at]

    def cases(self, layout: CaseLayout) -> Iterator[list[int]]:
        """Yield where each block of a case starts, and where the case ends. Raise ValueError or
        LookupError as soon as the layout does not fit."""
        at, count, widths = 0, 0, dict[int, int]()
        while at < len(self.lines):
            starts = self.case_at(at, layout)
            for block, _ in (cell for each in layout for cell in each.counts):
                width = len(self.tokens(starts[block]))
                if widths.setdefault(block, width) != width:
                    raise ValueError
            yield starts
            at, count = starts[-1], count + 1
        if self.stated not in (None, count):
            raise ValueError

    def case_at(self, at: int, layout: CaseLayout) -> list[int]:
        starts = [at]
        for counts, offset, height in layout:
            rows = 1
            for block, column in counts:
                rows *= int(self.tokens(starts[block])[column])
            at += (rows + offset) * height
            if rows + offset < 0 or at > len(self.lines):
                raise ValueError
            starts.append(at)
        return starts


def ranked_layouts(files: Sequence[CaseFile], fewest_cases: int) -> list[CaseLayout]:
    """Return the layouts that fit the start of each file and find so many cases, the best first."""
    fitting: dict[CaseLayout, list[list[list[int]]]] = {}
    steps = 0
    for layout in _layouts(files[0]):
        found: list[list[list[int]]] = [[] for _ in files]
        try:
            for cases, file in zip(found, files, strict=True):
                cases.extend(islice(file.cases(layout), _FIRST_CASES))
        except (ValueError, LookupError):
            pass
        else:
            if sum(map(len, found)) >= fewest_cases:
                fitting[layout] = found
        steps += len(layout) * (2 + sum(map(len, found)))
        if steps > _MOST_STEPS or len(fitting) == _MOST_LAYOUTS:
            break
    if not fitting:
        return []
    ends = [min(found[n][-1][-1] for found in fitting.values()) for n in range(len(files))]
    sample = [_sample(file, end, len(files)) for file, end in zip(files, ends, strict=True)]
    return sorted(fitting, key=lambda layout: _bits(layout, files, fitting[layout], sample))


def _layouts(file: CaseFile) -> Iterator[CaseLayout]:
    """Yield the layouts that the file's first case allows, the shortest first."""
    if file.stated and _MOST_BLOCKS < (height := len(file.lines) // file.stated) <= _MOST_HEIGHT:
        yield (CaseBlock(),) * height
    level: list[CaseLayout] = [(CaseBlock(),)]
    for layout in level:
        try:
            starts = file.case_at(0, layout)
        except ValueError:
            continue
        yield layout
        if len(layout) < _MOST_BLOCKS:
            level += [(*layout, block) for block in _next_blocks(file, layout, starts)]


def _next_blocks(file: CaseFile, layout: CaseLayout, starts: Sequence[int]) -> Iterator[CaseBlock]:
    yield CaseBlock()
    if sum(bool(block.counts) for block in layout) == _MOST_LISTS:
        return
    headings = {n: file.tokens(starts[n]) for n, block in enumerate(layout) if not block.counts}
    cells = [
        (n, column)
        for n, tokens in headings.items()
        if len(tokens) <= _MOST_HEADING_FIELDS
        for column, token in enumerate(tokens)
        if is_count(token)
    ]
    # A later list is counted by the first line, or by the line just before it.
    cells = [cell for cell in cells if cell[0] in (0, len(layout) - 1)]
    yield from (CaseBlock((cell,)) for cell in cells)
    if len(layout) <= 3 and not any(block.is_unusual for block in layout):
        yield from (CaseBlock((cell,), offset=-1) for cell in cells)
        yield from (CaseBlock((cell,), height=height) for cell in cells for height in (2, 3))
        yield from map(CaseBlock, combinations(cells[:3], 2))


def _sample(file: CaseFile, end: int, files: int) -> list[int]:
    """Choose lines before `end`: the first, some from all over, and some of a new width."""
    count = 10 + _SAMPLE // files
    starts = range(1, min(end, 200 * count))
    changes = (at for at in starts if file.lines[at].count(b" ") != file.lines[at - 1].count(b" "))
    spread = range(0, end, (end // count) | 1)
    return sorted({*range(min(end, count)), *spread, *islice(changes, count)})


class _PlacedLine(NamedTuple):
    """A line, and the counts that its case has given so far."""

    tokens: Sequence[str]
    counts: dict[Cell, int]


def _bits(
    layout: CaseLayout,
    files: Sequence[CaseFile],
    cases: Sequence[Sequence[Sequence[int]]],
    sample: Sequence[Sequence[int]],
) -> float:
    places: dict[tuple[int, int], list[_PlacedLine]] = defaultdict(list)
    for file, own, lines in zip(files, cases, sample, strict=True):
        for at in lines:
            starts = own[bisect_right(own, at, key=lambda starts: starts[0]) - 1]
            block = bisect_right(starts, at) - 1
            counts = {
                (n, column): int(token)
                for n in range(block)
                if not layout[n].counts
                for column, token in enumerate(file.tokens(starts[n])[:_COLUMNS])
                if is_count(token)
            }
            place = block, (at - starts[block]) % layout[block].height
            places[place].append(_PlacedLine(file.tokens(at), counts))
    return _BLOCK_BITS * len(layout) + sum(
        _width_bits(lines) + sum(_column_bits(lines, column) for column in range(_COLUMNS))
        for lines in places.values()
    )


def _shared_counts(lines: Sequence[_PlacedLine]) -> Iterator[list[int]]:
    for cell in lines[0].counts:
        if all(cell in line.counts for line in lines):
            yield [line.counts[cell] for line in lines]


def _width_bits(lines: Sequence[_PlacedLine]) -> float:
    widths, counts = [_width(line.tokens) for line in lines], [*_shared_counts(lines)]
    if all(is_count(line.tokens[0]) for line in lines):
        counts.append([int(line.tokens[0]) for line in lines])
    left = (
        [width - group * count for width, count in zip(widths, column, strict=True)]
        for column in counts
        for group in (1, 2, 3)
    )
    return min(map(_entropy, [widths, *left]))


def _width(tokens: Sequence[str]) -> int:
    """Count a line's tokens, or the characters of a lone word, which may be a grid's row."""
    return len(tokens[0]) if len(tokens) == 1 and not kind_of(tokens[0]) else len(tokens)


def _column_bits(lines: Sequence[_PlacedLine], column: int) -> float:
    """Price a column's tokens. Numbers that a count bounds, such as vertices, cost less."""
    if not (lines := [line for line in lines if len(line.tokens) > column]):
        return 0
    tokens = [line.tokens[column] for line in lines]
    bits = _entropy([*map(_sort_of, tokens)])
    if all(map(is_count, tokens)):
        values = [*map(int, tokens)]
        low_bits = sum(max(value.bit_length() - 1, 0) for value in values)
        for limits in _shared_counts(lines):
            if all(value <= limit for value, limit in zip(values, limits, strict=True)):
                bits = min(bits, sum(log2(limit + 1) for limit in limits) - low_bits + _SYMBOL_BITS)
    return bits


def _sort_of(token: str) -> Hashable:
    if is_count(token):
        return int(token).bit_length()
    return kind_of(token), token[0].isalpha(), token[0].isupper()


def _entropy(symbols: Sequence[Hashable]) -> float:
    return sum(_SYMBOL_BITS + n * log2(len(symbols) / n) for n in Counter(symbols).values())
