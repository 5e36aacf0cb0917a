"""Signatures, values and tests of function exercises. Nothing here runs a program."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import InputError
from grader.judging.functions.c_definitions import definitions_in
from grader.judging.functions.c_layout import layout_of
from grader.judging.functions.wire import decoded, encoded
from grader.problem.functions.literals import parse_value, spelt
from grader.problem.functions.signature import parse_signature
from grader.problem.functions.values import Array, Record, Single, same
from support import make_exercise, read_problem

KEYS = st.integers() | st.text(st.characters(codec="utf-8"), max_size=4)
VALUES = st.recursive(
    KEYS | st.none() | st.booleans() | st.floats() | st.frozensets(KEYS, max_size=2),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
    max_leaves=6,
)


def exercise_of(folder, signature, test):
    text = f'function: "{signature}"\ntests:\n  - {test}\n'
    return read_problem(make_exercise(folder / "e", text, None)).exercise


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(VALUES)
def test_a_value_survives_a_file_and_the_wire(value):
    assert spelt(parse_value(spelt(value))) == spelt(decoded(encoded(value))) == spelt(value)
    assert same(value, decoded(encoded(value)))


@pytest.mark.parametrize(
    "data", [b"", b"l9 ", b"q1 ", b"i1x ", b"l1 " * 5000, b"l-1", b"\xff\xff "]
)
def test_a_damaged_report_is_a_value_error(data):
    with pytest.raises(ValueError):
        decoded(data)


@pytest.mark.parametrize(
    ("expected", "found", "is_same"),
    [
        (1, True, False), (True, 1, False), (1, 1.0, False), (1.0, 1, True), (1.0, True, False),
        (1.0, 1.0000009, True), (1.0, 1.000009, False), (1.0, Single(1.000009), True),
        (1.0, 10**400, False), (1.0, float("nan"), False), ([1], (1,), False), ((1,), Array([1]), True),
        ({1: 2}, {True: 2}, False), ({1: 2}, {"1": 2}, False), ({1: 2}, Record({"1": 2}), True),
        ({1: 2, 3: 4}, {3: 4, 1: 2}, True), (frozenset([1]), [1], False), ([1], [1, 1], False),
    ],
)  # fmt: skip
def test_values_are_compared_with_their_types(expected, found, is_same):
    assert same(expected, found) is is_same


@pytest.mark.parametrize(
    ("signature", "test", "call", "answer", "languages"),
    [
        ("f(s: str, x: float) -> str", "{args: [007, 1], returns: null}", "f('007', 1.0)", "'null'", "c cpp java javascript"),
        ("f(a, b)", "{args: ['9', {1: 9, '2': no}], returns: null}", "f('9', {1: 9, '2': 'no'})", "None", "javascript"),
        ("f(a, b)", "args: (1, 2), [True]\n    returns: (1,)", "f((1, 2), [True])", "(1,)", "javascript"),
        ("f(v: list[int]) -> None", "{args: {v: [2, 1]}, after: {v: [1]}}", "f([2, 1])", "v = [1]", "cpp java javascript"),
        ("f(n: int) -> int", "{args: 1, raises: ValueError}", "f(1)", "raises ValueError", "cpp java javascript"),
        ("f() -> int", f"returns: {2**63}", "f()", f"{2**63}", "java javascript"),
        ("f() -> tuple[int, set[str]]", "returns: [1, [a]]", "f()", "(1, {'a'})", "cpp javascript"),
        ("double(n: int) -> int", "{args: [1], returns: 2}", "double(1)", "2", "javascript"),
    ],
)  # fmt: skip
def test_the_signature_tells_how_to_read(signature, test, call, answer, languages, tmp_path):
    exercise = exercise_of(tmp_path, signature, test)
    [read] = exercise.tests
    assert (read.input.decode(), read.output.decode()) == (f"{call}\n", f"{answer}\n")
    assert exercise.starters.keys() == {"python", "pypy", *languages.split()}


@pytest.mark.parametrize(
    ("signature", "test", "words"),
    [
        ("int f(int n)", "args: [1]", "line 1: write the signature as in Python"),
        ("f(s: string)", "args: [a]", "line 1: unknown type 'string'. Write 'str'"),
        ("f(n: int) -> None", "args: [1]", "line 1: this function returns nothing"),
        ("f(v: list[int])", "args: [1, 2]", "line 3: .* needs brackets of its own"),
        ("f(a, b)", "args: [1]", "line 3: .* takes 2 argument"),
        ("f(a)", "args: [(1, 2)]", "line 3: .* YAML cuts"),
        ("f(n: int) -> int", "args: [1]\n    returns: '1'", "line 4: '1' is not of the type int"),
        ("f(n: int) -> float", "args: [1]\n    returns: 1,5", "line 4: '1,5' is not of the type float"),
        ("f(n: int) -> int", "args: [1]\n    returns:", "line 4: a value is missing"),
        ("f(n: int) -> int", "args: [1]\n  - returns: 1", "line 4: this test has no 'args'"),
        ("f(n: int) -> int", "args: [1]\n    retorna: 1", "line 4: .* Write 'returns'"),
        ("f(n: int) -> int", "input: 1", "line 3: a function's test is like"),
        ("f(n: int) -> int", "args: [1]", "line 3: this test has no answer"),
        ("f(v: list) -> int", "{args: [[1]], after: {v: []}}", "line 3: .* Add 'returns'"),
        ("f(n: int) -> int", "{args: [1], after: {n: 2}}", "line 3: a function can change only"),
    ],
)  # fmt: skip
def test_a_mistake_gives_its_line_and_its_mend(signature, test, words, tmp_path):
    with pytest.raises(InputError, match=words):
        exercise_of(tmp_path, signature, test)


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ("int v[], int n, int x", "v n x"),
        ("int n, const int *v, int x", "v n x"),
        ("int v[], int x, int tam", "v tam x"),
        ("int v[], int x", None),
        ("int **v, int n, int x", None),
        ("int v[], int n, int *x", None),
    ],
)
def test_c_parameters_are_matched_with_the_signature_s(parameters, names):
    [definition] = definitions_in(f"int f();\nint f({parameters}) {{ if (f(1)) {{}} }}", "f", "")
    layout = layout_of(definition, parse_signature("f(v: list[int], x: int) -> int"), is_cpp=False)
    found = layout and [p.name for each in layout.arguments for p in (each.value, *each.lengths)]
    assert found == (names and names.split())
