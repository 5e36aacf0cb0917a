import re
import tracemalloc
from io import BytesIO
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker import Difference, FlagError, Options, _squeeze, _tokens, compare, parse_flags


def differ(answer, output, flags=""):
    return compare(BytesIO(answer), BytesIO(output), parse_flags(flags.split()))


@pytest.mark.parametrize(
    ("answer", "output", "flags", "right"),
    [
        (b"1 2\n", b" 1\r\n\t\x0b\x0c2", "", True),
        (b"", b"\n\n", "", True),
        (b"Yes", b"yES", "", True),
        (b"Yes", b"yES", "case_sensitive", False),
        ("É".encode(), "é".encode(), "", False),
        (b"1 2", "1\u00a02".encode(), "", False),
        (b"1 2", b"1\x1c2", "", False),
        (b"1", b"1\0", "", False),
        (b"1.0", b"1", "", False),
        (b"a b\n", b"A B\n", "space_change_sensitive", True),
        (b"a b\n", b"a b", "space_change_sensitive", False),
        (b"a b\n", b"a\tb\n", "space_change_sensitive", False),
        (b"a\n", b" a\n", "space_change_sensitive", False),
        (b"1 2\n", b"1.0 2e0\n", "space_change_sensitive float_tolerance 0", True),
        (b"1000", b"1000.5", "float_relative_tolerance 1e-3", True),
        (b"1000", b"1000.5", "float_absolute_tolerance 1e-3", False),
        (b"0", b"-.0005", "float_absolute_tolerance 1e-3", True),
        (b"0", b"0.0005", "float_relative_tolerance 1e-3", False),
        (b"0 1000", b"+5E-4 1000.5", "float_tolerance 1e-3", True),
        (b"0.3", b"0.4", "float_absolute_tolerance 0.1", True),
        (b"0.3", b"0.4000000000000001", "float_absolute_tolerance 0.1", False),
        (b"0.1", b"0e999999999999", "float_absolute_tolerance 0.1", True),
        (b"1", b"nan", "float_tolerance 1", False),
        (b"nan", b"NaN", "float_tolerance 1", True),
        (b"1e999", b"5", "float_tolerance 1", False),
        (b"1e308", b"inf", "float_tolerance 1", False),
        (b"10", b"1_0", "float_tolerance 1", False),
        (b"16", b"0x10", "float_tolerance 1", False),
        (b"0.5", b"0,5", "float_tolerance 1", False),
    ],
)
def test_rules(answer, output, flags, right):
    assert (differ(answer, output, flags) is None) == right


any_bytes = st.lists(
    st.sampled_from(b"aAzZ@[`{0 \t\n\x0b\x0c\r\x08\x0e\0\xc1\xe1"), max_size=12
).map(bytes)


@settings(max_examples=600)
@given(
    any_bytes, any_bytes, any_bytes, st.integers(0, 90), st.booleans(), st.sampled_from([1, 5, 700])
)
def test_the_quick_path_agrees_with_splitting(piece, end, other_end, repeats, fold, chunk):
    answer = piece * repeats + end
    for output in (piece * repeats + other_end, b" \r\n".join(answer.swapcase().split())):
        expected, found = ((text.lower() if fold else text).split() for text in (answer, output))
        with mock.patch.object(_squeeze, "_CHUNK", chunk):
            same = _squeeze.same_tokens(BytesIO(answer), BytesIO(output), fold_case=fold)
        assert same == (expected == found)


def test_long_outputs_are_judged_to_their_last_token():
    answer = b"Ab 12\n" * 50_000
    assert differ(answer, b"aB  12 " * 50_000) is None
    assert differ(answer, b"aB  12 " * 50_000, "case_sensitive") == Difference(1, 1, b"Ab", b"aB")
    assert differ(answer, answer[:-2]) == Difference(50_000, 2, b"12", b"1")


def test_a_difference_names_its_line_and_token():
    assert differ(b"a b c D", b"a\n\nb c E\n") == Difference(3, 3, b"D", b"E")
    assert differ(b"a\n", b"a\nb") == Difference(2, 1, None, b"b")
    assert differ(b"a\nb c\n", b"a b") == Difference(2, 2, b"c", None)


def test_a_long_token_is_shown_around_its_difference():
    found = differ(b"a" * 500 + b"X" + b"a" * 500, b"a" * 500 + b"Y" + b"a" * 500)
    assert b"aXa" in found.expected
    assert b"aYa" in found.found
    assert len(found.found) < 70


@pytest.mark.parametrize(
    "flags",
    [
        "case_insensitive",
        "float_tolerance",
        "float_tolerance nan",
        "float_tolerance -1",
        "float_tolerance 1 float_tolerance 1",
        "float_tolerance 1 float_absolute_tolerance 1",
    ],
)
def test_bad_flags_are_refused(flags):
    with pytest.raises(FlagError):
        parse_flags(flags.split())


texts = st.lists(st.sampled_from([b"a", b"A", b"b", b" ", b"\n"]), max_size=30).map(b"".join)


@settings(max_examples=600)
@given(texts, texts, texts, st.booleans(), st.booleans(), st.integers(1, 7))
def test_any_chunking_agrees_with_reading_it_all(start, end, other_end, case, spaces, chunk):
    answer, output = start + end, start + other_end
    wanted, given_ = (
        list(re.finditer(rb"\s+|\S+" if spaces else rb"\S+", t)) for t in (answer, output)
    )
    words = [[m[0] if case else m[0].lower() for m in each] + [None] for each in (wanted, given_)]
    index = next((n for n, (a, b) in enumerate(zip(*words, strict=False)) if a != b), None)
    with mock.patch.object(_tokens, "CHUNK", chunk):
        found = compare(BytesIO(answer), BytesIO(output), Options(case, spaces))
    if index is None:
        assert found is None
        return
    text, match = (output, given_[index]) if index < len(given_) else (answer, wanted[index])
    lines = text[: match.start()].split(b"\n")
    assert (found.line, found.token) == (len(lines), len(lines[-1].split()) + 1)


@pytest.mark.parametrize(
    "piece", [b"x" * 50, b"1" * 49 + b" ", b" " * 50], ids=["token", "many", "space"]
)
def test_memory_is_bounded(piece):
    answer, output = BytesIO(piece * 120_000 + b"a"), BytesIO(piece * 120_000 + b"b")
    tracemalloc.start()
    try:
        assert compare(answer, output) is not None
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()
