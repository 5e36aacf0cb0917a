"""A source's structure, as a fingerprint for each run of its tokens.

A fingerprint also records where in its run a name comes again. Renaming keeps that, and it tells
`a = a + b` from `a = b + c`. Python hashes tuples of integers alike in every process.
"""

from collections.abc import Iterable
from itertools import pairwise

from grader.similarity.features import FEATURE_MASK, KIND_MASK, FeatureKind, feature_of
from grader.similarity.tokens import NAME, TokenizedSource
from grader.storage.files import digest

RUN = 12
_MASK = FEATURE_MASK & ~KIND_MASK
# For each place in a run, a table that clears the gaps that reach back beyond its start.
_WITHIN = [bytes(range(place + 1)).ljust(256, b"\0") for place in range(RUN)]


def fingerprints_of(tokens: TokenizedSource) -> list[int]:
    """Fingerprint the run that starts at each token."""
    gaps = _gaps(tokens)
    kinds = (tokens.kinds[place:] for place in range(RUN))
    repeats = (gaps[place:].translate(_WITHIN[place]) for place in range(1, RUN))
    return [hash(run) & _MASK for run in zip(*kinds, *repeats, strict=False)]


def whole_feature(files: Iterable[TokenizedSource]) -> int:
    """Fingerprint a whole program, so that only renaming and layout keep it the same."""
    return feature_of(FeatureKind.WHOLE, repr(sorted(map(_renamed, files))))


def verbatim_feature(files: Iterable[TokenizedSource]) -> int:
    """Fingerprint a whole program, so that only comments and layout keep it the same."""
    return feature_of(FeatureKind.VERBATIM, repr(sorted(map(_as_written, files))))


def _as_written(tokens: TokenizedSource) -> str:
    # In Java, saving a file under another name renames its class.
    words = [word for before, word in pairwise(["", *tokens.words]) if before != "class"]
    text = tokens.text
    parentheses = text.count("(") - sum(text.count("(", *each) for each in tokens.comments)
    return digest(repr([words, [text[start:end] for start, end in tokens.strings], parentheses]))


def _renamed(tokens: TokenizedSource) -> str:
    names: dict[str, str] = {}
    words = (
        names.setdefault(word, f"#{len(names)}") if kind == NAME else word
        for kind, word in zip(tokens.kinds, tokens.words, strict=True)
    )
    return digest(" ".join(words))


def _gaps(tokens: TokenizedSource) -> bytearray:
    """Tell how far back each name was last used, or give 0 if that is a run away or more."""
    last: dict[str, int] = {}
    gaps = bytearray(len(tokens.kinds))
    for place, word in enumerate(tokens.words):
        if tokens.kinds[place] == NAME:
            if (gap := place - last.get(word, place)) < RUN:
                gaps[place] = gap
            last[word] = place
    return gaps
