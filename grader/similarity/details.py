"""The features of a source beside its structure: those that a copier must change one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.model.patterns import lazy_pattern
from grader.similarity.features import FeatureKind, feature_of
from grader.similarity.tokens import NAME, NUMBER, Extent, TokenizedSource
from grader.similarity.wording import Dictated, phrases_of, printed_pieces, words_in

_MOST_CHARACTERS = 2000  # Of one string or comment.
_MOST_EXTENTS = 500  # Of a file's strings, and of its comments.
_MOST_LINES = 5000
_STATEMENT = lazy_pattern(r"[\s}]*+(?!(?:import|from|using|package)\b)\w++\W++\w")
# Blanks before a comma, a semicolon or the line's end, two between tokens, or a mixed indent.
_ODD_SPACING = lazy_pattern(r"[ \t][,;]|[ \t]$|\S[ \t][ \t]|^ ++\t|^\t++ ")


class Detail(NamedTuple):
    """A feature, as it is written at its first place in a file."""

    text: str
    offset: int


def details_of(tokens: TokenizedSource, dictated: Dictated) -> dict[int, Detail]:
    """Find a file's names, numbers, strings, comments and lines, less what is dictated."""
    details: dict[int, Detail] = {}
    for finder in (_terms, _strings, _comments, _lines):
        for feature, detail in finder(tokens, dictated):
            details.setdefault(feature, detail)
    return details


def words_of(tokens: TokenizedSource) -> dict[str, int]:
    """Find the words of a file's names, strings and comments, each with an offset."""
    texts = [
        *((word, at) for word, (kind, at) in _first_uses(tokens).items() if kind == NAME),
        *((" ".join(printed_pieces(text)), at) for text, at in _texts(tokens, tokens.strings)),
        *_texts(tokens, tokens.comments),
    ]
    return {word: offset for text, offset in reversed(texts) for word in words_in(text)}


def _first_uses(tokens: TokenizedSource) -> dict[str, tuple[int, int]]:
    uses = zip(tokens.kinds[::-1], tokens.offsets[::-1], strict=True)
    return dict(zip(tokens.words[::-1], uses, strict=True))


def _texts(tokens: TokenizedSource, extents: list[Extent]) -> list[Detail]:
    return [
        Detail(tokens.text[start : min(end, start + _MOST_CHARACTERS)], start)
        for start, end in extents[:_MOST_EXTENTS]
    ]


def _terms(tokens: TokenizedSource, dictated: Dictated) -> Iterator[tuple[int, Detail]]:
    for word, (kind, offset) in _first_uses(tokens).items():
        # Anybody may choose a single letter, or a digit.
        if kind in (NAME, NUMBER) and len(word) > 1 and not dictated.has_term(word):
            feature_kind = FeatureKind.NAME if kind == NAME else FeatureKind.NUMBER
            yield feature_of(feature_kind, word), Detail(word, offset)


def _strings(tokens: TokenizedSource, dictated: Dictated) -> Iterator[tuple[int, Detail]]:
    for string in _texts(tokens, tokens.strings):
        if not dictated.has_string(string.text):
            yield feature_of(FeatureKind.STRING, string.text.replace("'", '"')), string


def _comments(tokens: TokenizedSource, dictated: Dictated) -> Iterator[tuple[int, Detail]]:
    for text, offset in _texts(tokens, tokens.comments):
        for line in text.split("\n"):
            for phrase in phrases_of(words_in(line)):
                if not dictated.has_phrase(phrase):
                    yield feature_of(FeatureKind.COMMENT, phrase), Detail(line.strip(), offset)
            offset += len(line) + 1


def _lines(tokens: TokenizedSource, _: Dictated) -> Iterator[tuple[int, Detail]]:
    """Yield each line of code as it is written, and the outline of one with odd spacing."""
    text, offset = tokens.text, 0
    strings = _covered(text, tokens.strings, "#")
    for line in _covered(strings, tokens.comments, "\0").split("\n", _MOST_LINES)[:_MOST_LINES]:
        code = line.rstrip("\0 \t") if line.endswith("\0") else line
        if len(code) <= _MOST_CHARACTERS and _STATEMENT.match(code):
            detail = Detail(text[offset : offset + len(code)], offset)
            yield feature_of(FeatureKind.LINE, detail.text), detail
            if _ODD_SPACING.search(code):
                yield feature_of(FeatureKind.LAYOUT, re.sub(r"[\w#]+", "x", code)), detail
        offset += len(line) + 1


def _covered(text: str, extents: list[Extent], mark: str) -> str:
    """Write a mark over each character of the extents."""
    pieces, done = list[str](), 0
    for start, end in extents:
        pieces += text[done:start], mark * (end - max(start, done))
        done = max(done, end)
    return "".join([*pieces, text[done:]])
