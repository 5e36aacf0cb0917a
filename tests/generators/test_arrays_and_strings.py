import re
import shutil
import subprocess
from collections import Counter
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import Random, arrays, strings
from support import unavailable

rngs = st.integers(0, 2**32).map(Random)
sizes = st.integers(0, 40)


def assert_in_order(values, kind):
    if kind in ("sorted", "reversed"):
        assert values == sorted(values, reverse=kind == "reversed")
    if kind == "nearly_sorted":
        assert sum(a != b for a, b in zip(values, sorted(values), strict=True)) <= 6
    if kind == "mountain":
        slopes = [a > b for a, b in pairwise(values) if a != b]
        assert slopes == sorted(slopes)
    if kind == "zigzag":
        assert all(a >= b if i % 2 else a <= b for i, (a, b) in enumerate(pairwise(values)))


@given(rngs, sizes, st.integers(-99, 99), st.sampled_from([0, 1, 2, 150, 10**30]))
def test_integers_have_their_kind(rng, n, low, width):
    high = low + width
    for kind in arrays.KINDS:
        values = arrays.integers(rng, n, low, high, kind)
        assert len(values) == n
        assert all(low <= value <= high for value in values)
        assert_in_order(values, kind)
        if kind in ("equal", "few_distinct"):
            assert len(set(values)) == min(n, width + 1, 1 if kind == "equal" else 3)
        if kind == "extremes" and n > 1:
            assert set(values) == {low, high}


@given(rngs, sizes)
def test_permutations_have_their_kind(rng, n):
    for kind in arrays.PERMUTATION_KINDS:
        if (kind, n) == ("derangement", 1):
            continue
        values = arrays.permutation(rng, n, kind, first=0)
        assert sorted(values) == list(range(n))
        assert_in_order(values, kind)
        if kind == "derangement":
            assert all(value != index for index, value in enumerate(values))
        if kind == "cycle":
            at = 0
            assert len({at := values[at] for _ in range(n)}) == n


@pytest.mark.parametrize(
    ("make", "outcomes"),
    [
        (lambda rng: arrays.permutation(rng, 4, "derangement"), 9),
        (lambda rng: arrays.parts(rng, 3, 6), 10),
        (lambda rng: strings.brackets(rng, 6), 5),
    ],
)
def test_every_outcome_is_equally_likely(make, outcomes):
    rng = Random(1)
    counts = Counter(tuple(make(rng)) for _ in range(300 * outcomes))
    assert len(counts) == outcomes
    assert all(240 < count < 360 for count in counts.values())


def test_magnitudes_are_equally_likely():
    values = arrays.integers(Random(1), 6300, 1 - 2**10, 2**10 - 1, "log_uniform")
    counts = Counter((value < 0, value.bit_length()) for value in values)
    assert len(counts) == 21
    assert all(240 < count < 360 for count in counts.values())


@given(rngs, sizes, st.integers(-3, 3), st.integers(0, 9), st.data())
def test_parts_add_up(rng, n, low, width, data):
    total = data.draw(st.integers(n * low, n * (low + width)))
    for high in (None, low + width):
        values = arrays.parts(rng, n, total, low, high)
        assert (len(values), sum(values)) == (n, total)
        assert all(low <= value and (high is None or value <= high) for value in values)


@given(rngs, sizes, st.integers(0, 50))
def test_intervals_have_their_kind(rng, n, spare):
    high = max(n, 1) + spare
    made = {kind: arrays.intervals(rng, n, 1, high, kind) for kind in arrays.INTERVAL_KINDS}
    for pairs in made.values():
        assert len(pairs) == n
        assert all(1 <= left <= right <= high for left, right in pairs)
    assert all(a[1] < b[0] for a, b in pairwise(sorted(made["disjoint"])))
    outside_in = sorted(made["nested"], key=lambda pair: (pair[0], -pair[1]))
    assert all(a[1] >= b[1] for a, b in pairwise(outside_in))


def test_reals_take_their_bounds_as_written():
    assert set(arrays.reals(Random(1), 99, -0.1, 0.1, 1)) == {"-0.1", "0.0", "0.1"}
    assert set(arrays.reals(Random(1), 99, -1.5, 1e-9, 0)) == {"-1", "0"}
    ends = arrays.reals(Random(1), 2, 1e-7, 1e22, 8, "extremes")
    assert sorted(map(Decimal, ends)) == [Decimal("1e-7"), 10**22]


