"""Shapes of text, learnt from a few tests of each format and held to that format's own rules."""

import random
import re
from functools import cache
from itertools import islice

import pytest

from grader.stress.shapes.near_copies import NearCopies
from grader.stress.shapes.text import learn_text_shape


def rows(given):
    return [[int(token) for token in line.split()] for line in given.splitlines()]


def is_list(given):
    (n,), values = rows(given)
    return len(values) == n


def is_sorted_with_k(given):
    (n, k), values = rows(given)
    return len(values) == n and 1 <= k <= n and values == sorted(values)


def is_permutation(given):
    (n,), values = rows(given)
    return sorted(values) == list(range(1, n + 1))


def is_tree(given):
    (n,), *edges = rows(given)
    reached = {1}
    for _ in edges:
        reached |= {end for edge in edges if reached & set(edge) for end in edge}
    return len(edges) == n - 1 and reached == set(range(1, n + 1))


def are_simple_graphs(given):
    lines = rows(given)
    while lines[0] != [0, 0]:
        n, m = lines.pop(0)
        edges = {frozenset(lines.pop(0)[:2]) for _ in range(m)}
        if len(edges) < m or any(len(e) != 2 or min(e) < 1 or max(e) > n for e in edges):
            return False
    return len(lines) == 1


def are_cases(given):
    (t,), *lines = rows(given)
    return len(lines) == 2 * t and [[len(line)] for line in lines[1::2]] == lines[::2]


def are_matrices(given):
    blocks = [rows(block) for block in given.split("\n\n")]
    return all([len(row) for row in matrix] == [m] * n for (n, m), *matrix in blocks)


def are_ranges(given):
    (n, q), values, *ranges = rows(given)
    return len(values) == n and len(ranges) == q and all(1 <= a <= b <= n for a, b in ranges)


def are_distances(given):
    (n,), *matrix = rows(given)
    return all(
        matrix[i][j] == matrix[j][i] and not matrix[i][i] for i in range(n) for j in range(n)
    )


def is_maze(given):
    n, m, *grid = given.split()
    is_whole = [len(row) for row in grid] == [int(m)] * int(n)
    return is_whole and given.count("S") == given.count("E") == 1


def is_stack(given):
    depth = 0
    for line in given.splitlines()[:-1]:
        depth += 1 if line.startswith("push") else -1
        if depth < 0:
            return False
    return re.fullmatch(r"(push \d+\n|pop\n)+FIM\n", given)


def are_known_names(given):
    n, *lines = given.splitlines()
    names = [line.split()[0] for line in lines[: int(n)]]
    return len(set(names)) == int(n) and set(lines[int(n) + 1 :]) <= set(names)


def matches(pattern):
    return lambda given: re.fullmatch(pattern, given)


