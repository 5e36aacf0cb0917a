"""Why a pair is listed: the rare things that its two sources share."""

from collections.abc import Collection, Mapping
from statistics import median_high

from msgspec import Struct

from grader.similarity.details import Detail
from grader.similarity.families import IndexedSource
from grader.similarity.features import KIND_MASK, FeatureKind
from grader.similarity.index import Index

MAX_EXAMPLES = 5
_MAX_CHARACTERS = 120
_RARE = 0.3  # The least weight of a feature that is worth telling of.


class SharedText(Struct, frozen=True):
    text: str
    students: int  # How many have it, the two included.


class SharedFeatures(Struct, frozen=True):
    """The rare features of one kind that two sources share."""

    kind: FeatureKind
    students: int  # How many have a typical one.
    examples: tuple[SharedText, ...] = ()  # The rarest first.
    more: int = 0  # How many examples are left out.


def reasons_for(
    one: IndexedSource, other: IndexedSource, details: Mapping[int, Detail], index: Index
) -> tuple[SharedFeatures, ...]:
    """List what is shared, by kind. `details` are those of the first source."""
    both = {*one.structure, *one.details}.intersection(other.structure + other.details)
    by_kind: dict[FeatureKind, list[int]] = {}
    for feature in both:
        kind = FeatureKind(feature & KIND_MASK)
        if index.weight(feature) > (0 if kind is FeatureKind.STRUCTURE else _RARE):
            by_kind.setdefault(kind, []).append(feature)
    if FeatureKind.VERBATIM in by_kind:  # It says more.
        by_kind.pop(FeatureKind.WHOLE, None)
    return tuple(_described(kind, by_kind[kind], details, index) for kind in sorted(by_kind))


def _described(
    kind: FeatureKind, features: Collection[int], details: Mapping[int, Detail], index: Index
) -> SharedFeatures:
    found = [(index.holders(each), details[each]) for each in features if each in details]
    # A comment has a feature for each of its phrases, and is told once.
    texts: dict[str, int] = {}
    for students, detail in sorted(found, key=lambda each: (each[0], each[1].offset)):
        text = detail.text if kind is FeatureKind.LAYOUT else detail.text.strip()
        cut = f"{text[:_MAX_CHARACTERS]}…" if len(text) > _MAX_CHARACTERS else text
        texts.setdefault(cut, students)
    examples = tuple(SharedText(*each) for each in [*texts.items()][:MAX_EXAMPLES])
    typical = median_high(map(index.holders, features))
    return SharedFeatures(kind, typical, examples, len(texts) - len(examples))
