"""Finding the pairs of students whose sources for one problem are alike."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Generic, Protocol, TypeVar

from msgspec import Struct

from grader.similarity.corpus import Corpus, SourceFeatures
from grader.similarity.dialects import Dialect, dialect_of
from grader.similarity.index import Index
from grader.similarity.pairs import StudentPair, alike_pairs, listed
from grader.similarity.passages import Passage, TokenizedFiles, passages_of
from grader.similarity.reasons import SharedFeatures, reasons_for
from grader.similarity.tokenizer import Tokenizer
from grader.similarity.wording import Dictated

_BATCH_CHARACTERS = 500_000


class HasLanguage(Protocol):
    @property
    def language(self) -> str: ...


Item = TypeVar("Item", bound=HasLanguage)  # Whatever stands for a source, for the caller.
_Any = TypeVar("_Any")


class ProblemSources(Struct, Generic[Item], frozen=True, kw_only=True):
    """What is compared for one problem."""

    sources: Sequence[tuple[int, Item]]  # Each with its student's number, the oldest first.
    texts_of: Callable[[Item], Mapping[str, str]]  # Its files. Their names and order do not matter.
    # Texts that are equal for sources with the same wrong outputs.
    wrong_outputs_of: Callable[[Item], Iterable[str]] = lambda _: ()
    starters: Sequence[str] = ()  # The code that was handed out, in any language.
    dictated: Sequence[str] = ()  # The statement, and the tests' inputs and outputs.


class SimilarityMatch(Struct, Generic[Item], frozen=True, kw_only=True):
    """Two students' sources that are alike."""

    first: Item
    second: Item
    share: float  # From 0 to 1.
    passages: tuple[Passage, ...]
    reasons: tuple[SharedFeatures, ...]
    students: int  # How many handed in this problem in this language.
    group: int  # The same for a problem's pairs that are linked through their students.


def find_matches(
    given: ProblemSources[Item], tokenizer: Tokenizer, on_source: Callable[[], None] = lambda: None
) -> list[SimilarityMatch[Item]]:
    """Compare a problem's sources. The most alike come first."""
    by_dialect: dict[Dialect, list[tuple[int, Item]]] = {}
    for student, item in given.sources:
        by_dialect.setdefault(dialect_of(item.language), []).append((student, item))
    dictated = Dictated(given.dictated)
    pairs = []
    for dialect, sources in by_dialect.items():
        if len({student for student, _ in sources}) > 1:
            search = _LanguageSearch(given, sources, dialect, tokenizer, dictated, on_source)
            pairs += [(pair, search) for pair in search.pairs()]
    return [search.match(pair, group) for pair, search, group in listed(pairs)]


def features_of_each(
    items: Sequence[_Any],
    texts_of: Callable[[_Any], Mapping[str, str]],
    tokenizer: Tokenizer,
    dialect: Dialect,
    dictated: Dictated,
    starters: Sequence[str],
) -> Iterator[SourceFeatures]:
    """Yield each source's features. Their texts are read a few hundred at a time, and parsed
    along with the starters."""
    batch, size = [], 0
    for number, item in enumerate(items, 1):
        batch.append(texts := [*texts_of(item).values()])
        if (size := size + sum(map(len, texts))) >= _BATCH_CHARACTERS or number == len(items):
            tokenizer.prepare(chain(starters, *batch), dialect)
            yield from (tokenizer.features(each, dialect, dictated) for each in batch)
            batch, size = [], 0


class _LanguageSearch(Generic[Item]):
    """The search among a problem's sources in one language."""

    def __init__(
        self,
        given: ProblemSources[Item],
        sources: Sequence[tuple[int, Item]],
        dialect: Dialect,
        tokenizer: Tokenizer,
        dictated: Dictated,
        on_source: Callable[[], None],
    ) -> None:
        self._given, self._dialect, self._tokenizer = given, dialect, tokenizer
        self._items = [item for _, item in sources]
        found = features_of_each(
            self._items, given.texts_of, tokenizer, dialect, dictated, given.starters
        )
        tokenizer.prepare(given.starters, dialect)
        self._corpus = Corpus((tokenizer.tokens(s, dialect) for s in given.starters), dictated)
        for (student, item), features in zip(sources, found, strict=True):
            self._corpus.add(student, features, given.wrong_outputs_of(item))
            on_source()
        self._sources = self._corpus.finish()
        self._index = Index(self._sources)

    def pairs(self) -> list[StudentPair]:
        return alike_pairs(self._sources, self._index)

    def match(self, pair: StudentPair, group: int) -> SimilarityMatch[Item]:
        first, second = (self._items[number] for number in pair.sources)
        one, other = (self._sources[number] for number in pair.sources)
        files = self._tokens(first)
        details = {f: d for each in files.values() for f, d in self._corpus.details(each).items()}
        counted = set(filter(self._index.weight, one.structure + other.structure))
        return SimilarityMatch(
            first=first,
            second=second,
            share=pair.evidence.share,
            passages=tuple(passages_of(files, self._tokens(second), counted)),
            reasons=reasons_for(one, other, details, self._index),
            students=self._index.students,
            group=group,
        )

    def _tokens(self, item: Item) -> TokenizedFiles:
        texts = self._given.texts_of(item).items()
        return {name: self._tokenizer.tokens(text, self._dialect) for name, text in texts}
