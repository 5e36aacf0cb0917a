"""Print a digest of what each function and kind makes. It runs on every Python that we support."""

import hashlib

from generators import Random, Reader, arrays, graphs, grids, strings, trees


def calls():
    for kind in arrays.KINDS:
        yield arrays.integers, (200, -(10**20), 10**20, kind)
        yield arrays.reals, (20, -0.1, 1e9, 3, kind)
    for kind in arrays.PERMUTATION_KINDS:
        yield arrays.permutation, (50, kind)
    for kind in arrays.INTERVAL_KINDS:
        yield arrays.intervals, (20, 1, 99, kind)
    for total in (30, 90, 170):
        yield arrays.parts, (20, total, 1, 9)
    for kind in strings.KINDS:
        yield strings.word, (50, "abçd", kind)
    for kind in strings.BRACKET_KINDS:
        yield strings.brackets, (30, "()[]", kind)
    yield strings.distinct_words, (90, 1, 50, "abca")
    yield grids.letters, (4, 5, "xyz")
    for kind in grids.KINDS:
        yield grids.maze, (10, 13, kind)
    for kind in trees.KINDS:
        yield trees.edges, (30, kind)
    for kind in graphs.KINDS:
        yield graphs.edges, (20, None if kind in ("complete", "cycle", "grid") else 60, kind)
    yield graphs.weighted, ([(1, 2), (2, 3)], 1, 99)
    yield graphs.shuffled, (9, [(1, 2, 7), (2, 3, 8)])
    yield graphs.anti_spfa, (20, 60)
    yield graphs.anti_dijkstra, (20, 60)


def digest():
    results = [function(Random(seed), *args) for seed, (function, args) in enumerate(calls())]
    results.append(Reader(b"1 2\n").tree(2))
    results.append(Reader(b"0.10").real(0.1, 1e22, 2))
    return hashlib.sha256(ascii(results).encode()).hexdigest()


if __name__ == "__main__":
    print(digest())
