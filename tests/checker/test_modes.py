"""The literal comparisons, tolerances, and the kinds of mismatch."""

import pytest
from transcripts import mismatch

import checker


@pytest.mark.parametrize(
    ("mode", "answer", "output", "tolerance", "kind"),
    [
        ("exact", " *\n**\n", " *  \r\n**\n\n", None, None),
        ("exact", " *\n**\n", "*\n**\n", None, "spaces"),
        ("exact", "a b\n", "a  b\n", None, "spaces"),
        ("exact", "a\n", "\na\n", None, "differs"),
        ("exact", "Olá\n", "Ola\u0301", None, None),
        ("exact", "Olá\n", "olá", None, "case"),
        ("exact", "a\nb\n", "a\n", None, "missing"),
        ("exact", "", "a\n", None, "extra"),
        ("tokens", "x 0.3", "x\n0.4", 0.1, None),
        ("tokens", "x 0.3", "X 0.3", 0.1, "case"),
        ("tokens", "1500.00", "1501.00", 0.01, "differs"),
        ("tokens", "10000000", "10000001", 0.01, "differs"),
        ("numbers", "3.1416", "pi vale 3,1", 0.05, None),
        ("numbers", "3.3333", "3.33", 0.0001, "differs"),
        ("numbers", "3.3333", "3.33", 0, "differs"),
        ("numbers", "1", "1" + " ." * 50_000, None, "long"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_kinds_of_mismatch(mode, answer, output, tolerance, kind):
    found = mismatch(mode, "", answer, output, tolerance=tolerance)
    assert (found and found.kind) == kind


def test_a_regex_is_searched_for_and_its_anchors_are_the_whole_outputs():
    assert checker.matches("regex", "", "Soma: 11 \r\n", patterns=[r"1+$"])
    assert not checker.matches("regex", "", "10\n11\n12\n", patterns=[r"^11$"])
