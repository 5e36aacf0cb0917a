"""Says in words where an output differs from the answer."""

import unicodedata
from collections.abc import Sequence

from checker import Difference
from grader.model.messages import NO_MESSAGE, Message, msg
from grader.model.patterns import lazy_pattern

# ASCII and the Latin letters with their accents, which anybody can tell apart on a screen.
_PLAIN = lazy_pattern(r"[\t\n -~À-ÖØ-öø-ž]*")
_NAMED_CHARACTERS = 3


def describe_difference(difference: Difference, output_bytes: int, *, only_case: bool) -> Message:
    """Say where an output first differs. `only_case` is set if it differs only in letter case."""
    where, remark = _where(difference, output_bytes), NO_MESSAGE
    if only_case:
        remark = msg("the output differs from the answer only in upper and lower case")
    elif difference.expected and difference.found:
        remark = code_points(difference.expected, difference.found)
    return msg("{where}; {remark}", where=where, remark=remark) if remark else where


def _where(difference: Difference, output_bytes: int) -> Message:
    place = msg("line {line}, token {token}", line=difference.line, token=difference.token)
    expected, found = quoted(difference.expected), quoted(difference.found)
    if difference.expected is None:
        return msg(
            "{place}: expected the end of the output, found {found}", place=place, found=found
        )
    if difference.found is not None:
        return msg(
            "{place}: expected {expected}, found {found}",
            place=place,
            expected=expected,
            found=found,
        )
    if not output_bytes:
        return msg(
            "{place}: expected {expected}, but it printed nothing", place=place, expected=expected
        )
    return msg(
        "{place}: expected {expected}, found the end of the output", place=place, expected=expected
    )


def code_points(expected_token: bytes, found_token: bytes) -> Message:
    """Name the characters that differ, where they may look alike or not show at all."""
    expected, found = (each.decode(errors="ignore") for each in (expected_token, found_token))
    start = common_length(expected, found)
    expected, found = expected[start:], found[start:]
    end = common_length(expected[::-1], found[::-1])
    expected, found = (each[: len(each) - end][:_NAMED_CHARACTERS] for each in (expected, found))
    if _PLAIN.fullmatch(expected + found):
        return NO_MESSAGE
    return msg(
        "the answer has {expected} where the output has {found}",
        expected=_named(expected),
        found=_named(found),
    )


def common_length(one: Sequence[object], other: Sequence[object]) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


def _named(characters: str) -> Message | str:
    names = (f"U+{ord(each):04X} {unicodedata.name(each, '')}".strip() for each in characters)
    return ", ".join(names) or msg("no character")


def quoted(token: bytes | None) -> str:
    """Quote a token, with an escape for whatever would be invisible, such as a no-break space."""
    text = (token or b"").decode(errors="backslashreplace")
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'
