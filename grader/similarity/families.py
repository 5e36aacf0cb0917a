"""Families of sources that are nearly the same. A family counts for little more than one student,
or what ten students copied from one source would pass for common."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from msgspec import Struct

FEW = 3  # So many holders never make a feature common, however small the class.
NEAR = 0.7  # The least Jaccard index between a source's structure and its family's first.
_SAMPLED = 300  # So many students tell well enough what most of the class has.
_KEYS = 8  # How many of a source's fingerprints are used to look for its family.
_TRIES = 4  # How many families are remembered for each of those.


class IndexedSource(Struct, frozen=True):
    """The features of a source, with the student who handed it in."""

    student: int
    structure: "array[int]"  # In order.
    details: "array[int]"


def common_features(sources: Sequence[IndexedSource]) -> set[int]:
    """Find what more than half of the class has, such as code that the teacher gave. Sources with
    the very same structure count once."""
    works: dict[int, list[IndexedSource]] = {}
    for source in {s.structure.tobytes(): s for s in reversed(sources)}.values():
        works.setdefault(source.student, []).append(source)
    sample = [*works.values()][:: len(works) // _SAMPLED + 1]
    holders: Counter[int] = Counter()
    for work in sample:
        holders.update(set[int]().union(*(source.structure + source.details for source in work)))
    most = max(FEW, len(sample) / 2)
    return {feature for feature, count in holders.items() if count > most}


def founders_of(sources: Sequence[IndexedSource], common: set[int]) -> list[int]:
    """Name each source's family by the student who handed in its first."""
    founders = []
    firsts: dict[int, list[int]] = {}
    same: dict[bytes, int] = {}
    for number, source in enumerate(sources):
        if (first := same.get(source.structure.tobytes())) is None:
            own = set(source.structure) - common
            keys = [*islice(filter(own.__contains__, source.structure), _KEYS)]
            votes = Counter(each for key in keys for each in firsts.get(key, ())[-_TRIES:])
            tried = (each for each, _ in votes.most_common(_TRIES))
            first = next((n for n in tried if _is_near(own, sources[n], common)), number)
            same[source.structure.tobytes()] = first
            for key in keys if first == number else ():
                firsts.setdefault(key, []).append(number)
        founders.append(sources[first].student)
    return founders


def _is_near(own: set[int], source: IndexedSource, common: set[int]) -> bool:
    other = set(source.structure) - common
    both = len(own & other)
    return both >= NEAR * (len(own) + len(other) - both)
