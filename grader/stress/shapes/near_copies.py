"""Telling whether an input would give a secret test away."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import ne

from grader.model.limits import KIB
from grader.model.patterns import lazy_pattern

_Tokens = Sequence[bytes]

_NUMBER = lazy_pattern(rb"(?:(-)|\+)?0*(\d+)(?:(\.\d*[1-9])0*|\.0*)?")
_INDEXED_BYTES = 256 * KIB  # Of all tests together. A long test gives its start and its end.
_WHOLE_BYTES = 2 * KIB  # A test of this size is always indexed whole.
_LONGER = 4  # With this many tokens, a test is still itself after one of them changes.
_SAME_FOR_EACH_CHANGE = 5
_RUN = 8
_CASE = 5
_TELLING_BYTES = 8  # Fewer characters in common are a coincidence.
_LINE_BYTES = 14
_STRETCH_BYTES = 24


class NearCopies:
    """The inputs that are one of these tests, or nearly: ask with `given in near_copies`.

    Spacing, letter case and the spelling of a number make no difference. The less a test holds,
    the more of it an input must repeat, so that `7` does not rule out `8`."""

    def __init__(self, inputs: Iterable[bytes]) -> None:
        tests = sorted(set(inputs), key=len)
        most = max(_WHOLE_BYTES, _INDEXED_BYTES // max(len(tests), 1))
        self._unread = [test for test in reversed(tests) if len(test) > most]
        self._tests: dict[int, list[_Secret]] = {}
        self._cases: set[int] = set()
        found: Counter[int] = Counter()
        for test in tests:
            if len(test) <= most:
                lines = _lines(test)
                self._add(lines)
            else:
                lines = _lines(test[: most * 3 // 4]) + _lines(test[-most // 4 :])
            found.update(set(_parts(lines)))
            self._cases.update(_cases(lines))
        # What most of several tests have is the format, and no secret.
        shared = max(3, 0.7 * len(tests))
        self._parts = {part for part, count in found.items() if count < shared}

    def __contains__(self, given: bytes) -> bool:
        while self._unread and len(self._unread[-1]) <= 4 * len(given):
            self._add(_lines(self._unread.pop()))
        lines = _lines(given)
        tokens = _joined(lines)
        counts = Counter(tokens)
        reach = 1 + len(tokens) // (_SAME_FOR_EACH_CHANGE - 1)
        return (
            any(
                secret.is_near(tokens, counts)
                for length, secrets in self._tests.items()
                if abs(length - len(tokens)) <= reach
                for secret in secrets
            )
            or not self._parts.isdisjoint(_parts(lines))
            # One case of a test, alone, after a count or before a sentinel.
            or any(
                hash(tuple(_joined(body))) in self._cases for body in (lines, lines[1:], lines[:-1])
            )
        )

    def _add(self, lines: Sequence[_Tokens]) -> None:
        secret = _Secret(_joined(lines))
        self._tests.setdefault(len(secret.tokens), []).append(secret)


class _Secret:
    """A whole test, to compare inputs of about its length with."""

    def __init__(self, tokens: _Tokens) -> None:
        self.tokens = tokens
        self._text = b" ".join(tokens)
        self._counts = Counter(tokens)
        size = len(tokens)
        self._changes = max(1, size // _SAME_FOR_EACH_CHANGE) if size >= _LONGER else 0
        # Every permutation of 1..N reorders every other, and so do many grids of 0 and 1.
        counted = next(n for n in range(size + 1) if b"%d" % (n + 1) not in self._counts)
        is_permutation = counted >= max(3, size - 2) and size > counted
        self._has_own_values = not is_permutation and 2 * len(self._counts) >= size

    def is_near(self, tokens: _Tokens, counts: Counter[bytes]) -> bool:
        if tokens == self.tokens:
            return True
        if self._has_own_values and counts.items() == self._counts.items():
            return True
        if self._changes and _distance(tokens, self.tokens) <= self._changes:
            return True
        if self._has_own_values and len(self._counts) >= _RUN:
            kept = sum(min(count, self._counts.get(token, 0)) for token, count in counts.items())
            if max(len(tokens), len(self.tokens)) - kept <= self._changes:
                return True
        # A few long tokens, such as a word or a large number.
        return (
            len(self.tokens) < _LONGER
            and len(self._text) >= _TELLING_BYTES
            and len(set(self._text)) > 3
            and _distance(b" ".join(tokens), self._text) <= len(self._text) // _SAME_FOR_EACH_CHANGE
        )


def _distance(one: Sequence[object], other: Sequence[object]) -> int:
    """Count the changes between two sequences, of which one may lack a single stretch."""
    if len(one) > len(other):
        one, other = other, one
    gap = len(other) - len(one)
    best = changed = sum(map(ne, one, other[gap:]))
    if gap:
        for item, before, after in zip(one, other, other[gap:], strict=False):
            changed += (item != before) - (item != after)
            best = min(best, changed)
    return gap + best


def _lines(given: bytes) -> list[_Tokens]:
    lines = given.removeprefix(codecs.BOM_UTF8).lower().splitlines()
    return [[_plain(token) for token in tokens] for line in lines if (tokens := line.split())]


def _plain(token: bytes) -> bytes:
    """Spell a number in one way: `+05.0` is `5`."""
    if (token.isdigit() and not token.startswith(b"0")) or not (found := _NUMBER.fullmatch(token)):
        return token
    plain = b"".join(found.groups(b""))
    return b"0" if plain == b"-0" else plain


def _joined(lines: Sequence[_Tokens]) -> list[bytes]:
    return [token for line in lines for token in line]


def _parts(lines: Sequence[_Tokens]) -> Iterator[int]:
    """Yield hashes of the runs of tokens, lines and stretches that are too rich for chance."""
    tokens = _joined(lines)
    for run in zip(*(tokens[start:] for start in range(_RUN)), strict=False):
        if len(set(run)) > _RUN // 2:
            yield hash(run)
    for line in lines:
        text = b" ".join(line)
        if len(text) >= _LINE_BYTES and len(set(text)) >= _TELLING_BYTES:
            yield hash(text)
    for token in tokens:
        for start in range(len(token) - _STRETCH_BYTES + 1):
            if len(set(stretch := token[start : start + _STRETCH_BYTES])) > 2:
                yield hash(stretch)


def _cases(lines: Sequence[_Tokens]) -> Iterator[int]:
    """Yield hashes of the groups of a few lines that may each be a substantial case."""
    for start in range(len(lines)):
        tokens: tuple[bytes, ...] = ()
        for line in lines[start : start + 4]:
            tokens += tuple(line)
            if len(tokens) >= _CASE and len(set(tokens)) >= _CASE - 1:
                yield hash(tokens)
