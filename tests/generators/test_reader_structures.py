import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generators import InvalidInputError, Reader

# fmt: off
READS = {
    "line": lambda r: r.line((1, 9, "N"), (0, 5, "M")),
    "word": lambda r: r.word(2, 3, "abç", "S"),
    "text": lambda r: r.text_line(0, 3, "a ", "T"),
    "literal": lambda r: r.one_of(["ADD", "ASK"], "the command"),
    "real": lambda r: r.real(-1, 0.3, 2, "X"),
    "grid": lambda r: r.grid(2, 2, ".#"),
    "permutation": lambda r: r.permutation_line(3, "P"),
    "distinct": lambda r: r.distinct_line(3, -99, 99),
    "names": lambda r: [r.unique(r.text_line(1, 3, "ab"), seen, "a name") for seen in [set()] * 2],
    "points": lambda r: [r.unique(tuple(r.line((0, 9), (0, 9))), seen) for seen in [set()] * 2],
    "graph": lambda r: r.edges(4, 2),
    "digraph": lambda r: r.edges(2, 2, directed=True, first=0),
    "multigraph": lambda r: r.edges(2, 3, simple=False, connected=True),
    "tree": lambda r: r.tree(4, (1, 9, "W")),
}
VALID = [
    ("line", "9 0\n", [9, 0]),
    ("word", "açç", "açç"),
    ("text", "a a\n", "a a"),
    ("text", "\n", ""),
    ("literal", "ASK", "ASK"),
    ("real", "0.30", 0.3),
    ("grid", ".#\n##\n", [".#", "##"]),
    ("permutation", "2 3 1\n", [2, 3, 1]),
    ("names", "a\nab\n", ["a", "ab"]),
    ("graph", "1 2\n4 3\n", [(1, 2), (4, 3)]),
    ("digraph", "0 1\n1 0\n", [(0, 1), (1, 0)]),
    ("multigraph", "1 1\n1 2\n1 2\n", [(1, 1), (1, 2), (1, 2)]),
    ("tree", "1 2 5\n3 4 1\n3 2 9\n", [(1, 2, 5), (3, 4, 1), (3, 2, 9)]),
]
INVALID = [
    ("line", b"1 6\n", "1, column 3: M must be in 0..5, found '6'"),
    ("line", b"1\n", "1, column 2: expected a space, found the end of the line"),
    ("line", b"1 2 3\n", "1, column 4: expected the end of the line, found a space"),
    ("word", "çé".encode(), "1, column 3: S may hold only 'abç', found 'é'"),
    ("word", b"a\xe7", r"1, column 2: S may hold only 'abç', found '\xe7'"),
    ("word", b"\xef\xbb\xbfab", r"1, column 1: S may hold only 'abç', found '\xef'"),
    ("word", b"a b", "1, column 1: the length of S must be in 2..3, found 1"),
    ("word", b" ab", "1, column 1: expected S, found a space"),
    ("text", b"a\r\n", "1, column 2: T may hold only 'a ', found a carriage return"),
    ("text", b"a", "1, column 2: expected the end of the line, found the end of the file"),
    ("text", b"", "1, column 1: expected T, found the end of the file"),
    ("literal", b"ADDS", "1, column 1: expected 'ADD' or 'ASK' for the command, found 'ADDS'"),
    ("real", b"0.31", "1, column 1: X must be in -1..0.3, found '0.31'"),
    ("real", b"9" * 5000 + b".00", f"1, column 1: X must be in -1..0.3, found '{'9' * 24}'..."),
    ("real", b"0.1", "1, column 1: X must have 2 decimals, found '0.1'"),
    ("real", b"-0.00", "1, column 1: X has a needless zero or sign: '-0.00'"),
    ("real", b"0,10", "1, column 1: expected a real number for X, found '0,10'"),
    ("grid", b"..\n.x\n", "2, column 2: row 2 of the grid may hold only '.#', found 'x'"),
    ("grid", b"..\n...\n", "2, column 1: the length of row 2 of the grid must be 2, found 3"),
    ("grid", b"..\n", "2, column 1: expected row 2 of the grid, found the end of the file"),
    ("permutation", b"1 4 2\n", "1, column 3: P must be in 1..3, found '4'"),
    ("permutation", b"1 2 1\n", "1, column 5: P is repeated: 1"),
    ("distinct", b"-10 55 55\n", "1, column 8: the value is repeated: 55"),
    ("names", b"ab\nab\n", "2, column 1: a name is repeated: 'ab'"),
    ("points", b"1 2\n1 2\n", "2, column 1: the value is repeated: (1, 2)"),
    ("graph", b"1 2\n1 5\n", "2, column 3: a vertex must be in 1..4, found '5'"),
    ("graph", b"1 2\n3 3\n", "2, column 1: the edge 3 3 is a loop"),
    ("graph", b"1 2\n2 1\n", "2, column 1: the edge 2 1 repeats that of line 1"),
    ("digraph", b"0 1\n0 1\n", "2, column 1: the edge 0 1 repeats that of line 1"),
    ("multigraph", b"1 1\n2 2\n1 1\n", "3, column 1: the graph is not connected: no path joins 1 and 2"),
    ("tree", b"1 2 0\n", "1, column 5: W must be in 1..9, found '0'"),
    ("tree", b"1 2 1\n2 3 1\n3 1 1\n", "3, column 1: the edge 3 1 closes a cycle, so this is no tree"),
]
# fmt: on


@pytest.mark.parametrize(("read", "text", "expected"), VALID)
def test_valid_input_is_read_whole(read, text, expected):
    reader = Reader(text.encode())
    assert not reader.at_end()
    assert READS[read](reader) == expected
    assert reader.at_end()


@pytest.mark.parametrize(("read", "data", "message"), INVALID, ids=lambda value: repr(value)[:20])
def test_a_fault_is_named_and_located(read, data, message):
    with pytest.raises(InvalidInputError) as raised:
        READS[read](Reader(data))
    assert str(raised.value) == f"line {message}"


def test_a_lone_vertex_is_a_connected_tree():
    assert Reader(b"").tree(1) == Reader(b"").edges(1, 0, connected=True) == []


@given(
    st.tuples(*map(st.sampled_from, (["", "-", "+"], ["", "0", "00", "1", "10"], ["", "."]))),
    st.text("001e", max_size=3),
)
def test_a_real_is_accepted_exactly_when_well_spelt_and_in_range(start, end):
    token = "".join(start) + end
    reader = Reader(token.encode())
    spelt = re.fullmatch(r"(?!-[0.]*$)-?(0|[1-9]\d*)(\.\d{1,2})?", token)
    if spelt and Decimal("-1.1") <= Decimal(token) <= 10:
        assert reader.real(-1.1, 10, (0, 2)) == float(token)
    else:
        with pytest.raises(InvalidInputError):
            reader.real(-1.1, 10, (0, 2))
