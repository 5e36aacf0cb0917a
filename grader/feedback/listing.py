"""A source as coloured lines of HTML."""

import functools
import html
import re
import time
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from markupsafe import Markup
from msgspec import Struct

from grader.feedback.c_colours import c_classes, c_tokens
from grader.feedback.visible import visible

if TYPE_CHECKING:
    from pygments.lexer import Lexer

MAX_LINES = 5000
MAX_CHARACTERS = 256_000
_ALL_CHARACTERS = 1_100_000  # for all the files of a submission
_LEAST_CHARACTERS = 2000
# Lexers are slow on long or odd text, which is therefore shown without colours.
_COLOURED_CHARACTERS = 16_000
_COLOURED_LINE = 400
_COLOURED_FILES = 20
_LONG_GAP = re.compile(r"\s{300}")
_COLOURING_S = 0.25
_LEXERS = {"pypy": "python", "pascal": "delphi", "mono": "csharp"}
# By the start of the name of a kind of token in Pygments.
_CLASSES = {
    ("Comment", "Preproc"): "k",
    ("Comment", "PreprocFile"): "s",
    ("Comment",): "c",
    ("Keyword",): "k",
    ("Literal", "String"): "s",
    ("Literal", "Number"): "n",
}
_KEPT_CHARACTERS = 1_000_000


class Listing(Struct, frozen=True):
    lines: tuple[Markup, ...]
    cut: bool  # The source goes on after these lines.

    @property
    def unmarked(self) -> Markup:
        """All the lines, as source.html lays them out when it marks none."""
        return Markup("<span>" + "\n</span><span>".join(self.lines) + "\n</span>")


class ListingCache:
    """Remembers the listings of the first megabyte of sources."""

    def __init__(self) -> None:
        self._kept: dict[object, dict[str, Listing]] = {}
        self._room = _KEPT_CHARACTERS

    @property
    def has_room(self) -> bool:
        return self._room > 0

    def of(self, texts: Mapping[str, str], language: str) -> dict[str, Listing]:
        if (listings := self._kept.get(key := (language, *texts.items()))) is None:
            listings = listings_of(texts, language)
            self._room -= sum(map(len, texts.values()))
            if self.has_room:
                self._kept[key] = listings
        return listings


def listings_of(texts: Mapping[str, str], language: str) -> dict[str, Listing]:
    """List each file of a submission, by its name. Of very much text, later files show less."""
    listings, left = {}, _ALL_CHARACTERS
    for at, (name, text) in enumerate(texts.items()):
        most = min(MAX_CHARACTERS, max(left, _LEAST_CHARACTERS))
        listings[name] = listing_of(text, language if at < _COLOURED_FILES else "", most)
        left -= min(most, len(text))
    return listings


def listing_of(text: str, language: str, most: int = MAX_CHARACTERS) -> Listing:
    whole = text.removesuffix("\n")
    plain = whole[:most].split("\n", MAX_LINES)[:MAX_LINES]
    shown = "\n".join(plain)
    small = len(shown) <= _COLOURED_CHARACTERS and max(map(len, plain)) <= _COLOURED_LINE
    if small and not _LONG_GAP.search(shown):
        marked = _coloured(shown + "\n", language)
    else:
        marked = _escaped(shown)
    return Listing(tuple(map(Markup, marked.split("\n")[: len(plain)])), len(shown) < len(whole))


def _coloured(text: str, language: str) -> str:
    """Return HTML with no span across lines."""
    if tokens := c_tokens(text, language):
        marked = {token: _c_spans(token, language) for token in set(tokens)}
        return "".join(map(marked.__getitem__, tokens))
    lexer = _lexer(language)
    return "".join(_lexed(text, lexer)) if lexer else _escaped(text)


@functools.lru_cache(maxsize=512)
def _c_spans(token: str, language: str) -> str:
    return "".join(_span(*part) for part in c_classes(token, language) if part[0])


def _lexed(text: str, lexer: "Lexer") -> Iterator[str]:
    """Yield each token's HTML. If the lexer is slow or drops text, stop colouring."""
    done, started, started_cpu = 0, time.monotonic(), time.thread_time()
    marked: dict[object, str] = {}
    for _, kind, token in lexer.get_tokens_unprocessed(text):
        # CPU time decides, so that a busy machine gives the same page. It is slower to read.
        is_late = time.monotonic() - started > _COLOURING_S
        if not text.startswith(token, done) or (
            is_late and time.thread_time() - started_cpu > _COLOURING_S
        ):
            break
        done += len(token)
        if (span := marked.get((kind, token))) is None:
            span = marked[kind, token] = _span(token, _class_of(kind))
        yield span
    yield _escaped(text[done:])


def _span(token: str, name: str) -> str:
    if not name:
        return _escaped(token)
    start = f'<span class="{name}">'
    return start + _escaped(token).replace("\n", f"</span>\n{start}") + "</span>"


def _escaped(text: str) -> str:
    return html.escape(visible(text), quote=False)


@functools.cache
def _class_of(kind: tuple[str, ...]) -> str:
    return next((name for family, name in _CLASSES.items() if kind[: len(family)] == family), "")


@functools.cache
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(_LEXERS.get(language, language))
    except ClassNotFound:
        return None
