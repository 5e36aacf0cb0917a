"""Building blocks for problems on grids."""

from __future__ import annotations

from ._randomness import Random


def lattice_path(rng: Random, rows: int, columns: int) -> list[tuple[int, int]]:
    """Return the (row, column) cells of a walk from top left to bottom right, counted from 0.

    Each step goes right or down, and all such walks are equally likely.
    """
    if rows < 1 or columns < 1:
        raise ValueError(f"a {rows} by {columns} grid has no cells")
    row = column = 0
    cells = [(row, column)]
    for down, right in rng.shuffled([(0, 1)] * (columns - 1) + [(1, 0)] * (rows - 1)):
        row += down
        column += right
        cells.append((row, column))
    return cells
