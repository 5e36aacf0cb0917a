"""The lines of two sources that match."""

from collections import defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from grader.similarity.fingerprints import RUN, fingerprints_of
from grader.similarity.tokens import TokenizedSource

_TRIES = 8

_BETWEEN_FILES = -1


class LineSpan(NamedTuple):
    """Some lines of a file, counted from 1."""

    file: str
    first: int
    last: int


Passage = tuple[LineSpan, LineSpan]  # In one source, and in the other.
TokenizedFiles = Mapping[str, TokenizedSource]


class _Side:
    """One source of a pair. A token is free while it is in a run that counts and in no passage."""

    def __init__(self, files: TokenizedFiles, counted: Container[int]) -> None:
        self.kinds, self.lines, self.files = list[int](), list[int](), list[str]()
        self.seeds = list[tuple[int, int]]()
        for name, tokens in files.items():
            runs = enumerate(fingerprints_of(tokens), len(self.kinds))
            self.seeds += [(start, each) for start, each in runs if each in counted]
            # One more token, which is never free, stops a walk at either end of the file.
            self.kinds += [*tokens.kinds, _BETWEEN_FILES]
            self.lines += [*tokens.lines(), 0]
            self.files += [name] * (len(tokens.kinds) + 1)
        self.free = bytearray(len(self.kinds))
        for start, _ in self.seeds:
            self.free[start : start + RUN] = b"\1" * RUN

    def take(self, start: int, length: int) -> LineSpan:
        self.free[start : start + length] = bytes(length)
        return LineSpan(self.files[start], self.lines[start], self.lines[start + length - 1])


def passages_of(
    first: TokenizedFiles, second: TokenizedFiles, counted: Container[int]
) -> list[Passage]:
    """Grow each fingerprint in common, if it is `counted`, as far as the tokens agree."""
    one, other = _Side(first, counted), _Side(second, counted)
    places: defaultdict[int, list[int]] = defaultdict(list)
    for start, fingerprint in other.seeds:
        places[fingerprint].append(start)
    passages: list[Passage] = []
    # Long matches go first, or a common loop would be paired with the wrong one of its like.
    for shortest in (3 * RUN, RUN):
        for start, fingerprint in one.seeds:
            if not one.free[start]:
                continue
            tries = places[fingerprint][:_TRIES]
            matches = [_grown(one, start, other, place) for place in tries]
            length, mine, theirs = max(matches, key=lambda match: match[0], default=(0, 0, 0))
            if length >= shortest:
                passages.append((one.take(mine, length), other.take(theirs, length)))
    return _joined(sorted(passages))


def _grown(one: _Side, mine: int, other: _Side, theirs: int) -> tuple[int, int, int]:
    """Return the length of the match around two places, and where it starts in each."""

    def agree(shift: int) -> bool:
        here, there = mine + shift, theirs + shift
        return bool(one.free[here] and other.free[there]) and one.kinds[here] == other.kinds[there]

    after = before = 0
    while agree(after):
        after += 1
    while after and agree(-before - 1):
        before += 1
    return before + after, mine - before, theirs - before


def _joined(passages: list[Passage]) -> list[Passage]:
    """Join the passages that touch in both sources."""
    joined: list[Passage] = []
    for passage in passages:
        if joined and all(map(_continues, joined[-1], passage)):
            mine, theirs = map(_extended, joined[-1], passage)
            joined[-1] = mine, theirs
        else:
            joined.append(passage)
    return joined


def _continues(span: LineSpan, later: LineSpan) -> bool:
    return span.file == later.file and span.first <= later.first <= span.last + 1


def _extended(span: LineSpan, later: LineSpan) -> LineSpan:
    return span._replace(last=max(span.last, later.last))
