"""Boards for Penalidade. plan.yaml says which mistake each test is for."""

from __future__ import annotations

from collections.abc import Sequence

from generators import Random, generate, lattice_path

Board = list[list[int]]

WALL = 0
MAX_VALUE = 10**6
MOST_TWOS = 2**19
MOST_FIVES = 5**8
# Cells that add nothing to the penalty, and cells that add at least five twos and five fives.
FREE = (1, 3, 7, 9)
DEAR = (100_000, 200_000, 300_000, 400_000, 500_000, 700_000, 800_000, MAX_VALUE)


def filled(rng: Random, n: int, value: int) -> Board:
    """The same value everywhere."""
    return as_input([[value] * n for _ in range(n)])


def uniform(rng: Random, n: int, high: int = MAX_VALUE, step: int = 1, walls: float = 0) -> Board:
    """Random multiples of `step`, with about the given share of walls."""
    board = random_board(rng, n, range(step, high + 1, step))
    scatter_walls(rng, board, walls)
    return as_input(board)


def free(rng: Random, n: int) -> Board:
    """No factor of two or five anywhere, so every partial result is 0."""
    return as_input(random_board(rng, n, FREE))


def speckled(rng: Random, n: int, walls: float = 0) -> Board:
    """Enough free cells to wind across the board, but too few to cross it going right and down."""
    board = random_board(rng, n, (*FREE, 1, 100, 1000, MAX_VALUE))
    board[0][0], board[-1][-1] = rng.choices(2, DEAR)
    scatter_walls(rng, board, walls)
    return as_input(board)


def rivals(rng: Random, n: int, winner: int, walls: float = 0) -> Board:
    """Cells poor in twos are rich in fives, so the best paths for the two primes part ways.

    The `winner` (2 or 5) decides the answer, but only thanks to a band across the middle that
    charges the other prime. Seen from either end, the other prime looks the better bet.
    """
    if winner not in (2, 5):
        raise ValueError("winner must be 2 or 5")
    loser = 10 // winner
    exponents = ((0, 4), (1, 3), (2, 1), (2, 2), (3, 0), (4, 0), (3, 1), (5, 0))
    board = random_board(rng, n, [winner**a * loser**b for a, b in exponents])
    toll = loser**8
    half_width = n // 4
    for r, row in enumerate(board):
        band = range(max(0, n - 1 - r - half_width), min(n, n - r + half_width))
        row[band.start : band.stop] = [toll] * len(band)
    scatter_walls(rng, board, walls)
    return as_input(board)


def detour(rng: Random, n: int, flip: bool = False) -> Board:
    """The best path pays dearly at both ends to go free along the left and bottom edges."""
    board = random_board(rng, n, (10, 20, 30, 50))
    gate = max(1, n // 20)
    edge = [(r, 0) for r in range(n)] + [(n - 1, c) for c in range(1, n)]
    # Dear cells line the edge, so that it cannot be joined cheaply halfway.
    for i in range(1, n - 1):
        board[i][1] = board[n - 2][i] = MAX_VALUE
    paint(rng, board, edge, FREE)
    paint(rng, board, edge[1 : 1 + gate] + edge[-1 - gate : -1], (100,))
    for i in range(gate + 1):
        board[i][1] = board[n - 2][n - 1 - i] = 10
    return as_input(board, flip)


def corridor(rng: Random, n: int, twos: float, edge: bool = False, flip: bool = False) -> Board:
    """One path through solid wall: a random one, or the top and right edges.

    The share `twos` of its cells holds 2^19 and the rest 5^8, the largest exponents there are.
    """
    board = [[WALL] * n for _ in range(n)]
    if edge:
        path = [(0, c) for c in range(n)] + [(r, n - 1) for r in range(1, n)]
    else:
        path = lattice_path(rng, n, n)
    count = round(twos * len(path))
    for index, (r, c) in enumerate(rng.shuffled(path)):
        board[r][c] = MOST_TWOS if index < count else MOST_FIVES
    return as_input(board, flip)


def dead_ends(rng: Random, n: int, fill: int = 1, flip: bool = False) -> Board:
    """One dear path between two open regions full of `fill`.

    Walls stand only above and below the path. So the upper region has ways in but none out, and
    the lower one has ways out but none in: a search gets lost from whichever end it starts.
    """
    board = [[fill] * n for _ in range(n)]
    path = lattice_path(rng, n, n)
    for r, c in path:
        board[max(r - 1, 0)][c] = board[min(r + 1, n - 1)][c] = WALL
    paint(rng, board, path, DEAR)
    return as_input(board, flip)


def cut_off(rng: Random, n: int, rooms: int) -> Board:
    """A dear board with free rooms, each walled on top and on the left so that nothing enters."""
    board = random_board(rng, n, DEAR)
    side = n // rooms
    if side < 4:
        raise ValueError("each room needs at least four rows of the board")
    # One room to a block. The block's first and last rows and columns stay open as streets.
    for top in range(1, rooms * side, side):
        for left in range(1, rooms * side, side):
            height, width = rng.integers(2, side // 2, side - 2)
            board[top][left : left + width] = [WALL] * width
            for row in board[top + 1 : top + height]:
                row[left : left + width] = [WALL] + [1] * (width - 1)
    return as_input(board)


def behind_wall(rng: Random, n: int, flip: bool = False) -> Board:
    """Two free lanes round the edge, each spoilt by one wall, and the dearest centre possible.

    The walls are high in the first column and low in the last, so that stepping off the right
    edge into the next row would also get past them.
    """
    if n < 9:
        raise ValueError("n must be at least 9")
    board = [[MAX_VALUE] * n for _ in range(n)]
    for inset, values in enumerate((FREE, (WALL,))):
        for i in range(inset, n - inset):
            ring = [(inset, i), (i, inset), (n - 1 - inset, i), (i, n - 1 - inset)]
            paint(rng, board, ring, values)
    doors = [(1, 1), (1, 2), (n - 2, n - 3), (n - 2, n - 2)]
    paint(rng, board, doors, (MAX_VALUE,))
    board[n // 3][0] = board[n - 1 - n // 3][-1] = WALL
    return as_input(board, flip)


def random_board(rng: Random, n: int, values: Sequence[int]) -> Board:
    return [rng.choices(n, values) for _ in range(n)]


def paint(rng: Random, board: Board, cells: list[tuple[int, int]], values: Sequence[int]) -> None:
    for r, c in cells:
        board[r][c] = rng.choice(values)


def scatter_walls(rng: Random, board: Board, share: float) -> None:
    """Drop walls at random, sparing one path so that the board can still be crossed."""
    n = len(board)
    spared = {r * n + c for r, c in lattice_path(rng, n, n)}
    for cell in rng.integers(round(share * n * n), 0, n * n - 1):
        if cell not in spared:
            board[cell // n][cell % n] = WALL


def as_input(board: Board, flip: bool = False) -> Board:
    """Put N before the board. `flip` swaps rows with columns, which keeps the answer."""
    return [[len(board)], *(map(list, zip(*board)) if flip else board)]


if __name__ == "__main__":
    generate(
        filled, uniform, free, speckled, rivals, detour, corridor, dead_ends, cut_off, behind_wall
    )
