"""A source's tokens. Their kinds leave out what a copier changes: names, comments, strings, layout
and punctuation."""

import re
from collections.abc import Sequence
from itertools import islice
from zlib import crc32

from msgspec import Struct

from grader.similarity.dialects import Dialect
from reference.syntax.lexemes import COMMENT, STRING, SYMBOL, WORD

MAX_LEXEMES = 20_000
NAME, _TYPE, NUMBER, _NOISE = range(4)
_PUNCTUATION = frozenset("(){},;\\")
_CATEGORIES = (WORD, COMMENT, STRING, WORD, SYMBOL)  # By the number of the lexer's group.

Lexemes = Sequence[int]  # The category, start and end of each, as `lexemes_of` gives them.
Extent = tuple[int, int]  # The start and end of some characters.


class TokenizedSource(Struct, frozen=True):
    """A source's tokens, as parallel lists, and where its strings and comments are."""

    text: str
    kinds: list[int] = []  # All names have one kind.
    words: list[str] = []
    offsets: list[int] = []  # Where each starts in `text`.
    strings: list[Extent] = []
    comments: list[Extent] = []

    def lines(self) -> list[int]:
        """Each token's line, from 1."""
        lines, line, before = [], 1, 0
        for offset in self.offsets:
            line += self.text.count("\n", before, offset)
            lines.append(line)
            before = offset
        return lines


def lex(text: str, dialect: Dialect) -> list[int]:
    """Split a text that has no syntax tree."""
    matches = (match for match in re.finditer(dialect.pattern, text) if match.lastindex)
    return [
        number
        for match in islice(matches, MAX_LEXEMES)
        for number in (_CATEGORIES[match.lastindex or 0], *match.span())
    ]


def tokens_of(text: str, lexemes: Lexemes, dialect: Dialect) -> TokenizedSource:
    tokens = TokenizedSource(text)
    kinds, words, offsets = tokens.kinds, tokens.words, tokens.offsets
    known, ignores_case, last = dict[str, int](), dialect.ignores_case, _NOISE
    for category, start, end in zip(lexemes[::3], lexemes[1::3], lexemes[2::3], strict=True):
        if category >= STRING:
            (tokens.strings if category == STRING else tokens.comments).append((start, end))
            continue
        word = text[start:end].lower() if ignores_case else text[start:end]
        if (kind := known.get(word)) is None:
            kind = known[word] = _kind_of(word, category, dialect)
        # `long long` is one type, and a table of numbers one number.
        if kind != _NOISE and (kind != last or kind not in (_TYPE, NUMBER)):
            kinds.append(last := kind)
            words.append(word)
            offsets.append(start)
    return tokens


def _kind_of(word: str, category: int, dialect: Dialect) -> int:
    if word in dialect.noise or word in _PUNCTUATION or word.isspace():
        return _NOISE
    if word in dialect.types:
        return _TYPE
    if word.lstrip("+-.")[:1].isdigit():
        return NUMBER
    if category == WORD and word not in dialect.keywords and (word[0].isalpha() or word[0] in "_$"):
        return NAME
    return crc32(word.encode(errors="replace"))
