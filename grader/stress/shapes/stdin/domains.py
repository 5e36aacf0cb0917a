"""Choosing the kind of a field from its tokens."""

from collections.abc import Sequence

from grader.stress.shapes.stdin.keywords import DIGITS, KeywordDomain, PatternDomain
from grader.stress.shapes.stdin.numbers import Domain, NumberDomain
from grader.stress.shapes.stdin.tokens import NUMBER
from grader.stress.shapes.stdin.words import WordDomain

_MOST_KEYWORDS, _FEWEST_CODES = 24, 8
_MOST_DIGITS = 19


def learn_domain(by_test: Sequence[Sequence[str]], is_text: bool = False) -> Domain:
    """Choose the kind of a field from its tokens in each test."""
    tokens = [token for test in by_test for token in test]
    distinct = set(tokens)
    if not is_text and _are_numbers(distinct):
        return NumberDomain(tokens)
    if _are_short_codes(distinct):
        return KeywordDomain(by_test)
    if keywords := _keywords(by_test, len(tokens), distinct):
        return keywords
    return _pattern(distinct) or WordDomain(tokens, _is_grid(by_test, distinct))


def _is_grid(by_test: Sequence[Sequence[str]], distinct: set[str]) -> bool:
    widths = [set(map(len, test)) for test in by_test if test]
    is_even = all(len(width) == 1 for width in widths) and len(set().union(*widths)) > 1
    has_rows = 2 * sum(len(test) > 1 for test in by_test) > len(by_test)
    return is_even and has_rows and len(set("".join(word[:100] for word in distinct))) <= 8


def _are_numbers(tokens: set[str]) -> bool:
    if not all(len(token) < 60 and NUMBER.fullmatch(token) for token in tokens):
        return False
    whole = [token for token in tokens if token.isdigit()]
    if len(whole) < len(tokens):
        return True
    lengths = set(map(len, whole))
    if any(len(token) > 1 and token[0] == "0" for token in whole) and max(lengths) > 2:
        return False
    is_binary = set("".join(whole)) == {"0", "1"} and any(t.strip("0")[1:] for t in whole)
    return max(lengths) <= _MOST_DIGITS and not (is_binary and max(lengths) > 2)


def _are_short_codes(tokens: set[str]) -> bool:
    """Tell whether they are like cards or chess squares, whose characters may not change places."""
    pairs = [token for token in tokens if len(token) == 2 and token.isalnum()]
    mixed = sum(token[0].isdigit() != token[1].isdigit() for token in pairs)
    return len(pairs) >= max(_FEWEST_CODES, 0.8 * len(tokens)) and 4 * mixed >= len(pairs)


def _keywords(by_test: Sequence[Sequence[str]], total: int, distinct: set[str]) -> Domain | None:
    if len(distinct) > _MOST_KEYWORDS or max(map(len, distinct)) > 40:
        return None
    if len(distinct) > 1 and not any(
        character.isalpha() for word in distinct for character in word
    ):
        return None
    keywords = KeywordDomain(by_test)
    common = sum(token in keywords.common for test in by_test for token in test)
    is_closed = 2 * common >= total and (len(distinct) == 1 or 3 * len(distinct) <= 2 * total)
    return keywords if is_closed and max(map(len, distinct)) > 1 else None


def _pattern(tokens: set[str]) -> Domain | None:
    split = [DIGITS.split(token) for token in tokens if len(token) <= 40]
    if len(split) < len(tokens) or len({tuple(pieces[::2]) for pieces in split}) > 1:
        return None
    if len(split[0]) == 1 or not any(split[0][::2]) or len(tokens) == 1:
        return None
    return PatternDomain(split)
