"""The ways to compare an exercise's output, by name."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice, zip_longest

from checker._fixed import without_hyphens_of
from checker._matching import Expected, Mismatch, Reads
from checker._numerals import same_token
from checker._results import compare_numbers, may_rest_on_a_prompt
from checker._survey import survey
from checker._wording import words_in
from checker._words import compare_words

_TOKEN = re.compile(r"\S+", re.ASCII)
# A word or a number, a mark, or a run of one sign, such as a rule of hyphens.
_PIECE = re.compile(r"\w{1,20}|([^\w\s])\1{0,99}|\s{100}")
_ROOM = 3000


def matches(
    mode: str,
    answer: str,
    output: str,
    given: str = "",
    tolerance: float | None = None,
    patterns: Iterable[str] = (),
    others: Iterable[tuple[str, str]] = (),
) -> bool:
    """Tell whether an output is right. `others` are the exercise's other tests, as (answer, input).

    The remaining arguments are as in `Expected`.
    The time that `regex` takes is not bounded here: call it in a process that has a limit.
    """
    tests = list(others) if mode in _FORGIVING else []
    learnt = survey([(answer, given), *tests]) if tests else {}
    expected = Expected(answer, given, tolerance, tuple(patterns), **learnt)
    return find_mismatch(mode, expected, output) is None


def find_mismatch(
    mode: str, expected: Expected, output: str, reads: Reads | None = None
) -> Mismatch | None:
    """Say why an output is wrong, or return None if it is right."""
    if mode in _LITERAL:
        return _LITERAL[mode](expected, output)
    compare = _FORGIVING[mode]
    if output.split() == expected.answer.split():
        return None
    if _is_far_too_long(output, expected):
        return Mismatch("long")
    return compare(expected, without_hyphens_of(expected.answer, output), reads)


def needs_reads(mode: str, expected: Expected, output: str) -> bool:
    """Tell whether an output that seems right might owe that to a prompt."""
    if mode not in _FORGIVING or output.split() == expected.answer.split():
        return False
    if mode == "numbers":
        return may_rest_on_a_prompt(expected, output)
    return words_in(output) != words_in(expected.answer) or not output.endswith("\n")


def _is_far_too_long(output: str, expected: Expected) -> bool:
    """Tell whether an output has more than prompts and labels explain. This bounds our work."""
    if len(output) <= _ROOM:
        return False
    size = sum(1 for text in (expected.answer, expected.given) for _ in _PIECE.finditer(text))
    most = _ROOM + 200 * min(size, 200) + 20 * size
    return any(islice(_PIECE.finditer(output), most, None))


def trimmed(text: str) -> str:
    """Compose the accents, and drop the spaces that end a line and the blank lines at the end."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    return "\n".join(line.rstrip(" \t\r") for line in lines).rstrip("\n")


def _compare_tokens(expected: Expected, output: str) -> Mismatch | None:
    output = trimmed(output)
    for wanted, found in zip_longest(
        _TOKEN.finditer(trimmed(expected.answer)), _TOKEN.finditer(output)
    ):
        if not found:
            return Mismatch("missing", wanted[0])
        if not (wanted and same_token(wanted[0], found[0], expected.tolerance)):
            line = output.count("\n", 0, found.start()) + 1
            return _difference(wanted[0] if wanted else None, found[0], line)
    return None


def _compare_exactly(expected: Expected, output: str) -> Mismatch | None:
    answer, printed = (trimmed(text) for text in (expected.answer, output))
    pairs = zip_longest(*(text.split("\n") if text else [] for text in (answer, printed)))
    for line, (wanted, found) in enumerate(pairs, 1):
        if found is None:
            return Mismatch("missing", wanted)
        if wanted != found:
            return _difference(wanted, found, line)
    return None


def _difference(wanted: str | None, found: str, line: int) -> Mismatch:
    if wanted is None:
        return Mismatch("extra", "", found, line)
    if "".join(wanted.split()) == "".join(found.split()):
        return Mismatch("spaces", wanted, found, line)
    return Mismatch("case" if wanted.lower() == found.lower() else "differs", wanted, found, line)


def _search(expected: Expected, output: str) -> Mismatch | None:
    text = trimmed(output) + "\n"
    for pattern in expected.patterns:
        if not re.search(unicodedata.normalize("NFC", pattern), text):
            return Mismatch("regex", pattern)
    return None


def _search_as_printed(expected: Expected, output: str) -> Mismatch | None:
    lacking = (pattern for pattern in expected.patterns if not re.search(pattern, output))
    return next((Mismatch("regex", pattern) for pattern in lacking), None)


def _compare_nearly(expected: Expected, output: str) -> Mismatch | None:
    """As `exact`, but for blank lines, the length of a run of spaces, and ASCII letters' case."""

    def lines_of(text: str) -> list[tuple[int, str]]:
        plain = re.sub("[A-Z]+", lambda found: found[0].lower(), re.sub(" +", " ", trimmed(text)))
        return [(number, line) for number, line in enumerate(plain.split("\n"), 1) if line]

    for wanted, found in zip_longest(lines_of(expected.answer), lines_of(output)):
        if not found:
            return Mismatch("missing", wanted[1])
        if not wanted or wanted[1] != found[1]:
            return _difference(wanted[1] if wanted else None, found[1], found[0])
    return None


_LITERAL = {
    "tokens": _compare_tokens,
    "exact": _compare_exactly,
    "near-exact": _compare_nearly,
    "regex": _search,
    "raw-regex": _search_as_printed,
}
_FORGIVING = {"numbers": compare_numbers, "words": compare_words}
