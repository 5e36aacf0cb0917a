"""Our regular expressions mean the same on every Python that we allow."""

import re

from support import TESTS

PACKAGES = "grader", "checker", "generators", "reference"


def test_no_group_is_repeated_possessively():
    """Before 3.11.5, as in Debian 12, `(?:a|b)*+` may end in the wrong place. `(?>(?:a|b)*)` does
    not."""
    files = [file for each in PACKAGES for file in (TESTS.parent / each).rglob("*.py")]
    assert files
    assert [str(e) for e in files if re.search(r"(?<!\\)\)[*+?]\+", e.read_text())] == []
