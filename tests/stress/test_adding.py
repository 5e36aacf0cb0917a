"""Adding a found input where the problem keeps its tests."""

from pathlib import Path

import pytest
from msgspec import structs

import grader
from grader.app.session import Session
from grader.problem.cases import SAMPLE, SECRET
from grader.problem.reading import read_suite, reader_of
from grader.stress.adding.choosing import adder_for
from grader.stress.learnt.family import LearntTest
from support import files_under, make_exercise, make_problem, read_problem, write

LIST = """\
# Week 2\r
exercises:\r
  soma:\r
    tests:  # Few.\r
      - {input: 1 2, output: 3, compare: numbers}\r
\r
  # The second.\r
  dobro: {tests: [{input: 1, output: 2}]}\r
"""


def cases_of(problem):
    data = reader_of(problem).list_files(problem, (SAMPLE, SECRET), grader.Progress())
    return read_suite(problem, data, grader.Progress()).cases


def added(path, given, answer, code=""):
    """Add a test, and return it as the problem then has it."""
    with Session(grader.Progress(), jobs=1) as session:
        problem = session.read(Path(path).absolute())
        model = structs.replace(cases_of(problem)[-1], code=code)
        test = LearntTest(model, given, input=given, answer=answer)
        [name] = adder_for(session, problem).add([test])
    [case] = [each for each in cases_of(read_problem(path)) if each.name == name]
    assert (Path(case.input).read_bytes(), Path(case.answer).read_bytes()) == (given, answer)
    return case


@pytest.mark.parametrize("given", [b"5 6\n", b"  5\n\n6 # x: y\n\n", "é\t'\"\n".encode()])
def test_a_list_keeps_its_comments_and_line_ends(given):
    path = write("week.yaml", LIST.encode())
    assert added("week.yaml:soma", given, b"11\n").matching.mode == "numbers"
    before, after = LIST.encode().split(b"\r\n\r\n")
    assert path.read_bytes().startswith(before) and path.read_bytes().endswith(after)
    assert added("week.yaml:dobro", given, b"10\n").name == "secret/2"


@pytest.mark.parametrize("encoding", ["utf_8_sig", "utf_16", "cp1252"])
def test_a_file_keeps_its_encoding_and_its_anchors(encoding):
    text = "# Adição\ntests: &all\n  - {input: 1 2, output: 3}\n  - {input: 2 2, output: 4}\n"
    path = write("soma/grader.yaml", text.encode(encoding))
    added("soma", b"5 6\n", b"11\n")
    assert path.read_bytes().startswith(text.encode(encoding))


@pytest.mark.parametrize(
    ("signature", "own", "call", "outcome"),
    [
        ("f(x)", "returns: 1", "f([1, 'a'])", "(1, '2')"),
        ("f(x)", "returns: 1", "f('7')", "['7', None, True]"),
        ("f(x)", "returns: 1", "f((1,))", "None"),
        ("f(x)", "returns: 1", "f(0)", "raises ValueError"),
        ("f(x: list[int]) -> None", "after: {x: []}", "f([2, 1])", "x = [1, 2]"),
    ],
)
def test_a_call_is_written_with_its_outcome_where_no_solution_gives_it(
    signature, own, call, outcome
):
    settings = f'function: "{signature}"\ntests:\n  - {{args: [[1]], {own}}}\n'
    added(make_exercise(Path("f"), settings, None), f"{call}\n".encode(), f"{outcome}\n".encode())


def test_a_code_test_is_written_as_code():
    settings = "languages: python\ntests:\n  - {code: print(f(1)), output: 2}\n"
    case = added(make_exercise(Path("f"), settings, None), b"", b"4\n", "print(f('a: b'))")
    assert case.code.strip() == "print(f('a: b'))"


def test_files_are_named_as_their_neighbours_are():
    assert added(make_problem(Path("package")), b"5 6\n", b"11\n").name == "secret/2-found"
    for name in ("in/t01.txt", "out/t01.txt", "in/t02.txt", "out/t02.txt"):
        write(f"plain/{name}", "1\n")
    added("plain", b"5\n", b"6\n")
    assert {"in/t03.txt", "out/t03.txt"} < files_under(Path("plain")).keys()
