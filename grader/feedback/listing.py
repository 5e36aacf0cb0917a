"""A source as coloured lines of HTML."""

import functools
import html
import re
import time
from collections.abc import Iterator, Mapping

from markupsafe import Markup
from msgspec import Struct
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Number, String, _TokenType
from pygments.util import ClassNotFound

from grader.feedback.visible import visible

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
_CLASSES = (
    *((Comment.Preproc, "k"), (Comment.PreprocFile, "s"), (Comment, "c")),
    *((Keyword, "k"), (String, "s"), (Number, "n")),
)


class Listing(Struct, frozen=True):
    lines: tuple[Markup, ...]
    cut: bool  # The source goes on after these lines.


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
    lexer = _lexer(language)
    small = len(shown) <= _COLOURED_CHARACTERS and max(map(len, plain)) <= _COLOURED_LINE
    if lexer and small and not _LONG_GAP.search(shown):
        marked = "".join(_coloured(shown + "\n", lexer))
    else:
        marked = _escaped(shown)
    return Listing(tuple(map(Markup, marked.split("\n")[: len(plain)])), len(shown) < len(whole))


def _coloured(text: str, lexer: Lexer) -> Iterator[str]:
    """Yield HTML with no span across lines. If the lexer is slow or drops text, stop colouring."""
    done, deadline = 0, time.monotonic() + _COLOURING_S
    for _, kind, token in lexer.get_tokens_unprocessed(text):
        if not text.startswith(token, done) or time.monotonic() > deadline:
            break
        done += len(token)
        if name := _class_of(kind):
            start = f'<span class="{name}">'
            yield start + _escaped(token).replace("\n", f"</span>\n{start}") + "</span>"
        else:
            yield _escaped(token)
    yield _escaped(text[done:])


def _escaped(text: str) -> str:
    return html.escape(visible(text), quote=False)


@functools.cache
def _class_of(kind: _TokenType) -> str:
    return next((name for family, name in _CLASSES if kind[: len(family)] == family), "")


@functools.cache
def _lexer(language: str) -> Lexer | None:
    try:
        return get_lexer_by_name(_LEXERS.get(language, language))
    except ClassNotFound:
        return None
