import pytest

from reference import Margins, glob_matches, time_limit_for


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("accepted", True),
        ("accepted/*", True),
        ("*/{a,{b,c}}.{py,c}", True),
        ("*.py", False),
        ("accept", False),
        ("accepted/?.py", False),
        ("accepted/[b].py", False),
        ("accepted/b.py/more", False),
    ],
)
def test_globs(pattern, matches):
    assert glob_matches(pattern, "accepted/b.py") == matches


def test_a_pattern_with_endless_choices_is_refused():
    with pytest.raises(ValueError, match="more than"):
        glob_matches("{a,b}" * 40, "a")


def test_the_least_limit_that_leaves_both_margins():
    assert time_limit_for(0) == time_limit_for(0.5, 1.5) == 1
    assert time_limit_for(0.51) == 2
    assert time_limit_for(0.51, 2.9) is None
    assert time_limit_for(0.1, margins=Margins(ac_to_time_limit=3, resolution_s=0.1)) == 0.3
