"""Finding the pairs of students whose sources for one problem are alike."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Generic

from msgspec import Struct

from grader.similarity.dialects import Dialect, dialect_of
from grader.similarity.fingerprints import every_fingerprint, winnowed
from grader.similarity.index import Index, IndexedSource
from grader.similarity.pairs import Item, StudentPair, alike_pairs, listed
from grader.similarity.passages import Passage, TokenizedFiles, passages_of
from grader.similarity.tokens import tokens_of


class SimilarityMatch(Struct, Generic[Item], frozen=True, kw_only=True):
    """Two students' sources that are alike."""

    first: Item
    second: Item
    share: float  # From 0 to 1.
    passages: tuple[Passage, ...]


def find_matches(
    sources: Iterable[tuple[int, Item]],
    texts_of: Callable[[Item], Mapping[str, str]],
    starters: Sequence[str],
) -> list[SimilarityMatch[Item]]:
    """Compare a problem's sources, each given with its student's number. The most alike come first.

    `texts_of` gives a source's files by name. Neither their names nor their order matter.
    What is in `starters`, the texts that were handed out, is discounted in every language.
    """
    corpora: dict[str, _Corpus[Item]] = {}
    for student, item in sources:
        dialect = dialect_of(item.language)
        if dialect.name not in corpora:
            corpora[dialect.name] = _Corpus(dialect, starters, texts_of)
        corpora[dialect.name].add(student, item)
    return [
        SimilarityMatch(
            first=pair.first,
            second=pair.second,
            share=pair.share,
            passages=corpora[dialect_of(pair.first.language).name].passages(pair),
        )
        for pair in listed(pair for corpus in corpora.values() for pair in corpus.pairs())
    ]


class _Corpus(Generic[Item]):
    """A problem's sources in one language. It keeps their fingerprints, not their texts."""

    def __init__(
        self,
        dialect: Dialect,
        starters: Sequence[str],
        texts_of: Callable[[Item], Mapping[str, str]],
    ) -> None:
        self._dialect = dialect
        self._texts_of = texts_of
        self._given = {f for text in starters for f in every_fingerprint(tokens_of(text, dialect))}
        self._sources: list[IndexedSource] = []
        self._numbers: dict[bytes, int] = {}
        self._works: dict[int, dict[int, Item]] = {}

    def add(self, student: int, item: Item) -> None:
        files = self._tokens(item).values()
        own = {fingerprint for file in files for _, fingerprint in winnowed(file)} - self._given
        if not own:
            return
        fingerprints = array("Q", sorted(own))
        digest = blake2b(fingerprints, digest_size=16).digest()
        number = self._numbers.setdefault(digest, len(self._sources))
        if number == len(self._sources):
            self._sources.append(IndexedSource(student, fingerprints))
        self._works.setdefault(student, {})[number] = item

    @cached_property
    def _index(self) -> Index:
        return Index(self._sources)

    def pairs(self) -> list[StudentPair[Item]]:
        """Find the alike pairs. Call it once every source is added."""
        return alike_pairs(self._sources, self._works, self._index)

    def passages(self, pair: StudentPair[Item]) -> tuple[Passage, ...]:
        return tuple(passages_of(self._tokens(pair.first), self._tokens(pair.second), self._counts))

    def _counts(self, fingerprint: int) -> bool:
        return fingerprint not in self._given and self._index.weight(fingerprint) > 0

    def _tokens(self, item: Item) -> TokenizedFiles:
        return {name: tokens_of(text, self._dialect) for name, text in self._texts_of(item).items()}
