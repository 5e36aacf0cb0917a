"""Shrinking, with plain functions for validators and solutions."""

import random
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generators._generate import build_input
from reference.shrinking import numbers_in, shrink_draws, shrink_input, simplicity, vary_input


def first(fails):
    """A candidate that cannot be read is not valid."""

    def guarded(candidate):
        try:
            return fails(candidate)
        except (AssertionError, ValueError, IndexError):
            return False

    return lambda candidates: next((n for n, c in enumerate(candidates) if guarded(c)), None)


def numbers(text):
    return [[int(word) for word in line.split(b" ")] for line in text.splitlines()]


def a_large_value(text):
    [n], values = numbers(text)
    return len(values) == n and max(values) > 32767


def a_five_above_a_seven(text):
    [n], *rows = numbers(text)
    assert [len(row) for row in rows] == [n] * n
    return any(
        (a, b) == (5, 7) for r in range(n - 1) for a, b in zip(*rows[r : r + 2], strict=True)
    )


def two_walls_in_a_row(text):
    head, *rows = text.splitlines()
    height, width = map(int, head.split())
    assert [len(row) for row in rows] == [width] * height and set(b"".join(rows)) <= set(b".#")
    return any(b"#.#" in row for row in rows)


def a_vertex_of_degree_three(text):
    [n], *edges = numbers(text)
    reached = {1}
    for a, b in edges * n:
        reached |= {a, b} if {a, b} & reached else set()
    assert len(edges) == n - 1 and reached == set(range(1, n + 1))
    return any(sum(v in edge for edge in edges) > 2 for v in reached)


def a_heavy_edge(text):
    [n, m], *edges = numbers(text)
    assert len(edges) == m and all(1 <= a < b <= n for a, b, _ in edges)
    return any(weight >= 100 for *_, weight in edges)


def a_descent_of_three(text):
    [n], order = numbers(text)
    assert sorted(order) == [*range(1, n + 1)]
    return any(order[at] > order[at + 1] > order[at + 2] for at in range(n - 2))


def a_negative_in_some_case(text):
    [cases], *lines = numbers(text)
    assert len(lines) == 2 * cases
    assert all(head == [len(row)] for head, row in zip(lines[::2], lines[1::2], strict=True))
    return min(map(min, lines)) < 0


@pytest.mark.parametrize(
    ("fails", "start", "smallest"),
    [
        (a_large_value, "5\n12 99 81234 7 40000", "1\n32768"),
        (a_five_above_a_seven, "4\n9 8 1 2\n3 3 3 4\n5 6 6 6\n7 2 9 9", "2\n5 0\n7 0"),
        (two_walls_in_a_row, "3 6\n......\n..#.#.\n##....", "1 3\n#.#"),
        (a_vertex_of_degree_three, "7\n1 2\n2 3\n3 4\n4 5\n4 6\n6 7", "4\n1 2\n2 3\n2 4"),
        (a_heavy_edge, "6 4\n1 2 5\n2 6 9\n4 5 731\n3 4 8", "2 1\n1 2 100"),
        (a_descent_of_three, "7\n2 7 5 3 4 1 6", "3\n3 2 1"),
        (a_negative_in_some_case, "3\n2\n4 5\n3\n8 -60 2\n1\n9", "1\n1\n-1"),
        (lambda text: b"zz" in text and text.strip().isalpha(), "pizzaria", "zz"),
        (lambda text: float(text) > 2.4, "731.87", "2.50"),
    ],
)
def test_usual_formats_shrink_to_their_smallest(fails, start, smallest):
    assert shrink_input(f"{start}\n".encode(), first(fails)) == f"{smallest}\n".encode()


@settings(max_examples=40)
@given(st.text("0123 \n-.aé", max_size=25), st.integers(2, 5))
def test_any_text_only_gets_simpler_and_keeps_failing(text, odds):
    start = text.encode()

    def fails(candidate):
        return sum(candidate) % odds == sum(start) % odds

    shrunk = shrink_input(start, first(fails))
    assert fails(shrunk)
    assert simplicity(shrunk) <= simplicity(start)
    assert len(vary_input(start, random.Random(odds), [9]).split()) == len(start.split())


def increasing(rng):
    values = [0]
    for _ in range(rng.integer(1, 30)):
        values.append(values[-1] + rng.integer(1, 1000))
    return [values]


def made(order, seed=0):
    text, _, record = build_input([increasing], ["increasing", f"seed={seed}", order]).partition(
        "\0"
    )
    return text, [int(draw) for draw in record.split(",")]


def test_draws_are_recorded_without_changing_the_input_and_then_shrunk():
    text, draws = made("_draws=plain", seed=4)
    assert text == build_input([increasing], ["increasing", "seed=4"])

    def replayed(draws):
        return made(f"_draws={','.join(map(str, draws))}")[0]

    def has_a_long_step(draws):
        values = [*map(int, replayed(draws).split())]
        return any(b - a > 700 for a, b in pairwise(values))

    assert replayed(draws) == text
    assert has_a_long_step(draws)
    assert replayed(shrink_draws(draws, first(has_a_long_step))) == "0 701\n"


def test_skewed_draws_and_variants_reach_the_ends_of_a_range():
    assert any(999 in made("_draws=skew", seed)[1] for seed in range(10))
    rng = random.Random(1)
    varied = [numbers(vary_input(b"3\n5 6 7\n", rng, [3, 10**9]))[1] for _ in range(100)]
    assert any(values[0] < values[1] < values[2] == 10**9 for values in varied)


def test_constants_are_read_as_programs_write_them():
    found = numbers_in("a[100_005]; x1 = 2 * 10**5; y = 1e9; z = 1LL << 20; w = 1'000; 3.25")
    assert found == [1000, 100_000, 100_005, 200_000, 2**20, 10**9]


def test_values_that_must_keep_their_proportions_fall_together():
    turns = []

    def just_past_the_middle(text):
        turns.append(text)
        [[n, place]] = numbers(text)
        return n > 2 and n / 2 < place <= n / 2 + n / 100 + 1

    assert numbers(shrink_input(b"999999999 500008348\n", first(just_past_the_middle))) <= [[9, 9]]
    assert len(turns) < 200


def test_signed_variants_of_a_positive_input_reach_the_lower_bound():
    rng = random.Random(0)
    assert b"1\n-1000\n" in [vary_input(b"1\n5\n", rng, [1000], signed=True) for _ in range(100)]