# Tests are parted by semicolons, and their lines by bars.
FORMATS = {
    "list": (is_list, "3|5 9 5;1|7;5|-2 8 0 14 3;4|6 1 1 2"),
    "sorted": (is_sorted_with_k, "3 2|1 5 9;5 5|2 2 7 8 30;4 1|3 6 10 11;6 4|1 4 9 12 20 21"),
    "permutation": (is_permutation, "3|2 3 1;5|4 1 5 2 3;6|6 2 4 1 3 5"),
    "tree": (is_tree, "2|1 2;4|2 1|2 3|4 2;6|5 1|1 3|6 3|2 3|4 6;5|3 4|1 4|5 1|2 1"),
    "graphs": (
        are_simple_graphs,
        "3 2|1 2 10|3 2 7|0 0;4 5|1 2 8|2 3 8|3 1 40|4 1 2|3 4 15|2 1|2 1 9|0 0;5 1|5 2 33|3 3|1 2 6|2 3 1|3 1 12|0 0",
    ),
    "cases": (are_cases, "2|3|10 20 35|1|47;3|2|50 61|4|9 19 18 70|2|33 33;1|5|11 52 13 84 15"),
    "matrices": (
        are_matrices,
        "2 3|1 5 9|0 7 7||1 2|8 4;3 1|6|9|2||2 2|5 0|3 8||1 4|7 1 9 6;1 1|9",
    ),
    "ranges": (
        are_ranges,
        "4 2|50 17 32 9|1 4|2 2;6 4|8 61 20 33 5 70|2 5|1 3|4 6|3 4;3 3|12 40 7|1 2|2 3|3 3",
    ),
    "distances": (are_distances, "2|0 4|4 0;3|0 5 9|5 0 2|9 2 0;4|0 1 7 3|1 0 8 6|7 8 0 5|3 6 5 0"),
    "maze": (is_maze, "2 2|S.|#E;3 4|.#E.|S..#|#...;4 2|.E|#.|.S|.."),
    "stack": (
        is_stack,
        "push 4|pop|push 17|FIM;push 9|push 2|pop|pop|push 30|pop|FIM;push 1|push 8|push 5|pop|FIM",
    ),
    "names": (
        are_known_names,
        "2|Ana 7.5|Rui 9.0|1|Rui;3|Bia 4.5|Caio 10.0|Davi 6.0|2|Davi|Bia;4|Eva 0.5|Gil 8.0|Ivo 3.5|Lara 5.0|3|Gil|Eva|Gil",
    ),
    "menu": (
        matches(r"(1\n[a-z]+\n\d+\n|2\n[a-z]+\n|3\n)+0\n"),
        "1|ana|20|3|0;1|rui|31|2|bia|3|3|0;2|eva|1|caio|45|1|gil|18|2|davi|3|0",
    ),
    "until negative": (matches(r"(\d+\n)+-\d\n"), "5|12|0|-1;30|-4;7|7|21|9|-2"),
    "until zero": (matches(r"([1-9]\d* )+0\n"), "4 8 0;15 0;3 9 27 1 0"),
    "sum": (matches(r"\d+( [-+] \d+)+\n"), "10 + 4;7 - 2 + 30;1 + 1 - 15 - 6"),
    "time": (matches(r"([01]\d|2[0-3]):[0-5]\d\n"), "09:05;23:59;00:30;14:00"),
    "date": (
        matches(r"(?!3[01]/02|31/0[469]|31/11)\d\d/\d\d/\d{4}\n"),
        "31/01/1999;01/12/2020;15/02/2004",
    ),
    "reals": (matches(r"\d+\.\d\d -?[1-9]\d*\n"), "1.50 3;20.00 -4;7.25 9"),
    "prose": (
        matches(r"[A-Z][a-z]*( [a-z]+)*\.\n"),
        "Bom dia.;O rato roeu a roupa.;Tudo bem por aqui.",
    ),
    "any spacing": (
        lambda given: int(given.split()[0]) == len(given.split()) - 1,
        "3 10 25 31;2|14 50;4|8|19|22|40",
    ),
}


def inputs(text):
    return [test.replace("|", "\n").encode() + b"\n" for test in text.split(";")]


@cache
def shape_of(text):
    return learn_text_shape(inputs(text))


def draws(shape, count=60):
    rng = random.Random(1)
    return [shape.draw(rng, rng.choice((2, 4, 8))) for _ in range(count)]


@pytest.mark.parametrize(("is_valid", "text"), FORMATS.values(), ids=FORMATS)
def test_draws_are_varied_admitted_and_valid(is_valid, text):
    shape = shape_of(text)
    drawn = draws(shape)
    assert len(set(drawn)) >= 20
    assert [
        given for given in drawn if not (shape.admits(given) and is_valid(given.decode()))
    ] == []


@pytest.mark.parametrize("text", [text for _, text in FORMATS.values()], ids=FORMATS)
def test_every_test_is_admitted_however_it_was_saved(text):
    for test in inputs(text):
        assert shape_of(text).admits(b"\xef\xbb\xbf" + test.replace(b"\n", b" \r\n").rstrip())


@pytest.mark.parametrize(("is_valid", "text"), FORMATS.values(), ids=FORMATS)
def test_shrinking_stays_valid_and_ends(is_valid, text):
    shape, rng = shape_of(text), random.Random(2)
    given = max(draws(shape, 4), key=len)
    seen = {given}
    while simpler := list(islice(shape.simpler(given), 3)):
        given = rng.choice(simpler)
        assert given not in seen
        assert is_valid(given.decode())
        seen.add(given)
    assert 1 < len(seen) < 300