def quicksort_steps(values):
    steps, ranges = 0, [(0, len(values) - 1)]
    while ranges:
        left, right = i, j = ranges.pop()
        pivot = values[(left + right) // 2]
        steps += right - left
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i, j = i + 1, j - 1
        ranges += [(a, b) for a, b in ((left, j), (i, right)) if a < b]
    return steps


def test_anti_quicksort_is_quadratic():
    assert quicksort_steps(arrays.permutation(Random(1), 1000, "anti_quicksort")) > 490_000
    assert quicksort_steps(arrays.integers(Random(1), 1000, 1, 2000, "anti_quicksort")) > 490_000
    assert quicksort_steps(arrays.permutation(Random(1), 1000)) < 20_000


def test_anti_hash_fills_one_bucket_of_a_real_table():
    if not shutil.which("g++"):
        unavailable("g++ is not installed")
    Path("a.cpp").write_text(
        "#include <cstdio>\n#include <unordered_set>\n"
        'int main() { std::unordered_set<long> s; long x; while (scanf("%ld", &x) == 1) s.insert(x);'
        ' printf("%zu", s.bucket_size(s.bucket(x))); }'
    )
    subprocess.run(["g++", "a.cpp"], check=True)
    for low, high in [(1, 10**9), (-(10**9), 5)]:
        values = arrays.integers(Random(1), 5000, low, high, "anti_hash")
        assert (
            int(subprocess.check_output("./a.out", input=" ".join(map(str, values)), text=True))
            == 2500
        )
    assert sorted(arrays.integers(Random(1), 3, 1, 99, "anti_hash", modulus=7)) == [7, 14, 21]


@given(rngs, sizes, st.sampled_from(["ab", "aab", "xyç"]), st.integers(1, 8))
def test_words_have_their_kind(rng, n, alphabet, period):
    made = {kind: strings.word(rng, n, alphabet, kind, period=period) for kind in strings.KINDS}
    assert all(len(word) == n and set(word) <= set(alphabet) for word in made.values())
    assert len(set(made["equal"])) <= 1
    assert re.fullmatch(r".?|(.)\1*(?!\1).", made["last_differs"])
    assert made["palindrome"] == made["palindrome"][::-1]
    if n >= 2 * period:
        text = made["periodic"]
        assert next(p for p in range(1, n) if text[p:] == text[:-p]) == period


def test_the_famous_words():
    assert strings.word(Random(1), 8, "ab", "fibonacci") in ("abaababa", "babbabab")
    text = strings.word(Random(1), 2048, kind="thue_morse")
    halves = text[:1024], text[1024:]
    hashes = {sum(ord(c) * pow(131, i, 2**64) for i, c in enumerate(h)) % 2**64 for h in halves}
    assert (len(set(halves)), len(hashes)) == (2, 1)


@given(rngs, st.integers(0, 3), st.sampled_from([0, 2, 60]), st.sampled_from(["a", "aba"]))
def test_distinct_words_can_use_up_the_supply(rng, shortest, extra, alphabet):
    lengths = range(shortest, shortest + extra + 1)
    n = min(70, sum(len(set(alphabet)) ** length for length in lengths))
    words = strings.distinct_words(rng, n, shortest, lengths[-1], alphabet)
    assert len(words) == len(set(words)) == n
    assert all(len(word) in lengths and set(word) <= set(alphabet) for word in words)


@given(rngs, sizes, st.sampled_from(strings.BRACKET_KINDS))
def test_brackets_balance(rng, half, kind):
    text = strings.brackets(rng, 2 * half, "()[]", kind)
    assert len(text) == 2 * half
    for _ in range(half):
        text = text.replace("()", "").replace("[]", "")
    assert text == ""


@pytest.mark.parametrize(
    ("function", "args", "message"),
    [
        (arrays.integers, (1, 1, 2, "wavy"), r"unknown kind 'wavy' \(choose from: uniform, sorted"),
        (arrays.integers, (-1, 1, 2, "equal"), "n must be at least 0, got -1"),
        (arrays.integers, (1, 2, 1, "extremes"), "the range 2..1 is empty"),
        (arrays.permutation, (1, "derangement"), "one item cannot be a derangement"),
        (arrays.parts, (3, 2), "2 cannot be split into 3 parts of at least 1"),
        (arrays.parts, (0, 2), "2 cannot be split into 0 parts"),
        (arrays.parts, (3, 7, 1, 2), "7 cannot be split into 3 parts of 1..2"),
        (arrays.intervals, (3, 1, 2, "disjoint"), "3 disjoint intervals do not fit"),
        (arrays.reals, (1, 0.11, 0.19, 1), "no number in 0.11..0.19 has 1 decimals"),
        (arrays.reals, (1, 0, float("inf"), 1), "must be finite"),
        (strings.word, (1, ""), "the alphabet is empty"),
        (strings.word, (5, "aa", "fibonacci"), "two letters or more"),
        (strings.distinct_words, (7, 1, 2, "ab"), "only 6 different words"),
        (strings.brackets, (3,), "even length"),
        (strings.brackets, (2, "("), "in pairs"),
    ],
)
def test_impossible_requests_are_refused(function, args, message):
    with pytest.raises(ValueError, match=message):
        function(Random(1), *args)
