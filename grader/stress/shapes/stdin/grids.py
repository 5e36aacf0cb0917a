"""Invariants of a grid of characters or a matrix of numbers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grader.stress.shapes.stdin.grammar import InputField, Repetition, RowList
from grader.stress.shapes.stdin.invariants import Invariant
from grader.stress.shapes.stdin.numbers import DrawStyle

Cells = list[list[Any]]

_MOST_SYMBOLS = 12
_MOST_STUDIED = 10_000  # Cells of one grid.


@dataclass(frozen=True)
class GridFields:
    """Where a grid's cells are: in the characters of `field`, or in the lists of `inner`."""

    field: InputField
    inner: Repetition | None = None

    def read(self, found: RowList) -> Cells:
        if self.inner is None:
            return [list(row[self.field]) for row in found.rows]
        return [[cell[self.field] for cell in row[self.inner]] for row in found.rows]

    def write(self, found: RowList, cells: Cells) -> None:
        for row, values in zip(found.rows, cells, strict=True):
            if self.inner is None:
                row[self.field] = "".join(values)
            else:
                for cell, value in zip(row[self.inner], values, strict=True):
                    cell[self.field] = value


@dataclass(eq=False)
class GridPattern(Invariant):
    """What holds for the cells of every grid.

    `marks` gives the least and the most times that a symbol may occur, as once for a start."""

    grid: GridFields
    is_symmetric: bool
    diagonal: Any
    border: Any
    corners: tuple[Any, Any]  # The first cell and the last.
    marks: dict[Any, tuple[int, int | None]]
    fillers: Sequence[Any]
    distinct: range | None  # The values to draw from, if no two cells are equal.

    def _fixed(self, cells: Cells) -> dict[tuple[int, int], Any]:
        fixed = {}
        for y, row in enumerate(cells):
            if self.diagonal is not None and y < len(row):
                fixed[y, y] = self.diagonal
            if self.border is not None and row:
                edge = range(len(row)) if y in (0, len(cells) - 1) else (0, len(row) - 1)
                fixed.update({(y, x): self.border for x in edge})
        if cells and cells[0] and cells[-1]:
            places = ((0, 0), (len(cells) - 1, len(cells[-1]) - 1))
            fixed.update({p: c for p, c in zip(places, self.corners, strict=True) if c is not None})
        return fixed

    def holds(self, found: RowList) -> bool:
        if not found.whole:
            return True
        cells = self.grid.read(found)
        counts = Counter(cell for row in cells for cell in row)
        return (
            (not self.is_symmetric or _is_symmetric(cells))
            and (self.distinct is None or len(counts) == counts.total())
            and all(cells[y][x] == value for (y, x), value in self._fixed(cells).items())
            and all(
                least <= counts[mark] <= (counts[mark] if most is None else most)
                for mark, (least, most) in self.marks.items()
            )
        )

    def arrange(self, found: RowList, style: DrawStyle) -> None:
        cells = self.grid.read(found)
        fixed = self._fixed(cells)
        free = [(y, x) for y, row in enumerate(cells) for x in range(len(row))]
        if self.distinct is not None and len(self.distinct) >= len(free):
            values = self.distinct[: len(free) * style.rng.choice((1, 3))]
            for (y, x), value in zip(free, style.rng.sample(values, len(free)), strict=True):
                cells[y][x] = value
        free = [place for place in free if place not in fixed]
        style.rng.shuffle(free)
        for y, x in free:
            if self.fillers and self.marks.get(cells[y][x], (0, None))[1] is not None:
                cells[y][x] = style.rng.choice(self.fillers)
        for (y, x), value in fixed.items():
            cells[y][x] = value
        for mark, (least, most) in self.marks.items():
            wanted = least if most is None else style.between(least, most)
            for _ in range(min(len(free), wanted - sum(row.count(mark) for row in cells))):
                y, x = free.pop()
                cells[y][x] = mark
        if self.is_symmetric and _is_square(cells):
            cells = [
                [cells[min(y, x)][max(y, x)] for x in range(len(cells))] for y in range(len(cells))
            ]
        self.grid.write(found, cells)


@dataclass(eq=False)
class NonZeroCorners(Invariant):
    """A matrix neither starts nor ends with 0, which may be a wall on a path between the two."""

    grid: GridFields

    def holds(self, found: RowList) -> bool:
        cells = self.grid.read(found) if found.whole else []
        return not cells or 0 not in (*cells[0][:1], *cells[-1][-1:])


def _is_square(cells: Cells) -> bool:
    return all(len(row) == len(cells) for row in cells)


def _is_symmetric(cells: Cells) -> bool:
    return _is_square(cells) and cells == [list(column) for column in zip(*cells, strict=True)]


def _only(values: Sequence[Any], least: int) -> Any:
    return values[0] if len(values) >= least and len(set(values)) == 1 else None


def grid_invariants(grid: GridFields, lists: Sequence[RowList]) -> Iterator[Invariant]:
    """Yield what all these grids have in common, if it is anything."""
    grids = [grid.read(found) for found in lists if found.whole and found.rows]
    grids = [cells for cells in grids if all(cells) and sum(map(len, cells)) <= _MOST_STUDIED]
    counts = [Counter(cell for row in cells for cell in row) for cells in grids]
    totals: Counter[Any] = Counter()
    for count in counts:
        totals.update(count)
    if len(totals) < 2:
        return
    if sum(0 in count for count in counts) >= 3 and all(map(NonZeroCorners(grid).holds, lists)):
        yield NonZeroCorners(grid)
    are_square = all(map(_is_square, grids))
    is_tall = any(len(cells) > 2 for cells in grids)
    diagonal = [row[y] for cells in grids for y, row in enumerate(cells)] if are_square else []
    sides = [cell for cells in grids for row in cells for cell in (row[0], row[-1])]
    sides += [cell for cells in grids for cell in (*cells[0], *cells[-1])]
    marks = _marks(counts, totals) if len(totals) <= _MOST_SYMBOLS and len(grids) > 1 else {}
    is_distinct = all(len(count) == count.total() for count in counts) and totals.total() >= 12
    are_integers = all(isinstance(cell, int) for cell in totals)
    is_board = is_tall and len(totals) <= _MOST_SYMBOLS
    pattern = GridPattern(
        grid,
        is_symmetric=is_tall and all(map(_is_symmetric, grids)),
        diagonal=_only(diagonal, 4),
        border=_only(sides, 12) if is_tall else None,
        corners=(
            _only([cells[0][0] for cells in grids], 3) if is_board else None,
            _only([cells[-1][-1] for cells in grids], 3) if is_board else None,
        ),
        marks=marks,
        fillers=[cell for cell in sorted(totals) if marks.get(cell, (0, None))[1] is None],
        distinct=range(min(totals), max(totals) + 1)[: 1 << 40]
        if is_distinct and are_integers
        else None,
    )
    fixed = (pattern.diagonal, pattern.border, *pattern.corners, pattern.distinct)
    has_any = pattern.is_symmetric or marks or any(value is not None for value in fixed)
    if has_any and all(map(pattern.holds, lists)):
        yield pattern


def _marks(
    counts: Sequence[Counter[Any]], totals: Counter[Any]
) -> dict[Any, tuple[int, int | None]]:
    marks: dict[Any, tuple[int, int | None]] = {}
    for symbol in sorted(totals):
        times = [count[symbol] for count in counts]
        if min(times) == max(times) <= 2 or (max(times) == 1 and totals[symbol] >= 4):
            marks[symbol] = (min(times), max(times))
        elif min(times) and len(counts) >= 6:
            marks[symbol] = (1, None)
    return marks
