"""Which students hold each feature, and how much it says about them."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from math import fsum, log
from operator import attrgetter
from typing import NamedTuple

from grader.similarity.families import IndexedSource, common_features, founders_of
from grader.similarity.features import FEATURE_MASK

RAREST = 48  # How many of a source's features vote for its partners.
POSTINGS = 8  # How many holders on each side of the student get a feature's vote.
PARTNERS = 4  # How many students each source is compared with.
_FAMILY_POWER = 0.25  # A family of 16 students counts as two.
_LEAST_SIZE = 20  # In a small class, three holders may well be a group that copied.
_LEAST_LEFT = 0.2  # So that a long source counts, however many hand it in.
_SHARD_FEATURES, _MOST_SHARDS = 60_000, 64


class _Holders(NamedTuple):
    students: "array[int]"  # In order.
    weight: float


class Index:
    """The holders of each feature that two or more sources have. Most belong to one."""

    def __init__(self, sources: Sequence[IndexedSource]) -> None:
        common = common_features(sources)
        self._founders = founders_of(sources, common)
        self._students = [source.student for source in sources]
        self.students = len({*self._students})
        self._holders: dict[int, _Holders] = {}
        self._weights: dict[int, float] = {}
        # All the features of a copy have the same holders, so one list serves them.
        lists: dict[bytes, _Holders] = {}
        for feature, numbers in _shared(sources):
            if (key := numbers.tobytes()) not in lists:
                students = array("I", sorted({*map(self._students.__getitem__, numbers)}))
                lists[key] = _Holders(students, self._weight(numbers, len(students)))
            holders = lists[key]
            self._holders[feature] = holders._replace(weight=0) if feature in common else holders
            self._weights[feature] = self._holders[feature].weight

    def total_weight(self, features: Iterable[int]) -> float:
        return fsum(map(self._weights.get, features, repeat(1.0)))

    def telling(self, features: Iterable[int]) -> "array[int]":
        """Keep the features that another source has too, and that have some weight."""
        return array("Q", filter(self._weights.get, features))

    def weight(self, feature: int) -> float:
        """Weigh a feature: 1 if one or two students hold it, less for more, and 0 if most do."""
        return self._weights.get(feature, 1.0)

    def holders(self, feature: int) -> int:
        """Count the students who have a feature of the class."""
        return len(self._holders[feature].students) if feature in self._holders else 1

    def founder(self, number: int) -> int:
        """Name the student who handed in the first of a source's family."""
        return self._founders[number]

    def partners(self, source: IndexedSource) -> list[int]:
        """Find the few students who hold most of the source's rarest features."""
        shared = map(self._holders.__getitem__, self.telling(source.structure + source.details))
        lists = [each for each in shared if len(each.students) > 1]
        rarest = sorted(lists, key=attrgetter("weight"), reverse=True)[:RAREST]
        votes = Counter(chain(*(_postings(each.students, source.student) for each in rarest)))
        del votes[source.student]
        return [student for student, _ in votes.most_common(PARTNERS)]

    def _weight(self, numbers: Sequence[int], students: int) -> float:
        if students <= 2:
            return 1.0
        # The largest family among the holders may be copies of one source, and counts as fewer.
        members = {(self._founders[number], self._students[number]) for number in numbers}
        largest = max(Counter(founder for founder, _ in members).values())
        copies = largest - largest**_FAMILY_POWER
        size = max(_LEAST_SIZE, self.students - copies)
        rarity = max(0, log(size / max(2, students - copies)) / log(size / 2))
        # But the more of the class has it, the likelier that it is simply the obvious way.
        return rarity * max(_LEAST_LEFT, 1 - (2 * (students - 2) / self.students) ** 2)


def _postings(holders: "array[int]", student: int) -> "array[int]":
    """Keep a long list's holders next to the student, so a large ring is found as a chain."""
    place = bisect_left(holders, student)
    return holders[max(0, place - POSTINGS) : place + POSTINGS + 1]


def _shared(sources: Sequence[IndexedSource]) -> Iterator[tuple[int, "array[int]"]]:
    """Yield each shared feature with its sources' numbers. It takes a range of features at a time,
    since a dict of them all takes ten times the memory."""
    parts = [
        (n, each)
        for n, s in enumerate(sources)
        for each in (s.structure, array("Q", sorted(s.details)))
    ]
    shards = min(sum(len(each) for _, each in parts) // _SHARD_FEATURES + 1, _MOST_SHARDS)
    for shard in range(shards):
        low, high = ((FEATURE_MASK + 1) * each // shards for each in (shard, shard + 1))
        pieces = [(n, each[bisect_left(each, low) : bisect_left(each, high)]) for n, each in parts]
        counts = Counter(chain.from_iterable(each for _, each in pieces))
        shared = {feature: array("I") for feature, count in counts.items() if count > 1}
        for number, piece in pieces:
            for feature in filter(shared.__contains__, piece):
                shared[feature].append(number)
        yield from shared.items()
