"""A problem's sources in one language, as sets of features."""

import sys
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

from grader.similarity.details import Detail, details_of, words_of
from grader.similarity.families import IndexedSource
from grader.similarity.features import FeatureKind, feature_of
from grader.similarity.fingerprints import fingerprints_of, verbatim_feature, whole_feature
from grader.similarity.tokens import TokenizedSource
from grader.similarity.wording import Dictated, misspellings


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

    def add(
        self, student: int, files: Sequence[TokenizedSource], wrong_outputs: Iterable[str]
    ) -> None:
        structure = {fingerprint for file in files for fingerprint in fingerprints_of(file)}
        details = {feature for file in files for feature in details_of(file, self._dictated)}
        details.update((whole_feature(files), verbatim_feature(files)))
        details.update(feature_of(FeatureKind.WRONG_OUTPUT, each) for each in wrong_outputs)
        own = (array("Q", sorted(each - self._given)) for each in (structure, details))
        self._sources.append(IndexedSource(student, *own))
        words = {word for file in files for word in words_of(file)} - self._given_words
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

    def is_given(self, feature: int) -> bool:
        return feature in self._given

    def details(self, tokens: TokenizedSource) -> dict[int, Detail]:
        """Tell where a file's features are, beside its structure."""
        words = words_of(tokens).items()
        misspelt = {_spelling(w): Detail(w, offset) for w, offset in words if w in self._misspelt}
        return details_of(tokens, self._dictated) | misspelt


def _spelling(word: str) -> int:
    return feature_of(FeatureKind.SPELLING, word)
