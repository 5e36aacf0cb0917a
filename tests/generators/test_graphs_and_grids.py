import heapq
from collections import Counter, defaultdict, deque
from graphlib import TopologicalSorter
from itertools import product
from math import inf

import pytest

from generators import Random, graphs, grids, trees


def both_ways(edges):
    return [*edges, *((v, u, *rest) for u, v, *rest in edges)]


def depths(start, arcs):
    after = defaultdict(list)
    for u, v in arcs:
        after[u].append(v)
    found, queue = {start: 0}, [start]
    for u in queue:
        for v in after[u]:
            if v not in found:
                found[v] = found[u] + 1
                queue.append(v)
    return found


@pytest.mark.parametrize("kind", trees.KINDS)
def test_trees_are_trees(kind):
    rng = Random(1)
    for n, first in product(range(1, 25), (0, 1)):
        edges = trees.edges(rng, n, kind, first=first)
        assert len(edges) == n - 1
        assert sorted(depths(first, both_ways(edges))) == list(range(first, first + n))
        parents = trees.parents(rng, n, kind, first=first)
        assert all(first <= parent < child for child, parent in enumerate(parents, first + 1))


@pytest.mark.parametrize(
    ("kind", "depth", "most_children"),
    [
        ("path", [899], [1]),
        ("star", [1], [899]),
        ("caterpillar", [449, 450], range(2, 10)),
        ("broom", [450], [450]),
        ("binary", [9], [2]),
        ("deep", range(270, 330), range(2, 6)),
        ("shallow", range(8, 25), range(5, 20)),
        ("spider", [30], [30]),
    ],
)
def test_trees_have_their_shape(kind, depth, most_children):
    edges = trees.edges(Random(1), 900, kind, shuffle=False)
    assert max(depths(1, edges).values()) in depth
    assert max(Counter(parent for parent, _ in edges).values()) in most_children


def test_every_labelled_tree_is_equally_likely():
    rng = Random(1)
    counts = Counter(frozenset(map(frozenset, trees.edges(rng, 4))) for _ in range(4800))
    assert len(counts) == 16
    assert all(240 < count < 360 for count in counts.values())


