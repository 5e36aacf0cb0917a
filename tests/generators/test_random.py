from collections import Counter
from collections.abc import Callable
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import Random, lattice_path

seeds = st.integers(0, 2**70)
lows = st.integers(-(2**70), 2**70)


def test_the_stream_is_pinned() -> None:
    """A change here changes the tests of every problem ever written with the library."""
    rng = Random(2006)
    assert rng.integer(1, 10**6) == 581808
    assert rng.integer(-(10**20), 10**20) == 85781163783139305922
    assert rng.integers(5, 0, 9) == [0, 5, 8, 1, 3]
    assert rng.distinct(4, 10, 99) == [37, 67, 49, 10]
    assert [rng.chance(0.5) for _ in range(4)] == [False, True, True, True]
    assert rng.choice("abcdef") == "d"
    assert rng.choices(4, "xyz") == ["x", "z", "x", "x"]
    assert rng.shuffled(range(6)) == [3, 0, 4, 2, 5, 1]
    assert lattice_path(rng, 2, 3) == [(0, 0), (0, 1), (0, 2), (1, 2)]


@given(seeds, st.integers(0, 30), lows, st.integers(0, 2**70))
def test_bulk_draws_equal_single_draws(seed: int, count: int, low: int, width: int) -> None:
    bulk, single = Random(seed), Random(seed)
    values = bulk.integers(count, low, low + width)
    assert values == [single.integer(low, low + width) for _ in range(count)]
    assert all(low <= value <= low + width for value in values)
    assert bulk.choices(count, "abc") == [single.choice("abc") for _ in range(count)]
    assert bulk.integer(0, 10**9) == single.integer(0, 10**9)


@given(seeds, st.integers(1, 30), lows, st.sampled_from([0, 1, 10**30]))
def test_distinct_values_differ(seed: int, count: int, low: int, spare: int) -> None:
    high = low + count - 1 + spare
    values = Random(seed).distinct(count, low, high)
    assert len(set(values)) == len(values) == count
    assert low <= min(values) <= max(values) <= high


@pytest.mark.parametrize(
    "draw", [lambda rng: rng.shuffled(range(3)), lambda rng: rng.distinct(3, 0, 2)]
)
def test_every_order_is_equally_likely(draw: Callable[[Random], list[int]]) -> None:
    rng = Random(1)
    counts = Counter(tuple(draw(rng)) for _ in range(6000))
    assert set(counts) == set(permutations(range(3)))
    assert all(900 < count < 1100 for count in counts.values())


def test_shuffled_leaves_its_argument_alone() -> None:
    items = list(range(20))
    assert Random(1).shuffled(items) != items
    assert items == list(range(20))


@pytest.mark.parametrize(
    ("probability", "low", "high"), [(0, 0, 0), (0.2, 350, 450), (1, 2000, 2000)]
)
def test_chance_follows_its_probability(probability: float, low: int, high: int) -> None:
    rng = Random(1)
    assert low <= sum(rng.chance(probability) for _ in range(2000)) <= high


def test_draws_of_zero_give_the_simplest_results() -> None:
    class Zeros(Random):
        def _draw(self, bound: int) -> int:
            return 0

        def _draws(self, count: int, bound: int) -> list[int]:
            return [0] * count

    rng = Zeros(1)
    assert rng.integer(5, 900) == 5
    assert rng.integers(2, 5, 900) == [5, 5]
    assert rng.distinct(3, 5, 900) == [5, 6, 7]
    assert not rng.chance(0.99)
    assert [rng.choice("abc"), *rng.choices(2, "abc")] == ["a", "a", "a"]
    assert rng.shuffled("abcd") == list("abcd")


@given(seeds, st.integers(1, 12), st.integers(1, 12))
def test_a_lattice_path_steps_right_or_down(seed: int, rows: int, columns: int) -> None:
    path = lattice_path(Random(seed), rows, columns)
    assert (path[0], path[-1]) == ((0, 0), (rows - 1, columns - 1))
    for index, (row, column) in enumerate(path[:-1]):
        assert path[index + 1] in ((row + 1, column), (row, column + 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda rng: Random(-1), "seed must not be negative"),
        (lambda rng: rng.integer(2, 1), "is empty"),
        (lambda rng: rng.integers(-1, 0, 1), "count must not be negative"),
        (lambda rng: rng.distinct(3, 0, 1), "not 3 different integers"),
        (lambda rng: rng.chance(1.5), "probability"),
        (lambda rng: rng.choice([]), "nothing to choose"),
        (lambda rng: lattice_path(rng, 0, 3), "no cells"),
    ],
)
def test_impossible_requests_are_refused(call: Callable[[Random], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call(Random(1))