def shrunk(shape, given, fails):
    while smaller := next(filter(fails, shape.simpler(given)), None):
        given = smaller
    return given


def test_shrinking_keeps_the_tie_that_fails():
    def has_tie(given):
        values = rows(given.decode())[1]
        return len(set(values)) < len(values)

    assert shrunk(shape_of(FORMATS["list"][1]), b"5\n3 13 8 13 -2\n", has_tie) == b"2\n0 0\n"


def test_shrinking_a_tree_removes_vertices():
    def has_fork(given):
        return any(given.split()[1:].count(b"%d" % vertex) > 2 for vertex in range(7))

    star = shrunk(shape_of(FORMATS["tree"][1]), b"6\n1 6\n6 2\n2 5\n3 2\n4 3\n", has_fork)
    assert star.startswith(b"4\n")


def test_tests_as_people_save_them_give_the_same_draws():
    text = FORMATS["cases"][1]
    saved = [b"\xef\xbb\xbf" + test.replace(b"\n", b" \r\n") + b"\r\n" for test in inputs(text)]
    assert draws(learn_text_shape(saved)) == draws(shape_of(text))


def test_no_final_newline_is_kept():
    assert not any(given.endswith(b"\n") for given in draws(learn_text_shape([b"1 2", b"60 7"])))


def test_four_small_numbers_leave_room_for_others():
    tests = inputs("1;2;3;4")
    new = {int(given) for given in draws(shape_of("1;2;3;4")) if given not in NearCopies(tests)}
    assert len(new) >= 4
    assert min(new) > 0


def test_a_few_letters_leave_room_for_others():
    assert len(set(draws(shape_of("a;e;z;B")))) > 8


def test_tests_that_cover_a_range_keep_it():
    months = ";".join(map(str, range(1, 13)))
    assert {int(given) for given in draws(shape_of(months))} <= set(range(1, 13))


def test_what_may_be_chance_is_not_always_kept():
    drawn = [rows(given.decode())[0] for given in draws(shape_of("9 2;5 3;10 6;20 7"), 300)]
    assert sum(a > b for a, b in drawn) > 200
    assert any(a == b for a, b in drawn)
    assert any(a < b for a, b in drawn)


def test_constants_in_range_are_drawn():
    shape, rng = shape_of("5;900000;31000"), random.Random(0)
    drawn = {int(shape.draw(rng, 5, [86400, 10**9])) for _ in range(200)}
    assert 86400 in drawn
    assert max(drawn) <= 900000


def test_a_tests_own_word_or_extreme_is_never_drawn():
    text = "soma 5;soma 12;media 7;media 738291;soma 40;media 3;abracadabra 9"
    drawn = b"".join(draws(shape_of(text), 300))
    assert b"soma" in drawn
    assert b"abracadabra" not in drawn
    assert b"738291" not in drawn


def test_primes_stay_primes():
    drawn = {int(given) for given in draws(shape_of("2;13;101;997;31"))}
    assert all(n % d for n in drawn for d in range(2, n))


def test_a_large_test_shows_the_limits_and_the_size():
    large = b"300000\n" + b"1000000000 17 " * 150000 + b"\n"
    shape = learn_text_shape([*inputs(FORMATS["list"][1]), large])
    assert shape.admits(large)
    assert shape.admits(b"1\n999999999\n")
    assert shape.size_of(large) == 300000
    given = shape.of_size(random.Random(0), 2000)
    assert is_list(given.decode())
    assert shape.size_of(given) == 2000
    assert shape.of_size(random.Random(0), 300001) is None


def test_one_file_of_many_cases_gives_inputs_of_few():
    rng = random.Random(0)
    lists = [[rng.randint(1, 99) for _ in range(rng.randint(1, 6))] for _ in range(50)]
    text = "50|" + "|".join(f"{len(values)}|{' '.join(map(str, values))}" for values in lists)
    drawn = draws(shape_of(text))
    assert all(are_cases(given.decode()) for given in drawn)
    assert any(given.startswith(b"1\n") for given in drawn)


def a_list(rng):
    values = [rng.randint(1, 99) for _ in range(rng.choice((1, 2, 3, 9, 40)))]
    return f"{len(values)}|{' '.join(map(str, values))}"