def possible_sizes(kind, n, directed):
    ways = 2 if directed else 1
    pairs = n * (n - 1) // 2
    return {
        "uniform": range(pairs * ways + 1),
        "connected": range(n - 1, pairs * ways + 1) if n else [],
        "components": range(n - 3, (n - 2) * (n - 3) // 2 * ways + 1) if n >= 3 else [],
        "bipartite": range(n * n // 4 + 1),
        "dag": range(pairs + 1),
        "strongly_connected": [0] if n == 1 else range(max(n, 1), 2 * pairs + 1),
        "complete": [pairs * ways],
        "cycle": [n] if n >= (2 if directed else 3) else [],
        "grid": [[], [0], [1], [2], [4], [5], [7], [8], [10]][n],
    }[kind]


@pytest.mark.parametrize("kind", graphs.KINDS)
def test_every_small_graph_is_made_or_refused(kind):
    rng = Random(1)
    for n, directed in product(range(9), (False, True)):
        for m in range(-1, n * n + 1):
            if m not in possible_sizes(kind, n, directed):
                with pytest.raises(ValueError, match=r"edges, not|must be|at least"):
                    graphs.edges(rng, n, m, kind, directed=directed, components=3)
                continue
            edges = graphs.edges(rng, n, m, kind, directed=directed, components=3)
            arcs = edges if directed or kind in ("dag", "strongly_connected") else both_ways(edges)
            assert len(edges) == m
            assert len(set(arcs)) == len(arcs)
            assert all(u != v and 1 <= u <= n and 1 <= v <= n for u, v in edges)
            assert_has_kind(kind, n, arcs)


def assert_has_kind(kind, n, arcs):
    vertices = range(1, n + 1)
    if kind == "connected":
        assert len(depths(1, arcs)) == n
    if kind == "grid":
        assert len(depths(1, both_ways(arcs))) == n
    if kind in ("strongly_connected", "cycle"):
        assert all(len(depths(v, arcs)) == n for v in vertices)
    if kind == "components":
        assert len({min(depths(v, both_ways(arcs))) for v in vertices}) == 3
    if kind in ("bipartite", "grid"):
        for found in (depths(v, both_ways(arcs)) for v in vertices):
            assert all(found[u] != found[v] for u, v in arcs if u in found)
    if kind == "dag":
        order = TopologicalSorter({v: [a for a, b in arcs if b == v] for v in vertices})
        assert len(list(order.static_order())) == n


def test_shuffling_keeps_weights_directions_and_chosen_labels():
    path = graphs.weighted(Random(1), [(v, v + 1) for v in range(1, 30)], 1, 10**9, "sorted")
    mixed = graphs.shuffled(Random(1), 30, path, directed=True, keep=[1, 30])
    again = sorted(mixed, key=lambda edge: edge[2])
    assert path != again != mixed
    assert [1, *(v for _, v, _ in again)] == [*(u for u, _, _ in again), 30]
    with pytest.raises(ValueError, match=r"the vertex 30 is not in 1\.\.29"):
        graphs.shuffled(Random(1), 29, path)


def search_steps(arcs, waiting, take, put):
    after = defaultdict(list)
    for u, v, weight in arcs:
        after[u].append((v, weight))
    distance, steps = {1: 0}, 0
    while waiting:
        u = take(waiting)
        steps += len(after[u])
        for v, weight in after[u]:
            if distance[u] + weight < distance.get(v, inf):
                distance[v] = distance[u] + weight
                put(waiting, distance[v], v)
    return steps


def spfa(arcs):
    def put(queue, _, v):
        if v not in queue:
            queue.append(v)

    return search_steps(arcs, deque([1]), deque.popleft, put)


def careless_dijkstra(arcs):
    def put(heap, distance, v):
        heapq.heappush(heap, (distance, v))

    return search_steps(arcs, [(0, 1)], lambda heap: heapq.heappop(heap)[1], put)


def bellman_ford(arcs):
    distance, before, steps = {1: 0}, None, 0
    while distance != before:
        before, steps = dict(distance), steps + len(arcs)
        for u, v, weight in arcs:
            distance[v] = min(distance.get(v, inf), distance.get(u, inf) + weight)
    return steps


@pytest.mark.parametrize(
    ("make", "search"),
    [
        (graphs.anti_spfa, spfa),
        (graphs.anti_spfa, bellman_ford),
        (graphs.anti_dijkstra, careless_dijkstra),
    ],
)
@pytest.mark.parametrize(("n", "m"), [(200, 400), (150, 900)])
def test_the_worst_cases_are_quadratic(make, search, n, m):
    edges = make(Random(1), n, m)
    for arcs in (edges, edges[::-1], both_ways(edges)):
        assert search(arcs) > n * m / 10
    plain = graphs.weighted(
        Random(1), graphs.edges(Random(1), n, m, "connected", directed=True), 1, 2 * n
    )
    assert search(plain) < search(edges) / 4


@pytest.mark.parametrize("make", [graphs.anti_spfa, graphs.anti_dijkstra])
def test_the_worst_cases_are_simple_and_connected(make):
    for n in range(1, 8):
        for m in possible_sizes("connected", n, directed=False):
            edges = make(Random(1), n, m)
            assert len(edges) == len({frozenset((u, v)) for u, v, _ in edges if u != v}) == m
            assert len(depths(1, [edge[:2] for edge in edges])) == n
            assert all(1 <= weight <= 2 * n for *_, weight in edges)


def passages(maze):
    cells = {(r, c) for r, row in enumerate(maze) for c, cell in enumerate(row) if cell != "#"}
    steps = [((r, c), to) for r, c in cells for to in ((r + 1, c), (r, c + 1)) if to in cells]
    return cells, steps


@pytest.mark.parametrize("kind", grids.KINDS)
def test_mazes_of_every_small_size_can_be_crossed(kind):
    rng = Random(1)
    for rows, columns in product(range(1, 12), repeat=2):
        ends = "SE" if rows * columns > 1 else ""
        maze = grids.maze(rng, rows, columns, kind, density=0.8, ends=ends)
        assert [len(row) for row in maze] == [columns] * rows
        cells, steps = passages(maze)
        found = depths((0, 0), both_ways(steps))
        assert (rows - 1, columns - 1) in found
        if ends:
            assert [found[r, c] for r, c in found if maze[r][c] in ends] == [0, max(found.values())]
        if kind in ("perfect", "winding", "spiral", "snake"):
            assert len(found) == len(cells) == len(steps) + 1
        if kind in ("spiral", "snake"):
            assert max(found.values()) + 2 >= rows * columns // 2


def test_a_maze_has_the_loops_asked_for():
    for size, loops in product((7, 8), range(10)):
        cells, steps = passages(grids.maze(Random(1), size, size, "loops", loops=loops))
        assert len(steps) - len(cells) + 1 == loops
    with pytest.raises(ValueError, match="a 7 by 7 maze has at most 9 loops, not 10"):
        grids.maze(Random(1), 7, 7, "loops", loops=10)


def test_grids_use_the_characters_asked_for():
    assert grids.maze(Random(1), 3, 2, "snake", free="0", wall="1") == ["00", "10", "00"]
    assert grids.letters(Random(1), 2, 3, "x") == ["xxx", "xxx"]
