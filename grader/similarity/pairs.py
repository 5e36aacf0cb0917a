"""Which students to compare, and which pairs to list."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import TypeVar

from msgspec import Struct

from grader.similarity.evidence import Evidence, EvidenceScale
from grader.similarity.families import IndexedSource
from grader.similarity.index import Index

MAX_PAIRS = 300
_ALL_PAIRS_UP_TO = 100  # sources


class StudentPair(Struct, frozen=True):
    """Two students, and their most alike sources."""

    students: tuple[int, int]
    sources: tuple[int, int]  # By their numbers in the index.
    evidence: Evidence


_Tag = TypeVar("_Tag")


def alike_pairs(sources: Sequence[IndexedSource], index: Index) -> list[StudentPair]:
    latest = {
        (source.student, hash((source.structure + source.details).tobytes())): number
        for number, source in enumerate(sources)
    }
    works: dict[int, list[int]] = {}
    for (student, _), number in latest.items():
        works.setdefault(student, []).append(number)
    if len(latest) <= _ALL_PAIRS_UP_TO:
        nominated = {*combinations(sorted(works), 2)}
    else:
        nominated = {
            (min(student, other), max(student, other))
            for (student, _), number in latest.items()
            for other in (*index.partners(sources[number]), index.founder(number))
            if other != student
        }
    scale = EvidenceScale(sources, index)
    pairs = (_closest((a, b), works[a], works[b], scale) for a, b in sorted(nominated))
    return [pair for pair in pairs if pair]


def _closest(
    students: tuple[int, int], one: list[int], other: list[int], scale: EvidenceScale
) -> StudentPair | None:
    """Find their most alike sources, if those are alike enough to be listed."""
    if len(one) * len(other) > len(one) + len(other):
        one = scale.promising(one, other)
        other = scale.promising(other, one)
    found = [
        StudentPair(students, (mine, theirs), evidence)
        for mine in one
        for theirs in other
        if (evidence := scale.weigh(mine, theirs))
    ]
    return max(reversed(found), key=lambda pair: pair.evidence, default=None)


def listed(pairs: Iterable[tuple[StudentPair, _Tag]]) -> list[tuple[StudentPair, _Tag, int]]:
    """Choose the pairs to list, most alike first, and name the group of linked students that each
    is in. A pair that links students not yet linked is always kept, so that all are named; the
    others fill what is left of MAX_PAIRS."""
    best: dict[tuple[int, int], tuple[StudentPair, _Tag]] = {}
    for pair, tag in sorted(pairs, key=lambda each: each[0].evidence, reverse=True):
        best.setdefault(pair.students, (pair, tag))
    leaders: dict[int, int] = {}
    spare = []
    for students in best:
        one, other = (_leader(leaders, student) for student in students)
        if one == other:
            spare.append(students)
        leaders[other] = one
    room = max(0, MAX_PAIRS - (len(best) - len(spare)))
    for students in spare[room:]:
        del best[students]
    return [(pair, tag, _leader(leaders, pair.students[0])) for pair, tag in best.values()]


def _leader(leaders: dict[int, int], student: int) -> int:
    """Find the root of a student's set, as in union-find."""
    while (above := leaders.setdefault(student, student)) != student:
        leaders[student] = leaders[above]
        student = leaders[student]
    return student
