"""CMS's and DMOJ's comparisons, without the sandbox."""

import pytest

from grader.exchange.adapters.dmoj_checkers import BUILT_IN
from grader.exchange.adapters.lines import standard_diff, white_diff
from grader.exchange.adapters.protocol import CheckFailure


@pytest.mark.parametrize(
    ("output", "in_cms", "in_dmoj"),
    [
        (b" a\t b \r\nc\n\n \n", True, True),
        (b"a b\nc", True, True),
        (b"a b\n\nc\n", False, True),
        (b"\na b\nc\n", False, True),
        (b"a b\rc\n", False, True),
        (b"a\rb\nc\n", True, False),
        (b"a b c\n", False, False),
        (b"A b\nc\n", False, False),
        (b"a b\n", False, False),
        (b"a b\nc\nd", False, False),
    ],
)
def test_lines_and_case_matter(output, in_cms, in_dmoj):
    found = [not compare(output, b"a b\nc\n") for compare in (white_diff, standard_diff)]
    assert found == [in_cms, in_dmoj]


def test_a_difference_is_shown_from_near_its_word():
    difference = standard_diff(b"\n1 2 3 4 5 9\n", b"1 2 3 4 5 6\n")
    assert difference.described("{line}: {expected}, {found}") == "2: ... 4 5 6, ... 4 5 9"


@pytest.mark.parametrize(
    ("name", "args", "answer", "right", "wrong"),
    [
        ("identical", {}, "a\n", "a\n", "a"),
        ("easy", {}, "ab c\n", "C B\nA", "abcc"),
        ("rstripped", {}, "a\nb\n", "a  \nb\n", "a\nb"),
        ("rstripped", {"filter_new_line": True}, "a\nb\n", "a\n\nb", " a\nb\n"),
        ("sorted", {}, "1 2\n3\n", "3\n1  2\n", "3\n2 1\n"),
        ("sorted", {"split_on": "whitespace"}, "1 2\n3\n", "3 2 1", "1 2 3 3"),
        ("unordered", {}, "1 2\n", "2\n1", "1"),
        ("floats", {}, "x 1000000\n", "x 1000000.9", "X 1000000"),
        ("floats", {}, "1\n2\n", "1\n\n2", "1\n \n2"),
        ("floats", {"precision": 2}, "0\n", "0.009", "nan"),
        ("floatsabs", {}, "1000\n", "1000.0000009", "1000.0001"),
        ("floatsrel", {}, "-0.001\n", "-0.0010000009", "-0.0010009"),
    ],
)
def test_built_in_checkers(name, args, answer, right, wrong):
    outcomes = [BUILT_IN[name](each.encode(), answer.encode(), **args) for each in (right, wrong)]
    assert [each[:2] for each in outcomes] == [(True, 1), (False, 0)]


def test_checkers_that_score_each_line():
    count, matches = BUILT_IN["linecount"], BUILT_IN["linematches"]
    assert count(b" a\nx\n", b"a\nb\n")[:2] == (False, 0.5)
    assert count(b"a\nb\nc\n", b"a\nb\n")[:2] == (False, 0)
    assert matches(b"x\nb\n", b"a\nb\n", point_distribution=[1, 3])[:2] == (True, 0.75)
    assert matches(b"a\n", b"a\nb\n", point_distribution=[1, 3])[:2] == (False, 0)
    with pytest.raises(CheckFailure):
        matches(b"a\n", b"a\nb\n")
