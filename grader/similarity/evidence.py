"""How much two sources have in common that is rare in their class, and whether that is enough."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from math import fsum, log
from typing import NamedTuple

from grader.similarity.families import IndexedSource
from grader.similarity.features import KIND_MASK, FeatureKind
from grader.similarity.index import Index
from grader.storage.files import digest

MIN_SHARE = 0.5
MIN_STRUCTURE = 4  # Below this, a program is too short or too usual for any detail to matter.
THRESHOLD = 18
# What the longer source has beside the common part lowers the score, but never below this part of
# it, and not at all where so many runs are in common: adding code must not hide a long copy.
_LEAST_COVER, _LONG = 0.4, 150
_LINE_POINTS = 6
_SETS_KEPT, _PAIRS_KEPT = 32, 1024
# For each run beyond those of a short program, where the two are the same token for token.
_WHOLE_POINTS, _SHORT = 0.6, 20
# The same, where their names and strings are too. Only the very shortest are so by chance.
_VERBATIM_POINTS, _VERY_SHORT = 6, 14
# The points of a detail that only the two have, and how many details of its kind can count. One
# habit or one pasted comment gives many of a kind. A run of tokens has one point, and no limit.
_POINTS = {
    FeatureKind.NAME: (3, 8),
    FeatureKind.NUMBER: (3, 2),
    FeatureKind.STRING: (12, 5),
    FeatureKind.COMMENT: (1, 12),
    FeatureKind.SPELLING: (8, 3),
    FeatureKind.LAYOUT: (3, 3),
    FeatureKind.WRONG_OUTPUT: (10, 1),
}


class Evidence(NamedTuple):
    share: float  # The weight of the structure in common, as a part of the lighter source's.
    score: float


def threshold_for(students: int) -> float:
    """Give the least score of a listed pair. A small class says little about what is usual, and a
    large one has many pairs that may match by chance."""
    return THRESHOLD * max(1, min(3.5, 17 / students), log(students) / log(30))


class EvidenceScale:
    """Weighs pairs of sources, which are given by their numbers."""

    def __init__(self, sources: Sequence[IndexedSource], index: Index) -> None:
        self._sources, self._index = sources, index
        self._weight = index.total_weight
        self._telling = cache(lambda number: index.telling(sources[number].structure))
        self._details = cache(lambda number: index.telling(sorted(sources[number].details)))
        self._telling_set = lru_cache(_SETS_KEPT)(lambda number: set(self._telling(number)))
        self._telling_of = cache(lambda number: self._weight(self._telling(number)))
        self._structure_of = cache(lambda number: self._weight(sources[number].structure))
        self._lines_of = cache(lambda n: self._by_kind(sources[n].details)[FeatureKind.LINE])
        # Short programs often differ only in what no other has, and are then weighed once for all.
        first_with: dict[str, int] = {}
        self._first_like = cache(lambda n: first_with.setdefault(self._profile(n), n))
        self._weighed = lru_cache(_PAIRS_KEPT)(self._weigh)

    def weigh(self, mine: int, theirs: int) -> Evidence | None:
        """Return the evidence for a pair, if there is enough to list it."""
        return self._weighed(self._first_like(mine), self._first_like(theirs))

    def _profile(self, number: int) -> str:
        """Digest all that weighing reads of a source."""
        source = self._sources[number]
        sizes = (len(source.structure), self._structure_of(number), self._lines_of(number))
        return digest(repr(sizes), self._telling(number).tobytes(), self._details(number).tobytes())

    def _weigh(self, mine: int, theirs: int) -> Evidence | None:
        lighter, heavier = sorted(map(self._structure_of, (mine, theirs)))
        most = min(map(self._telling_of, (mine, theirs)))
        if most < MIN_STRUCTURE or most / lighter < MIN_SHARE:  # It spares most comparisons.
            return None
        structure = self._weight(self._telling_set(mine).intersection(self._telling(theirs)))
        if structure < MIN_STRUCTURE or (share := structure / lighter) < MIN_SHARE:
            return None
        details = self._by_kind(set(self._details(mine)).intersection(self._details(theirs)))
        points = fsum(each * min(details[kind], most) for kind, (each, most) in _POINTS.items())
        # Any two programs have some lines alike. Those count only where nearly all are.
        if lines := details[FeatureKind.LINE]:
            points += _LINE_POINTS * lines * (lines / max(map(self._lines_of, (mine, theirs)))) ** 3
        runs = len(self._sources[mine].structure)
        points += _WHOLE_POINTS * details[FeatureKind.WHOLE] * max(0, runs - _SHORT)
        points += _VERBATIM_POINTS * details[FeatureKind.VERBATIM] * max(0, runs - _VERY_SHORT)
        cover = max(_LEAST_COVER, structure / heavier, min(1, structure / _LONG))
        score = (structure + points) * share * cover
        return Evidence(share, score) if score >= threshold_for(self._index.students) else None

    def promising(self, work: list[int], other: list[int]) -> list[int]:
        """Drop the sources that have too little in common with all the other's put together."""
        held = {each for number in other for each in self._sources[number].structure}
        lightest = min(map(self._structure_of, other), default=0)
        return [
            number
            for number in work
            if self._weight(held.intersection(self._sources[number].structure))
            >= max(MIN_STRUCTURE, MIN_SHARE * min(lightest, self._structure_of(number)))
        ]

    def _by_kind(self, features: Iterable[int]) -> list[float]:
        weights = [0.0] * len(FeatureKind)
        for feature in sorted(features):
            weights[feature & KIND_MASK] += self._index.weight(feature)
        return weights
