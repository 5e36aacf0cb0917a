"""Sorting tokens by how they look."""

from collections.abc import Sequence
from functools import lru_cache

from grader.model.patterns import lazy_pattern

NUMBER = lazy_pattern(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")


@lru_cache(maxsize=1 << 14)
def kind_of(token: str) -> int:
    """Sort a token: an integer by its digits and sign, 9 for a real, 0 for anything else."""
    if not NUMBER.fullmatch(token):
        return 0
    if not token.lstrip("+-").isdigit():
        return 9
    return 8 if token[0] == "-" else min(len(token) // 2 + 1, 4)


def is_count(token: str) -> bool:
    return len(token) < 10 and token.isascii() and token.isdigit()


def are_codes(tokens: Sequence[str]) -> bool:
    """Tell whether numbers and words may be of one kind, as cards and hexadecimal numbers are."""
    lengths = set(map(len, tokens))
    words = [token for token in tokens if not kind_of(token)]
    with_digits = sum(any(map(str.isdigit, word)) for word in words)
    return len(lengths) == 1 or max(lengths) <= 2 or 2 * with_digits >= len(words)
