"""A problem's search, which is run again only if something that it compares has changed."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from grader.context import Context
from grader.similarity.search import Item, ProblemSources, SimilarityMatch, find_matches
from grader.similarity.tokenizer import Tokenizer
from grader.storage.memos import Memo, value_key


class _Place(Struct, frozen=True):
    """A source, by its place among those compared."""

    number: int
    language: str


def remembered_matches(
    context: Context, name: str, given: ProblemSources[Item], on_source: Callable[[], None]
) -> list[SimilarityMatch[Item]]:
    """Do as `find_matches`. `name` is that of what is remembered in the cache."""
    memo = Memo(context.cache, f"matches {name}", list[SimilarityMatch[_Place]])
    if (known := memo.get(key := _key_of(given))) is not None:
        return [_with_sides(each, lambda place: given.sources[place.number][1]) for each in known]
    tokenizer = Tokenizer(context, name)
    matches = find_matches(given, tokenizer, on_source)
    tokenizer.save()
    if tokenizer.can_parse and _key_of(given) == key:  # A file may have been edited meanwhile.
        places = {id(item): _Place(n, item.language) for n, (_, item) in enumerate(given.sources)}
        memo.put(key, [_with_sides(each, lambda item: places[id(item)]) for each in matches])
        memo.save()
    return matches


def _with_sides(match: SimilarityMatch[Any], other: Callable[[Any], Any]) -> SimilarityMatch[Any]:
    return structs.replace(match, first=other(match.first), second=other(match.second))


def _key_of(given: ProblemSources[Item]) -> bytes:
    sources = [
        value_key(
            student, item.language, [*given.texts_of(item).items()], [*given.wrong_outputs_of(item)]
        )
        for student, item in given.sources
    ]
    fetched = {"sources": sources, "texts_of": None, "wrong_outputs_of": None}
    return value_key(structs.asdict(given) | fetched)
