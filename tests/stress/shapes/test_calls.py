"""New calls, in the shape of those that function tests and code tests make."""

import json
import random
from collections import defaultdict
from datetime import datetime

import pytest

import grader
from grader.problem.functions.literals import parse_values
from grader.stress.shapes.call_answers import AnswerKinds
from grader.stress.shapes.calls import CallShape
from grader.stress.shapes.code_templates import compiled_calls, javascript_calls, python_calls
from grader.stress.shapes.near_calls import NearCalls
from support import make_exercise, write


def calls_of(tests):
    calls = defaultdict(list)
    for form, arguments in (call for each in tests for call in python_calls(f"print(f({each}))")):
        calls[form].append(arguments)
    return calls


def arguments_of(given):
    return parse_values(given.decode().strip()[2:-1])


SEARCH = ["42, (-5, 1, 3, 5, 7, 10)", "5, [1, 5, 10]", "-100, []"]
PROMISES = {
    "sorted and distinct": (SEARCH, lambda x, v: [*v] == sorted(set(v)) and -100 <= x <= 42),
    "an index": (["[5, 1, 9], 2", "[4], 0", "[7, 7, 2, 8], 1"], lambda v, i: 0 <= i < len(v)),
    "a member": (["[5, 1, 9], 9", "[4, 2], 4", "[7, 7, 2], 2"], lambda v, x: x in v),
    "no member": (["[5, 1, 9], 2", "[4, 2], 9", "[7, 7, 2], 1"], lambda v, x: x not in v),
    "equal lengths": (
        ["[1.5], [2.0]", "[3.0, 1.0, 2.5], [0.5, 4.0, 1.0]"],
        lambda a, b: len(a) == len(b) > 0,
    ),
    "a square": (
        ["[[5]]", "[[3, 1], [1, 2]]", "[[1, 0, 2], [4, 4, 3], [0, 9, 1]]"],
        lambda m: all(len(row) == len(m) for row in m),
    ),
    "edges": (
        ["4, [(2, 3), (0, 1), (1, 2)]", "2, [(0, 1)]", "6, [(0, 5)]"],
        lambda n, edges: all(0 <= a < b < n for a, b in edges),
    ),
    "neighbours": (
        ["{'a': ['b'], 'b': []}", "{'a': ['a']}", "{'c': ['d', 'a'], 'a': [], 'd': ['c']}"],
        lambda graph: all(each in graph for near in graph.values() for each in near),
    ),
    "a permutation": (["[2, 0, 1]", "[3, 1, 0, 4, 2]"], lambda v: sorted(v) == [*range(len(v))]),
    "records": (
        ["[('M', '15'), ('F', '3'), ('M', '2')]", "[('F', '19'), ('M', '7')]"],
        lambda v: all(a in "MF" and 2 <= int(b) <= 19 for a, b in v) and len(set(v)) == len(v),
    ),
    "a date": (["'31/01/2020'", "'01/12/1999'"], lambda s: datetime.strptime(s, "%d/%m/%Y")),
    "words": (["'o rato roeu'", "'a roupa'", "'rei'"], lambda s: s == " ".join(s.split()) != ""),
    "sets": (["{1, 9}, True", "set(), None"], lambda s, b: s <= {*range(1, 10)} and b is not False),
}


@pytest.mark.parametrize(("tests", "promise"), PROMISES.values(), ids=PROMISES)
def test_draws_and_simpler_calls_keep_what_the_tests_show(tests, promise):
    shape, rng = CallShape(calls_of(tests)), random.Random(0)
    assert all(shape.admits(f"f({each})".encode()) for each in tests)
    drawn = [shape.draw(rng, 1 + n % 8) for n in range(40)]
    assert len(set(drawn)) > 8
    for given in drawn[:5]:
        for _ in range(200):
            drawn += (simpler := [*shape.simpler(given)])
            if not simpler:
                break
            given = simpler[0]
        else:
            pytest.fail("shrinking does not end")
    assert all(shape.admits(each) and promise(*arguments_of(each)) for each in drawn)


def test_a_value_is_often_at_either_end_of_the_sequence():
    shape, rng = CallShape(calls_of(SEARCH)), random.Random(0)
    calls = [arguments_of(shape.draw(rng, 4)) for _ in range(200)]
    assert all(sum(len(v) > 1 and x == v[end] for x, v in calls) > 15 for end in (0, -1))


def test_sequences_of_equal_length_grow_together():
    shape = CallShape(calls_of(["[1, 1], [9, 2]", "[3, 1, 2], [4, 4, 1]"]))
    given = shape.of_size(random.Random(0), 300)
    assert (shape.size_of(given), *map(len, arguments_of(given))) == (300, 300, 300)


def test_near_copies():
    near = NearCalls(calls_of(SEARCH))
    assert all(each in near for each in (b"f(5, (1, 5, 10))", b"f(0, [-5, 1, 3, 5, 7, 10])"))
    assert b"f(0, [])" not in near and b"f(1, [1, 2])" not in near


def test_an_answer_may_ask_no_more_than_the_tests_do():
    kinds = AnswerKinds([b"[1, 2]\n", b"raises ValueError\n"])
    assert b"[2147483647]\n" in kinds and b"raises ValueError\n" in kinds
    assert not any(each in kinds for each in (b"[2147483648]\n", b"None\n", b"raises KeyError\n"))


@pytest.mark.parametrize(
    ("reader", "code", "made"),
    [
        (python_calls, "v = [1, 2]\nr = f(v, 'a')\nprint(r)", "print(f([1, 2], 'a'))"),
        (python_calls, "f({3})", "f({3})"),
        (javascript_calls, "console.log(f([true], null));", "console.log(f([true], null))"),
        (compiled_calls, 'printf("%d\\n", f(1, "a"))', 'printf("%d\\n", f(1, "a"));'),
        (compiled_calls, "cout << f(2.5) << endl;", "cout << f(2.5) << endl;"),
        (compiled_calls, "System.out.println(A.f(true));", "System.out.println(A.f(true));"),
        (compiled_calls, "puts(f('a'));", None),
        (compiled_calls, 'printf("segredo %d", f(1));', None),
        (python_calls, "limpa(1)\nx = 2\nx += 1\nprint(f(x))", None),
        (python_calls, "print(f(1) == 2)", None),
    ],
)
def test_plain_calls(reader, code, made):
    plain = [form.code_of(arguments) for form, arguments in reader(code) if form.is_plain]
    assert plain == ([made] if made else [])


def test_a_code_test_s_counterexample_is_a_plain_call(tmp_path):
    codes = ["print(maior([1, -1]))", "print(maior([-2]))", "print([maior([6]), 'x'])"]
    settings = json.dumps({"tests": [{"code": code} for code in codes]})
    folder = make_exercise(tmp_path / "e", settings, "def maior(v): return max(v)\n")
    wrong = write("ana.py", "def maior(v): return max(0, *v)\n")
    found = grader.judge(folder, wrong, explain=True, jobs=1).explanation.counterexample
    assert found.input.startswith("maior([-") and found.input.endswith("])")
    assert (int(found.expected) < 0, found.output) == (True, "0")
