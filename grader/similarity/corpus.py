"""A problem's sources in one language, as sets of features."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from msgspec import Struct

from grader.similarity.details import Detail, details_of, words_of
from grader.similarity.families import IndexedSource
from grader.similarity.features import FeatureKind, feature_of
from grader.similarity.fingerprints import fingerprints_of, verbatim_feature, whole_feature
from grader.similarity.tokens import TokenizedSource
from grader.similarity.wording import Dictated, misspellings


class SourceFeatures(Struct, frozen=True, array_like=True):
    """What a source's text alone tells. Its features are sorted, and packed as an array."""

    structure: bytes
    details: bytes
    words: tuple[str, ...]


def features_of(files: Sequence[TokenizedSource], dictated: Dictated) -> SourceFeatures:
    structure = set[int]().union(*map(fingerprints_of, files))
    details = {feature for file in files for feature in details_of(file, dictated)}
    details.update((whole_feature(files), verbatim_feature(files)))
    return SourceFeatures(
        array("Q", sorted(structure)).tobytes(),
        array("Q", sorted(details)).tobytes(),
        tuple(sorted({word for file in files for word in words_of(file)})),
    )


class Corpus:
    """Keeps the features of sources, less those of the starter code, and not their texts."""

    def __init__(self, starters: Iterable[TokenizedSource], dictated: Dictated) -> None:
        self._dictated = dictated
        self._given: set[int] = set()
        self._given_words: set[str] = set()
        for tokens in starters:
            self._given.update(fingerprints_of(tokens), details_of(tokens, dictated))
            self._given_words.update(words_of(tokens))
        self._sources: list[IndexedSource] = []
        self._words: list[tuple[str, ...]] = []
        self._misspelt: set[str] = set()

    def add(self, student: int, features: SourceFeatures, wrong_outputs: Iterable[str]) -> None:
        structure = array("Q", features.structure)
        if self._given:
            structure = array("Q", filterfalse(self._given.__contains__, structure))
        details = {feature_of(FeatureKind.WRONG_OUTPUT, each) for each in wrong_outputs}
        details.update(array("Q", features.details))
        self._sources.append(
            IndexedSource(student, structure, array("Q", sorted(details - self._given)))
        )
        words = filterfalse(self._given_words.__contains__, features.words)
        self._words.append(tuple(map(sys.intern, words)))

    def finish(self) -> list[IndexedSource]:
        """Return the sources in the order of adding, with the misspellings that only the whole
        class can tell. Call it once."""
        written: dict[int, set[str]] = {}
        for source, words in zip(self._sources, self._words, strict=True):
            written.setdefault(source.student, set()).update(words)
        students = Counter(word for words in written.values() for word in words)
        self._misspelt = misspellings(students, self._dictated)
        for source, words in zip(self._sources, self._words, strict=True):
            source.details.extend(sorted(map(_spelling, self._misspelt.intersection(words))))
        return self._sources

    def details(self, tokens: TokenizedSource) -> dict[int, Detail]:
        """Tell where a file's features are, beside its structure."""
        words = words_of(tokens).items()
        misspelt = {_spelling(w): Detail(w, offset) for w, offset in words if w in self._misspelt}
        return details_of(tokens, self._dictated) | misspelt


def _spelling(word: str) -> int:
    return feature_of(FeatureKind.SPELLING, word)