def a_grid(rng):
    n, m = rng.randint(1, 30), rng.randint(1, 9)
    return "|".join([f"{n} {m}", *("".join(rng.choices(".*", k=m)) for _ in range(n))])


def are_grids(given):
    lines = given.splitlines()
    while lines[0] != "0 0":
        n, m = map(int, lines.pop(0).split())
        if [len(lines.pop(0)) for _ in range(n)] != [m] * n:
            return False
    return len(lines) == 1


def a_word_with_a_place(rng):
    word = "".join(rng.choices("ABCDEF", k=rng.randint(1, 12)))
    return f"{rng.randint(1, len(word))} {word}"


def are_places_in_words(given):
    return all(int(at) <= len(word) for at, word in map(str.split, given.splitlines()[1:]))


@pytest.mark.parametrize(
    ("before", "a_case", "count", "after", "is_valid"),
    [
        ([], a_grid, 25, ["0 0"], are_grids),
        ([], a_list, 150, ["0"], matches(r"([1-9]\d*\n[\d ]+\n)+0\n")),
        ([], lambda rng: a_list(rng).replace("|", " "), 9, ["0"], matches(r"([1-9].*\n)+0\n")),
        (
            ["14"],
            lambda rng: "|".join(f"{rng.random():.1f} {rng.random():.1f}" for _ in range(3)),
            14,
            [],
            lambda given: given.count("\n") == 1 + 3 * int(given.split()[0]),
        ),
        (["40"], a_word_with_a_place, 40, [], are_places_in_words),
        (
            ["60"],
            lambda rng: " ".join(rng.choice("2345JQKA") + rng.choice("CDHS") for _ in range(4)),
            60,
            [],
            matches(r"\d\n([2-5JQKA][CDHS]\s)+"),
        ),
    ],
    ids=["grids", "lists", "counted lines", "triangles", "places", "cards"],
)
def test_a_contest_s_only_file_is_cut_into_its_cases(before, a_case, count, after, is_valid):
    rng = random.Random(0)
    text = "|".join([*before, *(a_case(rng) for _ in range(count)), *after])
    drawn = draws(shape_of(text), 30)
    assert len(set(drawn)) >= 20
    assert [given for given in drawn if not is_valid(given.decode())] == []


def test_one_malformed_test_is_left_out():
    shape = shape_of(FORMATS["list"][1] + ";abc")
    assert all(is_list(given.decode()) for given in draws(shape))


@pytest.mark.parametrize(
    "given", [b"", b"2\n1\n", b"1\n1 2\n", b"1\nx\n", b"1\n99\n", b"1\n1.5\n", b"-1\n", b"\xff"]
)
def test_a_wrong_input_is_not_admitted(given):
    assert not shape_of(FORMATS["list"][1]).admits(given)


@pytest.mark.parametrize(
    "tests",
    [
        [],
        [b"", b"\n"],
        inputs("soma 1 2;sub 5 3;mul 4 4;div 9 3"),
        # The only test starts with a count of cases, of which there are more than it says.
        [b"7\n" + b"".join(b"%d.5 %d.5\n" % (n, n * n % 7) for n in range(23))],
        [b"\x89PNG\0\0", b"\x89PNG\0\1"],
        # The first number says how many follow, by a rule that is not learnt.
        [b"%d\n" % n + b"7 30 " * (n * n * n + n) + b"4\n" for n in (1, 2, 3, 4)],
    ],
)
def test_no_shape_is_better_than_a_guess(tests):
    assert learn_text_shape(tests) is None


def test_inputs_of_a_given_size_keep_a_free_parameter_at_its_greatest():
    tests = [b"2 7\n4 9\n", b"3 500\n8 1 6\n", b"5 2\n3 3 9 1 20\n", b"9 41\n" + b"5 17 2 " * 3]
    shape = learn_text_shape(tests)
    drawn = [shape.of_size(random.Random(size), size).split() for size in (3, 5, 8)]
    assert [int(each[0]) for each in drawn] == [3, 5, 8]
    assert len({each[1] for each in drawn}) == 1
    assert int(drawn[0][1]) >= 500
