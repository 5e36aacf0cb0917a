import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import InvalidInputError, Reader


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        (b"1 02\n", 3, "x has a needless zero or sign: '02'"),
        (b"0 00\n", 3, "x has a needless zero or sign: '00'"),
        (b"-0 1\n", 1, "x has a needless zero or sign: '-0'"),
        (b"1 +2\n", 3, "expected an integer for x, found '+2'"),
        (b"1 1_0\n", 3, "expected an integer for x, found '1_0'"),
        (b"1 \xff\n", 3, r"expected an integer for x, found '\xff'"),
        (b"1 100\n", 3, "x must be in -9..99, found '100'"),
        (b"-10 1\n", 1, "x must be in -9..99, found '-10'"),
        (b"1 " + b"9" * 5000 + b"\n", 3, f"x must be in -9..99, found '{'9' * 24}'..."),
        (b" 1 2\n", 1, "expected an integer for x, found a space"),
        (b"1  2\n", 3, "expected an integer for x, found a space"),
        (b"1\t2\n", 2, "expected a space, found a tab"),
        (b"1\n", 2, "expected a space, found the end of the line"),
        (b"1 2 \n", 4, "expected the end of the line, found a space"),
        (b"1 2\r\n", 4, "expected the end of the line, found a carriage return"),
        (b"1 2", 4, "expected the end of the line, found the end of the file"),
        (b"", 1, "expected an integer for x, found the end of the file"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_fault_is_named_and_located(line: bytes, column: int, message: str) -> None:
    reader = Reader(b"7\n" + line)
    reader.integer_line(1, 7, 7)
    with pytest.raises(InvalidInputError) as raised:
        reader.integer_line(2, -9, 99, "x")
    assert str(raised.value) == f"line 2, column {column}: {message}"


def test_tokens_and_lines_can_be_mixed() -> None:
    reader = Reader(b"2 -5 0\n\n")
    assert reader.integer(2, 2) == 2
    reader.space()
    assert reader.integer_line(2, -5, 0) == [-5, 0]
    assert reader.integer_line(0, 0, 0) == []
    reader.end()


def test_a_blank_last_line_is_refused() -> None:
    reader = Reader(b"1\n\n")
    reader.integer_line(1, 1, 1)
    with pytest.raises(InvalidInputError, match="line 2, column 1: expected the end of the file"):
        reader.end()


@given(st.lists(st.integers(-(10**30), 10**30)))
def test_printed_integers_are_read_back(values: list[int]) -> None:
    reader = Reader(" ".join(map(str, values)).encode() + b"\n")
    assert reader.integer_line(len(values), -(10**30), 10**30) == values


@given(st.lists(st.text("001-+_", max_size=3), min_size=1, max_size=3))
def test_a_line_is_accepted_exactly_when_well_spelt(tokens: list[str]) -> None:
    reader = Reader(" ".join(tokens).encode() + b"\n")
    if all(re.fullmatch("0|-?[1-9][0-9]*", token) for token in tokens):
        assert reader.integer_line(len(tokens), -999, 999) == list(map(int, tokens))
    else:
        with pytest.raises(InvalidInputError):
            reader.integer_line(len(tokens), -999, 999)
